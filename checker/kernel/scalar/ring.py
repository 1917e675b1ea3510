"""Terms as quotients of polynomials in their atoms, computed exactly by FLINT."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from checker.kernel.verdict import Rejected, TooLarge
from checker.terms import Term

MAX_EXPANDED_POWER = 24  # a higher power of a compound term is an atom
MAX_TERMS = 200_000  # of a product, before like terms are collected
Polynomial = Any  # flint.fmpq_mpoly


@dataclass(frozen=True)
class Quotient:
    top: Polynomial
    bottom: Polynomial


def is_atom(term: Term) -> bool:
    if term.op != "**":
        return term.op not in ("num", "+", "-", "*", "/", "neg")
    base, exponent = term.args
    if exponent.op != "num" or exponent.value.denominator != 1:
        return True
    return abs(exponent.value) > (10_000 if base.op == "num" or is_atom(base) else MAX_EXPANDED_POWER)


def skeleton(*terms: Term) -> list[Term]:
    """The distinct parts down to the atoms and no further, arguments first."""
    seen: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in seen:
            for arg in () if is_atom(part) else part.args:
                visit(arg)
            seen[part] = None

    for term in terms:
        visit(term)
    return list(seen)


def divisor_of(part: Term) -> Term | None:
    if part.op == "/":
        return part.args[1]
    return part.args[0] if part.op == "**" and not is_atom(part) and part.args[1].value < 0 else None


def quotients(parts: Sequence[Term], atoms: Sequence[Term]) -> dict[Term, Quotient]:
    """Each part of a skeleton, in lowest terms. Where no divisor is 0, it equals its quotient and no bottom is 0."""
    ring: Any = fmpq_mpoly_ctx.get(("x", max(1, len(atoms))), "lex")
    one = ring.constant(1)
    found = {atom: Quotient(generator, one) for atom, generator in zip(atoms, ring.gens(), strict=False)}
    for part in parts:
        if part in found:
            continue
        args = [found[arg] for arg in part.args]
        match part.op, args:
            case "num", _:
                top, bottom = ring.constant(fmpq(part.value.numerator, part.value.denominator)), one
            case "neg", [a]:
                top, bottom = -a.top, a.bottom
            case "+" | "-", [a, b]:
                left, right = _times(a.top, b.bottom), _times(b.top, a.bottom)
                top, bottom = left + right if part.op == "+" else left - right, _times(a.bottom, b.bottom)
            case "*", [a, b]:
                top, bottom = _times(a.top, b.top), _times(a.bottom, b.bottom)
            case "/", [a, b]:
                top, bottom = _times(a.top, b.bottom), _times(a.bottom, b.top)
            case _:
                power = int(part.args[1].value)
                top, bottom = _raised(args[0].top, abs(power)), _raised(args[0].bottom, abs(power))
                top, bottom = (top, bottom) if power >= 0 else (bottom, top)
        if bottom.is_zero():
            raise Rejected("a divisor is zero")
        if not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        found[part] = Quotient(top, bottom)
    return found


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_TERMS:
        raise TooLarge("a polynomial is too large")
    return left * right


def _raised(base: Polynomial, power: int) -> Polynomial:
    if (base.total_degree() + base.leading_coefficient().height_bits()) * power > 1_000_000 if len(base) else False:
        raise TooLarge("a power is too large")
    return base**power if len(base) < 2 or power < 2 else _times(base, _raised(base, power - 1))


def identical(left: Term, right: Term, nonzero: Sequence[Term], zero: Sequence[Term]) -> bool:
    """Whether two terms are equal wherever the terms `nonzero` are not 0 and the terms `zero` are.

    A divisor is not 0 if its top divides a product of tops that are not 0. The terms in `nonzero` count
    from where they stand, so each may rely on earlier ones. A multiple of a top that is 0 may be dropped.
    """
    difference = left - right
    parts = skeleton(*nonzero, *zero, difference)
    # Large atoms first, so that a root's own equation lowers its degree.
    found = quotients(parts, sorted(filter(is_atom, parts), key=lambda atom: -atom.size))
    known: list[Polynomial] = []
    safe: set[Term] = set()
    for index, term in enumerate((*nonzero, *zero, difference)):
        for divisor in filter(None, map(divisor_of, skeleton(term))):
            if divisor not in safe and not _divides_a_product(found[divisor].top, known):
                return False
            safe.add(divisor)
        if index < len(nonzero):
            known.append(found[term].top)
    rest = found[difference].top
    for term in zero:
        rest = rest if found[term].top.is_zero() else rest % found[term].top
    return bool(rest.is_zero())


def _divides_a_product(polynomial: Polynomial, factors: Sequence[Polynomial]) -> bool:
    for factor in factors:
        while not polynomial.is_constant() and not (common := polynomial.gcd(factor)).is_constant():
            polynomial = polynomial / common
    return bool(polynomial.is_constant() and not polynomial.is_zero())
