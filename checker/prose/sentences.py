"""A sentence as one string with a character for each formula, and which formulas a phrase in it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from checker.prose.passages import Mention, Passage

_FIRST = 0xE000  # of Unicode's private characters
_MOST_FORMULAS = 200


def pattern(text: str) -> re.Pattern[str]:
    """In which ¤ is any formula."""
    return re.compile(text.replace("¤", "[\ue000-\uf8ff]"))


_LIST = r"(¤(?:(?:,|,? and|,? or) ¤)*)(?!-)"
_STOP = (
    r"(?:on|onto|into|from|around|under|between|in|over|with|of|for|then|"
    r"if|where|that|is|are|be|to|at|so|by|when|we|since|as|let|it|such|which|and ¤ )"
)
_VERB = r"\b(?:is|are|be|being|denotes?|lies?|lying|has|have|takes?|taking|remains?|belongs?|forms?|sums?|adds?)\b"
_NAMED_AFTER = pattern(rf"(?:,? (?!{_STOP}\b)(?:¤-)?[a-z-]+){{0,4}} {_LIST}")
_NAMED_BEFORE = pattern(
    rf"(?<!in ){_LIST}(?: (?:on|over|in|of) ¤)?,?(?: (?:which|that|each|all|also|must|must both|to))? {_VERB}"
    rf"(?:(?!{_VERB}|\b(?:not|then|if|where|let)\b).){{0,110}}$"
)
_WITH = pattern(rf", with {_LIST} $")
_BESIDE = pattern(
    rf"(?<!in )(?<!on )(?<!mean ){_LIST},? (?:an?|the|with|of|for|having|whose)\b[a-z -]{{0,40}}$|{_LIST} $"
)
_WRITTEN = pattern(rf"\b(?:writ(?:e|ing)|by) {_LIST} (?:for )?(?:[a-z]+ ){{0,3}}$")
# The verb is left out of a second clause, as in "let ¤ be an integer and ¤ a positive real".
_ELIDED = pattern(rf"[a-z],? and (?:the )?{_LIST} (?:an? )?(?:(?!{_VERB})[a-z-]+,? ){{0,3}}$")
_CLAUSE = pattern(rf"{_LIST} (?:is|are|be|denotes?)\b")


@dataclass(frozen=True)
class Sentence:
    words: str
    mentions: tuple[Mention, ...]

    def formulas(self, part: str) -> list[Mention]:
        return [self.mentions[ord(each) - _FIRST] for each in part if 0 <= ord(each) - _FIRST < len(self.mentions)]

    def subjects(self, phrase: re.Match[str], *, may_precede: bool) -> tuple[list[Mention], bool]:
        """And whether the phrase stands before them, as in "a convex function $f$"."""
        before, after = self.words[max(phrase.start() - 160, 0) : phrase.start()], self.words[phrase.end() :]
        before = re.sub(r"\b(?:does|do) not $", "is ", before) if phrase[0].startswith("exceed") else before
        if re.search(r"\b(not|non-?|necessarily|nor|neither) ?$", before):
            return [], False
        is_predicate = re.search(rf"{_VERB} (?:(?:also|both|strictly|all) )*$", before) and not after.startswith(" f")
        if may_precede and not is_predicate and (found := _NAMED_AFTER.match(after)):
            return self.formulas(found[1]), True
        if (
            found := _ELIDED.search(before)
            or _WITH.search(before)
            or _WRITTEN.search(before)
            or _NAMED_BEFORE.search(before)
        ):
            return self.formulas(found[1]), False
        if re.search(r"\b(both|all|each)( \w+)? $", before):
            return self.formulas(before), False
        if found := _BESIDE.search(before):
            return self.formulas(found[1] or found[2]), False
        clauses = _CLAUSE.findall(before)  # as in "let ¤ be positive and sum to one"
        return self.formulas(
            clauses[-1] if clauses and " then " not in before[before.rfind(clauses[-1]) :] else ""
        ), False


def sentences_of(passage: Passage) -> Iterator[Sentence]:
    for _, group in groupby((each for each in passage.mentions if not each.is_note), lambda each: each.sentence):
        mentions = tuple(group)[:_MOST_FORMULAS]
        gaps = [passage.words[one.offset + 1 : other.offset] for one, other in pairwise(mentions)]
        words = (chr(_FIRST + at) + gap for at, gap in enumerate([*gaps, mentions[-1].after]))
        yield Sentence(re.sub(r"\s+", " ", mentions[0].before + "".join(words)).replace("--", "-"), mentions)
