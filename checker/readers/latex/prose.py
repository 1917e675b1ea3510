"""What the words around formulas say: which are hypotheses of a statement, and which are not claims."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.tokens import text_of

_ABBREVIATIONS = ("resp", "cf", "eq", "eqs", "eqn", "ineq", "lem", "thm", "prop", "cor", "def", "sec", "app", "fig")
_NOT_ABBREVIATED = r"(?<!\b[a-z]\.)" + "".join(rf"(?<!\b(?i:{each})\.)" for each in _ABBREVIATIONS)
_SENTENCE_END = re.compile(rf"\.{_NOT_ABBREVIATED}(?=\s|$)|\n\s*\n|•")
_TITLE = re.compile(r"\A\s*(?:\[([^\]]{1,200})\]|\((.{1,200}?)\)\.)")
_INTRODUCES = re.compile(r"\b(let|suppose|assume|fix|given|consider|if|when|whenever|for|where|provided)\b")
_SUPPOSES = re.compile(r"\W*(let|suppose|assume|fix)\b")
_CONCLUDES = re.compile(r"\b(then|we have|one has|it holds|it follows|we get|we obtain|holds|satisfies|implies)\b")
_UNSAFE = re.compile(
    r"\b(not|no|or|either|neither|unless|otherwise|exists?|there is|there are|some|only if|even if|iff|except)\b"
)
_LEADS_IN = re.compile(
    r"\b(let|suppose|assume|fix|given|consider|if|when|whenever|for|where|provided|and|with|any|all|every|each"
    r"|(suppose|assume|such|so|provided|given|and|also|further|furthermore|moreover|addition),? that"
    r"|satisfy|satisfying|integers?|numbers?|reals?|constants?|parameters?|size|rate)\W*$|¤\s*,\s*$"
)
_NOT_A_CLAIM = re.compile(
    r"\b(suppose|assume|assuming|such that|satisfy|satisfying|if|whenever|provided|define|let|set|solve|solving"
    r"|condition|where)( that| by| as)?\W*$"
)
_DEFINES = r"(?:^|[.,;§]|\b(?:we|us|now|and|then|next))\s*(?:define|set|put)\b"
_HYPOTHETICAL = re.compile(
    r"(\b(suppose|assume|assuming)([a-z\s,]{0,40}\bthat|[\s,]+(now|first|next|also|further|instead|finally))?"
    r"|\b(suppose|assume|let|fix|take|choose|pick)\b((?!\b(then|there|exists?)\b)[a-z¤\s,-]){0,50}"
    r"\b((such|so) that|satisfy|satisfies|satisfying)"
    rf"|\b(let|if|whenever|provided( that)?|(not true|false) that)|{_DEFINES})[\s,:]*$"
)
_EQUALITY_CASE = re.compile(r"(\bwith\s+equality|(?:^|(?<=[.§]))\s*(moreover,?\s+)?equality\s+holds)\b[^.§•]*(?=\.|$)")
_RANGE_WORD = (
    r"\b(positive|(?:non)?negative|nonzero|non-zero|integer|natural|even|odd|prime|large|small"
    r"|least|most|less|greater|between)s?\b"
)
_RANGE_BEFORE = re.compile(rf"(?:{_RANGE_WORD}\s*)+(?:(?:real|number|constant)s?\s*)*(?:¤\s*(?:,|and)\s*)*$")
_RANGE_AFTER = re.compile(
    rf"(?:\s*(?:,|and)\s*¤)*\s*(?:(?:is|are|be)\s(?:[a-z]+[\s-]+){{0,3}}|(?:sufficiently|very|strictly)\s+)?{_RANGE_WORD}"
)
_LIKELY = re.compile(r"\b(with (high )?probability|w\.\s?h?\.?p|on (the|this|that) event)\b")
_CONTRADICTION = re.compile(r"\b(contradict\w*|absurd|impossible|false|wrong|nonsense)\b")
_FOLLOWS = re.compile(
    r"\s*($|[.,;:(§]|(and|be|is an?|are|then|with|such|where|we|it|one|the|let|denotes?|holds?|satisf\w+)\b)"
)
_QUANTIFIES = re.compile(r"\b(for|if|when|whenever)\b")
_TRAILS = re.compile(r"[¤§]\W*(for|if|when|whenever|provided)\b[^§]*$")
_WIDENS = re.compile(r"§.*\b(in general|without|regardless|conversely|otherwise|in any case)\b[^§.]*§", re.DOTALL)
_FOR_ALL = re.compile(r"\bfor (all|any|every|each)( [a-z-]+){0,3}\s*$")
_IS_ANY = re.compile(r"\s*be (any|(an )?arbitrary) real\b")
_ADJECTIVES = r"(?:(?:strictly|positive|non-?negative|real|fixed|arbitrary|given|even|odd|non-?zero|distinct)\b\s*)*"
_KIND = rf"({_ADJECTIVES}(?:(?:integers?|natural numbers?|numbers?|reals?|constants?)\b)?)"
_KIND_BEFORE = re.compile(rf"\b(?:an?|any|all|every|each|for|fix|given|and|two|the)\s+{_KIND}\s*$")
_KIND_AFTER = re.compile(rf"\s*(?:is|be|are)\s+(?:an?\s+|any\s+)?{_KIND}\s*(?:$|[.,;:§]|(?:and|with|such|then)\b)")
_NARROWING = re.compile(r"\b(even|odd|prime|zero|nonzero|distinct|large|small|between|least|most|less|greater)\b")
_SAYS_KIND = re.compile(r"positive|negative|integer|natural")
_PART_OF = re.compile(r"\b(terms?|summands?|factors?|first|second|third|former|left|sides?)\b")
_LOOKS_BACK = re.compile(
    r"^\W*(this|here|indeed)\b|\b(last|above|previous|used|steps?|inequalit(y|ies))\b[^§]*¤"
    r"|^[^§]*\bthis\b(?! case)[^§]*$"
)
_MOVES_ON = re.compile(r"\W*(now|next|suppose|assume|let|case|if|for|when|conversely|otherwise|finally)\b|\s*•")
_LONGEST_AFTERTHOUGHT = 4  # sentences
_BASE = r"(?:base[\s-]+(2|two|10|ten)|(binary))\b"
_BASE_OF_LOG = re.compile(
    r"(?:\blog(?:arithm)?s\b[^.,]{0,40}\b(?:are|be)|\\log\s+(?:is|denotes|means|stands for|for)|\ball log(?:arithm)?s)"
    rf"[a-z\s]{{0,40}}\b{_BASE}|\bwe use {_BASE}\s+log"
)


@dataclass(frozen=True)
class Hypothesis:
    event: Event
    is_usable: bool  # it is supposed in all of the statement, and is no conclusion
    is_later: bool  # it comes after a conclusion, or opens a second case
    is_universal: bool
    kind: str  # as in "positive integer"
    says_more: bool  # words in its sentence may narrow it further


def hypotheses_of(statement: Sequence[Event]) -> list[Hypothesis]:
    """The formulas that a statement may suppose."""
    formulas = [event for event in statement if event.kind in ("inline", "display")]
    text = _TITLE.sub(lambda title: title[0] + ". ", "".join(map(_as_text, statement)).lower())
    text = _EQUALITY_CASE.sub(lambda case: "∘" * case[0].count("¤"), text)  # it narrows nothing
    has_cases = len(re.findall(r"\b(if|when|whenever|for)\b", text)) > 1 and len(_CONCLUDES.findall(text)) > 1
    has_cases |= "•" in text or len(re.findall(r"\b(if|when|whenever)\b", text)) > 1
    is_widened = bool(_WIDENS.search(text))
    found, number, has_concluded = [], 0, False
    for sentence in sentences_of(text):
        for mark in re.finditer("[¤§∘]", sentence):
            event, before, after = formulas[number], sentence[: mark.start()], sentence[mark.end() :]
            number += 1
            if mark[0] == "∘":
                continue
            is_usable = not (has_concluded or is_widened) and (bool(_SUPPOSES.match(sentence)) or not has_cases)
            is_usable = is_usable and not _UNSAFE.search(sentence) and _is_supposed(event, before, after)
            if trails := _TRAILS.search(before):  # "A for x > 1" says nothing of another display
                is_usable &= text.count("§") == trails[0].count("§") or not re.search(f"§|{_CONCLUDES.pattern}", before)
            clause = _CONCLUDES.split(before)[-1]
            if event.kind == "inline":
                may_be_supposed = bool(_INTRODUCES.search(clause) or re.match(r"\s*:\s*§", after))
            else:
                may_be_supposed = is_hypothetical(before) or bool(_SUPPOSES.match(clause) and clause == before)
            if is_usable or may_be_supposed:
                found.append(_hypothesis(event, before, after, is_usable, has_concluded))
            has_concluded |= event.kind == "display" and not is_usable and not re.search(r"^\W*(for|where)\b", after)
        has_concluded |= "•" in sentence or bool(_CONCLUDES.search(sentence) and not _SUPPOSES.match(sentence))
    return found


def _is_supposed(event: Event, before: str, after: str) -> bool:
    is_supposition, clause = bool(_SUPPOSES.match(before)), _CONCLUDES.split(before)[-1]
    if not (opening := _INTRODUCES.search(clause)) or not _LEADS_IN.search(before[-40:]):
        return False
    if clause != before and not re.search(r"\bfor( all| any| every| each)?\s*$", before):
        return False
    # In "suppose f(x) < 1 for x > 1", neither formula is said of the x that follows.
    if opening[0] != "for" and _QUANTIFIES.search(re.sub(r"(,|\band)\s+(for|if)\b", "", clause[opening.end() :])):
        return False
    if not _FOLLOWS.match(after) and not _KIND_AFTER.match(after):
        return False
    if event.kind == "display":
        return is_supposition and bool(_NOT_A_CLAIM.search(before[-40:]))
    return is_supposition or not before.rstrip().endswith(",") or bool(re.match(r"\s*(,|and\b)", after))  # x > 0, y < x


def _hypothesis(event: Event, before: str, after: str, is_usable: bool, is_later: bool) -> Hypothesis:
    kind = kind_between(before, after)
    says_more = _NARROWING.search(before + after) or (not kind and _SAYS_KIND.search(before + after))
    is_later |= len(_QUANTIFIES.findall(before)) > 1
    is_universal = bool(_FOR_ALL.search(before[-60:]) or _IS_ANY.match(after))
    return Hypothesis(event, is_usable, is_later, is_universal, kind, bool(says_more))


def kind_between(before: str, after: str) -> str:
    """What these words call the formula between them, such as "positive integer"."""
    kind = " ".join(found[1] for found in (_KIND_BEFORE.search(before[-60:]), _KIND_AFTER.match(after)) if found)
    return re.sub(r"\b(numbers?|constants?|fixed|arbitrary|given)\b|(?<=real)s", "", kind).strip()


def is_condition(before: str) -> bool:
    """Whether a formula after these words, in their sentence, may be supposed."""
    return not (_CONCLUDES.search(before) or _UNSAFE.search(before)) or bool(_FOR_ALL.search(before[-60:]))


def title_of(statement: Sequence[Event]) -> str:
    """What stands in square brackets at its start."""
    said = (f"${text_of(each.tokens)}$" if each.kind == "inline" else _as_text(each) for each in statement[:9])
    title = _TITLE.match("".join(said))
    return " ".join((title[1] or "").split()) if title else ""


def _as_text(event: Event) -> str:
    if event.kind == "words":
        return re.sub("[¤§∘]", " ", event.text)
    ends_sentence = "." * any(token.text == "." for token in event.tokens[-3:])
    return {"inline": "¤", "display": f"§{ends_sentence} "}.get(event.kind, "")


def sentences_of(text: str) -> list[str]:
    ends = [0, *(end.start() if end[0] == "•" else end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in itertools.pairwise(ends)]


def afterthought(text: str) -> str:
    """The start of the text after a display's sentence, as far as it may still be about that display."""
    kept = ""
    for sentence in sentences_of(text)[:_LONGEST_AFTERTHOUGHT]:
        if not _LOOKS_BACK.search(sentence) and ("§" in sentence or _MOVES_ON.match(sentence)):
            break
        kept += sentence.partition("§")[0]
        if "§" in sentence:
            break
    return kept


