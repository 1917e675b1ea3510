"""Places in a text that is being edited."""

import os
from bisect import bisect_left
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """Characters `start:end` of a file, which is named by its real path."""

    file: str
    start: int
    end: int

    def meets(self, other: "Place") -> bool:
        """Whether they overlap or touch."""
        return self.file == other.file and self.start <= other.end and other.start <= self.end

    def holds(self, other: "Place") -> bool:
        return self.file == other.file and self.start <= other.start and other.end <= self.end


class Overwritten(Exception):
    """The text at a place has been edited."""


@dataclass(frozen=True)
class Change:
    old: Place
    length: int  # of the new text

    @property
    def new(self) -> Place:
        return Place(self.old.file, self.old.start, self.old.start + self.length)

    def moved(self, place: Place) -> Place:
        """Where the same text is afterwards. Raises Overwritten."""
        if place.file != self.old.file or place.end < self.old.start:
            return place
        if place.start < self.old.end:
            raise Overwritten
        growth = self.new.end - self.old.end
        return Place(place.file, place.start + growth, place.end + growth)


def change_between(file: str, old: str, new: str) -> Change:
    """The one replacement that covers every difference."""
    shorter = min(len(old), len(new))
    start = bisect_left(range(shorter), True, key=lambda at: old[: at + 1] != new[: at + 1])
    kept = bisect_left(range(shorter - start), True, key=lambda at: old[-at - 1 :] != new[-at - 1 :])
    return Change(Place(file, start, len(old) - kept), len(new) - kept - start)


def real(file: str) -> str:
    return os.path.realpath(file)
