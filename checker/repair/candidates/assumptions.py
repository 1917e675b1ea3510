"""Simple conditions that exclude every failing sample and as few others as they can."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from checker.repair.candidates.values import forms_near, intricacy, size_of, values_for
from checker.repair.edits.sites import VALUE
from checker.repair.sampling.samples import Samples, fails_at, margin
from checker.search.floats import Array, Cache, approximate, truth
from checker.search.refute.candidates import only
from checker.search.refute.numbers import decade, multiple
from checker.search.sampling import admitted_points
from checker.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Path,
    Sequent,
    Term,
    all_of,
    conjuncts,
    make,
    num,
    oriented,
    part_at,
    positions,
    replace_at,
    subterms,
)

_ROUND = sorted({Fraction(each) ** side for each in (1, 2, 3, 4, 5, 6, 8, 10, Fraction(3, 2)) for side in (1, -1)})
_MOST_VARIABLES = 8
_MOST_STRENGTHENED = 8  # numbers of the stated assumptions
_LARGEST_PART, _LARGEST_STATED = 7, 40
_TRIVIAL = 3.0  # the cost of leaving only points where the signs of the sides settle the step
_LEAST_KEPT = 0.03  # of the points where the step holds


@dataclass(frozen=True)
class Assumption:
    condition: Term
    cost: float  # of its form, of what it excludes needlessly, and of stopping short of the first failure
    about: Term  # the quantity that it limits


def assuming(sequent: Sequent, condition: Term) -> Sequent:
    return replace(sequent, hypotheses=(*sequent.hypotheses, condition))


def assumptions(samples: Samples, variables: Sequence[Term]) -> list[Assumption]:
    """The likeliest first."""
    variables = [x for x in variables if x in _bearing(samples.sequent)]
    stated = [part for each in samples.sequent.hypotheses for part in conjuncts(each) if part.op[0] in "<>"]
    stated = [each for each in stated if each.variables <= set(variables) and each.size <= _LARGEST_STATED]
    if samples.is_blind or not variables:  # floats often miss a failure that is on an edge alone
        return [Assumption(make(each.op[0], *each.args), 0.0, each) for each in stated if "=" in each.op]
    with np.errstate(all="ignore"):
        screen = _Screen(samples)
        new = [each for each in _new(screen, variables[:_MOST_VARIABLES]) if not _restates(each, samples.sequent.goal)]
        found = [*new, *_strengthened(screen, stated)]
    return sorted(found, key=lambda each: each.cost)


def with_signs(samples: Samples, variables: Sequence[Term]) -> Iterator[Assumption]:
    """Authors seldom say what is positive. These assume it and a limit more, and then keep only what is needed."""
    goal = samples.sequent.goal
    inner = [part.args[-1 if part.op == "/" else 0] for part in subterms(goal) if part.op in ("/", "log", "sqrt")]
    inner = [it for it in inner if it.variables and it.variables <= set(variables) and it.size <= _LARGEST_PART]
    options = []
    for parts in ([*inner, *(x for x in variables if x in goal.variables)], inner):
        wanted = [make(">", part, ZERO) for part in dict.fromkeys(parts)]
        options.append(tuple(each for each in wanted if samples.failing(make(">=", *each.args)).any()))
    for signs in (each for each in dict.fromkeys(options) if 0 < len(each) <= _MOST_VARIABLES):
        positive = Samples(assuming(samples.sequent, all_of(signs)), 400)
        for last in assumptions(positive, variables)[:3] if positive.failed.any() else [None]:
            yield from _pared(samples.sequent, signs, last)


def _pared(sequent: Sequent, signs: Sequence[Term], last: Assumption | None) -> Iterator[Assumption]:
    extra = [last.condition] if last else []
    if not _survives(sequent, all_of([*signs, *extra])):
        return
    kept = list(signs)
    for sign in signs:
        for weaker in ([], [make(">=", *sign.args)]):
            trial = [each for old in kept for each in (weaker if old is sign else [old])]
            if trial + extra and _survives(sequent, all_of([*trial, *extra]), 200):
                kept = trial
                break
    cost = (last.cost + 1.0 if last else 0.5) + 0.4 * len(kept)
    for doubt, conditions in enumerate(dict.fromkeys((tuple(kept), tuple(signs)))):  # samples can miss a need
        if not any(set(each.args) == set(sequent.goal.args) for each in conditions):
            yield Assumption(all_of([*conditions, *extra]), cost + doubt, last.about if last else ZERO)


def _survives(sequent: Sequent, condition: Term, count: int = 400) -> bool:
    """Whether fresh points that meet the condition, those on its edge included, all pass."""
    points = admitted_points(sequent.variables, (*sequent.hypotheses, condition), count, seed=2)
    return len(points[sequent.variables[0]]) > 0 and not fails_at(sequent.goal, points, {}).any()


def _bearing(sequent: Sequent) -> frozenset[Term]:
    linked = sequent.goal.variables
    return linked.union(*(each.variables for each in sequent.hypotheses if each.variables & linked))


def _restates(assumption: Assumption, goal: Term) -> bool:
    condition = assumption.condition
    same_sides = any(set(condition.args) == set(part.args) for part in subterms(goal) if part.op in RELATIONS)
    # To get x <= B, assuming x <= 2 is little better.
    own, whole = oriented(condition), oriented(goal)
    same_sides |= (
        whole.op in ("<", "<=")
        and own.op in ("<", "<=")
        and any(
            own.args[at] is side and not side.args and side.variables - whole.args[1 - at].variables
            for at, side in enumerate(whole.args)
        )
    )
    return same_sides or condition.size > max(goal.size - 1, 3)


class _Screen:
    def __init__(self, samples: Samples) -> None:
        self.samples, self.failing = samples, only(samples.points, samples.failed)
        goal = samples.sequent.goal
        self._is_trivial = (margin(goal, samples.points, {}) > 0.999) & (ZERO not in goal.args)
        self._cache: Cache = {}
        self._failing_cache: Cache = {}

    def passing(self, options: Sequence[Term], cost: float, about: Term) -> Iterator[Assumption]:
        """Those that exclude the failures. One that leaves only its edge, as x <= 0 does of x >= 0, is of no use."""
        points, holding = self.samples.points, ~self.samples.failed
        for condition in options:
            if truth(condition, self.failing, self._failing_cache)[0].any():
                continue
            strict = make({"<=": "<", ">=": ">"}.get(condition.op, condition.op), *condition.args)
            inside = truth(strict, points, self._cache)[0]
            kept = inside.sum() / max(holding.sum(), 1)
            if kept >= _LEAST_KEPT and inside.sum() >= 4:
                share = float(inside.mean())
                lost = 1.2 * (1 - kept) - 0.5 * math.log(share) + max(0.0, math.log(0.3 / share))
                lost += _TRIVIAL * bool(self._is_trivial[inside].all())
                yield Assumption(condition, cost + lost + 0.3 * (strict is condition), about)


def _new(screen: _Screen, variables: Sequence[Term]) -> Iterator[Assumption]:
    points = screen.samples.points
    for x in variables:
        yield from _thresholds(screen, x, ONE, 0.0)
    for x, y in combinations(variables, 2):
        overshoot = _overshoot(float(np.nanmin(abs(margin(make("<=", x, y), screen.failing, {})))) * 2, 0.9)
        options = [make(op, *pair) for op in ("<=", "<") for pair in ((x, y), (y, x))]
        yield from screen.passing([*options, make("!=", x, y)], 0.5 + overshoot, x - y)
        if (points[x] >= 0).all() and (points[y] >= 0).all():
            x, y = sorted((x, y), key=_subject_first)
            for left, unit, cost in ((x, y, 1.2), (x, 1 / y, 1.0), (x, 1 / y**2, 2.4), (y, 1 / x**2, 2.4)):
                yield from _thresholds(screen, left, unit, cost)
    for part in dict.fromkeys(_delicate_parts(screen.samples.sequent.goal)):
        if part.args and part.variables and part.variables <= set(variables) and part.size <= _LARGEST_PART:
            conditions = [make(op, part, ZERO) for op in (">=", ">", "!=", "<=")]
            conditions += [make(op, part, ONE) for op in ("<=", ">=")]
            yield from screen.passing(conditions, 1.2 + 0.15 * part.size, part)


def _subject_first(x: Term) -> tuple[bool, bool]:
    """One writes η <= 1/L: what is small and chosen tends to be Greek, and what is given Latin."""
    return x.op == "int", x.name.isascii() and len(x.name.partition("_")[0]) == 1


def _delicate_parts(goal: Term) -> Iterator[Term]:
    """Those whose sign, or whose side of 1, decides how the term above them behaves."""
    for part in subterms(goal):
        if part.op in ("*", "/", "**", "sqrt", "log", "Abs", "exp", "asin", "acos"):
            yield from part.args


def _overshoot(distance: float, surprise: float) -> float:
    """A round limit that falls just where the failures end is telling, but less so at 0 or 1, where signs change."""
    return -surprise if distance < 0.04 else 0.7 * min(distance, 3)


def _thresholds(screen: _Screen, left: Term, unit: Term, cost: float) -> Iterator[Assumption]:
    """Conditions that compare `left` with a multiple of `unit`."""
    ratios: Array = approximate(left / unit, screen.failing, {})
    ratios, whole = ratios[~np.isnan(ratios)], left.op == "int" and unit is ONE
    for op, way in ((">", 1), ("<", -1)) if len(ratios) else ():
        edge = way * float((way * ratios).max())
        for limit in _limits(edge, way, whole=whole, plain=unit is not ONE) if abs(edge) < 1e12 else ():
            size = size_of(limit)
            if unit is ONE or (size > 0 and (limit is not ONE or unit.args)):
                right = limit if unit is ONE else _times(limit.value, unit)
                surprise = 0.2 if right in (ZERO, ONE) or any(x.op == "int" for x in unit.variables) else 1.9
                distance = abs(math.log((abs(size) + 0.05) / (abs(edge + way * whole) + 0.05)))
                extra = (
                    cost
                    + 1.8 * max(intricacy(limit) - 0.2, 0.28 * (limit is not ZERO))
                    + _overshoot(distance, surprise)
                    + 0.8 * whole
                    + 1.8 * (op == "<" and whole)
                )
                yield from screen.passing([make(op + "=", left, right), make(op, left, right)], extra, left / unit)
    if unit is ONE and len(ratios) and ratios.min() == ratios.max() and ratios[0] * 8 % 1 == 0:
        yield from screen.passing([make("!=", left, num(Fraction(ratios[0])))], 0.5, left / unit)


def _times(ratio: Fraction, unit: Term) -> Term:
    if unit.op != "/":
        return multiple(ratio, unit)
    return ratio.numerator / (unit.args[1] if ratio.denominator == 1 else ratio.denominator * unit.args[1])


def _limits(edge: float, way: int, *, whole: bool, plain: bool) -> list[Term]:
    """Round numbers at the last failing value or beyond it."""
    if whole:
        first = round(edge) + way
        return [num(each) for each in dict.fromkeys((first, way * math.ceil(way * first / 10) * 10))]
    start = Fraction(edge) - way * abs(Fraction(edge)) / 10**12
    common = [sign * each for each in (Fraction(0), *_ROUND) for sign in (1, -1) if way * (sign * each - start) >= 0]
    limits = sorted(set(common), key=lambda each: way * each)[:3]
    limits += [each for each in common if each in (0, 1)]
    for step in (Fraction(10) ** (decade(start) - digits) for digits in (0, 1) if abs(start) > 1e-6):
        limits.append(way * math.ceil(way * start / step) * step)
    forms = [] if plain else forms_near(edge * (1 + way * math.copysign(4e-3, edge)), 4.01e-3)[:1]
    return list(dict.fromkeys([*map(num, limits), *forms]))


def _strengthened(screen: _Screen, stated: Sequence[Term]) -> Iterator[Assumption]:
    """A stated assumption, made strict or with one of its numbers changed."""
    for atom in stated:
        yield from screen.passing([make(atom.op[0], *atom.args)], -0.8, atom)
    numbers = [(atom, path, part) for atom in stated if atom.size > 5 for path, part in positions(atom)]
    numbers = [each for each in numbers if each[2].op == "num" and each[2].value not in (0, 1)]
    for atom, path, old in numbers[-_MOST_STRENGTHENED:]:
        excluded = make("not", replace_at(atom, path, VALUE))
        values = [each for each in values_for(excluded, old.value, screen.failing, screen.failing) if each.size > 0]
        costs = {it.term: 0.8 + 1.2 * max(intricacy(it.term) - intricacy(old), 0) + 2 * it.past_edge for it in values}
        for value in sorted(costs.keys() - {old}, key=lambda each: (costs[each], size_of(each)))[:3]:
            yield from screen.passing([_with_number(atom, path, value)], costs[value], atom)


def _with_number(term: Term, path: Path, value: Term) -> Term:
    """Without a factor of 1, or a fraction under a fraction bar."""
    holder = part_at(term, path[:-1])
    other = holder.args[-1 - path[-1]]
    if (holder.op, path[-1]) == ("/", 1) and value.op == "num":
        return replace_at(term, path[:-1], multiple(1 / value.value, other))
    return replace_at(term, path[:-1], other) if holder.op == "*" and value is ONE else replace_at(term, path, value)
