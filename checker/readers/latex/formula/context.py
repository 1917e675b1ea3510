"""What is known about symbols where a formula stands: from directives first, then from the rest of the document."""

from dataclasses import dataclass
from typing import Literal

from checker.readers.latex.formula.symbols import Symbol
from checker.readers.latex.formula.usage import (
    CHAPTER,
    COMPLEX_NUMBERS,
    EXPONENTIAL,
    FORMULA,
    OWN_E,
    SECTION,
    Place,
    Trait,
    Usage,
)

Shape = Literal["scalar", "complex", "vector"]  # "vector" is also a matrix, an operator or a set
_FUNCTION_LETTERS = ("f", "g", "h")


@dataclass(frozen=True)
class Context:
    usage: Usage
    place: Place
    scalars: frozenset[str] = frozenset()  # keys of symbols, and of larger quantities that a directive names
    vectors: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    has_log_base: bool = False

    def shows(self, trait: Trait, name: str, level: int = CHAPTER) -> bool:
        return self.usage.shows(trait, name, self.place, level)

    def is_number(self, symbol: Symbol) -> bool:
        """Whether a directive or a stated range makes it one."""
        is_named = symbol.key in self.scalars or symbol.pattern in self.scalars
        return is_named and not symbol.is_among(self.functions)

    def is_called(self, symbol: Symbol) -> bool:
        return symbol.is_among(self.functions) or (not self.is_number(symbol) and self.shows("called", symbol.family))

    def before_sum(self, symbol: Symbol) -> Literal["function", "factor"] | None:
        """What a symbol is in `s(a + b)`. Taking it for a function loses proofs but invents none, so that wins ties."""
        if symbol.is_among(self.functions) or self.is_number(symbol):
            return "factor" if self.is_number(symbol) else "function"
        reach = FORMULA if self.shows("number", symbol.key, FORMULA) else SECTION
        reach = CHAPTER if symbol.stem in _FUNCTION_LETTERS else reach
        if self.shows("plain", symbol.family, FORMULA) and not self.shows("called", symbol.family, reach):
            return "factor"
        if self.shows("called", symbol.family) or (
            symbol.stem in _FUNCTION_LETTERS and self.shows("called", symbol.stem)
        ):
            return "function"
        return "factor" if self.shows("plain", symbol.family) or symbol.key in ("\\pi", "\\mathrm{e}") else None

    def shape(self, symbol: Symbol) -> Shape:
        if symbol.is_vector(self.vectors, self.scalars):
            return "vector"
        if symbol.key in self.scalars or symbol.pattern in self.scalars:
            return "scalar"
        if symbol.stem.startswith("\\mathbf") or "\\vec" in symbol.key:
            return "vector"
        if self.shows("object", symbol.key, SECTION) and self.shows("set", symbol.family, SECTION):
            return "vector"
        level = SECTION if self.shows("scalar", symbol.stem, SECTION) else CHAPTER
        is_flat = self.shows(
            "flat", symbol.family, SECTION if not self.shows("vector", symbol.stem, SECTION) else FORMULA
        )
        if self.shows("vector", symbol.stem, level) and not (is_flat and symbol.head_name[0].islower()):
            return "vector"
        by_custom = symbol.stem in ("i", "z", "w", "s", "\\mathrm{i}") and self.shows("complex", COMPLEX_NUMBERS)
        return "complex" if self.shows("complex", symbol.stem, level) or (by_custom and level != SECTION) else "scalar"

    def constant(self, symbol: Symbol) -> Literal["E", "pi", "variable"] | None:
        """Whether a symbol is one of the two constants; None if nothing shows what `e` is."""
        if symbol.key not in ("e", "\\mathrm{e}", "\\pi") or symbol.key in self.scalars | self.vectors:
            return "variable"
        if symbol.key == "\\pi":
            return "variable" if self.shows("bound", "\\pi", SECTION) or self.shows("vector", "\\pi") else "pi"
        if symbol.key == "e" and self.shows("sign", OWN_E, SECTION) and not self.shows("base", EXPONENTIAL, FORMULA):
            return "variable" if self.shows("bound", "e", SECTION) else None
        if symbol.key != "e" or (self.shows("base", "e", FORMULA) and not self.shows("bound", "e", SECTION)):
            return "E"
        if self.shows("bound", "e") or self.shows("vector", "e", SECTION):
            return "variable"
        return "E" if self.shows("base", "e") else None
