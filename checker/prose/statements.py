"""All that a paper states, in formulas or in words, indexed by the symbols that it is about."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from checker.proof.source import Span
from checker.prose.passages import Mention, Passage
from checker.prose.roles import cue_of
from checker.prose.sentences import sentences_of
from checker.prose.wordings import Worded, values_of_function, worded_in
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.directives.properties import is_property, meaning_of
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import SEPARATORS, mentions, symbols_in
from checker.readers.latex.formula.symbols import is_letter, lone_symbol
from checker.readers.latex.layout.items import ROUND, Items, Unread, spell, split_at
from checker.readers.latex.layout.places import spelling_of
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Paper, Unit
from checker.readers.latex.terms.quantifiers import split_quantifiers
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.tokens import as_typed
from checker.readers.latex.translate.formulas import binds
from checker.readers.latex.translate.prose import Role
from checker.readers.latex.translate.scopes import is_quantifier, ranges_of

# A "condition" is supposed for one sentence or one case, a "hypothesis" for its unit, a "standing" one from then on.
# An "aim" is announced before it is shown.
Kind = Literal["standing", "hypothesis", "condition", "definition", "reason", "claim", "aim"]
_STANDING = re.compile(
    r"\b(throughout|standing|always|henceforth|from now on"
    r"|in (what follows|the sequel|this (section|paper|note)))\b"
)
_ANNOUNCES = re.compile(
    r"\b((will|shall|(?<!easy )(?<!hard )(?<!forward )(?<!simple )to|now|first|next|must|we)"
    r" (show|prove|establish|verify|check)|we claim|suffices|remains|goal is"
    r"|(want|wish|need)s?( that)?:? $)(?!.*[¤§])"
)
_ASSUMPTION = re.compile(r"(?i)(ass(um\w*)?|asm|hypothesis|condition)\*?")
_RESTRICTS = re.compile(r" (that|with|whose|of|having)\b")
_DEFINES = re.compile(r"\b(define[ds]?|denot\w+|given by|update\w*|iterat\w+|recur\w+|rule)\b[^¤§]*$")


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
    verb: str = "assume"  # of that directive

    @cached_property
    def heads(self) -> frozenset[str]:
        bound = heads_in([item for each in split_quantifiers(self.items)[1] for item in each[:1]])
        return heads_in(self.items) - bound

    @cached_property
    def is_range(self) -> bool:
        return is_range(self.items)

    @cached_property
    def is_value(self) -> bool:
        """Whether it sets a letter to a number."""
        sides = split_at(self.items, "=", ":=")
        own = lone_symbol(sides[0])
        return len(sides) == 2 and own is not None and not own.slots and not mentions(sides[1])

    @property
    def directive(self) -> str:
        return f"{self.verb} {self.text}"

    @cached_property
    def laws(self) -> list[Items]:
        """The formulas that it stands for."""
        if not is_property(self.verb, self.items):
            return [self.items]
        try:
            return [items_of(text) for verb, text in meaning_of(self.verb, self.items) if verb == "assume"]
        except Unread:
            return []


def heads_in(items: Items) -> frozenset[str]:
    """The symbols without their indices, so that x_t and x_{k+1} are one."""
    indices = {it.key for own in symbols_in(items) for slot in own.slots for it in symbols_in(slot)}
    heads = frozenset(own.head for own in symbols_in(items) if own.key not in ("e", "\\mathrm{e}", "\\pi"))
    return heads - indices or heads


def is_a_name(left: Items, right: Items) -> bool:
    """Whether `let` can put the right side in its place."""
    is_call = bool(left[1:]) and left[-1].is_fence(ROUND)
    own = lone_symbol(left[:-1] if is_call else left)
    if own is None or any(each.head == own.head for each in symbols_in(right)):
        return False
    parameters = split_at(left[-1].inner, *SEPARATORS) if is_call else own.slots
    return all(is_letter(spell(each)) for each in parameters) and not (is_call and own.slots)


class Statements:
    def __init__(self, paper: Paper, passages: Mapping[Unit, Passage], role: Callable[[Relation], Role | None]) -> None:
        self.paper, self.passages, self.role = paper, passages, role
        self._said: dict[Unit, list[Said]] = {}

    def of(self, unit: Unit) -> list[Said]:
        if unit not in self._said:
            passage = self.passages[unit]
            found = [it for each in passage.mentions if not each.is_note for it in self._printed(each, unit)]
            worded = [it for each in sentences_of(passage) for it in worded_in(each, passage)]
            worded += (it for each in passage.mentions for it in values_of_function(each))
            found += filter(None, (self._worded(each, unit) for each in worded))
            found = [
                replace(it, kind="standing") if it.mention.event in self._assumed and it.kind != "definition" else it
                for it in found
            ]
            self._said[unit] = sorted(found, key=lambda each: each.mention.event)
        return self._said[unit]

    @cached_property
    def _assumed(self) -> set[int]:
        """The events within an environment such as `assumption`."""
        found, start = set[int](), None
        for number, event in enumerate(self.paper.events):
            if event.kind in ("begin", "end") and _ASSUMPTION.fullmatch(event.text):
                found |= set(range(start, number) if start and event.kind == "end" else ())
                start = number
        return found

    @cached_property
    def by_head(self) -> Mapping[str, Sequence[Said]]:
        """What may outlast its unit, in the paper's order."""
        found: dict[str, list[Said]] = {}
        everything = (each for unit in self.paper.units for each in self.of(unit))
        for said in sorted(everything, key=lambda each: each.mention.event):
            is_lasting = said.kind in ("standing", "definition") or said.unit.fallback == "text"
            for head in said.heads if is_lasting or said.mention.in_statement else ():
                found.setdefault(head, []).append(said)
        return found

    @cached_property
    def by_label(self) -> Mapping[str, Sequence[Said]]:
        found: dict[str, list[Said]] = {}
        for unit, passage in self.passages.items():
            for offset, label in passage.labels:
                found[label] = [it for it in self.of(unit) if _is_labelled(it, offset, passage)]
            for said in self.of(unit):
                for label in said.relation.link.labels if said.relation else ():
                    found.setdefault(label, []).append(said)
        return found

    def _printed(self, mention: Mention, unit: Unit) -> Iterator[Said]:
        """Each relation, and what a chain says of its ends."""
        read = [each for each in mention.relations if not each.link.unread]
        for each in (it for it in read if mention.in_statement and is_quantifier(it, it.directives)):
            claims = (it for it in each.sentence if self.role(it) == "claim")
            if any(binds(each.link.items, it.link.items) for it in claims):  # the proof takes one such value
                yield replace(
                    self._link(each, each.link.items, mention, unit), ranges=(), relation=None, kind="hypothesis"
                )
        for _, group in groupby(read, lambda each: each.chain):
            chain = [each for each in group if not is_quantifier(each, each.directives)]
            yield from (self._link(each, each.link.items, mention, unit) for each in chain)
            signs = {each.link.relation.text: each.link.relation for each in chain}
            orders = [sign for text, sign in signs.items() if text not in ("=", *known.DEFINITIONS)]
            if chain[1:] and len(orders) <= 1 and chain[0].link.left and chain[0].kind == "display":
                ends = (*chain[0].link.left, (orders or [*signs.values()])[0], *chain[-1].link.right)
                yield replace(self._link(chain[-1], ends, mention, unit), text=spell(ends))

    def _link(self, relation: Relation, items: Items, mention: Mention, unit: Unit) -> Said:
        ranges = (*ranges_of(relation, relation.directives), *(each.items for each in relation.link.conditions))
        text = " for ".join(spelling_of(each, self.paper.project.sources) for each in (relation.link.items, *ranges))
        return Said(
            items, ranges, text, self._kind(relation, mention, unit), mention, unit, relation.location, relation
        )

    def _kind(self, relation: Relation, mention: Mention, unit: Unit) -> Kind:
        role, link = self.role(relation), relation.link
        is_equation = link.relation.text in ("=", *known.DEFINITIONS)
        is_named = is_equation and (link.relation.text != "=" or next(symbols_in(link.left[:1]), None) is not None)
        if role == "hypothesis" and is_named and cue_of(mention) != "limits":
            return "definition"
        if role == "hypothesis":
            return _supposed(mention, unit)
        is_alone = is_named and sum(each.chain == relation.chain for each in mention.relations) == 1
        own = lone_symbol(link.left)
        is_update = own and own.slots and any(each.head == own.head for each in symbols_in(link.right))
        if is_alone and unit.fallback == "text" and (is_update or is_a_name(link.left, link.right)):
            return "definition"
        if is_alone and role is None and _DEFINES.search(mention.before) and lone_symbol(link.left):
            return "definition"
        if not mention.in_statement and _ANNOUNCES.search(mention.before):
            return "aim"
        return "claim" if role == "claim" or relation.kind == "display" else "reason"

    def _worded(self, worded: Worded, unit: Unit) -> Said | None:
        mention, (verb, _, text) = worded.subject, worded.directive.partition(" ")
        try:
            items = items_of(text)
        except Unread:
            return None
        passage = self.passages[unit]
        is_opening = not cue_of(mention) and any(
            each.in_statement
            and (each.sentence > mention.sentence or (each.offset > mention.offset and _RESTRICTS.match(mention.after)))
            for each in passage.mentions
        )
        kind: Kind = "claim" if mention.in_statement else "aim" if _ANNOUNCES.search(mention.before) else "reason"
        if worded.is_attribute or is_opening or cue_of(mention) in ("supposes", "limits", "qualifies"):
            kind = "definition" if worded.is_definition else _supposed(mention, unit)
        place = self.paper.project.span(as_typed(self.paper.events[mention.event].token))
        return Said(items, (), text, kind, mention, unit, place, verb=verb)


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
