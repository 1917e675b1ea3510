"""A symbol with what follows it: a power or a second index, a call or a product."""

import re

from checker.readers.latex.formula.constructs import BRACKETS
from checker.readers.latex.formula.cursor import Cursor, ambiguous
from checker.readers.latex.formula.forms import SEPARATORS, has_sum, is_plain_argument, is_transpose
from checker.readers.latex.formula.symbols import Symbol, Written, is_letter, is_step_index, read_symbol
from checker.readers.latex.formula.tree import Node, node
from checker.readers.latex.layout.items import (
    CURLY,
    FENCE,
    NUMBER,
    ROUND,
    SPACED,
    SQUARE,
    TOUCHING,
    Item,
    Items,
    spell,
    split_at,
)
from checker.readers.latex.tex import vocabulary as known

ORDERS = re.compile(r"[Oo]|\\Omega|\\Theta|\\omega|\\math[a-z]+\{[Oo]\}|\\[a-z]+\{poly(log)?\}")
_BARE_FUNCTION = re.compile(r"log|exp|sqrt|sin|cos|tan|max|min|ln(?=\()")
_BARE_OPERATOR = re.compile(r"(Var|Cov|KL|Pr|[Tt]r|Re|Im|det|diag|rank|sgn|sign|poly)\(")


def named(cursor: Cursor, written: Written) -> Node:
    start, symbol, context = cursor.index, written.symbol, cursor.context
    if spelled_out := _spelled_out(cursor):
        return spelled_out
    cursor.index = written.end
    if cursor.at_fence(*BRACKETS) and _is_call(cursor, start, written):
        return _call(cursor, start, written)
    is_increment = symbol.key == "\\Delta" and not written.power and not context.is_number(symbol)
    other = read_symbol(cursor.items, cursor.index) if is_increment else None
    if other and not context.clues.is_operand(symbol):
        form, cursor.index = symbol.key + other.symbol.stem, other.end
        rest = cursor.since(start + 1)
        return _one_quantity(cursor, start, form, f"\\Delta \\cdot {rest}", f"the increment of {rest}", symbol)
    own = cursor.items[start : cursor.index]
    own = own if written.power is None else tuple(item for item in own if item is not written.power)
    meaning = context.constant(symbol)
    if meaning is None:
        advice = "write \\mathrm{e}, or add `% stepcheck: real e`"
        raise ambiguous("e", "Euler's number", "a variable", advice)
    base = node("symbol", own, symbol=symbol) if meaning == "variable" else node("constant", own, text=meaning)
    if written.power is None:
        return base
    if _may_be_second_index(symbol, written.power.inner) and not context.is_number(symbol):
        exponent = spell(written.power.inner)
        readings = f"{spell(own)} to the power {exponent}", f"its value at index {exponent}"
        return _one_quantity(cursor, start, symbol.family + "^", *readings, symbol)
    return raised(cursor, start, base, written.power)


def raised(cursor: Cursor, start: int, base: Node, script: Item) -> Node:
    """A superscript that is not part of a name: a power, unless it is a transpose or a mark."""
    exponent = script.inner
    if is_transpose(exponent, certainly=True):
        return cursor.made("transpose", start, base)
    if spell(exponent) == "T" and _may_be_transposed(cursor, base):
        is_usual = cursor.context.clues.is_repeated("^T") or base.kind == "derivative"
        if is_usual or any(cursor.context.is_shaped(s) for s in symbols_of(base)):
            return cursor.made("transpose", start, base)
        advice = "write ^\\top for a transpose, or declare the base with `% stepcheck: real`"
        raise ambiguous(cursor.since(start), "a transpose", "the power T", advice)
    is_bracketed = len(exponent) == 1 and exponent[0].is_fence(ROUND, SQUARE)
    if is_bracketed and base.kind not in ("number", "constant"):
        inner = spell(exponent[0].inner)
        if base.kind == "symbol" or is_plain_argument(exponent[0].inner):
            if cursor.since(start) in cursor.context.declared.numbers:
                return cursor.made("other", start)
            if base.symbol is None or not cursor.context.is_number(base.symbol):
                raise ambiguous(cursor.since(start), f"the power {inner}", "a label", "drop the brackets for a power")
    if exponent and all(
        item.text in known.OPERATORS or item.text in ("\\prime", "\\dagger", "\\perp") for item in exponent
    ):
        return cursor.made("other", start)
    return cursor.made("apply", start, base, cursor.nested(exponent), text="**", sign=script)


def symbols_of(tree: Node) -> list[Symbol]:
    return [tree.symbol] if tree.symbol else [symbol for part in tree.parts for symbol in symbols_of(part)]


def _may_be_transposed(cursor: Cursor, base: Node) -> bool:
    context = cursor.context
    symbols = [symbol for symbol in symbols_of(base) if not context.is_number(symbol)]
    if base.kind == "derivative" or any(context.is_shaped(symbol) for symbol in symbols):
        return True
    has_number = base.kind == "brackets" and any(item.text in (NUMBER, "\\frac") for item in base.items[0].inner)
    if has_number or "T" in context.declared.numbers:
        return False
    latin = [symbol for symbol in symbols if len(symbol.stem) == 1 or symbol.stem in ("\\theta", "\\beta")]
    return any(symbol.stem.isupper() for symbol in latin) or (bool(latin) and cursor.at_factor())


