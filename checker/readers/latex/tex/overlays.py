"""Beamer's overlays. A formula is read with all of its parts shown, if some slide shows it so."""

import re
from collections.abc import Iterable

from checker.readers.latex.tex.stream import Stream
from checker.readers.latex.tex.tokens import OVERLAY, Token, text_of
from checker.readers.latex.tex.vocabulary import commands, words

_SHOWING = commands("only uncover visible action")
_CHOOSING = {"\\alt": 2, "\\temporal": 3}
COMMANDS = _SHOWING | commands("onslide invisible alert structure pause") | _CHOOSING.keys()
ENVIRONMENTS = words("onlyenv uncoverenv visibleenv actionenv alertenv")
# Commands of LaTeX's own, to which beamer adds an overlay.
EXTENDED = commands("item color textcolor colorbox textbf textit textrm textsf textsl texttt emph label footnote")
_RANGE = re.compile(r"([0-9]{0,3})(-?)([0-9]{0,3})")
_SLIDES = frozenset(range(1, 1000))


def carry_out(token: Token, stream: Stream, *, as_script: bool) -> None:
    """Put back what the command shows, after a marker that says on which slides."""
    name = token.text
    if name == "\\pause":
        stream.optional()
        return
    if name == "\\onslide":
        stream.accept("*")
        stream.accept("+")
    slides = stream.overlay()
    if name == "\\onslide":  # with no braces, it holds for all that follows
        parts = [stream.until(("}",))] if stream.accept("{") else []
    else:
        parts = [stream.argument() for _ in range(_CHOOSING.get(name, 1))]
    if name in ("\\only", "\\alt"):  # these may have their overlay last
        slides = slides or stream.overlay()
    parts = list({text_of(part): part for part in parts if part}.values())
    if name == "\\invisible" or len(parts) > 1:
        marker = [token.saying(f"{OVERLAY}0")]  # no slide shows all of it
    else:
        marker = [token.saying(OVERLAY + text_of(slides))] if name in _SHOWING or name == "\\onslide" else []
    shown = [each for part in parts or [[]] for each in (*marker, *part)]
    stream.push([token.saying("{"), *shown, token.saying("}")] if as_script else shown)


def are_shown_together(markers: Iterable[Token]) -> bool:
    common, pauses = _SLIDES, 0
    for marker in markers:
        parts = marker.text.removeprefix(OVERLAY).replace(" ", "").strip("<>").split("|")
        for slides in (
            part.rpartition(":")[2] for part in parts if not re.match("handout:|trans:|article:|alert@", part)
        ):
            pauses += "+" in slides
            common &= _slides(re.sub(r"[+.](\(-?[0-9]+\))?", str(max(pauses, 1)), slides.rpartition("@")[2]))
    return bool(common)


def _slides(ranges: str) -> frozenset[int]:
    shown: set[int] = set()
    for each in ranges.split(","):
        if not each or not (match := _RANGE.fullmatch(each)):
            return _SLIDES
        first, dash, last = match.groups()
        shown.update(range(int(first or 1), int(last or 999) + 1) if dash else [int(first)])
    return frozenset(shown)
