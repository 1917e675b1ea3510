"""Differentiating a normal term, through declared functions, sums and other derivatives.

Each result comes with *needs*: conditions at the point under which the term has a value near it, is differentiable
there, and has the derivative given. What cannot be worked out stays a derivative, and the need is that it has a value.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce

from checker.kernel.meaning import core
from checker.kernel.scalar.calculus import outer_needs, outer_slope, times
from checker.kernel.theories.forms import has_value, normal
from checker.kernel.verdict import Rejected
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
from checker.terms.operators import OUTCOME_BINDERS, SCALAR_OPS
from checker.terms.term import apart

Derived = tuple[Term, tuple[Term, ...]]  # a formula and its needs
STEPPED = ("floor", "factorial", "binomial")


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
    if x not in term.variables:
        return ZERO, (has_value(term),)
    if (term := written_out(term)) is x:
        return ONE, ()
    if term.op in SCALAR_OPS and term.op not in STEPPED:
        return _of_formula(term, x)
    if term.op == "Derivative" and normal(solved(term)[0]) is not normal(term):
        formula, needs = solved(term)
        slope, more = differential(formula, x)
        return slope, _distinct([*needs, *_lasting(make("and", *needs), x), *more])
    if term.op == "Sum" and not any(x in limit.variables for limit in term.args[2:]):
        body, *scope = apart(term, [x]).args
        slope, needs = differential(body, x)
        return make("Sum", slope, *scope), (make("forall", make("and", *needs), *scope),)
    outer, y, inner = as_composition(term, x) or (term, x, x)  # the chain rule
    own, (slope, needs) = make("Derivative", outer, y, inner), differential(inner, x)
    return times(own, slope), _distinct([*needs, has_value(own)])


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
