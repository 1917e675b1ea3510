"""Which facts a paper's step is given. Any choice among the facts and their instances is sound."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from checker.proof.facts import Fact, Opaque, bound_in, is_scalar, is_total, is_vector
from checker.proof.flatten import atoms_of
from checker.proof.identity import identity
from checker.proof.selection import MAX_INSTANCES, MAX_MATCHES, can_stand_for, instance_at
from checker.terms import (
    BINDERS,
    OUTCOME,
    ZERO,
    Term,
    conjuncts,
    is_condition,
    make,
    num,
    oriented,
    substitute,
    subterms,
)
from checker.terms.domains import partial_parts
from checker.terms.operators import ANALYSIS, ARITHMETIC, SET_BINDERS


@lru_cache(maxsize=20_000)
def names_in(fact: Fact) -> frozenset[Term | str]:
    """Its free variables, and the names of its functions."""
    terms = (fact.body, *fact.guards)
    variables = {each for term in terms for each in term.variables} - {*fact.bound, OUTCOME}
    return frozenset({*variables, *(atom.name for atom in atoms_of(*terms))})


def bearing(goal: Term, facts: Sequence[Fact]) -> list[Fact]:
    """The plain arithmetic, and whatever else is tied to the goal through shared names."""
    names, size = set(names_in(Fact(goal))), -1
    while size != len(names):
        size = len(names)
        names = names.union(*(each for each in map(names_in, facts) if each & names))
    return [each for each in facts if names_in(each) & names or (each.is_plain and is_scalar(each.body))]


def about_bound_terms(facts: Sequence[Fact], *terms: Term) -> list[Fact]:
    """What holds at every index is stated whole, as the kernel applies it to the terms of a sum."""
    # So is any law, where there is a supremum, an integral, a limit or a derivative.
    is_wide = any(each.op in SET_BINDERS or (each.op in ANALYSIS and each.op in BINDERS) for each in subterms(*terms))
    bound, facts = bound_in(*terms), [each for each in facts if is_wide or _is_indexed(each)]
    names = {atom.name for atom in atoms_of(*terms) if atom.variables & bound}
    names |= {atom.name for fact in facts if names & names_in(fact) for atom in atoms_of(fact.body)}
    return [each for each in facts if names & names_in(each) or (bound and not atoms_of(each.body))]


def _is_indexed(fact: Fact) -> bool:
    return all(each.op == "int" for each in fact.bound)


def with_positive_arguments(holding: Sequence[Term], facts: Sequence[Fact], goal: Term) -> set[Term]:
    """The quotients, roots and logarithms that plainly have values, in these facts' guards and in the goal."""
    bounds = [each for each in map(oriented, holding) if each.op in ("<", "<=") and each.args[0].op == "num"]
    positive = {it.args[1] for it in bounds if it.args[0].value > 0 or (it.args[0] is ZERO and it.op == "<")}

    def is_positive(term: Term) -> bool:
        if term.op in ("+", "*", "/", "sqrt", "**"):
            return all(map(is_positive, term.args))
        return term in positive or (term.op == "num" and term.value > 0)

    terms = [
        *(guard for fact in facts for guard in fact.guards),
        *([goal] if any(each.bound for each in facts) else []),
    ]
    doubtful = {part for each in terms for part in partial_parts(each)}
    return {
        part
        for part in doubtful
        if (part.op == "/" and is_positive(part.args[1]))
        or (part.op == "**" and is_positive(part.args[0]))
        or (part.op in ("sqrt", "log") and len(part.args) == 1 and is_positive(part.args[0]))
    }


def instances(
    facts: Sequence[Fact], goal: Term, given: Sequence[Term], opaques: Mapping[str, Opaque], valued: Collection[Term]
) -> list[Term]:
    """Those that speak of the goal's terms, or define one of them. A second round looks at what the first brought."""
    settled = {oriented(part) for each in given for part in conjuncts(each)}
    found: list[Term] = []
    ranges = _ranges(goal)
    defined = definitions_in_sums(facts, goal)
    for is_first in (True, False):
        terms = [goal, *given, *defined, *found]
        present, targets, bound = set(map(identity, atoms_of(*terms))), _anchors(*terms), bound_in(*terms)
        for fact in facts:
            patterns, made = _anchors(fact.body), {}
            hidden = bound if _is_indexed(fact) and len(fact.bound) < 2 else bound - ranges.keys()
            choices = [_values(each, patterns, targets, hidden, opaques, valued) for each in fact.bound]
            for values in islice(product(*choices), MAX_MATCHES):
                vectors = [each for each in values if is_vector(each)]  # a law of two points says little of one
                if len(set(vectors)) == len(vectors) and (instance := instance_at(fact, values, settled, valued)):
                    body = instance.args[-1] if instance.op == "or" else instance
                    for index in (each for each in ranges if each in instance.variables):
                        instance = make("forall", instance, index, *ranges[index])
                    made[instance] = _novelty(body, present, bound, is_first=is_first, is_law=not _is_indexed(fact))
            useful = sorted((each for each in made if made[each] is not None), key=lambda each: made[each] or 0)
            found += [each for each in useful[:MAX_INSTANCES] if each not in found]
        if not found:
            break
    return found


