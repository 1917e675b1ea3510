"""A paper's words and formulas in reading order, for a report that sets its marks beside them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from checker.proof.source import Span

Style = Literal["plain", "italic", "bold", "code", "note", "formula"]
Setting = Literal["text", "statement", "proof"]


@dataclass(frozen=True)
class Piece:
    text: str  # of a formula, LaTeX with the author's macros expanded
    style: Style = "plain"


Pieces = tuple[Piece, ...]


@dataclass(frozen=True)
class Line:
    """A heading, a paragraph or one row of a display."""

    kind: Literal["heading", "paragraph", "row"]
    start: Span
    pieces: Pieces  # of a row, the formulas before and after its point of alignment
    setting: Setting
    within: Pieces  # "Lemma 2.3 (Folding)", "Proof of Lemma 2.3" or the heading of its section
    depth: int = 0  # of a heading, from 1; of a paragraph, in lists
    display: int = 0  # shared by the rows of one display
    tag: Pieces = ()  # the number of a row


@dataclass(frozen=True)
class Manuscript:
    file: str
    title: Pieces
    lines: tuple[Line, ...]
    expand: Callable[[str], str]  # a formula with the paper's macros, to one without
