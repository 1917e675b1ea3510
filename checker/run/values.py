"""The two sides' values at a witness, for the reader. The verdict never depends on them."""

from collections.abc import Mapping
from fractions import Fraction

from flint import arb, ctx

from checker.kernel.interval import Interval, enclose, exact
from checker.model.result import Value
from checker.terms import RELATIONS, Term, num, show, substitute

_PRECISIONS = (128, 1024, 8192)
_DIGITS = (4, 6, 8, 12, 18, 26, 36, 60)


def side_values(goal: Term, point: Mapping[Term, Term]) -> tuple[Value | None, Value | None] | None:
    """Rounded to as few digits as tell them apart."""
    if goal.op not in RELATIONS:
        return None
    sides = [substitute(side, point) for side in goal.args]
    for precision in _PRECISIONS:
        left, right = (enclose(side, {}, precision) for side in sides)
        if left and right and all(map(_narrow, (left, right))) and (left.high < right.low or right.high < left.low):
            break
    with ctx.workprec(precision):
        for digits in _DIGITS:
            rounded = [bounds and _rounded(bounds, digits) for bounds in (left, right)]
            if rounded[0] != rounded[1]:
                break
        else:
            rounded = [bounds and _rounded(bounds, _DIGITS[0]) for bounds in (left, right)]
    values = [_value(side, bounds, text) for side, bounds, text in zip(sides, (left, right), rounded, strict=True)]
    return values[0], values[1]


def _narrow(bounds: Interval) -> bool:
    return bool((bounds.high - bounds.low) * 10**20 <= abs(bounds.high))


def _rounded(bounds: Interval, digits: int) -> str | None:
    if bounds.low <= 0 <= bounds.high and bounds.high - bounds.low < arb(10) ** -100:
        return "0"
    return str(bounds.high.str(digits, radius=False)) if bounds.high.is_finite() and _narrow(bounds) else None


def _value(side: Term, bounds: Interval | None, rounded: str | None) -> Value | None:
    if bounds is None or not rounded:
        return None
    value = exact(bounds.low) if bounds.low == bounds.high else None
    if value is not None and _short(value):
        return Value(show(num(value)), exact=True)
    return Value(rounded, exact=False)


def _short(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) < 10**9
