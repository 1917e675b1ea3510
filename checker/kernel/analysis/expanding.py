"""The asymptotic expansion of a normal term, as its variable tends to a point, to one side of it, or to infinity."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import factorial
from typing import Literal

from checker.kernel.analysis.asymptotic import (
    BELOW_LOGARITHMS,
    BOUNDED,
    CONSTANT,
    LINEAR,
    LOGARITHM,
    NEGLIGIBLE,
    VANISHING,
    Expansion,
    Monomial,
    Terms,
    collected,
    expansion,
    monomial_times,
    order_times,
    plain_sum,
    product,
    scaled,
    worked_out,
)
from checker.kernel.analysis.derivatives import as_composition, solved, written_out
from checker.kernel.theories.forms import has_value, normal
from checker.kernel.verdict import Rejected, require
from checker.terms import (
    ONE,
    PI,
    ZERO,
    Term,
    at_most,
    equal,
    fresh,
    less,
    make,
    num,
    substitute,
    subterms,
    unequal,
    variable,
)
from checker.terms.analysis import INFINITIES, INFINITY, continuous, derivative_of
from checker.terms.domains import is_integer, is_natural_literal
from checker.terms.operators import SCALAR_OPS

Sign = Literal["positive", "negative", "zero", "nonzero", "unknown"]
_NONZERO = ("positive", "negative", "nonzero")
_MINUS_ONE = monomial_times(CONSTANT, num(-1))
_MULTIPLIED_OUT = 8  # the highest power


class SignWanted(Rejected):
    """Of the coefficient that is its argument."""


class LimitWanted(Rejected):
    """Its argument is a part that has no expansion. It is enough that it converges, or is bounded."""


def sign_conditions(c: Term) -> dict[Sign, Term]:
    signs: dict[Sign, Term] = {"positive": less(ZERO, c), "negative": less(c, ZERO), "zero": equal(c, ZERO)}
    return {**signs, "nonzero": unequal(c, ZERO), "unknown": at_most(c, c)}


def sides_of(place: Term) -> list[Expansion]:
    """The variable in terms of t, for each side from which it comes."""
    if place in INFINITIES:
        return [monomial_times(LINEAR, num(1 if place is INFINITY else -1))]
    point = place.args[0] if place.op in ("above", "below") else place
    steps = {"above": [1], "below": [-1]}.get(place.op, [1, -1])
    return [expansion([(CONSTANT, worked_out(point)), ((-LINEAR[0], LINEAR[1]), num(step))]) for step in steps]


@dataclass
class Expander:
    """Its expansions are right if all that is `given` holds, and all that it has put into `needs`."""

    x: Term
    place: Term
    degree: int  # of each Taylor polynomial
    given: Collection[Term]  # signs of coefficients; that a part has a limit, or is bounded
    known: dict[Term, Expansion]  # starts with x
    needs: list[Term] = field(default_factory=list)

    def expand(self, term: Term) -> Expansion:
        if term not in self.known:
            limit = normal(make("Limit", term, self.x, self.place))
            if self.x not in term.variables and term.op != "O":
                self.needs.append(has_value(term))
                self.known[term] = monomial_times(CONSTANT, term)
            elif has_value(limit) in self.given:
                self.known[term] = expansion([(CONSTANT, limit)], VANISHING)
            elif make("bounded", *limit.args) in self.given:
                self.known[term] = Expansion({}, BOUNDED)
            else:
                self.known[term] = self._compound(written_out(term))
        return self.known[term]

    def _compound(self, term: Term) -> Expansion:
        match term.op, term.args:
            case "real" | "int", _:
                return self.expand(term)
            case "+" | "-", [u, v] if v is ZERO:
                return self.expand(u)
            case "+" | "-", [u, v]:
                other = self.expand(v if term.op == "+" else -v)
                return other if u is ZERO else self._sum(self.expand(u), other)
            case "neg", [u]:
                return product(_MINUS_ONE, self.expand(u))
            case "*", [u, v]:
                return product(self.expand(u), self.expand(v))
            case "/", [u, v]:
                return self.expand(u * v ** num(-1))
            case "**", [u, v]:
                return self._power(u, v)
            case "exp", [u]:
                return self._exp(self.without_growth(self.expand(u)))
            case "log", [u]:
                return self._log(self.expand(u))
            case "Abs", [u]:
                return self._absolute(self.expand(u))
            case "O", [u]:  # only the formulas below bring one in
                return Expansion({}, self.expand(u).size, self.expand(u).growth)
            case "sin" | "cos" | "floor" | "atan" | "Gamma" | "factorial", [u] if self._may_be_large(u):
                return self.expand(self._at_large(term.op, u))
        composition = as_composition(term, self.x)
        if composition is None or self._may_be_large(composition[2]):
            raise LimitWanted(term)
        outer, y, inner = composition
        return self._taylor(outer, y, self.expand(inner))

    # Signs and sizes

    def sign(self, coefficient: Term) -> Sign:
        if coefficient.op == "num":
            return "positive" if coefficient.value > 0 else "negative" if coefficient.value else "zero"
        for sign, condition in sign_conditions(coefficient).items():
            if condition in self.given:
                return sign
        raise SignWanted(coefficient)

    def lead(self, terms: Terms) -> tuple[Terms, Sign]:
        """The terms from the first that is not 0, and its sign."""
        for at, coefficient in enumerate(terms.values()):
            if (sign := self.sign(coefficient)) != "zero":
                return dict(list(terms.items())[at:]), sign
        return {}, "unknown"

    def _tamed(self, a: Expansion) -> Expansion | None:
        """The same with no growth. None if that may tend to infinity."""
        if not a.growth:
            return a
        a = replace(a, terms=self.lead(a.terms)[0])
        power = a.size[0] if a.terms else Fraction(0)  # t**power is exp(power*log(t))
        a = product(a, monomial_times((-power, CONSTANT[1]), ONE, collected([(LOGARITHM, num(power))])))
        growth, sign = self.lead(a.growth)
        if not growth:
            return replace(a, growth={})
        if sign != "negative" or max(growth) < LOGARITHM:
            return None
        return Expansion({}, order_times(a.size, NEGLIGIBLE if max(growth) > LOGARITHM else BELOW_LOGARITHMS))

    def without_growth(self, a: Expansion) -> Expansion:
        if (tamed := self._tamed(a)) is None:
            raise Rejected("a part may grow faster than any power")
        return tamed

    def _may_be_large(self, term: Term) -> bool:
        tamed = self._tamed(self.expand(term))
        return tamed is None or (tamed.size > BOUNDED and max(self.lead(tamed.terms)[0], default=CONSTANT) > CONSTANT)

    def finite(self, a: Expansion, error: tuple[Fraction, Fraction, bool] = VANISHING) -> Expansion:
        """The same with no term that tends to infinity, and at most this error."""
        a = self.without_growth(a)
        require(a.error <= error, "the expansion is too short")
        self.needs += [equal(each, ZERO) for monomial, each in a.terms.items() if monomial > CONSTANT]
        return replace(a, terms={monomial: each for monomial, each in a.terms.items() if monomial <= CONSTANT})

    def _factored(self, a: Expansion, *signs: str) -> tuple[Monomial, Term, Expansion]:
        """Apart from its growth, as a monomial times a coefficient of such a sign, times what tends to 1."""
        terms, sign = self.lead(a.terms)
        require(sign in signs, "the expansion is too short, or its sign is wrong")
        monomial, coefficient = next(iter(terms.items()))
        rest = Expansion({other: each for other, each in terms.items() if other != monomial}, a.error)
        ratio = product(rest, monomial_times((-monomial[0], -monomial[1]), 1 / coefficient))
        return monomial, coefficient, plain_sum(monomial_times(CONSTANT), ratio)

    # Operators

    def _sum(self, a: Expansion, b: Expansion) -> Expansion:
        if a.growth == b.growth:
            return plain_sum(a, b)
        for large, small in ((a, b), (b, a)):
            power = (large.size[0] if large.terms else Fraction(0), CONSTANT[1])
            inverse = monomial_times((-power[0], power[1]), ONE, scaled(large.growth, num(-1)))
            if (ratio := self._tamed(product(small, inverse))) is not None:
                return plain_sum(large, product(ratio, monomial_times(power, ONE, large.growth)))
        raise Rejected("neither term of a sum is shown to outgrow the other")

    def _power(self, base: Term, exponent: Term) -> Expansion:
        u, y = self.expand(base), fresh(variable("@y"), exponent.variables)
        if is_natural_literal(exponent) and exponent.value <= _MULTIPLIED_OUT:
            result = monomial_times(CONSTANT)
            for _ in range(int(exponent.value)):
                result = product(result, u)
            return result
        if exponent.op == "num":
            p = exponent.value
            monomial, coefficient, unit = self._factored(u, *(_NONZERO if p.denominator == 1 else ["positive"]))
            head = monomial_times((p * monomial[0], p * monomial[1]), coefficient**exponent, scaled(u.growth, exponent))
            return product(head, self._taylor(y**exponent, y, unit))
        terms, sign = self.lead(u.terms)
        if self.x not in exponent.variables and (sign != "positive" or (max(terms) == CONSTANT and not u.growth)):
            return self._taylor(y**exponent, y, u)
        if sign != "positive" and is_integer(exponent) and self.lead(self.expand(exponent).terms)[1] == "positive":
            if self.x in base.variables:
                raise LimitWanted(base**exponent)
            return self.expand(make("O", make("Max", make("Abs", base), num(Fraction(1, 2))) ** exponent))
        return self.expand(make("exp", exponent * make("log", base)))

    def _exp(self, u: Expansion) -> Expansion:
        growth = {monomial: each for monomial, each in u.terms.items() if monomial > CONSTANT}
        power = growth.pop(LOGARITHM).value if growth.get(LOGARITHM, PI).op == "num" else Fraction(0)
        rest = replace(u, terms={monomial: each for monomial, each in u.terms.items() if monomial <= CONSTANT})
        y = variable("@y")
        tail = Expansion({}, BOUNDED) if u.error == BOUNDED else self._taylor(make("exp", y), y, rest)
        return product(monomial_times((power, CONSTANT[1]), ONE, growth), tail)

    def _log(self, u: Expansion) -> Expansion:
        monomial, coefficient, unit = self._factored(u, "positive")
        require(not monomial[1], "log(log(t)) has no expansion")
        y = variable("@y")
        head = [*u.growth.items(), (LOGARITHM, num(monomial[0])), (CONSTANT, worked_out(make("log", coefficient)))]
        return plain_sum(expansion(head), self._taylor(make("log", y), y, unit))

    def _absolute(self, u: Expansion) -> Expansion:
        terms, sign = self.lead(u.terms)
        if sign in ("positive", "negative") or not terms:
            return product(_MINUS_ONE, u) if sign == "negative" else u
        monomial, coefficient = next(iter(terms.items()))
        return expansion([(monomial, make("Abs", coefficient))], (*monomial, False), u.growth)

    def _at_large(self, op: str, u: Term) -> Term:
        """A formula that holds whatever the size of u, but says something only if u is large."""
        if op in ("sin", "cos", "floor"):
            return u + make("O", ONE) if op == "floor" else make("O", ONE)
        sign = self.lead(self.expand(u).terms)[1]
        if op == "atan":
            require(sign in ("positive", "negative"), "the sign of an argument is not known")
            return (PI if sign == "positive" else -PI) / 2 - make("atan", 1 / u)
        require(sign == "positive" and (op == "Gamma" or is_integer(u)), "an argument may be out of range")
        stirling = make("sqrt", 2 * PI / u) * make("exp", u * make("log", u) - u)
        gamma = stirling * (1 + 1 / (12 * u) + make("O", u ** num(-2)))
        return gamma if op == "Gamma" else u * gamma

    def _taylor(self, function: Term, y: Term, u: Expansion) -> Expansion:
        """Taylor's theorem with Peano's remainder, which asks only for the highest derivative at the point."""
        u = self.finite(u)
        point = {y: u.terms.get(CONSTANT, ZERO)}
        step = replace(u, terms={monomial: each for monomial, each in u.terms.items() if monomial != CONSTANT})
        degree = max(0, self.degree - sum(part.op == "Derivative" for part in subterms(function)))  # f' gets one less
        if degree or function.op in SCALAR_OPS:
            needs = solved(derivative_of(function, y, max(1, degree)))[1]
        else:
            needs = (continuous(function, y),)
        self.needs += [substitute(each, point) for each in needs]
        total, power = monomial_times(CONSTANT, substitute(function, point)), monomial_times(CONSTANT)
        for order in range(1, degree + 1):
            coefficient = substitute(solved(derivative_of(function, y, order))[0], point) / factorial(order)
            power = product(power, step)
            total = plain_sum(total, product(monomial_times(CONSTANT, coefficient), power))
        return plain_sum(total, Expansion({}, (*power.size[:2], False)))
