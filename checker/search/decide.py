"""One step from start to verdict: cheap searches first, and the kernel on whatever they find."""

from checker.search.limits import countdown, judged
from checker.search.outcome import Decided, Undecided
from checker.search.refute import find_admitted, find_witness
from checker.search.scalar import ProofSearch
from checker.terms import Sequent

_FIRST_STEPS = 400  # of proof search, before the thorough search for a counterexample


def decide(sequent: Sequent, seconds: float) -> Decided | Undecided:
    left = countdown(seconds)
    if isinstance(found := find_witness(sequent, left(), thorough=False), Decided):
        return found
    # With no point that meets them, the hypotheses may contradict each other: a proof would then be vacuous.
    admitted = find_admitted(sequent, left() / 4)
    if admitted is None and (lines := ProofSearch(sequent, left() / 2, contradiction=True).run(_FIRST_STEPS)):
        return judged(sequent, {"contradiction": lines})
    search = ProofSearch(sequent, left())
    if not (lines := search.run(_FIRST_STEPS, left() / 3)):
        if isinstance(found := find_witness(sequent, left() / 2, thorough=True), Decided):
            return found
        lines = search.run()
    if not lines:
        return Undecided(f"{search.why_not()}; {found.reason}")
    return judged(sequent, {"proof": lines} if admitted is None else {"proof": lines, "admitted": dict(admitted)})
