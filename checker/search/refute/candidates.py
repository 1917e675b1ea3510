"""Points worth a closer look, from each method in turn, the cheapest first."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from checker.search.bounds import OPPOSITE, Stage, plan
from checker.search.floats import Array, Cache, Mask, Points, evaluate, truth
from checker.search.refute.descent import Terrain, descend, margins
from checker.search.refute.models import model_of
from checker.search.refute.numbers import simplest_near
from checker.search.refute.placing import Edge, Placed, Target, Targets, place
from checker.search.refute.probing import far_targets, nearby_targets, sharpened_targets
from checker.search.sampling import admitted, draw, range_of
from checker.terms import (
    RELATIONS,
    ZERO,
    Sequent,
    Term,
    equal,
    less,
    make,
    negated,
    oriented,
    subterms,
    variables_of,
)
from checker.terms.domains import domain

_MAX_WAYS = 12  # of failing, and of having no value
_TYPICAL_SIZE = 45  # parts of a sequent; a larger one gets fewer tries, so that effort stays level
_SCANNED = 400_000  # values of a lone integer

Candidates = Iterator[Placed | None]  # None only hands control back, so that the caller can watch the clock


@dataclass
class Survey:
    """What the search has seen so far."""

    admitted: int = 0
    margin: float = np.inf  # the least, relative to the two sides
    closest: dict[Term, float] = field(default_factory=dict)
    tight: list[Placed] = field(default_factory=list)  # where the goal held by no more than rounding


def quick_candidates(sequent: Sequent, survey: Survey) -> Candidates:
    chance = np.random.default_rng(0)
    for variant in (0, 1):
        stages = stages_of(sequent, (), variant)
        yield from _sift(sequent, stages, draw(stages, 400, chance, 7 + 5 * variant), survey, 4)


def thorough_candidates(sequent: Sequent, survey: Survey, seconds: float) -> Candidates:
    chance, dice = np.random.default_rng(1), random.Random(1)
    ways = ways_to_fail(sequent.goal)
    gaps = list(dict.fromkeys(_ways_to_lack_value(sequent.goal)))[:_MAX_WAYS]
    effort = min(1.3, _TYPICAL_SIZE / len(subterms(*sequent.hypotheses, sequent.goal)))

    for way, variant in itertools.product(ways + gaps + _landmarks(sequent.goal), (0, 1)):  # solved like hypotheses
        stages = stages_of(sequent, way, variant)
        yield from _sift(sequent, stages, draw(stages, 100, chance), survey, 2)
        for target in (Fraction(1), Edge(upper=False), Edge(upper=True)):
            yield place(stages, dict.fromkeys(sequent.variables, target))
    yield from _scan_integer(sequent, survey)

    dips: list[tuple[Placed, Term]] = []
    walks = [(ways[turn % len(ways)], turn, 45) for turn in range(max(4, len(ways)) if ways else 0)]
    for way, variant, rounds in walks + [(way, 0, 30 // len(gaps)) for way in gaps]:
        stages = stages_of(sequent, (), variant)
        start = draw(stages, 1500, chance, (7, 4, 25, 12)[variant % 4])
        yield from _sift(sequent, stages, start, survey, 4)
        start = only(start, admitted(stages, sequent.hypotheses, start, {}))
        if way and len(start[sequent.variables[0]]):
            terrain = Terrain(stages, sequent.hypotheses, way)
            ends, scores = descend(terrain, start, 64, max(4, round(rounds * effort**0.5)), chance)
            yield from _sift(sequent, stages, ends, survey, 4)
            for index in _distinct(ends, scores < 1e-7, 2):
                placed = place(stages, targets_at(stages, ends, index, 1e-7))
                dips += [(placed, way[0])] if placed else []
                yield placed

    for turn in range(round(500 * effort)):
        stages = stages_of(sequent, (), turn % 3)
        yield place(stages, far_targets(stages, dice))
    for placed, relation in dips[: round(6 * effort) + 1]:
        yield from (place(placed.stages, targets) for targets in sharpened_targets(placed, relation))
    centres = survey.tight + [placed for placed, _ in dips]
    for placed in itertools.islice(itertools.cycle(centres), round(500 * effort)):
        yield place(placed.stages, nearby_targets(placed, dice))
    for way in (ways + gaps)[:4]:
        yield modelled(sequent, way, seconds / 12)


def modelled(sequent: Sequent, wanted: Sequence[Term], seconds: float) -> Placed | None:
    """Z3's point for the hypotheses and further relations."""
    targets = model_of(sequent.variables, (*sequent.hypotheses, *wanted), seconds)
    return None if targets is None else place([Stage(x, (), (), ()) for x in sequent.variables], targets)


def stages_of(sequent: Sequent, wanted: Sequence[Term], variant: int) -> tuple[Stage, ...]:
    in_order = variables_of(*sequent.hypotheses, sequent.goal, *sequent.variables)  # whatever their names
    return plan(in_order, (*sequent.hypotheses, *wanted), variant)


def ways_to_fail(condition: Term, holds: bool = False) -> list[tuple[Term, ...]]:
    """Sets of relations, each of which makes the condition false (or true)."""
    if condition.op in RELATIONS:
        return [(condition if holds else make(OPPOSITE[condition.op], *condition.args),)]
    if condition.op == "not":
        return ways_to_fail(condition.args[0], not holds)
    parts = [ways_to_fail(part, holds) for part in condition.args]
    if (condition.op == "or") == holds:
        return [way for ways in parts for way in ways][:_MAX_WAYS]
    return [sum(ways, ()) for ways in itertools.islice(itertools.product(*parts), _MAX_WAYS)]


