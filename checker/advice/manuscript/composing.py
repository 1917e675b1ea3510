"""Expanded tokens to headings, paragraphs and rows."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from checker.advice.manuscript import commands as known
from checker.advice.manuscript.displays import rows_of
from checker.advice.manuscript.numbering import SECTIONS, Numbering
from checker.proof.source import Source, span_of
from checker.readers.latex.tex.events import NOTE, Event, event_at
from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import HEADING, PARAGRAPH, Token, as_typed, text_of
from checker.readers.latex.tex.vocabulary import ASIDES, PROOFS, REFERENCES, STATEMENTS
from checker.results.manuscript import Line, Piece, Pieces, Setting, Style

_DEEPEST = 20  # titles and text boxes within each other
_LIGATURE = re.compile("|".join(known.LIGATURES))
_PLAIN_GAP = re.compile(r"[^<>`{}\\]{0,80}")
_BREAKS = re.compile(r"\s+", re.ASCII)
_SHORT_NAMES = {"thm": "Theorem", "lem": "Lemma", "prop": "Proposition", "cor": "Corollary", "defn": "Definition"}


@dataclass
class _Environment:
    name: str
    setting: Setting
    within: Pieces
    target: tuple[str, str]  # the kind and the number that a label in it stands for
    depth: int = 0  # of lists
    items: int = 0


class Composer:
    def __init__(self, sources: Mapping[str, Source], plain: Collection[str], labels: Mapping[str, str]) -> None:
        """`plain` are the files in Markdown. `labels` are those of an earlier pass."""
        self.sources, self.numbering = sources, Numbering()
        self.title: Pieces = ()
        self.lines: list[Line] = []
        self._plain, self._labels = plain, labels
        self._theorems: dict[str, tuple[str, str]] = {}  # the heading and the counter of each environment
        self._open = [_Environment("", "text", (), ("", ""))]
        self._statement: Pieces = ()  # the last one, while a proof would belong to it
        self._pieces: list[Piece] = []
        self._first: Token | None = None  # of the paragraph
        self._last: Token | None = None
        self._is_run_in = False  # the paragraph has only its heading so far
        self._styles: list[Style] = ["plain"]
        self._nesting = self._displays = 0

    def compose(self, preamble: Sequence[Token], body: Sequence[Token]) -> None:
        stream = _stream(preamble)
        while (token := stream.next()) is not None:
            self._declaration(token.text, stream)
        self._read(body)
        self._end_paragraph()

    def latex(self, tokens: Sequence[Token]) -> str:
        """A formula as text, without what only LaTeX itself could resolve."""
        stream, parts = _stream(tokens), []
        while (token := stream.next()) is not None:
            text = token.text
            if text in known.TEXT_BOXES or text in REFERENCES:
                stream.accept("*")
                argument = stream.argument()
                words = [token, token.saying("{"), *argument, token.saying("}")]
                parts.append("{" + "".join(map(_boxed, self._inline(words))) + "}")
            elif text == "\\label":
                stream.argument()
            elif text[0] == "\\" and text[1:].rstrip("?").isalpha():
                parts.append(text.rstrip("?") + " ")
            elif text[0] not in "%#":
                parts.append(text)
        return "".join(parts)

    def _inline(self, tokens: Sequence[Token]) -> Pieces:
        if self._nesting > _DEEPEST:
            return (Piece(text_of(list(tokens))),)
        outer = self._pieces, self._styles, self._first, self._is_run_in
        self._pieces, self._styles = [], ["plain"]
        self._nesting += 1
        self._read(tokens)
        self._nesting -= 1
        pieces = _merged(self._pieces)
        self._pieces, self._styles, self._first, self._is_run_in = outer
        return pieces

    def _read(self, tokens: Sequence[Token]) -> None:
        stream = _stream(tokens)
        while (token := stream.next()) is not None:
            text = token.text
            if token.file in self._plain and token.call is None:
                self._fill_gap(token)
            if text == "{":
                self._styles.append(self._styles[-1])
            elif text == "}":
                self._styles = self._styles[:-1] or ["plain"]
            elif text in known.SYMBOLS:
                if text == "\\\\":
                    stream.optional()
                    if self._open[-1].name in known.TABLES:
                        self._end_paragraph()
                self._put(known.SYMBOLS[text], token)
            elif text[0] not in "\\$%":
                if token.start < token.end:
                    self._put(text, token)
            elif self._declaration(text, stream) or self._command(token, stream):
                continue
            elif event := event_at(token, stream):
                self._event(event, stream)
                self._last = event.closing or self._last

    def _fill_gap(self, token: Token) -> None:
        """The Markdown lexer passes over digits, brackets and the like, which a reader needs."""
        last, self._last = self._last, token
        if last and last.file == token.file and not self._nesting:
            gap = self.sources[token.file].text[last.end : token.start]
            if gap:
                self._put(re.sub(r"[*_#]", "", gap) if _PLAIN_GAP.fullmatch(gap) else " ", token)

    def _put(self, text: str, token: Token, style: Style | None = None) -> None:
        if self._first or self._nesting or text.strip():
            self._first = self._first or token
            self._is_run_in &= text.isspace()
            self._pieces.append(Piece(text, style or self._styles[-1]))

    def _run_in(self, pieces: Pieces, token: Token) -> None:
        """Begins a paragraph with a heading or a bullet, which a blank line after it does not end."""
        if not self._is_run_in:
            self._end_paragraph()
        self._pieces += [*pieces, Piece(" ")]
        self._first, self._is_run_in = self._first or token, True

    def _end_paragraph(self) -> None:
        if not self._nesting:
            if self._first:
                self.lines.append(replace(self._line(self._first, _merged(self._pieces)), depth=self._open[-1].depth))
            self._pieces, self._first, self._is_run_in = [], None, False

    def _line(self, first: Token, pieces: Pieces) -> Line:
        place, here = as_typed(first), self._open[-1]
        start = span_of(self.sources[place.file], place.start, place.start)
        return Line("paragraph", start, pieces, here.setting, here.within)

    def _declaration(self, command: str, stream: Stream) -> bool:
        """Carries out a command that may stand in the preamble, if this is one."""
        if command == "\\title":
            stream.optional()
            self.title = self._inline(stream.argument())
        elif command == "\\newtheorem":
            is_starred, name = stream.accept("*"), text_of(stream.argument())
            shared, heading, parent = stream.optional(), self._inline(stream.argument()), stream.optional()
            counter = text_of(shared or []) or name
            counter = self._theorems.get(counter, ("", counter))[1]
            self._theorems[name] = "".join(each.text for each in heading), "" if is_starred else counter
            if parent:
                self.numbering.parents[name] = text_of(parent)
        elif command in ("\\numberwithin", "\\counterwithin", "\\setcounter"):
            counter, value = text_of(stream.argument()), text_of(stream.argument())
            if command != "\\setcounter":
                self.numbering.parents[counter] = value
            elif re.fullmatch("[0-9]{1,6}", value):
                self.numbering.values[counter] = int(value)
        else:
            return False
        return True

    def _command(self, token: Token, stream: Stream) -> bool:
        """Carries out a command of running text, if this is one."""
        command = token.text
        if command == PARAGRAPH:
            if not self._is_run_in:
                self._end_paragraph()
        elif command in known.STYLES:
            if stream.accept("{"):
                self._styles.append(known.STYLES[command])
        elif command in known.SWITCHES:
            self._styles[-1] = known.SWITCHES[command]
        elif command in known.ACCENTS:
            letter = text_of(stream.argument()).lstrip("\\")
            self._put(unicodedata.normalize("NFC", letter + known.ACCENTS[command]), token)
        elif command in known.SILENT:
            stream.accept("*")
            _skip(stream, known.SILENT[command])
        elif command in known.CITATIONS:
            _skip(stream, 0)
            self._put(f"[{text_of(stream.argument())}]", token)
        elif command in known.RUN_IN_HEADINGS:
            stream.accept("*")
            self._run_in(_styled(self._inline(stream.argument()), "bold"), token)
        elif command[1:] in SECTIONS:
            self._section(token, stream)
        elif command == "\\item":
            self._item(token, stream)
        elif command == "\\caption":
            _skip(stream, 0)
            kind = "table" if any(each.name.startswith("table") for each in self._open) else "figure"
            self._open[-1].target = kind.title(), self.numbering.step(kind)
            self._run_in((Piece(" ".join(self._open[-1].target) + ":", "note"),), token)
        elif command == "\\ensuremath":
            self._put(self.latex(stream.argument()), token, "formula")
        elif command == "\\texorpdfstring":
            shown, _ = stream.argument(), stream.argument()
            stream.push(shown)
        elif command == "\\verb":
            typed = self.sources[token.file].text[token.start : token.end]
            if not typed.startswith("\\href"):
                self._put(re.sub(r"^\\[a-z]+\*?.|.$", "", typed), token, "code")
        elif command == "\\appendix":
            self.numbering.begin_appendix()
        elif command[7:-1] in known.UNSHOWN and command.startswith("\\begin"):
            stream.until((command.replace("begin", "end"),))
        elif command[7:-1] in PROOFS and command.startswith("\\begin"):
            self._begin(Event("begin", token, command[7:-1]), stream)
        else:
            return False
        return True

    def _event(self, event: Event, stream: Stream) -> None:
        token = event.token
        match event.kind:
            case "inline":
                self._put(self.latex(event.tokens), token, "formula")
            case "display":
                self._display(event)
            case "begin" if event.text == NOTE:
                self._put(" [", token, "note")
                self._styles.append("note")
            case "end" if event.text == NOTE:
                self._put("]", token, "note")
                self._styles = self._styles[:-1] or ["plain"]
            case "begin":
                self._begin(event, stream)
            case "end":
                self._end(event.text)
            case "enter" | "leave":
                self._end_paragraph()
            case "label":
                self.numbering.labels[event.text] = "\u00a0".join(self._open[-1].target)
            case "reference":
                self._put(", ".join(self._reference(token.text, it.strip()) for it in event.text.split(",")), token)
            case "heading" if token.text == HEADING:
                typed = self.sources[token.file].text[token.start : token.end]
                pieces = (Piece(typed.strip("#*_ \t"), "bold"),)
                if typed.startswith("#"):
                    self._heading(token, pieces, min(len(typed) - len(typed.lstrip("#")), len(SECTIONS)))
                else:
                    self._run_in(pieces, token)
                    self._open[-1].within = _styled(pieces, "plain")

    def _reference(self, command: str, label: str) -> str:
        kind, _, number = self._labels.get(label, "").rpartition("\u00a0")
        if not number:
            return f"({label})" if command == "\\eqref" else label
        if command == "\\eqref" or (command != "\\ref" and kind == "Equation"):
            return f"({number})"
        return number if command == "\\ref" else self._labels[label]

    def _section(self, token: Token, stream: Stream) -> None:
        counter = token.text[1:]
        number = "" if stream.accept("*") else self.numbering.step(counter)
        stream.optional()
        title = self._inline(stream.argument())
        self._heading(token, (Piece(f"{number}\u2002"), *title) if number else title, SECTIONS.index(counter) + 1)
        self._open[-1].target = "Chapter" if counter == "chapter" else "Section", number

    def _heading(self, token: Token, title: Pieces, depth: int) -> None:
        self._end_paragraph()
        self._open[-1].within, self._statement = _styled(title, "plain"), ()
        self.lines.append(replace(self._line(token, title), kind="heading", depth=depth))

    def _item(self, token: Token, stream: Stream) -> None:
        here, given = self._open[-1], stream.optional()
        here.items += 1
        bullet = f"{here.items}." if "enum" in here.name else "•"
        if "enum" in here.name:
            here.target = "Item", str(here.items)
        self._run_in(self._inline(given) if given else (Piece(bullet),), token)

    def _begin(self, event: Event, stream: Stream) -> None:
        name, outer = event.text, self._open[-1]
        note = self._inline(stream.argument() if name == "proofof" else stream.title())
        if name == "restatable":
            name, _ = text_of(stream.argument()), stream.argument()
        bare = name.rstrip("*").lower()
        inner = replace(outer, name=event.text, depth=outer.depth + (bare in known.LISTS), items=0)
        heading: Pieces = ()
        if name in PROOFS:
            is_whole = note and note[0].text.lower().lstrip().startswith(("proof", "sketch"))
            title = note if is_whole else (Piece("Proof"), *((Piece(" ("), *note, Piece(")")) if note else ()))
            stop = () if title[-1].text.endswith(".") else (Piece("."),)
            inner.setting, heading = "proof", (*_styled(title, "italic"), *stop)
            inner.within = (Piece("Proof of "), *self._statement) if self._statement and not note else title
        elif name in self._theorems or bare in STATEMENTS | ASIDES:
            usual = _SHORT_NAMES.get(bare, bare.title()), "" if name.endswith("*") else bare
            kind, counter = self._theorems.get(name, usual)
            inner.setting, inner.target = "statement", (kind, self.numbering.step(counter) if counter else "")
            named, aside = " ".join(inner.target).strip(), (Piece(" ("), *note, Piece(")")) if note else ()
            inner.within, heading = (Piece(named), *aside), (Piece(named, "bold"), *aside, Piece(".", "bold"))
        elif name == "abstract":
            heading = (Piece("Abstract.", "bold"),)
        _skip(stream, known.SILENT.get(bare, 0))
        if bare != "subequations":
            self._end_paragraph()
        self._open.append(inner)
        self._styles.append(self._styles[-1])
        if heading:
            self._run_in(heading, event.token)

    def _end(self, name: str) -> None:
        if any(each.name == name for each in self._open[1:]):
            self._end_paragraph()
            while (closed := self._open.pop()).name != name:
                pass
            self._styles = self._styles[:-1] or ["plain"]
            if closed.setting != self._open[-1].setting:
                self._statement = closed.within if closed.setting == "statement" else ()

    def _display(self, event: Event) -> None:
        is_numbered = event.token.text.endswith("}") and not event.token.text.endswith(("*}", "displaymath}"))
        self._end_paragraph()
        self._displays += 1
        opening: Token | None = event.token
        for row in rows_of(event.tokens, event.text):
            if row.before:
                self._read([] if self._nesting else row.before)
                self._end_paragraph()
                self._displays += 1
            first = next((token for cell in row.cells for token in cell if token.text != " "), None)
            tag = self._inline(row.tag)
            if not tag and is_numbered and row.is_numbered and not row.goes_on:
                tag = (Piece(self.numbering.step("equation")),)
            number = "".join(each.text for each in tag)
            self.numbering.labels |= dict.fromkeys(row.labels, f"Equation\u00a0{number}")
            if first:
                cells = tuple(Piece(self.latex(cell), "formula") for cell in row.cells)
                line = self._line(opening or first, cells)
                self.lines.append(replace(line, kind="row", display=self._displays, tag=tag))
                opening = None


def _stream(tokens: Sequence[Token]) -> Stream:
    stream = Stream()
    stream.push(tokens)
    return stream


def _skip(stream: Stream, arguments: int) -> None:
    while stream.optional() is not None:
        pass
    for _ in range(arguments):
        stream.argument()


def _merged(pieces: Sequence[Piece]) -> Pieces:
    merged: list[Piece] = []
    for style, run in groupby(pieces, lambda each: each.style):
        if style == "formula":
            merged += run
        else:
            text = _BREAKS.sub(" ", "".join(each.text for each in run))
            merged.append(
                Piece(text if style == "code" else _LIGATURE.sub(lambda it: known.LIGATURES[it[0]], text), style)
            )
    return tuple(merged)


def _styled(pieces: Pieces, style: Style) -> Pieces:
    return tuple(each if each.style == "formula" else Piece(each.text, style) for each in pieces)


def _boxed(piece: Piece) -> str:
    """Words within a formula."""
    if piece.style == "formula":
        return piece.text
    command = {"italic": "textit", "bold": "textbf", "code": "texttt"}.get(piece.style, "text")
    text = re.sub(r"[&%$#_{}]", r"\\\g<0>", re.sub(r"[\\^~]", "", piece.text))
    return f"\\{command}{{{text}}}"
