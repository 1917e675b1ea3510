"""What ends a search without a verdict: the clock, and the size of proof that the kernel takes."""

import time
from collections.abc import Callable

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, TooLarge
from checker.search.outcome import Decided, Undecided
from checker.terms import Sequent

_SHARE_FOR_SEARCH = 0.9  # the rest of the time is for the kernel


class OutOfTime(Exception):
    """A search has used up its seconds, or its count of questions."""


def countdown(seconds: float) -> Callable[[], float]:
    """A function that tells how much of a step's time is left for searching."""
    deadline = time.monotonic() + seconds * _SHARE_FOR_SEARCH
    return lambda: max(0.0, deadline - time.monotonic())


def judged(sequent: Sequent, proof: Evidence) -> Decided | Undecided:
    try:
        return Decided(judge(sequent, proof), proof)
    except TooLarge:  # any other rejection is a bug in the search
        return Undecided("the proof that was found is too large for the kernel; split the step")
