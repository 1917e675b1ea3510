"""What is known of each symbol where a formula stands: what directives declare, and else what the text suggests."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Literal, Protocol

from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.layout.items import Items, spell
from checker.terms import Term

# A "count" is the limit of a sum. A "matrix" is anything that can be added, and whose products may not commute.
Sort = Literal["real", "integer", "count", "complex", "vector", "matrix"]
IDENTITIES = ("I", "\\mathbf{I}", "\\mathrm{I}", "\\mathrm{Id}", "\\operatorname{Id}")


@dataclass(frozen=True)
class Notation:
    """What directives say of calculus and matrices, or what the text suggests."""

    standard: frozenset[str] = frozenset()  # names such as f' and \Gamma that mean what they usually do
    ties: frozenset[tuple[str, str]] = frozenset()  # a letter, and one that it may be a function of
    limits: tuple[Items, ...] = ()  # where O and o hold, as in x \to 0
    formulas: tuple["Definition", ...] = ()  # of the functions whose gradients the text works out
    has_matrices: bool = False  # the text multiplies, inverts or compares some
    integrators: frozenset[str] = frozenset()  # the stems of what the text calls a measure or a process
    variables: frozenset[str] = frozenset()  # in which the text integrates


class Clues(Protocol):
    """What the paper suggests. It is not trusted: an answer either makes a reading more cautious, or is a premise."""

    @property
    def log_base(self) -> str:
        r"""Is "e", "2" or "10" if the text gives reason to doubt that \log is natural."""

    @property
    def norm(self) -> Literal["plain", "introduced", "other"]:
        r"""What the text says of \|\cdot\|."""

    @property
    def measure(self) -> str:
        """The usual subscript of E and P."""

    @property
    def is_counted_from_one(self) -> bool:
        """The text gives [n] no other meaning than 1, ..., n."""

    @property
    def has_own_gamma(self) -> bool:
        r"""Some formula of the paper introduces \Gamma, or uses it as the Gamma function is not used."""

    @property
    def notation(self) -> Notation: ...

    def member_of(self, symbol: Symbol) -> Symbol | None:
        """The letter that is most often said to lie in this set."""

    def range_of(self, symbol: Symbol, *, is_finite: bool, is_shaped: bool) -> Items:
        """What a letter runs over where a sum or a supremum does not say."""

    def conditioning(self, below: Items) -> Items:
        r"""`t \mid x_t`, if the text says that an E with such a subscript is conditional; else nothing."""

    def is_counted(self, symbol: Symbol) -> bool:
        """Whether it is a set, so that bars around it give its size."""

    def holds_integers(self, symbol: Symbol) -> bool: ...
    def is_event(self, symbol: Symbol) -> bool: ...
    def sort(self, symbol: Symbol) -> Sort: ...
    def is_random(self, symbol: Symbol) -> bool: ...
    def is_called(self, symbol: Symbol, *, nearby: bool = False) -> bool: ...
    def is_operand(self, symbol: Symbol) -> bool: ...
    def is_repeated(self, form: str) -> bool: ...
    def before_sum(self, symbol: Symbol) -> Literal["function", "factor"] | None: ...
    def constant(self, symbol: Symbol) -> Literal["E", "pi", "variable"] | None: ...


@dataclass(frozen=True, eq=False)
class Definition:
    """A `let`. Its value is read wherever its name stands."""

    key: str  # a symbol's; the pattern of a sequence; that of a function and then "()"; or a whole spelling
    value: Items
    parameters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Declarations:
    """Each set holds keys of symbols, patterns of sequences, and spellings of larger quantities."""

    numbers: frozenset[str] = frozenset()
    stated: frozenset[str] = frozenset()  # those whose sort is given in so many words, and not only by an `assume`
    integers: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()  # these are among the vectors too
    randoms: frozenset[str] = frozenset()
    constants: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    sets: frozenset[str] = frozenset()
    ranges: tuple[tuple[str, Items], ...] = ()  # of letters, for wherever a sum or a supremum gives none
    conditionings: tuple[Items, ...] = ()  # each is a subscript of E, a bar, and what is then given
    definitions: tuple[Definition, ...] = ()
    unknowns: tuple[tuple[str, Term], ...] = ()  # constants that are said to exist
    log_base: Items | None = None
    is_euclidean: bool = False
    has_other_norm: bool = False  # one with no subscript is some other
    measure: str | None = None
    notation: Notation = Notation()

    def definition(self, key: str) -> Definition | None:
        return next((each for each in reversed(self.definitions) if each.key == key), None)


def has(keys: Set[str], symbol: Symbol) -> bool:
    """Whether the symbol is named there, or its sequence is."""
    return not keys.isdisjoint(symbol.names)


@dataclass(frozen=True)
class Context:
    declared: Declarations
    clues: Clues
    in_directive: bool = False

    def is_vector(self, symbol: Symbol) -> bool:
        """Whether a directive says so. What it says of x holds of x_1 too, unless another says otherwise."""
        declared, own = self.declared, {symbol.key, symbol.pattern}
        return bool(own & declared.vectors) or (has(declared.vectors, symbol) and not own & declared.numbers)

    def is_matrix(self, symbol: Symbol) -> bool:
        """By a directive, or else by the text. Two indices pick out an entry."""
        declared = self.declared
        if symbol.slots[1:] or (symbol.index and len(spell(symbol.index)) > 1 and spell(symbol.index).isdigit()):
            return False
        if self.is_vector(symbol):
            return has(declared.matrices, symbol)
        is_declared = has(declared.numbers | declared.sets, symbol) or self.is_function(symbol)
        if is_declared or self.in_directive or not self.clues.notation.has_matrices or symbol.is_word:
            return False
        return self.clues.sort(symbol) == "matrix" and not symbol.stem.startswith(("\\mathcal", "\\mathbb"))

    def is_identity(self, symbol: Symbol) -> bool:
        """I, or I_n with its size."""
        if symbol.stem not in IDENTITIES:
            return False
        if symbol.key != symbol.stem and symbol.key[len(symbol.stem) :] not in (f"_{{{it}}}" for it in "dkmnprN"):
            return False
        if symbol.stem in self.declared.notation.standard:
            return True
        is_declared = has(self.declared.numbers | self.declared.vectors, symbol) or self.declared.definition(symbol.key)
        return not is_declared and not self.in_directive and symbol.stem in self.clues.notation.standard

    def is_function(self, symbol: Symbol) -> bool:
        return has(self.declared.functions, symbol)

    def is_number(self, symbol: Symbol) -> bool:
        """Whether a directive makes it one."""
        return has(self.declared.numbers, symbol) and not self.is_function(symbol) and not self.is_vector(symbol)

    def is_called(self, symbol: Symbol) -> bool:
        return self.is_function(symbol) or self.clues.is_called(symbol, nearby=self.is_number(symbol))

    def before_sum(self, symbol: Symbol) -> Literal["function", "factor"] | None:
        """What a symbol is in `s(a + b)`. A number that is also called, as in `L(w)`, may be a function there too."""
        if self.is_function(symbol) or self.is_number(symbol):
            return "function" if self.is_called(symbol) else "factor"
        return self.clues.before_sum(symbol)

    def is_shaped(self, symbol: Symbol) -> bool:
        """Whether it is a vector or a matrix."""
        is_declared = has(self.declared.numbers, symbol) or self.is_function(symbol)
        return (
            self.is_vector(symbol)
            or self.is_identity(symbol)
            or (not is_declared and self.clues.sort(symbol) in ("vector", "matrix"))
        )

    def constant(self, symbol: Symbol) -> Literal["E", "pi", "variable"] | None:
        """Whether a symbol is one of the two constants; None if nothing shows what `e` is."""
        declared = self.declared
        if symbol.key not in ("e", "\\mathrm{e}", "\\pi") or symbol.key in declared.numbers | declared.vectors:
            return "variable"
        if self.in_directive or symbol.key == "\\mathrm{e}":
            return "pi" if symbol.key == "\\pi" else "E"
        return self.clues.constant(symbol)
