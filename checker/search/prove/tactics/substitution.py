"""Fewer or better variables: using equations, splitting off edges, generalising and changing variables."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from checker.kernel.meaning import defined, is_natural_literal
from checker.search.floats import evaluate
from checker.search.prove.atoms import form_of, normal_form
from checker.search.prove.complexity import complexity
from checker.search.prove.context import Context, Points
from checker.search.prove.engine import Move
from checker.search.prove.facts import Fact, bounds, implied_facts, linear_parts, normalised, quotient, solved_ranges
from checker.search.prove.lemmas import use
from checker.search.prove.normal import root_index
from checker.search.prove.polynomial import Poly, from_flint, rank
from checker.search.prove.proof import DeadEnd, Proof, applied, assumed, flipped, rewritten, step
from checker.search.prove.ranges import literal_bound
from checker.search.prove.tactics.logic import by_cases, knowing, split_on
from checker.terms import (
    ONE,
    VARIABLE_OPS,
    ZERO,
    Term,
    at_most,
    conjuncts,
    equal,
    is_condition,
    less,
    make,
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


def _solved_for(context: Context, formula: Term, fact: Fact, x: Term) -> Proof:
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


def doubtful_bases(context: Context, formula: Term) -> list[Term]:
    """The bases of symbolic powers that may be 0 or negative, innermost first."""
    powers = [part for part in subterms(formula) if part.op == "**" and part.args[1].op != "num"]
    bases = [part.args[0] for part in powers if part.args[0].variables]
    unsure = [base for base in sorted(set(bases), key=rank) if not context.show(less(ZERO, base))]
    return [base for base in unsure if not context.show(equal(base, ZERO)) and not context.show(less(base, ZERO))]


def edges(context: Context, formula: Term) -> Iterator[Move]:
    """Split off the case that a base is 0, so that logarithms may be taken in the other."""

    def build(base: Term) -> Proof:
        proof = off_zero(context, formula, base)
        for goal in proof.holes:
            if goal.context is not context and goal.context.plausible(less(ZERO, base)):
                goal.context.off_an_edge = True
        return proof

    for base in doubtful_bases(context, formula)[:1]:
        yield 0, partial(build, base)
    for part in subterms(formula):
        of_zero = part.op == "**" and part.args[1].variables and context.show(equal(part.args[0], ZERO))
        if of_zero and not context.show(less(ZERO, part.args[1])):
            yield 0, partial(off_zero, context, formula, part.args[1])


def off_zero(context: Context, formula: Term, term: Term) -> Proof:
    """Split on whether a term is 0; where that happens at the edge of a variable's range, split on that."""
    if context.sign(term) <= 0:
        return split_on(context, formula, at_most(ZERO, term))
    form = normal_form(context, term)
    for factor in [atom for poly, _ in form.factors if len(poly.monomials) == 1 for atom in poly.atoms] if form else ():
        x = factor.args[0] if root_index(factor) else factor
        if x.op in VARIABLE_OPS and not context.show(less(ZERO, x)) and (sign := context.show(at_most(ZERO, x))):
            return by_cases(context, formula, use("a <= b |- a < b or a == b", sign))
    for x in variables_of(term):
        for bound in bounds(context, x):
            if bound.proof.conclusion.op == "<=" and not context.show(less(*bound.proof.conclusion.args)):
                there = context.vanishes(substitute(term, {x: bound.limit}))
                if there.any() and (there.all() or bound.limit.op == "num"):
                    return by_cases(context, formula, use("a <= b |- a < b or a == b", bound.proof))
    if context.sampled and not context.vanishes(term).any() and not _may_vanish(context, term):
        return knowing(context, formula, less(ZERO, term))
    return by_cases(context, formula, use("a <= b |- a < b or a == b", context.need(at_most(ZERO, term))))


def _may_vanish(context: Context, term: Term) -> bool:
    """Whether it is 0 at some admitted point where one of its variables is 0."""
    doubtful = [x for x in variables_of(term) if not context.show(less(ZERO, x))]
    return any(context.assuming(equal(x, ZERO)).vanishes(term).any() for x in doubtful[:3])


def _range_facts(context: Context, term: Term) -> list[Proof]:
    found = []
    for pairs in (((ONE, term), (ZERO, term)), ((term, ZERO), (term, ONE))):
        shown = (context.show(make(op, *pair)) for pair in pairs for op in ("<", "<="))
        found += [next(filter(None, shown), None)]
    found += [literal_bound(term, upper, solved_ranges(context, term)) for upper in (False, True)]
    return [each for each in found if each]


