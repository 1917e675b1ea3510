"""Where a part of a formula stands, and what reading it has relied on so far."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from checker.proof.facts import Kind, Opaque, Vocabulary, is_vector
from checker.proof.orders import Regime
from checker.proof.premises import Origin, Premise
from checker.proof.source import Source, Span
from checker.proof.texts import Written
from checker.readers.latex.formula.context import Context, has
from checker.readers.latex.formula.grammar import parse
from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import Item, Items, Unread, Where, where_of
from checker.readers.latex.layout.places import exact_span
from checker.terms import OUTCOME, Term, make
from checker.terms.constructions import claimed
from checker.terms.operators import spellings
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE

_RESERVED = {*spellings("text"), "int", "real", "vector"} - {"E", "P"}


def _unreserved(name: str) -> str:
    return f"{name}_" if name in _RESERVED else name


class Mismatch(Unread):
    """A number stands where a vector must, or the other way round."""


@dataclass
class Lexicon:
    """The variables and functions of one document. A name says all that tells it from another, after its "@"."""

    sources: Mapping[str, Source]
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    spellings: dict[Any, str] = field(default_factory=dict)
    items: dict[Term, Items] = field(default_factory=dict)  # how each variable, and each opaque term, is written
    constructs: set[str] = field(default_factory=set)  # the names of those that are known only by their spelling
    elemental: set[str] = field(default_factory=set)  # of sets, and of the values of their elements

    def variable(self, symbol: Symbol, op: str, role: str = "") -> Term:
        """`role` keeps a bound variable apart from a free one."""
        return make(op, name=f"{_unreserved(symbol.name)}@{symbol.key} {op} {role}")

    def function(self, name: str, key: str, kind: Kind, arguments: list[Written], *, random: bool) -> Opaque:
        """A symbol in two roles is two functions, so that nothing said of one is taken to hold of the other."""
        takes = "".join("v" if is_vector(each.term) else "n" for each in arguments)
        name = f"{_unreserved(name)}@{key} {takes} {kind} {'random' if random else ''}"
        return self.vocabulary.opaques.setdefault(name, Opaque(name, kind, arbitrary=True, random=random))


@dataclass
class Findings:
    """What reading one formula has relied on."""

    premises: list[Premise] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    named: list[tuple[str, str]] = field(default_factory=list)  # in a directive: a field of Declarations, and a key
    places: list[tuple[Where, Span]] = field(default_factory=list)
    shapes: dict[str, bool] = field(default_factory=dict)  # of definitions: whether each is a vector
    expansions: int = 0

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """What a reading that fails has relied on is forgotten."""
        sizes = [(each, len(each)) for each in (self.premises, self.notes, self.named, self.places)]
        try:
            yield
        except Unread:
            for each, size in sizes:
                del each[size:]
            raise


Read = Callable[[Node, "Setting"], Written]


@dataclass(frozen=True)
class Setting:
    lexicon: Lexicon
    context: Context
    near: Span  # stands in for the place of what has none
    number: Read  # the whole reader, for nested parts
    vector: Read
    given: Read  # of a vector or a matrix that a function is given
    total: Callable[[Node, "Setting", Read], Written | None]  # a sum or an expectation of such things, if it is one
    found: Findings = field(default_factory=Findings)
    bound: Mapping[str, Written] = field(default_factory=dict)  # by sums and quantifiers
    arguments: Mapping[str, Written] = field(default_factory=dict)  # of the definition that is being read
    elements: frozenset[str] = frozenset()  # those of the bound letters that run over a set, and may be functions
    shadowed: frozenset[str] = frozenset()  # bound letters that are also declared outside
    expanding: tuple[str, ...] = ()
    is_averaged: bool = False
    is_index: bool = False  # here a letter need only be the same wherever it stands, so its sort is no premise
    is_placed: bool = True  # repairs need the exact place of each part
    regime: Regime | None = None
    is_expansion: bool = False  # in an equation whose O and o are at a point

    def parse(self, items: Items) -> Node:
        return parse(items, self.context)

    def read(self, items: Items) -> Written:
        """A number. Raises Unread."""
        return self.number(self.parse(items), self)

    def knowing(self, values: Mapping[str, Written]) -> "Setting":
        """With these letters as numbers or vectors, whatever they are outside."""
        declared = self.context.declared
        shaped = frozenset(key for key, each in values.items() if is_vector(each.term))
        numbers, vectors = (declared.numbers | values.keys()) - shaped, (declared.vectors - values.keys()) | shaped
        declared = replace(declared, numbers=numbers, vectors=vectors, functions=declared.functions - values.keys())
        return replace(self, context=replace(self.context, declared=declared))

    def binding(self, symbol: Symbol, items: Items, op: str, role: str) -> tuple["Setting", Written]:
        """Under a sum or a quantifier, whose variable captures nothing that is passed in."""
        taken = {it for each in (*self.bound.values(), *self.arguments.values()) for it in each.term.variables}
        while (term := self.lexicon.variable(symbol, op, role)) in taken:
            role += "'"
        self.lexicon.spellings[term.name] = symbol.key
        variable = self.written(term, items)
        arguments = {key: value for key, value in self.arguments.items() if key != symbol.key}
        inside = replace(self, bound={**self.bound, symbol.key: variable}, arguments=arguments, regime=None)
        is_shadowed = has(self.context.declared.numbers | self.context.declared.vectors, symbol)
        shadowed = self.shadowed | {symbol.key} if is_shadowed and symbol.key not in self.bound else self.shadowed
        inside = replace(inside, elements=self.elements - {symbol.key}, shadowed=shadowed)
        return inside.knowing({symbol.key: variable}), variable

    def written(self, term: Term, items: Items = (), *parts: Written, sign: Item | None = None) -> Written:
        if term.depth >= MAX_DEPTH or term.size > MAX_SIZE:
            raise Unread(f"the expression is more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long")
        where = where_of(items) if self.is_placed else None
        span = exact_span(where, self.lexicon.sources)
        if where and span:
            self.found.places.append((where, span))
        own = exact_span(sign.where, self.lexicon.sources) if sign and self.is_placed else None
        return Written(term, span or self.near, parts, own, is_placed=span is not None)

    def made(self, op: str, *parts: Written, items: Items = (), sign: Item | None = None) -> Written:
        return self.written(make(op, *(part.term for part in parts)), items, *parts, sign=sign)

    def built(self, term: Term, pieces: list[Written], items: Items = ()) -> Written:
        """A term that is made of these pieces, and of parts that have no text of their own."""
        args = [arg for arg in term.args if arg is not OUTCOME] if pieces else []
        own = claimed(args, pieces, lambda each: each.term)
        return self.written(term, items, *(own[at] or self.built(arg, pieces) for at, arg in enumerate(args)))

    def guess(self, text: str, directive: str, origin: Origin = "reading") -> None:
        """Raises Unread in a directive, where a part that needs a guess is better left opaque."""
        if self.context.in_directive and not directive.startswith(("constant", "integer", "log")):
            raise Unread(f"nothing declares that {text}; add `% stepcheck: {directive}` first")
        self.found.premises.append(Premise(origin, text, None, directive))

    def name(self, field: str, key: str, text: str, directive: str, origin: Origin = "reading") -> None:
        """A directive declares the numbers and functions that it mentions. Elsewhere they are guesses."""
        if self.context.in_directive:
            self.found.named.append((field, key))
        else:
            self.guess(text, directive, origin)
