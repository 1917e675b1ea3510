"""Proofs in words, from certificates that are written out here so that the search has no say."""

import json
from pathlib import Path

import pytest

from checker.advice.argument import SHORT, outline
from checker.advice.tidying import tidied
from checker.kernel.meaning import core
from checker.kernel.witness import outcome_at
from checker.proof.problem import sequent_of
from checker.report.proof_words import describe
from checker.terms import Sequent, is_structured, make, num, parse, show, variables_of

TINY = parse("10**-20")


def words(claim, lines):
    goal = parse(claim)
    sequent = Sequent(variables_of(goal), (), goal)
    return describe(outline(sequent, lines.strip().splitlines()), sequent)


def test_a_law_is_shown_at_its_instance():
    lines = """
1 = axiom ; exp_tangent
2 = apply 1 : x (** y 2)
3 = arithmetic 2 : (< (** y 2) (exp (** y 2)))"""
    assert words("y**2 < exp(y**2)", lines) == [
        "(1) 1 + y**2 <= exp(y**2), by 1 + x <= exp(x).",
        "The step holds, by (1) and algebra.",
    ]


def test_cases_are_set_out():
    lines = """
1 = arithmetic : (or (<= 0 y) (< y 0))
2 = assume : (<= 0 y)
3 = arithmetic 2 : (<= y (+ (** y 4) (+ 1 (** y 2))))
4 = assume : (< y 0)
5 = arithmetic 4 : (<= y (+ (** y 4) (+ 1 (** y 2))))
6 = cases 1 3 5 : (<= y (+ (** y 4) (+ 1 (** y 2))))"""
    assert words("y <= y**4 + (1 + y**2)", lines) == [
        "Case y >= 0: it holds, by algebra.",
        "Case y < 0: it holds, by algebra.",
        "So the step holds in each case.",
    ]


def test_an_induction_names_its_variable_and_start():
    lines = """
1 = arithmetic : (<= 0 (** 0 2))
2 = arithmetic : (<= (+ n:int 1) (** (+ n:int 1) 2)) ; integers
3 = induction 1 2 : (<= n:int (** n:int 2)) n:int 0"""
    said = words("n <= n**2", lines)
    assert said[0] == "Use induction on k."
    assert said[1].startswith("At k = 0:")
    assert said[2].startswith("Given k <= k**2: k + 1 <= (k + 1)**2")


def test_a_derivative_argument_is_short_and_says_what_is_differentiated(stepcheck, write):
    write("a.tex", "% stepcheck: assume x \\ge 0\n\\[ \\sin x \\le x \\]")
    lemma = stepcheck("verify", "a.tex", "--format", "json").data["lemmas"][0]["id"]
    proof = stepcheck("explain", lemma).out.partition("  proof\n")[2]
    assert "sin(" in proof
    assert 0 < len(proof.strip().splitlines()) <= SHORT


def each_move(moves):
    for move in moves:
        for part in move.parts:
            yield from each_move(part.moves)
        yield move


def test_stored_proofs_refer_only_to_earlier_moves():
    files = sorted((Path(__file__).parents[1] / "data" / "format_1").rglob("*.json"))
    entries = [
        entry for file in files for entry in json.loads(file.read_text(encoding="utf-8")).get("steps", {}).values()
    ]
    proofs = [each for each in entries if set(each.get("evidence", ())) in ({"proof"}, {"proof", "admitted"})]
    assert proofs
    for entry in proofs:
        if not is_structured(sequent := sequent_of(entry["problem"])):
            moves, seen = outline(sequent, entry["evidence"]["proof"]), set()
            for move in each_move(moves):
                assert seen >= set(move.uses)
                seen.add(move.number)
            assert "the step holds" in describe(moves, sequent)[-1].lower()


@pytest.mark.parametrize(
    ("normal", "tidy"),
    [
        ("1/4*(1/(q - 1))", "1/(4*(q - 1))"),
        ("exp(1/2*(q*log(x)))", "x**(q/2)"),
        ("sqrt(x)**2 + -1*q", "x - q"),
        ("4*0*log(q) - (log(1) - x/(1/q))", "x*q"),
        ("(x**2)**(1/2)", "sqrt(x**2)"),
    ],
)
def test_tidying_keeps_the_value(normal, tidy):
    term = core(parse(normal))
    assert show(tidied(term)) == tidy
    gap = make("and", make("<", term, tidied(term) + TINY), make("<", tidied(term), term + TINY))
    point = {parse("x"): num(3), parse("q"): num(5)}
    assert outcome_at(Sequent(tuple(point), (), gap), point) == "holds"
