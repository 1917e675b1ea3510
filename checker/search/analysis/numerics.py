"""Bounds on what has no free variable and no closed form: intervals, and a comparison for an infinite tail."""

from fractions import Fraction
from math import ceil, floor

import numpy as np

from checker.kernel.analysis.quadrature import bounds_on
from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import normal
from checker.kernel.verdict import Rejected
from checker.search.analysis.series import split
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import literal
from checker.search.floats import evaluate
from checker.search.theories.state import FULL
from checker.terms import Term, is_scalar, make, num
from checker.terms.analysis import INFINITY, MINUS_INFINITY

_GRID = 10**9  # bounds are rounded outwards to so many parts of 1
_REACH = 8  # how far a range is followed before its tail begins
_FIRST_TERMS = 6


def numerical_bounds(state: Calculation) -> None:
    for atom in state.atoms("Integral", "Series", "Gamma", "digamma", derived=False):
        is_closed = not atom.variables and is_scalar(atom.args[0])
        if is_closed and state.first_time("bounds", atom) and not is_scalar(state.worked_out(atom)):
            {"Series": _series, "Integral": _integral}.get(atom.op, _enclose)(state, atom)


def _enclose(state: Calculation, atom: Term) -> None:
    try:
        low, high = bounds_on(atom)
    except Rejected:
        return
    state.apply("quadrature", atom, num(Fraction(floor(low * _GRID), _GRID)), num(Fraction(ceil(high * _GRID), _GRID)))


def _integral(state: Calculation, integral: Term) -> None:
    x, (low, high) = arbitrary("real"), integral.args[2:]
    if low is not MINUS_INFINITY and high is not INFINITY:
        _enclose(state, integral)
        return
    body, sign = at(integral, x), 1 if high is INFINITY else -1
    start = literal(low if high is INFINITY else high) or Fraction(0)
    cut = num(sign * (_REACH + ceil(abs(start))))
    near, tail = (normal(make("Integral", body, x, *ends)) for ends in ((low, cut), (cut, high))[::sign])
    if bound := _majorant(body, x, 1 / x**2, cut):
        state.law("integral_dominated", FULL, f=(x, body), g=(x, bound), A=tail.args[2], B=tail.args[3])
        state.worked_out(make("Integral", bound, x, *tail.args[2:]))
        _integral(state, near)
        state.law("integral_split", f=(x, body), A=low, B=high, C=cut)


def _series(state: Calculation, series: Term) -> None:
    i, low = arbitrary("int"), literal(series.args[2])
    if low is None or low < 0:
        return
    body, cut = at(series, i), num(low + _FIRST_TERMS)
    for shape in (num(Fraction(1, 2)) ** i, 1 / (i * (i - 1))):
        if (bound := _majorant(body, i, shape, cut)) and state.law(
            "series_dominated", FULL, f=(i, body), g=(i, bound), m=cut
        ):
            state.worked_out(make("Series", bound, i, cut))
            split(state, series, cut)
            return


def _majorant(body: Term, x: Term, shape: Term, cut: Term) -> Term | None:
    """A multiple of the shape that seems to exceed the body's size beyond the cut."""
    start = float(cut.value)
    points = {x: start + np.sign(start) * np.concatenate([np.arange(40.0), [100.0, 300.0]])}
    ratios = np.nan_to_num(abs(evaluate(body / shape, points, {})[0]))
    if ratios[-1] > 1.01 * ratios[-2] or ratios.max() > _GRID:
        return None
    return num(Fraction(ceil(ratios.max() * 1.25 * 10**6) + 1, 10**6)) * shape
