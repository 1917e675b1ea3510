"""Admitted points in floating point, on which candidates are screened before any is put to the prover."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from checker.search.bounds import plan
from checker.search.floats import Array, Cache, Mask, Points, approximate, evaluate, truth
from checker.search.refute.candidates import only, ways_to_fail
from checker.search.sampling import admitted, admitted_points, draw
from checker.terms import RELATIONS, Sequent, Term, all_of, conjuncts, is_condition, make, oriented, subterms, variable

TOLERANCE = 1e-11  # of the margin of the step itself, at the accurate points
LENIENCY = 1e-7  # for that of a candidate, which may cancel where the step does not
_NEEDS_ALL_DIGITS = ("binomial", "factorial", "sin", "cos", "tan")
_PARTIAL = ("/", "sqrt", "log", "**", "factorial", "binomial", "asin", "acos")
_NO_VALUE = variable("#none")  # `part == _NO_VALUE` is the key under which a cache has where a part lacks a value
_FAR_DECADES = 120
_PER_GROUP = 32  # of the few points: failing, tight and ordinary


class Samples:
    """All points serve `failing`, which allows for rounding. `accurate` and its subset `few` serve `margin`."""

    def __init__(self, sequent: Sequent, count: int = 1000, *, failing: bool = True) -> None:
        self.sequent = sequent
        variables, hypotheses = sequent.variables, sequent.hypotheses
        self.typical: Points = admitted_points(variables, hypotheses, count)
        self.points: Points = joined(self.typical, _far_points(sequent, count // 2))
        for way in ways_to_fail(sequent.goal)[: 2 * failing]:
            if way and way[0].op != "!=":
                self.points = joined(self.points, admitted_points(variables, (*hypotheses, *way), count // 8, seed=1))
                self.points = joined(
                    self.points, _far_points(replace(sequent, hypotheses=(*hypotheses, *way)), count // 4)
                )
        self.points = _at_worst(sequent, self.points)
        self._sort()

    def add(self, witness: Mapping[Term, Term]) -> None:
        """An exact point, if floats can hold it."""
        point = {x: evaluate(witness[x], {}, {})[0] for x in self.sequent.variables if x in witness}
        if point and len(point) == len(self.sequent.variables) and all(np.isfinite(v[0]) for v in point.values()):
            cache: Cache = {}
            underflow = any(v[0] == 0 and repr(witness[x]) != "0" for x, v in point.items())
            if not underflow and not any(truth(each, point, cache)[1][0] for each in self.sequent.hypotheses):
                self.points = joined(self.points, point)
                self._sort()

    def failing(self, goal: Term) -> Mask:
        """Where the goal is surely false, or surely has no value."""
        return fails_at(goal, self.points, dict(self._cache))

    def may_hold(self, goal: Term) -> bool:
        """A first, fast look."""
        with np.errstate(all="ignore"):
            found = margin(goal, self.few, dict(self._few_cache))
        return not self.sequent.variables or int((found < -LENIENCY).sum()) <= len(found) // 48

    def apart_from(self, unknown: Term, goal: Term) -> tuple[Points, Points]:
        """`few` and `accurate`, with the values of the largest parts of the goal that do not depend on the unknown.

        Trying a value for the unknown then costs only the operations above it, however long the goal is.
        """
        parts = {arg for part in subterms(goal) if unknown in part.variables for arg in part.args}
        parts = {it for part in parts for it in (part, *summands(part)) if it.args and it.variables}
        fixed = [each for each in parts if unknown not in each.variables and not is_condition(each)]
        with np.errstate(all="ignore"):
            few, accurate = (
                {**points, **{each: approximate(each, points, cache) for each in fixed}}
                for points, cache in ((self.few, dict(self._few_cache)), (self.accurate, dict(self._accurate_cache)))
            )
        return few, accurate

    def accurate_margin(self, goal: Term) -> Array:
        """Needs `np.errstate`."""
        return margin(goal, self.accurate, dict(self._accurate_cache))

    def _sort(self) -> None:
        goal = self.sequent.goal
        self._cache: Cache = {}
        self.failed = fails_at(goal, self.points, self._cache)
        with np.errstate(all="ignore"):
            margins = np.broadcast_to(margin(goal, self.points, {}), self.failed.shape)
            accurate = np.ones(len(margins), dtype=bool)
            for relation in (part for part in subterms(goal) if part.op in RELATIONS):
                error = sum(evaluate(side, self.points, self._cache)[1] for side in relation.args)
                size = sum(abs(evaluate(part, self.points, self._cache)[0]) for part in summands(relation))
                accurate &= (error <= size * TOLERANCE / 8) & ((size > 1e-200) | (error == 0))
            # Another candidate may overflow or cancel where this goal does not.
            tame = accurate.copy()
            for part in (each for each in subterms(goal) if each.variables and not is_condition(each)):
                size = abs(evaluate(part, self.points, self._cache)[0])
                tame &= (size < 1e18) & ((size > 1e-18) | (size == 0))
            accurate = tame if (tame & self.failed).any() else tame | (accurate & self.failed)
            self.accurate = only(self.points, accurate)
            order = np.flatnonzero(accurate)[np.argsort(margins[accurate], kind="stable")]
            bad, good = order[self.failed[order]], order[~self.failed[order]]
            chosen = np.concatenate([_spread(bad), _spread(good[: len(good) // 4]), _spread(good)])
            self.few = only(self.points, chosen)
            self._few_cache: Cache = {}
            self._accurate_cache: Cache = {}
            margin(goal, self.few, self._few_cache)
            margin(goal, self.accurate, self._accurate_cache)
        self.is_blind = not self.failed.any()  # only exact arithmetic sees the failure


def _far_points(sequent: Sequent, count: int) -> Points:
    """A wrong exponent may show only at extreme scales."""
    if not sequent.variables or any(part.op in _NEEDS_ALL_DIGITS for part in subterms(sequent.goal)):
        return {x: np.zeros(0) for x in sequent.variables}
    stages = plan(sequent.variables, sequent.hypotheses)
    points = draw(stages, count, np.random.default_rng(3), _FAR_DECADES)
    with np.errstate(all="ignore"):
        extreme = reduce(np.logical_or, [abs(np.log10(abs(values) + (values == 0))) > 7 for values in points.values()])
        sure = truth(all_of(sequent.hypotheses), points, {})[0]
        return only(points, extreme & sure & admitted(stages, (), points, {}))


def _at_worst(sequent: Sequent, points: Points) -> Points:
    """To get x <= B from x <= A, what matters is x = A."""
    goal = oriented(sequent.goal)
    stated = [oriented(part) for each in sequent.hypotheses for part in conjuncts(each)]
    for side, x in enumerate(goal.args if goal.op in ("<", "<=") else ()):
        limits = [each.args[1 - side] for each in stated if each.op in ("<", "<=") and each.args[side] is x]
        limits = [each for each in limits if each.variables and x not in each.variables]
        if x.op == "real" and limits and x not in goal.args[1 - side].variables:
            edge = evaluate(make("Max" if side else "Min", *limits), points, {})[0]
            edge = edge + abs(edge) * (1e-12 if side else -1e-12)
            allowed = truth(all_of(sequent.hypotheses), {**points, x: edge}, {})[0]
            points = {**points, x: np.where(allowed, edge, points[x])}
    return points


def _spread(indices: np.ndarray) -> np.ndarray:
    return indices.take(np.linspace(0, len(indices) - 1, min(_PER_GROUP, len(indices))).astype(int))


def joined(points: Points, more: Points) -> dict[Term, Array]:
    return {x: np.concatenate([values, more[x]]) for x, values in points.items()}


def fails_at(goal: Term, points: Points, cache: Cache) -> Mask:
    if goal.op in ("and", "chain") and goal.args:
        return reduce(np.logical_or, [fails_at(each, points, cache) for each in goal.args])
    holds, fails = truth(goal, points, cache)
    if (holds | fails).all() or any(part.op in ("or", "and") for part in subterms(goal)):
        return fails
    for part in subterms(goal):
        if part.op in _PARTIAL:
            if (key := make("==", part, _NO_VALUE)) not in cache:
                cache[key] = _outside_domain(part, points, cache)
            fails = fails | cache[key]
    return fails


def _outside_domain(part: Term, points: Points, cache: Cache) -> Mask:
    (first, error), (last, last_error) = (evaluate(part.args[at], points, cache) for at in (0, -1))
    if part.op in ("asin", "acos"):
        return abs(first) - error > 1
    outside = (last == 0) & (last_error == 0) if part.op == "/" else first <= -error
    if part.op == "**":  # a whole power of a negative number lacks a value only by overflow
        outside = outside & ((first == 0) | (last != np.round(last)))
    return outside & np.isnan(evaluate(part, points, cache)[0]) & np.isfinite(first) & np.isfinite(last)


def margin(goal: Term, points: Points, cache: Cache) -> Array:
    """From -1 to 1, how safely the goal holds, against the size of its terms. Needs `np.errstate`."""
    if goal.op == "not":
        return -margin(goal.args[0], points, cache)
    if goal.op not in RELATIONS:
        parts = [margin(part, points, cache) for part in goal.args] or [np.ones(1)]
        found: Array = reduce(np.fmax if goal.op == "or" else np.minimum, parts)
        return found
    left, right = (approximate(side, points, cache) for side in goal.args)
    size = sum(abs(approximate(part, points, cache)) for part in summands(goal))
    gap: Array = np.atleast_1d((right - left) / (size + 1e-300))
    return {"<": gap, ">": -gap, "=": -abs(gap), "!": abs(gap)}[goal.op[0]]


def summands(term: Term) -> Iterator[Term]:
    if term.op in ("+", "-", "neg") or term.op in RELATIONS:
        for arg in term.args:
            yield from summands(arg)
    else:
        yield term