def _may_be_second_index(symbol: Symbol, exponent: Items) -> bool:
    letters = {item.text for item in symbol.index if is_letter(item.text)}
    letters |= {item.text for fence in symbol.index if fence.text == FENCE for item in fence.inner}
    return bool(letters) and is_step_index(exponent) and exponent[0].text not in {*letters, "T"}


def _one_quantity(cursor: Cursor, start: int, form: str, one: str, other: str, symbol: Symbol) -> Node:
    """An ambiguous form that the document uses again is one opaque quantity, which is right on both readings."""
    text = cursor.since(start)
    if cursor.context.clues.is_repeated(form) or text in cursor.context.declared.numbers:
        return cursor.made("other", start)
    advice = f"add `% stepcheck: real {spell(cursor.items[start : start + 1]) if not symbol.index else symbol.key}`"
    raise ambiguous(text, one, other, f"{advice} for the first, or `% stepcheck: real {text}` for the second")


def _spelled_out(cursor: Cursor) -> Node | None:
    """A function's name typed without its backslash, which TeX prints as a product of letters."""
    letters = ""
    for offset, item in enumerate(cursor.items[cursor.index : cursor.index + 5]):
        if len(item.text) != 1 or (offset and item.gap != TOUCHING):
            if item.is_fence(ROUND, SQUARE):
                letters += "("
            break
        letters += item.text
    if all(letter in cursor.context.declared.numbers for letter in letters[:3].rstrip("(")):
        return None
    if name := _BARE_FUNCTION.match(letters):
        raise ambiguous(name[0], f"\\{name[0]}", " \\cdot ".join(name[0]))
    if name := _BARE_OPERATOR.match(letters):
        start, cursor.index = cursor.index, cursor.index + len(name[0])
        cursor.take_scripts()
        return cursor.made("other", start)
    return None


def _is_call(cursor: Cursor, start: int, written: Written) -> bool:
    symbol, context, fence = written.symbol, cursor.context, cursor.items[cursor.index]
    power = spell(written.power.inner) if written.power else ""
    is_list = is_plain_argument(fence.inner)
    if context.is_function(symbol) or (is_list and len(split_at(fence.inner, *SEPARATORS)) > 1):
        return True
    is_transposed = written.power is not None and is_transpose(written.power.inner, certainly=False)
    if is_transposed or (power and context.constant(symbol) == "E"):
        return False
    if context.is_number(symbol):  # L(w) is a call even so
        return not power and (is_list or context.is_called(symbol))
    if not power and symbol.key in context.declared.notation.standard | context.clues.notation.standard:
        return True
    is_factor = context.is_vector(symbol) or context.clues.is_operand(symbol)
    if has_sum(fence.inner) and is_factor and context.is_matrix(symbol) and not context.is_called(symbol):
        return False
    if is_list:
        return not (power and power != "-1" and context.before_sum(symbol) == "factor")
    if ORDERS.fullmatch(symbol.stem) and symbol.stem != "\\omega" and not context.clues.is_operand(symbol):
        return True
    role = context.before_sum(symbol)
    is_raised = cursor.peek(1) == "^"
    if not has_sum(fence.inner):
        if role == "factor" and (is_raised or context.clues.is_operand(symbol)):
            return False
        if role is not None or not is_raised or symbol.stem in ("f", "g", "h"):
            return role != "factor" or symbol.key != "\\pi"
    if role is not None:
        return role == "function"
    if symbol.is_word or context.clues.is_repeated(symbol.family + spell([fence])):
        return True
    is_set_apart = fence.gap == SPACED or (fence.word == CURLY and has_sum(fence.inner))
    if (is_set_apart or power not in ("", "-1")) and symbol.stem not in ("f", "g", "h"):
        return False
    head, argument = cursor.since(start), spell(fence.inner)
    advice = f"write {head} \\cdot ({argument}), or add `% stepcheck: real {head}` or `% stepcheck: function {head}`"
    raise ambiguous(head + spell([fence]), f"{head} times {argument}", f"the function {head} at {argument}", advice)


def _call(cursor: Cursor, start: int, written: Written) -> Node:
    fence, symbol = cursor.take(), written.symbol
    if ORDERS.fullmatch(symbol.stem) and symbol.key not in cursor.context.declared.functions and fence.word == ROUND:
        return cursor.made("order", start)
    arguments = map(cursor.inside_opaque, split_at(fence.inner, *SEPARATORS))
    context = cursor.context
    is_certain = is_plain_argument(fence.inner) or context.is_function(symbol)
    is_certain |= context.is_called(symbol) and not context.clues.is_operand(symbol)
    if written.power is None and (is_certain or cursor.peek() not in ("^", "!")):
        return cursor.made("call", start, *arguments, symbol=symbol)
    if written.power and spell(written.power.inner) == "-1" and context.is_called(symbol):
        return cursor.made("call", start, *arguments, symbol=symbol, text="^{-1}")
    cursor.take_scripts()  # if this is a product after all, its power belongs to the bracket alone
    cursor.index += cursor.peek() == "!"
    return cursor.made("other", start, symbol=symbol)
