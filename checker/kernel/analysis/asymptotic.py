"""Asymptotic expansions as t grows without bound, and their arithmetic.

An expansion of a function says that it has a value for all large t, and is then

    exp(growth) * (terms + error)

where `growth` and `terms` are sums of constant coefficients times monomials t**p * log(t)**q. A coefficient is a term
that may well be 0: whatever depends on its sign asks for that, and the answer becomes a premise of the proof.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from checker.kernel.witness import value_of
from checker.terms import ONE, ZERO, Term, is_scalar, num

Monomial = tuple[Fraction, Fraction]  # p and q. The greater pair grows faster
Order = tuple[Fraction, Fraction, bool]  # O of a monomial if true, and o of it if false. The greater says less
Terms = Mapping[Monomial, Term]

_NONE, _FAR = Fraction(0), Fraction(-1000)
CONSTANT, LOGARITHM, LINEAR = (_NONE, _NONE), (_NONE, Fraction(1)), (Fraction(1), _NONE)
BOUNDED, VANISHING = (*CONSTANT, True), (*CONSTANT, False)
NEGLIGIBLE = (_FAR, _NONE, False)  # also stands for no error at all
BELOW_LOGARITHMS = (_NONE, _FAR, False)
_MOST_TERMS = 10


@dataclass(frozen=True)
class Expansion:
    terms: Terms  # the fastest first, and each of them above the error
    error: Order = NEGLIGIBLE
    growth: Terms = field(default_factory=dict)

    @property
    def size(self) -> Order:
        """A bound on terms + error."""
        return next(((*monomial, True) for monomial in self.terms), self.error)


def expansion(
    terms: Iterable[tuple[Monomial, Term]], error: Order = NEGLIGIBLE, growth: Terms | None = None
) -> Expansion:
    kept = [(monomial, each) for monomial, each in collected(terms).items() if (*monomial, True) > error]
    if kept[_MOST_TERMS:]:
        error = (*kept[_MOST_TERMS][0], True)
    return Expansion(dict(kept[:_MOST_TERMS]), error, growth or {})


def collected(terms: Iterable[tuple[Monomial, Term]]) -> Terms:
    sums: dict[Monomial, Term] = {}
    for monomial, each in terms:
        sums[monomial] = worked_out(sums[monomial] + each) if monomial in sums else each
    return {monomial: sums[monomial] for monomial in sorted(sums, reverse=True) if sums[monomial] is not ZERO}


def worked_out(coefficient: Term) -> Term:
    is_closed = not coefficient.variables and is_scalar(coefficient)
    return (value_of(coefficient) if is_closed else None) or coefficient


def times(left: Term, right: Term) -> Term:
    if left.op == right.op == "num":
        return num(left.value * right.value)
    return right if left is ONE else left if right is ONE else worked_out(left * right)


def monomial_times(monomial: Monomial, coefficient: Term = ONE, growth: Terms | None = None) -> Expansion:
    """Exactly that, so any error will do."""
    return expansion([(monomial, worked_out(coefficient))], order_times((*monomial, True), NEGLIGIBLE), growth)


def scaled(terms: Terms, factor: Term) -> Terms:
    return collected((monomial, times(factor, each)) for monomial, each in terms.items())


def order_times(left: Order, right: Order) -> Order:
    return left[0] + right[0], left[1] + right[1], left[2] and right[2]


def plain_sum(a: Expansion, b: Expansion) -> Expansion:
    """Of two expansions with the same growth."""
    return expansion([*a.terms.items(), *b.terms.items()], max(a.error, b.error), a.growth)


def product(a: Expansion, b: Expansion) -> Expansion:
    error = max(order_times(a.size, b.error), order_times(b.size, a.error))
    pairs = (((m[0] + n[0], m[1] + n[1]), x, y) for m, x in a.terms.items() for n, y in b.terms.items())
    terms = [(monomial, times(x, y)) for monomial, x, y in pairs if (*monomial, True) > error]
    return expansion(terms, error, collected([*a.growth.items(), *b.growth.items()]))
