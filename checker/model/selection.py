"""Which of the known facts a step is given. Leaving one out can cost a proof, but never gives a wrong one."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from checker.model.facts import Fact, Opaque, is_integer, is_scalar, is_total
from checker.model.flatten import atoms_of, equations
from checker.model.identity import identity, plain_truth
from checker.terms import RELATIONS, VARIABLE_OPS, Term, any_of, conjuncts, make

MAX_INSTANCES = 12  # of one quantified fact in one step
MAX_MATCHES = 500  # tried for one fact
_NEGATED = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


def select(goal: Term, known: Sequence[Fact], named: Sequence[Fact], opaques: Mapping[str, Opaque]) -> list[Term]:
    """Every scalar fact, the `named` ones, the facts about the same opaque terms, and instances that match."""
    plain = [fact.body for fact in known if fact.is_plain]
    scalar = [each for each in plain if is_scalar(each)]
    chosen = [fact.body for fact in named if fact.is_plain]
    if oriented(goal) in map(oriented, (*plain, *chosen)):  # more facts would only slow the search
        return list(dict.fromkeys([*scalar, goal]))
    chosen += _related(goal, chosen, [each for each in plain if not is_scalar(each)])
    settled = {oriented(part) for each in (*scalar, *chosen) for part in conjuncts(each)}
    for fact in named:
        if not fact.is_plain:
            chosen += _instances(fact, atoms_of(goal, *chosen), settled, opaques)
    atoms = atoms_of(goal, *chosen)
    present = set(map(identity, atoms))
    for fact in known:
        if not fact.is_plain and fact not in named:
            instances = _instances(fact, atoms, settled, opaques)
            chosen += [each for each in instances if present.issuperset(map(identity, atoms_of(each)))]
    return list(dict.fromkeys([*scalar, *chosen]))


def oriented(condition: Term) -> Term:
    """One spelling for a >= b and b <= a."""
    if condition.op in (">", ">="):
        return make(condition.op.replace(">", "<"), *reversed(condition.args))
    return condition


def negated(condition: Term) -> Term:
    return make(_NEGATED[condition.op], *condition.args) if condition.op in RELATIONS else make("not", condition)


def _related(goal: Term, chosen: list[Term], candidates: list[Term]) -> list[Term]:
    atoms = {each: atoms_of(each) for each in candidates}
    keys = {each: set(map(identity, atoms[each])) for each in candidates}
    discussed = {identity(atom) for atom in atoms_of(*chosen)}.union(*keys.values())
    strangers = [atom for atom in atoms_of(goal) if identity(atom) not in discussed]
    found = [
        each
        for each in candidates
        if any(equations(atom, other) is not None for atom in strangers for other in atoms[each])
        or any(side.op in VARIABLE_OPS and side in goal.variables for side in each.args if each.op in RELATIONS)
    ]
    while True:
        wanted = set(map(identity, atoms_of(goal, *chosen, *found)))
        more = [each for each in candidates if each not in found and keys[each] & wanted]
        if not more:
            return [each for each in candidates if each in found]
        found += more


def _instances(fact: Fact, atoms: list[Term], settled: set[Term], opaques: Mapping[str, Opaque]) -> list[Term]:
    """A hypothesis also says that it has a value, so only values and guards that always have one will do."""
    choices = [
        [
            value
            for value in dict.fromkeys(
                value for pattern in atoms_of(fact.body) for atom in atoms for value in _matches(each, pattern, atom)
            )
            if is_total(value) and (each.op == "real" or is_integer(value, opaques))
        ]
        for each in fact.bound
    ]
    found = []
    for values in islice(product(*choices), MAX_MATCHES):
        instance = fact.substituted(dict(zip(fact.bound, values, strict=True)))
        guards = [part for guard in instance.guards for part in conjuncts(guard) if oriented(part) not in settled]
        if not all(map(is_total, guards)) or False in map(plain_truth, guards) or plain_truth(instance.body):
            continue
        found.append(any_of([*(negated(guard) for guard in guards if not plain_truth(guard)), instance.body]))
    return found[:MAX_INSTANCES]


def _matches(bound: Term, pattern: Term, term: Term) -> Iterator[Term]:
    """What stands in `term` where `pattern` has the bound variable."""
    if pattern is bound:
        yield term
    elif (pattern.op, pattern.name, len(pattern.args)) == (term.op, term.name, len(term.args)):
        for inner, other in zip(pattern.args, term.args, strict=True):
            yield from _matches(bound, inner, other)
