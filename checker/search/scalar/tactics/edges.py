"""Splitting off the edge of the domain, where a base is 0 and has no logarithm."""

from collections.abc import Iterator
from functools import partial

from checker.search.scalar.atoms import normal_form
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import bounds
from checker.search.scalar.lemmas import use
from checker.search.scalar.normal import root_index
from checker.search.scalar.polynomial import rank
from checker.search.scalar.proof import Proof
from checker.search.scalar.tactics.logic import by_cases, knowing, split_on
from checker.terms import (
    VARIABLE_OPS,
    ZERO,
    Term,
    at_most,
    equal,
    less,
    substitute,
    subterms,
    variables_of,
)


def doubtful_bases(context: Context, formula: Term) -> list[Term]:
    """The bases of symbolic powers that may be 0 or negative, innermost first."""
    powers = [part for part in subterms(formula) if part.op == "**" and part.args[1].op != "num"]
    bases = [part.args[0] for part in powers if part.args[0].variables]
    unsure = [base for base in sorted(set(bases), key=rank) if not context.show(less(ZERO, base))]
    return [base for base in unsure if not context.show(equal(base, ZERO)) and not context.show(less(base, ZERO))]


def split_off(context: Context, formula: Term) -> Iterator[Move]:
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
