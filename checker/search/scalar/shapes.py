"""A normal form as a product for a logarithm or a root to split, or as a sum for an exponential or a sine."""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpz

from checker.search.scalar.normal import Form
from checker.search.scalar.polynomial import from_flint, product, scaled, signed_total
from checker.search.scalar.proof import DeadEnd, Proof, chained
from checker.terms import ONE, Term, num

_MOST_SUMMANDS = 16  # of an exponent that is split up
_LARGEST_FACTORED = 10**12


def as_product(form: Form) -> Proof:
    """That the term equals its normal form with the constant written as a product of primes."""
    constant, rest = _prime_product(form.constant), product((poly.term, power) for poly, power in form.factors)
    return chained(form.equation, form.rearranged(constant if rest is ONE else product([(constant, 1), (rest, 1)])))


def _prime_product(value: Fraction) -> Term:
    if value <= 0 or max(value.numerator, value.denominator) > _LARGEST_FACTORED:
        return num(value)
    sides = ((value.numerator, 1), (value.denominator, -1))
    return product((num(int(prime)), int(power) * sign) for n, sign in sides for prime, power in fmpz(n).factor())


def as_sum(form: Form) -> Proof:
    parts = list(_summands(form))
    if len(parts) > _MOST_SUMMANDS:
        raise DeadEnd
    return chained(form.equation, form.rearranged(signed_total(parts)))


def _summands(form: Form) -> Iterator[tuple[int, Term]]:
    """The normal form as a sum: its polynomial part, then what is left over the bottom's factors."""
    lower = [(poly, power) for poly, power in form.factors if power < 0 and len(poly.monomials) > 1]
    content = form.quotient.bottom.term_content()
    bottom = form.quotient.bottom / content
    scale = Fraction(1)
    for poly, power in lower:
        scale *= poly.monomials[0][0] ** -power
    scale /= from_flint(bottom, form.atoms).monomials[0][0]
    (_, below), *_ = from_flint(content, form.atoms).monomials
    whole, rest = divmod(form.quotient.top, bottom)
    for part, times, divisors in ((whole, Fraction(1), []), (rest, scale, lower)):
        for factor, powers in from_flint(part, form.atoms).monomials:
            net = dict(powers)
            net.update({atom: net.get(atom, 0) - power for atom, power in below})
            ordered = [(atom, net[atom]) for atom in form.atoms[::-1] if atom in net]
            monomial = product([*ordered, *((poly.term, power) for poly, power in divisors)])
            yield (1 if factor * times > 0 else -1), scaled(abs(factor * times), monomial)
