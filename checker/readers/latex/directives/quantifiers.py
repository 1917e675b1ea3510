r"""Assumptions about every index or point, as in `a_i \ge 0 for i = 1, \dots, n`, and independence."""

import re
from collections.abc import Callable
from dataclasses import replace

from checker.readers.latex.directives.conditions import all_of, read_conditions
from checker.readers.latex.directives.ranges import range_of
from checker.readers.latex.formula.lowering import written_in
from checker.readers.latex.formula.meaning import Meaning, combined, is_total
from checker.readers.latex.formula.opaque import symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import LAYOUT, REMARK, Item, Items, Unread, spell, split_at
from checker.readers.latex.scope import Scope
from checker.readers.latex.tex import vocabulary as known
from checker.terms import make

_FOR = "\\forall"
_WORDS = re.compile(r"\W*(and\s+)?for(\s+(all|each|every|any))?\W*")
ReadIn = Callable[[Items, Scope], Meaning]
Body = Callable[[Items, Scope], list[Meaning]]


def split_quantifiers(items: Items) -> tuple[Items, list[Items]]:
    r"""A condition, and its ranges from the outermost: `C for R for S`, or `\forall R: C`."""
    marked = [Item(_FOR, i.where) if i.text == REMARK and _WORDS.fullmatch(i.word) else i for i in items]
    marked = [item for item in marked if item.text not in LAYOUT]
    if marked and marked[0].text == _FOR:
        prefix, *rest = split_at(marked, ":")
        if len(rest) != 1:
            raise Unread("write \\forall RANGE: CONDITION, or CONDITION for RANGE")
        marked = [*rest[0], *prefix]
    body, *ranges = (part[:-1] if part and part[-1].text in (",", ".") else part for part in split_at(marked, _FOR))
    return body, list(ranges)


def for_all(items: Items, ranges: list[Items], body: Body, read: ReadIn, scope: Scope) -> list[Meaning]:
    """The facts that `body` finds in the items, each for all of the ranges."""
    if not ranges:
        return body(items, scope)
    written, *inner = ranges
    try:
        over = range_of(written, lambda side: read(side, scope))
    except Unread:
        over = None
    indices = {item.text for each in symbols_in(items) for slot in each.slots for item in slot}
    if over and (over.is_whole or over.symbol.key in scope.integers | indices):
        inside = _binding(scope, over.symbol.key)
        facts = for_all(items, inner, body, read, inside)
        return [combined("forall", fact, read(over.items, inside), over.low, over.high) for fact in facts]
    names = _subjects(written)
    for key in names:
        scope = _binding(scope, key)
    has_guard = any(item.text in known.RELATIONS for item in written)
    found = read_conditions(written, lambda side: read(side, scope)) if has_guard else None
    integers = {each.term.name for each in found.integers} if found else set()
    vectors = {each.term.name for each in found.vectors} if found else set()
    scope = replace(scope, vectors=scope.vectors | vectors, scalars=scope.scalars - vectors)
    facts = for_all(items, inner, body, read, scope)
    if found and found.facts:
        if not all(is_total(guard.term) for guard in found.facts):
            raise Unread(f"the range {spell(written)} must have a value everywhere; multiply out its quotients")
        facts = [_guarded(all_of(found.facts), fact) for fact in facts]
    for key, name in reversed(names.items()):
        is_integer = key in scope.integers | integers | indices
        kind = "vector" if key in scope.vectors else "int" if is_integer else "real"
        variable = replace(read(name, scope), term=make(kind, name=key))
        facts = [combined("forall", fact, variable) for fact in facts]
    return facts


def _guarded(guard: Meaning, fact: Meaning) -> Meaning:
    """Quantifiers without a range must stay outside."""
    if fact.term.op == "forall" and len(fact.parts) == 2:
        if fact.parts[1].term.name in written_in(guard):
            raise Unread("give the range of a variable before those that depend on it")
        return combined("forall", _guarded(guard, fact.parts[0]), fact.parts[1])
    return combined("or", combined("not", guard), fact)


def _subjects(written: Items) -> dict[str, Items]:
    r"""The variables of `x, y`, `x, y > 0` or `0 < x \le 1`."""
    sides = split_at(written, *known.RELATIONS)
    names = split_at(sides[len(sides) == 3], ",") if len(sides) <= 3 else [[]]
    symbols = [lone_symbol(name) for name in names]
    if not all(each and not each.index for each in symbols):
        raise Unread(f"cannot read {spell(written) or 'nothing'} as a range; write i = 1, \\dots, n or x > 0")
    return {each.key: name for each, name in zip(symbols, names, strict=True) if each}


def _binding(scope: Scope, key: str) -> Scope:
    return replace(scope.without_values({key}), scalars=scope.scalars | {key})


def independent(items: Items, read: Callable[[Items], Meaning]) -> Meaning:
    r"""`X, Y, Z` or `X_1, \dots, X_n`."""
    parts = split_at(items, ",")
    if not any(item.text == "\\dots" for item in items) and len(parts) > 1:
        return combined("independent", *map(read, parts))
    ends = [lone_symbol(part) for part in parts[::2]]
    if len(parts) == 3 and spell(parts[1]) == "\\dots" and ends[0] and ends[1] and ends[0].pattern == ends[1].pattern:
        first, last = read(parts[0]), read(parts[2])
        differing = sum(spell(one) != spell(other) for one, other in zip(ends[0].slots, ends[1].slots, strict=True))
        if differing == 1 and all(each.quantity and each.quantity.symbol for each in (first, last)):
            return combined("independent_between", first, last)
    raise Unread("write `independent X, Y` or `independent X_1, \\dots, X_n`")
