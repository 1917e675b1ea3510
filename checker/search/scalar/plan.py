"""Which tactics to try on a goal, and how soon."""

from collections.abc import Iterator
from functools import partial
from math import gcd

from checker.search.scalar.atoms import normal_form
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Option
from checker.search.scalar.lemmas import gap_of
from checker.search.scalar.normal import root_index
from checker.search.scalar.polynomial import Poly
from checker.search.scalar.solver import GREAT, MODEST, holds_of_any_atoms, in_facts, is_algebraic
from checker.search.scalar.tactics import (
    algebra,
    calculus,
    edges,
    equations,
    estimates,
    jensen,
    logic,
    monotone,
    orderings,
    regions,
    substitution,
)
from checker.terms import FALSE, Term

_MODEST, _GREAT = partial(algebra.arithmetic, MODEST), partial(algebra.arithmetic, GREAT)
_LAST_RESORT = 20
# Both tables are in order of cost. Among equal costs, the earlier row is tried first.
# For inequalities in the author's own form. What these leave still has that form.
_AS_WRITTEN = (
    Option(0.2, estimates.powers_of_sums, keeps_form=True),
    Option(0.2, estimates.binomials, restates=True, keeps_form=True),
    Option(0.3, monotone.eliminate, restates=True, keeps_form=True, commits=True),
    Option(0.3, jensen.jensen, restates=True, keeps_form=True),
    Option(0.5, equations.homogenise, restates=True, keeps_form=True, commits=True),
    Option(0.5, algebra.raise_sides, restates=True, keeps_form=True),
    Option(0.6, partial(regions.subdivide, 200)),
    Option(0.7, algebra.partition, keeps_form=True),
    Option(0.9, monotone.use_bounds, keeps_form=True),
    Option(1.3, estimates.standard_bounds, keeps_form=True),
    Option(0.2, substitution.gather_powers, restates=True, keeps_form=True),
    Option(1.3, substitution.generalise, keeps_form=True),
    Option(1.4, partial(calculus.monotone, calculus.landmarks)),
    Option(1.9, partial(calculus.monotone, calculus.critical_points)),
    Option(2.4, logic.contrapose, restates=True, keeps_form=True),
    Option(2.5, partial(regions.subdivide, 3_000)),
)
# For inequalities that have reached their normal form, or have none.
_IN_NORMAL_FORM = (
    Option(0.0, partial(regions.subdivide, 200)),
    Option(0.1, algebra.by_coefficients),
    Option(0.1, regions.induction, restates=True),
    Option(0.1, regions.off_the_floor, restates=True, commits=True),
    Option(0.3, regions.small_integers, restates=True),
    Option(0.4, monotone.eliminate, restates=True, commits=True),
    Option(0.4, partial(calculus.monotone, calculus.landmarks)),
    Option(0.5, orderings.shift),
    Option(0.5, algebra.partition),
    Option(0.6, monotone.use_bounds),
    Option(0.6, regions.cut, restates=True),
    Option(0.7, partial(calculus.monotone, calculus.critical_points)),
    Option(0.7, monotone.subtract_facts),
    Option(0.8, estimates.absorbing_tangents),
    Option(0.9, calculus.concave),
    Option(1.0, estimates.standard_bounds),
    Option(1.0, substitution.change_variable),
    Option(1.1, substitution.generalise),
    Option(2.0, partial(regions.subdivide, 3_000)),
    Option(2.2, regions.thresholds),
    Option(2.7, logic.contrapose, restates=True),
)


def plan(context: Context, formula: Term, as_written: bool) -> Iterator[Option]:
    if formula.op == "and":
        yield Option(0, logic.in_turn, restates=True, keeps_form=True)
        # Rounding in the sampled value of a defined variable can make a true part look false.
        yield Option(_LAST_RESORT, equations.unfold, restates=True, keeps_form=True)
        return
    delay = 0.0
    if equations.definitions(context):
        yield Option(0, equations.unfold, restates=True, keeps_form=True)
        delay = 3
    elif context.off_an_edge and edges.doubtful_bases(context, formula):
        yield Option(0, edges.split_off, restates=True, keeps_form=True)
        delay = 1.5
    if not context.sampled and formula is not FALSE:  # with no sample point to prune by, a search would be blind
        yield Option(delay + 0.2, logic.absurd)
        if formula.op in ("<", "<="):  # the points may only be too large for floats, until a logarithm is a variable
            yield Option(delay + 0.1, substitution.generalise, keeps_form=True)
        delay += 0.3
    for option in _by_kind(context, formula, as_written):
        yield option._replace(cost=option.cost + delay)


def _by_kind(context: Context, formula: Term, as_written: bool) -> Iterator[Option]:
    form = normal_form(context, gap_of(formula)) if formula.op in ("<", "<=", "==") else None
    if form and not form.factors:  # the gap is a constant, and had it the right sign the goal would be proved
        return
    poly = algebra.polynomial_of(context, formula) if form else None
    poly = None if poly and _has_too_fine_a_unit(poly) and form and form.term is not poly.term else poly
    passing = form is not None and poly is None and form.term is not gap_of(formula)  # on the way to its normal form
    if as_written or not passing:
        yield Option(0.6, equations.solve_equations, restates=True, keeps_form=True, commits=True)
        yield Option(1.5, logic.known_alternatives, keeps_form=True)
    if formula.op in ("or", "!="):
        tactic = logic.apart if formula.op == "!=" else logic.either if formula.args else logic.contrapose
        yield from (Option(0, tactic, keeps_form=True), Option(0.1, _MODEST), Option(4, _GREAT))
        return
    doubtful = bool(edges.doubtful_bases(context, formula))
    yield Option(0.3 * (doubtful and as_written), algebra.normalise, restates=True)
    if passing and not as_written:
        return
    yield Option(0.9 if passing else 0.7, edges.split_off, restates=True, keeps_form=True, commits=True)
    if not poly:
        yield Option(0.1, algebra.cancel, keeps_form=True)
        yield Option(0.6, monotone.congruence, keeps_form=True)
    if passing:
        yield from (Option(3, _MODEST), Option(1.5, logic.pieces, restates=True, keeps_form=True))
    else:
        yield Option(0.4, logic.pieces, restates=True, commits=True)
        yield Option(1.2 if doubtful else 0.1, algebra.invert)
        yield from _arithmetic(context, poly)
    if formula.op == "==":
        yield from [] if passing else [Option(2, logic.both_ways), Option(2, regions.small_integers)]
        yield Option(1, regions.induction)
    else:
        if passing and substitution.long_repeated_parts(formula):
            yield Option(0.0, substitution.abbreviate, keeps_form=True)
        yield from _AS_WRITTEN if passing else _IN_NORMAL_FORM
        yield from [Option(0.3, estimates.powers_of_sums)] if doubtful and not passing else []


def _has_too_fine_a_unit(poly: Poly) -> bool:
    """Whether some root or exponential occurs only to powers that a larger unit would lower."""
    units = [atom for atom in poly.atoms if root_index(atom) or atom.op == "exp"]
    return any(gcd(root_index(atom), *poly.coefficients(atom)) > 1 for atom in units)


def _arithmetic(context: Context, poly: Poly | None) -> list[Option]:
    if poly and not is_algebraic(poly):
        cost = 0.3 if holds_of_any_atoms(context, poly) else 0.6 if in_facts(context, poly) else 2.5
        return [Option(cost, _MODEST)]
    return [Option(0.2, _MODEST), Option(3, _GREAT)]
