"""Trees to terms. Real arithmetic is applied only to what may be taken for a real number."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from checker.readers.latex.formula.context import Context, Shape
from checker.readers.latex.formula.meaning import Definitions, Meaning, Origin, Quantity, rebuilt
from checker.readers.latex.formula.opaque import fingerprint, mentions, opaque, symbols_in
from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import Unread, where_of
from checker.terms import make, num, variable
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE, exact_literal

NATURAL_LOG = "\\log is read as the natural logarithm"
ODD_ROOT = "a root of a negative number is read as having no value"
# What obeys the same laws for complex numbers as for real ones.
_ANALYTIC = frozenset({"+", "-", "neg", "*", "/", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"})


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
            return definitions.values.get(symbol.key) or _symbol(tree, context, definitions)
        case "call" if symbol and (formula := definitions.formulas.get(symbol.key)):
            arguments = [lower(part, context, definitions) for part in tree.parts]
            if len(arguments) != len(formula.parameters):
                raise Unread(f"{symbol.key} was defined with {len(formula.parameters)} argument(s)")
            shapes = ["vector" if each in context.vectors else "scalar" for each in formula.parameters]
            if [argument.shape for argument in arguments] == shapes:
                return _bounded(substituted(formula.body, dict(zip(formula.parameters, arguments, strict=True))))
        case "apply":
            parts = [lower(part, context, definitions) for part in tree.parts]
            if (shape := shape_of(tree.text, parts)) and not (tree.text == "*" and _ends_transposed(tree.parts[0])):
                return applied_to(tree, parts, shape, definitions)
    return opaque(tree, context, definitions)


def substituted(meaning: Meaning, values: Mapping[str, Meaning], *, textually: bool = False) -> Meaning:
    """Replace quantities by key, all at once. One that mentions them, in an index or within it, becomes another.

    A `let` is textual: the i of its value is that of any sum that it stands in. Otherwise this may raise Unread.
    """

    def within(part: Meaning) -> Meaning:
        return substituted(part, values, textually=textually)

    if meaning.term.op == "forall":
        body, bound, *limits = meaning.parts
        inner = {key: value for key, value in values.items() if key != bound.term.name}
        used = written_in(body) & inner.keys()
        if not textually and any(bound.term.name in written_in(inner[key]) for key in used):
            raise Unread(f"{bound.term.name} is also the variable of a quantifier there; use another letter")
        return rebuilt(meaning, [substituted(body, inner, textually=textually), bound, *map(within, limits)])
    if (quantity := meaning.quantity) is None:
        parts = list(map(within, meaning.parts))
        return meaning if parts == list(meaning.parts) else replace(rebuilt(meaning, parts), shape=meaning.shape)
    if quantity.key in values:
        return values[quantity.key]
    old, written = quantity.origin.definitions, mentions(quantity.items)
    earlier = {key: value for key, value in old.values.items() if key in written}
    later = {key: within(value) for key, value in earlier.items()}
    added = {key: values[key] for key in sorted((written - earlier.keys()) & values.keys())}
    if later == earlier and not added:
        return meaning
    arguments = old.arguments if textually else old.arguments.union(values)
    definitions = replace(old, values={**old.values, **later, **added}, arguments=arguments)
    tree, context = quantity.origin.tree, quantity.origin.context
    return _symbol(tree, context, definitions) if quantity.symbol else opaque(tree, context, definitions)


def written_in(meaning: Meaning) -> set[str]:
    """The keys of all symbols that it depends on, also within what is opaque."""
    found: set[str] = set()
    for quantity in meaning.quantities():
        written, values = mentions(quantity.items), quantity.origin.definitions.values
        found = found.union(written, *(written_in(values[key]) for key in written & values.keys()))
    return found


def symbols_of(meaning: Meaning) -> Iterator[Symbol]:
    """All that it depends on, also within what is opaque."""
    for quantity in meaning.quantities():
        values = quantity.origin.definitions.values
        for symbol in symbols_in(quantity.items):
            yield symbol
            yield from symbols_of(values[symbol.key]) if symbol.key in values else ()


def names_of(meaning: Meaning) -> set[str]:
    """The keys of those symbols, and the names of their sequences."""
    return {name for symbol in symbols_of(meaning) for name in symbol.names}


def _symbol(tree: Node, context: Context, definitions: Definitions) -> Meaning:
    symbol = tree.symbol
    assert symbol
    key = symbol.key + fingerprint((*symbol.index, *symbol.upper), definitions)
    quantity = Quantity(key, symbol.name, Origin(tree, context, definitions), symbol)
    return Meaning(variable(key), where_of(tree.items), shape=context.shape(symbol), quantity=quantity)


def _ends_transposed(tree: Node) -> bool:
    return _ends_transposed(tree.parts[1]) if tree.kind == "apply" and tree.text == "*" else tree.kind == "transpose"


def shape_of(op: str, parts: list[Meaning]) -> Shape | None:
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


def applied_to(tree: Node, parts: list[Meaning], shape: Shape, definitions: Definitions) -> Meaning:
    op, remark = tree.text, ""
    if op == "log" and not parts[1:]:
        base = definitions.log_base
        parts = [*parts, base] if base and base.term.op != "E" else parts
        remark = "" if base else NATURAL_LOG
    if op == "**" and not tree.parts[1].items:
        remark = ODD_ROOT
    term = make("log" if op == "ln" else op, *(part.term for part in parts))
    sign = tree.sign.where if tree.sign and op != "**" else None
    return _bounded(Meaning(term, where_of(tree.items), tuple(parts), sign, shape, remark=remark))


def _bounded(meaning: Meaning) -> Meaning:
    if meaning.term.depth >= MAX_DEPTH or meaning.term.size > MAX_SIZE:
        raise Unread(f"the expression is more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long")
    return meaning
