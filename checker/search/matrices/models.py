"""Small exact matrices in which a step fails, or that meet its hypotheses."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

import numpy as np

from checker.kernel.judge import written_out
from checker.kernel.verdict import Evidence, Rejected
from checker.kernel.witness import outcome_at
from checker.search.floats import Cache, truth
from checker.search.outcome import Decided
from checker.search.refute import find_admitted, find_witness
from checker.terms import BINDERS, OUTCOME, TRUE, Sequent, is_scalar, num, show, subterms

_SIZES = (2, 1, 3)
_MOST_SHAPES = 8
_MOST_VARIABLES = 60
_DRAWS = 6_000
_ENTRIES = np.array([0, 0, 0, 1, 1, 1, -1, 2, 0.5, 3])  # floats hold these exactly, so equations can be met by chance


@dataclass(frozen=True)
class Trial:
    model: Evidence
    question: Sequent

    def evidence(self, point: Mapping[str, str]) -> Evidence:
        return {"model": self.model, "witness": dict(point)}


def trials(sequent: Sequent) -> Iterator[Trial]:
    """Of a step whose matrices have their shapes. Two by two comes first, as one by one hides most slips."""
    parts = subterms(sequent.goal, *sequent.hypotheses)
    sizes = [size for part in parts if part.op in ("sized", "Identity") for size in part.args[part.op == "sized" :]]
    sizes += [limit for part in parts if part.op in BINDERS and part.args[1].op == "int" for limit in part.args[2:]]
    sized = tuple(x for x in sequent.variables if any(x in size.variables for size in sizes))
    own = Sequent(sized, tuple(x for x in sequent.hypotheses if is_scalar(x) and x.variables <= set(sized)), TRUE)
    choices = sorted(islice(product(_SIZES, repeat=len(sized)), 800), key=lambda each: sum(map(_SIZES.index, each)))
    admitted = (each for each in choices if outcome_at(own, dict(zip(sized, map(num, each), strict=True))) == "holds")
    for choice in islice(admitted, _MOST_SHAPES):
        named = {x.name: size for x, size in zip(sized, choice, strict=True)}
        model = {"sizes": named, "outcomes": 2 if OUTCOME in parts else 1, "dimension": 1}
        try:
            question = written_out(sequent, model)[1].sequent
        except Rejected:  # too large, or something has no formula at this size
            continue
        if len(question.variables) <= _MOST_VARIABLES:
            yield Trial(model, question)


def drawn(question: Sequent, outcome: str) -> Mapping[str, str] | None:
    """A point with small entries at which the step has this outcome. The simplest is tried first."""
    chance, cache = np.random.default_rng(0), Cache()
    points = {x: chance.choice(_ENTRIES, _DRAWS) for x in question.variables}
    fits = ~truth(question.goal, points, cache)[outcome == "holds"]
    for hypothesis in question.hypotheses:
        fits = fits & truth(hypothesis, points, cache)[0]
    cost = sum((abs(values) + (values < 0) + 3 * (values % 1) for values in points.values()), np.zeros(fits.shape))
    for index in sorted(np.flatnonzero(fits), key=lambda at: cost[at])[:12]:
        point = {x: num(Fraction(values[index])) for x, values in points.items()}
        if outcome_at(question, point) == outcome:
            return {x.name: show(value) for x, value in point.items()}
    return None


def failing_models(sequent: Sequent, seconds: float, *, thorough: bool) -> Iterator[Evidence]:
    deadline = time.process_time() + seconds
    for trial in trials(sequent):
        if (left := deadline - time.process_time()) <= 0:
            break
        if not thorough and (point := drawn(trial.question, "violated")) is not None:
            yield trial.evidence(point)
        elif isinstance(found := find_witness(trial.question, left / 3, thorough), Decided):
            yield trial.evidence(found.evidence["witness"])


def find_admitted_model(sequent: Sequent, seconds: float) -> Evidence | None:
    deadline = time.process_time() + seconds
    for trial in trials(Sequent(sequent.variables, sequent.hypotheses, TRUE)):
        if (left := deadline - time.process_time()) <= 0:
            break
        if (point := drawn(trial.question, "holds") or find_admitted(trial.question, left / 2)) is not None:
            return trial.evidence(point)
    return None
