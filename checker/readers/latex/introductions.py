"""Symbols that the text takes anew, as in "Now let $x$ be arbitrary". What was said of the old one may not hold."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from checker.readers.latex import prose
from checker.readers.latex import vocabulary as known
from checker.readers.latex.asides import Condition, has_relation
from checker.readers.latex.evident import exclude_each_other, follows
from checker.readers.latex.items import FENCE, Items, spell, split_at, text_at
from checker.readers.latex.lowering import written_in
from checker.readers.latex.narrowing import repeats, subject_keys, under
from checker.readers.latex.scope import Fact, Scope, without
from checker.readers.latex.usage import Place, Usage
from checker.terms import Term, conjuncts, subterms

_LISTED = r"(?:\s*¤\s*(?:,|,?\s*and))*\s*$"
_NOUNS = r"(?:[\s,]+(?!(?:of|in|on|to|at|that|with|from|as|we|is|are|be|and|then)\b)[a-z-]+){0,5}"
_LIFTS = r"\b(drop\w*|remov\w+|without(?! loss)|no longer|not)\b[a-z\s]{0,20}(assum|requir|condition|restrict|hypothes)"
_LASTING = re.compile(
    r"\b(let(ting)?(?! us\b)|fix(ing)?|tak(e|ing)|choos(e|ing)|pick(ing)?|consider|given|denote|define|set(ting)?|put"
    r"|write|arbitrary|general|exists?|there (is|are)|case of"
    rf"|(assum|suppos)\w+ (only|merely|just|instead)( that)?|(conversely|instead),? (assume|suppose)( that)?)\b"
    rf"{_NOUNS}{_LISTED}|\b(from (now|here) on|henceforth),?{_LISTED}"
    rf"|\b(let(?! us\b)|fix|take|choose|pick)\b[^.]*(,|\band)\s*$|{_LIFTS}[a-z\s]{{0,16}}$"
)
_FOR_ALL = re.compile(rf"\b(any|all|every|each|arbitrary|general|reals?|negative)\b{_NOUNS}{_LISTED}")
_OTHERS = r"(\s*(,|,?\s*and)\s*¤)*\s*"
_IS_ANY = re.compile(
    rf"{_OTHERS}(now |here )?(((is|are|be) (now )?(an? )?)?(any|arbitrary|unrestricted)\b"
    r"|(denotes?|stands? for|ranges? over|(may|can) (now )?(be|take|have))\b)"
)
_FOR = re.compile(rf"\bfor( some)?{_LISTED}")
_CASE = re.compile(rf"\b(for|if|when|whenever|suppose|assume|case)\b{_NOUNS}( that)?[\s\d:,]*{_LISTED}")
# "$x$ as above", "$L$-smooth" and "such an $x$" speak of the old symbol.
_IS_OLD = re.compile(rf"{_OTHERS}((is|are|be) )?((defined|given|chosen) )?as (in the|above|before|stated)\b|\s*-")
_SUCH = re.compile(rf"\b(such( an?)?|this|these|the same){_LISTED}")
_REACH = 120  # characters on each side of a formula


@dataclass(frozen=True)
class Sentence:
    words: str  # in lower case, with a ¤ for each formula
    formulas: Sequence[Items]

    def parts(self) -> Iterator[tuple[str, Items, str]]:
        for mark, items in zip(re.finditer("¤", self.words), self.formulas, strict=True):
            yield self.words[: mark.start()][-_REACH:], items, self.words[mark.end() :][:_REACH]


@dataclass(frozen=True)
class _Introduction:
    key: str
    ranges: Sequence[Term]  # what its sentence supposes of it
    kind: str  # "integer", "real" or ""
    is_any: bool  # it is called arbitrary
    is_lifted: bool  # as in "we drop the assumption on $x$"


def may_introduce(before: str, after: str) -> bool:
    """Whether a formula between these words may bring in a symbol for more than its own sentence."""
    return bool(_LASTING.search(before) or _IS_ANY.match(after) or (prose.sets_up(before) and _CASE.search(before)))


def taken_anew(sentence: Sentence, scope: Scope, settled: Scope, usage: Usage, place: Place, *, lasting: bool) -> Scope:
    """Without the ranges that `settled` has for a symbol that the sentence brings in again.

    If `lasting`, only what outlives the sentence counts, so "for all $x$" does not.
    """
    if not scope.says_anything:
        return scope
    said: tuple[Scope, set[str]] | None = None
    for before, items, after in sentence.parts():
        is_rewritten = re.search(r"\bwrite\s*$", before) and re.match(r"\s*as\b", after)
        is_old = is_rewritten or _IS_OLD.match(after) or _SUCH.search(before)
        if is_old or (lasting and not may_introduce(before, after)):
            continue
        is_quantified = text_at(items, 0) == "\\forall"
        is_any = is_quantified or bool(_FOR_ALL.search(before) or _IS_ANY.match(after))
        binds = _FOR.search(before) and (has_relation(items) or "some" in before[-12:])
        is_new = is_any or bool(_LASTING.search(before) or binds)
        for key in sorted(_introduced(items[is_quantified:])) if is_new or _CASE.search(before) else ():
            alone, reals = said = said or _said(sentence, scope, usage, place)
            new = _terms(_about(key, alone))
            # A case mostly picks a part of the range. Not so if it lies outside.
            if is_new or key in reals or exclude_each_other([*_terms(_about(key, scope)), *new]):
                kind = "integer" if key in alone.integers_in_text else "real" if key in reals else ""
                taken = _Introduction(key, new, kind, is_any, bool(re.search(_LIFTS, before)))
                scope = _without_text(taken, scope, settled)
                scope = _without_directives(taken, scope, settled) if lasting else scope
                if any(not fact.note for fact in without(_about(key, scope), settled.facts)):  # it has its `assume`
                    scope = replace(scope, released=scope.released - {key})
                scope = _marked(taken, scope, scope if is_any else settled)
    return scope


def _lost(taken: _Introduction, old: list[Fact], scope: Scope) -> list[Fact]:
    """The old ranges that do not follow from the new. To repeat a part of a range brings in no new symbol."""
    is_integer = taken.kind == "integer" and taken.key in scope.integers | scope.integers_in_text
    if (taken.ranges or is_integer) and not taken.is_any and repeats(taken.ranges, _terms(old)):
        return []
    return [fact for fact in old if not follows([fact.meaning.term], taken.ranges)]


def _without_text(taken: _Introduction, scope: Scope, settled: Scope) -> Scope:
    lost = _lost(taken, _kept(taken.key, scope, settled), scope)
    stays_integer = taken.kind == "integer" or bool(taken.ranges and not lost and not taken.kind)
    is_integer = taken.key in (settled.integers_in_text & scope.integers_in_text) - scope.integers
    if is_integer and not stays_integer:
        scope = _released(taken.key, [], replace(scope, integers_in_text=scope.integers_in_text - {taken.key}))
    return _released(taken.key, dropped, scope) if (dropped := [fact for fact in lost if fact.note]) else scope


def _without_directives(taken: _Introduction, scope: Scope, settled: Scope) -> Scope:
    """A directive may be the author's account of these very words, so it yields only to a plainly different range."""
    key, old = taken.key, _kept(taken.key, scope, settled)
    parts, facts = [part for each in taken.ranges for part in conjuncts(each)], _terms(old)
    is_free = not parts and (taken.kind == "real" or taken.is_lifted)
    is_wider = any(follows([part], facts) and not repeats([part], facts) for part in parts)
    lost = [fact for fact in _lost(taken, old, scope) if not fact.note]
    if lost and (is_free or is_wider or exclude_each_other([*facts, *parts])):
        scope = _released(key, lost, scope)
    if taken.kind == "real" and key in settled.integers & scope.integers:
        scope = _released(key, [], replace(scope, integers=scope.integers - {key}))
    if is_free and key in settled.definitions.values.keys() & scope.definitions.values.keys():
        scope = _released(key, [], scope.without_values({key}))
    return scope


