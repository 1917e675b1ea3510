"""Reading a certificate: only well-formed core terms and earlier premises get through."""

from fractions import Fraction

import pytest

from checker.kernel.certificate import MAX_DEPTH, read_steps
from checker.kernel.rules import derive
from checker.kernel.verdict import Rejected
from checker.terms import PI, num, parse, variable


def nested(op, depth, core="x"):
    return f"({op} " * depth + core + ")" * depth


def test_a_line_has_a_label_a_rule_premises_terms_and_a_detail():
    (line,) = read_steps(["$1 = (+ x (** n:int 1/2))", "7 = apply 3 5 : y' $1 -2/4 (pi) pi ; 64 a.."])
    shared = parse("x") + variable("n", integer=True) ** Fraction(1, 2)
    assert (line.label, line.rule, line.premises, line.detail) == ("7", "apply", ("3", "5"), "64 a..")
    assert line.terms == (variable("y'"), shared, num(Fraction(-1, 2)), PI, variable("pi"))


DOUBLINGS = ["$0 = (+ x x)", *(f"${n + 1} = (+ ${n} ${n})" for n in range(25))]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ({"1 = logic : (< 0 1)": 1}, "list of lines"),
        ([1], "list of lines"),
        ([""], "cannot read"),
        (["$1 = x y"], "cannot read"),
        (["1 = assume : (< 0 1"], "not closed"),
        (["1 = assume : (< 0 1))"], "not a term"),
        (["1 = assume : (< $1 1)"], "not a term"),
        (["1 = assume : (< 1/0 1)"], "not a term"),
        (["1 = assume : (< 0.5 1)"], "not a term"),
        *(
            ([f"1 = assume : {term}"], "does not take")
            for term in ("(< 1)", "(> 1 0)", "(not (< 0 1))", "(and x)", "(< (< 0 1) 1)", "(< (sqrt x) 1)", "(real)")
        ),
        ([f"$1 = {nested('neg', MAX_DEPTH)}"], "too large"),
        (DOUBLINGS, "too large"),
        (["1 = trust : (< 1 0)"], "no such rule"),
        (["1 = logic : (< 0 1)", "1 = logic : (< 0 2)"], "number is taken"),
        (["1 = logic 1 : (< 1 0)"], "premise is missing"),
        (["1 = logic 2 : (< 1 0)", "2 = logic 1 : (< 1 0)"], "premise is missing"),
        (["1 = logic : (<= x x)", *(f"{n + 1} = apply {n} : x (+ x x)" for n in range(1, 25))], "too large"),
        (
            [
                "1 = assume : (< x 0)",
                "2 = logic 1 : (< 0 1)",
                *(f"{n + 1} = apply {n} : x (+ x x)" for n in range(2, 25)),
            ],
            "too large",
        ),
    ],
)
def test_malformed(lines, complaint):
    with pytest.raises(Rejected, match=complaint):
        derive(lines)


def test_a_complaint_names_the_step_and_the_rule():
    with pytest.raises(Rejected, match=r"^step 2 \(logic\): "):
        derive(["1 = assume : (< x 1)", "2 = logic 1 : (< x 0)"])


@pytest.mark.parametrize(
    "line", [f"arithmetic : {nested('or', 290, '(< 1 0)')}", f"enclosure 1 2 : (< {nested('/ x', 290)} 0) ; 64 +"]
)
def test_the_deepest_terms_are_no_crash(line):
    with pytest.raises(Rejected):
        derive(["1 = assume : (<= 1 x)", "2 = assume : (<= x 1)", f"3 = {line}"])
