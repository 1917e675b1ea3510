"""The walk over numbers and conditions."""

from collections.abc import Callable
from dataclasses import replace

from checker.readers.latex.formula.lowering import applied_to, shape_of
from checker.readers.latex.formula.meaning import Meaning, rebuilt
from checker.readers.latex.layout.items import Unread, spell
from checker.readers.latex.structures import chance, sums, vectors
from checker.readers.latex.structures.leaves import leaf
from checker.readers.latex.structures.setting import Setting
from checker.terms import CONNECTIVES, ZERO


def number(meaning: Meaning, setting: Setting) -> Meaning:
    """Raises Unread only if the setting is nested."""
    quantity = meaning.quantity
    if quantity is None:
        if setting.is_nested and meaning.term.op == "*":
            vectors.refuse_matrices(meaning, setting)
        return rebuilt(meaning, [number(part, setting) for part in meaning.parts])
    if quantity.symbol is None and not quantity.is_named:
        try:
            return replace(_construct(meaning, replace(setting, is_nested=True)), where=meaning.where)
        except Unread as error:
            setting.found.reasons[spell(quantity.items)] = str(error)
    return leaf(meaning, setting)


def _construct(meaning: Meaning, setting: Setting) -> Meaning:
    assert meaning.quantity
    origin = meaning.quantity.origin
    if chance.operator_of(origin, setting):
        return chance.average(origin, setting, setting.number)
    match origin.tree.kind:
        case "binder":
            return sums.binder(origin, setting, setting.number)
        case "indicator":
            return chance.indicator(origin, setting)
        case "norm":
            return chance.moment_norm(origin, setting) or vectors.norm(origin, setting)
        case "inner":
            return vectors.angles(origin, setting)
        case "call":
            return vectors.call(meaning, setting, vector=False)
        case "apply":  # it was opaque as it might have held matrices
            if product := vectors.transposed_product(origin, setting):
                return product
            parts = [number(setting.lowered(part, origin), setting) for part in origin.tree.parts]
            if shape_of(origin.tree.text, parts) == "scalar":
                return applied_to(origin.tree, parts, "scalar", origin.definitions)
    raise Unread("there is no rule for it")


def condition(meaning: Meaning, setting: Setting) -> Meaning:
    """Raises Unread for a quantifier or a statement of independence that has no term."""
    op = meaning.term.op
    if op == "forall":
        return sums.quantified(meaning, setting)
    if op.startswith("independent"):
        return chance.independence(meaning, setting)
    if op in CONNECTIVES:
        return rebuilt(meaning, [condition(part, setting) for part in meaning.parts])
    if op in ("==", "!=") and any(vectors.is_vector_equation(side, setting) for side in meaning.parts):
        try:
            return _sides(meaning, vectors.vector, replace(setting, is_nested=True))
        except Unread:
            pass
    return _sides(meaning, number, setting)


def _sides(relation: Meaning, unfold: Callable[[Meaning, Setting], Meaning], setting: Setting) -> Meaning:
    return rebuilt(relation, [side if side.term is ZERO else unfold(side, setting) for side in relation.parts])
