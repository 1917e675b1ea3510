"""What each letter is likely to be, where no directive says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from checker.proof.premises import Suggested
from checker.prose.domains import Domains, domains_of
from checker.prose.notation import introduces_gamma, matrices_in, notation_of
from checker.prose.passages import Mention, Passage
from checker.prose.usage import (
    CHAPTER,
    COMPLEX_NUMBERS,
    EXPONENTIAL,
    FORMULA,
    OWN_E,
    SECTION,
    Place,
    Trait,
    Usage,
    clues_in,
)
from checker.readers.latex.formula.context import Notation, Sort
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, lone_symbol, read_symbol
from checker.readers.latex.layout.items import FENCE, Items, after_scripts, lists_in, spell, split_at, text_at
from checker.readers.latex.tex import vocabulary as known

_FUNCTION_LETTERS = ("f", "g", "h")
_AVERAGE = re.compile(
    r"\\(mathbb|mathsf|mathrm|mathbf|operatorname)\{([EP]|Var|Cov|Prob)\}|\\Pr|\\\w+\{\\mathbb\{E\}\}"
)
_OFTEN_FIXED = re.compile(r"[a-dk-np-uBCKLMNRT]|\\(alpha|beta|gamma|delta|eta|lambda|mu|rho|sigma|tau|(var)?epsilon)")
_ORDERS = ("<", ">", "\\le", "\\ge")
_OFTEN_SCALAR = re.compile(r"\\(alpha|beta|gamma|delta|(var)?epsilon|eta|kappa|lambda|rho|sigma|tau)|[cdkmnpqrst]")
_SHAPING = ("\\top", "T", "\\mathsf{T}", "\\mathrm{T}", "\\nabla", "\\det", "\\operatorname", "\\mathrm", ",")
_COUNTERS = {*"ijklmnqrstKNT", "\\ell"}
_INTEGER_BEFORE = re.compile(r"\b(integers?|natural numbers?)\s*(¤\s*(,|and)\s*)*$")
_INTEGER_AFTER = re.compile(r"(\s*(,|and)\s*¤)*\s*(is|be|are)\s+(an?\s+)?([a-z-]+\s+){0,2}(integer|natural number)")
Answers = dict[tuple[Trait, str, int], bool]  # of `Guesses.shows`, by its arguments


@dataclass(frozen=True)
class Conventions:
    """What a whole paper says of its notation."""

    log_base: str = ""
    norm: Literal["plain", "introduced", "other"] = "plain"
    is_counted_from_one: bool = True
    other_norms: tuple[int, ...] = ()  # the formulas that introduce a norm that is not Euclidean
    has_own_gamma: bool = False


@dataclass
class Letters:
    """What one unit shows of its letters."""

    limits: set[str] = field(default_factory=set)  # of sums
    integers: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)  # which are raised to a power, or stand in a fraction or a root
    divisors: set[str] = field(default_factory=set)  # capitals, which are then no matrices
    compared: set[str] = field(default_factory=set)  # factors in the sides of an inequality
    shaped: set[str] = field(default_factory=set)  # stems that stand in a norm or an inner product
    randoms: set[str] = field(default_factory=set)  # by stem
    combined: set[str] = field(default_factory=set)  # keys, of what is set equal to a combination of vectors
    estimated: set[str] = field(default_factory=set)  # small letters that also stand under a hat
    has_metric: bool = False
    measure: str = ""
    domains: Domains = field(default_factory=Domains)
    matrices: set[str] = field(default_factory=set)  # keys, by the algebra that they stand in
    notation: Notation = field(default_factory=Notation)
    readings: dict[object, list[tuple[object, Answers, Suggested | None]]] = field(
        default_factory=dict
    )  # see `read_at`


def letters_of(passage: Passage, usage: Usage, place: Place) -> Letters:
    found, measures = Letters(matrices=matrices_in(passage), notation=notation_of(passage)), Counter[str]()
    averaged: list[list[Symbol]] = []
    for mention in passage.mentions:
        found.integers |= _said_integers(mention)
        for part in lists_in(mention.items):
            for at, item in enumerate(part):
                scripts = part[at + 1 : (end := after_scripts(part, at + 1))]
                if item.text in ("\\sum", "\\prod") or (item.text in ("\\max", "\\min", "\\bigcup") and scripts):
                    below = (split_at(each.inner, "=") for each in scripts if each.text == "_")
                    found.integers |= {spell(sides[0]) for sides in below if sides[1:] and item.text == "\\sum"}
                    found.limits |= set(_limits(scripts, is_sum=item.text in ("\\sum", "\\prod")))
                elif _AVERAGE.fullmatch(spell([item])) or (
                    item.text == "E" and end < len(part) and part[end].is_fence("[ ]")
                ):
                    over = next((spell(each.inner) for each in scripts if each.text == "_"), "")
                    measures[over + (item.text if item.text in known.ACCENTS else "")] += 1
                    operand = part[end].inner if text_at(part, end) == FENCE else part[end : end + 2]
                    averaged.append(list(symbols_in(split_at(operand, "\\mid", "|")[0] or operand)))
                elif (written := read_symbol(part, at)) and written.end < len(part):
                    argument = part[written.end]
                    if argument.is_fence("( )") and not written.power and lone_symbol(argument.inner):
                        found.called.add(written.symbol.family)
        for last in re.findall(r"\+\\dots\+([^=<>]{1,40})", spell(mention.items)):
            found.limits |= set(re.findall(r"(?<![A-Za-z\\])[mnkNKT](?![A-Za-z_])", last.split("\\le")[0]))
        found.limits |= (
            set(re.findall(r"(?<![A-Za-z\\])I_([dkmnpr])", spell(mention.items)))
            if found.notation.has_matrices
            else set()
        )
        found.integers |= {"n"} if spell(mention.items) == "n\\to\\infty" else set()
        found.divisors |= set(re.findall(r"(?:\}\{|/)\d?([A-Z])(?![_(])", spell(mention.items)))
        clues = set(clues_in(mention.items))
        found.operands |= {key for trait, key in clues if trait == "number"}
        found.shaped |= {stem for trait, stem in clues if trait == "vector"}
        for link in (each.link for each in mention.relations if each.link.relation.text in _ORDERS):
            found.compared |= {*_scalar_factors(link.left), *_scalar_factors(link.right)}
        found.estimated |= set(re.findall(r"\\(?:wide)?hat\{(\\[a-z]+|p)\}", spell(mention.items)))
        for own in symbols_in(mention.items):
            found.integers |= {key for slot in own.slots for key in mentions(slot) if key in _COUNTERS}
    found.measure = next((name for name, _ in measures.most_common() if name), "")
    found.domains = domains_of(passage)
    found.has_metric = "metric space" in passage.words[: passage.statement_end]
    found.combined = set(_combinations(passage, found.shaped - found.compared))
    found.randoms |= found.domains.lawful
    found.estimated -= found.domains.lawful
    found.limits |= found.domains.counts
    fixed = found.limits | found.integers | _beside_averages(passage) | found.domains.fixed
    for symbols in averaged:
        indices = {key for own in symbols for key in mentions((*own.index, *own.upper))} | fixed
        values = [own for own in symbols if own.key not in indices and own.key not in ("e", "\\pi")]
        said = [own for own in values if usage.shows("random", own.stem, place, SECTION)]
        likely = [own for own in values if not _OFTEN_FIXED.fullmatch(own.stem) and own.family not in found.called]
        if any(own.stem in found.domains.lawful for own in values):
            likely = [own for own in likely if own.stem.isupper() or own.slots or own.stem in found.domains.lawful]
            said += [own for own in values if own.stem in found.domains.lawful]
        capitals = [own for own in values if own.stem.isupper()]
        found.randoms |= {own.stem for own in [*said, *likely] or capitals[:1] or values[:1]}
    return found


def _combinations(passage: Passage, vectors: set[str]) -> Iterator[str]:
    """As the z of z = (x + y)/2 is, and the y of a gradient step."""
    for link in (each.link for mention in passage.mentions for each in mention.relations):
        own, text = lone_symbol(link.left), spell(link.right)
        rest = re.sub(r"\^\{(\*|\\star|\+)\}|\\nabla ?\w\(", "", text)
        is_linear = not re.search(r"\^|,|\||[Vv]ert|\\cdot|(?<![a-z])[A-Zfgh]\(", rest)
        members = len({each.stem for each in symbols_in(link.right)} & vectors) + 2 * text.count("\\nabla")
        if own and own.stem.islower() and link.relation.text in ("=", ":=") and is_linear and members > 1:
            yield own.key


def _scalar_factors(side: Items) -> Iterator[str]:
    """Of something that is a number, in the terms with no product of vectors."""
    for term in split_at(side, *known.SIGNS):
        texts = {each.text for each in term} | {spell(each.inner) for each in term if each.text == "^"}
        for at, item in enumerate(term if texts.isdisjoint(_SHAPING) else ()):
            written = read_symbol(term, at)
            if written and text_at(term, written.end) != FENCE:
                yield written.symbol.key
            elif item.text in ("\\frac", "\\sqrt") or (item.is_fence("( )") and not read_symbol(term, max(at - 1, 0))):
                is_argument = at > 0 and term[at - 1].text in ("_", "^", "'", "\\operatorname", "\\mathrm")
                yield from (
                    key for arg in item.args if not (is_argument and item.text == FENCE) for key in _scalar_factors(arg)
                )


def _beside_averages(passage: Passage) -> set[str]:
    """What a relation compares with an expectation is not random."""
    found: set[str] = set()
    for link in (each.link for mention in passage.mentions for each in mention.relations):
        sides = [
            (side, any(_AVERAGE.fullmatch(spell([item])) for part in lists_in(side) for item in part))
            for side in (link.left, link.right)
        ]
        is_conditional = "|" in spell(link.items) or "\\mid" in spell(link.items) or "\\mathbb{E}_" in spell(link.items)
        if any(has_average for _, has_average in sides) and not is_conditional:
            found |= {key for side, has_average in sides if not has_average for key in mentions(side) if key.islower()}
    return found


def _limits(scripts: Items, *, is_sum: bool) -> Iterator[str]:
    for script in (each for each in scripts if each.args):
        sides = split_at(script.inner, *known.RELATIONS)
        is_listed = (
            len(sides) == 2 and len(sides[1]) == 1 and sides[1][0].is_fence("[ ]") and "," not in spell(sides[1])
        )
        is_counter = len(sides) == 3 and spell(sides[0]) in ("0", "1") and spell(sides[1]) in tuple("ijk")
        is_counter |= len(sides) == 3 and spell(sides[0]) == "1" and spell(sides[1]) in ("s", "t")
        if script.text == "^" or "=" in spell(script.inner) or is_listed or is_counter or (is_sum and len(sides) == 3):
            ends = [side for at, side in enumerate(sides) if len(sides) == 1 or at != (len(sides) == 3)]
            is_plain = not any(
                item.text in ("/", "\\frac", "\\sqrt") or item.is_fence("\\lfloor \\rfloor", "\\lceil \\rceil")
                for side in ends
                for item in side
            )
            yield from (key for side in ends if is_plain for key in mentions(side))


def _said_integers(mention: Mention) -> set[str]:
    sides = split_at(mention.items, *known.RELATIONS)
    is_said = _INTEGER_BEFORE.search(mention.before) or _INTEGER_AFTER.match(mention.after)
    if not is_said and not re.search(r"\\in\\math(bb|bf)\{[NZ]\}(?!\^\{?[a-z0-9])", spell(mention.items)):
        return set()
    return {own.key for name in split_at(sides[len(sides) == 3], ",") if (own := lone_symbol(name))}


@dataclass(frozen=True)
class Guesses:
    """The clues at one formula."""

    usage: Usage
    place: Place
    letters: Letters
    log_base: str
    norm: Literal["plain", "introduced", "other"]
    measure: str
    is_counted_from_one: bool
    has_own_gamma: bool
    answers: Answers | None = None  # if given, each is noted here

    @property
    def notation(self) -> Notation:
        return self.letters.notation

    def shows(self, trait: Trait, name: str, level: int = CHAPTER) -> bool:
        answer = self.usage.shows(trait, name, self.place, level)
        if self.answers is not None:
            self.answers[trait, name, level] = answer
        return answer

    def sort(self, symbol: Symbol) -> Sort:
        if symbol.key in self.letters.limits:
            return "count"
        if symbol.key in self.letters.integers:
            return "integer"
        if symbol.key in self.letters.divisors and self.notation.has_matrices:
            return "real"
        if self.is_event(symbol):  # it is where a random number is positive
            return "real"
        if symbol.key in self.letters.matrices:
            return "matrix"
        if self.letters.has_metric and symbol.stem not in self.letters.shaped and not symbol.stem.startswith("\\math"):
            return "real"  # points and maps of a metric space need only be the same wherever they stand
        if symbol.key in self.letters.combined:
            return "vector"
        shaped: Sort = "vector" if symbol.head_name[0].islower() or symbol.stem == "\\Pi" else "matrix"
        if symbol.stem.startswith("\\mathbf") or "\\vec" in symbol.key:
            return shaped
        if self.shows("object", symbol.key, SECTION) and self.shows("set", symbol.family, SECTION):
            return "matrix"
        letters = self.letters
        is_number = symbol.key in letters.compared or (symbol.key in letters.operands and shaped == "vector")
        if symbol.key in letters.compared and symbol.stem not in letters.shaped:
            return "real"
        is_usual = is_number or bool(_OFTEN_SCALAR.fullmatch(symbol.stem)) or shaped == "matrix"
        level = SECTION if is_usual or self.shows("scalar", symbol.stem, SECTION) else CHAPTER
        if is_number and symbol.stem not in letters.shaped and not self.shows("complex", COMPLEX_NUMBERS):
            return "real"
        is_flat = self.shows("flat", symbol.family, FORMULA if self.shows("vector", symbol.stem, SECTION) else SECTION)
        if self.shows("vector", symbol.stem, level) and not (is_flat and shaped == "vector"):
            return shaped
        by_custom = symbol.stem in ("i", "z", "w", "s", "\\mathrm{i}") and self.shows("complex", COMPLEX_NUMBERS)
        return "complex" if self.shows("complex", symbol.stem, level) or (by_custom and level != SECTION) else "real"

    def member_of(self, symbol: Symbol) -> Symbol | None:
        return self.letters.domains.members.get(symbol.family)

    def range_of(self, symbol: Symbol, *, is_finite: bool, is_shaped: bool) -> Items:
        return self.letters.domains.range_of(symbol, is_finite=is_finite, is_shaped=is_shaped)

    def conditioning(self, below: Items) -> Items:
        return self.letters.domains.conditioning

    def is_counted(self, symbol: Symbol) -> bool:
        return symbol.family in self.letters.domains.counted

    def holds_integers(self, symbol: Symbol) -> bool:
        return symbol.family in self.letters.domains.of_integers

    def is_event(self, symbol: Symbol) -> bool:
        return symbol.stem in self.letters.domains.events

    def is_random(self, symbol: Symbol) -> bool:
        return symbol.stem in self.letters.randoms and symbol.head not in self.letters.estimated

    def is_called(self, symbol: Symbol, *, nearby: bool = False) -> bool:
        return symbol.family in self.letters.called if nearby else self.shows("called", symbol.family)

    def is_operand(self, symbol: Symbol) -> bool:
        return self.shows("plain", symbol.family, FORMULA)

    def is_repeated(self, form: str) -> bool:
        return form in self.usage.repeated

    def before_sum(self, symbol: Symbol) -> Literal["function", "factor"] | None:
        """Taking it for a function loses proofs but invents none, so that wins ties."""
        reach = FORMULA if self.shows("number", symbol.key, FORMULA) else SECTION
        reach = CHAPTER if symbol.stem in _FUNCTION_LETTERS else reach
        if self.is_operand(symbol) and not self.shows("called", symbol.family, reach):
            return "factor"
        if symbol.key in self.letters.operands and symbol.family not in self.letters.called and reach != CHAPTER:
            return "factor"
        if self.is_called(symbol) or (symbol.stem in _FUNCTION_LETTERS and self.shows("called", symbol.stem)):
            return "function"
        return "factor" if self.shows("plain", symbol.family) or symbol.key in ("\\pi", "\\mathrm{e}") else None

    def constant(self, symbol: Symbol) -> Literal["E", "pi", "variable"] | None:
        if symbol.key == "\\pi":
            return "variable" if self.shows("bound", "\\pi", SECTION) or self.shows("vector", "\\pi") else "pi"
        if self.shows("sign", OWN_E, SECTION) and not self.shows("base", EXPONENTIAL, FORMULA):
            return "variable" if self.shows("bound", "e", SECTION) else None
        if self.shows("base", "e", FORMULA) and not self.shows("bound", "e", SECTION):
            return "E"
        if self.shows("bound", "e") or self.shows("vector", "e", SECTION):
            return "variable"
        return "E" if self.shows("base", "e") else None


_BASE = r"(?:base[\s-]+(2|two|10|ten)|(binary|decimal))\b"
_BASE_OF_LOG = re.compile(
    rf"\blog(?:arithm)?s?\b[^.]{{0,60}}\b{_BASE}|\b{_BASE}\s+log|\b(?:in|of|measured in) (bits)\b(?=[.,;])"
)
_OTHER_NORM = re.compile(
    r"\b(arbitrary|any|general|some|a|dual|operator|spectral|sup(remum)?|max(imum)?|uniform|variation|nuclear|matrix)"
    r"[ -](fixed )?norm|¤[ -]norm|normed|banach"
)


def conventions_of(passages: Sequence[Passage]) -> Conventions:
    base, norm, commands, is_from_one = "", "plain", set(), True
    others = []
    for passage in passages:
        if said := _BASE_OF_LOG.search(_with_numbers(passage)):
            base = base or ("" if "natural" in said[0] else "10" if re.search(r"10|ten\b|decimal", said[0]) else "2")
        for mention in passage.mentions:
            text, around = spell(mention.items), f"{mention.before[-80:]}¤{mention.after[:80]}"
            commands |= set(re.findall(r"\\(log(?![_a-z])|ln(?![a-z]))", text))
            if named := re.fullmatch(r"\\log(?:\(?\\?\w+\)?| \w)?:?=\\log_\{(2|10)\}.*", text):
                base = named[1]
            if text.startswith("\\log") and not mention.relations and (said := re.search(_BASE, around)):
                base = base or ("" if "natural" in around else "10" if said[1] in ("10", "ten") else "2")
            if re.match(r"\\(lVert|\|) ?\\cdot ?\\(rVert|\|)(?!_)", text) or _introduces_norm(text, around):
                is_euclidean = (
                    re.search(r"euclid", around)
                    or re.search(r"=.*(_\{2\}|\\sqrt)", text)
                    or _names_l2(mention, passage)
                )
                kind = "introduced" if is_euclidean or not _OTHER_NORM.search(around) else "other"
                norm = kind if norm != "other" else norm
                others += [mention.event] if kind == "other" else []
            if re.match(r"\[[^,\]]+\]:?=", text):
                is_from_one &= bool(re.match(r"\[[^,\]]+\]:?=\\\{1,", text))
    base = base or ("e" if len(commands) == 2 else "")
    own_gamma = any(introduces_gamma(each) for passage in passages for each in passage.mentions)
    return Conventions(base, norm, is_from_one, tuple(others), own_gamma)  # type: ignore[arg-type]


def _with_numbers(passage: Passage) -> str:
    """Its words, with each formula that is only a number written out."""
    letters = list(passage.words)
    for mention in (each for each in passage.mentions if spell(each.items).isdigit()):
        letters[mention.offset] = spell(mention.items)
    return "".join(letters)


def _introduces_norm(text: str, around: str) -> bool:
    is_bare = re.fullmatch(r"\\lVert ?\\?\w+ ?\\rVert(:=.*)?", text)
    return bool(is_bare and (":=" in text or re.search(r"(denotes?|write|is the|for the|be the)\b[^.]*norm", around)))


def _names_l2(mention: Mention, passage: Passage) -> bool:
    return any(re.fullmatch(r"(\\ell|L)[_^]\{2\}|2", spell(each.items)) for each in passage.sentence_of(mention))
