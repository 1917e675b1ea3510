"""The formulas within a formula: in its words, over its signs, and under its braces."""

from collections.abc import Iterator

from checker.readers.latex.layout.items import LAYOUT, NUMBER, REMARK, ROW, Item, Items, lists_in, split_at
from checker.readers.latex.tex import vocabulary as known


def formulas_within(items: Items) -> Iterator[Items]:
    r"""A caption such as `\ge 0` is said of what its brace holds."""
    for item in (item for part in lists_in(items) for item in part):
        yield from _formulas_in(item.annotation)
        for content, caption in item.captions:
            for formula in _formulas_in(caption):
                if formula[0].text in known.RELATIONS:
                    yield (*content, *formula)
                elif len(caption) == 1 and caption[0].text == NUMBER:
                    yield (*content, Item("=", caption[0].where), *caption)
                else:
                    yield formula


def _formulas_in(note: Items) -> list[Items]:
    formulas = [*split_at(note, REMARK, ROW), *(each for item in note if item.text == REMARK for each in item.args)]
    return [solid for formula in formulas if (solid := [item for item in formula if item.text not in LAYOUT])]
