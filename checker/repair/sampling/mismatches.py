"""Quantities that are nearly the same: a step needs f(2*x), and is given something about f(x)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from checker.proof.identity import identity
from checker.results.formulas import Formula
from checker.terms import Captured, Path, Term, is_condition, part_at, substitute, subterms
from checker.terms.structures import SCALAR_OPS

_MOST_SHOWN = 4
_MOST_QUANTITIES = 60
_MOST_DIFFERENCES = 3


@dataclass(frozen=True)
class Mismatch:
    formulas: tuple[int, int]
    roots: tuple[Path, Path]  # of the two quantities
    paths: tuple[Path, ...]  # within both, of the numbers that differ
    shapes: tuple[Term, Term]  # the formulas before any edit
    values: Mapping[Term, Term]  # for the bound variables of the second

    def pairs(self, one: Term, other: Term) -> list[tuple[Term, Term]] | None:
        """The numbers that differ, in edited formulas. None if an edit is above them."""
        found = []
        for path in self.paths:
            places = [(*root, *path) for root in self.roots]
            if not all(map(keeps_shape, (one, other), self.shapes, places)):
                return None
            found.append((part_at(one, places[0]), substitute(part_at(other, places[1]), self.values)))
        return found


def mismatches(formulas: Sequence[Formula]) -> list[Mismatch]:
    """The closest first. One of each pair is spoken of by no other formula."""
    order = [0, *range(len(formulas) - 1, 0, -1)]  # the latest facts are the likeliest to be meant
    found = [(at, *each) for at in order for each in _quantities(formulas[at].term)][:_MOST_QUANTITIES]
    speakers: dict[object, set[Term]] = {}
    for at, _, term in found:
        speakers.setdefault(identity(term), set()).add(formulas[at].term)
    ranked: dict[frozenset[object], tuple[float, Mismatch]] = {}
    for (at, root, one), (other_at, other_root, other) in combinations(found, 2):
        alone = [len(speakers[identity(each)]) == 1 for each in (one, other)]
        if (one.op, one.name) != (other.op, other.name) or not any(alone):
            continue
        values = dict(bindings(other, one, formulas[other_at].bound))
        try:
            instance = substitute(other, values)
        except Captured:
            continue
        paths = _differences(one, instance)
        pairs = {(part_at(one, path), part_at(instance, path)) for path in paths or ()}
        if paths and len(pairs) <= _MOST_DIFFERENCES:
            apart = sum(len(set(subterms(a)) ^ set(subterms(b))) / (a.size + b.size) for a, b in pairs)
            shapes = formulas[at].term, formulas[other_at].term
            mismatch = Mismatch((at, other_at), (root, other_root), tuple(paths), shapes, values)
            ranked.setdefault(frozenset(pairs), (apart + len(pairs) + bool(at) - sum(alone), mismatch))
    return [each for _, each in sorted(ranked.values(), key=lambda it: it[0])[:_MOST_SHOWN]]


def _quantities(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """The outermost parts that are no arithmetic."""
    if term.op not in SCALAR_OPS:
        yield from [(path, term)] if term.args else []
    else:
        for index, arg in enumerate(term.args):
            yield from _quantities(arg, (*path, index))


def bindings(pattern: Term, term: Term, bound: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """What stands in `term` where `pattern` has a bound variable."""
    if pattern in bound:
        yield pattern, term
    elif bound and _alike(pattern, term):
        for pair in zip(pattern.args, term.args, strict=True):
            yield from bindings(*pair, bound)


def _differences(one: Term, other: Term, path: Path = ()) -> list[Path] | None:
    """The largest formulas of plain arithmetic that differ, or None if anything else does."""
    if identity(one) == identity(other):
        return []
    is_arithmetic = all(each.op in SCALAR_OPS or each.op == "call" for each in (one, other)) and not is_condition(one)
    ours, theirs = ({identity(each) for _, each in _quantities(term)} for term in (one, other))
    if _alike(one, other) and one.args and (not is_arithmetic or ours != theirs):
        within = [_differences(*pair, (*path, at)) for at, pair in enumerate(zip(one.args, other.args, strict=True))]
        if None not in within:
            return [each for paths in within for each in paths or ()]
    return [path] if is_arithmetic and path and (ours <= theirs or theirs <= ours) else None


def _alike(one: Term, other: Term) -> bool:
    return (one.op, one.name, len(one.args)) == (other.op, other.name, len(other.args))


def keeps_shape(term: Term, shape: Term, path: Path) -> bool:
    """Whether the operators above `path` are those of `shape`."""
    for index in path:
        if not _alike(term, shape):
            return False
        term, shape = term.args[index], shape.args[index]
    return True
