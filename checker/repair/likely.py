"""Likely values of what no finite model holds: extremes of formulas, and expectations under named laws.

With them, samples can judge a step and edits to it. Nothing that is proved rests on them.
"""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.proof.identity import identity
from checker.search.theories.algebra import names_in
from checker.search.theories.models import is_scalar
from checker.search.theories.proving import values_in
from checker.search.theories.scopes import opened
from checker.search.theories.solving import eliminated, with_values
from checker.search.theories.suprema import peaks
from checker.terms import (
    OUTCOME,
    Captured,
    IllSorted,
    Sequent,
    Term,
    digest,
    is_random,
    make,
    num,
    rebuild,
    substitute,
    subterms,
    variable,
    variables_of,
)
from checker.terms.domains import partial_parts
from checker.terms.operators import LAWS

_SECONDS = 1
_INFINITE = LAWS - {"bernoulli", "rademacher"}
_EXTREMES = ("Sup", "Inf", "MaxOver", "MinOver")


def with_likely_values(sequent: Sequent) -> Sequent:
    goal = likely_goal(sequent.goal, sequent)
    if goal is sequent.goal:
        return sequent
    kept = [each for each in sequent.hypotheses if not _is_existence(each) or likely(each) is each]
    if any(map(has_law, kept)) and not _lawful(sequent) & names_in(goal):
        kept = [each for each in kept if not _lawful(sequent) & names_in(each)] + list(_under_laws(sequent)[1])
    kept = [_as_unknowns(_with_room(each)) for each in kept] if _has_only_bounds(sequent) else kept
    hypotheses = tuple(dict.fromkeys(map(likely, kept)))
    return Sequent(variables_of(*sequent.variables, goal, *hypotheses), hypotheses, goal)


def likely_goal(goal: Term, sequent: Sequent) -> Term:
    """The step's own goal, or an edited one."""
    if any(map(has_law, sequent.hypotheses)) and (values := _under_laws(sequent)[0]):
        with suppress(Captured, IllSorted):
            goal = bilinear(normal(goal))
            known = {_key(atom): value for atom, value in values.items()}
            goal = with_values(goal, {atom: known.get(_key(atom), atom) for atom in atoms(goal)})
    return likely(_as_unknowns(goal) if _has_only_bounds(sequent) else goal)


@lru_cache(maxsize=200)
def _has_only_bounds(sequent: Sequent) -> bool:
    """Whether the step is about the chance of one kind of event, which a hypothesis bounds, and nothing else random.

    A model has too few outcomes to come near a tail bound.
    """
    own, stated = (
        {_event(it)[0] for it in subterms(*each) if it.op == "Prob"} for each in ([sequent.goal], sequent.hypotheses)
    )
    rest = map(_as_unknowns, (sequent.goal, *sequent.hypotheses))
    return len(own) == 1 and own == stated and OUTCOME not in subterms(*rest)


def _event(chance: Term) -> tuple[str, list[Term]]:
    """A name for its kind, and the indices of its random variables."""
    indices = [
        x for each in subterms(chance) if each.name and OUTCOME in each.args for x in each.args if x in chance.variables
    ]
    kind = substitute(
        chance, {x: variable(f"#{at}", integer=x.op == "int") for at, x in enumerate(indices) if x.op != "vector"}
    )
    return "#chance" + digest(Sequent((), (), normal(kind)), 8), indices


def _with_room(fact: Term) -> Term:
    """A sample on the very bound could fail the same bound, written otherwise, by rounding in its exponent."""
    if fact.op == "<=" and any(each.op == "Prob" for each in subterms(fact.args[0])):
        return make("<=", fact.args[0], fact.args[1] * num(1 - Fraction(1, 2**36)))
    return rebuild(fact, map(_with_room, fact.args)) if fact.op in ("forall", "or") else fact


def _as_unknowns(term: Term) -> Term:
    if term.op != "Prob":
        return rebuild(term, map(_as_unknowns, term.args))
    name, indices = _event(term)
    return make("call", *indices, name=name) if indices else variable(name)


def _key(atom: Term) -> object:
    """The same for E[exp(s*t*X)] and E[exp(t*s*X)]."""
    return (atom.op, identity(atom.args[0])) if atom.op == "Mean" else atom


def has_law(fact: Term) -> bool:
    """One of more than two values, or any of a whole family."""
    return any(each.op in (LAWS if fact.op == "forall" else _INFINITE) for each in subterms(fact))


def _lawful(sequent: Sequent) -> set[str]:
    return {it.args[0].name for it in subterms(*filter(has_law, sequent.hypotheses)) if it.op in LAWS}


@lru_cache(maxsize=200)
def _under_laws(sequent: Sequent) -> tuple[dict[Term, Term], tuple[Term, ...]]:
    """The values that the rules give to the goal's expectations, and what the laws say of their parameters."""
    facts = values_in(sequent, _SECONDS)
    lawful = _lawful(sequent)
    values = eliminated(facts, lambda atom: not is_random(atom) and bool(lawful & names_in(atom)))
    values = {atom: value for atom, value in values.items() if not lawful & names_in(value)}
    return values, tuple(each for each in facts if is_scalar(each) and each.op in ("<", "<="))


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
    is_total = not any(scope.z in each.variables for each in partial_parts(term))
    value = at([*points, *ends][-1] if is_total or not points else points[-1])
    for point in points:
        value = make("If", scope.has(point), at(point), value)
    return make("Max", value, *map(at, ends)) if ends and is_total else value
