"""Repairs of steps about sums, random variables and vectors. Small models take the place of samples."""

import heapq
import math
import time
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, Rejected
from checker.model.document import Step
from checker.model.repair import Case, Diagnosis, Neighbour, Repair
from checker.repair.numbers import dials_of, near
from checker.repair.outline import is_arithmetic, outlined_changes
from checker.repair.proving import MORE_STEPS, Prover
from checker.repair.ranking import WEIGHTS
from checker.repair.sites import Change, Editor, sites_of
from checker.repair.slips import slips
from checker.repair.versions import history_note, quotations, reverts
from checker.repair.writing import Writer
from checker.search.outcome import Decided
from checker.search.refute import find_witness
from checker.search.structures.models import essentials, find_model
from checker.search.structures.proving import find_proof
from checker.terms import BINDERS, IllSorted, Sequent, Term, is_structured, num, sort_of, subterms, variables_of

_SHOWN = 3
_WORTH_SHOWING = 3.0  # the most by which a repair may cost more than the best
_UNSAMPLED = 2.0  # stands for the looseness that only samples could measure
_PASSED_OVER = 10.0  # for a change that samples have had their chance to suggest
_LIKELY_SLIP = 2.9
_FURTHER = (Fraction(4), Fraction(1, 4), Fraction(3), Fraction(1, 3))


def diagnose_structured(case: Case, deadline: float) -> Iterator[Diagnosis]:
    """A candidate waits twice: for models to screen it, at its least possible cost, and then for a proof."""
    step, sequent = case.step, case.step.sequent
    assert sequent is not None
    writer, editor, models = Writer(step, case.sources), Editor(step), _Models(deadline)
    notes = (history_note(case.before, sequent, writer),) if case.before else ()
    yield Diagnosis((), notes)
    beside = [(it, Editor(it.step)) for it in case.neighbours if _is_evidence(it, step)]

    def touched(change: Change) -> list[tuple[Neighbour, Editor]]:
        return [(it, its) for it, its in beside if its.goal(change.edits) is not its.sequent.goal]

    queue: list[tuple[float, int, Change, Repair | None]] = []
    for order, (cost, change) in enumerate(_candidates(case, editor, writer, deadline)):
        heapq.heappush(queue, (cost + _cost_beside([it for it, _ in touched(change)], ()), order, change, None))
    found: list[Repair] = []
    tried: set[Sequent] = set()
    limit = math.inf
    while queue and queue[0][0] <= limit and len(found) < _SHOWN and models.left():
        cost, order, change, repair = heapq.heappop(queue)
        if repair is not None:
            if all(each.span != repair.span for each in found) and models.prove(repair.sequent):
                found.append(repair)
                limit = min(limit, cost + _WORTH_SHOWING)
                yield Diagnosis(tuple(found), notes)
        elif (new := editor.edited(change.edits)) not in tried and (written := writer.replacement(change)):
            tried.add(new)
            if not models.refute(new):
                shared = [it for it, _ in touched(change)]
                failing = {it.step.id for it, its in touched(change) if models.refute(its.edited(change.edits))}
                breaks = tuple(it.step.id for it in shared if it.step.id in failing and not it.failing)
                mends = tuple(it.step.id for it in shared if it.step.id not in failing and it.failing)
                repair = Repair(change.kind, *written, new, writer.advice(change, *written), breaks=breaks, mends=mends)
                cost += _cost_beside(shared, failing) - _cost_beside(shared, ())
                heapq.heappush(queue, (cost, order, change, repair))


def _is_evidence(neighbour: Neighbour, step: Step) -> bool:
    """A later lemma that passes may do so because it builds on the slip, and is for following the repair to judge."""
    other = neighbour.step
    later = other.location.start > step.location.start and other.id.rpartition("/")[0] != step.id.rpartition("/")[0]
    return type(other.sequent) is Sequent and (neighbour.failing or not later)


