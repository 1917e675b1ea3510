"""Finite sums, products and extremes."""

from collections.abc import Callable
from dataclasses import replace

from checker.proof.facts import is_integer
from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.extents import free_in
from checker.readers.latex.formula.forms import has_sum, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, is_letter, lone_symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import Items, Unread, after_scripts, spell, split_at
from checker.readers.latex.terms.ranges import Range, range_of
from checker.readers.latex.terms.setting import Read, Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import Term, is_random

_OPERATORS = {"\\sum": "Sum", "\\prod": "Product", "\\max": "Maximum", "\\min": "Minimum"}
_OPERATORS |= {"\\sup": "Maximum", "\\inf": "Minimum"}


def binder(tree: Node, setting: Setting, read: Read) -> Written:
    if tree.text not in _OPERATORS:
        raise Unread(f"there is no rule for {tree.text or spell(tree.items[:1])}")
    over = range_under(tree.items, setting)
    _refuse_unclear_extent(tree, over.symbol)

    def body(inside: Setting) -> Written:
        return read(inside.parse(tree.parts[0].items), inside)

    return bound_over(_OPERATORS[tree.text], over, body, tree.items, setting)


def range_under(items: Items, setting: Setting) -> Range:
    """The range in the scripts of the operator that the items start with."""
    scripts = {item.text: item for item in items[1 : after_scripts(items, 1)]}
    if "_" not in scripts or "'" in scripts:
        raise Unread("it has no range")
    outside = replace(setting, is_averaged=False)
    if "^" not in scripts:
        return range_of(scripts["_"].inner, outside)
    below = split_at(scripts["_"].inner, "=")
    if len(below) != 2 or not (index := lone_symbol(below[0])):
        raise Unread("it has no index")
    return Range(index, below[0], outside.read(below[1]), outside.read(scripts["^"].inner))


def bound_over(op: str, over: Range, body: Callable[[Setting], Written], items: Items, setting: Setting) -> Written:
    own = over.symbol
    if own.index or not is_letter(own.stem) or own.key in ("e", "\\pi"):
        raise Unread(f"{own.key} cannot be an index here")
    is_subscript = any(own.key in mentions(each.index) for each in symbols_in(items))
    is_counter = is_subscript and own.key in ("k", "l", "m", "n", "\\ell")  # X_t may be in continuous time
    if not (over.is_whole or is_counter or has(setting.context.declared.integers, own) or op in ("Sum", "Product")):
        raise Unread(f"{own.key} may run over real numbers")
    if not all(_is_limit(each.term, setting) for each in (over.low, over.high)):
        raise Unread("its limits must be integers; name their symbols with `% stepcheck: integer`")
    inside, index = setting.binding(own, over.items, "int", "index")
    return setting.made(op, body(inside), index, over.low, over.high, items=items)


def _is_limit(term: Term, setting: Setting) -> bool:
    if term.op in ("+", "-", "*", "neg", "**", "Min", "Max"):
        return all(_is_limit(arg, setting) for arg in term.args)
    return is_integer(term, setting.lexicon.vocabulary.opaques) and not is_random(term)


def _refuse_unclear_extent(tree: Node, index: Symbol) -> None:
    r"""An opaque quantity may take in too much; this may not. Is c in \prod_i a_i c or \sum_i a_i + c + b_i?"""
    body, unclear = tree.items[after_scripts(tree.items, 1) :], Unread("cannot tell where it ends")
    if has_sum(body) and not all(index.stem in free_in(term) for term in split_at(body, *known.SIGNS) if term):
        raise unclear
    if tree.text == "\\sum":
        return
    last = tree.parts[0]
    while last.kind == "apply" and last.text in ("*", "/") and last.items[0].text != "\\frac":
        last = last.parts[1]
        if index.stem not in free_in(last.items) or last.kind == "binder":
            raise unclear
    if has_sum(body) and tree.text == "\\prod":
        raise unclear
