"""Formulas with matrices. Their parts are read from the inside out, each as a number, a column, a row or a matrix."""

import re

from checker.proof.identity import difference
from checker.proof.texts import Written
from checker.readers.latex.formula.context import IDENTITIES
from checker.readers.latex.formula.forms import symbols_in
from checker.readers.latex.formula.symbols import is_letter
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import ROUND, SQUARE, Item, Items, spell, split_at, text_at
from checker.readers.latex.terms.leaves import call_of, definitions_in, opaque, symbol_of
from checker.readers.latex.terms.setting import Mismatch, Setting
from checker.readers.latex.terms.shapes import LINEAR, factors, is_column, is_matrix, is_matrix_valued, is_shaped
from checker.terms import ZERO, IllSorted, sort_of
from checker.terms.matrices import times
from checker.terms.operators import Sort
from checker.terms.shapes import MAX_POWER

SEMIDEFINITE = {"\\preceq": "<=", "\\preccurlyeq": "<=", "\\prec": "<", "\\succeq": ">=", "\\succcurlyeq": ">="}
SEMIDEFINITE |= {"\\succ": ">"}
_EQUATIONS = {"=": "==", ":=": "==", "=:": "==", "\\ne": "!="}
_FUNCTIONS = {"tr": "trace", "Tr": "trace", "trace": "trace", "Trace": "trace", "det": "det", "rank": "rank"}
_FUNCTIONS |= {"lambda_min": "lambda_min", "lambda_max": "lambda_max", "sigma_max": "opnorm"}
_NORMS = {"F": "frobenius", "Fro": "frobenius", "2": "opnorm", "op": "opnorm", "": "opnorm"}


def _word(latex: str) -> str:
    return re.sub(r"\\(math[a-z]+|text[a-z]*|operatorname)|[\\{} ]", "", latex)


def _is_hessian(items: Items) -> bool:
    return spell(items[:2]) == "\\nabla^{2}"


def has_matrix(tree: Node, setting: Setting) -> bool:
    """Whether it names one, or makes one of two vectors."""
    context = setting.context
    if not (
        context.declared.matrices
        or not context.declared.notation.standard.isdisjoint(IDENTITIES)
        or context.clues.notation.has_matrices
    ):
        return False
    texts = [tree.items, *(each.value for each in definitions_in(tree.items, setting))]
    return any(is_matrix(own, setting) for text in texts for own in symbols_in(text)) or _makes_matrix(tree, setting)


def _makes_matrix(tree: Node, setting: Setting) -> bool:
    if tree.kind == "apply" and tree.text == "*":
        shaped = [each for each in factors(tree) if is_shaped(each, setting)]
        if shaped[1:] and shaped[-1].kind == "transpose":
            return True
    return _is_hessian(tree.items) or any(_makes_matrix(each, setting) for each in tree.parts)


def _sort(written: Written) -> Sort:
    try:
        return sort_of(written.term)
    except IllSorted as error:
        raise Mismatch(str(error)) from None


def of_sort(sort: Sort, tree: Node, setting: Setting) -> Written | None:
    """A number or a vector that is made from matrices. None if it is not one, or has no rule. Raises Unread."""
    is_product = tree.kind == "apply" and tree.text == "*" and any(is_shaped(it, setting) for it in factors(tree))
    is_measure = sort == "number" and tree.kind in ("norm", "inner", "other", "call")
    if not (is_product or is_measure) or not has_matrix(tree, setting):
        return None
    read = _by_rule(tree, setting) if is_product else _measure(tree, setting)
    if read and _sort(read) != sort:
        raise Mismatch(f"it is not a {sort}")
    return read


