"""What needs no search: side conditions, and goals that fall to signs, intervals or the normal form."""

from contextlib import suppress

from checker.kernel.meaning import defined, is_integer_valued
from checker.kernel.rules import follows
from checker.search.scalar.atoms import form_of
from checker.search.scalar.context import Context
from checker.search.scalar.facts import normal_facts, sign_from_facts
from checker.search.scalar.inverses import inversions
from checker.search.scalar.lemmas import Settle, from_gap, gap_of, transitive, use, weakened
from checker.search.scalar.polynomial import Poly
from checker.search.scalar.proof import DeadEnd, Proof, assumed, flipped, rewritten, step
from checker.search.scalar.ranges import evaluated, ranges
from checker.search.scalar.solver import SLIGHT, by_arithmetic, in_facts, is_algebraic
from checker.terms import ONE, VARIABLE_OPS, ZERO, Term, at_most, conjuncts, equal, less, make, unequal
from checker.terms.domains import is_natural_literal

_DEEPEST = 14  # normal forms needed for one another
_NONZERO = {"*": ["a != 0; b != 0 |- a*b != 0"], "/": ["a != 0; b != 0 |- a/b != 0"], "neg": ["a != 0 |- -a != 0"]}
# Rows that give a term's sign from those of its arguments; ~ stands for the relation that is wanted.
_POSITIVE = {
    "+": ["0 ~ a; 0 <= b |- 0 ~ a + b", "0 <= a; 0 ~ b |- 0 ~ a + b"],
    "*": ["0 ~ a; 0 ~ b |- 0 ~ a*b", "a ~ 0; b ~ 0 |- 0 ~ a*b"],
    "/": ["0 ~ a; 0 < b |- 0 ~ a/b", "a ~ 0; b < 0 |- 0 ~ a/b"],
    "Min": ["0 ~ a; 0 ~ b |- 0 ~ Min(a, b)"],
    "Max": ["0 ~ a |- 0 ~ Max(a, b)", "0 ~ b |- 0 ~ Max(a, b)"],
    "Abs": ["a != 0 |- 0 ~ Abs(a)"],
    "exp": ["exp_positive"],
    "**": ["power_nonnegative", "power_positive"],
    "sin": ["sin_nonnegative", "sin_positive"],
    "cos": ["cos_nonnegative", "cos_positive"],
    "floor": ["floor_positive"],
    "factorial": ["factorial_positive"],
    "binomial": ["binomial_nonnegative"],
}


def routine(context: Context, formula: Term) -> Proof | None:
    attempts = context.memo("attempts")
    if formula in attempts:
        return None
    if follows(formula, ()):
        return step("logic", formula)
    attempts[formula] = None  # also stops a formula from being needed for its own proof
    context.search.seconds_left()
    with suppress(DeadEnd):
        if not formula.variables or context.plausible(formula):
            proof = context.proved[formula] = _by_kind(context, formula)
            return proof
    return None


def _by_kind(context: Context, formula: Term) -> Proof:
    match formula.op:
        case "and":
            return step("logic", formula, *[context.require(part) for part in formula.args])
        case "or":
            for part in formula.args:
                if proof := context.show(part):
                    return step("logic", formula, proof)
            raise DeadEnd
        case "!=":
            return _apart(context, formula)
        case "==":
            return _equal(context, formula)
    return _ordered(context, formula)


def _apart(context: Context, formula: Term) -> Proof:
    left, right = formula.args
    for row in ("b < a |- a != b", "a < b |- a != b", *(_NONZERO.get(left.op, ()) if right is ZERO else ())):
        with suppress(DeadEnd):
            return use(row, settle=context.require, goal=formula)
    if right is ZERO and left.op == "**" and is_natural_literal(left.args[1]) and left.args[1].value <= 24:
        return use(f"a != 0 |- a**{left.args[1]} != 0", settle=context.require, goal=formula)
    if right is not ZERO:
        return use("a - b != 0 |- a != b", settle=context.require, goal=formula)
    form = form_of(context, left)
    if not form.constant:
        raise DeadEnd
    apart = [_factor_apart(context, poly, poly.term is left) for poly, power in form.factors if power > 0]
    inverse = step("ring", equal(form.term * (ONE / form.term), ONE), *form.nonzero, *apart)
    return rewritten(formula, use("a*b == 1 |- a != 0", inverse), form.equation)


def _factor_apart(context: Context, poly: Poly, is_goal: bool) -> Proof:
    for fact in normal_facts(context, poly.term.variables):
        if fact.poly and fact.proof.conclusion.op in ("<", "!=") and poly.ratio_to(fact.poly):
            return fact.proof
    formula = unequal(poly.term, ZERO)
    if poly.term.op == "log":
        with suppress(DeadEnd):
            return use("log_nonzero", settle=context.require, goal=formula)
    return by_arithmetic(context, formula, SLIGHT) if is_goal else context.require(formula)


def _equal(context: Context, formula: Term) -> Proof:
    left, right = formula.args
    if left.op == "floor" and left.args[0] is right:
        return _integrality(context, right)
    form = form_of(context, gap_of(formula))
    if form.constant:
        raise DeadEnd
    return from_gap(formula, flipped(form.equation))


