"""Standard bounds on functions: tangents, Taylor polynomials, convexity and subadditivity."""

from collections.abc import Iterator
from functools import partial
from itertools import product as pairs

from checker.search.scalar.atoms import form_of
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.facts import solved_ranges
from checker.search.scalar.lemmas import use
from checker.search.scalar.polynomial import product, scaled
from checker.search.scalar.proof import DeadEnd, Proof, rewritten
from checker.search.scalar.ranges import literal_bound
from checker.search.scalar.tactics.algebra import polynomial_of
from checker.search.scalar.tactics.calculus import slope_of
from checker.search.scalar.tactics.monotone import parts_of, replaced
from checker.terms import ONE, PI, VARIABLE_OPS, Term, at_most, equal, make, substitute, variables_of
from checker.terms.domains import is_natural_literal

_MOST_FUNCTIONS = 16
# Rows with the function on their left bound it from above, and the others from below.
_ROWS = {
    "exp": [("exp_tangent", False)],
    "log": [("log_tangent", True)],
    "**": [("bernoulli_convex", False), ("bernoulli_concave", True)],
    "Min": [(f"|- Min(a, b) <= {x}", True) for x in "ab"],
    "Max": [(f"|- {x} <= Max(a, b)", False) for x in "ab"],
    "Abs": [(f"|- Abs(a {op} b) <= Abs(a) + Abs(b)", True) for op in "+-"],
}


def _by_row(context: Context, formula: Term, part: Term, row: str, upper: bool) -> Proof:
    bound = use(row, settle=context.need, left=part if upper else None, right=None if upper else part)
    return replaced(context, formula, part, bound)


def binomials(context: Context, formula: Term) -> Iterator[Move]:
    """Bound a binomial coefficient before it is spelt out in factorials."""
    for part in parts_of(formula):
        if part.op == "binomial" and part.args[1].variables:
            for row, upper in (("binomial_upper", True), ("binomial_lower", False), ("binomial_total", True)):
                yield 0, partial(_by_row, context, formula, part, row, upper)


def powers_of_sums(context: Context, formula: Term) -> Iterator[Move]:
    for part in parts_of(formula):
        if part.op == "**" and part.args[0].op == "+" and part.variables and not is_natural_literal(part.args[1]):
            cost = 0.6 * (part.args[1].op == "num")
            yield cost, partial(_by_row, context, formula, part, "power_subadditive", True)
            yield cost, partial(_by_row, context, formula, part, "power_superadditive", False)
            yield from ((cost, partial(_by_convexity, context, formula, part, upper)) for upper in (True, False))
        elif part.op == "**" and part.args[1].variables and _has_a_sum_as_factor(part.args[0]):
            yield 0.2, partial(_spread_power, context, formula, part)


def _has_a_sum_as_factor(term: Term) -> bool:
    return term.op == "*" and any(factor.op == "+" for factor in term.args)


def _spread_power(context: Context, formula: Term, power: Term) -> Proof:
    equation = use("power_of_product", settle=context.require, left=power)
    return rewritten(formula, context.need(substitute(formula, {power: equation.right})), equation)


def absorbing_tangents(context: Context, formula: Term) -> Iterator[Move]:
    """In c*u - w*log(u) + ..., bound the logarithm by a tangent that uses up half of c*u, or all of it."""

    def build(atom: Term, at: Term) -> Proof:
        u = atom.args[0]
        tangent = use("log_tangent", settle=context.require, x=u / at)
        split = use("log_of_quotient", settle=context.require, left=tangent.left)
        return replaced(
            context,
            formula,
            atom,
            use("a - b <= c |- a <= c + b", rewritten(at_most(split.right, tangent.right), tangent, split)),
        )

    poly = polynomial_of(context, formula)
    for atom in [each for each in poly.atoms if each.op == "log" and each.variables] if poly else ():
        assert poly
        weights = poly.coefficients(atom)
        if max(weights) == 1 and 0 in weights and context.sign(weights[1].term) < 0:
            for x in variables_of(atom):
                linear = weights[0].coefficients(x).get(1)
                if linear and x not in linear.term.variables | weights[1].term.variables:
                    steepness = slope_of(atom.args[0], x)
                    at = (-weights[1]).term * steepness / linear.term
                    if x not in steepness.variables and at.variables and context.sign(at) > 0:
                        yield from ((cost, partial(build, atom, share * at)) for cost, share in ((0, 2), (0.3, 1)))


