"""What can be told of some items before they are parsed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from checker.readers.latex.formula.symbols import Symbol, lone_symbol, read_symbol
from checker.readers.latex.layout.items import NUMBER, Items, lists_in, spell
from checker.readers.latex.tex import vocabulary as known

SEPARATORS = (",", ";", "|", "\\|", "\\mid")  # of a function's arguments


def is_transpose(exponent: Items, *, certainly: bool) -> bool:
    text = spell(exponent).removeprefix("-")
    return text in ("\\top", "\\mathsf{T}", "\\mathrm{T}", "\\mathsf{H}") or (text == "T" and not certainly)


def is_choice(items: Items) -> bool:
    r"""Whether they start with \arg\min or \arg\max, however it is set."""
    return bool(re.match(r"\\arg\\(max|min)|(\\\w+\{)+\\?arg\W*(max|min)", spell(items[:2])))


def has_sum(items: Items) -> bool:
    return any(item.text in known.SIGNS for item in items[1:])


def has_relation(items: Items) -> bool:
    return any(item.text in known.RELATIONS for item in items)


def is_plain_argument(items: Items) -> bool:
    """What nobody puts in brackets to multiply by it: one symbol, one number, or a list."""
    if has_relation(items) or any(item.text in SEPARATORS for item in items):
        return True
    return not items or (len(items) == 1 and items[0].text == NUMBER) or lone_symbol(items) is not None


def symbols_in(items: Items) -> Iterator[Symbol]:
    """All that are written anywhere in these items, the outermost first. The letter under an accent is not one."""
    return iter(_symbols_in(tuple(items)))


@lru_cache(maxsize=2_000)  # each formula is asked about many times
def _symbols_in(items: Items) -> tuple[Symbol, ...]:
    found, pending = [], [items]
    for part in pending:
        for index, item in enumerate(part):
            if written := read_symbol(part, index):
                found.append(written.symbol)
                if item.args:
                    pending += (each.inner for inner in lists_in([item]) for each in inner if each.text == "_")
            else:
                pending += item.args
    return tuple(found)


def mentions(items: Items) -> set[str]:
    return {symbol.key for symbol in symbols_in(items)}
