"""What the captions of \\underbrace and \\overbrace say. Like any reason, it is never assumed."""

from collections.abc import Iterator, Set

from checker.readers.latex import prose
from checker.readers.latex.formula.opaque import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import LAYOUT, NUMBER, REMARK, ROW, Item, Items, lists_in, split_at
from checker.readers.latex.tex import vocabulary as known


def formulas_in(note: Items) -> list[Items]:
    """Those of a caption or of a note on a sign, with any inside its words."""
    return [formula for part in lists_in(note) for formula in split_at(part, REMARK, ROW)]


def stated(side: Items, symbols: Set[str]) -> Iterator[Items]:
    r"""Each caption's formulas, where `\ge 0` is said of the content. A name counts only if it is one of `symbols`."""
    for content, caption in _captions(side):
        for formula in formulas_in(caption):
            if not (items := [item for item in formula if item.text not in LAYOUT]):
                continue
            equals = Item("=", items[0].where)
            value = items[1:] if items[0].text in ("=", *known.DEFINITIONS) else items
            if name := lone_symbol(value):
                is_whole = value is not items or len(items) == len(caption)
                yield from [(*value, equals, *content)] * (is_whole and name.key in symbols - mentions(content))
            elif items[0].text in known.RELATIONS:
                yield (*content, *items)
            elif len(caption) == 1 and caption[0].text == NUMBER:
                yield (*content, equals, *items)
            else:
                yield items


def described(side: Items) -> set[str]:
    """The symbols over a caption that gives a range in words, such as "positive"."""
    return {
        key
        for content, caption in _captions(side)
        if any(prose.names_range(item.word) for part in lists_in(caption) for item in part)
        for key in mentions(content)
    }


def _captions(side: Items) -> Iterator[tuple[Items, Items]]:
    return (pair for part in lists_in(side) for item in part for pair in item.captions)
