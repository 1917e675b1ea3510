"""Terms at many points at once, in floating point. Floats only ever propose; the kernel decides.

`evaluate` carries a bound on its own error, so that a violation can be told from rounding, cancellation
and underflow. Small multiples of 1/1024 are taken for exact, and arithmetic on them has no error. Any
other coordinate stands for a number within a few units in its last place.
"""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checker.terms import RELATIONS, Term

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Points = Mapping[Term, Array]  # arrays of one shape; a key may be any term, which is then not looked into
Estimate = tuple[Array, Array]  # values, and bounds on their absolute errors
Cache = dict[Term, Any]  # belongs to one set of points

EPSILON = 2.0**-50
_UNDERFLOW = 1e-300
_ROUNDER = 1.5 * 2.0**42  # adding it rounds to a multiple of 1/1024
_LARGEST_EXACT = 2.0**24


def evaluate(term: Term, points: Points, cache: Cache) -> Estimate:
    """Values, NaN where undefined or overflowed, and their errors, which may be infinite or NaN. Do not alter them."""
    found: Estimate | None = cache.get(term)
    if found is None:
        with np.errstate(all="ignore"):
            return _estimate(term, points, cache)
    return found


def truth(condition: Term, points: Points, cache: Cache) -> tuple[Mask, Mask]:
    """Where the condition surely holds, and where it surely fails. Where it has no value it does neither."""
    with np.errstate(all="ignore"):
        return _truth(condition, points, cache)[:2]


def approximate(term: Term, points: Points, cache: Cache) -> Array:
    """Values alone, several times faster; a constant gives a scalar. Needs a cache of its own and `np.errstate`."""
    found: Array | None = cache.get(term)
    if found is None:
        if term in points:
            found = points[term]
        elif term.args:
            found = _VALUES[term.op](*[approximate(arg, points, cache) for arg in term.args])
        else:
            found = _constant(term)[0]
        cache[term] = found
    return found


def _estimate(term: Term, points: Points, cache: Cache) -> Estimate:
    found: Estimate | None = cache.get(term)
    if found is None:
        if term in points:
            found = _rounded(points[term], np.zeros(points[term].shape))
        elif term.args:
            args = [_estimate(arg, points, cache) for arg in term.args]
            rule = _ESTIMATES.get(term.op)
            found = rule(*args) if rule else _smooth(term.op, args[0])
        else:
            shape = next(iter(points.values())).shape if points else 1
            value, error = _constant(term)
            found = np.full(shape, value), np.full(shape, error)
        cache[term] = found
    return found


def _truth(condition: Term, points: Points, cache: Cache) -> tuple[Mask, Mask, Mask]:
    """Surely true, surely false, and has a value."""
    found: tuple[Mask, Mask, Mask] | None = cache.get(condition)
    if found is not None:
        return found
    op = condition.op
    if op in RELATIONS:
        (left, left_error), (right, right_error) = (_estimate(side, points, cache) for side in condition.args)
        gap, error = right - left if op[0] != ">" else left - right, left_error + right_error
        if op in ("==", "!="):
            apart, same = abs(gap) > error, abs(gap) + error == 0
            true, false = (same, apart) if op == "==" else (apart, same)
        else:
            true, false = (gap > error, gap <= -error) if op in ("<", ">") else (gap >= error, gap < -error)
        defined = gap == gap
    elif op == "not":
        false, true, defined = _truth(condition.args[0], points, cache)
    else:  # `or` is `and` with true and false exchanged
        true = defined = np.ones(next(iter(points.values())).shape if points else 1, dtype=bool)
        false = ~true
        for part in condition.args:
            yes, no, has_value = _truth(part, points, cache)
            yes, no = (no, yes) if op == "or" else (yes, no)
            defined = defined & (has_value if op == "chain" else has_value | false)
            true, false = true & yes, (false | no) & defined
        true, false = (false, true) if op == "or" else (true, false)
    cache[condition] = true, false, defined
    return true, false, defined


