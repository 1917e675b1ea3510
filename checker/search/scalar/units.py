"""Writing related atoms in terms of one of them: x and sqrt(x), exp(x) and exp(x/2), n! and (n + 1)!."""

from contextlib import suppress
from fractions import Fraction

from checker.kernel.meaning import is_integer_valued
from checker.kernel.scalar.ring import is_atom, quotients, skeleton
from checker.kernel.verdict import Rejected
from checker.search.scalar.context import Context
from checker.search.scalar.lemmas import identity, placeholder, use
from checker.search.scalar.normal import Rewriter, common_unit, folded, map_atoms, mapped, root_equation
from checker.search.scalar.polynomial import scaled, signed_total, summands, unscaled
from checker.search.scalar.proof import DeadEnd, Proof, chained, congruent, flipped, reflexive, rewritten, step
from checker.terms import ONE, ZERO, Term, at_most, equal, make, num
from checker.terms.domains import is_natural_literal

_HIGHEST_MULTIPLE = {"**": 96, "exp": 96, "wave": 8}
_HIGHEST_SYMBOLIC_MULTIPLE = 8  # the k of b**(k*p)
_MOST_FACTORS = 40  # split off a factorial or a power
Family = tuple[str, Term]


def member(term: Term) -> tuple[Family, Fraction] | None:
    """For b**r, exp(r*m) and their natural powers, and for sin and cos of r*m: what they are powers of, and r."""
    if term.op == "**" and not is_atom(term):
        inner = member(term.args[0]) if term.args[0].op in ("exp", "**") and is_atom(term.args[0]) else None
        return (inner[0], inner[1] * term.args[1].value) if inner and term.args[1].value > 0 else None
    if term.op == "**":
        base, exponent = term.args
        return (("**", base), exponent.value) if exponent.value > 0 and not is_natural_literal(exponent) else None
    if term.op in ("exp", "sin", "cos"):
        factor, monomial = unscaled(term.args[0])
        return (("exp" if term.op == "exp" else "wave", monomial), factor) if factor > 0 else None
    return None


def in_common_units(context: Context, term: Term) -> Rewriter:
    families: dict[Family, list[Fraction]] = {}
    factorials: list[Term] = []
    powers: list[Term] = []

    def note(part: Term) -> Proof | None:
        if found := member(part):
            families.setdefault(found[0], []).append(found[1])
            return reflexive(part)
        powers.extend([part] if part.op == "**" and part.args[1].op != "num" else [])
        factorials.extend([part] if part.op == "factorial" else [])
        return None

    mapped(term, note)
    units: dict[Family, Fraction] = {}
    for (kind, base), multiples in families.items():
        is_known_at_one = kind == "**" or (kind == "wave" and base.op in ("asin", "atan"))
        unit = common_unit([*multiples, Fraction(1)] if is_known_at_one else multiples)
        if max(multiples) / unit <= _HIGHEST_MULTIPLE[kind] and (kind != "**" or context.show(at_most(ZERO, base))):
            units[kind, base] = unit

    def rewriter(part: Term) -> Proof | None:
        found = member(part)
        if found and found[0] in units:
            return in_unit(context, part, units[found[0]])
        if ("**", part) in units and is_atom(part) and 1 < 1 / units["**", part] <= _HIGHEST_MULTIPLE["**"]:
            return flipped(root_equation(context, part ** units["**", part]))
        if part in powers:
            return _lowered_power(context, part, powers)
        with suppress(DeadEnd):
            return _lowered_factorial(context, part, factorials) if part.op == "factorial" else None
        return None

    return rewriter


def in_unit(context: Context, term: Term, unit: Fraction) -> Proof:
    """A member of a family, in terms of the member for `unit`."""
    found = member(term)
    assert found
    (kind, base), multiple = found
    count = int(multiple / unit)
    if kind == "wave":
        return _multiple_angle(term.op, base, unit, count)
    atom = base**unit if kind == "**" else make("exp", scaled(unit, base))
    target = atom if count == 1 else atom**count
    if term is target:
        return reflexive(term)
    if kind == "**" and unit == 1:
        return _merged(context, term)
    return chained(_merged(context, term), flipped(_merged(context, target)))


