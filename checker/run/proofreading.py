"""The repairs of a claim, checked as text: what the kernel proved must be what the edited claim says."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from checker.proof.document import Document
from checker.proof.source import InputError, Source
from checker.results.repair import Repair
from checker.results.result import StepResult
from checker.run.deciding import decide, result_of
from checker.run.workers import Workers

ClaimReader = Callable[[str], Document]  # with the same assumptions and declarations


def proofread(
    result: StepResult, sources: Mapping[str, Source], read: ClaimReader, workers: Workers, seconds: float
) -> StepResult:
    """Without the edits whose text is not proved. Blocks, so it is for a task of `workers`."""

    def holds(repair: Repair) -> bool:
        if repair.span is None:
            return True
        claim = sources[repair.span.file].text
        try:
            steps = read(claim[: repair.span.start] + repair.new + claim[repair.span.end :]).lemmas[0].steps
        except InputError:
            return False
        step = next((each for each in steps if each.id == result.step.id), None)
        if step is None or step.sequent is None:
            return False
        if step.sequent == repair.sequent:
            return True
        return result_of(step, decide(workers, step.sequent, None, seconds, search=True)).verdict == "proved"

    if result.diagnosis is None:
        return result
    return replace(result, diagnosis=replace(result.diagnosis, repairs=tuple(filter(holds, result.repairs))))
