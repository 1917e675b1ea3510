"""The symbols that words such as "each reward", "the number of arms" and "its mean" stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checker.prose.passages import Mention, Passage
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import CURLY, ROUND, Items, spell, split_at
from checker.readers.latex.tex import vocabulary as known

_WORD = r"[a-z][a-z-]{2,}"
_NO_NOUN = re.compile(
    r"let|and|for|all|any|each|every|the|that|then|with|where|when|since|are|has|have|take|fix|some|both|over|from|most"
    r"|least|than|given|assume|suppose|onto|into|set|put|such|two|denote|write|exceed|constant|real|number|value|case"
)
_NAMED_BEFORE = re.compile(rf"\b((?:number of )?{_WORD}),? $")
_NAMED_AFTER = re.compile(
    rf",? (?:(?:is|are|be|denotes?|stands? for|for) )?(?:the|an?|its|their) (?:total )?(number of {_WORD})"
    rf"|,? (?:is|are|be|denotes?) (?:(?:the|an?) (?:{_WORD} ){{0,3}}?({_WORD})|(?:{_WORD} ){{0,3}}?({_WORD}s))"
    r"(?= ?[,.]|$| (?:and|of|in|with|such|that)\b)"
)
_COUNTED = re.compile(rf" ({_WORD}s)\b")
_VERBS = r"is|are|be|lies?|ha(?:s|ve)|exceeds?|sums?|adds?|do(?:es)?|belongs?|takes?|stays?|never|always"
_DESCRIBED = re.compile(
    rf"\b(?:(?:(?:all|each|both|none) of )?(?:the|these|this)|each|every|all|(?<=no ))\s?(?:total )?"
    rf"(?:(number of {_WORD})(?! ¤)|(?:{_WORD} )??({_WORD})(?= (?:{_VERBS})\b| ?[,.]| ?$))"
)
_BOUNDED_COUNT = re.compile(rf"\b(at (?:least|most)|(?:no )?(?:more|fewer) than) (\w+) ({_WORD}s)\b")
_POSSESSIVE = re.compile(
    r"\b(its|their) ((?:(?:unique|global|sample|empirical|arithmetic|common) )?(?:fixed point|(?:min|max)imi[sz]er"
    r"|minimum|average|mean|expectation|sum|total|variance|standard deviation|second moment|norms?|diameter|squares"
    r"|gradients?|derivative)\b)(?! of)"
)
_PRONOUN = re.compile(
    rf"\b(it|they|(?:each|all|both) of them)(?:(?= (?:{_VERBS})\b(?! that| to| easy| clear| enough))"
    r"|(?<=imize it)|(?<=imizes it))"
)
_OBJECT = re.compile(
    r"\b(of|on|in|over|onto|to|from|by|than|most|least|between( ¤ and)?|constant|parameter|modulus|mean|variance) $"
)
_LOOKS_BACK = 12  # formulas, for what a pronoun stands for


@dataclass(frozen=True)
class Reference:
    """The words from `start` to `end` say the same as `words`, whose ¤ is the antecedent."""

    start: int
    end: int
    words: str
    antecedent: Mention


def references_in(passage: Passage) -> Iterator[Reference]:
    words, named = passage.words, [each for each in passage.mentions if _is_name(each)]
    nouns: dict[str, list[Mention]] = {}
    for mention in named:
        for noun in _nouns(mention):
            nouns.setdefault(_singular(noun), []).append(mention)
    for found in _DESCRIBED.finditer(words):
        if earlier := _before(nouns.get(_singular(found[1] or found[2]), ()), found.start()):
            yield Reference(*found.span(), "¤", earlier[0])
    for found in _BOUNDED_COUNT.finditer(words):
        if counts := nouns.get(_singular(f"number of {found[3]}")):
            yield Reference(*found.span(), f"¤ is {found[1].replace('fewer', 'less')} {found[2]}", counts[0])
    for found in (*_POSSESSIVE.finditer(words), *_PRONOUN.finditer(words)):
        is_plural = found[1] not in ("it", "its")
        for each in _before(named, found.start())[:_LOOKS_BACK]:
            is_owned = re.fullmatch(r",? (is |be |denotes? |for )?", words[each.offset + 1 : found.start()])
            is_subject = not _OBJECT.search(each.before) and not re.match(r"-| (minimi|maximi)", each.after)
            if is_subject and not (is_owned and found.re is _POSSESSIVE) and is_plural == ("," in spell(each.items)):
                yield Reference(*found.span(), f"the {found[2]} of ¤" if found.re is _POSSESSIVE else "¤", each)
                break


def _before(mentions: Sequence[Mention], offset: int) -> list[Mention]:
    """The latest first."""
    return [each for each in mentions[::-1] if each.offset < offset]


def _is_name(mention: Mention) -> bool:
    r"""Whether it begins with the symbols that it is about, as `f : A \to B`, `(a_k)` and `x_1, \dots, x_n` do."""
    left = split_at(mention.items, *known.RELATIONS, ":", "\\colon")[0]
    is_inline = not mention.is_display and not mention.is_note
    return is_inline and lone_symbol(split_at(unwrapped(left), ",")[0]) is not None


def unwrapped(items: Items) -> Items:
    r"""The `a_k` of `(a_k)_{k \ge 1}`."""
    is_wrapped = items[:1] and items[0].is_fence(ROUND, CURLY) and all(each.text in ("_", "^") for each in items[1:])
    own = lone_symbol(items[0].inner) if is_wrapped else None
    return items[0].inner if own and own.slots else items


def _nouns(mention: Mention) -> Iterator[str]:
    found = [_NAMED_BEFORE.search(mention.before[-40:]), _NAMED_AFTER.match(mention.after)]
    for noun in (each[each.lastindex or 0] for each in found if each):
        if not _NO_NOUN.fullmatch(_singular(noun)) and not _NO_NOUN.fullmatch(noun):
            yield noun
    if counted := _COUNTED.match(mention.after):
        yield f"number of {counted[1]}"


def _singular(noun: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<!s)s$", "", re.sub(r"ies$", "y", noun))