def _by_convexity(context: Context, formula: Term, power: Term, upper: bool) -> Proof:
    """Jensen's inequality, where the two summands have factors that add up to 1."""
    for (w, x), (other, y) in pairs(*(list(_weighted(context, each)) for each in power.args[0].args)):
        if context.vanishes(w + other - 1).all():
            bound = use(
                "power_convex" if upper else "power_concave", settle=context.need, w=w, x=x, y=y, p=power.args[1]
            )
            same = context.require(equal(power.args[0], (bound.left if upper else bound.right).args[0]))
            wanted = at_most(power, bound.right) if upper else at_most(bound.left, power)
            return replaced(context, formula, power, rewritten(wanted, bound, same))
    raise DeadEnd


def _weighted(context: Context, term: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write a term as a weight times the rest."""
    if term.op == "*":
        yield from ((term.args[0], term.args[1]), (term.args[1], term.args[0]))
    form = form_of(context, term)
    for poly, power in form.factors:
        if power == 1:
            yield (
                poly.term,
                scaled(form.constant, product((each.term, k) for each, k in form.factors if each is not poly)),
            )


def standard_bounds(context: Context, formula: Term) -> Iterator[Move]:
    """Also the order between similar atoms, and numeric ranges."""

    def by_claim(part: Term, claim: Term) -> Proof:
        return replaced(context, formula, part, context.need(claim))

    def by_range(part: Term, upper: bool) -> Proof:
        if bound := literal_bound(part, upper, solved_ranges(context, part), 6 if part.variables else 12):
            return replaced(context, formula, part, bound)
        raise DeadEnd

    functions = [part for part in parts_of(formula) if _is_function(part)][:_MOST_FUNCTIONS]
    for part in functions:
        if part.variables:
            yield from ((0, partial(_by_row, context, formula, part, *row)) for row in _ROWS.get(part.op, ()))
            yield from ((cost, partial(by_claim, part, claim)) for cost, claim in _claims(part))
        yield from ((0.9 if part.variables else 1.8, partial(by_range, part, upper)) for upper in (False, True))
        for other in functions:
            alike = {part.op, other.op} <= {"exp", "**"} or part.op == other.op
            if other is not part and alike and part.variables & other.variables:
                yield 0.2, partial(by_claim, part, at_most(part, other))
                yield 0.4, partial(by_claim, part, at_most(other, part))


def _is_function(part: Term) -> bool:
    if part.op == "**":
        return not is_natural_literal(part.args[1])
    return part.op not in ("+", "-", "*", "/", "neg", *VARIABLE_OPS)


def _claims(part: Term) -> Iterator[tuple[float, Term]]:
    """Bounds that often hold. Each is a goal of its own if it is used."""
    x = part.args[0]
    match part.op:
        case "floor":
            yield from ((0, at_most(part, x)), (0, at_most(x - 1, part)))
        case "exp":
            yield from ((1, at_most(part, 1 + x + x**2)), (1.5, at_most(1 + x + x**2 / 2, part)))
            yield 1.5, at_most(part, 1 / (1 - x))
        case "log":
            yield from ((0.5, at_most(1 - 1 / x, part)), (1.5, at_most(part, x / make("exp", ONE))))
        case "sin" | "atan":
            yield from ((0.5, at_most(part, x)), (1, at_most(x - x**3 / (6 if part.op == "sin" else 3), part)))
        case "asin":
            yield from ((0.5, at_most(x, part)), (1, at_most(part, PI / 2 * x)))
        case "cos":
            yield 1, at_most(1 - x**2 / 2, part)
        case "**" if part.args[1].op != "num":
            yield from ((0.7, at_most(part, ONE)), (0.7, at_most(part, x)), (0.7, at_most(x, part)))
        case "factorial":
            yield from ((0, at_most(part, x**x)), (0, at_most((x / make("exp", ONE)) ** x, part)))
