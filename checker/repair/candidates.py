"""Every change and assumption that passes on the samples, with its cost."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import TypeVar

import numpy as np

from checker.model.repair import Case, Repair
from checker.repair.assumptions import Assumption, assuming, assumptions, with_signs
from checker.repair.numbers import Dial, dials_of, near, turned
from checker.repair.proving import Prover, constants_for, explicit
from checker.repair.ranking import Appraisal, Ranker
from checker.repair.samples import Samples, margin
from checker.repair.sites import Change, Edit, Editor, Site, sites_of
from checker.repair.slips import NEAR, operators, slips
from checker.repair.values import Value, intricacy
from checker.repair.versions import lost_assumptions, quotations, reverts
from checker.repair.writing import Writer
from checker.search.floats import approximate, evaluate
from checker.terms import Path, Term, all_of, is_structured, num, substitute, variables_of

T = TypeVar("T")

_VALUES_TRIED, _VALUES_KEPT = 12, 3  # for one number
_FIRST_EDITS = 24  # of a pair
_SECOND_EDIT = 0.8  # the cost of there being two slips
_LOST = -14.0  # of an assumption that the step had when it was proved
_OUT_OF_SCALE = 4.0
_ASSUMPTION, _ASSUMPTION_FOR_VALUE = 4.0, 1.0  # the latter where the step is never false, only undefined


@dataclass(frozen=True, eq=False)
class Candidate:
    repair: Repair  # not yet proved
    cost: float
    place: object  # candidates with the same place are alternatives, of which one is shown
    turn: tuple[Dial, Value] | None = None
    change: Change | None = None
    appraisal: Appraisal | None = None
    values: bytes = b""  # at a few samples, rounded: they tell whether two changes say the same

    def says_same_as(self, other: "Candidate") -> bool:
        """As do δ**(1/16) and sqrt(δ**(1/8)), at the same place."""
        if not self.change or not other.change or self.values != other.values:
            return False
        if (self.change.kind == "sign") != (other.change.kind == "sign"):  # log(1/2) is no way to write -log(2)
            return False
        one, two = (_reach(each.edits[0].site) for each in (self.change, other.change))
        return one[: len(two)] == two[: len(one)]


def _reach(site: Site) -> Path:
    """An edit to a base is one to its power."""
    return site.path[:-1] if site.role == ("**", 0) else site.path


def plainest(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Of changes that say the same, the simplest edit speaks for all, at the cost of the likeliest."""
    groups: dict[bytes, list[Candidate]] = {}
    for each in candidates:
        groups.setdefault(each.values, []).append(each)
    for group in groups.values():
        for each in group:
            least = min(other.cost for other in group if other is each or other.says_same_as(each))
            yield replace(each, cost=least - 0.01) if _is_plain(each) else each


def _is_plain(candidate: Candidate) -> bool:
    """Whether it only puts one number for another of about the same length."""
    if candidate.turn is None or candidate.change is None or candidate.repair.breaks:
        return False
    (dial, value), templates = candidate.turn, [edit.template for edit in candidate.change.edits]
    return (
        templates == [value.term] and value.term.op == "num" and intricacy(value.term) <= intricacy(num(dial.old)) + 0.4
    )


