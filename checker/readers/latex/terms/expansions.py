"""Equations with O or o at a point, and limits that are infinite."""

from dataclasses import replace
from itertools import pairwise

from checker.proof.texts import Written
from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import ROUND, Item, Items, Unread, lists_in, spell, split_at
from checker.readers.latex.terms.calculus import tending
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import IllSorted, sort_of
from checker.terms.analysis import INFINITY, MINUS_INFINITY, against_infinity

ORDERS = {"O": "O", "\\mathcal{O}": "O", "\\mathrm{O}": "O", "o": "o"}
_INFINITIES = {"\\infty": INFINITY, "+\\infty": INFINITY, "-\\infty": MINUS_INFINITY}


def sizes_in(items: Items) -> list[Items]:
    """What stands in each O and o."""
    pairs = (pair for part in lists_in(items) for pair in pairwise(part))
    return [fence.inner for head, fence in pairs if fence.is_fence(ROUND) and spell([head]) in ORDERS]


def at_a_limit(left: Items, sign: Item, right: Items, setting: Setting) -> Written | None:
    """None if the equation is neither, or is to be read as any other. Raises Unread."""
    if sign.text != "=":
        return None
    whole = [*left, *right]
    if (infinity := _INFINITIES.get(spell(right))) and left and left[0].text == "\\lim":
        limit = setting.read(left)
        is_read = limit.term.op == "Limit"
        return setting.written(against_infinity("==", limit.term, infinity), whole) if is_read else None
    if setting.regime or setting.is_averaged or not sizes_in(whole) or not (arrow := _arrow(whole, setting)):
        return None
    try:
        with setting.found.attempt():
            if not setting.context.declared.notation.limits:
                setting.guess(f"O and o are as {spell(arrow)}, with the other letters fixed", f"limit {spell(arrow)}")
            inside, x, point = tending(arrow, whole, replace(setting, is_placed=False))
            inside = replace(inside, is_placed=setting.is_placed, is_expansion=True)
            equation = setting.made("==", inside.read(left), inside.read(right), items=whole, sign=sign)
            made = setting.made("asymptotically", equation, x, point, items=whole)
            try:
                sort_of(made.term)
            except IllSorted as error:
                raise Unread(str(error)) from None
            return made
    except Unread:
        if setting.context.declared.notation.limits:
            raise
    return None


def _arrow(items: Items, setting: Setting) -> Items | None:
    """The latest that a directive gives for one of these letters, or else the only one that the text does."""
    context = setting.context

    def about(arrows: tuple[Items, ...], letters: set[str]) -> list[Items]:
        names = ((each, lone_symbol(split_at(each, *known.RELATIONS)[0])) for each in arrows)
        return [each for each, own in names if own and own.key in letters and own.key not in setting.bound]

    if context.declared.notation.limits:
        return next(reversed(about(context.declared.notation.limits, mentions(items))), None)
    letters = {key for each in sizes_in(items) for key in mentions(each)} or mentions(items)
    found = {spell(each): each for each in about(context.clues.notation.limits, letters)}
    return next(iter(found.values())) if len(found) == 1 else None
