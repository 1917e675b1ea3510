"""Replacing a part of the goal by a bound on it, wherever the goal is monotone in that part."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import Bound, bounds, implied_facts
from checker.search.scalar.inverses import log_groups, merged_argument
from checker.search.scalar.lemmas import from_gap, gap_of, transitive, use, use_with, weakened
from checker.search.scalar.polynomial import Poly, product, total
from checker.search.scalar.proof import DeadEnd, Proof, rewritten, step
from checker.search.scalar.tactics.algebra import polynomial_of
from checker.terms import (
    ZERO,
    Term,
    at_most,
    equal,
    is_condition,
    less,
    make,
    rebuild,
    subterms,
    variables_of,
)

# By operator and argument: the rows for where it rises with that argument, and for where it falls.
# The number is the place, among a row's conditions, of the one that compares the argument's two values.
_Rows = list[tuple[str, int]]
_MONOTONE: dict[tuple[str, int], tuple[_Rows, _Rows]] = {
    ("+", 0): ([("a <= b |- a + c <= b + c", 0)], []),
    ("+", 1): ([("a <= b |- c + a <= c + b", 0)], []),
    ("-", 0): ([("a <= b |- a - c <= b - c", 0)], []),
    ("-", 1): ([], [("a <= b |- c - b <= c - a", 0)]),
    ("neg", 0): ([], [("a <= b |- -b <= -a", 0)]),
    ("*", 0): ([("a <= b; 0 <= c |- a*c <= b*c", 0)], [("a <= b; c <= 0 |- b*c <= a*c", 0)]),
    ("*", 1): ([("a <= b; 0 <= c |- c*a <= c*b", 0)], [("a <= b; c <= 0 |- c*b <= c*a", 0)]),
    ("/", 0): ([("a <= b; 0 < c |- a/c <= b/c", 0)], [("a <= b; c < 0 |- b/c <= a/c", 0)]),
    ("/", 1): ([("a <= b; 0 < a; c <= 0 |- c/a <= c/b", 0)], [("a <= b; 0 < a; 0 <= c |- c/b <= c/a", 0)]),
    ("**", 0): ([("power_monotone", 1)], [("power_antitone", 1)]),
    ("**", 1): ([("exponent_monotone", 1)], [("exponent_antitone_positive", 2), ("exponent_antitone", 3)]),
    ("Abs", 0): ([("a <= b; 0 <= a |- Abs(a) <= Abs(b)", 0)], [("a <= b; b <= 0 |- Abs(b) <= Abs(a)", 0)]),
    **{(f, 0): ([(f"a <= b |- {f}(a, c) <= {f}(b, c)", 0)], []) for f in ("Min", "Max")},
    **{(f, 1): ([(f"a <= b |- {f}(c, a) <= {f}(c, b)", 0)], []) for f in ("Min", "Max")},
    **{
        (f, 0): ([(f"{f}_monotone", int(f == "log"))], []) for f in ("exp", "log", "floor", "asin", "atan", "factorial")
    },
}


def _direction(context: Context, term: Term, index: int) -> int:
    """1 if the sample points have the term rise with that argument, -1 if fall, else 0."""
    rising, falling = _MONOTONE.get((term.op, index), ([], []))
    if not (rising and falling):
        return bool(rising) - bool(falling)
    first, last = term.args[0], term.args[-1]
    match term.op, index:
        case "/", 1:
            return -context.sign(first)
        case "**", 0:
            return context.sign(last) if context.sign(first) > 0 else 0
        case "**", 1:
            return context.sign(first - 1)
    return context.sign(first if index else last)


def _lifted(context: Context, term: Term, index: int, inner: Proof, direction: int) -> Proof:
    """Compare the term at the two values of one argument that `inner` compares."""
    images = [rebuild(term, [*term.args[:index], side, *term.args[index + 1 :]]) for side in inner.conclusion.args]
    for row, place in _MONOTONE[term.op, index][direction < 0]:
        with suppress(DeadEnd):
            return use_with(row, inner, place, context.need, *images[::direction])
    raise DeadEnd


def _lowered(context: Context, whole: Term, part: Term, bound: Proof) -> Proof:
    """whole' <= whole, where `bound` has replaced each occurrence of the part that it makes the whole smaller at."""
    upper = bound.left is part
    done: dict[tuple[Term, bool], Proof | None] = {}

    def visit(term: Term, up: bool) -> Proof | None:
        if term is part:
            return weakened(bound, "<=") if up == upper else None
        if term.size <= part.size or not part.variables <= term.variables:
            return None
        if (term, up) not in done:
            current, proof = term, None
            for index, arg in enumerate(term.args):
                holds_part = arg.size >= part.size and part.variables <= arg.variables
                direction = _direction(context, current, index) if holds_part else 0
                if direction and (inner := visit(arg, up == (direction > 0))):
                    link = _lifted(context, current, index, inner, direction)
                    current = link.right if up else link.left
                    proof = link if not proof else transitive(proof, link) if up else transitive(link, proof)
            done[term, up] = proof
        return done[term, up]

    if proof := visit(whole, False):
        return proof
    raise DeadEnd


