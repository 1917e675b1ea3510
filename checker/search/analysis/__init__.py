"""Steps with derivatives, limits, integrals and series, from start to verdict. Nothing here is trusted."""

from checker.search.analysis.instances import find_admitted_instance, find_counterexample
from checker.search.analysis.proving import FIRST_STAGES, find_proof
from checker.search.analysis.regularity import regularity
from checker.search.limits import countdown, judged
from checker.search.outcome import Decided, Undecided
from checker.search.theories.leaves import Leaves
from checker.terms import FALSE, Sequent, Term, show


def decide_analysis(sequent: Sequent, seconds: float) -> Decided | Undecided:
    left, leaves = countdown(seconds), Leaves()
    proof = find_proof(sequent.hypotheses, sequent.goal, left() * 0.6, leaves, FIRST_STAGES)
    if proof is None and (found := find_counterexample(sequent, left() / 2, leaves, most=5)):
        return found
    if proof is None:
        proof = find_proof(sequent.hypotheses, sequent.goal, left() / 2, Leaves(patience=6))
    if proof is None:
        if lacking := _lacking(sequent, left() / 2, leaves):
            return Undecided(f"it follows if you also assume {' and '.join(map(show, lacking))}")
        why = "no rule applies" if left() else "out of time"
        return find_counterexample(sequent, left(), leaves) or Undecided(
            f"{why}, and no instance was found in which it fails; try smaller steps"
        )
    if (admitted := find_admitted_instance(sequent, min(left() / 2, 3), leaves)) is not None:
        return judged(sequent, {"rules": proof, "admitted": admitted})
    contradiction = find_proof(sequent.hypotheses, FALSE, min(left() / 2, 2), leaves, FIRST_STAGES)
    return judged(sequent, {"rules": proof} if contradiction is None else {"contradiction": contradiction})


def _lacking(sequent: Sequent, seconds: float, leaves: Leaves) -> list[Term]:
    """The few conditions of regularity under which the step is proved, if it is."""
    left, kept = countdown(seconds), regularity(sequent.goal)

    def is_enough(conditions: list[Term]) -> bool:
        hypotheses = (*sequent.hypotheses, *conditions)
        return find_proof(hypotheses, sequent.goal, left() / 2, leaves, FIRST_STAGES) is not None

    if not kept or not is_enough(kept):
        return []
    for dropped in kept[::-1]:
        fewer = [each for each in kept if each is not dropped]
        kept = fewer if fewer and is_enough(fewer) else kept
    return kept
