"""What a condition says, as a classical formula over total functions.

Proofs speak a smaller *core* language, in which every term has a value: where the real function has none
(1/0, log(-1)), it is some fixed number that no rule or axiom says anything about. `holds` makes up for
that by stating, beside each relation, all that its sides need in order to have a value as written.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from checker.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    any_of,
    at_most,
    equal,
    less,
    make,
    num,
    rebuild,
    subterms,
    unequal,
)
from checker.terms.domains import definition, domain, is_natural_literal
from checker.terms.operators import ARITHMETIC, FUNCTIONS, SCALAR_OPS, arity

# The core language has the scalar operators that no others define. These are their numbers of arguments.
CORE_NUMBERS: Mapping[str, int] = {
    op: arity(op)[0] for op in (*ARITHMETIC, *FUNCTIONS) if definition(make(op, *[ONE] * arity(op)[0])) is None
} | {"Min": 2, "Max": 2}
CORE_RELATIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}
_ARITHMETIC: Mapping[str, Callable[..., Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
}
_FOLDED_BITS = 50_000


@lru_cache(maxsize=20_000)
def core(term: Term) -> Term:
    """The same number or condition in the core language, wherever it has a value."""
    if term.op in SCALAR_OPS and (written_out := definition(term, core)):
        return written_out
    args = [core(arg) for arg in term.args]
    match term.op, args:
        case "Min" | "Max", _:
            return reduce(lambda left, right: make(term.op, left, right), args)
        case "chain", _:
            return all_of(args)
        case "not", [condition]:
            return negation(condition)
    value = _literal_value(term.op, [arg.value for arg in args]) if all(arg.op == "num" for arg in args) else None
    return rebuild(term, args) if value is None else num(value)


def _literal_value(op: str, values: list[Fraction]) -> Fraction | None:
    bits = sum(value.numerator.bit_length() + value.denominator.bit_length() for value in values)
    if op in _ARITHMETIC and bits < _FOLDED_BITS and (op != "/" or values[1]):
        return _ARITHMETIC[op](*values)
    if op == "**" and values[0] and values[1].denominator == 1 and bits * abs(values[1]) < _FOLDED_BITS:
        return values[0] ** values[1].numerator
    return None


def negation(formula: Term) -> Term:
    """The opposite of a core formula."""
    if formula.op in ("and", "or"):
        return (any_of if formula.op == "and" else all_of)(negation(arg) for arg in formula.args)
    left, right = formula.args
    opposite = {"<": "<=", "<=": "<", "==": "!=", "!=": "=="}[formula.op]
    return make(opposite, right, left) if "<" in opposite else make(opposite, left, right)


def is_whole(term: Term) -> Term:
    return equal(make("floor", term), term)


@lru_cache(maxsize=20_000)
def needs(term: Term) -> tuple[Term, ...]:
    """What the outermost operator needs of arguments that have values: its domain, as core formulas."""
    if term.op != "**" or (exponent := core(term.args[1])).op != "num":
        return tuple(domain(term, core))
    base = core(term.args[0])  # with a literal exponent, the domain of a power comes to one comparison at most
    if exponent.value.denominator == 1:
        return (unequal(base, ZERO),) if exponent.value < 0 else ()
    return (less(ZERO, base) if exponent.value < 0 else at_most(ZERO, base),)


def defined(term: Term) -> Term:
    """Where a number or a condition, as written, has a value."""
    if term.op in ("and", "or", "not"):
        return any_of([holds(term), fails(term)])
    return all_of(need for part in subterms(term) for need in needs(part))


def holds(condition: Term) -> Term:
    """Where the condition has a value and is true."""
    return _comes_out(condition, True)


def fails(condition: Term) -> Term:
    """Where the condition has a value and is false."""
    return _comes_out(condition, False)


@lru_cache(maxsize=2_000)
def _comes_out(condition: Term, truth: bool) -> Term:
    if condition.op in RELATIONS or condition.op == "chain":
        return all_of([defined(condition), core(condition) if truth else negation(core(condition))])
    if condition.op == "not":
        return _comes_out(condition.args[0], not truth)
    if condition.op not in ("and", "or"):
        raise ValueError(f"not a scalar condition: {condition}")
    carries_on = condition.op == "and"  # evaluation goes left to right while the parts come out like this
    passed = [_comes_out(part, carries_on) for part in condition.args]
    if truth == carries_on:
        return all_of(passed)
    return any_of(all_of([*passed[:index], _comes_out(part, truth)]) for index, part in enumerate(condition.args))


def is_integer_valued(term: Term) -> bool:
    """Whether a core term is an integer by its form alone."""
    if term.op in ("+", "-", "*", "neg"):
        return all(map(is_integer_valued, term.args))
    if term.op == "**":
        base, exponent = term.args
        return is_integer_valued(base) and is_natural_literal(exponent)
    return term.op in ("int", "floor") or (term.op == "num" and term.value.denominator == 1)
