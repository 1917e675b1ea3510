"""Displays to drafts: chains that run on into the next display, and the directives that belong to their steps."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from checker.readers.latex import prose
from checker.readers.latex.chains.links import Link, chains_of
from checker.readers.latex.directives.verbs import SCOPED, Directive, obey, read_directive
from checker.readers.latex.drafts import Draft, draft
from checker.readers.latex.formula.lowering import written_in
from checker.readers.latex.formula.opaque import mentions
from checker.readers.latex.formula.usage import Place
from checker.readers.latex.introductions import Sentence, may_introduce, taken_anew
from checker.readers.latex.layout.items import LAYOUT, REMARK, ROW, TAG, Item, Items, Unread
from checker.readers.latex.placement import warn_if_late
from checker.readers.latex.scope import Scope, merged, without
from checker.readers.latex.sentences import NOTHING, surroundings, within
from checker.readers.latex.survey import Survey, solid_items
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token, as_typed

_NO_STEP = known.DEFINITIONS | known.OTHER_RELATIONS
_LISTS = ("itemize", "enumerate", "description")
_LONGEST_SENTENCE = 40  # events
_NOTHING_TO_MARK = "this directive is on no step's line, and no display with a step follows it"


class Displays:
    def __init__(self, project: Project, survey: Survey, events: Sequence[Event]) -> None:
        self.project, self.survey, self.events = project, survey, events
        self.chains = 0
        self.tail: tuple[Link, int] | None = None  # the last link so far, and its chain
        self.words = ""  # since the last display
        self.formulas: list[Event] = []  # one for each ¤ in them
        self.earlier = [NOTHING]  # the text so far of each open environment
        self.references: list[str] = []  # in the sentence that leads to the next
        self.waiting: list[Directive] = []
        self.last: list[Draft] = []
        self.last_end: Token | None = None
        self.absorbed: set[int] = set()
        self.settled = Scope()  # what held at the last display, or where the statement or proof began

    def settle(self, scope: Scope, statement: Scope) -> None:
        """Where a statement or a proof begins. A directive that nothing has used yet is meant for what follows."""
        used = merged(self.settled, statement)
        fresh = [fact for fact in without(scope.facts, used.facts) if not fact.note]
        self.settled = replace(used, facts=without(scope.facts, fresh), integers_in_text=scope.integers_in_text)

    def introduced(self, number: int, scope: Scope) -> Scope:
        """The scope after a formula that the text has yet to pass, which may take a symbol anew."""
        event, lead_in = self.events[number], prose.last_sentence(self.words)
        ahead = self.events[number + 1 : number + _LONGEST_SENTENCE]
        usage, place = self.survey.usage, self.survey.places[number]
        if not scope.says_anything:
            return scope
        if event.kind == "display":
            items = self.survey.displays[event]
            is_definition = bool(re.search(r"\b(let|define|set|put)[\s,:]*$", lead_in))
            is_definition |= not isinstance(items, Unread) and any(item.text == ":=" for item in items[:4])
            if not is_definition and not (prose.sets_up(lead_in) and prose.is_hypothetical(lead_in)):
                return scope
            sentence = Sentence("let ¤" if is_definition else "suppose ¤", [solid_items(event)])
            return taken_anew(sentence, scope, self.settled, usage, place, lasting=True)
        if not may_introduce(lead_in, "".join(each.text or "¤" for each in ahead[:6]).lower()):
            return scope
        sentence = surroundings(self.words, self.formulas, [event, *ahead], is_closed=False).sentence
        return taken_anew(sentence, scope, self.settled, usage, place, lasting=True)

    def interjected(self, number: int, scope: Scope, until: Item | None = None) -> Scope:
        r"""The scope after the \intertext of a display, or of its part before an item."""
        items = self.survey.displays[self.events[number]]
        usage, place = self.survey.usage, self.survey.places[number]
        for item in () if isinstance(items, Unread) else takewhile(lambda each: each is not until, items):
            for sentence in _interjection(item):
                scope = taken_anew(sentence, scope, self.settled, usage, place, lasting=True)
        return scope

    def passing(self, event: Event) -> None:
        if event.kind in ("words", "inline"):
            self.words = (self.words + (event.text.replace("¤", " ") or "¤"))[-600:]
            if event.kind == "inline":
                self.formulas = [*self.formulas[-600:], event]
                self._remember("¤", event)
            else:
                self._remember(event.text.replace("¤", " "))
            self.references = [] if prose.ends_sentence(event.text) else self.references
        elif event.kind == "reference":
            self.references += [name.strip() for name in event.text.split(",")]
        elif event.kind in ("section", "heading") or (event.kind in ("begin", "end") and event.text != "subequations"):
            self.tail, self.words, self.references = None, "", []
            if event.kind == "begin":
                self.earlier.append(self.earlier[-1] if event.text in _LISTS else NOTHING)
            elif event.kind == "end" and len(self.earlier) > 1:
                self.earlier.pop()
            else:
                self.earlier[-1] = NOTHING

    def _remember(self, words: str, *formulas: Event) -> None:
        self.earlier[-1] = self.earlier[-1].then(words, *formulas)

    def obeyed(self, directive: Directive, scope: Scope, place: Place) -> Scope:
        try:
            return obey(directive.verb, directive.items, scope, self.survey.usage, place)
        except Unread as error:
            raise self.project.error(f"cannot read this directive: {error}", directive.token) from None

    def mark(self, directive: Directive) -> None:
        """A directive outside any display belongs to the steps on its line, or else to the next display."""
        if self.ends_line(directive):
            self._attach(directive, self._on_line(self.last, self._line(directive.token)) or self.last)
        else:
            self.waiting.append(directive)

    def ends_line(self, directive: Directive) -> bool:
        """Whether it stands on the line where the last display ended."""
        last = self.last_end and self._line(self.last_end)
        return not directive.is_alone and last == self._line(directive.token)

    def finish(self) -> None:
        if self.waiting:
            raise self.project.error(_NOTHING_TO_MARK, self.waiting[0].token)

    def refuse_waiting(self, environment: str) -> None:
        """At the end of a statement or a proof, a mark would pass to a display that it was not meant for."""
        if self.waiting:
            advice = f"no display of this {environment} follows this directive; put it before the one that it is for"
            raise self.project.error(advice, self.waiting[0].token)

    def read(self, number: int, scope: Scope) -> list[Draft] | Unread:
        if number in self.absorbed:
            return []
        items, parts = self._gathered(number)
        waiting, self.waiting = self.waiting, []
        inside = [read_directive(event, self.project) for part in parts for _, event in part.directives]
        if isinstance(items, Unread):
            self.tail, self.last, self.last_end = None, [], None
            return [] if any(mark.verb == "skip" for mark in (*waiting, *inside)) else items
        usage, place, drafts = self.survey.usage, self.survey.places[number], []
        if ending := next((directive for directive in inside if directive.verb == "end"), None):
            raise self.project.error(
                "a directive inside a display ends with it; put `end` after the display", ending.token
            )
        scoped = [directive for directive in inside if directive.verb in SCOPED]
        after = self.events[number + 1].text[:80] if number + 1 < len(self.events) else ""
        chains = chains_of(items, is_multline=parts[0].text == "multline" or len(parts) > 1)
        tail, self.tail = self.tail, None
        is_closed = any(item.text == "." for item in items[-3:])
        later = [each for each in self.events[number + 1 : number + _LONGEST_SENTENCE] if each not in parts]
        around = surroundings(self.words, self.formulas, later, is_closed=is_closed)
        outside, scope = scope, taken_anew(around.sentence, scope, self.settled, usage, place, lasting=False)
        self.settled = outside
        around = replace(around, earlier=self.earlier[-1], is_divided=len(chains) > 1 and _has_words(items))
        defined = frozenset(key for chain in chains for link in chain for key in _defined(link))
        has_prose = any(map(_interjection, items))
        for chain in chains:
            self.chains += 1
            continues = not chain[0].left and not chain[0].unread
            identity = tail[1] if continues and tail else self.chains
            for link in (_continuing(chain[0], tail) if continues else chain[0], *chain[1:]):
                while scoped and self._precedes(scoped[0], link):
                    scope = self.obeyed(scoped.pop(0), scope, place)
                self.tail = (link, identity) if len(chains) == 1 else None
                if link.relation.text in _NO_STEP:
                    continue
                own = self.interjected(number, scope, link.relation) if has_prose else scope
                here = within(around, replace(own, unsure=own.unsure | defined), usage, place)
                drafts.append(made := draft(link, here.scope, usage, place, identity, here.mentioned))
                goes_on = self.last and (continues or prose.runs_on(self.words))
                made.unsure = here.unsure | _supposed_in(self.last[-1], made) if goes_on else here.unsure
                made.references += tuple(self.references)
                self._heed_prose(made, continues and link.relation is chain[0].relation, after)
        is_alone = not any(link.right for chain in chains for link in chain)
        if is_alone and (solid := tuple(_solid(items))):  # an expression, to be bounded in the next display
            self.chains += 1
            self.tail = Link(solid[0], (), solid, (), (), (), (), None), self.chains
        for directive in scoped:
            self.obeyed(directive, scope, place)
            warn_if_late(directive, drafts, self.project)
        for directive in waiting:
            self._attach(directive, drafts)
        for directive in inside:
            self._mark_inside(directive, drafts) if directive.verb not in SCOPED else None
        if prose.is_hypothetical(self.words):
            self._remember("¤", parts[0])
        self._remember(". " if is_closed else " § ")
        self.last, self.last_end, self.words, self.references = drafts, parts[-1].closing, "" if is_closed else "§", []
        return drafts

    def _heed_prose(self, made: Draft, continues: bool, after: str) -> None:
        lead_in = prose.last_sentence(self.words)
        if continues and made.link.left:
            line = self._line(made.link.left[0].where.tokens[made.link.left[0].where.start])[1]
            made.notes.append(f"continues the display at line {line}")
            if prose.may_change_subject(self.words) or self.words.rstrip().endswith("¤"):
                made.cautions.append("which expression it continues")
        if made.scope.randoms and prose.is_only_likely(lead_in + after):
            made.cautions.append("the event on which it holds")
        may_be_supposed = not made.scope.is_held and (prose.is_supposed(lead_in) or prose.is_denied(lead_in + after))
        if may_be_supposed or prose.is_hypothetical(lead_in):
            made.cautions.append("whether the text claims it or only supposes it")

    def _gathered(self, number: int) -> tuple[list[Item] | Unread, list[Event]]:
        """A display, with those right after it that go on with its last expression."""
        parts = [self.events[number]]
        items = self.survey.displays[parts[0]]
        if isinstance(items, Unread):
            return items, parts
        items = list(items)
        for later in range(number + 1, len(self.events)):
            event = self.events[later]
            if event.kind == "words" and not event.text.strip():
                continue
            more = self.survey.displays.get(event)
            if not isinstance(more, list) or not _goes_on(items, more):
                break
            items += [Item(ROW, more[0].where), *more]
            parts.append(event)
            self.absorbed.add(later)
        return items, parts

    def _line(self, token: Token) -> tuple[str, int]:
        span = self.project.span(as_typed(token))
        return span.file, span.line

    def _sign_line(self, link: Link) -> tuple[str, int]:
        return self._line(link.relation.where.tokens[link.relation.where.start])

    def _precedes(self, directive: Directive, link: Link) -> bool:
        """A directive at the end of a line is meant for that line too."""
        return self._line(directive.token) <= self._sign_line(link)

    def _on_line(self, drafts: list[Draft], line: tuple[str, int]) -> list[Draft]:
        return [each for each in drafts if self._sign_line(each.link) == line]

    def _mark_inside(self, directive: Directive, drafts: list[Draft]) -> None:
        line = self._line(directive.token)
        later = [each for each in drafts if self._sign_line(each.link) > line]
        earlier = [each for each in drafts if self._sign_line(each.link) < line]
        if directive.is_alone:
            chosen = self._on_line(later, self._sign_line(later[0].link)) if later else []
            self._attach(directive, chosen) if chosen else self.waiting.append(directive)
            return
        at_opening = not drafts or line < self._line(_first_token(drafts[0].link))
        self._attach(directive, self._on_line(drafts, line) or earlier[-1:] or (later if at_opening else later[:1]))

    def _attach(self, directive: Directive, drafts: list[Draft]) -> None:
        if not drafts and directive.verb != "skip":
            raise self.project.error(f"the display that this `{directive.verb}` is for has no step", directive.token)
        for each in drafts:
            each.marks.append(directive)


def _interjection(item: Item) -> list[Sentence]:
    if item.text != TAG or not item.where.tokens[item.where.start].text.endswith("intertext"):
        return []
    formulas, words = iter(item.args), item.word.lower().replace("¤", " ").replace("$", "¤")
    return [Sentence(each, list(islice(formulas, each.count("¤")))) for each in prose.sentences_of(words)]


def _has_words(items: Items) -> bool:
    return any(item.text in (REMARK, TAG) and item.word.strip(" ,") not in ("", "and") for item in items)


def _defined(link: Link) -> set[str]:
    return mentions({":=": link.left, "=:": link.right}.get(link.relation.text, ()))


def _supposed_in(earlier: Draft, later: Draft) -> frozenset[str]:
    """The symbols of conditions that held where a chain or a sentence began, and may hold where it goes on."""
    kept = {fact.meaning.term for fact in later.scope.facts}
    lost = [fact.meaning for fact in earlier.scope.facts if fact.note and fact.meaning.term not in kept]
    return earlier.unsure.union(*map(written_in, lost))


def _first_token(link: Link) -> Token:
    where = (link.left[0] if link.left else link.relation).where
    return where.tokens[where.start]


def _solid(items: Items) -> list[Item]:
    solid = [item for item in items if item.text not in LAYOUT]
    return solid[:-1] if solid and solid[-1].text in (",", ".") else solid


def _goes_on(items: Items, more: Items) -> bool:
    before, after = [item.text for item in items[-8:] if item.text not in LAYOUT], _solid(more)
    if not before or not after:
        return False
    return (
        before[-1] in known.OPERATORS | known.RELATIONS
        or after[0].text in known.OPERATORS - {"-"}
        or (after[0].text == "-" and before[-1] not in (",", ".") and not any(i.text in known.RELATIONS for i in after))
    )


def _continuing(link: Link, tail: tuple[Link, int] | None) -> Link:
    if tail is None:
        return replace(link, unread="the display starts with a relation, and no single chain stands before it")
    return replace(link, left=tail[0].right)
