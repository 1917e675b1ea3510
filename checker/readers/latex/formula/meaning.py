"""A term with the place of each part. Until a step is built, its variables and functions are named by their keys."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.readers.latex.formula.context import Context, Shape
from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import Item, Where, spell
from checker.terms import CONNECTIVES, Path, Term, make, subterms
from checker.terms.structures import CALLS

_TOTAL = frozenset({"num", "real", "pi", "E", "+", "-", "*", "neg", "Abs", "Min", "Max", "floor", "ceiling", "exp"})
_LOGIC = frozenset({"<", "<=", "==", "!=", ">=", ">", "and", "or", "chain"})


@dataclass(frozen=True)
class Formula:
    """A function defined by `let f(x) = ...`."""

    parameters: tuple[str, ...]
    body: "Meaning"


@dataclass(frozen=True)
class Definitions:
    values: Mapping[str, "Meaning"] = field(default_factory=dict)
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    log_base: "Meaning | None" = None
    arguments: frozenset[str] = frozenset()  # the values that were passed in, which no sum may capture


@dataclass(frozen=True, eq=False, slots=True)
class Origin:
    """All that is needed to look inside a quantity later."""

    tree: Node
    context: Context
    definitions: Definitions


@dataclass(frozen=True, eq=False, slots=True)
class Quantity:
    """What a variable or a function stands for: a symbol, or something opaque."""

    key: str
    name: str
    origin: Origin
    symbol: Symbol | None = None  # None if opaque
    facts: tuple[Term, ...] = ()  # what is certain of it, whatever it holds
    # These are set when structures are unfolded.
    is_integer: bool = False  # as it is the limit of a sum
    spelling: str = ""  # of a sequence or a function, with \cdot for each index
    is_declared: bool = False

    @property
    def items(self) -> tuple[Item, ...]:
        return self.origin.tree.items

    @property
    def is_named(self) -> bool:
        """Whether a directive names this opaque quantity as a whole, which keeps it opaque."""
        return spell(self.items) in self.origin.context.scalars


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


def rebuilt(meaning: Meaning, parts: Sequence[Meaning]) -> Meaning:
    """The same operation on other parts. It is a number if they all are."""
    if not parts:
        return meaning
    term, hidden = meaning.term, meaning.term.args[len(meaning.parts) :]  # the outcome has no part
    shape = "scalar" if not meaning.quantity and all(part.shape == "scalar" for part in parts) else meaning.shape
    made = make(term.op, *(part.term for part in parts), *hidden, name=term.name)
    return replace(meaning, term=made, parts=tuple(parts), shape=shape)


def is_quantified(meaning: Meaning) -> bool:
    """Whether a condition has no scalar term."""
    op = meaning.term.op
    if op in CONNECTIVES:
        return any(map(is_quantified, meaning.parts))
    return op in ("forall", "independent", "independent_between", "independent_family")


def is_total(term: Term) -> bool:
    """Whether it plainly has a value everywhere."""

    def has_value(part: Term) -> bool:
        by_number = part.op in ("/", "**") and part.args[1].op == "num" and part.args[1].value > 0
        return part.op in _TOTAL | _LOGIC or (by_number and (part.op == "/" or part.args[1].value.denominator == 1))

    return all(map(has_value, subterms(term)))


def names_in(term: Term) -> set[str]:
    """Those of its free variables and its functions."""
    return {each.name for each in term.variables if each.name} | {p.name for p in subterms(term) if p.op in CALLS}


def linked(conditions: Sequence[Term], goal: Term) -> set[str]:
    """The goal's names, and those that conditions tie to them."""
    groups, found, size = [names_in(each) for each in conditions], names_in(goal), -1
    while size != len(found):
        size = len(found)
        found = found.union(*(group for group in groups if group & found))
    return found
