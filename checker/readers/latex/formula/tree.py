"""The structure of an expression, before anything in it is made opaque."""

from dataclasses import dataclass
from typing import Literal

from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.layout.items import Item, Unread
from checker.terms.parsing import MAX_DEPTH

Kind = Literal[
    "number",  # `text` is its digits
    "symbol",
    "constant",  # `text` is "E" or "pi"
    "brackets",
    "apply",  # `text` is an operator of terms; "ln" ignores a `log` directive
    # The rest have no term of their own.
    "call",  # `symbol` applied to `parts`
    "binder",  # `text` is \sum, \int, \sup...; `parts` is the body, then the bounds if `symbol` runs between two
    "expectation",
    "probability",
    "indicator",
    "norm",  # `text` is its subscript
    "inner",
    "transpose",
    "derivative",
    "order",  # O(.), dots or infinity: never the same value twice
    "other",
]


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    kind: Kind
    items: tuple[Item, ...]  # all that is written for it
    parts: tuple["Node", ...] = ()
    text: str = ""
    symbol: Symbol | None = None
    sign: Item | None = None
    depth: int = 1


def node(
    kind: Kind,
    items: tuple[Item, ...],
    *parts: Node,
    text: str = "",
    symbol: Symbol | None = None,
    sign: Item | None = None,
) -> Node:
    depth = 1 + max((part.depth for part in parts), default=0)
    if depth >= MAX_DEPTH:
        raise Unread(f"the expression is more than {MAX_DEPTH} operations deep")
    return Node(kind, items, parts, text, symbol, sign, depth)
