"""Derivatives, integrals, limits and series, under SymPy's names."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.proof.source import Span
from checker.proof.texts import Written
from checker.readers.python.building import build, checked
from checker.readers.python.modules import Builtin
from checker.readers.python.values import Names, Parameter, bind
from checker.terms import IllSorted, Term, equal, make, substitute
from checker.terms.analysis import INFINITY, MAX_ORDER, MINUS_INFINITY, continuous, derivative_of

if TYPE_CHECKING:
    from checker.readers.python.expressions import Expressions

_FUNCTIONS = {"gamma": ("Gamma", 1), "beta": ("Beta", 2), "digamma": ("digamma", 1), "erf": ("erf", 1)}
_AT_A_POINT = ("Derivative", "diff", "differentiable", "continuous")
_TOWARDS = ("Limit", "eventually", "bounded", "asymptotically")


def is_analysis(expressions: Expressions, name: str, call: ast.Call, names: Names) -> bool:
    if name == "Sum":
        ranges = [each.elts for each in call.args[1:] if isinstance(each, ast.Tuple) and each.elts]
        indices = {ast.unparse(each[0]) for each in ranges}  # an outer one may be the limit of an inner sum
        return any(ast.unparse(each[-1]) not in indices and _infinity(expressions, each[-1], names) for each in ranges)
    return name in (*_FUNCTIONS, *_AT_A_POINT, *_TOWARDS, "Integral", "integrate")


def read(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    if name in _FUNCTIONS:
        op, count = _FUNCTIONS[name]
        given = bind(call, ["x", "y"][:count], names).values()
        return build(op, [expressions.number(each, names) for each in given], names.span(call), names)
    try:
        written = (_at_a_point if name in _AT_A_POINT else _over_a_range)(expressions, name, call, names)
    except IllSorted as error:
        raise names.error(call, str(error)) from None
    if name in ("differentiable", "continuous"):
        expressions.regularities.add(written.term)
    return checked(written, call, names)


def _infinity(expressions: Expressions, node: ast.expr, names: Names) -> Term | None:
    match node:
        case ast.UnaryOp(ast.USub(), operand):
            return MINUS_INFINITY if _infinity(expressions, operand, names) is INFINITY else None
        case ast.Name() | ast.Attribute():
            return INFINITY if expressions.value(node, names) == Builtin("oo") else None
    return None


def _end(expressions: Expressions, node: ast.expr, names: Names, *, has_sides: bool) -> Written:
    if infinity := _infinity(expressions, node, names):
        return Written(infinity, names.span(node))
    if has_sides and isinstance(node, ast.Call) and (side := expressions.builtin(node, names)) in ("above", "below"):
        return build(side, [expressions.number(bind(node, ["point"], names)["point"], names)], names.span(node), names)
    return expressions.number(node, names)


def _over_a_range(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    """`Integral(e, (x, a, b))`, `Sum(e, (i, m, oo))` or `Limit(e, (x, point))`."""
    is_limit, place = name in _TOWARDS, names.span(call)
    match call.args:
        case [body, ast.Tuple([ast.Name(index) as target, *nodes])] if len(nodes) == 2 - is_limit and not call.keywords:
            ends = [_end(expressions, each, names, has_sides=is_limit) for each in nodes]
        case _:
            form = "(x, point)" if is_limit else "(i, low, oo)" if name == "Sum" else "(x, low, high)"
            raise names.error(call, f"write {name}(..., {form}), with one range")
    outer = names.local.get(index)
    if isinstance(outer, Written) or (isinstance(outer, Parameter) and outer.term.op == "call"):
        raise names.error(target, f"{index} already has a meaning here; rename the variable")
    counts = name == "Sum" or (is_limit and isinstance(outer, Parameter) and outer.term.op == "int")
    if counts and ends[-1].term is not INFINITY:
        raise names.error(call, "an integer can only tend to oo")
    if name == "Sum" and ends[0].term in (INFINITY, MINUS_INFINITY):
        raise names.error(call, "a series starts at a number")
    bound = expressions.bound_variable(index, "int" if counts else "real")
    written = _body(expressions, name, body, expressions.binding(index, bound, names))
    op, ends = ("Series", ends[:1]) if name == "Sum" else ("Integral" if name == "integrate" else name, ends)
    if op == "asymptotically" and written.term.op != "==":
        raise names.error(body, "asymptotically takes one equation")
    x = make(bound.op, name=f"{index}@sum")  # no free variable has this name, so what is written twice is one term
    term = make(op, substitute(written.term, {bound: x}), x, *(each.term for each in ends))
    return Written(term, place, (written, Written(bound, place), *ends), names=names.meanings())


def _body(expressions: Expressions, name: str, node: ast.expr, names: Names) -> Written:
    order = expressions.order
    expressions.order = None
    if name == "asymptotically":
        expressions.order = lambda kind, bound, place: _order(kind, bound, place, names)
    try:
        return (expressions.condition if name in ("eventually", "asymptotically") else expressions.number)(node, names)
    finally:
        expressions.order = order


def _order(kind: str, bound: Written, place: Span, names: Names) -> Written:
    if kind not in ("O", "o"):
        raise names.error(place, "only O and o can stand in an asymptotic equation")
    return build(kind, [bound], place, names)


def _at_a_point(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    """`diff(e, x)` or `diff(e, x, 2)`, where x is a real parameter; or with `at=point`, any name."""
    given = bind(call, ["formula", "variable"], names, ["at"] if name == "continuous" else ["order", "at"])
    target, order = given["variable"], given.get("order", ast.Constant(1))
    if not (isinstance(order, ast.Constant) and type(order.value) is int and 1 <= order.value <= MAX_ORDER):
        raise names.error(order, f"expected an order from 1 to {MAX_ORDER} here")
    if not isinstance(target, ast.Name):
        raise names.error(target, "expected the name of a real variable here")
    point = expressions.number(given.get("at", target), names)
    if "at" in given:
        bound = expressions.bound_variable(target.id, "real")
        names = expressions.binding(target.id, bound, names)
    elif (bound := point.term).op != "real":
        raise names.error(target, f"{name} needs a real variable; or give the point, as in {name}(..., t, at=...)")
    body, x = _body(expressions, name, given["formula"], names), make("real", name=f"{target.id}@sum")
    function = substitute(body.term, {bound: x})
    if name == "continuous":
        return Written(continuous(function, x, point.term), names.span(call), names=names.meanings())
    term = derivative_of(function, x, order.value, point.term)
    written = Written(term if name != "differentiable" else equal(term, term), names.span(call), names=names.meanings())
    is_plain = name != "differentiable" and order.value == 1
    return replace(written, parts=(body, Written(bound, names.span(target)))) if is_plain else written
