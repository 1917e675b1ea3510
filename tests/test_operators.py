"""Each row of the table of operators is well formed, and every table that is kept apart from it has an entry for it."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from soundness import reference

from checker.audit import intervals
from checker.audit.leaves import Leaf
from checker.display.latex import to_latex
from checker.display.sympy_objects import to_sympy
from checker.kernel.meaning import CORE_NUMBERS, core, defined
from checker.kernel.scalar.calculus import derivative, smoothness
from checker.kernel.scalar.interval import enclose
from checker.kernel.verdict import Rejected
from checker.prose import Text
from checker.readers.latex.claims import read_latex_claim
from checker.readers.live import read_live
from checker.search.floats import approximate, evaluate
from checker.search.refute.placing import ball
from checker.search.scalar.functions import DISCRETE, PIECEWISE, TRANSCENDENTAL
from checker.terms import FUNCTIONS, OUTCOME, at_most, less, make, num, parse, sort_of, subterms, symbol, variable
from checker.terms.domains import definition, domain, is_integer, partial_parts
from checker.terms.operators import (
    ARITHMETIC,
    BINDERS,
    BY_RULE,
    OPERATORS,
    SET_BINDERS,
    TOTAL,
    Operator,
    result_sort,
    spellings,
)

X, Y, INDEX = variable("x"), variable("y"), variable("i", integer=True)
OF_SORT = {"n": X, "v": symbol("u", vector=True), "c": less(X, Y), "m": make("matrix", symbol("A", vector=True))}
VALUES = [Fraction(text) for text in ("1/4", "3", "2", "1", "0", "-1/2", "-1", "-2")]
NO_DERIVATIVE = {"Min", "Max", "floor", "factorial", "binomial"}


def applied(op):
    return make(op, *(X, Y)[: FUNCTIONS[op][1]])


def points(term):
    """Each point of a small grid, with the term's value there or None."""
    for x, y in itertools.product(VALUES, VALUES):
        try:
            yield {X: x, Y: y}, reference.value(term, {X: x, Y: y})
        except reference.NoValue:
            yield {X: x, Y: y}, None


def sample(term):
    point, value = next((point, value) for point, value in points(term) if value)
    return point, float(value)


def test_an_operator_must_state_its_domain():
    with pytest.raises(TypeError, match="domain"):
        Operator("n -> n")
    with pytest.raises(ValueError, match="domain"):
        Operator("n -> n", "")


@pytest.mark.parametrize("question", [domain, partial_parts, defined, is_integer])
def test_an_operator_with_no_row_is_not_taken_to_be_total(question):
    with pytest.raises(KeyError, match="zeta"):
        question(make("zeta", X))


@pytest.mark.parametrize(
    "op", [op for op, row in OPERATORS.items() if row.definition or row.domain not in (TOTAL, BY_RULE)]
)
def test_the_formulas_of_a_row_are_well_sorted(op):
    given = next(each for each in ("nn", "n", "v", "c", "cn", "nc", "cc", "m", "") if result_sort(op, each))
    term = make(op, *(OF_SORT[sort] for sort in given), *((INDEX, num(1), Y) if op in BINDERS else ()))
    if op in SET_BINDERS:
        term = make(op, make("where", X, OF_SORT["c"]), X)
    assert bool(domain(term)) == (OPERATORS[op].domain != TOTAL)
    assert all(sort_of(each) in ("condition", "statement") for each in domain(term))
    if OPERATORS[op].definition:
        assert sort_of(definition(term)) in (sort_of(term), sort_of(term).replace("statement", "condition"))
        assert term not in subterms(definition(term))


def test_a_definition_may_bind_the_outcome_of_its_argument():
    random = symbol("X", random=True)
    assert definition(make("Var", random)) is parse("E[(X - E[X])**2]", {"X": random})
    assert OUTCOME not in definition(make("Var", random)).variables


@pytest.mark.parametrize("term", [*map(applied, FUNCTIONS), make("log", X), X / Y, X**Y], ids=str)
def test_the_domain_is_just_where_there_is_a_value(term):
    for point, value in points(term):
        assert all(reference.truth(each, point) for each in domain(term)) == (value is not None), point
        if value is not None and is_integer(make(term.op, *[INDEX] * len(term.args))):
            assert value.denominator == 1 or point[X].denominator > 1 or point[Y].denominator > 1


@pytest.mark.parametrize("op", [op for op in FUNCTIONS if OPERATORS[op].definition])
def test_a_definition_has_the_same_values_and_domain(op):
    for (point, value), (_, other) in zip(points(applied(op)), points(core(applied(op))), strict=True):
        assert (value is None) == (other is None), point
        assert value is None or float(value) == pytest.approx(float(other)), point


@pytest.mark.parametrize("op", FUNCTIONS)
def test_each_evaluator_of_the_search_has_an_entry(op):
    term = applied(op)
    point, expected = sample(term)
    floats = {x: np.array([float(value)]) for x, value in point.items()}
    with np.errstate(all="ignore"):
        assert approximate(term, floats, {})[0] == pytest.approx(expected)
    assert evaluate(term, floats, {})[0][0] == pytest.approx(expected)
    assert float(ball(term, {x: arb(float(value)) for x, value in point.items()}, {})) == pytest.approx(expected)


@pytest.mark.parametrize("op", FUNCTIONS)
def test_the_kernel_and_the_audit_have_intervals(op):
    point, expected = sample(applied(op))
    closed = core(make(op, *(num(point[x]) for x in applied(op).args)))
    assert [float(end) for end in enclose(closed, {})] == pytest.approx([expected, expected])
    for margin, opinion in ((1e-6, "confirmed"), (-1e-6, "disputed")):
        leaf = Leaf("enclosure", (), less(closed, num(Fraction(expected + margin))), "64 .")
        assert list(intervals.opinion(leaf, 600)) == [opinion]


@pytest.mark.parametrize("op", sorted(CORE_NUMBERS.keys() - {"pi"}))
def test_each_core_operator_has_a_derivative_or_is_known_to_have_none(op):
    term = make(op, *(X, Y)[: CORE_NUMBERS[op]])
    if op in NO_DERIVATIVE:
        with pytest.raises(Rejected):
            smoothness(term, X)
        return
    point, step = {X: Fraction(1, 4), Y: Fraction(3)}, Fraction(1, 10**30)
    rise = reference.value(term, {**point, X: point[X] + step}) - reference.value(term, point)
    assert reference.truth(smoothness(term, X), point)
    assert float(reference.value(derivative(term, X), point)) == pytest.approx(float(rise * 10**30))


def test_the_search_knows_the_kind_of_each_core_function():
    assert sorted((*TRANSCENDENTAL, *PIECEWISE, *DISCRETE)) == sorted(CORE_NUMBERS.keys() - ARITHMETIC)


@pytest.mark.parametrize("op", FUNCTIONS)
def test_each_function_is_read_back_from_latex_and_from_sympy(op):
    claim = at_most(applied(op), Y)
    assert read_latex_claim(Text, to_latex(claim), (), ()).lemmas[0].steps[0].sequent.goal is claim
    assert read_live(to_sympy(claim), ()).lemmas[0].steps[0].sequent.goal is claim


def test_each_spelling_is_read_as_its_function():
    for name, op in spellings("text").items():
        assert op not in FUNCTIONS or parse(f"{name}(x)").op == op
    for name, op in spellings("latex").items():
        if name != "lg":  # which needs its base to be declared
            assert read_latex_claim(Text, rf"\{name}(x) \le y", (), ()).lemmas[0].steps[0].sequent.goal.args[0].op == op
