"""Many goals that differ by one edit, written out at one shape. What they share is written out once."""

from checker.kernel.theories.models import Bindings, Expansion, Shape, Value
from checker.terms import TRUE, Sequent, Term, is_random, num, subterms

_OVER_ALL_VALUES = ("Sup", "MaxOver", "forall")  # how these are written out depends on the rest of the goal


class Variants(Expansion):
    def __init__(self, shape: Shape) -> None:
        self._values: dict[object, Value] = {}
        super().__init__(Sequent((), (), TRUE), shape)

    def of(self, sequent: Sequent) -> Term:
        """Its goal, as the kernel would write it out. Raises Rejected."""
        goal = sequent.goal
        if sequent.hypotheses or is_random(goal) or any(each.op in _OVER_ALL_VALUES for each in subterms(goal)):
            return Expansion(sequent, self.shape).sequent.goal
        self.work = 0
        return self.goal(goal, {x: (num(size),) for x, size in self.shape.sizes.items()})

    def value(self, term: Term, scope: Bindings) -> Value:
        key = (term, *scope.items())
        if key not in self._values:
            self._values[key] = super().value(term, scope)
        return self._values[key]
