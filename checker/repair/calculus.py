"""Testing and proving the edits of a step with derivatives, limits, integrals or series. Loaded only for such steps."""

from dataclasses import dataclass, field, replace

from checker.kernel.analysis.derivatives import solved
from checker.kernel.judge import judge
from checker.kernel.theories.forms import atoms, normal
from checker.kernel.verdict import Rejected
from checker.search.analysis.instances import find_admitted_instance, find_counterexample
from checker.search.analysis.proving import FIRST_STAGES, STAGES, find_proof, start
from checker.search.analysis.screening import Screen
from checker.search.limits import OutOfTime
from checker.search.theories.leaves import Leaves
from checker.terms import TRUE, Sequent, Term, conjuncts, is_scalar, parse, rebuild, sort_of

_SECONDS = 2  # for the closed forms of a step


@dataclass
class Calculator:
    _leaves: Leaves = field(default_factory=Leaves)
    _screen: Screen = field(default_factory=lambda: Screen(Leaves()))

    def refutes(self, sequent: Sequent, seconds: float) -> bool:
        """By floating point where it can, which is enough to pass over an edit."""
        if sort_of(sequent.goal) == "statement":
            return find_counterexample(sequent, seconds, self._leaves, most=1) is not None
        return self._screen.fails(sequent, seconds)

    def proves(self, sequent: Sequent, seconds: float, *, thorough: bool) -> bool:
        stages = len(STAGES) if thorough else FIRST_STAGES
        proof = find_proof(sequent.hypotheses, sequent.goal, seconds, self._leaves, stages)
        return proof is not None and judge(sequent, {"rules": proof}).verdict == "proved"

    def admits(self, sequent: Sequent, seconds: float) -> bool:
        return find_admitted_instance(sequent, seconds, self._leaves) is not None


def usual_conditions(x: Term) -> list[Term]:
    """What makes a standard integral or series converge, the likeliest first."""
    return [parse(text, {"x": x}) for text in ("x > 0", "x >= 0", "-1 < x < 1", "x > 1", "x > -1", "x < 1", "x < 0")]


class ClosedForms:
    """A step with a plain formula for each integral, series, limit and derivative, so that samples can judge edits."""

    def __init__(self, sequent: Sequent) -> None:
        state = start(sequent.hypotheses, TRUE, _SECONDS, Leaves())
        self._values: dict[Term, Term] = {}
        try:
            for atom in atoms(normal(sequent.goal)):
                self._values[atom] = state.worked_out(atom) if sort_of(atom) == "number" else atom
        except OutOfTime:
            pass
        goal = self.of(sequent.goal)
        hypotheses = tuple(part for each in sequent.hypotheses for part in conjuncts(each) if is_scalar(part))
        self.sequent = replace(sequent, hypotheses=hypotheses, goal=goal) if goal else None

    def of(self, term: Term) -> Term | None:
        """None unless every part is one of the step's own, or a derivative of a formula."""
        if not (parts := atoms(term)):
            return term
        if parts != (term,):
            args = [self.of(arg) for arg in term.args]
            return rebuild(term, filter(None, args)) if all(args) else None
        value = self._values.get(normal(term), term)
        if value is term and term.op == "Derivative":
            try:
                value = solved(term)[0]
            except Rejected:
                return None
        return value if is_scalar(value) else None