def _in_new_variable(context: Context, formula: Term, old: Term, new: Term, u: Term, value: Term) -> Proof:
    """Prove the goal with `new` for `old`, for every u; where u is `value`, the two are equal."""
    back = substitute(new, {u: value})
    same = context.require(equal(back, old))
    goal = substitute(formula, {old: new})
    carried = {substitute(fact, {old: new}): proof for fact, proof in context.facts.items()}
    carried = {fact: proof for fact, proof in carried.items() if u in fact.variables}
    settled = {fact: rewritten(substitute(fact, {u: value}), proof, same) for fact, proof in carried.items()}
    settled |= {need: context.require(substitute(need, {u: value})) for need in conjuncts(defined(new))}
    for proof in _range_facts(context, value):
        settled[make(proof.conclusion.op, *(u if side is value else side for side in proof.conclusion.args))] = proof

    def sampler() -> Points:
        values = evaluate(value, context.points, context.values)[0]
        keep = np.isfinite(values)
        return {**{x: each[keep] for x, each in context.points.items() if x is not old}, u: values[keep]}

    changed = old.op in VARIABLE_OPS
    child = context.extended(map(assumed, settled), [old] if changed else [], sampler if changed else None, [u])
    return rewritten(formula, applied(child.need(goal), {u: value}, *settled.values()), same)


def generalise(context: Context, formula: Term) -> Iterator[Move]:
    """Put a variable for a part that is the only place where some variable occurs."""
    u = context.fresh()
    scored: list[tuple[float, int, Term]] = []
    for part in subterms(formula):
        if part.args and part.variables and not is_condition(part) and part not in formula.args:
            general = substitute(formula, {part: u})
            gain = complexity(formula) - complexity(general)
            if part.variables - general.variables and gain > 0.75:
                scored.append((-gain, len(scored), part))
    for index, (_, _, part) in enumerate(sorted(scored)[:8]):
        yield 0.15 * index, partial(_in_new_variable, context, formula, part, u, u, part)


def change_variable(context: Context, formula: Term) -> Iterator[Move]:
    """Make the argument of a function, or a function of a variable, the new variable."""
    u = context.fresh()
    atoms = [part for part in subterms(formula) if _is_function(part)]
    for atom in atoms:
        x = atom.args[0]
        if x.op in VARIABLE_OPS and atom.op == "log":
            yield 1, partial(_in_new_variable, context, formula, x, make("exp", u), u, atom)
        elif x.op in VARIABLE_OPS and atom.op == "exp":
            yield 1.5, partial(_in_new_variable, context, formula, x, make("log", u), u, atom)
        elif x.op in VARIABLE_OPS and 0 < root_index(atom) <= 8:
            yield 0.5, partial(_in_new_variable, context, formula, x, u ** root_index(atom), u, atom)
    arguments = dict.fromkeys(atom.args[0] for atom in atoms if len(atom.args[0].variables) > 1)
    for argument in list(arguments)[:4]:
        for x in variables_of(argument)[:3]:
            yield 0.5, partial(_solved_change, context, formula, x, argument)
    names = variables_of(formula)
    for x, y in [(x, y) for index, x in enumerate(names) for y in names[index + 1 :]] if len(names) <= 5 else ():
        yield 0.5, partial(_solved_change, context, formula, x, x / y)
        yield 0.6, partial(_solved_change, context, formula, y, y / x)


def _is_function(part: Term) -> bool:
    is_root = part.op == "**" and not is_natural_literal(part.args[1])
    return bool(part.variables) and (is_root or part.op in ("exp", "log", "sin", "cos", "atan"))


def _solved_change(context: Context, formula: Term, x: Term, value: Term) -> Proof:
    """Change to u = value, which is a quotient of polynomials linear in x, if that saves a variable."""
    u, form = context.fresh(), form_of(context, value)
    top, bottom = (from_flint(each, form.atoms) for each in (form.quotient.top, form.quotient.bottom))
    equation = Poly(top.monomials + tuple((-factor, (*powers, (u, 1))) for factor, powers in bottom.monomials))
    if x not in equation.atoms:
        raise DeadEnd
    slope, rest = linear_parts(equation, x)
    new = quotient(-rest, slope)
    proof = _in_new_variable(context, formula, x, new, u, value)
    child, goal = proof.holes[0]
    after = normal_form(child, goal.args[1] - goal.args[0])
    main = max((poly.term for poly, _ in after.factors), key=lambda term: term.size, default=ZERO) if after else goal
    if len(main.variables) >= len(formula.variables):
        raise DeadEnd
    return proof


def inverted(context: Context, formula: Term, x: Term) -> Proof:
    u = context.fresh()
    return _in_new_variable(context, formula, x, ONE / u, u, ONE / x)
