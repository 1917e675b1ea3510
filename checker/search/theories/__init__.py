"""Steps about sums, random variables and vectors, from start to verdict. Nothing here is trusted."""

from itertools import product

from checker.kernel.verdict import Evidence
from checker.search.limits import countdown, judged
from checker.search.outcome import Decided, Undecided
from checker.search.theories.formulas import find_model_by_formulas, needs_formulas
from checker.search.theories.leaves import Leaves
from checker.search.theories.models import essentials, find_admitted_model, find_model
from checker.search.theories.proving import (
    FIRST_QUESTIONS,
    FIRST_STAGES,
    ROUNDS,
    SECOND_QUESTIONS,
    find_proof,
    lacking_bound,
)
from checker.terms import FALSE, Sequent
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices


def _admitted_by_formulas(sequent: Sequent, seconds: float) -> Evidence | None:
    bare = Sequent(sequent.variables, sequent.hypotheses, FALSE)
    found = find_model_by_formulas(bare, seconds) if needs_formulas(bare) else None
    return found.evidence if found else None


def decide_structured(sequent: Sequent, seconds: float, *, is_likely: bool = False) -> Decided | Undecided:
    """If samples have shown that the step is likely, most of the time goes to a proof."""
    if is_about_matrices(sequent):
        from checker.search.matrices import decide_matrices

        return decide_matrices(sequent, seconds)
    if is_analytic(sequent):
        from checker.search.analysis import decide_analysis  # only here, so that no other step waits for it

        return decide_analysis(sequent, seconds)
    left = countdown(seconds)
    leaves = Leaves()
    if is_likely:
        proof = find_proof(sequent, left() * 3 / 4, leaves=leaves)
    else:
        proof = find_proof(sequent, left() / 5, stages=FIRST_STAGES, leaves=leaves, questions=FIRST_QUESTIONS)
    if proof is None and (found := find_model(sequent, left() / 4, thorough=False)):
        return found
    if proof is None and needs_formulas(sequent):  # such a model costs more than most proofs
        proof = find_proof(sequent, left() / 4, stages=ROUNDS[0], leaves=leaves, questions=SECOND_QUESTIONS)
        if proof is None and (found := find_model_by_formulas(sequent, left() / 2)):
            return found
    admitted = find_admitted_model(sequent, left() / 8) or _admitted_by_formulas(sequent, left() / 8)
    if proof is None and (hint := lacking_bound(sequent, left() / 8)):
        return find_model(sequent, left() / 4, thorough=True) or Undecided(hint)
    absurd = Sequent(sequent.variables, sequent.hypotheses, FALSE)
    if admitted is None and (contradiction := find_proof(absurd, left() / 5, leaves=leaves)) is not None:
        return judged(sequent, {"contradiction": contradiction})
    versions = dict.fromkeys([essentials(sequent, left() / 5), sequent]) if proof is None else {}
    for stages, version in product(ROUNDS if len(versions) > 1 else ROUNDS[-1:], versions):
        if (proof := find_proof(version, left() / 2, stages=stages, leaves=leaves)) is not None:
            break
    if proof is None:
        if found := find_model(sequent, left() / 2, thorough=True):
            return found
        proof = find_proof(next(iter(versions)), left(), leaves=Leaves(patience=8))
    if proof is None:
        why = "no rule applies" if left() else "out of time"
        return Undecided(f"{why}, and no small model was found in which it fails; try smaller steps")
    evidence = {"rules": proof} if admitted is None else {"rules": proof, "admitted": admitted}
    return judged(sequent, evidence)
