"""What the editor shows of each open file. It moves with each edit until the next update replaces it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from checker.proof.source import Source
from checker.server.marks import Lens, Mark
from checker.server.passes import Request, Update
from checker.server.places import Change, Overwritten, Place, change_between

Shown = TypeVar("Shown", Mark, Lens)


@dataclass
class Buffer:
    uri: str
    source: Source  # named by its real path
    version: int
    is_confirmed: bool = False  # the whole paper has been checked since the last change


@dataclass
class Board:
    buffers: dict[str, Buffer] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    lenses: list[Lens] = field(default_factory=list)
    number: int = 0  # of changes so far
    is_settled: bool = True  # nothing more will come before the next change

    def put(self, buffer: Buffer) -> Request:
        file = buffer.source.file
        old, self.buffers[file] = self.buffers.get(file), buffer
        if old is None:
            return self.changed()
        change = change_between(file, old.source.text, buffer.source.text)
        if old.source.text != buffer.source.text:
            self.marks, self.lenses = list(_moved(self.marks, change)), list(_moved(self.lenses, change))
        return self.changed(change.new)

    def close(self, file: str) -> Request:
        self.buffers.pop(file, None)
        self.marks = [mark for mark in self.marks if mark.place.file != file]
        self.lenses = [lens for lens in self.lenses if lens.place.file != file]
        return self.changed()

    def changed(self, edit: Place | None = None) -> Request:
        """A repair that edits another file than its step's is sought anew, since that file may change unseen."""
        self.number, self.is_settled = self.number + 1, False
        for buffer in self.buffers.values():
            buffer.is_confirmed = False
        texts = {file: buffer.source.text for file, buffer in self.buffers.items()}
        return Request(self.number, texts, edit, tuple(filter(_is_within_file, self.marks)), tuple(self.lenses))

    def apply(self, update: Update) -> None:
        self.marks = self._updated(self.marks, update.marks, update.places)
        self.lenses = self._updated(self.lenses, update.lenses, update.places)
        for place in update.places:
            if update.is_confirmed and place.file in self.buffers:
                self.buffers[place.file].is_confirmed = True

    def _updated(self, old: list[Shown], new: Sequence[Shown], places: Sequence[Place]) -> list[Shown]:
        taken = {each.place for each in new}
        kept = [it for it in old if it.place not in taken and not any(at.holds(it.place) for at in places)]
        return kept + [each for each in new if each.place.file in self.buffers]

    def marks_in(self, file: str) -> list[Mark]:
        return sorted((mark for mark in self.marks if mark.place.file == file), key=lambda mark: mark.place.start)

    def marks_at(self, place: Place) -> list[Mark]:
        """The nearest first. A side that two steps share belongs to the one that ends with it."""
        found = [mark for mark in self.marks if mark.extent.meets(place) or mark.cause.meets(place)]
        return sorted(found, key=lambda it: (not it.cause.meets(place), it.place.start > place.end, it.place.start))


def _moved(shown: Iterable[Shown], change: Change) -> Iterator[Shown]:
    for each in shown:
        with suppress(Overwritten):
            yield each.moved(change)


def _is_within_file(mark: Mark) -> bool:
    fixes = mark.advice.fixes if mark.advice else ()
    return all(place.file == mark.place.file for fix in fixes for place, _ in fix.edits)
