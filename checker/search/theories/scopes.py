"""A binder over a set, opened at a variable, and the points of the set that are at hand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.kernel.theories.sets import ELEMENTS
from checker.search.theories.algebra import calls_in, frame_of, is_bound, sides
from checker.search.theories.basics import matches
from checker.search.theories.solving import solved
from checker.search.theories.state import PLAIN, ProofState, Value
from checker.terms import (
    ONE,
    OUTCOME,
    RELATIONS,
    ZERO,
    Captured,
    Term,
    conjuncts,
    fresh,
    make,
    sort_of,
    substitute,
    subterms,
    symbol,
)


@dataclass(frozen=True)
class Scope:
    """The z that meet a condition."""

    z: Term
    condition: Term

    def bind(self, op: str, term: Term) -> Term:
        return normal(make(op, make("where", term, self.condition), self.z))

    @property
    def size(self) -> Term:
        return self.bind("Count", ONE)

    @property
    def letter(self) -> Value:
        return self.z, make("Ind", self.condition)

    def has(self, point: Term) -> Term:
        return normal(substitute(self.condition, {self.z: point}))

    def row(self, state: ProofState, name: str, level: int = PLAIN, y: Term | None = None, **values: Value) -> bool:
        """A row about this set A, with y for its element."""
        element = {ELEMENTS[self.z.op]: y} if y else {}
        return state.row(f"{name}_{self.z.op}", level, A=self.letter, **element, **values)

    def ends(self) -> list[Term]:
        """Where a comparison in the condition is an equality."""
        found = []
        for _, left, right in filter(None, map(sides, conjuncts(self.condition) if self.z.op != "vector" else ())):
            for each in (left.args[0], -left.args[0]) if left.op == "Abs" else (left,):
                found.append(solved(each - right, ZERO, self.z))
                if found[-1] and each.op == "**":
                    found.append(-found[-1])
        return list(dict.fromkeys(filter(None, found)))


def opened(binder: Term, *others: Term) -> tuple[Scope, Term]:
    """The set and the term, at a variable that is free in none of the others."""
    where, bound = binder.args
    z = fresh(make(bound.op, name="z"), [x for each in (binder, *others) for x in each.variables])
    term, condition = (normal(substitute(each, {bound: z})) for each in where.args)
    return Scope(z, condition), term


def closed_parts(terms: list[Term], *ops: str) -> list[Term]:
    """Those that use no variable of a binder around them."""
    return [part for part in subterms(*terms) if part.op in ops and not is_bound(part)]


def valued(state: ProofState, *ops: str) -> list[Term]:
    """The atoms that are known to have values."""
    relations = [each for each in state.stated(*RELATIONS) if any(part.op in ops for part in subterms(each))]
    return list(dict.fromkeys(atom for each in relations for atom in atoms(bilinear(each)) if atom.op in ops))


def points_in_hand(state: ProofState, scope: Scope, term: Term) -> list[Term]:
    """Where the term would be about what the focus is about, and the variables of opened quantifiers."""
    found = [*matches(make("forall", term, scope.z), calls_in(*state.focus))]
    found += [x for x in reversed(state.indices) if sort_of(x) == sort_of(scope.z)]
    return [point for point in dict.fromkeys(found) if may_hold(state, scope, point)]


def may_hold(state: ProofState, scope: Scope, point: Term) -> bool:
    with suppress(Captured):
        return state.shows(scope.has(point))
    return False


def some_point(state: ProofState, scope: Scope) -> Term | None:
    """One that is shown to be in the set."""
    return next((point for point in _guesses(state, scope) if may_hold(state, scope, point)), None)


def _guesses(state: ProofState, scope: Scope) -> Iterator[Term]:
    plain = [each for each in state.known if each.op != "forall"]
    yield from dict.fromkeys(matches(make("forall", scope.condition, scope.z), calls_in(*plain)))
    for each in state.stated("forall"):
        if each.args[1] is OUTCOME and any(part.op in ("Sup", "MaxOver") for part in subterms(each)):
            state.apply("instance", each, OUTCOME)
    is_vector = scope.z.op == "vector"
    for size in valued(state, "Sum"):
        if size.args[0] is ONE and size.args[3].op == "Count" and state.apply("parts", size):
            opened(size.args[3])[0].row(state, "size")
            state.over("count", frame_of(size))
    for atom in valued(state, "Sup", "MaxOver", "Count"):
        other, term = opened(atom)
        if other.z.op == scope.z.op:
            if atom.op == "MaxOver":
                other.row(state, "max_is_sup", f=(other.z, term))
            if other.row(state, "element", k=ONE) if atom.op == "Count" else _inhabited(state, other, term):
                yield other.bind("Nth", ONE)
    ends = scope.ends()
    yield from (ZERO * symbol("o", vector=True),) if is_vector else (ZERO, ONE, *ends)
    yield from (point for end in ends for point in (end + 1, end - 1))
    yield from [(ends[0] + ends[1]) / 2] if ends[1:] else []
    yield from (x for x in subterms(*plain) if x.op == scope.z.op and not is_bound(x))


def _inhabited(state: ProofState, scope: Scope, term: Term) -> bool:
    return scope.row(state, "sup_inhabited", f=(scope.z, term))
