"""The operators of calculus as LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from checker.terms import Term
from checker.terms.printing import as_derivative, as_primed

Shape = Literal["closed", "open", "statement"]  # an open form, such as a limit, would take in a factor after it
_TEMPLATES = {
    "oo": r"\infty",
    "-oo": r"-\infty",
    "above": "{%s}^{+}",
    "below": "{%s}^{-}",
    "Gamma": r"\Gamma(%s)",
    "digamma": r"\psi(%s)",
    "Beta": r"\mathrm{B}(%s, %s)",
    "erf": r"\operatorname{erf}(%s)",
    "O": "O(%s)",
    "o": "o(%s)",
    "Derivative": r"\frac{d}{d %s} %s",
    "higher": r"\frac{d^{%s}}{d %s^{%s}} %s",
    "at": r"\left. %s \right|_{%s = %s}",
    "Integral": r"\int_{%s}^{%s} %s \, d %s",
    "Series": r"\sum_{%s=%s}^{\infty} %s",
    "Limit": r"\lim_{%s \to %s} %s",
    "eventually": r"%s \text{ eventually as } %s \to %s",
    "bounded": r"%s = O(1) \text{ as } %s \to %s",
    "asymptotically": r"%s \text{ as } %s \to %s",
}


@dataclass(frozen=True)
class Typesetter:
    whole: Callable[[Term], str]
    factor: Callable[[Term], str]  # in brackets if it is a sum
    call: Callable[[Term, int], str]  # with so many primes


def typeset_analysis(term: Term, setter: Typesetter) -> tuple[str, Shape]:
    op, whole, template = term.op, setter.whole, _TEMPLATES.get(term.op, "")
    if op == "Derivative":
        if primed := as_primed(term):
            return setter.call(*primed), "closed"
        body, x, order, at = as_derivative(term)
        pieces = (whole(x), setter.factor(body)) if order == 1 else (order, whole(x), order, setter.factor(body))
        text = _TEMPLATES["Derivative" if order == 1 else "higher"] % pieces
        return (text, "open") if at is x else (_TEMPLATES["at"] % (text, whole(x), whole(at)), "closed")
    if op in ("Integral", "Series", "Limit", "eventually", "bounded", "asymptotically"):
        body, x, *ends = term.args
        scope = [whole(x), *map(whole, ends)]
        if op == "Integral":
            return template % (*scope[1:], setter.factor(body), scope[0]), "open"
        if op in ("Series", "Limit"):
            return template % (*scope, setter.factor(body)), "open"
        return template % (whole(body), *scope), "statement"
    return template % tuple(map(setter.factor if op in ("above", "below") else whole, term.args)), "closed"
