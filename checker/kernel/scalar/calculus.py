"""Derivatives of core terms, and where they are continuous or differentiable."""

from fractions import Fraction

from checker.kernel.verdict import Rejected
from checker.terms import ONE, ZERO, Term, all_of, any_of, at_most, less, make, num, subterms, unequal
from checker.terms.domains import is_natural_literal


def smoothness(term: Term, x: Term) -> Term:
    """Where this holds, the term is differentiable in x, and `derivative` is its derivative."""
    return all_of(need for part in subterms(term) if x in part.variables for need in outer_needs(part, smooth=True))


def continuity(term: Term, x: Term) -> Term:
    """On any set of values of x where this holds throughout, the term is continuous in x."""
    return all_of(need for part in subterms(term) if x in part.variables for need in outer_needs(part, smooth=False))


def outer_needs(part: Term, smooth: bool) -> list[Term]:
    match part.op, part.args:
        case "real" | "int" | "+" | "-" | "*" | "neg" | "exp" | "sin" | "cos" | "atan", _:
            return []
        case "/", [_, divisor]:
            return [unequal(divisor, ZERO)]
        case "log", [u]:
            return [less(ZERO, u)]
        case "asin", [u]:
            return [less(-1, u), less(u, ONE)] if smooth else [at_most(-1, u), at_most(u, ONE)]
        case "Abs", [u]:
            return [unequal(u, ZERO)] if smooth else []
        case "**", [base, exponent] if exponent.op == "num" and exponent.value.denominator == 1:
            return [] if is_natural_literal(exponent) else [unequal(base, ZERO)]
        case "**", [base, exponent]:
            at_zero = all_of([at_most(ZERO, base), less(ZERO, exponent)])
            return [less(ZERO, base) if smooth else any_of([less(ZERO, base), at_zero])]
    raise Rejected(f"{part.op} has no derivative")


def derivative(term: Term, x: Term) -> Term:
    slopes = {x: ONE}
    for part in subterms(term):
        if part is not x:
            slopes[part] = outer_slope(part, [slopes[arg] for arg in part.args]) if x in part.variables else ZERO
    return slopes[term]


def outer_slope(part: Term, slopes: list[Term]) -> Term:
    u, v, du, dv = part.args[0], part.args[-1], slopes[0], slopes[-1]
    match part.op:
        case "+":
            return _plus(du, dv)
        case "-":
            return _minus(du, dv)
        case "neg":
            return -du
        case "*":
            return _plus(times(du, v), times(u, dv))
        case "/":
            return du / v if dv is ZERO else _minus(times(du, v), times(u, dv)) / v**2
        case "**" if v.op == "num":
            return ZERO if v is ZERO else times(v * u ** num(v.value - 1), du)
        case "**":
            return part * _plus(times(dv, make("log", u)), times(v / u, du))
        case "exp":
            return times(part, du)
        case "log":
            return du / u
        case "Abs":
            return times(part / u, du)
        case "sin":
            return times(make("cos", u), du)
        case "cos":
            return times(-make("sin", u), du)
        case "asin":
            return du / (1 - u**2) ** Fraction(1, 2)
        case "atan":
            return du / (1 + u**2)
    raise Rejected(f"{part.op} has no derivative")


def _plus(left: Term, right: Term) -> Term:
    return left if right is ZERO else right if left is ZERO else left + right


def _minus(left: Term, right: Term) -> Term:
    return left if right is ZERO else -right if left is ZERO else left - right


def times(left: Term, right: Term) -> Term:
    return ZERO if ZERO in (left, right) else left if right is ONE else right if left is ONE else left * right
