"""The immutable term, exactly as written: building one never simplifies it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from checker.terms.operators import (
    BINDERS,
    CONDITIONALS,
    CONDITIONS,
    MATRICES,
    OUTCOME_BINDERS,
    RELATIONS,
    VARIABLE_OPS,
)

_BINDING = BINDERS | OUTCOME_BINDERS
_SYMBOLS = VARIABLE_OPS | {"vector", "outcome"}
_SCOPED = _BINDING | _SYMBOLS
_NEGATED = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}

Path = tuple[int, ...]  # argument positions from the root of a term down to one of its parts
_NO_VALUE = Fraction(0)


@dataclass(frozen=True, eq=False, repr=False, slots=True, weakref_slot=True)
class Term:
    """A number or a condition. Equal terms are one object, so `is`, `==` and hashing take constant time.

    `op` is a key of the table in `operators`. A "num" has a `value`; a variable, a vector or a call has a `name`.
    `variables` holds the free ones only.

    Hashes differ between runs: sort a set of terms before its order can reach a result.
    """

    op: str
    args: tuple[Term, ...]
    name: str
    value: Fraction
    variables: frozenset[Term]
    size: int
    depth: int

    def __reduce__(self) -> tuple[Any, ...]:
        return (num, (self.value,)) if self.op == "num" else (_unpickle, (self.op, self.args, self.name))

    def __repr__(self) -> str:
        from checker.terms.printing import show

        return show(self)

    def __add__(self, other: Operand) -> Term:
        return make("+", self, as_term(other))

    def __radd__(self, other: Operand) -> Term:
        return make("+", as_term(other), self)

    def __sub__(self, other: Operand) -> Term:
        return make("-", self, as_term(other))

    def __rsub__(self, other: Operand) -> Term:
        return make("-", as_term(other), self)

    def __mul__(self, other: Operand) -> Term:
        return make("*", self, as_term(other))

    def __rmul__(self, other: Operand) -> Term:
        return make("*", as_term(other), self)

    def __truediv__(self, other: Operand) -> Term:
        return make("/", self, as_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return make("/", as_term(other), self)

    def __pow__(self, other: Operand) -> Term:
        return make("**", self, as_term(other))

    def __neg__(self) -> Term:
        return make("neg", self)


Operand = Term | int | Fraction
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


def make(op: str, *args: Term, name: str = "") -> Term:
    key = (op, args, name)
    term = _interned.get(key)
    if term is None:
        variables: frozenset[Term] = frozenset()
        size, depth = 1, 0
        for arg in args:
            if not arg.variables <= variables:
                variables = variables | arg.variables if variables else arg.variables
            size += arg.size
            depth = max(depth, arg.depth)
        term = _interned[key] = Term(op, args, name, _NO_VALUE, variables, size, depth + 1)
        if op in _SCOPED:
            object.__setattr__(term, "variables", _free_variables(term))
    return term


def _free_variables(term: Term) -> frozenset[Term]:
    if term.op in _SYMBOLS:
        return frozenset({term})
    free = term.variables
    if term.op in BINDERS:
        body, bound, *limits = term.args
        free = (body.variables - {bound}).union(*(limit.variables for limit in limits))
    if term.op in CONDITIONALS:
        return free | {OUTCOME}
    return free - {OUTCOME} if term.op in OUTCOME_BINDERS else free


def _unpickle(op: str, args: tuple[Term, ...], name: str) -> Term:
    return make(op, *args, name=name)


def num(value: int | Fraction) -> Term:
    key = (value.numerator, value.denominator)  # a float has neither, so none can get in
    term = _interned.get(key)
    if term is None:
        term = _interned[key] = Term("num", (), "", Fraction(*key), frozenset(), 1, 1)
    return term


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else num(operand)


def variable(name: str, *, integer: bool = False) -> Term:
    return make("int" if integer else "real", name=name)


ZERO, ONE = num(0), num(1)
PI, E = make("pi"), make("E")
TRUE, FALSE = make("and"), make("or")
OUTCOME = make("outcome")  # a random variable is a call with this as its last argument


def less(left: Operand, right: Operand) -> Term:
    return make("<", as_term(left), as_term(right))


def at_most(left: Operand, right: Operand) -> Term:
    return make("<=", as_term(left), as_term(right))


def equal(left: Operand, right: Operand) -> Term:
    return make("==", as_term(left), as_term(right))


def unequal(left: Operand, right: Operand) -> Term:
    return make("!=", as_term(left), as_term(right))


def all_of(conditions: Iterable[Term]) -> Term:
    return _joined("and", conditions)


def any_of(conditions: Iterable[Term]) -> Term:
    return _joined("or", conditions)


def _joined(op: str, conditions: Iterable[Term]) -> Term:
    parts = dict.fromkeys(part for each in conditions for part in (each.args if each.op == op else (each,)))
    return next(iter(parts)) if len(parts) == 1 else make(op, *parts)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    """The conditions that must all hold for this one to hold."""
    if condition.op in ("and", "chain"):
        return tuple(part for arg in condition.args for part in conjuncts(arg))
    return (condition,)


@lru_cache(maxsize=50_000)
def oriented(condition: Term) -> Term:
    """One spelling for a >= b and b <= a."""
    if condition.op in (">", ">="):
        return make(condition.op.replace(">", "<"), *reversed(condition.args))
    return condition


def negated(condition: Term) -> Term:
    """Of two matrices, neither need be below the other."""
    is_total = condition.op in RELATIONS and not any(part.op in MATRICES for part in subterms(condition))
    return make(_NEGATED[condition.op], *condition.args) if is_total else make("not", condition)


def is_condition(term: Term) -> bool:
    return term.op in CONDITIONS


def rebuild(term: Term, args: Iterable[Term]) -> Term:
    return make(term.op, *args, name=term.name) if term.args else term


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace variables or larger parts, all at once, outermost first. Bound variables are renamed out of the way.

    Raises Captured if a random term would take the place of a fixed one within an expectation.
    """
    done = dict(replacements)
    smallest = min((old.size for old in done), default=term.size)

    def visit(part: Term) -> Term:
        if part not in done:
            if part.op in _BINDING:
                done[part] = _substitute_within(part, replacements)
                return done[part]
            args = tuple([visit(arg) for arg in part.args]) if part.size > smallest else part.args
            done[part] = part if args == part.args else make(part.op, *args, name=part.name)
        return done[part]

    return visit(term)


