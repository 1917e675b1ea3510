"""Every relation that a paper prints: in a display, in the running text, or beside a step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from checker.proof.source import Span
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.chains.captions import formulas_within
from checker.readers.latex.chains.links import Chain, Link, chains_of
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.forms import has_relation
from checker.readers.latex.layout.items import DOUBT, LAYOUT, REMARK, ROUND, ROW, Item, Items, Unread, Where, split_at
from checker.readers.latex.layout.places import location_of
from checker.readers.latex.layout.typesetting import typeset
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token

Kind = Literal["display", "inline", "aside"]
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\bresp)[.?!](?=\s+[A-Z(]|\s*$)|^\.|\n|•")
_FOR = re.compile(r"\bfor(\s+(all|each|every|any))?(\s+(?!some)[a-z]+s?)?\s*$", re.IGNORECASE)
_EITHER = re.compile(r"\b(either|if|when|whenever|for|let|(suppose|assume)( that)?)$", re.IGNORECASE)
_OPTIONS = re.compile(r"\[[^\]]*\]|[A-Za-z]{3,} ?=")  # of commands, whose = is no relation


@dataclass(eq=False)
class Relation:
    link: Link
    kind: Kind
    event: int
    chain: int  # shared by the links of one chain
    sentence: list["Relation"]
    location: Span
    references: tuple[str, ...] = ()  # in its reason, or in the sentence that leads to it
    may_quantify: bool = False  # it follows a "for", or is a range at the end of a display
    is_stray: bool = False  # it stands outside every formula that is known
    marks: list[Directive] = field(default_factory=list)
    directives: tuple[Directive, ...] = ()  # in force at it

    def mark(self, verb: str) -> Directive | None:
        return next((mark for mark in self.marks if mark.verb == verb), None)


def typeset_or_why(event: Event) -> list[Item] | Unread:
    try:
        return typeset(event.tokens)
    except Unread as error:
        return Unread(str(error))


def solid(items: Items) -> list[Item]:
    """Without layout and closing punctuation."""
    found = [item for item in items if item.text not in LAYOUT]
    return found[:-1] if found and found[-1].text in (",", ".", ";") else found


class Relations:
    """Goes through the events in order."""

    def __init__(self, events: Sequence[Event], project: Project) -> None:
        self.events, self.project = events, project
        self.formulas = {at: typeset_or_why(it) for at, it in enumerate(events) if it.kind in ("display", "inline")}
        self.absorbed: dict[int, int] = {}  # formulas that go on with the last expression of another
        self._chains = 0
        self._tail: tuple[tuple[Item, ...], int] | None = None  # the last side so far, and its chain
        self._sentence: list[Relation] = []
        self._references: list[str] = []
        self._is_after_for = False

    def of(self, number: int) -> list[Relation]:
        event = self.events[number]
        if event.kind in ("display", "inline") and number not in self.absorbed:
            return self._formula(number)
        if event.kind == "words":
            is_listed = self._is_after_for and event.text.strip() in (",", "and", ", and")
            self._is_after_for = is_listed or bool(_FOR.search(event.text[-60:]))
            if _SENTENCE_END.search(event.text):
                self._sentence, self._references = [], []
        elif event.kind == "reference":
            self._references += [name.strip() for name in event.text.split(",")]
        elif event.kind in ("section", "heading") or (event.kind in ("begin", "end") and event.text != "subequations"):
            self._tail, self._sentence, self._references = None, [], []
        if event.kind == "stray" or (event.kind == "words" and re.search("[=<>≤≥]", _OPTIONS.sub("", event.text))):
            reason = "this relation stands in no formula that is read; use `$...$`, `align` or `gather`"
            return [replace(self._problem(number, reason), is_stray=True)]
        if event.kind == "unclosed":
            return [self._problem(number, f"this formula has no closing {event.text}")]
        if event.kind == "missing":
            return [self._problem(number, f"cannot find the file {event.text}, so nothing in it is checked")]
        return []

    def _problem(self, number: int, reason: str, kind: Kind = "display") -> Relation:
        token: Token = self.events[number].token
        return self._relations([Link(Item(DOUBT, Where([token], 0, 1)), (), (), unread=reason)], kind, number)[0]

    def _relations(self, links: Sequence[Link], kind: Kind, number: int, chain: int | None = None) -> list[Relation]:
        self._chains += 1
        found = []
        for link in links:
            place, references = (
                location_of(link.relation.where, self.project.sources),
                (*link.references, *self._references),
            )
            found.append(Relation(link, kind, number, chain or self._chains, self._sentence, place, references))
        self._sentence += found
        return found

    def _formula(self, number: int) -> list[Relation]:
        event, items = self.events[number], self.formulas[number]
        if isinstance(items, Unread):
            self._tail = None if event.kind == "display" else self._tail
            has_sign = any(known.SAME.get(each.text, each.text) in known.RELATIONS for each in event.tokens)
            kind: Kind = "display" if event.kind == "display" else "inline"
            return [self._problem(number, str(items), kind)] if kind == "display" or has_sign else []
        items = self._gathered(number, items)
        if event.kind == "inline":
            self.formulas[number] = items
            found = self._loose(items, "inline", number, may_quantify=self._is_after_for)
        else:
            found, self._references, self._is_after_for = self._display(number, items), [], False
        if any(item.text == "." for item in items[-3 if event.kind == "display" else -1 :]):
            self._sentence, self._references = [], []
        return found

    def _display(self, number: int, items: Items) -> list[Relation]:
        is_multline = self.events[number].text == "multline" or number in self.absorbed.values()
        chains, others = chains_of(items, is_multline=is_multline)
        found = self._beside([*others, *formulas_within(items)], number)
        tail, self._tail = self._tail, None
        for first, *rest in chains:
            continued = tail[1] if tail and not first.left and not first.unread else None
            if tail and continued:
                first = replace(first, left=tail[0])
            elif not first.left and not first.unread:
                first = replace(
                    first, unread="the display starts with a relation, and no single chain stands before it"
                )
            found += self._relations([first, *rest], "display", number, continued)
            self._tail = (found[-1].link.right, found[-1].chain) if len(chains) == 1 else None
        if not any(link.right for chain in chains for link in chain) and (expression := solid(items)):
            self._chains += 1  # it is to be bounded in the next display
            self._tail = tuple(expression), self._chains
        return found

    def _beside(self, formulas: Sequence[Items], number: int) -> list[Relation]:
        return [
            it for each in formulas for it in self._loose(each, "aside", number, may_quantify=is_range(_bare(each)))
        ]

    def _loose(self, items: Items, kind: Kind, number: int, *, may_quantify: bool) -> list[Relation]:
        """Those of a formula that stands in words."""
        items = _bare(items)
        if not has_relation(items) and (len(items) < 3 or items[0].text[0] == "\\") and not any(i.args for i in items):
            return []
        if may_quantify and is_range(items):
            found = self._relations([_listing(items)], kind, number)
            found[0].may_quantify = True
            return found
        if _is_listing(items):
            return self._relations([_listing(items)], kind, number)
        chains, others = chains_of(items)
        found = self._beside(others, number) if len(others) != 1 or len(others[0]) < len(items) else []
        return found + [it for chain in _with_both_sides(chains, items) for it in self._relations(chain, kind, number)]

    def _is_alternative(self, first: int, at: int, found: Items) -> bool:
        """Whether this is the "or" of "either $A$ or $B$". Elsewhere it may mean "that is", and both are claimed."""
        other, before = self.formulas.get(at + 1), self.events[first - 1].text.strip()
        is_between = self.events[at].text.strip() == "or" and self.events[first].kind == "inline"
        is_joined = is_between and self.events[at + 1].kind == "inline" and bool(_EITHER.search(before))
        return is_joined and isinstance(other, list) and all(map(_is_comparison, (split_at(found, REMARK)[-1], other)))

    def _gathered(self, number: int, items: Items) -> list[Item]:
        """A formula, with those of its kind right after it that go on with its last expression."""
        found, kind = list(items), self.events[number].kind
        for later in range(number + 1, len(self.events)):
            event, more = self.events[later], self.formulas.get(later)
            if event.kind == "words" and not event.text.strip(None if kind == "display" else " "):
                continue
            if self._is_alternative(number, later, found):
                found.append(Item(REMARK, found[-1].where, word="or"))
                continue
            if event.kind != kind or not isinstance(more, list) or not more:
                break
            if not (
                _goes_on(found, more)
                or self.events[later - 1].text.strip() == "or"
                or (kind == "inline" and more[0].text in known.RELATIONS)
            ):
                break
            found += [Item(ROW, more[0].where), *more] if kind == "display" else more
            self.absorbed[later] = number
        return found


def _bare(items: Items) -> Items:
    """Without closing punctuation, or brackets round all of it."""
    found = list(items[:-1]) if items and items[-1].text in (",", ".", ";") else list(items)
    return found[0].inner if len(found) == 1 and found[0].is_fence(ROUND) and has_relation(found[0].inner) else found


def _is_comparison(items: Items) -> bool:
    texts = {item.text for item in items}
    return not texts.isdisjoint(known.COMPARISONS) and texts.isdisjoint((",", REMARK))


def _is_listing(items: Items) -> bool:
    r"""As `a, b > 0`, `0 < x \in \mathbb{N}` and `f : A \to B` are, which are no chains."""
    texts = {item.text for item in items}
    if all(map(_is_comparison, split_at(items, REMARK))) and {it.word for it in items if it.text == REMARK} == {"or"}:
        return True
    if not has_relation(items) or texts & {REMARK, "\\forall", *LAYOUT, *known.IMPLICATIONS}:
        return False
    parts = split_at(items, ",")
    is_counted = "\\dots" in texts and len(parts) > 3 and has_relation(parts[0]) and has_relation(parts[1])
    return ("," in texts and not is_counted) or {":", "\\to"} <= texts


def _listing(items: Items) -> Link:
    sign = next(item for item in items if item.text in known.RELATIONS)
    return Link(sign, (), (), listing=tuple(items))


def _with_both_sides(chains: Sequence[Chain], items: Items) -> Iterator[Chain]:
    r"""A lone $\le$ only names the sign, and an unknown command at either end is no relation."""
    for chain in chains:
        first = chain[0]
        is_unknown_end = first.unread and not first.relation.args and first.relation in (items[0], items[-1])
        if len(items) > 1 and not (is_unknown_end and first.relation.text not in known.RELATIONS):
            is_open = not first.left and not first.unread
            yield (replace(first, unread="the relation has no left side"), *chain[1:]) if is_open else chain


def _goes_on(items: Items, more: Items) -> bool:
    before, after = [item.text for item in items[-8:] if item.text not in LAYOUT], solid(more)
    if not before or not after:
        return False
    return (
        before[-1] in known.OPERATORS | known.RELATIONS
        or after[0].text in known.OPERATORS - {"-"}
        or (after[0].text == "-" and before[-1] not in (",", ".") and not has_relation(after))
    )
