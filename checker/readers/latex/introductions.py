"""Symbols that the text takes anew, as in "Now let $x$ be arbitrary". What was said of the old one may not hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from checker.readers.latex import prose
from checker.readers.latex.chains.asides import Condition, has_relation
from checker.readers.latex.evident import exclude_each_other, exclude_integers, follows
from checker.readers.latex.formula.lowering import names_of, written_in
from checker.readers.latex.formula.meaning import Meaning, is_quantified, rebuilt
from checker.readers.latex.formula.symbols import ANY_INDEX, Symbol, lone_symbol
from checker.readers.latex.formula.usage import Place, Usage
from checker.readers.latex.layout.items import Items, Unread, spell, split_at, text_at
from checker.readers.latex.narrowing import repeats, subject_keys, under
from checker.readers.latex.scope import Fact, Scope, without
from checker.readers.latex.subjects import Subject, plain_subjects, subjects_in, without_dots
from checker.terms import Term, conjuncts, make, subterms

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
_CASE = re.compile(
    rf"(\b(for|if|when|whenever|suppose|assume|case|where|with)\b{_NOUNS}( that)?"
    rf"|\b(suppose|assume)\b[a-z\s,]{{0,40}}\bthat)[\s\d:,]*{_LISTED}"
)
_WHERE = re.compile(rf"\b(where|with){_LISTED}")
_ARE_REAL = re.compile(rf"{_OTHERS}(are|be) (now )?(any |arbitrary )?(two )?real(s| numbers)\b")
_SPACES = {r"\\math(bb|bf)\{C\}": "complex", r"\\math(bb|bf)\{R\}\^\{.*\\times": "matrix"}
_IS_FREE = re.compile(
    rf"{_OTHERS}(now )?(is|are|be) (now )?(any|(an )?arbitrary) (two )?(real(-valued)? )?"
    r"(function|sequence|vector|random variable)s?( of (reals|real numbers))?\s*($|[.;:§])"
)
_CALLED_BEFORE = re.compile(rf"\b(?:an?|any|all|every|each|two)\b({_NOUNS}){_LISTED}")
_CALLED_AFTER = re.compile(rf"{_OTHERS}(?:now )?(?:is|are|be|denotes?)\b(?P<nouns>{_NOUNS})")
# "$x$ as above" and "such an $x$" speak of the old symbol. "As in the second case" may speak of any other.
_RESULT = r"(statement|lemma|theorem|proposition|corollary|claim|hypothes[ie]s|assumptions?)"
_IS_OLD = re.compile(
    rf"{_OTHERS}((is|are|be) )?((defined|given|chosen) )?as "
    rf"(?P<where>above|before|stated|in the {_RESULT}( of the {_RESULT})?)\b"
    r"(?![\s,(]*(of|in|but|except|without|only|save)\b)"
)
_IS_PREFIX = re.compile(r"\s*-([a-z]|,? (and|or) ¤\s*-[a-z])")  # "$L$-smooth", which is no dash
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
    subject: Subject
    own: Meaning | None  # of the subject, under no `let`
    ranges: Sequence[Term]  # what its sentence supposes of it
    kind: str  # "integer", "real" or ""
    is_any: bool  # it is called arbitrary
    is_lifted: bool  # as in "we drop the assumption on $x$" and "let $f$ be any function"
    definition: Sequence[Term]  # what a `let` says of it, as an equation, then the facts on its value

    def terms(self, facts: Iterable[Fact]) -> list[Term]:
        return [self.subject.instance(fact.meaning, self.own) if self.own else fact.meaning.term for fact in facts]

    def clashes(self, facts: Iterable[Fact]) -> bool:
        """Each member of a sequence is tried alone, as two of them may well differ."""
        groups = [[fact] for fact in facts] if self.subject.is_whole else [list(facts)]
        old = (self.terms(group) for group in groups or [[]])
        return bool(self.ranges) and any(exclude_each_other([*each, *self.definition, *self.ranges]) for each in old)

    def among(self, keys: Iterable[str]) -> frozenset[str]:
        return frozenset(filter(self.subject.includes, keys))

    def redefined(self, scope: Scope, earlier: Scope) -> frozenset[str]:
        """What an earlier `let` defines, unless the sentence says just the same."""
        is_restated = bool(self.definition) and follows(self.definition[:1], self.ranges)
        return frozenset() if is_restated else self.among(scope.defined & earlier.defined)


def may_introduce(before: str, after: str) -> bool:
    """Whether a formula between these words may bring in a symbol for more than its own sentence."""
    return bool(_LASTING.search(before) or _IS_ANY.match(after) or (prose.sets_up(before) and _CASE.search(before)))


def taken_anew(sentence: Sentence, scope: Scope, settled: Scope, usage: Usage, place: Place, *, lasting: bool) -> Scope:
    """Without the ranges that `settled` has for a symbol that the sentence brings in again.

    If `lasting`, only what outlives the sentence counts, so "for all $x$" does not.
    """
    if not scope.says_anything:
        return scope
    for before, items, after in sentence.parts():
        if lasting and not may_introduce(before, after):
            continue
        is_old = _is_old(before, items, after)
        if is_old and not has_relation(items):
            continue
        has_forall = text_at(items, 0) == "\\forall"
        is_any = not is_old and (has_forall or bool(_FOR_ALL.search(before) or _IS_ANY.match(after)))
        binds = _FOR.search(before) and (has_relation(items) or "some" in before[-12:])
        binds = binds or (_WHERE.search(before) and _redefines(items, scope))
        is_new = is_any or (not is_old and bool(_LASTING.search(before) or binds))
        if not (is_new or is_old or _CASE.search(before)):
            continue
        is_lifted = bool(re.search(_LIFTS, before) or (_IS_FREE.match(after) and not has_relation(items)))
        nouns = _nouns(before, after) if is_new else ""
        subjects = _subjects(items[has_forall:], nouns, scope, is_new=is_new, is_any=is_any)
        # "Suppose $x + y < 0$" brings in nothing, yet may contradict what is known.
        others = [] if subjects or not has_relation(items) else plain_subjects(items)
        if not (subjects or others):
            continue
        bare = scope.without_values({each.key for each in subjects})
        alone, reals = _said(sentence, bare, usage, place)
        for subject in (*subjects, *others):
            key = subject.key
            kind = "integer" if key in alone.integers_in_text else "real" if key in reals and not is_old else ""
            own, definition = _defined(subject, scope, usage, place) if subjects else (None, [])
            ranges = [fact.meaning.term for fact in _about(replace(subject, is_whole=False), alone)]
            if own and key in scope.integers | scope.integers_in_text and exclude_integers(own.term, ranges):
                kind = "real"
            taken = _Introduction(subject, own, ranges, kind, is_any, is_lifted, definition)
            # A case mostly picks a part of the range. Not so if it lies outside.
            clashes = taken.clashes(_about(subject, scope))
            if clashes or (subjects and (is_new or kind == "real")):
                scope = _without_text(taken, scope, settled)
                scope = _without_directives(taken, scope, settled) if lasting else scope
                if any(not fact.note for fact in without(_about(subject, scope), settled.facts)):  # it has its `assume`
                    scope = replace(scope, released=scope.released - subject.names)
                is_unsettled = is_any or (clashes and taken.clashes(_about(subject, scope)))
                scope = _marked(taken, scope, scope if is_unsettled else settled)
            if _is_recast(subject.symbol, nouns + _space(items), scope) and settled.names(subject.symbol):
                scope = replace(scope, recast=scope.recast | subject.names)
    return scope


def _is_old(before: str, items: Items, after: str) -> bool:
    """Whether the words point back. With a range, "as before" may mean only that the argument is the same."""
    points_back = _IS_OLD.match(after)
    if has_relation(items):
        return bool(_SUCH.search(before) or (points_back and points_back["where"].startswith("in the")))
    is_rewritten = re.search(r"\bwrite\s*$", before) and re.match(r"\s*as\b", after)
    return bool(points_back or is_rewritten or _IS_PREFIX.match(after) or _SUCH.search(before))


def _redefines(items: Items, scope: Scope) -> bool:
    sides = split_at(items, "=", ":=")
    return len(sides) == 2 and (symbol := lone_symbol(sides[0])) is not None and symbol.key in scope.defined


def _space(items: Items) -> str:
    r"""The noun that `z \in \mathbb{C}` stands for."""
    _, _, space = spell(items).partition("\\in")
    return "".join(f" {noun}" for pattern, noun in _SPACES.items() if re.match(pattern, space))


def _nouns(before: str, after: str) -> str:
    """What the words call a formula, such as "random vector"."""
    first, second = _CALLED_BEFORE.search(before), _CALLED_AFTER.match(after)
    return (first[1] if first else "") + (second["nouns"] if second else "")


def _subjects(items: Items, nouns: str, scope: Scope, *, is_new: bool, is_any: bool) -> list[Subject]:
    """A new vector or sequence has new members. "Consider $f(x)$" brings in no f."""
    has_members = bool(re.search(r"sequence|vector|tuple|family|matri", nouns) or "\\mathbb{R}^" in spell(items))
    if (bare := lone_symbol(items)) and not re.search("real|number|integer|constant", nouns):  # "Fix $a$"
        ranging = [fact.meaning for fact in scope.facts if is_quantified(fact.meaning)]
        has_members |= bare.key not in scope.scalars and any(bare.key + ANY_INDEX in names_of(each) for each in ranging)
    return [
        replace(each, is_whole=True) if is_new and not each.symbol.slots and has_members else each
        for each in subjects_in(items, is_new=is_new)
        if is_any or has_relation(items) or "function" in nouns or lone_symbol(each.items)
    ]


def _is_recast(symbol: Symbol, nouns: str, scope: Scope) -> bool:
    is_vector = symbol.is_among(scope.vectors)
    return bool(
        (re.search(r"\brandom\b", nouns) and scope.randoms and not symbol.is_among(scope.randoms))
        or (re.search(r"\bvectors?$", nouns) and symbol.is_among(scope.scalars) and not is_vector)
        or (re.search(r"\bcomplex\b|\bmatri(x|ces)$", nouns) and (is_vector or symbol.is_among(scope.scalars)))
    )


def _defined(subject: Subject, scope: Scope, usage: Usage, place: Place) -> tuple[Meaning | None, list[Term]]:
    """The subject as a new thing, and what a `let` of it would say of that."""
    try:
        own = scope.without_values({subject.key}).read(subject.items, usage, place)
        value = scope.read(subject.items, usage, place) if subject.key in scope.defined else own
    except Unread:
        return None, []
    if value.term is own.term:
        return own, []
    tied = [fact.meaning.term for fact in scope.facts if written_in(fact.meaning) & written_in(value)]
    return own, [make("==", own.term, value.term), *tied]


def _lost(taken: _Introduction, old: list[Fact], scope: Scope) -> list[Fact]:
    """The old ranges that do not follow from the new. To repeat a part of a range brings in no new symbol."""
    is_integer = taken.kind == "integer" and taken.subject.key in scope.integers | scope.integers_in_text
    terms = taken.terms(old)
    if (taken.ranges or is_integer) and not taken.is_any and repeats(taken.ranges, terms):
        return []
    return [fact for fact, term in zip(old, terms, strict=True) if not follows([term], taken.ranges)]


def _without_text(taken: _Introduction, scope: Scope, settled: Scope) -> Scope:
    lost = _lost(taken, _kept(taken.subject, scope, settled), scope)
    stays_integer = taken.kind == "integer" or bool(taken.ranges and not lost and not taken.kind)
    integers = taken.among((settled.integers_in_text & scope.integers_in_text) - scope.integers)
    if integers and not stays_integer:
        scope = _released(taken, [], replace(scope, integers_in_text=scope.integers_in_text - integers))
    return _released(taken, dropped, scope) if (dropped := [fact for fact in lost if fact.note]) else scope


def _without_directives(taken: _Introduction, scope: Scope, settled: Scope) -> Scope:
    """A directive may be the author's account of these very words, so it yields only to a plainly different range."""
    old = _kept(taken.subject, scope, settled)
    defined = taken.redefined(scope, settled)
    parts = [part for each in taken.ranges for part in conjuncts(each)]
    facts = [*taken.terms(old), *(taken.definition if defined else ())]
    is_free = not parts and (taken.kind == "real" or taken.is_lifted)
    is_wider = any(follows([part], facts) and not repeats([part], facts) for part in parts)
    if is_free or is_wider or taken.clashes(old):
        if lost := [fact for fact in _lost(taken, old, scope) if not fact.note]:
            scope = _released(taken, lost, scope)
        if defined:
            scope = _released(taken, [], _undefined(taken, defined, scope, settled), defined)
    if taken.kind == "real" and (integers := taken.among(settled.integers & scope.integers)):
        scope = _released(taken, [], replace(scope, integers=scope.integers - integers), integers)
    return scope


