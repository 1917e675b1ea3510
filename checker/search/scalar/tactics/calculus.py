"""The sign of a derivative: a goal holds everywhere if it holds at a point that its gap only grows away from."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from checker.kernel.scalar.calculus import continuity, derivative, smoothness
from checker.kernel.verdict import Rejected
from checker.search.scalar.atoms import normal_form
from checker.search.scalar.context import Context, Points
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import Bound, bounds, linear_parts, quotient, solved_ranges
from checker.search.scalar.inverses import image, inversions
from checker.search.scalar.lemmas import from_gap, gap_of, transitive, use
from checker.search.scalar.normal import root_index
from checker.search.scalar.polynomial import Poly
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, step
from checker.search.scalar.ranges import limit_of
from checker.search.scalar.tactics.algebra import polynomial_of
from checker.search.scalar.tactics.logic import excluded_middle
from checker.terms import (
    ONE,
    ZERO,
    Term,
    all_of,
    at_most,
    less,
    make,
    num,
    substitute,
    subterms,
    variable,
    variables_of,
)

_LARGEST_DERIVATIVE = 6_000
_MOST_UNDONE = 8  # monomials of a derivative whose zero is sought by taking logarithms
_PROBE = variable("probe'")
Anchors = Callable[[Context, Term, Term], Iterator[Term]]  # where a function of a variable may be least


def slope_of(function: Term, x: Term) -> Term:
    try:
        slope = substitute(derivative(substitute(function, {x: _PROBE}), _PROBE), {_PROBE: x})
    except Rejected:
        raise DeadEnd from None
    if slope.size > _LARGEST_DERIVATIVE or slope.depth > 120:
        raise DeadEnd
    return slope


def _between(context: Context, t: Term, start: Term, end: Term, op: str) -> Context:
    """The context with a new variable between two terms, which inherits the bounds of an end that is a variable."""
    above, below = assumed(make(op, start, t)), assumed(make(op, t, end))
    facts = [above, below]
    facts += [transitive(each.proof, above) for each in _own_bounds(context, start) if not each.upper]
    facts += [transitive(below, each.proof) for each in _own_bounds(context, end) if each.upper]

    def sampler() -> Points:
        low, high = context.estimate(start)[0], context.estimate(end)[0]
        share = np.random.default_rng(0).beta(0.45, 0.45, len(low)).clip(1e-4, 1 - 1e-4)
        with np.errstate(all="ignore"):
            values = low + share * (high - low)
            keep = context.truth(less(start, end))[0] & (low < values) & (values < high)
        if op == "<=":
            values, keep = np.where(share < 0.1, low, np.where(share > 0.9, high, values)), np.isfinite(values)
        return {**{x: each[keep] for x, each in context.points.items()}, t: values[keep]}

    return context.extended(facts, sampler=sampler)


def _own_bounds(context: Context, term: Term) -> list[Bound]:
    return bounds(context, term) if not term.args and term.variables else []


def _rise(context: Context, function: Term, x: Term, order: Proof) -> Proof:
    """From a <= b, or a < b, the same relation between the function of x at a and at b."""
    op, (start, end), t = order.conclusion.op, order.conclusion.args, context.fresh()
    function = substitute(function, {x: t})
    slope = all_of([smoothness(function, t), make(op, ZERO, derivative(function, t))])
    inside = _between(context, t, start, end, "<").need(slope)
    throughout = _between(context, t, start, end, "<=").need(continuity(function, t))
    grown = make(op, substitute(function, {t: start}), substitute(function, {t: end}))
    terms = (function, t, start, end)
    theorem = step("mean_value", grown, throughout, inside, terms=terms, detail="strict" if op == "<" else "")
    return applied(theorem, {}, order)


def _from_anchor(context: Context, op: str, function: Term, x: Term, anchor: Term, above: bool) -> Proof:
    """0 op function, on one side of the anchor."""
    there = substitute(function, {x: anchor})
    strict = op == "<" and (context.vanishes(there).all() or not context.plausible(less(ZERO, there)))
    order = context.need(make("<" if strict else "<=", *((anchor, x) if above else (x, anchor))))
    grown = _rise(context, function if above else -function, x, order)
    if not above:
        grown = use(f"-a {order.conclusion.op} -b |- b {order.conclusion.op} a", grown)
    return transitive(context.need(make("<=" if strict else op, ZERO, there)), grown)


def _anchored(context: Context, op: str, function: Term, x: Term, anchor: Term) -> Proof:
    if side := context.sign(x - anchor):
        return _from_anchor(context, op, function, x, anchor, side > 0)
    cases = excluded_middle(at_most(anchor, x))
    upper, lower = (context.assuming(case) for case in cases.conclusion.args)
    branches = _from_anchor(upper, op, function, x, anchor, True), _from_anchor(lower, op, function, x, anchor, False)
    return step("cases", make(op, ZERO, function), cases, *branches)


def _functions(context: Context, formula: Term, x: Term) -> Iterator[tuple[float, Term | None]]:
    """What to divide the gap by first: nothing, or the coefficient of a function that a derivative then removes."""
    poly = polynomial_of(context, formula)
    divisors: dict[Term, None] = {}
    for atom in poly.atoms if poly else ():
        assert poly
        beside_exp = atom is x and any(other.op == "exp" and x in other.variables for other in poly.atoms)
        if beside_exp or (atom.op in ("log", "asin", "atan") and x in atom.variables):
            parts = poly.coefficients(atom)
            weight = parts[max(parts)]
            useful = not beside_exp or (max(parts) == 1 and len(weight.monomials) > 1)
            if useful and x in weight.term.variables and (sign := context.sign(weight.term)):
                divisors[(weight if sign > 0 else -weight).term] = None
    yield from ((0.3 * index, divisor) for index, divisor in enumerate(list(divisors)[:2]))
    yield 0.6 * bool(divisors), None


def landmarks(context: Context, function: Term, x: Term) -> Iterator[Term]:
    """The ends of the variable's range, and simple values."""
    yield from (bound.limit for bound in bounds(context, x))
    known = solved_ranges(context, x)
    yield from (num(limit_of(known[x, upper])) for upper in (False, True) if (x, upper) in known)
    yield from (ZERO, ONE, *(other for other in variables_of(function) if other is not x))


