"""Finite sums, products and extremes, and assumptions about every index."""

from collections.abc import Callable
from dataclasses import replace

from checker.readers.latex.directives.ranges import Range, range_of
from checker.readers.latex.formula.context import Shape
from checker.readers.latex.formula.extents import free_in
from checker.readers.latex.formula.lowering import written_in
from checker.readers.latex.formula.meaning import Meaning, Origin, combined, rebuilt
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, is_letter, lone_symbol
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.formula.usage import has_sum
from checker.readers.latex.layout.items import Items, Unread, after_scripts, spell, split_at
from checker.readers.latex.structures.setting import Setting, hiding
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ONE, ZERO, Term, at_most, is_random, make, num, variable

_OPERATORS = {"\\sum": "Sum", "\\prod": "Product", "\\max": "Maximum", "\\min": "Minimum"}
_OPERATORS |= {"\\sup": "Maximum", "\\inf": "Minimum"}
Unfold = Callable[[Meaning, Setting], Meaning]


def binder(origin: Origin, setting: Setting, unfold: Unfold) -> Meaning:
    tree = origin.tree
    if tree.text not in _OPERATORS:
        raise Unread(f"there is no rule for {tree.text}")
    over = range_under(tree.items, origin, setting)
    _refuse_unclear_extent(tree, over.symbol)

    def body(inside: Origin, within: Setting) -> Meaning:
        return unfold(within.lowered(tree.parts[0], inside), within)

    made = bound_over(_OPERATORS[tree.text], over, body, origin, setting)
    if made.shape != "scalar" and tree.text != "\\sum":
        raise Unread("only numbers can be multiplied or compared")
    return made


def range_under(items: Items, origin: Origin, setting: Setting) -> Range:
    """The range in the scripts of the operator that the items start with."""
    scripts = {item.text: item for item in items[1 : after_scripts(items, 1)]}
    if "_" not in scripts or "'" in scripts:
        raise Unread("it has no range")
    below = split_at(scripts["_"].inner, "=")
    if "^" not in scripts:
        return range_of(scripts["_"].inner, lambda side: setting.read(side, origin))
    if len(below) != 2 or not (index := lone_symbol(below[0])):
        raise Unread("it has no index")
    return Range(index, tuple(below[0]), setting.read(below[1], origin), setting.read(scripts["^"].inner, origin))


def bound_over(
    op: str, over: Range, body: Callable[[Origin, Setting], Meaning], origin: Origin, setting: Setting
) -> Meaning:
    key = over.symbol.key
    if over.symbol.index or not is_letter(over.symbol.stem) or key in ("e", "\\pi"):
        raise Unread(f"{key} cannot be an index here")
    passed = origin.definitions.arguments
    if key in passed or any(
        key in written_in(origin.definitions.values[name]) for name in passed & origin.definitions.values.keys()
    ):
        raise Unread(f"the index {key} is also used outside it")
    is_subscript = any(key in mentions(each.index) for each in symbols_in(origin.tree.items))
    is_counter = is_subscript and key in ("k", "l", "m", "n", "\\ell")  # X_t may be in continuous time
    if not (over.is_whole or is_counter or key in setting.scope.integers or op in ("Sum", "Product")):
        raise Unread(f"{key} may run over real numbers")
    low, high = _limit(over.low, setting), _limit(over.high, setting)
    inside = hiding(origin, key)
    index = _variable(setting.lowered(node("symbol", over.items, symbol=over.symbol), inside), "int")
    unfolded = body(inside, setting.binding(key, index))
    made = combined(op, unfolded, index, low, _not_reversed(low.term, high, setting))
    return replace(made, shape=unfolded.shape)


def quantified(meaning: Meaning, setting: Setting) -> Meaning:
    body, written, *limits = meaning.parts
    if written.quantity is None:
        raise Unread("a constant cannot be quantified")
    bound = _variable(written, "int" if limits else written.term.op)
    inside = setting.condition(body, setting.binding(written.quantity.key, bound))
    return rebuilt(meaning, [inside, bound, *(setting.number(limit, setting) for limit in limits)])


def _variable(written: Meaning, kind: str) -> Meaning:
    assert written.quantity
    quantity = replace(written.quantity, is_declared=True)
    shape: Shape = "vector" if kind == "vector" else "scalar"
    return replace(written, term=make(kind, name=quantity.key), shape=shape, quantity=quantity)


def _limit(limit: Meaning, setting: Setting) -> Meaning:
    """A whole number. Where no directive is in force, standing as a limit shows a symbol to be one, and not random."""
    if limit.quantity and limit.quantity.symbol:
        own, scope = limit.quantity.symbol, setting.scope
        made = setting.number(limit, replace(setting, is_averaged=False))
        if made.term.op == "int" or (made.term.op == "real" and own.key in scope.integers | scope.integers_in_text):
            return made
        if made.term.op == "real" and made.quantity and not scope.is_held:
            if setting.is_averaged and limit.quantity.origin.context.shows("random", own.stem):
                raise Unread("the number of terms may be random")
            remark = f"assumes {own.key} is a fixed integer, as it is a limit"
            return replace(made, quantity=replace(made.quantity, is_integer=True), remark=remark)
    elif limit.term.op == "num" and limit.term.value.denominator == 1:
        return limit
    elif limit.term.op in ("floor", "ceiling") and not is_random((made := setting.number(limit, setting)).term):
        return made
    elif limit.term.op in ("+", "-", "*", "neg", "**", "Min", "Max"):
        return rebuilt(limit, [_limit(part, setting) for part in limit.parts])
    raise Unread("its limits must be integers; name their symbols with `% stepcheck: integer`")


def _not_reversed(low: Term, high: Meaning, setting: Setting) -> Meaning:
    r"""Outside directives, \sum_{i=1}^n and \sum_{i=0}^{n-1} say that n >= 1, and \sum_{i=0}^n that n >= 0."""
    is_shifted = high.term.op == "-" and high.term.args[1] is ONE
    count = high.parts[0] if is_shifted else high
    if setting.scope.is_held or low not in (ZERO, ONE) or count.term.op != "real" or not count.quantity:
        return high
    least = int(is_shifted or low is ONE)
    fact = at_most(num(least), variable(count.quantity.key))
    remark = f"assumes {count.quantity.key} is a fixed integer, at least {least}, as it is a limit"
    count = replace(count, quantity=replace(count.quantity, facts=(fact,)), remark=remark)
    return rebuilt(high, [count, high.parts[1]]) if is_shifted else count


def _refuse_unclear_extent(tree: Node, index: Symbol) -> None:
    r"""An opaque quantity may take in too much; this may not. Is c in \prod_i a_i c or \sum_i a_i + c + b_i?"""
    body = tree.items[after_scripts(tree.items, 1) :]
    if has_sum(body) and not all(index.stem in free_in(term) for term in split_at(body, *known.SIGNS) if term):
        raise Unread(f"cannot tell where {spell(tree.items)} ends")
    if tree.text == "\\sum":
        return
    last = tree.parts[0]
    while last.kind == "apply" and last.text in ("*", "/") and last.items[0].text != "\\frac":
        last = last.parts[1]
        if index.stem not in free_in(last.items) or last.kind == "binder":
            raise Unread(f"cannot tell where {spell(tree.items)} ends")
    if has_sum(body) and tree.text == "\\prod":
        raise Unread(f"cannot tell where {spell(tree.items)} ends")