def _undefined(taken: _Introduction, keys: frozenset[str], scope: Scope, settled: Scope) -> Scope:
    """Without these `let`s. An `assume` just before the words was read under them, yet is meant of the new symbol."""
    values, formulas = scope.definitions.values, scope.definitions.formulas
    bodies = [values[key] if key in values else formulas[key].body for key in keys]
    value = values.get(taken.subject.key) if lone_symbol(taken.subject.items) else None

    def restored(part: Meaning) -> Meaning:
        return taken.own if taken.own and part is value else rebuilt(part, list(map(restored, part.parts)))

    def is_stale(fact: Fact) -> bool:
        return any(part.where and part.where is body.where for _, part in fact.meaning.places() for body in bodies)

    fresh = list(filter(is_stale, without(scope.facts, settled.facts)))
    mended = [replace(fact, meaning=restored(fact.meaning)) for fact in fresh]
    facts = (*without(scope.facts, fresh), *(fact for fact in mended if not is_stale(fact)))
    return replace(scope.without_values(keys), facts=facts)


def _released(taken: _Introduction, dropped: list[Fact], scope: Scope, keys: Iterable[str] = ()) -> Scope:
    released = _reach(taken.subject, dropped).union(keys)
    unsure = scope.unsure.union(released, *(names_of(fact.meaning) for fact in dropped))
    return replace(scope, facts=without(scope.facts, dropped), unsure=unsure, released=scope.released | released)


