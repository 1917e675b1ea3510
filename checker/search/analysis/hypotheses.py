"""Quantified hypotheses: that a function is differentiable or continuous, is given by a formula, or is bounded."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checker.kernel.theories.forms import atoms, normal, statements
from checker.terms import OUTCOME, Term, conjuncts, sort_of, substitute, subterms

if TYPE_CHECKING:
    from checker.search.analysis.state import Calculation


def _opened(statement: Term) -> tuple[list[Term], list[Term]]:
    """The variables of a quantified statement, and the relations that it states where its guards allow."""
    bound = []
    while statement.op == "forall" and statement.args[1] is not OUTCOME:
        bound.append(statement.args[1])
        statement = statement.args[0]
    last = statement.args[-1] if statement.op == "or" and statement.args else statement
    return bound, list(conjuncts(last)) if bound else []


def _matched(pattern: Term, term: Term, bound: list[Term]) -> dict[Term, Term] | None:
    values: dict[Term, Term] = {}

    def fits(own: Term, other: Term) -> bool:
        if own in bound:
            return sort_of(own) == sort_of(other) and values.setdefault(own, other) is other
        if (own.op, len(own.args)) != (other.op, len(other.args)) or not own.args:
            return own is other or (own.op == other.op and own.name[:1] == other.name[:1] == "@")
        return own.name == other.name and all(map(fits, own.args, other.args))

    return values if fits(pattern, term) and normal(substitute(pattern, values)) is term else None


def instances_for(state: Calculation, atom: Term) -> list[Term]:
    """Adds the instances of quantified hypotheses that speak of this very term, and gives them."""
    found = []
    for statement in state.stated("forall"):
        bound, relations = _opened(statement)
        for pattern in dict.fromkeys(part for each in relations for part in atoms(each) if part.op == atom.op):
            if (values := _matched(pattern, atom, bound)) and len(values) == len(bound):
                found += _instance(state, statement, [values[x] for x in bound])
    for each in state.stated("or"):
        if each.args and atom in atoms(each.args[-1]) and state.apply("last_alternative", each):
            found += statements(each.args[-1])
    return found


def _instance(state: Calculation, statement: Term, values: list[Term]) -> list[Term]:
    if not values:
        return [statement]
    if statement.op != "forall" or not state.apply("instance", statement, values[0]):
        return []
    inner = statements(substitute(statement.args[0], {statement.args[1]: values[0]}))
    return [each for part in inner for each in _instance(state, part, values[1:])]


def comparisons(state: Calculation, atom: Term) -> Iterator[tuple[str, Term]]:
    """What quantified hypotheses say that the term, or its size, is "==", "<=" or ">=" to. Guards are not checked."""
    for statement in state.stated("forall"):
        bound, relations = _opened(statement)
        for relation in (each for each in relations if each.op in ("==", "<=", "<") and not _is_regularity(each)):
            for op, (own, other) in (("<=", relation.args), (">=", relation.args[::-1])):
                is_size = own.op == "Abs" and op == "<="
                values = _matched(own.args[0] if is_size else own, atom, bound) if own not in bound else None
                if values is not None and len(values) == len(bound) and atom.op != "real":
                    value = normal(substitute(other, values))
                    yield "==" if relation.op == "==" and not is_size else op, value
                    yield from [(">=", -value)] if is_size else []


def _is_regularity(relation: Term) -> bool:
    left, right = relation.args
    return left is right or (left.op == "Limit" and right.op == "call")


def definition_of(state: Calculation, atom: Term) -> Term | None:
    """The formula that a hypothesis gives for a function, or for its derivative."""
    names = {part.name for part in subterms(atom) if part.op == "call"}
    for op, value in comparisons(state, atom) if names else ():
        if op == "==" and not any(part.op == "call" and part.name in names for part in subterms(value)):
            return value
    return None
