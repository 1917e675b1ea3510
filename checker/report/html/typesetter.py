"""Terms, messages and a paper's own text as HTML."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

from checker.proof.document import Step
from checker.report.escaping import escaped
from checker.report.html.mathml import formula, latex_of, sentence
from checker.results.manuscript import Pieces
from checker.terms import Term

_TAGS = {"italic": "i", "bold": "b", "code": "code", "note": "small"}


@dataclass(frozen=True)
class Typesetter:
    """For what is said about one step."""

    step: Step
    expand: Callable[[str], str] = str  # the macros of its paper

    def term(self, term: Term, *, display: bool = False) -> str:
        return formula(self.expand(latex_of(term, self.step.notation, self.step.syntax)), display=display)

    def message(self, text: str) -> str:
        """What stands in backquotes is meant to be typed, and stays as it is."""
        parts = re.split(r"`([^`]+)`", text)
        return "".join(f"<code>{escaped(it)}</code>" if at % 2 else self._words(it) for at, it in enumerate(parts))

    def _words(self, text: str) -> str:
        return sentence(text, self.expand) if self.step.syntax == "latex" else escaped(text)


def text_html(pieces: Pieces) -> str:
    parts = []
    for piece in pieces:
        if piece.style == "formula":
            parts.append(formula(piece.text))
        elif tag := _TAGS.get(piece.style):
            parts.append(f"<{tag}>{escaped(piece.text)}</{tag}>")
        else:
            parts.append(escaped(piece.text))
    return "".join(parts)


def title_html(title: str) -> str:
    """A title that no manuscript gives, such as `The bound on $\\delta$`."""
    parts = re.split(r"\$([^$]+)\$", title)
    return "".join(formula(part) if at % 2 else escaped(part) for at, part in enumerate(parts))


def without_tags(markup: str) -> str:
    """Our own HTML as plain text."""
    return html.unescape(re.sub(r"<[^>]*>", "", markup))
