"""Whether a formula is a number or a vector, before it is read."""

from checker.proof.facts import is_vector
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import is_choice, symbols_in
from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import BLOCK, Unread, spell
from checker.readers.latex.terms.setting import Setting

LINEAR = ("+", "-", "neg")
_MAPS = ("P", "T", "F", "G")  # whose values are vectors


def is_shaped(tree: Node, setting: Setting) -> bool:
    """Whether it is a vector or a matrix. A wrong answer can only make a formula unread or opaque."""
    context, own = setting.context, tree.symbol
    if (
        context.declared.numbers
        and tree.kind not in ("symbol", "number")
        and spell(tree.items) in context.declared.stated
    ):
        return spell(tree.items) in context.declared.vectors
    if tree.kind in ("binder", "other") and is_choice(tree.items):
        below = next((item.inner for item in tree.items[1:3] if item.text == "_"), ())
        first = next(symbols_in(below), None)
        return "\\mathbb{R}^" in spell(below) or (first is not None and context.is_shaped(first))
    match tree.kind:
        case "symbol" | "call" if own:
            if value := setting.arguments.get(own.key) or setting.bound.get(own.key):
                return is_vector(value.term)
            keys = [own.key + "()"] if tree.kind == "call" else [own.key, own.pattern]
            for definition in filter(None, map(context.declared.definition, keys)):
                return definition.key not in setting.expanding and _is_defined_as_shaped(definition.key, setting)
            return context.is_shaped(own) and not (
                context.in_directive and not context.is_vector(own) and not context.is_identity(own)
            )
        case "apply" if tree.text == "*":
            shaped = [each for each in factors(tree) if is_shaped(each, setting)]
            is_dot = len(shaped) == 2 and tree.sign is not None and tree.sign.text == "\\cdot"
            return (
                bool(shaped) and not is_dot and not (shaped[0].kind == "transpose" and is_column(shaped[-1], setting))
            )
        case "apply" if tree.text in LINEAR:
            return any(is_shaped(part, setting) for part in tree.parts)
        case "apply" if tree.text == "**":
            return is_shaped(tree.parts[0], setting) and not is_column(tree.parts[0], setting)
        case "apply":
            return tree.text == "/" and is_shaped(tree.parts[0], setting)
        case "brackets" | "expectation":
            return bool(tree.parts) and is_shaped(tree.parts[0], setting)
        case "binder":
            return tree.text in ("\\sum", "\\prod", "\\int") and is_shaped(tree.parts[0], setting)
        case "derivative":
            return tree.items[0].text == "\\nabla"
        case "other":
            return any(item.text == BLOCK and "matrix" in item.word for item in tree.items)
    return tree.kind == "transpose"


def _is_defined_as_shaped(key: str, setting: Setting) -> bool:
    definition = setting.context.declared.definition(key)
    assert definition
    if key not in setting.found.shapes:
        setting.found.shapes[key] = False
        try:
            setting.found.shapes[key] = is_shaped(setting.parse(definition.value), setting)
        except Unread:
            return False
    return setting.found.shapes[key]


def is_column(tree: Node, setting: Setting) -> bool:
    """Whether it is a vector and no matrix: its last factor is, with nothing transposed before it."""
    if tree.kind == "apply" and tree.text == "*":
        shaped = [each for each in factors(tree) if is_shaped(each, setting)] or factors(tree)
        return is_column(shaped[-1], setting)
    if tree.kind in ("brackets", "binder", "expectation") or (tree.kind == "apply" and tree.text in (*LINEAR, "/")):
        return all(is_column(part, setting) for part in tree.parts[: 2 if tree.text in LINEAR else 1])
    if tree.kind == "derivative":
        return tree.items[0].text == "\\nabla" and not any(item.text == "^" for item in tree.items[1:3])
    own = next(symbols_in(tree.items), None) if tree.kind in ("symbol", "call") else None
    is_value = tree.kind == "call" and own is not None and own.stem in _MAPS
    if own is None or is_matrix_valued(tree, setting):
        return False
    return is_value or setting.context.is_vector(own) or setting.context.clues.sort(own) != "matrix"


def is_matrix(own: Symbol, setting: Setting) -> bool:
    if value := setting.arguments.get(own.key) or setting.bound.get(own.key):
        return value.term.op == "entries"
    return setting.context.is_matrix(own) or setting.context.is_identity(own)


def is_matrix_valued(tree: Node, setting: Setting) -> bool:
    """Of a symbol or a call."""
    own = tree.symbol
    if own is None or (tree.kind == "call" and own.stem in _MAPS and not has(setting.context.declared.matrices, own)):
        return False
    return is_matrix(own, setting)


def factors(tree: Node) -> list[Node]:
    return [*factors(tree.parts[0]), tree.parts[1]] if tree.kind == "apply" and tree.text == "*" else [tree]
