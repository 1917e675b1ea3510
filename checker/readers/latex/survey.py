"""The first pass over a document: typeset its formulas, and gather what they show about each symbol."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from checker.readers.latex.formula.usage import Clue, Place, Usage, clues_from_prose, clues_in
from checker.readers.latex.layout.items import LAYOUT, Item, Unread
from checker.readers.latex.layout.typesetting import typeset
from checker.readers.latex.prose import base_of_log
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.tokens import text_of

_REACH = 10  # events on each side of a formula, for the words that say what it is


@dataclass
class Survey:
    usage: Usage = field(default_factory=Usage)
    places: list[Place] = field(default_factory=list)  # of each event
    displays: dict[Event, list[Item] | Unread] = field(default_factory=dict)
    log_base: int | None = None  # if the text gives one


def survey(events: Sequence[Event]) -> Survey:
    found = Survey()
    inline: dict[str, tuple[list[Item], set[Clue]]] = {}  # most inline formulas are repeats
    section = chapter = 0
    for number, event in enumerate(events):
        if event.kind == "section" and event.text != "\\subsection":
            section, chapter = section + 1, chapter + (event.text == "\\chapter")
        place = (number, section, chapter)
        found.places.append(place)
        clues: set[Clue] = set()
        if event.kind == "display":
            items = found.displays[event] = typeset_or_why(event)
            clues = set() if isinstance(items, Unread) else set(clues_in(items))
        elif event.kind == "inline":
            if (text := "\0".join(token.text for token in event.tokens)) not in inline:
                items = typeset_or_why(event)
                inline[text] = ([], set()) if isinstance(items, Unread) else (items, set(clues_in(items)))
            before = _running(events[max(number - _REACH, 0) : number]).rpartition("§")[2]
            after = _running(events[number + 1 : number + _REACH]).partition("§")[0]
            clues = inline[text][1].union(clues_from_prose(before, inline[text][0], after))
        elif event.kind == "words" and ("base" in event.text or "binary" in event.text):
            around = " ".join(map(_said, events[max(number - 2, 0) : number + 3]))
            found.log_base = found.log_base or base_of_log(around)
        for clue in clues:
            found.usage.record(clue, place)
    return found


def typeset_or_why(event: Event) -> list[Item] | Unread:
    try:
        return typeset(event.tokens)
    except Unread as error:
        return Unread(str(error))


@lru_cache(maxsize=256)  # each step looks back over the text before it
def solid_items(event: Event) -> tuple[Item, ...]:
    """Those of a formula, without its layout; none if it is malformed."""
    items = typeset_or_why(event)
    return () if isinstance(items, Unread) else tuple(item for item in items if item.text not in LAYOUT)


def _said(event: Event) -> str:
    return text_of(event.tokens) if event.kind == "inline" else event.text


def _running(events: Sequence[Event]) -> str:
    """With a ¤ for each inline formula, and a § for whatever breaks the text."""
    return "".join(each.text if each.kind == "words" else "¤" if each.kind == "inline" else "§" for each in events)
