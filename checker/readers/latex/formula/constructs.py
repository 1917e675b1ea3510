"""Sums, integrals, expectations, probabilities and other prefixes, read for their structure and extent."""

import re

from checker.readers.latex.formula.cursor import Cursor
from checker.readers.latex.formula.differentials import length_of_integrand
from checker.readers.latex.formula.extents import (
    binder_in,
    check_understood,
    end_of_body,
    end_of_factor,
    end_of_term,
    is_differential,
)
from checker.readers.latex.formula.forms import has_sum, is_transpose
from checker.readers.latex.formula.symbols import is_letter, lone_symbol, read_symbol
from checker.readers.latex.formula.tree import Kind, Node
from checker.readers.latex.layout.items import (
    CURLY,
    FENCE,
    ROUND,
    SCRIPTS,
    SQUARE,
    Item,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.layout.joining import word_of
from checker.readers.latex.tex import vocabulary as known

BRACKETS = (ROUND, SQUARE, CURLY)
_NAMED: tuple[tuple[re.Pattern[str], Kind], ...] = (
    (re.compile(r"\\(mathbb|mathsf|mathrm|operatorname)\{E\}|\\(hat|widehat|tilde)\{\\mathbb\{E\}\}"), "expectation"),
    (re.compile(r"\\Pr|\\(mathbb|operatorname)\{P\}|\\(mathrm|operatorname)\{Prob\}"), "probability"),
    (re.compile(r"\\mathbb\{[1I]\}"), "indicator"),
)
_MAX_PREFIXES = 20  # in one body: each costs a level of recursion


def construct(cursor: Cursor) -> Node | None:
    """The construct that starts here, if one does."""
    item = cursor.items[cursor.index]
    if binder_in(item):
        return _extremum(cursor) or _binder(cursor)
    if item.text in known.DERIVATIVES or (item.text == "\\frac" and _is_derivative(item)):
        return _prefix(cursor, "derivative")
    if item.text in known.OPAQUE_FUNCTIONS:
        return _operator(cursor, "other")
    if item.text not in known.FONTS and item.text not in known.ACCENTS and item.text not in ("\\operatorname", "\\Pr"):
        return None
    name, after = spell([item]), after_scripts(cursor.items, cursor.index + 1)
    if name in cursor.context.declared.stated or name in cursor.context.declared.functions:
        return None
    if cursor.context.clues.is_repeated(f"{name} is defined") and word_of([item]) not in ("Var", "Cov", "E", "P"):
        return None
    for pattern, kind in _NAMED:
        if pattern.fullmatch(name):
            return _operator(cursor, kind)
    following = text_at(cursor.items, after)
    has_operand = bool(following) and following not in known.OPERATORS
    if has_operand and name == "\\mathbf{E}":
        return _operator(cursor, "expectation")
    if following == FENCE and name == "\\mathbf{1}":
        return _operator(cursor, "indicator")
    is_operator = item.text == "\\operatorname" or word_of([item]) in known.OPERATOR_WORDS
    if is_operator and has_operand and not is_differential(item):
        return _binder(cursor) if word_of([item]).startswith("arg") else _operator(cursor, "other")
    return None


def _extremum(cursor: Cursor) -> Node | None:
    r"""\max and \min of a list."""
    start = cursor.index
    if cursor.peek() not in ("\\max", "\\min") or cursor.peek(1) != FENCE:
        return None
    head, fence = cursor.items[start : start + 2]
    arguments = split_at(fence.inner, ",")
    is_list = not any(item.text in (":", "|", "\\dots") or item.text in known.RELATIONS for item in fence.inner)
    if fence.word not in BRACKETS:
        return None
    cursor.index += 2
    if not is_list or not 2 <= len(arguments) <= 64:
        return cursor.made("other", start)
    return cursor.made("apply", start, *map(cursor.nested, arguments), text=head.text[1:].title(), sign=head)


def _body(cursor: Cursor, end: int) -> Node:
    body = cursor.items[cursor.index : end]
    check_understood(body)
    cursor.index = end
    prefixes = sum(not is_letter(item.text) and item.text not in (FENCE, *SCRIPTS, *known.OPERATORS) for item in body)
    return cursor.inside_opaque(body) if prefixes <= _MAX_PREFIXES else Node("other", body)


def _binder(cursor: Cursor) -> Node:
    start, head = cursor.index, cursor.take()
    scripts = cursor.take_scripts()
    operator = cursor.items[start : cursor.index]
    end = end_of_factor(cursor.items, cursor.index, operator) or end_of_body(cursor.items, cursor.index, operator)
    if head.text == "\\int":
        end = cursor.index + length_of_integrand(cursor.items[cursor.index : end])
    body = _body(cursor, end)
    below = split_at(scripts["_"].inner, "=") if "_" in scripts else []
    if len(below) == 2 and "^" in scripts and (index := lone_symbol(below[0])):
        bounds = cursor.inside_opaque(below[1]), cursor.inside_opaque(scripts["^"].inner)
        return cursor.made("binder", start, body, *bounds, text=head.text, symbol=index)
    return cursor.made("binder", start, body, text=head.text)


def _prefix(cursor: Cursor, kind: Kind) -> Node:
    """An operator that takes the rest of the product."""
    start = cursor.index
    cursor.take()
    cursor.take_scripts()
    end = end_of_term(cursor.items, cursor.index) if cursor.at_factor() else cursor.index
    if kind == "derivative" and (written := read_symbol(cursor.items, cursor.index)):  # \nabla f(x)^\top u
        call = cursor.items[written.end : written.end + 2]
        if (
            call[1:]
            and call[0].is_fence(ROUND)
            and call[1].text == "^"
            and is_transpose(call[1].inner, certainly=False)
        ):
            end = written.end + 1
    if kind == "expectation" and cursor.peek(-1) == "_" and cursor.at_factor():
        end = end_of_body(cursor.items, cursor.index, cursor.items[start : cursor.index])
    return cursor.made(kind, start, _body(cursor, end))


def _operator(cursor: Cursor, kind: Kind) -> Node:
    r"""An operator ends at its bracket, unless what follows could be inside it, as in \mathbb{E}(X - \mu)^2."""
    start = cursor.index
    cursor.take()
    scripts = cursor.take_scripts()
    if kind == "indicator" and not cursor.at_fence(*BRACKETS):  # with a size below it, it is an identity matrix
        below = scripts["_"].inner if scripts.keys() == {"_"} else ()
        is_event = any(item.text in known.RELATIONS or item.is_fence(CURLY) for item in below)
        return cursor.made(kind if is_event else "other", start)
    if cursor.at_fence(*BRACKETS):
        fence = cursor.take()
        is_closed = kind in ("probability", "indicator") or not (cursor.at_factor() and cursor.peek() != "\\frac")
        is_closed |= spell(cursor.items[cursor.index : cursor.index + 1]) == spell(cursor.items[start : start + 1])
        if kind == "expectation" and fence.word != ROUND:
            is_closed = not (cursor.peek() == "^" and has_sum(fence.inner)) and cursor.peek() not in ("_", "'")
        if is_closed:
            return cursor.made(kind, start, cursor.inside_opaque(fence.inner))
    cursor.index = start
    return _prefix(cursor, "other" if kind == "probability" else kind)


def _is_derivative(fraction: Item) -> bool:
    above, below = fraction.args
    if above and above[0].text == "\\partial":
        return True
    if not (above and below and is_differential(above[0]) and is_differential(below[0])):
        return False
    return read_symbol(below, 1) is not None and not has_sum(below)
