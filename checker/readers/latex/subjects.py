r"""What a formula is about: a symbol, a sequence as in `a_1, \dots, a_n`, or a function as in `f(x) = 1`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from checker.readers.latex.formula.lowering import symbols_of
from checker.readers.latex.formula.meaning import Meaning, is_quantified, rebuilt
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.formula.symbols import ANY_INDEX, Symbol, is_letter, lone_symbol
from checker.readers.latex.layout.items import BARS, FENCE, NORM, ROUND, Items, after_scripts, spell, split_at
from checker.readers.latex.narrowing import subjects_of
from checker.readers.latex.tex import vocabulary as known
from checker.terms import Term


@dataclass(frozen=True)
class Subject:
    symbol: Symbol
    items: Items  # as written, with the arguments of a function or the bars of a norm
    is_whole: bool = False  # it stands for every member of its sequence

    @property
    def key(self) -> str:
        return self.symbol.key

    @property
    def names(self) -> frozenset[str]:
        """A symbol that has one of these among its own names is meant."""
        if not self.is_whole:
            return frozenset({self.key})
        return frozenset({self.symbol.pattern} if self.symbol.slots else {self.key, self.key + ANY_INDEX})

    def includes(self, key: str) -> bool:
        """For a key or a pattern that a directive names."""
        if not self.is_whole:
            return key == self.key
        head = self.symbol.head
        return key in (self.key, self.symbol.pattern) or key.startswith((head + "_{", head + "^{("))

    def occurs_in(self, fact: Meaning) -> bool:
        return any(self.names & each.names for each in symbols_of(fact)) or self.is_one_of_many(fact)

    def is_one_of_many(self, fact: Meaning) -> bool:
        """What is said of every a_i, or of their sum, is said of a_1 too."""
        if not self.symbol.slots:
            return False
        ranging = [part for _, part in fact.places() if part.term.op == "forall" or _is_opaque(part)]
        return any(self._may_be(each) for part in ranging for each in symbols_of(part))

    def _may_be(self, other: Symbol) -> bool:
        return other.pattern == self.symbol.pattern and any(map(mentions, other.slots))

    def instance(self, fact: Meaning, own: Meaning) -> Term:
        """What a fact on every member or value says of this one, whose meaning is `own`. Only fit for comparing."""
        if not (self.is_whole or is_quantified(fact)):
            return fact.term
        while fact.term.op == "forall":
            fact = fact.parts[0]
        alike = {part.term for _, part in fact.places() if self._is_like(part)}

        def renamed(part: Meaning) -> Meaning:
            return own if part.term in alike else rebuilt(part, list(map(renamed, part.parts)))

        return renamed(fact).term if len(alike) == 1 else fact.term

    def _is_like(self, part: Meaning) -> bool:
        if part.quantity is None:
            return False
        form = next((each for each in (_called, _normed) if each(self.items)), lone_symbol)
        other = form(part.quantity.items)
        return other is not None and other.pattern == self.symbol.pattern


def subjects_in(items: Items, *, is_new: bool) -> list[Subject]:
    r"""Those of `x, y`, `x \in A`, `0 < x < y < 1`, `|x| < 1`, `(x, y) \in A`, `f : A \to B`, `f(x) = 1` or `(a_i)_i`.

    If the text brings it in (`is_new`), a_i stands for its sequence, unless a recurrence gives it.
    """
    items = split_at(items[:-1] if items and items[-1].text in (".", ",") else items, ":")[0]
    sides = split_at(items, *known.RELATIONS)
    is_equation = len(sides) == 2 and items[len(sides[0])].text in ("=", ":=")
    is_count = is_equation and _has_dots(sides[1])  # i = 1, \dots, n brings in no n
    found = {each.key: each for each in _listed(sides[0] if is_count else items)}
    for side in sides[1:-1] if len(sides) > 3 else ():
        found |= {each.key: each for each in _listed(side)}
    if any(spell(side) == "\\dots" for side in sides):  # a_1 < \dots < a_n
        found |= {each.key: _widened(each, True) for side in sides for each in _listed(side) if each.symbol.slots}
    for side in sides[:-1] or sides:
        if symbol := _called(side) or _normed(side):
            found[symbol.key] = Subject(symbol, side)
        elif side and side[0].text == FENCE and after_scripts(side, 1) == len(side):
            is_sequence = not side[0].is_fence(BARS, NORM) and "," not in spell(side[0].inner)
            found |= {each.key: _widened(each, is_sequence) for each in _listed(side[0].inner)}
    if is_equation and sides[1] and sides[1][0].text == FENCE:  # a = (a_1, \dots, a_n)
        heads = {each.symbol.head for each in found.values()}
        found |= {each.key: _widened(each, True) for each in _listed(sides[1][0].inner) if each.symbol.head in heads}
    recurring = {each.pattern for each in symbols_in(sides[1])} if is_equation else set()
    return [
        _widened(each, is_new and _has_running_index(each.symbol) and each.symbol.pattern not in recurring)
        for _, each in sorted(found.items())
    ]


def plain_subjects(items: Items) -> list[Subject]:
    """Every symbol of a formula, each for itself alone."""
    return [Subject(symbol, ()) for symbol in {each.key: each for each in symbols_in(items)}.values()]


def without_dots(items: Items) -> Items:
    r"""`a_1, \dots, a_n > 0` as `a_1, a_n > 0`. The list in `i = 1, \dots, n` stays."""
    first = next((at for at, item in enumerate(items) if item.text == "\\dots"), 0)
    is_listed = first > 1 and any(item.text in ("_", "^") for item in items[first - 2 : first])
    if not is_listed or items[first - 1].text != ",":
        return items
    return [*items[: first - 1], *items[first + 1 :]]


def _listed(items: Items) -> Iterator[Subject]:
    for clause in filter(None, split_at(items, ",", "\\dots")):
        for name in subjects_of(clause):
            if symbol := lone_symbol(name):
                yield _widened(Subject(symbol, name), _has_dots(items))


def _widened(subject: Subject, is_sequence: bool) -> Subject:
    return replace(subject, is_whole=True) if is_sequence and subject.symbol.slots else subject


def _has_dots(items: Items) -> bool:
    return any(item.text == "\\dots" for item in items)


def _has_running_index(symbol: Symbol) -> bool:
    return any(len(slot) == 1 and is_letter(slot[0].text) for slot in symbol.slots)


def _is_opaque(part: Meaning) -> bool:
    return part.quantity is not None and part.quantity.symbol is None


def _normed(items: Items) -> Symbol | None:
    return lone_symbol(items[0].inner) if len(items) == 1 and items[0].is_fence(NORM) else None


def _called(items: Items) -> Symbol | None:
    """The f of `f(x, y)`. With a sum in the brackets it may be a product."""
    if len(items) < 2 or not items[-1].is_fence(ROUND):
        return None
    is_plain = all(len(each) == 1 or lone_symbol(each) for each in split_at(items[-1].inner, ","))
    return lone_symbol(items[:-1]) if is_plain else None
