from dataclasses import replace

import pytest

from checker.readers.claims import read_claim
from checker.repair import diagnose, proving
from checker.results.repair import Case
from checker.run import jobs
from checker.search.scalar import ProofSearch

AMPLE = 300  # seconds, so that only the counts of steps limit a search
GIVEN = ["a >= 0", "b >= 0", "0 <= t <= 1", "q >= 4"]
LOW, HIGH = (f"((a**(2*{k})*(1 - t) + b**(2*{k})*t)**(1/(2*{k})))" for k in ("(q - 2)", "(q - 1)"))
MEANS = f"2**q*{LOW}**q + q*{HIGH}**2*{LOW}**(q - 2) <= 2**q*{HIGH}**q + q*{HIGH}**q"


def case_of(claim, assume=()):
    document = read_claim(claim, assume)
    step = document.lemmas[0].steps[0]
    finding = next(jobs.search(step.sequent, AMPLE))
    return Case(step, document.sources, witness=finding.judgement.point), finding.evidence


def advice(case):
    return [each.advice.removesuffix(", which is sharp") for each in list(diagnose(case, AMPLE))[-1].repairs]


def test_long_parts_that_repeat_are_proved_once():
    sequent = read_claim(MEANS, GIVEN).lemmas[0].steps[0].sequent
    assert proving.is_proof_of(sequent, {"proof": ProofSearch(sequent, AMPLE).run(300)})


def test_a_slip_in_one_copy_of_a_long_part():
    assert advice(case_of(MEANS.replace("(1 - t)", "(1 + t)", 1), GIVEN)[0])[0] == "change this + to -"


def test_the_certificate_from_before_an_edit_proves_its_undoing(monkeypatch):
    old, evidence = case_of("(x + y)**2 <= 2*x**2 + 2*y**2")
    case = replace(case_of("(x + y)**2 <= 2*x**2 - 2*y**2")[0], before=old.step.sequent)
    monkeypatch.setattr(proving.Prover, "proves", lambda *_: False)
    assert advice(replace(case, evidence=evidence)) == ["change this - to +"]
    for damaged in (None, {"proof": ["1 = logic : (<= 0 0)"]}, {"proof": 7}, {"witness": {"x": "0", "y": "1"}}):
        assert advice(replace(case, evidence=damaged)) == []


@pytest.mark.parametrize(
    ("claim", "wanted"),
    [
        ("144*x*y + sqrt(2)*x <= x*(y + sqrt(2)) + x*y", "143"),
        ("sqrt(2)*x*y + sqrt(2)*x == x*(y + 1)", "sqrt(2)"),
    ],
)
def test_a_constant_factor_that_was_lost(claim, wanted):
    assert any(wanted in each for each in advice(case_of(claim, ["x > 0", "y > 0"])[0]))


def test_an_edit_that_is_not_proved_is_only_a_note(monkeypatch):
    case = case_of("(x + y)**2 <= 2*x**2 - 2*y**2")[0]
    assert not any("not proved" in note for note in list(diagnose(case, AMPLE))[-1].notes)
    monkeypatch.setattr(proving.Prover, "proves", lambda *_: False)
    last = list(diagnose(case, AMPLE))[-1]
    assert last.repairs == ()
    assert last.notes[-1].endswith("was not proved in time: at line 1, column 22, change this - to +")


def test_a_rare_slip_is_found_in_a_long_step():
    terms = " + ".join(f"{k}*x**{k}*y" for k in range(2, 9))
    case = case_of(f"{terms} + (z + 1)**2 == {terms} + z**2 + 2*w + 1", ["w > 0"])[0]
    assert advice(case)[0] == "change this w to z"
