r"""`X \sim \mathcal{N}(0, 1)` and other named laws, and what a random variable is a function of."""

import re
from dataclasses import replace

from checker.proof.facts import is_vector
from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import symbols_in
from checker.readers.latex.formula.symbols import letter, lone_symbol
from checker.readers.latex.layout.items import FENCE, ROUND, SQUARE, Items, Unread, spell, split_at
from checker.readers.latex.terms.leaves import argument
from checker.readers.latex.terms.setting import Setting
from checker.terms import all_of, constructions, is_random, make, rebuild

# The names of each law, and how many parameters it has.
_LAWS = {
    "bernoulli": ("ber|bern|bernoulli", 1),
    "rademacher": ("rad|rademacher", 0),
    "binomial_law": ("bin|binom|binomial", 2),
    "poisson": ("po|poi|pois|poiss|poisson", 1),
    "geometric": ("geo|geom|geometric", 1),
    "uniform": ("u|unif|uniform", 2),
    "exponential": ("exp|expo|exponential", 1),
    "gaussian": ("n|normal|gaussian", 2),
}
_CONVENTIONS = {"geometric": "counts trials, from 1", "exponential": "has its rate as its parameter"}
_SIGNS = re.compile(r"\(?\\\{(\\pm1|-1,\+?1|\+?1,-1)\\\}\)?")
FIELD = re.compile(r"\\math(cal|scr|frak)\{[FGH]\}")


def has_law(subject: Items, law: Items, setting: Setting) -> Written:
    """Raises Unread."""
    fence = law[-1] if law and law[-1].text == FENCE else None
    name = re.sub(r"\\(math|text|operator)[a-z]*|[\\{}.\s]", "", spell(law[:-1] if fence else law)).lower()
    op = next((op for op, (names, _) in _LAWS.items() if re.fullmatch(names, name)), None)
    inner = fence.inner if fence else ()
    if fence and (op == "uniform" or not name) and _SIGNS.fullmatch(spell([fence])):
        op, inner = "rademacher", ()
    elif op == "uniform" and len(inner) == 1 and inner[0].is_fence(ROUND, SQUARE):
        inner = inner[0].inner
    elif fence and not fence.is_fence(ROUND, SQUARE):
        op = None
    if name == "law" and inner:
        members = [argument(setting.parse(each), replace(setting, is_averaged=True)) for each in (subject, inner)]
        if all(is_random(each.term) for each in members) and len({is_vector(each.term) for each in members}) == 1:
            return setting.made("same_law", *members)
    parts = split_at(inner, ",") if inner else []
    is_matrix = any(own.stem in ("I", "\\Sigma") or own.stem.startswith("\\mathbf") for own in symbols_in(inner))
    if op is None or len(parts) != _LAWS[op][1] or is_matrix:
        raise Unread(f"\\sim {spell(law)} is not a law that is known")
    value = replace(setting, is_averaged=True).read(subject)
    parameters = [setting.read(each) for each in parts]
    if not is_random(value.term) or any(is_random(each.term) for each in parameters):
        raise Unread("a law is that of something random, and has parameters that are not")
    if op in _CONVENTIONS:
        setting.found.notes.append(f"{spell(law)} {_CONVENTIONS[op]}")
    return setting.made(op, value, *parameters)


def generators(items: Items) -> list[Items]:
    r"""Those of `\sigma(X, Y)`; none for anything else."""
    is_field = len(items) == 2 and items[0].text == "\\sigma" and items[1].is_fence(ROUND)
    return list(split_at(items[1].inner, ",")) if is_field else []


def is_field(items: Items, setting: Setting) -> bool:
    own, context = lone_symbol(items), setting.context
    is_named = (
        own and FIELD.fullmatch(own.stem) and (has(context.declared.randoms, own) or context.clues.is_random(own))
    )
    return bool(is_named or generators(items))


def told_by(parts: list[Items], setting: Setting) -> list[Written]:
    r"""The random terms in `X, \mathcal{F}_t`, `\sigma(X, Y)` or `X_1, \dots, X_k`."""
    inside = replace(setting, is_averaged=True)
    parts = [it for each in parts for it in generators(each) or [each]]
    if len(parts) == 3 and spell(parts[1]) == "\\dots":
        first, last = (argument(inside.parse(each), inside) for each in parts[::2])
        return [family("joint_family", first, last, inside)]
    found = [argument(inside.parse(each), inside) for each in parts]
    if not all(is_random(each.term) for each in found):
        raise Unread("what is given is not declared random")
    return found


def family(op: str, first: Written, last: Written, setting: Setting) -> Written:
    r"""Of `X_1, \dots, X_n`."""
    differing = [at for at, pair in enumerate(zip(first.term.args, last.term.args, strict=False)) if len(set(pair)) > 1]
    if not first.term.name or first.term.name != last.term.name or len(differing) != 1:
        raise Unread("the first and last members must differ in one index")
    at = differing[0]
    index = setting.binding(letter("i"), (), "int", "member")[1]
    general = rebuild(first.term, [*first.term.args[:at], index.term, *first.term.args[at + 1 :]])
    if not is_random(general) or len(first.parts) <= at or len(last.parts) <= at:
        raise Unread("the members must be random, and be written with their indices")
    return setting.made(op, setting.written(general), index, first.parts[at], last.parts[at])


def measurable(smaller: Items, larger: Items, setting: Setting) -> Written:
    r"""`\sigma(X) \subseteq \mathcal{G}`."""
    field = constructions.information([each.term for each in told_by([larger], setting)])
    return setting.written(all_of(make("known", each.term, field) for each in told_by([smaller], setting)))
