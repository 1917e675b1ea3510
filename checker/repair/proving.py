"""Candidates are put to the kernel. Effort is counted in steps of search, so that the clock seldom decides."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from typing import TYPE_CHECKING

from checker.kernel.constants import positive_variables, with_values
from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, Rejected
from checker.kernel.witness import outcome_at
from checker.repair.sampling.samples import Samples
from checker.search.constants import large_at_both_ends, likely_values
from checker.search.limits import is_accepted
from checker.search.outcome import Decided
from checker.search.refute import find_admitted, find_witness
from checker.search.scalar import ProofSearch
from checker.search.theories.leaves import Leaves
from checker.search.theories.models import essentials, find_admitted_model, find_model
from checker.search.theories.proving import FIRST_QUESTIONS, FIRST_STAGES, find_proof
from checker.terms import Existential, IllSorted, Sequent, Term, is_structured, num, sort_of, variables_of
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices

if TYPE_CHECKING:
    from checker.repair.calculus import Calculator
    from checker.repair.matrices import MatrixCalculator

Point = Mapping[Term, Term]

FIRST_STEPS, MORE_STEPS, LAST_STEPS = 80, 400, 2500
_SHARES = {FIRST_STEPS: 0.2, MORE_STEPS: 0.5, LAST_STEPS: 0.8}  # of the time that is left
_GENEROUS = 10**4  # the value tried for an unspecified constant, or its reciprocal
_MOST_UNKNOWNS = 4


@dataclass
class Prover:
    """Remembers the counterexamples that it meets, as one often rules out many candidates."""

    deadline: float
    witnesses: list[Point] = field(default_factory=list)
    _models: list[Evidence] = field(default_factory=list)
    _searches: dict[Sequent, ProofSearch] = field(default_factory=dict)
    _leaves: Leaves = field(default_factory=Leaves)
    _unrefuted: set[tuple[Sequent, bool]] = field(default_factory=set)
    _tried: dict[Sequent, int] = field(default_factory=dict)
    _calculators: dict[str, "Calculator | MatrixCalculator"] = field(default_factory=dict)

    def _calculator(self, sequent: Sequent) -> "Calculator | MatrixCalculator | None":
        """For a step of calculus or about matrices. Only then are those searches loaded."""
        if is_about_matrices(sequent):
            from checker.repair.matrices import MatrixCalculator

            return self._calculators.setdefault("matrices", MatrixCalculator())
        if is_analytic(sequent):
            from checker.repair.calculus import Calculator

            return self._calculators.setdefault("calculus", Calculator())
        return None

    def left(self) -> float:
        return max(0.0, self.deadline - time.process_time())

    def is_known_to_fail(self, sequent: Sequent) -> bool:
        if is_structured(sequent):
            return any(is_accepted(sequent, each) for each in reversed(self._models))
        return any(outcome_at(sequent, point) in ("violated", "undefined") for point in reversed(self.witnesses))

    def refutes(self, sequent: Sequent, *, thorough: bool = False) -> bool:
        if not _is_well_sorted(sequent) or self.is_known_to_fail(sequent):
            return True
        if (sequent, thorough) in self._unrefuted:
            return False
        found = self._counterexample(sequent, thorough)
        if not found:
            self._unrefuted.add((sequent, thorough))
        return found

    def _counterexample(self, sequent: Sequent, thorough: bool) -> bool:
        if calculator := self._calculator(sequent):
            return calculator.refutes(sequent, self.left() / 6)
        if is_structured(sequent):
            model = find_model(sequent, self.left() / 6, thorough=False)
            self._models += [model.evidence] if model else []
            return model is not None
        found = find_witness(sequent, self.left() / (4 if thorough else 1), thorough, simplest=False)
        if isinstance(found, Decided) and found.judgement.point is not None:
            self.witnesses.append(found.judgement.point)
        return isinstance(found, Decided)

    def proves(self, sequent: Sequent, steps: int) -> bool:
        """Goes on from where an earlier call left off."""
        if calculator := self._calculator(sequent):
            return calculator.proves(sequent, self.left() * _SHARES[steps], thorough=steps == LAST_STEPS)
        if is_structured(sequent):
            return self._proves_by_rules(sequent, steps)
        if sequent not in self._searches:
            self._searches[sequent] = ProofSearch(sequent, self.left())
        lines = self._searches[sequent].run(steps, self.left() * _SHARES[steps])
        return lines is not None and judge(sequent, {"proof": lines}).verdict == "proved"

    def admits(self, sequent: Sequent) -> bool:
        if calculator := self._calculator(sequent):
            return calculator.admits(sequent, self.left() / 4)
        return (find_admitted_model if is_structured(sequent) else find_admitted)(sequent, self.left() / 4) is not None

    def _proves_by_rules(self, sequent: Sequent, steps: int) -> bool:
        """Starts anew each time."""
        if steps <= self._tried.get(sequent, 0):
            return False
        leaves = self._leaves
        proof = find_proof(sequent, self.left() / 5, stages=FIRST_STAGES, leaves=leaves, questions=FIRST_QUESTIONS)
        if proof is None and steps > FIRST_STEPS:
            fewer = essentials(sequent, self.left() / 6)
            proof = find_proof(fewer, self.left() * _SHARES[steps], leaves=leaves)
        if proof is None:
            self._tried[sequent] = steps
        return proof is not None and judge(sequent, {"rules": proof}).verdict == "proved"


def is_proof_of(sequent: Sequent, evidence: Evidence) -> bool:
    try:
        return judge(sequent, evidence).verdict == "proved"
    except Rejected:
        return False


def _is_well_sorted(sequent: Sequent) -> bool:
    try:
        for each in (*sequent.hypotheses, sequent.goal):
            sort_of(each)
    except IllSorted:  # as with the square of a vector
        return False
    return set(variables_of(sequent.goal)) <= set(sequent.variables)


def constants_for(sequent: Sequent) -> dict[Term, Term]:
    """Generous values for unspecified constants. Whatever is proved with them holds for some constants."""
    if not isinstance(sequent, Existential):
        return {}
    large = num(_GENEROUS)
    large = large * large_at_both_ends(sequent.given, positive_variables(sequent)) ** 2 if sequent.given else large
    sizes = (large, 1 / large)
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
    if not isinstance(sequent, Existential):
        return sequent
    known = constants if all(it.variables <= set(sequent.given) for it in constants.values()) else {}
    return with_values(sequent, {each: known.get(each, num(_GENEROUS)) for each in sequent.unknowns})


def provable(sequent: Sequent, constants: Mapping[Term, Term]) -> Sequent:
    """As `explicit`, but constants that may grow with some variables grow no more than they must."""
    if isinstance(sequent, Existential) and sequent.given:
        values = likely_values(sequent, sequent.unknowns, sequent.given, positive_variables(sequent), _GENEROUS)
        constants = next(islice(values, 2, None), constants)
    return explicit(sequent, constants)
