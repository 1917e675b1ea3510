"""Small models in which equal laws and conditioning hold by construction, and the sets to try."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import mul

from checker.kernel.theories.models import Bindings, Expansion, Shape, Value
from checker.terms import OUTCOME, Sequent, Term, all_of, any_of, equal, subterms, unequal

Partition = tuple[int, ...]  # the cell of each outcome
# For each number of outcomes, what the things that are given may tell, in the order of their names.
PARTITIONS: dict[int, Sequence[Sequence[Partition]]] = {
    1: [[(0,)]],
    2: [[(0, 0)], [(0, 1)], [(0, 0), (0, 1)], [(0, 0), (0, 0), (0, 1)], [(0, 1), (0, 0)]],
    3: [[(0, 0, 1)], [(0, 0, 0), (0, 0, 1), (0, 1, 2)]],
    4: [[(0, 0, 1, 1)], [(0, 1, 0, 1)], [(0, 0, 1, 1), (0, 1, 0, 1)], [(0, 0, 0, 0), (0, 0, 1, 1), (0, 1, 2, 3)]],
}
_MIRRORED = {1: (0,), 2: (1, 0), 3: (1, 0, 2), 4: (0, 2, 1, 3)}  # the last exchanges two coins
SETS = ([1], [1, 2], [2], [1, 2, 3])
ROOMY_SETS = ([1, 2], [1, 2, 3], [2], [1])  # over one element, a supremum is just its term


class Arranged(Expansion):
    """The equations that sampling could not meet are replaced by simpler ones that imply them."""

    def __init__(self, original: Sequent, shape: Shape, partitions: Sequence[Partition] = ()) -> None:
        self.partitions = partitions
        self.fields: dict[tuple[Value, ...], Partition | None] = {}
        super().__init__(original, shape)
        if self.fields and partitions:  # now that all are known, give them their places
            order = sorted(self.fields, key=repr)
            self.fields = {each: partitions[min(at, len(partitions) - 1)] for at, each in enumerate(order)}
            super().__init__(original, shape)
            sides = [condition for field, cells in self.fields.items() for condition in _cells(field, cells or ())]
            self.sequent = Sequent((), (*self.sequent.hypotheses, *sides), self.sequent.goal)

    def conditional(self, term: Term, scope: Bindings) -> Value:
        body, given = term.args
        cells = self.fields.setdefault(tuple(self.by_outcome(given, scope)), None)
        if cells is None or body.op.startswith("joint"):
            return super().conditional(term, scope)
        own = cells[int(scope[OUTCOME][0].value) - 1]
        members = [k for k, cell in enumerate(cells) if cell == own]
        values, weights = self.by_outcome(body, scope), [self.weights[k] for k in members]
        if not members[1:]:
            return values[members[0]]
        columns = zip(*(values[k] for k in members), strict=True)
        return tuple(self.total("Sum", [*map(mul, weights, each)]) / self.total("Sum", weights) for each in columns)

    def same_law(self, statement: Term, scope: Bindings) -> Term:
        one, other = (self.by_outcome(arg, scope) for arg in statement.args)
        mirrored = one if one == other else [one[k] for k in _MIRRORED[self.shape.outcomes]]
        return all_of(map(equal, sum(mirrored, ()), sum(other, ())))


def _cells(field: Sequence[Value], cells: Partition) -> Iterator[Term]:
    for k, cell in enumerate(cells):
        if (first := cells.index(cell)) < k:
            yield from map(equal, field[k], field[first])
        else:
            yield from (any_of(map(unequal, field[k], field[j])) for j in range(k) if cells.index(cells[j]) == j)


def set_choices(sequent: Sequent, members: Sequence[list[int]] = SETS) -> Iterator[dict[str, object]]:
    """What a model may say of the named sets, simplest first. The empty set comes last."""
    parts = subterms(sequent.goal, *sequent.hypotheses)
    names = list(dict.fromkeys(part.args[0].name for part in parts if part.op == "in" and part.args[0].op == "call"))
    if not names:
        yield {}
        return
    elements = {
        part.args[0].args[-1 - (OUTCOME in part.args[0].args)]
        for part in parts
        if part.op == "in" and part.args[0].args
    }
    has_values = any(
        x in part.args and x.op == "real"
        for x in elements
        for part in parts
        if not part.name and part.args[1:2] != (x,)
    )
    places = sorted(product(range(len(members)), repeat=len(names[:3])), key=lambda each: (max(each), sum(each)))
    for place in places[:8]:
        sets = {name: members[place[min(at, 2)]] for at, name in enumerate(names)}
        yield {"sets": sets}
        if has_values:
            yield {"sets": sets, "points": True}
    for empty in names:
        yield {"sets": {name: [] if name == empty else [1] for name in names}}
