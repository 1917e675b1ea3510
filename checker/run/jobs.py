"""What runs inside a worker. Imports wait until then, so that the parent process never loads a solver."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from checker.kernel.constants import instance
from checker.kernel.verdict import Evidence, Judgement, Rejected
from checker.proof.document import Step
from checker.proof.premises import Offer, facts_of
from checker.proof.steps import with_facts
from checker.results.argument import Move
from checker.results.repair import Around, Case, Diagnosis, Slack
from checker.results.result import Plot, Value
from checker.results.sketch import Sheet
from checker.terms import TRUE, Existential, Sequent, Term, is_structured
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices
from checker.terms.shapes import with_shapes

FOR_REPLAY = ("checker.kernel.judge",)
FOR_SEARCH = (*FOR_REPLAY, "checker.search.decide")
FOR_PREMISES = (*FOR_SEARCH, "checker.premises")
FOR_REPAIR = ("checker.repair",)
FOR_PLOTS = ("checker.advice.plots",)
FOR_OUTLINES = ("checker.advice.argument",)


@dataclass(frozen=True)
class Finding:
    """The kernel's judgement of a sequent, or the reason why there is none."""

    judgement: Judgement | None
    evidence: Evidence | None = None
    reason: str = ""
    sides: tuple[Value | None, Value | None] | None = None


@dataclass(frozen=True)
class Followed:
    """The kernel's judgement of a step that is given some of what it was offered."""

    chosen: tuple[int, ...]
    step: Step
    finding: Finding

    @property
    def is_proof(self) -> bool:
        return self.finding.judgement is not None and self.finding.judgement.verdict in ("proved", "vacuous")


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


def follow(
    step: Step, offers: Sequence[Offer], binding: tuple[int, ...], around: Around, seconds: float, most: float
) -> Iterator[Followed | Diagnosis]:
    """For a counterexample that meets all that binds it, if there must be one; for a proof; and else for a slip.

    A search takes about `seconds`, and one that promises much takes up to `most`.
    """
    from checker.premises import Chooser, slip_in

    is_refuted, chooser = False, Chooser(step, offers, seconds, most)
    if binding and (sequent := with_facts(step, facts_of(offers[at] for at in binding), is_exact=True).sequent):
        for finding in search(sequent, seconds / 3):
            is_refuted = finding.judgement is not None and finding.judgement.verdict in ("refuted", "undefined")
        if is_refuted and finding.evidence:
            yield from replay_followed(step, offers, binding, finding.evidence)
    if found := chooser.proof():
        yield from replay_followed(step, offers, *found)
    elif step.erratum is None and (slip := slip_in(chooser, around)):
        yield slip


def spot_check(sheet: Sheet) -> Iterator[Diagnosis | None]:
    """Gives a slip, or None if the samples speak against there being one, or else nothing."""
    from checker.premises.spot.weighing import is_borne_out, slip_on

    if is_borne_out(sheet):
        yield None
    elif slip := slip_on(sheet):
        yield slip


def replay_followed(
    step: Step, offers: Sequence[Offer], chosen: tuple[int, ...], evidence: Evidence
) -> Iterator[Followed]:
    """The step is posed here anew, so that the search cannot slip in a fact that it does not list."""
    is_witness = isinstance(evidence, Mapping) and "witness" in evidence
    given = with_facts(step, facts_of(offers[at] for at in chosen), is_exact=is_witness)
    assert given.sequent
    for finding in replay(given.sequent, evidence):
        if finding.judgement and (finding.judgement.verdict != "vacuous" or step.is_absurd):
            yield Followed(chosen, replace(given, obligation=None), finding)


def diagnose(case: Case, seconds: float) -> Iterator[Diagnosis]:
    from checker import repair

    return repair.diagnose(case, seconds)


def slack(case: Case, seconds: float) -> Iterator[Slack]:
    from checker import repair

    return repair.slack(case, seconds)


def plot(sequent: Sequent, point: Mapping[Term, Term]) -> Iterator[Plot]:
    from checker.advice.plots import best_plot

    return best_plot(sequent, point)


def outline(sequent: Sequent, evidence: Evidence) -> Iterator[Move]:
    from checker.advice import argument

    if isinstance(sequent, Existential):
        sequent, evidence = instance(sequent, evidence), evidence["evidence"]
    if is_structured(sequent):
        return iter(argument.outline_of_facts(sequent, evidence))
    return iter(argument.outline(sequent, evidence["proof"]))


def _found(sequent: Sequent, judgement: Judgement, evidence: Evidence) -> Iterator[Finding]:
    yield Finding(judgement, evidence)  # first, so that running out of time on the values cannot lose the verdict
    if judgement.verdict in ("refuted", "undefined") and judgement.point is not None:
        from checker.advice.values import side_values

        goal = sequent.goal
        if "model" in evidence:
            from checker.kernel.judge import written_out

            sequent = with_shapes(sequent) if is_about_matrices(sequent) else sequent
            goal = written_out(sequent, evidence["model"])[1].sequent.goal
        elif is_analytic(sequent):
            from checker.advice.closed_forms import worked_out_goal

            goal = worked_out_goal(sequent, evidence) if "false" in evidence else TRUE
        yield Finding(judgement, evidence, sides=side_values(goal, judgement.point))
