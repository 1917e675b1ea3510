"""The table, sampled. Coq proves it (`make audit`); this needs only Python, and catches a slip at once."""

import itertools
import random
from fractions import Fraction

import pytest
from soundness import reference
from soundness.expressions import VALUES, WHOLE

from checker.kernel.scalar.axioms import AXIOMS, statement
from checker.terms import conjuncts, variables_of


def holds_or_is_close(formula, point):
    """Sides too close to tell apart are taken for equal."""
    if formula.op in ("and", "or"):
        return (all if formula.op == "and" else any)(holds_or_is_close(part, point) for part in formula.args)
    try:
        return reference.truth(formula, point, junk=Fraction(-17, 5))
    except reference.TooClose:
        return formula.op in ("==", "<=")


def admitted_points(row):
    conditions, conclusion = statement(row)
    names, chance = variables_of(*conditions, conclusion), random.Random(row)
    for _ in range(20_000 if names else 1):
        point = {x: chance.choice(WHOLE if x.op == "int" else VALUES) for x in names}
        if all(holds_or_is_close(part, point) for each in conditions for part in conjuncts(each)):
            yield point


def counterexamples(row):
    points = list(itertools.islice(admitted_points(row), 60))
    assert points, "no sample meets the conditions"
    return [point for point in points if not holds_or_is_close(statement(row)[1], point)]


@pytest.mark.parametrize("name", AXIOMS)
def test_a_row_holds(name):
    assert not counterexamples(AXIOMS[name])


@pytest.mark.parametrize("row", ["0 <= p |- 0**p == 0", "|- x/y*y == x", "|- 1 + x < exp(x)", "|- (x**2)**(1/2) == x"])
def test_sampling_notices_a_false_row(row):
    assert counterexamples(row)
