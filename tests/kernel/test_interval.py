"""Enclosures are tight at exact endpoints, refuse what may be undefined, and hold the true value."""

import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb

from checker.kernel.interval import Interval, enclose, exact, interval_of
from checker.search.floats import evaluate
from checker.terms import FUNCTIONS, make, num, parse, variable

X, Y = variable("x"), variable("y")


def bounds(text, **ranges):
    box = {
        variable(name): interval_of(*(e if e is None else Fraction(e) for e in ends)) for name, ends in ranges.items()
    }
    found = enclose(parse(text), box)
    return found and (exact(found.low), exact(found.high))


@pytest.mark.parametrize(
    ("text", "ranges", "expected"),
    [
        ("sqrt(x)", {"x": (0, 1)}, (0, 1)),
        ("x**2", {}, (0, None)),
        ("x*x", {"x": (-1, 2)}, (0, 4)),
        ("x**3", {"x": (-2, 1)}, (-8, 1)),
        ("x**-1", {"x": (-2, -1)}, (-1, -0.5)),
        ("x**0", {}, (1, 1)),
        ("0**x", {"x": (0, 1)}, (0, 1)),
        ("exp(x)", {"x": (None, 0)}, (0, 1)),
        ("x*y", {"x": (0, 1), "y": (0, None)}, (0, None)),
        ("0*x", {}, (0, 0)),
        ("1/x", {"x": (1, None)}, (0, 1)),
        ("x/3", {"x": (0, 3)}, (0, 1)),
        ("log(1)", {}, (0, 0)),
        ("x**y", {"x": (0, 1), "y": (0.5, None)}, (0, 1)),
        ("2**x", {"x": (1, 3)}, (2, 8)),
        ("sin(x)", {}, (-1, 1)),
        ("cos(9**9**9**9)", {}, (-1, 1)),
        ("floor(x)", {"x": (-0.5, 2.5)}, (-1, 2)),
        ("Max(x, 1) - Abs(y)", {"y": (-2, 1)}, (-1, None)),
        ("factorial(5) + binomial(2, 3)", {}, (120, 120)),
    ],
)
def test_tight_at_exact_endpoints(text, ranges, expected):
    assert bounds(text, **ranges) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1/x",
        "log(x)",
        "sqrt(x - 1)",
        "x**-1",
        "(x - 1)**(1/2)",
        "tan(2*x)",
        "factorial(x)",
        "log(x)**0",
        "log(2, x + 1)",
    ],
)
def test_possibly_undefined(text):
    assert bounds(text, x=(0, 1)) is None


@pytest.mark.parametrize(
    "ends", [((0, 1), (5,)), ((-5,), (0, 1)), ((1,), (0,)), (("inf",), ("inf",)), (("-inf",), ("-inf",))]
)
def test_a_box_has_exact_ends_and_holds_a_real_number(ends):
    assert enclose(X, {X: Interval(*(arb(*end) for end in ends))}) is None


def test_a_bound_part_is_not_looked_into():
    assert enclose(parse("log(x) + 1"), {parse("log(x)"): interval_of(Fraction(0), Fraction(1))}) == (1, 2)


@pytest.mark.parametrize("text", ["9**9**9**9", "exp(exp(exp(exp(9))))", "factorial(2**2**60)", "cosh(10**10**30)"])
def test_huge_values_keep_a_lower_bound(text):
    assert enclose(parse(text), {}).low > 10**100


def random_term(chance, depth):
    if not depth or chance.random() < 0.15:
        return chance.choice([X, Y, X, Y, num(chance.randint(-3, 3)), num(Fraction(1, 2)), num(Fraction(1, 3))])
    op = chance.choice(["+", "-", "*", "/", "**"] * 3 + ["neg", *FUNCTIONS])
    count = 2 if op in ("+", "-", "*", "/", "**", "Min", "Max", "binomial") else 1
    return make(op, *(random_term(chance, depth - 1) for _ in range(count)))


def reference(term, point):
    """The value by mpmath. Raises ArithmeticError where there is none, OverflowError if it is out of reach."""
    if not term.args:
        value = point.get(term, term.value)
        return mpmath.mpf(value.numerator) / value.denominator
    args = [reference(arg, point) for arg in term.args]
    if term.op in ("factorial", "binomial") and any(arg < 0 or arg != int(arg) for arg in args):
        raise ArithmeticError
    if any(abs(arg) > 1e9 for arg in args):
        raise OverflowError
    named = {"+": mpmath.fadd, "-": mpmath.fsub, "*": mpmath.fmul, "/": mpmath.fdiv, "**": mpmath.power}
    named |= {"neg": mpmath.fneg, "Abs": abs, "Min": min, "Max": max, "ceiling": mpmath.ceil}
    value = (named.get(term.op) or getattr(mpmath, term.op))(*args)
    if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value):
        raise ArithmeticError
    return value


def test_random_enclosures_hold_the_value():
    chance, checked = random.Random(1), 0
    ends = [Fraction(n, 4) for n in (-40, -8, -4, -1, 0, 0, 1, 2, 4, 4, 6, 8, 12, 28)]
    with mpmath.workdps(80):
        for _ in range(4000):
            term = random_term(chance, 3)
            ranges = {v: sorted([chance.choice(ends), chance.choice(ends)]) for v in (X, Y)}
            box = {v: interval_of(*(None if chance.random() < 0.1 else e for e in ranges[v])) for v in ranges}
            found = enclose(term, box)
            for _ in range(4 if found else 0):
                point = {v: a + (b - a) * Fraction(chance.randint(0, 4), 4) for v, (a, b) in ranges.items()}
                try:
                    value = reference(term, point)
                except OverflowError:
                    continue
                low, high = (mpmath.mpf(tuple(map(int, e.man_exp()))) if e.is_finite() else None for e in found)
                slack = 1e-60 * (1 + abs(value))
                assert low is None or low <= value + slack, (term, box)
                assert high is None or value - slack <= high, (term, box)
                checked += 1
    assert checked > 5000


def test_float_errors_cover_the_enclosure():
    chance, checked = random.Random(2), 0
    values = [0.0, 1.0, -1.0, 2.0, 0.5, 0.1, -2.7, 1e-9, 1e-200, 1 + 1e-12, 1e5, 33.3]
    for _ in range(1500):
        term = random_term(chance, 3)
        points = {v: np.array([chance.choice(values) for _ in range(4)]) for v in (X, Y)}
        for index, (value, error) in enumerate(zip(*evaluate(term, points, {}), strict=True)):
            box = {v: interval_of(Fraction(points[v][index]), Fraction(points[v][index])) for v in points}
            found = enclose(term, box, 300)
            if found and np.isfinite(value + error):
                assert found.low - value <= 1.01 * error, (term, box)
                assert value - found.high <= 1.01 * error, (term, box)
                checked += 1
    assert checked > 3000
