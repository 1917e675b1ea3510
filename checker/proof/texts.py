"""Where the parts of a term are written, through definitions and the arguments of applied lemmas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from checker.proof.source import Span
from checker.terms import Term

Meanings = Mapping[str, Term]  # of the names in reach at some place


@dataclass(frozen=True)
class Written:
    """A term with its place. `parts` follows the term's arguments, or is empty if they have no text of their own."""

    term: Term
    span: Span
    parts: tuple["Written", ...] = ()
    sign: Span | None = None
    names: Meanings = field(default_factory=dict)
    uses: tuple[tuple[Span, Meanings], ...] = ()  # the names and calls of definitions that led here, outermost first
    is_placed: bool = True  # if not, as when a macro prints it with its neighbour, `span` is only near it

    @property
    def place(self) -> Span:
        """Its text in the line that is being read."""
        return self.uses[0][0] if self.uses else self.span


def within(written: Sequence[Written]) -> list[Written]:
    """These and all their parts."""
    found = list(written)
    for each in found:
        found += each.parts
    return found


Given = Mapping[Term, Written | Term]


@dataclass(frozen=True)
class Text:
    """The text of a formula, and what has since been put in for its variables, in order."""

    written: Written
    given: tuple[Given, ...] = ()

    def then(self, given: Given) -> "Text":
        return Text(self.written, (*self.given, given)) if given else self

    def conjuncts(self) -> list["Text"]:
        if self.written.term.op not in ("and", "chain") or not self.written.parts:
            return [self]
        return [each for part in self.written.parts for each in Text(part, self.given).conjuncts()]
