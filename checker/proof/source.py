"""Places in an author's text, and the error that points at one."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Span:
    """Characters `start:end` of a source, counted from 0; `line` and `column` are those of `start`, from 1."""

    file: str
    start: int
    end: int
    line: int
    column: int

    def holds(self, other: "Span") -> bool:
        return self.file == other.file and self.start <= other.start and other.end <= self.end


@dataclass(frozen=True)
class Source:
    """A file's text as saved, line ends and byte order mark included: `encoded(text)` gives its bytes."""

    file: str
    text: str

    @cached_property
    def line_starts(self) -> tuple[int, ...]:
        """Where each line begins. A line ends at LF, CRLF or CR; a byte order mark stands before the first."""
        first = int(self.text.startswith("\ufeff"))
        return (first, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text)))


def decoded(data: bytes) -> str:
    """UTF-8. Any other byte becomes a character that means nothing, and that `encoded` turns back into it."""
    return data.decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def span_of(source: Source, start: int, end: int) -> Span:
    line = max(bisect_right(source.line_starts, start), 1)
    return Span(source.file, start, end, line, max(start - source.line_starts[line - 1], 0) + 1)


class InputError(Exception):
    """Input that cannot be checked. The message says what to do about it."""

    def __init__(self, message: str, span: Span | None = None, source: Source | None = None) -> None:
        super().__init__(message, span, source)
        self.message, self.span, self.source = message, span, source

    def __str__(self) -> str:
        place = f"{self.span.file}:{self.span.line}:{self.span.column}: " if self.span else ""
        return place + self.message
