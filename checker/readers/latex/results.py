"""Labelled results, and what a step that refers to one may assume."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from checker.readers.latex.drafts import Draft
from checker.readers.latex.formula.lowering import names_of, substituted, written_in
from checker.readers.latex.formula.meaning import Meaning, combined, is_quantified, is_total
from checker.readers.latex.formula.opaque import symbols_in
from checker.readers.latex.layout.items import Unread, spell
from checker.readers.latex.scope import Scope
from checker.terms import Term, conjuncts


@dataclass(frozen=True)
class Result:
    facts: tuple[Meaning, ...]
    premises: tuple[Meaning, ...]
    integers: frozenset[str]
    scopes: tuple[Scope, ...]  # of its links
    is_held: bool
    lemma: str  # the name of the lemma that shows it


@dataclass(frozen=True)
class Instance:
    facts: tuple[Meaning, ...]
    owed: tuple[Meaning, ...]  # premises that are not among the assumptions already


def conclusion(links: Sequence[Draft]) -> Meaning | None:
    """What consecutive links say of their first and last sides."""
    goals = [link.goal for link in links if link.goal and not (link.mark("skip") or link.mark("erratum"))]
    if not goals or len(goals) < len(links) or any(link.cautions for link in links):
        return None
    if any(link.mark("cite") and link.in_doubt & names_of(goal) for link, goal in zip(links, goals, strict=True)):
        return None  # it is trusted only under a condition that was not understood
    if any(one.term.args[1] is not other.term.args[0] for one, other in itertools.pairwise(goals)):
        return None
    ops = {goal.term.op for goal in goals} - {"=="}
    if not (ops <= {"<", "<="} or ops <= {">", ">="} or len(goals) == 1):
        return None
    return combined(min(ops, key=len, default="=="), goals[0].parts[0], goals[-1].parts[1])


def result_of(groups: Iterable[Sequence[Draft]], lemma: str) -> Result | None:
    facts = {}
    links: list[Draft] = []
    for group in groups:
        if fact := conclusion(group):
            facts[fact.term] = fact
            links += group
    premises = {fact.meaning.term: fact.meaning for link in links for fact in link.scope.facts}
    integers = frozenset(key for link in links for key in integers_of(link.scope))
    is_held = all(link.is_held for link in links)
    scopes = tuple(link.scope for link in links)
    return Result(tuple(facts.values()), tuple(premises.values()), integers, scopes, is_held, lemma) if facts else None


def integers_of(scope: Scope) -> frozenset[str]:
    return scope.integers | scope.integers_in_text


def instance(result: Result, values: Mapping[str, Meaning], scope: Scope) -> Instance:
    """The result with all `values` put in at once. Raises Unread if that cannot be done."""
    quantities = {
        q.key: part
        for meaning in (*result.facts, *result.premises)
        for _, part in meaning.places()
        if (q := part.quantity)
    }
    meanings = (*result.facts, *result.premises)
    if unknown := sorted(values.keys() - quantities.keys() - {key for each in meanings for key in written_in(each)}):
        raise Unread(f"{unknown[0]} does not occur in that result")
    occurring = {key for each in meanings for key in written_in(each)} | quantities.keys()
    values = {key: value for key, value in scope.definitions.values.items() if key in occurring} | dict(values)
    _refuse_partial(quantities, values, result)
    for proved_in in result.scopes:
        _refuse_other_kinds(quantities, values, proved_in, scope)
    hidden = (occurring - quantities.keys() - values.keys()) & result.integers
    if missing := sorted(hidden - integers_of(scope)):
        raise Unread(f"{missing[0]} is an integer in that result; declare it so here")
    owed = [substituted(premise, values) for premise in result.premises]
    bound = {part.parts[1].term.name for each in meanings for _, part in each.places() if part.term.op == "forall"}
    for key in [each for each in (*quantities, *sorted(values.keys() - quantities.keys())) if each not in bound]:
        part = quantities.get(key)
        value = values.get(key) or substituted(quantities[key], values)
        if part and value.shape != "scalar" and part.shape == "scalar":
            raise Unread(f"{key} is a real number in that result")
        elif key in result.integers and not _is_integer(value.term, integers_of(scope)):
            owed.append(combined("==", combined("floor", value), value))
        elif not is_total(value.term):  # a fact with no value at a point would exclude that point
            owed.append(combined("==", value, value))
    given = {part for fact in scope.facts for part in conjuncts(fact.meaning.term)}
    owed = [premise for premise in owed if not given.issuperset(conjuncts(premise.term))]
    return Instance(tuple(substituted(fact, values) for fact in result.facts), tuple(owed))


def _refuse_partial(quantities: Mapping[str, Meaning], values: Mapping[str, Meaning], result: Result) -> None:
    """What was proved may rest on how a_1 is related to a sum of a_i, or on what a norm is."""
    written = [part.quantity for part in quantities.values() if part.quantity]
    symbols = [each for quantity in written for each in symbols_in(quantity.items)]
    is_structured = any(each.symbol is None for each in written) or any(map(is_quantified, result.premises))
    for each in symbols:
        if each.slots and each.key in values and is_structured:
            raise Unread(f"{each.key} is one member of a sequence, and cannot be replaced alone")
    for quantity in written:
        if quantity.symbol is None and quantity.key in values and (quantity.facts or not quantity.is_named):
            raise Unread(f"{spell(quantity.items)} cannot be replaced as a whole; replace its symbols")


def _refuse_other_kinds(
    quantities: Mapping[str, Meaning], values: Mapping[str, Meaning], there: Scope, here: Scope
) -> None:
    """What holds of each constant need not hold of a random variable, nor what holds of numbers of vectors."""
    if not (there.randoms or there.vectors or here.randoms or here.vectors):
        return
    written = [part.quantity for part in quantities.values() if part.quantity]
    has_opaque = any(each.symbol is None for each in written)
    for own in (each for quantity in written for each in symbols_in(quantity.items)):
        value, is_vector = values.get(own.key), own.is_vector(there.vectors, there.scalars - there.randoms)
        if is_vector != (
            value.shape == "vector" if value else own.is_vector(here.vectors, here.scalars - here.randoms)
        ):
            raise Unread(f"{own.key} is {'a vector' if is_vector else 'not a vector'} in that result")
        if has_opaque and there.randoms and there.names(own) and not own.is_among(there.randoms):
            parts = [s for each in value.quantities() for s in symbols_in(each.items)] if value else [own]
            if not here.randoms or not all(here.names(each) and not each.is_among(here.randoms) for each in parts):
                raise Unread(f"{own.key} is not random in that result, and must be declared so here")


def same_kinds(proof: Scope, statement: Scope) -> bool:
    """Whether a proof takes each symbol for what its statement does."""
    if (proof.randoms, proof.vectors) != (statement.randoms, statement.vectors):
        return False
    return integers_of(proof) <= integers_of(statement) and (not proof.randoms or proof.declared <= statement.declared)


def _is_integer(term: Term, integers: frozenset[str]) -> bool:
    if term.op in ("+", "-", "*", "neg"):
        return all(_is_integer(arg, integers) for arg in term.args)
    return (
        term.op in ("floor", "ceiling") or term.name in integers or (term.op == "num" and term.value.denominator == 1)
    )
