"""From a failing point to the simplest one near it that still fails."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from checker.search.refute.numbers import decade, length, rounded, simplest_near
from checker.search.refute.placing import Placed, Target, middle, place, point_of
from checker.terms import Term

_FAVOURITES = [
    *map(Fraction, (0, 1, 2, -1, 3, 4, -2, 10, 5, 8, 16, 100)),
    *map(Fraction, ("1/2", "1/4", "1/10", "-1/2", "3/4", "3/2", "1/16", "9/10")),
]
_DECADES = (2, 3, 4, 6, 9, 12, 20, 30, 50, 100, 200, 500, 1000)
_DIGITS = (1, 2, 3, 4, 6, 9, 13, 20, 30)
_PASSES = 3


def shrink(placed: Placed, fails: Callable[[Placed], bool]) -> Placed:
    """Simplify all coordinates at once, then each group of equal ones, then each alone, while `fails` holds."""
    best = _cost(placed)

    def improves(changes: dict[Term, Target]) -> bool:
        nonlocal placed, best
        trial = place(placed.stages, {**placed.targets, **changes})
        if trial is None or trial.choices == placed.choices or not fails(trial) or (cost := _cost(trial)) >= best:
            return False
        placed, best = trial, cost
        return True

    numbers = {variable: target for variable, target in placed.targets.items() if isinstance(target, Fraction)}
    # Each `any` stops at the first change that is kept.
    any(improves({x: simplest_near(v, abs(v) / 10**digits) for x, v in numbers.items()}) for digits in _DIGITS)
    for _ in range(_PASSES):
        before = best
        for variable in placed.choices:
            value = middle(placed.balls[variable])
            if value is None:
                continue
            equals = [x for x in placed.choices if placed.choices[x] == placed.choices[variable]]
            groups = [equals, [variable]] if equals[1:] and equals[0] is variable else [[variable]]
            limit = _length(point_of(placed)[variable], placed.choices[variable])
            options = [each for each in _simpler(value, limit) if variable.op == "real" or each.denominator == 1]
            any(improves(dict.fromkeys(group, option)) for option in options for group in groups)
        if best == before:
            break
    return placed


def _cost(placed: Placed) -> float:
    return sum(_length(term, placed.choices[variable]) for variable, term in point_of(placed).items())


def _length(term: Term, choice: Fraction | Term) -> float:
    if isinstance(choice, Fraction) or term.op == "num":
        return length(choice if isinstance(choice, Fraction) else term.value)
    return 2 + sum(_length(arg, arg) for arg in term.args)


@lru_cache(maxsize=256)  # most values are soon small integers
def _simpler(value: Fraction, limit: float) -> list[Fraction]:
    lengths = {option: length(option) for option in _options(value)}
    return sorted((option for option in lengths if lengths[option] < limit), key=lambda option: lengths[option])


def _options(value: Fraction) -> Iterator[Fraction]:
    yield from _FAVOURITES
    for base in dict.fromkeys((Fraction(0), Fraction(round(2 * value), 2))):
        offset = value - base
        if offset and (not base or abs(offset) < Fraction(1, 20)):
            sign, scale = (1 if offset > 0 else -1), decade(offset)
            powers = [power if scale > 0 else -power for power in _DECADES if power < abs(scale)] + [scale, scale + 1]
            yield from (base + sign * Fraction(10) ** power for power in powers)
            yield from (base + rounded(offset, digits) for digits in _DIGITS[:3])
    for digits in _DIGITS:
        tolerance = abs(value) / 10**digits
        yield from (simplest_near(value + side * tolerance, tolerance) for side in (-1, 1))
