"""Moves on the normal form, and on sums and products as written."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from checker.kernel.scalar.ring import skeleton
from checker.search.scalar.atoms import form_of
from checker.search.scalar.complexity import complexity
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.inverses import Sides, backwards, inversions, is_exponential
from checker.search.scalar.lemmas import from_gap, gap_of, identity, placeholder, use
from checker.search.scalar.normal import Form
from checker.search.scalar.polynomial import Poly, product, scaled, signed_total, summands, total
from checker.search.scalar.proof import DeadEnd, Proof, chained, reflexive, rewritten, step
from checker.search.scalar.routine import sign_by_structure
from checker.search.scalar.solver import Effort, by_arithmetic
from checker.search.scalar.tactics.edges import off_zero
from checker.search.scalar.tactics.logic import split_on
from checker.terms import ONE, ZERO, Term, at_most, equal, less, make

_MOST_PARTITIONED = 12


def polynomial_of(context: Context, formula: Term) -> Poly | None:
    """The polynomial that the goal compares with 0, if the goal is in normal form."""
    found: Poly | None = context.memo("polynomials").get(formula.args[1]) if formula.args[0] is ZERO else None
    return found


def arithmetic(effort: Effort, context: Context, formula: Term) -> Iterator[Move]:
    yield 0, partial(by_arithmetic, context, formula, effort)


def normalise(context: Context, formula: Term) -> Iterator[Move]:
    """Leave one goal for each factor that keeps its sign, and one for the others together."""
    form = form_of(context, gap_of(formula))
    if formula.op == "==":
        for poly, power in form.factors:
            if power > 0 and context.plausible(equal(ZERO, poly.term)):
                yield 0, partial(_vanishing, context, formula, form, poly)
        return
    yield 0, partial(_signs_of_factors, context, formula, form)
    mixed = [poly.term for poly, power in form.factors if power % 2 and not context.sign(poly.term)]
    if len(mixed) == 1 and formula.op == "<=":  # it may have the wrong sign only where another factor is 0
        for poly, power in form.factors:
            if power > 0 and poly.term not in mixed and not context.plausible(less(ZERO, poly.term)):
                yield 0.1, partial(off_zero, context, formula, poly.term)
    if len(mixed) > 1 and form.term is gap_of(formula):
        yield 0.3, partial(split_on, context, formula, at_most(ZERO, min(mixed, key=lambda term: term.size)))


def _vanishing(context: Context, formula: Term, form: Form, poly: Poly) -> Proof:
    rest = scaled(form.constant, product((each.term, power - (each is poly)) for each, power in form.factors))
    zero = use("0 == a |- 0 == a*b", context.need(equal(ZERO, poly.term)), b=rest)
    return from_gap(
        formula, rewritten(equal(ZERO, gap_of(formula)), zero, chained(form.equation, form.rearranged(zero.right)))
    )


def _signs_of_factors(context: Context, formula: Term, form: Form) -> Proof:
    op = formula.op
    mixed = [(poly.term, power) for poly, power in form.factors if power % 2 and not context.sign(poly.term)]
    if form.constant < 0 and not form.factors:
        raise DeadEnd
    if form.constant < 0 and not mixed:  # then the goal holds only if the largest factor is 0
        poly, power = max(form.factors, key=lambda pair: (pair[1] > 0, pair[0].term.size))
        mixed = [(poly.term, power)]
    steady = [(poly.term, power) for poly, power in form.factors if (poly.term, power) not in mixed]
    rest = product(mixed) if form.constant > 0 else -product(mixed)
    for poly, power in form.factors:
        if rest is -poly.term and power == 1:  # it is 0 at every sample point, which could not say how to turn it
            rest = (-poly).term
            context.memo("polynomials")[rest] = -poly
    whole = scaled(abs(form.constant), product(steady))
    whole = whole if not mixed else rest if whole is ONE else whole * rest
    leaves = {rest, *(term for term, _ in steady)}

    def settle(need: Term) -> Proof:
        if need.args[0] is ZERO and need.args[1] not in leaves and need.args[1].args and need.op != "!=":
            return sign_by_structure(need, settle)
        return context.need(need)

    same = chained(form.equation, form.rearranged(whole))
    return from_gap(formula, rewritten(make(op, ZERO, gap_of(formula)), settle(make(op, ZERO, whole)), same))


def invert(context: Context, formula: Term) -> Iterator[Move]:
    """Take logarithms, exponentials or powers of both sides."""

    def build(sides: Sides) -> Proof:
        if sides.function != "exp" and not context.sign(sides.small):
            return split_on(context, formula, less(ZERO, sides.small))
        if sides.function == "log" and not context.plausible(less(ZERO, sides.small)):
            return off_zero(context, formula, sides.small)
        if sides.function == "log":  # knowing that both sides are positive, their logarithms can be split
            unsure = [side for side in (sides.small, sides.large) if not context.show(less(ZERO, side))]
            if unsure:
                return off_zero(context, formula, unsure[0])
        return sides.backwards(formula.op, context.need)

    if poly := polynomial_of(context, formula):
        for index, sides in enumerate(inversions(context, poly)):
            only_logs = all(atom.op == "log" for atom in poly.atoms)
            cost = 1.2 if sides.function == "exp" and not only_logs else 0.4 * (len(poly.monomials) > 3)
            yield 0.2 * index + cost + 0.9 * _buries(sides), partial(build, sides)


def _buries(sides: Sides) -> bool:
    """Whether some exponential or logarithm would only be buried deeper."""

    def exponentials(term: Term) -> frozenset[Term]:
        return frozenset(filter(is_exponential, skeleton(term)))

    kinds = [{exponentials(term) for _, term in summands(side)} for side in (sides.small, sides.large)]
    if sides.function == "log":
        return any(len(each) > 1 for each in kinds)
    has_log = any(atom.op == "log" and atom.variables for atom in sides.poly.atoms)
    return sides.function != "exp" and (has_log or any(map(any, kinds)))


def raise_sides(context: Context, formula: Term) -> Iterator[Move]:
    """Raise both sides to the power that undoes a root."""

    def merged(need: Term) -> Proof:
        if need.op != formula.op or [side.args[:1] for side in need.args] != [(side,) for side in formula.args]:
            return context.need(need)
        equations = [_power_of_power(context, side) for side in need.args]
        return rewritten(need, context.need(make(need.op, *(each.right for each in equations))), *equations)

    for side in formula.args:
        if side.op == "**" and side.args[1].op == "/" and side.args[1].args[0] is ONE:
            yield 0, partial(backwards, side.args[1].args[1], formula, merged)


def _power_of_power(context: Context, term: Term) -> Proof:
    if term.args[0].op != "**":
        return reflexive(term)
    equation = use("power_of_power", settle=context.require, left=term)
    base, exponent = equation.right.args
    form = form_of(context, exponent)
    equation = rewritten(equal(term, base**form.term), equation, form.equation)
    return chained(equation, use("|- a**1 == a", a=base)) if form.term is ONE else equation


def _sum_of(context: Context, formula: Term, parts: Sequence[Term]) -> Proof:
    """0 <= the sum of the parts, or 0 < it, from the signs of the parts."""
    strict = next((part for part in parts if context.plausible(less(ZERO, part))), None) if formula.op == "<" else None
    if formula.op == "<" and strict is None:
        raise DeadEnd
    proofs = [context.need(make("<" if part is strict else "<=", ZERO, part)) for part in parts]
    whole = proofs[0]
    for proof in proofs[1:]:
        ops = whole.conclusion.op, proof.conclusion.op
        whole = use(f"0 {ops[0]} a; 0 {ops[1]} b |- 0 {'<' if '<' in ops else '<='} a + b", whole, proof)
    return whole


def by_coefficients(context: Context, formula: Term) -> Iterator[Move]:
    """As a polynomial in an atom that is not negative, the goal has no negative coefficient."""

    def build(atom: Term, poly: Poly) -> Proof:
        parts = [product([(each.term, 1), (atom, power)]) for power, each in poly.coefficients(atom).items()]
        whole = _sum_of(context, formula, parts)
        return rewritten(formula, whole, step("ring", equal(poly.term, whole.right)))

    poly = polynomial_of(context, formula)
    for atom in poly.atoms if poly and len(poly.monomials) > 2 else ():
        assert poly
        parts = poly.coefficients(atom).values()
        if (
            atom.variables
            and 1 < len(parts) <= 8
            and all(context.sign(each) > 0 for each in (atom, *(p.term for p in parts)))
        ):
            yield 0, partial(build, atom, poly)


def partition(context: Context, formula: Term) -> Iterator[Move]:
    """Split a sum into two sums that are not negative."""
    parts = summands(gap_of(formula))
    if not 2 < len(parts) <= _MOST_PARTITIONED or not context.sampled:
        return
    estimates = [context.estimate(term) for _, term in parts]
    values = np.array([sign * value for (sign, _), (value, _) in zip(parts, estimates, strict=True)])
    usable = np.isfinite(values).all(axis=0)
    values = values[:, usable]
    slack = np.nan_to_num(np.array([error for _, error in estimates])[:, usable], nan=1e300, posinf=1e300)
    choices = (np.arange(1, 2 ** (len(parts) - 1))[:, None] >> np.arange(len(parts))) & 1
    with np.errstate(all="ignore"):
        highest = values + slack + 1e-14 * abs(values)
        valid = choices[~((choices @ highest < 0) | ((1 - choices) @ highest < 0)).any(axis=1)]

    def halves(choice: Sequence[int], terms: Sequence[Term]) -> list[Term]:
        signed = list(zip(choice, [sign for sign, _ in parts], terms, strict=True))
        return [signed_total((sign, term) for side, sign, term in signed if side == wanted) for wanted in (0, 1)]

    def build(choice: Sequence[int]) -> Proof:
        terms, slots = [term for _, term in parts], [placeholder(index) for index in range(len(parts))]
        whole = _sum_of(context, formula, halves(choice, terms))
        same = identity(_shape(gap_of(formula), iter(slots)), total(halves(choice, slots)), *terms)
        return from_gap(formula, rewritten(make(formula.op, ZERO, gap_of(formula)), whole, same))

    def difficulty(choice: Sequence[int]) -> float:
        return max(complexity(half) for half in halves(choice, [term for _, term in parts]))

    for index, choice in enumerate(sorted(valid.tolist()[:60], key=difficulty)[:4]):
        yield 0.5 * index, partial(build, choice)


def _shape(term: Term, slots: Iterator[Term]) -> Term:
    """The sum, with the next slot for each of its summands."""
    if term.op in ("+", "-", "neg"):
        return make(term.op, *[_shape(arg, slots) for arg in term.args])
    return term if term is ZERO else next(slots)


def cancel(context: Context, formula: Term) -> Iterator[Move]:
    """Drop the summands, or else the factors, that both sides have as written."""
    op = formula.op
    for outer, row in (("+", f"a {op} b |- c + a {op} c + b"), ("*", f"a {op} b; 0 {op} c |- c*a {op} c*b")):
        left, right = (_operands(side, outer) for side in formula.args)
        shared = []
        for each in list(left):
            if each in right and (outer == "+" or op == "==" or context.sign(each) > 0):
                shared.append(each)
                left.remove(each)
                right.remove(each)
        if any(each.variables for each in shared):
            row = "a == b |- c*a == c*b" if (outer, op) == ("*", "==") else row
            yield 0, partial(_cancelled, context, formula, outer, row, (shared, left, right))
            return


def _operands(term: Term, op: str) -> list[Term]:
    return [each for arg in term.args for each in _operands(arg, op)] if term.op == op else [term]


def _cancelled(context: Context, formula: Term, op: str, row: str, groups: tuple[list[Term], ...]) -> Proof:
    terms = list(dict.fromkeys(each for group in groups for each in group))
    slots = {term: placeholder(index) for index, term in enumerate(terms)}

    def joined(group: Sequence[Term]) -> Term:
        return (
            total(group) if op == "+" else make("*", joined(group[:-1]), group[-1]) if group[1:] else (*group, ONE)[0]
        )

    def shape(term: Term) -> Term:
        return make(op, *map(shape, term.args)) if term.op == op else slots[term]

    shared, left, right = map(joined, groups)
    generic = [joined([slots[each] for each in group]) for group in groups]
    same = [
        identity(shape(side), make(op, generic[0], rest), *terms)
        for side, rest in zip(formula.args, generic[1:], strict=True)
    ]
    return rewritten(formula, use(row, settle=context.need, a=left, b=right, c=shared), *same)
