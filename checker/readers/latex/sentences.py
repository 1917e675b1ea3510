"""Conditions in the sentence of a display: "If $x > 1$, then" before it, or "for all $x > 1$." after."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.readers.latex import prose
from checker.readers.latex.asides import conditions_in
from checker.readers.latex.items import Items, Unread
from checker.readers.latex.narrowing import left_open, narrowed
from checker.readers.latex.outline import Event
from checker.readers.latex.scope import Scope
from checker.readers.latex.survey import solid_items
from checker.readers.latex.usage import Place, Usage

_LINKING = re.compile(
    r"^(§\s*(and|but)|\s*(and|but|now|then|so|thus|hence|therefore|moreover)|.*\b(show|prove|claim|note) that)\b"
    r"|\b(then\s*)?((we (have|get|obtain)|one has|it holds)( that)?|then)[\s,:]*$"
)
_SUPPOSING = re.compile(r"\b(for|if|when|whenever|provided|assum\w+|suppos\w+|long as|unless|except|case)\b")
_EXPLAINING = re.compile(r"\b(?:since|because|by|use[sd]?|using|follows)\b")


@dataclass(frozen=True)
class Half:
    """The part of a sentence on one side of a display."""

    words: str  # with a ¤ for each formula
    formulas: Sequence[Event]
    is_whole: bool  # it cannot belong to another display


@dataclass(frozen=True)
class Surroundings:
    before: Half
    after: Half
    premises: Sequence[Event] = ()  # what earlier sentences set up
    is_divided: bool = False  # words part the display into claims, so a condition may be of only one


def surroundings(before: str, formulas: Sequence[Event], later: Sequence[Event]) -> Surroundings:
    lead_in, after, is_whole = prose.last_sentence(before), "", False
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
    rest = re.split(r"(?:^|§)\s*[A-Z]", prose.first_sentence(after))[0]
    first = Half(lead_in, formulas[len(formulas) - lead_in.count("¤") :], True)
    return Surroundings(first, Half(rest.lower(), inline[: rest.count("¤")], is_whole or rest != after))


def within(around: Surroundings, scope: Scope, usage: Usage, place: Place) -> tuple[Scope, frozenset[str]]:
    """The scope under the conditions that are understood, and the symbols of the others. A survey needs neither."""
    unsure: frozenset[str] = frozenset()
    if not scope.is_held:
        return scope, unsure
    known: list[Items] = [*map(solid_items, around.premises)]  # said to hold, and so answered by an `assume`
    for half in (around.before, around.after):
        formulas: list[Items] = [solid_items(event) for event in half.formulas]
        words = _LINKING.sub("", half.words) if half is around.before else half.words
        for condition in (
            conditions_in(words.replace("¤", "$"), formulas) if half.is_whole and not around.is_divided else ()
        ):
            is_new = left_open([condition.items], scope, usage, place) or condition.is_universal
            try:
                if is_new:
                    scope = narrowed(scope, condition, "the text", usage, place)
            except Unread:
                continue
        supposing = _SUPPOSING.search(half.words if half is around.before else _EXPLAINING.split(half.words)[0])
        start = half.words.count("¤", 0, supposing.start()) if supposing else len(formulas)
        unsure |= left_open(formulas[start:], scope, usage, place)
        known += formulas[:start]
    return replace(scope, unsure=scope.unsure | left_open(known, scope, usage, place)), unsure