def _marked(taken: _Introduction, scope: Scope, earlier: Scope) -> Scope:
    """With the subject in `retaken`, if a directive of `earlier` says more of it than the sentence does."""
    subject = taken.subject
    lost = [fact for fact in _lost(taken, _kept(subject, scope, earlier), scope) if not fact.note]
    says_more = bool(lost or taken.redefined(scope, earlier))
    says_more |= taken.kind == "real" and bool(taken.among(earlier.integers & scope.integers))
    return replace(scope, retaken=scope.retaken | _reach(subject, lost)) if says_more else scope


def _reach(subject: Subject, lost: list[Fact]) -> frozenset[str]:
    """The names of what is touched: a new a_1 puts in doubt all that was said of every a_i."""
    is_member = any(subject.is_one_of_many(fact.meaning) for fact in lost)
    return subject.names | {subject.symbol.pattern} if is_member else subject.names


def notes_on(symbols: Iterable[Symbol], scope: Scope) -> Iterator[str]:
    """Those that begin with "assumes" are listed with every proof that rests on them."""
    marked = scope.retaken | scope.released | scope.recast
    for key, symbol in sorted({each.key: each for each in symbols if each.names & marked}.items() if marked else ()):
        subject = Subject(symbol, (), is_whole=key not in scope.retaken)
        is_directed = any(not fact.note for fact in _about(subject, scope))
        is_directed |= any(map(subject.includes, scope.integers | scope.defined))
        if symbol.names & scope.recast or (symbol.names & scope.retaken and is_directed):
            yield f"assumes the directives on {key} even where the text takes {key} anew; if it is new, rename it"
        elif symbol.names & scope.released:
            yield f"the text takes {key} anew, so its earlier range is set aside; `assume` what holds of it now"


