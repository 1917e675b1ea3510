"""Conditions that the text gives, put into a scope. What is not used of them leaves its symbols in doubt."""

import re
from collections.abc import Iterable, Set
from dataclasses import replace

from checker.readers.latex.chains.asides import Condition, has_relation
from checker.readers.latex.directives.conditions import Conditions, read_conditions
from checker.readers.latex.directives.verbs import keys_of, with_conditions
from checker.readers.latex.evident import exclude_each_other, follows
from checker.readers.latex.formula.meaning import Meaning, combined, names_in
from checker.readers.latex.formula.opaque import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.formula.usage import SECTION, Place, Usage
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.scope import Scope, without
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ZERO, Term, conjuncts

_SIGNS = {">": " is positive", ">=": " is non-negative", "": ""}
_MOST_REMINDERS = 3


def narrowed(scope: Scope, condition: Condition, source: str, usage: Usage, place: Place) -> Scope:
    """Raises Unread."""
    items, subjects = condition.items, subjects_of(condition.items)
    is_any_real = condition.is_universal and "real" in condition.kind and not has_relation(items)
    anew = subject_keys(items) if is_any_real or (condition.is_universal and has_relation(items)) else frozenset()
    inside = scope.without_values(anew)

    def read(side: Items) -> Meaning:
        return inside.read(side, usage, place)

    found = read_conditions(items, read) if has_relation(items) else Conditions()
    found.integers += [read(subject) for subject in subjects if re.search("integer|natural", condition.kind)]
    found.unbounded += [read(subject) for subject in subjects if is_any_real]
    found.facts += [combined(condition.sign, read(subject), Meaning(ZERO)) for subject in subjects if condition.sign]
    # A directive's facts stay if the text only repeats some of them.
    is_wider = bool(found.unbounded and not condition.sign) or not repeats(
        (fact.term for fact in found.facts), (fact.meaning.term for fact in scope.facts)
    )
    dropped = [fact for fact in scope.facts if is_wider and names_in(fact.meaning.term) & anew]
    unsure = {key for fact in dropped for key in names_in(fact.meaning.term)}
    unsure |= mentions(items) if found.is_weakened else set()
    inside = replace(inside, facts=without(scope.facts, dropped), unsure=scope.unsure | unsure)
    inside = with_conditions(inside, found, f"read from {source}: {spell(items).rstrip('.,')}{_SIGNS[condition.sign]}")
    others = {  # f > 0 may be said of a function or a matrix
        key
        for key in inside.scalars - scope.scalars
        if usage.shows("called", key, place, SECTION) or usage.shows("object", key, place, SECTION)
    }
    integers = inside.integers_in_text | keys_of(found.integers)
    return replace(inside, scalars=inside.scalars - others, integers_in_text=integers)


def under(conditions: Iterable[Condition], scope: Scope, source: str, usage: Usage, place: Place) -> tuple[Scope, bool]:
    """The scope under those that can be read, and whether all can. "For x = 1 and x = 2" lists cases: none is used."""
    inside, is_whole = scope, True
    for condition in conditions:
        try:
            inside = narrowed(inside, condition, source, usage, place)
        except Unread:
            is_whole = False
    added = () if inside is scope else without(inside.facts, scope.facts)
    return (scope, False) if exclude_each_other(fact.meaning.term for fact in added) else (inside, is_whole)


def repeats(conditions: Iterable[Term], facts: Iterable[Term]) -> bool:
    """Whether each comparison is a fact, which is more than to follow from one: x > 0 is wider than x > 1."""
    given = [part for fact in facts for part in conjuncts(fact)]
    parts = [part for condition in conditions for part in conjuncts(condition)]
    return all(
        follows([part], []) or any(follows([part], [each]) and follows([each], [part]) for each in given)
        for part in parts
    )


def subjects_of(items: Items) -> list[Items]:
    r"""What "an integer" would be said of: the symbols of `m, n`, `m, n \ge 1`, `1 \le k \le n` or `n \ge k \ge 1`."""
    sides = split_at(items[:-1] if items and items[-1].text in (".", ",") else items, *known.RELATIONS)
    is_between = len(sides) == 3 and items[len(sides[0])].text in ("<", "\\le") and len(split_at(sides[1], ",")) == 1
    is_bounded = len(sides) == 2 and not mentions(sides[0])
    names = split_at(sides[is_between or is_bounded], ",")
    return list(names) if all(map(lone_symbol, names)) else []


def subject_keys(items: Items) -> frozenset[str]:
    names = [name for clause in split_at(items, ",") for name in subjects_of(clause)]
    return frozenset(symbol.key for name in names if (symbol := lone_symbol(name)))


def left_open(formulas: Iterable[Items], scope: Scope, usage: Usage, place: Place) -> frozenset[str]:
    """The symbols of those formulas that state a relation which is not plainly among the facts."""
    keys: set[str] = set()
    for items in filter(has_relation, formulas):
        try:
            found = read_conditions(items, lambda side: scope.read(side, usage, place))
            is_given = keys_of(found.integers) <= scope.integers | scope.integers_in_text
            is_given &= follows((fact.term for fact in found.facts), (fact.meaning.term for fact in scope.facts))
        except Unread:
            is_given = False
        keys |= set() if is_given else mentions(items)
    return frozenset(keys)


def reminders(formulas: Iterable[Items], symbols: Set[str], scope: Scope, usage: Usage, place: Place) -> list[str]:
    """A note on each condition on these symbols that the text gives and the scope lacks, with how to state it."""
    notes = []
    for items in formulas:
        if mentions(items) & symbols and left_open([items], scope, usage, place):
            try:
                read_conditions(items, lambda side: scope.read(side, usage, place), strictly=True)
            except Unread:
                continue
            text = spell(items).rstrip(".,")
            notes.append(f"the text has {text}, which is not assumed; if it is given, add `% stepcheck: assume {text}`")
    return notes[-_MOST_REMINDERS:]
