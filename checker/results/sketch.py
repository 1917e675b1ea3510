"""A loose reading of a printed formula, for spot checks in floating point. It can only make a step suspect."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from checker.proof.source import Span

Op = Literal[
    "number",  # `name` is its digits, "e", "pi", "i" or "oo"
    "symbol",  # the arguments are its indices
    "identity", "ones",
    "+", "neg", "*", "/", "^", "transpose",
    "function",  # a standard one, such as sin, trace or a norm
    "call",  # a symbol, or any formula in functions, and then the arguments
    "prime", "gradient",  # of a function
    "matrix",  # `name` is the number of columns
    "mean", "order",
    # The body comes first in each of these, then the variable, and then any limits.
    "sum", "product", "integral", "limit", "derivative", "between", "at",
]  # fmt: skip
BINDING = frozenset({"sum", "product", "integral", "limit", "between", "at"})
ANY_COUNT = "the number of terms"  # the upper limit of a sum that prints none
Key = tuple[str, int]  # a symbol's name and its number of indices
Shape = tuple[str, str]  # rows and columns: a letter, digits, or "" where the text does not say


@dataclass(frozen=True)
class Sketch:
    op: Op
    args: tuple["Sketch", ...] = ()
    name: str = ""
    text: str = field(default="", compare=False, repr=False)  # as it is printed
    place: Span | None = field(default=None, compare=False, repr=False)

    @property
    def key(self) -> Key:
        return self.name, len(self.args)


@dataclass(frozen=True)
class Comparison:
    left: Sketch
    sign: str
    right: Sketch


@dataclass(frozen=True)
class Definition:
    indices: tuple[Sketch, ...]
    parameters: tuple[Sketch, ...]
    value: Sketch


@dataclass(frozen=True)
class Legend:
    """What the text around a formula says of its symbols."""

    definitions: Mapping[Key, Definition] = field(default_factory=dict)
    arguments: Mapping[str, tuple[Sketch, ...]] = field(default_factory=dict)  # of functions, where they are left out
    variable: str = "x"  # in which a prime with no argument differentiates
    pins: Mapping[str, tuple[Sketch, Sketch]] = field(default_factory=dict)  # a point, and a function's value there
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    conditions: tuple[Comparison, ...] = ()  # inequalities between symbols
    shapes: Mapping[Key, Shape] = field(default_factory=dict)
    guessed: tuple[Key, ...] = ()  # those of the shapes that the text only hints at
    forms: Mapping[str, str] = field(default_factory=dict)  # of matrices: "general", "rows" or "columns"
    diagonals: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # the sequence on one, and its length
    curvatures: Mapping[str, int] = field(default_factory=dict)  # 1 for a convex function, -1 for a concave one
    smoothness: Mapping[str, Sketch] = field(default_factory=dict)  # the Lipschitz constant of a gradient
    integers: tuple[str, ...] = ()
    randoms: tuple[str, ...] = ()
    reals: tuple[str, ...] = ()  # said to be any real number
    strays: tuple[str, ...] = ()  # these occur in no other formula, and in no words
    known: tuple[Key, ...] = ()  # these occur in other formulas
    tied: tuple[str, ...] = ()  # by equations that the samples do not meet
    special: tuple[str, ...] = ()  # these obey some law of their own, as a projection does
    tending: tuple[str, Sketch] | None = None  # the variable and the point of an O
    source: Comparison | None = None  # the equation that the words say it is a rearrangement of


@dataclass(frozen=True)
class Sheet:
    """One relation, in each way that it can be read."""

    readings: tuple[Comparison, ...]
    legend: Legend
    is_claimed: bool  # it is not one to be solved, or a definition


def parts_of(*sketches: Sketch) -> Iterator[Sketch]:
    for each in sketches:
        yield each
        yield from parts_of(*each.args)


def free_in(*sketches: Sketch) -> Iterator[Sketch]:
    """The symbols that nothing binds, those in indices too. An integral with no limits leaves its variable free."""
    for each in sketches:
        if each.op in BINDING and each.args[2:]:
            yield from (it for it in free_in(each.args[0]) if it != each.args[1])
            yield from free_in(*each.args[2:])
        else:
            yield from [each] if each.op == "symbol" else []
            yield from free_in(*each.args)


def names_in(*sketches: Sketch) -> set[str]:
    return {each.name for each in free_in(*sketches)}


def number(value: int | str) -> Sketch:
    return Sketch("number", name=str(value), text=str(value))


def symbol(name: str) -> Sketch:
    return Sketch("symbol", name=name, text=name)
