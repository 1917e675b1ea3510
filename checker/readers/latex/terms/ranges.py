r"""The range of an index: `i = 1, \dots, n`, `1 \le i \le n`, `i \in [n]` or `i \in \{1, \dots, n\}`."""

from dataclasses import dataclass

from checker.proof.texts import Written
from checker.readers.latex.formula.symbols import Symbol, lone_symbol
from checker.readers.latex.layout.items import CURLY, SQUARE, Items, Unread, spell, split_at
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ONE


@dataclass(frozen=True)
class Range:
    """The integers from `low` to `high`."""

    symbol: Symbol
    items: Items  # of the symbol
    low: Written
    high: Written
    is_whole: bool = True  # its form shows that only integers are meant


def range_of(items: Items, setting: Setting) -> Range:
    """Raises Unread."""
    read, one = setting.read, setting.written(ONE)
    sides = split_at(items, *known.RELATIONS)
    signs = [item.text for item in items if item.text in known.RELATIONS]
    if len(signs) == 2 and set(signs) <= {"<", "\\le"} and (index := lone_symbol(sides[1])):
        low, high = read(sides[0]), read(sides[2])
        low = setting.made("+", low, one) if signs[0] == "<" else low
        high = setting.made("-", high, one) if signs[1] == "<" else high
        return Range(index, sides[1], low, high, is_whole=index.key in ("i", "j"))
    if signs in (["="], ["\\in"]) and (index := lone_symbol(sides[0])):
        listed: Items = sides[1] if signs == ["="] else ()
        if signs == ["\\in"] and len(sides[1]) == 1:
            fence = sides[1][0]
            if fence.is_fence(SQUARE) and not any(item.text in (",", ":") for item in fence.inner):
                return Range(index, sides[0], one, last_of(fence.inner, setting))
            listed = fence.inner if fence.is_fence(CURLY) else ()
        if ends := counted(listed):
            return Range(index, sides[0], read(ends[0]), read(ends[1]))
    raise Unread(f"cannot read {spell(items) or 'nothing'} as a range; write it as i = 1, \\dots, n")


def counted(listed: Items) -> tuple[Items, Items] | None:
    r"""The ends of `1, \dots, n` or `0, 1, \dots, n`."""
    parts = split_at(listed, ",")
    texts = [spell(part) for part in parts]
    second = str(int(texts[0]) + 1) if texts[0].isdigit() and len(texts[0]) < 10 else texts[0] + "+1"
    third = str(int(second) + 1) if second.isdigit() else texts[0] + "+2"
    is_counted = texts[1:-1] in (["\\dots"], [second, "\\dots"], [second, third, "\\dots"])
    return (parts[0], parts[-1]) if is_counted else None


def last_of(inner: Items, setting: Setting) -> Written:
    """The n of [n]."""
    if not setting.context.clues.is_counted_from_one:
        raise Unread("the text gives [n] a meaning of its own; write the range out")
    return setting.read(inner)
