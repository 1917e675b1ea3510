"""Items to a tree, by recursive descent. A form with two readings is refused, with both."""

import re

from checker.readers.latex.formula.constructs import BRACKETS, construct
from checker.readers.latex.formula.context import Context
from checker.readers.latex.formula.cursor import Cursor, ambiguous
from checker.readers.latex.formula.extents import check_understood, end_of_term, refusal
from checker.readers.latex.formula.forms import has_sum, is_plain_argument
from checker.readers.latex.formula.names import named, raised, symbols_of
from checker.readers.latex.formula.symbols import Symbol, is_letter, lone_symbol, read_symbol
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.layout.items import (
    ANGLES,
    BARS,
    BLOCK,
    FENCE,
    GROUP,
    NORM,
    NUMBER,
    REMARK,
    ROUND,
    SCRIPTS,
    SPACED,
    SQUARE,
    TOUCHING,
    Item,
    Items,
    Unread,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.tex import vocabulary as known

_FENCE_FUNCTIONS = {BARS: "Abs", "\\lfloor \\rfloor": "floor", "\\lceil \\rceil": "ceiling"}
_LATTICE = {"\\wedge": "Min", "\\vee": "Max"}
_MAX_FUNCTIONS = 12  # in \log\log...


def parse(items: Items, context: Context) -> Node:
    """Raises Unread."""
    items = tuple(items)
    if not items:
        raise Unread("an expression is missing")
    texts = {item.text for item in items}
    restrictions = [
        at for at, item in enumerate(items) if item.text in ("|", "\\rvert") and text_at(items, at + 1) == "_"
    ]
    if texts & known.FOREIGN or (len(restrictions) > 0 and "\\lvert" not in texts):
        check_understood([item for at, item in enumerate(items) if at not in restrictions])
        return node("order" if texts == {"\\dots"} or items[-1].text == "\\dots" else "other", items)
    if texts & _LATTICE.keys():
        return _lattice(items, context)
    cursor = Cursor(items, context, parse)
    tree = _signed(cursor)
    while cursor.peek():
        if (sign := cursor.take()).text not in ("+", "-"):
            raise refusal(sign)
        tree = cursor.made("apply", 0, tree, _signed(cursor), text=sign.text, sign=sign)
    return tree


def _lattice(items: tuple[Item, ...], context: Context) -> Node:
    signs = [item for item in items if item.text in _LATTICE]
    if has_sum(items) or items[0].text == "-" or len({sign.text for sign in signs}) > 1 or len(signs) > 60:
        raise ambiguous(spell(items), f"{signs[0].text} taken first", "last", "add brackets")
    parts = [parse(part, context) for part in split_at(items, *_LATTICE)]
    return node("apply", items, *parts, text=_LATTICE[signs[0].text], sign=signs[0])


def _signed(cursor: Cursor) -> Node:
    start = cursor.index
    sign = cursor.take() if cursor.peek() in ("+", "-") else None
    tree = _product(cursor)
    return cursor.made("apply", start, tree, text="neg", sign=sign) if sign and sign.text == "-" else tree


def _product(cursor: Cursor) -> Node:
    start = cursor.index
    tree = last = _factor(cursor)
    while cursor.peek() and cursor.peek() not in known.SIGNS:
        if cursor.at_factor():
            _refuse_joined_numbers(cursor, last)
            last = _factor(cursor)
            tree = cursor.made("apply", start, tree, last, text="*")
            continue
        sign, after = cursor.take(), cursor.index
        minus = cursor.take() if cursor.peek() == "-" else None
        before, last = last, _factor(cursor)
        last = cursor.made("apply", after, last, text="neg", sign=minus) if minus else last
        if sign.text == "/" and (cursor.at_factor() or cursor.peek() == "/"):
            raise _ambiguous_quotient(cursor, tree, last)
        symbols = [each.symbol for each in (before, last) if each.kind == "symbol" and each.symbol]
        if sign.text == "*" and any(map(cursor.context.is_called, symbols)):
            cursor.index = end_of_term(cursor.items, cursor.index)
            return cursor.made("other", start)  # a convolution
        tree = cursor.made("apply", start, tree, last, text="/" if sign.text == "/" else "*", sign=sign)
    return tree


def _ambiguous_quotient(cursor: Cursor, above: Node, below: Node) -> Unread:
    rest = cursor.items[cursor.index : end_of_term(cursor.items, cursor.index)]
    check_understood(rest)
    a, b, c = spell(above.items), spell(below.items), spell(rest)
    whole = spell((*below.items, *rest))
    return ambiguous(f"{a}/{whole}", f"\\frac{{{a}}}{{{whole}}}", f"\\frac{{{a}}}{{{b}}}{c}")


def _refuse_joined_numbers(cursor: Cursor, last: Node) -> None:
    if last.kind != "number":
        return
    item = cursor.items[cursor.index]
    written = spell([item])
    if item.text == NUMBER and not (item.gap == SPACED and cursor.peek(1) == "^"):
        raise ambiguous(f"{last.text} {written}", f"{last.text}{written}", f"{last.text} \\cdot {written}")
    if item.text == "\\frac" and re.fullmatch(r"\\frac\{[0-9]+\}\{[0-9]+\}", written):
        raise ambiguous(last.text + written, f"{last.text} + {written}", f"{last.text} \\cdot {written}")
    run = cursor.items[cursor.index : cursor.index + 3]
    if all(each.gap == TOUCHING for each in run) and (power := re.match(r"[eE](-?[0-9]+)", spell(run))):
        product = f"{last.text} \\cdot {power[0]}"
        raise ambiguous(last.text + power[0], f"{last.text} \\cdot 10^{{{power[1]}}}", product)


def _factor(cursor: Cursor) -> Node:
    start = cursor.index
    tree = _primary(cursor)
    while True:
        if cursor.peek() in SCRIPTS:
            tree = _scripted(cursor, start, tree)
        elif cursor.peek() == "!":
            sign = cursor.take()
            if cursor.peek() == "!":
                written = spell(tree.items)
                raise ambiguous(f"{written}!!", "the double factorial", f"({written}!)!", "write it out")
            tree = cursor.made("apply", start, tree, text="factorial", sign=sign)
        elif cursor.at_fence(ROUND) and _is_applied(cursor, tree):
            cursor.take()
            cursor.take_scripts()
            tree = cursor.made("other", start)
        else:
            return tree


def _is_applied(cursor: Cursor, tree: Node) -> bool:
    """Whether this is a function, as in (f + g)(x)."""
    argument, context = cursor.items[cursor.index].inner, cursor.context
    if tree.kind in ("number", "constant", "symbol"):
        return False
    if tree.kind != "brackets" and not (tree.kind == "apply" and tree.text in ("/", "Abs", "**", "Max", "Min")):
        return tree.kind != "apply" and is_plain_argument(argument)
    bare = [symbol for symbol in _bare_symbols(tree) if context.before_sum(symbol) == "function"]
    if is_plain_argument(argument):
        return bool(bare) or any(s.stem in ("f", "g") and not context.is_number(s) for s in _bare_symbols(tree))
    return bool(bare) and len(bare) == len(symbols_of(tree)) and tree.kind == "brackets"


def _bare_symbols(tree: Node) -> list[Symbol]:
    if tree.kind in ("brackets", "apply"):
        return [symbol for part in tree.parts for symbol in _bare_symbols(part)]
    return [tree.symbol] if tree.kind == "symbol" and tree.symbol else []


def _scripted(cursor: Cursor, start: int, tree: Node) -> Node:
    if cursor.peek(-1) in SCRIPTS:
        raise Unread(f"{cursor.since(start)} has a double script, which is ambiguous; add brackets")
    scripts = cursor.take_scripts()
    if "^" in scripts and tree.items and tree.items[-1].text == "\\frac" and tree.kind == "apply":
        fraction, power = spell(tree.items), spell([scripts["^"]])
        raise ambiguous(fraction + power, f"({fraction}){power}", "a power of its numerator", "add brackets")
    if tree.kind == "brackets":
        marks = [text for text, script in scripts.items() if script.args and spell(script.inner) == "+"]
        if marks:  # the positive part
            tree = cursor.made("apply", start, tree, node("number", (), text="0"), text="Max")
            del scripts[marks[0]]
    if tree.kind == "norm" and "_" in scripts:
        below = scripts.pop("_")
        tree = node("norm", (*tree.items, below), *tree.parts, text=spell(below.inner))
    if "_" in scripts or "'" in scripts:
        return cursor.made(tree.kind if tree.kind == "inner" and "^" not in scripts else "other", start, *tree.parts)
    if "^" in scripts and spell(scripts["^"].inner) == "\\circ" and tree.kind == "number":
        raise Unread("degrees are not read; write the angle in radians")
    return raised(cursor, start, tree, scripts["^"]) if scripts else tree


def _primary(cursor: Cursor) -> Node:
    start, item = cursor.index, cursor.take()
    cursor.index = start
    if made := construct(cursor):
        return made
    if written := read_symbol(cursor.items, start):
        return named(cursor, written)
    if item.text in known.FUNCTIONS:
        return _function(cursor)
    cursor.take()
    if item.text == NUMBER:
        return cursor.made("number", start, text=item.word)
    if item.text in ("\\frac", "\\binom"):
        op = "/" if item.text == "\\frac" else "binomial"
        return cursor.made("apply", start, *map(cursor.nested, item.args), text=op)
    if item.text == "\\sqrt":
        if not item.args[1:]:
            return cursor.made("apply", start, cursor.nested(item.inner), text="sqrt")
        exponent = node("apply", (), node("number", (), text="1"), cursor.nested(item.args[1]), text="/")
        return cursor.made("apply", start, cursor.nested(item.inner), exponent, text="**")
    if item.text == FENCE:
        return _fenced(cursor, start, item)
    if item.text == GROUP and item.inner:
        return _grouped(cursor, start, item)
    if item.text in known.OPAQUE_CONSTANTS:
        return cursor.made("order", start)
    if item.text in (BLOCK, REMARK) or item.text in known.ACCENTS or item.text in known.FONTS:
        return cursor.made("other", start)
    if is_letter(item.text):
        raise Unread(f"{item.text} has a double script, which is ambiguous; add brackets")
    raise refusal(item)


def _fenced(cursor: Cursor, start: int, fence: Item) -> Node:
    inner = fence.inner
    if fence.word in (NORM, ANGLES):
        parts = map(cursor.inside_opaque, split_at(inner, ","))
        return cursor.made("norm" if fence.word == NORM else "inner", start, *parts)
    is_listing = any(item.text in (",", ";", ":", "|", "\\|") or item.text in known.RELATIONS for item in inner)
    if fence.word in _FENCE_FUNCTIONS:
        return cursor.made("apply", start, cursor.nested(inner), text=_FENCE_FUNCTIONS[fence.word])
    if is_listing:
        return cursor.made("other", start)  # a tuple, an interval, a set or an indicator
    if fence.word not in BRACKETS:
        raise Unread(f"the brackets of {spell([fence])} do not match")
    is_positive_part = cursor.peek() in ("_", "^") and spell(cursor.items[cursor.index].inner) == "+"
    is_quotient = not has_sum(inner) and cursor.peek() not in SCRIPTS and any(item.text == "/" for item in inner)
    is_needless = len(inner) == 1 and inner[0].text == "\\sqrt" and cursor.peek() not in SCRIPTS
    if fence.word != ROUND and (is_plain_argument(inner) or is_quotient or is_needless) and not is_positive_part:
        return cursor.made("other", start)  # [n] and {x/2} are sets, or whole and fractional parts
    return cursor.made("brackets", start, cursor.nested(inner))


def _grouped(cursor: Cursor, start: int, group: Item) -> Node:
    """Braces print nothing, so they may group only what would be read together without them."""
    tree = cursor.nested(group.inner)
    before, after = text_at(cursor.items, start - 1), cursor.peek()
    is_sum = tree.kind == "apply" and tree.text in ("+", "-", "neg")
    is_closed = tree.kind in ("symbol", "call", "brackets", "norm", "number") or len(group.inner) == 1
    if (is_sum and (before not in ("", "+") or after not in ("", "+", "-"))) or (
        after in (*SCRIPTS, "!") and not is_closed
    ):
        written = spell(group.inner)
        advice = "braces print nothing; write the brackets, or drop the braces"
        raise ambiguous(f"{{{written}}}", f"({written})", f"{written} with no brackets, as printed", advice)
    return cursor.made("brackets", start, tree)


def _function(cursor: Cursor) -> Node:
    start, head = cursor.index, cursor.take()
    scripts, op = cursor.take_scripts(), known.FUNCTIONS[head.text]
    name = cursor.since(start)
    if "'" in scripts or ("_" in scripts and head.text != "\\log"):
        raise Unread(f"cannot read {name}")
    if head.text == "\\lg" and not (cursor.context.declared.log_base or cursor.context.clues.log_base):
        raise ambiguous("\\lg", "\\log_2", "\\log_{10}", "write one of these, or add `% stepcheck: log 2`")
    power = scripts.get("^")
    if power and (
        spell(power.inner) in ("-1", "*", "+", "\\star") or (text_at(power.inner, 0) == FENCE and not power.inner[1:])
    ):
        other = "the inverse function" if spell(power.inner) == "-1" else "the iterated or modified function"
        raise ambiguous(name, other, f"a power of {head.text}", f"write ({head.text} x)^{{...}} for a power")
    if power and op == "exp":
        exponent = spell(power.inner)
        raise ambiguous(name, f"\\exp({exponent})", "a power of \\exp", "write (\\exp x)^{...} for a power")
    if sum(item.text in known.FUNCTIONS for item in cursor.items[start : start + _MAX_FUNCTIONS]) == _MAX_FUNCTIONS:
        raise Unread("too many functions are applied in a row")
    argument = _bracketed_argument(cursor, name, op) if cursor.at_fence(*BRACKETS) else _bare_argument(cursor, name, op)
    base = [cursor.nested(scripts["_"].inner)] if "_" in scripts else []
    tree = cursor.made("apply", start, argument, *base, text="ln" if head.text == "\\ln" else op, sign=head)
    if power is None:
        return tree
    if cursor.peek() == "^":
        raise Unread(f"{cursor.since(start)} has two powers; add brackets")
    tree = node("apply", (), *tree.parts, text=tree.text, sign=head)  # the power is written inside it
    return cursor.made("apply", start, tree, cursor.nested(power.inner), text="**", sign=power)


def _bracketed_argument(cursor: Cursor, name: str, op: str) -> Node:
    fence = cursor.take()
    written, after = spell([fence]), spell(cursor.items[cursor.index : cursor.index + 1])
    is_angle = op in ("sin", "cos", "tan") and has_sum(fence.inner)
    is_angle &= is_letter(cursor.peek()) or (cursor.peek() == "\\frac" and "\\pi" in after)
    if fence.word == SQUARE and [item.text for item in fence.inner] == [NUMBER] and cursor.at_fence(ROUND):
        raise ambiguous(
            name + written + after, f"({name}{after})^{{{spell(fence.inner)}}}", f"({name}{written}){after}"
        )
    if (op == "log" and cursor.peek() in ("^", "!")) or (is_angle and cursor.items[cursor.index].gap != SPACED):
        raise ambiguous(name + written + after, f"({name}{written}){after}", f"{name}({written}{after})")
    return cursor.nested(fence.inner)


def _bare_argument(cursor: Cursor, name: str, op: str) -> Node:
    """One factor. What follows it must show that the argument has ended."""
    start = cursor.index
    tree = _factor(cursor)
    if tree.kind == "number" and op not in ("log", "exp"):  # nobody means (sin 2) x by \sin 2x
        while is_letter(cursor.peek()) and cursor.items[cursor.index].gap != SPACED:
            factor = _factor(cursor)
            tree = cursor.made("apply", start, tree, factor, text="*")
    after, rest = cursor.peek(), cursor.items[cursor.index : end_of_term(cursor.items, cursor.index)]
    if after == "/":
        below = rest[1:]
        has_ended = text_at(below, 0) in known.FUNCTIONS or (lone_symbol(below) and spell(below) == cursor.since(start))
    else:
        has_ended = not cursor.at_factor() or after in known.FUNCTIONS or after in known.BINDERS
    if not has_ended:
        check_understood(rest)
        one, more = cursor.since(start), spell(rest)
        whole = spell(cursor.items[start : cursor.index + len(rest)])
        raise ambiguous(f"{name} {one} {more}", f"{name}({one}){more}", f"{name}({whole})")
    return tree
