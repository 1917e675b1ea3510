"""Source lines with a caret under one place."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from checker.proof.source import Source, Span, span_of
from checker.report.escaping import printable

_WIDTH = 160  # characters of a line that are shown
_LINES_PER_SPAN = 6


def place(span: Span) -> str:
    return f"{span.file}:{span.line}:{span.column}"


def line_text(source: Source, line: int) -> str:
    starts = source.line_starts
    return source.text[starts[line - 1] : starts[line] if line < len(starts) else None].rstrip("\r\n")


def quoted(source: Source, span: Span) -> str:
    """The author's own text, on one line."""
    return " ".join(source.text[span.start : span.end].split())


def lines_of(source: Source, spans: Iterable[Span]) -> list[int]:
    numbers: set[int] = set()
    for span in spans:
        if span.file == source.file:
            last = span_of(source, max(span.end - 1, span.start), span.end).line
            numbers.update(range(span.line, min(last, span.line + _LINES_PER_SPAN - 1) + 1))
    return sorted(numbers)


def rewritten(source: Source, span: Span, new: str) -> tuple[Source, Span]:
    """The source after an edit, and the place of the new text in it."""
    after = Source(source.file, source.text[: span.start] + new + source.text[span.end :])
    return after, Span(span.file, span.start, span.start + len(new), span.line, span.column)


def excerpt(
    source: Source, mark: Span, label: str = "", around: Iterable[Span] = (), style: str = "red"
) -> Iterator[Text]:
    """The lines of `around` and of `mark`, which is underlined."""
    numbers = lines_of(source, [*around, Span(mark.file, mark.start, mark.start, mark.line, mark.column)])
    texts = {number: line_text(source, number) for number in numbers}
    indent = min((len(text) - len(text.lstrip()) for text in texts.values() if text.strip()), default=0)
    indent = min(max(indent - 2, 0), mark.column - 1)
    width = max(len(str(numbers[-1])), 2)

    def row(gutter: object, *parts: str | tuple[str, str]) -> Text:
        return Text.assemble((f"{gutter:>{width}} | ", "blue"), *parts)

    for index, number in enumerate(numbers):
        if index and number > numbers[index - 1] + 1:
            yield Text("...", "blue")
        text, column = texts[number][indent:], mark.column - 1 - indent
        if number == mark.line and len(text) > _WIDTH and column > _WIDTH - 40:
            text, column = "..." + text[column - 60 :], 63
        text = text if len(text) <= _WIDTH else text[:_WIDTH] + "..."
        yield row(number, printable(text.rstrip()))
        if number == mark.line:
            carets = "^" * max(cell_len(printable(text[column : column + mark.end - mark.start].rstrip())), 1)
            yield row("", " " * cell_len(printable(text[:column])), (f"{carets} {label}".rstrip(), f"bold {style}"))