def critical_points(context: Context, function: Term, x: Term) -> Iterator[Term]:
    slope = slope_of(function, x)
    form = normal_form(context, slope) if slope.size < 400 and not context.sign(slope) else None
    for poly, power in form.factors if form else ():
        if power > 0 and not context.sign(poly.term):
            with suppress(DeadEnd):
                yield _zero_of(context, poly, x)


def _zero_of(context: Context, poly: Poly, x: Term, depth: int = 3) -> Term:
    """A guess at the x where the polynomial vanishes."""
    holders = [atom for atom in poly.atoms if x in atom.variables]
    if len(holders) != 1:
        undoing = (each for each in inversions(context, poly) if isinstance(each.function, str))
        for sides in islice(undoing, 1 if depth and len(poly.monomials) <= _MOST_UNDONE else 0):
            with suppress(DeadEnd):
                gap = image(sides.function, sides.large) - image(sides.function, sides.small)
                return _zero_of_a_factor(context, gap, x, depth - 1)
        raise DeadEnd
    atom, parts = holders[0], poly.coefficients(holders[0])
    if len(parts) == 2 and min(parts) == 0 and max(parts) > 1:
        value = quotient(-parts[0], parts[max(parts)]) ** (ONE / max(parts))
    else:
        slope, rest = linear_parts(poly, atom)
        value = quotient(-rest, slope)
    if atom is x:
        form = normal_form(context, value)
        return form.term if form else value
    if not depth or (atom.op not in ("exp", "log") and not root_index(atom)):
        raise DeadEnd
    undone = value ** root_index(atom) if atom.op == "**" else make("log" if atom.op == "exp" else "exp", value)
    return _zero_of_a_factor(context, atom.args[0] - undone, x, depth - 1)


def _zero_of_a_factor(context: Context, term: Term, x: Term, depth: int) -> Term:
    form = normal_form(context, term)
    for poly, power in form.factors if form else ():
        if power > 0 and x in poly.term.variables and not context.sign(poly.term):
            return _zero_of(context, poly, x, depth)
    raise DeadEnd


def _grows_away(context: Context, function: Term, x: Term, anchor: Term) -> bool:
    slope = slope_of(function, x)
    if x in anchor.variables or not context.plausible(at_most(ZERO, slope * (x - anchor))):
        return False
    value, error = context.estimate(substitute(function, {x: anchor}))
    return bool(np.isfinite(value).mean() > 0.6 and not (value < -error).any())


