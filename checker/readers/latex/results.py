"""Labelled results, and what a step that refers to one may assume."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from checker.readers.latex.directives import refuse_hidden
from checker.readers.latex.drafts import Draft
from checker.readers.latex.items import Unread
from checker.readers.latex.meaning import Meaning, combined, substituted
from checker.readers.latex.scope import Scope
from checker.terms import Term, conjuncts, subterms

_TOTAL = frozenset({"num", "real", "pi", "E", "+", "-", "*", "neg", "Abs", "Min", "Max", "floor", "ceiling", "exp"})
_LOGIC = frozenset({"<", "<=", "==", "!=", ">=", ">", "and", "or", "chain"})


@dataclass(frozen=True)
class Result:
    facts: tuple[Meaning, ...]
    premises: tuple[Meaning, ...]
    integers: frozenset[str]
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
    return Result(tuple(facts.values()), tuple(premises.values()), integers, is_held, lemma) if facts else None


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
    if unknown := sorted(values.keys() - quantities.keys()):
        raise Unread(f"{unknown[0]} does not occur in that result")
    for meaning in (*result.facts, *result.premises):
        refuse_hidden(meaning, values)
    values = {key: value for key, value in scope.definitions.values.items() if key in quantities} | dict(values)
    owed = [substituted(premise, values) for premise in result.premises]
    for key, part in quantities.items():
        value = values.get(key, part)
        if value.shape != "scalar" and part.shape == "scalar":
            raise Unread(f"{key} is a real number in that result")
        if key in result.integers and not _is_integer(value.term, integers_of(scope)):
            owed.append(combined("==", combined("floor", value), value))
        elif not is_total(value.term):  # a fact with no value at a point would exclude that point
            owed.append(combined("==", value, value))
    given = {part for fact in scope.facts for part in conjuncts(fact.meaning.term)}
    owed = [premise for premise in owed if not given.issuperset(conjuncts(premise.term))]
    return Instance(tuple(substituted(fact, values) for fact in result.facts), tuple(owed))


def is_total(term: Term) -> bool:
    """Whether it plainly has a value everywhere."""

    def has_value(part: Term) -> bool:
        by_number = part.op in ("/", "**") and part.args[1].op == "num" and part.args[1].value > 0
        return part.op in _TOTAL | _LOGIC or (by_number and (part.op == "/" or part.args[1].value.denominator == 1))

    return all(map(has_value, subterms(term)))


def _is_integer(term: Term, integers: frozenset[str]) -> bool:
    if term.op in ("+", "-", "*", "neg"):
        return all(_is_integer(arg, integers) for arg in term.args)
    return (
        term.op in ("floor", "ceiling") or term.name in integers or (term.op == "num" and term.value.denominator == 1)
    )
