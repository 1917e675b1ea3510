"""What holds at a point of a document. A scope is a value: leaving an environment goes back to the earlier one."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

from checker.readers.latex.formula.context import Context
from checker.readers.latex.formula.grammar import parse
from checker.readers.latex.formula.lowering import lower, names_of
from checker.readers.latex.formula.meaning import Definitions, Meaning
from checker.readers.latex.formula.symbols import ANY_INDEX, Symbol
from checker.readers.latex.formula.usage import Place, Usage
from checker.readers.latex.layout.items import Items


@dataclass(frozen=True)
class Fact:
    meaning: Meaning
    note: str = ""  # where it was read from, unless from a directive
    origin: object = field(default_factory=object, compare=False, repr=False)  # the same after a `let` rewrites it


def without(facts: Iterable[Fact], dropped: Iterable[Fact]) -> tuple[Fact, ...]:
    gone = {fact.origin for fact in dropped}
    return tuple(fact for fact in facts if fact.origin not in gone)


@dataclass(frozen=True)
class Scope:
    facts: tuple[Fact, ...] = ()
    declared: frozenset[str] = frozenset()  # keys that directives name
    scalars: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()
    integers_in_text: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    randoms: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    definitions: Definitions = field(default_factory=Definitions)
    unsure: frozenset[str] = frozenset()  # the text says more of them than was used
    is_held: bool = False  # a directive is in force, so steps decide the exit code
    retaken: frozenset[str] = frozenset()  # the text has brought them in again, yet earlier directives hold of them
    released: frozenset[str] = frozenset()  # it has brought them in again, so they lost a range, and await an `assume`
    recast: frozenset[str] = frozenset()  # it has brought them in as another kind of thing than directives declare

    @property
    def says_anything(self) -> bool:
        return bool(self.facts or self.declared or self.integers_in_text or self.defined)

    @property
    def defined(self) -> set[str]:
        return {*self.definitions.values, *self.definitions.formulas}

    def context(self, usage: Usage, place: Place) -> Context:
        has_base = self.definitions.log_base is not None
        return Context(usage, place, self.scalars - self.vectors, self.vectors, self.functions, has_base)

    def read(self, items: Items, usage: Usage, place: Place) -> Meaning:
        """Raises Unread."""
        context = self.context(usage, place)
        return lower(parse(items, context), context, self.definitions)

    def without_values(self, keys: Container[str]) -> "Scope":
        """Where these symbols are taken anew, no `let` of them applies."""
        values = {key: value for key, value in self.definitions.values.items() if key not in keys}
        formulas = {key: each for key, each in self.definitions.formulas.items() if key not in keys}
        return replace(self, definitions=replace(self.definitions, values=values, formulas=formulas))

    def names(self, symbol: Symbol) -> bool:
        """Whether a directive names the symbol, or the sequence that it belongs to."""
        return not self.declared.isdisjoint((symbol.key, symbol.pattern, symbol.head + ANY_INDEX))


def merged(here: Scope, statement: Scope) -> Scope:
    """The scope of a proof: what holds where it stands, and what its statement supposes."""
    known = {id(fact) for fact in statement.facts}
    old, new = here.without_values(statement.scalars).definitions, statement.definitions
    return Scope(
        (*statement.facts, *(fact for fact in here.facts if id(fact) not in known)),
        here.declared | statement.declared,
        here.scalars | statement.scalars,
        (here.integers - statement.scalars) | statement.integers,
        here.integers_in_text | statement.integers_in_text,
        (here.vectors - statement.scalars) | statement.vectors,
        here.randoms | statement.randoms,
        (here.functions - statement.scalars) | statement.functions,
        Definitions({**old.values, **new.values}, {**old.formulas, **new.formulas}, new.log_base or old.log_base),
        here.unsure | statement.unsure,
        here.is_held or statement.is_held,
        here.retaken | statement.retaken,
        here.released | statement.released,
        here.recast | statement.recast,
    )


def after_losses(scope: Scope, start: Scope, end: Scope) -> Scope:
    """Without the ranges that the text set aside between `start` and `end`, so that they do not come back."""
    lost = without(start.facts, end.facts)
    integers = (start.integers_in_text - end.integers_in_text) | ((start.integers - end.integers) & end.released)
    values = (start.defined - end.defined) & end.released
    return replace(
        scope.without_values(values),
        facts=without(scope.facts, lost),
        integers=scope.integers - integers,
        integers_in_text=scope.integers_in_text - integers,
        unsure=scope.unsure.union(integers, *(names_of(fact.meaning) for fact in lost)),
        released=scope.released | (end.released - start.released),
    )
