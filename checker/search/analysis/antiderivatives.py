"""Guesses at an antiderivative. The kernel differentiates each."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import sympy
from sympy.integrals.manualintegrate import manualintegrate

from checker.kernel.analysis.derivatives import differential, solved
from checker.kernel.theories.forms import atoms, normal
from checker.kernel.verdict import Rejected
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, Expr, NoGuess, constant_in, guess, product_of, summands, total
from checker.terms import ZERO, Term, less, make, rebuild, substitute

_MOST_PEELED = 4  # derivatives of declared functions


def antiderivatives(inside: Calculation, body: Term, x: Term) -> Iterator[Term]:
    """`inside` knows the range of x."""
    algebra, found = Algebra(x, inside.is_positive), []
    for _ in range(_MOST_PEELED):
        if not any(x in atom.variables for atom in atoms(body)):
            break
        if (peeled := guess(partial(_peeled, algebra, body))) is None:
            return
        found.append(peeled[0])
        body = peeled[1]
    if any(x in atom.variables for atom in atoms(body)) or (expr := guess(partial(algebra.of, body))) is None:
        return
    for method in (_by_rules, _by_parts, _by_algorithms):
        integral = _attempt(method, expr, algebra.variable)
        if integral is not None and (rest := guess(partial(algebra.term, integral))):
            yield _with_real_logarithms(inside, total([*found, rest]), x)


@lru_cache(maxsize=1_000)
def _attempt(method: Callable[[Expr, Expr], Expr], body: Expr, x: Expr) -> Expr | None:
    return guess(lambda: method(body, x))


def _generic(expr: Expr) -> Expr:
    """The branch that holds for all but special values of the parameters."""

    def branch(*pieces: Expr) -> Expr:
        return next((value for value, condition in pieces if not condition.has(sympy.Eq)), pieces[-1][0])

    return expr.replace(sympy.Piecewise, branch)


def _by_rules(body: Expr, x: Expr) -> Expr:
    if body.is_rational_function(x):
        return sum(_generic(manualintegrate(part, x)) for part in sympy.Add.make_args(sympy.apart(body, x)))
    return _generic(manualintegrate(body.replace(lambda e: e.func in (sympy.sinh, sympy.cosh), _as_exp), x))


def _as_exp(expr: Expr) -> Expr:
    return expr.rewrite(sympy.exp)


def _by_algorithms(body: Expr, x: Expr) -> Expr:
    return _generic(sympy.integrate(body, x, meijerg=False, conds="none"))


def _by_parts(body: Expr, x: Expr) -> Expr:
    """For a reduction formula: a summand with one factor raised or lowered."""
    parts = summands(body, x)
    for _, powers in parts if len(parts) == 2 else ():
        bases = [base for base in powers if base.has(x) and base != x]
        factors = [1, x, *(ratio**sign for u in bases for sign in (1, -1) if (ratio := u / u.diff(x)) != x)]
        for candidate in (product_of(powers) * factor for factor in factors):
            if (slope := candidate.diff(x)) != 0 and (constant := constant_in(body / slope, x)) is not None:
                return constant * candidate
    raise NoGuess


def _peeled(algebra: Algebra, body: Term) -> tuple[Term, Term]:
    """A function whose derivative holds the body's highest derivative, and what is then left of the body."""
    x = algebra.x
    slopes = [atom for atom in atoms(body) if atom.op == "Derivative" and x in atom.args[2].variables]
    if not slopes:
        raise NoGuess
    highest = max(slopes, key=lambda atom: atom.depth)
    lower = normal(substitute(highest.args[0], {highest.args[1]: highest.args[2]}))
    y, slope = sympy.Dummy(real=True), sympy.Dummy()
    weight = algebra.of(body).subs(algebra.of(highest), slope).diff(slope) / algebra.of(highest.args[2]).diff(
        algebra.variable
    )
    integral = _generic(manualintegrate(weight.subs(algebra.of(lower), y), y))
    function = algebra.term(integral.subs(y, algebra.of(lower)))
    try:
        rest = sympy.expand(algebra.of(body) - algebra.of(normal(differential(function, x)[0])))
    except Rejected:
        raise NoGuess from None
    return function, algebra.term(rest if rest == 0 else sympy.simplify(rest))


def unfolded(term: Term) -> Term:
    """With each derivative worked out, whether or not it is shown to have a value."""
    try:
        slopes = {atom: solved(atom)[0] for atom in atoms(normal(term)) if atom.op == "Derivative"}
    except Rejected:
        return term
    return normal(substitute(normal(term), slopes))


def _with_real_logarithms(inside: Calculation, term: Term, x: Term) -> Term:
    """SymPy's log(u) stands for log(Abs(u))."""
    term = rebuild(term, [_with_real_logarithms(inside, arg, x) if x in arg.variables else arg for arg in term.args])
    if term.op == "log" and not inside.shows(less(ZERO, term.args[0])):
        return make("log", -term.args[0] if inside.shows(less(term.args[0], ZERO)) else make("Abs", term.args[0]))
    return term
