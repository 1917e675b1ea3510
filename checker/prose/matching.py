"""The substitutions that make a stated fact speak of a goal's terms."""

from collections.abc import Collection, Iterator, Mapping

from checker.proof.facts import Fact, bound_in, is_vector
from checker.proof.identity import identity
from checker.proof.relevance import shifted
from checker.terms import BINDERS, Captured, IllSorted, Term, is_condition, is_random, sort_of, substitute, subterms
from checker.terms.domains import is_integer
from checker.terms.operators import ARITHMETIC

Values = Mapping[Term, Term]
_MOST = 2  # instances of one fact
_MOST_ANCHORS = 24
_MOST_MATCHES = 60


def instances_of(fact: Fact, free: Collection[Term], goal: Term) -> list[tuple[Values, Fact]]:
    """Those in which most terms are the goal's, the closest first. Only the `free` variables are replaced."""
    patterns = [each for each in _anchors(fact.body) if not each.variables.isdisjoint(free)][:_MOST_ANCHORS]
    targets, bound = _anchors(goal)[:_MOST_ANCHORS], bound_in(goal)
    present = {identity(each) for each in subterms(goal) if not is_condition(each)}
    found: dict[Fact, tuple[int, Values]] = {}
    for values in _maximal(patterns, targets, free):
        values = {name: value for name, value in values.items() if name is not value}
        if not values or any(each.variables & bound for each in values.values()):
            continue
        try:
            instance = fact.substituted(values)
            sort_of(instance.body)
        except (Captured, IllSorted):
            continue
        shared = [identity(each) in present for each in _anchors(instance.body)]
        if (lead := 2 * sum(shared) - len(shared)) >= 0:
            found.setdefault(instance, (lead, values))
    return [(found[each][1], each) for each in sorted(found, key=lambda each: -found[each][0])[:_MOST]]


def _anchors(term: Term) -> list[Term]:
    """The parts that arithmetic cannot look into, the largest first."""
    parts = (each for each in subterms(term) if each.args and each.op not in ARITHMETIC and not is_condition(each))
    return sorted((each for each in parts if each.op != "sqrt"), key=lambda each: -each.size)


def _maximal(patterns: list[Term], targets: list[Term], free: Collection[Term]) -> Iterator[Values]:
    """Each way to match some of the patterns at once."""
    found: list[Values] = [{}]
    for one in patterns:
        unsettled = (values for values in found if not one.variables & set(free) <= values.keys())
        found += [it for values in unsettled for other in targets if (it := _match(one, other, values, free))]
        found = found[:_MOST_MATCHES]
    return iter(found[:0:-1])


def _match(pattern: Term, term: Term, values: Values, free: Collection[Term]) -> Values | None:
    if pattern in values:
        return values if identity(values[pattern]) == identity(term) else None
    if pattern in free:
        is_sorted = is_vector(term) == is_vector(pattern) and (pattern.op != "int" or is_integer(term))
        return {**values, pattern: term} if is_sorted and not is_random(term) and not is_condition(term) else None
    if pattern.op in ("+", "-") and pattern.args[0] in free and (shift := pattern.args[1]).op == "num":
        return _match(pattern.args[0], shifted(term, -shift.value if pattern.op == "+" else shift.value), values, free)
    if not pattern.args or (pattern.op, pattern.name, len(pattern.args)) != (term.op, term.name, len(term.args)):
        return values if pattern is term else None
    parts = pattern.args
    if pattern.op in BINDERS:
        parts = (substitute(parts[0], {parts[1]: term.args[1]}), term.args[1], *parts[2:])
    found: Values | None = values
    for one, other in zip(parts, term.args, strict=True):
        found = None if found is None else _match(one, other, found, free)
    return found
