"""Matching brackets, and bars, which do not say whether they open or close."""

from dataclasses import replace

from checker.readers.latex.layout.items import (
    BARS,
    DOUBT,
    FENCE,
    LABEL,
    LAYOUT,
    NORM,
    SCRIPTS,
    TAG,
    Item,
    Items,
    Unread,
    Where,
    spell,
)
from checker.readers.latex.tex.vocabulary import BINDERS, FUNCTIONS, OPERATORS, RELATIONS, words

OPENERS = words(r"( [ \{ \langle \lfloor \lceil \lvert \lVert")
CLOSERS = words(r") ] \} \rangle \rfloor \rceil \rvert \rVert")
MAX_NESTING = 30
_BARS = {"|": BARS, "\\|": NORM}
_PREFIXES = OPERATORS | BINDERS | FUNCTIONS.keys()
_Pairs = tuple[tuple[int, int], ...]


def fenced(items: Items) -> list[Item]:
    """The list with each pair of brackets made one item. What has no partner stays as it is."""
    result: list[Item] = []
    opened: list[int] = []
    for item in items:
        while item.text in (")", "]", "\\}") and opened[1:] and result[opened[-1]].text == "\\lvert":
            opened.pop()  # it was the bar of a conditional expectation
        if item.text in CLOSERS and opened and _may_close(result[opened[-1]].text, item.text):
            start = opened.pop()
            opener, inner = result[start], result[start + 1 :]
            result[start:] = _fence(opener, _barred(inner), item, f"{opener.text} {item.text}")
            continue
        if item.text in OPENERS:
            opened.append(len(result))
            if len(opened) > MAX_NESTING:
                raise Unread(f"brackets are nested more than {MAX_NESTING} deep")
        result.append(item)
    return _barred(result)


def _may_close(opener: str, closer: str) -> bool:
    return opener[2:] == closer[2:] or closer == "\\rangle"  # intervals mix ( and ]


def _fence(opener: Item, inner: Items, closer: Item, kind: str) -> list[Item]:
    """The fence, then the labels and tags of the rows that end inside it."""
    aside = [item for item in inner if item.text in (LABEL, TAG)]
    content = tuple(item for item in inner if item.text not in LAYOUT)
    if kind == BARS and len(content) == 1 and content[0].is_fence(BARS):
        kind, content = NORM, content[0].inner
    where = Where(opener.where.tokens, opener.where.start, closer.where.end)
    return [Item(FENCE, where, (content,), kind, opener.gap), *aside]


def _barred(items: list[Item]) -> list[Item]:
    if not any(item.text in _BARS for item in items):
        return items
    result: list[Item] = []
    start = 0
    for index, item in enumerate(items):
        if item.text in RELATIONS or item.text in (",", ":", ";"):
            result += [*_pair_bars(items[start:index]), item]
            start = index + 1
    return result + _pair_bars(items[start:])


def _pair_bars(items: list[Item]) -> list[Item]:
    pairings = _pairings(items)
    calls = [item.where.tokens[item.where.start].call for item in items]  # \abs{a} b \abs{c} shows its pairs
    pairings = [pairs for pairs in pairings if all(calls[start] is calls[end] for start, end in pairs)] or pairings
    # |a||b||c| could be |a ||b|| c|, but two bars are a norm only where nothing else fits.
    single = [pairs for pairs in pairings if not any((start + 1, end - 1) in pairs for start, end in pairs)]
    flat = [pairs for pairs in pairings if all(_is_double(pair, pairs) for pair in pairs)]
    readings = [_nested(items, dict(pairs), 0, len(items)) for pairs in (single or flat or pairings)[:2]]
    if len(readings) < 2:
        return readings[0] if readings else items
    one, other = (spell([item for item in reading if item.text not in LAYOUT]) for reading in readings)
    reason = f"the bars are ambiguous: {one} or {other}; write \\lvert and \\rvert"
    return [replace(item, text=DOUBT, word=reason) if item.text in _BARS else item for item in items]


def _is_double(pair: tuple[int, int], pairs: _Pairs) -> bool:
    return (pair[0] + 1, pair[1] - 1) in pairs or (pair[0] - 1, pair[1] + 1) in pairs


def _pairings(items: list[Item]) -> list[_Pairs]:
    """Every way to pair the bars so that each pair holds an expression."""
    solid = [index for index, item in enumerate(items) if item.text not in LAYOUT]
    states: list[tuple[tuple[int, ...], _Pairs]] = [((), ())]
    for position, index in enumerate(solid):
        bar = items[index]
        if bar.text not in _BARS:
            continue
        before = solid[position - 1] if position else None
        after = items[solid[position + 1]].text if position + 1 < len(solid) else "+"
        following = []
        for opened, pairs in states:
            ends_operand = before is not None and before not in opened[-1:] and _ends_operand(items, before)
            if ends_operand and opened and (items[opened[-1]].text, items[opened[-1]].word) == (bar.text, bar.word):
                following.append((opened[:-1], (*pairs, (opened[-1], index))))
            starts_operand = after not in SCRIPTS and (after not in OPERATORS or (after == "-" and not ends_operand))
            if (starts_operand or (after == "\\cdot" and not ends_operand)) and len(opened) < 4:
                following.append(((*opened, index), pairs))
        states = following
        if len(states) > 300 or (states and len(states[0][1]) > 300):
            return []
    return [pairs for opened, pairs in states if not opened]


def _ends_operand(items: list[Item], index: int) -> bool:
    while index and items[index].text in SCRIPTS:
        index -= 1
    return items[index].text not in _PREFIXES


def _nested(items: list[Item], closers: dict[int, int], start: int, end: int) -> list[Item]:
    result = []
    while start < end:
        if (close := closers.get(start)) is None:
            result.append(items[start])
        else:
            inner = _nested(items, closers, start + 1, close)
            result += _fence(items[start], inner, items[close], _BARS[items[start].text])
        start = (start if close is None else close) + 1
    return result
