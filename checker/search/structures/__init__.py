"""Steps about sums, random variables and vectors, from start to verdict. Nothing here is trusted."""

import time

from checker.kernel.judge import judge
from checker.search.outcome import Decided, Undecided
from checker.search.structures.models import essentials, find_admitted_model, find_model
from checker.search.structures.proving import FIRST_STAGES, find_proof
from checker.terms import FALSE, Sequent

_SHARE_FOR_SEARCH = 0.9  # the rest of the time is for the kernel


def decide_structured(sequent: Sequent, seconds: float) -> Decided | Undecided:
    deadline = time.monotonic() + seconds * _SHARE_FOR_SEARCH

    def left() -> float:
        return max(0.0, deadline - time.monotonic())

    proof = find_proof(sequent, left() / 8, stages=FIRST_STAGES)
    if proof is None and (found := find_model(sequent, left() / 4, thorough=False)):
        return found
    admitted = find_admitted_model(sequent, left() / 8)
    absurd = Sequent(sequent.variables, sequent.hypotheses, FALSE)
    if admitted is None and (contradiction := find_proof(absurd, left() / 5)) is not None:
        return Decided(judge(sequent, {"contradiction": contradiction}), {"contradiction": contradiction})
    if proof is None and (fewer := essentials(sequent, left() / 5)) != sequent:
        proof = find_proof(fewer, left() / 2)
    if proof is None and (proof := find_proof(sequent, left() * 3 / 4)) is None:
        if found := find_model(sequent, left() / 2, thorough=True):
            return found
        proof = find_proof(sequent, left(), patience=8)
    if proof is None:
        why = "no rule applies" if left() else "out of time"
        return Undecided(f"{why}, and no small model was found in which it fails; try smaller steps")
    evidence = {"rules": proof} if admitted is None else {"rules": proof, "admitted": admitted}
    return Decided(judge(sequent, evidence), evidence)
