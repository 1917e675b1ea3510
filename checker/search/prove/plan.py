"""Which tactics to try on a goal, and how soon."""

from collections.abc import Iterator
from functools import partial

from checker.search.prove.atoms import normal_form
from checker.search.prove.context import Context
from checker.search.prove.engine import Option
from checker.search.prove.lemmas import gap_of
from checker.search.prove.solver import GREAT, MODEST, in_facts, is_algebraic
from checker.search.prove.tactics import algebra, calculus, logic, monotone, regions, substitution
from checker.terms import FALSE, Term

_MODEST, _GREAT = partial(algebra.arithmetic, MODEST), partial(algebra.arithmetic, GREAT)
_FOR_INEQUALITIES = (
    Option(0.1, algebra.by_coefficients),
    Option(0.3, partial(regions.subdivide, 80)),
    Option(0.5, algebra.partition),
    Option(0.6, monotone.use_bounds),
    Option(0.9, monotone.subtract_facts),
    Option(1.0, calculus.monotone),
    Option(1.1, substitution.generalise),
    Option(0.4, monotone.use_estimates),
    Option(1.3, calculus.concave),
    Option(1.4, substitution.change_variable),
    Option(1.2, regions.cut),
    Option(1.6, regions.integers),
    Option(1.0, regions.integer_slack),
    Option(2.0, partial(regions.subdivide, 1000)),
    Option(2.2, logic.contrapose),
    Option(2.5, regions.thresholds),
    Option(6.0, partial(regions.subdivide, 10_000)),
)


def plan(context: Context, formula: Term) -> Iterator[Option]:
    if formula.op == "and":
        yield Option(0, logic.in_turn, restates=True)
        return
    delay = 0.0
    if substitution.definitions(context):
        yield Option(0, substitution.unfold, restates=True)
        delay = 3
    if not context.sampled and formula is not FALSE:  # with no sample point to prune by, a search would be blind
        yield Option(delay, logic.absurd)
        delay += 2
    yield from _delayed(delay, *_by_kind(context, formula))


def _delayed(delay: float, *options: Option) -> Iterator[Option]:
    return (option._replace(cost=option.cost + delay) for option in options)


def _by_kind(context: Context, formula: Term) -> Iterator[Option]:
    yield Option(0.6, substitution.solve_equations, restates=True)
    yield Option(1.5, logic.known_alternatives)
    if formula.op in ("or", "!="):
        yield from (Option(0.1, _MODEST), Option(4, _GREAT))
        yield Option(0, logic.apart if formula.op == "!=" else logic.either if formula.args else logic.contrapose)
        return
    form = normal_form(context, gap_of(formula))
    poly = algebra.polynomial_of(context, formula)
    normal = poly is not None
    written = not normal and form is not None and form.term is not gap_of(formula)
    doubtful = bool(substitution.doubtful_bases(context, formula))
    yield Option(0.5 * doubtful, algebra.normalise, restates=True)
    yield Option(0.6 if written else 1.2, substitution.edges, restates=True)
    yield Option(0.9, logic.pieces, restates=True)
    yield Option(1.2 if doubtful else 0.1, algebra.invert)
    if written:
        yield Option(3, _MODEST)
    elif poly and not is_algebraic(poly):
        yield Option(0.6 if in_facts(context, poly) else 2, _MODEST)
    else:
        yield from (Option(0.2, _MODEST), Option(3.5, _GREAT))
    if not normal:
        yield from (Option(0.1, algebra.cancel), Option(0.6, monotone.congruence), Option(0.7, algebra.raise_sides))
    if formula.op == "==":
        yield from (Option(2, logic.both_ways), Option(3, regions.integers))
    else:
        yield from _delayed(0.3 if doubtful else 0.7 if written else 0, *_FOR_INEQUALITIES)