@lru_cache(maxsize=4096)
def _constant(term: Term) -> tuple[Any, float]:
    if term.op != "num":
        return np.float64({"pi": math.pi, "E": math.e}[term.op]), 4 * EPSILON
    if abs(term.value) > 1e308:
        return np.float64("nan"), math.nan
    exact = 1024 % term.value.denominator == 0 and abs(term.value) <= _LARGEST_EXACT
    return np.float64(float(term.value)), 0.0 if exact else abs(float(term.value)) * EPSILON + _UNDERFLOW


def _rounded(value: Array, error: Array) -> Estimate:
    """Add the error of one arithmetic operation."""
    size = abs(value)
    inexact = (error != 0) | ((value + _ROUNDER) - _ROUNDER != value) | (size > _LARGEST_EXACT)
    return value + (size - size), error + size * EPSILON * inexact  # inf - inf turns overflow into NaN


def _multiply(x: Estimate, y: Estimate) -> Estimate:
    (a, a_error), (b, b_error) = x, y
    a_size, b_reach = abs(a), abs(b) + b_error
    underflow = np.minimum(np.minimum(a_size + a_error, b_reach), np.minimum(a_error + b_error, _UNDERFLOW))
    return _rounded(a * b, a_size * b_error + b_reach * a_error + underflow)


def _divide(x: Estimate, y: Estimate) -> Estimate:
    (a, a_error), (b, b_error) = x, y
    value = a / b
    underflow = np.minimum(abs(a) + a_error, np.minimum(a_error + b_error, _UNDERFLOW))
    return _rounded(value, (a_error + abs(value) * b_error) / np.maximum(abs(b) - b_error, 0) + underflow)


def _sqrt(x: Estimate) -> Estimate:
    a, error = x
    value = np.sqrt(np.where(a >= -error, np.maximum(a, 0), np.nan))  # rounding may step just over the edge
    return _rounded(value, np.fmin(error / value, np.sqrt(error)))


def _power(x: Estimate, y: Estimate) -> Estimate:
    (a, a_error), (b, b_error) = x, y
    value, size = _plain_power(a, b), abs(a)
    drift = -np.log1p(-a_error / size)  # of log|a|
    error = abs(value) * np.expm1(abs(b) * drift + b_error * (abs(np.log(size)) + drift))
    error += _UNDERFLOW * (abs(value) < _UNDERFLOW)
    near_zero = size <= a_error
    if near_zero.any():
        reach = size + a_error
        edge = np.where(b > b_error, 2 * np.maximum(reach ** (b - b_error), reach ** (b + b_error)), np.inf)
        edge = np.where((b == 0) & (b_error == 0), 0, edge + np.minimum(reach, _UNDERFLOW))
        error = np.where(near_zero, edge, error)
    return _rounded(value, error)


def _plain_power(a: Array, b: Array) -> Array:
    return a**b + 0 * (a + b)  # NumPy makes 1 of nan**0 and 1**nan


def _log(x: Estimate, base: Estimate | None = None) -> Estimate:
    return _smooth("log", x) if base is None else _divide(_smooth("log", x), _smooth("log", base))


def _plain_log(a: Array, base: Array | None = None) -> Array:
    value: Array = np.log(a) if base is None else np.log(a) / _plain_log(base)
    return value + 0 * value


def _smooth(op: str, x: Estimate) -> Estimate:
    a, error = x
    value = _VALUES[op](a)
    size = abs(value)
    match op:
        case "exp":
            spread = np.exp(a + error) * -np.expm1(-error)
        case "log":
            spread = -np.log1p(-np.minimum(error / a, 1))
        case "sinh" | "cosh":
            spread = np.cosh(a) * np.expm1(error)
        case "tan":
            spread = error / np.maximum(abs(np.cos(a)) - error, 0) ** 2
        case "atan" | "tanh":
            spread = error / (1 + np.maximum(abs(a) - error, 0) ** 2)
        case "sin" | "cos":
            spread = np.minimum(error, 2)
        case _:
            raise ValueError(f"no bound is known on the error of {op}")
    inexact = (a != (op == "log")) | (error != 0)
    return value + (size - size), spread + (size * EPSILON + _UNDERFLOW) * inexact


