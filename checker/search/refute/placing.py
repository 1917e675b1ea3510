"""Turns a target for each variable into an exact point within the hypotheses, and evaluates the step there in Arb."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Literal

from flint import arb, ctx, fmpq

from checker.kernel.scalar.interval import exact
from checker.kernel.witness import value_of
from checker.search.bounds import Bound, Stage
from checker.search.refute.numbers import decade, multiple, written
from checker.terms import ONE, RELATIONS, Sequent, Term, make, substitute

_NAN = arb.nan()
_MAX_DECADES = 5000  # of a coordinate


@dataclass(frozen=True)
class Edge:
    """At an end of a variable's range, or inside it by about this share of the range."""

    upper: bool
    distance: Fraction = Fraction(0)


Target = Fraction | Term | Edge  # a term is closed
Targets = Mapping[Term, Target]
Balls = dict[Term, arb]
Look = Literal["outside", "holds", "violated", "tight", "no value"]


@dataclass(frozen=True)
class Placed:
    """A point as near to some targets as the stages allow."""

    stages: Sequence[Stage]
    targets: Targets  # as met
    choices: Mapping[Term, Fraction | Term]  # a term may use earlier variables
    balls: Balls  # of the variables, and of the terms evaluated so far
    precision: int


def place(stages: Sequence[Stage], targets: Targets) -> Placed | None:
    """Meet each target in turn. One that breaks a relation moves to the nearer end of its range."""
    numbers = [target.distance if isinstance(target, Edge) else target for target in targets.values()]
    bits = [max(x.as_integer_ratio(), key=abs).bit_length() for x in numbers if isinstance(x, Fraction)]
    precision = min(256 + 3 * max(bits, default=0), 6000)
    met: dict[Term, Target] = {}
    choices: dict[Term, Fraction | Term] = {}
    balls: Balls = {}
    with ctx.workprec(precision):
        for stage in stages:
            variable, target = stage.variable, targets[stage.variable]
            if isinstance(target, Fraction) and variable.op == "int":
                target = Fraction(round(target))
            choice = _meet(stage, target, balls)
            if choice is None:
                return None
            met[variable], choices[variable] = choice
            balls[variable] = _ball_of(choice[1], balls)
    return Placed(stages, met, choices, balls, precision)


def look(sequent: Sequent, placed: Placed) -> Look:
    """What the point seems to be. A hypothesis too close to call is taken to hold."""
    with ctx.workprec(placed.precision):
        if any(_truth(each, placed.balls) in (False, "no value") for each in sequent.hypotheses):
            return "outside"
        found = _truth(sequent.goal, placed.balls)
    return "holds" if found is True else "violated" if found is False else found


def point_of(placed: Placed) -> dict[Term, Term]:
    """The point in closed terms."""
    point: dict[Term, Term] = {}
    for variable, choice in placed.choices.items():
        if isinstance(choice, Term):
            choice = substitute(choice, point)
            value = value_of(choice) or choice
            choice = value.value if value.op == "num" else _tidied(choice)
        point[variable] = written(choice) if isinstance(choice, Fraction) else choice
    return point


def _tidied(term: Term) -> Term:
    """The term with its rational parts worked out, and without factors of 1 or terms of 0."""
    value = value_of(term)
    if value is not None and value.op == "num":
        return written(value.value)
    if not term.args:
        return term
    for arg in term.args:
        if value is not None and value_of(arg) is value:
            return _tidied(arg)
    args = [_tidied(arg) for arg in term.args]
    if term.op == "/" and args[1].op == "num" and args[1].value > 0:
        return multiple(1 / args[1].value, args[0])
    if term.op == "/" and args[0].op == "num" and args[0].value.denominator > 1:
        return args[0].value.numerator / (args[0].value.denominator * args[1])
    return make(term.op, *args)


def middle(ball: arb) -> Fraction | None:
    """The ball's centre, unless it has none or is out of reach."""
    centre = exact(ball.mid()) if ball.is_finite() else None
    return None if centre and abs(decade(centre)) > _MAX_DECADES else centre


