"""Points that meet the hypotheses: inside, on and near the edges, at small integers and at extreme scales."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from checker.search.bounds import Stage, plan
from checker.search.floats import Array, Cache, Mask, Points, approximate, evaluate, truth
from checker.terms import ONE, ZERO, Term, conjuncts

_SIMPLE = np.array([0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 8, 10, 1 / 2, 1 / 2, 1 / 4, 3 / 4, 3 / 2, 1 / 8])
_PLANS = 6  # tried before giving up
_RETRIES = 8  # values tried at once for a variable whose relations could not be solved
_BISECTIONS = 64


class Range(NamedTuple):
    """Where a variable may lie at each point. The ends of an integer's range are integers, and closed."""

    low: Array
    high: Array
    open_low: Mask
    open_high: Mask


def admitted_points(
    variables: Sequence[Term],
    hypotheses: Sequence[Term],
    count: int,
    seed: int = 0,
    decades: float = 7,
    plans: int = _PLANS,
) -> dict[Term, Array]:
    """Up to `count` points that meet the hypotheses, equalities and edges up to rounding. Repeatable."""
    if not variables:
        return {}
    chance = np.random.default_rng(seed)
    batches: list[Points] = []
    solvable = tuple(each for each in hypotheses if each.op != "==" or each.args[0] is not each.args[1])
    for variant in range(plans):
        stages = plan(tuple(variables), solvable, variant)
        points = draw(stages, count + 16, chance, decades)
        keep = admitted(stages, hypotheses, points, {})
        batches.append({variable: values[keep] for variable, values in points.items()})
        one_branch = not any(bound.guessed for stage in stages for bound in stage.bounds)
        complete = variant > 0 or (one_branch and all(part.op != "or" for h in hypotheses for part in conjuncts(h)))
        if complete and sum(len(batch[variables[0]]) for batch in batches) >= 0.8 * count:
            break
    joined = {variable: np.concatenate([batch[variable] for batch in batches]) for variable in variables}
    order = chance.permutation(len(joined[variables[0]]))[:count]
    return {variable: values[order] for variable, values in joined.items()}


def draw(stages: Sequence[Stage], count: int, chance: np.random.Generator, decades: float = 7) -> dict[Term, Array]:
    """Points that mostly meet the stages' relations. Some coordinates range over 10**-decades to 10**decades."""
    points: dict[Term, Array] = {}
    style = chance.random(count)  # of the whole point: simple below 0.25, extreme above 0.8
    with np.errstate(all="ignore"):
        for stage in stages:
            room = range_of(stage, points, count, unguessed=chance.random(count) < 0.15)
            if stage.unsolved:
                tries = np.array([_draw_within(room, stage, points, style, chance, decades) for _ in range(_RETRIES)])
                values = _meet_unsolved(stage, points, tries)
            else:
                values = _draw_within(room, stage, points, style, chance, decades)
            points[stage.variable] = values
            alive = np.isfinite(values) & (room.low <= room.high + 1e-14 * abs(room.high))
            if alive.any() and not alive.all():  # points that left no room start again from those that did
                index = np.where(alive, np.arange(count), chance.choice(np.flatnonzero(alive), count))
                points = {variable: each[index] for variable, each in points.items()}
    return points


def admitted(stages: Sequence[Stage], hypotheses: Sequence[Term], points: Points, cache: Cache) -> Mask:
    """Where the hypotheses surely hold, or hold up to rounding at an edge that a point was put on."""
    keep: Mask = reduce(np.logical_and, map(np.isfinite, points.values()), np.ones(1, dtype=bool))
    for stage in stages:
        if stage.variable.op == "int":
            keep &= points[stage.variable] == np.floor(points[stage.variable])
    solved = {atom: stage for stage in stages for atom in stage.solved}
    with np.errstate(all="ignore"):
        for atom in (part for hypothesis in hypotheses for part in conjuncts(hypothesis)):
            holds = truth(atom, points, cache)[0]
            if (atom.op == "==" or (atom.op in ("<=", ">=") and atom in solved)) and not holds.all():
                (left, left_error), (right, right_error) = (evaluate(side, points, cache) for side in atom.args)
                error = left_error + right_error
                scale = abs(left) + abs(right) + (0.1 if ZERO in atom.args else 0)
                close = (abs(left - right) <= error) & (error <= 1e-12 * scale)
                if atom.op != "==" and (close & ~holds).any():
                    close &= _on_edge(solved[atom], points, cache)
                holds = holds | close
            keep &= holds
    return keep


def _on_edge(stage: Stage, points: Points, cache: Cache) -> Mask:
    """Where the variable has the value of one of its bounds, and that value is accurate."""
    values = points[stage.variable]
    edges = [evaluate(bound.value, points, cache) for bound in stage.bounds]
    return reduce(np.logical_or, [abs(values - edge) + error <= 1e-13 * abs(values) for edge, error in edges])