def _integrality(context: Context, term: Term) -> Proof:
    """floor(term) == term."""
    if is_integer_valued(term):
        return use("floor_of_integer", n=term)
    if term.op in ("**", "factorial", "binomial", "+", "-", "*", "neg"):
        with suppress(DeadEnd):
            parts = [context.require(equal(make("floor", arg), arg)) for arg in term.args]
            plain = make(term.op, *[arg if is_integer_valued(arg) else make("floor", arg) for arg in term.args])
            row = {"**": "integer_power", "factorial": "integer_factorial", "binomial": "integer_binomial"}
            proof = use(row.get(term.op, "floor_of_integer"), settle=context.require, right=plain)
            return rewritten(equal(make("floor", term), term), proof, *parts)
    form = form_of(context, term)
    return rewritten(equal(make("floor", term), term), use("floor_of_integer", n=form.term), form.equation)


def _ordered(context: Context, formula: Term) -> Proof:
    op, (left, right) = formula.op, formula.args
    if op == "<=" and (stronger := context.known(less(left, right)) or context.known(equal(left, right))):
        return weakened(stronger, op)
    if formula.size < 600 and (proof := evaluated(formula, ranges(context))):
        return proof
    if left is ZERO:
        with suppress(DeadEnd):
            return sign_by_structure(formula, context.require)
        symbolic = right.op == "**" and right.args[1].op != "num"
        if op == "<=" and symbolic and (has_value := context.known(conjuncts(defined(right))[-1])):
            with suppress(DeadEnd):
                return _sign_of_power(context, right, has_value)
    elif right is ZERO and left.op == "neg":
        return use(f"0 {op} a |- -a {op} 0", settle=context.require, goal=formula)
    if proof := _through_a_bound(context, formula):
        return proof
    nesting = context.memo("nesting")
    if len(nesting) > _DEEPEST:
        raise DeadEnd
    nesting[formula] = None
    try:
        return from_gap(formula, _by_normal_form(context, make(op, ZERO, gap_of(formula))))
    finally:
        del nesting[formula]


def _sign_of_power(context: Context, power: Term, has_value: Proof) -> Proof:
    """Whatever its exponent, a power of a base that is not negative is not negative if it has a value."""
    base, exponent = power.args
    sign, cases = context.require(at_most(ZERO, base)), (less(ZERO, base), at_most(ZERO, exponent))
    positive = weakened(use("power_positive", assumed(cases[0]), right=power), "<=")
    natural = use("power_nonnegative", sign, assumed(cases[1]))
    return step("cases", natural.conclusion, step("arithmetic", make("or", *cases), sign, has_value), positive, natural)


def _through_a_bound(context: Context, formula: Term) -> Proof | None:
    """Compare a variable with a literal by way of a fact that compares it with something else."""
    below = formula.args[0].op == "num"
    literal, x = formula.args if below else formula.args[::-1]
    for fact, proof in context.facts.items() if literal.op == "num" and x.op in VARIABLE_OPS else ():
        if fact.op in ("<", "<=") and fact.args[below] is x and (other := fact.args[not below]).op != "num":
            op = "<=" if fact.op == "<" else formula.op
            if link := context.show(make(op, *((literal, other) if below else (other, literal)))):
                return weakened(transitive(link, proof) if below else transitive(proof, link), formula.op)
    return None


def sign_by_structure(formula: Term, settle: Settle) -> Proof:
    """0 < t or 0 <= t, from the signs of the arguments of t."""
    op, term = formula.op, formula.args[1]
    rows = [row.replace("~", op) for row in _POSITIVE.get(term.op, ())]
    if term.op == "Abs" and op == "<=":
        rows = ["|- 0 <= Abs(a)"]
    elif term.op == "**" and is_natural_literal(power := term.args[1]) and power.value <= 24 and power.value % 2 == 0:
        rows = [f"|- 0 <= a**{power}" if op == "<=" else f"a != 0 |- 0 < a**{power}"]
    elif term.op == "log":
        grown = use(f"log_{'increasing' if op == '<' else 'monotone'}", settle=settle, x=ONE, y=term.args[0])
        return rewritten(formula, grown, use("log_one"))
    for row in rows:
        with suppress(DeadEnd):
            if op == "<=" or "nonnegative" not in row:
                return weakened(use(row, settle=settle, right=term), op)
    raise DeadEnd


def _by_normal_form(context: Context, formula: Term) -> Proof:
    op, term = formula.op, formula.args[1]
    form = form_of(context, term)
    if form.term is not term:
        with suppress(DeadEnd):
            return rewritten(formula, context.require(make(op, ZERO, form.term)), form.equation)
    poly = context.memo("polynomials").get(term)
    if not poly:
        raise DeadEnd
    if proof := sign_from_facts(context, formula) or evaluated(formula, ranges(context)):
        return proof
    if len(poly.monomials) <= 2 or all(atom.op == "log" for atom in poly.atoms):
        for sides in inversions(context, poly):
            with suppress(DeadEnd):
                return sides.backwards(op, context.require)
    if is_algebraic(poly) or (poly.degree <= 2 and len(poly.monomials) <= 3 and in_facts(context, poly)):
        return by_arithmetic(context, formula, SLIGHT)
    raise DeadEnd