def _meet(stage: Stage, target: Target, balls: Balls) -> tuple[Target, Fraction | Term] | None:
    variable = stage.variable
    for bound in stage.bounds:
        if bound.op == "==" and ball(bound.value, balls, balls).is_finite():
            return target, bound.value
    if not isinstance(target, Edge):
        trial = {variable: _ball_of(target, balls)}
        if all(_truth(atom, balls, trial) in (True, "tight") for atom in stage.solved):
            return target, target
    ends = [_end(stage, upper, balls) for upper in (False, True)]
    if not isinstance(target, Edge):
        target = Edge(upper=ends[0] is None or (ends[1] is not None and trial[variable] > ends[0][1]))
    end, other = ends[target.upper], ends[not target.upper]
    if end is None:
        return (
            (target.distance, target.distance)
            if other is None
            else _meet(stage, Edge(not target.upper, target.distance), balls)
        )
    bound, edge = end
    inwards, closed, centre = -1 if target.upper else 1, "=" in bound.op, middle(edge)
    if centre is None:
        return None
    if variable.op == "int":
        on_it = edge.contains(arb(round(centre)))
        first = round(centre) + inwards * (not closed) if on_it else inwards * math.ceil(inwards * centre)
        return target, Fraction(first + inwards * round(target.distance))
    if closed and not target.distance:
        return target, bound.value
    width = middle(abs(other[1] - edge)) if other else None
    gap = target.distance or Fraction(1, 1000)
    gap = min(gap, Fraction(1, 4)) * width if width else gap * (abs(centre) or 1)
    step = Fraction(10) ** decade(gap)
    return target, inwards * (round(inwards * centre / step) + 1) * step


def _end(stage: Stage, upper: bool, balls: Balls) -> tuple[Bound, arb] | None:
    best: tuple[Bound, arb] | None = None
    for bound in stage.bounds:
        sign = arb(1) if bound.sign is ONE else ball(bound.sign, balls, balls)
        if bound.op != "==" and (sign > 0 if (bound.op[0] == "<") == upper else sign < 0):
            value = ball(bound.value, balls, balls)
            if value.is_finite() and (best is None or (value < best[1] if upper else value > best[1])):
                best = bound, value
    return best


def _ball_of(value: Fraction | Term, balls: Balls) -> arb:
    return arb(fmpq(*value.as_integer_ratio())) if isinstance(value, Fraction) else ball(value, balls, balls)


def ball(term: Term, known: Balls, found: Balls) -> arb:
    """The term's value, or nan. `known` is only read, and new values go into `found`."""
    value = found.get(term)
    if value is None:
        value = known.get(term)
    if value is None:
        if term.args:
            args = [ball(arg, known, found) for arg in term.args]
            value = _OPERATIONS[term.op](*args) if all(arg.is_finite() for arg in args) else _NAN
        else:
            value = _ball_of(term.value, known) if term.op == "num" else {"pi": arb.pi, "E": arb.const_e}[term.op]()
        found[term] = value
    return value


def _truth(condition: Term, known: Balls, found: Balls | None = None) -> bool | Literal["tight", "no value"]:
    found = known if found is None else found
    op = condition.op
    if op in RELATIONS:
        gap = ball(condition.args[0], known, found) - ball(condition.args[1], known, found)
        if not gap.is_finite():
            return "no value"
        if gap.is_zero():
            return op in ("<=", "==", ">=")
        return op in ("<", "<=", "!=") if gap < 0 else op in (">", ">=", "!=") if gap > 0 else "tight"
    parts = [_truth(part, known, found) for part in condition.args]
    if op == "not":
        return not parts[0] if isinstance(parts[0], bool) else parts[0]
    if op == "chain" and "no value" in parts:
        return "no value"
    usual = op != "or"
    return next((part for part in parts if part not in (usual, "tight")), "tight" if "tight" in parts else usual)


def _power(base: arb, exponent: arb) -> arb:
    if base.contains(0) and not base.is_zero() and exponent > 0:
        return (base.abs_upper() ** exponent).union(arb(0)) * arb(0, 1)
    return base**exponent


def _asin(x: arb) -> arb:
    """As with a root, a ball that only reaches over the edge of the domain is cut back to it."""
    if not x.is_finite() or abs(x) > 1:
        return _NAN
    return x.asin() if abs(x) <= 1 else x.lower().max(arb(-1)).asin().union(x.upper().min(arb(1)).asin())


def _natural(*args: arb) -> bool:
    return all(arg.is_integer() and arg >= 0 for arg in args)


_OPERATIONS: Mapping[str, Callable[..., arb]] = {
    "+": arb.__add__,
    "-": arb.__sub__,
    "*": arb.__mul__,
    "/": arb.__truediv__,
    "**": _power,
    "neg": arb.__neg__,
    "Abs": abs,
    "sqrt": lambda x: _NAN if x < 0 else x.nonnegative_part().sqrt(),
    "log": lambda x, base=None: x.log() if base is None else x.log() / base.log(),
    "Min": lambda *args: reduce(arb.min, args),
    "Max": lambda *args: reduce(arb.max, args),
    "asin": _asin,
    "acos": lambda x: arb(0) if x == 1 else arb.pi() / 2 - _asin(x),
    "ceiling": arb.ceil,
    "factorial": lambda n: (n + 1).gamma() if _natural(n) else _NAN,
    "binomial": lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma() if _natural(n, k) else _NAN,
    **{name: getattr(arb, name) for name in ("exp", "floor", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
}
