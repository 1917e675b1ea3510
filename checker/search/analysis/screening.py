"""Rough values in floating point, by which edits of a step are discarded before any proof is tried."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

import mpmath
import numpy as np

from checker.kernel.analysis.judging import unknowns_of
from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import atoms, normal
from checker.search.analysis.antiderivatives import unfolded
from checker.search.analysis.instances import Values, admitted_instances
from checker.search.analysis.proving import start
from checker.search.floats import Array, approximate
from checker.search.limits import OutOfTime
from checker.search.theories.leaves import Leaves
from checker.terms import RELATIONS, TRUE, Sequent, Term, instantiate, is_scalar, sort_of, substitute
from checker.terms.analysis import INFINITIES, INFINITY

Point = Mapping[Term, Array]
_TOLERANCE = 2e-3
_INSTANCES = 3
_STEPS = np.arange(-96, 97) / 24  # of the double exponential rules of quadrature
_TERMS = 2_000  # of a series, and the most of a finite sum


class _Unknown(Exception):
    """There is no way to estimate this operator."""


@dataclass
class Screen:
    """Remembers a few admitted instances for each set of hypotheses."""

    leaves: Leaves
    _instances: dict[object, list[Values]] = field(default_factory=dict)

    def fails(self, sequent: Sequent, seconds: float) -> bool:
        """Whether the goal seems false, or to lack a value, in some instance."""
        if sequent.goal.op not in RELATIONS or sort_of(sequent.goal.args[0]) != "number":
            return False
        if (key := (sequent.hypotheses, frozenset(unknowns_of(sequent)))) not in self._instances:
            found = admitted_instances(sequent, seconds, self.leaves)
            self._instances[key] = [values for values, _ in islice(found, _INSTANCES)]
        for values in self._instances[key]:
            with suppress(_Unknown, OutOfTime), np.errstate(all="ignore"):
                sides = (self._without_limits(instantiate(side, values), seconds) for side in sequent.goal.args)
                if _is_violated(sequent.goal.op, *(float(_estimate(side, {})) for side in sides)):
                    return True
        return False

    def _without_limits(self, term: Term, seconds: float) -> Term:
        """Floats are of no use for a limit, and the kernel's expansions are quick."""
        state, term = start((), TRUE, seconds, self.leaves), normal(term)
        return substitute(term, {atom: state.worked_out(atom) for atom in atoms(term) if atom.op == "Limit"})


def _is_violated(relation: str, left: float, right: float) -> bool:
    margin = _TOLERANCE * max(abs(left), abs(right), 1e-6)
    gap = {"<": left - right, ">": right - left, "=": abs(left - right), "!": 0.0}[relation[0]]
    return not math.isfinite(left - right) or gap > margin


def _estimate(term: Term, point: Point) -> Array:
    """At each of the points. NaN where there seems to be no value."""
    term = term if is_scalar(term) else unfolded(term)
    parts = {atom: _pointwise(atom, point) for atom in atoms(term)}
    return approximate(term, {**point, **parts}, {})


def _pointwise(atom: Term, point: Point) -> Array:
    if atom.op not in _METHODS or sort_of(atom) != "number":
        raise _Unknown
    own = [x for x in point if x in atom.variables]
    columns = np.broadcast(*(point[x] for x in own)) if own else [()]
    values = np.array([_METHODS[atom.op](atom, dict(zip(own, map(np.asarray, row), strict=True))) for row in columns])
    return values.reshape(np.broadcast_shapes(*(np.shape(point[x]) for x in own)))


def _at_each(binder: Term, point: Point, nodes: Array) -> Array:
    x = arbitrary(binder.args[1].op, binder, *point)
    return _estimate(at(binder, x), {**point, x: nodes}) + np.zeros(nodes.shape)


@cache
def _rule(infinite_ends: int) -> tuple[Array, Array]:
    """Nodes and weights for (0, 1), (0, oo) or (-oo, oo)."""
    inner, slope = np.pi / 2 * np.sinh(_STEPS), np.pi / 2 * np.cosh(_STEPS) * (_STEPS[1] - _STEPS[0])
    return (
        (1 / (1 + np.exp(-2 * inner)), slope / (2 * np.cosh(inner) ** 2)),
        (np.exp(inner), slope * np.exp(inner)),
        (np.sinh(inner), slope * np.cosh(inner)),
    )[infinite_ends]


def _integral(integral: Term, point: Point) -> float:
    ends = integral.args[2:]
    low, high = (float(_estimate(end, point)) if end not in INFINITIES else _infinite(end) for end in ends)
    nodes, weights = _rule(sum(end in INFINITIES for end in ends))
    if math.isfinite(low) and math.isfinite(high):
        nodes, weights = low + (high - low) * nodes, (high - low) * weights
    elif math.isfinite(low) or math.isfinite(high):
        nodes = low + np.sign(high) * nodes if math.isfinite(low) else high + np.sign(low) * nodes
    values = _at_each(integral, point, nodes) * weights * (1 if high - low >= 0 or math.isfinite(high - low) else -1)
    near = abs(_STEPS) < 1.5  # further out, a NaN is only an overflow, or a node that has been rounded to an end
    return float(values[near].sum() + values[~near & np.isfinite(values)].sum())


def _infinite(end: Term) -> float:
    return math.inf if end is INFINITY else -math.inf


def _sum(whole: Term, point: Point) -> float:
    low = np.ceil(_estimate(whole.args[2], point))
    count = _TERMS if whole.op == "Series" else _estimate(whole.args[3], point) - low + 1
    if not count <= _TERMS:
        raise _Unknown
    terms = _at_each(whole, point, low + np.arange(float(count)))
    if whole.op == "Sum":
        return float(terms.sum())
    terms[20:] = np.nan_to_num(terms[20:], posinf=np.inf, neginf=-np.inf)  # powers and factorials overflow
    return float(2 * terms.sum() - terms[: _TERMS // 2].sum())  # exact for a tail like 1/n


def _derivative(derivative: Term, point: Point) -> float:
    step = 1e-4
    before, after = _at_each(derivative, point, _estimate(derivative.args[2], point) + np.array([-step, step]))
    return float(after - before) / (2 * step)


def _special(atom: Term, point: Point) -> float:
    x = float(_estimate(atom.args[0], point))
    has_value = x > 0 or (x < 0 and x % 1 > 0)
    return float((mpmath.gamma if atom.op == "Gamma" else mpmath.digamma)(x)) if has_value and x < 170 else math.nan


_METHODS: Mapping[str, Callable[[Term, Point], float]] = {
    "Integral": _integral,
    "Sum": _sum,
    "Series": _sum,
    "Derivative": _derivative,
    "Gamma": _special,
    "digamma": _special,
}
