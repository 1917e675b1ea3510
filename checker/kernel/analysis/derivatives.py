"""Differentiating a normal term, through declared functions, sums and other derivatives.

Each result comes with *needs*: conditions at the point under which the term has a value near it, is differentiable
there, and has the derivative given. What cannot be worked out stays a derivative, and the need is that it has a value.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce

from checker.kernel.meaning import core
from checker.kernel.scalar.calculus import outer_needs, outer_slope, times
from checker.kernel.theories.forms import has_value, normal
from checker.kernel.verdict import Rejected, require
from checker.terms import (
    BINDERS,
    ONE,
    ZERO,
    Term,
    all_of,
    any_of,
    at_most,
    equal,
    fresh,
    is_scalar,
    less,
    make,
    rebuild,
    sort_of,
    substitute,
    unequal,
    variable,
)
from checker.terms.analysis import continuous
from checker.terms.domains import definition
from checker.terms.matrices import frobenius_product, matmul, shape_of
from checker.terms.operators import OUTCOME_BINDERS, SCALAR_OPS
from checker.terms.term import apart

Derived = tuple[Term, tuple[Term, ...]]  # a formula and its needs
STEPPED = ("floor", "factorial", "binomial")
_SMOOTH_IN_MATRICES = ("+", "-", "neg", "*", "/", "matmul", "transpose", "inverse", "trace", "det")


def written_out(term: Term) -> Term:
    """With an outermost scalar operator that no others define, and with a closed exponent worked out."""
    if term.op in ("Min", "Max"):
        sign = "+" if term.op == "Max" else "-"
        return written_out(reduce(lambda u, v: make(sign, u + v, make("Abs", u - v)) / 2, term.args))
    if term.op == "**" and is_scalar(term.args[1]) and core(term.args[1]).op == "num":
        return term.args[0] ** core(term.args[1])
    spelt = definition(term) if term.op in SCALAR_OPS else None
    return written_out(spelt) if spelt else term


def as_composition(term: Term, x: Term) -> tuple[Term, Term, Term] | None:
    """The term as F(y) at y = u, if x is in the one argument u and nowhere else. Gives F(y), y and u."""
    scoped = 2 if term.op in BINDERS else 0
    places = [at for at, arg in enumerate(term.args) if at >= scoped and x in arg.variables]
    if len(places) != 1 or term.op in OUTCOME_BINDERS or sort_of(term.args[places[0]]) != "number":
        return None
    y = fresh(variable("@y"), term.variables)
    outer = rebuild(term, [y if at == places[0] else arg for at, arg in enumerate(term.args)])
    return None if x in outer.variables else (outer, y, term.args[places[0]])


@lru_cache(maxsize=5_000)
def solved(derivative: Term) -> Derived:
    """A term Derivative(f, x, at), worked out."""
    body, x, at = derivative.args
    formula, needs = differential(body, x)
    return substitute(formula, {x: at}), _distinct([has_value(at), *(substitute(each, {x: at}) for each in needs)])


@lru_cache(maxsize=20_000)
def differential(term: Term, x: Term) -> Derived:
    if sort_of(term) == "matrix" or (term.op in ("trace", "det") and x in term.variables):
        return _of_matrix(term, x)
    if x not in term.variables:
        return ZERO, (has_value(term),)
    if term.op == "call" and (found := _through_gradient(term, x)):
        return found
    if (term := written_out(term)) is x:
        return ONE, ()
    if term.op in SCALAR_OPS and term.op not in STEPPED:
        return _of_formula(term, x)
    if term.op == "Derivative" and normal(solved(term)[0]) is not normal(term):
        formula, needs = solved(term)
        slope, more = differential(formula, x)
        return slope, _distinct([*needs, *_lasting(make("and", *needs), x), *more])
    if term.op == "Sum" and not any(x in limit.variables for limit in term.args[2:]):
        return _of_sum(term, x)
    outer, y, inner = as_composition(term, x) or (term, x, x)  # the chain rule
    own, (slope, needs) = make("Derivative", outer, y, inner), differential(inner, x)
    return times(own, slope), _distinct([*needs, has_value(own)])


def _of_sum(term: Term, x: Term) -> Derived:
    body, *scope = apart(term, [x]).args
    slope, needs = differential(body, x)
    return make("Sum", slope, *scope), (make("forall", make("and", *needs), *scope),)


def _of_matrix(term: Term, x: Term) -> Derived:
    """Of a matrix whose parts have their shapes, or of its trace or determinant."""
    if x not in term.variables:
        return 0 * term, (has_value(term),)
    if term.op == "Sum" and not any(x in limit.variables for limit in term.args[2:]):
        return _of_sum(term, x)
    if term.op == "MatrixGradient" and x not in term.args[0].variables and (shape_of(term) or ())[1:] == (ONE,):
        hessian, (slope, needs) = make("Hessian", *term.args), differential(term.args[2], x)
        return matmul(hessian, slope), (*needs, has_value(hessian))
    require(term.op in _SMOOTH_IN_MATRICES, "no rule gives this derivative of a matrix")
    if term.op == "/":
        return differential(term.args[0] * (1 / term.args[1]), x)
    (u, *rest), parts = term.args, [differential(arg, x) for arg in term.args]
    slopes = [slope for slope, _ in parts]
    inner, inverse = _distinct(need for _, needs in parts for need in needs), make("inverse", u)
    if term.op in ("*", "matmul"):
        return rebuild(term, [slopes[0], *rest]) + rebuild(term, [u, slopes[1]]), inner
    if term.op not in ("inverse", "det"):
        return rebuild(term, slopes), inner
    turned = matmul(inverse, slopes[0])
    slope = -matmul(turned, inverse) if term.op == "inverse" else term * make("trace", turned)
    return slope, (*inner, unequal(make("det", u), ZERO))


def _through_gradient(call: Term, x: Term) -> Derived | None:
    """The chain rule for a declared function whose one varying argument is a vector or a matrix."""
    varying = [arg for arg in call.args if x in arg.variables]
    if len(varying) != 1 or varying[0].op != "entries" or not (shape := shape_of(point := varying[0].args[0])):
        return None
    y, (slope, needs) = fresh(make("vector", name="@y"), call.variables), differential(point, x)
    general = rebuild(call, [make("entries", make("sized", y, *shape)) if it in varying else it for it in call.args])
    gradient = make("MatrixGradient", general, y, point)
    return frobenius_product(gradient, slope), (*needs, has_value(gradient))


def _of_formula(term: Term, x: Term) -> Derived:
    slopes, needs = zip(*(differential(arg, x) for arg in term.args), strict=True)
    inner = [need for each in needs for need in each]
    base, exponent = term.args[0], term.args[-1]
    if term.op != "**" or exponent.op == "num" or x in exponent.variables:
        return outer_slope(term, list(slopes)), _distinct([*inner, *outer_needs(term, smooth=True)])
    whole = all_of([equal(make("floor", exponent), exponent), any_of([at_most(ONE, exponent), unequal(base, ZERO)])])
    return times(exponent * base ** (exponent - 1), slopes[0]), _distinct([*inner, any_of([less(ZERO, base), whole])])


def _lasting(need: Term, x: Term) -> list[Term]:
    """What makes a need that holds at a point hold near it: a strict relation lasts if its sides are differentiable."""
    if x not in need.variables:
        return []
    if need.op in ("and", "or"):
        return [each for part in need.args for each in _lasting(part, x)]
    if need.op == "forall" and need.args[2:] and not any(x in limit.variables for limit in need.args[2:]):
        body, *scope = apart(need, [x]).args
        return [make("forall", make("and", *_lasting(body, x)), *scope)]
    if need.op in ("<", "!=") or (need.op == "==" and need.args[0] is need.args[1]):
        return [each for side in need.args for each in differential(side, x)[1]]
    raise Rejected("this derivative is not shown to have a value near the point")


def continuity(term: Term, x: Term) -> list[Term]:
    """On an interval where the term has a value and these hold, it is continuous in x."""
    if x not in term.variables or term is x:
        return []
    if term.op not in SCALAR_OPS or term.op in (*STEPPED, "ceiling"):
        return [continuous(term, x)]
    own = [less(ZERO, term.args[0])] if term.op == "**" and x in term.args[1].variables else []
    return own + [each for arg in term.args for each in continuity(arg, x)]


def _distinct(needs: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(needs))
