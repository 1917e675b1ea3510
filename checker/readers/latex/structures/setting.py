"""Where a part stands: in which step, under which sums, and whether within an expectation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from checker.readers.latex.formula.context import Context
from checker.readers.latex.formula.grammar import parse
from checker.readers.latex.formula.lowering import lower
from checker.readers.latex.formula.meaning import Meaning, Origin
from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import Items
from checker.readers.latex.scope import Scope


@dataclass
class Findings:
    """What a first pass shows about the whole step, for the second."""

    sequences: set[str] = field(default_factory=set)  # patterns that a sum or a quantifier runs over
    outside: set[str] = field(default_factory=set)  # symbols of the goal that stand outside every expectation
    norms: set[str] = field(default_factory=set)  # the subscripts of its norms
    has_inner_product: bool = False
    has_vectors: bool = False
    reasons: dict[str, str] = field(default_factory=dict)  # why a quantity, by its spelling, stayed opaque
    measure: str | None = None  # what its first expectation or probability is taken over


@dataclass(frozen=True)
class Setting:
    scope: Scope
    known: Findings
    found: Findings
    number: Callable[[Meaning, "Setting"], Meaning]  # the whole unfolding, for nested parts
    condition: Callable[[Meaning, "Setting"], Meaning]
    bound: Mapping[str, Meaning] = field(default_factory=dict)
    is_averaged: bool = False
    is_nested: bool = False  # in a quantity that can stay opaque instead

    def binding(self, key: str, variable: Meaning) -> "Setting":
        return replace(self, bound={**self.bound, key: variable})

    def context(self, origin: Origin) -> Context:
        """That of the formula, with what has been declared or bound since."""
        vectors = {key for key, each in self.bound.items() if each.shape == "vector"}
        indices = self.bound.keys() - vectors
        return replace(
            origin.context,
            scalars=(origin.context.scalars - self.scope.vectors) | indices,
            vectors=(origin.context.vectors | self.scope.vectors | vectors) - indices,
            functions=origin.context.functions | self.scope.functions,
        )

    def lowered(self, tree: Node, origin: Origin) -> Meaning:
        return lower(tree, self.context(origin), origin.definitions)

    def read(self, items: Items, origin: Origin) -> Meaning:
        return self.lowered(parse(items, self.context(origin)), origin)

    def is_declared(self, symbol: Symbol) -> bool:
        return self.scope.names(symbol)

    def is_vector(self, symbol: Symbol) -> bool:
        """Whether a directive or a quantifier says so."""
        if symbol.key in self.bound:
            return self.bound[symbol.key].shape == "vector"
        return symbol.is_vector(self.scope.vectors, self.scope.scalars - self.scope.randoms)


def hiding(origin: Origin, key: str) -> Origin:
    """Within a sum over i, no outer definition of i applies."""
    values = {name: value for name, value in origin.definitions.values.items() if name != key}
    return replace(origin, definitions=replace(origin.definitions, values=values))
