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

# The operators of the core language, with their numbers of arguments; "and" and "or" take any number.
CORE_NUMBERS: Mapping[str, int] = {
    "pi": 0,
    **dict.fromkeys(("neg", "exp", "log", "Abs", "floor", "factorial", "sin", "cos", "atan"), 1),
    **dict.fromkeys(("+", "-", "*", "/", "**", "Min", "Max", "binomial"), 2),
}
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
    args = [core(arg) for arg in term.args]
    match term.op, args:
        case "E", _:
            return make("exp", ONE)
        case "sqrt", [x]:
            return x ** Fraction(1, 2)
        case "log", [x, base]:
            return make("log", x) / make("log", base)
        case "ceiling", [x]:
            return -make("floor", -x)
        case "tan", [x]:
            return make("sin", x) / make("cos", x)
        case "sinh" | "cosh" | "tanh", [x]:
            odd, even = make("exp", x) - make("exp", -x), make("exp", x) + make("exp", -x)
            return {"sinh": odd / 2, "cosh": even / 2, "tanh": odd / even}[term.op]
        case "Min" | "Max", _:
            return reduce(lambda left, right: make(term.op, left, right), args)
        case ">" | ">=", [left, right]:
            return make(term.op.replace(">", "<"), right, left)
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


def _needs(term: Term) -> list[Term]:
    """What the outermost operator needs of arguments that have values."""
    if term.op not in ("/", "sqrt", "log", "tan", "factorial", "binomial", "**"):
        return []
    args = [core(arg) for arg in term.args]
    match term.op, args:
        case "/", [_, divisor]:
            return [unequal(divisor, ZERO)]
        case "sqrt", [x]:
            return [at_most(ZERO, x)]
        case "log", [x, *base]:
            return [less(ZERO, x), *(need for b in base for need in (less(ZERO, b), unequal(make("log", b), ZERO)))]
        case "tan", [x]:
            return [unequal(make("cos", x), ZERO)]
        case "**", [base, exponent] if exponent.op != "num":
            natural = at_most(ZERO, exponent)
            whole = all_of([is_whole(exponent), any_of([natural, unequal(base, ZERO)])])
            return [any_of([less(ZERO, base), all_of([at_most(ZERO, base), natural]), whole])]
        case "**", [base, exponent] if exponent.value.denominator == 1:
            return [unequal(base, ZERO)] if exponent.value < 0 else []
        case "**", [base, exponent]:
            return [less(ZERO, base) if exponent.value < 0 else at_most(ZERO, base)]
    return [need for arg in args for need in (at_most(ZERO, arg), is_whole(arg))]


def defined(term: Term) -> Term:
    """Where a number or a condition, as written, has a value."""
    if term.op in ("and", "or", "not"):
        return any_of([holds(term), fails(term)])
    return all_of(need for part in subterms(term) for need in _needs(part))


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


def is_natural_literal(term: Term) -> bool:
    return term.op == "num" and term.value.denominator == 1 and term.value >= 0
