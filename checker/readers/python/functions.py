"""Calls of the functions that SymPy and `checker` provide."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from checker.proof.texts import Written
from checker.readers.python import aggregates
from checker.readers.python.building import build, built_from, checked
from checker.readers.python.values import CONDITION, NUMBER, VECTOR, Names
from checker.terms import FUNCTIONS, ONE, IllSorted, constructions
from checker.terms.constructions import information
from checker.terms.operators import STRUCTURES, arity, spellings

if TYPE_CHECKING:
    from checker.readers.python.expressions import Expressions

ORDERS = ("O", "Omega", "Theta", "o", "omega")
_OPERATORS = {op: op for op in (*FUNCTIONS, *STRUCTURES)} | spellings("python")
_SORTS = {"n": NUMBER, "v": VECTOR, "c": CONDITION}


def conditional(
    expressions: Expressions, op: str, body: ast.expr, given: ast.expr, node: ast.expr, names: Names
) -> Written:
    """E[X | Y], E[X | (Y, Z)] or P(X > t, given=Y)."""
    own = (expressions.condition if op == "Prob" else expressions.quantity)(body, names)
    nodes = given.elts if isinstance(given, ast.Tuple) and given.elts else [given]
    pieces = [own, *(expressions.written(each, names, NUMBER, VECTOR, CONDITION) for each in nodes)]
    try:
        term = constructions.conditional(op, own.term, [each.term for each in pieces[1:]])
    except IllSorted as error:
        raise names.error(given, str(error)) from None
    return build(term.op, built_from(term, pieces, names.span(node)).parts, names.span(node), names)


def _is_set(expressions: Expressions, node: ast.Call, names: Names) -> bool:
    return len(node.args) == 1 and not isinstance(expressions.value(node.args[0], names), Written)


def read(expressions: Expressions, name: str, node: ast.Call, names: Names) -> Written:
    place = names.span(node)

    def parts(least: int, most: int, sort: str = NUMBER) -> list[Written]:
        if not least <= len(node.args) <= most:
            count = len(node.args)
            raise names.error(node, f"{name} does not take {count} argument{'' if count == 1 else 's'}")
        return [expressions.written(each, names, sort) for each in node.args]

    if aggregates.is_aggregate(name, node):
        return checked(aggregates.read(expressions, name, node, names), node, names)
    if name in ("card", "nonempty") or (name == "finite" and _is_set(expressions, node, names)):
        return aggregates.about_sets(expressions, name, node, names)
    if name == "independent" and len(node.args) < 2:
        raise names.error(node, "write independent(X, Y) or independent(X(i) for i in ints(1, n))")
    if name in ("independent", "joint", "same_law", "known"):
        given = [expressions.quantity(each, names) for each in node.args]
        if name == "known" and given[1:]:
            given[1:] = [built_from(information([each.term for each in given[1:]]), given[1:], place)]
        return build(name, given, place, names)
    if op := _OPERATORS.get(name):
        sort = next(each for each in _SORTS if arity(op, each)[1])  # Eq, like SymPy's, takes numbers only
        least, most = arity(op, sort)
        sign = names.span(node.func) if op in FUNCTIONS else None
        return build(op, parts(max(least, 1), most, _SORTS[sort]), place, names, sign)
    if name in ("Rational", "Integer", "S"):
        given = parts(1, 2 if name == "Rational" else 1)
        if name == "Integer" and not re.fullmatch(r"-?\d+", repr(given[0].term)):
            raise names.error(node, "Integer takes a whole number; write floor(...) to round")
        return build("/", given, place, names) if given[1:] else given[0]
    if name == "root":
        radicand, degree = parts(2, 2)
        return checked(Written(radicand.term ** (ONE / degree.term), place), node, names)
    if name in ORDERS:
        if expressions.order is None:
            where = "on a side of a claim that is one relation or chain, and not in a sum or under and, or, not"
            raise names.error(node, f"{name}(...) belongs {where}; here, name the constant")
        return expressions.order(name, parts(1, 1)[0], place)
    raise names.error(node, f"{name}(...) cannot be part of an expression")
