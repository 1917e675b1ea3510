"""Expanded tokens to the parts of a document that matter: environments, formulas, prose and directives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from checker.readers.latex.tex.overlays import are_shown_together
from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import (
    DIRECTIVE,
    END,
    ENTER,
    HEADING,
    LEAVE,
    MISSING,
    OVERLAY,
    PARAGRAPH,
    Token,
    text_of,
)
from checker.readers.latex.tex.vocabulary import DISPLAYS, PROOFS, REFERENCES, SAME, SECTIONS, commands

Kind = Literal[
    "begin", "end", "enter", "leave", "missing", "section", "heading", "label", "reference", "proves", "words",
    "inline", "display", "unclosed", "directive", "branch", "stray",
]  # fmt: skip
_MARKERS: dict[str, Kind] = {ENTER: "enter", LEAVE: "leave", HEADING: "heading"}
NOTE = "%note"  # an environment round a footnote, or a remark in the margin
_NOTES = commands("footnote footnotetext thanks todo marginpar marginnote")
_PROOF_ENDS = commands("endproof qed QED Halmos qedsymbol")
_PICTURES = ("\\begin{tikzpicture}", "\\begin{picture}")


@dataclass(frozen=True, eq=False, slots=True)
class Event:
    kind: Kind
    token: Token
    text: str = ""  # the name of an environment or a label; the words of prose
    tokens: tuple[Token, ...] = ()  # of a formula, a directive or a title
    directives: tuple[tuple[int, "Event"], ...] = ()  # those inside a display, after so many of its tokens
    closing: Token | None = None


def outline(tokens: Iterable[Token]) -> Iterator[Event]:
    stream = Stream()
    stream.enter(tokens)
    prose: list[Token] = []
    while (token := stream.next()) is not None:
        if token.text.startswith(OVERLAY):
            continue
        event = event_at(token, stream) if token.text[0] in "\\$%" else None
        if event is None:
            prose.append(token)
            continue
        if prose:
            yield Event("words", prose[0], "".join(_spoken(each.text) for each in prose))
            prose.clear()
        if event.kind == "end" and event.text == "document":
            return
        yield event


def _spoken(text: str) -> str:
    if text[0] != "\\":
        return " " if text in "{}~" else text
    return {PARAGRAPH: "\n", "\\item": "\n•"}.get(text, " ")


def event_at(token: Token, stream: Stream) -> Event | None:
    text = token.text
    if text == "$":
        following = stream.next()
        if following is not None and following.text == "$":
            return _formula(token, "$$", "$$", stream)
        stream.push([following] if following else [])
        return _formula(token, "", "$", stream)
    if text in ("\\(", "\\["):
        return _formula(token, "", "\\)", stream) if text == "\\(" else _formula(token, text, "\\]", stream)
    if text in _PICTURES:
        stream.until((text.replace("begin", "end"),))
    elif text.startswith("\\begin{"):
        name = text[7:-1]
        if name.rstrip("*") in DISPLAYS:
            if name.rstrip("*") in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
                stream.optional()
                stream.argument()
            return _formula(token, name.rstrip("*"), f"\\end{{{name}}}", stream)
        title = stream.argument() if name == "proofof" else stream.title() if name in PROOFS else None
        return Event("begin", token, name, tuple(title or ()))
    elif text.startswith("\\end{"):
        return Event("end", token, text[5:-1])
    elif text in _NOTES:
        stream.optional()
        stream.push([*stream.argument(), token.saying(f"\\end{{{NOTE}}}")])
        return Event("begin", token, NOTE)
    elif text in _PROOF_ENDS:
        return Event("end", token, "%proof")
    elif text == DIRECTIVE:
        return _directive(token, stream)
    elif text in ("\\else", "\\fi") or (text.startswith("\\if") and text != "\\iff"):
        return Event("branch", token, text)
    elif SAME.get(text, text) in ("\\le", "\\ge"):
        return Event("stray", token)
    elif text in _MARKERS:
        return Event(_MARKERS[text], token)
    elif text.startswith(MISSING):
        return Event("missing", token, text.removeprefix(MISSING).strip())
    elif text in SECTIONS:
        stream.accept("*")
        stream.optional()
        return Event("section", token, text, tuple(stream.argument()))
    elif text in REFERENCES or text in ("\\label", "\\proves"):
        kind: Kind = "label" if text == "\\label" else "proves" if text == "\\proves" else "reference"
        stream.accept("*")
        return Event(kind, token, text_of(stream.argument()))
    return None


def _directive(token: Token, stream: Stream) -> Event:
    content = []
    while (each := stream.next()) is not None and each.text != END:
        content.append(each)
    return Event("directive", token, tokens=tuple(content))


def _formula(opening: Token, environment: str, closer: str, stream: Stream) -> Event:
    """Mathematics up to its closer. If that never comes, the formula ends where it plainly must have."""
    content: list[Token] = []
    directives: list[tuple[int, Event]] = []
    overlays: list[tuple[int, Token]] = []
    braces = environments = 0
    while (token := stream.next()) is not None:
        text = token.text
        if text == DIRECTIVE:
            directives.append((len(content), _directive(token, stream)))
            continue
        if text.startswith(OVERLAY):
            overlays.append((len(content), token))
            continue
        if (text == closer and closer != "$") or (text == "$" and closer[0] == "$" and braces <= 0):
            if closer == "$$" and not stream.accept("$"):
                break
            if not are_shown_together(marker for _, marker in overlays):
                for at, marker in reversed(overlays):  # so the steps that differ from slide to slide are unread
                    content.insert(at, marker.saying("\\only?"))
                directives = [(at + sum(before < at for before, _ in overlays), each) for at, each in directives]
            kind: Kind = "display" if environment else "inline"
            return Event(kind, opening, environment, tuple(content), tuple(directives), token)
        braces += (text == "{") - (text == "}")
        environments += text.startswith(("\\begin{", ENTER)) - text.startswith(("\\end{", LEAVE))
        if environments < 0 or text in SECTIONS or (text == PARAGRAPH and not environment):
            stream.push([token])
            break
        if text == PARAGRAPH and closer == "$$" and opening.file.endswith(".tex") and text_of(content):
            break
        if text not in (ENTER, LEAVE):
            content.append(token)
    if directives or environment:
        return Event("unclosed", opening, closer, directives=tuple(directives))
    return Event("words", opening, " ")