def _smooth_variables(context: Context, formula: Term) -> list[Term]:
    corners = [part for part in subterms(formula) if part.op == "Abs" and not context.sign(part.args[0])]
    return [x for x in variables_of(formula) if context.sampled and not any(x in each.variables for each in corners)]


def _divided(context: Context, formula: Term, divisor: Term | None, proof: Proof) -> Proof:
    op = formula.op
    if divisor:
        proof = use(f"0 {op} a/b; 0 < b |- 0 {op} a", proof, settle=context.need)
    return from_gap(formula, proof)


def monotone(anchors: Anchors, context: Context, formula: Term) -> Iterator[Move]:
    def build(function: Term, divisor: Term | None, x: Term, anchor: Term) -> Proof:
        return _divided(context, formula, divisor, _anchored(context, formula.op, function, x, anchor))

    for x in _smooth_variables(context, formula):
        for cost, divisor in _functions(context, formula, x):
            function = gap_of(formula) / divisor if divisor else gap_of(formula)
            with suppress(DeadEnd):
                taken: list[Term] = []
                for anchor in anchors(context, function, x):
                    if _grows_away(context, function, x, anchor) and not any(
                        context.vanishes(anchor - each).all() for each in taken
                    ):
                        tight = context.vanishes(substitute(function, {x: anchor})).mean() > 0.9
                        sure = tight and len(formula.variables) == 1  # nothing else is likely to work
                        yield (
                            cost + (0 if tight else 0.7) + 0.5 * len(taken) - 0.5 * sure,
                            partial(build, function, divisor, x, anchor),
                        )
                        taken.append(anchor)


def concave(context: Context, formula: Term) -> Iterator[Move]:
    """A concave function is least at an end: its derivative at x says which."""
    function, op = gap_of(formula), formula.op

    def towards(case: Context, x: Term, slope: Term, end: Term, above: bool) -> Proof:
        t = case.fresh()
        order = case.need(at_most(end, x) if above else at_most(x, end))
        signed = substitute(function if above else -function, {x: t})
        inside = _between(case, t, order.left, order.right, "<")
        steeper = _rise(inside, -slope, x, use("a < b |- a <= b", assumed(less(t, x) if above else less(x, t))))
        if above:
            sign = use("-a <= -b; 0 <= b |- 0 <= a", steeper, assumed(at_most(ZERO, slope)))
        else:
            sign = use("-a <= -b; a < 0 |- 0 <= -b", steeper, assumed(less(slope, ZERO)))
        wanted = at_most(ZERO, derivative(signed, t))
        if sign.conclusion is not wanted:
            raise DeadEnd
        smooth = step("logic", all_of([smoothness(signed, t), wanted]), inside.need(smoothness(signed, t)), sign)
        throughout = _between(case, t, order.left, order.right, "<=").need(continuity(signed, t))
        grown = at_most(*(substitute(signed, {t: side}) for side in order.conclusion.args))
        proof = applied(
            step("mean_value", grown, throughout, smooth, terms=(signed, t, *order.conclusion.args)), {}, order
        )
        proof = proof if above else use("-a <= -b |- b <= a", proof)
        return transitive(context.need(make(op, ZERO, proof.left)), proof)

    def build(x: Term, slope: Term, low: Term, high: Term) -> Proof:
        cases = excluded_middle(at_most(ZERO, slope))
        rising, falling = (context.assuming(case) for case in cases.conclusion.args)
        branches = towards(rising, x, slope, low, True), towards(falling, x, slope, high, False)
        return from_gap(formula, step("cases", make(op, ZERO, function), cases, *branches))

    for x in _smooth_variables(context, formula):
        with suppress(DeadEnd):
            ends = [
                b
                for b in bounds(context, x)
                if np.isfinite(context.estimate(substitute(function, {x: b.limit}))[0]).any()
            ]
            ends = [each for each in ends if context.plausible(make(op, ZERO, substitute(function, {x: each.limit})))]
            lows, highs = ([each.limit for each in ends if each.upper == upper] for upper in (False, True))
            turns = lows and highs and not context.sign(slope := slope_of(function, x))
            if turns and context.plausible(at_most(slope_of(slope, x), ZERO)):
                yield 0, partial(build, x, slope, lows[-1], highs[-1])
