"""Hypotheses solved for one variable after another, so that points can be drawn inside them and on their edges.

This only guides sampling. A bound may be wrong (a branch of a root is guessed), so points are tested afterwards.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from checker.search.floats import evaluate
from checker.terms import ONE, RELATIONS, ZERO, Term, make, num, substitute, subterms, variables_of

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_MAX_IMPLIED = 6  # conditions passed on to earlier variables by each variable
_MAX_IMPLIED_SIZE = 80
_INVERSES = {"exp": "log", "asin": "sin", "acos": "cos", "atan": "tan", "tan": "atan"}


@dataclass(frozen=True)
class Bound:
    """`variable op value` where `sign` is positive, and mirrored where it is negative."""

    op: str
    value: Term
    sign: Term = ONE
    guessed: bool = False  # admitted points may lie beyond it


@dataclass(frozen=True)
class Stage:
    """A variable, with the relations in it and the variables of earlier stages."""

    variable: Term
    bounds: tuple[Bound, ...]
    solved: tuple[Term, ...]  # the relations that gave the bounds
    unsolved: tuple[Term, ...]


@lru_cache(maxsize=256)
def plan(variables: tuple[Term, ...], hypotheses: tuple[Term, ...], variant: int = 0) -> tuple[Stage, ...]:
    """Variant 0 follows the author's order. Others vary the order, the branches and the alternatives of an `or`."""
    chance = random.Random(variant)
    pending = [atom for hypothesis in hypotheses for atom in relations(hypothesis, chance)]
    pending = [atom for atom in dict.fromkeys(pending + list(domain_conditions(*pending))) if atom.op != "!="]
    pending = [atom for atom in pending if atom.args[0] is not atom.args[1]]  # that only says that it has a value
    remaining = list(dict.fromkeys(variables_of(*hypotheses) + variables))
    if variant == 1:
        remaining.reverse()
    elif variant:
        chance.shuffle(remaining)
    stages: list[Stage] = []
    while remaining:  # the variable to be drawn last is chosen first
        branch = -1 if variant % 2 and (variant == 1 or chance.random() < 0.7) else 1
        variable = max(reversed(remaining), key=lambda each: _ease(each, pending, branch, variant))
        remaining.remove(variable)
        found = {atom: solve(atom, variable, branch) for atom in pending if variable in atom.variables}
        bounds = tuple(bound for each in found.values() for bound in each)
        solved, unsolved = (tuple(atom for atom in found if bool(found[atom]) == wanted) for wanted in (True, False))
        stages.append(Stage(variable, bounds, solved, unsolved))
        implied = [atom for atom in _implied(stages[-1]) if atom.variables and atom.size <= _MAX_IMPLIED_SIZE]
        pending = list(dict.fromkeys([atom for atom in pending if atom not in found] + implied[:_MAX_IMPLIED]))
    return tuple(reversed(stages))


def relations(condition: Term, chance: random.Random, holds: bool = True) -> list[Term]:
    """Relations that together make the condition hold (or fail); among alternatives, one is chosen."""
    if condition.op in RELATIONS:
        return [condition if holds else make(OPPOSITE[condition.op], *condition.args)]
    if condition.op == "not":
        return relations(condition.args[0], chance, not holds)
    parts = condition.args if (condition.op == "or") != holds or not condition.args else [chance.choice(condition.args)]
    return [atom for part in parts for atom in relations(part, chance, holds)]


def domain_conditions(*terms: Term) -> Iterator[Term]:
    """The signs that roots and logarithms ask of their arguments."""
    for part in subterms(*terms):
        if part.op in ("sqrt", "log") and part.args[0].variables:
            yield make(">=" if part.op == "sqrt" else ">", part.args[0], ZERO)


def _ease(variable: Term, pending: Sequence[Term], branch: int, variant: int) -> tuple[bool, ...]:
    """How well the variable's relations can be met by choosing it last."""
    own = {atom: solve(atom, variable, branch) for atom in pending if variable in atom.variables}
    equations = [atom for atom in own if atom.op == "==" and own[atom]]
    defined = any(variable in atom.args for atom in equations)
    if variable.op == "int":
        defined = any(variable in atom.args and all(v.op == "int" for v in atom.variables) for atom in equations)
    fixed = any(len(atom.variables) == 1 for atom in equations)
    wanted = defined or (bool(equations) and variable.op == "real")
    free = not any(atom.op == "==" and len(atom.variables) > 1 for atom in own)
    return not fixed, defined and variant < 2, wanted, free or variable.op == "real", all(own.values())


def _implied(stage: Stage) -> Iterator[Term]:
    """What earlier variables must meet to leave room for this one."""
    for equation in stage.bounds:
        if equation.op == "==":
            for atom in stage.solved + stage.unsolved:
                if equation not in solve(atom, stage.variable, 1) + solve(atom, stage.variable, -1):
                    yield substitute(atom, {stage.variable: equation.value})
            yield from domain_conditions(equation.value)
            return
    plain = [bound for bound in stage.bounds if bound.sign is ONE and not bound.guessed]
    for low in plain:
        for high in plain:
            if low.op[0] == ">" and high.op[0] == "<":
                yield make("<=" if "=" in low.op and "=" in high.op else "<", low.value, high.value)