def _cost_beside(shared: Sequence[Neighbour], failing: Collection[str]) -> float:
    """For a change to text that these neighbours share, after which those with these ids fail."""
    turns = {(each.failing, each.step.id in failing) for each in shared}
    names = {(False, True): "breaks", (True, False): "mends", (True, True): "leaves failing", (False, False): "fits"}
    return sum(WEIGHTS[name] for turn, name in names.items() if turn in turns)


def _candidates(case: Case, editor: Editor, writer: Writer, deadline: float) -> list[tuple[float, Change]]:
    sequent, sites = editor.sequent, sites_of(case.step, case.sources)
    changes = list(reverts(case.before, sequent, sites)) if case.before else []
    changes += quotations(case, sites)
    for dial in dials_of(sites):
        values = [(each, 0.0) for each in near(dial.old)] + [(dial.old * each, 0.7) for each in _FURTHER if dial.old]
        for value, extra in values:
            if written := dial.edits(num(value)):
                changes.append(Change(dial.kind, written[0], dial.cost + written[1] + extra))
    variables = [x for x in sequent.variables if writer.can_name(x, case.step.location.file)]
    changes += [each for each in slips(sites, variables, (), writer) if each.cost <= _LIKELY_SLIP]
    changes = [each for each in changes if each.cost < 0 or not _distorts_index(each)]
    lines = [side for each in case.neighbours if each.step.sequent for side in each.step.sequent.goal.args]
    known = set(subterms(*sequent.hypotheses, *(each for each in lines if each not in sequent.goal.args)))
    distinct = len(set(subterms(sequent.goal)) - known)
    costs = list(outlined_changes(case, sites, deadline))
    unsampled = _PASSED_OVER if costs and is_arithmetic(case.step) else _UNSAMPLED
    for change in changes:
        if _is_well_sorted(goal := editor.goal(change.edits)):
            features = {
                "lost variable": len(sequent.goal.variables - goal.variables),
                "slip": change.cost,
                "novelty": max(-6, min(len(set(subterms(goal)) - known) - distinct, 2)),
                "same sides": len(set(goal.args)) == 1,
                "left side": change.edits[0].site.path[:1] == (0,),
            }
            costs.append((unsampled + sum(WEIGHTS[name] * value for name, value in features.items()), change))
    return costs


def _distorts_index(change: Change) -> bool:
    """A subscript or a limit may be off by one, but hardly by a factor or a power."""
    site, template = change.edits[0].site, change.edits[0].template
    is_index = any(
        term.op == "call" or (term.op in BINDERS and at) for term, at in zip(site.above, site.path, strict=True)
    )
    return (
        is_index and template.op in ("*", "/", "**", "sqrt", "neg") and all(x.op != "real" for x in site.term.variables)
    )


def _is_well_sorted(goal: Term) -> bool:
    try:
        sort_of(goal)
    except IllSorted:  # as with the square of a vector
        return False
    return True


class _Models:
    """Remembers the countermodels that it meets, as one often rules out many candidates."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._known: list[Evidence] = []

    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def refute(self, sequent: Sequent) -> bool:
        if not _is_well_sorted(sequent.goal) or not set(variables_of(sequent.goal)) <= set(sequent.variables):
            return True
        if not is_structured(sequent):
            return isinstance(find_witness(sequent, self.left() / 4, False, simplest=False), Decided)
        for evidence in reversed(self._known):
            try:
                judge(sequent, evidence)
            except Rejected:
                continue
            return True
        found = find_model(sequent, self.left() / 6, thorough=False)
        self._known += [found.evidence] if found else []
        return found is not None

    def prove(self, sequent: Sequent) -> bool:
        if not is_structured(sequent):  # the edit has taken the last sum away
            return Prover(self._deadline).proves(sequent, MORE_STEPS)
        proof = find_proof(essentials(sequent, self.left() / 6), self.left() / 2)
        return proof is not None and judge(sequent, {"rules": proof}).verdict == "proved"
