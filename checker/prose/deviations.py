"""The event of a tail bound, taken apart: which sum of random terms strays from its mean, and by how much."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from zlib import crc32

from checker.proof.facts import Fact
from checker.terms import ONE, OUTCOME, ZERO, Term, conjuncts, is_random, make, oriented, rebuild, substitute, subterms

Scope = tuple[Term, ...]  # an index and its limits; empty outside a sum
_LINEAR = ("+", "-", "neg", "*", "/")


@dataclass(frozen=True)
class Piece:
    """A weight times a random term, summed over the scope."""

    weight: Term
    term: Term
    scope: Scope


@dataclass(frozen=True)
class Known:
    """Facts, in which an index may stand for any other."""

    facts: Sequence[Fact]

    def about(self, term: Term) -> Iterator[tuple[Fact, Term]]:
        """Each fact that has this term, with what it says there."""
        for fact in self.facts:
            free = {*fact.bound, *(each for each in fact.body.variables if each.op == "int")}
            matches = (_matched(part, term, free) for part in subterms(fact.body) if part.op == term.op)
            if (values := next((each for each in matches if each is not None), None)) is not None:
                yield from ((fact, oriented(each)) for each in conjuncts(substitute(fact.body, values)))

    def bound(self, term: Term, *relations: str, side: int = 0) -> tuple[Fact, Term] | None:
        """What it is compared with, where it stands on this side."""
        found = ((fact, each) for fact, each in self.about(term) if each.op in relations and each.args[side] is term)
        return next(((fact, each.args[1 - side]) for fact, each in found if not is_random(each.args[1 - side])), None)

    def written_out(self, term: Term) -> Term:
        """With each random variable that names a sum replaced by it."""
        equations = (each.body for each in self.facts if each.is_plain and each.body.op == "==")
        values = {it.args[0]: it.args[1] for it in equations if it.args[0].name and _has_sum(it.args[1])}

        def visit(part: Term) -> Term:
            return values.get(part) or rebuild(part, map(visit, part.args))

        return visit(visit(term))


def _has_sum(term: Term) -> bool:
    return is_random(term) and any(each.op == "Sum" or each.op in _LINEAR for each in subterms(term))


def _matched(pattern: Term, term: Term, free: set[Term]) -> Mapping[Term, Term] | None:
    if pattern in free:
        return {pattern: term}
    if (pattern.op, pattern.name, len(pattern.args)) != (term.op, term.name, len(term.args)) or not term.args:
        return {} if pattern is term else None
    values: dict[Term, Term] = {}
    for found in (_matched(one, other, free) for one, other in zip(pattern.args, term.args, strict=True)):
        if found is None or any(values.setdefault(name, value) is not value for name, value in found.items()):
            return None
    return values


def pieces_of(term: Term, weight: Term = ONE, scope: Scope = ()) -> Iterator[Piece]:
    """The random ones among its terms."""
    fixed = [not is_random(arg) for arg in term.args]
    match term.op, term.args:
        case _ if not is_random(term):
            return
        case "+" | "-" | "neg", [*first, last]:
            yield from (each for arg in first for each in pieces_of(arg, weight, scope))
            yield from pieces_of(last, weight if term.op == "+" else -weight, scope)
        case "*", [one, other] if any(fixed):
            yield from pieces_of(other if fixed[0] else one, times(weight, one if fixed[0] else other), scope)
        case "/", [one, other] if fixed[1]:
            yield from pieces_of(one, weight / other, scope)
        case "Sum", [body, *own] if not scope and all(fixed[1:]):
            yield from pieces_of(body, weight, tuple(own))
        case _:
            yield Piece(weight, term, scope)


def times(one: Term, other: Term) -> Term:
    return other if one is ONE else one if other is ONE else one * other


def summed(term: Term, scope: Scope) -> Term:
    index, low, high = scope
    if index in term.variables:
        return make("Sum", term, *scope)
    return times(high if low is ONE else high - low + 1, term)


def mean_of(term: Term, centre: Callable[[Term], Term]) -> Term:
    """By linearity, where `centre` gives the mean of each random term."""
    if term.op == "Mean":
        return mean_of(term.args[0], centre)
    is_linear = term.op in ("+", "-", "neg") or (term.op == "*" and not all(map(is_random, term.args)))
    if is_linear or (term.op == "/" and not is_random(term.args[1])):
        return rebuild(term, [mean_of(arg, centre) for arg in term.args])
    if term.op == "Sum" and OUTCOME in subterms(term):
        body = mean_of(term.args[0], centre)
        return ZERO if vanishes(body) else summed(body, term.args[1:])
    return centre(term) if is_random(term) else term


def vanishes(term: Term) -> bool:
    """Whether it is 0 by arithmetic alone, as it is at two arbitrary values of its other parts."""

    def value(part: Term, seed: int) -> Fraction:
        if part.op not in _LINEAR:
            return part.value if part.op == "num" else Fraction(crc32(str(part).encode(), seed) + 1)
        *first, last = (value(arg, seed) for arg in part.args)
        if part.op in ("*", "/"):
            return first[0] * last if part.op == "*" else first[0] / (last or 1)
        return sum(first, Fraction(0)) + (last if part.op == "+" else -last)

    return not any(value(term, seed) for seed in (1, 2))


def threshold_of(gap: Term, centre: Callable[[Term], Term]) -> Term:
    """How far the gap must rise above its mean to reach 0. It is one of the printed terms, if that is all."""
    mean = mean_of(gap, centre)
    printed = (it for each in subterms(gap) if not is_random(each) for it in (each, -each) if each.op != "outcome")
    return next((each for each in printed if vanishes(mean + each)), -mean)
