"""A term with the place of each part. Until a step is built, its variables are named by their keys."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from checker.readers.latex.context import Shape
from checker.readers.latex.items import Item, Where
from checker.readers.latex.symbols import Symbol
from checker.terms import Path, Term, make


@dataclass(frozen=True, eq=False, slots=True)
class Quantity:
    """What a variable stands for: a symbol, or something opaque."""

    key: str
    name: str
    items: tuple[Item, ...]
    symbol: Symbol | None = None  # None if opaque
    facts: tuple[Term, ...] = ()  # what is certain of it, whatever it holds


@dataclass(frozen=True, eq=False, slots=True)
class Meaning:
    term: Term
    where: Where | None = None
    parts: tuple["Meaning", ...] = ()
    sign: Where | None = None
    shape: Shape = "scalar"
    quantity: Quantity | None = None
    remark: str = ""  # a convention that reading it relied on

    def places(self, path: Path = ()) -> Iterator[tuple[Path, "Meaning"]]:
        pending = [(path, self)]
        while pending:
            path, meaning = pending.pop()
            yield path, meaning
            pending.extend(((*path, index), part) for index, part in reversed(list(enumerate(meaning.parts))))

    def quantities(self) -> list[Quantity]:
        return [part.quantity for _, part in self.places() if part.quantity]


def combined(op: str, *parts: Meaning, sign: Where | None = None) -> Meaning:
    return Meaning(make(op, *(part.term for part in parts)), None, parts, sign)


def substituted(meaning: Meaning, values: Mapping[str, Meaning]) -> Meaning:
    """Replace quantities by key, all at once."""
    if meaning.quantity:
        return values.get(meaning.quantity.key, meaning)
    if not any(variable.name in values for variable in meaning.term.variables):
        return meaning
    parts = tuple(substituted(part, values) for part in meaning.parts)
    return replace(meaning, term=make(meaning.term.op, *(part.term for part in parts)), parts=parts)
