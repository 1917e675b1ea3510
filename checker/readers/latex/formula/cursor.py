"""A position in a list of items, with what every part of the grammar needs."""

from collections.abc import Callable
from dataclasses import dataclass

from checker.readers.latex.formula.context import Context
from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.tree import Kind, Node, node
from checker.readers.latex.layout.items import Item, Items, Unread, after_scripts, spell, text_at
from checker.readers.latex.tex import vocabulary as known


@dataclass
class Cursor:
    items: tuple[Item, ...]
    context: Context
    parse: Callable[[Items, Context], Node]  # the whole grammar, for nested lists
    index: int = 0

    def peek(self, ahead: int = 0) -> str:
        return text_at(self.items, self.index + ahead)

    def take(self) -> Item:
        if self.index == len(self.items):
            raise Unread(f"something is missing after {spell(self.items[-1:])}")
        self.index += 1
        return self.items[self.index - 1]

    def at_fence(self, *kinds: str) -> bool:
        return self.index < len(self.items) and self.items[self.index].is_fence(*kinds)

    def at_factor(self) -> bool:
        """Whether something is written next with no operator before it."""
        return bool(self.peek()) and self.peek() not in known.OPERATORS

    def take_scripts(self) -> dict[str, Item]:
        start, self.index = self.index, after_scripts(self.items, self.index)
        scripts = {item.text: item for item in self.items[start : self.index]}
        if len(scripts) < self.index - start and "'" not in scripts:
            raise Unread(f"{self.since(max(start - 1, 0))} has a double script, which is ambiguous; add brackets")
        return scripts

    def since(self, start: int) -> str:
        return spell(self.items[start : self.index])

    def made(
        self,
        kind: Kind,
        start: int,
        *parts: Node,
        text: str = "",
        symbol: Symbol | None = None,
        sign: Item | None = None,
    ) -> Node:
        return node(kind, self.items[start : self.index], *parts, text=text, symbol=symbol, sign=sign)

    def nested(self, items: Items) -> Node:
        return self.parse(items, self.context)

    def inside_opaque(self, items: Items) -> Node:
        """The inside of an opaque quantity need not have a reading: the quantity is known by its spelling."""
        try:
            return self.nested(items)
        except Unread:
            return node("other", tuple(items))


def ambiguous(written: str, one: str, other: str, advice: str = "write one of these") -> Unread:
    return Unread(f"{written} is ambiguous: {one} or {other}; {advice}")
