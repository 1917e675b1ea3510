"""Sums, products, extremes and quantifiers over a range or a set."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from checker.proof.facts import Opaque, is_total
from checker.proof.source import Span
from checker.proof.texts import Meanings, Written
from checker.readers.python.building import build, built_from, stand_in
from checker.readers.python.values import VECTOR, Abbreviation, Names, Parameter, bind, plain_parameters
from checker.terms import BINDERS, IllSorted, Term, all_of, constructions, is_statement, make, sort_of, substitute
from checker.terms.operators import spellings

if TYPE_CHECKING:
    from checker.readers.python.expressions import Expressions

_OWN = ("Sum", "Product", "Entropy", "KL", "iid", "filtration")
_OPERATORS = {name: name for name in _OWN} | spellings("python", binders=True)
_OR_OF_TERMS = ("Max", "Min", "independent", "joint")  # these also take several terms
_DOMAINS = {"ints": ("int", ["first", "last"]), "reals": ("real", ["low", "high"]), "vectors": ("vector", [])}


@dataclass(frozen=True)
class _Scope:
    """One `for`. It has two limits if it is a range of integers, and otherwise what puts its variable in the set."""

    index: str
    bound: Term
    limits: Sequence[Written]
    membership: Sequence[Written]
    conditions: Sequence[Written]
    meanings: Meanings


def is_aggregate(name: str, call: ast.Call) -> bool:
    generated = any(isinstance(each, ast.GeneratorExp | ast.ListComp) for each in call.args)
    return name in _OPERATORS and (generated or name not in _OR_OF_TERMS)


def read(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    """`Sum(a(i), (i, 1, n))` or `sum(a(i) for i in ints(1, n))`, and their like."""
    op, place = _OPERATORS[name], names.span(call)
    body, scopes, names = _scopes(expressions, name, call, names)
    if op in ("independent_family", "joint_family", "iid", "filtration", "Entropy", "KL") and scopes[1:]:
        raise names.error(call, "a family of independent variables has one index" if "ind" in op else "write one `for`")
    nodes = body.elts if op == "KL" and isinstance(body, ast.Tuple) else [body]
    if len(nodes) != 1 + (op == "KL"):
        raise names.error(body, "write KL((p(i), q(i)) for i in ints(1, n))")
    order, expressions.order = expressions.order, None  # the constant of an O could depend on the index
    try:
        reading = expressions.condition if op in ("forall", "exists") else expressions.quantity
        bodies = [reading(each, names) for each in nodes]
    finally:
        expressions.order = order
    for scope in reversed(scopes):
        try:
            bodies = [_bound(op, bodies, scope, place)]
        except IllSorted as error:
            raise names.error(place, str(error)) from None
    if op == "forall" and is_statement(bodies[0].term) and not is_total(bodies[0].term):
        raise names.error(call, "a part of this may have no value, so all(...) must be a whole assumption or claim")
    return bodies[0]


def _bound(op: str, bodies: Sequence[Written], scope: _Scope, place: Span) -> Written:
    groups = (bodies, scope.limits, scope.membership, scope.conditions)

    def over(x: Term, terms: Sequence[Sequence[Term]]) -> Term:
        own, limits, membership, conditions = terms
        return constructions.over(op, own, x, limits, all_of(membership), all_of(conditions) if conditions else None)

    sort_of(over(scope.bound, [[stand_in(each.term) for each in group] for group in groups]))
    # No free variable has this name, and a sum that is written twice is one term.
    x = make(scope.bound.op, name=f"{scope.index}@sum")
    term = over(x, [[substitute(each.term, {scope.bound: x}) for each in group] for group in groups])
    if term.op not in BINDERS or op in ("KL", "filtration"):  # its parts stand more than once, or not as written
        return Written(term, place, names=scope.meanings)
    pieces = [Written(scope.bound, place), *(each for group in groups for each in group)]
    as_written = over(scope.bound, [[each.term for each in group] for group in groups])
    return Written(term, place, built_from(as_written, pieces, place).parts, names=scope.meanings)


def _scopes(expressions: Expressions, name: str, call: ast.Call, names: Names) -> tuple[ast.expr, list[_Scope], Names]:
    """The body, the scopes from the outermost, and the names in the body."""
    scopes = []
    match call.args:
        case [ast.GeneratorExp(body, clauses) | ast.ListComp(body, clauses)]:
            for clause in clauses:
                scope, names = _generated(expressions, clause, names)
                scopes.append(scope)
        case [body, *ranges] if ranges and name in ("Sum", "Product"):
            for index, *ends in [_limits(each, names) for each in reversed(ranges)]:
                bound, limits = expressions.bound_variable(index, "int"), [expressions.number(x, names) for x in ends]
                scopes.append(_Scope(index, bound, limits, (), (), names.meanings()))
                names = expressions.binding(index, bound, names)
        case _:
            advice = f"{name}(term, (i, 1, n)), or " if name in ("Sum", "Product") else ""
            raise names.error(call, f"write {advice}{names.module.file.text(call.func)}(... for i in ints(1, n))")
    return body, scopes, names


def _generated(expressions: Expressions, clause: ast.comprehension, names: Names) -> tuple[_Scope, Names]:
    bound, membership = opened(expressions, clause, names)
    index = ast.unparse(clause.target)
    inner = expressions.binding(index, bound, names)
    conditions = [expressions.selector(each, inner) for each in clause.ifs]
    if bound.op == "int" and len(membership) == 2:
        return _Scope(index, bound, [each.parts[1] for each in membership], (), conditions, names.meanings()), inner
    return _Scope(index, bound, (), membership or conditions, conditions if membership else (), names.meanings()), inner


def opened(expressions: Expressions, clause: ast.comprehension, names: Names) -> tuple[Term, list[Written]]:
    """The variable of a `for`, and the conditions that put it in what it runs through."""
    if not isinstance(clause.target, ast.Name):
        raise names.error(clause.target, "write one `for` for each variable")
    domain = expressions.builtin(clause.iter, names)
    if domain not in _DOMAINS or not isinstance(clause.iter, ast.Call):
        bound = expressions.bound_variable(clause.target.id, element_sort(expressions, clause.iter, names))
        return bound, [membership(expressions, Written(bound, names.span(clause.target)), clause.iter, names)]
    sort, ends = _DOMAINS[domain]
    index, guards = Written(expressions.bound_variable(clause.target.id, sort), names.span(clause.target)), {}
    for end, limit in bind(clause.iter, [], names, ends).items():
        if not (isinstance(limit, ast.Constant) and limit.value is None):
            value = expressions.number(limit, names)
            term = make(">=" if end == ends[0] else "<=", index.term, value.term)
            guards[end] = Written(term, value.span, (index, value))
    return index.term, list(guards.values())


def _set(expressions: Expressions, node: ast.expr, names: Names) -> Opaque | Abbreviation:
    found = expressions.value(node, names) if isinstance(node, ast.Name | ast.Attribute | ast.Lambda) else None
    if not isinstance(found, Opaque | Abbreviation):
        raise names.error(node, "expected ints(first, last), reals(low, high), vectors() or a set here")
    return found


def element_sort(expressions: Expressions, node: ast.expr, names: Names) -> str:
    """A set is one of numbers, unless a vector has been said to be in it."""
    found = _set(expressions, node, names)
    is_of_vectors = isinstance(found, Opaque) and expressions.vocabulary.signatures.get(found.name) == (VECTOR,)
    return "vector" if is_of_vectors else "real"


def membership(expressions: Expressions, x: Written, node: ast.expr, names: Names) -> Written:
    """A set is a function that is positive just at its elements."""
    found = _set(expressions, node, names)
    if isinstance(found, Opaque):
        value = expressions.applied(found, [x], node, names)
    else:
        parameters = [each.arg for each in plain_parameters(found.node, found.names)]
        given = expressions.expanded(found, {parameters[0]: x}) if len(parameters) == 1 else None
        if not isinstance(given, Written):
            raise names.error(node, "expected a set here: a function of one argument, such as lambda x: Ind(x > 0)")
        value = given
    return Written(build("in", [value], names.span(node), names).term, names.span(node))


def about_sets(expressions: Expressions, name: str, call: ast.Call, names: Names) -> Written:
    """card(A), finite(A) or nonempty(A)."""
    node = bind(call, ["set"], names)["set"]
    x = make(element_sort(expressions, node, names), name="x@sum")
    condition = membership(expressions, Written(x, names.span(node)), node, names).term
    return Written(constructions.about_set(name, x, condition), names.span(call))


def _limits(node: ast.expr, names: Names) -> tuple[str, ast.expr, ast.expr]:
    match node:
        case ast.Tuple([ast.Name(index) as target, first, last]):
            # SymPy would sum over whatever this name stands for, also within definitions that were made from it.
            outer = names.local.get(index)
            if isinstance(outer, Written) or (isinstance(outer, Parameter) and outer.term.op == "call"):
                raise names.error(target, f"{index} already has a meaning here; rename the index")
            return index, first, last
    raise names.error(node, "expected a range here, such as (i, 1, n)")
