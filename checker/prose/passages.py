"""The running text of each unit, with the words on each side of every formula."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.layout.items import Items, Unread
from checker.readers.latex.outline.relations import Relation, solid
from checker.readers.latex.outline.units import Paper, Unit
from checker.readers.latex.tex.events import NOTE

_ABBREVIATIONS = ("resp", "cf", "eq", "eqs", "eqn", "ineq", "lem", "thm", "prop", "cor", "def", "sec", "app", "fig")
_NOT_ABBREVIATED = r"(?<!\b[a-z]\.)" + "".join(rf"(?<!\b{each}\.)" for each in _ABBREVIATIONS)
_SENTENCE_END = re.compile(rf"\.{_NOT_ABBREVIATED}(?=\s|$)|\n|•")
_BARE = re.compile(r"(?<![\w\\])([A-Za-z]_[a-z0-9])\b")  # a symbol among the words of plain text
_REACH = 240  # characters on each side of a formula


@dataclass(frozen=True, eq=False)
class Mention:
    """A formula in its sentence. The words are in lower case, with ¤ for an inline formula and § for a display."""

    event: int
    items: Items  # none if it is malformed
    relations: tuple[Relation, ...]
    before: str
    after: str
    sentence: int
    offset: int  # in the passage's words
    is_display: bool
    in_statement: bool
    is_note: bool  # in a footnote or a margin


@dataclass(frozen=True, eq=False)
class Passage:
    words: str  # a reference is a ®
    mentions: tuple[Mention, ...]
    statement_end: int  # where the words of its statement end
    references: tuple[tuple[int, str], ...]  # each label that it refers to, with its offset
    labels: tuple[tuple[int, str], ...]  # each label that it sets, with its offset

    def sentence_of(self, mention: Mention) -> list[Mention]:
        return [each for each in self.mentions if each.sentence == mention.sentence]


def passage_of(unit: Unit, paper: Paper) -> Passage:
    words, statement_end, depth = "", 0, 0
    places: list[tuple[int, int, bool]] = []
    bare: dict[int, str] = {}
    marks: dict[str, list[tuple[int, str]]] = {"reference": [], "label": []}
    for number in (*unit.statement_events, -1, *unit.body_events):
        if number < 0:
            words += "\n"
            statement_end = len(words)
            continue
        event = paper.events[number]
        if event.kind in marks:
            marks[event.kind] += [(len(words), name.strip()) for name in event.text.split(",")]
        if event.kind in ("inline", "display"):
            places.append((number, len(words), depth > 0))
            is_closed = any(token.text == "." for token in event.tokens[-3 if event.kind == "display" else -1 :])
            words += "¤" if event.kind == "inline" else "§"
            if is_closed:
                words += ". "
        elif event.kind == "words":
            text = re.sub("[¤§®]", " ", event.text)
            for at, part in enumerate(_BARE.split(text)):
                if at % 2:
                    bare[len(words)] = part
                    places.append((number, len(words), depth > 0))
                words += "¤" if at % 2 else part.lower()
        elif event.kind in ("begin", "end", "section", "heading") and event.text != "subequations":
            depth += {"begin": 1, "end": -1}[event.kind] if event.text == NOTE else 0
            words += "\n"
        if event.kind == "reference":
            words += "®"
    mentions = tuple(_mentions(words, places, bare, statement_end, unit, paper))
    return Passage(words, mentions, statement_end, tuple(marks["reference"]), tuple(marks["label"]))


def sentence_ends(words: str) -> list[int]:
    """With 0 before them."""
    return [0, *(end.end() for end in _SENTENCE_END.finditer(words)), len(words) + 1]


def _mentions(
    words: str,
    places: Sequence[tuple[int, int, bool]],
    bare: Mapping[int, str],
    statement_end: int,
    unit: Unit,
    paper: Paper,
) -> Iterator[Mention]:
    relations: dict[int, list[Relation]] = {}
    for relation in unit.relations:
        relations.setdefault(relation.event, []).append(relation)
    ends, sentence = sentence_ends(words), 0
    for number, at, is_note in places:
        while ends[sentence + 1] <= at:
            sentence += 1
        before = " ".join(words[max(ends[sentence], at - _REACH) : at].split())
        after = re.sub(r"\s+", " ", words[at + 1 : min(ends[sentence + 1], at + _REACH)])
        items = items_of(bare[at]) if at in bare else paper.formulas[number]
        yield Mention(
            number,
            () if isinstance(items, Unread) else solid(items),
            () if at in bare else tuple(relations.get(number, ())),
            f"{before} " if before else "",
            after,
            sentence,
            at,
            paper.events[number].kind == "display",
            at < statement_end,
            is_note,
        )
