"""Terms to SymPy and back. SymPy only proposes antiderivatives, closed forms and coefficients."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from operator import add, mul
from types import FrameType
from typing import Any, TypeVar

import sympy
from sympy.core.function import AppliedUndef

from checker.kernel.analysis.derivatives import as_composition
from checker.kernel.meaning import core
from checker.kernel.theories.forms import normal
from checker.terms import FUNCTIONS, ONE, PI, ZERO, E, Term, is_scalar, make, num, substitute

Expr = Any
Powers = dict[Expr, Expr]  # the exponent of each base. That of E holds every exponential
_Result = TypeVar("_Result")
_CALLS = 300_000  # of Python functions, for one guess
_LARGEST_EXPONENT = 40
_MOST_SUMMANDS = 40
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh"}


class NoGuess(Exception):
    """SymPy has no answer that is a real formula."""


class _TooLong(BaseException):
    """Passes through SymPy's own handlers."""


def guess(function: Callable[[], _Result], calls: int = _CALLS) -> _Result | None:
    """The function's result, or None if SymPy gives up or takes too many steps. It has no limits of its own."""

    def count(frame: FrameType, event: str, arg: object) -> None:
        nonlocal calls
        calls -= 1
        if calls < 0 and frame.f_code.co_name == "__new__":  # elsewhere, as in a finaliser, it might be swallowed
            raise _TooLong

    outer = sys.gettrace()
    sys.settrace(count)
    try:
        return function()
    except (NoGuess, _TooLong):
        return None
    except Exception as error:  # SymPy gives up with errors of every kind; one of our own is a bug
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace and trace.tb_frame.f_globals.get("__name__", "").startswith("checker"):
            raise
        return None
    finally:
        sys.settrace(outer)


@dataclass
class Algebra:
    """One translation. What is no formula becomes a symbol, or a function if it depends on the variable `x`."""

    x: Term
    is_positive: Callable[[Term], bool] = lambda term: False
    _symbols: dict[Term, Expr] = field(default_factory=dict)
    _functions: dict[Expr, tuple[Term, Term]] = field(default_factory=dict)  # F(y) and y

    @property
    def variable(self) -> Expr:
        return self.of(self.x)

    def of(self, term: Term) -> Expr:
        match term.op, term.args:
            case "num", _:
                return sympy.Rational(term.value.numerator, term.value.denominator)
            case "pi" | "E", _:
                return getattr(sympy, term.op)
            case "+" | "-", [left, right]:
                return self.of(left) + (self.of(right) if term.op == "+" else -self.of(right))
            case "neg", [only]:
                return -self.of(only)
            case "*" | "/", [left, right]:
                return self.of(left) * (self.of(right) if term.op == "*" else 1 / self.of(right))
            case "**", [base, exponent]:
                if (power := self.of(exponent)).is_Number and abs(power) > _LARGEST_EXPONENT**2:
                    raise NoGuess
                return self.of(base) ** power
            case op, args if op in FUNCTIONS:
                if op in ("factorial", "binomial") and any(self.of(x).is_Number and self.of(x) > 500 for x in args):
                    raise NoGuess
                return getattr(sympy, op)(*map(self.of, args))
        return self._opaque(term)

    def _opaque(self, term: Term) -> Expr:
        if self.x not in term.variables or term is self.x:
            if term not in self._symbols:
                flags = {"integer" if term.op == "int" else "real": True}
                flags |= {"positive": True} if self.is_positive(term) else {}
                self._symbols[term] = sympy.Symbol(f"s{len(self._symbols)}", **flags)
            return self._symbols[term]
        outer, y, inner = as_composition(term, self.x) or (term, self.x, self.x)
        meaning = (normal(outer), y)
        head = next((key for key, each in self._functions.items() if each == meaning), None)
        head = head or sympy.Function(f"f{len(self._functions)}", real=True)
        self._functions[head] = meaning
        return head(self.of(inner))

    def term(self, expr: Expr) -> Term:
        expr = sympy.sympify(expr)
        if expr.is_Rational:
            return num(Fraction(int(expr.p), int(expr.q)))
        if expr.is_Symbol or expr in (sympy.pi, sympy.E):
            meanings = {sympy.pi: PI, sympy.E: E} | {symbol: term for term, symbol in self._symbols.items()}
            if expr in meanings:
                return meanings[expr]
        elif isinstance(expr, AppliedUndef):
            outer, y = self._functions[expr.func]
            return normal(substitute(outer, {y: self.term(expr.args[0])}))
        elif expr.is_Add:
            first, *rest = expr.as_ordered_terms()
            return reduce(self._plus, rest, self.term(first))
        elif expr.is_Mul or expr.is_Pow:
            return self._quotient(expr)
        elif (name := type(expr).__name__) in FUNCTIONS:
            return make(name, *map(self.term, expr.args))
        elif name in _RECIPROCALS:
            return 1 / make(_RECIPROCALS[name], self.term(expr.args[0]))
        elif name in ("asinh", "acosh", "atanh"):
            return self.term(expr.rewrite(sympy.log))
        raise NoGuess

    def _plus(self, total: Term, expr: Expr) -> Term:
        return total - self.term(-expr) if expr.could_extract_minus_sign() else total + self.term(expr)

    def _quotient(self, expr: Expr) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        for factor in expr.as_ordered_factors():
            base, exponent = (factor.base, factor.exp) if factor.is_Pow else (factor, sympy.S.One)
            is_divisor = exponent.is_Number and exponent < 0
            power = self.term(-exponent if is_divisor else exponent)
            (below if is_divisor else above).append(self.term(base) if power is ONE else self.term(base) ** power)
        top = reduce(mul, above) if above else ONE
        return top / reduce(mul, below) if below else top

    def simplified(self, term: Term) -> Term:
        """With like terms collected, and nothing multiplied out."""
        return guess(lambda: self.term(self.of(term))) or term

    def coefficients(self, term: Term) -> dict[Expr, Expr]:
        """The coefficient of each product of powers."""
        found: dict[Expr, Expr] = {}
        for constant, powers in summands(self.of(term), self.variable):
            found[product_of(powers)] = found.get(product_of(powers), 0) + constant
        return {product: constant for product, constant in found.items() if sympy.expand(constant) != 0}

    def roots(self, term: Term) -> list[Term]:
        """Some values of the variable at which it is 0."""
        return guess(lambda: [*map(self.term, sympy.solve(self.of(term), self.variable))]) or []

    def ratio(self, top: Term, bottom: Term) -> Term | None:
        """Their quotient, if it is a constant other than 0."""
        found = guess(lambda: constant_in(self.of(top) / self.of(bottom), self.variable))
        return None if found is None or found == 0 else guess(lambda: self.term(found))