def range_of(stage: Stage, points: Points, count: int, unguessed: Mask | None = None) -> Range:
    """The room that earlier variables leave. At the `unguessed` points, guessed inequalities are left out."""
    low, high = np.full(count, -np.inf), np.full(count, np.inf)
    open_low = open_high = np.zeros(count, dtype=bool)
    cache: Cache = {}
    for bound in stage.bounds:
        value = approximate(bound.value, points, cache)
        if bound.guessed and bound.op != "==" and unguessed is not None:
            value = np.where(unguessed, np.nan, value)
        sign = 1.0 if bound.sign is ONE else approximate(bound.sign, points, cache)
        direction = -sign if bound.op[0] == "<" else sign
        strict = "=" not in bound.op
        if bound.op == "==" or bound.sign is not ONE or direction > 0:
            raises = (value >= low) & (bound.op == "==" or direction > 0)
            low, open_low = np.where(raises, value, low), np.where(raises, strict | open_low & (value == low), open_low)
        if bound.op == "==" or bound.sign is not ONE or direction < 0:
            cuts = (value <= high) & (bound.op == "==" or direction < 0)
            high, open_high = (
                np.where(cuts, value, high),
                np.where(cuts, strict | open_high & (value == high), open_high),
            )
    if stage.variable.op == "int":
        low, high = (np.where(abs(end - np.rint(end)) < 1e-13 * abs(end), np.rint(end), end) for end in (low, high))
        low = np.where(open_low, np.floor(low) + 1, np.ceil(low))
        high = np.where(open_high, np.ceil(high) - 1, np.floor(high))
        open_low = open_high = np.zeros(count, dtype=bool)
    return Range(low, high, open_low, open_high)


def _draw_within(
    room: Range, stage: Stage, earlier: Points, style: Array, chance: np.random.Generator, decades: float
) -> Array:
    low, high, count, whole = room.low, room.high, len(style), stage.variable.op == "int"
    scale, kind, side, pick, spread, edge = chance.random((6, count))
    simple = (style < 0.25) | (scale < 0.15)
    reach = np.where((style > 0.8) & (scale > 0.5), decades, np.where(scale > 0.8, 2.2, 0.8))
    size = 10 ** ((spread if whole else 2 * spread - 1) * reach + 0.5 * whole * (pick - 0.5))
    size = np.where(simple, _SIMPLE[(spread * len(_SIMPLE)).astype(int)], size)
    free = np.where((side < 0.35) & (low < 0) | (high <= 0), -size, size)
    if earlier:
        twin = np.array(list(earlier.values()))[(pick * len(earlier)).astype(int), np.arange(count)]
        free = np.where((kind < 0.07) | (abs(style - 0.25) < 0.03), twin, free)

    width = high - low
    from_low = np.isfinite(low) & ((side < 0.55) | np.isinf(high))
    end = np.where(from_low, low, high)
    on_edge = edge < np.where(style < 0.4, 0.3, 0.15)
    near = (edge > 0.93) | on_edge & np.where(from_low, room.open_low, room.open_high) & (style > 0.25)
    size = np.where(near, 10 ** (-1 - 5 * spread), size + (size == 0))
    relative = ((pick < 0.5) | (abs(end) > 1e6)) & (end != 0) & ~simple
    offset = np.where(np.isfinite(width), width * size / (1 + size), np.where(relative, size * abs(end), size))
    on_edge &= ~np.where(from_low, room.open_low, room.open_high)
    anchored = end + np.where(on_edge, 0, np.where(from_low, offset, -offset))

    fits = (low < free) & (free < high) & ~on_edge & ~near & ((kind < 0.5) | (style < 0.28))
    values = np.where(fits | np.isinf(end), free, anchored) + 0.0  # no negative zero
    return np.clip(np.rint(values), low, high) + 0.0 if whole else values


def _meet_unsolved(stage: Stage, earlier: Points, tries: Array) -> Array:
    """For each point, the first of its tries that meets the relations, an equation by bisection; or NaN."""

    def gap(atom: Term, values: Array) -> Array:
        return approximate(atom.args[0] - atom.args[1], {**earlier, stage.variable: values}, {})

    columns = np.arange(tries.shape[1])
    equation = next((atom for atom in stage.unsolved if atom.op == "=="), None)
    if equation is not None:
        gaps = gap(equation, tries)
        below, above, root = (tries[mask.argmax(axis=0), columns] for mask in (gaps < 0, gaps > 0, gaps == 0))
        for _ in range(_BISECTIONS if stage.variable.op == "real" else 0):
            middle = (below + above) / 2
            under = gap(equation, middle) < 0
            below, above = np.where(under, middle, below), np.where(under, above, middle)
        crossed = (gaps < 0).any(axis=0) & (gaps > 0).any(axis=0) & (stage.variable.op == "real")
        return np.where((gaps == 0).any(axis=0), root, np.where(crossed, above, np.nan))
    good = np.ones(tries.shape, dtype=bool)
    for atom in stage.unsolved:
        margin = gap(atom, tries) * (1 if atom.op[0] == ">" else -1)
        good &= margin >= 0 if "=" in atom.op else margin > 0
    return np.where(good.any(axis=0), tries[good.argmax(axis=0), columns], np.nan)
