"""Every change and assumption that passes on the samples, with its cost."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice, takewhile
from typing import TypeVar

import numpy as np

from checker.proof.facts import is_scalar
from checker.proof.identity import difference
from checker.proof.source import Span
from checker.repair.candidates.assumptions import Assumption, assuming, assumptions, with_signs
from checker.repair.candidates.growth import Growth, growth_of
from checker.repair.candidates.numbers import Parameter, near, parameters_of, tuned
from checker.repair.candidates.slips import NEAR, operators, slips
from checker.repair.candidates.values import Value, intricacy
from checker.repair.candidates.versions import lost_assumptions, quotations, reverts
from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import FIRST, OLD, SECOND, VALUE, Change, Edit, Site, sites_of
from checker.repair.edits.writing import Writer
from checker.repair.proving import Prover, explicit
from checker.repair.ranking.costs import Appraisal, Ranker
from checker.repair.sampling.samples import margin
from checker.repair.sampling.views import View, Views
from checker.results.repair import Case, Kind
from checker.search.floats import approximate, evaluate, truth
from checker.terms import (
    BINDERS,
    ONE,
    Path,
    Sequent,
    Term,
    all_of,
    is_condition,
    is_random,
    is_structured,
    num,
    subterms,
    variables_of,
)
from checker.terms.analysis import is_analytic

T = TypeVar("T")

_VALUES_TRIED, _VALUES_KEPT = 12, 3  # of the values for one number
_FIRST_EDITS = 24  # the most edits that are tried as the first of a pair
_SECOND_EDIT = 0.8  # the cost of there being two slips
_LOST = -16.0  # the cost of an assumption that the step had when it was proved
_OUT_OF_SCALE = 4.0  # the cost of an assumption that breaks a symmetry of scale
_PURE_NUMBER = 0.3  # the cost instead for δ <= 1 or n >= 1, which say that the quantity has no unit
_ASSUMPTION = 4.2  # the cost of blaming a missing assumption and not the text
_ASSUMPTION_FOR_VALUE = 1.5  # the cost instead where the step is never false, only undefined
_LIKELY_SLIP = 2.9  # the most that a change may cost if no view can screen it
_MOST_UNSCREENED = 300
_FURTHER = (Fraction(4), Fraction(1, 4), Fraction(3), Fraction(1, 3))


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: Kind
    span: Span | None
    new: str
    advice: str
    cost: float
    place: object  # candidates with the same place are alternatives, of which one is shown
    view: View | None = None
    condition: Term | None = None
    tuning: tuple[Parameter, Value] | None = None
    change: Change | None = None
    appraisal: Appraisal | None = None
    values: bytes = b""  # at some samples, rounded: they tell whether two changes, or two assumptions, say the same

    def says_same_as(self, other: "Candidate") -> bool:
        """As do δ**(1/16) and sqrt(δ**(1/8)), at the same place."""
        if not self.change or not other.change or self.values != other.values or not self.values:
            return False
        if (self.change.kind == "sign") != (other.change.kind == "sign"):  # log(1/2) is no way to write -log(2)
            return False
        one, two = (_reach(each.edits[0].site) for each in (self.change, other.change))
        if one == two and self.change.edits[0].site.mention.is_name != other.change.edits[0].site.mention.is_name:
            return False  # a definition and one of its uses
        return one[: len(two)] == two[: len(one)]


def _reach(site: Site) -> Path:
    """An edit to a base is one to its power."""
    return site.formula, *(site.path[:-1] if site.role == ("**", 0) else site.path)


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
    """Whether it only takes a number away, or puts another of about the same length for it."""
    if candidate.tuning is None or candidate.change is None or (candidate.appraisal and candidate.appraisal.breaks):
        return False
    (parameter, value), templates = candidate.tuning, [edit.template for edit in candidate.change.edits]
    is_short = value.term.op == "num" and intricacy(value.term) <= intricacy(num(parameter.old)) + 0.4
    return is_short and templates in ([value.term], [FIRST], [SECOND])


class Proposer:
    """Proposes candidates for one failing step, by kind of slip. Each has passed on the samples of a view."""

    def __init__(self, case: Case, prover: Prover) -> None:
        self.case, self.prover = case, prover
        self.writer, self.editor = Writer(case.step, case.sources), Editor(case.step)
        self.sequent, self.views = self.editor.sequent, Views(self.editor)
        self.sites, self.ranker = sites_of(case, self.editor.formulas), Ranker(case, self.editor)
        if case.witness is not None and not self.views.constants and not self.views.is_structured:
            prover.witnesses.append(case.witness)
            for view in filter(None, (self.views.abstraction, self.views.bounds)):
                view.samples.add(case.witness)
        named = variables_of(self.sequent.goal, *self.sequent.hypotheses)
        file = case.step.location.file
        self._variables = [x for x in named if x not in self.views.constants and self.writer.can_name(x, file)]
        self._void = _void_parts(self.editor.term({}))
        self._has_wrong_units = False  # known once an edit has put them right
        self._repaired: dict[Change | Term, Sequent] = {}

    @cached_property
    def growth(self) -> Growth | None:
        view = None if self.views.is_structured else self.views.abstraction
        return growth_of(view.samples, self.case.witness) if view else None

    def repaired(self, candidate: Candidate) -> Sequent:
        key = candidate.change or candidate.condition
        assert key is not None
        if key not in self._repaired:
            self._repaired[key] = (
                self.editor.edited(key.edits) if isinstance(key, Change) else assuming(self.sequent, key)
            )
        return self._repaired[key]

    def single_edits(self, view: View, most: float = math.inf) -> Iterator[Candidate]:
        """`most` is the most that a change may cost, unless it is of a number."""
        sites = self._seen_in(view)
        for parameter in self._in_time(parameters_of(sites)):
            yield from self.tunings(view, parameter)
        yield from self._screened(view, (each for each in self._slips(sites) if each.cost <= most))

    def rare_slips(self, view: View, least: float) -> Iterator[Candidate]:
        """Those that `single_edits` leaves out for their cost."""
        changes = (each for each in self._slips(self._seen_in(view)) if each.cost > least)
        return self._screened(view, sorted(changes, key=lambda each: each.cost))

    def copying_slips(self, view: View) -> Iterator[Candidate]:
        """Edits that make a part like another, even in the step itself. They are quick to find."""
        return self._screened(view, self._quotations(self._seen_in(view), own=True))

    def _screened(self, view: View, changes: Iterable[Change]) -> Iterator[Candidate]:
        for change in self._in_time(changes):
            goal = view.goal(self.editor.changed(change.edits))
            if goal and view.samples.may_hold(goal) and (candidate := self._candidate(view, change)):
                yield candidate

    def reverts(self) -> Iterator[Candidate]:
        changes = reverts(self.case.before, self.editor, self.sites) if self.case.before else ()
        return filter(None, (self._candidate(None, change) for change in changes))

    def unscreened_edits(self, views: Iterable[View]) -> Iterator[Candidate]:
        """The likeliest slips in the text that none of these views can follow."""
        seen = {site for view in views for site in self._seen_in(view)}
        sites = [site for site in self.sites if site not in seen]
        changes = [each for each in self._slips(sites) if each.cost <= _LIKELY_SLIP]
        for parameter in parameters_of(sites):
            values = [(it, 0.0) for it in near(parameter.old)] + [
                (parameter.old * it, 0.7) for it in _FURTHER if parameter.old
            ]
            for value, extra in values:
                if written := parameter.edits(num(value)):
                    changes.append(Change(parameter.kind, written[0], parameter.cost + written[1] + extra))
        likely = sorted((each for each in changes if not _distorts_index(each)), key=lambda each: each.cost)
        return filter(None, (self._candidate(None, each) for each in self._in_time(likely[:_MOST_UNSCREENED])))

    def double_edits(self, view: View) -> Iterator[Candidate]:
        """A sign or a number that helps, and then the best value of a number near it."""
        sites = [site for site in self._seen_in(view) if not site.formula]
        written = [
            parameter for parameter in parameters_of(sites) if parameter.is_written and parameter.site.term.op == "num"
        ]
        firsts = [each for site in sites for each in operators(site) if each.kind == "sign"]
        for parameter in written:
            for value in near(parameter.old):
                if value.denominator == 1 and (edits := parameter.edits(num(value))):
                    firsts.append(Change(parameter.kind, edits[0], parameter.cost + edits[1] + 0.3))
        goals = {each: goal for each in firsts if (goal := view.goal(self.editor.changed(each.edits)))}
        order = sorted(goals, key=lambda each: each.kind != "sign" and _shortfall(view, goals[each]))
        for first in self._in_time(order[:_FIRST_EDITS]):
            if view.samples.may_hold(goals[first]):
                continue
            site = first.edits[0].site
            at = site.sign or site.span
            close = [it for it in written if it.site.path[:1] == site.path[:1] and it.site is not site]
            close = [it for it in close if it.site.span.file == at.file and abs(it.site.span.start - at.start) <= NEAR]
            for parameter in close:
                if first.edits[0].changes_operator or parameter.site.path[: len(site.path)] != site.path:
                    yield from islice(self.tunings(view, parameter, first), 1)

    def tunings(self, view: View, parameter: Parameter, first: Change | None = None) -> Iterator[Candidate]:
        goal = view.goal(
            self.editor.changed((*(first.edits if first else ()), Edit(parameter.site, parameter.template)))
        )
        values = tuned(parameter, goal, view.samples) if goal and VALUE in goal.variables else []
        found = []
        for change, value in values[: _VALUES_TRIED * (1 + 2 * view.samples.is_blind)]:
            if first:
                kind = "exponent" if "exponent" in (first.kind, change.kind) else first.kind
                change = Change(kind, (*first.edits, *change.edits), first.cost + change.cost + _SECOND_EDIT)
            if candidate := self._candidate(view, change):
                found.append(replace(candidate, tuning=None if first else (parameter, value), place=parameter.place))
                if len(found) == _VALUES_KEPT:
                    break
        return iter(found)

    def assumptions(self) -> Iterator[Candidate]:
        view = self.views.abstraction
        found = assumptions(view.samples, self._sampled(view))[:12] if view else []
        if self.case.before is not None and (lost := lost_assumptions(self.case.before, self.sequent)):
            nameable = [each for each in lost if each.variables <= set(self._variables) and each.size < 12]
            found += [Assumption(each, _LOST, each) for each in nameable[:4]]
            found += [Assumption(all_of(nameable), _LOST + 2, nameable[0])] if 1 < len(nameable) <= 3 else []
        yield from self._assumed(view, found) if view else ()
        if is_analytic(self.sequent):
            yield from self._for_convergence()

    def _for_convergence(self) -> Iterator[Candidate]:
        """No view can sample where an integral or a series has a value."""
        from checker.repair.calculus import usual_conditions

        for x in (each for each in self._variables if each in self.sequent.goal.variables):
            for rank, condition in enumerate(usual_conditions(x)):
                text = self.writer.condition(condition)
                yield Candidate("assumption", None, text, f"assume {text}", _ASSUMPTION + rank / 10, x, None, condition)

    def sign_assumptions(self) -> Iterator[Candidate]:
        if view := self.views.abstraction:
            yield from self._assumed(view, list(self._in_time(with_signs(view.samples, self._sampled(view)))))

    def _sampled(self, view: View) -> list[Term]:
        """An assumption cannot speak of a variable that the claim itself quantifies over."""
        return [x for x in self._variables if x in view.sequent.variables and "@" not in self.editor.raised(x).name]

    def _assumed(self, view: View, found: list[Assumption]) -> Iterator[Candidate]:
        goal, points = view.sequent.goal, view.samples.points
        valueless = [np.isnan(evaluate(side, points, {})[0]) for side in goal.args if goal.op[0] in "<>=!"]
        never_false = bool(valueless) and not (view.samples.failed & ~valueless[0] & ~valueless[1]).any()
        for each in self._in_time(found):
            if self.writer.can_name(each.condition, self.case.step.location.file):
                text = self.writer.condition(each.condition)
                cost = each.cost + self._scale_cost(view, each.condition)
                cost += _ASSUMPTION_FOR_VALUE if never_false else _ASSUMPTION
                candidate = Candidate(
                    "assumption", None, text, f"assume {text}", cost, each.about, view, each.condition
                )
                yield replace(candidate, values=_admitted(view, each.condition))

    def _scale_cost(self, view: View, condition: Term) -> float:
        is_sampled = not is_structured(Sequent((), (), condition))
        if not self._has_wrong_units and not (is_sampled and self.ranker.breaks_symmetry(view, condition)):
            return 0.0
        is_pure_number = ONE in condition.args and not any(each.args for each in condition.args)
        return _PURE_NUMBER if is_pure_number else _OUT_OF_SCALE

    def _seen_in(self, view: View) -> list[Site]:
        def is_seen(site: Site) -> bool:
            if is_condition(site.term):
                return not site.formula and view.kind != "mismatch"
            goal = view.goal(self.editor.changed((Edit(site, VALUE * OLD),)))
            return goal is not None and VALUE in goal.variables

        return list(filter(is_seen, self.sites))

    def _quotations(self, sites: list[Site], *, own: bool = False) -> Iterator[Change]:
        goal, *given = (each.term for each in self.editor.formulas)
        quoted = subterms(*given, *(side for each in self.ranker.lines for side in each.args if side not in goal.args))
        elsewhere = sorted(map(self.editor.raised, self.case.elsewhere), key=str)
        return quotations(sites, dict.fromkeys([*quoted, *elsewhere, *(subterms(goal) if own else ())]))

    def _slips(self, sites: list[Site]) -> Iterator[Change]:
        context = (*(each.term for each in self.editor.formulas), *self.ranker.lines)
        yield from self._quotations(sites)
        variables = list(map(self.editor.raised, self._variables))
        measured = [self.editor.raised(self.growth.factor)] if self.growth else []
        yield from slips(sites, variables, context, measured, self.writer)

    def _candidate(self, view: View | None, change: Change) -> Candidate | None:
        changed = self.editor.changed(change.edits)
        goal = view.goal(changed) if view else None
        if view and (goal is None or view.samples.failing(goal).any()):
            return None
        void = _void_parts(self.editor.term(changed))
        if void > self._void or not (written := self.writer.replacement(change)):
            return None
        is_unsure = view and (view.samples.is_blind or not self.sequent.variables)
        if is_unsure and self.prover.is_known_to_fail(explicit(self.editor.edited(change.edits), self.views.constants)):
            return None
        appraisal = self.ranker.appraise(change, changed, view, goal, tidies=void < self._void)
        self._has_wrong_units |= appraisal.own.get("units", 0) > 0
        advice, values = self.writer.advice(change, *written), _values(view, goal) if view and goal else b""
        return Candidate(
            change.kind, *written, advice, appraisal.cost, written[0], view, None, None, change, appraisal, values
        )

    def _in_time(self, items: Iterable[T]) -> Iterator[T]:
        """Leaves at least half of what time there is for proofs."""
        reserve = self.prover.left() / 2
        return takewhile(lambda _: self.prover.left() > reserve, items)


def likely_edits(case: Case, seconds: float, most: float = math.inf) -> list[tuple[Candidate, Sequent]]:
    """The single edits that pass on the samples, the likeliest first, each with the step that it gives.

    The case needs no witness. To test the edits under further premises, put those in the sequent of its step.
    """
    proposer = Proposer(case, Prover(time.process_time() + seconds))
    views = proposer.views
    is_general = any(each.op == "forall" or is_random(each) for each in views.sequent.hypotheses)  # no atom says it
    chosen = (None if views.is_arithmetic and not is_general else views.model, views.bounds or views.abstraction)
    found = list(plainest(each for view in chosen if view for each in proposer.single_edits(view, most)))
    if is_analytic(views.sequent):  # no view follows an edit within an integral, a series or a limit
        inner = sorted(proposer.unscreened_edits(filter(None, [views.model])), key=lambda each: each.cost)
        found += [
            each for each in inner if proposer.prover.left() and not proposer.prover.refutes(proposer.repaired(each))
        ]
    return [(each, proposer.repaired(each)) for each in sorted(found, key=lambda each: each.cost)]


def _void_parts(goal: Term) -> int:
    """Those such as x - x, log(1) and a sum from 4 to 3, which nobody means to write."""
    parts = subterms(goal)
    lengths = [difference(part.args[3], part.args[2]) for part in parts if part.op in BINDERS and part.args[3:]]
    cancelled = sum(part.op == "-" and part.args[0] is part.args[1] for part in parts)
    pointless = sum(part.op in ("log", "sqrt") and part.args[0] is ONE for part in parts)
    return cancelled + pointless + sum(each is not None and each < 0 for each in lengths)


def _values(view: View, goal: Term) -> bytes:
    with np.errstate(all="ignore"):
        sides = [approximate(side, view.samples.few, {}) for side in goal.args if goal.op == "=="]
        return b"".join(
            (np.arcsinh(it).round(5) + 0.0).tobytes() for it in sides or [margin(goal, view.samples.few, {})]
        )


def _admitted(view: View, condition: Term) -> bytes:
    is_sampled = is_scalar(condition) and condition.variables <= view.samples.points.keys()
    return truth(condition, view.samples.points, {})[0].tobytes() if is_sampled else b""


def _shortfall(view: View, goal: Term) -> float:
    with np.errstate(all="ignore"):
        return -float(np.nan_to_num(np.minimum(margin(goal, view.samples.few, {}), 0), nan=-1).sum())


def _distorts_index(change: Change) -> bool:
    """A subscript or a limit may be off by one, but hardly by a factor or a power."""
    site, template = change.edits[0].site, change.edits[0].template
    is_index = any(
        term.op == "call" or (term.op in BINDERS and at) for term, at in zip(site.above, site.path, strict=True)
    )
    is_whole = all(x.op != "real" for x in site.meaning.variables)
    return is_index and is_whole and template.op in ("*", "/", "**", "sqrt", "neg")
