"""Each rule gives exactly the theorem that it should, and rejects a near miss of each of its side conditions."""

import pytest

from checker.kernel.certificate import Line
from checker.kernel.meaning import core
from checker.kernel.rules import RULES, Theorem
from checker.kernel.verdict import Rejected
from checker.terms import FALSE, TRUE, parse, variable

NAMES = {name: variable(name, integer=True) for name in "kmn"} | {"true": TRUE, "false": FALSE}


def terms(text):
    return tuple(core(parse(part, NAMES)) for part in text.split(";") if part.strip())


def theorem(text):
    """`a; b |- c`. A formula alone is assumed."""
    hypotheses, _, conclusion = text.rpartition("|-")
    return Theorem(frozenset(terms(hypotheses if "|-" in text else text)), *terms(conclusion))


def use(rule, premises, stated, detail=""):
    return RULES[rule](Line("1", rule, (), terms(stated), detail), [theorem(each) for each in premises])


CASES = ["0 < a |- x < 0 or 0 <= x", "x < 0; 0 < b |- 0 < y", "0 <= x; 0 < c |- 0 < y"]
CONTINUOUS, RISING = "a <= x; x <= b; 0 < a |- 0 < x", "a < x; x < b; 1 < a |- 0 < x and 0 <= 1/x"
BASE, STEP = "0 < a |- m < 2**m", "m <= n; n < 2**n; 0 < b |- n + 1 < 2**(n + 1)"

# The rule, its premises, its terms, its detail, and the theorem.
USES = [
    ("assume", [], "x < 1", "", "x < 1 |- x < 1"),
    ("axiom", [], "", "log_increasing", "0 < x; x < y |- log(x) < log(y)"),
    ("apply", ["0 < x; x < y |- 0 < y", "1 < a |- 0 < y"], "x; y; y; x + 1", "", "y < x + 1; 1 < a |- 0 < x + 1"),
    ("apply", ["|- floor(n) == n"], "n; m**2 - floor(x)", "", "|- floor(m**2 - floor(x)) == m**2 - floor(x)"),
    ("apply", ["0 < x |- 0 <= x", "0 < x"], "x; y", "", "0 < y; 0 < x |- 0 <= y"),
    ("logic", ["0 < a |- x < 1 and y < 1"], "y < 1 or z < 1", "", "0 < a |- y < 1 or z < 1"),
    ("logic", [], "x <= x and 1 < 2", "", "|- x <= x and 1 < 2"),
    ("logic", ["x < x |- false"], "1 < 0", "", "x < x |- 1 < 0"),
    ("cases", CASES, "0 < y", "", "0 < a; 0 < b; 0 < c |- 0 < y"),
    ("cases", [CASES[0], CASES[2], CASES[1]], "0 < y", "", "0 < a; 0 < b; 0 < c; x < 0; 0 <= x |- 0 < y"),
    ("rewrite", ["exp(x) < y", "z == x"], "exp(z) < y", "", "exp(x) < y; z == x |- exp(z) < y"),
    ("ring", [], "(x + 1)**2 == x*x + 2*x + 1", "", "|- (x + 1)**2 == x*x + 2*x + 1"),
    ("ring", ["0 < x*y"], "x/x == 1", "", "0 < x*y |- x/x == 1"),
    ("ring", ["x != 0", "1/x != 1"], "(x - 1)/(1 - x) == -1", "", "x != 0; 1/x != 1 |- (x - 1)/(1 - x) == -1"),
    ("ring", ["r**2 == x"], "r**4 == x*x", "", "r**2 == x |- r**4 == x*x"),
    ("arithmetic", ["1 < x"], "x < x**2", "", "1 < x |- x < x**2"),
    ("arithmetic", [], "0 <= log(x)**2 and x**0 == 1", "", "|- 0 <= log(x)**2 and x**0 == 1"),
    ("arithmetic", ["0 < n"], "1 <= n", "integers", "0 < n |- 1 <= n"),
    ("arithmetic", ["x < -1/2"], "x/(-3) > 1/6", "", "x < -1/2 |- x/(-3) > 1/6"),
    ("enclosure", [], "pi < 22/7", "64 .", "|- pi < 22/7"),
    ("enclosure", ["0 <= x"], "1 <= exp(x)", "64 .", "0 <= x |- 1 <= exp(x)"),
    ("enclosure", ["1 < log(x)"], "0 < log(x)**3", "64 .", "1 < log(x) |- 0 < log(x)**3"),
    ("enclosure", ["0 <= x", "x <= 1"], "x < exp(x)", "64 a..", "0 <= x; x <= 1 |- x < exp(x)"),
    ("enclosure", ["0 <= x", "x <= 1"], "x < x + 1/9", "64 +", "0 <= x; x <= 1 |- x < x + 1/9"),
    ("mean_value", [CONTINUOUS, RISING], "log(x); x; a; b", "", "0 < a; 1 < a; a <= b |- log(a) <= log(b)"),
    ("mean_value", ["|- true", "|- 0 < exp(x)"], "exp(x); x; a; b", "strict", "a < b |- exp(a) < exp(b)"),
    ("induction", [BASE, STEP], "n < 2**n; n; m", "", "0 < a; 0 < b; m <= n |- n < 2**n"),
]

