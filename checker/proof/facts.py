"""What a proof talks about: facts, opaque names, and the little that can be told from a term's shape."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from checker.proof.source import Span
from checker.proof.texts import Given, Text
from checker.terms import (
    BINDERS,
    OUTCOME,
    Term,
    conjuncts,
    domains,
    equal,
    is_condition,
    make,
    num,
    show,
    substitute,
    subterms,
)
from checker.terms.domains import partial_parts
from checker.terms.operators import ANALYSIS
from checker.terms.structures import SCALAR_OPS
from checker.terms.structures import is_vector as is_vector

Kind = Literal["Real", "NonNeg", "Pos", "Probability", "Int", "Nat", "Vector", "Object", "Predicate"]
OPAQUE_OPS = frozenset({"call", "predicate", "object"})
INTEGER_KINDS = ("Int", "Nat")
_FLAT_OPS = SCALAR_OPS | OPAQUE_OPS
_REMEMBERED = 50_000  # terms: each step looks at every fact again
_CALL_OF: Mapping[str, str] = {"Object": "object", "Predicate": "predicate", "Vector": "vector_call"}


class Misuse(Exception):
    """A rule does not apply."""

    def __init__(self, message: str, place: Span | None = None) -> None:
        super().__init__(message)
        self.place = place


@dataclass(frozen=True)
class Opaque:
    """A function, predicate or constant of which only the stated facts are known. It has a value everywhere."""

    name: str
    kind: Kind  # of its values
    arbitrary: bool = False  # a claim is about all such functions; otherwise the author has one in mind
    constant: bool = False  # stands for a constant, and its arguments are what that may depend on
    random: bool = False

    def __call__(self, *args: Term) -> Term:
        given = (*args, OUTCOME) if self.random else args
        return make(_CALL_OF.get(self.kind, "call"), *given, name=self.name)


@dataclass
class Vocabulary:
    """The opaque names of a whole document."""

    opaques: dict[str, Opaque] = field(default_factory=dict)
    signatures: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the sorts of arguments, from the first use
    marks: int = 0

    def fresh(self, name: str) -> str:
        """A name that is spelled like this one and equal to no other."""
        self.marks += 1
        return f"{name}@{self.marks}"

    def declare(
        self, name: str, kind: Kind, *, arbitrary: bool = False, constant: bool = False, random: bool = False
    ) -> Opaque:
        opaque = Opaque(self.fresh(name), kind, arbitrary, constant, random)
        self.opaques[opaque.name] = opaque
        return opaque


@dataclass(frozen=True)
class Fact:
    """For all values of `bound` at which each guard has a value and holds, `body` has a value and holds.

    A random body holds at every outcome. No guard is random.
    """

    body: Term
    bound: tuple[Term, ...] = ()
    guards: tuple[Term, ...] = ()
    texts: tuple[Text, ...] = field(default=(), compare=False)  # of the body and then of each guard, as far as known

    @property
    def is_plain(self) -> bool:
        return not self.bound and not self.guards

    @property
    def parts(self) -> list[Term]:
        return subterms(*self.guards, self.body)

    def rewritten(self, rewrite: Callable[[Term], Term], given: Given | None = None) -> "Fact":
        """Bound variables have names of their own, so no rewriting of free ones can capture them.

        The fact keeps its text only if the rewriting puts in what is `given`.
        """
        texts = () if given is None else tuple(each.then(given) for each in self.texts)
        return Fact(rewrite(self.body), self.bound, tuple(map(rewrite, self.guards)), texts)

    def substituted(self, values: Mapping[Term, Term]) -> "Fact":
        return self.rewritten(lambda term: substitute(term, values), values) if values else self

    def split(self) -> tuple["Fact", ...]:
        parts, texts = conjuncts(self.body), self.texts[0].conjuncts() if self.texts else []
        own = [(each, *self.texts[1:]) for each in texts] if len(texts) == len(parts) else [()] * len(parts)
        return tuple(Fact(part, self.bound, self.guards, each) for part, each in zip(parts, own, strict=True))

    def conditions(self) -> list["Fact"]:
        """The guards, each with its text."""
        return [Fact(guard, texts=self.texts[at : at + 1]) for at, guard in enumerate(self.guards, 1)]

    def __str__(self) -> str:
        return self._shown

    @cached_property
    def _shown(self) -> str:
        scope = " for all " + ", ".join(map(show, self.bound)) if self.bound else ""
        return show(self.body) + scope + (" if " + " and ".join(map(show, self.guards)) if self.guards else "")


def range_of(term: Term, kind: Kind) -> tuple[Term, ...]:
    """What a value of this kind satisfies, apart from being an integer."""
    if kind == "Probability":
        return make(">=", term, num(0)), make("<=", term, num(1))
    op = {"NonNeg": ">=", "Nat": ">=", "Pos": ">"}.get(kind)
    return (make(op, term, num(0)),) if op else ()


def has_value(term: Term) -> Term:
    return equal(term, term)


def is_whole(term: Term) -> Term:
    return equal(term, make("floor", term))


@lru_cache(maxsize=_REMEMBERED)
def _operators(term: Term) -> frozenset[str]:
    return frozenset({term.op}).union(*map(_operators, term.args))


def is_scalar(term: Term) -> bool:
    return _operators(term) <= SCALAR_OPS


def has_structure(*terms: Term) -> bool:
    """Whether there is a sum, a random variable or a vector in these."""
    return not all(_operators(term) <= _FLAT_OPS for term in terms)


def bound_in(*terms: Term) -> set[Term]:
    binding = [term for term in terms if _operators(term) & BINDERS]
    return {part.args[1] for part in subterms(*binding) if part.op in BINDERS}


def is_total(term: Term, valued: Collection[Term] = ()) -> bool:
    """Whether the term's shape shows that it has a value wherever the `valued` terms do."""
    doubtful = partial_parts(term)
    if not doubtful or not valued:
        return not doubtful
    bound = bound_in(term)
    return all(part in valued and bound.isdisjoint(part.variables) for part in doubtful)


def is_integer(term: Term, opaques: Mapping[str, Opaque]) -> bool:
    """Whether the term's shape shows that any value it has is an integer."""
    return domains.is_integer(term, lambda call: opaques[call.name].kind in INTEGER_KINDS)


def always_evaluated(*terms: Term) -> set[Term]:
    """The parts that have a value wherever these terms do: not what `and` may stop before, or a sum be empty of."""
    return set().union(*map(_evaluated, terms))


@lru_cache(maxsize=_REMEMBERED)
def _evaluated(term: Term) -> frozenset[Term]:
    found: set[Term] = set()
    waiting = [term]
    while waiting:
        part = waiting.pop()
        if part not in found:
            found.add(part)
            skipped = 2 if part.op in BINDERS else 0
            waiting.extend(part.args[:1] if part.op in ("and", "or", "If") else part.args[skipped:])
    return frozenset(found)


def numbers_in(term: Term) -> list[Term]:
    """The outermost numbers and vectors in a condition or an object; a number or a vector itself."""
    if is_condition(term) and term.op in ANALYSIS:  # what holds eventually is true or false, whatever its parts are
        return []
    if term.op == "forall" and not term.args[2:] and is_total(term):
        return []
    if is_condition(term) and term.op in BINDERS:
        return [make("Sum", number, *term.args[1:]) for number in numbers_in(term.args[0])]
    if is_condition(term) or term.op == "object":
        return list(dict.fromkeys(number for arg in term.args for number in numbers_in(arg)))
    return [term]
