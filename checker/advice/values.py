"""The two sides' values at a witness, for the reader. The verdict never depends on them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from flint import arb, ctx

from checker.kernel.scalar.interval import Interval, enclose
from checker.kernel.witness import value_of
from checker.results.result import Value
from checker.terms import RELATIONS, Term, show, substitute

_PRECISIONS = (128, 1024, 8192)
_DIGITS = (4, 6, 8, 12, 18, 26, 36, 60)


def side_values(goal: Term, point: Mapping[Term, Term]) -> tuple[Value | None, Value | None] | None:
    """Rounded to as few digits as tell them apart."""
    if goal.op not in RELATIONS:
        return None
    sides = [value_of(substitute(side, point)) for side in goal.args]
    for precision in _PRECISIONS:
        left, right = (enclose(side, {}, precision) if side else None for side in sides)
        if left and right and all(map(_narrow, (left, right))) and (left.high < right.low or right.high < left.low):
            break
    with ctx.workprec(precision):
        for digits in _DIGITS:
            rounded = [bounds and _rounded(bounds, digits) for bounds in (left, right)]
            if rounded[0] != rounded[1]:
                break
        else:
            rounded = [bounds and _rounded(bounds, _DIGITS[0]) for bounds in (left, right)]
    first, second = map(_value, sides, rounded)
    if first and second and first.exact != second.exact:  # 1.037 is easier than 1037/1000 to set against 1.03702
        first, second = map(_in_decimals, (first, second))
    return first, second


def _in_decimals(value: Value) -> Value:
    number = Fraction(value.text) if value.exact else None
    if number is None or 10**6 % number.denominator:
        return value
    return Value(f"{Decimal(number.numerator) / number.denominator:f}", exact=True)


def _narrow(bounds: Interval) -> bool:
    return bool((bounds.high - bounds.low) * 10**20 <= abs(bounds.high))


def _rounded(bounds: Interval, digits: int) -> str | None:
    if bounds.low <= 0 <= bounds.high and bounds.high - bounds.low < arb(10) ** -100:
        return "0"
    return str(bounds.high.str(digits, radius=False)) if bounds.high.is_finite() and _narrow(bounds) else None


def _value(side: Term | None, rounded: str | None) -> Value | None:
    if side is None:
        return None
    if side.op == "num" and abs(side.value.numerator) < 10**9 and side.value.denominator < 10**4:
        return Value(show(side), exact=True)
    return Value(re.sub(r"(\.\d+?)0+(?=e|$)", r"\1", rounded or "?"), exact=False)
