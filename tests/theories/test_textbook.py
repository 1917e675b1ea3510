import json

import pytest
from theories.textbook import MISUSES, SOUND, sequent

from checker.kernel.judge import judge
from checker.kernel.verdict import TooLarge
from checker.proof.problem import problem_of, sequent_of
from checker.search.theories import decide_structured
from checker.search.theories.proving import find_proof

SECONDS = 600  # the searches end by themselves


@pytest.mark.parametrize("name", SOUND)
def test_a_textbook_step_is_proved(name):
    step = sequent(SOUND[name])
    stored = json.loads(json.dumps({"problem": problem_of(step), "rules": find_proof(step, SECONDS)}))
    assert judge(sequent_of(stored["problem"]), {"rules": stored["rules"]}).verdict == "proved"


@pytest.mark.parametrize("name", MISUSES)
def test_a_classic_misuse_is_refuted(name):
    assert decide_structured(sequent(MISUSES[name]), SECONDS).judgement.verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("n >= 1 |- Sum(1/i, (i, 0, n)) >= 0", "undefined"),
        ("X >= 0 |- E[log(X)] <= E[X]", "undefined"),
        ("Maximum(a(i), R) <= Maximum(a(i), R)", "undefined"),
        ("0 < E[X**2] < E[X**2] + 1/E[X**2]", "undefined"),
        ("a(2) == 0 |- forall(1/a(i) > 0, (i, 1, 2))", "undefined"),
        ("0 < E[X**2] and 0 < 1/E[X**2]", "refuted"),
        ("X >= 1; E[X] <= 0 |- E[Y] <= 0", "vacuous"),
        ("n >= 1; forall(a(i) < 0, R); Sum(a(i), R) >= 0 |- b(1) <= 0", "vacuous"),
    ],
)
def test_the_other_verdicts(text, verdict):
    assert decide_structured(sequent(text), SECONDS).judgement.verdict == verdict


def test_a_proof_comes_with_a_model_of_its_hypotheses():
    found = decide_structured(
        sequent("n >= 2; independent(X(i), R); Y > 0 |- E[X(1)*X(2)] == E[X(1)]*E[X(2)]"), SECONDS
    )
    point = {x.name: value.value for x, value in found.judgement.point.items()}
    assert (found.judgement.verdict, point["n"]) == ("proved", 2)
    assert point["Y(ω1)"] > 0


def test_a_literal_may_have_thousands_of_digits():
    step = sequent("Sum(1e5000*a(i), R) == 1e5000*Sum(a(i), R)")
    assert judge(step, {"rules": find_proof(step, SECONDS)}).verdict == "proved"


def too_large(*_):
    raise TooLarge("a term is too large")


def test_a_proof_that_is_too_large_for_the_kernel_is_unknown(monkeypatch):
    monkeypatch.setattr("checker.search.limits.judge", too_large)
    assert "too large for the kernel" in decide_structured(sequent(SOUND["constant"]), SECONDS).reason


def test_a_scalar_proof_that_is_too_large_is_not_used(monkeypatch):
    monkeypatch.setattr("checker.search.theories.leaves.read_steps", too_large)
    assert find_proof(sequent(SOUND["constant"]), SECONDS, stages=2) is None