def summands(expr: Expr, x: Expr) -> list[tuple[Expr, Powers]]:
    """As a sum of constants times products of powers, in which every base or exponent has the variable."""
    if not expr.has(x):
        return [(expr, {})] if expr != 0 else []
    if expr.is_Add:
        return [each for part in expr.args for each in summands(part, x)]
    if expr.is_Mul:
        return reduce(_multiplied, (summands(part, x) for part in expr.args))
    base, exponent = expr.as_base_exp()
    if base is sympy.E:
        constant, rest = sympy.expand(exponent).as_independent(x, as_Add=True)
        return [(sympy.exp(constant), {base: rest})]
    if base.is_Add and exponent.is_Integer and 1 < exponent <= 8:
        return reduce(_multiplied, [summands(base, x)] * int(exponent))
    if exponent != 1 and base.has(x) and len(inner := summands(base, x)) == 1:
        constant, powers = inner[0]
        return [(constant**exponent, {each: power * exponent for each, power in powers.items()})]
    return [(sympy.S.One, {base: exponent})]


def constant_in(ratio: Expr, x: Expr) -> Expr | None:
    """The same without the variable, if it does not depend on it."""
    for simplify in (lambda e: e, _merged, sympy.cancel):
        if not (ratio := simplify(ratio)).has(x):
            return ratio
        if _varies(ratio, x):
            return None
    values = (
        sympy.simplify(ratio.subs(x, each))
        for each in (sympy.pi / 2, 0, 1)
        if each == 1 or ratio.has(sympy.sin, sympy.cos)
    )
    return next((each for each in values if not each.has(AppliedUndef, sympy.nan, sympy.zoo)), None)


def _merged(expr: Expr) -> Expr:
    merged = sympy.powsimp(sympy.powdenest(sympy.expand_power_base(expr, force=True), force=True), force=True)
    return merged.replace(sympy.exp, lambda arg: sympy.exp(sympy.expand(arg)))


def _varies(expr: Expr, x: Expr) -> bool:
    """Whether two points show that it depends on the variable."""
    others = sorted(expr.free_symbols - {x}, key=str)
    point = {each: 3 + k if each.is_integer else sympy.Rational(13 + 4 * k, 10) for k, each in enumerate(others)}
    expr = expr.replace(lambda part: isinstance(part, AppliedUndef), lambda part: sympy.cos(part.args[0]) + 2)
    at = (5, 7) if x.is_integer else (sympy.Rational(3, 7), sympy.Rational(5, 8))
    first, second = (expr.subs({**point, x: each}).evalf() for each in at)
    return bool(first.is_finite and second.is_finite and abs(first - second) > 1e-9 * abs(first))


def _multiplied(left: list[tuple[Expr, Powers]], right: list[tuple[Expr, Powers]]) -> list[tuple[Expr, Powers]]:
    if len(left) * len(right) > _MOST_SUMMANDS**2:
        raise NoGuess
    return [
        (a * b, {base: power for base in one | other if (power := one.get(base, 0) + other.get(base, 0)) != 0})
        for a, one in left
        for b, other in right
    ]


def product_of(powers: Powers) -> Expr:
    return sympy.Mul(*(base ** sympy.expand(power) for base, power in powers.items()))


def total(terms: Iterable[Term]) -> Term:
    terms = list(terms)
    return reduce(add, terms) if terms else ZERO


def literal(term: Term) -> Fraction | None:
    return core(term).value if is_scalar(term) and core(term).op == "num" else None
