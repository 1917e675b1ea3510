"""What one unit shows of its calculus and matrices: which names are standard, and what varies or tends where."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, product

from checker.prose.passages import Mention, Passage
from checker.readers.latex.directives.declarations import definition_in, ties_in
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.context import IDENTITIES, Declarations, Definition, Notation
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol, read_symbol
from checker.readers.latex.layout.items import ROUND, SQUARE, Items, Unread, lists_in, spell, split_at
from checker.readers.latex.terms.expansions import sizes_in
from checker.readers.latex.tex import vocabulary as known

_CALCULUS = re.compile(
    r"\\int|\\lim_|\\frac\{(d|\\mathrm\{d\}|\\partial)[^{}]*(\{\d\})?\}\{(d|\\mathrm\{d\}|\\partial)"
)
_DIFFERENTIAL = re.compile(r"d\}? ?(\\[a-z]+|[a-z])(?![a-z])")
_DIFFERENTIATING = re.compile(r"differentiat|derivative|taylor|chain rule|product rule|quotient rule")
_LIST = r"¤(\s*(,|,?\s*and)\s*¤)*"
_DEPENDING = re.compile(
    rf"(?P<subjects>{_LIST}),?\s+((?!not\b|never\b)[a-z-]+\s+){{0,5}}"
    rf"(depend\w*(\s+\w+ly)?\s+(up)?on|functions?\s+of|var(y|ies|ying)\s+with)\s+([a-z]+\s+){{0,2}}(?P<variables>{_LIST})"
)
_INTEGRATOR = r"(measure|process|brownian motion|(semi)?martingale|distribution function)"
_LIMITING = re.compile(r"expan[ds]|taylor|stirling|asymptotic|infinity|\b(large|small|tends?|grows|order|rate|bound)\b")
_TRANSPOSE = r"\^(T|\{\\top\}|\{\\math(rm|sf)\{T\}\})"
_CAPITAL = re.compile(r"[A-DF-JMP-SU-Z]|\\(Sigma|Lambda|Phi|Psi|Omega|Theta|Pi)")
_MEASURE = re.compile(r"\\det|\\(operatorname|mathrm)\{([Tt]r|trace|rank)\}")
_INEQUALITY = re.compile(r"\\[lg]e(?![a-z])[^;]*\\nabla|\\nabla[^;]*\\[lg]e(?![a-z])")
_MATRIX_WORDS = re.compile(r"\bmatri(x|ces)\b|definite\b|eigenvalue")
_MATRIX_ALGEBRA = re.compile(
    rf"{_MEASURE.pattern}|\\succ|\\preceq|\\mathbb\{{R\}}\^\{{[^{{}}]+\\times|{_TRANSPOSE} ?[A-Z]|[A-Z]{_TRANSPOSE}"
)
_BY_CUSTOM = dict.fromkeys("nNT", "\\infty") | dict.fromkeys(("h", "\\epsilon", "\\varepsilon"), "0")


def notation_of(passage: Passage) -> Notation:
    formulas = [each.items for each in passage.mentions]
    links: list[Items] = [it.link.items for each in passage.mentions for it in each.relations]
    text = " ; ".join(map(spell, formulas))
    ties = {tie for each in links for tie in ties_in(each)}
    ties |= set(re.findall(r"\\frac\{(?:d|\\partial) ?(\\?[A-Za-z]+)\}\{(?:d|\\partial) ?(\\?[A-Za-z]+)\}", text))
    ties |= set(_ties_in_words(passage))
    standard = _standard(formulas, text, passage.words)
    has_matrices = bool(_MATRIX_WORDS.search(passage.words) or _MATRIX_ALGEBRA.search(text))
    if has_matrices and not re.search(r"(^|; )I(_\w)?:?=[^;]{6}|\\in I\b", text):
        standard |= set(IDENTITIES)
    is_worked_out = "\\nabla" in text and not _INEQUALITY.search(text)  # the laws of convexity name the gradient
    defined = tuple(_definitions(links)) if has_matrices and is_worked_out else ()
    limits = _limits(passage)
    variables = frozenset(_DIFFERENTIAL.findall(text) if "\\int" in text else ())
    return Notation(
        frozenset(standard), frozenset(ties), limits, defined, has_matrices, _integrators(passage), variables
    )


def _integrators(passage: Passage) -> frozenset[str]:
    called = (
        each
        for each in passage.mentions
        if re.search(rf"\b{_INTEGRATOR} $", each.before)
        or re.match(rf"\s*(be|is|denotes?) ([a-z-]+ ){{0,4}}{_INTEGRATOR}\b", each.after)
    )
    return frozenset(own.stem for each in called for own in islice(symbols_in(each.items), 1))


def _definitions(links: list[Items]) -> Iterator[Definition]:
    """Of functions of one letter."""
    for items in (each for each in links if re.match(r"\\?[A-Za-z]+\(\\?[A-Za-z]+\):?=", spell(each))):
        with suppress(Unread):
            found = definition_in(items, Declarations(), set())
            if found.parameters and found.key.removesuffix("()") not in mentions(found.value):
                yield found


def matrices_in(passage: Passage) -> set[str]:
    """The capitals that stand in a trace, a determinant or before a transposed one, or are made of outer products."""
    found = set()
    for items in (each.items for each in passage.mentions):
        for part in lists_in(items):
            pairs = (pair for pair in pairwise(part) if pair[1].is_fence(ROUND, SQUARE))
            found |= {key for head, it in pairs if _MEASURE.fullmatch(spell([head])) for key in _capitals(it.inner)}
        for term in split_at(items, *known.RELATIONS, *known.SIGNS, ","):
            found |= _capitals(term) if re.search(rf"[A-Z]{_TRANSPOSE}$", spell(term)) else set()
        left, *others = split_at(items, "=", ":=")
        if others and lone_symbol(left) and re.search(rf"[a-z}}]{_TRANSPOSE}$", spell(others[-1])):
            found |= _capitals(left)
    return found


def _capitals(items: Items) -> set[str]:
    """Among its factors and terms."""
    found = set()
    for at, item in enumerate(items):
        if item.is_fence(ROUND, SQUARE) and not (at and read_symbol(items, at - 1)):
            found |= _capitals(item.inner)
        elif (written := read_symbol(items, at)) and _CAPITAL.fullmatch(written.symbol.stem):
            found.add(written.symbol.key)
    return found


def _ties_in_words(passage: Passage) -> Iterator[tuple[str, str]]:
    """As in "$x$ and $y$ depend on $t$"."""
    for found in _DEPENDING.finditer(passage.words):
        subjects, variables = (
            {
                key
                for each in passage.mentions
                if each.offset in range(*found.span(side))
                for key in mentions(each.items)
            }
            for side in ("subjects", "variables")
        )
        yield from product(subjects, variables)


def _standard(formulas: list[Items], text: str, words: str) -> set[str]:
    """Where nothing is differentiated, f' may as well be a function of its own."""
    has_calculus, found = bool(_CALCULUS.search(text)), set()
    if "'" in text or "\\prime" in text or "^{(" in text:
        is_used = has_calculus or _DIFFERENTIATING.search(words) or any(map(sizes_in, formulas))
        for own in {each.key: each for items in formulas for each in symbols_in(items)}.values():
            name = re.escape(own.key)
            is_defined = re.search(rf"(^|; |,){name}\(\\?[A-Za-z]+\):?=", text)
            is_named = re.search(rf"(^|; |,){name}'\(\\?[A-Za-z]+\):=", text)
            found |= {own.key + "'"} if (is_used or is_defined) and not is_named else set()
            found |= {own.key.rstrip("'") + "'"} if is_used and own.key.endswith("'") and not is_named else set()
    is_bare = re.search(r"\\Gamma(?![(_'])", text) and "gamma function" not in words
    if not is_bare and (has_calculus or "gamma" in words or re.search(r"\\Gamma\([^()]*\d", text)):
        found.add("\\Gamma")
    if "digamma" in words:
        found.add("\\psi")
    if "beta function" in words or (re.search(r"B\}?\([^(),]+,", text) and "\\Gamma(" in text):
        found |= {"B", "\\mathrm{B}"}
    return found


