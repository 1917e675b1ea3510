"""Certified bounds of a core term on a box.

Arb is only ever applied to exact endpoints, and each function's monotonicity says which endpoints
matter: a wide ball would lose signs. Endpoints are exact, so comparing two of them always decides.
Every ball becomes an endpoint through `_below` or `_above`, so no `nan` can spread.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb, ctx, fmpq

from checker.terms import PI, VARIABLE_OPS, Term

MAX_EXACT_EXPONENT = 1 << 20  # of two, in an endpoint that is turned into a fraction


class Interval(NamedTuple):
    """The real numbers from `low` to `high`, both exact. An infinite endpoint means that there is no bound."""

    low: arb
    high: arb


class _NotShownDefined(Exception):
    """Some point of the box may give the term no value."""


_ZERO, _ONE, _INFINITY, _MINUS_INFINITY = arb(0), arb(1), arb.pos_inf(), arb.neg_inf()
REALS = Interval(_MINUS_INFINITY, _INFINITY)
_NONNEGATIVE, _UNIT = Interval(_ZERO, _INFINITY), Interval(arb(-1), _ONE)
_LEAVES = VARIABLE_OPS | {"num", "pi"}


def enclose(term: Term, box: Mapping[Term, Interval], precision: int = 64) -> Interval | None:
    """Bounds on the term, which then has a value at every real point of the box; None if that is not shown.

    The box may bind any part of the term, which is then not looked into. Other variables are unbounded.
    """
    known: dict[Term, Interval] = {}

    def visit(part: Term) -> Interval:
        found = known.get(part)
        if found is None:
            if part in box:
                low, high = found = box[part]
                _require(low.is_exact() and high.is_exact() and low <= high)
                _require(low < _INFINITY and high > _MINUS_INFINITY)
            elif part.op == "*" and part.args[0] is part.args[1]:
                size = _absolute(visit(part.args[0]))
                found = _multiply(size, size)
            elif part.op in _LEAVES:
                found = REALS if part.variables else _constant(part, precision)
            else:
                found = _OPERATIONS[part.op](*[visit(arg) for arg in part.args])
            known[part] = found
        return found

    with ctx.workprec(precision):
        try:
            return visit(term)
        except _NotShownDefined:
            return None


def interval_of(low: Fraction | None, high: Fraction | None, precision: int = 64) -> Interval:
    """An interval that holds all from `low` to `high`, where None is no bound. Dyadic endpoints are kept exactly."""
    with ctx.workprec(precision):
        return Interval(
            _MINUS_INFINITY if low is None else _rounded(low, _below),
            _INFINITY if high is None else _rounded(high, _above),
        )


def exact(endpoint: arb) -> Fraction | None:
    """An endpoint's value, unless it is infinite or too long to write out."""
    if not endpoint.is_finite():
        return None
    mantissa, exponent = map(int, endpoint.man_exp())
    return mantissa * Fraction(2) ** exponent if abs(exponent) <= MAX_EXACT_EXPONENT else None


def _require(condition: bool) -> None:
    if not condition:
        raise _NotShownDefined


