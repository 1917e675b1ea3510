"""Tells a wrong order of growth from a wrong constant, by following the ratio of the sides far along one variable."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from checker.repair.edits.writing import Writer
from checker.repair.sampling.samples import Samples
from checker.search.floats import Array, Cache, evaluate, truth
from checker.search.refute.candidates import simplest_first
from checker.terms import Sequent, Term, make, num

_SCALES = 10.0 ** np.outer((30, 10, 3, 1), (4, 6, 8, 10))  # the first row that floats can follow is used
_STARTS = 6
_LEFT, _RIGHT = "left/right", "right/left"
_RATIOS = {"<": (_LEFT,), "<=": (_LEFT,), ">": (_RIGHT,), ">=": (_RIGHT,), "==": (_LEFT, _RIGHT)}  # must be bounded


@dataclass(frozen=True)
class Growth:
    """A ratio of the sides grows like t**power * log(t)**log_power, where t is the variable or its reciprocal."""

    ratio: str
    variable: Term
    way: int  # 1 as the variable grows, -1 as it vanishes
    power: Fraction
    log_power: Fraction
    fixed: Mapping[Term, float]

    @property
    def factor(self) -> Term:
        """What one side lacks, or the other has too much; or its reciprocal, if that is shorter."""
        x = self.variable
        logarithm = make("log", x if self.way > 0 else 1 / x)
        if not self.power:
            return _raised(logarithm, self.log_power)
        if not self.log_power:
            return _raised(x, self.power)
        return make(
            "*" if self.way * self.log_power > 0 else "/",
            _raised(x, self.power),
            _raised(logarithm, abs(self.log_power)),
        )

    def note(self, writer: Writer) -> str:
        name = writer.term(self.variable)
        fixed = ", ".join(f"{writer.term(x)} = {_short(value)}" for x, value in self.fixed.items())
        limit = f"as {name} → {'∞' if self.way > 0 else 0}"
        if fixed:
            limit += f", at {fixed}"
        law = _said(name, self.way, self.power, self.log_power)
        return f"no constant factor can fix this: {self.ratio} grows like {law} {limit}"


def growth_of(samples: Samples, witness: Mapping[Term, Term] | None) -> Growth | None:
    sequent = samples.sequent
    variables = [x for x in sequent.variables if x in sequent.goal.variables]
    if sequent.goal.op not in _RATIOS or not variables:
        return None
    for start, x, ratio in product(_starts(samples, witness or {}), variables, _RATIOS[sequent.goal.op]):
        for way in (1,) if x.op == "int" else (1, -1):
            if law := _law(sequent, ratio, start, x, way):
                return Growth(ratio, x, way, *law, {each: start[each] for each in variables if each is not x})
    return None


def _raised(base: Term, power: Fraction) -> Term:
    return base if power == 1 else make("sqrt", base) if 2 * power == 1 else base ** num(power)


def _starts(samples: Samples, witness: Mapping[Term, Term]) -> Iterator[dict[Term, float]]:
    if all(x in witness for x in samples.points):
        yield {x: float(evaluate(witness[x], {}, {})[0][0]) for x in samples.points}
    for index in simplest_first(samples.points, samples.failed)[:_STARTS]:
        yield {x: float(values[index]) for x, values in samples.points.items()}


def _law(
    sequent: Sequent, ratio: str, start: Mapping[Term, float], x: Term, way: int
) -> tuple[Fraction, Fraction] | None:
    """The powers of t and of log t in the ratio, where x is t or 1/t, if three points give them and a fourth agrees."""
    small, large = sequent.goal.args[:: 1 if ratio == _LEFT else -1]
    points: dict[Term, Array] = {each: np.full(_SCALES.size, value) for each, value in start.items()}
    points[x] = _SCALES.ravel() ** way
    cache: Cache = {}
    usable = np.ones(_SCALES.size, dtype=bool)
    for each in sequent.hypotheses:
        usable &= truth(each, points, cache)[0]
    if not usable.any():
        return None
    (top, top_error), (bottom, bottom_error) = (evaluate(side, points, cache) for side in (small, large))
    usable &= (top_error < 1e-6 * top) & (bottom_error < 1e-6 * bottom)
    for row in np.flatnonzero(usable.reshape(_SCALES.shape).all(axis=1))[:1]:
        logs = np.log(_SCALES[row])
        heights = np.log(top.reshape(_SCALES.shape)[row]) - np.log(bottom.reshape(_SCALES.shape)[row])
        basis = np.array([logs, np.log(logs), np.ones(len(logs))]).T
        fitted = np.linalg.solve(basis[1:], heights[1:])
        power, log_power = Fraction(fitted[0]).limit_denominator(128), Fraction(round(2 * fitted[1]), 2)
        rest = heights - float(power) * logs - float(log_power) * np.log(logs)
        if np.ptp(rest) < 0.02 and (power or log_power) > 0:
            return power, log_power
    return None


def _said(name: str, way: int, power: Fraction, log_power: Fraction) -> str:
    factors = ((name, way * power), (f"log({name if way > 0 else f'1/{name}'})", log_power))
    return "·".join(base + _exponent(exponent) for base, exponent in factors if exponent)


def _exponent(value: Fraction) -> str:
    plain = value > 0 and value.denominator == 1
    return "" if value == 1 else f"^{value}" if plain else f"^({value})".replace("-", "−")


def _short(value: float) -> str:
    fraction = Fraction(value).limit_denominator(1000) if math.isfinite(value) else None
    return repr(num(fraction)) if fraction is not None and float(fraction) == value else f"{value:.4g}"
