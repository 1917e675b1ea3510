"""Numbers as a person would write them: simple fractions, round decimals and closed forms."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from checker.terms import PI, E, Term, make, num

_TEN = Fraction(10)


def decade(value: Fraction) -> int:
    """The power of ten at or just below a number that is not zero."""
    return math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator) + 1e-12)


def rounded(value: Fraction, digits: int) -> Fraction:
    """To so many significant digits."""
    step = _TEN ** (decade(value) + 1 - digits) if value else 1
    return round(value / step) * Fraction(step)


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest denominator from `low` to `high`."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -simplest_between(-high, -low)
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()  # the ends are a/b and c/d
    while (whole := -(-a // b)) * d > c:
        whole -= 1
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(whole * top + last_top, whole * bottom + last_bottom)


def simplest_near(value: Fraction, tolerance: Fraction) -> Fraction:
    """The shortest fraction or round decimal within the tolerance."""
    if abs(value) <= tolerance or not tolerance:
        return Fraction(0) if tolerance else value
    decimal = rounded(value, max(1, decade(value) - decade(tolerance) + 1))
    coarser = rounded(value, max(1, decade(value) - decade(tolerance)))
    options = [decimal, coarser, simplest_between(value - tolerance, value + tolerance)]
    return min((each for each in options if abs(each - value) <= tolerance), key=length, default=value)


def length(value: Fraction) -> float:
    """How hard a number is to take in; roughly its count of digits."""
    return min(cost for cost, _ in _spellings(value))


def written(value: Fraction) -> Term:
    """The shortest of 1/8, 3*10**(-40) and 1 - 10**(-12)."""
    return min(_spellings(value), key=lambda spelling: spelling[0])[1]()


def _spellings(value: Fraction, offset: bool = True) -> Iterator[tuple[float, Callable[[], Term]]]:
    top, bottom = abs(value.numerator), value.denominator
    minus = 0.35 * (value < 0)
    cost = math.log10(1 + top) + 1.1 * math.log10(bottom)
    yield cost + minus, lambda: num(value)
    if cost < 1:
        return
    fives, twos = _multiplicity(5, bottom), (bottom & -bottom).bit_length() - 1
    if bottom == 5**fives << twos:
        power = -max(fives, twos) if bottom > 1 else min(_multiplicity(5, top), (top & -top).bit_length() - 1)
        digits = int(value / _TEN**power)

        def decimal() -> Term:
            ten = num(10) ** num(power)
            if abs(power) < 5:
                return num(value)
            if abs(digits) > 9 and power < 0:
                return digits / num(10) ** num(-power)
            return ten if digits == 1 else -ten if digits == -1 else digits * ten

        yield 0.7 + minus + math.log10(abs(digits)) + math.log10(1 + abs(power)), decimal
    base = Fraction(round(value * 12), 12)
    if offset and base and 0 < abs(value - base) < Fraction(1, 10_000):
        cost, rest = min(_spellings(abs(value - base), False), key=lambda spelling: spelling[0])
        yield length(base) + cost + 0.3, lambda: make("+" if value > base else "-", num(base), rest())


def _multiplicity(prime: int, number: int) -> int:
    count = 0
    while number % prime == 0:
        number, count = number // prime, count + 1
    return count


def closed_forms(value: float, tolerance: float) -> list[Term]:
    """Short exact expressions within a relative tolerance of the value, the likeliest first."""
    if not 1e-12 < abs(value) < 1e12:
        return [num(0)] if abs(value) < 1 else []
    size, found = abs(value), []
    for penalty, inverse, build in _SHAPES:
        try:
            ends = sorted(Fraction(inverse(size * (1 + side * tolerance))) for side in (-1, 1))
        except OverflowError:
            continue
        ratio = simplest_between(*ends)
        cost = penalty + math.log10(max(1, abs(ratio.numerator)) * ratio.denominator)
        # A form with as many digits as the tolerance allows would match any number.
        if ratio and cost < -0.62 * math.log10(max(tolerance, 1e-10)):
            found.append((cost, build(ratio) if value > 0 else negated(build(ratio))))
    return list(dict.fromkeys(term for _, term in sorted(found, key=lambda each: each[0])))


def negated(term: Term) -> Term:
    return num(-term.value) if term.op == "num" else -term


def multiple(ratio: Fraction, unit: Term) -> Term:
    """`ratio` times the unit, as in 3*pi/4."""
    top = unit if ratio.numerator == 1 else ratio.numerator * unit
    return top if ratio.denominator == 1 else top / ratio.denominator


def _over(ratio: Fraction, unit: Term) -> Term:
    return ratio.numerator / (unit if ratio.denominator == 1 else ratio.denominator * unit)


def _square_root(ratio: Fraction) -> Term:
    """As 2*sqrt(2) or 1/sqrt(3)."""
    inside, outside = ratio.numerator * ratio.denominator, Fraction(1, ratio.denominator)
    for factor in range(2, math.isqrt(inside) + 1):
        while inside % factor**2 == 0:
            inside, outside = inside // factor**2, outside * factor
    root = make("sqrt", num(inside))
    if inside == 1:
        return num(outside)
    return _over(outside * inside, root) if outside.denominator % inside == 0 else multiple(outside, root)


_LOG_2 = make("log", num(2))
_SHAPES: tuple[tuple[float, Callable[[float], float], Callable[[Fraction], Term]], ...] = (
    (0.0, lambda x: x, num),
    (0.3, lambda x: x * x, _square_root),
    (0.8, lambda x: x / math.e, lambda ratio: multiple(ratio, E)),
    (0.8, lambda x: x * math.e, lambda ratio: _over(ratio, E)),
    (0.8, lambda x: x / math.pi, lambda ratio: multiple(ratio, PI)),
    (0.9, lambda x: x * math.pi, lambda ratio: _over(ratio, PI)),
    (1.0, lambda x: x / math.log(2), lambda ratio: multiple(ratio, _LOG_2)),
    (1.0, lambda x: x * math.log(2), lambda ratio: _over(ratio, _LOG_2)),
    (1.0, math.log, lambda ratio: make("exp", num(ratio))),
    (1.1, lambda x: math.exp(min(x, 50)), lambda ratio: make("log", num(ratio))),
    (1.2, lambda x: x**3, lambda ratio: num(ratio) ** Fraction(1, 3)),
    (1.4, lambda x: x - math.e, lambda ratio: E + ratio if ratio > 0 else E - (-ratio)),
    (1.5, lambda x: x * x / math.pi, lambda ratio: make("sqrt", multiple(ratio, PI))),
    (1.5, lambda x: x * x * math.pi, lambda ratio: make("sqrt", _over(ratio, PI))),
)
