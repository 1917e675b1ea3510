"""Where the words give a named law another convention than the one that it is read with."""

import re
from collections.abc import Iterator
from contextlib import suppress

from checker.prose.passages import Passage
from checker.readers.latex.layout.items import Unread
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


def other_conventions(site: Site, passage: Passage) -> Iterator[str]:
    """Each keeps a step from being proved or refuted."""
    for law in _laws(site):
        if law.op in _VALUES and (word := re.search(rf"\b({_VALUES[law.op][1]})\b", passage.words)):
            yield f"the {law.op} law {_VALUES[law.op][0]}, though the text has '{word[0]}'"
        if law.op in _PARAMETERS and law.args[-1] is not ONE:  # at 1 the conventions agree
            meant, others = _PARAMETERS[law.op]
            for mention in passage.mentions:
                word = re.search(rf"\b({others})( parameter)?( is| of| equal to)? $", mention.before)
                with suppress(Unread):
                    if word and site.setting.read(mention.items).term is law.args[-1]:
                        yield f"the parameter of the {law.op} law is {meant}, though the text has '{word[1]}'"


def unusual_variances(site: Site) -> Iterator[str]:
    r"""In N(0, \sigma), many mean the standard deviation. That keeps a step from being refuted."""
    spellings = site.setting.lexicon.spellings
    for variance in (each.args[-1] for each in _laws(site) if each.op == "gaussian"):
        if (name := spellings.get(variance, "")).startswith("\\sigma") and "^" not in name:
            yield f"whether {name} is the variance or the standard deviation"


def _laws(site: Site) -> list[Term]:
    """Those that the step states or assumes."""
    terms = (site.goal, *(each.body for each in site.assumed))
    return [each for each in subterms(*terms) if each.op in _PARAMETERS or each.op in _VALUES]
