"""What an excerpt leaves out, and what it borrows from the last reading of the whole about the notation.

An excerpt keeps every heading, so its sections have the numbers that they have in the whole.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from checker.prose import Text
from checker.prose.clues import Guesses
from checker.prose.usage import FORMULA, SECTION, Clue
from checker.readers.latex.outline.units import Paper, Unit
from checker.server.blocks import Block, Environments, Outline, parts_of
from checker.server.marks import Mark
from checker.server.places import Place

_REACH = 1_500  # characters before an edit that are kept of a long proof with no directive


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


def left_out(
    outline: Outline, edit: Place, marks: Sequence[Mark], environments: Environments
) -> dict[str, list[Place]]:
    """By file, all but the edited lemma, what it refers to, what its steps last rested on, and what is lasting."""
    edited, blocks = outline.lemmas_of(outline.at(edit)), outline.blocks
    is_checked = any(block.fault or "stepcheck" in block.text for block in edited) or _is_checked(edited, marks)
    if not is_checked:
        near = Place(edit.file, edit.start - _REACH, edit.end + _REACH // 4)
        parts = [part for block in edited for part in parts_of(block, environments)]
        blocks = [*(each for each in blocks if each not in edited), *parts]
        edited = [each for each in parts if each.kind == "statement" or each.place.meets(near)]
    shown = [mark for mark in marks if any(each.place.holds(mark.place) for each in edited)]
    premises = [block for it in shown for place in it.premises for block in blocks if block.place.meets(place)]
    kept = {*outline.with_references(edited), *premises, *_before(outline.at(edit)[0], outline)}
    if not is_checked:  # of another proof it needs only the paragraphs that it refers to
        labels = {label for block in edited for label in block.references}
        proofs = {each for each in kept if each.kind == "proof" and "stepcheck" not in each.text}
        parts = [part for block in proofs for part in parts_of(block, environments)]
        blocks = [*(each for each in blocks if each not in proofs), *parts]
        stated = [place for mark in shown for place in mark.premises]
        kept |= {it for it in parts if labels.intersection(it.labels) or any(map(it.place.meets, stated))}
    found: dict[str, list[Place]] = {}
    for block in (each for each in blocks if not (each in kept or each.is_lasting)):
        found.setdefault(block.place.file, []).append(block.place)
    return found


def _is_checked(blocks: Sequence[Block], marks: Sequence[Mark]) -> bool:
    """By a directive that stands before them."""
    return any(mark.is_checked and block.place.holds(mark.place) for mark in marks for block in blocks)


def _before(block: Block, outline: Outline) -> list[Block]:
    """The paragraphs that lead to it. Before a statement with directives, they hardly matter."""
    at = outline.blocks.index(block)
    return [
        each
        for each in outline.blocks[max(at - 2, 0) : at]
        if each.kind == "paragraph" and "stepcheck" not in block.text
    ]
