"""A display's tokens to its rows, each split where it is aligned."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checker.advice.manuscript.commands import UNNUMBERED
from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import PARAGRAPH, Token, text_of
from checker.readers.latex.tex.vocabulary import LAYOUTS, SAME

_LAYOUT = re.compile(rf"\\(begin|end)\{{({'|'.join(LAYOUTS)})\}}")
_LENGTH = re.compile(r"\s*[-+]?[\d.]*\s*(pt|em|ex|mm|cm|in|\\\w+)\s*|[tbc]")


@dataclass
class Row:
    cells: list[list[Token]] = field(default_factory=lambda: [[]])  # one, or two if it is aligned
    before: list[Token] = field(default_factory=list)  # the words of an \intertext
    labels: list[str] = field(default_factory=list)
    tag: list[Token] = field(default_factory=list)
    is_numbered: bool = True
    goes_on: bool = False  # the next row shares its number, as in `split`


def rows_of(tokens: Sequence[Token], environment: str) -> Iterator[Row]:
    stream, row = Stream(), Row()
    stream.push(tokens)
    depth = layouts = 0
    while (token := stream.next()) is not None:
        text = SAME.get(token.text, token.text)
        if text == "\\label":
            row.labels.append(text_of(stream.argument()))
        elif text == "\\tag":
            stream.accept("*")
            row.tag = stream.argument()
        elif text in UNNUMBERED:
            row.is_numbered = False
        elif text in ("\\intertext", "\\shortintertext"):
            if text_of(row.cells[0]) or row.cells[1:]:
                yield row
                row = Row()
            row.before += stream.argument()
        elif not depth and (layout := _LAYOUT.fullmatch(text)):
            layouts += 1 if layout[1] == "begin" else -1
            _drop_option(stream)
            if text == "\\begin{alignedat}":
                stream.argument()
        elif not depth and text == "\\\\":
            stream.accept("*")
            _drop_option(stream)
            if layouts or environment in ("multline", "equation"):
                yield Row(row.cells, row.before, goes_on=True)
                row.cells, row.before = [[]], []
            else:
                yield row
                row = Row()
        elif not depth and text == "&":
            if len(row.cells) == 1:
                row.cells.append([])
            elif environment not in ("eqnarray", "IEEEeqnarray"):
                row.cells[1].append(token.saying("\\enspace"))
        elif text != PARAGRAPH:
            depth += text in ("{", "\\left") or text.startswith("\\begin{")
            depth -= text in ("}", "\\right") or text.startswith("\\end{")
            row.cells[-1].append(token)
    yield row


def _drop_option(stream: Stream) -> None:
    """A length or a position in square brackets. Anything else in them is part of the formula."""
    ahead = stream.pending[:-16:-1]
    found = re.match(r"\[([^\]]*)\]", "".join(token.text for token in ahead))
    if found and _LENGTH.fullmatch(found[1]):
        stream.optional()
