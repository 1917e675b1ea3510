"""Goal-directed proof search. It hands the kernel a certificate, and nothing here is trusted."""

import math
import sys
import time
from contextlib import suppress

from checker.kernel.judge import given
from checker.kernel.meaning import holds
from checker.search.limits import OutOfTime
from checker.search.outcome import Undecided
from checker.search.scalar.context import Context, Search, unpacked
from checker.search.scalar.engine import Engine
from checker.search.scalar.plan import plan
from checker.search.scalar.proof import Goal, assumed, certificate_lines
from checker.search.scalar.remainder import remainder
from checker.search.scalar.routine import routine
from checker.terms import FALSE, Sequent

_DEEPEST_RECURSION = 20_000  # proofs are deep; Python frames do not use the machine's stack


class ProofSearch:
    """A search that can be left and taken up again. With `contradiction`, it is for that of the hypotheses."""

    def __init__(self, sequent: Sequent, seconds: float, *, contradiction: bool = False) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_RECURSION))
        search = Search(time.process_time() + seconds, routine)
        context = _first_context(search, sequent)
        self._root = Goal(context, FALSE if contradiction else holds(sequent.goal))
        self._engine = Engine(plan, self._root)
        self._out_of_time = False

    def run(self, steps: float = math.inf, seconds: float = math.inf) -> list[str] | None:
        """The lines of a certificate, if one is found within this many more steps and seconds."""
        try:
            proof = None if self._out_of_time else self._engine.run(steps, time.process_time() + seconds)
        except OutOfTime:
            self._out_of_time, proof = True, None
        return certificate_lines(proof, self._engine.filling) if proof else None

    def why_not(self) -> str:
        left = remainder(self._root, self._engine.restatements())
        return f"{'out of time' if self._out_of_time else 'no method applies'}; left to prove: {left}"


def _first_context(search: Search, sequent: Sequent) -> Context:
    """Without the alternatives that plainly hold anyway: most only say that some power has a value."""
    facts = unpacked(map(assumed, given(sequent)))
    plain = Context(search, {fact: proof for fact, proof in facts.items() if fact.op != "or"}, sequent.variables)
    with suppress(OutOfTime):
        facts = {fact: proof for fact, proof in facts.items() if fact.op != "or" or not plain.show(fact)}
    return plain if len(facts) == len(plain.facts) else Context(search, facts, sequent.variables)


def find_proof(sequent: Sequent, seconds: float) -> list[str] | Undecided:
    search = ProofSearch(sequent, seconds)
    return search.run() or Undecided(search.why_not())
