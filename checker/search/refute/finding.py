"""Candidates become evidence: confirmed by the kernel, and shrunk."""

import itertools
import math
import random
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from checker.kernel.judge import admission, judge
from checker.kernel.meaning import defined
from checker.kernel.verdict import Evidence, Rejected
from checker.kernel.witness import outcome_at
from checker.search.outcome import Decided
from checker.search.refute.candidates import (
    Candidates,
    Survey,
    modelled,
    quick_candidates,
    simplest_first,
    stages_of,
    targets_at,
    thorough_candidates,
    ways_to_fail,
)
from checker.search.refute.placing import Edge, Placed, look, place, point_of
from checker.search.refute.probing import far_targets
from checker.search.refute.shrinking import shrink
from checker.search.sampling import admitted, draw
from checker.terms import TRUE, Sequent, Term, conjuncts, make, show, substitute, subterms

_EXACT_CHECKS = {False: 8, True: 80}  # of points that Arb could not call, in a quick and in a thorough search
_PROOF_ATTEMPTS = 2


@dataclass(frozen=True)
class NearMiss:
    """No witness was found."""

    reason: str  # how close the search came, and where
    margin: float  # the least gap between the sides, relative to their size; infinite if none was seen


def find_witness(sequent: Sequent, seconds: float, thorough: bool, *, simplest: bool = True) -> Decided | NearMiss:
    """A point where the goal is violated or has no value. Unless `simplest`, it is not shrunk."""
    deadline, survey = time.process_time() + seconds, Survey()
    candidates: Candidates = quick_candidates(sequent, survey) if sequent.variables else iter([place((), {})])
    if thorough and sequent.variables:
        candidates = itertools.chain(candidates, thorough_candidates(sequent, survey, seconds))
    # Sides that are too close to call may be equal, which matters only to a strict goal or to a step function.
    delicate = any(relation.op in ("<=", "==", ">=") for way in ways_to_fail(sequent.goal) for relation in way)
    delicate |= not sequent.variables or any(part.op in ("floor", "ceiling") for part in subterms(sequent.goal))
    checks = {"violated": 30, "tight": _EXACT_CHECKS[thorough] * delicate, "no value": _EXACT_CHECKS[thorough]}
    unsettled: dict[str, list[Placed]] = {kind: [] for kind in checks}
    for placed in candidates:
        kind = look(sequent, placed) if placed else "outside"
        if placed and checks.get(kind):
            checks[kind] -= 1
            outcome = outcome_at(sequent, point_of(placed))
            if outcome is None:
                unsettled[kind].append(placed)
            for each in [placed] if outcome else _off_the_edges(placed) if kind == "violated" else []:
                if (outcome := outcome or outcome_at(sequent, point_of(each))) in ("violated", "undefined"):
                    each = _shrunk(sequent, each, outcome, deadline) if simplest else each
                    if found := _judged(sequent, {"witness": _as_text(sequent, point_of(each))}):
                        return found
                outcome = None
        if time.process_time() > deadline:
            break
    doubtful = [(kind, each) for kind, points in unsettled.items() for each in sorted(points, key=_written_size)[:1]]
    for seeming, placed in doubtful[: _PROOF_ATTEMPTS * thorough]:
        if found := _with_proof(sequent, placed, seeming, deadline):
            return found
    return NearMiss(_how_close(sequent, survey), survey.margin)


def find_admitted(sequent: Sequent, seconds: float) -> Mapping[str, str] | None:
    """A simple point at which the kernel confirms every hypothesis."""
    deadline = time.process_time() + seconds
    bare = Sequent(sequent.variables, sequent.hypotheses, TRUE)
    checks = _EXACT_CHECKS[True]
    for placed in _admission_candidates(bare, seconds):
        if placed and look(bare, placed) == "holds":
            for each in itertools.chain([placed], _off_the_edges(placed)):
                checks -= 1
                if outcome_at(bare, point := point_of(each)) == "holds":
                    return _as_text(sequent, point)
        if checks < 0 or time.process_time() > deadline:
            break
    return None


