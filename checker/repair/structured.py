"""Repairs of steps about sums, random variables and vectors. Small models take the place of samples."""

import time
from collections.abc import Iterator
from fractions import Fraction

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, Rejected
from checker.model.repair import Case, Diagnosis, Repair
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
    step, sequent = case.step, case.step.sequent
    assert sequent is not None
    writer, editor, models = Writer(step, case.sources), Editor(step), _Models(deadline)
    notes = (history_note(case.before, sequent, writer),) if case.before else ()
    yield Diagnosis((), notes)
    beside = [(each, Editor(each.step)) for each in case.neighbours if type(each.step.sequent) is Sequent]
    found: list[tuple[float, Repair]] = []
    tried: set[Sequent] = set()

    def at_best(cost: float, change: Change) -> float:
        shared = {it.failing for it, its in beside if its.goal(change.edits) is not its.sequent.goal}
        return cost + WEIGHTS["mends"] * (True in shared) + WEIGHTS["fits"] * (False in shared)

    for cost, change in sorted(_candidates(case, editor, writer, deadline), key=lambda each: at_best(*each)):
        least = at_best(cost, change)
        better = [each for each in found if each[0] <= least]
        if not models.left() or len(better) >= _SHOWN or (better and least > better[0][0] + _WORTH_SHOWING):
            return
        new, written = editor.edited(change.edits), writer.replacement(change)
        if not written or any(each.span == written[0] or each.sequent == new for _, each in found):
            continue
        if new in tried:
            continue
        tried.add(new)
        if models.refute(new) or not models.prove(new):
            continue
        touched = [
            (it, its.edited(change.edits)) for it, its in beside if its.goal(change.edits) is not its.sequent.goal
        ]
        failing = {it.step.id for it, edited in touched if models.refute(edited)}
        breaks = tuple(it.step.id for it, _ in touched if it.step.id in failing and not it.failing)
        mends = tuple(it.step.id for it, _ in touched if it.step.id not in failing and it.failing)
        repair = Repair(change.kind, *written, new, writer.advice(change, *written), breaks=breaks, mends=mends)
        fits = not breaks and any(not it.failing for it, _ in touched)
        cost += WEIGHTS["breaks"] * bool(breaks) + WEIGHTS["mends"] * bool(mends) + WEIGHTS["fits"] * fits
        found.append((cost, repair))
        found.sort(key=lambda each: each[0])
        yield Diagnosis(tuple(each for _, each in found[:_SHOWN]), notes)


def _candidates(case: Case, editor: Editor, writer: Writer, deadline: float) -> list[tuple[float, Change]]:
    sequent, sites = editor.sequent, sites_of(case.step, case.sources)
    changes = list(reverts(case.before, sequent, sites)) if case.before else []
    changes += quotations(sites, sequent.hypotheses)
    for dial in dials_of(sites):
        values = [(each, 0.0) for each in near(dial.old)] + [(dial.old * each, 0.7) for each in _FURTHER if dial.old]
        for value, extra in values:
            if written := dial.edits(num(value)):
                changes.append(Change(dial.kind, written[0], dial.cost + written[1] + extra))
    variables = [x for x in sequent.variables if writer.can_name(x, case.step.location.file)]
    changes += [each for each in slips(sites, variables, (), writer) if each.cost <= _LIKELY_SLIP]
    changes = [each for each in changes if each.cost < 0 or not _distorts_index(each)]
    known = set(subterms(*sequent.hypotheses))
    distinct = len(set(subterms(sequent.goal)) - known)
    costs = list(outlined_changes(case, sites, deadline))
    unsampled = _PASSED_OVER if costs and is_arithmetic(case.step) else _UNSAMPLED
    for change in changes:
        if _is_well_sorted(goal := editor.goal(change.edits)):
            features = {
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