def related(left: Node, sign: Item, right: Node, setting: Setting) -> Written | None:
    """An equation of matrices, or the semidefinite order. None if the sides are something else."""
    op = SEMIDEFINITE.get(sign.text) or _EQUATIONS.get(sign.text)
    if not op or not any(is_shaped(each, setting) and has_matrix(each, setting) for each in (left, right)):
        return None
    try:
        with setting.found.attempt():
            sides = [
                setting.written(ZERO, each.items) if _word(spell(each.items)) == "0" else linear(each, setting)
                for each in (left, right)
            ]
            made = setting.made(op, *sides, items=(*left.items, *right.items), sign=sign)
            if not {"matrix", "row"} & set(map(_sort, sides)):
                raise Mismatch("its sides are not matrices")
            _sort(made)
            return made
    except Mismatch:
        return None


def as_given(tree: Node, setting: Setting) -> Written:
    """What a function is given: a vector, or the entries of a matrix."""
    if not has_matrix(tree, setting):
        return setting.vector(tree, setting)
    read = linear(tree, setting)
    return setting.made("entries", read) if _sort(read) in ("matrix", "row") else read


def linear(tree: Node, setting: Setting) -> Written:
    """Of whichever sort it is. Raises Unread."""
    declared, spelling = setting.context.declared, spell(tree.items)
    if tree.kind == "brackets":
        return linear(tree.parts[0], setting)
    if tree.kind != "transpose" and not has_matrix(tree, setting) and not _has_row(tree):
        return (setting.vector if is_shaped(tree, setting) else setting.number)(tree, setting)
    if tree.kind == "symbol" or (spelling not in declared.stated and spelling not in declared.numbers):
        try:
            with setting.found.attempt():
                if read := _by_rule(tree, setting):
                    _sort(read)
                    return read
        except Mismatch:
            if tree.kind in ("symbol", "transpose") or tree.text in (*LINEAR, "*"):
                raise
    if not is_shaped(tree, setting):
        return setting.number(tree, setting)
    if is_column(tree, setting):
        return setting.vector(tree, setting)
    return setting.made(
        "matrix", setting.written(opaque(tree, setting, vector=True, matrix=True).term), items=tree.items
    )


def _has_row(tree: Node) -> bool:
    return tree.kind == "transpose" or (tree.kind in ("apply", "brackets") and any(map(_has_row, tree.parts)))


def _by_rule(tree: Node, setting: Setting) -> Written | None:
    if is_shaped(tree, setting) and (total := setting.total(tree, setting, linear)):
        return total
    match tree.kind, tree.text:
        case "symbol", _:
            return _symbol(tree, setting)
        case "call", "" if is_matrix_valued(tree, setting):
            value = call_of(tree, setting, vector=True)
            if value.term.op != "vector_call":
                raise Mismatch("it is defined as a vector")
            return setting.made("matrix", setting.written(value.term), items=tree.items)
        case "transpose", _:
            base = linear(tree.parts[0], setting)
            is_inverted = any(item.text == "^" and text_at(item.inner, 0) == "-" for item in tree.items[-2:])
            base = setting.made("inverse", base) if is_inverted else base
            return setting.made("transpose", base, items=tree.items)
        case "apply", "*":
            left, right = (linear(each, setting) for each in tree.parts)
            is_dot = tree.sign is not None and tree.sign.text == "\\cdot" and _sort(left) == _sort(right) == "vector"
            if tree.sign and tree.sign.text == "*" and "number" not in (_sort(left), _sort(right)):
                raise Mismatch("it may be a product entry by entry")
            op = "inner" if is_dot else times(left.term, right.term).op
            return setting.made(op, left, right, items=tree.items, sign=tree.sign)
        case "apply", "+" | "-" | "neg" | "/":
            parts = (linear(each, setting) for each in tree.parts)
            return setting.made(tree.text, *parts, items=tree.items, sign=tree.sign)
        case "apply", "**" if is_shaped(tree.parts[0], setting):
            base, exponent = linear(tree.parts[0], setting), setting.number(tree.parts[1], setting)
            size = None if exponent.term.variables else difference(exponent.term, ZERO)
            if _sort(base) == "matrix" and not (size and size.denominator < 3 and abs(size.numerator) <= MAX_POWER):
                raise Mismatch("it is not a small power")
            return setting.made("**", base, exponent, items=tree.items)
    return None


