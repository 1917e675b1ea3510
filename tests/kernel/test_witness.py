"""The kernel's evaluation at a point follows the meaning of claims exactly, and says when it cannot tell."""

import pytest

from checker.kernel.witness import outcome_at, value_of
from checker.terms import Sequent, parse, variable, variables_of

N = variable("n", integer=True)


def outcome(claim, *assumed, **values):
    hypotheses, goal = tuple(parse(text, {"n": N}) for text in assumed), parse(claim, {"n": N})
    variables = variables_of(*hypotheses, goal)
    point = {x: parse(values[x.name]) for x in variables if x.name in values}
    return outcome_at(Sequent(variables, hypotheses, goal), point)


@pytest.mark.parametrize(
    "claim",
    [
        "0**0 == 1",
        "(-2)**3 == -8",
        "(-2)**(4/2) == 4",
        "(8/27)**(-2/3) == 9/4",
        "((-2)**2)**(1/2) == 2",
        "(-sqrt(2))**2 == 2",
        "log(8, 2) == 3",
        "log(1/8)/log(4) == -3/2",
        "log(E) == E/exp(1)",
        "exp(log(3)) == 3",
        "0*log(2) + 1**pi == 1",
        "sin(3*pi/2) == cos(-pi)",
        "Abs(1 - pi) > 2",
        "Min(pi, 3, 2*E) == 3",
        "ceiling(-pi) == -3",
        "floor(cos(10**-100)) == 0",
        "log(1 + 10**-300) > 0",
        "factorial(20)/factorial(18) == 2*binomial(20, 2)",
        "binomial(2, 3) == 0",
        "factorial(10**9) > 10**100",
        "9**9**9**9 > 5",
        "2**(1/10**30) > 1",
        "exp(-10**45) > 0",
        "1 > 0 or 1/0 > 0",
        "not (1 < 0 and 1/0 > 0)",
    ],
)
def test_true_and_its_negation(claim):
    assert outcome(claim) == "holds"
    assert outcome(f"not ({claim})") == "violated"


@pytest.mark.parametrize(
    "term",
    [
        "0/0",
        "0*(1/0)",
        "log(0)**0",
        "sqrt(3-pi)",
        "0**-1",
        "0**-pi",
        "(-8)**(1/3)",
        "(-1)**pi",
        "log(2,1)",
        "tan(pi/2)",
        "factorial(1/2)",
        "factorial(-1)",
        "binomial(pi,1)",
        "Max(1,1/0)",
        "1/(sqrt(2)**2-2)",
        "1**log(-1)",
    ],
)
def test_no_value(term):
    assert outcome(f"{term} == {term}") == "undefined"
    assert outcome(f"1 < 0 < {term}") == "undefined"
    assert outcome("1 < 0", f"{term} == {term}") == "outside"
    assert outcome("x < x", x=term) == "outside"


def test_the_point_must_be_complete_and_of_the_right_kind():
    assert outcome("x > 0") == outcome("x > 0", x="y") == outcome("x > 0", x="1 < 2") == "outside"
    assert outcome("n > 5", n="1/2") == outcome("n > 5", n="pi") == "outside"
    assert outcome("n > 5", n="sqrt(4)") == "violated"


@pytest.mark.parametrize(
    "claim", ["sin(1)**2 + cos(1)**2 == 1", "1/(sin(1)**2 + cos(1)**2 - 1) > 0", "9**9**9**9 > 8**9**9**9"]
)
def test_nearness_decides_nothing(claim):
    assert outcome(claim) is None


def test_an_integer_in_disguise_is_not_called_a_fraction():
    assert outcome("(-1)**Max(2, 1/pi) == 1") in ("holds", None)


def test_exact_arithmetic_has_a_limit():
    assert outcome("3**40000*" * 20 + "1 > 0") is None


def test_only_a_closed_term_has_a_value():
    with pytest.raises(ValueError, match="no value"):
        value_of(parse("x + 1"))