def _collected(poly: Poly, atom: Term) -> Term:
    return total([product([(each.term, 1), (atom, power)]) for power, each in poly.coefficients(atom).items()])


def replaced(context: Context, formula: Term, part: Term, bound: Proof) -> Proof:
    """The goal, from the stronger one that has the bound in place of the part."""
    gap, poly = gap_of(formula), polynomial_of(context, formula)
    whole = _collected(poly, part) if poly and part in poly.atoms else gap
    lower = _lowered(context, whole, part, bound)
    proof = transitive(context.need(make(formula.op, ZERO, lower.left)), lower)
    if whole is not gap:
        proof = rewritten(formula, proof, step("ring", equal(gap, whole)))
    return from_gap(formula, proof)


def parts_of(formula: Term) -> list[Term]:
    return [part for part in subterms(formula) if part.op != "num" and not is_condition(part)]


def eliminate(context: Context, formula: Term) -> Iterator[Move]:
    """Put for a variable the one bound that the facts give on the side that matters, which loses nothing."""

    def build(x: Term, bound: Bound) -> Proof:
        proof = replaced(context, formula, x, bound.proof)
        if proof.holes and x in proof.holes[0].formula.variables:
            raise DeadEnd
        return proof

    for part in [each for each in subterms(formula) if each.op == "factorial"]:
        for bound in bounds(context, part):  # most likely from the hypothesis of an induction
            if bound.limit.variables:
                yield -0.3, partial(replaced, context, formula, part, bound.proof)
    for x in variables_of(formula):
        for upper in (False, True):
            found = [each for each in bounds(context, x) if each.upper == upper and each.limit.variables]
            # x <= f(y) also bounds y by x. It is meant for x, where x stands alone or more simply.
            stated = [each for each in found if each.stated]
            if len(stated) == 1:
                yield 0.5 * (stated[0].limit.size == 1), partial(build, x, stated[0])


def use_bounds(context: Context, formula: Term) -> Iterator[Move]:
    """Bounds that the facts give."""
    sides = {side for fact in context.facts if fact.op in ("<", "<=") for side in fact.args}
    for part in parts_of(formula):
        if part.variables and (part in sides or part.op not in ("+", "-", "*", "/", "neg")):
            for bound in bounds(context, part):
                cost = (0.6 if bound.limit.op == "num" else 0) + (0.5 if bound.limit is ZERO else 0)
                yield cost, partial(replaced, context, formula, part, bound.proof)


