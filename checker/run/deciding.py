"""One step to its result: replay what is stored, and search only if that fails."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from checker.kernel.constants import instance
from checker.proof.document import Step
from checker.proof.problem import problem_of
from checker.results.result import StepResult
from checker.run import jobs
from checker.run.constants import explain_constants
from checker.run.history import carried_over
from checker.run.jobs import Finding
from checker.run.store import Entry
from checker.run.workers import Answer, InternalError, Workers
from checker.terms import Existential, Sequent

NO_CERTIFICATE = "no certificate is stored for this step"


@dataclass(frozen=True)
class Decision:
    """What became of a sequent, whichever steps share it."""

    finding: Finding
    seconds: float = 0.0
    replayed: bool = False
    rejected: str | None = None  # why the stored certificate was of no use
    fault: str | None = None  # a traceback
    repeatable: bool = True  # asking again would give the same


@lru_cache(maxsize=20_000)
def stored_problem(sequent: Sequent) -> Mapping[str, Any]:
    return problem_of(sequent)


def decide(
    workers: Workers,
    sequent: Sequent,
    stored: Entry | None,
    seconds: float,
    *,
    search: bool,
    before: Entry | None = None,
) -> Decision:
    """Blocks, so it is for a task of `workers`. The proof from `before` an edit may still be one."""
    spent, rejected = 0.0, None
    try:
        if stored and stored.get("problem") != stored_problem(sequent):  # it would mislead whoever reads the file
            rejected = "the stored certificate was rejected: it states another problem"
        elif stored:
            answer = workers.call(jobs.replay, sequent, stored["evidence"], seconds=seconds, imports=jobs.FOR_REPLAY)
            finding, spent = _last(answer), answer.seconds
            if finding.judgement:
                return Decision(finding, spent, replayed=True)
            if answer.stopped:
                reason = f"replaying the stored certificate: {answer.stopped}"
                return Decision(Finding(None, reason=reason), spent, repeatable=False)
            rejected = f"the stored certificate was rejected: {finding.reason}"
        if not stored and before and (evidence := carried_over(before, sequent, needs_point=search)):
            answer = workers.call(jobs.replay, sequent, evidence, seconds=seconds, imports=jobs.FOR_REPLAY)
            if _last(answer).judgement:
                return Decision(_last(answer), answer.seconds, replayed=True)
        if not search:
            return Decision(Finding(None, reason=rejected or NO_CERTIFICATE), spent)
        answer = workers.call(jobs.search, sequent, seconds, seconds=seconds, imports=jobs.FOR_SEARCH)
        died = answer.stopped is not None and answer.seconds < seconds
        return Decision(_last(answer), spent + answer.seconds, rejected=rejected, repeatable=not died)
    except InternalError as error:
        return Decision(Finding(None), fault=str(error), repeatable=False)


def _last(answer: Answer[Finding]) -> Finding:
    return answer.items[-1] if answer.items else Finding(None, reason=answer.stopped or "")


def needs_deciding(step: Step) -> bool:
    return step.sequent is not None and step.cited is None and step.unread is None


def taken_as_read(step: Step) -> StepResult:
    """The result of a step that is not put to the kernel."""
    if step.cited is not None:
        return StepResult(step, "cited", step.cited or "cited")
    if step.objection:
        return StepResult(step, "unsupported", step.objection)
    return StepResult(step, "unread", step.unread or "it could not be read")


def result_of(step: Step, decision: Decision) -> StepResult:
    finding, judgement = decision.finding, decision.finding.judgement
    if decision.fault is not None:
        return StepResult(step, "error", decision.fault)
    if judgement is None:
        return StepResult(step, "unknown", finding.reason, decision.seconds)
    reason = {
        "proved": "holds at every admitted point" + ("" if judgement.point is not None else ", but none was found"),
        "refuted": "false at a point that meets every assumption",
        "undefined": "a side has no real value at a point that meets every assumption",
        "vacuous": "the assumptions contradict each other",
    }[judgement.verdict]
    explicit = None
    if isinstance(step.sequent, Existential) and finding.evidence:
        if judgement.verdict == "proved" and judgement.point is None and _has_threshold(step.sequent):
            reason = "found no point that meets the assumptions beyond the threshold, so there may be none"
            return StepResult(step, "unknown", reason, decision.seconds)
        explicit = instance(step.sequent, finding.evidence) if judgement.verdict == "proved" else None
        reason = explain_constants(step.sequent, finding.evidence, step.notation)
    result = StepResult(
        step,
        judgement.verdict,
        reason,
        decision.seconds,
        judgement.point,
        finding.sides,
        finding.evidence,
        decision.replayed,
        explicit=explicit,
    )
    if judgement.verdict == "vacuous" and step.is_absurd:
        result = replace(result, verdict="proved", reason="holds, as what is supposed for a contradiction never does")
    if judgement.verdict not in ("refuted", "undefined"):
        return result.on(step.premises)
    if step.objection:
        return replace(result, verdict="unsupported", reason=step.objection)
    guessed = (each.directive.partition(" ")[2] or each.text for each in step.premises)
    if unstated := dict.fromkeys([*step.unstated, *guessed]):
        reason = f"does not follow from the stated facts; more may be known about {', '.join(unstated)}"
        return replace(result, verdict="unsupported", reason=reason)
    return result


def _has_threshold(question: Existential) -> bool:
    """Whether a constant narrows the hypotheses, as the N of n >= N does. One that empties them proves anything."""
    unknowns = set(question.unknowns)
    return any(each.variables & unknowns and each.variables - unknowns for each in question.hypotheses)
