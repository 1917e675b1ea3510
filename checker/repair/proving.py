"""Candidates are put to the kernel. Effort is counted in steps of search, so that the clock seldom decides."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

from checker.kernel.judge import judge
from checker.kernel.witness import outcome_at
from checker.model.constants import Existential, with_values
from checker.repair.samples import Samples
from checker.search.outcome import Decided
from checker.search.prove import ProofSearch
from checker.search.refute import find_admitted, find_witness
from checker.terms import Sequent, Term, num

Point = Mapping[Term, Term]

FIRST_STEPS, MORE_STEPS, LAST_STEPS = 80, 400, 2500
_GENEROUS = 10**4  # the value tried for an unspecified constant, or its reciprocal
_MOST_UNKNOWNS = 4


@dataclass
class Prover:
    """Remembers the counterexamples that it meets, as one often rules out many candidates."""

    deadline: float
    witnesses: list[Point] = field(default_factory=list)
    _searches: dict[Sequent, ProofSearch] = field(default_factory=dict)

    def left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def is_known_to_fail(self, sequent: Sequent) -> bool:
        return any(outcome_at(sequent, point) in ("violated", "undefined") for point in reversed(self.witnesses))

    def refutes(self, sequent: Sequent, *, thorough: bool = False) -> bool:
        if self.is_known_to_fail(sequent):
            return True
        found = find_witness(sequent, self.left() / (4 if thorough else 1), thorough, simplest=False)
        if isinstance(found, Decided) and found.judgement.point is not None:
            self.witnesses.append(found.judgement.point)
        return isinstance(found, Decided)

    def proves(self, sequent: Sequent, steps: int) -> bool:
        """Goes on from where an earlier call left off."""
        if sequent not in self._searches:
            self._searches[sequent] = ProofSearch(sequent, self.left())
        lines = self._searches[sequent].run(steps, self.left() / (5 if steps <= FIRST_STEPS else 2))
        return lines is not None and judge(sequent, {"proof": lines}).verdict == "proved"

    def admits(self, sequent: Sequent) -> bool:
        return find_admitted(sequent, self.left() / 4) is not None


def constants_for(sequent: Sequent) -> dict[Term, Term]:
    """Generous values for unspecified constants. Whatever is proved with them holds for some constants."""
    if not isinstance(sequent, Existential):
        return {}
    sizes = (num(_GENEROUS), num(1) / _GENEROUS)
    choices = [dict(zip(sequent.unknowns, each, strict=True)) for each in _choices(sizes, len(sequent.unknowns))]

    def failures(values: Mapping[Term, Term]) -> float:
        samples = Samples(with_values(sequent, values), 200, failing=False)
        return float(samples.failed.mean()) if len(samples.failed) else 2.0

    # A constant that is not in the goal is a threshold, as in "for n >= N", and is best large.
    free = [each for each in sequent.unknowns if each not in sequent.goal.variables]
    return min((each for each in choices if all(each[x] is sizes[0] for x in free)), key=failures)


def _choices(sizes: tuple[Term, Term], count: int) -> list[tuple[Term, ...]]:
    return list(product(sizes, repeat=count)) if count <= _MOST_UNKNOWNS else [(sizes[0],) * count]


def explicit(sequent: Sequent, constants: Mapping[Term, Term]) -> Sequent:
    return with_values(sequent, constants) if isinstance(sequent, Existential) else sequent
