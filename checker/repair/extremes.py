"""Likely values of suprema over infinitely many points, so that samples can judge a step and edits to it."""

from contextlib import suppress
from functools import lru_cache

from checker.kernel.theories.forms import normal
from checker.search.theories.scopes import opened
from checker.search.theories.suprema import peaks
from checker.terms import Captured, IllSorted, Sequent, Term, make, rebuild, substitute, subterms, variables_of
from checker.terms.domains import partial_parts

_EXTREMES = ("Sup", "Inf", "MaxOver", "MinOver")


def with_likely_values(sequent: Sequent) -> Sequent:
    """Nothing that is proved rests on these."""
    kept = [each for each in sequent.hypotheses if not _is_existence(each) or likely(each) is each]
    *hypotheses, goal = map(likely, (*kept, sequent.goal))
    if goal is sequent.goal:
        return sequent
    return Sequent(variables_of(*sequent.variables, goal, *hypotheses), tuple(hypotheses), goal)


def _is_existence(fact: Term) -> bool:
    return fact.op == "finite" or (fact.op == "==" and fact.args[0] is fact.args[1])


@lru_cache(maxsize=10_000)
def likely(term: Term) -> Term:
    """With the best of its turning points and ends in place of each extreme of a formula."""
    term = rebuild(term, map(likely, term.args)) if term.args else term
    if term.op not in _EXTREMES or any(each.op == "in" for each in subterms(term.args[0].args[1])):
        return term
    (body, held), z = term.args[0].args, term.args[1]
    is_least = term.op in ("Inf", "MinOver")
    with suppress(Captured, IllSorted):  # an edit may be of any sort
        atom = normal(make("Sup", make("where", _gathered(-body if is_least else body, z), held), z))
        if atom.op == "Sup" and z.op != "int" and (value := _highest(atom)):
            return -value if is_least else value
    return term


def _gathered(term: Term, z: Term) -> Term:
    """A sum of inner products with z, as one."""
    term = rebuild(term, (_gathered(arg, z) for arg in term.args)) if term.args else term
    body = term.args[0] if term.op == "Sum" else term
    *weights, product = body.args if body.op == "*" else [body]
    if term.op == "Sum" and product.op == "inner" and z in product.args:
        other = product.args[product.args[0] is z]
        summand = weights[0] * other if weights else other
        if z not in summand.variables:
            return make("inner", z, rebuild(term, [summand, *term.args[1:]]))
    return term


def _highest(atom: Term) -> Term | None:
    scope, term = opened(atom, atom)
    points, ends = [point for point, _ in peaks(scope, term)], scope.ends()

    def at(point: Term) -> Term:
        return substitute(term, {scope.z: point})

    is_explicit = not any(each.name and each.args and scope.z in each.variables for each in subterms(term))
    if not is_explicit or not (points or ends[1:]):
        return None
    if scope.z.op == "vector":
        return at(points[0])
    value = at([*points, *ends][-1])
    for point in points:
        value = make("If", scope.has(point), at(point), value)
    is_total = not any(scope.z in each.variables for each in partial_parts(term))
    return make("Max", value, *map(at, ends)) if ends and is_total else value
