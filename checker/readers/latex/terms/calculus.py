"""Integrals, limits, series and derivatives. Each reader raises Unread for what is better left opaque."""

import re
from dataclasses import replace

from checker.proof.facts import is_integer
from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.differentials import Quotient, integrand_in, quotient_in
from checker.readers.latex.formula.extents import free_in
from checker.readers.latex.formula.forms import has_sum, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, is_letter, lone_symbol, read_symbol
from checker.readers.latex.formula.tree import Node
from checker.readers.latex.layout.items import (
    FENCE,
    ROUND,
    SQUARE,
    Item,
    Items,
    Unread,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.terms.leaves import definitions_in
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.terms.standard import at_a_parameter
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ONE, ZERO, is_random, substitute, subterms
from checker.terms.analysis import INFINITY, MINUS_INFINITY

_INFINITIES = {"\\infty": INFINITY, "+\\infty": INFINITY, "-\\infty": MINUS_INFINITY}
_LINES = {"\\mathbb{R}": MINUS_INFINITY, "\\mathbf{R}": MINUS_INFINITY}
_LINES |= {f"\\mathbb{{R}}{mark}": ZERO for mark in ("_{+}", "^{+}", "_{\\ge0}", "_{>0}")}
ARROWS = {"\\to": "", "\\downarrow": "above", "\\searrow": "above", "\\uparrow": "below", "\\nearrow": "below"}
_MARKS = {"+": "above", "^{+}": "above", "_{+}": "above", "-": "below", "^{-}": "below", "_{-}": "below"}
_GREEK_VARIABLES = ("\\theta", "\\phi", "\\varphi", "\\tau", "\\xi", "\\eta", "\\zeta", "\\omega")
_COUNTERS = ("i", "j", "k", "l", "m", "n", "N", "\\ell")


def calculus(tree: Node, setting: Setting) -> Written | None:
    """None if it is none of these."""
    if tree.kind == "derivative" and tree.items[0].text != "\\nabla":
        return _derivative(tree.items, setting)
    if tree.kind == "other" and sorted(item.text for item in tree.items[-2:]) == ["^", "_"]:
        return _between(tree.items, setting)
    if tree.kind != "binder":
        return None
    end = after_scripts(tree.items, 1)
    scripts: dict[str, Items] = {item.text: item.inner if item.args else () for item in tree.items[1:end]}
    if tree.text == "\\int":
        return _integral(tree.items, scripts, tree.items[end:], setting)
    if tree.text == "\\lim" and scripts.keys() == {"_"}:
        inside, x, point = tending(scripts["_"], tree.items, setting)
        return setting.made("Limit", _body(tree.items[end:], x, inside), x, point, items=tree.items)
    if tree.text == "\\sum" and (start := _start_of_series(scripts)):
        return _series(tree.items, *start, setting)
    return None


def _binding(name: Items, op: str, whole: Items, setting: Setting) -> tuple[Setting, Written]:
    """Of a real variable, on which no other letter of the `whole` depends unseen."""
    own, context = lone_symbol(name), setting.context
    if own is None or own.key in ("e", "\\pi") or own.upper or own.is_word:
        raise Unread(f"{spell(name)} cannot be its variable")
    texts = [whole, *(each.value for each in definitions_in(whole, setting))]
    symbols = [each for text in texts for each in symbols_in(text)]
    if own.slots and any(each.head == own.head and mentions(each.index) for each in symbols):
        raise Unread(f"{own.key} may also be written with another index")
    if context.is_shaped(own):
        raise Unread(f"{own.key} may be a vector")
    indices = {key for each in symbols for key in mentions((*each.index, *each.upper))}
    ties = context.declared.notation.ties | context.clues.notation.ties
    for each in (it for it in symbols if it.key not in setting.bound and it.key not in setting.arguments):
        is_unit = each.stem in ("i", "\\mathrm{i}") and each.key not in indices and each.key != own.key
        if not context.is_number(each) and (is_unit or context.clues.sort(each) == "complex"):
            raise Unread(f"{each.key} may be complex")
    for each in (it for text in texts for it in _uncalled(text) if it.key != own.key):
        is_explicit = context.declared.definition(each.key) or each.key in setting.bound
        is_function = op == "real" and (context.is_function(each) or context.clues.is_called(each, nearby=True))
        if not is_explicit and (is_function or ((each.key, own.key) in ties and own.key not in mentions(each.index))):
            raise Unread(f"{each.key} may be a function of {own.key}")
    return setting.binding(own, name, op, "index" if op == "int" else "dummy")


def _uncalled(items: Items) -> list[Symbol]:
    """The symbols with no argument after them, but for those in a subscript."""
    found = []
    for at, item in enumerate(items):
        if written := read_symbol(items, at):
            found += [] if text_at(items, written.end) == FENCE else [written.symbol]
        elif item.text != "_":
            found += [each for arg in item.args for each in _uncalled(arg)]
    return found


def _read(body: Items, x: Written, inside: Setting) -> Written:
    """An opaque part that does not show the variable may depend on it all the same."""
    read = inside.read(body)
    for part in (each for each in subterms(read.term) if each.name in inside.lexicon.constructs):
        if x.term not in part.variables:
            raise Unread("a part of it is opaque")
    return read


def _body(body: Items, x: Written, inside: Setting) -> Written:
    """Of a limit or a series, which nothing closes."""
    letter = inside.lexicon.spellings[x.term.name]
    if has_sum(body) and not all(letter in free_in(term) for term in split_at(body, *known.SIGNS) if term):
        raise Unread("cannot tell where it ends")
    return _varying(_read(body, x, inside), x)


def _varying(body: Written, x: Written) -> Written:
    if x.term not in body.term.variables and body.term.variables:
        raise Unread("it does not show how it depends on its variable")
    return body


def _end(items: Items, setting: Setting) -> Written:
    if infinity := _INFINITIES.get(spell(items)):
        return setting.written(infinity, items)
    if "\\infty" in spell(items):
        raise Unread(f"{spell(items)} is not a real number")
    return setting.read(items)


def _integral(items: Items, scripts: dict[str, Items], body: Items, setting: Setting) -> Written:
    if scripts.keys() == {"_", "^"}:
        ends = [_end(scripts[each], setting) for each in "_^"]
    elif scripts.keys() == {"_"} and (low := _LINES.get(spell(scripts["_"]))):
        ends = [setting.written(low), setting.written(INFINITY)]
    else:
        raise Unread("it is not between two limits")
    own, context = lone_symbol(body), setting.context
    if own and context.is_called(own) and not context.is_number(own) and not context.is_shaped(own):  # it has no dx
        read, x = at_a_parameter(body, Item(FENCE, body[-1].where, word=ROUND), "real", setting)
        return setting.made("Integral", read, x, *ends, items=items)
    integrand, name = integrand_in(body)
    inside, x = _binding(name, "real", [*items[: -len(body)], *integrand], setting)
    if any(each not in body for each in integrand):  # a fraction has lost its differential
        inside = replace(inside, is_placed=False)
    read = _read(integrand, x, inside)
    if _may_be_measure(name, setting, is_shown=x.term in read.term.variables):
        raise Unread(f"{spell(name)} may be a measure or a process")
    if not all(map(setting.context.is_number, symbols_in(integrand))):
        _varying(read, x)
    return setting.made("Integral", read, x, *ends, items=items)


def _between(items: Items, setting: Setting) -> Written | None:
    r"""`[F]_a^b` and `F \big|_a^b` are F(b) - F(a). Unless it is named, the variable is the only letter that can be."""
    *body, last = items[:-2] or items
    if last.is_fence(SQUARE) and not body:
        body = list(last.inner)
    elif last.text not in ("|", "\\rvert") or not body or has_sum(body):
        return None
    below, above = (split_at(next(it.inner for it in items[-2:] if it.text == each), "=") for each in "_^")
    keys = mentions(body) - mentions([*below[-1], *above[-1]]) - {"e", "\\mathrm{e}", "\\pi"}
    keys &= setting.context.clues.notation.variables
    names = [below[0]] if below[1:] else [[replace(last, text=key, args=(), word="")] for key in keys]
    is_declared = not below[1:] and len(mentions(body)) > 1 and not keys.isdisjoint(setting.context.declared.numbers)
    if len(names) != 1 or is_declared or (above[1:] and spell(above[0]) != spell(names[0])):
        raise Unread("cannot tell in which variable it is; write it as in `_{x=0}`")
    inside, x = _binding(names[0], "real", body, replace(setting, is_placed=False))
    function, values = _varying(_read(body, x, replace(inside, is_placed=setting.is_placed)), x), []
    for side, end in (("below", _end(above[-1], setting)), ("above", _end(below[-1], setting))):
        if end.term in _INFINITIES.values():
            values.append(setting.made("Limit", function, x, end))
        elif end.term in (ZERO, ONE) and any(each.op == "log" for each in subterms(function.term)):  # as of x log x
            values.append(setting.made("Limit", function, x, setting.made(side, end)))
        else:
            values.append(setting.written(substitute(function.term, {x.term: end.term})))
    return setting.made("-", *values, items=items)


def _may_be_measure(name: Items, setting: Setting, *, is_shown: bool) -> bool:
    r"""As in `d\mu`, `dF` and `dW_t`. A real variable is declared, has a usual name, or is shown in the integrand."""
    own, declared = lone_symbol(name), setting.context.declared
    assert own
    is_plain = re.fullmatch("[a-z]", own.stem) or own.stem in _GREEK_VARIABLES
    is_called = own.stem in setting.context.clues.notation.integrators
    return is_called or has(declared.randoms, own) or not (is_shown or is_plain or has(declared.stated, own))


def tending(arrow: Items, whole: Items, setting: Setting) -> tuple[Setting, Written, Written]:
    r"""Under `x \to 0^+`: the setting, the variable and the point."""
    sides, context = split_at(arrow, *ARROWS), setting.context
    if len(sides) != 2 or not sides[1] or not (own := lone_symbol(sides[0])):
        raise Unread("cannot tell what tends where")
    name, target = sides
    side = ARROWS[arrow[len(name)].text]
    if target[1:] and (mark := _MARKS.get(spell(target[-1:]))):
        side, target = mark, target[:-1]
    point = _end(target, setting)
    is_subscript = any(own.key in mentions((*each.index, *each.upper)) for each in symbols_in(whole))
    is_whole = has(context.declared.integers, own)
    if not is_whole and point.term is INFINITY and not has(context.declared.stated, own):
        is_whole = own.key == "n" or (is_subscript and own.key in _COUNTERS)
        if not is_whole and (own.key in _COUNTERS or context.clues.sort(own) == "count"):
            setting.guess(f"{own.key} is an integer", f"integer {own.key}", "unstated")
            is_whole = True
    if is_whole and point.term is not INFINITY:
        raise Unread(f"{own.key} is an integer")
    if side and point.term not in _INFINITIES.values():
        point = setting.made(side, point)
    return *_binding(name, "int" if is_whole else "real", whole, setting), point


def _start_of_series(scripts: dict[str, Items]) -> tuple[Items, str, Items] | None:
    """The index, the relation and the number under the sign."""
    below = scripts.get("_", ())
    sides = split_at(below, *known.RELATIONS)
    if len(sides) != 2 or "'" in scripts:
        return None
    sign = below[len(sides[0])].text
    if "^" in scripts:
        return (sides[0], sign, sides[1]) if sign == "=" and _INFINITIES.get(spell(scripts["^"])) is INFINITY else None
    # In "j > i" and "j \ge i", the range of j is often understood to be finite.
    return (sides[0], sign, sides[1]) if sign in ("\\ge", ">") and spell(sides[1]).isdigit() else None


def _series(items: Items, name: Items, sign: str, start: Items, setting: Setting) -> Written:
    if not is_letter(spell(name)) or (sign != "=" and spell(name) not in (*_COUNTERS, "t", "r")):
        raise Unread(f"{spell(name)} may not run over all integers")
    low = _end(start, replace(setting, is_averaged=False))
    if not is_integer(low.term, setting.lexicon.vocabulary.opaques) or is_random(low.term):
        raise Unread("its limit must be an integer; name its symbols with `% stepcheck: integer`")
    low = setting.made("+", low, setting.written(ONE)) if sign == ">" else low
    inside, index = _binding(name, "int", items, setting)
    return setting.made("Series", _body(items[after_scripts(items, 1) :], index, inside), index, low, items=items)


def _derivative(items: Items, setting: Setting) -> Written:
    head, rest = items[0], items[after_scripts(items, 1) :]
    if head.text == "\\partial" and spell(items[1:2]).startswith("_") and after_scripts(items, 1) == 2:
        quotient = Quotient((), (items[1].inner,))
    elif head.text == "\\frac" and after_scripts(items, 1) == 1:
        quotient = quotient_in(head)
        letter = lone_symbol(head.inner[:1])
        if letter and setting.context.is_number(letter):
            raise Unread("d is declared to be a number")
    else:
        raise Unread("cannot tell in which variable it is")
    operand = quotient.operand
    if lone_symbol(operand) and len(rest) == 1 and rest[0].is_fence(ROUND) and len(quotient.variables) == 1:
        if spell(rest[0].inner) != spell(quotient.variables[0]):  # df/dx (x)
            raise Unread("cannot tell at which point it is taken")
        operand = [*operand, *rest]
    elif bool(operand) == bool(rest) or not (operand or _has_clear_extent(rest, quotient, setting)):
        raise Unread("cannot tell where it ends")
    return _differentiated(operand or rest, quotient.variables, items, setting)


def _has_clear_extent(operand: Items, quotient: Quotient, setting: Setting) -> bool:
    """In d/dx (u) v and d/dx f(x) g(x), the last factor may or may not be differentiated."""
    tree, letters = setting.parse(operand), set().union(*map(free_in, quotient.variables))
    while tree.kind == "apply" and tree.text in ("*", "/") and tree.sign is not operand[0] and tree.items[1:]:
        first, last = tree.parts
        is_closed = first.items[-1].text == FENCE or tree.sign is not None or last.kind == "derivative"
        if is_closed and letters & free_in(first.items) and letters & free_in(last.items):
            return False
        tree = first
    return True


def _differentiated(operand: Items, names: tuple[Items, ...], items: Items, setting: Setting) -> Written:
    point = setting.read(names[0])
    own = lone_symbol(names[0])
    if point.term.op == "int" or (own and setting.context.declared.definition(own.key)):
        raise Unread(f"{spell(names[0])} is not a real variable")
    inside, x = _binding(names[0], "real", operand, setting)
    body = _differentiated(operand, names[1:], (), inside) if names[1:] else _read(operand, x, inside)
    if any(each.op == "call" and each.args.count(x.term) > 1 for each in subterms(body.term)):
        raise Unread("it may be in one argument or in all")
    return setting.made("Derivative", _varying(body, x), x, setting.written(point.term), items=items)