def _symbol(tree: Node, setting: Setting) -> Written:
    own, context = tree.symbol, setting.context
    assert own
    if value := setting.arguments.get(own.key) or setting.bound.get(own.key):
        return value.parts[0] if value.term.op == "entries" else value
    if context.is_identity(own):
        if own.stem not in context.declared.notation.standard:
            setting.guess(f"{own.stem} is the identity matrix", f"standard {own.stem}")
        sizes = [setting.written(setting.read(own.index).term)] if own.index else []
        return setting.made("Identity", *sizes, items=tree.items)
    if context.declared.definition(own.key) or (own.slots and context.declared.definition(own.pattern)):
        return symbol_of(tree, setting, vector=True, read=linear)
    if not context.is_matrix(own):
        return (setting.vector if is_shaped(tree, setting) else setting.number)(tree, setting)
    entries = symbol_of(tree, setting, vector=True, read=linear)
    return setting.made("matrix", setting.written(entries.term, (), *entries.parts), items=tree.items)


def _measure(tree: Node, setting: Setting) -> Written | None:
    """A norm, an inner product, a trace, a determinant or an extreme eigenvalue."""
    if tree.kind in ("norm", "inner"):
        if len(tree.parts) != 1 + (tree.kind == "inner") or not all(is_shaped(it, setting) for it in tree.parts):
            return None
        if all(is_column(each, setting) for each in tree.parts):
            return None
        parts = [linear(each, setting) for each in tree.parts]
        if any(_sort(each) != "matrix" for each in parts):
            return None
        if tree.kind == "inner":
            is_plain = _word(spell(tree.items[1:])) in ("", "_F")
            return setting.made("inner", *parts, items=tree.items) if is_plain else None
        if not (op := _NORMS.get(_word(tree.text))) or _is_other_norm(tree, setting):
            return None
        if not tree.text and not setting.context.declared.is_euclidean:
            setting.guess("\\|\\cdot\\| of a matrix is its operator norm", "norm 2")
        return setting.made(op, *parts, items=tree.items)
    at = next((at for at, item in enumerate(tree.items) if item.is_fence(ROUND, SQUARE)), 1)
    at = at if _word(spell(tree.items[:at])) in _FUNCTIONS else 1
    op, operand = _FUNCTIONS.get(_word(spell(tree.items[:at]))), tree.items[at:]
    if op is None or not operand or (tree.symbol and setting.context.is_function(tree.symbol)):
        return None
    is_closed = operand[0].is_fence(ROUND, SQUARE)
    inside, rest = (operand[0].inner, operand[1:]) if is_closed else (operand, ())
    argument = setting.parse(inside)
    if not is_closed and len(factors(argument)) > 1 and op != "trace":
        raise Mismatch("cannot tell where it ends")
    value = linear(argument, setting)
    if op == "trace" and _sort(value) == "number":  # as of x^T A x
        return None if rest else value
    made = setting.made(op, value, items=tree.items[: len(tree.items) - len(rest)])
    return setting.made("*", made, setting.read(rest), items=tree.items) if rest else made


def _is_other_norm(tree: Node, setting: Setting) -> bool:
    context = setting.context
    is_doubtful = context.clues.norm == "other" and not context.declared.is_euclidean
    return not tree.text and (context.declared.has_other_norm or is_doubtful)


def sizes(subject: Items, space: Items, setting: Setting) -> list[Written]:
    r"""What `A \in \mathbb{R}^{m \times n}` says of a matrix."""
    ends = split_at(space[-1].inner, "\\times") if space[-1].text == "^" else []
    tree = setting.parse(subject)
    is_plain = len(ends) == 2 and all(len(it) == 1 and (is_letter(it[0].text) or it[0].word.isdigit()) for it in ends)
    if not is_plain or tree.kind != "symbol" or not is_matrix_valued(tree, setting):
        return []
    matrix = linear(tree, setting)
    pairs = zip(("rows", "cols"), ends, strict=True)
    return [setting.made("==", setting.made(op, matrix), setting.read(size)) for op, size in pairs]
