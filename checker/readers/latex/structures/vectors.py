"""Inner products, Euclidean norms and the values of functions. Nothing here holds of matrices, so they stay opaque."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from checker.readers.latex.formula.meaning import Meaning, Origin, Quantity, combined, rebuilt
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, read_symbol
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.formula.usage import COMPLEX_NUMBERS, FORMULA, INNER_PRODUCT, OTHER_NORM, SECTION
from checker.readers.latex.layout.items import ROUND, Unread, spell
from checker.readers.latex.structures import sums
from checker.readers.latex.structures.leaves import function_value, leaf
from checker.readers.latex.structures.setting import Setting

EUCLIDEAN = "assumes \\|\\cdot\\| is the Euclidean norm"
_LINEAR = ("+", "-", "neg")


def norm(origin: Origin, setting: Setting) -> Meaning:
    tree = origin.tree
    setting.found.norms.add(tree.text)
    if len(tree.parts) != 1 or tree.text not in ("", "2", "\\ell_{2}", "\\ell^{2}"):
        raise Unread("it is not the Euclidean norm")
    inside = setting.lowered(tree.parts[0], origin)
    remark = "" if tree.text or _mentions_declared(inside, setting) else EUCLIDEAN
    made = combined("norm", vector(inside, setting))
    is_suggested = origin.context.shows("sign", INNER_PRODUCT, FORMULA) and not origin.context.shows(
        "sign", OTHER_NORM, FORMULA
    )
    is_suggested |= setting.known.has_inner_product and not setting.known.norms - {""}
    if remark and (setting.scope.is_held or not is_suggested):
        raise Unread("it may be any norm; `% stepcheck: vector` makes it Euclidean")
    setting.found.has_vectors = True
    return replace(made, remark=remark)


def angles(origin: Origin, setting: Setting) -> Meaning:
    tree = origin.tree
    if len(tree.parts) != 2 or tree.items[1:]:
        raise Unread("it is not the plain inner product")
    left, right = (setting.lowered(part, origin) for part in tree.parts)
    return _inner(left, right, setting)


def _inner(left: Meaning, right: Meaning, setting: Setting) -> Meaning:
    made = combined("inner", vector(left, setting), vector(right, setting))
    setting.found.has_inner_product = setting.found.has_vectors = True
    return made


def transposed_product(origin: Origin, setting: Setting) -> Meaning | None:
    r"""`c u^\top v`, `u^\top A v`, and `u \cdot v` of declared vectors."""
    tree = origin.tree
    if tree.text != "*":
        return None
    factors = _factors(tree)
    turned = [at for at, factor in enumerate(factors) if factor.kind == "transpose"]
    if not turned:
        left, right = (setting.lowered(part, origin) for part in tree.parts)
        is_dot = tree.sign and tree.sign.text == "\\cdot" and is_declared(left, setting) and is_declared(right, setting)
        return _inner(left, right, setting) if is_dot else None
    at = turned[-1]
    if at == len(factors) - 1:
        raise Unread("it is a matrix")
    rest = reduce(lambda one, other: node("apply", (*one.items, *other.items), one, other, text="*"), factors[at + 1 :])
    made = _inner(setting.lowered(factors[at].parts[0], origin), setting.lowered(rest, origin), setting)
    for factor in reversed(factors[:at]):
        made = combined("*", _coefficient(setting.lowered(factor, origin), setting), made)
    return made


def _factors(tree: Node) -> list[Node]:
    return [*_factors(tree.parts[0]), tree.parts[1]] if tree.kind == "apply" and tree.text == "*" else [tree]


def vector(meaning: Meaning, setting: Setting) -> Meaning:
    """What stands where a vector must. Raises Unread if it may be a matrix or complex."""
    op, parts = meaning.term.op, meaning.parts
    if meaning.quantity:
        return _single(meaning, meaning.quantity, setting)
    if op in _LINEAR:
        unfolded = [vector(part, setting) for part in parts]
    elif op == "/" or (op == "*" and _is_shaped(parts[0], setting) and not _is_shaped(parts[1], setting)):
        unfolded = [vector(parts[0], setting), _coefficient(parts[1], setting, is_divisor=op == "/")]
    elif op == "*":
        unfolded = [_coefficient(parts[0], setting), vector(parts[1], setting)]
    else:
        raise Unread("it is not a vector")
    return replace(rebuilt(meaning, unfolded), shape="vector")


def _single(meaning: Meaning, quantity: Quantity, setting: Setting) -> Meaning:
    from checker.readers.latex.structures import chance  # each holds the other

    origin, tree = quantity.origin, quantity.origin.tree
    if origin.context.shows("complex", COMPLEX_NUMBERS) and not _mentions_declared(meaning, setting):
        raise Unread("it may be complex")
    if chance.operator_of(origin, setting) == "Mean":
        return replace(chance.average(origin, setting, vector), where=meaning.where)
    if tree.kind == "binder":
        return replace(sums.binder(origin, setting, vector), where=meaning.where)
    if tree.kind == "apply" and tree.text == "*" and (scaled := _scaled(origin, setting)):
        return replace(scaled, where=meaning.where)
    if not _is_column(tree, origin, setting):
        raise Unread("it may be a matrix")
    if tree.kind in ("call", "derivative") and not quantity.is_named:
        try:
            return call(meaning, setting, vector=True)
        except Unread:
            pass
    return leaf(meaning, setting, vector=True)


def _scaled(origin: Origin, setting: Setting) -> Meaning | None:
    r"""A product such as (u^\top v) w, which looked like one of matrices."""
    left, right = (setting.lowered(part, origin) for part in origin.tree.parts)
    try:
        return replace(combined("*", _coefficient(left, setting), vector(right, setting)), shape="vector")
    except Unread:
        return None


def _is_column(tree: Node, origin: Origin, setting: Setting) -> bool:
    """Whether it is written as only vectors are: a small letter or a gradient, perhaps with matrices before it."""
    if tree.kind in ("symbol", "call") and tree.symbol:
        return setting.is_vector(tree.symbol) or _is_small(tree.symbol) or tree.symbol.stem == "\\Pi"
    if tree.kind == "derivative":
        scripts = [item for item in tree.items[1:3] if item.text in ("^", "_")]
        is_plain = all(each.text == "_" and all(map(_is_small, symbols_in(each.inner))) for each in scripts)
        return tree.items[0].text == "\\nabla" and is_plain and tree.parts[0].kind == "call"
    if tree.kind == "apply" and tree.text == "*":
        factors = _factors(tree)
        *before, last = (factor.parts[0] if factor.kind == "transpose" else factor for factor in factors)
        shaped = [each for each in before if setting.lowered(each, origin).shape == "vector"]
        if factors[-1].kind == "transpose" or any(_is_column(each, origin, setting) for each in shaped):
            return False
        return setting.lowered(last, origin).shape == "vector" and _is_column(last, origin, setting)
    if tree.kind == "brackets" or (tree.kind == "apply" and tree.text in _LINEAR):
        return all(_is_column(part, origin, setting) for part in tree.parts)
    return False


def _is_small(own: Symbol) -> bool:
    return not own.is_word and own.head_name[0].islower()


def _coefficient(meaning: Meaning, setting: Setting, *, is_divisor: bool = False) -> Meaning:
    made = setting.number(meaning, setting)
    if _is_wide(made, setting) or (not is_divisor and _capitals(made, setting)):
        raise Unread("it may be a matrix")
    return made


def _is_wide(unfolded: Meaning, setting: Setting) -> bool:
    if unfolded.term.op in ("norm", "inner"):
        return False
    if quantity := unfolded.quantity:
        return unfolded.shape != "scalar" or bool(quantity.symbol and setting.is_vector(quantity.symbol))
    return any(_is_wide(part, setting) for part in unfolded.parts)


def _capitals(meaning: Meaning, setting: Setting) -> set[str]:
    """The factors that nothing shows to be numbers, and that are written as matrices are."""
    if (quantity := meaning.quantity) is None:
        parts = meaning.parts[: 1 if meaning.term.op in ("/", "**", "Sum", "Mean") else 2]
        is_open = meaning.term.op in (*_LINEAR, "*", "/", "**", "Sum", "Mean")
        return {key for part in parts for key in _capitals(part, setting)} if is_open else set()
    context, own = quantity.origin.context, quantity.symbol or quantity.origin.tree.symbol
    if own is None:
        return set() if quantity.facts or quantity.is_named else {quantity.key}
    is_number = own.key in setting.bound or setting.is_declared(own) or context.is_number(own)
    is_number |= context.shows("number", own.key, SECTION) or context.shows("scalar", own.stem, SECTION)
    return set() if is_number or _is_small(own) else {quantity.key}


def refuse_matrices(product: Meaning, setting: Setting) -> None:
    left, right = (_capitals(part, setting) for part in product.parts)
    if left and right and len(left | right) > 1 and all(_is_symbol(part) for part in product.parts):
        raise Unread("they may be matrices, whose order matters")


def _is_symbol(factor: Meaning) -> bool:
    return any(each.symbol for each in factor.quantities())


def call(meaning: Meaning, setting: Setting, *, vector: bool) -> Meaning:
    """A declared function, or one whose argument a sum runs over. Other calls are better known by their spelling."""
    assert meaning.quantity
    origin = meaning.quantity.origin
    tree = origin.tree
    if tree.kind == "derivative":
        if tree.items[1].text in ("^", "_"):
            raise Unread("it is not the plain gradient")
        tree = tree.parts[0]
    own = tree.symbol
    if own is None or not tree.items[-1].is_fence(ROUND) or (written := read_symbol(tree.items, 0)) is None:
        raise Unread("it is not a call")
    name = own.pattern + "()"
    if mentions(tree.items) & setting.bound.keys():
        setting.found.sequences.add(name)
    if not own.is_among(setting.scope.functions):
        if name not in setting.known.sequences | setting.found.sequences or setting.is_averaged:
            raise Unread(f"{own.key} is not declared with `% stepcheck: function`")
        if any(each.is_among(setting.scope.randoms) for each in symbols_in(tree.items)):
            raise Unread("it may depend on the whole distribution")
    if written.power or own.key in origin.definitions.formulas or own.key in setting.bound:
        raise Unread(f"{spell(tree.items)} is not a plain call")
    made = function_value(meaning, _arguments(tree.parts, origin, setting), setting, vector=vector)
    is_number = own.is_among(setting.scope.functions) and not setting.is_vector(own)
    return replace(made, shape="scalar") if is_number and not vector else made


def _arguments(parts: Sequence[Node], origin: Origin, setting: Setting) -> list[Meaning]:
    lowered = [setting.lowered(part, origin) for part in parts]
    unfolded = [
        vector(each, setting) if _is_shaped(each, setting) else setting.number(each, setting) for each in lowered
    ]
    if any(each.shape == "complex" for each in unfolded):
        raise Unread("an argument may be complex")
    return unfolded


def is_declared(meaning: Meaning, setting: Setting) -> bool:
    """Whether directives make it a vector."""
    if (quantity := meaning.quantity) is None:
        return meaning.term.op in (*_LINEAR, "*", "/") and any(is_declared(part, setting) for part in meaning.parts)
    tree = quantity.origin.tree
    if tree.kind in ("symbol", "call") and tree.symbol:
        return setting.is_vector(tree.symbol)
    if tree.kind in ("binder", "expectation") and tree.parts[0].kind != "other":
        try:
            return is_declared(setting.lowered(tree.parts[0], quantity.origin), setting)
        except Unread:
            return False
    return tree.kind == "derivative" and _mentions_declared(meaning, setting)


def is_vector_equation(side: Meaning, setting: Setting) -> bool:
    return is_declared(side, setting) or (side.shape == "vector" and setting.known.has_vectors)


def _is_shaped(meaning: Meaning, setting: Setting) -> bool:
    return meaning.shape == "vector" or is_declared(meaning, setting)


def _mentions_declared(meaning: Meaning, setting: Setting) -> bool:
    return any(setting.is_vector(each) for quantity in meaning.quantities() for each in symbols_in(quantity.items))
