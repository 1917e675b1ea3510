"""Wishes for points that floats cannot see: far out, just off a tight point, and at the very bottom of a dip."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import ctx

from checker.search.bounds import Stage
from checker.search.refute.numbers import closed_forms, rounded, simplest_near
from checker.search.refute.placing import Edge, Placed, Wish, Wishes, ball, middle, place
from checker.terms import Term

_DECADES = (1, 2, 3, 5, 8, 12, 16, 20, 30, 45, 60, 100, 150, 300, 500, 700, 1200)
_PLAIN = [Fraction(text) for text in ["0", "1", "1", "1", "2", "2", "3", "1/2", "1/2", "-1", "10"]]
_NEWTON_STEPS = 10
_TEN = Fraction(10)


def far_wishes(stages: Sequence[Stage], chance: random.Random) -> Wishes:
    """A point with some coordinates very large, very small or very near an edge, and the others plain."""
    reach = chance.randrange(3, len(_DECADES))
    share = chance.choice((0.25, 0.5, 1)) if stages[1:] else 1
    wishes: dict[Term, Wish] = {}
    for stage in stages:
        size = _TEN ** _DECADES[chance.choice((reach, reach, chance.randrange(reach)))]
        size = size if chance.random() < (0.9 if stage.variable.op == "int" else 0.45) else 1 / size
        edge = chance.random() < 0.5
        if chance.random() < share:
            wishes[stage.variable] = Edge(chance.random() < 0.5, size) if edge else size * chance.choice((1, 1, 1, -1))
        else:
            wishes[stage.variable] = Edge(chance.random() < 0.5) if edge else chance.choice(_PLAIN)
    return wishes


def nearby_wishes(placed: Placed, chance: random.Random) -> Wishes:
    """A point a very small step away."""
    wishes = dict(placed.wishes)
    size = _TEN ** -chance.choice(_DECADES[:10])
    for variable in chance.sample(list(wishes), min(len(wishes), chance.choice((1, 1, 2, len(wishes))))):
        wish, value = wishes[variable], middle(placed.balls[variable])
        if isinstance(wish, Edge):
            wishes[variable] = Edge(wish.upper, size)
        elif value is not None:
            step = size * (abs(value) or 1) if variable.op == "real" else Fraction(1)
            wishes[variable] = rounded(value, 50) + step * chance.choice((1, -1, 1, -1, 2, -3))
    return wishes


def sharpened_wishes(placed: Placed, relation: Term) -> Iterator[Wishes]:
    """Points at the bottom of the dip in the relation's margin: in many digits, and in closed form."""
    free = {x: wish for x, wish in placed.wishes.items() if isinstance(wish, Fraction)}
    movable = [x for x in free if x.op == "real" and placed.choices[x] == free[x]][:4]
    wishes = dict(placed.wishes)
    for variable in movable * min(3, len(movable)):
        wishes[variable] = _newton(placed.stages, wishes, variable, relation)
    yield wishes
    yield {x: _recognised(wish, 1e-6) if x in movable else wish for x, wish in wishes.items()}
    for variable in movable if free.keys() - movable[:1] else ():  # a tight curve passes through simple points
        for tolerance in (Fraction(1, 2), Fraction(1, 20)):
            wishes = {**placed.wishes, **{x: simplest_near(v, abs(v) * tolerance) for x, v in free.items()}}
            wishes[variable] = free[variable]
            bottom = _newton(placed.stages, wishes, variable, relation)
            yield {**wishes, variable: _recognised(bottom, 1e-11)}


def _recognised(wish: Wish, tolerance: float) -> Wish:
    if not isinstance(wish, Fraction) or abs(wish) > 10**12:
        return wish
    form = next(iter(closed_forms(float(wish), tolerance)), None)
    return wish if form is None else form.value if form.op == "num" else form


def _newton(stages: Sequence[Stage], wishes: Wishes, variable: Term, relation: Term) -> Wish:
    """The nearby value of one variable at which the relation's gap is stationary."""

    def gap(value: Fraction) -> Fraction | None:
        placed = place(stages, {**wishes, variable: value})
        if placed is None or placed.choices[variable] != value:
            return None
        with ctx.workprec(placed.precision):
            return middle(ball(relation.args[0] - relation.args[1], placed.balls, placed.balls))

    value = wishes[variable]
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
