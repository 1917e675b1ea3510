"""Many walkers that move downhill on a goal's margin in floating point, without leaving the admitted points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from checker.search.bounds import Stage
from checker.search.floats import Array, Cache, Mask, Points, evaluate
from checker.search.sampling import Range, admitted, range_of
from checker.terms import Term

_CHILDREN = 8  # moves tried by each walker in each round


@dataclass(frozen=True)
class Terrain:
    """Where to walk, and the relations that would together make a counterexample."""

    stages: Sequence[Stage]
    hypotheses: Sequence[Term]
    wanted: Sequence[Term]


def margins(wanted: Sequence[Term], points: Points, cache: Cache) -> Array:
    """How far each point surely is from meeting all the relations, negative if it surely does.

    There is a row for each measure: against the two sides, against the terms that they sum, and absolute.
    """
    rows = []
    for relation in wanted:
        (left, left_error), (right, right_error) = (evaluate(side, points, cache) for side in relation.args)
        short = {"<": left - right, ">": right - left, "=": abs(left - right), "!": -abs(left - right)}[relation.op[0]]
        short = short + left_error + right_error
        terms = sum(abs(evaluate(part, points, cache)[0]) for side in relation.args for part in _summands(side))
        rows.append(np.array([short / (abs(left) + abs(right)), short / terms, short]))
    worst: Array = reduce(np.maximum, rows)
    return np.where(np.isnan(worst), np.inf, worst)


def _summands(term: Term) -> Iterator[Term]:
    if term.op in ("+", "-", "neg"):
        for arg in term.args:
            yield from _summands(arg)
    else:
        yield term


def descend(
    terrain: Terrain, start: Points, walkers: int, rounds: int, chance: np.random.Generator
) -> tuple[dict[Term, Array], Array]:
    """Where walkers from the admitted points `start` end, with their margins. Stops once one is negative."""
    with np.errstate(all="ignore"):
        scores = margins(terrain.wanted, start, {})
        measure = np.array([0, 0, 1, 2])[np.arange(walkers) % 4]
        # Each begins at the best of a few points: the best of all would crowd where the goal is merely tight.
        heats = chance.integers(scores.shape[1], size=(6, walkers))
        first = heats[scores[measure, heats].argmin(axis=0), np.arange(walkers)]
        points, score = {x: values[first] for x, values in start.items()}, scores[measure, first]
        step, last = np.ones(walkers), np.zeros((len(points), walkers))
        parents, columns = np.tile(np.arange(walkers), _CHILDREN), np.arange(walkers)
        for _ in range(rounds):
            if (score < 0).any():
                break
            moves = _moves(step[parents], last[:, parents], chance)
            trial = _moved(terrain.stages, {x: values[parents] for x, values in points.items()}, moves, chance)
            cache: Cache = {}
            found = margins(terrain.wanted, trial, cache)[measure[parents], np.arange(len(parents))]
            found = np.where(admitted(terrain.stages, terrain.hypotheses, trial, cache), found, np.inf)
            best = found.reshape(_CHILDREN, walkers).argmin(axis=0) * walkers + columns
            better = found[best] < score
            points = {x: np.where(better, trial[x][best], values) for x, values in points.items()}
            score, last = np.where(better, found[best], score), np.where(better, moves[:, best], last / 2)
            step = np.where(better, np.sqrt(step * abs(moves[:, best]).max(axis=0)) * 1.3, step * 0.4).clip(1e-12, 4)
    return points, score


def _moves(step: Array, last: Array, chance: np.random.Generator) -> Array:
    """For each variable and child, the logarithm of a stretch."""
    variables, count = last.shape
    kind = chance.random(count)
    size = np.where(kind < 0.2, 10 ** chance.uniform(-2, 0.7, count), step * 10 ** chance.uniform(-0.8, 0.6, count))
    priority = chance.random((variables, count))
    chosen = (priority == priority.min(axis=0)) | (priority < chance.choice([0, 0, 0.4, 1], count))
    noise = np.where(chance.random(count) < 0.15, chance.normal(size=count), chance.normal(size=(variables, count)))
    return np.where((kind > 0.8) & last.any(axis=0), last * chance.uniform(0.5, 3, count), noise * size * chosen)


def _moved(stages: Sequence[Stage], parents: Points, moves: Array, chance: np.random.Generator) -> dict[Term, Array]:
    """Stretch each coordinate's distance from zero or from an end of its range; it follows an end that moves."""
    children: dict[Term, Array] = {}
    count = moves.shape[1]
    for stage, move in zip(stages, moves, strict=True):
        old = parents[stage.variable]
        new = range_of(stage, children, count)
        fixed = not any(bound.value.variables or bound.sign.variables for bound in stage.bounds)
        was = new if fixed else range_of(stage, parents, count)
        kind, leap = chance.random((2, count))
        lower = old - was.low <= was.high - old
        end, new_end = np.where(lower, was.low, was.high), np.where(lower, new.low, new.high)
        distance = (old - end) * _rescaling(was, new, end, new_end)
        inwards = np.where(lower, 1, -1) * np.fmin(new.high - new.low, abs(new_end) + (new_end == 0))
        distance = np.where(distance == 0, inwards * move.clip(0, 0.5), distance * np.exp(move))
        distance = np.where((leap < 0.12) & (move != 0), distance * 1e-4 * _is_open(new, lower), distance)
        from_zero = np.where((old == 0) | (leap > 0.9), old + move, old * np.exp(move))
        value = np.where((kind < 0.75) & np.isfinite(end + new_end), new_end + distance, from_zero)
        if stage.variable.op == "int":
            value = np.where((np.rint(value) == old) & (leap > 0.6), old + np.sign(move), np.rint(value))
        if children:
            twin = list(children.values())[chance.integers(len(children))]
            value = np.where((kind > 0.97) & (move != 0), twin, value)
        # A point may lie beyond a bound that was only guessed, and is then not clipped to it.
        inside = (was.low <= old) & (old <= was.high) | (was.low == was.high)
        children[stage.variable] = np.where(inside, np.clip(value, new.low, new.high), from_zero)
    return children


def _rescaling(was: Range, new: Range, end: Array, new_end: Array) -> Array:
    ratio = (new.high - new.low) / (was.high - was.low)
    ratio = np.where(np.isfinite(ratio), ratio, abs(new_end / end))
    return np.where(np.isfinite(ratio) & (ratio > 0), ratio, 1)


def _is_open(room: Range, lower: Mask) -> Mask:
    return np.where(lower, room.open_low, room.open_high)
