"""What one unit shows of its calculus: which names are standard, which letters vary together, and what tends where."""

import re

from checker.prose.passages import Passage
from checker.readers.latex.directives.declarations import ties_in
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.context import Notation
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, spell, split_at
from checker.readers.latex.terms.expansions import sizes_in

_CALCULUS = re.compile(
    r"\\int|\\lim_|\\frac\{(d|\\mathrm\{d\}|\\partial)[^{}]*(\{\d\})?\}\{(d|\\mathrm\{d\}|\\partial)"
)
_DIFFERENTIATING = re.compile(r"differentiat|derivative|taylor|chain rule|product rule|quotient rule")
_LIMITING = re.compile(r"expan[ds]|taylor|stirling|asymptotic|\blarge\b|\bsmall\b|\btends?\b|\bgrows\b|infinity")
_BY_CUSTOM = {"n": "n \\to \\infty", "N": "N \\to \\infty", "h": "h \\to 0"}
_BY_CUSTOM |= {each: f"{each} \\to 0" for each in ("\\epsilon", "\\varepsilon")}


def notation_of(passage: Passage) -> Notation:
    formulas = [each.items for each in passage.mentions]
    links = [it.link.items for each in passage.mentions for it in each.relations]
    text = " ; ".join(map(spell, formulas))
    ties = {tie for each in links for tie in ties_in(each)}
    ties |= set(re.findall(r"\\frac\{(?:d|\\partial) ?(\\?[A-Za-z]+)\}\{(?:d|\\partial) ?(\\?[A-Za-z]+)\}", text))
    return Notation(
        frozenset(_standard(formulas, text, passage.words)), frozenset(ties), _limits(formulas, passage.words)
    )


def _standard(formulas: list[Items], text: str, words: str) -> set[str]:
    """Where nothing is differentiated, f' may as well be a function of its own."""
    has_calculus, found = bool(_CALCULUS.search(text)), set()
    if "'" in text or "\\prime" in text or "^{(" in text:
        is_used = has_calculus or _DIFFERENTIATING.search(words) or any(map(sizes_in, formulas))
        for own in (each for items in formulas for each in symbols_in(items)):
            name = re.escape(own.key)
            is_defined = re.search(rf"(^|; |,){name}\(\\?[A-Za-z]+\):?=", text)
            is_named = re.search(rf"(^|; |,){name}'\(\\?[A-Za-z]+\):=", text)
            found |= {own.key + "'"} if (is_used or is_defined) and not is_named else set()
            found |= {own.key.rstrip("'") + "'"} if is_used and own.key.endswith("'") and not is_named else set()
    is_bare = re.search(r"\\Gamma(?![(_'])", text) and "gamma function" not in words
    if not is_bare and (has_calculus or "gamma" in words or re.search(r"\\Gamma\([^()]*\d", text)):
        found.add("\\Gamma")
    if "digamma" in words:
        found.add("\\psi")
    if "beta function" in words or (re.search(r"B\}?\([^(),]+,", text) and "\\Gamma(" in text):
        found |= {"B", "\\mathrm{B}"}
    return found


def _limits(formulas: list[Items], words: str) -> tuple[Items, ...]:
    """Those that are printed, or else the customary one if the words speak of a limit and one letter has orders."""
    arrows = []
    for items in formulas:
        sides = split_at(items, "\\to", "\\downarrow", "\\searrow")
        if len(sides) == 2 and lone_symbol(sides[0]) and not mentions(sides[1]) - {"\\pi"} and len(sides[1]) <= 2:
            arrows.append(items)
    letters = {key for items in formulas for size in sizes_in(items) for key in mentions(size)}
    if not arrows and len(letters) == 1 and _LIMITING.search(words) and (usual := _BY_CUSTOM.get(letters.pop())):
        arrows.append(items_of(usual))
    return tuple(arrows)
