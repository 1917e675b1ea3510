"""TeX text to tokens that remember where they were typed, and through which macro calls they came."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from checker.readers.latex.tex.spelling import OPENING, intended_directive

# Markers begin with %, as no token of the author's can.
DIRECTIVE = "%directive"  # spans what follows "stepcheck:"; once expanded, its tokens follow, up to END
END = "%end"
MISSPELT = "%misspelt"  # spans a comment that was meant as a directive
OVERLAY = "%overlay"  # followed by the slides that show what comes next
ENTER, LEAVE, MISSING = "%enter", "%leave", "%missing"  # an \input file
HEADING = "%heading"  # a line of plain text that opens a section or a statement
PARAGRAPH = "\\par"

_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment|alltt|filecontents\*?"
_TOKEN = re.compile(
    r"(?P<run>[A-Za-z]+(?: [A-Za-z]+)*)"
    r"|(?P<space>\s+)"
    r"|%+(?P<comment>[^\r\n]*)"
    r"|<!--(?P<html>\s*(?i:step.?check)[^\r\n]{0,2000}?)-->"
    rf"|\\begin[ \t]*\{{(?P<verbatim>{_VERBATIM})\}}"
    r"|(?P<quoted>\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[])[^\r\n]{0,500}?(?P=mark)"
    r"|\\(?:url|href)\{[^{}\r\n]*\})"
    r"|(?P<command>\\[A-Za-z@]+)[ \t]*"
    r"|\\?.",
    re.DOTALL,
)
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, eq=False, slots=True)
class Call:
    """One use of a macro, arguments included. `parent` is the use whose body it is written in."""

    file: str
    start: int
    end: int
    parent: "Call | None"
    depth: int


class Token(NamedTuple):
    """A command, a character, a space, or a run of words, which is split only where its letters matter."""

    text: str
    file: str
    start: int
    end: int
    call: Call | None = None

    def saying(self, text: str) -> "Token":
        return Token(text, self.file, self.start, self.end, self.call)


def lex(text: str, file: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    end = len(text) if end is None else end
    position = start + text.startswith("\ufeff", start)
    after_comment = False
    unclosed: set[str] = set()  # a verbatim environment that never ends hides nothing
    while match := _TOKEN.match(text, position, end):
        kind, begin, position = match.lastgroup, position, match.end()
        if kind == "space":
            if len(_LINE_END.findall(match[0])) > 1:
                yield Token(PARAGRAPH, file, begin, position)
            elif not after_comment:
                yield Token(" ", file, begin, position)
        elif kind == "comment":
            yield from comment_tokens(text, file, *match.span(kind))
        elif kind == "html":
            yield Token(MISSPELT, file, *match.span(kind))
        elif kind == "verbatim":
            closing = f"\\end{{{match[kind]}}}"
            if closing in unclosed or (found := text.find(closing, position, end)) < 0:
                unclosed.add(closing)
            else:
                position = found + len(closing)
        elif kind == "command":
            yield Token(match[kind], file, *match.span(kind))
        elif kind == "quoted":
            yield Token("\\verb", file, begin, position)
        else:
            yield Token("\\ " if match[0][1:].isspace() else match[0], file, begin, position)
        after_comment = kind == "comment"


def comment_tokens(text: str, file: str, start: int, end: int) -> Iterator[Token]:
    if opening := OPENING.match(text, start, end):
        yield Token(DIRECTIVE, file, opening.end(), end)
    elif intended_directive(text[start:end]):
        yield Token(MISSPELT, file, start, end)


def is_run(token: Token) -> bool:
    return len(token.text) > 1 and token.text[0].isalpha()


def letters_of(run: Token) -> list[Token]:
    return [Token(letter, run.file, at, at + 1, run.call) for at, letter in enumerate(run.text, run.start)]


def text_of(tokens: list[Token] | tuple[Token, ...]) -> str:
    return "".join(token.text for token in tokens).strip()


def seen_from(token: Token, context: Call | None) -> Token | Call | None:
    """The token, or the macro call that produced it, as written in the body of `context` (None is the document)."""
    if token.call is context:
        return token
    call = token.call
    while call is not None and call.parent is not context:
        call = call.parent
    return call


def as_typed(token: Token) -> Token | Call:
    return seen_from(token, None) or token
