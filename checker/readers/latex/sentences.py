"""Conditions in the sentence of a display: "If $x > 1$, then" before it, or "for all $x > 1$." after."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from checker.readers.latex import prose
from checker.readers.latex.chains.asides import conditions_in, is_range
from checker.readers.latex.formula.meaning import names_in
from checker.readers.latex.formula.opaque import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.formula.usage import Place, Usage
from checker.readers.latex.introductions import Sentence
from checker.readers.latex.layout.items import FENCE, Items, split_at
from checker.readers.latex.narrowing import left_open, subject_keys, under
from checker.readers.latex.scope import Scope
from checker.readers.latex.survey import solid_items
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.vocabulary import RELATIONS

_LINKING = re.compile(
    r"^(§\s*(and|but)|\s*(and|but|now|then|so|thus|hence|therefore|moreover)|.*\b(show|prove|claim|note) that)\b"
    r"|\b(then\s*)?((we (have|get|obtain)|one has|it holds)( that)?|then)[\s,:]*$"
)
_SUPPOSING = re.compile(
    r"\b(for(?! the( [a-z-]+){0,2} (terms?|sum|summands?|factors?|sides?|bound|inequality|part)\b)|(?<!this )case"
    r"|(?<!by )assum\w+|if|when|whenever|provided|suppos\w+|long as|unless|except)\b"
)
_EXPLAINING = re.compile(r"\b(?:since|because|by|use[sd]?|using|follows)\b")
_GIVES_REASON = re.compile(
    rf"{_EXPLAINING.pattern}|{_SUPPOSING.pattern}|\b(as|here|where|recall|remember|note|notice|observe|know|indeed"
    r"|needs?|requires?|valid|due|thanks|owing|fact|reason|throughout|(?:comes?|stems?|results?) from"
    r"|rel(?:y|ies|ied)|consequence|appl(?:y|ies|ied|ying)|invok\w+|exploit\w*|justified)\b"
)
_RESTATES = re.compile(r"\W*(in fact,? |note that )?(this|it|here|the (last |above )?(inequality|bound|identity))\b")
_AWAITS_REASON = re.compile(
    r"(^|[.§]\s*(this|here|indeed)\b)[^.§]*\b(since|because|where|here|from|used?|using|provided|if|whenever)( that)?"
    r"[\s,:]*$|\.\s*here[\s,:]*$"
)
_LOCAL = re.compile(r"\b(for|if|when|whenever|equality)\b")
_ON = re.compile(r"\b(on|over|in the (interval|range)|on the interval)\s*$")
_LONGEST_MEMORY = 1500  # characters


@dataclass(frozen=True)
class Half:
    """The part of a sentence on one side of a display."""

    words: str  # with a ¤ for each formula
    formulas: Sequence[Event]
    is_whole: bool  # it cannot belong to another display

    def then(self, words: str, *formulas: Event) -> "Half":
        kept = (self.words + words)[-_LONGEST_MEMORY:]
        events = [*self.formulas, *formulas]
        return Half(kept, events[len(events) - kept.count("¤") :], self.is_whole)


NOTHING = Half("", (), True)


@dataclass(frozen=True)
class Surroundings:
    before: Half
    after: Half
    later: Half  # the sentences after it that may explain it
    reasons: Sequence[Event] = ()  # a display that follows as its reason
    earlier: Half = NOTHING  # the latest text of its environment
    is_divided: bool = False  # words part the display into claims, so a condition may be of only one

    @property
    def sentence(self) -> Sentence:
        """With the next, if that goes on with "This holds"."""
        next_ = prose.first_sentence(self.later.words.lstrip(". \n"))
        next_ = next_ if _RESTATES.match(next_) and not _EXPLAINING.search(next_) else ""
        formulas = (*self.before.formulas, *self.after.formulas, *self.later.formulas[: next_.count("¤")])
        return Sentence(f"{self.before.words}{self.after.words} {next_}", list(map(solid_items, formulas)))


@dataclass(frozen=True)
class Conditioned:
    scope: Scope  # under the conditions that are understood
    unsure: frozenset[str] = frozenset()  # the symbols of the others
    mentioned: tuple[Items, ...] = ()  # every formula that may be a condition


def surroundings(before: str, formulas: Sequence[Event], later: Sequence[Event], *, is_closed: bool) -> Surroundings:
    """`is_closed` says that a full stop stands in the display."""
    lead_in, after, is_whole = prose.last_sentence(before), ". " * is_closed, False
    inline = []
    for event in later:
        if event.kind == "inline":
            after += "¤" + "." * any(token.text == "." for token in event.tokens[-1:]) + " "
            inline.append(event)
        elif event.kind == "words":
            after += event.text.replace("¤", " ")
        elif event.kind == "display":
            after += "§" + "." * any(token.text == "." for token in event.tokens[-3:]) + " "
        elif event.kind not in ("label", "directive", "reference"):
            is_whole = True
            break
    rest = re.split(r"(?:^|§)\s*[A-Z]|\bwith\s+equality\b(?!.*§)", prose.first_sentence(after))[0]
    first = Half(lead_in, formulas[len(formulas) - lead_in.count("¤") :], True)
    second = Half(rest.lower(), inline[: rest.count("¤")], is_whole or rest != after)
    beyond = "" if re.match(r"§|with\s", after[len(rest) :]) else prose.afterthought(after[len(rest) :].lower())
    third = Half(beyond, inline[rest.count("¤") :][: beyond.count("¤")], False)
    return Surroundings(first, second, third, _reason(after, later))


def _reason(after: str, later: Sequence[Event]) -> list[Event]:
    """The next display, if words such as "since" lead to it and it does not open a sentence of its own."""
    between, mark, _ = after.partition("§")
    between = re.sub(r"^\s*(?=[A-Z])", ". ", between)
    is_reason = mark and between.count(".") < 2 and _AWAITS_REASON.search(between[-200:].lower())
    return [event for event in later if event.kind == "display"][:1] if is_reason else []


def within(around: Surroundings, scope: Scope, usage: Usage, place: Place) -> Conditioned:
    """A survey believes no counterexample, and so needs none of this."""
    if not scope.is_held:
        return Conditioned(scope)
    supposed: list[Items] = []
    known = list(_set_up(around.earlier))  # said to hold, and so answered by an `assume`
    known += _explained(around.later)
    known += map(solid_items, around.reasons)
    for half in (around.before, around.after):
        formulas: list[Items] = [solid_items(event) for event in half.formulas]
        words = _LINKING.sub("", half.words) if half is around.before else half.words
        said = conditions_in(words.replace("¤", "$"), formulas) if half.is_whole and not around.is_divided else []
        new = [each for each in said if each.is_universal or left_open([each.items], scope, usage, place)]
        scope, _ = under(new, scope, "the text", usage, place)
        supposing = _SUPPOSING.search(half.words if half is around.before else _EXPLAINING.split(half.words)[0])
        start = half.words.count("¤", 0, supposing.start()) if supposing else len(formulas)
        supposed += formulas[start:]
        known += formulas[:start]
    known = [items for items in known if not _only_names(items, scope)]
    worded = {key for half in (around.earlier, around.after, around.later) for key in _described(half, scope)}
    scope = replace(scope, unsure=scope.unsure | worded | left_open(known, scope, usage, place))
    return Conditioned(scope, left_open(supposed, scope, usage, place), (*known, *supposed))


def _explained(later: Half) -> Iterator[Items]:
    """What the text gives as a reason afterwards, as in "This holds because $x > 1$"."""
    for before, items, _ in Sentence(later.words, list(map(solid_items, later.formulas))).parts():
        lead_in = prose.last_sentence(before)
        if not re.search(r"\b(equality|tight|sharp|attained)\b", lead_in) and _GIVES_REASON.search(lead_in):
            yield items


def _only_names(items: Items, scope: Scope) -> bool:
    """As "with $a = x/2$" does, where no directive knows an a: it says nothing of x."""
    sides = split_at(items, *RELATIONS)
    symbol = lone_symbol(sides[0]) if len(sides) == 2 and items[len(sides[0])].text == "=" else None
    return symbol is not None and not scope.names(symbol) and symbol.key not in scope.scalars | mentions(sides[1])


def _in_context(half: Half) -> Iterator[tuple[str, Items, str]]:
    """Each formula, between the words of its sentence. An "if" or a "for" holds only while that sentence lasts."""
    for mark, event in zip(re.finditer("¤", half.words), half.formulas, strict=True):
        before, after = prose.last_sentence(half.words[: mark.start()]), half.words[mark.end() :]
        is_over = prose.ends_sentence(after) and not prose.first_sentence(after).rstrip().endswith(":")
        if prose.sets_up(before) or not (is_over and _LOCAL.search(before)):
            yield before, solid_items(event), after[:60].lower()


def _set_up(earlier: Half) -> Iterator[Items]:
    """What the text supposes, and any bound that it puts on a symbol."""
    for before, items, _ in _in_context(earlier):
        is_bound = is_range(items) and all(item.text != "=" for item in items)
        if is_bound or prose.sets_up(before) or prose.is_hypothetical(before):
            yield items


def _described(half: Half, scope: Scope) -> Iterator[str]:
    """The symbols that get a range in words, as in "for positive $x$" or "on $[0, 1]$", and have none in the scope."""
    for before, items, after in _in_context(half):
        if kinds := prose.kinds_around(before, after):
            bounded = {key for fact in scope.facts for key in names_in(fact.meaning.term)}
            whole = scope.integers | scope.integers_in_text
            for kind in kinds:
                yield from subject_keys(items) - (whole if kind in ("integer", "natural") else bounded)
        is_interval = len(items) == 1 and items[0].text == FENCE and len(split_at(items[0].inner, ",")) == 2
        if is_interval and _ON.search(before):
            yield from scope.scalars
