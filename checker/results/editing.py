"""Edits to an author's text, and places before and after them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from checker.proof.source import Source, Span, span_of


@dataclass(frozen=True)
class Edit:
    span: Span  # in the text as it was before any edit
    new: str


def edited(sources: Mapping[str, Source], edits: Iterable[Edit]) -> dict[str, str]:
    """The new text of each file that the edits touch. They must not overlap."""
    texts: dict[str, str] = {}
    for edit in sorted(edits, key=lambda edit: -edit.span.start):
        text = texts.get(edit.span.file, sources[edit.span.file].text)
        texts[edit.span.file] = text[: edit.span.start] + edit.new + text[edit.span.end :]
    return texts


def before_edits(span: Span, sources: Mapping[str, Source], edits: Iterable[Edit]) -> Span | None:
    """Where a place in the edited text was, or None if it touches new text."""
    growth = 0
    for edit in sorted((edit for edit in edits if edit.span.file == span.file), key=lambda edit: edit.span.start):
        start = edit.span.start + growth
        if span.end < start:
            break
        if span.start <= start + len(edit.new):
            return None
        growth += len(edit.new) - (edit.span.end - edit.span.start)
    return span_of(sources[span.file], span.start - growth, span.end - growth)
