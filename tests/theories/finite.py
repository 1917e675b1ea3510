"""Random finite models, and what a term comes to in one, straight from docs/structures.md.

It shares no code with the kernel. Arithmetic is exact; only roots, exp and log are taken to 60 digits.
"""

import math
import operator
from fractions import Fraction
from itertools import product

import mpmath

from checker.terms import OUTCOME, subterms

VALUES = [Fraction(each) for each in (0, 0, 1, 1, 2, 3, -1, -2, "1/2")]
_TIE = Fraction(1, 10**40)
_RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


SETS = ("A", "B", "K")  # these functions are positive only within the universe


class NoValue(Exception):
    pass


class Vector(list):
    def __hash__(self):
        return hash(tuple(self))


UNIVERSE = [Fraction(each) for each in range(3)] + [Vector([Fraction(k), Fraction(1)]) for k in range(3)]
GRID = sorted({*VALUES, *map(Fraction, range(-4, 10))})  # stands for all numbers, in a quantifier with no range


class Model:
    """Two coins make four outcomes. Each entry of a random variable depends on one coin, on both or on neither."""

    def __init__(self, dice):
        self.dice, self.table, self.values = dice, {}, {}
        a, b = (dice.choice([Fraction(1, 2), Fraction(1, 3)]) for _ in range(2))
        self.weights = {(0, 0): a * b, (0, 1): a * (1 - b), (1, 0): (1 - a) * b, (1, 1): (1 - a) * (1 - b)}

    def drawn(self, key, choices):
        if key not in self.table:
            self.table[key] = self.dice.choice(choices)
        return self.table[key]

    def truth(self, condition, scope=None):
        """True, False, or None for no value. A random condition speaks of every outcome."""
        scopes = [{OUTCOME: each} for each in self.weights] if OUTCOME in condition.variables else [{}]
        try:
            found = [self.value(condition, {**each, **(scope or {})}) for each in scopes]
        except NoValue:
            return None
        return all(found)

    def value(self, term, scope):
        if term in scope:
            return scope[term]
        key = (term, *(_hashable(scope.get(x)) for x in term.variables))
        if key not in self.values:
            self.values[key] = self.worked_out(term, scope)
        return self.values[key]

    def worked_out(self, term, scope):
        op, args = term.op, term.args
        if op in ("Sum", "Product", "Maximum", "Minimum", "forall", "exists"):
            return _folded(op, [self.value(args[0], inner) for inner in self.scopes(term, scope)])
        if args and args[0].op == "where":
            return self.over_set(term, scope)
        if op in ("Mean_given", "Prob_given"):
            return self.conditional(args[0], args[1], scope)
        if op == "If":
            return self.value(args[1 if self.value(args[0], scope) else 2], scope)
        if op == "known":
            pairs = set(zip(*(self.column(arg, scope) for arg in args), strict=True))
            return len(pairs) == len({given for _, given in pairs})
        if op == "same_law":
            one, other = (self.column(arg, scope) for arg in args)
            return all(self.mean([x == y for y in one]) == self.mean([x == y for y in other]) for x in one)
        if op.startswith("joint"):
            members = [(x, scope) for x in args] if op == "joint" else [(args[0], s) for s in self.scopes(term, scope)]
            code = tuple(_rounded(self.value(*each)) for each in members)
            return self.table.setdefault(("joint", code), Fraction(100 + len(self.table)))
        if op in ("Mean", "Prob"):
            return self.mean([self.value(args[0], {**scope, OUTCOME: each}) for each in self.weights])
        if op in ("Var", "Cov", "Lp"):
            x, y = ([self.value(arg, {**scope, OUTCOME: each}) for each in self.weights] for arg in (args[0], args[-1]))
            if op == "Lp":
                return _power(self.mean([_power(abs(each), y[0]) for each in x]), _apply("/", 1, y[0]))
            return self.mean(list(map(operator.mul, x, y))) - self.mean(x) * self.mean(y)
        if op == "independent":
            return self.independent([(arg, scope) for arg in args])
        if op == "independent_family":
            return self.independent([(args[0], inner) for inner in self.scopes(term, scope)])
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.value(arg, scope) for arg in args)
        values = [self.value(arg, scope) for arg in args]
        if op in ("call", "vector", "vector_call"):
            return self.entry(term, values)
        if op in ("real", "int"):
            return self.drawn(term, VALUES if op == "real" else [Fraction(each) for each in (0, 1, 1, 2, 2, 3)])
        return term.value if op == "num" else _apply(op, *values)

    def column(self, term, scope):
        return [_rounded(self.value(term, {**scope, OUTCOME: each})) for each in self.weights]

    def conditional(self, term, given, scope):
        here = _rounded(self.value(given, scope))
        alike = [int(each == here) for each in self.column(given, scope)]
        values = [self.value(term, {**scope, OUTCOME: each}) for each in self.weights]
        return _apply(
            "/", self.mean([_apply("*", *pair) for pair in zip(alike, values, strict=True)]), self.mean(alike)
        )

    def points(self, x, body, scope):
        """All at which a condition of these tests can hold."""
        equations = [part.args for part in subterms(body) if part.op == "==" and part.args[0] is x]
        named = [
            self.value(y, scope) for _, y in equations if y.variables <= body.variables - {x} - {OUTCOME} | {*scope}
        ]
        if x.op == "vector":
            return list(dict.fromkeys([*UNIVERSE[3:], *map(Vector, named)]))
        return [each for each in sorted({*GRID, *named}) if x.op == "real" or each.denominator == 1]

    def over_set(self, binder, scope):
        (term, condition), x = binder.args[0].args, binder.args[1]
        members = [each for each in self.points(x, condition, scope) if self.value(condition, {**scope, x: each})]
        if binder.op == "Count":
            return len(members)
        if binder.op == "Nth":
            return (members or self.points(x, condition, scope))[
                int(self.value(term, scope) - 1) % max(1, len(members))
            ]
        values = [self.value(term, {**scope, x: each}) for each in members]
        kind = {"Sup": "Maximum", "Inf": "Minimum", "SumOver": "Sum", "ProductOver": "Product"}.get(binder.op)
        found = _folded(kind or ("Maximum" if "Max" in binder.op else "Minimum"), values)
        return members[values.index(found)] if binder.op.startswith("Arg") else found

    def entry(self, term, values):
        if term.name in SETS:
            return self.drawn((term.name, _rounded(values[0])), [0, 1, 1]) if values[0] in UNIVERSE else 0
        if term.name == "e":
            return UNIVERSE[3 + int(values[0])]
        key = (term.op, term.name, *map(_rounded, values))
        if OUTCOME in term.args:
            coins = self.drawn(("coins", *key[:-1]), [(0,), (1,), (0,), (1,), (0, 1), ()])
            key = (*key[:-1], tuple(values[-1][each] for each in coins))
        if term.op == "call":
            return self.drawn(key, VALUES)
        return [self.drawn((key, axis), VALUES) for axis in range(2)]

    def scopes(self, binder, scope):
        if binder.args[1] is OUTCOME:
            return [{**scope, OUTCOME: each} for each in self.weights]
        if not binder.args[2:]:
            return [{**scope, binder.args[1]: each} for each in self.points(binder.args[1], binder.args[0], scope)]
        low, high = (self.value(each, scope) for each in binder.args[2:])
        return [{**scope, binder.args[1]: Fraction(i)} for i in range(math.ceil(low), math.floor(high) + 1)]

    def mean(self, values):
        return _folded("Sum", [_apply("*", *pair) for pair in zip(self.weights.values(), values, strict=True)])

    def independent(self, members):
        columns = [[_rounded(self.value(x, {**scope, OUTCOME: each})) for each in self.weights] for x, scope in members]
        for wanted in product(*map(set, columns)):
            hits = [[value == goal for value in column] for column, goal in zip(columns, wanted, strict=True)]
            if self.mean([all(each[k] for each in hits) for k in range(4)]) != math.prod(map(self.mean, hits)):
                return False
        return True