class Workbench:
    """One failing step, with what is needed to try changes on it."""

    def __init__(self, case: Case, prover: Prover) -> None:
        assert case.step.sequent is not None
        self.case, self.prover, self.sequent = case, prover, case.step.sequent
        self.writer, self.editor = Writer(case.step, case.sources), Editor(case.step)
        self.sites = sites_of(case.step, case.sources)
        self.constants = constants_for(self.sequent)
        self.samples = Samples(explicit(self.sequent, self.constants))
        if case.witness is not None and not self.constants:
            prover.witnesses.append(case.witness)
            self.samples.add(case.witness)
        self.ranker = Ranker(case, self.samples)
        named = variables_of(self.sequent.goal, *self.sequent.hypotheses)
        file = case.step.location.file
        self.variables = [x for x in named if x not in self.constants and self.writer.can_name(x, file)]
        self._has_wrong_units = False  # known once an edit has put them right
        self.dials = list(dials_of(self.sites))

    def single_edits(self) -> Iterator[Candidate]:
        if self.case.before is not None and not is_structured(self.case.before):
            yield from self._passing(reverts(self.case.before, self.sequent, self.sites))
        for dial in self._in_time(self.dials):
            yield from self.turns(dial)
        others = (each.step.sequent for each in self.case.neighbours)
        beside = (each.goal for each in others if each and not is_structured(each))
        context = (self.sequent.goal, *self.sequent.hypotheses, *beside)
        yield from self._passing(quotations(self.case, self.sites))
        yield from self._passing(self._in_time(slips(self.sites, self.variables, context, self.writer)))

    def double_edits(self) -> Iterator[Candidate]:
        """A sign or a number that helps, and then the best value of a number near it."""
        written = [dial for dial in self.dials if dial.is_written and dial.site.term.op == "num"]
        firsts = [each for site in self.sites.values() for each in operators(site) if each.kind == "sign"]
        for dial in written:
            for value in near(dial.old):
                if value.denominator == 1 and (edits := dial.edits(num(value))):
                    firsts.append(Change(dial.kind, edits[0], dial.cost + edits[1] + 0.3))
        for first in self._in_time(sorted(firsts, key=self._shortfall)[:_FIRST_EDITS]):
            if self.samples.may_hold(self._explicit(first)):
                continue
            site = first.edits[0].site
            at = site.sign or site.span
            close = [it for it in written if it.site.path[:1] == site.path[:1] and it.site is not site]
            close = [it for it in close if it.site.span.file == at.file and abs(it.site.span.start - at.start) <= NEAR]
            for dial in close:
                if first.edits[0].changes_operator or dial.site.path[: len(site.path)] != site.path:
                    yield from islice(self.turns(dial, first), 1)

    def turns(self, dial: Dial, first: Change | None = None) -> Iterator[Candidate]:
        goal = substitute(
            self.editor.goal((*(first.edits if first else ()), Edit(dial.site, dial.template))), self.constants
        )
        found = []
        for change, value in turned(dial, goal, self.samples)[: _VALUES_TRIED * (1 + 2 * self.samples.is_blind)]:
            if first:
                kind = "exponent" if "exponent" in (first.kind, change.kind) else first.kind
                change = Change(kind, (*first.edits, *change.edits), first.cost + change.cost + _SECOND_EDIT)
            if candidate := self._candidate(change):
                found.append(replace(candidate, turn=None if first else (dial, value), place=dial.place))
                if len(found) == _VALUES_KEPT:
                    break
        return iter(found)

    def assumptions(self) -> Iterator[Candidate]:
        found = assumptions(self.samples, self.variables)[:12]
        if self.case.before is not None and (lost := lost_assumptions(self.case.before, self.sequent)):
            nameable = [each for each in lost if each.variables <= set(self.variables) and each.size < 12]
            found += [Assumption(each, _LOST, each) for each in nameable[:4]]
            found += [Assumption(all_of(nameable), _LOST + 2, nameable[0])] if 1 < len(nameable) <= 3 else []
        yield from self._assumed(found)

    def sign_assumptions(self) -> Iterator[Candidate]:
        yield from self._assumed(list(self._in_time(with_signs(self.samples, self.variables))))

    def _assumed(self, found: list[Assumption]) -> Iterator[Candidate]:
        goal, points = self.samples.sequent.goal, self.samples.points
        valueless = [np.isnan(evaluate(side, points, {})[0]) for side in goal.args if goal.op[0] in "<>=!"]
        never_false = bool(valueless) and not (self.samples.failed & ~valueless[0] & ~valueless[1]).any()
        for each in self._in_time(found):
            if self.writer.can_name(each.condition, self.case.step.location.file):
                text = self.writer.condition(each.condition)
                sequent = assuming(self.sequent, each.condition)
                repair = Repair("assumption", None, text, sequent, f"assume {text}", each.condition)
                out_of_scale = self._has_wrong_units or self.ranker.breaks_symmetry(each.condition)
                cost = each.cost + _OUT_OF_SCALE * out_of_scale
                yield Candidate(repair, cost + (_ASSUMPTION_FOR_VALUE if never_false else _ASSUMPTION), each.about)

    def _passing(self, changes: Iterator[Change]) -> Iterator[Candidate]:
        for change in changes:
            if self.samples.may_hold(self._explicit(change)) and (candidate := self._candidate(change)):
                yield candidate

    def _candidate(self, change: Change) -> Candidate | None:
        goal = self._explicit(change)
        if self.samples.failing(goal).any() or not (written := self.writer.replacement(change)):
            return None
        sequent = self.editor.edited(change.edits)
        if (self.samples.is_blind or not self.sequent.variables) and self.prover.is_known_to_fail(
            explicit(sequent, self.constants)
        ):
            return None
        appraisal = self.ranker.appraise(change, sequent.goal, goal)
        self._has_wrong_units |= appraisal.features["units"] > 0
        advice = self.writer.advice(change, *written)
        repair = Repair(change.kind, *written, sequent, advice, breaks=appraisal.breaks, mends=appraisal.mends)
        with np.errstate(all="ignore"):
            sides = [approximate(side, self.samples.few, {}) for side in goal.args if goal.op == "=="]
            values = b"".join(
                (np.arcsinh(it).round(5) + 0.0).tobytes() for it in sides or [margin(goal, self.samples.few, {})]
            )
        return Candidate(repair, appraisal.cost, written[0], change=change, appraisal=appraisal, values=values)

    def _explicit(self, change: Change) -> Term:
        goal = self.editor.goal(change.edits)
        return substitute(goal, self.constants) if self.constants else goal

    def _shortfall(self, change: Change) -> float:
        with np.errstate(all="ignore"):
            margins = margin(self._explicit(change), self.samples.few, {})
        return change.kind != "sign" and -float(np.nan_to_num(np.minimum(margins, 0), nan=-1).sum())

    def _in_time(self, items: Iterable[T]) -> Iterator[T]:
        """Leaves at least half of what time there is for proofs."""
        reserve = self.prover.left() / 2
        return takewhile(lambda _: self.prover.left() > reserve, items)
