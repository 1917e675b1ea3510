"""Functions, integrals, series and limits in floating point.

The last two axes of a value are its rows and columns, so a number is 1 by 1. Each binder puts an axis in front.
"""

import math
from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = NDArray[Any]
Along = Callable[[Value], Value]  # the values at some nodes, which run along a new first axis
Estimate = tuple[Value, float]  # with its relative error
MOST_ERROR = 2e-3
TERMS = 160  # of a series; the next factorials overflow
OFFSETS = np.array([-3.0, -2, -1, 1, 2, 3])  # of central differences
_FINE, _COARSE = np.array([-1.0, 9, -45, 45, -9, 1]) / 60, np.array([0.0, 1, -8, 8, -1, 0]) / 12


class Unknown(Exception):
    """It has no value here that can be trusted."""


class Divergent(Unknown):
    """An integral, a series or a limit grows without bound."""


def scalar(number: complex) -> Value:
    return np.full((1, 1), number)


def is_scalar(value: Value) -> bool:
    return value.shape[-2:] == (1, 1)


def turned(value: Value) -> Value:
    return np.swapaxes(value, -1, -2)


def size_of(value: Value) -> float:
    return float(np.abs(value).max())


def _total(value: Value) -> Value:
    return np.asarray(value.sum((-1, -2), keepdims=True))


def added(one: Value, other: Value) -> Value:
    is_zero = any(is_scalar(each) and not each.any() for each in (one, other))
    if one.shape[-2:] != other.shape[-2:] and not is_zero:
        raise Unknown
    return np.asarray(one + other)


def multiplied(one: Value, other: Value) -> Value:
    if is_scalar(one) or is_scalar(other):
        return np.asarray(one * other)
    if one.shape[-1] != other.shape[-2]:
        raise Unknown
    return np.asarray(one @ other)


def _square(value: Value) -> Value:
    if value.shape[-1] != value.shape[-2] or not np.isfinite(value).all():
        raise Unknown
    return value


def power(base: Value, exponent: Value) -> Value:
    if is_scalar(base) and is_scalar(exponent):
        return np.asarray(base**exponent)
    if exponent.size > 1 or not abs(exponent.item()) <= 12:
        raise Unknown
    try:
        if exponent.real.item().is_integer():
            return np.asarray(np.linalg.matrix_power(_square(base), int(exponent.real.item())))
        if not np.allclose(_square(base), turned(base)):
            raise Unknown
        values, vectors = np.linalg.eigh(base)
    except np.linalg.LinAlgError:
        raise Unknown from None
    return np.asarray(vectors * values[..., None, :] ** exponent.item() @ turned(vectors))


def _pointwise(function: Callable[[float], float]) -> Callable[[Value], Value]:
    def guarded(x: float) -> float:
        try:
            return function(x)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    def at_each(value: Value) -> Value:
        if np.iscomplexobj(value) or value.size > 5_000:
            raise Unknown
        return np.array(list(map(guarded, value.ravel().tolist()))).reshape(value.shape)

    return at_each


_gamma = _pointwise(math.gamma)


def _binomial(n: Value, k: Value) -> Value:
    return np.where((k < 0) | (k > n), 0, _gamma(n + 1) / _gamma(k + 1) / _gamma(n - k + 1))


def _inner(one: Value, other: Value) -> Value:
    if one.shape[-2:] != other.shape[-2:]:
        raise Unknown
    return _total(one * other)


def _norm(value: Value, order: float) -> Value:
    if not np.isfinite(value).all():
        raise Unknown
    return np.asarray(np.linalg.norm(value, order, (-2, -1), keepdims=True))


_OF_NUMBERS: Mapping[str, Callable[..., Value]] = {
    **{name: getattr(np, name) for name in "exp sin cos tan sinh cosh tanh sqrt abs floor ceil sign".split()},  # noqa: SIM905
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan")},
    "log": lambda x, base=math.e: np.log(x) / np.log(base),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "cot": lambda x: 1 / np.tan(x),
    "coth": lambda x: 1 / np.tanh(x),
    "max": lambda x, *others: reduce(np.maximum, others, x),
    "min": lambda x, *others: reduce(np.minimum, others, x),
    "step": lambda x: (x.real >= 0) * 1.0,
    "erf": _pointwise(math.erf),
    "gamma": _gamma,
    "digamma": _pointwise(lambda x: (math.lgamma(x + 1e-5) - math.lgamma(x - 1e-5)) / 2e-5),
    "factorial": lambda x: _gamma(x + 1),
    "beta": lambda x, y: _gamma(x) * _gamma(y) / _gamma(x + y),
    "binom": _binomial,
    "normal": lambda x, mean, variance: np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * math.pi * variance),
}
_OF_MATRICES: Mapping[str, Callable[..., Value]] = {
    "trace": lambda x: _total(_square(x) * np.eye(x.shape[-1])),
    "det": lambda x: np.linalg.det(_square(x))[..., None, None],
    "diag": lambda x: x * np.eye(x.shape[-2]),
    "inner": _inner,
    "norm frobenius": lambda x: np.sqrt(_total(abs(x) ** 2)),
    "norm 2": lambda x: np.sqrt(_total(abs(x) ** 2)) if 1 in x.shape[-2:] else _norm(x, 2),
    "norm 1": lambda x: _norm(x, 1),
    "norm oo": lambda x: _norm(x, math.inf),
}
_COUNTS = {
    "log": (1, 2),
    "beta": (2,),
    "normal": (3,),
    "binom": (2,),
    "inner": (2,),
    "max": range(2, 9),
    "min": range(2, 9),
}


