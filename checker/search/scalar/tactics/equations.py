"""Using the equations among the facts to get rid of a variable, or of the equation."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import NormalFact, implied_facts, linear_parts, normalised, quotient
from checker.search.scalar.lemmas import use
from checker.search.scalar.polynomial import Poly
from checker.search.scalar.proof import DeadEnd, Proof, flipped, rewritten, step
from checker.terms import (
    ONE,
    VARIABLE_OPS,
    ZERO,
    Term,
    equal,
    less,
    substitute,
    subterms,
    unequal,
    variables_of,
)


def _eliminated(context: Context, formula: Term, equation: Proof) -> Proof:
    """Put the right side of an equation for its left side everywhere, in the facts too."""
    old, new = equation.conclusion.args
    touched = {fact: changed for fact in context.facts if (changed := substitute(fact, {old: new})) is not fact}
    moved = [rewritten(changed, context.facts[fact], equation) for fact, changed in touched.items()]
    moved = [each for each in moved if each.conclusion.op != "==" or each.left is not each.right]
    if old.op in VARIABLE_OPS:
        child = context.extended(moved, [old], lambda: {x: v for x, v in context.points.items() if x is not old})
    else:
        child = context.extended(moved, sampler=lambda: context.points)
    goal = substitute(formula, {old: new})
    if goal is formula and not moved:
        raise DeadEnd
    return rewritten(formula, child.need(goal), equation)


def definitions(context: Context) -> list[Proof]:
    """The facts that give a variable in terms of others, with the variable on the left."""
    found = []
    for fact, proof in context.facts.items():
        for oriented in (proof, flipped(proof)) if fact.op == "==" else ():
            if oriented.left.op in VARIABLE_OPS and oriented.left not in oriented.right.variables:
                found.append(oriented)
                break
    return found


def unfold(context: Context, formula: Term) -> Iterator[Move]:
    for equation in definitions(context)[:1]:
        yield 0, partial(_eliminated, context, formula, equation)


def solve_equations(context: Context, formula: Term) -> Iterator[Move]:
    present = set(subterms(formula))
    for fact, proof in context.facts.items():
        for oriented in (proof, flipped(proof)) if fact.op == "==" else ():
            old, new = oriented.conclusion.args
            if old.args and old in present and (new.size <= old.size or not old.variables & new.variables):
                yield 0.1, partial(_eliminated, context, formula, oriented)
    if not any(fact.op == "==" for fact in context.facts):
        return
    for each in implied_facts(context, formula.variables or frozenset(context.variables)):
        if each.poly and each.proof.conclusion.op == "==":
            for index, x in enumerate(atom for atom in each.poly.atoms if atom.op in VARIABLE_OPS):
                yield 0.7 * index, partial(_solved_for, context, formula, each, x)


def _solved_for(context: Context, formula: Term, fact: NormalFact, x: Term) -> Proof:
    assert fact.poly
    parts = fact.poly.coefficients(x)
    if list(parts) == [0, 2] and not any(x in part.term.variables for part in parts.values()):
        square = quotient(-parts[0], parts[2])
        equation = step("ring", equal(x**2, square), context.require(unequal(parts[2].term, ZERO)), fact.proof)
        root = context.require(equal(x, (x**2) ** Fraction(1, 2)))
        return _eliminated(context, formula, rewritten(equal(x, square ** Fraction(1, 2)), root, equation))
    slope, rest = linear_parts(fact.poly, x)
    equation = step("ring", equal(x, quotient(-rest, slope)), context.require(unequal(slope.term, ZERO)), fact.proof)
    return _eliminated(context, formula, equation)


def homogenise(context: Context, formula: Term) -> Iterator[Move]:
    """Trade an equation between two homogeneous sums for a goal that holds at every scale."""

    def build(fact: Term, high: Poly, low: Poly) -> Proof:
        ratio = high.term / low.term
        unit = step("ring", equal(ratio, ONE), context.require(less(ZERO, low.term)), *equations[fact])
        if (steps := high.degree - low.degree) > 1:
            root = use("power_of_one", p=Fraction(1, steps))
            unit = rewritten(equal(ratio ** Fraction(1, steps), ONE), root, unit)
        same = [use("b == 1 |- a/b == a", unit, a=x) for x in variables_of(fact)]
        scaled = substitute(formula, {each.right: each.left for each in same})
        return rewritten(formula, context.extended([], without=[fact]).need(scaled), *same)

    equations = {
        fact: [each.proof for each in normalised(context, proof)]
        for fact, proof in context.facts.items()
        if fact.op == "=="
    }
    for fact in equations if len(equations) == 1 else ():
        for poly in [each.poly for each in normalised(context, context.facts[fact]) if each.poly]:
            sides = [
                Poly(tuple((abs(c), powers) for c, powers in poly.monomials if (c > 0) == sign))
                for sign in (True, False)
            ]
            even = all(len({sum(k for _, k in powers) for _, powers in side.monomials}) == 1 for side in sides)
            plain = len(poly.atoms) > 2 and all(atom.op == "real" for atom in poly.atoms)
            if even and plain and formula.variables <= fact.variables and sides[0].degree != sides[1].degree:
                yield 0, partial(build, fact, *sorted(sides, key=lambda side: -side.degree))