def _arc(op: str, x: Estimate) -> Estimate:
    """Arcsine or arccosine, whose slopes are unbounded at the ends."""
    a, error = x
    value = _VALUES[op](np.where(abs(a) - error <= 1, np.clip(a, -1, 1), np.nan))  # as in `_sqrt`
    steepest = 1 / np.sqrt(np.maximum(1 - (abs(a) + error) ** 2, 0))
    spread = np.fmin(error * steepest, np.pi * np.sqrt(error))
    return value, spread + (abs(value) * EPSILON + _UNDERFLOW) * ((a != (op == "acos")) | (error != 0))


def _extreme(pick: Callable[[Array, Array], Array], args: tuple[Estimate, ...]) -> Estimate:
    value = reduce(pick, [a for a, _ in args])
    return value, reduce(np.maximum, [np.where(abs(a - value) > 2 * error, 0, error) for a, error in args])


def _stepped(step: Callable[[Array], Array], x: Estimate) -> Estimate:
    a, error = x
    return _rounded(step(a), step(a + error) - step(a - error))


def _log_factorial(n: Array) -> Array:
    table = _LOG_FACTORIALS[np.fmax(np.fmin(n, len(_LOG_FACTORIALS) - 1), 0).astype(int)]
    stirling = n * (np.log(n) - 1) + np.log(2 * np.pi * n) / 2 + 1 / (12 * n) - 1 / (360 * n**3)
    return np.where((n >= 0) & (n == np.floor(n)), np.where(n < len(_LOG_FACTORIALS), table, stirling), np.nan)


def _plain_binomial(n: Array, k: Array) -> Array:
    value = np.exp(_log_factorial(n) - _log_factorial(k) - _log_factorial(abs(n - k)))
    return np.where(k > n, 0 * (_log_factorial(n) + _log_factorial(k)), np.rint(value))


def _counting(op: str, *args: Estimate) -> Estimate:
    value = _VALUES[op](*[a for a, _ in args])
    error = value * (4 * EPSILON * _log_factorial(args[0][0]) + sum(1000 * error for _, error in args))
    return _rounded(value, np.where(error < 0.25, 0, error))


_LOG_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(512)])
_VALUES: Mapping[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: a / b + 0 / b,
    "**": _plain_power,
    "neg": np.negative,
    "Abs": np.abs,
    "log": _plain_log,
    "Min": lambda *args: reduce(np.minimum, args),
    "Max": lambda *args: reduce(np.maximum, args),
    "ceiling": np.ceil,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "factorial": lambda n: np.rint(np.exp(_log_factorial(n))),
    "binomial": _plain_binomial,
    **{name: getattr(np, name) for name in ("sqrt", "exp", "floor", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
_ESTIMATES: Mapping[str, Callable[..., Estimate]] = {
    "+": lambda x, y: _rounded(x[0] + y[0], x[1] + y[1]),
    "-": lambda x, y: _rounded(x[0] - y[0], x[1] + y[1]),
    "*": _multiply,
    "/": _divide,
    "**": _power,
    "neg": lambda x: (-x[0], x[1]),
    "Abs": lambda x: (abs(x[0]), x[1]),
    "sqrt": _sqrt,
    "log": _log,
    "asin": lambda x: _arc("asin", x),
    "acos": lambda x: _arc("acos", x),
    "Min": lambda *args: _extreme(np.minimum, args),
    "Max": lambda *args: _extreme(np.maximum, args),
    "floor": lambda x: _stepped(np.floor, x),
    "ceiling": lambda x: _stepped(np.ceil, x),
    "factorial": lambda n: _counting("factorial", n),
    "binomial": lambda n, k: _counting("binomial", n, k),
}
