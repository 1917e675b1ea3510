"""Counterexamples are cheap, so they discard most sets of facts before any proof is tried."""

from collections.abc import Sequence
from functools import cache

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, Rejected
from checker.proof.document import Step
from checker.proof.premises import Offer, Suggested, facts_of
from checker.proof.relevance import bearing
from checker.proof.steps import with_facts
from checker.search.decide import decide
from checker.search.limits import countdown
from checker.search.outcome import Decided
from checker.search.refute import find_admitted, find_witness
from checker.search.theories import decide_structured
from checker.terms import Sequent, is_structured, oriented

Chosen = tuple[int, ...]  # positions among the offers


def choose(step: Step, offers: Sequence[Offer], seconds: float) -> tuple[Chosen, Evidence] | None:
    """Some of the offers, of which the first are the likeliest, and a proof of the step from them."""
    left = countdown(seconds)

    @cache
    def posed(chosen: Chosen) -> Sequent:
        sequent = with_facts(step, facts_of(offers[at] for at in chosen)).sequent
        assert sequent
        return sequent

    def is_refuted(chosen: Chosen) -> bool:
        return isinstance(find_witness(posed(chosen), left() / 10, thorough=False), Decided)

    def is_admitted(chosen: Chosen) -> bool:
        sequent = posed(chosen)
        return step.is_absurd or is_structured(sequent) or find_admitted(sequent, left() / 10) is not None

    everything = _relevant(step, offers)
    if not is_admitted(everything):
        candidates, everything = everything, ()
        for at in candidates:
            everything += (at,) if is_admitted((*everything, at)) else ()
    fewest = everything
    if not is_structured(posed(everything)):
        if is_refuted(everything):
            return None
        for at in reversed(everything):
            others = tuple(each for each in fewest if each != at)
            fewest = fewest if is_refuted(others) else others
    for chosen in dict.fromkeys([fewest, everything]):
        sequent = posed(chosen)
        found = (decide_structured if is_structured(sequent) else decide)(sequent, left() * 0.7)
        if isinstance(found, Decided) and found.judgement.verdict in ("proved", *["vacuous"] * step.is_absurd):
            for at in reversed(chosen) if chosen is everything else ():
                others = tuple(each for each in chosen if each != at)
                chosen = others if left() and _accepts(posed(others), found.evidence) else chosen
            return chosen, found.evidence
    return None


def _relevant(step: Step, offers: Sequence[Offer]) -> Chosen:
    """Those that are tied to the goal, and are not the goal itself."""
    assert step.obligation
    goal = step.obligation.goal.body
    tied = set(bearing(goal, [*step.obligation.scope.known(), *facts_of(offers)]))
    found = []
    for at, offer in enumerate(offers):
        facts = facts_of([offer])
        is_goal = isinstance(offer, Suggested) and any(oriented(each.body) is oriented(goal) for each in facts)
        if not is_goal and not tied.isdisjoint(facts):
            found.append(at)
    return tuple(found)


def _accepts(sequent: Sequent, evidence: Evidence) -> bool:
    try:
        judge(sequent, evidence)
    except Rejected:
        return False
    return True
