"""Hands a paper's open steps to the workers for spot checks, which can only make them suspect."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from checker.proof.document import Lemma
from checker.results.repair import Diagnosis
from checker.results.result import StepResult
from checker.results.sketch import Sheet
from checker.run import jobs
from checker.run.history import FOLLOWED
from checker.run.pursuing import suspected
from checker.run.store import Entry
from checker.run.workers import InternalError, Workers

KEY = FOLLOWED + "spot-checks"  # of a lemma's entry in the store, which says that they found nothing
_SECONDS = 5  # a backstop: the checks count their own work


@dataclass(frozen=True)
class Spotted:
    """What came of the checks of one lemma."""

    fingerprint: str = ""
    slips: dict[str, Diagnosis | None] = field(default_factory=dict)  # by the id of the step; None if it is cleared
    faults: dict[str, str] = field(default_factory=dict)

    def clears(self, name: str) -> bool:
        return name in self.slips and self.slips[name] is None

    @property
    def entry(self) -> Entry | None:
        return {"tried": self.fingerprint} if self.fingerprint and not (self.slips or self.faults) else None


def _is_open(result: StepResult) -> bool:
    is_disputed = result.step.erratum is not None or result.step.objection or result.step.is_absurd
    return result.verdict in ("unsupported", "unknown", "unread") and not is_disputed and not result.suspect


def sheets_of(
    lemma: Lemma, results: Sequence[StepResult], is_known: Callable[[str], bool]
) -> tuple[str, dict[str, Sheet]]:
    """A fingerprint of the lemma's text, and the sheets to check, of which there are none if that `is_known`."""
    steps = [each.step for each in results if _is_open(each)]
    if not steps or lemma.text is None:
        return "", {}
    from checker.prose.text import UnitText  # slow to load, and a run that reads no paper has no need of it

    assert isinstance(lemma.text, UnitText)
    fingerprint = hashlib.sha256(ascii((lemma.text.wording, [each.id for each in steps])).encode()).hexdigest()[:20]
    if is_known(fingerprint):
        return fingerprint, {}
    return fingerprint, {each.id: sheet for each in steps if (sheet := lemma.text.sheet(each))}


def spot_check(workers: Workers, fingerprint: str, sheets: dict[str, Sheet]) -> Spotted:
    """Blocks, so it is for a task of `workers`."""
    found = Spotted(fingerprint)
    for name, sheet in sheets.items():
        try:
            for slip in workers.call(jobs.spot_check, sheet, seconds=_SECONDS, imports=jobs.FOR_PREMISES).items:
                found.slips[name] = slip
        except InternalError as error:
            found.faults[name] = str(error)
    return found


def with_slips(results: Sequence[StepResult], spotted: Spotted) -> tuple[StepResult, ...]:
    """A slip in one line shows in the steps on both sides of it, and is reported once."""
    ordered = list(results)
    for at, result in enumerate(results):
        if fault := spotted.faults.get(result.step.id):
            ordered[at] = StepResult(result.step, "error", fault)
        elif (slip := spotted.slips.get(result.step.id)) and _is_open(result):
            beside = (each for each in ordered[max(at - 1, 0) : at + 2] if each.step.chain == result.step.chain)
            if not any(each.suspect or each.verdict == "refuted" for each in beside):
                ordered[at] = suspected(result, slip)
    return tuple(ordered)
