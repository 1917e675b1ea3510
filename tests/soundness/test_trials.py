"""The first few of each kind of trial. `make soak` runs many more."""

from collections import Counter

import pytest
from soundness import trials

from checker.kernel import rules, witness


@pytest.mark.parametrize("trial", trials.SOAK, ids=lambda trial: trial.__name__)
def test_no_wrong_verdict_and_no_crash(trial):
    count = trials.SOAK[trial] // (200 if trial in (trials.prover, trials.whole_search) else 100)
    outcomes = Counter(trials.run(trial, number) for number in range(count))
    assert outcomes.total() == count
    if trial not in (trials.prover, trials.changed_claim, trials.structured_prover):  # one outcome is usual
        assert len(outcomes) > 1, "the trial no longer reaches both sides of the check"


@pytest.mark.parametrize(
    ("trial", "module", "name", "careless"),
    [
        (trials.changed_step, rules, "solve", lambda script: "unsat"),
        (trials.changed_step, rules, "identical", lambda *arguments: True),
        (trials.changed_step, rules, "positive_throughout", lambda *arguments: True),
        (trials.changed_claim, rules, "require", lambda *arguments: None),
        (trials.witness, witness, "_is_integer", lambda value: True),
    ],
)
def test_a_careless_kernel_is_caught(monkeypatch, trial, module, name, careless):
    monkeypatch.setattr(module, name, careless)
    with pytest.raises(trials.Wrong):
        for number in range(2000):
            trials.run(trial, number)
