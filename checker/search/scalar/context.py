"""What is known at one place in a proof, with sample points that meet it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from checker.kernel.meaning import is_integer_valued
from checker.kernel.rules import follows
from checker.kernel.scalar.interval import enclose, interval_of
from checker.search.floats import Array, Cache, Estimate, Mask, evaluate, truth
from checker.search.limits import OutOfTime
from checker.search.sampling import admitted_points
from checker.search.scalar.lemmas import use
from checker.search.scalar.proof import DeadEnd, Goal, Proof, assumed, hole, step
from checker.terms import Term, conjuncts, variable, variables_of

_SAMPLES = 240
_WIDE_SAMPLES = 700
_FEW_SAMPLES = 50
_UNUSED = variable("unused'")  # with no variables, it tells one point from none
Points = dict[Term, Array]
T = TypeVar("T")


@dataclass(frozen=True)
class Search:
    """What all contexts of one search share."""

    deadline: float
    routine: Callable[[Context, Term], Proof | None]  # proves what needs no search
    answers: dict[tuple[str, int], str] = field(default_factory=dict)  # of Z3, by script and effort

    def seconds_left(self) -> float:
        left = self.deadline - time.process_time()
        if left <= 0:
            raise OutOfTime
        return left


@dataclass(eq=False)
class Context:
    """Facts with their proofs. Whatever is proved in a context holds in those made from it."""

    search: Search
    facts: Mapping[Term, Proof]
    variables: tuple[Term, ...]
    parent: Context | None = None
    sampler: Callable[[], Points] | None = None  # None draws new points
    contraposed: bool = False  # a fact and the goal have changed places; doing so again gains nothing
    off_an_edge: bool = False  # one base has been made positive, which is of little use until all are
    proved: dict[Term, Proof] = field(default_factory=dict)
    values: Cache = field(default_factory=dict)
    _telling: bool = False  # the wide sample has caught what the usual one missed
    _memos: dict[str, dict[Any, Any]] = field(default_factory=dict)

    def memo(self, name: str) -> dict[Any, Any]:
        """A table for some analysis of this context."""
        return self._memos.setdefault(name, {})

    def once(self, name: str, key: Any, compute: Callable[[], T], meanwhile: T) -> T:
        """Compute something once. A computation that needs its own result gets `meanwhile`."""
        table: dict[Any, T] = self.memo(name)
        if key not in table:
            table[key] = meanwhile
            table[key] = compute()
        return table[key]

    def inherited(self, name: str, key: Any) -> Any:
        """What the nearest earlier context has worked out, if any has."""
        context = self.parent
        while context and key not in context.memo(name):
            context = context.parent
        return context.memo(name)[key] if context else None

    def known(self, formula: Term) -> Proof | None:
        context: Context | None = self
        while context:
            if found := context.facts.get(formula) or context.proved.get(formula):
                return found
            context = context.parent
        return None

    def show(self, formula: Term) -> Proof | None:
        """A proof that needs no search, if there is one."""
        return self.known(formula) or self.search.routine(self, formula)

    def require(self, formula: Term) -> Proof:
        if proof := self.show(formula):
            return proof
        raise DeadEnd

    def need(self, formula: Term) -> Proof:
        """A hole for the search to fill, unless a sample point shows that it cannot."""
        if follows(formula, ()):
            return step("logic", formula)
        if not self.plausible(formula):
            raise DeadEnd
        return self.known(formula) or hole(Goal(self, formula))

    @cached_property
    def points(self) -> Points:
        points = self.sampler() if self.sampler else {}
        if _count(points) >= _FEW_SAMPLES:
            return points
        if not self.variables:
            return {_UNUSED: np.zeros(0 if any(truth(fact, {}, {})[1].any() for fact in self.facts) else 1)}
        drawn = admitted_points(self.variables, list(self.facts), _SAMPLES)
        return {x: np.concatenate([points[x], drawn[x]]) for x in self.variables} if _count(points) else drawn

    @property
    def sampled(self) -> bool:
        return _count(self.points) > 0

    def estimate(self, term: Term) -> Estimate:
        return evaluate(term, self.points, self.values)

    def truth(self, formula: Term) -> tuple[Mask, Mask]:
        return truth(formula, self.points, self.values)

    def plausible(self, formula: Term) -> bool:
        """Whether no sample point speaks against the formula."""
        if not formula.args:
            return formula.op == "and" or not self.sampled
        holds, fails = self.truth(formula)
        if formula.op in ("<", "<=") and formula.variables and not holds.any() and not fails.any():
            gap = formula.args[1] - formula.args[0]
            if (formula.op == "<" and self._mostly_vanishes(gap)) or self._negative_beyond_floats(gap):
                return False
        return not fails.any() and not (self._telling and self._fails_widely(formula))

    def _mostly_vanishes(self, gap: Term) -> bool:
        return _count(self.points) > _FEW_SAMPLES and bool(self.vanishes(gap).mean() > 0.8)

    def _negative_beyond_floats(self, gap: Term) -> bool:
        """Where floats overflow, intervals are asked at a few points."""
        if np.isfinite(self.estimate(gap)[0]).any():
            return False
        sure = np.logical_and.reduce(
            [self.truth(fact)[0] for fact in self.facts] or [np.ones(_count(self.points), bool)]
        )
        for index in np.flatnonzero(sure)[:3]:
            values = {x: Fraction(self.points[x][index]) for x in gap.variables}
            found = enclose(gap, {x: interval_of(value, value) for x, value in values.items()})
            if found and found.high < 0:
                return True
        return False

    @cached_property
    def _wide(self) -> tuple[Points, Cache]:
        batches = [admitted_points(self.variables, list(self.facts), _WIDE_SAMPLES, 1, each) for each in (7, 40)]
        points = {x: np.concatenate([batch[x] for batch in batches]) for x in self.variables}
        cache: Cache = {}
        sure = np.ones(_count(points), dtype=bool)  # at such scales, rounding at an edge is no longer harmless
        for fact in self.facts:
            sure &= fact.op == "==" or truth(fact, points, cache)[0]
        return {x: values[sure] for x, values in points.items()}, {}

    def _fails_widely(self, formula: Term) -> bool:
        return bool(truth(formula, *self._wide)[1].any())

    def disproves(self, formula: Term) -> bool:
        """Whether more and wilder points show the formula false. If so, later formulas must pass them too."""
        fails = bool(formula.variables) and self._fails_widely(formula)
        self._telling |= fails
        return fails

    def sign(self, term: Term) -> int:
        """1 or -1 if no sample point gives the term the other sign, else 0. Where all give 0, it is 1."""
        value, error = self.estimate(term)
        return 1 if not (value < -error).any() else -1 if not (value > error).any() else 0

    def vanishes(self, term: Term) -> Mask:
        """Where the term cannot be told from 0."""
        value, error = self.estimate(term)
        return (abs(value) <= error) & (error < 1e-6)

    def fresh(self, *, integer: bool = False) -> Term:
        """A variable that no earlier context has."""
        context, depth = self, 1
        while context.parent:
            context, depth = context.parent, depth + 1
        return variable(f"t'{depth}", integer=integer)

    def assuming(self, *formulas: Term) -> Context:
        def meeting() -> Points:
            keep = np.logical_and.reduce([self.truth(formula)[0] for formula in formulas])
            return {x: values[keep] for x, values in self.points.items()}

        def child() -> Context:
            return self.extended(map(assumed, formulas), sampler=meeting)

        return self.once("assuming", formulas, child, self) if formulas else self

    def extended(
        self,
        facts: Iterable[Proof],
        without: Iterable[Term] = (),
        sampler: Callable[[], Points] | None = None,
        fresh: Iterable[Term] = (),
    ) -> Context:
        """A context with more facts, and `without` those that speak of some variables or are some formulas."""
        gone = set(without)
        kept = {fact: proof for fact, proof in self.facts.items() if fact not in gone and not fact.variables & gone}
        new = unpacked(facts)
        variables = tuple(
            dict.fromkeys([x for x in self.variables if x not in gone] + list(variables_of(*new, *fresh)))
        )
        # The old facts keep both their places and their proofs.
        return Context(self.search, {**kept, **new, **kept}, variables, self, sampler, self.contraposed)


def _count(points: Points) -> int:
    return len(next(iter(points.values()), ()))


def unpacked(facts: Iterable[Proof]) -> dict[Term, Proof]:
    """Each conjunct as a fact of its own, with what it plainly says about Abs, Min, Max and integers."""
    found: dict[Term, Proof] = {}
    pending = list(facts)[::-1]
    while pending:
        proof = pending.pop()
        formula, op = proof.conclusion, proof.conclusion.op
        if op == "and":
            pending += [step("logic", part, proof) for part in conjuncts(formula)[::-1]]
        elif formula not in found:
            found[formula] = proof
            if op in ("<", "<="):
                pending += [use(row.replace("~", op), proof) for row in _rows_for(formula)]
            if op == "<" and formula.variables and all(map(is_integer_valued, formula.args)):
                pending.append(use("integer_gap", proof))
    return found


def _rows_for(inequality: Term) -> list[str]:
    left, right = inequality.args
    if left.op == "Abs":
        return ["Abs(a) ~ c |- a ~ c", "Abs(a) ~ c |- -c ~ a", "Abs(a) ~ c |- 0 ~ c"]
    if left.op == "Max":
        return ["Max(a, b) ~ c |- a ~ c", "Max(a, b) ~ c |- b ~ c"]
    return ["c ~ Min(a, b) |- c ~ a", "c ~ Min(a, b) |- c ~ b"] if right.op == "Min" else []