@lru_cache(maxsize=4096)
def solve(relation: Term, variable: Term, branch: int = 1) -> tuple[Bound, ...]:
    """The relation as bounds on the variable, or nothing. `branch` is the sign taken for an even root."""
    left, right = relation.args
    if variable not in left.variables:
        return tuple(_isolate(right, Bound(MIRRORED[relation.op], left), variable, branch))
    if variable in right.variables:
        left, right = left - right, ZERO
    return tuple(_isolate(left, Bound(relation.op, right), variable, branch))


def _isolate(side: Term, bound: Bound, variable: Term, branch: int) -> Iterator[Bound]:
    """Carry a bound on `side` inwards."""
    op, value, sign, guessed = bound.op, bound.value, bound.sign, bound.guessed
    if sign is not ONE and not sign.variables:
        size = evaluate(sign, {}, {})[0][0]
        if size == 0:
            return
        op, sign = (MIRRORED[op] if size < 0 else op), ONE
    if side is variable:
        yield Bound(op, value, sign, guessed)
        return
    for inner, new_op, new_value, factor, guess in _inverses(side, op, value, variable, branch):
        yield from _isolate(inner, Bound(new_op, new_value, _times(sign, factor), guessed or guess), variable, branch)


def _inverses(
    side: Term, op: str, value: Term, variable: Term, branch: int
) -> Iterator[tuple[Term, str, Term, Term, bool]]:
    """One step inwards: the inner part, its relation and bound, a term whose sign mirrors it, and whether guessed."""
    holders = [arg for arg in side.args if variable in arg.variables]
    first, last = side.args[0], side.args[-1]
    if side.op in ("+", "-", "*", "neg") or (side.op == "/" and last not in holders):
        cores: list[Term] = []
        coefficients = _polynomial(side, variable, cores)
        if coefficients is None:  # perhaps the first part found was the square of the variable
            cores = [variable]
            coefficients = _polynomial(side, variable, cores)
        match coefficients:
            case [constant, slope]:
                yield cores[0], op, _over(_minus(value, constant), slope), slope, False
            case [constant, linear, square]:
                root = make("sqrt", _minus(_times(linear, linear), _times(4 * square, _minus(constant, value))))
                yield cores[0], op, _over(_minus(_times(num(branch), root), linear), 2 * square), num(branch), True
    elif side.op == "/" and len(holders) == 2:
        yield first - _times(value, last), op, ZERO, ONE, True
    elif len(holders) > 1:
        return
    elif side.op == "/":
        yield last, MIRRORED[op], _over(first, value), value, True
    elif side.op == "Abs" or (side.op == "**" and last.op == "num" and last.value > 0 and last.value % 2 == 0):
        size = value if side.op == "Abs" else make("sqrt", value) if last.value == 2 else value ** num(1 / last.value)
        for each in (1, -1) if op[0] == "<" else (branch,):
            yield first, op, _times(num(each), size), num(each), op[0] != "<"
    elif side.op == "**" and first in holders:
        yield first, op, value ** _over(ONE, last), last, True
    elif side.op == "**":
        yield last, op, make("log", value) / make("log", first), _minus(first, ONE), False
    elif side.op == "log" and first in holders:
        plain = len(side.args) == 1
        yield first, op, make("exp", value) if plain else last**value, ONE if plain else _minus(last, ONE), False
    elif side.op == "sqrt":
        yield first, op, _times(value, value), ONE, True
    elif side.op in _INVERSES:
        yield first, op, make(_INVERSES[side.op], value), num(-1 if side.op == "acos" else 1), side.op != "exp"
    elif side.op in ("Min", "Max", "floor", "ceiling"):
        yield holders[0], op, value, ONE, True


def _polynomial(term: Term, variable: Term, cores: list[Term]) -> list[Term] | None:
    """Coefficients, up to the square, in the one part that holds the variable; that part is put in `cores`."""
    if variable not in term.variables:
        return [term]
    op, args = term.op, term.args
    if op == "/" and variable not in args[1].variables:
        top = _polynomial(args[0], variable, cores)
        return top and [_over(each, args[1]) for each in top]
    if op == "neg":
        op, args = "-", (ZERO, args[0])
    elif op == "**" and args[1] is num(2) and cores and cores[0] is not term:
        op, args = "*", (args[0], args[0])
    if op not in ("+", "-", "*"):
        cores[:] = cores or [term]
        return [ZERO, ONE] if cores[0] is term else None
    left, right = (_polynomial(arg, variable, cores) for arg in args)
    if left is None or right is None:
        return None
    if op != "*":
        pairs = zip(left + [ZERO] * (len(right) - len(left)), right + [ZERO] * (len(left) - len(right)), strict=True)
        return [_plus(a, b) if op == "+" else _minus(a, b) for a, b in pairs]
    product = [ZERO] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            product[i + j] = _plus(product[i + j], _times(a, b))
    return product if len(product) <= 3 else None


def _plus(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return num(a.value + b.value)
    return b if a is ZERO else a if b is ZERO else a + b


def _minus(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return num(a.value - b.value)
    return -b if a is ZERO else a if b is ZERO else a - b


def _times(a: Term, b: Term) -> Term:
    if a.op == b.op == "num" or ZERO in (a, b):
        return num(a.value * b.value)
    return b if a is ONE else a if b is ONE else a * b


def _over(a: Term, b: Term) -> Term:
    if a.op == b.op == "num" and b is not ZERO:
        return num(Fraction(a.value, b.value))
    return a if b is ONE or a is ZERO else a / b
