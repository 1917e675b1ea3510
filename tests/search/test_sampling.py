"""Float evaluation tells violations from rounding, and sampling meets the hypotheses."""

import numpy as np
import pytest

from checker.search.floats import evaluate, truth
from checker.search.sampling import admitted_points
from checker.terms import parse, variable, variables_of

X, N = variable("x"), variable("n", integer=True)


def verdicts(text, *values):
    true, false = truth(parse(text), {X: np.array(values, dtype=float)}, {})
    return "".join("T" if yes else "F" if no else "?" for yes, no in zip(true, false, strict=True))


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("exp(x) - 1 > x", (1, 1e-9, 0), "T?F"),
        ("x*x > 0", (1e-200, 0), "?F"),
        ("exp(x) > 0", (-1000, 1000), "??"),
        ("x/x == 1", (0, 2), "?T"),
        ("log(x)**0 == 1", (-1,), "?"),
        ("floor(x/2) == x/2", (2, 3), "TF"),
        ("x == 0 or 1/x > 0", (0, -1, 1), "TFT"),
        ("not (1/x > 0 and x > 1)", (0, -1), "?T"),
        ("1 < x < 1/x", (0, 2), "?F"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_truth(text, values, expected):
    assert verdicts(text, *values) == expected


def sample(*texts, count=200):
    hypotheses = [parse(text, {"n": N}) for text in texts]
    return hypotheses, admitted_points(variables_of(*hypotheses), hypotheses, count)


@pytest.mark.parametrize(
    "texts",
    [
        ("a > 0", "b > 0", "c > 0", "a + b + c == 3"),
        ("a > 0", "b > 0", "c > 0", "a*b + b*c + c*a + a*b*c == 4"),
        ("x**2 + y**2 == 1",),
        ("0 < a < b < c < d < 10**-9",),
        ("x > 0", "x*exp(x) == y"),
        ("x*exp(x) + x == 3",),
        ("0 < d < 1", "0 < e", "n >= 32*log(2/d)/e**2"),
        ("x < -5 or 7 < x < 7.001",),
    ],
)
@pytest.mark.filterwarnings("error")
def test_points_meet_the_hypotheses(texts):
    hypotheses, points = sample(*texts)
    assert all(100 <= len(values) <= 200 for values in points.values())
    assert not any(truth(hypothesis, points, {})[1].any() for hypothesis in hypotheses)
    assert all((values == sample(*texts)[1][name]).all() for name, values in points.items())


def test_edges_and_both_branches_are_reached():
    _, points = sample("0 < d < 1", "m >= log(1/d)", "x**2 >= 4")
    assert (abs(evaluate(parse("m - log(1/d)"), points, {})[0]) < 1e-12).sum() > 10
    assert {-2, 2} <= set(points[X])


@pytest.mark.parametrize("text", ["0 < n < 1", "x**2 < 0", "exp(x) < 1 + x"])
def test_no_points_where_there_are_none(text):
    assert all(len(values) == 0 for values in sample(text)[1].values())
