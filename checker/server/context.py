"""An excerpt is read with what the whole text, as it was last read, suggests about its notation.

An excerpt keeps every heading, so its sections have the numbers that they have in the whole.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from checker.prose import Text
from checker.prose.clues import Guesses
from checker.prose.usage import FORMULA, SECTION, Clue
from checker.readers.latex.outline.units import Paper, Unit


@dataclass(frozen=True)
class Context:
    clues: frozenset[tuple[Clue, int, int]]  # about sections and chapters
    repeated: frozenset[str]
    guesses: Mapping[int, Guesses]  # at some formula of each section


def context_of(text: Text) -> Context:
    formulas = [(unit, each.event) for unit, passage in text.passages.items() for each in passage.mentions[:1]]
    by_section = {text.places[event][SECTION]: (unit, event) for unit, event in formulas}
    clues = frozenset(each for each in text.usage.seen if each[1] != FORMULA)
    return Context(clues, frozenset(text.usage.repeated), {key: text.clues(*at) for key, at in by_section.items()})


class Excerpt(Text):
    def __init__(self, paper: Paper, context: Context) -> None:
        super().__init__(paper)
        self._guesses = context.guesses
        self.usage.seen |= context.clues
        self.usage.repeated |= context.repeated

    def clues(self, unit: Unit, event: int) -> Guesses:
        own = super().clues(unit, event)
        whole = self._guesses.get(own.place[SECTION], own)
        return replace(whole, usage=own.usage, place=own.place, letters=own.letters, measure=own.measure)
