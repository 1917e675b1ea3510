"""Enclosures are tight at exact endpoints, refuse what may be undefined, and hold the true value."""

import contextlib
import random
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from soundness import reference
from soundness.expressions import X, Y, random_term

from checker.kernel.meaning import core
from checker.kernel.scalar.interval import Interval, enclose, exact, interval_of
from checker.search.floats import evaluate
from checker.terms import parse, variable


def bounds(text, **ranges):
    box = {
        variable(name): interval_of(*(e if e is None else Fraction(e) for e in ends)) for name, ends in ranges.items()
    }
    found = enclose(core(parse(text)), box)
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
        "asin(x + 1/1000)",
        "acos(-x - 1/1000)",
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
    assert enclose(core(parse(text)), {}).low > 10**100


def test_random_enclosures_hold_the_value():
    chance, checked = random.Random(1), 0
    ends = [Fraction(n, 4) for n in (-40, -8, -4, -1, 0, 0, 1, 2, 4, 4, 6, 8, 12, 28)]
    for _ in range(3000):
        term = random_term(chance, 3, (X, Y))
        ranges = {v: sorted([chance.choice(ends), chance.choice(ends)]) for v in (X, Y)}
        box = {v: interval_of(*(None if chance.random() < 0.1 else e for e in ranges[v])) for v in ranges}
        found = enclose(core(term), box)
        for _ in range(4 if found else 0):
            point = {v: a + (b - a) * Fraction(chance.randint(0, 4), 4) for v, (a, b) in ranges.items()}
            with contextlib.suppress(reference.TooClose):
                value, (low, high) = reference.value(term, point), map(exact, found)
                assert low is None or reference.compare(low, value) <= 0, (term, box)
                assert high is None or reference.compare(value, high) <= 0, (term, box)
                checked += 1
    assert checked > 5000


def test_float_errors_cover_the_enclosure():
    chance, checked = random.Random(2), 0
    values = [0.0, 1.0, -1.0, 2.0, 0.5, 0.1, -2.7, 1e-9, 1e-200, 1 + 1e-12, 1e5, 33.3]
    for _ in range(1500):
        term = random_term(chance, 3, (X, Y))
        points = {v: np.array([chance.choice(values) for _ in range(4)]) for v in (X, Y)}
        for index, (value, error) in enumerate(zip(*evaluate(term, points, {}), strict=True)):
            box = {v: interval_of(Fraction(points[v][index]), Fraction(points[v][index])) for v in points}
            found = enclose(core(term), box, 300)
            if found and np.isfinite(value + error):
                assert found.low - value <= 1.01 * error, (term, box)
                assert value - found.high <= 1.01 * error, (term, box)
                checked += 1
    assert checked > 3000
