"""Guesses at how hard a goal is, which steer the search and nothing else."""

import math
from functools import lru_cache

from checker.search.scalar.atoms import normal_form
from checker.search.scalar.context import Context
from checker.search.scalar.functions import DISCRETE, PIECEWISE, TRANSCENDENTAL, TRIGONOMETRIC
from checker.search.scalar.lemmas import gap_of
from checker.search.scalar.polynomial import Poly
from checker.terms import VARIABLE_OPS, Term, subterms

_WEIGHTS = {"exp": 0.3, "log": 0.45, **dict.fromkeys((*TRIGONOMETRIC, *PIECEWISE), 0.5)}
_WEIGHTS |= dict.fromkeys(DISCRETE, 0.8) | dict.fromkeys(VARIABLE_OPS, 0.9)


@lru_cache(maxsize=20_000)
def complexity(term: Term) -> float:
    """By the look of a term alone."""
    total, transcendental = 0.5 * math.log2(term.size), False
    for part in subterms(term):
        if part.op == "**" and part.variables:
            total += 1.0 if part.args[1].op != "num" else 0.35 if part.args[1].value.denominator > 1 else 0
            transcendental |= part.args[1].op != "num"
        elif part.variables:
            total += _WEIGHTS.get(part.op, 0)
            transcendental |= part.op in TRANSCENDENTAL
    return total + 0.8 * transcendental


def _of_polynomial(poly: Poly) -> float:
    logs = max(
        sum(power for atom, power in powers if atom.op == "log" and atom.variables) for _, powers in poly.monomials
    )
    signed = any(atom.op in ("log", "sin", "cos", "floor") and atom.variables for atom in poly.atoms)
    if not signed and all(factor > 0 for factor, _ in poly.monomials):  # most likely its sign is plain
        return complexity(poly.term) / 3
    return complexity(poly.term) + 0.25 * math.log2(len(poly.monomials)) + 0.4 * max(0, logs - 1)


def difficulty(context: Context, formula: Term) -> float:
    """That of the hardest factor of the normal form, where there is one."""

    def compute() -> float:
        if formula.op == "and" and formula.args:
            return difficulty(context, formula.args[-1])  # the others only say that it has a value
        form = normal_form(context, gap_of(formula)) if formula.op in ("<", "<=", "==") else None
        if not form:
            return complexity(formula)
        return max((_of_polynomial(poly) for poly, _ in form.factors), default=0.0)

    return context.once("difficulty", formula, compute, 0.0)
