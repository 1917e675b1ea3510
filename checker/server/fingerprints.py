"""Which units of a paper an edit can have affected.

A unit's results follow from its own expanded text and directives, from the units that it refers to, and from what
`prose` gathers over the whole paper. While none of these changes, it is neither translated nor proved again.
"""

from collections.abc import Collection, Iterator

from checker.prose import Text
from checker.prose.usage import FORMULA
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.layout.items import spell
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Unit


class Fingerprints:
    def __init__(self, text: Text, context: object) -> None:
        """`context` is whatever else the results depend on."""
        self._text, paper = text, text.paper
        self._numbers = {unit: number for number, unit in enumerate(paper.units)}
        self._owners: dict[str, list[Unit]] = {}
        for unit, passage in text.passages.items():
            labels = {label for _, label in passage.labels}.union(*(each.link.labels for each in unit.relations))
            for label in labels:
                self._owners.setdefault(label, []).append(unit)
        self._own: dict[Unit, int] = {}
        self._earlier: dict[Unit, int] = {}  # the running text before a checked statement may back its directives
        words = 0
        for unit, passage in text.passages.items():
            if not unit.is_statement:
                words = hash((words, *((each.before, each.after) for each in passage.mentions)))
            elif unit.has_directive:
                self._earlier[unit] = words
        self._shared = hash((context, self._gathered()))

    def of(self, unit: Unit) -> int:
        return hash(
            (
                self._shared,
                self._numbers[unit],
                self._earlier.get(unit),
                *map(self._text_of, self.with_references([unit])),
            )
        )

    def with_references(self, units: Collection[Unit]) -> list[Unit]:
        """With all that they refer to, directly or not."""
        found, seen = list(units), set(units)
        for unit in found:
            for other in (each for label in self._references(unit) for each in self._owners.get(label, ())):
                if other not in seen:
                    seen.add(other)
                    found.append(other)
        return found

    def _references(self, unit: Unit) -> Iterator[str]:
        yield from (label for _, label in self._text.passages[unit].references)
        for relation in unit.relations:
            yield from relation.references
            yield from (mark.text for mark in relation.marks if mark.verb == "use")

    def _gathered(self) -> object:
        """What the text shows of each letter, its conventions, and the statements that may outlast their unit."""
        text = self._text
        lasting = dict.fromkeys(each for found in text.statements.by_head.values() for each in found)
        said = ((it.kind, it.text, spell(it.items), it.mention.before, it.mention.after) for it in lasting)
        letters = frozenset(each for each in text.usage.seen if each[1] != FORMULA)
        units = tuple(self._numbers[each.unit] for each in lasting)
        return letters, frozenset(text.usage.repeated), repr(text.conventions), tuple(said), units

    def _text_of(self, unit: Unit) -> int:
        if unit not in self._own:
            paper, places = self._text.paper, self._text.places
            events = ((paper.events[at], places[at]) for at in (*unit.statement_events, *unit.body_events))
            words = tuple((it.kind, it.text, at[1:], *[token.text for token in it.tokens]) for it, at in events)
            parts = tuple(map(self._part, (*unit.statement, unit.stated, *unit.body)))
            about = (unit.title, unit.fallback, unit.label, unit.has_directive, unit.has_proof, unit.objection)
            self._own[unit] = hash((about, len(unit.statement_events), words, parts))
        return self._own[unit]

    def _part(self, part: Relation | tuple[Directive, ...]) -> object:
        if isinstance(part, Relation):
            return spell(part.link.items), self._part(part.directives), self._part(tuple(part.marks))
        return tuple((it.verb, it.text, spell(it.items), it in self._text.paper.late) for it in part)
