"""Reading a certificate: lines of text, each a shared term or a step of the proof.

    $1 = (+ x (** n:int 1/2))          a term, in prefix form; later lines call it $1
    7 = apply 3 5 : y $1 ; detail      step 7: its rule, its premises, its terms, and any other detail

Terms are checked to be well formed in the core language, so rules can rely on that.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import fmpz

from checker.kernel.meaning import CORE_NUMBERS, CORE_RELATIONS
from checker.kernel.verdict import Rejected, TooLarge
from checker.terms import Term, is_condition, make, num, variable

MAX_DEPTH = 300
MAX_SIZE = 1_000_000
_TERM_LINE = re.compile(r"(\$[0-9]+) = (.*)")
_STEP_LINE = re.compile(r"([0-9]+) = ([a-z_]+)((?: [0-9]+)*)(?: : ([^;]*))?(?: ; (.*))?")
_NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")


@dataclass(frozen=True)
class Line:
    label: str
    rule: str
    premises: tuple[str, ...]
    terms: tuple[Term, ...]
    detail: str


def read_steps(lines: object) -> Iterator[Line]:
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise Rejected("a proof is a list of lines of text")
    shared: dict[str, Term] = {}
    for line in lines:
        if (match := _TERM_LINE.fullmatch(line)) and len(terms := _read_terms(match[2], shared)) == 1:
            shared[match[1]] = terms[0]
        elif match := _STEP_LINE.fullmatch(line):
            yield Line(match[1], match[2], tuple(match[3].split()), _read_terms(match[4] or "", shared), match[5] or "")
        else:
            raise Rejected(f"cannot read the line {line[:60]!r}")


def _read_terms(text: str, shared: Mapping[str, Term]) -> tuple[Term, ...]:
    stack: list[tuple[str, list[Term]]] = [("", [])]
    for token in text.replace(")", " ) ").split():
        if token[0] == "(":
            stack.append((token[1:], []))
            continue
        if token == ")" and len(stack) > 1:
            op, args = stack.pop()
            term = _compound(op, *args)
        else:
            term = shared.get(token) or _leaf(token)
        stack[-1][1].append(term)
    if len(stack) > 1:
        raise Rejected("a bracket is not closed")
    return tuple(stack[0][1])


@lru_cache(maxsize=2_000)
def _leaf(token: str) -> Term:
    if match := _NUMBER.fullmatch(token):
        return num(Fraction(int(fmpz(match[1])), int(fmpz(match[2] or "1"))))
    name = token.removesuffix(":int")
    if not name.replace("'", "").isidentifier():  # the search's own variables have a prime
        raise Rejected(f"{token[:60]!r} is not a term")
    return variable(name, integer=name != token)


@lru_cache(maxsize=20_000)
def _compound(op: str, *args: Term) -> Term:
    joins = op in ("and", "or")
    arity = len(args) if joins else 2 if op in CORE_RELATIONS else CORE_NUMBERS.get(op)
    if len(args) != arity or any(is_condition(arg) != joins for arg in args):
        raise Rejected(f"{op[:60]!r} does not take these arguments")
    return within_limits(make(op, *args))


def within_limits(term: Term) -> Term:
    if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
        raise TooLarge("a term is too large")
    return term
