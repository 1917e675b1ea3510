"""Equations with O and o, as authors write them.

`asymptotically(left == right, (x, place))` says: whichever functions the orders on the left stand for, those on the
right stand for some functions with which the sides are eventually equal. O(g) is g times a function that is eventually
bounded, and o(g) is g times one that tends to 0. Each occurrence is a function of its own.
"""

from collections.abc import Iterator, Sequence

from checker.kernel.theories.forms import normal, stand_in
from checker.kernel.theories.rules import Inference, Premise
from checker.kernel.verdict import require
from checker.terms import OUTCOME, ZERO, Term, equal, fresh, make, rebuild, sort_of, substitute

ORDERS = ("O", "o")


def orders_in(term: Term) -> list[Term]:
    """Each occurrence, the inner ones first."""
    return [each for arg in term.args for each in orders_in(arg)] + ([term] if term.op in ORDERS else [])


def with_factors(term: Term, factors: Iterator[Term]) -> Term:
    """With the next factor times g for each O(g) and o(g), in the order of `orders_in`."""
    term = rebuild(term, [with_factors(arg, factors) for arg in term.args])
    return next(factors) * term.args[0] if term.op in ORDERS else term


def variable_for(statement: Term) -> Term:
    """The variable in which factors are written."""
    return fresh(make(statement.args[1].op, name="h_"), statement.variables)


def chosen(subjects: Sequence[Term], side: int) -> list[Term]:
    """A function for each order on one side of the first subject.

    No one else can spell their names. We are free to say what they mean, as functions of the subjects' variables: on
    the left, a choice for which the statement fails, if there is one; on the right, one that makes it hold.
    """
    x, whole = variable_for(subjects[0]), make("and", subjects[0], *(equal(each, each) for each in subjects[1:]))
    free = sorted(whole.variables - {x}, key=lambda each: (each is OUTCOME, each.name, each.op))
    count = len(orders_in(subjects[0].args[0].args[side]))
    return [make("call", x, *free, name=f"{stand_in(whole)}'{side}'{k}") for k in range(count)]


def _filled(statement: Term, *factors: Sequence[Term]) -> tuple[Term, Term, Term]:
    """That the left factors are admissible, that the right ones are, and that the sides are then equal."""
    x, place = variable_for(statement), statement.args[2]
    sides = substitute(statement.args[0], {statement.args[1]: x}).args
    admissible = []
    for side, own in zip(sides, factors, strict=True):
        require(all(sort_of(each) == "number" and not orders_in(each) for each in own), "a factor must be a number")
        pairs = zip(orders_in(side), own, strict=True)
        bounds = [
            make("bounded", factor, x, place) if order.op == "O" else equal(make("Limit", factor, x, place), ZERO)
            for order, factor in pairs
        ]
        admissible.append(make("and", *bounds))
    equation = equal(*(with_factors(side, iter(own)) for side, own in zip(sides, factors, strict=True)))
    return admissible[0], admissible[1], make("eventually", equation, x, place)


def shown(terms: list[Term]) -> Inference:
    """Terms: the statement, and a factor for each order on its right."""
    require(terms and terms[0].op == "asymptotically", "it needs an equation with orders")
    statement = normal(terms[0])
    left, right, equation = _filled(statement, chosen([statement], 0), terms[1:])
    return [Premise(make("and", right, equation), (left,))], statement


def used(terms: list[Term]) -> Inference:
    """Terms: the statement, and a factor for each order on its left."""
    require(terms and terms[0].op == "asymptotically", "it needs an equation with orders")
    statement = normal(terms[0])
    left, right, equation = _filled(statement, terms[1:], chosen([statement, *terms[1:]], 1))
    return [Premise(make("and", statement, left))], make("and", right, equation)