def introduces_gamma(mention: Mention) -> bool:
    r"""Whether \Gamma stands here without a plain argument, or is named, defined or supposed something of."""
    text, words = spell(mention.items), mention.before[-80:] + mention.after[:80]
    if "\\Gamma" not in text:
        return False
    is_odd = re.search(r"\\Gamma(?!\()|\{\\Gamma\}|\\Gamma\(([^()]*[,;]|[A-Z]\)|\\math)", text)
    is_defined = re.search(r"(^|[,=]|\\quad ?)\\Gamma\(\\?[A-Za-z]+\):?=|=:?\\Gamma\(\\?[A-Za-z]+\)$", text)
    is_supposed = not mention.relations or re.search(
        r"\b(let|suppose|assume|defin|denot|satisf|where|such that)", words
    )
    is_named = re.search(r"gamma.function", words) and not re.search("incomplete|multivariate|adic|¤.gamma", words)
    return bool(is_odd or ((is_defined or is_supposed) and not is_named))


def _limits(passage: Passage) -> tuple[Items, ...]:
    """Those that are printed, or else the likely one if the words speak of a limit and one letter has orders."""
    arrows, formulas = [], [each.items for each in passage.mentions]
    for items in formulas:
        sides = split_at(items, "\\to", "\\downarrow", "\\searrow")
        if len(sides) == 2 and lone_symbol(sides[0]) and not mentions(sides[1]) - {"\\pi"} and len(sides[1]) <= 2:
            arrows.append(items)
    letters = {key for items in formulas for size in sizes_in(items) for key in mentions(size)}
    if arrows or len(letters) != 1 or not _LIMITING.search(passage.words):
        return tuple(arrows)
    (letter,) = letters
    beside = " ".join(it.before[-20:] + it.after[:20] for it in passage.mentions if mentions(it.items) == letters)
    is_small = re.search(r"\bsmall\b", beside) or re.search(
        r"\b(at|near|around|about) (zero|the origin)", passage.words
    )
    end = "0" if is_small else "\\infty" if re.search(r"\b(large|grows)\b", beside) else _BY_CUSTOM.get(letter)
    return (items_of(f"{letter} \\to {end}"),) if end else ()