class Captured(ValueError):
    """What is true of each fixed c, such as E[c*X] == c*E[X], says nothing of a random one."""


def binds_outcome(term: Term) -> bool:
    return term.op in OUTCOME_BINDERS or (term.op == "forall" and term.args[1] is OUTCOME)


def _substitute_within(binder: Term, replacements: Mapping[Term, Term]) -> Term:
    parts = set(subterms(*binder.args)) - {OUTCOME}
    present = {old: new for old, new in replacements.items() if old in parts}
    present = {old: new for old, new in present.items() if old.variables - {OUTCOME} <= binder.variables}
    for old, new in present.items() if binds_outcome(binder) else ():
        if OUTCOME in new.variables - old.variables:
            raise Captured(f"{old} is not random, so {new} cannot stand for it in {binder}")
    if binder.op in BINDERS and binder.args[1] is not OUTCOME:
        taken = [each for pair in present.items() for term in pair for each in term.variables]
        body, bound, *limits = apart(binder, taken).args
        return make(binder.op, substitute(body, present), bound, *(substitute(each, present) for each in limits))
    return rebuild(binder, [substitute(arg, present) for arg in binder.args])


def apart(binder: Term, taken: Collection[Term]) -> Term:
    """The same sum or quantifier, over a variable that is none of these."""
    body, bound, *limits = binder.args
    if bound not in taken:
        return binder
    other = fresh(bound, [*taken, *binder.variables])
    return make(binder.op, substitute(body, {bound: other}), other, *limits)


def fresh(like: Term, taken: Iterable[Term]) -> Term:
    """A variable of the same kind, whose name none of these has."""
    names = {each.name for each in taken}
    return make(like.op, name=next(name for n in count() if (name := like.name + "_" * n) not in names))


def subterms(*terms: Term) -> list[Term]:
    """Each distinct part once, arguments before the term that holds them, left to right."""
    seen: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in seen:
            for arg in part.args:
                visit(arg)
            seen[part] = None

    for term in terms:
        visit(term)
    return list(seen)


def variables_of(*terms: Term) -> tuple[Term, ...]:
    """The free real and integer variables in order of first appearance, which renaming does not change."""
    free = frozenset().union(*(term.variables for term in terms))
    return tuple(part for part in subterms(*terms) if part.op in VARIABLE_OPS and part in free)


def positions(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Every occurrence of every part, outermost first."""
    yield path, term
    for index, arg in enumerate(term.args):
        yield from positions(arg, (*path, index))


def part_at(term: Term, path: Path) -> Term:
    for index in path:
        term = term.args[index]
    return term


def replace_at(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = replace_at(args[path[0]], path[1:], new)
    return rebuild(term, args)
