"""Matrices: their parameters, and the functions of them."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from checker.proof.texts import Written
from checker.readers.python.building import build, check_sorts, checked
from checker.readers.python.values import VECTOR, Names, Parameter, bind, describe
from checker.terms import Term, equal, make, substitute
from checker.terms.matrices import as_matrix, gradient_of

if TYPE_CHECKING:
    from checker.readers.python.expressions import Expressions

_OF_ONE = ("trace", "det", "rank", "frobenius", "opnorm", "lambda_min", "lambda_max", "Identity", "dim")
NAMES = (*_OF_ONE, "Gradient", "Hessian")


def parameter(expressions: Expressions, name: str, annotation: ast.Call, names: Names) -> tuple[Term, list[Term]]:
    """The symbol of `A: Matrix("m", "n")`, and what gives it its shape, which must be the same in every step."""
    symbol, shape = make("vector", name=expressions.vocabulary.fresh(name)), []
    for op, node in bind(annotation, ["rows", "cols"], names).items():
        match node.value if isinstance(node, ast.Constant) else None:
            case int(size) if size > 0:
                shape.append(equal(make(op, as_matrix(symbol)), size))
            case str(word) if isinstance(earlier := names.local.get(word), Parameter) and earlier.term.op == "int":
                shape.append(equal(make(op, as_matrix(symbol)), earlier.term))
            case _:
                raise names.error(node, "expected a positive integer here, or in quotes an earlier integer parameter")
    names.local[name] = Parameter(as_matrix(symbol))
    return symbol, shape


def read(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    place = names.span(call)
    if name in _OF_ONE:
        return build(name, [expressions.quantity(bind(call, ["A"], names)["A"], names)], place, names)
    given = bind(call, ["formula", "variable"], names, ["at"])
    x, body = expressions.quantity(given["variable"], names), expressions.number(given["formula"], names)
    symbol = x.term.args[0] if x.term.op == "matrix" else x.term
    if symbol.op != "vector":
        raise names.error(
            given["variable"], f"expected a parameter here that is {VECTOR} or a matrix, not {describe(x)}"
        )
    point, bound = expressions.quantity(given.get("at", given["variable"]), names), make("vector", name="x@sum")
    term = gradient_of(
        substitute(body.term, {symbol: bound}),
        substitute(x.term, {symbol: bound}),
        point.term,
        second=name == "Hessian",
    )
    check_sorts("-", [x.term, point.term], place, names)
    return checked(Written(term, place, (body, Written(symbol, x.span)), names=names.meanings()), call, names)
