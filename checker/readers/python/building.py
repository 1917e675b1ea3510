"""Terms from their parts, within the limits on size and with the sorts that each operator takes."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from checker.proof.facts import is_vector
from checker.proof.source import Span
from checker.proof.texts import Written
from checker.readers.python.values import Names
from checker.terms import (
    ONE,
    OUTCOME,
    TRUE,
    ZERO,
    IllSorted,
    Term,
    is_condition,
    is_random,
    is_statement,
    make,
    sort_of,
    symbol,
)
from checker.terms.constructions import claimed
from checker.terms.operators import SCALAR_OPS
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE, exact_literal
from checker.terms.structures import plain_sort

_RELATION_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}


def build(op: str, parts: Sequence[Written], place: Span, names: Names, sign: Span | None = None) -> Written:
    has_statement = op != "and" and any(is_statement(part.term) for part in parts)
    if op not in SCALAR_OPS or has_statement or any(plain_sort(part.term) != "number" for part in parts):
        check_sorts(op, [part.term for part in parts], place, names)
    term = make(op, *(part.term for part in parts))
    return checked(Written(term, place, tuple(parts), sign, names.meanings()), place, names)


def built_from(term: Term, pieces: list[Written], place: Span) -> Written:
    """A term that is made of these pieces. A part that has no text of its own has the place of the whole."""
    args = [arg for arg in term.args if arg is not OUTCOME] if pieces else []
    own = claimed(args, pieces, lambda each: each.term)
    return Written(term, place, tuple(own[at] or built_from(arg, pieces, place) for at, arg in enumerate(args)))


def link(op: ast.cmpop, nodes: Sequence[ast.expr], sides: Sequence[Written], names: Names) -> Written:
    sign, whole = names.module.file.between(*nodes)
    if type(op) not in _RELATION_SIGNS:
        raise names.error(replace(sign, end=sign.start + 2), "expected one of < <= == != >= > here")
    return build(_RELATION_SIGNS[type(op)], sides, whole, names, sign)


def checked(written: Written, where: ast.expr | Span, names: Names) -> Written:
    if written.term.depth > MAX_DEPTH or written.term.size > MAX_SIZE:
        raise names.error(where, f"more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long")
    return written


def literal(node: ast.Constant, names: Names) -> Fraction:
    """From the text, since Python has already rounded 0.1."""
    text = names.module.file.text(node).replace("_", "")
    if text[:2].lower() in ("0x", "0o", "0b"):
        raise names.error(node, "write this number in decimal")
    try:
        return exact_literal(text)
    except ValueError as error:
        raise names.error(node, str(error)) from None


def check_sorts(op: str, parts: Sequence[Term], place: Span, names: Names) -> None:
    for each in filter(is_statement, parts):
        what = "independence" if each.op.startswith("independent") else "a statement of this kind"
        raise names.error(place, f"{what} must be a whole assumption or claim, not a part of one")
    try:
        sort_of(make(op, *map(stand_in, parts)))
    except IllSorted as error:
        raise names.error(place, str(error)) from None


def stand_in(term: Term) -> Term:
    """A term of the same sort with no objects in it, which the kernel does not know."""
    if term is ZERO or term.op == "int":
        return term
    if is_condition(term):
        return TRUE
    if plain_sort(term) in ("matrix", "row"):
        return make("matrix" if plain_sort(term) == "matrix" else "transpose", symbol("x", vector=True))
    return symbol("x", vector=is_vector(term), random=is_random(term)) if is_vector(term) or is_random(term) else ONE
