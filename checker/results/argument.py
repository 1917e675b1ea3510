"""A proof cut down to the moves that a person would write out. It is for reading, and nothing rests on it."""

from dataclasses import dataclass
from typing import Literal

from checker.terms import Term

Method = Literal["algebra", "law", "sign", "intervals", "cases", "derivative", "induction"]


@dataclass(frozen=True)
class Part:
    """A stretch of a proof under a passing assumption: a case, or the step of an induction."""

    assumption: Term | None
    moves: tuple["Move", ...]


@dataclass(frozen=True)
class Move:
    """`terms` are, for "sign", the sum or product that the formula's sides differ by; for "derivative", the function,
    its variable and the ends of the interval; and for "induction", the variable and its first value."""

    number: int
    method: Method
    formula: Term
    laws: tuple[str, ...] = ()  # the kernel's axioms, by name, that went into it and have no move of their own
    uses: tuple[int, ...] = ()  # earlier moves
    terms: tuple[Term, ...] = ()
    parts: tuple[Part, ...] = ()  # these come before the move itself

    @property
    def length(self) -> int:
        return 1 + sum(max(1, sum(move.length for move in part.moves)) for part in self.parts)
