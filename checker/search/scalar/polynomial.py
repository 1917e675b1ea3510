"""Polynomials in atoms, as plain data that turns back into terms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from checker.kernel.scalar.ring import Polynomial
from checker.terms import ONE, ZERO, Term, make, num

Powers = tuple[tuple[Term, int], ...]
Monomial = tuple[Fraction, Powers]


@dataclass(frozen=True)
class Poly:
    monomials: tuple[Monomial, ...]

    @cached_property
    def sides(self) -> tuple[Term, Term]:
        """The sum of the negative monomials without their signs, and that of the positive ones."""
        negative = [scaled(-factor, product(powers)) for factor, powers in self.monomials if factor < 0]
        return total(negative), total([scaled(c, product(powers)) for c, powers in self.monomials if c > 0])

    @cached_property
    def term(self) -> Term:
        negative, positive = self.sides
        return positive if negative is ZERO else -negative if positive is ZERO else positive - negative

    @cached_property
    def atoms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(atom for _, powers in self.monomials for atom, _ in powers))

    @cached_property
    def degree(self) -> int:
        return max((sum(power for _, power in powers) for _, powers in self.monomials), default=0)

    def __neg__(self) -> "Poly":
        return self.times(Fraction(-1))

    def times(self, factor: Fraction) -> "Poly":
        return Poly(tuple((factor * own, powers) for own, powers in self.monomials))

    def coefficients(self, atom: Term) -> Mapping[int, "Poly"]:
        """By power of the atom, in rising order."""
        groups: dict[int, list[Monomial]] = {}
        for factor, powers in self.monomials:
            rest = tuple(pair for pair in powers if pair[0] is not atom)
            groups.setdefault(dict(powers).get(atom, 0), []).append((factor, rest))
        return {power: Poly(tuple(groups[power])) for power in sorted(groups)}

    def ratio_to(self, other: "Poly") -> Fraction | None:
        """The constant that the other must be multiplied by to give this one, if there is one."""
        ratio = self.monomials[0][0] / other.monomials[0][0]
        return ratio if other.times(ratio) == self else None


NOTHING = Poly(())


def from_flint(polynomial: Polynomial, atoms: Sequence[Term]) -> Poly:
    monomials = []
    for powers, factor in polynomial.terms():
        used = tuple((atom, int(power)) for atom, power in zip(atoms, powers, strict=False) if power)
        monomials.append((Fraction(int(factor.p), int(factor.q)), used[::-1]))
    return Poly(tuple(monomials))


def _balanced(op: str, terms: Sequence[Term]) -> Term:
    half = len(terms) - 1 if len(terms) <= 6 else len(terms) // 2  # long sums must not nest deeply
    return terms[0] if len(terms) == 1 else make(op, _balanced(op, terms[:half]), _balanced(op, terms[half:]))


def total(terms: Sequence[Term]) -> Term:
    return _balanced("+", terms) if terms else ZERO


def product(powers: Iterable[tuple[Term, int]]) -> Term:
    """The product of the powers, with the negative ones below a bar."""
    above: list[Term] = []
    below: list[Term] = []
    for base, power in powers:
        if power and base is not ONE:
            (above if power > 0 else below).append(base if abs(power) == 1 else base ** abs(power))
    top = _balanced("*", above) if above else ONE
    return top / _balanced("*", below) if below else top


def scaled(factor: Fraction, term: Term) -> Term:
    return num(factor) if term is ONE else term if factor == 1 else num(factor) * term


def unscaled(term: Term) -> tuple[Fraction, Term]:
    """Undoes `scaled`."""
    if term.op == "num":
        return term.value, ONE
    return (term.args[0].value, term.args[1]) if term.op == "*" and term.args[0].op == "num" else (Fraction(1), term)


def summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    if term.op in ("+", "-"):
        return summands(term.args[0], sign) + summands(term.args[1], sign if term.op == "+" else -sign)
    return summands(term.args[0], -sign) if term.op == "neg" else [] if term is ZERO else [(sign, term)]


def signed_total(parts: Iterable[tuple[int, Term]]) -> Term:
    """Undoes `summands`."""
    parts = list(parts)
    positive, negative = ([term for sign, term in parts if sign == wanted] for wanted in (1, -1))
    return total(positive) if not negative else total(positive) - total(negative) if positive else -total(negative)


@lru_cache(maxsize=50_000)
def rank(term: Term) -> tuple[object, ...]:
    """A total order on terms that is the same in every run."""
    return term.size, term.op, term.name, term.value, *map(rank, term.args)
