"""What a claim means at a point, by fractions and mpmath. It shares no code with the kernel."""

import math
import operator
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 150
CLOSE = mp.mpf(10) ** -120
RELATIONS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class NoValue(Exception):
    pass


class TooClose(Exception):
    """Rounding could change the answer, or a number is out of reach."""


def outcome(sequent, point):
    """One of outside, holds, violated and undefined; None if it is too close to call."""
    admitted = False
    try:
        whole = all(is_integer(point[x]) for x in sequent.variables if x.op == "int")
        admitted = whole and all(truth(each, point) for each in sequent.hypotheses)
        return ("holds" if truth(sequent.goal, point) else "violated") if admitted else "outside"
    except NoValue:
        return "undefined" if admitted else "outside"
    except TooClose:
        return None


def truth(condition, point, junk=None):
    """With `junk`, that number stands in for every value that is lacking, as in the core language."""
    if condition.op in RELATIONS:
        return compare(*(value(side, point, junk) for side in condition.args)) in RELATIONS[condition.op]
    parts = (truth(part, point, junk) for part in condition.args)
    if condition.op == "chain":
        return all(list(parts))
    return not next(parts) if condition.op == "not" else all(parts) if condition.op == "and" else any(parts)


def value(term, point, junk=None):
    if not term.args:
        return (
            term.value if term.op == "num" else +mp.pi if term.op == "pi" else +mp.e if term.op == "E" else point[term]
        )
    args = [value(arg, point, junk) for arg in term.args]
    try:
        result = apply(term.op, *args)
    except NoValue:
        if junk is None:
            raise
        return junk
    if abs(result) > 10**400:
        raise TooClose
    return result


def inexact(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def exact(*values):
    return all(isinstance(x, Fraction) for x in values)


def compare(x, y):
    if not exact(x, y):
        x, y = inexact(x), inexact(y)
        if abs(x - y) <= CLOSE * (1 + abs(x)):
            raise TooClose
    return (x > y) - (x < y)


def sign(x):
    return compare(x, Fraction(0))


def floor(x):
    if exact(x):
        return math.floor(x)
    return int(mp.nint(x)) - (compare(x, mp.nint(x)) < 0)


def is_integer(x):
    return compare(x, Fraction(floor(x))) == 0


def need(condition):
    if not condition:
        raise NoValue


def apply(op, *args):
    x, y = args[0], args[-1]
    match op:
        case "+" | "-" | "*" | "/":
            need(op != "/" or sign(y))
            if exact(x, y):
                return ARITHMETIC[op](x, y)
            x, y = inexact(x), inexact(y)
            if op in "+-" and max(abs(x), abs(y)) > 10**20:  # cancellation would eat the margin of CLOSE
                raise TooClose
            return ARITHMETIC[op](x, y)
        case "neg" | "Abs":
            return -x if op == "neg" else abs(x)
        case "Min" | "Max":
            return (min if op == "Min" else max)(args, key=None if exact(*args) else inexact)
        case "floor" | "ceiling":
            return Fraction(floor(x) if op == "floor" else -floor(-x))
        case "**" | "sqrt":
            return power(x, y if op == "**" else Fraction(1, 2))
        case "log" if len(args) == 2:
            return apply("/", apply("log", x), apply("log", y))
        case "log":
            need(sign(x) > 0)
            return Fraction(0) if exact(x) and x == 1 else mp.log(inexact(x))
        case "factorial" | "binomial":
            need(all(is_integer(arg) and arg >= 0 for arg in args))
            if x > 300:
                raise TooClose
            return Fraction(math.factorial(int(x)) if op == "factorial" else math.comb(int(x), int(y)))
        case "asin" | "acos":
            need(compare(abs(x), Fraction(1)) <= 0)
            return Fraction(0) if exact(x) and x == (op == "acos") else getattr(mp, op)(inexact(x))
        case "tan":
            return apply("/", apply("sin", x), apply("cos", x))
    if exact(x) and not x:
        return Fraction(op in ("exp", "cos", "cosh"))
    if abs(x) > 1000:
        raise TooClose
    return getattr(mp, op)(inexact(x))


def power(x, y):
    if not sign(x):
        need(sign(y) >= 0)
        return Fraction(not sign(y))
    need(sign(x) > 0 or is_integer(y))
    if abs(y) > 300:
        raise TooClose
    if exact(y) and y.denominator == 1:
        return x ** int(y) if y else Fraction(1)
    if exact(x, y) and y.denominator <= 12:
        root = Fraction(*(int(mp.nint(mp.root(part, y.denominator))) for part in x.as_integer_ratio()))
        if root**y.denominator == x:
            return root**y.numerator
    return x if exact(x) and x == 1 else inexact(x) ** inexact(y)