def _hashable(value):
    return Vector(value) if isinstance(value, list) else value


def _rounded(value):
    return (
        tuple(map(_rounded, value))
        if isinstance(value, list | tuple)
        else value
        if value.denominator < 10**9
        else round(value, 30)
    )


def _folded(op, values):
    if op in ("Maximum", "Minimum") and not values:
        raise NoValue
    if op == "Sum" and values and isinstance(values[0], list):
        return [sum(each) for each in zip(*values, strict=True)]
    return {"Sum": sum, "Product": math.prod, "Maximum": max, "Minimum": min, "forall": all, "exists": any}[op](values)


def _closely(function, *values):
    with mpmath.workdps(70):
        result = function(*(mpmath.mpf(Fraction(x).numerator) / Fraction(x).denominator for x in values))
        return Fraction(int(mpmath.nint(result * 10**60)), 10**60)


def _power(base, exponent):
    if (base == 0 and exponent < 0) or (base < 0 and exponent != int(exponent)):
        raise NoValue
    return Fraction(base) ** int(exponent) if exponent == int(exponent) else _closely(mpmath.power, base, exponent)


def _apply(op, *values):
    if op in ("inner", "norm") or any(isinstance(each, list) for each in values):
        rows = list(zip(*(each if isinstance(each, list) else [each] * 2 for each in values), strict=True))
        if op in ("inner", "norm"):
            return _power(sum(row[0] * row[-1] for row in rows), 1 if op == "inner" else Fraction(1, 2))
        return {"==": all, "!=": any}.get(op, list)(_apply(op, *row) for row in rows)
    x, y = (values[0], values[-1]) if values else (1, 1)
    if (op == "/" and y == 0) or (op == "log" and x <= 0):
        raise NoValue
    if op in _RELATIONS:
        return _RELATIONS[op](0 if abs(x - y) < _TIE else x - y, 0)
    return {
        "+": lambda: x + y,
        "-": lambda: x - y,
        "*": lambda: x * y,
        "/": lambda: Fraction(x) / y,
        "**": lambda: _power(x, y),
        "neg": lambda: -x,
        "sqrt": lambda: _power(x, Fraction(1, 2)),
        "E": lambda: _closely(mpmath.exp, 1),
        "exp": lambda: _closely(mpmath.exp, x),
        "log": lambda: _closely(mpmath.log, x),
        "Abs": lambda: abs(x),
        "Max": lambda: max(values),
        "Min": lambda: min(values),
        "floor": lambda: math.floor(x),
        "ceiling": lambda: math.ceil(x),
        "in": lambda: x > 0,
        "finite": lambda: True,
        "Ind": lambda: int(x),
        "not": lambda: not x,
        "chain": lambda: all(values),
    }[op]()