def _merged(context: Context, term: Term) -> Proof:
    """A natural power of a root or an exponential, as one atom."""
    if is_atom(term):
        return reflexive(term)
    if term.args[0].op == "**":
        return folded(use("power_of_power", settle=context.require, left=term))
    factor, monomial = unscaled(term.args[0].args[0])
    power, z = term.args[1], ONE if monomial is ONE else placeholder(0)
    exponent = identity(power * scaled(factor, z), scaled(factor * power.value, z), monomial)
    return rewritten(equal(term, make("exp", exponent.right)), use("power_of_exp", left=term), exponent)


def _multiple_angle(op: str, angle: Term, unit: Fraction, count: int) -> Proof:
    whole = make(op, scaled(unit * count, angle))
    if count == 1:
        return reflexive(whole)
    z = ONE if angle is ONE else placeholder(0)
    parts = identity(scaled(unit * count, z), scaled(unit * (count - 1), z) + scaled(unit, z), angle)
    added = chained(congruent(whole, make(op, parts.right), parts), use(f"{op}_of_sum", left=make(op, parts.right)))
    lower = map_atoms(added.right, lambda part: _multiple_angle(part.op, angle, unit, _count_in(part, unit)))
    return chained(added, lower)


def _count_in(wave: Term, unit: Fraction) -> int:
    return int(unscaled(wave.args[0])[0] / unit)


def _literal(term: Term) -> Fraction | None:
    """The value of a rational function that is a constant other than 0."""
    parts = skeleton(term)
    try:
        found = quotients(parts, list(filter(is_atom, parts)))[term]
    except Rejected:
        return None
    if not (found.top.is_constant() and found.bottom.is_constant()) or found.top.is_zero():
        return None
    value = found.top.leading_coefficient() / found.bottom.leading_coefficient()
    return Fraction(int(value.p), int(value.q))


def _lowered_power(context: Context, term: Term, others: list[Term]) -> Proof | None:
    """For a base that may be 0: b**(k*p + j) as (b**p)**k*b**j, where b**p is the lowest such among the others."""
    base, exponent = term.args
    options = []
    for other in others:
        low = other.args[1]
        if other.args[0] is base and other is not term:
            for times in range(1, _HIGHEST_SYMBOLIC_MULTIPLE + 1):
                rest = _literal(exponent - times * low + 1)
                if rest is not None and rest.denominator == 1 and 1 <= rest <= _MOST_FACTORS and times + rest > 2:
                    options.append((times, int(rest) - 1, low))
    for times, extra, low in sorted(options, key=lambda option: option[:2], reverse=True)[:1]:
        with suppress(DeadEnd):
            split = use("power_of_sum", settle=context.require, x=base, p=low * times, q=extra)
            raised = use("power_of_power", settle=context.require, x=base, p=low, q=times)
            same = context.require(equal(exponent, low * times + extra))
            return rewritten(equal(term, raised.left * base**extra), split, raised, same)
    return None


def _lowered_factorial(context: Context, term: Term, others: list[Term]) -> Proof | None:
    """n! as n*(n - 1)*...*m!, for the least m among the others that differs from n by a literal."""
    n, lowest, distance = term.args[0], term.args[0], 0
    plain = signed_total((sign, part) for sign, part in summands(n) if part.op != "num")
    for m in [other.args[0] for other in others] + [ZERO, *([plain] if context.show(at_most(ZERO, plain)) else [])]:
        if is_integer_valued(n - m) and distance < (apart := _literal(n - m) or 0) <= _MOST_FACTORS:
            lowest, distance = m, int(apart)
    if not distance:
        return None
    equation = use("factorial_zero") if lowest is ZERO else reflexive(make("factorial", lowest))
    below = lowest
    for offset in range(1, distance + 1):
        above = n if offset == distance else num(offset) if lowest is ZERO else lowest + offset
        unfolded = use("factorial_step", settle=context.require, n=below)
        same = step("ring", equal(below + 1, above))
        equation = rewritten(equal(make("factorial", above), above * equation.right), unfolded, same, equation)
        below = above
    return equation
