"""A quick division of LaTeX into statements, proofs, headings and paragraphs, which needs no macro expanded.

It only chooses what the reader is given: all but a half-typed lemma, or little but the edited one.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from checker.readers.latex.tex.vocabulary import ASIDES, PROOFS, STATEMENTS
from checker.server.places import Place

Kind = Literal["statement", "proof", "heading", "paragraph"]

_INERT = re.compile(
    r"%[^\r\n]*|\\(?:[\\{}%]|verb\*?([^A-Za-z\s])[^\r\n]*?\1|(?:url|href)\{[^{}\r\n]*\}|iffalse\b(?s:.*?)\\(?:fi|else)\b"
    r"|begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment|alltt)\}(?s:.*?)\\end\{\2\})"
)
_HEADING = r"\\(?:chapter|section|subsection)\b\*?(?:\[[^\]]*\])?\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_BLANK_LINE = r"\n[ \t]*\r?\n"
_THEOREM = re.compile(r"\\newtheorem\*?\s*\{([^{}]+)\}\s*(?:\[[^\]]*\])?\s*\{([^{}]*)")
_CLOSED_BY_MACRO = re.compile(r"\\(?:def|let|(?:re)?newcommand)\b[^\r\n]*?\\end\{?([A-Za-z]+\*?)")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\(?:[A-Za-z]*ref|proves)\s*\{([^{}]*)\}|stepcheck\s*:\s*(?:use|proves)\s+([^\s\\]+)")
_PROOF_OPENING = re.compile(
    r"\\begin\{[^{}]*\}\s*(\[[^\]]*\]|\{[^\r\n]*)?\s*(\\proves.*|%\s*stepcheck\s*:\s*proves.*)?"
)
_LASTING = re.compile(
    r"\\(?:[gex]?def|let|global|(?:re)?new[a-z]+|providecommand|Declare[A-Za-z]+|[A-Za-z]*(?:input|import|subfile)"
    r"|include|if(?!f\b)[A-Za-z@]*|else|fi)\b|(?i:%\s*step.?check)"
)
_STANDING = ("hroughout", "enceforth", "rom now on")  # words that state a hypothesis for all that follows


@dataclass(frozen=True)
class Environments:
    """The names of a paper's environments."""

    statements: frozenset[str] = frozenset(STATEMENTS)
    closed_by_macros: frozenset[str] = frozenset()


def environments_in(texts: Iterable[str]) -> Environments:
    text = "\n".join(texts)
    own = (name for name, heading in _THEOREM.findall(text) if ASIDES.isdisjoint((name.lower(), heading.lower())))
    return Environments(frozenset((*STATEMENTS, *own)), frozenset(_CLOSED_BY_MACRO.findall(text)))


@dataclass(frozen=True, eq=False)
class Block:
    kind: Kind
    place: Place
    text: str
    is_lasting: bool  # it may change how later text is read
    fault: str | None = None  # why a statement or a proof would run on into what follows

    @cached_property
    def labels(self) -> list[str]:
        return _LABEL.findall(self.text) if "\\label" in self.text else []

    @cached_property
    def references(self) -> list[str]:
        return _references(self.text)


def _references(text: str) -> list[str]:
    return [name.strip() for found in _REFERENCE.findall(text) for name in "".join(found).split(",")]


@lru_cache(maxsize=16)
def _boundaries(environments: Environments) -> re.Pattern[str]:
    names = "|".join(re.escape(name) for name in environments.statements | PROOFS)
    return re.compile(rf"\\(begin|end)\{{((?:{names})\*?)\}}|{_HEADING}|{_BLANK_LINE}")


def blocks_in(file: str, text: str, environments: Environments, offset: int = 0) -> list[Block]:
    """Those of the document's body, in order. The text stands at `offset` in its file."""
    code = _INERT.sub(lambda found: "_" * len(found[0]), text)
    opening = code.find("\\begin{document}")
    at = opening + len("\\begin{document}") if opening >= 0 else 0
    last = closing if (closing := code.find("\\end{document}", at)) >= 0 else len(code)
    marks = list(_boundaries(environments).finditer(code, at, last))
    blocks: list[Block] = []

    def depth(start: int, end: int) -> int:
        return code.count("{", start, end) - code.count("}", start, end)

    def add(kind: Kind, end: int, fault: str | None = None) -> None:
        nonlocal at
        typed = text[at:end]
        if kind == "paragraph":
            is_lasting = _is_lasting(typed, code[at:end])
        else:
            is_lasting = kind == "heading" or "\\gdef" in typed or "\\global" in typed
        if typed.strip():
            blocks.append(Block(kind, Place(file, offset + at, offset + end), typed, is_lasting, fault))
        at = end

    for index, mark in enumerate(marks):
        # An environment that begins within braces is part of a definition, and no block.
        if mark.start() < at or mark[1] == "end" or (mark[1] and depth(at, mark.start()) > 0):
            continue
        add("paragraph", mark.start())
        if mark[1]:
            end, is_closed = _end_of(marks, index, last)
            fault = None
            if not is_closed and mark[2] not in environments.closed_by_macros:
                fault = f"this {mark[2]} has no \\end{{{mark[2]}}}"
            elif is_closed and (excess := depth(at, end)):
                fault = f"a {'{' if excess > 0 else '}'} in this {mark[2]} has no partner"
            add("proof" if mark[2] in PROOFS else "statement", end, fault)
        elif mark[0][0] == "\\":
            add("heading", mark.end())
    add("paragraph", last)
    return blocks


