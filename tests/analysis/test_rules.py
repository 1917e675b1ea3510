"""The rules that compute: whatever the kernel concludes of a random formula, mpmath must confirm."""

import random

import pytest
from analysis import numerical
from analysis.examples import NAMES, sequent_of

from checker.kernel.analysis.quadrature import bounds_on
from checker.kernel.analysis.rules import RULES
from checker.kernel.judge import judge
from checker.kernel.verdict import Rejected
from checker.search.analysis.limits import expanded
from checker.search.analysis.proving import start
from checker.search.theories import decide_structured
from checker.search.theories.leaves import Leaves
from checker.terms import TRUE, parse, symbol
from checker.terms.prefix import to_prefix

SHAPES = ("(%s + %s)", "(%s - %s)", "(%s*%s)", "(%s/%s)", "exp(%s)", "log(%s)", "sin(%s)", "cos(%s)", "atan(%s)")
SHAPES += ("sqrt(%s)", "Abs(%s)", "%s**2", "%s**(-1)", "Max(%s, %s)", "tanh(%s)", "(1 + %s)", "(%s - 1)", "%s**sqrt(2)")
PLACES = ("0", "above(0)", "below(0)", "1", "below(1)", "oo", "-oo")


def formula(dice, depth):
    if not depth:
        return dice.choice(("x", "x", "x", "x", "2", "(1/x)"))
    shape = dice.choice(SHAPES)
    return "(" + shape % tuple(formula(dice, dice.randrange(depth)) for _ in range(shape.count("%s"))) + ")"


def accepted(texts, attempt):
    """The facts that the kernel accepts. Floats cannot follow a double exponential, or how slowly 1/log(x) falls."""
    for text in texts:
        state = start((), TRUE, 600, Leaves())
        is_too_hard = text.count("exp") + text.count("tanh") > 1
        if not is_too_hard and (fact := attempt(state, parse(text))):
            yield fact


@pytest.mark.parametrize("seed", range(4))
def test_limits_of_random_formulas(seed):
    dice = random.Random(seed)
    texts = [f"Limit({formula(dice, 4)}, (x, {dice.choice(PLACES)}))" for _ in range(80)]
    facts = list(accepted((text for text in texts if "log" not in text), expanded))
    assert len(facts) > 15
    assert [fact for fact in facts if not numerical.is_true(fact)] == []


@pytest.mark.parametrize(
    "form", ["eventually(0 < %s, (x, %s))", "eventually(%s != 1, (x, %s))", "bounded(%s, (x, %s))"]
)
def test_eventual_behaviour_of_random_formulas(form):
    dice = random.Random(form)
    texts = [form % (formula(dice, 4), dice.choice(PLACES)) for _ in range(120)]
    facts = list(accepted((text for text in texts if "exp" not in text and "tanh" not in text), expanded))
    assert len(facts) > 15
    assert [fact for fact in facts if not numerical.is_true(fact)] == []


@pytest.mark.parametrize("order", [1, 2])
def test_derivatives_of_random_formulas(order):
    dice = random.Random(order)
    texts = [f"Derivative({formula(dice, 3)}, x, {order}, at={dice.choice('012')})" for _ in range(80)]
    facts = list(
        accepted(texts, lambda state, it: state.apply("differentiate", it) and RULES["differentiate"]([it])[1])
    )
    assert len(facts) > 15
    assert [fact for fact in facts if not numerical.is_true(fact)] == []


@pytest.mark.parametrize("body", ["exp(-x**2)", "sqrt(x)", "Abs(x - 1)*sin(5*x)", "Max(x, 1)/(1 + x)", "cos(x)**3"])
@pytest.mark.parametrize("ends", ["0, 1", "pi, 1/3"])
def test_quadrature_encloses_the_integral(body, ends):
    integral = parse(f"Integral({body}, (x, {ends}))")
    low, high = bounds_on(integral)
    assert float(low) - 1e-12 <= numerical.value(integral, {}) <= float(high) + 1e-12 < float(low) + 0.05


@pytest.mark.parametrize("text", ["Integral(1/x**2, (x, -1, 1))", "Integral(0*log(x), (x, -1, 1))", "Gamma(-1)"])
def test_quadrature_gives_no_bounds_on_what_has_no_value(text):
    with pytest.raises(Rejected):
        bounds_on(parse(text))


def fact(rule, *texts, premises):
    return {"rule": rule, "terms": [to_prefix(parse(text, NAMES)) for text in texts], "premises": [{}] * premises}


@pytest.mark.parametrize(
    ("claim", "facts"),
    [
        ("Limit(sin(x), (x, oo)) == Limit(sin(x), (x, oo))", []),
        ("Sum(1, (i, 0, oo)) < oo", [fact("value", "Sum(1, (i, 0, oo))", premises=1)]),
        ("f'(x) == f'(x)", [fact("differentiate", "f'(x)", premises=1)]),
        ("Gamma(0) == Gamma(0)", [fact("value", "Gamma(0)", premises=1)]),
        ("eventually(0 < a*x, (x, oo))", [fact("expand", "eventually(0 < a*x, (x, oo))", "0", "0 < a", premises=2)]),
        ("Integral(1/x, (x, 0, 1)) < oo", [fact("integrable", "Integral(1/x, (x, 0, 1))", "0", premises=2)]),
        ("Integral(1, (x, 0, oo)) < oo", [fact("continuous", "Integral(1, (x, 0, oo))", premises=2)]),
        ("Integral(x, (x, 0, 1)) <= 1/3", [fact("quadrature", "Integral(x, (x, 0, 1))", "0", "1/3", premises=0)]),
        ("eventually(x < 0, (x, oo))", [fact("eventually", "eventually(x < 0, (x, oo))", premises=2)]),
    ],
)
def test_a_forged_proof_is_rejected(claim, facts):
    with pytest.raises(Rejected):
        judge(sequent_of(f"|- {claim}"), {"rules": {"facts": facts}})


def test_a_counterexample_is_no_use_under_other_hypotheses():
    evidence = decide_structured(sequent_of("c > 0 |- Integral(c*x, (x, 0, 1)) <= 1/4"), 600).evidence
    with pytest.raises(Rejected):
        judge(sequent_of("c < 0 |- Integral(c*x, (x, 0, 1)) <= 1/4"), evidence)


def test_a_formula_with_gaps_shows_no_lack_of_value():
    evidence = {"admitted": {"instance": {"f(x)": "1/0"}, "rules": {}}, "undefined": {}}
    with pytest.raises(Rejected, match="everywhere"):
        judge(sequent_of("|- Limit(0*f(x), (x, 0)) == 0"), evidence)


def test_a_random_argument_is_not_taken_for_a_fixed_one():
    derivative = parse("Derivative(E[t*X], t)", {"X": symbol("X", random=True)})
    assert str(RULES["differentiate"]([derivative])[1].args[1]) == str(derivative)