UNIT = ["0 <= x", "x <= 1"]
# The rule, its premises, its terms, its detail, and a part of the complaint.
NEAR_MISSES = [
    ("assume", [], "x + 1", "", "one formula"),
    ("assume", [], "x < 1; x < 2", "", "one formula"),
    ("axiom", [], "", "log_decreasing", "no such axiom"),
    ("apply", [], "x; 1", "", "needs a theorem"),
    ("apply", ["|- 0 < exp(x)"], "x; 1; y", "", "a value for each"),
    ("apply", ["|- 0 < exp(x)"], "exp(x); -1", "", "only a variable"),
    ("apply", ["|- 0 < exp(x)"], "x; y < 1", "", "only a variable"),
    *(
        ("apply", ["|- floor(n) == n"], f"n; {value}", "", "needs an integer")
        for value in ("x", "1/2", "m/2", "m + x", "2**m", "m**-1", "m**(1/2)", "x**2", "factorial(m)", "-x")
    ),
    ("logic", ["x < 1 or y < 1"], "x < 1", "", "not among"),
    ("logic", ["x < 1"], "x < 1 and y < 1", "", "not among"),
    *(("logic", [], text, "", "not among") for text in ("x < x", "x != x", "x == y", "x < 1", "0 <= x", "2 <= 1")),
    ("logic", [], "false", "", "not among"),
    ("cases", [], "0 < y", "", "list the cases"),
    ("cases", ["x < 0 and 0 <= x", *CASES[1:]], "0 < y", "", "list the cases"),
    ("cases", CASES[:2], "0 < y", "", "each case"),
    ("cases", [*CASES[:2], "0 <= x |- 0 <= y"], "0 < y", "", "something else"),
    ("rewrite", [], "x < 1", "", "a formula and equations"),
    ("rewrite", ["x < 1", "x <= y"], "y < 1", "", "a formula and equations"),
    ("rewrite", ["x < 1", "x == y"], "z < 1", "", "differ by more"),
    ("rewrite", ["x < 1", "x == y"], "y < 0", "", "differ by more"),
    ("rewrite", ["x <= 1"], "x < 1", "", "differ by more"),
    ("rewrite", ["x < 1 and y < 1"], "x < 1 and y < 1 and z < 1", "", "differ by more"),
    ("ring", [], "x < x", "", "of this kind"),
    ("ring", ["0 <= x"], "x/x == 1", "", "must be ==, != or <"),
    ("ring", [], "(x + 1)**2 == x*x + 1", "", "sides differ"),
    ("ring", [], "x/x == 1", "", "divisor"),
    ("ring", [], "x*x**-1 == 1", "", "divisor"),
    ("ring", [], "0*(1/(x - x)) == 0", "", "divisor is zero"),
    ("ring", ["x == 0"], "x/x == 1", "", "divisor"),
    ("ring", ["x != 0"], "x == 0", "", "sides differ"),
    ("ring", ["x != 0"], "(x*y)/(x*y) == 1", "", "divisor"),
    ("ring", ["1/(1/x) != 0"], "x/x == 1", "", "divisor"),
    ("ring", ["x/x == y"], "y == 1", "", "divisor"),
    ("ring", [], "(x**2)**(1/2) == x", "", "sides differ"),
    ("ring", [], "x**(1/2) == 1", "", "sides differ"),
    ("ring", [], "x**y == 1", "", "sides differ"),
    ("ring", [], "(a + b + c + d + e + f + g + h + x + y)**24 == 1", "", "too large"),
    ("ring", [], "((x**10000)**24)**24 == 1", "", "too large"),
    ("arithmetic", ["1 <= x"], "x < x**2", "", "Z3 does not"),
    ("arithmetic", ["0 < n"], "1 <= n", "", "Z3 does not"),
    ("arithmetic", ["0 < x"], "1 <= x", "integers", "Z3 does not"),
    ("arithmetic", ["0 < n/2"], "1 <= n/2", "integers", "Z3 does not"),
    ("arithmetic", ["0 < factorial(n)"], "1 <= factorial(n)", "integers", "Z3 does not"),
    *(
        ("arithmetic", [], text, "", "Z3 does not")
        for text in ("x/0 == 0", "x/y*y == x", "x**(1/2) == 1", "x**-1 == 1", "x**y == 1", "sin(x) == sin(y)", "false")
    ),
    ("enclosure", [], "1 == 2", "64 .", "of this kind"),
    ("enclosure", [], "22/7 < pi", "64 .", "do not confirm"),
    ("enclosure", ["0 <= x"], "1 < exp(x)", "64 .", "do not confirm"),
    ("enclosure", ["0 <= x"], "0*log(x) <= 1", "64 .", "do not confirm"),
    ("enclosure", ["0 != x"], "0 <= x", "64 .", "with a literal"),
    ("enclosure", ["y <= x"], "0 <= x", "64 .", "with a literal"),
    ("enclosure", ["1 <= x", "x <= 0"], "0 <= x", "64 .", "is empty"),
    *(("enclosure", [], "0 < 1", f"{bits} .", "precision") for bits in ("", "x", "15", "10000", "٦٤")),
    *(("enclosure", UNIT, "x < 3/4", f"64 {plan}", "do not confirm") for plan in ("", "a.", "a..", "a.+", "a.?", "b")),
    ("enclosure", UNIT, "x < 2", "64 ..", "do not confirm"),
    ("enclosure", UNIT, "x < 2", "64 ?", "do not confirm"),
    ("enclosure", ["(2**2100)**10 <= x"], "0 < x", "64 a..", "do not confirm"),
    ("enclosure", UNIT, "floor(x) < 1/2", "64 +", "do not confirm"),
    ("enclosure", UNIT, "x + y < 2", "64 +", "do not confirm"),
    ("enclosure", UNIT, "x/log(-1) < 1", "64 +", "do not confirm"),
    ("enclosure", UNIT, "log(-1) < x", "64 +", "do not confirm"),
    ("enclosure", [*UNIT, "0 <= x*x", "x*x <= 1/2"], "x < x + 1/9", "64 +", "do not confirm"),
    ("enclosure", UNIT, "Abs(x - 1/2)**0 < 2", "64 +", "do not confirm"),
    ("enclosure", UNIT, "((x - 2)**p)**0 < 2", "64 +", "do not confirm"),
    ("mean_value", [CONTINUOUS, RISING], "log(x); x; a", "", "it needs"),
    ("mean_value", [CONTINUOUS], "log(x); x; a; b", "", "it needs"),
    ("mean_value", [CONTINUOUS, RISING], "log(x); x; a < 1; b", "", "must be numbers"),
    ("mean_value", ["|- true", "|- true"], "n; n; a; b", "", "a real variable"),
    ("mean_value", ["|- true", "|- true"], "-x; x + 1; a; b", "", "a real variable"),
    ("mean_value", ["|- true", "|- true"], "x; x; x - 1; b", "", "arbitrary"),
    ("mean_value", ["|- true", "|- true"], "x; x; a; x + 1", "", "arbitrary"),
    ("mean_value", ["0 < x", RISING], "log(x); x; a; b", "", "arbitrary"),
    ("mean_value", ["a < x; 0 <= a |- 0 < x", RISING], "log(x); x; a; b", "", "arbitrary"),
    ("mean_value", [CONTINUOUS, "0 < x and 0 <= 1/x"], "log(x); x; a; b", "", "arbitrary"),
    ("mean_value", ["|- 0 <= x", RISING], "log(x); x; a; b", "", "continuity"),
    ("mean_value", [CONTINUOUS, "|- 0 <= 1/x"], "log(x); x; a; b", "", "existence or sign"),
    ("mean_value", [CONTINUOUS, "|- 0 < x"], "log(x); x; a; b", "", "existence or sign"),
    ("mean_value", [CONTINUOUS, RISING], "log(x); x; a; b", "strict", "existence or sign"),
    ("mean_value", ["|- true", "|- true"], "-floor(x); x; a; b", "", "no derivative"),
    ("induction", [BASE, STEP], "n < 2**n; n", "", "it needs"),
    ("induction", [BASE], "n < 2**n; n; m", "", "it needs"),
    ("induction", [BASE, STEP], "2**n; n; m", "", "must be integers"),
    ("induction", ["|- 0 == floor(0)", "|- true"], "x == floor(x); x; 0", "", "must be integers"),
    ("induction", ["|- x != floor(x)", "|- true"], "n != floor(n); n; x", "", "must be integers"),
    ("induction", ["|- n < 2**n", STEP.replace("m <=", "n <=")], "n < 2**n; n; n", "", "arbitrary"),
    ("induction", ["n < 9 |- m < 2**m", STEP], "n < 2**n; n; m", "", "arbitrary"),
    ("induction", [BASE, f"n < 9; {STEP}"], "n < 2**n; n; m", "", "arbitrary"),
    ("induction", [BASE, STEP.replace("m <=", "m + 1 <=")], "n < 2**n; n; m", "", "arbitrary"),
    ("induction", ["|- k < 2**k", STEP], "n < 2**n; n; m", "", "the base is not"),
    ("induction", ["|- m < 2**m", "|- n + 2 < 2**(n + 2)"], "n < 2**n; n; m", "", "the step is not"),
]


@pytest.mark.parametrize(("rule", "premises", "stated", "detail", "expected"), USES)
def test_a_use_gives_its_theorem(rule, premises, stated, detail, expected):
    assert use(rule, premises, stated, detail) == theorem(expected)


@pytest.mark.parametrize(("rule", "premises", "stated", "detail", "complaint"), NEAR_MISSES)
def test_a_near_miss_is_rejected(rule, premises, stated, detail, complaint):
    with pytest.raises(Rejected, match=complaint):
        use(rule, premises, stated, detail)


def test_every_rule_is_covered():
    assert {row[0] for row in USES} == {row[0] for row in NEAR_MISSES} == set(RULES)
