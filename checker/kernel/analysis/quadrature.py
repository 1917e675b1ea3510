"""Certified bounds on a Gamma function or an integral that has no free variable."""

from contextlib import suppress
from fractions import Fraction

from flint import ctx

from checker.kernel.meaning import core
from checker.kernel.scalar.calculus import derivative
from checker.kernel.scalar.interval import Interval, enclose, exact, interval_of
from checker.kernel.verdict import Rejected, require
from checker.terms import Term, is_scalar, substitute

_PRECISION = 64
_PIECES = 128


def bounds_on(atom: Term) -> tuple[Fraction, Fraction]:
    """The atom has a value, and it lies between these."""
    require(atom.op in ("Gamma", "digamma", "Integral") and not atom.variables, "it needs a closed Gamma or integral")
    require(is_scalar(*atom.args), "its parts must be plain formulas")
    if atom.op == "Integral":
        body, x, low, high = atom.args
        return _over_unit_interval(core(substitute(body, {x: low + (high - low) * x}) * (high - low)), x)
    if (argument := enclose(core(atom.args[0]), {}, _PRECISION)) is None:
        raise Rejected("the argument is not shown to have a value")
    with ctx.workprec(_PRECISION):
        ball = argument.low.union(argument.high)
        value = ball.gamma() if atom.op == "Gamma" else ball.digamma()
        return _ends(Interval(value.lower(), value.upper()) if value.is_finite() else None)


def _over_unit_interval(body: Term, x: Term) -> tuple[Fraction, Fraction]:
    """On a piece of width w, the mean is f(middle) + f''(somewhere)*w**2/24, and in any case within the range of f."""
    curvature = None
    with suppress(Rejected):
        curvature = derivative(derivative(body, x), x)
    width, means = Fraction(1, _PIECES), []
    for start in (k * width for k in range(_PIECES)):
        piece, middle = {x: interval_of(start, start + width)}, {x: interval_of(start + width / 2, start + width / 2)}
        mean = _ends(enclose(body, piece))
        if curvature and (bend := enclose(curvature, piece)):
            (low, high), (least, most) = _ends(enclose(body, middle)), _ends(bend)
            mean = max(mean[0], low + least * width**2 / 24), min(mean[1], high + most * width**2 / 24)
        means.append(mean)
    return width * sum(low for low, _ in means), width * sum(high for _, high in means)


def _ends(interval: Interval | None) -> tuple[Fraction, Fraction]:
    low, high = map(exact, interval) if interval else (None, None)
    if low is None or high is None:
        raise Rejected("intervals give no bound")
    return low, high
