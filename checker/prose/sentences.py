"""A sentence as one string with a character for each formula, and which formulas a phrase in it is about."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from checker.prose.anaphora import Reference, references_in
from checker.prose.passages import Mention, Passage, sentence_ends

_FIRST = 0xE000  # of Unicode's private characters
_MOST_FORMULAS = 200
_REACH = 240  # characters before the first formula and after the last


def pattern(text: str) -> re.Pattern[str]:
    """In which ¤ is any formula."""
    return re.compile(text.replace("¤", "[\ue000-\uf8ff]"))


_LIST = r"(¤(?:(?:,|,? and|,? or) ¤)*)(?!-)"
_STOP = (
    r"(?:on|onto|into|from|around|under|between|in|over|with|of|for|then|"
    r"if|where|that|is|are|be|to|at|so|by|when|we|since|as|let|it|such|which|and ¤ )"
)
_VERB = (
    r"\b(?:is|are|be|being|denotes?|lies?|lying|has|have|having|takes?|taking|remains?|stays?|belongs?|forms?|sums?"
    r"|adds?)\b"
)
_NAMED_AFTER = pattern(rf"(?:,? (?!{_STOP}\b)(?:¤-)?[a-z-]+){{0,4}} {_LIST}")
_NAMED_BEFORE = pattern(
    rf"(?<!in )(?<!most )(?<!least ){_LIST}(?: (?:on|over|in|of) ¤)?,?"
    rf"(?: (?:which|that|each|all|also|both|always|must|must both|to))? {_VERB}"
    rf"(?:(?!{_VERB}|\b(?:not|then|if|where|let)\b).){{0,110}}$"
)
_ADJACENT = pattern(rf"\b(?!{_STOP} |mean |variance )[a-z]+ {_LIST} (?:of|with|having) (?:common |an? )?$")
_RELATIVE = pattern(rf"\b(?!{_STOP} )[a-z]+ {_LIST},? (?:which|that) (?:is|are) (?:[a-z]+ ){{0,3}}$")
_WITH = pattern(rf", with {_LIST} $")
_BESIDE = pattern(
    rf"(?<!in )(?<!on )(?<!mean )(?<!independent of ){_LIST}"
    rf",? (?:an?|the|with|of|for|having|whose)\b[a-z -]{{0,40}}$|{_LIST} $"
)
_WRITTEN = pattern(rf"\b(?:writ(?:e|ing)|by) {_LIST} (?:for )?(?:[a-z]+ ){{0,3}}$")
# The verb is left out of a second clause, as in "let ¤ be an integer and ¤ a positive real".
_ELIDED = pattern(rf"(?:[a-z],?|¤,) and (?:the )?{_LIST} (?:an? )?(?:(?!{_VERB})[a-z-]+,? ){{0,3}}$")
_CLAUSE = pattern(rf"(?<!most )(?<!least ){_LIST} (?:that |which )?(?:is|are|be|denotes?|ha(?:s|ve))\b")
_PAIR = pattern(r"(¤)-?,? and (¤)")
_PAIRED = pattern(
    r"\brespective|\b(?:constants|parameters|means|variances|moduli|rates|probabilities)(?: are)? ¤ and ¤"
)


@dataclass(frozen=True)
class Sentence:
    words: str
    mentions: tuple[Mention, ...]

    def formulas(self, part: str) -> list[Mention]:
        return [self.mentions[ord(each) - _FIRST] for each in part if 0 <= ord(each) - _FIRST < len(self.mentions)]

    def subjects(self, phrase: re.Match[str], *, may_precede: bool) -> tuple[list[Mention], bool]:
        """And whether the phrase stands before them, as in "a convex function $f$"."""
        before, after = self.words[max(phrase.start() - 160, 0) : phrase.start()], self.words[phrase.end() :]
        if re.match(r"(do(es)? not |never | )?(exceed|equals)|contains|differs|deviates", phrase[0]):
            before = f"{before.rstrip()} is "
        if re.search(r"\b(not|non-?|necessarily|nor|neither) ?$", before):
            return [], False
        is_predicate = re.search(rf"{_VERB} (?:(?:also|both|strictly|all) )*$", before) and not after.startswith(" f")
        if found := _ADJACENT.search(before) or _RELATIVE.search(before):
            return self.formulas(found[1]), False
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
    """With a formula in place of the words that refer to one. A sentence with "respectively" gives two."""
    ends = sentence_ends(passage.words)
    printed = (Reference(it.offset, it.offset + 1, "¤", it) for it in passage.mentions if not it.is_note)
    places = sorted([*printed, *references_in(passage)], key=lambda each: each.start)
    for number, group in groupby(places, lambda each: bisect_right(ends, each.start) - 1):
        found = list(group)[:_MOST_FORMULAS]
        words, mentions, at = "", list[Mention](), max(ends[number], found[0].start - _REACH)
        for each in found:
            if each.start >= at:
                words += passage.words[at : each.start] + each.words.replace("¤", chr(_FIRST + len(mentions)))
                mentions.append(_placed(each, passage, number, ends))
                at = each.end
        words += passage.words[at : min(ends[number + 1], at + _REACH)]
        words = re.sub(r"\s+", " ", words).replace("--", "-").lstrip()
        pairs, texts = list(_PAIR.finditer(words)), [words]
        if pairs[1:] and _PAIRED.search(words):
            texts = [words[: pairs[1].start()], *(_PAIR.sub(rf"\{side}", words) for side in (1, 2))]
        for text in texts:
            yield Sentence(text, tuple(mentions))


def _placed(reference: Reference, passage: Passage, sentence: int, ends: list[int]) -> Mention:
    """Its antecedent, as if that were printed here: the words around it tell whether it is supposed or claimed."""
    start, end, mention = reference.start, reference.end, reference.antecedent
    if mention.offset == start:
        return mention
    nearest = min(passage.mentions, key=lambda each: (each.sentence != sentence, abs(each.offset - start)))
    return replace(
        mention,
        event=nearest.event,
        relations=(),
        before=" ".join(passage.words[max(ends[sentence], start - _REACH) : start].split()) + " ",
        after=passage.words[end : min(ends[sentence + 1], end + _REACH)],
        sentence=sentence,
        offset=start,
        in_statement=start < passage.statement_end,
    )
