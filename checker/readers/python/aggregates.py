"""Sums, products, extremes and quantifiers over a range of integers."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from checker.proof.texts import Written
from checker.readers.python.building import check_sorts
from checker.readers.python.values import Names, Parameter, bind
from checker.terms import BINDERS, make, substitute
from checker.terms.operators import spellings

if TYPE_CHECKING:
    from checker.readers.python.expressions import Expressions

_OPERATORS = {op: op for op in BINDERS} | spellings("python", binders=True)
_Range = tuple[str, ast.expr, ast.expr]  # an index, and its first and last value


def is_aggregate(name: str, call: ast.Call) -> bool:
    generated = any(isinstance(each, ast.GeneratorExp | ast.ListComp) for each in call.args)
    return name in ("Sum", "Product", "all", "any") or (name in _OPERATORS and generated)


def read(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    """`Sum(a(i), (i, 1, n))` or `sum(a(i) for i in ints(1, n))`, and their like."""
    op, (body, ranges) = _OPERATORS[name], _ranges(expressions, name, call, names)
    if op == "independent_family" and len(ranges) > 1:
        raise names.error(call, "a family of independent variables has one index")
    binders, place = [], names.span(call)
    for index, *ends in ranges:
        limits = [expressions.number(each, names) for each in ends]
        binders.append((index, expressions.bound_variable(index, "int"), limits, names.meanings()))
        names = expressions.binding(index, binders[-1][1], names)
    order, expressions.order = expressions.order, None  # the constant of an O could depend on the index
    try:
        written = (expressions.condition if op in ("forall", "exists") else expressions.quantity)(body, names)
    finally:
        expressions.order = order
    for index, bound, limits, meanings in reversed(binders):
        # No free variable has this name, and a sum that is written twice is one term.
        scope = [make("int", name=f"{index}@sum"), *(each.term for each in limits)]
        check_sorts(op, [written.term, *scope], place, names)
        term = make(op, substitute(written.term, {bound: scope[0]}), *scope)
        written = Written(term, place, (written, Written(bound, place), *limits), names=meanings)
    return written


def _ranges(expressions: Expressions, name: str, call: ast.Call, names: Names) -> tuple[ast.expr, list[_Range]]:
    """The body, and the ranges from the outermost."""
    match call.args:
        case [ast.GeneratorExp(body, clauses) | ast.ListComp(body, clauses)]:
            return body, [_generated(expressions, name, clause, names) for clause in clauses]
        case [body, *limits] if limits and name in ("Sum", "Product"):
            return body, [_limits(each, names) for each in reversed(limits)]
    advice = f"{name}(term, (i, 1, n)), or " if name in ("Sum", "Product") else ""
    raise names.error(call, f"write {advice}{names.module.file.text(call.func)}(... for i in ints(1, n))")


def _generated(expressions: Expressions, name: str, clause: ast.comprehension, names: Names) -> _Range:
    if not isinstance(clause.target, ast.Name):
        raise names.error(clause.target, "write one `for` for each variable")
    if expressions.builtin(clause.iter, names) == "ints" and isinstance(clause.iter, ast.Call) and not clause.ifs:
        given = bind(clause.iter, [], names, ["first", "last"]).values()
        ends = [each for each in given if not (isinstance(each, ast.Constant) and each.value is None)]
        if len(ends) == 2:
            return clause.target.id, ends[0], ends[1]
    whole = "all(...) must be a whole assumption or claim, or else " if name == "all" else ""
    raise names.error(clause.iter, f"{whole}this needs ints(first, last), with both ends and no `if`")


def _limits(node: ast.expr, names: Names) -> _Range:
    match node:
        case ast.Tuple([ast.Name(index) as target, first, last]):
            # SymPy would sum over whatever this name stands for, also within definitions that were made from it.
            outer = names.local.get(index)
            if isinstance(outer, Written) or (isinstance(outer, Parameter) and outer.term.op == "call"):
                raise names.error(target, f"{index} already has a meaning here; rename the index")
            return index, first, last
    raise names.error(node, "expected a range here, such as (i, 1, n)")
