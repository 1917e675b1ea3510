"""Equations with O and o: the factor of one order on the right is found by solving for it."""

from functools import partial

import sympy

from checker.kernel.analysis.orders import chosen, orders_in, variable_for, with_factors
from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import normal
from checker.search.analysis.limits import point_of, towards
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, NoGuess, guess
from checker.search.theories.state import LINEAR
from checker.terms import ONE, ZERO, Term, make, substitute, unequal
from checker.terms.analysis import INFINITIES


def sides_of(statement: Term) -> tuple[Term, Term, Term]:
    x = variable_for(statement)
    left, right = substitute(statement.args[0], {statement.args[1]: x}).args
    return x, left, right


def use_orders(state: Calculation) -> None:
    """Gives names to the orders of each hypothesis."""
    for statement in state.stated("asymptotically"):
        if state.first_time("orders", statement):
            state.apply("orders_used", statement, *[ZERO] * len(orders_in(sides_of(statement)[1])))


def show_asymptotically(state: Calculation, statement: Term) -> bool:
    use_orders(state)
    x, left, right = sides_of(statement)
    names, orders = chosen([statement], 0), orders_in(right)
    left = with_factors(left, iter(names))
    options = (
        [list(names)] if [each.op for each in orders_in(sides_of(statement)[1])] == [it.op for it in orders] else []
    )
    named = [at(each, x) for each in state.stated("bounded") if each.args[0].op == "call" and each.args[1].op == x.op]
    options += [[each] for each in named if len(orders) == 1]
    for place in reversed(range(len(orders))):
        y = arbitrary("real", statement, x)
        factors = [y if k == place else ZERO for k in range(len(orders))]
        if (solution := guess(partial(_solved, with_factors(right, iter(factors)), left, y))) is not None:
            options.insert(0, [solution if each is y else each for each in factors])
    return any(state.apply("orders_shown", statement, *each, level=LINEAR) for each in options)


def _solved(side: Term, target: Term, y: Term) -> Term:
    """The y that makes the side equal to the target, with the target left as it is written."""
    algebra = Algebra(y)
    slope = algebra.of(normal(side)).diff(algebra.variable)
    if slope != 0 and not slope.has(algebra.variable):
        return (target - algebra.simplified(substitute(side, {y: ZERO}))) / algebra.term(slope)
    z = arbitrary("real", side, target, y)
    roots = sympy.solve(algebra.of(normal(side)) - algebra.of(z), algebra.variable)
    if not roots:
        raise NoGuess
    return substitute(algebra.term(roots[-1]), {z: target})


def contradict_orders(state: Calculation, statement: Term) -> bool:
    """With some functions for the orders on its left, a supposed equation has sides that are eventually apart."""
    (x, left, right), place = sides_of(statement), statement.args[2]
    vanishing = 1 / make("log", make("Abs", x if place in INFINITIES else x - point_of(place)))
    for size in (ONE, ZERO) if orders_in(left) else (ONE,):
        factors = [size if each.op == "O" else size * vanishing for each in orders_in(left)]
        if state.apply("orders_used", statement, *factors):
            f, g = with_factors(left, iter(factors)), with_factors(right, iter(chosen([statement, *factors], 1)))
            if state.establish(make("eventually", unequal(f, g), x, place)):
                return towards(state, "never", statement, f=(x, f), g=(x, g))
    return False
