"""The facts of a context in normal form, what they say once inverted, and the bounds that they give."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from checker.kernel.meaning import CORE_RELATIONS, core, is_integer_valued, is_whole
from checker.search.scalar.atoms import form_of, is_final
from checker.search.scalar.context import Context
from checker.search.scalar.inverses import Sides, forwards, inversions
from checker.search.scalar.lemmas import gap_of, to_gap, use, weakened
from checker.search.scalar.normal import Form
from checker.search.scalar.polynomial import NOTHING, Poly, product, scaled
from checker.search.scalar.proof import DeadEnd, Proof, chained, rewritten, step
from checker.search.scalar.ranges import Ranges, propagated, ranges
from checker.terms import ONE, VARIABLE_OPS, ZERO, Term, at_most, equal, less, make


@dataclass(frozen=True)
class NormalFact:
    """0 < p, 0 <= p, 0 == p or 0 != p, where p is `poly` if that is not None, else a product of several."""

    proof: Proof
    poly: Poly | None


@dataclass(frozen=True)
class Bound:
    """`proof` compares a subject with `limit`."""

    limit: Term
    upper: bool
    proof: Proof
    stated: bool = False  # a fact has the subject, or a power of it, alone on one side


def normal_facts(context: Context, about: frozenset[Term]) -> list[NormalFact]:
    """The relations among the facts that have one of these variables."""
    relevant = (proof for fact, proof in context.facts.items() if fact.op in CORE_RELATIONS and fact.variables & about)
    return [each for proof in relevant for each in normalised(context, proof)]


def normalised(context: Context, proof: Proof) -> list[NormalFact]:
    formula = proof.conclusion

    def compute() -> list[NormalFact]:
        if context.parent and formula in context.parent.facts:
            inherited = normalised(context.parent, proof)
            if inherited and inherited[0].poly and is_final(inherited[0].proof.conclusion):
                return inherited
        try:
            return _reduced(context, to_gap(proof)) + _with_integer_gap(context, proof)
        except DeadEnd:
            return []

    return context.once("facts", formula, compute, [])


def _with_integer_gap(context: Context, proof: Proof) -> list[NormalFact]:
    """a + 1 <= b from a < b, for integers that are not so by their form alone, such as 2**k."""
    sides = proof.conclusion.args
    if (
        proof.conclusion.op != "<"
        or all(map(is_integer_valued, sides))
        or any(x.op == "real" for x in proof.conclusion.variables)
    ):
        return []
    whole = [context.show(is_whole(side)) for side in sides]
    if not (whole[0] and whole[1]):
        return []
    gap = use("integer_gap", rewritten(less(whole[0].left, whole[1].left), proof, whole[0], whole[1]))
    return _reduced(context, to_gap(rewritten(at_most(sides[0] + 1, sides[1]), gap, whole[0], whole[1])))


def _reduced(context: Context, proof: Proof) -> list[NormalFact]:
    """Divide a relation with 0 by the factors that are plainly positive."""
    op, form = proof.conclusion.op, form_of(context, proof.right)
    if not form.factors:
        return [NormalFact(rewritten(make(op, ZERO, form.term), proof, form.equation), None)]
    main = max(form.factors, key=lambda pair: (pair[1] > 0, pair[0].term.size))[0]
    others = [pair for pair in form.factors if pair[0] is not main]
    positive = [pair for pair in others if context.show(less(ZERO, pair[0].term))]
    if len(positive) < len(others) and context.show(less(ZERO, main.term)):
        positive += [pair for pair in form.factors if pair[0] is main]
    rest = [pair for pair in form.factors if pair not in positive]
    poly = rest[0][0] if len(rest) == 1 and abs(rest[0][1]) == 1 else None
    if poly and rest[0][1] < 0:  # the sign of 1/p is that of p
        positive, rest = [*positive, (poly, -2)], [(poly, 1)]
    poly = -poly if poly and form.constant < 0 else poly
    left = poly.term if poly else product((each.term, power) for each, power in rest)
    left = -left if not poly and form.constant < 0 else left
    scale = scaled(abs(form.constant), product((each.term, power) for each, power in positive))
    split = rewritten(make(op, ZERO, scale * left), proof, chained(form.equation, form.rearranged(scale * left)))
    facts = [NormalFact(use(f"0 {op} a*b; 0 < a |- 0 {op} b", split, settle=context.require), poly)]
    if op in ("<", "!=") and not poly:
        facts += [_nonzero_factor(each, facts[0].proof, form) for each, _ in rest]
    return facts


def _nonzero_factor(factor: Poly, whole: Proof, form: Form) -> NormalFact:
    inverse = step("ring", equal(factor.term * (ONE / factor.term), ONE), *form.nonzero, whole)
    return NormalFact(use("a*b == 1 |- 0 != a", inverse), factor)


def implied_facts(context: Context, about: frozenset[Term]) -> list[NormalFact]:
    """The normal facts, each followed by what it says after taking logarithms, exponentials or powers."""
    return [each for fact in normal_facts(context, about) for each in (fact, *_inverted(context, fact, 2))]


def _inverted(context: Context, fact: NormalFact, depth: int) -> list[NormalFact]:
    def compute() -> list[NormalFact]:
        found: list[NormalFact] = []
        op = fact.proof.conclusion.op
        for sides in inversions(context, fact.poly) if fact.poly and op != "!=" else ():
            with suppress(DeadEnd):
                found += _reduced(context, to_gap(_forwards(context, fact.proof, sides)))
        deeper = [each for new in found[:2] for each in _inverted(context, new, depth - 1)]
        return found + [each for each in deeper if each.poly != fact.poly]

    return context.once("inverted", (fact.proof.conclusion, depth), compute, []) if depth else []


def _forwards(context: Context, proof: Proof, sides: Sides) -> Proof:
    op = proof.conclusion.op
    return forwards(sides.function, sides.from_polynomial(op, proof), context.require)


def bounds(context: Context, subject: Term) -> list[Bound]:
    """What the facts compare a term with. A variable or an atom is also solved for."""

    def compute() -> list[Bound]:
        found: dict[tuple[Term, bool], Bound] = {}
        for bound in _bounds(context, subject):
            key = bound.limit, bound.upper
            if key not in found or (bound.proof.conclusion.op == "<" and found[key].proof.conclusion.op != "<"):
                found[key] = bound
        return list(found.values())

    return context.once("bounds", subject, compute, [])


def _bounds(context: Context, subject: Term) -> Iterator[Bound]:
    direct = set()
    for formula, proof in context.facts.items():
        if formula.op in ("<", "<=") and subject in formula.args:
            upper = formula.args[0] is subject
            limit = formula.args[upper]
            if subject.op not in VARIABLE_OPS or subject not in limit.variables:
                direct.update(normalised(context, proof))
                yield Bound(limit, upper, proof, stated=True)
        for upper in (False, True) if formula.op == "<=" else ():
            power, other = formula.args if upper else formula.args[::-1]
            if power.op == "**" and power.args[0] is subject and not subject.variables & other.variables:
                with suppress(DeadEnd):
                    yield _by_root(context, proof, power, upper)
    for fact in implied_facts(context, subject.variables):
        if fact.poly and fact not in direct and fact.proof.conclusion.op in ("<", "<=") and subject in fact.poly.atoms:
            with suppress(DeadEnd):
                yield _solved(context, fact.proof, fact.poly, subject)


def _by_root(context: Context, proof: Proof, power: Term, upper: bool) -> Bound:
    """From a bound on x**p, one on x."""
    x, inverse = power.args[0], core(ONE / power.args[1])
    roots = forwards(inverse, proof, context.require)
    limit = roots.right if upper else roots.left
    wanted = at_most(x, limit) if upper else at_most(limit, x)
    return Bound(limit, upper, rewritten(wanted, roots, context.require(equal(power**inverse, x))), stated=True)


def linear_parts(poly: Poly, subject: Term) -> tuple[Poly, Poly]:
    """The polynomial as slope*subject + rest."""
    parts = poly.coefficients(subject)
    hidden = subject.op in VARIABLE_OPS and any(subject in atom.variables for atom in poly.atoms if atom is not subject)
    if max(parts) != 1 or hidden:
        raise DeadEnd
    return parts[1], parts.get(0, NOTHING)


def quotient(top: Poly, bottom: Poly) -> Term:
    if bottom.atoms:
        return top.term / bottom.term if top.monomials else ZERO
    return top.times(1 / bottom.monomials[0][0]).term


def _solved(context: Context, proof: Proof, poly: Poly, subject: Term) -> Bound:
    op = proof.conclusion.op
    slope, rest = linear_parts(poly, subject)
    upper = context.sign(slope.term) < 0
    slope, rest = (-slope, rest) if upper else (slope, -rest)
    positive, limit = context.require(less(ZERO, slope.term)), quotient(rest, slope)
    spread = slope.term * (limit - subject if upper else subject - limit)
    moved = rewritten(make(op, ZERO, spread), proof, step("ring", equal(proof.right, spread), positive))
    return Bound(limit, upper, use(f"0 {op} c*(b - a); 0 < c |- a {op} b", moved, positive))


def solved_ranges(context: Context, about: Term) -> Ranges:
    """As `ranges`, with all that can be solved for the variables of a term."""
    names = tuple(x for x in context.variables if x in about.variables)

    def compute() -> Ranges:
        found = [bound.proof for x in names for bound in bounds(context, x)]
        signs = [context.show(less(ZERO, x)) for x in names if (x, False) not in ranges(context)]
        return propagated([*found, *filter(None, signs)], ranges(context))

    return context.once("solved ranges", names, compute, {})


def _signs_as_written(context: Context, poly: Poly) -> Iterator[NormalFact]:
    """What the signs of arguments of roots and logarithms say, where they have this polynomial as a factor."""
    holder: Context | None = context
    while holder:
        for argument in list(holder.memo("arguments")):
            form = holder.memo("forms").get(argument)
            if form and argument.variables <= set(context.variables) and any(each == poly for each, _ in form.factors):
                sign = context.show(less(ZERO, argument)) or context.show(at_most(ZERO, argument))
                yield from normalised(context, sign) if sign else ()
        holder = holder.parent


def sign_from_facts(context: Context, formula: Term) -> Proof | None:
    """0 < p or 0 <= p for an irreducible p, where a fact says so."""
    op, term = formula.op, gap_of(formula)
    poly = context.memo("polynomials").get(term)
    apart = None
    if not poly:
        return None
    for fact in chain(normal_facts(context, term.variables), _signs_as_written(context, poly)):
        own = fact.proof.conclusion.op
        if not fact.poly or len(fact.poly.monomials) != len(poly.monomials) or not (ratio := poly.ratio_to(fact.poly)):
            continue
        if ratio > 0 and own in ("<", op):
            same = step("ring", equal(term, scaled(ratio, fact.proof.right)))
            return (
                step("arithmetic", formula, fact.proof, same)
                if term is not fact.proof.right
                else weakened(fact.proof, op)
            )
        if own == "!=" and op == "<":
            apart = fact.proof
    if apart and (weak := context.show(make("<=", ZERO, term))):
        inverse = step("ring", equal(term * (ONE / term), ONE), apart)
        return use("0 <= a; a*b == 1 |- 0 < a", weak, inverse)
    return None
