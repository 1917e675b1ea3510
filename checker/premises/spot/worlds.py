"""The value of a sketch, where each unknown symbol, sequence and function is some smooth formula in sines."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce

import numpy as np

from checker.premises.spot import numerics
from checker.premises.spot.numerics import MOST_ERROR, Unknown, Value, in_front, is_scalar, scalar, size_of, turned
from checker.premises.spot.shapes import Sizes
from checker.results.sketch import Key, Legend, Sketch, free_in, parts_of, symbol

_CONSTANTS = {"e": math.e, "pi": math.pi, "i": 1j, "oo": math.inf}
_SMALL, _LARGE = (0.15, 0.85), (1.2, 2.6)
_WIDE = (_SMALL, _LARGE, (-2.0, 2.0), (-0.9, -0.1), (5.0, 40.0), (0.001, 0.05), (-2.0, 2.0), (1e-5, 1e-4), (1e3, 1e4))
_COUNTING = ("trace", "det", "norm frobenius")  # of an identity, these depend on its size
_OUTCOMES, _MOST_NODES, _MOST_TERMS, _MOST_NESTING = 5, 200_000, 200, 48


class Exhausted(Exception):
    """The work that one step is allowed has been done."""


@dataclass
class Fuel:
    """Counts work and not time, so that a verdict repeats on a busy machine."""

    left: float

    def spend(self, value: Value) -> None:
        self.left -= 1 + value.size / 400
        if self.left < 0:
            raise Exhausted


@dataclass(frozen=True, eq=False)
class Scope:
    """The bound variables, the innermost last: each with the values of its indices, and its own."""

    bound: Mapping[Key, tuple[tuple[Sequence[Value], Value], ...]] = field(default_factory=dict)
    depth: int = 1  # the first axis in front of a value is that of the outcomes
    nodes: int = 1
    point: Sequence[Value] | None = None  # at which functions with no argument are taken
    expanding: tuple[Key, ...] = ()

    def binding(self, key: Key, indices: Sequence[Value], value: Value) -> "Scope":
        return replace(self, bound={**self.bound, key: (*self.bound.get(key, ()), (indices, value))})

    def deeper(self, count: int) -> "Scope":
        if self.nodes * count > _MOST_NODES:
            raise Unknown
        return replace(self, depth=self.depth + 1, nodes=self.nodes * count)


@lru_cache(maxsize=4096)
def _noise(name: str, seed: int, *shape: int) -> Value:
    return np.random.default_rng(zlib.crc32(f"{name} {seed}".encode())).random(shape)


@dataclass
class World:
    """One sample."""

    legend: Legend
    sizes: Sizes | None  # None if every vector and matrix has one entry
    seed: int
    fuel: Fuel
    decays: bool = False  # functions and sequences do, since something runs to infinity
    is_wide: bool = False  # symbols are also negative, tiny and huge
    order: float = 0.7  # each O is this multiple of its size
    top: Scope = field(default_factory=Scope)
    error: float = 0.0  # the greatest relative error so far
    _nesting: int = 0
    _known: dict[int, tuple[Sketch, Value, float]] = field(default_factory=dict)

    def given(self, key: Key, value: Value, indices: Sequence[Value] = ()) -> "World":
        return replace(self, top=self.top.binding(key, indices, value), _known={})

    def value(self, sketch: Sketch, scope: Scope) -> Value:
        """Raises Unknown."""
        if scope is self.top and (known := self._known.get(id(sketch))):
            self.error = max(self.error, known[2])
            return known[1]
        if self._nesting > _MOST_NESTING:  # definitions or arguments go round in a circle
            raise Unknown
        outer, self.error, self._nesting = self.error, 0.0, self._nesting + 1
        try:
            found = self._value(sketch, scope)
        finally:
            self._nesting -= 1
        self.fuel.spend(found)
        if scope is self.top:
            self._known[id(sketch)] = sketch, found, self.error
        self.error = max(outer, self.error)
        return found

    def _value(self, sketch: Sketch, scope: Scope) -> Value:
        match sketch.op:
            case "number":
                return scalar(_CONSTANTS.get(sketch.name) or float(sketch.name))
            case "symbol" | "prime":
                return self._bare(sketch, scope)
            case "identity" | "ones":
                rows, columns = self._shape(sketch)
                return np.eye(rows) if sketch.op == "identity" else np.ones((rows, columns))
            case "call":
                return self._call(sketch, scope)
            case "sum" | "product" | "integral" | "limit" | "derivative" | "between" | "at":
                return self._binder(sketch, scope)
        return self._operation(sketch, [self.value(each, scope) for each in sketch.args])

    def _operation(self, sketch: Sketch, values: list[Value]) -> Value:
        match sketch.op:
            case "+" | "*":
                return reduce(numerics.added if sketch.op == "+" else numerics.multiplied, values)
            case "neg":
                return -values[0]
            case "/" if is_scalar(values[1]):
                return np.asarray(values[0] / values[1])
            case "^":
                return numerics.power(*values)
            case "transpose":
                return turned(values[0])
            case "mean":
                return _mean(values[0])
            case "order":
                return values[0] * self.order
            case "function" if sketch.name in ("variance", "covariance"):
                one, other = (each - _mean(each) for each in (values[0], values[-1]))
                return _mean(numerics.multiplied(one, turned(other)))
            case "function" if sketch.name in _COUNTING and not self._has_sizes(sketch):
                raise Unknown
            case "function":
                return numerics.standard(sketch.name, values)
            case "matrix" if all(map(is_scalar, values)):
                row = np.concatenate(np.broadcast_arrays(*values), -1)
                return row.reshape(*row.shape[:-2], -1, int(sketch.name))
        raise Unknown

    def _shape(self, leaf: Sketch) -> tuple[int, int]:
        rows, columns = map(self._count, self.sizes.of_leaf(leaf) if self.sizes else "11")
        return rows, columns

    def _has_sizes(self, sketch: Sketch) -> bool:
        """Whether the text gives that of each identity in it."""
        identities = [each for each in parts_of(sketch) if each.op == "identity"]
        return all(self.sizes and self.sizes.of_leaf(each)[0].isalnum() for each in identities)

    def _count(self, size: str) -> int:
        letters = sorted({each for shape in self.legend.shapes.values() for each in shape if each.isalpha()})
        if size.isdigit():
            return min(int(size), 9)
        return 1 if not self.sizes else 2 + letters.index(size) % 4 if size in letters else 3

    def _is_size(self, name: str) -> bool:
        return any(name in shape for shape in self.legend.shapes.values()) or (name == "d" and bool(self.legend.shapes))

    def _bare(self, sketch: Sketch, scope: Scope) -> Value:
        """A symbol, or a function whose arguments are left out."""
        if sketch.op == "symbol" and sketch.key in scope.bound and not sketch.args:
            return scope.bound[sketch.key][-1][1]
        if scope.point is not None:
            return self._applied(sketch, scope.point, replace(scope, point=None))
        if sketch.op == "prime":
            return self._binder(Sketch("derivative", (sketch.args[0], symbol(self.legend.variable))), scope)
        usual = self.legend.arguments.get(sketch.name, ())
        return self._applied(sketch, [self.value(each, scope) for each in usual], scope)

    def _call(self, sketch: Sketch, scope: Scope) -> Value:
        head, *arguments = sketch.args
        definition = self.legend.definitions.get(head.key) if head.op == "symbol" else None
        if definition and tuple(arguments) == definition.parameters:  # they may be functions themselves
            return self._applied(head, [], scope)
        return self._applied(head, [self.value(each, scope) for each in arguments], scope)

    def _applied(self, head: Sketch, values: Sequence[Value], scope: Scope) -> Value:
        if head.op in ("prime", "gradient") and len(values) == 1:
            return self._slope(lambda x, inside: self._applied(head.args[0], [x], inside), values[0], scope)
        if head.op != "symbol":
            if head.op in ("prime", "gradient"):
                raise Unknown
            return self.value(head, replace(scope, point=values))
        if values and head.key in scope.bound:
            raise Unknown
        indices = [self.value(each, scope) for each in head.args]
        found = self._symbol(head, indices, values, scope)
        for at, value in scope.bound.get(head.key, ()):
            if value.shape[-2:] != found.shape[-2:]:
                raise Unknown
            found = np.where(sum(abs(one - other) for one, other in zip(indices, at, strict=True)) == 0, value, found)
        return found

    def _symbol(self, head: Sketch, indices: list[Value], values: Sequence[Value], scope: Scope) -> Value:
        legend = self.legend
        if (definition := legend.definitions.get(head.key)) and head.key not in scope.expanding:
            if values and len(values) != len(definition.parameters):
                raise Unknown
            inside = replace(scope, expanding=(*scope.expanding, head.key))
            for name, value in zip((*definition.indices, *definition.parameters), (*indices, *values), strict=False):
                inside = inside.binding(name.key, (), value)
            return self.value(definition.value, inside)
        whole = Sketch("symbol", name=head.name)
        is_listed = legend.forms.get(head.name) in ("rows", "columns") and len(indices) == 1
        if (
            self.sizes
            and indices
            and not values
            and whole.key in legend.shapes
            and (is_listed or head.key not in legend.shapes)
        ):
            return _entry(self.value(whole, scope), indices, legend.forms.get(head.name))
        if head.name in legend.diagonals and not indices:
            rows, entry = self._shape(head)[0], Sketch("symbol", (whole,), legend.diagonals[head.name][0])
            return np.diag([self._generic(entry, [scalar(at + 1)]).item() for at in range(rows)])
        found = self._generic(head, [*indices, *values], is_call=bool(values))
        if len(values) == 1 and (pin := legend.pins.get(head.name)) and head.key not in scope.expanding:
            point, value = (self.value(each, replace(self.top, expanding=(head.key,))) for each in pin)
            return numerics.added(found - self._generic(head, [*indices, point], is_call=True), value)
        return found

    def _generic(self, head: Sketch, arguments: Sequence[Value], *, is_call: bool = False) -> Value:
        name, seed = f"{head.name} {len(arguments)}", self.seed
        rows, columns = self._shape(head)
        if not arguments and self._is_size(head.name):
            return scalar(float(self._count(head.name)))
        if head.name in self.legend.randoms:
            arguments = [*arguments, in_front(np.arange(float(_OUTCOMES)), 0)]
        if is_call and (constant := self.legend.smoothness.get(head.name)):  # every other one is as curved as can be
            squares = ((arguments[-1] - _noise(name, seed, *arguments[-1].shape[-2:])) ** 2).sum(
                (-1, -2), keepdims=True
            )
            curve = np.sqrt(1 + squares) / 2 + squares / 4 if seed % 2 else squares / 2
            return np.asarray(self.value(constant, self.top) * curve)
        if is_call and (sign := self.legend.curvatures.get(head.name)):
            centre = _noise(name, seed, *arguments[-1].shape[-2:])
            squares = ((arguments[-1] - centre) ** 2).sum((-1, -2), keepdims=True)
            return np.asarray(sign * (np.sqrt(1 + squares) + squares * centre.flat[0]) + 8 * (seed % 2))
        phases = _noise(name, seed, 2, rows, columns) * 2 * math.pi
        waves = [phases[0], phases[1]]
        for at, argument in enumerate(arguments):
            weights = 0.6 + _noise(f"{name} {at}", seed, 2, *argument.shape[-2:])
            rates = 0.7 + _noise(f"{name} {at} rates", seed, 2, rows, columns)
            waves = [it + rates[k] * (weights[k] * argument).sum((-1, -2), keepdims=True) for k, it in enumerate(waves)]
        share = 0.5 + (np.sin(waves[0]) + np.sin(waves[1])) / 4
        if rows * columns > 1:
            found = 2 * share - 1
            is_symmetric = rows == columns and head.name not in self.legend.forms
            return np.asarray(found @ turned(found) + np.eye(rows) / 2 if is_symmetric else found)
        low, high = self._range(head.name, is_call=is_call)
        if head.name in self.legend.integers and not is_call and not self.legend.randoms.count(head.name):
            return np.asarray(np.floor(low + (high + 1 - low) * share.real))
        found = low + (high - low) * share
        for each in arguments if self.decays and head.name not in self.legend.randoms else ():
            found = found * np.exp(-(each**2).sum((-1, -2), keepdims=True) / 12)
        return np.asarray(found)

    def _range(self, name: str, *, is_call: bool) -> tuple[float, float]:
        """Within its bounds. The first sample has every symbol below 1, and the second every one above."""
        least, most = self.legend.bounds.get(name, (-math.inf, math.inf))
        least = max(least, 0) if symbol(name) in self.legend.smoothness.values() else least
        choice = _noise(f"{name} range", self.seed, 1).item()
        if name in self.legend.integers and not is_call:
            low, high = (2.4, 6.0) if not self.is_wide or choice < 0.6 else (20.0, 90.0)
            return (max(low, least + 1), max(min(high, most), least + 1)) if most > low else (most - 2, most)
        usual = (_SMALL, _LARGE) if not self.is_wide else _WIDE[:4] if is_call else _WIDE
        low, high = usual[self.seed if self.seed < 2 else int(choice * len(usual))]
        if min(high, most) - max(low, least) > (high - low) / 4:
            return max(low, least), min(high, most)
        low = least if least > -math.inf else most - 2
        high = min(most, low + 2)
        return low + (high - low) / 8, high - (high - low) / 8

    def _slope(self, function: Callable[[Value, Scope], Value], x: Value, scope: Scope) -> Value:
        """By central differences, in each entry of x. The slope of a column has a column for each."""
        (rows, columns), offsets = x.shape[-2:], numerics.OFFSETS
        inside, step, slopes = scope.deeper(len(offsets)), 4e-3 * min(max(size_of(x), 0.05), 1), []
        for unit in np.eye(rows * columns).reshape(-1, rows, columns):
            values = function(x + in_front(offsets * step, scope.depth) * unit, inside)
            slopes.append(self._trusted(numerics.slope(values, step, scope.depth)))
        joined = np.concatenate(np.broadcast_arrays(*slopes), -1)
        if is_scalar(slopes[0]):
            return joined.reshape(*joined.shape[:-2], rows, columns)
        if columns > 1 or (rows > 1 and slopes[0].shape[-1] > 1):
            raise Unknown
        return joined

    def _binder(self, sketch: Sketch, scope: Scope) -> Value:
        body, x, *limits = sketch.args
        ends, indices = ([self.value(each, scope) for each in part] for part in (limits, x.args))
        if not all(map(is_scalar, ends)) and sketch.op != "at":
            raise Unknown

        def at(value: Value, inside: Scope) -> Value:
            return self.value(body, inside.binding(x.key, indices, value))

        def along(nodes: Value) -> Value:
            found = at(nodes, scope.deeper(len(nodes)))
            return np.asarray(found + np.zeros((len(nodes), *[1] * (scope.depth + 2))))

        if sketch.op in ("integral", "limit") and self._shape(x) != (1, 1):
            raise Unknown
        match sketch.op:
            case "at":
                return at(ends[0], scope)
            case "between":
                low, high = (at(np.clip(each.real, -200, 200), scope) for each in ends)
                return np.asarray(high - low)
            case "derivative":
                slope = self._slope(at, self.value(x, scope), scope)
                if not sketch.name and size_of(slope) <= 1e-10 * size_of(self.value(body, scope)):
                    raise Unknown  # it may depend on the variable all the same
                return slope
            case "limit":
                if np.isinf(ends[0]).any() and any(_varies_unseen(each, x, self.legend) for each in parts_of(body)):
                    raise Unknown
                return self._trusted(numerics.limit(along, ends[0], -1 if sketch.name else 1, scope.depth))
            case "integral":
                low, high = ends or (scalar(0.5), self.value(x, scope))
                found = numerics.integral(along, low, high, scope.depth, 96)
                if found[1] > 1e-7 and scope.nodes < 10:  # it has a kink or a jump, or oscillates
                    found = numerics.integral(
                        along, low, high, scope.depth, (1_000 if self.is_wide else 6_000) // scope.nodes**2 * 2
                    )
                return self._trusted(found)
        return self._total(sketch, along, ends[0].real, ends[1].real, scope.depth)

    def _total(self, sketch: Sketch, along: numerics.Along, low: Value, high: Value, depth: int) -> Value:
        is_series = bool(np.isinf(high).any())
        count = numerics.TERMS if is_series else float((high - low).max()) + 1
        if not count <= _MOST_TERMS or np.any(low % 1) or (np.any(high % 1) and not is_series):
            raise Unknown
        nodes = low + in_front(np.arange(max(count, 1.0)), depth)
        terms = np.where(nodes <= high, along(nodes), float(sketch.op == "product"))
        if sketch.op == "sum":
            return self._trusted(numerics.series(terms)) if is_series else np.asarray(terms.sum(0))
        if is_series or not is_scalar(terms):
            raise Unknown
        return np.asarray(terms.prod(0))

    def _trusted(self, estimate: numerics.Estimate) -> Value:
        if not estimate[1] < MOST_ERROR:
            raise Unknown
        self.error = max(self.error, estimate[1])
        return estimate[0]


def _mean(value: Value) -> Value:
    return np.asarray(value.mean(-3, keepdims=True)) if value.ndim > 2 else value


def _varies_unseen(part: Sketch, x: Sketch, legend: Legend) -> bool:
    """Whether it is an unknown function or sequence of x."""
    head = part.args[0] if part.op == "call" else part
    return head.op == "symbol" and head.key not in legend.definitions and x in free_in(*part.args)


def _entry(whole: Value, indices: Sequence[Value], form: str | None) -> Value:
    """An entry, or a row or a column as a vector."""
    units = []
    whole = turned(whole) if form == "columns" and len(indices) == 1 else whole
    for index, size in zip(indices, whole.shape[-2:], strict=False):
        units.append((index == np.arange(1, size + 1)[:, None]) * 1.0)
        if not is_scalar(index) or not units[-1].any(-2).all():
            raise Unknown
    row = turned(units[0]) @ whole
    if len(indices) == 1 and not is_scalar(row) and form not in ("rows", "columns"):
        raise Unknown
    return np.asarray(row @ units[1] if units[1:] else turned(row))
