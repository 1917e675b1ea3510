"""Simple conditions that exclude every failing sample and as few others as they can."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from checker.model.selection import oriented
from checker.repair.samples import Samples, fails_at
from checker.repair.values import intricacy, size_of
from checker.search.floats import Array, Cache, approximate, truth
from checker.search.refute.numbers import closed_forms, decade, multiple
from checker.search.sampling import admitted_points
from checker.terms import ONE, ZERO, Sequent, Term, all_of, conjuncts, make, num, subterms

_ROUND = sorted({Fraction(each) ** side for each in (1, 2, 3, 4, 5, 6, 8, 10, Fraction(3, 2)) for side in (1, -1)})
_MOST_VARIABLES = 8
_LARGEST_PART = 7
_LEAST_KEPT = 0.03  # of the points where the step holds


@dataclass(frozen=True)
class Assumption:
    condition: Term
    cost: float
    about: Term  # conditions on the same quantity are alternatives, of which one is shown


def assuming(sequent: Sequent, condition: Term) -> Sequent:
    return replace(sequent, hypotheses=(*sequent.hypotheses, condition))


def assumptions(samples: Samples, variables: Sequence[Term]) -> list[Assumption]:
    """The likeliest first. They have passed on these samples alone, so each still needs `survives`."""
    variables = [x for x in variables if x in _bearing(samples.sequent)][:_MOST_VARIABLES]
    found = [each for each in _bounds(samples, variables) if not _restates(each.condition, samples.sequent.goal)]
    return sorted(found, key=lambda each: each.cost)


def with_signs(samples: Samples, variables: Sequence[Term]) -> Iterator[Assumption]:
    """Authors seldom say that their quantities are positive: these assume it, and then keep only what is needed."""
    sequent = samples.sequent
    signs = [make(">", x, ZERO) for x in variables if x in sequent.goal.variables and (samples.points[x] <= 0).any()]
    if not 0 < len(signs) <= _MOST_VARIABLES:
        return
    positive = Samples(assuming(sequent, all_of(signs)), 400)
    more = assumptions(positive, variables)[:4] if positive.failed.any() else [None]
    for last in more:
        extra = [last.condition] if last else []
        if not survives(sequent, all_of([*signs, *extra])):
            continue
        kept = list(signs)
        for sign in signs:
            for weaker in ([], [make(">=", *sign.args)]):
                trial = [each for old in kept for each in (weaker if old is sign else [old])]
                if trial + extra and survives(sequent, all_of([*trial, *extra]), 200):
                    kept = trial
                    break
        cost = (last.cost if last else 1.0) + 0.5 * len(kept)
        for conditions in dict.fromkeys((tuple(kept), tuple(signs))):  # samples may have let too much go
            condition = all_of([*conditions, *extra])
            if not any(_restates(each, sequent.goal) for each in conjuncts(condition)):
                yield Assumption(condition, cost + (len(conditions) > len(kept)), last.about if last else ZERO)


def survives(sequent: Sequent, condition: Term, count: int = 400) -> bool:
    """Whether fresh points that meet the condition, those on its edge included, all pass."""
    points = admitted_points(sequent.variables, (*sequent.hypotheses, condition), count, seed=2)
    return len(points[sequent.variables[0]]) > 0 and not fails_at(sequent.goal, points, {}).any()


def _bearing(sequent: Sequent) -> frozenset[Term]:
    linked = sequent.goal.variables
    return linked.union(*(each.variables for each in sequent.hypotheses if each.variables & linked))


def _restates(condition: Term, goal: Term) -> bool:
    same_sides = any(set(condition.args) == set(part.args) for part in conjuncts(goal))
    return same_sides or oriented(condition) is oriented(goal) or condition.size > max(goal.size - 1, 3)


def _bounds(samples: Samples, variables: Sequence[Term]) -> Iterator[Assumption]:
    if samples.is_blind or not variables:
        return
    cache: Cache = {}
    positive = [x for x in variables if (samples.points[x] >= 0).all()]
    for x in variables:
        yield from _thresholds(samples, x, ONE, 0.0, cache)
    for x, y in combinations(variables, 2):
        yield from _screened(samples, [make(op, x, y) for op in ("<=", ">=", "<", ">", "!=")], 0.4, x - y, cache)
        if x in positive and y in positive:
            x, y = sorted((x, y), key=lambda each: (each.op == "int", each.name.isascii() and len(each.name) < 3))
            for left, unit, cost in ((x, y, 0.9), (x, 1 / y, 0.9), (x, 1 / y**2, 2.0), (y, 1 / x**2, 2.0)):
                yield from _thresholds(samples, left, unit, cost, cache)
    for part in dict.fromkeys(_delicate_parts(samples.sequent.goal)):
        if part.args and part.variables and part.variables <= set(variables) and part.size <= _LARGEST_PART:
            conditions = [make(op, part, ZERO) for op in (">=", ">", "!=", "<=")]
            conditions += [make(op, part, ONE) for op in ("<=", ">=")]
            yield from _screened(samples, conditions, 0.9 + 0.15 * part.size, part, cache)


def _delicate_parts(goal: Term) -> Iterator[Term]:
    """Those whose sign, or whose side of 1, decides how the term above them behaves."""
    for part in subterms(goal):
        if part.op in ("*", "/", "**", "sqrt", "log", "Abs", "exp"):
            yield from part.args


def _thresholds(samples: Samples, left: Term, unit: Term, cost: float, cache: Cache) -> Iterator[Assumption]:
    """Conditions that compare `left` with a multiple of `unit`."""
    with np.errstate(all="ignore"):
        ratios: Array = approximate(left / unit, samples.points, {})[samples.failed]
    ratios = ratios[~np.isnan(ratios)]
    if not len(ratios):
        return
    for op, way in ((">", 1), ("<", -1)):
        edge = way * float((way * ratios).max())
        for limit in _limits(edge, way, whole=left.op == "int" and unit is ONE) if abs(edge) < 1e12 else ():
            size = size_of(limit)
            if unit is not ONE and (size <= 0 or limit.op != "num" or (limit is ONE and not unit.args)):
                continue
            right = limit if unit is ONE else _times(limit.value, unit)
            overshoot = abs(math.log((abs(size) + 0.05) / (abs(edge) + 0.05)))
            extra = cost + 1.1 * intricacy(limit) + 0.7 * min(overshoot, 3)
            yield from _screened(
                samples, [make(op + "=", left, right), make(op, left, right)], extra, left / unit, cache
            )
    if unit is ONE and ratios.min() == ratios.max() and ratios[0] * 8 % 1 == 0:
        yield from _screened(samples, [make("!=", left, num(Fraction(ratios[0])))], 1.0, left / unit, cache)


def _times(ratio: Fraction, unit: Term) -> Term:
    if unit.op != "/":
        return multiple(ratio, unit)
    return ratio.numerator / (unit.args[1] if ratio.denominator == 1 else ratio.denominator * unit.args[1])


def _limits(edge: float, way: int, *, whole: bool) -> list[Term]:
    """Round numbers at the last failing value or beyond it."""
    if whole:
        first = round(edge) + way
        return [num(each) for each in dict.fromkeys((first, way * math.ceil(way * first / 10) * 10))]
    start = Fraction(edge) - way * abs(Fraction(edge)) / 10**12
    common = [sign * each for each in (0, *_ROUND) for sign in (1, -1) if way * (sign * each - start) >= 0]
    limits = sorted(set(common), key=lambda each: way * each)[:3]
    limits += [each for each in common if each in (0, 1)]
    for step in (Fraction(10) ** (decade(start) - digits) for digits in (0, 1) if start):
        limits.append(way * math.ceil(way * start / step) * step)
    forms = [each for each in closed_forms(edge * (1 + way * math.copysign(2e-3, edge)), 2.01e-3) if each.op != "num"]
    return list(dict.fromkeys([*map(num, limits), *forms[:1]]))


def _screened(samples: Samples, options: list[Term], cost: float, about: Term, cache: Cache) -> Iterator[Assumption]:
    """Those that exclude the failures. One that leaves only its own edge, as x <= 0 does of x >= 0, is of no use."""
    passing = ~samples.failed
    for condition in options:
        if (truth(condition, samples.points, cache)[0] & samples.failed).any():
            continue
        inside = truth(
            make(condition.op.rstrip("=") if condition.op != "!=" else "!=", *condition.args), samples.points, cache
        )[0]
        kept = (inside & passing).sum() / max(passing.sum(), 1)
        if kept >= _LEAST_KEPT or (inside.sum() >= 8 and condition.args[0].op == "int"):
            lost = -math.log(inside.sum() / len(inside))
            yield Assumption(condition, cost + 1.5 * (1 - kept) + 0.4 * lost + 0.3 * ("=" not in condition.op), about)
