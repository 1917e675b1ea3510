"""Where the text has another convention than a formula is read with: for a law, a limit or the size of a matrix."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from checker.prose.passages import Passage
from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.layout.items import Unread, spell, split_at
from checker.readers.latex.translate.prose import Site
from checker.terms import ONE, Term, subterms

# What a law's last parameter is read as, and what else the words may call it.
_PARAMETERS = {
    "gaussian": ("a variance", "standard deviation|scale|precision"),
    "exponential": ("a rate", "mean|expectation|expected value|scale"),
}
# What a law's values are read as, and the words that tell of others.
_VALUES = {
    "geometric": (
        "counts trials, from 1",
        r"failures|(tails|heads) before|(start\w*|count\w*) (at|from) (0|zero)|non-?negative integers",
    ),
    "uniform": ("is continuous", r"discrete|(random|uniform\w*)( \w+)? integers?|(on|over|among|from) the integers"),
}
_SUPPORT = re.compile(r"\b(values?|support(ed)?)( in| on| is)? $")
_SUPPORTS = {"geometric": r"\\\{0|0|\\mathbb\{N\}_", "bernoulli": r"(\\\{)?(-|\\pm|\+)", "uniform": r"\\\{"}
_UNIFORM = re.compile(
    r"\b(uniformly (in|for|over|on)|(absolute|universal) (implied )?constant|constant does not depend)"
)
_UNRELATED = re.compile(r"(\band( let| \w+)?|,|independent of|not depend\w* on) $")
_OTHER_NORM = re.compile(r"¤ (be|is|denotes?) the (hilbert|schatten|nuclear|frobenius)")
_SQUARE = ("det", "inverse", "trace", "sqrtm", "lambda_min", "lambda_max", "psd", "pd")


def other_conventions(site: Site, passage: Passage) -> Iterator[str]:
    """Each keeps a step from being proved or refuted."""
    yield from _of_limits(site, passage)
    yield from _of_sizes(site, passage)
    yield from _of_dependence(site, passage)
    is_spectral = any(each.op == "opnorm" for each in subterms(site.goal))
    is_spectral &= any("\\cdot" in spell(it.items) and not spell(it.items).endswith("F}") for it in passage.mentions)
    if is_spectral and (word := _OTHER_NORM.search(passage.words)):
        yield f"the norm is the spectral one, though the text has '{word[2]}'"
    supports = [spell(each.items) for each in passage.mentions if _SUPPORT.search(each.before)]
    for law in _laws(site):
        if other := next((it for it in supports if law.op in _SUPPORTS and re.match(_SUPPORTS[law.op], it)), None):
            yield f"the law has its usual values, though the text has {other}"
        if law.op in _VALUES and (word := re.search(rf"\b({_VALUES[law.op][1]})\b", passage.words)):
            yield f"the {law.op} law {_VALUES[law.op][0]}, though the text has '{word[0]}'"
        if law.op in _PARAMETERS and law.args[-1] is not ONE:  # at 1 the conventions agree
            meant, others = _PARAMETERS[law.op]
            for mention in passage.mentions:
                word = re.search(rf"\b({others})( parameter)?( is| of| equal to)? $", mention.before)
                with suppress(Unread):
                    if word and site.setting.read(mention.items).term is law.args[-1]:
                        yield f"the parameter of the {law.op} law is {meant}, though the text has '{word[1]}'"


def _of_limits(site: Site, passage: Passage) -> Iterator[str]:
    """A limit holds the other letters fixed."""
    spellings = site.setting.lexicon.spellings
    for limit in (each for each in subterms(site.goal) if each.op in ("Limit", "asymptotically")):
        letter = spellings.get(limit.args[1].name)
        if limit.variables and (word := _UNIFORM.search(passage.words)):
            yield f"the other letters are fixed as {letter} tends to its limit, though the text has '{word[0]}'"
        ties = (it.body.variables for each in site.assumed for it in each.split() if it.is_plain)
        for names in (each for each in ties if letter in map(spellings.get, each)):
            for other in sorted({spellings.get(it, "") for it in names & limit.variables} - {letter or ""}):
                yield f"{other} is fixed as {letter} tends to its limit, though an assumption ties the two"


def _of_dependence(site: Site, passage: Passage) -> Iterator[str]:
    """A letter is held fixed under a derivative, an integral or a limit, and the words describe it by that variable."""
    spellings = site.setting.lexicon.spellings
    for part in (
        each for each in subterms(site.goal) if each.op in ("Derivative", "Integral", "Limit", "asymptotically")
    ):
        letter = spellings.get(part.args[1].name)
        fixed = {spellings.get(each) for each in subterms(part) if each.name and not each.args} - {letter}
        for one, other in pairwise(each for each in passage.mentions if not each.is_display):
            is_next = one.sentence == other.sentence and not other.relations and not _UNRELATED.search(other.before)
            if is_next and letter in mentions(other.items) and letter not in mentions(one.items):
                is_claim = any(each is site.relation for each in one.relations)
                for name in sorted(mentions(one.items[:1]) & fixed) if not is_claim else ():
                    yield f"{name} does not depend on {letter}, though the text describes it by {spell(other.items)}"


def _of_sizes(site: Site, passage: Passage) -> Iterator[str]:
    """A matrix with no declared size has any that fits, so its determinant makes it square."""
    spellings = site.setting.lexicon.spellings
    operands = (each.args[0] for each in subterms(site.goal) if each.op in _SQUARE)
    square = {spellings.get(each.args[0]) for each in operands if each.op == "matrix"}
    for name, size in pairwise(each for each in passage.mentions if not each.relations):
        sides = [spell(each) for each in split_at(size.items, "\\times")]
        is_called = re.fullmatch(r" (be|is) (an? )?(\w+ )?", passage.words[name.offset + 1 : size.offset])
        if is_called and len(sides) == len(set(sides)) == 2 and spell(name.items) in square:
            yield f"{spell(name.items)} is square, though the text has it be {spell(size.items)}"


def unusual_variances(site: Site) -> Iterator[str]:
    r"""In N(0, \sigma), many mean the standard deviation. That keeps a step from being refuted."""
    spellings = site.setting.lexicon.spellings
    for variance in (each.args[-1] for each in _laws(site) if each.op == "gaussian"):
        if (name := spellings.get(variance, "")).startswith("\\sigma") and "^" not in name:
            yield f"whether {name} is the variance or the standard deviation"


def _laws(site: Site) -> list[Term]:
    """Those that the step states or assumes."""
    terms = (site.goal, *(each.body for each in site.assumed))
    return [each for each in subterms(*terms) if each.op in (*_PARAMETERS, *_VALUES, *_SUPPORTS)]
