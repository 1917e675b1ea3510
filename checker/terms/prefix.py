"""Any term as one line of prefix text, exactly: `(Sum (call:a int:i) int:i 1 int:n)`. Certificates hold terms so."""

from decimal import Decimal
from fractions import Fraction
from urllib.parse import quote, unquote

from checker.terms.printing import show
from checker.terms.structures import sort_of
from checker.terms.term import Term, make, num

MAX_DEPTH = 300
_LONGEST_NUMBER = 100_000  # characters
_NAMED = ("real", "int", "vector", "call", "vector_call")


def to_prefix(term: Term) -> str:
    head = show(term) if term.op == "num" else f"{term.op}:{quote(term.name, '@')}" if term.name else term.op
    return f"({' '.join([head, *map(to_prefix, term.args)])})" if term.args else head


def from_prefix(text: str) -> Term:
    """Raises ValueError unless the text is one well-formed term."""
    stack: list[tuple[str, list[Term]]] = [("", [])]
    for token in text.replace(")", " ) ").split():
        if token[0] == "(":
            stack.append((token[1:], []))
        else:
            term = _term(*stack.pop()) if token == ")" and stack[1:] else _term(token, [])
            stack[-1][1].append(term)
    if stack[1:] or len(stack[0][1]) != 1:
        raise ValueError("this is not one term")
    return stack[0][1][0]


def _term(head: str, args: list[Term]) -> Term:
    top, _, bottom = head.partition("/")
    if top.removeprefix("-").isdecimal() and (bottom or "1").isdecimal() and len(head) <= _LONGEST_NUMBER:
        numerator, denominator = int(Decimal(top)), int(Decimal(bottom or 1))  # int() refuses more than 4,300 digits
        if denominator and not args:
            return num(Fraction(numerator, denominator))
    op, _, name = head.partition(":")
    term = make(op, *args, name=unquote(name))
    if op == "num" or bool(name) != (op in _NAMED) or term.depth > MAX_DEPTH:
        raise ValueError(f"{head[:60]!r} is not an operator, or lies too deep")
    sort_of(term)
    return term
