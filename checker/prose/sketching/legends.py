"""What the sentences around a formula say of its symbols, gathered for a spot check."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from checker.prose.clues import Guesses
from checker.prose.passages import Mention
from checker.prose.roles import cue_of
from checker.prose.sketching.grammar import Custom, sketch_of
from checker.prose.statements import Said
from checker.readers.latex.formula.context import IDENTITIES
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, is_letter, letter, lone_symbol, read_symbol
from checker.readers.latex.layout.items import FENCE, Items, Unread, spell, split_at
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.terms.quantifiers import split_quantifiers
from checker.readers.latex.tex import vocabulary as known
from checker.results.sketch import (
    ANY_COUNT,
    Comparison,
    Definition,
    Key,
    Legend,
    Shape,
    Sketch,
    free_in,
    names_in,
    number,
    parts_of,
    symbol,
)

_COUNTERS = frozenset({*"ijklmnNT", "\\ell"})
_SPACE = re.compile(r"\\math(?:bb|bf)\{R\}\^\{?([A-Za-z]|\d)(?:\\times ?([A-Za-z]|\d))?\}?")
_LISTED = r"(?:¤(?:,| and|, and) )*"
_FILLER = r"(?:(?!of\b|with\b|in\b|for\b|and\b|on\b)[¤a-z-]+,? ){0,5}"
_REARRANGED = re.compile(
    r"\b(multipl|divid|rearrang|solv(e|ing) (\w+ )?for|subtract|add(ing)? .* both sides|isolat|equivalently)[^§]*$"
)
_LAWFUL = r"(?:even|odd|periodic|linear|homogeneous|invariant|eigen\w+|ortho\w+|unitary)(?: functions?| maps?)?"
_MOST_DEFINED = 8


def _is_called(mention: Mention, noun: str) -> bool:
    """As in "the matrices ¤ and ¤" and "let ¤ be a real matrix"."""
    after = rf"(?:(?:,| and|, and) ¤)* (?:be|is|are|denotes?|an?) (?:sequences? of )?{_FILLER}(?:{noun})\b"
    return bool(re.search(rf"\b(?:{noun}) {_LISTED}$", mention.before) or re.match(after, mention.after))


def _subjects(mention: Mention) -> list[Symbol]:
    listed = split_at(split_at(mention.items, *known.RELATIONS)[0], ",")
    return [] if mention.is_display else [own for each in listed if (own := lone_symbol(each))]


def _body(said: Said) -> Items:
    """Without its "for"."""
    return said.items if said.relation else split_quantifiers(said.items)[0]


def _key(own: Symbol) -> Key:
    return own.head, len(own.slots)


@dataclass(frozen=True)
class Surrounding:
    """The text near one relation. Its mentions and statements come nearest first."""

    relation: Relation
    mention: Mention
    goal: Comparison
    mentions: Sequence[Mention]
    statements: Sequence[Said]
    custom: Custom
    guesses: Guesses

    def legend(self) -> Legend:
        names = names_in(*self._sketches)
        elsewhere = {_key(own) for it in self.mentions if it is not self.mention for own in symbols_in(it.items)}
        shapes, guessed = self._shapes()
        return Legend(
            self._definitions,
            self._arguments(),
            self._variable,
            dict(self._pins()),
            {name: ends for name in sorted(names) if (ends := self._bounds(name)) != (-math.inf, math.inf)},
            tuple(it for said, it in self._stated if it.sign[0] in "<>" and self._is_condition(said, it)),
            shapes,
            guessed,
            dict(self._forms()),
            dict(self._diagonals()),
            {
                spell(it.items[:1]): 1 if it.verb == "convex" else -1
                for it in self.statements
                if it.verb in ("convex", "concave")
            },
            dict(self._smoothness()),
            tuple(sorted(self._integers())),
            tuple(sorted(self._randoms())),
            tuple(sorted(self._reals() & names)),
            tuple(sorted(names - {name for name, _ in elsewhere})),
            tuple(sorted(each for each in elsewhere if each[0] in names)),
            tuple(sorted(self._tied())),
            tuple(sorted(self._special())),
            self._tending(),
            self._source,
        )

    @cached_property
    def _symbols(self) -> list[Symbol]:
        names = {each.name for each in parts_of(*self._sketches)}
        found = {own.key: own for it in self.mentions for own in symbols_in(it.items) if own.head in names}
        return list(found.values())

    @property
    def _sketches(self) -> list[Sketch]:
        return [self.goal.left, self.goal.right, *(each.value for each in self._definitions.values())]

    def _read(self, items: Items) -> Sketch | None:
        with suppress(Unread):
            return sketch_of(items, self.custom)
        return None

    @cached_property
    def _stated(self) -> list[tuple[Said, Comparison]]:
        return [(said, each) for said in self.statements if said.verb == "assume" for each in self._comparisons(said)]

    def _comparisons(self, said: Said) -> Iterator[Comparison]:
        items = _body(said)
        signs = ["=" if it.text in known.DEFINITIONS else it.text for it in items if it.text in known.RELATIONS]
        sides = [split_at(side, ",") for side in split_at(items, *known.RELATIONS)]
        for at, sign in enumerate(signs):
            lefts, rights = ([*filter(None, map(self._read, side))] for side in sides[at : at + 2])
            last = sides[at + 1][0]
            if sign == "\\in" and len(last) == 1 and last[0].text == FENCE and last[0].word[0] in "([":
                ends = [self._read(each) for each in split_at(last[0].inner, ",")]
                pairs = zip((">", "<"), ends, strict=True) if len(ends) == 2 else ()
                yield from (Comparison(left, order, end) for order, end in pairs if end for left in lefts)
            elif sign in known.COMPARISONS and (sign != "=" or len(lefts) == len(rights) == 1):
                order = {"\\le": "<=", "\\ge": ">=", "\\ne": "!="}.get(sign, sign)
                yield from (Comparison(left, order, right) for left in lefts for right in rights)

    @cached_property
    def _definitions(self) -> dict[Key, Definition]:
        """Of the symbols that the relation has, and of those that these bring in."""
        candidates: dict[Key, Definition] = {}
        latest: dict[str, Said] = {}  # even one that cannot be read ends an earlier definition
        for said in self.statements:
            left, *others = split_at(_body(said), "=", *known.DEFINITIONS)
            if (
                others
                and re.fullmatch(r"[^()+]+(\((\\?[A-Za-z]+,?)+\))?", spell(left))
                and (own := read_symbol(left, 0))
            ):
                is_general = all(is_letter(spell(each)) for each in own.symbol.slots) and not own.power
                if is_general and (own.end == len(left) or left[own.end].text == FENCE):
                    latest.setdefault(own.symbol.pattern, said)
        for said, each in (it for it in self._stated if it[1].sign == "=" and it[0] in latest.values()):
            head, *parameters = each.left.args if each.left.op == "call" else (each.left,)
            is_general = all(it.op == "symbol" and not it.args for it in (*head.args, *parameters))
            is_case = said.kind == "condition" and said.mention.sentence != self.mention.sentence
            is_far = not said.mention.in_statement and self.mention.sentence - said.mention.sentence > 1
            is_posed = (
                is_far and all(head.name in names_in(it) for it in (self.goal.left, self.goal.right)) and not parameters
            )
            if (
                head.op == "symbol"
                and is_general
                and head.name not in names_in(each.right)
                and not is_case
                and not is_posed
            ):
                candidates.setdefault(head.key, Definition(head.args, tuple(parameters), each.right))
        for whole in (each for each in parts_of(self.goal.left, self.goal.right) if each.op == "sum"):
            i, low, high = whole.args[1:]
            for member in (it for it in free_in(whole.args[0]) if it.args == (i,) and low == number(1)):
                mean = Sketch("/", (Sketch("sum", (member, i, low, high)), high))
                candidates.setdefault((f"\\bar{{{member.name}}}", 0), Definition((), (), mean))
        found: dict[Key, Definition] = {}
        pending = [self.goal.left, self.goal.right]
        for sketch in pending:
            for key in (it.key for it in parts_of(sketch) if it.op == "symbol"):
                users = {name for (name, _), each in found.items() if key[0] in names_in(each.value)}
                is_new = key in candidates and key not in found and users.isdisjoint(names_in(candidates[key].value))
                if is_new and len(found) < _MOST_DEFINED:
                    found[key] = candidates[key]
                    pending.append(candidates[key].value)
        return found

    def _arguments(self) -> dict[str, tuple[Sketch, ...]]:
        """Those that a function is given elsewhere, or else the variables in which it is differentiated."""
        found = {key[0]: each.parameters for key, each in self._definitions.items() if each.parameters}
        parts = list(parts_of(*self._sketches))
        for head, *arguments in (each.args for each in parts if each.op == "call"):
            if all(it.op == "symbol" for it in arguments):
                found.setdefault(next(free_in(head), head).name, tuple(arguments))
        for body, x in (each.args for each in parts if each.op == "derivative"):
            if body.op == "symbol" and body.key not in self._definitions and x not in found.get(body.name, ()):
                found[body.name] = (*found.get(body.name, ()), x)
        for name in self._primed - {key[0] for key in self._definitions}:
            found.setdefault(name, (symbol(self._variable),))
        return found

    @cached_property
    def _primed(self) -> set[str]:
        return {each.args[0].name for each in parts_of(*self._sketches) if each.op == "prime" and each.args[0].name}

    @cached_property
    def _variable(self) -> str:
        """In which a prime differentiates, where it has no argument."""
        definitions = (it for (name, _), it in self._definitions.items() if name in self._primed)
        given = [each.parameters[0].name for each in definitions if each.parameters]
        letters = names_in(*self._sketches) - self._primed
        return next((each for each in (*given, "x", "t") if each in letters or each in given), "the variable")

    def _pins(self) -> Iterator[tuple[str, tuple[Sketch, Sketch]]]:
        for _, each in reversed(self._stated):
            is_value = each.sign == "=" and each.left.op == "call" and len(each.left.args) == 2
            if is_value and each.left.args[0] == symbol(each.left.args[0].name) and not names_in(each.right):
                yield each.left.args[0].name, (each.left.args[1], each.right)
        for zero in (it for it in self.mentions if re.search(r"\b(zero|root|vanish\w+) at $", it.before)):
            heads = [own.head for it in self.mentions if it.sentence == zero.sentence for own in _subjects(it)]
            if point := self._read(zero.items):
                yield from ((name, (point, number(0))) for name in heads if name in self._arguments())

    def _is_condition(self, said: Said, stated: Comparison) -> bool:
        """A short one between its symbols, or any that the sentence before has given as a reason."""
        parts = list(parts_of(stated.left, stated.right))
        is_plain = len(parts) < 10 and all(each.op != "call" for each in parts)
        is_case = re.search(r"\b(if|when|case|unless)\b", said.mention.before)
        is_reason = not is_case and self.mention.sentence - said.mention.sentence <= 1
        is_reason &= {stated.left, stated.right} != {self.goal.left, self.goal.right} and not said.mention.is_display
        names = {each.name for each in parts_of(*self._sketches)}
        return (is_plain or is_reason) and {each.name for each in parts if each.op == "symbol"} <= names

    def _bounds(self, name: str) -> tuple[float, float]:
        low, high = -math.inf, math.inf
        for _, each in self._stated:
            for side, other, sign in ((each.left, each.right, "<"), (each.right, each.left, ">")):
                own = side.args[0] if side.op == "call" or side.name == "abs" else side
                if own.op != "symbol" or own.name != name or each.sign[0] not in "<>" or (end := _value(other)) is None:
                    continue
                if each.sign[0] == sign and end > low:
                    low, high = max(low, -end) if side.name == "abs" else low, min(high, end)
                elif each.sign[0] != sign and end < high:
                    low = max(low, end)
        return low, high

    def _named(self, noun: str) -> set[str]:
        return {own.head for each in self.mentions if _is_called(each, noun) for own in _subjects(each)}

    def _smoothness(self) -> Iterator[tuple[str, Sketch]]:
        for name, *constants in (split_at(it.items, ",") for it in self.statements if it.verb == "smooth"):
            if constants and (constant := self._read(constants[0])):
                yield spell(name), constant

    def _randoms(self) -> set[str]:
        if not any(it.op == "mean" or it.name.endswith("variance") for it in parts_of(*self._sketches)):
            return set()
        said = self._named("random(?: [a-z]+)?")
        hinted = {own.head for own in self._symbols if self.guesses.is_random(own) and (own.head.isupper() or not said)}
        return said | (hinted - self._named("constants?|fixed|deterministic|matrix|matrices"))

    def _special(self) -> set[str]:
        """By name, or as the only symbol of an equation that is supposed. Samples are symmetric already."""
        found = self._named(_LAWFUL)
        for said in (it for it in self.statements if it.kind != "claim" and "=" in spell(_body(it))):
            heads = said.heads - {*IDENTITIES, *_COUNTERS, "\\mathbb{E}", "\\operatorname{Var}"}
            left, *_ = split_at(_body(said), "=")
            is_met = (
                re.fullmatch(r"(.+)\^\{\\top\}=\1", spell(_body(said)))
                or lone_symbol(left)
                or (left[-1:] and left[-1].text == FENCE)
            )
            if len(heads) == 1 and not is_met:
                found |= heads
        return found

    def _integers(self) -> set[str]:
        said = self._named("integers?|natural numbers?")
        counted = {own.head for own in self._symbols if self.guesses.sort(own) in ("integer", "count")}
        usual = {own.head for own in self._symbols if own.key in _COUNTERS} - self._named("reals?|real numbers?")
        return said | counted | usual | {ANY_COUNT}

    def _reals(self) -> set[str]:
        """Of which nothing more is said, in formulas or in words."""
        said = {
            own.head
            for each in self.mentions
            if _is_called(each, "real|real numbers?") or spell(each.items).endswith("\\in\\mathbb{R}")
            if abs(each.sentence - self.mention.sentence) <= 2
            and not re.search(r"positive|negative|large|small|such that|with|where", each.before + each.after)
            for own in _subjects(each)
        }
        compared = (it for each in self.mentions if each is not self.mention for it in each.relations)
        others = (it.link.items for it in compared if not spell(it.link.items).endswith("\\in\\mathbb{R}"))
        return said - {own.head for items in others for own in symbols_in(items)}

    def _shapes(self) -> tuple[dict[Key, Shape], tuple[Key, ...]]:
        found: dict[Key, Shape] = {}

        def declare(own: Symbol, shape: Shape) -> None:
            """The nearest counts. Members of one family, such as A_x and A_y, may differ in size."""
            old = found.setdefault(_key(own), shape)
            is_labelled = any(mentions(each) - _COUNTERS - {"t"} for each in own.slots)
            if own.slots and (old != shape or is_labelled) and "" not in shape and old != ("1", "1"):
                found[_key(own)] = ("", "1" if old[1] == "1" else "")

        for each in self.mentions:
            sides = split_at(each.items, "\\in")
            space = _SPACE.fullmatch(spell(sides[1])) if len(sides) == 2 else None
            is_scalar = spell(sides[-1]) == "\\mathbb{R}" or _is_called(each, "scalars?|numbers?|constants?")
            for own in _subjects(each) if space or is_scalar else ():
                declare(own, (space[1], space[2] or "1") if space else ("1", "1"))
        for said in (it for it in self.statements if not it.relation):  # as in "an m by n matrix"
            subject, *spaces = split_at(said.items, "\\in")
            if spaces and (space := _SPACE.fullmatch(spell(spaces[0]))) and (member := lone_symbol(subject)):
                declare(member, (space[1], space[2] or "1"))
        for noun, shape in (("matrix|matrices", ("", "")), ("vectors?", ("", "1"))):
            for each in (it for it in self.mentions if _is_called(it, noun) and "\\times" not in spell(it.items)):
                for own in _subjects(each):
                    declare(own, shape)
        for name, form in self._forms():
            if form != "general" and (name, 0) in found:
                found[name, 1] = (found[name, 0][form == "rows"], "1")
        hinted = {
            _key(own): ("", "1" if sort == "vector" else "")
            for own in self._symbols
            if (sort := self.guesses.sort(own)) in ("vector", "matrix") and _key(own) not in found
            if not (own.slots and (own.head, 0) in found) and not own.slots[1:] and own.head not in self.custom.called
        }
        return {key: it for key, it in (found | hinted).items() if it != ("1", "1")}, tuple(sorted(hinted))

    def _later(self, mention: Mention) -> list[Mention]:
        """In its sentence."""
        found = (each for each in self.mentions if each.sentence == mention.sentence and each.offset > mention.offset)
        return sorted(found, key=lambda each: each.offset)

    def _forms(self) -> Iterator[tuple[str, str]]:
        """A square matrix is taken to be symmetric, unless the text calls it a matrix and names no such property."""
        words = " ".join(each.before + each.after for each in self.mentions)
        is_special = re.search("symmetric|definite|psd", words) or any(
            "\\succ" in spell(it.items) for it in self.mentions
        )
        for each in (it for it in self.mentions if _is_called(it, "matrix|matrices")):
            listed, phrase = re.search(r"\b(rows|columns)\b", each.after), f"{each.before[-30:]} {each.after[:40]}"
            is_named = re.search(
                "covariance|precision|hessian|projection|diagonal|kernel|gram|laplac|adjacency", phrase
            )
            for own in _subjects(each) if listed or not (is_special or is_named) else ():
                yield own.head, listed[1] if listed else "general"

    def _diagonals(self) -> Iterator[tuple[str, tuple[str, str]]]:
        for each in (it for it in self.mentions if _is_called(it, "diagonal matrix")):
            entries = [own for it in self._later(each)[:1] for own in _subjects(it)]
            for own in _subjects(each) if entries and entries[0].slots else ():
                yield own.head, (entries[0].head, spell(entries[-1].index) if entries[1:] else "")

    def _tied(self) -> set[str]:
        """The symbols of equations that are supposed, and are no definitions."""
        found: set[str] = set()
        read = {said: each for said, each in self._stated if each.sign == "="}
        for said in (it for it in self.statements if any(item.text in ("=", *known.DEFINITIONS) for item in _body(it))):
            each = read.get(said)
            is_used = each and (
                each is self._source or any(it.value is each.right for it in self._definitions.values())
            )
            is_used = is_used or any((name, 0) in self._definitions for name in said.heads if name.startswith("\\bar"))
            if not is_used and (said.kind != "claim" or lone_symbol(split_at(_body(said), *known.RELATIONS)[0])):
                found |= {own.head for own in symbols_in(_body(said))}
        return found

    def _tending(self) -> tuple[str, Sketch] | None:
        sizes = names_in(*(each for each in parts_of(*self._sketches) if each.op == "order"))
        for sides in (split_at(each, *known.RELATIONS) for each in self.guesses.notation.limits):
            point = self._read(sides[1])
            if spell(sides[0]) in sizes and point:
                return spell(sides[0]), point
        return None

    @cached_property
    def _source(self) -> Comparison | None:
        earlier = [(said, it) for said, it in self._stated if said.relation and said.mention.event < self.mention.event]
        equations = [(said, it) for said, it in earlier if it.sign == "="]
        equations += [
            (said, it)
            for said, it in self._stated
            if said.mention is self.mention
            and it.sign == "="
            and said.relation
            and said.location.start < self.relation.location.start
        ]
        is_alone = not any(it.chain == self.relation.chain and it is not self.relation for it in self.mention.relations)
        if not equations or not is_alone:
            return None
        said, found = max(equations, key=lambda each: (each[0].mention.event, each[0].location.start))
        is_alike = names_in(found.left, found.right) == names_in(self.goal.left, self.goal.right)
        is_implied = is_alike and (said.mention is self.mention or cue_of(self.mention) == "concludes")
        is_near = self.mention.sentence - said.mention.sentence <= 1
        return found if is_near and (is_implied or _REARRANGED.search(self.mention.before)) else None

    @cached_property
    def earlier_value(self) -> Sketch | None:
        """What the display before found the left side to be, if this one goes on from there."""
        earlier = [each for each in self._stated if each[0].relation and each[0].mention.event < self.mention.event]
        displayed = [each for each in earlier if each[0].mention.is_display]
        last = max((said.mention.event for said, _ in displayed), default=None)
        same = [(said, it) for said, it in displayed if said.mention.event == last and it.left == self.goal.left]
        if not same or self.mention.sentence - same[0][0].mention.sentence > 1 or self.goal.sign != "=":
            return None
        found = max(same, key=lambda each: each[0].location.start)[1]
        return found.right if found.sign == "=" and names_in(found.right) == names_in(self.goal.right) else None


def _value(sketch: Sketch) -> float | None:
    if sketch.op == "neg":
        return None if (inner := _value(sketch.args[0])) is None else -inner
    return float(sketch.name) if sketch.op == "number" and sketch.name[0].isdigit() else None


def standard_names(words: str, mentions: Sequence[Mention], own: Mention, guesses: Guesses) -> Mapping[str, str]:
    """The letters that stand for constants and for known functions."""
    symbols, text = list(symbols_in(own.items)), spell(own.items)
    found = {"\\mathrm{e}": "e", "\\mathrm{i}": "i", "\\Gamma": "gamma"}
    if not guesses.notation.has_matrices:
        found["\\mathcal{N}"] = "normal"
    found |= {key: key.lstrip("\\") for key in ("e", "\\pi") if guesses.constant(letter(key)) != "variable"}
    if re.search(r"(e\}?\^|\\exp)[^=]{0,12}(?<![a-z_\\])i(?![a-z]{2})", text) and not re.search(r"_\{?i|\(i\)", text):
        found["i"] = "i"
    if "beta function" in words or "beta distribution" in words:
        found |= {"B": "beta", "\\mathrm{B}": "beta"}
    for each in (it for it in mentions if _is_called(it, "unit step|heaviside|step function|heaviside function")):
        found |= {it.head: "step" for it in symbols_in(each.items[:1])}
    if "digamma" in words:
        found["\\psi"] = "digamma"
    if "laplace" in words:
        at = (it.key for each in mentions if each.before.endswith("transform at ") for it in symbols_in(each.items))
        original = "t" if any(it.key == "t" for it in symbols) else "x"
        found |= {"\\mathcal{L}": "laplace", "original": original, "transformed": next(at, "s")}
    return found
