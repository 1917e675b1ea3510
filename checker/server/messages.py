"""Marks as the protocol has them: positions in the editor's units, and text that no editor takes for markup."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from checker.proof.source import Source
from checker.server.marks import LINE, Mark
from checker.server.places import Place

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


class Positions:
    """The codec counts the units. Its own lines will not do, as it also ends one at a form feed."""

    def __init__(self, source: Source, codec: PositionCodec) -> None:
        self._source, self._units = source, codec.client_num_units
        self._starts = (0, *source.line_starts[1:])  # an editor that sends a byte order mark counts it

    def range(self, place: Place) -> lsp.Range:
        return lsp.Range(self._position(place.start), self._position(place.end))

    def place(self, range: lsp.Range) -> Place:
        return Place(self._source.file, self._offset(range.start), self._offset(range.end))

    def text(self, mark: Mark, lines: Sequence[str]) -> str:
        """Each line that it names has the number that it has now."""
        now = {name: f"line {bisect_right(self._starts, place.start)}" for name, place in mark.named_lines}
        return LINE.sub(lambda found: now.get(found[0], found[0]), "\n".join(lines))

    def _position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        return lsp.Position(line, self._units(self._source.text[self._starts[line] : offset]))

    def _offset(self, position: lsp.Position) -> int:
        text = self._source.text
        if position.line >= len(self._starts):
            return len(text)
        offset, units = self._starts[position.line], 0
        while units < position.character and offset < len(text) and text[offset] not in "\r\n":
            units += self._units(text[offset])
            offset += 1
        return offset


def diagnostic(mark: Mark, positions: Positions) -> lsp.Diagnostic:
    assert mark.level
    return lsp.Diagnostic(
        positions.range(mark.cause),
        positions.text(mark, mark.lines),
        _SEVERITIES[mark.level],
        mark.code,
        source="stepcheck",
    )


def hover_text(marks: Sequence[Mark], positions: Positions, *, is_markdown: bool) -> lsp.MarkupContent:
    """In Markdown it is all one block of code, whose fence is longer than any that the text holds."""
    text = "\n\n".join(positions.text(mark, mark.hover or mark.message[:1]) for mark in marks)
    if not is_markdown:
        return lsp.MarkupContent(lsp.MarkupKind.PlainText, text)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")