def _kept(subject: Subject, scope: Scope, earlier: Scope) -> list[Fact]:
    """The facts on a subject that held earlier too."""
    origins = {fact.origin for fact in earlier.facts}
    return [fact for fact in _about(subject, scope) if fact.origin in origins]


def _about(subject: Subject, scope: Scope) -> list[Fact]:
    return [fact for fact in scope.facts if subject.occurs_in(fact.meaning) and not _binds(fact, subject.key)]


def _binds(fact: Fact, key: str) -> bool:
    """What is assumed for every i says nothing of an i that the text picks."""
    return any(part.op == "forall" and part.args[1].name == key for part in subterms(fact.meaning.term))


def _said(sentence: Sentence, scope: Scope, usage: Usage, place: Place) -> tuple[Scope, set[str]]:
    """What the sentence alone supposes, and the symbols that it calls real numbers."""
    alone = replace(scope, facts=(), integers=frozenset(), integers_in_text=frozenset())
    reals: set[str] = set()
    for before, written, after in sentence.parts():
        items, kind = without_dots(written), prose.kind_between(before, after)
        is_listed = _ARE_REAL.match(after) and not has_relation(items)
        if "real" in kind or is_listed or spell(items).rstrip(".,").endswith("\\in\\mathbb{R}"):
            reals |= subject_keys(items)
        if (prose.is_condition(before) or _FOR.search(before)) and not re.search(_LIFTS, before):
            alone, _ = under([Condition(tuple(items), kind=kind)], alone, "the text", usage, place)
    return alone, reals
