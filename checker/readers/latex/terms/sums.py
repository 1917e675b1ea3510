"""Finite sums, products and extremes."""

from collections.abc import Callable
from dataclasses import replace

from checker.proof.facts import is_integer
from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.extents import free_in
from checker.readers.latex.formula.forms import has_sum, mentions, symbols_in
from checker.readers.latex.formula.symbols import is_letter, lone_symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import SCRIPTS, Items, Unread, after_scripts, split_at, text_at
from checker.readers.latex.terms.ranges import Range, range_of
from checker.readers.latex.terms.setting import Read, Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import Term, is_random

_OPERATORS = {"\\sum": "Sum", "\\prod": "Product", "\\max": "Maximum", "\\min": "Minimum"}
_OPERATORS |= {"\\sup": "Maximum", "\\inf": "Minimum"}


def over_range(tree: Node, setting: Setting, read: Read) -> Written | None:
    """None unless its scripts are one plain range of integers."""
    try:
        with setting.found.attempt():
            over = range_under(tree.items, setting)
            _check_index(_OPERATORS[tree.text], over, tree.items, setting)
    except Unread:
        return None
    refuse_unclear_extent(tree.parts[0], {over.symbol.stem}, _OPERATORS[tree.text])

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
    _check_index(op, over, items, setting)
    check_limits(over, setting)
    inside, index = setting.binding(over.symbol, over.items, "int", "index")
    return setting.made(op, body(inside), index, over.low, over.high, items=items)


def _check_index(op: str, over: Range, items: Items, setting: Setting) -> None:
    own = over.symbol
    is_subscript = any(own.key in mentions(each.index) for each in symbols_in(items))
    is_counter = is_subscript and own.key in ("k", "l", "m", "n", "\\ell")  # X_t may be in continuous time
    if not (over.is_whole or is_counter or has(setting.context.declared.integers, own) or op in ("Sum", "Product")):
        raise Unread(f"{own.key} may run over real numbers")


def check_limits(over: Range, setting: Setting) -> None:
    own = over.symbol
    if own.index or not is_letter(own.stem) or own.key in ("e", "\\pi"):
        raise Unread(f"{own.key} cannot be an index here")
    if not all(_is_limit(each.term, setting) for each in (over.low, over.high)):
        raise Unread("its limits must be integers; name their symbols with `% stepcheck: integer`")


def _is_limit(term: Term, setting: Setting) -> bool:
    if term.op in ("+", "-", "*", "neg", "**", "Min", "Max"):
        return all(_is_limit(arg, setting) for arg in term.args)
    return is_integer(term, setting.lexicon.vocabulary.opaques) and not is_random(term)


def refuse_unclear_extent(body: Node, stems: set[str], op: str) -> None:
    r"""An opaque quantity may take in too much; this may not. Is c in \prod_i a_i c or \sum_i a_i + c + b_i?"""
    items, unclear = body.items, Unread("cannot tell where it ends")
    if has_sum(items) and not all(stems & free_in(term) for term in split_at(items, *known.SIGNS) if term):
        raise unclear
    if op == "Sum":
        return
    last = body
    while last.kind == "apply" and last.text in ("+", "-", "neg"):
        last = last.parts[-1]
    while last.kind == "apply" and last.text in ("*", "/") and len(last.items) > 1:
        factor = last.parts[1]
        if not stems & free_in(factor.items):
            if op in ("Maximum", "Minimum", "Sup", "Inf") and last is body and last.text == "*" and _is_size(factor):
                last = last.parts[0]  # within the extreme or after it, such a factor gives the same
                continue
            raise unclear
        if factor.kind == "binder" and text_at(factor.items, 1) not in SCRIPTS:
            raise unclear
        last = factor
    if has_sum(items) and op == "Product":
        raise unclear


def _is_size(tree: Node) -> bool:
    """An absolute value, a norm, or a sum of those."""
    if tree.kind == "binder" and tree.text == "\\sum":
        return _is_size(tree.parts[0])
    return tree.kind == "norm" or (tree.kind == "apply" and tree.text == "Abs")
