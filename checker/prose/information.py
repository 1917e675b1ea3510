"""Entropy and the Kullback-Leibler divergence of finite laws, by their usual definitions."""

import re
from collections.abc import Iterator
from contextlib import suppress

from checker.proof.premises import Premise, Suggested
from checker.prose.offers import offered, read_at
from checker.prose.passages import Passage
from checker.prose.wordings import family_of
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.symbols import lone_symbol, read_symbol
from checker.readers.latex.layout.items import ROUND, Items, Unread, after_scripts, lists_in, spell, split_at
from checker.readers.latex.translate.prose import Site

_WORD = r"(?:\\[a-z]+\{)*(?:KL|kl)\}*"
_DIVERGENCE = re.compile(rf"{_WORD}|[Dd]_\{{{_WORD}\}}")
_ENTROPY = re.compile(r"H|\\math[a-z]+\{H\}|h|[Hh]_\{?b\}?")
_COIN = re.compile(r"(?:\\[a-z]+\{)?Ber[a-z]*\}?\((.*)\)")
_BARS = ("\\|", "\\Vert", "\\lVert", "\\rVert", "\\parallel", "|", "\\mid")


def entropies_at(site: Site, passage: Passage) -> Iterator[Suggested]:
    """For each that stands in the step, unless the text defines that very one."""
    defined = {
        spell(split_at(each.items, "=", ":=")[0])
        for each in passage.mentions
        if each.items[1:]
        and not each.is_display
        and len(split_at(each.items, "=", ":=")) == 2
        and "\\log" in spell(each.items)
    }
    for written, laws in _calls(site.relation.link.items, passage):
        if written not in defined and (value := _usual(laws, passage)):
            with suppress(Unread):
                text = f"{written} = {value}"
                yield from offered(
                    site, read_at(site, items_of(text)), Premise("reading", text, None, f"assume {text}")
                )


def _calls(items: Items, passage: Passage) -> Iterator[tuple[str, list[Items]]]:
    """How each is written, and the one or two laws that it is of."""
    for part in lists_in(items):
        for at in range(len(part)):
            end = after_scripts(part, at + 1)
            if end == len(part) or not part[end].is_fence(ROUND):
                continue
            head, inner = spell(part[at:end]), part[end].inner
            laws: list[Items] = [each for each in split_at(inner, ",", *_BARS) if each]
            is_barred = any(item.text in _BARS for item in inner)
            is_divergence = _DIVERGENCE.fullmatch(head) or (head == "D" and is_barred)
            is_entropy = _ENTROPY.fullmatch(head) and "entropy" in passage.words
            if len(laws) == (2 if is_divergence else 1 if is_entropy else 0) and laws:
                yield spell(part[at : end + 1]), laws


def _usual(laws: list[Items], passage: Passage) -> str | None:
    found = [_masses(each, passage) for each in laws]
    if over := next(filter(None, found), None):
        scope, place = over
        if not all(lone_symbol(each) for each in laws):
            return None
        return f"{'' if laws[1:] else '-'}\\sum{scope} {_term([spell(each) + place for each in laws])}"
    chances = [coin[1] if (coin := _COIN.fullmatch(spell(each))) else spell(each) for each in laws]
    if any(re.match(r"[A-Z]|\\math", each) for each in chances):  # a random variable, or a law with no masses printed
        return None
    chances = [each if re.fullmatch(r"\\?\w+", each) else f"({each})" for each in chances]
    both = f"{_term(chances)} + {_term([f'(1 - {each})' for each in chances])}"
    return both if laws[1:] else f"-({both})"


def _term(masses: list[str]) -> str:
    ratio = f"\\frac{{{masses[0]}}}{{{masses[1]}}}" if masses[1:] else masses[0]
    return f"{masses[0]} \\cdot \\log({ratio})"


def _masses(law: Items, passage: Passage) -> tuple[str, str] | None:
    """The scripts of a sum over the law's masses, and what follows its name in one of them."""
    own = lone_symbol(law)
    parts = [part for each in passage.mentions for part in lists_in(each.items)] if own else []
    for part, at in ((each, k) for each in parts for k, item in enumerate(each) if item.text == "\\sum"):
        end = after_scripts(part, at + 1)
        index = next((read_symbol(each.inner, 0) for each in part[at + 1 : end] if each.text == "_"), None)
        for place in (f"_{index.symbol.key}", f"_{{{index.symbol.key}}}", f"({index.symbol.key})") if index else ():
            if spell(law) + place in spell(part[end:]):
                return spell(part[at + 1 : end]), place
    for family in filter(None, (family_of(split_at(part, "\\in", ">", "\\ge")[0], set()) for part in parts)):
        if family.member == f"{spell(law)}_{{{family.index}}}" and family.high:
            return f"_{{{family.index} = {family.low}}}^{{{family.high}}}", f"_{{{family.index}}}"
    return None
