"""What ends a search without a verdict: its CPU time, and the size of proof that the kernel takes.

Every deadline of the search is a value of `time.process_time()`, so that a busy machine gives the same verdicts.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import z3

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, Rejected, TooLarge
from checker.search.outcome import Decided, Undecided
from checker.terms import Sequent

_SHARE_FOR_SEARCH = 0.9  # the rest of the time is for the kernel
_POLL_SECONDS = 0.01


class OutOfTime(Exception):
    """A search has used up its seconds, or its count of questions."""


def countdown(seconds: float) -> Callable[[], float]:
    """A function that tells how much of a step's time is left for searching."""
    deadline = time.process_time() + seconds * _SHARE_FOR_SEARCH
    return lambda: max(0.0, deadline - time.process_time())


def check_within(seconds: float) -> Callable[[z3.Solver], z3.CheckSatResult]:
    """Like `Solver.check`, but "unknown" after so much CPU time. Z3's own `timeout` would read the wall clock."""
    return partial(_watchdog(os.getpid()).check, seconds=seconds)


class _Watchdog:
    """A thread that interrupts each solver that is past its deadline."""

    def __init__(self) -> None:
        self._deadlines: dict[z3.Solver, float] = {}
        self._changed = threading.Condition()
        threading.Thread(target=self._watch, daemon=True).start()

    def check(self, solver: z3.Solver, seconds: float) -> z3.CheckSatResult:
        with self._changed:
            self._deadlines[solver] = time.process_time() + seconds
            self._changed.notify()
        try:
            return solver.check()
        finally:
            with self._changed:
                del self._deadlines[solver]

    def _watch(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            with self._changed:
                self._changed.wait_for(lambda: self._deadlines)
                self._interrupt_overdue()

    def _interrupt_overdue(self) -> None:
        """No reference to a solver may outlive the lock: Z3 is not safe if this thread is the one to free it."""
        for solver, deadline in self._deadlines.items():
            if time.process_time() > deadline:
                with suppress(z3.Z3Exception):  # an error that is pending belongs to the thread that asked
                    solver.interrupt()


@cache
def _watchdog(process: int) -> _Watchdog:
    """One for each process, as a thread does not survive a fork."""
    return _Watchdog()


def judged(sequent: Sequent, proof: Evidence) -> Decided | Undecided:
    try:
        return Decided(judge(sequent, proof), proof)
    except TooLarge:  # any other rejection is a bug in the search
        return Undecided("the proof that was found is too large for the kernel; split the step")


def is_accepted(sequent: Sequent, evidence: Evidence) -> bool:
    """Whether the kernel takes evidence that was found for another sequent."""
    try:
        judge(sequent, evidence)
    except Rejected:
        return False
    return True