def standard(name: str, values: list[Value]) -> Value:
    if name == "abs" and not is_scalar(values[0]):
        name = "norm 2" if values[0].shape[-1] == 1 else "det"
    function = _OF_MATRICES.get(name) or (_OF_NUMBERS.get(name) if all(map(is_scalar, values)) else None)
    is_real = name not in ("floor", "ceil", "binom", "max", "min") or not any(map(np.iscomplexobj, values))
    if function is None or len(values) not in _COUNTS.get(name, (1,)) or not is_real:
        raise Unknown
    return function(*values)


def in_front(nodes: Value, depth: int) -> Value:
    return nodes.reshape(-1, *[1] * (depth + 2))


def _error(value: Value, other: Value, scale: float = 0.0) -> float:
    error = size_of(value - other) / max(size_of(value), scale, 1e-300)
    return error if math.isfinite(error) else math.inf


def slope(values: Value, step: float, depth: int) -> Estimate:
    """From the values at the offsets. The error of the rule of order 6 is a power of that of order 4."""
    fine, coarse = ((values * in_front(each / step, depth)).sum(0) for each in (_FINE, _COARSE))
    return fine, min(_error(fine, coarse, 1e-3 * size_of(values)), 1) ** 1.5


@cache
def _rule(infinite_ends: int, count: int) -> tuple[Value, Value, Value]:
    """The double exponential rule on (0, 1), (0, oo) or (-oo, oo): steps, nodes and weights."""
    steps = np.linspace(-3.6, 3.6, count + 1)
    inner, slope = np.pi / 2 * np.sinh(steps), np.pi / 2 * np.cosh(steps) * (steps[1] - steps[0])
    rules = (
        (1 / (1 + np.exp(-2 * inner)), slope / (2 * np.cosh(inner) ** 2)),
        (np.exp(inner), slope * np.exp(inner)),
        (np.sinh(inner), slope * np.cosh(inner)),
    )
    nodes, weights = rules[infinite_ends]
    return steps, nodes, weights


def integral(along: Along, low: Value, high: Value, depth: int, count: int) -> Estimate:
    if np.iscomplexobj(low) or np.iscomplexobj(high):
        raise Unknown
    is_infinite = [bool(np.isinf(each).any()) for each in (low, high)]
    steps, nodes, weights = (in_front(each, depth) for each in _rule(sum(is_infinite), count))
    if not any(is_infinite):
        nodes, weights = low + (high - low) * nodes, (high - low) * weights
    else:
        weights = weights * np.sign(high - low)
        if not all(is_infinite):
            nodes = high + np.sign(low) * nodes if is_infinite[0] else low + np.sign(high) * nodes
    terms = along(nodes) * weights
    terms = np.where(np.isfinite(terms) | (abs(steps) < 1.5), terms, 0)  # an overflow, or a node rounded to an end
    value, scale = terms.sum(0), size_of(abs(terms).sum(0))
    if (size_of(terms[[0, -1]]) > 1e-3 * scale and scale > 1e6) or (any(is_infinite) and scale > 1e40):
        raise Divergent
    return value, max(_error(value, 2 * terms[::2].sum(0), scale), size_of(terms[[0, -1]]) / max(scale, 1e-300))


def series(terms: Value) -> Estimate:
    """Two partial sums are averaged, for an alternating tail, and then extrapolated, for one like 1/n."""
    late = in_front(np.arange(len(terms)) > 30, terms.ndim - 3)
    sums = np.where(np.isfinite(terms) | ~late, terms, 0).cumsum(0)
    if size_of(terms[29]) > 2 * size_of(terms[19]) > 4 * size_of(terms[9]) and size_of(terms[59]) > size_of(terms[29]):
        raise Divergent
    means = np.array([(sums[TERMS // each - 1] + sums[TERMS // each - 2]) / 2 for each in (8, 4, 2, 1)])
    second, third = means[-2:]
    if (error := _error(third, second)) < 1e-6 and size_of(terms[TERMS - 1]) < 1e-6 * size_of(third):
        return third, error
    if not size_of(terms[TERMS - 2 :]) < 0.7 * size_of(terms[TERMS // 2 - 2 : TERMS // 2]):
        raise Unknown
    means = _extrapolated(means, 2)
    return means[-1], _error(means[-1], means[-2]) / 4


def _extrapolated(values: Value, orders: int) -> Value:
    """Richardson's, for steps that halve."""
    for order in range(1, orders + 1):
        values = (2**order * values[1:] - values[:-1]) / (2**order - 1)
    return values


def limit(along: Along, point: Value, side: int, depth: int) -> Estimate:
    """By extrapolation from the distances h, h/2, h/4 and so on."""
    is_infinite = bool(np.isinf(point).any())
    distances = in_front(0.5 ** np.arange(4, 11), depth)
    values = along(np.sign(point) / distances if is_infinite else point + side * distances)
    sizes = [size_of(each) for each in values[-3:]]
    if (sizes[0] == math.inf and not is_infinite) or sizes[2] > 1.8 * sizes[1] > 1.8**2 * sizes[0] > 10:
        raise Divergent
    scale = size_of(values[0])
    values = _extrapolated(values, 4)
    error = _error(values[-1], values[-2], scale)
    return (values[-1] if size_of(values[-1]) > 1e-7 * scale else 0 * values[-1]), error
