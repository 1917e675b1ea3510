"""Steps of calculus from start to verdict, and what is shown of them."""

import json

import pytest
from analysis.examples import NAMES, as_meant, sections, sequent_of, with_slips

import checker
from checker.advice.argument import outline_of_facts
from checker.display.latex import to_latex
from checker.kernel.analysis.judging import admission, values_in
from checker.kernel.judge import judge
from checker.proof.problem import problem_of
from checker.proof.problem import sequent_of as read_back
from checker.proof.source import InputError
from checker.readers.python import read_python
from checker.report.proof_words import describe
from checker.search.analysis.proving import find_proof
from checker.search.outcome import Decided
from checker.search.theories import decide_structured
from checker.search.theories.leaves import Leaves
from checker.terms import ParseError, parse, symbol

STEPS = sections("steps.txt")
TRUE = [line for name, lines in STEPS.items() if name not in ("no value", "traps") for line in lines]


def decided(line):
    return decide_structured(sequent_of(line), 60)


def verdict(line):
    outcome = decided(line)
    return outcome.judgement.verdict if isinstance(outcome, Decided) else outcome.reason


@pytest.mark.parametrize("line", as_meant(TRUE))
def test_a_step_is_proved_stored_and_put_in_words(line):
    sequent, outcome = sequent_of(line), decided(line)
    assert isinstance(outcome, Decided), outcome
    assert judge(sequent, json.loads(json.dumps(outcome.evidence))).verdict == "proved"
    assert "the law '" not in " ".join(describe(outline_of_facts(sequent, outcome.evidence), sequent))


@pytest.mark.parametrize("line", with_slips(TRUE))
def test_a_slip_is_refuted(line):
    assert verdict(line) == "refuted"


@pytest.mark.parametrize("line", STEPS["no value"])
def test_what_diverges_is_undefined(line):
    assert verdict(line) == "undefined"


@pytest.mark.parametrize("line", STEPS["traps"])
def test_a_false_proof_is_not_found(line):
    assert verdict(line) not in ("proved", "vacuous")


def test_a_constant_function_does_not_hide_an_argument_without_a_value():
    def is_admitted(c):
        sequent = sequent_of("f(log(c)) == 1 |- Derivative(c*x, x) > 0")
        values = values_in(sequent, {"c": c, "x": "0", "f(x)": "1"})
        return find_proof((), admission(sequent, values), 60, Leaves(), 2) is not None

    assert is_admitted("1")
    assert not is_admitted("-1")


@pytest.mark.parametrize(
    "claim",
    [
        "Sum(1/2**i, (i, 1/2, oo)) == sqrt(2)",
        "Limit(E[X*n], (n, oo)) == 0",
        "Derivative(E[X*t**2], t, at=X) == 0",
        "Sum(P[X > i], (i, 0, oo)) <= E[X]",
    ],
)
def test_a_fractional_start_or_an_expectation_is_no_crash_or_hang(claim):
    outcome = decide_structured(sequent_of(f"|- {claim}", NAMES | {"X": symbol("X", random=True)}), 3)
    assert not isinstance(outcome, Decided) or outcome.judgement.verdict != "proved"


def test_a_missing_condition_of_regularity_is_named():
    assert verdict("|- Derivative(f(x)**2, x) == 2*f(x)*f'(x)").endswith("also assume f'(x) == f'(x)")


