"""What the rest of a document shows about each letter: a function or a number, a vector or a scalar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from checker.prose.passages import Passage
from checker.readers.latex.formula.forms import has_sum, is_plain_argument, is_transpose
from checker.readers.latex.formula.symbols import Written, is_letter, is_step_index, lone_symbol, read_symbol
from checker.readers.latex.layout.items import (
    ANGLES,
    BLOCK,
    CURLY,
    FENCE,
    LAYOUT,
    NORM,
    NUMBER,
    ROUND,
    SQUARE,
    Item,
    Items,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.outline.units import Paper
from checker.readers.latex.tex import vocabulary as known

# "called", "plain", "set" and "flat" (no vector could stand there) are said of a symbol's family; "bound", "number" and
# "object" (words call it what no real number is) of its key; "form" of a spelling, "sign" of a piece of notation; and
# the others of a stem. A "member" lies in a set that is not known to hold numbers.
Trait = Literal[
    "called", "plain", "bound", "number", "form", "scalar", "vector", "complex", "set", "base", "random", "flat",
    "sign", "object", "member",
]  # fmt: skip
Clue = tuple[Trait, str]
FORMULA, SECTION, CHAPTER = range(3)
Place = tuple[int, int, int]  # the numbers of a formula, its section and its chapter
COMPLEX_NUMBERS = "\\mathbb{C}"
EXPONENTIAL, OWN_E = "e^x", "an e that the text introduces"
INNER_PRODUCT, OTHER_NORM = "inner product", "norm with a subscript"

_ARITHMETIC = known.SIGNS | known.TIMES | {*known.COMPARISONS, *known.FUNCTIONS, "/", "!", NUMBER, "\\frac", "\\sqrt"}
_SET_OPERATORS = known.commands("subset subseteq supset supseteq cup cap setminus")
_NOUNS: dict[str, Trait] = {
    "functions?|map|mapping|polynomial|measure|projection|contraction": "called",
    "matrix|matrices|(?:eigen)?vectors?|operators?|tensors?|quaternions?|octonions?|[a-z]+morphisms?|permutations?"
    "|(?:linear|bounded) (?:maps?|transformations?)|rotations?|(?:differential|[a-z0-9¤]-) ?forms?"
    "|hermitian|self-adjoint|unitary|symmetric|(?:semi-?)?definite|ordinals?|cardinals?": "vector",
    "complex(?:-valued)?(?: (?:number|variable|parameter|constant|scalar|root|zero)s?)?|imaginary(?: unit)?"
    "|roots? of unity|gaussian integers?|residues? (?:class|mod)[a-z]*": "complex",
    r"subsets?|sets|(?:(?<=\ba )|(?<=\bthe )|(?<=\bany )|(?<=\bevery )|(?<=finite )|(?<=convex )|(?<=empty ))set"
    "|events?|ideals?|subspaces?|subgroups?": "set",
    "random variables?|stopping time|noise": "random",
    "elements?": "member",
}
_NOUN = "|".join(f"({nouns})" for nouns in _NOUNS)
_COMPLEX_SPACE = re.compile(r"\bcomplex (hilbert|vector|linear|inner[ -]product) space|sesquilinear|hermitian inner")
_BEFORE = re.compile(rf"\b(?:{_NOUN})(?:(?:(?<=s)|(?<=complex))(?: ?¤ ?(?:,|,? ?and))+)? ?$")
_AFTER = re.compile(
    r"(?:(?: ?(?:,|,? ?and) ?¤)+ ?(?:are|be|denote)(?! an? )| ?(?:is|be|are|denotes?|an?))\b"
    r"(?:[ -]+(?!(?:of|in|on|for|to|at|by|with|from|that|such|and|there|if|then|than|the|we|let|so)\b)[\w¤]+,?"
    r"|(?<=[es]) the){0,6}?"
    rf"[ -]+(?:{_NOUN})\b"
    r"(?! (?:norm|size|dimension|length|to\b|entr[iy]|coefficient|random variable|function|distribution|integral))"
)
_QUANTIFIED = re.compile(r"\bfor (any|all|every|each|some)\b[^.]*$")
_NUMBER_SETS = re.compile(r"\\math(?:bb|bf)\{[RNZQ]\}(?!/|_\{?[a-z2-9])")
_FIELDS = re.compile(r"\\mathbb\{[CZQFKDT]\}|\\mathbf\{C\}")


@dataclass
class Usage:
    seen: set[tuple[Clue, int, int]] = field(default_factory=set)
    first_form: dict[str, int] = field(default_factory=dict)
    repeated: set[str] = field(default_factory=set)  # forms that stand in several formulas

    def record(self, clue: Clue, place: Place) -> None:
        if clue[0] != "form":
            self.seen.update((clue, level, number) for level, number in enumerate(place))
        elif self.first_form.setdefault(clue[1], place[FORMULA]) != place[FORMULA]:
            self.repeated.add(clue[1])

    def shows(self, trait: Trait, name: str, place: Place, level: int = CHAPTER) -> bool:
        return ((trait, name), level, place[level]) in self.seen


def survey(paper: Paper, passages: Sequence[Passage]) -> tuple[Usage, list[Place]]:
    """With the place of each event."""
    usage, places, section, chapter = Usage(), [], 0, 0
    for number, event in enumerate(paper.events):
        if event.kind == "section" and event.text != "\\subsection":
            section, chapter = section + 1, chapter + (event.text == "\\chapter")
        places.append((number, section, chapter))
    seen: dict[str, set[Clue]] = {}  # most inline formulas are repeats
    for mention in (each for passage in passages for each in passage.mentions):
        if (text := spell(mention.items)) not in seen:
            seen[text] = set(clues_in(mention.items))
        if text.startswith(("0\\log{0}", "0\\log0", "0\\ln0", "0\\log(0", "0\\cdot\\log")):
            usage.repeated.add("0 log 0")
        if defined := re.match(r"(\\(?:operatorname|mathrm)\{\w+\})\([^()=]{1,30}\):?=", text):
            usage.repeated.add(f"{defined[1]} is defined")
        said = () if mention.is_display else clues_from_prose(mention.before, mention.items, mention.after)
        for clue in seen[text].union(said):
            usage.record(clue, places[mention.event])
    for _, (*_, directive) in paper.directives:
        for clue in clues_in(directive.items):
            usage.record(clue, places[directive.event])
    return usage, places


def clues_in(items: Items, *, arithmetic: bool = False) -> Iterator[Clue]:
    items = [item for item in items if item.text not in LAYOUT]
    for index, item in enumerate(items):
        if written := read_symbol(items, index):
            yield from _about_symbol(items, index, written, arithmetic)
        if item.text == "^" and is_transpose(item.inner, certainly=True):
            yield "sign", INNER_PRODUCT
            yield from _vectors([items[index - 1]] if index else [])
            yield from _vectors(items[index + 1 : index + 2])
        elif item.text == "^" and spell(item.inner) == "T":
            yield "form", "^T"
        elif item.text in ("\\log", "\\ln") and _begins_with_e(items[after_scripts(items, index + 1) :][:1]):
            yield "base", "e"
        elif item.text == "\\nabla" and (of := read_symbol(items, index + 1)) and text_at(items, of.end) == FENCE:
            yield from _vectors(list(items[of.end].inner) if lone_symbol(items[of.end].inner) else [])
        elif item.text == "\\frac":
            yield from _divisors(item.args[1])
        elif item.is_fence(NORM, ANGLES):
            if item.word == ANGLES or any(
                each.text == "_" for each in items[index + 1 : after_scripts(items, index + 1)]
            ):
                yield "sign", INNER_PRODUCT if item.word == ANGLES else OTHER_NORM
            for part in split_at(item.inner, ","):
                yield from _vectors(part)
        if item.text != "_" and item.text not in known.FONTS and item.text not in known.ACCENTS:
            for arg in item.args:
                yield from clues_in(arg, arithmetic=item.text in ("\\frac", "\\sqrt", "^", "\\binom"))


def clues_from_prose(before: str, items: Items, after: str) -> Iterator[Clue]:
    """From "the matrix $A$" and "let $f$ be a convex function". The words have a ¤ for each other formula."""
    is_e = text_at(items, 0) == "e" and text_at(items, 1) in ("", *known.COMPARISONS)
    if is_e and not re.search(r"Euler|Napier|\bbase|constant|the number ¤", f"{before[-40:]}¤{after[:60]}"):
        yield "sign", OWN_E
    before, after = (re.sub(r"\s+", " ", words).lower() for words in (before[-48:], after[:120]))
    if _COMPLEX_SPACE.search(f"{before}¤{after}"):
        yield "complex", COMPLEX_NUMBERS
    if after.startswith("-"):  # a part of a word, as in "$L$-smooth"
        return
    is_subject = not before.rstrip().endswith(" of")  # "the kernel of $f$ is a subspace"
    for noun in filter(None, (_BEFORE.search(before), _AFTER.match(after) if is_subject else None)):
        trait = list(_NOUNS.values())[(noun.lastindex or 0) - 1]
        for part in split_at(split_at(items, *known.RELATIONS, ":")[0], ","):
            if symbol := lone_symbol(part):
                yield trait, symbol.family if trait in ("called", "set") else symbol.stem
                if trait in ("vector", "set") or (trait == "complex" and not _QUANTIFIED.search(before)):
                    yield "object", symbol.key


def _divisors(below: Items) -> Iterator[Clue]:
    if not any(
        item.text in (FENCE, "\\partial", "\\mathrm", "d", *known.BINDERS) or _is_transposing(item) for item in below
    ):
        yield from (("flat", each.symbol.family) for at in range(len(below)) if (each := read_symbol(below, at)))


def _is_transposing(item: Item) -> bool:
    return item.text == "^" and (is_transpose(item.inner, certainly=False) or spell(item.inner) in ("*", "H"))


def _begins_with_e(argument: Items) -> bool:
    r"""As in \log(e/\delta) and \ln\frac{2em}{d}."""
    while argument and argument[0].args:
        argument = argument[0].inner
    return any(item.text == "e" and text_at(argument, at + 1) != "_" for at, item in enumerate(argument[:3]))


def _about_symbol(items: Items, start: int, written: Written, arithmetic: bool) -> Iterator[Clue]:
    symbol, power = written.symbol, written.power
    before, after = text_at(items, start - 1), text_at(items, written.end)
    is_number = arithmetic and after != FENCE and written.end - start == len(items) == 1
    if symbol.stem == COMPLEX_NUMBERS:
        yield "complex", COMPLEX_NUMBERS
    if power and symbol.key == "e":
        yield "base", "e"
        if not spell(power.inner).isdigit():
            yield "base", EXPONENTIAL
        if any(item.text == "i" for item in power.inner):
            yield "complex", "i"
    if power and symbol.index and is_step_index(power.inner):
        yield "form", symbol.family + "^"
    if is_number or (power and any(item.text in ("/", "\\frac") for item in power.inner)):
        yield "number", symbol.key
    if power and symbol.index and len(symbol.stem) == 1 and symbol.stem.islower() and spell(power.inner) == "2":
        yield "flat", symbol.family  # a coordinate
    if symbol.key == "\\Delta" and (other := read_symbol(items, written.end)):
        yield "form", symbol.key + other.symbol.stem
    elif after == FENCE and items[written.end].word in (ROUND, SQUARE):
        if is_plain_argument(items[written.end].inner):
            yield "called", symbol.family
        else:
            yield "form", symbol.family + spell(items[written.end : written.end + 1])
    elif arithmetic or power or before in _ARITHMETIC or after in _ARITHMETIC or is_letter(before) or is_letter(after):
        yield "plain", symbol.family
    if before in _SET_OPERATORS or after in _SET_OPERATORS or (before == "\\in" and not symbol.index):
        yield "set", symbol.family
    if before in ("\\Re", "\\Im", "\\det", "\\succeq", "\\preceq") or after in ("\\succeq", "\\preceq", "\\succ"):
        yield "complex" if before in ("\\Re", "\\Im") else "vector", symbol.stem
    if after == "\\sim":
        yield "random", symbol.stem
    if before in ("", ",", "\\forall") and power is None:
        yield from _about_subject(items, written)


def _about_subject(items: Items, written: Written) -> Iterator[Clue]:
    r"""From `x, y \in \mathbb{R}^d`, `f : X \to \mathbb{C}` and `\eta > 0`."""
    symbol, index = written.symbol, written.end
    while text_at(items, index) == "," and index < written.end + 12 and (other := read_symbol(items, index + 1)):
        index = other.end
    relation = text_at(items, index)
    if relation in ("\\in", "=", ":="):
        yield "bound", symbol.key
    if relation in ("=", ":=") and _has_imaginary_part(items[index + 1 :], symbol.stem):
        yield "complex", symbol.stem
    if relation in ("=", ":=") and any("matrix" in each.word and each.text == BLOCK for each in items[index:][:2]):
        yield "vector", symbol.stem
    if relation in ("\\subset", "\\subseteq"):
        yield from (("set", symbol.family), ("object", symbol.key))
    if relation in ("<", ">") and text_at(items, index + 1) == NUMBER:
        yield "scalar", symbol.stem
    if relation == ":":
        arrows = [at for at in range(index, min(index + 16, len(items))) if items[at].text == "\\to"]
        if not arrows:
            return
        yield "called", symbol.family
        index = arrows[0]
    elif relation != "\\in" or index + 1 == len(items):
        return
    space = spell(items[index + 1 : index + 6])
    scripts = items[index + 2 : after_scripts(items, index + 2)]
    if any(script.text == "^" and spell(script.inner) not in ("+", "*") for script in scripts):
        yield "vector", symbol.stem
    elif _NUMBER_SETS.match(space) or text_at(items, index + 1) == FENCE:
        if relation == "\\in" and not items[index + 1].is_fence(CURLY):
            yield "scalar", symbol.stem
            yield "plain", symbol.family
    elif _FIELDS.match(space):  # identities carry over from the reals, and order does not
        yield "complex", symbol.stem
        if relation == "\\in":
            yield "object", symbol.key
    elif space.startswith("\\mathbb{H}") or (symbol.stem.isupper() and _holds_maps(items, index)):
        yield "vector", symbol.stem
    else:
        yield "member", symbol.stem


def _holds_maps(items: Items, at: int) -> bool:
    r"""Whether the set after this place is one such as `M_n(K)`, or an arrow there leads from a set to itself."""
    if items[at].text == "\\to":
        return spell(items[at - 1 : at]) == spell(items[at + 1 : at + 2])
    name, has_more = spell(items[at + 1 : at + 2]), text_at(items, at + 2) in (FENCE, "_")
    return bool(re.fullmatch(r"(\\\w+\{)?([BLM]|[A-Z]{2,3}|Mat|End|Hom|Aut|Sym)\}?", name)) and has_more


def _has_imaginary_part(value: Items, name: str) -> bool:
    """As `x + iy` and `re^{it}` have, unless that is the value of an index."""
    units = {"i", "\\mathrm{i}"}
    if spell(value[:1]) == "\\sqrt{-1}":
        return True
    value = split_at(value, ",", *known.RELATIONS)[0]
    if any(item.text in known.BINDERS for item in value):
        return False
    powers = [item.inner for at, item in enumerate(value) if item.text == "^" and text_at(value, at - 1) == "e"]
    places = [power for power in powers if len(power) > 1]
    if name in ("z", "\\zeta"):
        places.append(tuple(value))
    if any(spell([item]) in units for place in places for item in place):
        return True
    terms = split_at(value, *known.SIGNS)
    last = [spell([item]) for item in terms[-1] if item.text not in (",", ".")]
    return len(terms) == len(last) == 2 and bool(units & set(last)) and name not in "jklmn"


def _vectors(items: list[Item]) -> Iterator[Clue]:
    """In a sum of products that is a vector, the last factor of each term is one."""
    for term in (each for each in split_at(items, *known.SIGNS) if each):
        symbols = [written.symbol for index in range(len(term)) if (written := read_symbol(term, index))]
        if any(item.text == "\\nabla" for item in term):
            continue
        if term[-1].is_fence(ROUND) and (not symbols or has_sum(term[-1].inner)):
            yield from _vectors(list(term[-1].inner))
        elif symbols:
            yield "vector", symbols[-1].stem