def _released(key: str, dropped: list[Fact], scope: Scope) -> Scope:
    unsure = scope.unsure.union({key}, *(written_in(fact.meaning) for fact in dropped))
    return replace(scope, facts=without(scope.facts, dropped), unsure=unsure, released=scope.released | {key})


def _marked(taken: _Introduction, scope: Scope, earlier: Scope) -> Scope:
    """With the symbol in `retaken`, if a directive of `earlier` says more of it than the sentence does."""
    key = taken.key
    says_more = any(not fact.note for fact in _lost(taken, _kept(key, scope, earlier), scope))
    says_more |= key in earlier.definitions.values and key in scope.definitions.values and taken.is_any
    says_more |= key in earlier.integers & scope.integers and taken.kind == "real"
    return replace(scope, retaken=scope.retaken | {key}) if says_more else scope


def notes_on(symbols: Set[str], scope: Scope) -> Iterator[str]:
    """Those that begin with "assumes" are listed with every proof that rests on them."""
    for key in sorted(symbols & (scope.retaken | scope.released)):
        is_directed = any(not fact.note for fact in _about(key, scope))
        if key in scope.retaken and (is_directed or key in {*scope.integers, *scope.definitions.values}):
            yield f"assumes the directives on {key} even where the text takes {key} anew; if it is new, rename it"
        elif key in scope.released:
            yield f"the text takes {key} anew, so its earlier range is set aside; `assume` what holds of it now"


def _kept(key: str, scope: Scope, earlier: Scope) -> list[Fact]:
    """The facts on a symbol that held earlier too."""
    origins = {fact.origin for fact in earlier.facts}
    return [fact for fact in _about(key, scope) if fact.origin in origins]


def _about(key: str, scope: Scope) -> list[Fact]:
    return [fact for fact in scope.facts if key in written_in(fact.meaning) and not _binds(fact, key)]


def _binds(fact: Fact, key: str) -> bool:
    """What is assumed for every i says nothing of an i that the text picks."""
    return any(part.op == "forall" and part.args[1].name == key for part in subterms(fact.meaning.term))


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
        if (prose.is_condition(before) or _FOR.search(before)) and not re.search(_LIFTS, before):
            alone, _ = under([Condition(tuple(items), kind=kind)], alone, "the text", usage, place)
    return alone, reals
