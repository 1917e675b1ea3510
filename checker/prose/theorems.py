"""The concentration inequalities that a step is said to follow by, each at the step's own terms.

An inequality is offered only if the text has its hypotheses, and these are listed with it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checker.proof.facts import Fact, bound_in
from checker.proof.identity import identity
from checker.proof.premises import Premise, Suggested, facts_of
from checker.prose.deviations import Known, Piece, mean_of, pieces_of, summed, threshold_of, times, vanishes
from checker.prose.offers import read_at
from checker.prose.passages import Mention, Passage
from checker.prose.transitivity import follows
from checker.prose.wordings import Family, family_of
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.layout.items import Unread, lists_in, spell, split_at
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.prose import Site
from checker.terms import (
    ONE,
    OUTCOME,
    ZERO,
    Captured,
    IllSorted,
    Term,
    at_most,
    is_random,
    make,
    num,
    oriented,
    sort_of,
    subterms,
)
from checker.terms.operators import LAWS

_NAMES = {
    "Azuma's inequality": r"azuma",
    "McDiarmid's inequality": r"mc-?diarmid|bounded[ -]differences? inequality",
    "Hoeffding's inequality": r"(?<!azuma-)(?<!azuma--)(?<!azuma\u2013)hoeffding(?!\W?s? lemma|\W+azuma)",
    "Bernstein's inequality": r"bernstein(?! poly)",
    "the Efron-Stein inequality": r"efron\W+stein",
    "Massart's lemma": r"massart\W?s? (?:finite[ -]class )?lemma",
}
_DIFFERENCES = re.compile(
    r"\b(?:(?:chang|replac|differ|mov|alter|affect)[^.]*by (?:at most|no more than)"
    r"|bounded[ -]differences?[a-z ]* with(?: [a-z]+){0,2}) $"
)
_NORM_BOUND = re.compile(r"(?:\\max_.*|\\sup_.*)?\\lVert ?\\?\w+ ?\\rVert(?:_\{?2\}?)?")
_COPY = re.compile(r"\bcop(?:y|ies)\b|resampl|replac")


@dataclass
class _Text:
    """What is known at a step, and which of it an inequality has relied on."""

    site: Site
    passage: Passage
    known: Known
    used: list[Fact] = field(default_factory=list)
    read: list[Premise] = field(default_factory=list)

    def bound(self, term: Term, *relations: str, side: int = 0) -> Term | None:
        found = self.known.bound(term, *relations, side=side)
        self.used += found[:1] if found else ()
        return found[1] if found else None

    def term(self, text: str) -> Term | None:
        with suppress(Unread):
            if found := read_at(self.site, items_of(f"{text} \\ge 0")):
                self.read += found.premises[1:]
                return found.facts[0].body.args[0]
        return None

    def mean(self, term: Term) -> Term:
        law = next((each for _, each in self.known.about(term) if each.args[:1] == (term,) and _is_coin(each)), None)
        if law:
            return law.args[1] if law.args[1:] else ZERO
        return self.bound(make("Mean", term), "==") or make("Mean", term)

    def ends(self, term: Term) -> tuple[Term, Term] | None:
        """Between which it surely lies."""
        for fact, each in self.known.about(term):
            is_bit = each.op == "or" and {it.args for it in each.args} == {(term, ZERO), (term, ONE)}
            if is_bit or (_is_coin(each) and each.args[0] is term):
                self.used.append(fact)
                return -ONE if each.op == "rademacher" else ZERO, ONE
        if term.op == "Ind":
            return ZERO, ONE
        if size := self.bound(make("Abs", term), "<=", "<"):
            return -size, size
        low, high = (self.bound(term, "<=", "<", side=side) for side in (1, 0))
        return (low, high) if low and high else None

    def is_independent(self, piece: Piece) -> bool:
        """Whether each term of the sum has one member of an independent family, and nothing else that is random."""
        randoms = {each for each in subterms(piece.term) if each.name and each.args and each.args[-1].op == "outcome"}
        for fact in (each for each in self.known.facts if each.body.op == "independent_family"):
            member, _, *limits = fact.body.args
            is_same = [*map(identity, limits)] == [*map(identity, piece.scope[1:])]
            if is_same and {(each.name, each.args[0]) for each in randoms} == {(member.name, piece.scope[0])}:
                self.used.append(fact)
                return True
        return False

    def family(self) -> Family | None:
        parts = (side for each in self.passage.mentions for it in lists_in(each.items) for side in split_at(it, "\\in"))
        return next(filter(None, (family_of(each, set()) for each in parts)), None)


@dataclass(frozen=True)
class _Tail:
    """The chance of rising by t above the mean is at most exp(-exponent(t)). So is that of falling."""

    centre: Callable[[Term], Term]
    exponent: Callable[[Term], Term]


def _is_coin(law: Term) -> bool:
    return law.op in ("bernoulli", "rademacher")


def theorems_at(site: Site, mention: Mention, passage: Passage, stated: Sequence[Suggested]) -> Iterator[Suggested]:
    words = f"{mention.before} {mention.after[:80]} {spell(mention.items).lower()}"
    named = [] if mention.in_statement else [name for name, pattern in _NAMES.items() if re.search(pattern, words)]
    facts = [*site.assumed, *facts_of(stated)] if named else []
    for name, link in ((name, oriented(link)) for name in named for link in site.goal.args):
        text = _Text(site, passage, Known(facts))
        with suppress(Captured, IllSorted):
            if link.op in ("<", "<=") and (fact := _instance(name, link, text)) and sort_of(fact):
                needs = [it for each in stated if set(each.facts) & set(text.used) for it in each.premises]
                yield Suggested((Fact(fact),), tuple(dict.fromkeys([Premise("text", name), *needs, *text.read])))


def is_superseded(offer: Suggested, theorems: Sequence[Suggested]) -> bool:
    """Whether it says how random variables are distributed. Beside a theorem that would only hinder the samples."""
    bodies = [each.body for each in offer.facts]
    is_used = OUTCOME in subterms(*bodies) and any(offer.premises[0] in each.premises for each in theorems)
    return is_used or any(is_random(each) or each.op in (*LAWS, "independent_family", "same_law") for each in bodies)


def _instance(name: str, link: Term, text: _Text) -> Term | None:
    if "Massart" in name:
        return _massart(link, text)
    if "Stein" in name:
        return _efron_stein(link, text)
    chances = [[it for it in subterms(side) if it.op == "Prob"] for side in link.args]
    if sum(map(len, chances)) != 1 or (chance := [*chances[0], *chances[1]][0]).variables & bound_in(link):
        return None
    event = oriented(chance.args[0])
    if event.op not in ("<", "<="):
        return None
    # Where the step bounds a probability from below, the tail is the other event.
    low, high = map(text.known.written_out, event.args[::-1] if chances[1] else event.args)
    sides = 2 if high.op == "Abs" else 1
    gap = (high.args[0] if sides == 2 else high) - low
    pieces = list(pieces_of(gap))
    tail = {"H": _hoeffding, "A": _azuma, "B": _bernstein, "M": _mcdiarmid}[name[0]](pieces, text) if pieces else None
    if tail is None or (sides == 2 and not vanishes(mean_of(high.args[0], tail.centre))):
        return None
    t = threshold_of(gap, tail.centre)
    bound = at_most(1 - chance if chances[1] else chance, times(num(sides), make("exp", -tail.exponent(t))))
    plain = [each.body for each in text.known.facts if each.is_plain]
    if not follows([make("<", ZERO, t)], plain):
        return make("or", make("<", t, ZERO), bound)
    text.used += [each for each in text.known.facts if each.is_plain and _is_sign_of(each.body, t)]
    return bound


def _is_sign_of(fact: Term, term: Term) -> bool:
    return bool(fact.variables) and fact.variables <= term.variables and not is_random(fact)


def _by_ranges(centre: Callable[[Term], Term], spread: Term) -> _Tail:
    return _Tail(centre, lambda t: 2 * t**2 / spread)


def _spread(piece: Piece, ends: tuple[Term, Term]) -> Term:
    return summed(times(piece.weight, ends[1] if ends[0] is ZERO else ends[1] - ends[0]) ** 2, piece.scope)


def _hoeffding(pieces: Sequence[Piece], text: _Text) -> _Tail | None:
    piece = pieces[0]
    if pieces[1:] or not piece.scope or not text.is_independent(piece) or not (ends := text.ends(piece.term)):
        return None
    return _by_ranges(text.mean, _spread(piece, ends))


def _azuma(pieces: Sequence[Piece], text: _Text) -> _Tail | None:
    """For a sum of martingale differences, or for a martingale at a later time and at an earlier one."""
    piece = pieces[0]
    if not piece.term.name or len(piece.term.args) != 2 or any(each.term.name != piece.term.name for each in pieces):
        return None
    index = make("int", name="k@the step of a martingale")

    def at(time: Term) -> Term:
        return make(piece.term.op, time, piece.term.args[1], name=piece.term.name)

    laws = [each for each in text.known.about(at(index)) if each[1].op == "==" and each[1].args[0].op == "Mean_given"]
    wanted = ZERO if piece.scope else at(index - 1)
    law = next((it for it, said in laws if (said.args[0].args[0], said.args[1]) == (at(index), wanted)), None)
    if law is None or pieces[1 if piece.scope else 2 :]:
        return None
    text.used.append(law)
    if piece.scope:
        ends = text.ends(piece.term)
        return ends and _by_ranges(lambda _: ZERO, _spread(piece, ends))
    if pieces[1:] and not vanishes(piece.weight + pieces[1].weight):
        return None
    first, last = sorted([*(each.term.args[0] for each in pieces), ZERO][:2], key=lambda each: bool(each.variables))
    start = make("Mean", at(first)) if pieces[1:] else text.bound(at(first), "==")
    ends = text.ends(at(index) - at(index - 1))
    if first.op != "num" or not start or not ends:
        return None
    steps = replace(piece, scope=(index, num(first.value + 1), last))
    return _by_ranges(lambda _: start, _spread(steps, ends))


def _bernstein(pieces: Sequence[Piece], text: _Text) -> _Tail | None:
    piece, x = pieces[0], pieces[0].term
    if pieces[1:] or not piece.scope or piece.scope[0] in piece.weight.variables or not text.is_independent(piece):
        return None
    square, size = text.bound(make("Mean", x**2), "<=", "=="), text.bound(make("Abs", x - make("Mean", x)), "<=")
    if not size and (ends := text.ends(x)):
        is_even = vanishes(ends[0] + ends[1]) and (square or text.mean(x) is ZERO)
        size = ends[1] if is_even or ends[0] is ZERO else ends[1] - ends[0]
    if not size or piece.scope[0] in size.variables:
        return None
    variance = summed(square or text.bound(make("Var", x), "<=", "==") or make("Var", x), piece.scope)
    variance = times(piece.weight**2, text.bound(variance, "<=", "==") or variance)
    reach = times(make("Abs", piece.weight), size)
    return _Tail(text.mean, lambda t: t**2 / (2 * (variance + reach * t / 3)))


def _mcdiarmid(pieces: Sequence[Piece], text: _Text) -> _Tail | None:
    spread = None if pieces[1:] or pieces[0].scope else _squared_differences(text)
    return _by_ranges(text.mean, times(pieces[0].weight ** 2, spread)) if spread else None


def _squared_differences(text: _Text) -> Term | None:
    """Summed over the arguments of a function of independent variables, if the text bounds its differences."""
    sample = text.family()
    for each in text.passage.mentions if sample and re.search(r"independent|i\.?i\.?d", text.passage.words) else ():
        left, *others = split_at(each.items, "\\le")
        is_change = re.fullmatch(r"(\\sup_.*)?\\lvert ?(\\?\w+)\(.*\)-\2\(.*\)\\rvert", spell(left))
        if sample and (_DIFFERENCES.search(each.before) or (is_change and len(others) == 1)):
            items = others[0] if is_change else split_at(each.items, *known.RELATIONS)[0]
            size = own.member if (own := family_of(items, set())) else spell(split_at(items, "\\quad", ",")[0])
            text.read.append(Premise("text", f"the differences are at most {size}"))
            if index := re.search(r"_\{?([ijk])\b", size):
                return text.term(f"\\sum_{{{index[1]} = {sample.low}}}^{{{sample.high}}} ({size})^2")
            return text.term(f"({sample.high}) \\cdot ({size})^2") if sample.low == "1" else None
    return None


def _efron_stein(link: Term, text: _Text) -> Term | None:
    """By the squared changes that the step itself sums, or else by bounded differences."""
    variance = link.args[0]
    if variance.op != "Var" or not re.search(r"independent|i\.?i\.?d", text.passage.words):
        return None
    totals = [
        each for each in subterms(link.args[1]) if each.op in ("Sum", "Mean") and not each.variables & bound_in(link)
    ]
    for total in (each for each in sorted(totals, key=lambda it: -it.size) if {"Sum", "Mean"} <= _operators(each)):
        inner = total.args[0].args[0]
        change = inner.args[0] if inner.op == "**" and inner.args[1] is num(2) else None
        if change and change.op == "-" and variance.args[0] in change.args and "Mean_given" not in _operators(change):
            return at_most(variance, total / 2 if _COPY.search(text.passage.words) else total)
        if variance.args[0] in subterms(change or inner) and (change or inner.op == "Var_given"):
            return at_most(variance, total)
    spread = _squared_differences(text)
    return spread and at_most(variance, spread / 4)


def _operators(term: Term) -> set[str]:
    return {each.op for each in subterms(term)}


def _massart(link: Term, text: _Text) -> Term | None:
    """The reader leaves a maximum over coordinates opaque, so this goes by how the step is written."""
    written = spell(text.site.relation.link.left)
    over = re.search(r"\\(?:max|sup)_\{[^{}]*?\\in ?(\\math[a-z]+\{\w\}|\\?\w+)\}", written)
    divisor = re.findall(r"\\frac\{1\}\{(\w)\}", written)
    if not over or divisor[1:] or written.count("\\frac") != len(divisor) or "rademacher" not in text.passage.words:
        return None
    for each in text.passage.mentions:
        sides = [spell(side) for side in split_at(each.items, "\\le", "=", ":=")]
        is_worded = re.search(r"(norms?|lengths?) (is |are )?(at most|bounded by) $", each.before)
        radii = (
            sides[:1]
            if is_worded
            else [b for a, b in (sides, sides[::-1]) if _NORM_BOUND.fullmatch(a)]
            if len(sides) == 2
            else []
        )
        for radius in radii:
            size = ("2 \\cdot " if "\\lvert" in written else "") + f"|{over[1]}|"
            text.read.append(Premise("text", f"the elements of {over[1]} have norms of at most {radius}"))
            bound = text.term(f"\\frac{{({radius}) \\cdot \\sqrt{{2 \\log({size})}}}}{{{[*divisor, '1'][0]}}}")
            return bound and at_most(link.args[0], bound)
    return None