def definitions_in_sums(facts: Sequence[Fact], goal: Term) -> list[Term]:
    """What the equations for every index say of the terms of its sums. A law may be needed for their right sides."""
    equations = (each for each in facts if each.body.op == "==" and len(each.bound) == 1 and _is_indexed(each))
    found = (
        substitute(each.body, {each.bound[0]: index})
        for each in equations
        for index in _ranges(goal)
        if index not in bound_in(each.body)
    )
    return [each for each in found if each.args[0] in atoms_of(goal)]


def _ranges(goal: Term) -> dict[Term, tuple[Term, ...]]:
    """The limits of the indices of its sums. An instance at a term of a sum holds at every index."""
    bound = bound_in(goal)
    sums = (each for each in subterms(goal) if each.op in BINDERS and len(each.args) == 4 and each.args[1].op == "int")
    return {
        each.args[1]: each.args[2:]
        for each in sums
        if all(is_total(limit) and bound.isdisjoint(limit.variables) for limit in each.args[2:])
    }


def _novelty(instance: Term, present: Set[Hashable], indices: Set[Term], *, is_first: bool, is_law: bool) -> int | None:
    """How many opaque terms an instance brings in, or None if it is not worth them."""
    atoms = set(map(identity, atoms_of(instance)))
    new = len(atoms - present)
    is_defining = instance.op == "==" and identity(instance.args[0]) in present and bool(instance.args[0].name)
    known = {each.name for each in atoms_of(instance) if identity(each) in present}
    others = [each for each in atoms_of(instance) if identity(each) not in present]
    strays = is_law and any(each.name in known or each.variables & indices for each in others)
    return new if not new or (is_first and (is_defining or (new < len(atoms) / 2 and not strays))) else None


def _anchors(*terms: Term) -> list[Term]:
    """The parts that arithmetic cannot look into."""
    return [it for it in subterms(*terms) if it.args and it.op not in ARITHMETIC - {"**"} and not is_condition(it)]


def _values(
    name: Term,
    patterns: Sequence[Term],
    targets: Sequence[Term],
    bound: set[Term],
    opaques: Mapping[str, Opaque],
    valued: Collection[Term],
) -> list[Term]:
    patterns = [each for each in patterns if name in each.variables]
    patterns = [each for each in patterns if each.name] or patterns
    values = (value for pattern in patterns for target in targets for value in _matches(name, pattern, target))
    usable = [
        each for each in values if bound.isdisjoint(each.variables) and can_stand_for(name, each, opaques, valued)
    ]
    return list({identity(each): each for each in sorted(usable, key=lambda it: -it.size)}.values())[::-1]


def shifted(term: Term, by: Fraction) -> Term:
    """As a person would write it: n - 1 and 1 give n."""
    if term.op == "num":
        return num(term.value + by)
    if term.op in ("+", "-") and term.args[1].op == "num":
        term, by = term.args[0], by + term.args[1].value * (1 if term.op == "+" else -1)
    return term + num(by) if by > 0 else term - num(-by) if by else term


def _matches(name: Term, pattern: Term, term: Term) -> Iterator[Term]:
    """What the variable must be for the pattern to be the term. In a(k + 1), k may be n - 1."""
    if pattern is name:
        yield term
    elif pattern.op in ("+", "-") and pattern.args[0] is name and pattern.args[1].op == "num":
        shift = pattern.args[1].value
        yield shifted(term, -shift if pattern.op == "+" else shift)
    elif name in pattern.variables and (pattern.op, pattern.name, len(pattern.args)) == (
        term.op,
        term.name,
        len(term.args),
    ):
        for inner, other in zip(pattern.args, term.args, strict=True):
            yield from _matches(name, inner, other)
