"""The scalar obligations: which known statements bear on one, and its certificate."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from checker.kernel.certificate import read_steps
from checker.kernel.meaning import holds
from checker.kernel.rules import follows, leaf_script
from checker.kernel.scalar.arithmetic import solve
from checker.kernel.theories.forms import scalar
from checker.kernel.verdict import TooLarge
from checker.search.limits import OutOfTime, check_within
from checker.search.outcome import Decided
from checker.search.refute import find_witness
from checker.search.scalar import ProofSearch
from checker.search.scalar.lemmas import CASE_AXIOMS, defining_cases
from checker.search.scalar.proof import Goal, Proof, assumed, certificate_lines, step
from checker.search.scalar.solver import unknowns
from checker.terms import Sequent, Term, conjuncts, subterms, variables_of

_EFFORT = 60_000  # of Z3, on the question as it stands
Leaf = tuple[list[str], list[Term]]  # a certificate, and the statements that it uses


@dataclass
class Leaves:
    deadline: float = 0
    questions: float = math.inf  # new obligations that may still be searched; unlike seconds, these repeat
    patience: int = 1  # how many times the usual steps a scalar search gets
    found: dict[tuple[Term, frozenset[Term]], Leaf | None] = field(default_factory=dict)

    def left(self) -> float:
        if (seconds := self.deadline - time.process_time()) <= 0 or self.questions < 0:
            raise OutOfTime
        return seconds

    def prove(self, known: Sequence[Term], goal: Term, steps: int) -> Leaf | None:
        formula = holds(scalar(goal))
        sources = {part: each for each in reversed(known) for part in conjuncts(holds(scalar(each)))}
        if follows(formula, ()):
            return [], []
        if all(part in sources or follows(part, ()) for part in conjuncts(formula)):
            return [], [sources[part] for part in conjuncts(formula) if part in sources]
        if (key := (goal, frozenset(known))) not in self.found:
            self.questions -= 1
            lines = self._certificate(known, goal, list(sources)[::-1], steps * self.patience)
            if lines is None:
                self.left()  # a search that was cut short settles nothing
            self.found[key] = _leaf(lines, sources) if lines else None
        return self.found[key]

    def _certificate(self, known: Sequence[Term], goal: Term, given: list[Term], steps: int) -> list[str] | None:
        """Z3 first: it needs no sample points, which indicators and long lists of equations make scarce."""
        formula = holds(scalar(goal))
        premises = [assumed(each) for each in given if not follows(each, ())]
        pieces = [part for part in subterms(formula, *given) if part.op in CASE_AXIOMS]
        premises += map(defining_cases, pieces)
        answer = self._ask(formula, premises)
        if answer == "unsat":
            for premise in premises[::-1]:  # an unused fact would bring its own proof into the certificate
                fewer = [each for each in premises if each is not premise]
                premises = fewer if self._ask(formula, fewer) == "unsat" else premises
            return certificate_lines(step("arithmetic", formula, *premises), _no_holes)
        opaque = unknowns(formula, *(each.conclusion for each in premises))
        # Z3 has been told all there is to know of these unknowns, so its model is a counterexample.
        if answer == "sat" and all(part.op == "real" or part in pieces for part in opaque):
            return None
        terms = [scalar(each) for each in (*known, goal)]
        sequent = Sequent(variables_of(*terms), tuple(terms[:-1]), terms[-1])
        if isinstance(find_witness(sequent, self.left(), False, simplest=False), Decided):
            return None  # most guesses are false, and a point shows that sooner than a search for a proof
        return ProofSearch(sequent, self.left()).run(steps)

    def _ask(self, formula: Term, premises: list[Proof]) -> str:
        script = leaf_script(formula, [each.conclusion for each in premises], False)
        return solve(script, _EFFORT, check_within(min(1, self.left())))


def _leaf(lines: list[str], sources: Mapping[Term, Term]) -> Leaf | None:
    try:
        assumptions = [line.terms[0] for line in read_steps(lines) if line.rule == "assume"]
    except TooLarge:  # the kernel would not read it either
        return None
    return lines, [sources[each] for each in assumptions if each in sources]


def _no_holes(goal: Goal) -> Proof:
    raise AssertionError(goal)
