"""Ranges that a statement gives in its own words and inline mathematics."""

from collections.abc import Sequence
from dataclasses import replace

from checker.readers.latex import vocabulary as known
from checker.readers.latex.conditions import Conditions, read_conditions
from checker.readers.latex.directives import keys_of, with_conditions
from checker.readers.latex.items import LAYOUT, Items, Unread, spell, split_at
from checker.readers.latex.meaning import Meaning, combined
from checker.readers.latex.outline import Event
from checker.readers.latex.prose import Hypothesis, hypotheses_of
from checker.readers.latex.scope import Scope
from checker.readers.latex.symbols import lone_symbol
from checker.readers.latex.typesetting import typeset
from checker.readers.latex.usage import Place, Usage
from checker.terms import ZERO


def with_ranges(scope: Scope, statement: Sequence[Event], usage: Usage, place: Place) -> tuple[Scope, set[Event]]:
    """The scope with the statement's hypotheses, and the displays that were taken as such."""
    supposed = set()
    for hypothesis in hypotheses_of(statement):
        try:
            items = [item for item in typeset(hypothesis.event.tokens) if item.text not in LAYOUT]
            found = _conditions(hypothesis, items, scope, usage, place)
            integers = keys_of(found.integers)
            scope = with_conditions(scope, found, f"read from the text: {_described(hypothesis, items)}")
        except Unread:
            continue
        scope = replace(scope, integers_in_text=scope.integers_in_text | integers)
        supposed.add(hypothesis.event)
    return scope, supposed


def _described(hypothesis: Hypothesis, items: Items) -> str:
    return spell(items).rstrip(".,") + {">": " is positive", ">=": " is non-negative", "": ""}[hypothesis.sign]


def _conditions(hypothesis: Hypothesis, items: Items, scope: Scope, usage: Usage, place: Place) -> Conditions:
    def read(side: Items) -> Meaning:
        return scope.read(side, usage, place)

    has_relation = any(item.text in known.RELATIONS for item in items)
    found = read_conditions(items, read) if has_relation else Conditions()
    names = split_at(split_at(items, *known.RELATIONS)[0], ",")
    subjects = [read(name) for name in names] if all(map(lone_symbol, names)) else []
    found.integers += subjects * hypothesis.is_integer
    found.facts += [combined(hypothesis.sign, subject, Meaning(ZERO)) for subject in subjects if hypothesis.sign]
    if hypothesis.event.kind == "inline" and any(fact.term.op == "==" for fact in found.facts):
        is_index = any(item.text == "\\dots" for item in items) or len(found.facts) > 1
        if is_index:
            raise Unread("a list of values is not a range")
    return found
