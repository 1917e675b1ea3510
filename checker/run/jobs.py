"""What runs inside a worker. Imports wait until then, so that the parent process never loads a solver."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from checker.kernel.constants import instance
from checker.kernel.verdict import Evidence, Judgement, Rejected
from checker.results.argument import Move
from checker.results.repair import Case, Diagnosis, Slack
from checker.results.result import Plot, Value
from checker.terms import Existential, Sequent, Term, is_structured

FOR_REPLAY = ("checker.kernel.judge",)
FOR_SEARCH = (*FOR_REPLAY, "checker.search.decide")
FOR_REPAIR = ("checker.repair",)
FOR_PLOTS = ("checker.run.plots",)
FOR_OUTLINES = ("checker.run.outlining",)


@dataclass(frozen=True)
class Finding:
    """The kernel's judgement of a sequent, or the reason why there is none."""

    judgement: Judgement | None
    evidence: Evidence | None = None
    reason: str = ""
    sides: tuple[Value | None, Value | None] | None = None


def replay(sequent: Sequent, evidence: Evidence) -> Iterator[Finding]:
    from checker.kernel.judge import judge

    try:
        judgement = judge(sequent, evidence)
    except Rejected as error:
        yield Finding(None, reason=str(error))
    else:
        yield from _found(sequent, judgement, evidence)


def search(sequent: Sequent, seconds: float) -> Iterator[Finding]:
    from checker.search.decide import decide
    from checker.search.outcome import Undecided

    if isinstance(sequent, Existential):
        from checker.search.existential import decide_constants

        outcome = decide_constants(sequent, seconds)
    elif is_structured(sequent):
        from checker.search.theories import decide_structured

        outcome = decide_structured(sequent, seconds)
    else:
        outcome = decide(sequent, seconds)
    if isinstance(outcome, Undecided):
        yield Finding(None, reason=outcome.reason)
    else:
        yield from _found(sequent, outcome.judgement, outcome.evidence)


def diagnose(case: Case, seconds: float, assumptions_only: bool) -> Iterator[Diagnosis]:
    from checker import repair

    return repair.diagnose(case, seconds, assumptions_only=assumptions_only)


def slack(case: Case, seconds: float) -> Iterator[Slack]:
    from checker import repair

    return repair.slack(case, seconds)


def plot(sequent: Sequent, point: Mapping[Term, Term]) -> Iterator[Plot]:
    from checker.run.plots import best_plot

    return best_plot(sequent, point)


def outline(sequent: Sequent, evidence: Evidence) -> Iterator[Move]:
    from checker.run import outlining

    if isinstance(sequent, Existential):
        sequent, evidence = instance(sequent, evidence), evidence["evidence"]
    if is_structured(sequent):
        return iter(outlining.outline_of_facts(sequent, evidence))
    return iter(outlining.outline(sequent, evidence["proof"]))


def _found(sequent: Sequent, judgement: Judgement, evidence: Evidence) -> Iterator[Finding]:
    yield Finding(judgement, evidence)  # first, so that running out of time on the values cannot lose the verdict
    if judgement.verdict in ("refuted", "undefined") and judgement.point is not None:
        from checker.run.values import side_values

        goal = sequent.goal
        if "model" in evidence:
            from checker.kernel.theories.models import Expansion, read_shape

            goal = Expansion(sequent, read_shape(sequent, evidence["model"])).sequent.goal
        yield Finding(judgement, evidence, sides=side_values(goal, judgement.point))
