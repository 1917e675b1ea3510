"""Targets that `candidates` adds where sampling in floats is blind: huge values, near a tight point, at a minimum."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import ctx

from checker.search.bounds import Stage
from checker.search.refute.numbers import closed_forms, rounded, simplest_near
from checker.search.refute.placing import Edge, Placed, Target, Targets, ball, middle, place
from checker.terms import Term

_DECADES = (1, 2, 3, 5, 8, 12, 16, 20, 30, 45, 60, 100, 150, 300, 500, 700, 1200)
_PLAIN = [Fraction(text) for text in ["0", "1", "1", "1", "2", "2", "3", "1/2", "1/2", "-1", "10"]]
_NEWTON_STEPS = 10
_TEN = Fraction(10)


def far_targets(stages: Sequence[Stage], chance: random.Random) -> Targets:
    """A point with some coordinates very large, very small or very near an edge, and the others plain."""
    reach = chance.randrange(3, len(_DECADES))
    share = chance.choice((0.25, 0.5, 1)) if stages[1:] else 1
    targets: dict[Term, Target] = {}
    for stage in stages:
        size = _TEN ** _DECADES[chance.choice((reach, reach, chance.randrange(reach)))]
        size = size if chance.random() < (0.9 if stage.variable.op == "int" else 0.45) else 1 / size
        edge = chance.random() < 0.5
        if chance.random() < share:
            targets[stage.variable] = Edge(chance.random() < 0.5, size) if edge else size * chance.choice((1, 1, 1, -1))
        else:
            targets[stage.variable] = Edge(chance.random() < 0.5) if edge else chance.choice(_PLAIN)
    return targets


def nearby_targets(placed: Placed, chance: random.Random) -> Targets:
    """A point a very small step away."""
    targets = dict(placed.targets)
    size = _TEN ** -chance.choice(_DECADES[:10])
    for variable in chance.sample(list(targets), min(len(targets), chance.choice((1, 1, 2, len(targets))))):
        target, value = targets[variable], middle(placed.balls[variable])
        if isinstance(target, Edge):
            targets[variable] = Edge(target.upper, size)
        elif value is not None:
            step = size * (abs(value) or 1) if variable.op == "real" else Fraction(1)
            targets[variable] = rounded(value, 50) + step * chance.choice((1, -1, 1, -1, 2, -3))
    return targets


def sharpened_targets(placed: Placed, relation: Term) -> Iterator[Targets]:
    """Points at the bottom of the dip in the relation's margin: in many digits, and in closed form."""
    free = {x: target for x, target in placed.targets.items() if isinstance(target, Fraction)}
    movable = [x for x in free if x.op == "real" and placed.choices[x] == free[x]][:4]
    targets = dict(placed.targets)
    for variable in movable * min(3, len(movable)):
        targets[variable] = _newton(placed.stages, targets, variable, relation)
    yield targets
    yield {x: _recognised(target, 1e-6) if x in movable else target for x, target in targets.items()}
    for variable in movable if free.keys() - movable[:1] else ():  # a tight curve passes through simple points
        for tolerance in (Fraction(1, 2), Fraction(1, 20)):
            targets = {**placed.targets, **{x: simplest_near(v, abs(v) * tolerance) for x, v in free.items()}}
            targets[variable] = free[variable]
            bottom = _newton(placed.stages, targets, variable, relation)
            yield {**targets, variable: _recognised(bottom, 1e-11)}


def _recognised(target: Target, tolerance: float) -> Target:
    if not isinstance(target, Fraction) or abs(target) > 10**12:
        return target
    form = next(iter(closed_forms(float(target), tolerance)), None)
    return target if form is None else form.value if form.op == "num" else form


def _newton(stages: Sequence[Stage], targets: Targets, variable: Term, relation: Term) -> Target:
    """The nearby value of one variable at which the relation's gap is stationary."""

    def gap(value: Fraction) -> Fraction | None:
        placed = place(stages, {**targets, variable: value})
        if placed is None or placed.choices[variable] != value:
            return None
        with ctx.workprec(placed.precision):
            return middle(ball(relation.args[0] - relation.args[1], placed.balls, placed.balls))

    value = targets[variable]
    if not isinstance(value, Fraction) or not value:
        return value
    for _ in range(_NEWTON_STEPS):
        width = rounded(abs(value), 1) / 10**22
        before, here, after = (gap(value + side * width) for side in (-1, 0, 1))
        if before is None or here is None or after is None or before + after == 2 * here:
            break
        step = width * (before - after) / (2 * (before + after - 2 * here))
        value = rounded(value + max(-abs(value) / 2, min(step, abs(value) / 2)), 40)
        if abs(step) < width:
            break
    return value
