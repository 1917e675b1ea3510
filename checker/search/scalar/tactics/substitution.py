"""Fewer or better variables: generalising a part of the goal, and changing variables."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

import numpy as np

from checker.kernel.meaning import defined
from checker.search.floats import evaluate
from checker.search.scalar.atoms import form_of, normal_form
from checker.search.scalar.complexity import complexity
from checker.search.scalar.context import Context, Points
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import linear_parts, quotient, solved_ranges
from checker.search.scalar.functions import TRANSCENDENTAL
from checker.search.scalar.normal import root_index
from checker.search.scalar.polynomial import Poly, from_flint
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, rewritten
from checker.search.scalar.ranges import literal_bound
from checker.terms import (
    ONE,
    VARIABLE_OPS,
    ZERO,
    Term,
    at_most,
    conjuncts,
    equal,
    is_condition,
    make,
    num,
    positions,
    substitute,
    subterms,
    variable,
    variables_of,
)
from checker.terms.domains import is_natural_literal

_SHORTEST_ABBREVIATED = 9  # operations and operands
_MOST_ABBREVIATED = 3
_LONGEST_SEARCHED = 5_000  # for parts that repeat; written out, a term can be exponentially long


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


def gather_powers(context: Context, formula: Term) -> Iterator[Move]:
    """Write x**2*y**2 as (x*y)**2, where x*y is the argument of a function, so that it can become one variable."""
    arguments = dict.fromkeys(part.args[-1] for part in subterms(formula) if _is_function(part))
    monomials = {each: found for each in arguments if (found := _monomial(each)) and len(found[1]) > 1}
    for unit, (scale, base) in list(monomials.items())[:1]:
        for part, (factor, powers) in monomials.items():
            degree = powers[next(iter(powers))] // base.get(next(iter(powers)), 1)
            if degree > 1 and powers == {x: degree * k for x, k in base.items()}:
                yield 0, partial(_with_equal_part, context, formula, part, num(factor / scale**degree) * unit**degree)


def _monomial(term: Term) -> tuple[Fraction, dict[Term, int]] | None:
    """Its coefficient, and the power of each variable."""
    parts = [_monomial(arg) for arg in term.args]
    match term.op, parts:
        case "num", _ if term.value:
            return term.value, {}
        case "real" | "int", _:
            return Fraction(1), {term: 1}
        case "neg", [(a, powers)]:
            return -a, powers
        case "*", [(a, one), (b, other)]:
            return a * b, dict(Counter(one) + Counter(other))
        case "/", [(a, powers), (b, divisor)] if not divisor:
            return a / b, powers
        case "**", [(a, powers), (k, _)] if is_natural_literal(term.args[1]) and k <= 8:
            return a ** int(k), {x: int(k) * power for x, power in powers.items()}
    return None


def _with_equal_part(context: Context, formula: Term, old: Term, new: Term) -> Proof:
    return rewritten(formula, context.need(substitute(formula, {old: new})), context.require(equal(new, old)))


def abbreviate(context: Context, formula: Term) -> Iterator[Move]:
    """Put variables for the long parts that a goal repeats, and keep only their signs and their order."""
    parts = long_repeated_parts(formula)
    names = {part: variable(f"{context.fresh().name}_{index}") for index, part in enumerate(parts)}

    def build() -> Proof:
        pairs = [*((ZERO, part) for part in parts), *permutations(parts, 2)]
        facts = [fact for pair in pairs if context.plausible(fact := at_most(*pair))]
        general = [assumed(substitute(fact, names)) for fact in facts]
        child = context.extended(general, fresh=names.values())
        values = {name: part for part, name in names.items()}
        return applied(child.need(substitute(formula, names)), values, *map(context.need, facts))

    if 0 < len(parts) <= _MOST_ABBREVIATED:
        yield 0, build


def long_repeated_parts(formula: Term) -> list[Term]:
    """The outermost ones, other than sums and products, whose terms and factors are better compared one by one."""
    if not 2 * _SHORTEST_ABBREVIATED < formula.size <= _LONGEST_SEARCHED:
        return []
    counts = Counter(part for _, part in positions(formula))
    found: dict[Term, None] = {}
    waiting = list(formula.args)
    while waiting:
        part = waiting.pop()
        if part.size >= _SHORTEST_ABBREVIATED:
            is_only_base = part.op == "**" and counts[part.args[0]] > counts[part]
            if counts[part] > 1 and part.op not in ("+", "-", "*", "/") and not is_only_base:
                found[part] = None
            else:
                waiting += part.args
    return list(found)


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
    return bool(part.variables) and (is_root or part.op in TRANSCENDENTAL)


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


def in_reciprocal(context: Context, formula: Term, x: Term) -> Proof:
    """Change to u = 1/x, which turns a tail into a neighbourhood of 0."""
    u = context.fresh()
    return _in_new_variable(context, formula, x, ONE / u, u, ONE / x)