def test_every_step_is_printed_and_read_back():
    for sequent in map(sequent_of, as_meant(TRUE)):
        assert problem_of(read_back(problem_of(sequent))) == problem_of(sequent)
        assert "%" not in to_latex(sequent.goal)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("f''(2*x)", "f''(2x)"),
        ("Derivative(x + 1, x, 2, at=0)", r"\left. \frac{d^{2}}{d x^{2}} (x + 1) \right|_{x = 0}"),
        ("Integral(t, (t, 0, oo))*2", r"(\int_{0}^{\infty} t \, d t) \cdot 2"),
        ("Limit(x, (x, above(0)))", r"\lim_{x \to {0}^{+}} x"),
    ],
)
def test_latex(text, latex):
    assert to_latex(parse(text, NAMES)) == latex


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x + oo > 0", "not a number"),
        ("x <= oo", "oo is not a number"),
        ("Integral(x, x) == 0", r"write Integral\(..., \(x, low, high\)\)"),
        ("Integral(x, (x, 0)) == 0", "expected"),
        ("Derivative(n**2, n) == 0", "needs a real variable"),
        ("Derivative(x, x, 99) == 0", "an order from 1 to 8"),
        ("Limit(1/n, (n, 0)) == 0", "only tend to oo"),
        ("x'(0) == 1", "a prime needs a declared function"),
        ("sin(x) == O(x)", "say where this holds"),
        ("asymptotically(x <= O(x), (x, 0))", "one equation"),
        ("asymptotically(Sum(O(x), (i, 1, n)) == O(x), (x, 0))", "inside a sum"),
        ("not eventually(x > 0, (x, oo))", "does not take"),
        ("not differentiable(Abs(x), x, at=0)", "cannot be negated"),
        ("not Sum(1/i, (i, 1, oo)) < oo", "cannot be negated"),
        ("continuous(f(x), x) or x == 0", "write it last"),
        ("Ind(Sum(f(i), (i, 1, oo)) < oo) == 1", "cannot be negated"),
        ("forall(f(x) > 0, (x, real), differentiable(f(x), x))", "cannot be negated"),
    ],
)
def test_bad_text_gets_a_message(text, message):
    with pytest.raises(ParseError, match=message):
        parse(text, NAMES)


@pytest.mark.parametrize(
    "claim", ["Limit(x**(10**9)*exp(-x), (x, oo)) == 1", "Integral((1 + x)**(10**9), (x, 0, 1)) == 0"]
)
def test_a_huge_exponent_is_no_crash(claim):
    assert not isinstance(outcome := decide_structured(sequent_of(f"|- {claim}"), 5), Decided) or (
        outcome.judgement.verdict == "refuted"
    )


@pytest.mark.parametrize(
    ("claim", "assume", "repair"),
    [
        ("Derivative(exp(2*t)/(1 + t**2), t, at=0) == 3", [], "2"),
        ("Integral(x*exp(-c*x), (x, 0, oo)) == 1/c**3", ["c > 0"], "2"),
        ("Integral(x**3, (x, 0, a)) == a**3/3", ["a > 0"], "2"),
        ("Integral(exp(-c*x), (x, 0, oo)) == 1/c", [], "c > 0"),
        ("asymptotically(log(1 + x) == x + x**2/2 + O(x**3), (x, 0))", [], "-"),
    ],
)
def test_a_slip_is_repaired(claim, assume, repair):
    assert repair in [each["new"] for each in checker.check(claim, assume=assume, timeout=60).repairs]


DERIVATION = """
from sympy import Integral, Limit, O, Sum, diff, exp, oo, sin
from checker import *

@lemma("L")
def L(x: Real, n: Nat, f: Fn[Real]):
    have(%s)
"""


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("diff(t**3, t, 2, at=x) == 6*x", "proved"),
        ("Limit(exp(-1/t), (t, above(0))) == 0", "proved"),
        ("Limit((-1/2)**n, (n, oo)) == 0", "proved"),
        ("Integral(exp(t), (t, -oo, x)) == exp(-x)", "refuted"),
        ("Sum(x**i, (i, 0, oo)) >= 0", "undefined"),
        ("asymptotically(sin(t) == O(t**2), (t, 0))", "refuted"),
        ("eventually(t > x, (t, oo))", "proved"),
        ("diff(f(x), x) == diff(f(x), x)", "unknown"),
    ],
)
def test_a_python_derivation(tmp_path, claim, expected):
    (path := tmp_path / "d.py").write_text(DERIVATION % claim)
    (lemma,) = read_python([path]).lemmas
    outcome = decide_structured(lemma.steps[0].sequent, 60)
    assert (outcome.judgement.verdict if isinstance(outcome, Decided) else "unknown") == expected


@pytest.mark.parametrize("claim", ["not differentiable(f(x), x)", "continuous(f(x), x) or x == 0"])
def test_a_python_derivation_cannot_deny_regularity(tmp_path, claim):
    (path := tmp_path / "d.py").write_text(DERIVATION % claim)
    with pytest.raises(InputError, match="cannot be negated"):
        read_python([path])
