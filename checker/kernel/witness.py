"""What a sequent comes to at one point.

A side has a value just where every part of its core form has one. A *value* is a closed core term that is known to
be defined: a rational where one can be found, else a rational multiple of a term that Arb can enclose. Signs come
from exact arithmetic or from an enclosure, never from nearness.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from flint import fmpz

from checker.kernel.meaning import core, needs
from checker.kernel.scalar.interval import enclose, exact
from checker.terms import ONE, PI, RELATIONS, VARIABLE_OPS, ZERO, Sequent, Term, is_condition, make, num

Outcome = Literal["outside", "holds", "violated", "undefined"]
PRECISIONS = (64, 256, 2048, 8192)  # bits
MAX_BITS = 100_000  # of an exact power; a larger one is only enclosed
_ARCSINES = {Fraction(0): Fraction(0), Fraction(1, 2): Fraction(1, 6), Fraction(1): Fraction(1, 2)}  # over pi
_SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


class _Undefined(Exception):
    """There is certainly no value."""


class _Unsure(Exception):
    """No precision settles a sign."""


def outcome_at(sequent: Sequent, point: Mapping[Term, Term]) -> Outcome | None:
    """The sequent at a point whose values are closed terms, or None if evaluation cannot tell."""
    if any(x not in point or point[x].variables or is_condition(point[x]) for x in sequent.variables):
        return "outside"
    admitted = False
    try:
        known = {x: _value(core(point[x]), {}) for x in sequent.variables}
        if not all(_is_integer(known[x]) for x in sequent.variables if x.op == "int"):
            return "outside"
        admitted = all(_holds(hypothesis, known) for hypothesis in sequent.hypotheses)
        return ("holds" if _holds(sequent.goal, known) else "violated") if admitted else "outside"
    except _Undefined:
        return "undefined" if admitted else "outside"
    except _Unsure:
        return None


def value_of(term: Term) -> Term | None:
    """A closed term worked out as far as is exact, or None if it is not shown to have a value."""
    try:
        return _value(core(term), {})
    except (_Undefined, _Unsure):
        return None


def _holds(condition: Term, known: dict[Term, Term]) -> bool:
    if condition.op in RELATIONS:
        left, right = (_value(core(side), known) for side in condition.args)
        return _sign(_sum(left, _scaled(-1, right))) in _SIGNS[condition.op]
    if condition.op == "not":
        return not _holds(condition.args[0], known)
    if condition.op == "chain":  # every side needs a value, even after a false link
        for side in (side for link in condition.args for side in link.args):
            _value(core(side), known)
    return {"and": all, "chain": all, "or": any}[condition.op](_holds(part, known) for part in condition.args)


def _value(term: Term, known: dict[Term, Term]) -> Term:
    if term not in known:
        if term.op in VARIABLE_OPS:
            raise ValueError(f"{term} has no value at this point")
        args = [_value(arg, known) for arg in term.args]
        if term.op != "**":  # `_power` can often do without the sign of the base
            _need(all(_holds(each, known) for each in needs(term)))
        known[term] = _apply(term.op, *args) if args else term
    return known[term]


def _apply(op: str, *args: Term) -> Term:
    x, y = args[0], args[-1]
    match op:
        case "+" | "-":
            return _sum(x, y if op == "+" else _scaled(-1, y))
        case "*" | "/":
            (a, s), (b, t) = _split(x), _split(y)
            if op == "/" and s is ONE and t.op == "exp":
                return _scaled(a / b, _power(t, num(-1)))
            rest = s if t is ONE else (t if s is ONE else s * t) if op == "*" else ONE if s is t else s / t
            return _scaled(a * b if op == "*" else a / b, rest)
        case "neg" | "Abs":
            return _scaled(-1 if op == "neg" else _sign(x), x)
        case "**":
            return _power(x, y)
        case "exp":
            return ONE if x is ZERO else x.args[0] if x.op == "log" else make(op, x)
        case "log":
            return _log(x)
        case "Min" | "Max" if x.op == y.op == "num":
            return (min if op == "Min" else max)(args, key=lambda arg: arg.value)
        case "floor":
            return num(_floor(x))
        case "factorial" | "binomial" if x.op == y.op == "num":
            n, k = int(x.value), int(y.value)
            if (k if op == "factorial" else min(k, n - k)) * n.bit_length() < MAX_BITS:
                return num(math.factorial(n) if op == "factorial" else math.comb(n, k))
        case "sin" | "cos" if _split(x)[1] is PI and (2 * _split(x)[0]).denominator == 1:
            return num((0, 1, 0, -1)[int(2 * _split(x)[0] + (op == "cos")) % 4])
        case "asin" if x.op == "num" and abs(x.value) in _ARCSINES:
            return _scaled(_sign(x) * _ARCSINES[abs(x.value)], PI)
        case "sin" | "cos" | "atan" if x is ZERO:
            return ONE if op == "cos" else ZERO
    return make(op, *args)


def _need(condition: bool) -> None:
    if not condition:
        raise _Undefined


def _split(x: Term) -> tuple[Fraction, Term]:
    """A value as a rational times the rest."""
    if x.op == "num":
        return x.value, ONE
    return (x.args[0].value, x.args[1]) if x.op == "*" and x.args[0].op == "num" else (Fraction(1), x)


def _scaled(factor: Fraction | int, x: Term) -> Term:
    own, rest = _split(x)
    factor *= own
    if factor.numerator.bit_length() + factor.denominator.bit_length() > 10 * MAX_BITS:
        raise _Unsure
    return num(factor) if rest is ONE or not factor else rest if factor == 1 else num(factor) * rest


def _sum(x: Term, y: Term) -> Term:
    (a, s), (b, t) = _split(x), _split(y)
    return _scaled(a + b, s) if s is t else y if not a else x if not b else x + y


def _power(base: Term, exponent: Term) -> Term:
    if exponent is ZERO or exponent is ONE or base is ONE:
        return base if exponent is ONE else ONE
    if _sign(base) == 0:
        _need(_sign(exponent) >= 0)
        return ZERO if _sign(exponent) else ONE
    if _sign(base) < 0:
        _need(_is_integer(exponent))
        return _scaled(-1 if exponent.value % 2 else 1, _power(_scaled(-1, base), exponent))
    if base.op in ("**", "exp"):  # these are only ever built on a positive base
        return _apply(base.op, *base.args[:-1], _apply("*", base.args[-1], exponent))
    root = _root(base.value, exponent.value.denominator) if base.op == exponent.op == "num" else None
    if root and max(root.as_integer_ratio()).bit_length() * abs(exponent.value.numerator) < MAX_BITS:
        return num(root**exponent.value.numerator)
    return base**exponent


def _root(value: Fraction, degree: int) -> Fraction | None:
    """The root of a positive rational, if it is rational."""
    if degree > max(value.as_integer_ratio()).bit_length():
        return None
    root = Fraction(*(int(fmpz(part).root(degree)) for part in value.as_integer_ratio()))
    return root if root**degree == value else None


def _log(x: Term) -> Term:
    if x is ONE or x.op == "exp":
        return ZERO if x is ONE else x.args[0]
    for degree in (2, 3, 5, 7, 11, 13) if x.op == "num" else ():  # so that log(8)/log(2) is 3
        if root := _root(x.value, degree):
            return _scaled(degree, _log(num(root)))
    return _scaled(-1, make("log", num(1 / x.value))) if x.op == "num" and x.value < 1 else make("log", x)


@lru_cache(maxsize=4096)
def _sign(x: Term) -> int:
    if x.op == "num":
        return (x.value > 0) - (x.value < 0)
    for precision in PRECISIONS:
        found = enclose(x, {}, precision)
        if found and (found.low > 0 or found.high < 0 or found.low == found.high):
            return (found.low > 0) - (found.high < 0)
    raise _Unsure


def _floor(x: Term) -> int:
    if x.op == "num":
        return math.floor(x.value)
    for precision in PRECISIONS:
        low, high = map(exact, found) if (found := enclose(x, {}, precision)) else (None, None)
        if low is not None and high is not None and math.floor(low) == math.floor(high):
            return math.floor(low)
    raise _Unsure


def _is_integer(x: Term) -> bool:
    """Only a rational is ever called an integer, so callers may read its `value`."""
    if x.op != "num" and _sign(x - _floor(x)) == 0:
        raise _Unsure
    return x.op == "num" and x.value.denominator == 1
