"""Rewriting functions of normal forms into normal atoms.

Logarithms of products become sums, exponentials of sums become products, and a positive base with a symbolic
exponent becomes an exponential. What is left is `log` or a root of an irreducible polynomial, `exp` of a
monomial, and the functions about which nothing is known.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast

from checker.kernel.meaning import is_integer_valued
from checker.kernel.scalar.ring import is_atom, skeleton
from checker.search.scalar.context import Context
from checker.search.scalar.lemmas import identity, placeholder, use
from checker.search.scalar.normal import Form, carried, divisor_facts, factored, folded, map_atoms, root_index
from checker.search.scalar.polynomial import unscaled
from checker.search.scalar.proof import DeadEnd, Proof, chained, congruent, flipped, reflexive, rewritten, step
from checker.search.scalar.shapes import as_product, as_sum
from checker.search.scalar.units import in_common_units
from checker.terms import PI, ZERO, Term, at_most, equal, less, make, num, rebuild, subterms, unequal

_PIECEWISE = {
    "Abs": ("0 <= a |- Abs(a) == a", "a <= 0 |- Abs(a) == -a"),
    "Min": ("a <= b |- Min(a, b) == a", "b <= a |- Min(a, b) == b"),
    "Max": ("a <= b |- Max(a, b) == b", "b <= a |- Max(a, b) == a"),
}
_WAVE_ROWS = {"sin": ("zero", "odd", "of_sum"), "cos": ("zero", "even", "of_sum")}
_NAMED_ANGLES = {Fraction(1, 2): "half", Fraction(1, 4): "quarter", Fraction(1, 6): "sixth"}
_NAMED_ARCSINES = [Fraction(twelfths, 12) for twelfths in (0, 2, 3, 4, 6, -2, -3, -4, -6)]  # over pi
_SPECIAL_VALUES = {
    "floor": ("floor_of_integer",),
    "sin": ("sin_zero",),
    "cos": ("cos_zero",),
    "atan": ("atan_zero", "atan_one"),
    "factorial": ("factorial_zero",),
}


def normal_form(context: Context, term: Term) -> Form | None:
    """None if the term is too large, or a divisor is not plainly nonzero."""

    def compute() -> Form | None:
        try:
            return _normal_form(context, term)
        except DeadEnd:
            return None

    return context.once("forms", term, compute, None)


def form_of(context: Context, term: Term) -> Form:
    """As `normal_form`, for a move that cannot do without it."""
    if form := normal_form(context, term):
        return form
    raise DeadEnd


def _normal_form(context: Context, term: Term) -> Form:
    context.search.seconds_left()
    divisors = [part.args[1] for part in skeleton(term) if part.op == "/"]
    known = [fact for each in divisors if (fact := context.known(unequal(each, ZERO)))]
    expanded, known = carried(known, term, lambda part: _expanded(context, part) if is_atom(part) else None)
    nonzero = divisor_facts(context, expanded.right, known)
    united, nonzero = carried(nonzero, expanded.right, in_common_units(context, expanded.right))
    if united.right is not expanded.right:  # undoing a root may bring its base's divisors into the open
        nonzero = divisor_facts(context, united.right, nonzero)
    form = factored(context, chained(expanded, united), nonzero)
    present = {atom for poly, _ in form.factors for atom in poly.atoms}
    undone = any(0 < root_index(poly.term) <= abs(power) for poly, power in form.factors)
    # A multiple angle may have been taken apart into sines of an arcsine, which can be worked out.
    undone |= any(atom.op in _WAVE_ROWS and atom.args[0].op in ("asin", "atan") for atom in present)
    # Lowering a power of one root may have brought in the base of another.
    if form.term is not term and (undone or any(root_index(atom) and atom.args[0] in present for atom in present)):
        again = normal_form(context, form.term)
        return replace(again, equation=chained(form.equation, again.equation)) if again else form
    return form


def _expanded(context: Context, atom: Term) -> Proof:
    def compute() -> Proof | None:
        inherited = context.inherited("atoms", atom)
        if inherited and is_final(inherited.right):
            return cast(Proof, inherited)
        try:
            return _EXPANSIONS.get(atom.op, _expand_other)(context, atom)
        except DeadEnd:
            return reflexive(atom)

    return (atom.args and context.once("atoms", atom, compute, None)) or reflexive(atom)


def is_final(term: Term) -> bool:
    """Whether more facts could not take a normal term any further apart."""
    for part in subterms(term):
        if part.op in ("Abs", "Min", "Max", "binomial", "floor") or (part.op == "**" and part.args[1].op != "num"):
            return False
        if part.op in ("log", "**") and is_atom(part) and part.args[0].op in ("*", "/", "**", "neg"):
            return False
    return True


def _first_fit(context: Context, term: Term, *rows: str) -> Proof | None:
    for row in rows:
        with suppress(DeadEnd):
            return use(row, settle=context.require, left=term)
    return None


def _then(equation: Proof, finish: Callable[[Term], Proof]) -> Proof:
    return chained(equation, map_atoms(equation.right, finish))


def _then_expanded(context: Context, equation: Proof) -> Proof:
    return _then(equation, lambda part: _expanded(context, part))


def _with_argument(atom: Term, equation: Proof) -> Proof:
    return congruent(atom, rebuild(atom, [equation.right, *atom.args[1:]]), equation)


def _argument_form(context: Context, term: Term) -> Form:
    """The normal form of what stands under a root or a logarithm. Its sign may be plain only as it is written."""
    form = form_of(context, term)
    if form.term is not term and any(len(poly.monomials) > 1 for poly, _ in form.factors):
        context.memo("arguments")[term] = None
    return form


def _with_normal_arguments(context: Context, atom: Term) -> Proof:
    equations = [_argument_form(context, arg).equation for arg in atom.args]
    return congruent(atom, rebuild(atom, [each.right for each in equations]), *equations)


def _expand_other(context: Context, atom: Term) -> Proof:
    if equation := _first_fit(context, atom, *_PIECEWISE.get(atom.op, ()), "binomial_inside", "binomial_outside"):
        return _then_expanded(context, equation)
    normal = _with_normal_arguments(context, atom)
    if atom.op == "factorial":  # as a sum, so that a literal can be split off
        normal = _with_argument(atom, as_sum(form_of(context, atom.args[0])))
    inner = normal.right.args[0]
    if atom.op == "floor" and inner.op == "num":
        whole = num(inner.value.numerator // inner.value.denominator)
        bounds = use("floor_bounds", x=inner)
        return chained(normal, step("arithmetic", equal(normal.right, whole), bounds, detail="integers"))
    if atom.op == "floor" and is_integer_valued(atom.args[0]):
        return _then_expanded(context, use("floor_of_integer", left=atom))
    if atom.op == "atan" and form_of(context, inner).constant < 0:
        turned = form_of(context, -inner).term
        odd = rewritten(
            equal(normal.right, -make("atan", turned)),
            use("atan_odd", x=turned),
            context.require(equal(inner, -turned)),
        )
        special = _first_fit(context, odd.right.args[0], "atan_one")
        return chained(normal, odd, *([congruent(odd.right, -special.right, special)] if special else []))
    if atom.op == "Abs" and (form := form_of(context, atom.args[0])).factors:
        return chained(normal, _split_abs(context, form.term))
    special = _first_fit(context, normal.right, *_SPECIAL_VALUES.get(atom.op, ()))
    return chained(normal, special) if special else normal


def _split_abs(context: Context, term: Term) -> Proof:
    atom = make("Abs", term)
    if equation := _first_fit(context, atom, *_PIECEWISE["Abs"]):
        return equation
    rows = ("|- Abs(a*b) == Abs(a)*Abs(b)", "b != 0 |- Abs(a/b) == Abs(a)/Abs(b)", "|- Abs(-a) == Abs(a)")
    if equation := _first_fit(context, atom, *rows):
        return _then(equation, lambda part: _split_abs(context, part.args[0]))
    return reflexive(atom)


def _expand_log(context: Context, atom: Term) -> Proof:
    def split(part: Term) -> Proof:
        if part.op != "log":
            return reflexive(part)
        if equation := _first_fit(context, part, "log_one", "log_of_exp"):
            return equation
        if equation := _first_fit(context, part, "log_of_power"):
            inner = split(equation.right.args[1])
            return chained(equation, congruent(equation.right, equation.right.args[0] * inner.right, inner))
        equation = _first_fit(context, part, "log_of_product", "log_of_quotient")
        return _then(equation, split) if equation else reflexive(part)

    inner = atom.args[0]
    if inner.op in ("*", "/", "**", "exp") and inner.variables:  # no need to multiply out what is about to be split
        rows = ("log_of_exp", "log_of_product", "log_of_quotient", "log_of_power")
        if equation := _first_fit(context, atom, *rows):
            return _then_expanded(context, equation)
    whole = _with_argument(atom, as_product(_argument_form(context, inner)))
    return chained(whole, split(whole.right))


def _expand_exp(context: Context, atom: Term) -> Proof:
    def split(part: Term) -> Proof:
        if equation := _first_fit(context, part, "exp_zero", "exp_of_sum", "exp_of_difference", "exp_of_negation"):
            return _then(equation, split)
        factor, monomial = unscaled(part.args[0])
        if monomial.op != "log" or not (positive := context.show(less(ZERO, base := monomial.args[0]))):
            return reflexive(part)
        if factor == 1:
            return use("exp_of_log", positive)
        return _then_expanded(context, flipped(use("power_as_exp", positive, x=base, p=factor)))

    whole = _with_argument(atom, as_sum(form_of(context, atom.args[0])))
    return chained(whole, split(whole.right))


def _expand_power(context: Context, atom: Term) -> Proof:
    base, exponent = atom.args
    if exponent.op != "num":
        form = form_of(context, exponent)
        if not form.factors:
            return _then_expanded(context, congruent(atom, base**form.term, form.equation))
        if equation := _first_fit(context, atom, "power_of_one", "power_as_exp"):
            return _then_expanded(context, equation)
        if base is not num(-1) and (equation := _first_fit(context, atom, "power_of_negative")):
            return _then_expanded(context, equation)
        if equation := _first_fit(context, atom, "power_of_product", "power_of_quotient", "power_of_power"):
            return _then_expanded(context, equation)
        if is_integer_valued(exponent) and (equation := _split_natural_power(context, atom)):
            return _then_expanded(context, equation)
    if exponent.op != "num" or exponent.value.denominator == 1:
        normal = _with_normal_arguments(context, atom)
        vanishing = _first_fit(context, normal.right, "power_of_zero", "power_of_one")
        if not vanishing and exponent.op != "num" and normal.right.args[0].op in ("*", "/", "**"):
            return chained(normal, _expanded(context, normal.right))
        return chained(normal, vanishing) if vanishing else normal
    if exponent.value < 0:
        size = num(-exponent.value)
        inverse = use("power_negated", settle=context.require, x=base, p=size)
        literal = step("ring", equal(-size, exponent))
        return _then_expanded(context, rewritten(equal(atom, inverse.right), inverse, literal))
    whole = _with_argument(atom, as_product(_argument_form(context, base)))
    return chained(whole, _split_root(context, whole.right))


def _split_natural_power(context: Context, atom: Term) -> Proof | None:
    """A natural exponent obeys the laws of powers whatever the sign of the base, so no cases are needed."""
    base, exponent = atom.args
    if context.show(at_most(ZERO, base)) and base.op not in ("*", "/", "**"):
        return None
    rows = ["natural_power_of_product", "natural_power_of_quotient"]
    rows += ["natural_power_of_power"] if base.op == "**" and base.args[1].op == "num" else []
    if equation := _first_fit(context, atom, *rows):
        return equation
    if base.op == "neg" and (factors := as_product(form_of(context, base))).right.op == "*":
        return _with_argument(atom, factors)
    spread = as_sum(form_of(context, exponent))
    moved = congruent(atom, base**spread.right, spread)
    is_multiple = spread.right.op == "*" and spread.right.args[0].op == "num"
    if is_multiple and base is num(-1):  # its parity tells more
        return None
    equation = _first_fit(context, moved.right, "natural_power_of_multiple" if is_multiple else "natural_power_of_sum")
    return chained(moved, equation) if equation else None


def _split_root(context: Context, root: Term) -> Proof:
    """A positive literal power of a normal form."""
    base = root.args[0]
    if equation := _first_fit(context, root, "power_of_zero", "power_of_one", "power_of_exp"):
        return _then_expanded(context, equation)
    if equation := _first_fit(context, root, "power_of_product", "power_of_quotient"):
        return _then(equation, lambda part: _split_root(context, part))
    if base.op == "**" and base.args[1].op != "num" and (equation := _first_fit(context, root, "power_of_power")):
        return _then_expanded(context, equation)
    if base.op != "**" or base.args[1].op != "num" or base.args[1].value < 0:
        return reflexive(root)
    inner, power = base.args
    if context.show(at_most(ZERO, inner)):
        merged = folded(use("power_of_power", settle=context.require, left=root))
        return chained(merged, _split_root(context, merged.right)) if is_atom(merged.right) else merged
    if power.value.denominator != 1 or power.value.numerator % 2 or power.value > 24:
        return reflexive(root)
    even = _with_argument(root, use(f"|- a**{power.value} == Abs(a)**{power.value}", left=base))
    return chained(even, _split_root(context, even.right))


def _expand_wave(context: Context, atom: Term) -> Proof:
    def split(part: Term) -> Proof:
        inner = part.args[0]
        if inner.op == "-":
            a, b = placeholder(0), placeholder(1)
            moved = _with_argument(part, identity(a - b, a + -b, *inner.args))
            return chained(moved, split(moved.right))
        if equation := _first_fit(context, part, *(f"{part.op}_{row}" for row in _WAVE_ROWS[part.op])):
            return _then(equation, split)
        known = _first_fit(context, part, f"{part.op}_of_asin", f"{part.op}_of_atan")
        known = known or _at_multiple_of_pi(context, part)
        return _then_expanded(context, known) if known else reflexive(part)

    whole = _with_argument(atom, as_sum(form_of(context, atom.args[0])))
    return chained(whole, split(whole.right))


def _at_multiple_of_pi(context: Context, atom: Term) -> Proof | None:
    turns = normal_form(context, atom.args[0] / PI) if PI in skeleton(atom.args[0]) else None
    if turns and is_integer_valued(turns.term):
        value = use(f"{atom.op}_period", n=turns.term)
    elif turns and turns.term.op == "num" and turns.term.value in _NAMED_ANGLES:
        value = use(f"{atom.op}_{_NAMED_ANGLES[turns.term.value]}_pi")
    elif turns and turns.term.op == "num" and 0 < turns.term.value < 4 and turns.term.value.denominator in (2, 3, 4, 6):
        half_turns = Fraction(math.floor(2 * turns.term.value), 2)
        first = half_turns if 0 < half_turns < turns.term.value else Fraction(1, 2 if half_turns else 6)
        value = use(f"{atom.op}_of_sum", x=first * PI, y=(turns.term.value - first) * PI)
    else:
        return None
    angle = context.require(equal(atom.args[0], value.left.args[0]))
    return rewritten(equal(atom, value.right), value, angle)


def _expand_asin(context: Context, atom: Term) -> Proof:
    if equation := _first_fit(context, atom, "asin_of_sin", "asin_of_cos"):
        return _then_expanded(context, equation)
    normal = _with_normal_arguments(context, atom)
    inner = normal.right.args[0]
    for turns in () if inner.variables else _NAMED_ARCSINES:
        if sine := context.show(equal(inner, make("sin", turns * PI))):
            angle = use("asin_of_sin", settle=context.require, x=turns * PI)
            return chained(normal, rewritten(equal(normal.right, angle.right), angle, sine))
    if form_of(context, inner).constant >= 0:
        return normal
    turned = form_of(context, -inner).term
    odd = use("asin_odd", settle=context.require, x=turned)
    return chained(normal, rewritten(equal(normal.right, odd.right), odd, context.require(equal(inner, -turned))))


_EXPANSIONS: dict[str, Callable[[Context, Term], Proof]] = {
    "log": _expand_log,
    "exp": _expand_exp,
    "**": _expand_power,
    "sin": _expand_wave,
    "cos": _expand_wave,
    "asin": _expand_asin,
}
