"""The normal form of a term, with its proof: a constant times powers of irreducible polynomials in atoms.

`atoms` says what is left as an atom. Here the powers of one base are written in a common unit, and FLINT
cancels and factors. A factor is turned so that it is positive if the sample points give it one sign.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from checker.kernel.scalar.ring import Polynomial, Quotient, divisor_of, is_atom, quotients, skeleton
from checker.kernel.verdict import Rejected
from checker.search.scalar.context import Context
from checker.search.scalar.lemmas import use
from checker.search.scalar.polynomial import Poly, from_flint, product, rank, scaled
from checker.search.scalar.proof import DeadEnd, Proof, congruent, reflexive, rewritten, step
from checker.terms import ONE, ZERO, Term, equal, make, num, rebuild, unequal

_MOST_MONOMIALS = 4_000
_HIGHEST_FACTORED_DEGREE = 120
Rewriter = Callable[[Term], Proof | None]  # an equation with the term on its left, or None to look inside


@dataclass(frozen=True)
class Form:
    equation: Proof  # the term equals its normal form
    constant: Fraction
    factors: tuple[tuple[Poly, int], ...]
    quotient: Quotient
    atoms: tuple[Term, ...]  # the quotient's variables
    nonzero: tuple[Proof, ...]  # enough for the ring rule to divide by any factor below the bar

    @property
    def term(self) -> Term:
        return self.equation.right

    def rearranged(self, term: Term) -> Proof:
        """That the normal form equals a term which is the same rational function."""
        return reflexive(term) if term is self.term else step("ring", equal(self.term, term), *self.nonzero)


def mapped(term: Term, rewriter: Rewriter) -> tuple[dict[Term, Term], list[Proof]]:
    """Rewrite the outermost parts of a skeleton that the rewriter takes. Gives each part's image, and the equations."""
    images: dict[Term, Term] = {}
    equations: list[Proof] = []

    def visit(part: Term) -> Term:
        if part not in images:
            if equation := rewriter(part):
                images[part] = equation.right
                equations.extend([equation] if equation.right is not part else [])
            elif is_atom(part):
                images[part] = part
            else:
                images[part] = rebuild(part, [visit(arg) for arg in part.args])
        return images[part]

    visit(term)
    return images, equations


def map_atoms(term: Term, rewriter: Callable[[Term], Proof]) -> Proof:
    images, equations = mapped(term, lambda part: rewriter(part) if is_atom(part) else None)
    return congruent(term, images[term], *equations)


def carried(facts: list[Proof], term: Term, rewriter: Rewriter) -> tuple[Proof, list[Proof]]:
    """Rewrite a term, and with it the facts that its divisors are not 0."""
    images, equations = mapped(term, rewriter)
    moved = [rewritten(unequal(images.get(fact.left, fact.left), ZERO), fact, *equations) for fact in facts]
    return congruent(term, images[term], *equations), moved


def divisor_facts(context: Context, term: Term, known: list[Proof]) -> list[Proof]:
    """That each divisor of the skeleton is not 0, inner ones first."""
    at_hand = {fact.left: fact for fact in known}
    divisors = dict.fromkeys(filter(None, map(divisor_of, skeleton(term))))
    return [at_hand.get(each) or context.require(unequal(each, ZERO)) for each in divisors if each.op != "num"]


def factored(context: Context, equation: Proof, nonzero: list[Proof]) -> Form:
    """Finish a normal form, from an equation whose right side has only normal atoms."""
    term = equation.right
    relations = _relations(context, term)
    zeros = [each.left - each.right for each in relations]
    parts = skeleton(term, *zeros)
    atoms = tuple(sorted(filter(is_atom, parts), key=rank, reverse=True))
    try:
        found = quotients(parts, atoms)
    except Rejected:
        raise DeadEnd from None
    top, bottom = found[term].top, found[term].bottom
    used = []
    for relation, zero in zip(relations, zeros, strict=True):
        if found[zero].bottom.is_constant() and (rest := top % found[zero].top) != top:
            top = rest
            used.append(relation)
    if len(top) + len(bottom) > _MOST_MONOMIALS:
        raise DeadEnd
    common = top.gcd(bottom)
    top, bottom = top / common, bottom / common
    above, upper = _factors(context, top, atoms)
    below, lower = _factors(context, bottom, atoms)
    factors = (*upper, *((poly, -power) for poly, power in lower))
    result = scaled(above / below, product((poly.term, power) for poly, power in factors))
    if result is not term:
        ring = step("ring", equal(term, result), *nonzero, *(relations if used else ()))
        equation = ring if equation.left is term else rewritten(equal(equation.left, result), equation, ring)
    return Form(equation, above / below, factors, Quotient(top, bottom), atoms, tuple(nonzero) if lower else ())


def _factors(
    context: Context, polynomial: Polynomial, atoms: tuple[Term, ...]
) -> tuple[Fraction, list[tuple[Poly, int]]]:
    if polynomial.is_zero():
        return Fraction(0), []
    if polynomial.total_degree() <= _HIGHEST_FACTORED_DEGREE:
        scale, found = polynomial.factor()
    else:
        content = polynomial.term_content()
        scale, found = content.factor()
        found += [(polynomial / content, 1)]
    constant, factors = Fraction(int(scale.p), int(scale.q)), []
    for each, power in found:
        poly = from_flint(each, atoms)
        if not poly.atoms:
            constant *= poly.monomials[0][0] ** int(power)
            continue
        if context.sign(poly.term) < 0:
            poly, constant = -poly, constant * (-1) ** int(power)
        context.memo("polynomials")[poly.term] = poly
        factors.append((poly, int(power)))
    return constant, sorted(factors, key=lambda pair: rank(pair[0].term))


def root_index(atom: Term) -> int:
    """k for an atom of the form b**(1/k), else 0."""
    exponent = atom.args[1] if atom.op == "**" else ONE
    return exponent.value.denominator if exponent is not ONE and exponent.value.numerator == 1 else 0


def folded(equation: Proof) -> Proof:
    """Work out the product of two literals that is the exponent on the right."""
    base, exponent = equation.right.args
    value = num(exponent.args[0].value * exponent.args[1].value)
    return rewritten(equal(equation.left, base**value), equation, step("ring", equal(exponent, value)))


def root_equation(context: Context, root: Term) -> Proof:
    """(b**(1/k))**k == b."""
    base = root.args[0]
    raised = folded(use("power_of_power", settle=context.require, left=root ** root_index(root)))
    return rewritten(equal(raised.left, base), raised, use("|- a**1 == a", a=base))


def _relations(context: Context, term: Term) -> list[Proof]:
    """The equations that lower powers of roots of sums, and of a sine beside its cosine, outermost first."""
    found: dict[Term, Proof] = {}
    pending = [term]
    while pending:
        for atom in filter(is_atom, skeleton(pending.pop())):
            inner = atom.args[0] if atom.args else ZERO
            if atom in found or any(map(divisor_of, skeleton(inner))):
                continue
            if 0 < root_index(atom) <= 24 and not is_atom(inner) and context.show(make("<=", ZERO, inner)):
                found[atom] = root_equation(context, atom)
                pending.append(inner)
            elif atom.op == "sin" and make("cos", inner) in skeleton(term):
                found[atom] = use("pythagoras", x=inner)
    return [found[atom] for atom in sorted(found, key=rank, reverse=True)]


def common_unit(exponents: list[Fraction]) -> Fraction:
    return Fraction(gcd(*(each.numerator for each in exponents)), lcm(*(each.denominator for each in exponents)))
