"""One step from start to verdict: cheap searches first, and the kernel on whatever they find."""

import time

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, TooLarge
from checker.search.outcome import Decided, Undecided
from checker.search.prove import ProofSearch
from checker.search.refute import find_admitted, find_witness
from checker.terms import Sequent

_FIRST_STEPS = 400  # of proof search, before the thorough search for a counterexample
_SHARE_FOR_SEARCH = 0.9  # the rest of the time is for the kernel


def decide(sequent: Sequent, seconds: float) -> Decided | Undecided:
    deadline = time.monotonic() + seconds * _SHARE_FOR_SEARCH

    def left() -> float:
        return max(0.0, deadline - time.monotonic())

    def decided(evidence: Evidence) -> Decided | Undecided:
        try:
            return Decided(judge(sequent, evidence), evidence)
        except TooLarge:  # any other rejection is a bug in the search
            return Undecided("the proof that was found is too large for the kernel; split the step")

    if isinstance(found := find_witness(sequent, left(), thorough=False), Decided):
        return found
    admitted = find_admitted(sequent, left() / 4)
    if admitted is None and (lines := ProofSearch(sequent, left() / 2, contradiction=True).run(_FIRST_STEPS)):
        return decided({"contradiction": lines})
    search = ProofSearch(sequent, left())
    if not (lines := search.run(_FIRST_STEPS, left() / 3)):
        if isinstance(found := find_witness(sequent, left() / 2, thorough=True), Decided):
            return found
        lines = search.run()
    if not lines:
        return Undecided(f"{search.why_not()}; {found.reason}")
    return decided({"proof": lines} if admitted is None else {"proof": lines, "admitted": dict(admitted)})
