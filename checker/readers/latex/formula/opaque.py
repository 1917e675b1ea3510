"""The one place where a construct with no rule becomes a variable, with only the facts that are certain of it."""

from collections.abc import Iterator

from checker.readers.latex.formula.context import Context, Shape
from checker.readers.latex.formula.meaning import Definitions, Meaning, Origin, Quantity
from checker.readers.latex.formula.names import ORDERS
from checker.readers.latex.formula.symbols import Symbol, identifier, read_symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.formula.usage import COMPLEX_NUMBERS, has_sum
from checker.readers.latex.layout.items import (
    ANGLES,
    BARS,
    BLOCK,
    NORM,
    ROUND,
    Items,
    after_scripts,
    lists_in,
    spell,
    text_at,
    where_of,
)
from checker.readers.latex.tex import vocabulary as known
from checker.terms import at_most, digest, make, variable
from checker.terms.sequent import Sequent

_PREFIXES = {"norm": "norm_", "inner": "inner_", "expectation": "mean_", "probability": "prob_", "indicator": "ind_"}


def opaque(tree: Node, context: Context, definitions: Definitions) -> Meaning:
    """Two opaque quantities are one variable only if they are spelled alike, under the same definitions."""
    spelling = spell(tree.items)
    if spelling in definitions.values:
        return definitions.values[spelling]
    key = spelling + fingerprint(tree.items, definitions)
    if tree.kind == "order" or is_volatile(tree.items, context):
        key += f" {id(tree.items[0])}"
    value, is_abs = variable(key), tree.kind == "apply" and tree.text == "Abs"
    facts = []
    if is_abs or tree.kind in ("norm", "probability", "indicator"):
        facts.append(at_most(0, value))
    if tree.kind in ("probability", "indicator"):
        facts.append(at_most(value, 1))
    is_real = bool(facts) or spelling in context.scalars
    inside = tree.parts[0].items if tree.kind in _PREFIXES and tree.kind != "inner" and tree.parts else tree.items
    name = ("abs_" if is_abs else _PREFIXES.get(tree.kind, "")) + _words(inside)
    name = name if name[:1].isalpha() and name[1:] else "q_" + name
    quantity = Quantity(key, name, Origin(tree, context, definitions), facts=tuple(facts))
    shape = "scalar" if is_real else _shape(tree.items, context)
    return Meaning(value, where_of(tree.items), shape=shape, quantity=quantity)


def fingerprint(items: Items, definitions: Definitions) -> str:
    """What tells apart two quantities that are spelled alike, but with other values for their symbols."""
    values = definitions.values
    used = sorted(mentions(items) & values.keys()) if values else []
    pairs = (make("==", variable(name), values[name].term) for name in used)
    return " " + digest(Sequent((), (), make("and", *pairs))) if used else ""


def symbols_in(items: Items) -> Iterator[Symbol]:
    """All that are written anywhere in these items, the outermost first."""
    found = (read_symbol(part, index) for part in lists_in(items) for index in range(len(part)))
    return (written.symbol for written in found if written)


def mentions(items: Items) -> set[str]:
    return {symbol.key for symbol in symbols_in(items)}


def _words(items: Items) -> str:
    text = spell(items)
    for noise in ("\\lvert", "\\rvert", "\\lVert", "\\rVert", "\\langle", "\\rangle", "\\frac", "\\cdot"):
        text = text.replace(noise, "")
    return "_".join(filter(None, identifier(text.replace("(", "_").replace("[", "_")).split("_")))[:16].rstrip("_")


def is_volatile(items: Items, context: Context) -> bool:
    """Whether the same spelling may stand for different values."""
    for part in lists_in(items):
        for index, item in enumerate(part):
            if item.text in ("\\pm", "\\mp") and part is items:
                return True
            after = after_scripts(part, index + 1)
            if after < len(part) and part[after].is_fence(ROUND) and (written := read_symbol(part, index)):  # noqa: SIM102
                if ORDERS.fullmatch(written.symbol.stem) and written.symbol.key not in context.functions:
                    return True
    return False


def _shape(items: Items, context: Context) -> Shape:
    """The widest shape that the quantity could have."""
    shapes: set[Shape] = set()
    for index, item in enumerate(items):
        is_matrix = item.text == BLOCK and item.word not in ("cases", "code")
        if item.text in ("\\nabla", "\\top", ",") or is_matrix:
            return "vector"
        if written := read_symbol(items, index):
            shapes.add(context.shape(written.symbol))
        elif item.is_fence(ANGLES) or (item.is_fence(ROUND) and _is_argument(items, index)):
            shapes.add("complex" if context.shows("complex", COMPLEX_NUMBERS) else "scalar")
        elif not item.is_fence(NORM, BARS) and item.text != "_":
            shapes.update(_shape(arg, context) for arg in item.args)
    return "vector" if "vector" in shapes else "complex" if "complex" in shapes else "scalar"


def _is_argument(items: Items, index: int) -> bool:
    follows_name = index > 0 and text_at(items, index - 1) not in known.OPERATORS
    return follows_name and not has_sum(items[index].inner)