def _ways_to_lack_value(goal: Term) -> Iterator[tuple[Term, ...]]:
    """Sets of relations, each of which may leave a part of the goal without a value."""
    for part in subterms(goal):
        first, last = (part.args[0], part.args[-1]) if part.args else (part, part)
        natural = last.op == "num" and last.value >= 0 and last.value.denominator == 1
        if part.op == "/" and last.variables:
            yield (equal(last, ZERO),)
        if part.op == "log" and last is not first and last.variables:
            yield (equal(last, 1),)
        yield from ((oriented(negated(need)),) for need in domain(part) if need.op in ("<", "<=") and need.variables)
        if part.op == "**" and first.variables and not natural:
            yield from ((less(first, ZERO),), (equal(first, ZERO), less(last, ZERO)))
        if part.op == "tan" and first.variables:
            yield from ((equal(first, make("pi") * Fraction(odd, 2)),) for odd in (1, -1, 3))


def _landmarks(goal: Term) -> list[tuple[Term, ...]]:
    """Equations for the kinks and the narrow peaks of the goal."""
    found: list[tuple[Term, ...]] = []
    for part in subterms(goal):
        if part.op in ("Min", "Max") and part.variables:
            found.append((equal(part.args[0], part.args[-1]),))
        elif part.op in ("Abs", "**") and part.args[0].op in ("+", "-") and part.args[0].variables:
            found.append((equal(part.args[0], ZERO),))
    return found[: _MAX_WAYS // 2]


def targets_at(stages: Sequence[Stage], points: Points, index: int, tolerance: float = 1e-15) -> Targets:
    """One float point as targets. A coordinate at an end of its range is kept there."""
    point = {x: values[index : index + 1] for x, values in points.items()}
    targets: dict[Term, Target] = {}
    with np.errstate(all="ignore"):
        for stage in stages:
            value, room = float(point[stage.variable][0]), range_of(stage, point, 1)
            below, above = abs(value - float(room.low[0])), abs(float(room.high[0]) - value)
            if min(below, above) <= 1e-14 * abs(value):
                targets[stage.variable] = Edge(upper=above < below)
            else:
                slack = min(abs(value) * tolerance, below / 2, above / 2)
                targets[stage.variable] = simplest_near(Fraction(value), Fraction(slack))
    return targets


def simplest_first(points: Points, among: Mask) -> list[int]:
    """Indices of points, those with round and moderate coordinates first."""
    indices = np.flatnonzero(among)
    rows = np.array([values[indices] for values in points.values()])
    cost = abs(np.log(abs(rows) + (rows == 0))) + 0.3 * (rows != 0) + (rows < 0) + 4 * (rows % 0.125 != 0)
    return [int(index) for index in indices[cost.sum(axis=0).argsort(kind="stable")]]


def _distinct(points: Points, among: Mask, count: int) -> list[int]:
    """The simplest few points, without near twins."""
    chosen: dict[tuple[str, ...], int] = {}
    for index in simplest_first(points, among)[: 25 * count]:
        chosen.setdefault(tuple(f"{values[index]:.4g}" for values in points.values()), index)
        if len(chosen) == count:
            break
    return list(chosen.values())


def only(points: Points, keep: np.ndarray) -> dict[Term, Array]:
    return {x: values[keep] for x, values in points.items()}


def _sift(sequent: Sequent, stages: Sequence[Stage], points: Points, survey: Survey, count: int) -> Candidates:
    """Among float points, a few of those that fail, that may have no value, and that are too close to call."""
    cache: Cache = {}
    inside = admitted(stages, sequent.hypotheses, points, cache)
    holds, fails = truth(sequent.goal, points, cache)
    survey.admitted += int(inside.sum())
    yield None
    for index in _distinct(points, inside & fails, count):
        yield place(stages, targets_at(stages, points, index))
    with np.errstate(all="ignore"):
        scores = [margins(way, points, cache)[0] for way in ways_to_fail(sequent.goal) if way]
        score = np.where(inside, np.min(scores, axis=0) if scores else np.inf, np.inf)
    lost = np.zeros(len(inside), dtype=bool)  # undefined, or overflowed
    for part in subterms(sequent.goal):
        for side in part.args if part.op in RELATIONS else ():
            lost |= np.isnan(evaluate(side, points, cache)[0])
    if score.min() < survey.margin:
        best = simplest_first(points, score <= max(score.min(), 1e-13))[0]
        survey.margin, survey.closest = float(score.min()), {x: float(values[best]) for x, values in points.items()}
    for index in _distinct(points, inside & ~holds & lost, count):
        yield place(stages, targets_at(stages, points, index))
    close = inside & ~fails & ~lost & (~holds | (score <= 1e-13))
    for index in _distinct(points, close, count):
        placed = place(stages, targets_at(stages, points, index))
        survey.tight += [placed] if placed else []
        yield placed


def _scan_integer(sequent: Sequent, survey: Survey) -> Candidates:
    """Every value of a lone integer, from the start of its range or from zero."""
    if [x.op for x in sequent.variables] != ["int"]:
        return
    stages = stages_of(sequent, (), 0)
    with np.errstate(all="ignore"):
        low, high = (float(end[0]) for end in range_of(stages[0], {}, 1)[:2])
    first = max(low, min(high - _SCANNED, -1000.0))
    length = _SCANNED * 20 // max(20, len(subterms(sequent.goal)))
    for start in range(0, length if np.isfinite(first) else 0, 20_000):
        if first + start <= high:
            yield from _sift(sequent, stages, {stages[0].variable: first + start + np.arange(20_000.0)}, survey, 2)
