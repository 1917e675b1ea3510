"""Symbols that the text takes anew, as in "Now let $x$ be arbitrary". What was said of the old one may not hold."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from checker.readers.latex import prose
from checker.readers.latex import vocabulary as known
from checker.readers.latex.asides import Condition
from checker.readers.latex.evident import exclude_each_other, follows
from checker.readers.latex.items import FENCE, Items, spell, split_at
from checker.readers.latex.lowering import written_in
from checker.readers.latex.narrowing import repeats, subject_keys, under, without
from checker.readers.latex.scope import Fact, Scope
from checker.readers.latex.usage import Place, Usage
from checker.terms import Term

_LISTED = r"(?:\s*¤\s*(?:,|,?\s*and))*\s*$"
_NOUNS = r"(?:[\s,]+(?!(?:of|in|on|to|at|that|with|from|as|we|is|are|be|and|then)\b)[a-z-]+){0,5}"
_LIFTS = r"\b(drop\w*|remov\w+|without(?! loss)|no longer|not)\b[a-z\s]{0,20}(assum|requir|condition|restrict|hypothes)"
_LASTING = re.compile(
    r"\b(let(ting)?|fix(ing)?|tak(e|ing)|choos(e|ing)|pick(ing)?|consider|given|denote|define|set(ting)?|put|write"
    rf"|arbitrary|exists?|there (is|are)|case of|assum\w+ only)\b{_NOUNS}{_LISTED}"
    rf"|\b(let|fix|take|choose|pick)\b[^.]*(,|\band)\s*$|{_LIFTS}[a-z\s]{{0,16}}$"
)
_FOR_ALL = re.compile(rf"\b(any|all|every|each|arbitrary|general|reals?|negative)\b{_NOUNS}{_LISTED}")
_IS_ANY = re.compile(
    r"(\s*(,|,?\s*and)\s*¤)*\s*(now |here )?(((is|are|be) (now )?(an? )?)?(any|arbitrary|unrestricted)\b"
    r"|(denotes?|stands? for|ranges? over|(may|can) (now )?(be|take|have))\b)"
)
_CASE = re.compile(rf"\b(for|if|when|whenever|suppose|assume|case)\b{_NOUNS}( that)?[\s\d:,]*{_LISTED}")
_AS_BEFORE = re.compile(r"\bas (in the (statement|lemma|theorem|proposition|claim|hypothes.s)|above|before|stated)\b")
_REACH = 120  # characters on each side of a formula


@dataclass(frozen=True)
class Sentence:
    words: str  # in lower case, with a ¤ for each formula
    formulas: Sequence[Items]

    def parts(self) -> Iterator[tuple[str, Items, str]]:
        for mark, items in zip(re.finditer("¤", self.words), self.formulas, strict=True):
            yield self.words[: mark.start()][-_REACH:], items, self.words[mark.end() :][:_REACH]


def may_introduce(before: str, after: str) -> bool:
    """Whether a formula between these words may bring in a symbol for more than its own sentence."""
    return bool(_LASTING.search(before) or _IS_ANY.match(after) or (prose.sets_up(before) and _CASE.search(before)))


def taken_anew(sentence: Sentence, scope: Scope, settled: Scope, usage: Usage, place: Place, *, lasting: bool) -> Scope:
    """Without the ranges that the text gave in `settled` to a symbol that the sentence brings in again.

    A directive holds regardless, so there the symbol is only marked. If `lasting`, "for all $x$" does not count.
    """
    if not scope.says_anything or _AS_BEFORE.search(sentence.words):
        return scope
    said: tuple[Scope, set[str]] | None = None
    for before, items, after in sentence.parts():
        if after.lstrip().startswith("-") or (lasting and not may_introduce(before, after)):  # "$L$-smooth"
            continue
        is_any = bool(_FOR_ALL.search(before) or _IS_ANY.match(after))
        is_new = is_any or bool(_LASTING.search(before))
        for key in sorted(_introduced(items)) if is_new or _CASE.search(before) else ():
            alone, reals = said = said or _said(sentence, scope, usage, place)
            new, old = _terms(_about(key, alone)), _terms(_about(key, scope))
            # A case mostly picks a part of the range. Not so if it lies outside, or is "for" a wider range.
            is_wider = bool(new and re.search(r"\bfor\s*$", before)) and follows(new, old)
            if is_new or is_wider or key in reals or exclude_each_other([*old, *new]):
                kind = "integer" if key in alone.integers_in_text else "real" if key in reals else ""
                scope = _anew(key, new, kind, scope, settled, scope if is_any else settled)
    return scope


def _anew(key: str, new: list[Term], kind: str, scope: Scope, settled: Scope, directed: Scope) -> Scope:
    """With only those old ranges that follow from the new. To repeat a part of a range brings in no new symbol."""
    old = [fact for fact in _about(key, scope) if not fact.note or not without([fact], settled.facts)]
    is_integer = key in scope.integers | scope.integers_in_text
    if (new or (kind == "integer" and is_integer)) and repeats(new, _terms(old)):
        old = []
    lost = [fact for fact in old if not follows([fact.meaning.term], new)]
    dropped = [fact for fact in lost if fact.note]
    stays_integer = kind == "integer" or bool(new and not lost and not kind)
    integers = set() if stays_integer else (settled.integers_in_text & scope.integers_in_text & {key}) - scope.integers
    is_directed = any(not fact.note and not without([fact], directed.facts) for fact in lost)
    is_directed |= (key in settled.definitions.values and not new) or (key in directed.integers and kind == "real")
    return replace(
        scope,
        facts=without(scope.facts, dropped),
        integers_in_text=scope.integers_in_text - integers,
        unsure=scope.unsure.union(integers, *(written_in(fact.meaning) for fact in dropped)),
        retaken=scope.retaken | {key} if is_directed else scope.retaken,
    )


def warnings_on(symbols: Set[str], scope: Scope) -> Iterator[str]:
    """Notes that begin with "assumes" are listed with every proof that rests on them."""
    for key in sorted(scope.retaken & symbols):
        if key in {*scope.integers, *scope.definitions.values} or any(not fact.note for fact in _about(key, scope)):
            yield f"assumes the directives on {key} even where the text takes {key} anew; if it is new, rename it"


def _about(key: str, scope: Scope) -> list[Fact]:
    return [fact for fact in scope.facts if key in written_in(fact.meaning)]


def _terms(facts: list[Fact]) -> list[Term]:
    return [fact.meaning.term for fact in facts]


def _introduced(items: Items) -> frozenset[str]:
    r"""The symbols of `x, y`, `x \in A`, `0 < x < y < 1`, `|x| < 1`, `(x, y) \in A` or `f : A \to B`."""
    items = split_at(items, ":")[0]
    sides = split_at(items, *known.RELATIONS)
    inner: list[Items] = [side for side in sides[1:-1] if len(sides) > 3]
    inner += [side[0].inner for side in sides[:-1] or sides if len(side) == 1 and side[0].text == FENCE]
    return subject_keys(items).union(*map(subject_keys, inner))


def _said(sentence: Sentence, scope: Scope, usage: Usage, place: Place) -> tuple[Scope, set[str]]:
    """What the sentence alone supposes, and the symbols that it calls real numbers."""
    alone = replace(scope, facts=(), integers=frozenset(), integers_in_text=frozenset())
    reals: set[str] = set()
    for before, items, after in sentence.parts():
        kind = prose.kind_between(before, after)
        if "real" in kind or spell(items).rstrip(".,").endswith("\\in\\mathbb{R}"):
            reals |= subject_keys(items)
        if prose.is_condition(before) and not re.search(_LIFTS, before):
            alone, _ = under([Condition(tuple(items), kind=kind)], alone, "the text", usage, place)
    return alone, reals