@lru_cache(maxsize=5_000)  # an edit leaves all paragraphs but one as they were
def _is_lasting(typed: str, code: str) -> bool:
    is_open = code.count("{") != code.count("}") or code.count("\\begin") != code.count("\\end")
    return is_open or bool(_LASTING.search(typed)) or any(each in typed for each in _STANDING)


def parts_of(block: Block, environments: Environments) -> list[Block]:
    """The paragraphs of a proof, of which the first and the last are lasting. Any other block is its only part."""
    if block.kind != "proof":
        return [block]
    first, *rest = blocks_in(block.place.file, block.text[1:], environments, block.place.start + 1)
    return [replace(first, is_lasting=True), *rest]


def _end_of(marks: list[re.Match[str]], index: int, last: int) -> tuple[int, bool]:
    """Where an environment ends, and whether it is closed there. If it never is, it ends where the next begins."""
    name, depth, following = marks[index][2], 1, None
    for at in range(index + 1, len(marks)):
        mark = marks[at]
        if following is None and mark[1] != "end" and mark[0][0] == "\\":
            following = mark.start()
        if mark[2] == name:
            depth += 1 if mark[1] == "begin" else -1
            if not depth:
                return mark.end(), True
    return following or last, False


class Outline:
    """The blocks of all the files of a paper, with those of each lemma joined."""

    def __init__(self, blocks: Mapping[str, list[Block]]) -> None:
        self.blocks = [block for each in blocks.values() for block in each]
        self.labelled = {label: block for block in self.blocks for label in block.labels}
        self._owners: dict[Block, Block] = {}
        for each in blocks.values():
            self._owners.update(self._proofs_in(each))

    def _proofs_in(self, blocks: list[Block]) -> Iterator[tuple[Block, Block]]:
        """Each part of a proof, with its statement."""
        unproved = section = None
        for block in blocks:
            if block.kind == "heading":
                unproved = None
                section = self._statement(block.references) if "proof" in block.text.lower() else None
            elif block.kind == "statement":
                unproved = block
            elif block.kind == "proof":
                opening = _PROOF_OPENING.match(block.text)
                if owner := self._statement(_references(opening[0] if opening else "")) or unproved or section:
                    yield block, owner
                unproved = None
            elif section:
                yield block, section

    def _statement(self, labels: list[str]) -> Block | None:
        block = self.labelled.get(labels[0]) if labels else None
        return block if block and block.kind == "statement" else None

    def at(self, place: Place) -> list[Block]:
        return [block for block in self.blocks if block.place.meets(place)]

    def lemmas_of(self, blocks: Iterable[Block]) -> list[Block]:
        """With the statement of each proof, and the proofs of each statement."""
        owners = {self._owners.get(block, block) for block in blocks}
        return [block for block in self.blocks if self._owners.get(block, block) in owners] if owners else []

    def with_users(self, blocks: Collection[Block]) -> list[Block]:
        """These lemmas, and those that cannot be read without them."""
        found = self.lemmas_of(blocks)
        labels = "|".join(re.escape(label) for block in found for label in block.labels)
        use = re.compile(rf"stepcheck\s*:\s*use\s+(\\[A-Za-z]+\s*\{{)?({labels})(?![^\s}}])")
        users = [it for it in self.blocks if labels and it not in found and not it.is_lasting and use.search(it.text)]
        return self.with_users([*found, *users]) if users else found

    def with_references(self, blocks: Collection[Block]) -> set[Block]:
        """With what they refer to. Of a lemma that has no directive, only the statement matters."""
        found, waiting = set(blocks), list(blocks)
        for block in waiting:
            for other in filter(None, map(self.labelled.get, block.references)):
                whole = [] if other in found else self.lemmas_of([other])
                if any("stepcheck" in each.text for each in whole):
                    waiting += [each for each in whole if each not in found]
                    found.update(whole)
                found.add(other)
        return found


def without(text: str, places: Iterable[Place]) -> str:
    """With blanks in these places, so that all else stays on its line and at its offset."""
    parts, at = [], 0
    for place in sorted(places, key=lambda each: each.start):
        start = max(place.start, at)
        parts += [text[at:start], _blank(text[start : place.end])]
        at = max(place.end, at)
    return "".join([*parts, text[at:]])


_BLANKS = bytes(code if code in b"\r\n" else ord(" ") for code in range(256))


def _blank(text: str) -> str:
    return text.encode("ascii", "replace").translate(_BLANKS).decode()
