"""Steps about matrices, from start to verdict. Nothing here is trusted."""

from contextlib import suppress

from checker.kernel.judge import judge
from checker.kernel.verdict import Rejected
from checker.search.limits import countdown, judged
from checker.search.matrices.models import failing_models, find_admitted_model
from checker.search.matrices.proving import FIRST_STAGES, find_proof
from checker.search.outcome import Decided, Undecided
from checker.search.theories.leaves import Leaves
from checker.terms import FALSE, IllSorted, Sequent
from checker.terms.shapes import with_shapes


def decide_matrices(sequent: Sequent, seconds: float) -> Decided | Undecided:
    try:
        shaped = with_shapes(sequent)
    except IllSorted as error:
        return Undecided(str(error))
    left, leaves = countdown(seconds), Leaves()
    proof = find_proof(shaped, left() / 8, leaves, 1)
    if proof is None and (found := find_model(sequent, left() / 4, thorough=False)):
        return found
    proof = proof or find_proof(shaped, left() / 2, leaves, FIRST_STAGES)
    if proof is None and (found := find_model(sequent, left() / 3, thorough=True)):
        return found
    if proof is None and (proof := find_proof(shaped, left(), Leaves(patience=6))) is None:
        why = "no rule applies" if left() else "out of time"
        return Undecided(f"{why}, and no small matrices were found for which it fails; try smaller steps")
    if (admitted := find_admitted_model(shaped, min(left() / 2, 2))) is not None:
        return judged(sequent, {"rules": proof, "admitted": admitted})
    absurd = Sequent(shaped.variables, shaped.hypotheses, FALSE)
    contradiction = find_proof(absurd, min(left() / 2, 2), leaves, FIRST_STAGES)
    return judged(sequent, {"rules": proof} if contradiction is None else {"contradiction": contradiction})


def find_model(sequent: Sequent, seconds: float, *, thorough: bool) -> Decided | None:
    for evidence in failing_models(with_shapes(sequent), seconds, thorough=thorough):
        with suppress(Rejected):  # the point needs a proof, or shows no more than that a part lacks a value
            return Decided(judge(sequent, evidence), evidence)
    return None
