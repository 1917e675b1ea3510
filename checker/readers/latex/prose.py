"""What the words around formulas say: which are hypotheses of a statement, and which are not claims."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from checker.readers.latex.outline import Event
from checker.readers.latex.tokens import text_of

_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\bresp)(?<!\bcf)\.(?=\s|$)|\n\s*\n|•")
_TITLE = re.compile(r"\A\s*(?:\[([^\]]{1,200})\]|\((.{1,200}?)\)\.)")
_INTRODUCES = re.compile(r"\b(let|suppose|assume|fix|given|consider|if|when|whenever|for|where|provided)\b")
_SUPPOSES = re.compile(r"\W*(let|suppose|assume|fix)\b")
_CONCLUDES = re.compile(r"\b(then|we have|one has|it holds|it follows|we get|we obtain|holds|satisfies|implies)\b")
_UNSAFE = re.compile(
    r"\b(not|no|or|either|neither|unless|otherwise|exists?|there is|there are|some|only if|iff|except)\b"
)
_LEADS_IN = re.compile(
    r"\b(let|suppose|assume|fix|given|consider|if|when|whenever|for|where|provided|that|and|with|any|all|every|each"
    r"|satisfy|satisfying|integers?|numbers?|reals?|constants?|parameters?|size|rate)\W*$|¤\s*,\s*$"
)
_NOT_A_CLAIM = re.compile(
    r"\b(suppose|assume|assuming|such that|satisfy|satisfying|if|whenever|provided|define|let|set|solve|solving"
    r"|condition|where)( that| by| as)?\W*$"
)
_LIKELY = re.compile(r"\b(with (high )?probability|w\.\s?h?\.?p|on (the|this|that) event)\b")
_CONTRADICTION = re.compile(r"\b(contradict\w*|absurd|impossible|false|wrong|nonsense)\b")
_INTEGER_BEFORE = re.compile(r"\b(integers?|natural numbers?)\s*$")
_INTEGER_AFTER = re.compile(r"\s*(?:is|be|are)\s+(?:an?\s+)?(?:[\w-]+\s+)?(integers?|natural numbers?)\b")
_SIGN = re.compile(r"\b(positive|non-?negative)\s+(?:real\s+)?(?:integers?|numbers?|reals?|constants?)\b")
_PART_OF = re.compile(r"\b(terms?|summands?|factors?|first|second|third|former|left|sides?)\b")
_BASE_TWO = re.compile(
    r"(\blog(?:arithm)?s\b[^.,]{0,40}\b(?:are|be)|\\log\s+(?:is|denotes|means|stands for)|\ball log(?:arithm)?s)"
    r"[a-z\s]{0,40}\b(?:base[\s-]+(?:2|two)|binary)\b"
)


@dataclass(frozen=True)
class Hypothesis:
    event: Event
    is_integer: bool
    sign: str  # ">" or ">=" if the words say that it is positive or non-negative


def hypotheses_of(statement: Sequence[Event]) -> list[Hypothesis]:
    """The formulas that a statement supposes. One that may be a conclusion, or holds in one case only, is left out."""
    formulas = [event for event in statement if event.kind in ("inline", "display")]
    text = _TITLE.sub(lambda title: title[0] + ". ", "".join(map(_as_text, statement)).lower())
    has_cases = len(re.findall(r"\b(if|when|whenever|for)\b", text)) > 1 and len(_CONCLUDES.findall(text)) > 1
    has_cases |= "•" in text or len(re.findall(r"\b(if|when|whenever)\b", text)) > 1
    found, number, has_concluded = [], 0, False
    for sentence in _sentences(text):
        is_supposition = bool(_SUPPOSES.match(sentence))
        for mark in re.finditer("[¤§]", sentence):
            event, before, after = formulas[number], sentence[: mark.start()], sentence[mark.end() :]
            number += 1
            clause = _CONCLUDES.split(before)[-1]
            is_usable = not has_concluded and (is_supposition or not has_cases) and not _UNSAFE.search(sentence)
            is_usable &= bool(_INTRODUCES.search(clause) and _LEADS_IN.search(before[-40:]))
            is_usable &= not _CONCLUDES.search(before) or bool(re.search(r"\bfor( all| any| every| each)?\s*$", before))
            if event.kind == "display":
                is_usable &= is_supposition and bool(_NOT_A_CLAIM.search(before[-40:]))
            elif before.rstrip().endswith(",") and not is_supposition:  # "for all x > 0, y < x"
                is_usable &= bool(re.match(r"\s*(,|and\b)", after))
            if is_usable:
                noun = _INTEGER_BEFORE.search(before[-30:]) or _INTEGER_AFTER.match(after)
                sign = _SIGN.search(before[-30:].rsplit("¤", 1)[-1]) or re.match(
                    rf"\s*(?:is|be|are)\s+(?:an?\s+)?{_SIGN.pattern}", after
                )
                found.append(Hypothesis(event, bool(noun), "" if not sign else ">" if sign[1] == "positive" else ">="))
            has_concluded |= event.kind == "display" and not is_usable and not re.search(r"^\W*(for|where)\b", after)
        has_concluded |= "•" in sentence or (bool(_CONCLUDES.search(sentence)) and not is_supposition)
    return found


def title_of(statement: Sequence[Event]) -> str:
    """What stands in square brackets at its start."""
    said = (f"${text_of(each.tokens)}$" if each.kind == "inline" else _as_text(each) for each in statement[:9])
    title = _TITLE.match("".join(said))
    return " ".join((title[1] or "").split()) if title else ""


def _as_text(event: Event) -> str:
    if event.kind == "words":
        return re.sub("[¤§]", " ", event.text)
    ends_sentence = "." * any(token.text == "." for token in event.tokens[-3:])
    return {"inline": "¤", "display": f"§{ends_sentence} "}.get(event.kind, "")


def _sentences(text: str) -> list[str]:
    ends = [0, *(end.start() if end[0] == "•" else end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in itertools.pairwise(ends)]


def last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text[-400:].lower())[-1]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def is_supposed(lead_in: str) -> bool:
    """Whether the words before a display make it a condition or a definition."""
    return bool(_NOT_A_CLAIM.search(lead_in[-40:].lower()))


def is_only_likely(around: str) -> bool:
    return bool(_LIKELY.search(around.lower()))


def is_denied(around: str) -> bool:
    return bool(_CONTRADICTION.search(around.lower()))


def may_change_subject(between: str) -> bool:
    """Whether a display that starts with a relation may be about only a part of the one before."""
    return bool(_PART_OF.search(between.lower()))


def says_base_two(text: str) -> bool:
    return bool(_BASE_TWO.search(text.lower()))
