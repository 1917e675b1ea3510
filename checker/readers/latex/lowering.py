"""Trees to terms. Real arithmetic is applied only to what may be taken for a real number."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from checker.readers.latex.context import Context, Shape
from checker.readers.latex.items import Unread, where_of
from checker.readers.latex.meaning import Meaning, Quantity, substituted
from checker.readers.latex.opaque import opaque
from checker.readers.latex.tree import Node
from checker.terms import make, num, variable
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE, exact_literal

NATURAL_LOG = "\\log is read as the natural logarithm"
_ODD_ROOT = "a root of a negative number is read as having no value"
# What obeys the same laws for complex numbers as for real ones.
_ANALYTIC = frozenset({"+", "-", "neg", "*", "/", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"})


@dataclass(frozen=True)
class Formula:
    """A function defined by `let f(x) = ...`."""

    parameters: tuple[str, ...]
    body: Meaning


@dataclass(frozen=True)
class Definitions:
    values: Mapping[str, Meaning] = field(default_factory=dict)
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    log_base: Meaning | None = None


def lower(tree: Node, context: Context, definitions: Definitions) -> Meaning:
    where, symbol = where_of(tree.items), tree.symbol
    match tree.kind:
        case "number":
            try:
                return Meaning(num(exact_literal(tree.text)), where)
            except ValueError as error:
                raise Unread(str(error)) from None
        case "constant":
            return Meaning(make(tree.text), where)
        case "brackets":
            return lower(tree.parts[0], context, definitions)
        case "symbol" if symbol:
            quantity = Quantity(symbol.key, symbol.name, tree.items, symbol)
            plain = Meaning(variable(symbol.key), where, shape=context.shape(symbol), quantity=quantity)
            return definitions.values.get(symbol.key, plain)
        case "call" if symbol and (formula := definitions.formulas.get(symbol.key)):
            arguments = [lower(part, context, definitions) for part in tree.parts]
            if len(arguments) != len(formula.parameters):
                raise Unread(f"{symbol.key} was defined with {len(formula.parameters)} argument(s)")
            if all(argument.shape == "scalar" for argument in arguments):
                return _bounded(substituted(formula.body, dict(zip(formula.parameters, arguments, strict=True))))
        case "apply":
            parts = [lower(part, context, definitions) for part in tree.parts]
            if shape := _shape(tree.text, parts):
                return _applied(tree, parts, shape, definitions)
    return opaque(tree, context, definitions.values)


def _shape(op: str, parts: list[Meaning]) -> Shape | None:
    """The shape of the result, or None if the laws of real numbers may fail here, as AB = BA does."""
    shapes = [part.shape for part in parts]
    if "vector" in shapes:
        is_scaling = shapes.count("vector") == 1 and (op == "*" or (op == "/" and shapes[0] == "vector"))
        return "vector" if is_scaling or op in ("+", "-", "neg") else None
    if "complex" not in shapes:
        return "scalar"
    is_exponential = op == "**" and parts[0].term.op == "E"
    is_whole_power = op == "**" and parts[1].term.op == "num" and parts[1].term.value.denominator == 1
    return "complex" if op in _ANALYTIC or is_exponential or is_whole_power else None


def _applied(tree: Node, parts: list[Meaning], shape: Shape, definitions: Definitions) -> Meaning:
    op, remark = tree.text, ""
    if op == "log" and not parts[1:]:
        base = definitions.log_base
        parts = [*parts, base] if base and base.term.op != "E" else parts
        remark = "" if base else NATURAL_LOG
    if op == "**" and not tree.parts[1].items:
        remark = _ODD_ROOT
    term = make("log" if op == "ln" else op, *(part.term for part in parts))
    sign = tree.sign.where if tree.sign and op != "**" else None
    return _bounded(Meaning(term, where_of(tree.items), tuple(parts), sign, shape, remark=remark))


def _bounded(meaning: Meaning) -> Meaning:
    if meaning.term.depth >= MAX_DEPTH or meaning.term.size > MAX_SIZE:
        raise Unread(f"the expression is more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long")
    return meaning