def congruence(context: Context, formula: Term) -> Iterator[Move]:
    """Compare the arguments of two sides that have the same operator."""
    left, right = formula.args

    def build(order: range) -> Proof:
        current, proof = left, None
        for index in (index for index in order if left.args[index] is not right.args[index]):
            direction = _direction(context, current, index)
            if not direction:
                raise DeadEnd
            inner = context.need(at_most(*(left.args[index], right.args[index])[::direction]))
            link = _lifted(context, current, index, inner, direction)
            current, proof = link.right, transitive(proof, link) if proof else link
        assert proof
        return proof

    if left.op == right.op and left.args and left is not right and formula.op == "<=":
        yield 0, partial(build, range(len(left.args)))
    elif left.op == right.op and left.args and formula.op == "==":
        pairs = [equal(*pair) for pair in zip(left.args, right.args, strict=True)]
        yield 0, lambda: rewritten(formula, step("logic", equal(left, left)), *map(context.need, pairs))


def _less_a_multiple(context: Context, formula: Term, multiplier: Term, fact: Proof) -> Proof:
    """The goal, from what is left of it without a multiple of a fact 0 <= g, or 0 == g."""
    gap, taken = gap_of(formula), multiplier * fact.right
    own = fact.conclusion.op
    if own == "==":
        share = use("0 == b |- 0 <= a*b", fact, a=multiplier)
    elif formula.op == own == "<" and context.plausible(less(ZERO, multiplier)):
        share = use("0 < b; 0 < a |- 0 < a*b", fact, settle=context.need, a=multiplier)
    else:
        share = use("0 <= b; 0 <= a |- 0 <= a*b", weakened(fact, "<="), settle=context.need, a=multiplier)
    inner = "<=" if share.conclusion.op == "<" else formula.op
    rest = context.need(make(inner, ZERO, gap - taken))
    return use(f"0 {inner} a - b; 0 {share.conclusion.op} b |- 0 {formula.op} a", rest, share)


def subtract_facts(context: Context, formula: Term) -> Iterator[Move]:
    """Cancel a monomial against one of a fact, or a sum of logarithms against a tangent."""
    poly = polynomial_of(context, formula)
    if not poly:
        return
    for weight, logs, _ in log_groups(poly):
        sign = context.sign(weight.term)
        argument = merged_argument([(atom, -sign * power) for atom, power in logs])
        if sign and len(logs) > 1:
            yield 0, partial(_less_a_tangent, context, formula, (weight if sign > 0 else -weight).term, argument)
    moves = 0
    for fact in implied_facts(context, formula.variables):
        if (
            fact.poly
            and fact.proof.conclusion.op != "!="
            and (fact.poly.degree > 1 or any(a.args for a in fact.poly.atoms))
        ):
            for multiplier in _multipliers(poly, fact.poly, fact.proof.conclusion.op == "=="):
                if moves < 12 and context.plausible(at_most(multiplier * fact.poly.term, poly.term)):
                    moves += 1
                    yield 0.2, partial(_less_a_multiple, context, formula, multiplier, fact.proof)


def _less_a_tangent(context: Context, formula: Term, weight: Term, argument: Term) -> Proof:
    tangent = use("a <= b |- 0 <= b - a", use("log_tangent", settle=context.need, x=argument))
    return _less_a_multiple(context, formula, weight, tangent)


def _multipliers(goal: Poly, fact: Poly, any_sign: bool) -> list[Term]:
    """What to multiply the fact by, so that the part of the goal with one of its monomials cancels."""
    found = []
    for factor, powers in fact.monomials if len(fact.monomials) <= 8 else ():
        wanted, shares = dict(powers), []
        for own, held in goal.monomials:
            left = {atom: power - wanted.get(atom, 0) for atom, power in held}
            if powers and all(left.get(atom, -1) >= 0 for atom in wanted) and (any_sign or own * factor > 0):
                shares.append((own / factor, tuple((atom, power) for atom, power in left.items() if power)))
        found += [Poly(tuple(shares)).term] if shares else []
    return list(dict.fromkeys(found))
