"""The search's normal forms, written as a person would. For display only: it assumes that every part has a value."""

from fractions import Fraction

from checker.kernel.meaning import core
from checker.terms import ONE, ZERO, E, Term, make, num, rebuild

_HALF = num(Fraction(1, 2))


def tidied(term: Term) -> Term:
    args = [tidied(arg) for arg in term.args]
    if args and all(arg.op == "num" for arg in args) and (value := core(rebuild(term, args))).op == "num":
        return value
    match term.op, args:
        case "*", [left, right]:
            return _product(left, right)
        case "/", [left, right] if right is ONE or right.op == "/":
            return _product(left, ONE if right is ONE else right.args[1] / right.args[0])
        case "+", [left, right]:
            return _sum(left, right)
        case "-", [left, right]:
            return ZERO if left is right else _sum(left, _negated(right))
        case "neg", [inner]:
            return _negated(inner)
        case "**", [base, exponent]:
            return _power(base, exponent)
        case "exp", [exponent]:
            return _exponential(exponent)
        case "log", [inner] if inner is ONE:
            return ZERO
        case "<" | "<=", [left, right] if left is ZERO and right.op == "-":
            return make(term.op, right.args[1], right.args[0])
        case "<" | "<=" | "==", [left, right] if right is ZERO and left.op == "-":
            return make(term.op, *left.args)
        case "inner", [left, right] if left is right:
            return make("norm", left) ** 2
    return rebuild(term, args)


def _sum(left: Term, right: Term) -> Term:
    if ZERO in (left, right):
        return left if right is ZERO else right
    return left - _negated(right) if right.op == "neg" or (right.op == "num" and right.value < 0) else left + right


def _negated(term: Term) -> Term:
    return num(-term.value) if term.op == "num" else term.args[0] if term.op == "neg" else -term


def _product(left: Term, right: Term) -> Term:
    if ZERO in (left, right):
        return ZERO
    if left.op == "num" and left.value < 0:
        return _negated(_product(_negated(left), right))
    if right.op == "*":
        return _product(_product(left, right.args[0]), right.args[1])
    (a, b), (c, d) = _as_quotient(left), _as_quotient(right)
    if b is d is ONE:
        return a if c is ONE else c if a is ONE else a * c
    return _product(a, c) / _product(b, d)


def _as_quotient(term: Term) -> tuple[Term, Term]:
    if term.op == "num":
        return num(term.value.numerator), num(term.value.denominator)
    return (term.args[0], term.args[1]) if term.op == "/" else (term, ONE)


def _power(base: Term, exponent: Term) -> Term:
    inner = _HALF if base.op == "sqrt" else base.args[1] if base.op == "**" else ONE
    if inner.op == exponent.op == "num" and inner.value.denominator > 1:  # so its base is not negative
        return _power(base.args[0], num(inner.value * exponent.value))
    return base if exponent is ONE else make("sqrt", base) if exponent is _HALF else base**exponent


def _exponential(exponent: Term) -> Term:
    top, bottom = _as_quotient(exponent)
    factor, last = top.args if top.op == "*" else (ONE, top)
    if last.op == "log" and (factor, bottom) != (ONE, ONE):
        return _power(last.args[0], factor if bottom is ONE else factor / bottom)
    return {ZERO: ONE, ONE: E}.get(exponent) or make("exp", exponent)
