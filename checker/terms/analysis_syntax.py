"""The calls of claim text that bind a real variable or run to infinity, such as Integral(e, (x, 0, oo))."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.terms import parsing
from checker.terms.analysis import INFINITIES, INFINITY, against_infinity, continuous, derivative_of, primed
from checker.terms.structures import IllSorted
from checker.terms.term import Term, equal, make, variable

if TYPE_CHECKING:
    from checker.terms.parsing import Parsed, _Parser

Place = tuple[int, int]
_AT_A_POINT = ("Derivative", "diff", "differentiable", "continuous")
_TOWARDS = ("Limit", "eventually", "bounded", "asymptotically")
_PLAIN = ("Gamma", "Beta", "digamma", "erf", "above", "below", "O", "o")
_FORMS = {
    **dict.fromkeys(_AT_A_POINT, "(..., x)"),
    **dict.fromkeys(_TOWARDS, "(..., (x, point))"),
    "Integral": "(..., (x, low, high))",
    "Sum": "(..., (i, low, oo))",
}
NAMES = frozenset({*_FORMS, *_PLAIN})


def call(parser: _Parser, name: str, place: Place) -> Parsed | None:
    """The rest of a call of one of NAMES. None for a finite sum."""
    if name in _PLAIN:
        if name in ("O", "o") and not parser.in_expansion:
            raise parsing.ParseError(f"say where this holds: asymptotically(... == ... {name}(...), (x, 0))", *place)
        parts, end = parser.arguments()
        return parser.structure(make(name, *(each.term for each in parts)), parts, place, end)
    scope = second_argument(parser)
    if name == "Sum" and scope[-3:] != [",", "oo", ")"]:
        return None
    x = _variable(parser, name, scope, place)
    outside = parser.declared, parser.in_expansion
    parser.declared, parser.in_expansion = {**parser.declared, x.name: x}, name == "asymptotically"
    parser.take()
    body = parser.nested(parser.disjunction)
    parser.declared, parser.in_expansion = outside
    parser.close(",")
    try:
        term, parts = (_at_a_point if name in _AT_A_POINT else _over_a_range)(parser, name, body, x)
    except IllSorted as error:
        raise parsing.ParseError(str(error), *place) from None
    found = parser.structure(term, parts, place, parser.close())
    if name in ("differentiable", "continuous"):
        parser.regularities.append(found)
    return found


def second_argument(parser: _Parser) -> list[str]:
    depth, arguments = 0, [list[str]()]
    for token in parser.tokens[parser.index :]:
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth == 0 or arguments[2:]:
            break
        if depth == 1 and token[0] == ",":
            arguments.append([])
        else:
            arguments[-1].append(token[0])
    return arguments[1] if arguments[1:] else []


def _variable(parser: _Parser, name: str, scope: list[str], place: Place) -> Term:
    is_range = scope[:1] == ["("]
    word = "".join(scope[1:2] if is_range else scope)
    if not word.isidentifier() or word == "oo" or not (is_range or name in _AT_A_POINT):
        raise parsing.ParseError(f"write {name}{_FORMS[name]}", *place)
    if name in _AT_A_POINT:
        return parser.declared.get(word, variable(word))
    is_declared_integer = parser.declared.get(word) is variable(word, integer=True)
    counts = name in _TOWARDS and (is_declared_integer or scope[-3:] == [",", "int", ")"]) and scope[-2] != "real"
    return variable(word, integer=counts or name == "Sum")


def _over_a_range(parser: _Parser, name: str, body: Parsed, x: Term) -> tuple[Term, list[Parsed]]:
    parser.close("(")
    at = parser.take()[1]
    parts = [body, parsing.Parsed(x, *at, at)]
    for _ in range(1 if name in _TOWARDS else 2):
        parser.close(",")
        parts.append(parser.nested(parser.sum))
    if name in _TOWARDS and parser.peek() == ",":
        parser.take()
        parser.close(x.op)
    parser.close()
    if name == "Sum" and parts.pop().term is INFINITY:
        name = "Series"
    return make(name, *(each.term for each in parts)), parts


def _at_a_point(parser: _Parser, name: str, body: Parsed, x: Term) -> tuple[Term, list[Parsed]]:
    """After the body: x or (x, order), then perhaps `order`, and then perhaps `at=point`."""
    is_bracketed, order, at = parser.peek() == "(", 1, None
    parser.index += is_bracketed
    written = parser.take()[1]
    if (
        parser.peek() == ","
        and name != "continuous"
        and [each[0] for each in parser.tokens[parser.index + 1 :][:1]] != ["at"]
    ):
        parser.take()
        if parser.peek() not in list("12345678"):
            raise parser.unexpected("an order from 1 to 8, or at=...,")
        order = int(parser.take()[0])
    if is_bracketed:
        parser.close()
    if parser.peek() == ",":
        for token in (",", "at", "="):
            parser.close(token)
        at = parser.nested(parser.sum).term
    elif parser.closed and x.name not in parser.declared:
        raise parsing.ParseError(f"{x.name!r} is not declared", *written)
    if x.op != "real":
        raise IllSorted(f"{name} needs a real variable, and {x.name} is declared otherwise")
    if name == "continuous":
        return continuous(body.term, x, at), []
    slope = derivative_of(body.term, x, order, at)
    if name == "differentiable":
        return equal(slope, slope), []
    for _ in range(order - 1):
        body = parsing.Parsed(derivative_of(body.term, x), body.start, body.end, body.outer, (body,))
    return slope, [body]


def with_primes(parser: _Parser, name: str, place: Place) -> Parsed:
    """The rest of f''(u)."""
    order = 0
    while parser.peek() == "'":
        order += 1
        parser.take()
    if name not in parser.declared or parser.declared[name].op != "call" or parser.peek() != "(":
        raise parsing.ParseError(f"a prime needs a declared function and its argument, as in {name}'(x)", *place)
    plain = parser.call(name, place)
    try:
        term = primed(plain.term, order)
    except IllSorted as error:
        raise parsing.ParseError(str(error), *place) from None
    unwritten = [parsing.Parsed(arg, *place, place) for arg in term.args[:2]]
    return parser.structure(term, [*unwritten, plain.parts[-1]], place, plain.end)


def compared_with_infinity(parser: _Parser, op: str, left: Parsed, right: Parsed, sign: Place) -> Parsed | None:
    if right.term not in INFINITIES:
        return None
    try:
        term = against_infinity(op, left.term, right.term)
    except IllSorted as error:
        raise parsing.ParseError(str(error), right.start, right.end) from None
    found = parsing.Parsed(term, left.outer[0], right.end, (left.outer[0], right.end), (), sign)
    parser.regularities.append(found)
    return found
