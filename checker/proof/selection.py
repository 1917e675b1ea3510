"""Which of the known facts a step is given. Leaving one out can cost a proof, but never gives a wrong one."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import islice, product

from checker.proof.facts import Fact, Opaque, bound_in, has_structure, is_integer, is_scalar, is_total, is_vector
from checker.proof.flatten import atoms_of, equations, head_of
from checker.proof.identity import identity, plain_truth
from checker.terms import (
    BINDERS,
    RELATIONS,
    VARIABLE_OPS,
    Captured,
    Term,
    any_of,
    conjuncts,
    is_random,
    is_statement,
    make,
    negated,
    oriented,
    subterms,
)
from checker.terms.term import OUTCOME_BINDERS

MAX_INSTANCES = 12  # of one quantified fact in one step
MAX_MATCHES = 500  # tried for one fact
_AGGREGATES = BINDERS | OUTCOME_BINDERS


def select(
    goal: Term, known: Sequence[Fact], named: Sequence[Fact], opaques: Mapping[str, Opaque], valued: Collection[Term]
) -> list[Term]:
    """Every scalar fact, the `named` ones, the facts about the same opaque terms, and instances that match.

    The `valued` terms have values wherever the facts hold.
    """
    plain = [fact.body for fact in known if fact.is_plain]
    scalar = [each for each in plain if is_scalar(each)]
    chosen = [fact.body for fact in named if fact.is_plain]
    literal = {oriented(part) for each in (*plain, *chosen) for part in conjuncts(each)}
    if literal.issuperset(map(oriented, conjuncts(goal))):  # more facts would only slow the search
        return list(dict.fromkeys([*scalar, goal]))
    chosen += _related(goal, chosen, [each for each in plain if not is_scalar(each)])
    settled = {oriented(part) for each in (*scalar, *chosen) for part in conjuncts(each)}
    for fact in named:
        if not fact.is_plain:
            chosen += _instances(fact, [goal, *chosen], settled, opaques, valued)
    terms = [goal, *chosen]
    present = set(map(identity, atoms_of(*terms)))
    for fact in known:
        if not fact.is_plain and fact not in named:
            instances = _instances(fact, terms, settled, opaques, valued)
            chosen += [each for each in instances if present.issuperset(map(identity, atoms_of(each)))]
    if bound := bound_in(*terms):  # no instance reaches the terms of a sum
        summed = _heads(*(atom for atom in atoms_of(*terms) if atom.variables & bound), vectors=False)
        general = [fact for fact in known if _heads(fact.body) & summed or is_scalar(fact.body)]
        chosen += filter(None, (quantified(fact, valued) for fact in (*named, *general) if not fact.is_plain))
    return list(dict.fromkeys([*scalar, *chosen]))


def quantified(fact: Fact, valued: Collection[Term]) -> Term | None:
    """The fact as one condition, unless that would also say that a guard has a value."""
    guards = [part for guard in fact.guards for part in conjuncts(guard)]
    own = {part for part in subterms(*guards) if not part.variables.isdisjoint(fact.bound)}
    if not all(is_total(guard, set(valued) - own) for guard in guards):
        return None
    limits: dict[Term, list[Term]] = {}
    for index, name in enumerate(fact.bound):
        sides = [each for each in guards if each.op in ("<=", ">=") and each.args[0] is name and name.op == "int"]
        ends = {each.op: each for each in sides if each.args[1].variables.isdisjoint(fact.bound[index:])}
        if len(ends) == 2:
            limits[name] = [ends[">="].args[1], ends["<="].args[1]]
            guards = [each for each in guards if each not in ends.values()]
    condition = any_of([*map(negated, guards), fact.body])
    for name in reversed(fact.bound):
        condition = make("forall", condition, name, *limits.get(name, ()))
    return condition


def _related(goal: Term, chosen: list[Term], candidates: list[Term]) -> list[Term]:
    atoms = {each: _units(each) for each in candidates}
    keys = {each: set(map(identity, atoms[each])) for each in candidates}
    discussed = {identity(atom) for atom in _units(*chosen)}.union(*keys.values())
    strangers = [atom for atom in _units(goal) if identity(atom) not in discussed]
    # What an expectation or a sum is, follows from facts about what is in it.
    within = _heads(*(each for each in _units(goal) if each.op in _AGGREGATES))
    unknown = _heads(*(each for each in strangers if each.op in _AGGREGATES))

    def leads_on(fact: Term) -> bool:
        """P(A) <= δ alone says little about δ, and would take a step of arithmetic out of the scalar kernel."""
        if fact.op == "==" or not has_structure(fact):
            return True
        return any(keys[fact] & keys[other] for other in candidates if other is not fact)

    found = [
        each
        for each in candidates
        if any(atom.name and equations(atom, other) is not None for atom in strangers for other in atoms[each])
        or _heads(each) & (within if is_random(each) or each.op in _AGGREGATES or is_statement(each) else unknown)
        or (_bounds_a_variable(each, goal) and leads_on(each))
    ]
    while True:
        wanted = set(map(identity, _units(goal, *chosen, *found)))
        more = [each for each in candidates if each not in found and keys[each] & wanted]
        if not more:
            return [each for each in candidates if each in found]
        found += more


def _bounds_a_variable(fact: Term, goal: Term) -> bool:
    return fact.op in RELATIONS and any(side.op in VARIABLE_OPS and side in goal.variables for side in fact.args)


def _units(*terms: Term) -> list[Term]:
    """The opaque terms, vectors, sums and expectations, but not what is within the last two."""
    if not has_structure(*terms):
        return atoms_of(*terms)
    seen: dict[Term, None] = {}
    waiting = list(terms)
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen[part] = None
            waiting.extend(() if part.op in _AGGREGATES else part.args)
    return [part for part in seen if part.op in ("call", "vector_call", "predicate", "vector", *_AGGREGATES)]


def _heads(*terms: Term, vectors: bool = True) -> set[Hashable]:
    """Which functions, random variables and vectors these speak of. A sum of plain numbers speaks of all such."""
    named = [*atoms_of(*terms), *(part for part in subterms(*terms) if vectors and part.op == "vector")]
    return set(map(head_of, named)) or {part.op for part in subterms(*terms) if part.op in BINDERS}


def _instances(
    fact: Fact, terms: list[Term], settled: set[Term], opaques: Mapping[str, Opaque], valued: Collection[Term]
) -> list[Term]:
    atoms, bound, patterns = _indexed(*terms), bound_in(*terms), _indexed(fact.body)
    choices = [
        [
            value
            for value in dict.fromkeys(it for one in patterns for atom in atoms for it in _matches(each, one, atom))
            if bound.isdisjoint(value.variables) and can_stand_for(each, value, opaques, valued)
        ]
        for each in fact.bound
    ]
    found = (instance_at(fact, values, settled, valued) for values in islice(product(*choices), MAX_MATCHES))
    return list(filter(None, found))[:MAX_INSTANCES]


def can_stand_for(name: Term, value: Term, opaques: Mapping[str, Opaque], valued: Collection[Term]) -> bool:
    is_sorted = is_vector(value) == (name.op == "vector") and (name.op != "int" or is_integer(value, opaques))
    return is_sorted and is_total(value, valued)


def instance_at(fact: Fact, values: Sequence[Term], settled: Collection[Term], valued: Collection[Term]) -> Term | None:
    """As one condition, if it is of use. A hypothesis also says that it has a value, so its guards must have one."""
    try:
        instance = fact.substituted(dict(zip(fact.bound, values, strict=True)))
    except Captured:
        return None
    guards = [part for guard in instance.guards for part in conjuncts(guard) if oriented(part) not in settled]
    if not all(is_total(each, valued) for each in guards):
        return None
    doubts = [negated(guard) for guard in guards if not plain_truth(guard)]
    useless = False in map(plain_truth, guards) or plain_truth(instance.body)
    if useless or (any(map(is_random, doubts)) and is_statement(instance.body)):
        return None
    return any_of([*doubts, instance.body])


def _indexed(*terms: Term) -> list[Term]:
    """The opaque terms, and the norms, whose exponents are much like arguments."""
    norms = [part for part in subterms(*terms) if part.op == "Lp"] if has_structure(*terms) else []
    return [*atoms_of(*terms), *norms]


def _matches(bound: Term, pattern: Term, term: Term) -> Iterator[Term]:
    """What stands in `term` where `pattern` has the bound variable."""
    if pattern is bound:
        yield term
    elif pattern.op == term.op == "Lp" and bound not in pattern.args[0].variables:
        yield from _matches(bound, pattern.args[1], term.args[1]) if pattern.args[0] is term.args[0] else ()
    elif (pattern.op, pattern.name, len(pattern.args)) == (term.op, term.name, len(term.args)):
        for inner, other in zip(pattern.args, term.args, strict=True):
            yield from _matches(bound, inner, other)
