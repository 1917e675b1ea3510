"""Ranges that a statement gives in its own words and inline mathematics."""

from collections.abc import Sequence
from dataclasses import replace

from checker.readers.latex.chains.asides import Condition, has_relation
from checker.readers.latex.formula.opaque import mentions
from checker.readers.latex.formula.usage import Place, Usage
from checker.readers.latex.layout.items import Unread
from checker.readers.latex.narrowing import left_open, narrowed, subject_keys
from checker.readers.latex.prose import hypotheses_of
from checker.readers.latex.scope import Scope
from checker.readers.latex.survey import solid_items
from checker.readers.latex.tex.events import Event


def with_ranges(scope: Scope, statement: Sequence[Event], usage: Usage, place: Place) -> tuple[Scope, set[Event]]:
    """The scope with the statement's hypotheses, and the displays that were taken as such."""
    supposed = set()
    written = [(each, solid_items(each.event)) for each in hypotheses_of(statement)]
    # A symbol that is given another range later on has no one range for the whole statement.
    ranged: set[str] = set()
    retaken: set[str] = set()
    for hypothesis, items in written:
        is_range = has_relation(items) or hypothesis.kind or hypothesis.is_universal
        keys = (subject_keys(items) or mentions(items)) if is_range else set()
        retaken |= keys & ranged if hypothesis.is_later else set()
        ranged |= subject_keys(items) & keys
    for hypothesis, items in written:
        is_used = hypothesis.is_usable and retaken.isdisjoint(subject_keys(items))
        if is_used:
            condition = Condition(items, hypothesis.is_universal, hypothesis.kind)
            try:
                scope = narrowed(scope, condition, "the text", usage, place)
                supposed.add(hypothesis.event)
            except Unread:
                is_used = False
        is_open = not is_used and (hypothesis.kind not in ("", "real") or left_open([items], scope, usage, place))
        if hypothesis.says_more or is_open:
            scope = replace(scope, unsure=scope.unsure | mentions(items))
    return scope, supposed
