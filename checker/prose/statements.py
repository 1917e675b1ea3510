"""All that a paper states, in formulas or in words, indexed by the symbols that it is about."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from checker.proof.source import Span
from checker.prose.passages import Mention, Passage
from checker.prose.roles import cue_of
from checker.readers.latex.formula.forms import has_relation, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, spell, split_at
from checker.readers.latex.layout.places import location_of, spelling_of
from checker.readers.latex.layout.typesetting import typeset
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Paper, Unit
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.tokens import lex
from checker.readers.latex.translate.prose import Role
from checker.readers.latex.translate.scopes import is_quantifier, ranges_of

# A "condition" is supposed for one sentence or one case, a "hypothesis" for its unit, a "standing" one from then on.
Kind = Literal["standing", "hypothesis", "condition", "definition", "reason", "claim"]
_STANDING = re.compile(
    r"\b(throughout|always|henceforth|from now on"
    r"|in (what follows|the sequel|this (section|paper|note)))\b"
)
_LIST = r"(?:\s*(?:,|,?\s*and)\s*¤)*"
_SIGNS = {
    r"(?:strictly )?positive(?! (?:semi|defin))": "> 0",
    r"non-?negative": r"\ge 0",
    r"(?<!non)(?<!non-)negative": "< 0",
    r"non-?zero": r"\ne 0",
    r"natural": r"\ge 0",
}


@dataclass(frozen=True, eq=False)
class Said:
    """One thing that the text states."""

    items: Items
    ranges: tuple[Items, ...]
    text: str  # as a directive would have it
    kind: Kind
    mention: Mention
    unit: Unit
    location: Span
    relation: Relation | None = None  # None if it is said in words

    @property
    def heads(self) -> frozenset[str]:
        return heads_in(self.items)


def heads_in(items: Items) -> frozenset[str]:
    """The symbols without their indices, so that x_t and x_{k+1} are one."""
    indices = {it.key for own in symbols_in(items) for slot in own.slots for it in symbols_in(slot)}
    return frozenset(own.head for own in symbols_in(items) if own.key not in indices and own.key not in ("e", "\\pi"))


@lru_cache(maxsize=10_000)
def items_of(latex: str) -> Items:
    """Of a formula that is made up here, and so has no macros."""
    return tuple(typeset(list(lex(latex, "<prose>"))))


class Statements:
    def __init__(self, paper: Paper, passages: Mapping[Unit, Passage], role: Callable[[Relation], Role | None]) -> None:
        self.paper, self.passages, self.role = paper, passages, role
        self.by_unit = {
            unit: [it for each in passages[unit].mentions for it in self._in(each, unit)] for unit in paper.units
        }
        self.by_head: dict[str, list[Said]] = {}  # what outlasts its unit, in the paper's order
        for said in sorted((it for each in self.by_unit.values() for it in each), key=lambda it: it.mention.event):
            for head in said.heads if said.kind in ("standing", "definition") or said.unit.fallback == "text" else ():
                self.by_head.setdefault(head, []).append(said)
        self.by_label: dict[str, list[Said]] = {}
        for unit, passage in passages.items():
            for offset, label in passage.labels:
                self.by_label[label] = [it for it in self.by_unit[unit] if _is_labelled(it, offset, passage)]
            for said in self.by_unit[unit]:
                for label in said.relation.link.labels if said.relation else ():
                    self.by_label.setdefault(label, []).append(said)

    def _in(self, mention: Mention, unit: Unit) -> Iterator[Said]:
        if mention.is_note:
            return
        for relation in (each for each in mention.relations if not each.link.unread):
            if not is_quantifier(relation, relation.directives):
                ranges = (*ranges_of(relation, relation.directives), *(each.items for each in relation.link.conditions))
                typed = (spelling_of(each, self.paper.project.sources) for each in (relation.link.items, *ranges))
                kind = self._kind(relation, mention, unit)
                yield Said(
                    relation.link.items, ranges, " for ".join(typed), kind, mention, unit, relation.location, relation
                )
        for text in () if mention.is_display else _in_words(mention):
            place = location_of(mention.items[0].where, self.paper.project.sources)
            yield Said(items_of(text), (), text, _supposed(mention, unit), mention, unit, place)

    def _kind(self, relation: Relation, mention: Mention, unit: Unit) -> Kind:
        role, link = self.role(relation), relation.link
        is_named = bool(link.left) and link.relation.text in ("=", ":=") and next(symbols_in(link.left[:1]), None)
        if role == "hypothesis" and is_named and cue_of(mention) != "limits":
            return "definition"
        if role == "hypothesis":
            return _supposed(mention, unit)
        return "claim" if role == "claim" or relation.kind == "display" else "reason"


def _supposed(mention: Mention, unit: Unit) -> Kind:
    if unit.fallback == "text" and _STANDING.search(mention.before + mention.after):
        return "standing"
    is_local = cue_of(mention) == "limits" or re.search(r"\bcase\b", mention.before)
    return "condition" if is_local and not mention.in_statement else "hypothesis"


def _is_labelled(said: Said, offset: int, passage: Passage) -> bool:
    """A label in a statement is for all of it. One in the text, as of an assumption, is for its paragraph."""
    if offset < passage.statement_end:
        return said.mention.in_statement
    between = passage.words[offset : said.mention.offset].strip()
    return offset <= said.mention.offset < offset + 800 and "\n" not in between.replace("\n•", "")


def _in_words(mention: Mention) -> Iterator[str]:
    """Signs that words give the symbols of a formula, as in "for positive $x$"."""
    sides = split_at(mention.items, *known.RELATIONS)
    names = [spell(each) for each in split_at(sides[0], ",") if lone_symbol(each)]
    if has_relation(mention.items) and mention.items[len(sides[0])].text != "\\in":
        return
    for words, bound in _SIGNS.items():
        before = re.search(
            rf"\b{words}(?: (?:real|number|constant|integer|parameter)s?)*\s*(?:¤\s*(?:,|,?\s*and)\s*)*$",
            mention.before,
        )
        after = re.match(rf"{_LIST}\s*(?:is|are|be) (?:[a-z]+ ){{0,2}}{words}\b", mention.after)
        if (before or after) and not (after and " not " in after[0]):
            yield from (f"{name} {bound}" for name in names)
