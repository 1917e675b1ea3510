"""The kernel's two readings of a claim, as a formula and at a point, both agree with an independent one."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest
from soundness import reference
from soundness.expressions import N, X, Y, random_condition, random_point

from checker.kernel.meaning import core, defined, fails, holds
from checker.kernel.witness import outcome_at
from checker.terms import FUNCTIONS, Sequent, make, num, parse

EDGES = [Fraction(text) for text in ("-2", "-1", "-1/2", "0", "1/2", "1", "2")]
OPERATIONS = [
    *(f"{name}(x)" for name in FUNCTIONS if name != "binomial"),
    *("x/y", "x**y", "log(x, y)", "binomial(x, y)", "Max(x, y, 1/3)", "0**x", "x*0**-1", "x/0", "x*4**(1/2)"),
    *(f"x**({exponent})" for exponent in EDGES),
]


def agrees(condition, point):
    """The reference's outcome, once all that the kernel says is checked against it."""
    sequent = Sequent(tuple(point), (), condition)
    if expected := reference.outcome(sequent, point):
        assert outcome_at(sequent, {x: num(value) for x, value in point.items()}) in (expected, None), (
            condition,
            point,
        )
        for junk in (Fraction(0), Fraction(1), Fraction(-5, 2)):
            try:
                said = [reference.truth(reading(condition), point, junk) for reading in (holds, fails, defined)]
            except reference.TooClose:
                continue
            assert said == [expected == "holds", expected == "violated", expected != "undefined"], (condition, point)
    return expected


@pytest.mark.parametrize("text", OPERATIONS)
def test_each_operation_at_its_edges(text):
    term, seen = parse(text), set()
    for x, y in itertools.product(EDGES, EDGES if Y in term.variables else [Fraction(0)]):
        seen.add(agrees(make("<", term, num(Fraction(3, 7))), {X: x, Y: y}))
    assert None not in seen


def test_the_tangent_has_no_value_at_a_pole():
    assert defined(parse("tan(x)")) is parse("cos(x) != 0")


def test_random_conditions():
    chance = random.Random(9)
    seen = Counter(agrees(random_condition(chance, 2), random_point(chance, (X, Y, N))) for _ in range(1200))
    assert min(seen["holds"], seen["violated"], seen["undefined"]) > 150


def test_huge_literals_are_left_as_they_are():
    assert core(parse("9**9**9")).op == "**"
    assert core(parse("2**9000*" * 8 + "1")).op == "*"


def test_only_scalar_conditions_have_a_meaning():
    with pytest.raises(ValueError, match="scalar"):
        holds(make("predicate", X, name="good"))
