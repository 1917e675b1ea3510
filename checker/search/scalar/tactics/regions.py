"""Dividing the domain: subdivision for interval arithmetic, neighbourhoods of tight points, tails and integers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from checker.kernel.meaning import is_integer_valued
from checker.search.floats import Array, evaluate
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import bounds, linear_parts, quotient, solved_ranges
from checker.search.scalar.lemmas import gap_of, placeholder, use, weakened
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, step
from checker.search.scalar.ranges import limit_of, subdivided
from checker.search.scalar.tactics.algebra import polynomial_of
from checker.search.scalar.tactics.calculus import slope_of
from checker.search.scalar.tactics.logic import by_cases, split_on
from checker.search.scalar.tactics.substitution import in_reciprocal
from checker.terms import ZERO, Term, at_most, less, make, num, substitute, subterms, variable, variables_of

_MOST_PEELED = 40
_MOST_TURNS = 30
_FARTHEST_END = 2**1020  # a few times this is still a float
_FEW = 6  # small values, where bounds that hold for real numbers are often too weak


def subdivide(pieces: int, context: Context, formula: Term) -> Iterator[Move]:
    known = solved_ranges(context, formula)
    bounded = all((x, upper) in known for x in formula.variables for upper in (False, True))
    if bounded and 0 < len(formula.variables) <= 4 and not context.vanishes(gap_of(formula)).any():
        yield 0, partial(subdivided, context, formula, known, pieces)


def _ends(context: Context, x: Term) -> tuple[float, float]:
    """The variable's range in floats. An end that they cannot work with counts as infinite."""
    known = solved_ranges(context, x)

    def end(upper: bool) -> float:
        if (x, upper) not in known:
            return np.inf if upper else -np.inf
        limit = limit_of(known[x, upper])
        return float(limit) if abs(limit) < _FARTHEST_END else np.inf if limit > 0 else -np.inf

    return end(False), end(True)


def _grid(low: float, high: float) -> Array:
    steps = np.geomspace(1e-4, 1e12, 500)
    parts = [np.linspace(max(low, min(-20, high - 20)), min(high, max(20, low + 20)), 400), low + steps, high - steps]
    points = np.unique(np.concatenate([*parts, steps, -steps]))
    inside: Array = points[(points > low) & (points < high)]
    return inside


def _simplest(low: float, high: float) -> Fraction:
    """A short fraction well inside a range."""
    if not np.isfinite(low):
        return -_simplest(-high, np.inf) if np.isfinite(high) else Fraction(0)
    high = min(high, 4 * abs(low) + 4)
    scale = Fraction(2) ** int(np.floor(np.log2((high - low) / 3)))
    return round(Fraction(low + (high - low) / 2) / scale) * scale


def cut(context: Context, formula: Term) -> Iterator[Move]:
    """For one variable: part the ends and the dips from each other, or turn a tail into a neighbourhood of 0."""
    if len(formula.variables) != 1:
        return
    (x,) = formula.variables
    low, high = _ends(context, x)
    if not low < high or (x.op == "int" and high - low <= _FEW):
        return
    grid = _grid(low, high)
    slope, error = evaluate(slope_of(gap_of(formula), x), {x: grid}, {})
    sure = abs(slope) > error
    grid, rising = grid[sure], slope[sure] > 0
    turns = grid[1:][rising[1:] != rising[:-1]].tolist()
    if len(turns) > _MOST_TURNS and np.isinf(high - low):  # it oscillates for ever
        return
    if low < 0 < high:
        yield -0.4 if _is_delicate(formula, x, 0) else 0.7, partial(split_on, context, formula, at_most(ZERO, x))
    elif np.isinf(high - low):
        yield (
            0 if not turns and rising.size and rising[0] == (low < 0) else 1.2,
            partial(in_reciprocal, context, formula, x)
            if low > 0 or high < 0
            else partial(_open_tail, context, formula, x),
        )
    stretches = list(zip([low, *turns], [*turns, high], strict=True))
    # A tight point is set apart with as much as can be of the stretch that rises from it.
    tight = [
        at
        for index, (start, end) in enumerate(stretches[1:], 1)
        if _is_delicate(formula, x, at := Fraction(start).limit_denominator(12)) and stretches[index - 1][0] < at < end
    ]
    wanted = tight[:1]
    wanted += [_simplest(*stretches[0])] if turns and _is_delicate(formula, x, low) else []
    wanted += [_simplest(*stretches[-1])] if turns and _is_delicate(formula, x, high) else []
    others = [_simplest(*ends) for ends in (stretches[0], stretches[-1], *stretches[1:4])]
    for index, at in enumerate(dict.fromkeys(wanted + others)):
        cost = -0.4 if wanted and not index else 0.4 + 0.4 * index + (1.6 if not turns else 0)
        yield cost, partial(split_on, context, formula, at_most(x, num(at)))


def _is_delicate(formula: Term, x: Term, at: float | Fraction) -> bool:
    """Whether intervals cannot settle the goal near a point: it is far away, singular or tight."""
    value, error = evaluate(gap_of(formula), {x: np.array([float(at)])}, {})
    return not (np.isfinite(float(at)) and value[0] > 1e4 * error[0])