def last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text[-400:].lower())[-1]


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def runs_on(between: str) -> bool:
    """Whether a sentence goes on from one display, marked § if it has no full stop, through these words to the next."""
    return bool(re.match(r"§(?!\s*[A-Z])", between)) and not ends_sentence(between)


def is_supposed(lead_in: str) -> bool:
    """Whether the words before a display make it a condition or a definition."""
    return bool(_NOT_A_CLAIM.search(lead_in[-40:].lower()))


def is_hypothetical(lead_in: str) -> bool:
    """Whether they leave no doubt that it is not claimed."""
    return bool(_HYPOTHETICAL.search(lead_in[-80:].lower()))


def kinds_around(before: str, after: str) -> set[str]:
    """Words such as "positive" that are said of the formula between."""
    said = " ".join(found[0] for found in (_RANGE_BEFORE.search(before[-60:]), _RANGE_AFTER.match(after)) if found)
    return set(re.findall(_RANGE_WORD, said))


def names_range(words: str) -> bool:
    return bool(re.search(_RANGE_WORD, words.lower()))


def sets_up(lead_in: str) -> bool:
    """Whether a formula after these words may be supposed in the sentences that follow."""
    return bool(re.search(rf"\b(suppose|assume|let|fix|case|take|choose|pick)\b|{_DEFINES}", lead_in))


def is_only_likely(around: str) -> bool:
    return bool(_LIKELY.search(around.lower()))


def is_denied(around: str) -> bool:
    return bool(_CONTRADICTION.search(around.lower()))


def may_change_subject(between: str) -> bool:
    """Whether a display that starts with a relation may be about only a part of the one before."""
    return bool(_PART_OF.search(between.lower()))


def base_of_log(text: str) -> int | None:
    found = _BASE_OF_LOG.search(text.lower())
    if not found or re.search(r"\b(not|than|instead|natural|never)\b", found[0]):
        return None
    return 10 if {"10", "ten"} & set(found.groups()) else 2