def _below(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else _MINUS_INFINITY


def _above(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else _INFINITY


def _around(ball: arb) -> Interval:
    return Interval(_below(ball), _above(ball))


def _rounded(value: Fraction, outward: Callable[[arb], arb]) -> arb:
    if value.denominator.bit_count() == 1:
        with ctx.workprec(max(2, value.numerator.bit_length())):
            return outward(arb(value.numerator) / arb(value.denominator))
    return outward(arb(fmpq(value.numerator, value.denominator)))


@lru_cache(maxsize=4096)
def _constant(term: Term, precision: int) -> Interval:
    return _around(arb.pi()) if term is PI else interval_of(term.value, term.value, precision)


def _negate(x: Interval) -> Interval:
    return Interval(x.high.neg(exact=True), x.low.neg(exact=True))


def _absolute(x: Interval) -> Interval:
    if x.low >= _ZERO:
        return x
    return _negate(x) if x.high <= _ZERO else Interval(_ZERO, max(x.high, x.low.neg(exact=True)))


def _add(x: Interval, y: Interval) -> Interval:
    return Interval(_below(x.low + y.low), _above(x.high + y.high))


def _times(a: arb, b: arb) -> arb:
    return _ZERO if a.is_zero() or b.is_zero() else a * b  # an infinite endpoint stands for finite numbers


def _multiply(x: Interval, y: Interval) -> Interval:
    if x.low >= _ZERO:
        low = _times(x.low if y.low >= _ZERO else x.high, y.low)
        return Interval(_below(low), _above(_times(x.high if y.high >= _ZERO else x.low, y.high)))
    if x.high <= _ZERO:
        return _negate(_multiply(_negate(x), y))
    return _hull(_multiply(Interval(x.low, _ZERO), y), _multiply(Interval(_ZERO, x.high), y))


def _divide(x: Interval, y: Interval) -> Interval:
    if y.high < _ZERO:
        return _divide(_negate(x), _negate(y))
    _require(y.low > _ZERO)
    under_low, under_high = y.high if x.low >= _ZERO else y.low, y.low if x.high >= _ZERO else y.high
    return Interval(
        _below(x.low / under_low) if under_low.is_finite() else _ZERO,
        _above(x.high / under_high) if under_high.is_finite() else _ZERO,
    )


def _hull(*parts: Interval) -> Interval:
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def _increasing(function: Callable[[arb], arb], x: Interval, image: Interval = REALS) -> Interval:
    low = max(image.low, _below(function(x.low))) if x.low.is_finite() else image.low
    return Interval(low, min(image.high, _above(function(x.high))) if x.high.is_finite() else image.high)


def _exp(x: Interval) -> Interval:
    reach = arb(1 << ctx.prec)  # Arb gives up on huge arguments; widening towards 0 keeps the inner bound useful
    low, high = _increasing(arb.exp, Interval(min(x.low, reach), max(x.high, reach.neg(exact=True))), _NONNEGATIVE)
    return Interval(max(low, _ONE) if x.low >= _ZERO else low, min(high, _ONE) if x.high <= _ZERO else high)


def _log(x: Interval) -> Interval:
    _require(x.low > _ZERO)
    return _increasing(arb.log, x)


def _power(base: Interval, exponent: Interval) -> Interval:
    if base.low >= _ZERO:  # monotone in each argument while the other is fixed, so the extremes are at corners
        _require(base.low > _ZERO or exponent.low >= _ZERO)
        bases, exponents = (x[:1] if x.low == x.high else x for x in (base, exponent))
        return _hull(*[_corner(b, e) for b in bases for e in exponents])
    _require(exponent.low == exponent.high and exponent.low.is_integer())
    if exponent.low.is_zero() or exponent.low.man_exp()[1] > 0:  # even, as Arb's mantissas are odd
        return _power(_absolute(base), exponent)
    negative = _negate(_power(_negate(Interval(base.low, min(base.high, _ZERO))), exponent))
    return negative if base.high <= _ZERO else _hull(negative, _power(Interval(_ZERO, base.high), exponent))


def _corner(base: arb, exponent: arb) -> Interval:
    """A power of endpoints, or its limit. Some corner of every box is finite, so a hull never starts at infinity."""
    if exponent.is_zero() or base == _ONE:
        return Interval(_ONE, _ONE)
    grows = (base > _ONE) == (exponent > _ZERO)
    if base.is_zero() or not base.is_finite() or not exponent.is_finite():
        return Interval(_INFINITY, _INFINITY) if grows else Interval(_ZERO, _ZERO)
    low, high = _around(base**exponent)
    if not low > _ZERO:
        return _exp(_multiply(Interval(exponent, exponent), _log(Interval(base, base))))
    return Interval(max(low, _ONE), high) if grows else Interval(low, min(high, _ONE))


def _half_turns(x: Interval, shift: float) -> range:
    """Includes every k with (k + shift)*pi in x, or else two neighbouring integers."""
    low, high = _below(x.low / arb.pi() - arb(shift)), _above(x.high / arb.pi() - arb(shift))
    if not high - low < 2:
        return range(2)
    return range(int(_below(low.ceil()).fmpz()), int(_above(high.floor()).fmpz()) + 1)


def _wave(function: Callable[[arb], arb], x: Interval, shift: float) -> Interval:
    """Sine or cosine: monotone except at (k + shift)*pi, where it is 1 for even k and -1 for odd k."""
    parities = {k % 2 for k in _half_turns(x, shift)}
    if len(parities) == 2:
        return _UNIT
    low, high = _hull(_around(function(x.low)), _around(function(x.high)))
    return Interval(_UNIT.low if 1 in parities else max(low, _UNIT.low), _ONE if 0 in parities else min(high, _ONE))


def _right_angles() -> Interval:
    return Interval(_below(-arb.pi() / 2), _above(arb.pi() / 2))


def _asin(x: Interval) -> Interval:
    _require(x.low >= _UNIT.low and x.high <= _ONE)
    return _increasing(arb.asin, x, _right_angles())


def _natural(x: Interval) -> arb:
    _require(x.low == x.high and x.low >= _ZERO and x.low.is_integer())
    return x.low


def _factorial(x: Interval) -> Interval:
    low, high = _around((_natural(x) + 1).gamma())
    return Interval(max(low, x.low, _ONE), high)


def _binomial(top: Interval, bottom: Interval) -> Interval:
    n, k = _natural(top), _natural(bottom)
    if k > n:
        return Interval(_ZERO, _ZERO)
    low, high = _around((n + 1).gamma() / ((k + 1).gamma() * (n - k + 1).gamma()))
    return Interval(max(low, _ONE), high)


_OPERATIONS: Mapping[str, Callable[..., Interval]] = {
    "+": _add,
    "-": lambda x, y: _add(x, _negate(y)),
    "*": _multiply,
    "/": _divide,
    "**": _power,
    "neg": _negate,
    "Abs": _absolute,
    "exp": _exp,
    "log": _log,
    "Min": lambda x, y: Interval(min(x.low, y.low), min(x.high, y.high)),
    "Max": lambda x, y: Interval(max(x.low, y.low), max(x.high, y.high)),
    "floor": lambda x: _increasing(arb.floor, x),
    "factorial": _factorial,
    "binomial": _binomial,
    "sin": lambda x: _wave(arb.sin, x, 0.5),
    "cos": lambda x: _wave(arb.cos, x, 0),
    "asin": _asin,
    "atan": lambda x: _increasing(arb.atan, x, _right_angles()),
}
