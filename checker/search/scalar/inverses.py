"""Splitting a polynomial into two sides, and applying an increasing function to both to undo an atom."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from checker.search.scalar.context import Context
from checker.search.scalar.functions import TRIGONOMETRIC
from checker.search.scalar.lemmas import Settle, use, use_with
from checker.search.scalar.normal import root_index
from checker.search.scalar.polynomial import Poly, product, scaled, signed_total
from checker.search.scalar.proof import Proof, assumed, congruent, rewritten, step
from checker.terms import ONE, ZERO, Term, equal, less, make, num

_LARGEST_WEIGHT = 60  # of a logarithm that is merged with others
Function = str | Term  # "log", "exp", or the exponent of a power


@dataclass(frozen=True)
class Sides:
    """The polynomial is scale*(large - small) for a positive scale."""

    poly: Poly
    small: Term
    large: Term
    function: Function
    scale: Proof | None = None  # that the scale is positive; None if it is 1

    def backwards(self, op: str, settle: Settle) -> Proof:
        return self.to_polynomial(backwards(self.function, make(op, self.small, self.large), settle))

    def _equation(self) -> Proof:
        gap = self.large - self.small
        if not self.scale:
            return step("ring", equal(self.poly.term, ONE * gap))
        return step("ring", equal(self.poly.term, self.scale.right * gap), self.scale)

    def _positive_scale(self) -> Proof:
        return self.scale or step("logic", less(ZERO, ONE))

    def from_polynomial(self, op: str, proof: Proof) -> Proof:
        """small op large, from 0 op poly."""
        equation = self._equation()
        moved = rewritten(make(op, ZERO, equation.right), proof, equation)
        return use(f"0 {op} c*(b - a); 0 < c |- a {op} b", moved, self._positive_scale())

    def to_polynomial(self, proof: Proof) -> Proof:
        op = proof.conclusion.op
        spread = use(f"a {op} b; 0 < c |- 0 {op} c*(b - a)", proof, self._positive_scale())
        return rewritten(make(op, ZERO, self.poly.term), spread, self._equation())


def image(function: Function, side: Term) -> Term:
    return make(function, side) if isinstance(function, str) else side**function


def forwards(function: Function, proof: Proof, settle: Settle) -> Proof:
    """From a relation between two sides, the same one between their images."""
    left, right = image(function, proof.left), image(function, proof.right)
    if proof.conclusion.op == "==":
        if function == "log":
            settle(less(ZERO, proof.left))  # only the logarithm of a positive side can be split
        return congruent(left, right, proof)
    name = function if isinstance(function, str) else "power"
    row = f"{name}_{'increasing' if proof.conclusion.op == '<' else 'monotone'}"
    return use_with(row, proof, int(name != "exp"), settle, left, right)


def backwards(function: Function, relation: Term, settle: Settle) -> Proof:
    """A relation, from the same one between the images: were it otherwise, they would be the other way round."""
    small, large = relation.args
    images = settle(make(relation.op, image(function, small), image(function, large)))
    if relation.op != "==":
        return _reflected(function, images, small, large, settle)
    below = _reflected(function, use("a == b |- a <= b", images), small, large, settle)
    above = _reflected(function, use("a == b |- b <= a", images), large, small, settle)
    return use("a <= b; b <= a |- a == b", below, above)


def _reflected(function: Function, images: Proof, small: Term, large: Term, settle: Settle) -> Proof:
    op = images.conclusion.op
    other = "<=" if op == "<" else "<"
    wanted, opposite = make(op, small, large), forwards(function, assumed(make(other, large, small)), settle)
    clash = use(f"a {op} b; b {other} a |- x {op} y", images, opposite, goal=wanted)
    return step("cases", wanted, use(f"|- a {op} b or b {other} a", a=small, b=large), assumed(wanted), clash)


def is_exponential(atom: Term) -> bool:
    """Whether a logarithm would make the atom simpler, and nothing else would."""
    return bool(atom.variables) and (atom.op == "exp" or (atom.op == "**" and not 0 < root_index(atom) <= 4))


def inversions(context: Context, poly: Poly) -> Iterator[Sides]:
    """The ways to isolate an atom and undo it, as far as the sample points allow them."""
    seen = set()
    for sides in _candidates(context, poly):
        lowest = less(ZERO, sides.large) if sides.function == "log" else make("<=", ZERO, sides.large)
        usable = sides.function == "exp" or (context.plausible(lowest) and context.sign(sides.small) >= 0)
        if (
            usable
            and sides.small is not sides.large
            and (key := (sides.small, sides.large, sides.function)) not in seen
        ):
            seen.add(key)
            yield sides


def _candidates(context: Context, poly: Poly) -> Iterator[Sides]:
    negative, positive = poly.sides
    exponentials = [atom for atom in poly.atoms if is_exponential(atom)]
    roots = [atom for atom in poly.atoms if atom.variables and 0 < root_index(atom) <= 12 and atom.args[0].args]
    if any(atom.op in ("log", *TRIGONOMETRIC) and atom.variables for atom in poly.atoms) and len(poly.monomials) > 2:
        roots = []  # squaring would square these too
    if ZERO not in poly.sides:
        raised_logs = any(atom.op == "log" and atom.variables and k > 1 for _, ks in poly.monomials for atom, k in ks)
        if exponentials or (len(poly.monomials) == 2 and (poly.degree > 8 or raised_logs)):
            yield Sides(poly, negative, positive, "log")
        if roots:
            yield Sides(poly, negative, positive, num(lcm(*map(root_index, roots))))
    plain_roots = [atom for atom in poly.atoms if 0 < root_index(atom) <= 12 and atom.variables and atom not in roots]
    for atom in [*exponentials[:4], *roots[:4], *(plain_roots if len(poly.monomials) == 2 else ())]:
        parts = poly.coefficients(atom)
        if len(parts) == 2 and 0 in parts and (sign := context.sign(parts[max(parts)].term)):
            inner = Poly(tuple(each for each in poly.monomials if atom in dict(each[1])))
            small, large = ((-parts[0]).term, inner.term) if sign > 0 else ((-inner).term, parts[0].term)
            yield (
                Sides(poly, small, large, "log")
                if atom in exponentials
                else Sides(poly, small, large, num(root_index(atom)))
            )
    for weight, logs, rest in log_groups(poly):
        sign = context.sign(weight.term)
        positive_weight = context.show(less(ZERO, (weight if sign > 0 else -weight).term)) if sign else None
        if positive_weight:
            other = (-rest if sign > 0 else rest).term / positive_weight.right
            merged = signed_total((1 if k > 0 else -1, scaled(Fraction(abs(k)), atom)) for atom, k in logs)
            yield Sides(poly, *((other, merged) if sign > 0 else (merged, other)), "exp", scale=positive_weight)


def log_groups(poly: Poly) -> Iterator[tuple[Poly, list[tuple[Term, int]], Poly]]:
    """Ways to write the polynomial as weight*(k1*log(u1) + k2*log(u2) + ...) + rest, with small integers k."""
    groups: list[tuple[Poly, list[tuple[Term, Fraction]]]] = []
    for atom in poly.atoms:
        parts = poly.coefficients(atom) if atom.op == "log" else {}
        if parts and max(parts) == 1 and not any(other.op == "log" and other.variables for other in parts[1].atoms):
            for weight, members in groups:
                if len(weight.monomials) == len(parts[1].monomials) and (ratio := parts[1].ratio_to(weight)):
                    members.append((atom, ratio))
                    break
            else:
                groups.append((parts[1], [(atom, Fraction(1))]))
    for weight, members in groups:
        common = lcm(*(ratio.denominator for _, ratio in members))
        logs = [(atom, int(ratio * common)) for atom, ratio in members]
        if any(atom.variables for atom, _ in logs) and max(abs(k) for _, k in logs) <= _LARGEST_WEIGHT:
            atoms = {atom for atom, _ in logs}
            rest = Poly(tuple(each for each in poly.monomials if not atoms & dict(each[1]).keys()))
            if not atoms & set(weight.atoms):
                yield weight.times(Fraction(1, common)), logs, rest


def merged_argument(logs: list[tuple[Term, int]]) -> Term:
    return product((atom.args[0], power) for atom, power in logs)
