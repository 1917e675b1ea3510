"""The values that a number in a goal could take, as far as samples tell, written as a person would."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from checker.repair.edits.sites import VALUE
from checker.repair.sampling.samples import LENIENCY, TOLERANCE, margin
from checker.search.floats import Array, Points, evaluate
from checker.search.refute.candidates import only
from checker.search.refute.numbers import closed_forms, decade, length, simplest_between
from checker.terms import Term, num, subterms

_COMMON = {Fraction(top, bottom) for bottom in (1, 2, 3, 4) for top in range(1, 10)}
_COMMON |= {Fraction(whole) ** side for whole in (*range(5, 13), 16, 20, 24, 32, 64, 100, 1000) for side in (1, -1)}
_RATIOS = [Fraction(ratio) ** side for ratio in (2, 3, 4, 10, 100) for side in (1, -1)]
_ZOOM = np.linspace(0, 1, 17)
_ROUNDS = 9


@dataclass(frozen=True)
class Value:
    term: Term
    size: float
    at_edge: bool  # no value much nearer to the old one would do
    past_edge: float  # by how much it overshoots the nearest value that would do, as the logarithm of a ratio


def values_for(goal: Term, old: Fraction, few: Points, many: Points) -> list[Value]:
    """Values of VALUE at which the goal holds at the many points. The few are those likeliest to rule one out."""
    grid, floats = _grid(old)
    with np.errstate(all="ignore"):
        margins = _margins(goal, floats, few)
        fits = _fits(margins)
        if fits.any():
            fits[fits] = _fits(_margins(goal, floats[fits], many))
        if not fits.any():
            return list(_isolated(goal, floats, margins, few, many))
        if goal.op == "==" and fits.sum() == 1:  # an equation has no room around its root
            root = int(fits.argmax())
            return [Value(num(grid[root]), float(floats[root]), True, 0.0)]
        inside = min(map(int, np.flatnonzero(fits)), key=lambda index: abs(floats[index] - float(old)))
        outside = inside + (1 if grid[inside] < old else -1)
        if grid[inside] == old:  # the step holds, and the question is how far the number can go
            ends = [(at, at + way) for way in (-1, 1) for at in _last(fits, inside, way)]
        else:
            ends = [(inside, outside)]
        edges = [(_edge(goal, floats[out], floats[at], many), floats[at] > floats[out]) for at, out in ends]
        terms = [num(each) for each, fit in zip(grid, fits, strict=True) if fit]
        extra = list(dict.fromkeys(term for edge, upwards in edges for term in _beyond(edge, upwards, old)))
        extra_fits = _fits(_margins(goal, np.array([size_of(each) for each in extra]), many))
    terms += [term for term, fit in zip(extra, extra_fits, strict=True) if fit]
    return [_valued(term, [edge for edge, _ in edges]) for term in dict.fromkeys(terms)]


@lru_cache(maxsize=256)
def _grid(old: Fraction) -> tuple[list[Fraction], Array]:
    """Common numbers and those near the old one, in order."""
    near = {old * ratio for ratio in _RATIOS} | {old + step for step in (-2, -1, 0, 1, 2)}
    sizes = {abs(each) for each in _COMMON | near}
    grid = sorted(sizes | {Fraction(0)} | {-each for each in sizes if each.denominator <= 2})
    return grid, np.array([float(each) for each in grid])


def forms_near(value: float, tolerance: float) -> list[Term]:
    """Closed forms, up to the first fraction: any after it are that fraction in disguise, or less likely."""
    forms = closed_forms(value, tolerance)
    return forms[: next((index + 1 for index, each in enumerate(forms) if each.op == "num"), len(forms))]


def places(value: Fraction) -> int:
    """After the decimal point; 0 for a fraction that has no such form."""
    return next((count for count in range(16) if (value * 10**count).denominator == 1), 0)


def size_of(term: Term) -> float:
    return float(term.value) if term.op == "num" else float(evaluate(term, {}, {})[0][0])


def intricacy(term: Term) -> float:
    """Roughly the digits that it takes to write a constant."""
    if term.op == "num":
        return length(abs(term.value))
    return sum(length(abs(part.value)) if part.op == "num" else 0.3 if part.args else 0.6 for part in subterms(term))


def _valued(term: Term, edges: list[float]) -> Value:
    size = size_of(term)
    past = min((abs(math.log((abs(size) + 1e-3) / (abs(edge) + 1e-3))) for edge in edges), default=0.0)
    past += 2 * all(size * edge < 0 and abs(edge) > 1e-3 for edge in edges) * bool(edges)
    return Value(term, size, bool(edges) and past < 2e-3, past)


def _last(fits: np.ndarray, index: int, way: int) -> Iterator[int]:
    while 0 <= index + way < len(fits):
        if not fits[index + way]:
            yield index
            return
        index += way


def _margins(goal: Term, values: Array, points: Points) -> Array:
    """A row for each value."""
    found = margin(goal, {**points, VALUE: values[:, None]}, {})
    return np.broadcast_to(found, (len(values), found.shape[-1]))


def _fits(margins: Array, tolerance: float = LENIENCY) -> np.ndarray:
    valueless = np.isnan(margins).sum(axis=1) > 0.6 * margins.shape[1]
    return np.asarray(~(margins < -tolerance).any(axis=1) & ~valueless)


def _edge(goal: Term, outside: float, inside: float, points: Points) -> float:
    for _ in range(_ROUNDS):
        if goal.variables - {VALUE}:  # otherwise every point gives the same
            points = only(points, _margins(goal, np.array([outside]), points)[0] < -TOLERANCE)
        values = outside + (inside - outside) * _ZOOM
        first = int(_fits(_margins(goal, values, points), TOLERANCE).argmax())
        if not first:
            break
        outside, inside = values[first - 1], values[first]
    return float(inside)


def _beyond(edge: float, upwards: bool, old: Fraction) -> Iterator[Term]:
    """Short numbers at the edge or a little past it. Samples put the edge short of where it really is."""
    if not 1e-9 < abs(edge) < 1e15:
        return
    yield from forms_near(edge, 1e-8)[:2]
    rough = forms_near(edge * (1 + (2e-4 if upwards == (edge > 0) else -2e-4)), 2.01e-4)[:1]
    yield from (each for each in rough if intricacy(each) < 1.6)
    exact, way = Fraction(edge), 1 if upwards else -1
    start = exact - way * abs(exact) / 10**9
    for reach in (4, 20, 200):
        yield num(simplest_between(*sorted((start, exact + way * abs(exact) / reach))))
    for step in (
        Fraction(1),
        Fraction(1, 10 ** places(old)),
        *(Fraction(10) ** (decade(exact) - digits) for digits in range(5)),
    ):
        yield num(way * math.ceil(way * start / step) * step)


def _isolated(goal: Term, values: Array, margins: Array, few: Points, many: Points) -> Iterator[Value]:
    """The one value that works, as in an equation, if it is not on the grid."""
    for round_ in range(_ROUNDS + 3):
        shortfall = np.nan_to_num(np.minimum(margins, 0), nan=-1).sum(axis=1)
        best = int(shortfall.argmax())
        centre, low, high = values[best], values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)]
        if round_ == 2 and shortfall[best] < 0.5 * shortfall.min():  # a floor above zero, not a root
            return
        values = low + (high - low) * _ZOOM
        margins = _margins(goal, values, few)
    whole = (
        [num(round(Fraction(centre), places(Fraction(centre).limit_denominator(10**6))))] if abs(centre) < 1e15 else []
    )
    for term in dict.fromkeys([*forms_near(float(centre), 1e-8)[:2], *whole]):
        if _fits(_margins(goal, np.array([size_of(term)]), many))[0]:
            yield Value(term, size_of(term), True, 0.0)
