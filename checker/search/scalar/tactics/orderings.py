"""Polynomials that have no negative coefficient once the variables are ordered and counted from each other.

For each order x <= y <= z of variables that are not negative, put x, x + d, x + d + e. Where coefficients stay
negative, the differences are ordered again (successive difference substitution).
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, permutations

from checker.kernel.scalar.ring import MAX_EXPANDED_POWER, Polynomial, is_atom, quotients, skeleton
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import solved_ranges
from checker.search.scalar.lemmas import placeholder, to_gap, use
from checker.search.scalar.polynomial import Poly, from_flint
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, rewritten, step
from checker.search.scalar.tactics.algebra import polynomial_of
from checker.terms import ONE, ZERO, Term, any_of, at_most, equal, make, substitute

_MOST_CONES = 40
_MOST_MONOMIALS = 1_500


def shift(context: Context, formula: Term) -> Iterator[Move]:
    poly = polynomial_of(context, formula)
    if poly and 1 < len(poly.atoms) <= 5 and 2 < poly.degree <= 48 and formula.op == "<=":
        excesses = [_above_least(context, atom) for atom in poly.atoms]
        yield 0, partial(_by_orderings, context, poly, excesses)


def _above_least(context: Context, atom: Term) -> Proof:
    """That the atom less its least value is not negative."""
    least = solved_ranges(context, atom).get((atom, False))
    return to_gap(context.require(at_most(least.left if least else ZERO, atom)))


def _by_orderings(context: Context, poly: Poly, excesses: list[Proof]) -> Proof:
    slots = [placeholder(index) for index in range(len(excesses))]
    origins = [
        excess.right.args[1] if excess.right is not atom else ZERO
        for excess, atom in zip(excesses, poly.atoms, strict=True)
    ]
    moved = {
        atom: z if origin is ZERO else z + origin for atom, z, origin in zip(poly.atoms, slots, origins, strict=True)
    }
    term = substitute(poly.term, moved)
    if any(map(is_atom, set(skeleton(term)) - set(slots))):
        raise DeadEnd
    values = [excess.right for excess in excesses]
    if len({sum(power for _, power in powers) for _, powers in poly.monomials}) > 1 and len(slots) < 4:
        # Made homogeneous by one more variable, which then takes its place in the orders as the number 1.
        slots.append(unit := placeholder(len(slots)))
        flat = from_flint(_polynomial(term, slots), slots)
        term = Poly(
            tuple((c, (*powers, (unit, flat.degree - sum(k for _, k in powers)))) for c, powers in flat.monomials)
        ).term
        values, excesses = [*values, ONE], [*excesses, step("logic", at_most(ZERO, ONE))]
    polynomial = _polynomial(term, slots)
    general = _nonnegative(context, polynomial, slots, [_MOST_CONES], {})
    instance = applied(general, dict(zip(slots, values, strict=True)), *excesses)
    return rewritten(at_most(ZERO, poly.term), instance, step("ring", equal(instance.right, poly.term)))


def _term(polynomial: Polynomial, slots: Sequence[Term]) -> Term:
    """With high powers in two factors, so that the ring rule expands them when sums are put in."""
    most, monomials = MAX_EXPANDED_POWER, from_flint(polynomial, slots).monomials
    split = [
        (c, tuple((z, part) for z, k in powers for part in (min(k, most), k - most) if part > 0))
        for c, powers in monomials
    ]
    return Poly(tuple(split)).term


def _polynomial(term: Term, slots: Sequence[Term]) -> Polynomial:
    return quotients(skeleton(term), slots)[term].top


def _nonnegative(
    context: Context, polynomial: Polynomial, slots: list[Term], budget: list[int], done: dict[str, Proof]
) -> Proof:
    """0 <= the polynomial, assuming that no slot is negative."""
    if (key := str(polynomial)) in done:
        return done[key]
    context.search.seconds_left()
    budget[0] -= 1
    if budget[0] < 0 or len(polynomial) > _MOST_MONOMIALS or sum(polynomial.coeffs()) < 0:
        raise DeadEnd
    signs = [assumed(at_most(ZERO, z)) for z in slots]
    if all(factor >= 0 for factor in polynomial.coeffs()):
        done[key] = step("enclosure", at_most(ZERO, _term(polynomial, slots)), *signs, detail="64 .")
        return done[key]
    generators, cones = polynomial.context().gens(), []
    for order in permutations(range(len(slots))):
        sums = dict(zip(order, accumulate(generators), strict=True))
        cones.append(
            (order, _nonnegative(context, polynomial.compose(*(sums[i] for i in sorted(sums))), slots, budget, done))
        )
    goal, cases, branches = at_most(ZERO, _term(polynomial, slots)), [], []
    for order, inner in cones:
        ordered = [slots[index] for index in order]
        cases.append(make("and", *map(at_most, ordered, ordered[1:])))
        steps = [use("a <= b |- 0 <= b - a", step("logic", part, assumed(cases[-1]))) for part in cases[-1].args]
        gaps = [signs[order[0]], *steps]
        instance = applied(inner, {z: gap.right for z, gap in zip(slots, gaps, strict=True)}, *gaps)
        branches.append(rewritten(goal, instance, step("ring", equal(instance.right, goal.args[1]))))
    done[key] = step("cases", goal, step("arithmetic", any_of(cases)), *branches)
    return done[key]
