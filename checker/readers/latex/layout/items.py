"""A formula as TeX prints it: a list of items, with arguments and brackets nested inside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checker.readers.latex.tex.tokens import Token

# Kinds of item that are not a command or a character. Their `word` says the rest.
NUMBER = "%number"
WORD = "%word"  # a name of several letters, inside a font
REMARK = "%remark"  # prose; its arguments are the formulas in it
LABEL = "%label"
TAG = "%tag"  # a remark that is set apart from the formula, so it cannot be part of it
DOUBT = "%doubt"  # something that has no safe reading, and why
FENCE = "%fence"  # brackets and their content; `word` is the opener, a space and the closer
BLOCK = "%block"  # an environment such as cases or a matrix
GROUP = "{"  # braces, which print nothing
ROW, COLUMN, WIDE = "\\\\", "&", "\\quad"
LAYOUT = (ROW, COLUMN, WIDE, LABEL, TAG)

ROUND, SQUARE, CURLY = "( )", "[ ]", "\\{ \\}"
BARS, NORM, ANGLES = "\\lvert \\rvert", "\\lVert \\rVert", "\\langle \\rangle"
SCRIPTS = ("^", "_", "'")
TOUCHING, APART, SPACED = range(3)  # nothing, blanks in the source, or a printed space before an item


@dataclass(frozen=True, eq=False, slots=True)
class Where:
    """Tokens `start:end` of a formula."""

    tokens: Sequence[Token]
    start: int
    end: int


@dataclass(frozen=True, eq=False, slots=True)
class Item:
    text: str
    where: Where
    args: tuple[tuple["Item", ...], ...] = ()
    word: str = ""
    gap: int = TOUCHING
    references: tuple[str, ...] = ()
    annotation: tuple["Item", ...] = ()  # what is written over or under a relation
    captions: tuple[tuple["Items", "Items"], ...] = ()  # the content and the caption of each brace that begins here
    spelling: str = field(default="", init=False)  # kept by `spell`, which would otherwise redo it at every depth

    @property
    def inner(self) -> tuple["Item", ...]:
        return self.args[0]

    def is_fence(self, *kinds: str) -> bool:
        return self.text == FENCE and self.word in kinds


Items = Sequence[Item]


class Unread(Exception):
    """A formula that has no safe reading. The message says why, and how to settle it."""


def where_of(items: Items) -> Where | None:
    if not items or items[0].where.tokens is not items[-1].where.tokens:
        return None
    return Where(items[0].where.tokens, items[0].where.start, items[-1].where.end)


def text_at(items: Items, index: int) -> str:
    return items[index].text if 0 <= index < len(items) else ""


def split_at(items: Items, *texts: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    separators = set(texts)
    for item in items:
        if item.text in separators:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def after_scripts(items: Items, index: int) -> int:
    while text_at(items, index) in SCRIPTS:
        index += 1
    return index


def lists_in(items: Items) -> Iterator[Items]:
    """The list itself, and every list nested in it."""
    pending = [items]
    while pending:
        yield (current := pending.pop())
        pending.extend(arg for item in current for arg in item.args)


def spell(items: Items) -> str:
    """LaTeX for the items, the same however they were spaced, sized or abbreviated."""
    parts: list[str] = []
    for item in items:
        if not (text := item.spelling):
            object.__setattr__(item, "spelling", text := _spell(item))
        if parts and text[:1].isalnum() and (parts[-1][-1:].isdigit() and text[0].isdigit()):
            parts.append("\\,")
        parts.append(_apart(parts[-1], text) if parts else text)
    return "".join(parts)


def _apart(before: str, text: str) -> str:
    return " " + text if text[:1].isalpha() and before[-1:].isalpha() and _COMMAND.search(before[-24:]) else text


_COMMAND = re.compile(r"\\[A-Za-z]+$")


def _spell(item: Item) -> str:
    if item.text in (NUMBER, WORD):
        return item.word
    if item.text == FENCE:
        opener, closer = item.word.split()
        return opener + _apart(opener, spell(item.inner)) + closer
    if item.text == BLOCK:
        return f"\\begin{{{item.word}}}{spell(item.inner)}\\end{{{item.word}}}"
    if item.text == REMARK:
        formulas = iter(item.args)
        text = re.sub(r"\$", lambda _: f"${spell(next(formulas, ()))}$", item.word)
        return f"\\text{{{text}}}" + "".join(f"\\ref{{{name}}}" for name in item.references)
    if item.text == DOUBT:
        return "".join(token.text for token in item.where.tokens[item.where.start : item.where.end])
    if item.text == "\\sqrt" and item.args[1:]:
        return f"\\sqrt[{spell(item.args[1])}]{{{spell(item.inner)}}}"
    arguments = [spell(arg) for arg in item.args]
    if item.text in ("^", "_") and len(arguments[0]) == 1 and arguments[0].isalpha():
        return item.text + arguments[0]
    return ("" if item.text == GROUP else item.text) + "".join(f"{{{text}}}" for text in arguments)
