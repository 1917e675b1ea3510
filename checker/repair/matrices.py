"""Testing and proving the edits of a step about matrices. Loaded only for such steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from checker.kernel.judge import judge, written_out
from checker.kernel.verdict import Rejected
from checker.search.matrices import find_model
from checker.search.matrices.models import Trial, find_admitted_model, trials
from checker.search.matrices.proving import FIRST_STAGES, STAGES, find_proof
from checker.search.theories.leaves import Leaves
from checker.terms import IllSorted, Sequent, Term, sort_of, variables_of
from checker.terms.shapes import shaped, with_shapes


def _shaped(sequent: Sequent) -> Sequent | None:
    try:
        sort_of(sequent.goal)
        return with_shapes(sequent)
    except IllSorted:  # as when an edit drops a transpose
        return None


@dataclass
class MatrixCalculator:
    _leaves: Leaves = field(default_factory=Leaves)

    def refutes(self, sequent: Sequent, seconds: float) -> bool:
        return _shaped(sequent) is None or find_model(sequent, seconds, thorough=False) is not None

    def proves(self, sequent: Sequent, seconds: float, *, thorough: bool) -> bool:
        question, stages = _shaped(sequent), len(STAGES) if thorough else FIRST_STAGES
        proof = find_proof(question, seconds, self._leaves, stages) if question else None
        return proof is not None and judge(sequent, {"rules": proof}).verdict == "proved"

    def admits(self, sequent: Sequent, seconds: float) -> bool:
        return (question := _shaped(sequent)) is not None and find_admitted_model(question, seconds) is not None


def small_trials(sequent: Sequent) -> Iterator[Trial]:
    question = _shaped(sequent)
    return trials(question) if question else iter(())


def in_trial(sequent: Sequent, trial: Trial, goal: Term) -> Term | None:
    """Another goal at the trial's sizes, or None if it does not fit them."""
    try:
        sort_of(goal)
        fitted = shaped([sequent.goal, *sequent.hypotheses, goal], sequent.hypotheses)[-1]
        return written_out(Sequent(variables_of(fitted), (), fitted), trial.model)[1].sequent.goal
    except (IllSorted, Rejected):
        return None
