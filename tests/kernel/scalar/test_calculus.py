"""Derivatives agree with difference quotients wherever the kernel says that they exist."""

import random
from fractions import Fraction

import pytest
from soundness import reference
from soundness.expressions import X, random_point, random_term

from checker.kernel.meaning import core
from checker.kernel.scalar.calculus import continuity, derivative, smoothness
from checker.kernel.verdict import Rejected
from checker.terms import TRUE, parse

SMOOTH = ["+", "-", "*", "/", "**", "**", "neg", "exp", "log", "Abs", "sin", "cos", "asin", "atan", "sqrt", "tanh"]
STEP = Fraction(1, 10**40)


def test_random_derivatives():
    chance, checked = random.Random(3), 0
    for _ in range(900):
        term, point = core(random_term(chance, 3, operators=SMOOTH)), random_point(chance)
        try:
            if X not in term.variables or not reference.truth(smoothness(term, X), point, Fraction(5)):
                continue
            left, here, right = (
                reference.value(term, {**point, X: point[X] + h}, Fraction(5)) for h in (-STEP, 0, STEP)
            )
            slope = reference.inexact(reference.value(derivative(term, X), point, Fraction(5)))
        except reference.TooClose:
            continue
        for low, high in ((left, here), (here, right)):
            quotient = (reference.inexact(high) - reference.inexact(low)) / reference.inexact(STEP)
            assert abs(quotient - slope) < 1e-15 * (1 + abs(slope)), (term, point)
        checked += 1
    assert checked > 200


@pytest.mark.parametrize(
    ("text", "continuous", "smooth"),
    [
        ("1/x", "x != 0", "x != 0"),
        ("x/y", "y != 0", "y != 0"),
        ("log(x)", "0 < x", "0 < x"),
        ("asin(x)", "-1 <= x and x <= 1", "-1 < x and x < 1"),
        ("Abs(x)", None, "x != 0"),
        ("x**3 + floor(y)", None, None),
        ("x**-2", "x != 0", "x != 0"),
        ("x**(1/2)", "0 < x or 0 <= x and 0 < 1/2", "0 < x"),
        ("y**x", "0 < y or 0 <= y and 0 < x", "0 < y"),
    ],
)
def test_what_each_operator_needs(text, continuous, smooth):
    for needs, expected in ((continuity, continuous), (smoothness, smooth)):
        assert needs(core(parse(text)), X) is (core(parse(expected)) if expected else TRUE)


@pytest.mark.parametrize("text", ["floor(x)", "Min(x, 1)", "factorial(x)"])
@pytest.mark.parametrize("question", [continuity, smoothness, derivative])
def test_no_derivative(text, question):
    with pytest.raises(Rejected):
        question(parse(text), X)
