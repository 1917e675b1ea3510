"""A relation between two expressions, of numbers or of vectors."""

from contextlib import suppress

from checker.proof.texts import Written
from checker.readers.latex.formula.forms import has_sum
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import CURLY, SQUARE, Item, Items, Unread, spell
from checker.readers.latex.terms.expansions import at_a_limit
from checker.readers.latex.terms.matrices import SEMIDEFINITE, related
from checker.readers.latex.terms.setting import Mismatch, Setting
from checker.readers.latex.terms.shapes import is_shaped
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ZERO, subterms

_SIGNS = known.COMPARISONS | dict.fromkeys(known.DEFINITIONS, "==")


def compared(left: Items, sign: Item, right: Items, setting: Setting) -> Written:
    """Raises Unread."""
    if sign.text in SEMIDEFINITE:
        with suppress(Unread):
            if ordered := related(setting.parse(left), sign, setting.parse(right), setting):
                return ordered
    if sign.text not in _SIGNS:
        raise Unread(f"{sign.text} does not state an exact comparison of numbers")
    for side in (each for each in (left, right) if len(each) == 1 and each[0].is_fence(SQUARE, CURLY)):
        inner = side[0].inner
        if has_sum(inner) and not any(item.text in (",", ":", "|", *known.RELATIONS) for item in inner):
            readings = "plain brackets, or a whole or fractional part"
            raise Unread(f"{spell(side)} is ambiguous: {readings}; write ( ) or \\lfloor")
    if limiting := at_a_limit(left, sign, right, setting):
        return limiting
    op, trees, whole = _SIGNS[sign.text], [setting.parse(left), setting.parse(right)], [*left, *right]
    if equation := related(trees[0], sign, trees[1], setting):
        return equation
    if op in ("==", "!=") and any(is_shaped(tree, setting) for tree in trees):
        try:
            with setting.found.attempt():
                return setting.made(op, *(_vector_or_zero(tree, setting) for tree in trees), items=whole, sign=sign)
        except Mismatch:
            pass
    regime, sides = setting.regime, []
    for tree in trees:
        if regime:
            regime.universal = tree is trees[0]
        sides.append(setting.number(tree, setting))
    if regime and op in ("==", "!=") and any(each in subterms(*(it.term for it in sides)) for each in regime.factors):
        raise Unread("an order of growth can end an equation, as in a = b + O(c); elsewhere write \\le or \\ge")
    return setting.made(op, *sides, items=whole, sign=sign)


def _vector_or_zero(tree: Node, setting: Setting) -> Written:
    return (
        setting.written(ZERO, tree.items)
        if spell(tree.items) in ("0", "\\mathbf{0}")
        else setting.vector(tree, setting)
    )
