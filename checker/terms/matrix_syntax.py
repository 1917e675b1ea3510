"""The parts of claim text that are about matrices, such as A.T, trace(A) and Gradient(e, x)."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from checker.terms import analysis_syntax, parsing
from checker.terms.matrices import as_argument, as_matrix, gradient_of
from checker.terms.operators import BINDERS, MATRICES
from checker.terms.term import make

if TYPE_CHECKING:
    from checker.terms.parsing import Parsed, _Parser

_FUNCTIONS = {op: op for op in MATRICES - BINDERS - {"matrix", "entries", "sized"}} | {"tr": "trace", "inv": "inverse"}


def means_identity(parser: _Parser) -> bool:
    """Whether an undeclared I does."""
    return any(each.op == "matrix" for each in parser.declared.values()) or any(it[0] == "@" for it in parser.tokens)


def with_transposes(parser: _Parser, base: Parsed) -> Parsed:
    while [token[0] for token in parser.tokens[parser.index : parser.index + 2]] == [".", "T"]:
        start, end = parser.take()[1][0], parser.take()[1][1]
        parsed = parser.structure(make("transpose", base.term), [base], (start, end), end)
        base = replace(parsed, start=base.outer[0], outer=(base.outer[0], end))
    return base


def call(parser: _Parser, name: str, place: tuple[int, int]) -> Parsed | None:
    """The rest of a call, if it is of a family of matrices or of a function of this module."""
    if (head := parser.declared.get(name)) is not None:
        if head.op != "matrix":
            return None
        (parts, end), symbol = parser.arguments(), head.args[0]
        member = make("vector_call", *(as_argument(each.term) for each in parts), *symbol.args, name=symbol.name)
        return parser.structure(as_matrix(member), [parser.structure(member, parts, place, end)], place, end)
    if name in _FUNCTIONS:
        parts, end = parser.arguments()
        return parser.structure(make(_FUNCTIONS[name], *(each.term for each in parts)), parts, place, end)
    return _gradient(parser, name, place) if name in ("Gradient", "Hessian") else None


def _gradient(parser: _Parser, name: str, place: tuple[int, int]) -> Parsed:
    """Gradient(e, x) for a declared vector or matrix; or Gradient(e, x, at=point), with any name for a vector."""
    word, outside = "".join(analysis_syntax.second_argument(parser)), parser.declared
    x = outside.get(word, make("vector", name=word))
    if not word.isidentifier() or (x.args[0] if x.op == "matrix" else x).op != "vector":
        raise parsing.ParseError(f"write {name}(..., x), for a vector or a matrix x that is not random", *place)
    parser.declared = {**outside, word: x}
    parser.take()
    body, at = parser.nested(parser.disjunction), None
    parser.declared = outside
    parser.close(",")
    written = parser.take()[1]
    if parser.peek() == ",":
        for token in (",", "at", "="):
            parser.close(token)
        at = parser.nested(parser.sum).term
    elif word not in outside:
        raise parsing.ParseError(f"{word!r} is not declared a vector or a matrix", *written)
    return parser.structure(gradient_of(body.term, x, at, second=name == "Hessian"), [body], place, parser.close())