def _admission_candidates(sequent: Sequent, seconds: float) -> Candidates:
    for value in (Fraction(1), Fraction(1, 2), Fraction(2)):
        placed = place(stages_of(sequent, (), 0), dict.fromkeys(sequent.variables, value))
        if placed and all(term.size == 1 and len(show(term)) < 4 for term in point_of(placed).values()):
            yield placed
    chance, dice = np.random.default_rng(0), random.Random(0)
    for variant in range(4 if sequent.variables else 0):
        stages = stages_of(sequent, (), variant)
        points = draw(stages, 200, chance)
        for index in simplest_first(points, admitted(stages, sequent.hypotheses, points, {}))[:3]:
            yield from (place(stages, targets_at(stages, points, index, tolerance)) for tolerance in (0.2, 1e-15))
    for turn in range(60 if sequent.variables else 0):
        stages = stages_of(sequent, (), turn % 2)
        yield place(stages, far_targets(stages, dice))
    yield modelled(sequent, (), min(seconds, 0.3))


def _off_the_edges(placed: Placed) -> Iterator[Placed]:
    """The point moved slightly inside: on an irrational edge, evaluation may not confirm a hypothesis."""
    edges = {x: target for x, target in placed.targets.items() if isinstance(target, Edge) and not target.distance}
    for digits in (2, 8, 30) if edges else ():
        inside = {x: Edge(edge.upper, Fraction(1, 10**digits)) for x, edge in edges.items()}
        if moved := place(placed.stages, {**placed.targets, **inside}):
            yield moved


def _shrunk(sequent: Sequent, placed: Placed, outcome: str, deadline: float) -> Placed:
    wanted = ("violated", "tight") if outcome == "violated" else ("no value",)

    def fails(trial: Placed) -> bool:
        likely = time.process_time() < deadline and look(sequent, trial) in wanted
        return likely and outcome_at(sequent, point_of(trial)) == outcome

    return shrink(placed, fails)


def _with_proof(sequent: Sequent, placed: Placed, kind: str, deadline: float) -> Decided | None:
    """Where evaluation cannot settle a point, the prover may."""
    from checker.search.scalar import find_proof

    placed = shrink(placed, lambda trial: time.process_time() < deadline and look(sequent, trial) == kind)
    point = point_of(placed)
    if found := _judged(sequent, {"witness": _as_text(sequent, point)}):
        return found
    for lacking in conjuncts(defined(sequent.goal))[:3] if kind == "no value" else (None,):
        seconds = min(0.5, deadline - time.process_time())
        lines = find_proof(_witness_sequent(sequent, point, lacking), seconds) if seconds > 0 else None
        if isinstance(lines, list) and (
            found := _judged(sequent, {"witness": _as_text(sequent, point), "proof": lines})
        ):
            return found
    return None


def _judged(sequent: Sequent, evidence: Evidence) -> Decided | None:
    try:
        return Decided(judge(sequent, evidence), evidence)
    except Rejected:  # the point is unsettled, or too long to be read back
        return None


def _as_text(sequent: Sequent, point: Mapping[Term, Term]) -> dict[str, str]:
    return {x.name: show(point[x]) for x in sequent.variables}


def _written_size(placed: Placed) -> int:
    return sum(len(show(term)) for term in point_of(placed).values())


def _how_close(sequent: Sequent, survey: Survey) -> str:
    if not sequent.variables:
        return "evaluation found no violation"
    if not survey.admitted:
        return "sampling found no point that meets the assumptions"
    seen = f"no violation at {survey.admitted:,} sampled points"
    if math.isinf(survey.margin):
        return seen
    if sequent.goal.op == "==":
        return f"{seen}, where the sides agree up to rounding"
    where = ", ".join(f"{x.name} = {survey.closest[x]:.4g}" for x in sequent.variables)
    if survey.margin < 1e-12:
        return f"{seen}; the sides are equal up to rounding at {where}"
    return f"{seen}; the sides come closest at {where}, with a gap of {survey.margin:.2g} times their total size"


def _witness_sequent(sequent: Sequent, point: Mapping[Term, Term], lacking: Term | None = None) -> Sequent:
    """What to prove where evaluation cannot settle a witness.

    To show that the goal has no value there, pass as `lacking` the conjunct of `defined(goal)` that is false.
    """
    failure = make("not", substitute(sequent.goal if lacking is None else lacking, point))
    return Sequent((), (), make("and", *admission(sequent, point), failure))