def _open_tail(context: Context, formula: Term, x: Term) -> Proof:
    if context.show(less(ZERO, x)) or context.show(less(x, ZERO)):
        return in_reciprocal(context, formula, x)
    raise DeadEnd


def thresholds(context: Context, formula: Term) -> Iterator[Move]:
    """For several variables: split at 0 or 1, where signs of factors and logarithms change."""
    inside = [part.args[0] for part in subterms(formula) if part.op == "log" and part.variables]
    for term in dict.fromkeys(inside[:3]):
        if not context.sign(term - 1):
            yield 0.5, partial(split_on, context, formula, at_most(term, 1))
    for x in variables_of(formula):
        if not context.sign(x):
            yield 0, partial(split_on, context, formula, at_most(ZERO, x))


def _least_values(context: Context, formula: Term) -> Iterator[tuple[Term, Proof]]:
    for n in variables_of(formula):
        lower = solved_ranges(context, n).get((n, False)) if n.op == "int" else None
        if lower and lower.conclusion.op == "<=" and lower.left.value.denominator == 1:
            yield n, lower


def small_integers(context: Context, formula: Term) -> Iterator[Move]:
    """Split off an integer's least value, or its first few."""
    for n, lower in _least_values(context, formula):
        low, high = _ends(context, n)
        inside = any(part.op in ("log", "exp", "floor", "**") and n in part.variables for part in subterms(formula))
        few, fails = high - low < _MOST_PEELED, _fails_between_integers(formula, n, low)
        cost = 0 if fails or high - low <= _FEW else 0.8 if few else 2.5
        yield cost, partial(by_cases, context, formula, use("a <= b |- a < b or a == b", lower))
        if inside and not few and -np.inf < low < _FEW and len(formula.variables) <= 2:
            yield 1.2, partial(split_on, context, formula, at_most(n, int(low) + _FEW))


def induction(context: Context, formula: Term) -> Iterator[Move]:
    """On a variable in a factorial, which little else can reach, or in an exponent."""
    exponents = [part.args[-1] for part in subterms(formula) if part.op in ("**", "exp")]
    known = _factorials(*context.facts)  # as in the step of an induction
    for n, lower in _starts(context, formula):
        if any(n in part.variables for part in _factorials(formula)):
            first = not any(n in part.variables for part in known)
            cost = 2 if not first else 0 if len(formula.variables) == 1 else 0.7
            yield cost, partial(_by_induction, context, formula, n, lower)
        elif any(n in each.variables for each in exponents):
            yield 2.6, partial(_by_induction, context, formula, n, lower)


def _factorials(*terms: Term) -> list[Term]:
    return [part for part in subterms(*terms) if part.op in ("factorial", "binomial")]


def _starts(context: Context, formula: Term) -> Iterator[tuple[Term, Proof]]:
    """Integers with their least value, which may be a term. No other fact may hold them down."""
    for n, lower in _least_values(context, formula):
        linked = [each for each in bounds(context, n) if each.limit.variables & formula.variables and each.stated]
        if len(linked) == 1 and not linked[0].upper and is_integer_valued(linked[0].limit):
            yield n, weakened(linked[0].proof, "<=")
        elif not any(each.upper for each in linked):
            yield n, lower


def off_the_floor(context: Context, formula: Term) -> Iterator[Move]:
    """For an integer m, m <= floor(x) is m <= x, and floor(x) <= m is x < m + 1."""

    def build(floor: Term, limit: Term, upper: bool) -> Proof:
        x, m = floor.args[0], variable("m'", integer=True)
        inner = less(x, limit + 1) if upper else at_most(limit, x)
        z = placeholder(0)
        general = step(
            "arithmetic",
            at_most(make("floor", z), m) if upper else at_most(m, make("floor", z)),
            use("floor_bounds", x=z),
            assumed(less(z, m + 1) if upper else at_most(m, z)),
            detail="integers",
        )
        return step("arithmetic", formula, applied(general, {z: x, m: limit}, context.need(inner)))

    poly = polynomial_of(context, formula)
    for floor in [atom for atom in poly.atoms if atom.op == "floor"] if poly else ():
        assert poly
        slope, rest = linear_parts(poly, floor)
        if not slope.atoms and is_integer_valued(limit := quotient(-rest, slope)):
            upper = slope.monomials[0][0] < 0
            limit = limit if formula.op == "<=" else limit - 1 if upper else limit + 1
            yield 0, partial(build, floor, limit, upper)


def _fails_between_integers(formula: Term, n: Term, low: float) -> bool:
    for offset in (0.3, 0.7, 1.3, 1.7, 2.5, 3.5, 4.5) if len(formula.variables) == 1 else ():
        value, error = evaluate(gap_of(formula), {n: np.array([low + offset])}, {})
        if (value < -error).any():
            return True
    return False


def _by_induction(context: Context, formula: Term, n: Term, lower: Proof) -> Proof:
    k, start = context.fresh(integer=True), lower.left
    claim = substitute(formula, {n: k})
    later = context.extended([assumed(at_most(start, k)), assumed(claim)], without=[n])
    premises = context.need(substitute(claim, {k: start})), later.need(substitute(claim, {k: k + 1}))
    return applied(step("induction", claim, *premises, terms=(claim, k, start)), {k: n}, lower)
