"""To get x <= B from x <= A, what matters is A <= B: a goal with each quantity at its worst stated bound."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from checker.repair.edits.editor import Changed
from checker.repair.sampling.mismatches import bindings, keeps_shape
from checker.results.formulas import Formula
from checker.search.floats import Points, approximate
from checker.terms import (
    RELATIONS,
    Captured,
    Path,
    Sequent,
    Term,
    conjuncts,
    make,
    oriented,
    part_at,
    substitute,
    subterms,
)

Plain = Callable[[Term], Term | None]  # a part of a formula in the variables of an abstraction

_MOST_REPLACED = 6


@dataclass(frozen=True)
class Bound:
    """That `quantity` is at most, at least or exactly `limit`, which is the part of a formula at `path`."""

    quantity: Term
    op: str
    limit: Term
    formula: int
    path: Path
    values: Mapping[Term, Term]  # for the formula's bound variables


Plan = Sequence[Sequence[Bound]]  # the bounds of one quantity after another


def plan_for(formulas: Sequence[Formula], abstraction: Sequent, plain: Plain, points: Callable[[], Points]) -> Plan:
    """Equations come first, and then the longest bounds, which are the ones that a step is about."""
    stated = sorted(_stated(formulas, abstraction, plain), key=lambda each: (each.op != "==", -each.limit.size))
    plan: list[list[Bound]] = []
    goal = abstraction.goal
    while len(plan) < _MOST_REPLACED:
        done = {each[0].quantity for each in plan}
        usable = [each for each in stated if each.quantity in goal.variables and done.isdisjoint(each.limit.variables)]
        first = next((it for it in usable if it.op == "==" or it.op == _worst_side(goal, it.quantity, points())), None)
        if first is None:
            break
        alike = {each.limit: each for each in usable if (each.quantity, each.op) == (first.quantity, first.op)}
        plan.append([first] if first.op == "==" else list(alike.values()))
        goal = _replaced(goal, plan[-1], [each.limit for each in plan[-1]])
    return plan


def at_bounds(plan: Plan, formulas: Sequence[Formula], changed: Changed, plain: Plain) -> Term | None:
    """The goal after some edits, or None if they leave no such bounds."""

    def limit(bound: Bound) -> Term | None:
        if (term := changed.get(bound.formula)) is None:
            return bound.limit
        is_intact = keeps_shape(term, formulas[bound.formula].term, bound.path)
        return _instance(part_at(term, bound.path), bound.values, plain) if is_intact else None

    goal = plain(changed.get(0, formulas[0].term))
    for bounds in plan:
        limits = list(filter(None, map(limit, bounds)))
        if goal is None or len(limits) < len(bounds):
            return None
        goal = _replaced(goal, bounds, limits)
    return goal


def _replaced(goal: Term, bounds: Sequence[Bound], limits: Sequence[Term]) -> Term:
    worst = make("Min" if bounds[0].op == "<=" else "Max", *limits) if limits[1:] else limits[0]
    return substitute(goal, {bounds[0].quantity: worst})


def _stated(formulas: Sequence[Formula], abstraction: Sequent, plain: Plain) -> Iterator[Bound]:
    """Those on opaque terms and quantities; on a variable, only those that are derived or share text with the goal."""
    given = {oriented(part) for each in abstraction.hypotheses for part in conjuncts(each)}
    goal_text, wanted = {each.span for each in formulas[0].mentions}, subterms(formulas[0].term)
    for index, formula in enumerate(formulas[1:], 1):
        is_derived = any(each.is_foreign or each.span in goal_text for each in formula.mentions)
        for path, side in ((path, side) for path in _relations(formula.term) for side in (0, 1)):
            written = part_at(formula.term, path)
            subject = written.args[side]
            matches = (dict(bindings(subject, each, formula.bound)) for each in wanted if each.op == subject.op)
            for values in filter(None, matches) if formula.bound else [{}]:
                relation = _instance(written, values, plain)
                if relation is None or relation.op == "!=" or oriented(relation) not in given:
                    continue
                x, limit = relation.args[side], relation.args[1 - side]
                if x.op == "real" and x not in limit.variables and (subject.op != "real" or is_derived):
                    op = "==" if relation.op == "==" else "<=" if (relation.op[0] == "<") != side else ">="
                    yield Bound(x, op, limit, index, (*path, 1 - side), values)


def _instance(term: Term, values: Mapping[Term, Term], plain: Plain) -> Term | None:
    try:
        return plain(substitute(term, values) if values else term)
    except Captured:
        return None


def _relations(term: Term, path: Path = ()) -> Iterator[Path]:
    """Those that must all hold."""
    if term.op in ("and", "chain"):
        for index, part in enumerate(term.args):
            yield from _relations(part, (*path, index))
    elif term.op in RELATIONS:
        yield path


def _worst_side(goal: Term, x: Term, points: Points) -> str | None:
    """`<=` if x is on one side, and the goal only gets harder as it grows."""
    signs: set[float] = set()
    for relation in (each for each in map(oriented, conjuncts(goal)) if x in each.variables):
        if relation.op not in ("<", "<=") or all(x in side.variables for side in relation.args):
            return None
        gap, larger = relation.args[1] - relation.args[0], points[x] + abs(points[x]) / 8
        with np.errstate(all="ignore"):
            before, after = (approximate(gap, {**points, x: each}, {}) for each in (points[x], larger))
            signs.update(np.sign(after - before)[abs(after - before) > 1e-9 * abs(before)].tolist())
    return {-1.0: "<=", 1.0: ">="}[signs.pop()] if len(signs) == 1 else None
