"""The kernel's verdict on "there are constants", and the evidence that it refuses."""

import pytest

from checker.kernel.constants import along_family, positive_variables, with_values
from checker.kernel.judge import judge
from checker.kernel.verdict import Rejected
from checker.search.decide import decide
from checker.search.existential import decide_constants
from checker.terms import Existential, Sequent, conjuncts, parse, variable

NAMES = {name: variable(name, integer=name == "n") for name in "axnC"}
A, X, N, C = NAMES.values()
AMPLE = 120  # seconds


def question(claim, *assumed):
    """C may depend on a alone."""
    hypotheses = tuple(parse(each, NAMES) for each in ("C > 0", *assumed))
    return Existential((A, X, N, C), hypotheses, parse(claim, NAMES), (C,), (A,))


TRUE_ONE, FALSE_ONE = question("a*x <= C*x", "a > 0", "x > 0"), question("x**2 <= C*x", "x > 0")


@pytest.mark.parametrize(
    ("asked", "kind", "verdict"), [(TRUE_ONE, "constants", "proved"), (FALSE_ONE, "family", "refuted")]
)
def test_evidence_gives_its_verdict_on_its_own_question_only(asked, kind, verdict):
    evidence = decide_constants(asked, AMPLE).evidence
    assert set(evidence) == {kind, "evidence"}
    assert judge(asked, evidence).verdict == verdict
    with pytest.raises(Rejected):
        judge(FALSE_ONE if asked is TRUE_ONE else TRUE_ONE, evidence)
    for altered in (evidence["evidence"], {kind: evidence[kind]}, [], {**evidence, "proof": []}):
        with pytest.raises(Rejected):
            judge(asked, altered)


@pytest.mark.parametrize("values", [{"C": "a +"}, {"C": 1}, {}, [], {"nobody": "1"}, {"C": "a", "x": "1"}])
def test_malformed_values_are_rejected(values):
    with pytest.raises(Rejected, match=r"expected|neither|each constant"):
        judge(TRUE_ONE, {"constants": values, "evidence": {"proof": []}})


def test_a_counterexample_to_one_value_refutes_nothing():
    values = {C: parse("a/2")}
    counterexample = decide(with_values(TRUE_ONE, values), AMPLE).evidence
    with pytest.raises(Rejected, match="not proved"):
        judge(TRUE_ONE, {"constants": {"C": "a/2"}, "evidence": counterexample})
    ordinary = decide(Sequent(TRUE_ONE.variables, TRUE_ONE.hypotheses, TRUE_ONE.goal), AMPLE)
    assert ordinary.judgement.verdict == "refuted"
    with pytest.raises(Rejected):
        judge(TRUE_ONE, ordinary.evidence)


@pytest.mark.parametrize(
    "value", ["Abs(x) + 1", "1 + Abs(x)", "0", "a - 1", "1 + Abs(1/(a - 1))", "0 + Abs(a)", "a > 0"]
)
def test_a_value_is_positive_and_depends_only_on_what_it_may(value):
    with pytest.raises(ValueError, match=r"positive|depend"):
        with_values(TRUE_ONE, {C: parse(value)})


@pytest.mark.parametrize(
    ("assumed", "positive"), [("a > 0", True), ("a >= 1", True), ("a >= 0", False), ("a != 1", False), ("a > x", False)]
)
def test_a_variable_is_positive_only_if_a_hypothesis_plainly_says_so(assumed, positive):
    assert positive_variables(question("x <= C", assumed)) == ({A} if positive else set())


@pytest.mark.parametrize("texts", [("K", "1", "1"), ("1", "C", "1"), ("1", "K > 0", "1"), ("1", "K")])
def test_a_family_gives_each_variable_a_number_and_keeps_the_given_ones_still(texts):
    with pytest.raises(ValueError, match=r"depends|each variable"):
        along_family(FALSE_ONE, dict(zip((A, X, N), map(parse, texts), strict=False)))


def test_a_family_must_be_shown_to_have_values_of_the_right_kind():
    owed = conjuncts(along_family(FALSE_ONE, {A: parse("1"), X: parse("log(K)"), N: parse("K/2")}).goal)
    assert {parse("log(K) == log(K)"), parse("K/2 == floor(K/2)"), parse("log(K) > 0")} <= set(owed)
