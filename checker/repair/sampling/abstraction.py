"""The arithmetic of a step about sums, random variables or vectors: each such quantity becomes a plain variable."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from checker.proof.identity import identity
from checker.terms import ZERO, IllSorted, Sequent, Term, at_most, conjuncts, rebuild, sort_of, variable, variables_of
from checker.terms.structures import SCALAR_OPS

_NEVER_NEGATIVE = ("Lp", "norm", "Var", "Prob", "Ind")


@dataclass
class Abstraction:
    quantities: dict[Term, Term] = field(default_factory=dict)  # by the variables that stand for them
    _names: dict[Hashable, Term] = field(default_factory=dict)
    _done: dict[Term, Term | None] = field(default_factory=dict)

    def of(self, term: Term | None) -> Term | None:
        """None unless it is about numbers."""
        if term is None:
            return None
        if term not in self._done:
            if term.op in SCALAR_OPS:
                args = [self.of(arg) for arg in term.args]
                self._done[term] = rebuild(term, filter(None, args)) if all(args) else None
            else:
                self._done[term] = self._name(term) if is_number(term) else None
        return self._done[term]

    def sequent(self, hypotheses: Iterable[Term], goal: Term) -> Sequent:
        """With a goal that is abstracted already."""
        stated = list(filter(None, (self.of(part) for each in hypotheses for part in conjuncts(each))))
        used = variables_of(*stated, goal)
        ops = {x: self.quantities[x].op for x in used if x in self.quantities}
        signs = [at_most(ZERO, x) for x, op in ops.items() if op in _NEVER_NEGATIVE]
        signs += [at_most(x, 1) for x, op in ops.items() if op in ("Prob", "Ind")]
        return Sequent(used, (*signs, *stated), goal)

    def is_arithmetic(self, sequent: Sequent) -> bool:
        """Whether an abstracted step seems to use only what is stated about its quantities, and none of their laws."""
        stated = variables_of(*(each for each in sequent.hypotheses if each.size > 3 or len(each.variables) > 1))
        on_both_sides = frozenset.intersection(*(each.variables for each in sequent.goal.args or [sequent.goal]))
        return all(x in stated or x in on_both_sides for x in sequent.goal.variables if x in self.quantities)

    def _name(self, term: Term) -> Term:
        name = self._names.setdefault(identity(term), variable(f"#{len(self._names)}"))
        self.quantities.setdefault(name, term)
        return name


def is_number(term: Term) -> bool:
    try:
        return sort_of(term) == "number"
    except IllSorted:  # as with the square of a vector
        return False
