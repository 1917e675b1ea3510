"""Expectations, probabilities of events, indicators, moments and independence, on one probability space."""

import re
from dataclasses import replace
from itertools import pairwise

from checker.readers.latex.directives.conditions import read_conditions
from checker.readers.latex.directives.ranges import range_of
from checker.readers.latex.formula.meaning import Meaning, Origin, combined, rebuilt
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol, read_symbol
from checker.readers.latex.formula.usage import has_sum
from checker.readers.latex.layout.items import (
    BARS,
    CURLY,
    FENCE,
    NORM,
    REMARK,
    ROUND,
    SQUARE,
    Items,
    Unread,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.layout.joining import word_of
from checker.readers.latex.structures import sums, vectors
from checker.readers.latex.structures.leaves import leaf
from checker.readers.latex.structures.setting import Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import ZERO, is_random, variable
from checker.terms.term import fresh

_PLAIN = {"E": "Mean", "P": "Prob"}
_WORDS = {"Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov"}
_KINDS = {"expectation": "Mean", "probability": "Prob"}


def operator_of(origin: Origin, setting: Setting) -> str | None:
    tree, scope = origin.tree, setting.scope
    head = tree.items[:1]
    if tree.kind == "call" and tree.symbol and scope.randoms and not setting.is_declared(tree.symbol):
        return _PLAIN.get(word_of(head)) if tree.symbol.key == tree.symbol.stem else None
    if tree.kind == "other" and tree.parts and head and head[0].args:
        return _WORDS.get(word_of(head))
    return _KINDS.get(tree.kind)


def average(origin: Origin, setting: Setting, unfold: sums.Unfold) -> Meaning:
    op, items = operator_of(origin, setting), origin.tree.items
    assert op
    operand = items[after_scripts(items, 1) :]
    _take_measure(items[: len(items) - len(operand)], setting)
    inside = replace(setting, is_averaged=True)
    if len(operand) == 1 and operand[0].is_fence(ROUND, SQUARE, CURLY):
        operand = operand[0].inner
    elif op != "Mean" or not _has_clear_extent(operand):
        raise Unread("cannot tell where it ends")
    if op == "Prob":
        parts = [_event(operand, origin, inside)]
    else:
        parts = [unfold(setting.read(part, origin), inside) for part in split_at(operand, ",")]
    if len(parts) != 1 + (op == "Cov") or (op != "Mean" and any(part.shape != "scalar" for part in parts)):
        raise Unread(f"{op} does not take these arguments")
    if not all(is_random(part.term) for part in parts) and mentions(operand):
        raise Unread("nothing in it is declared random")  # an oversight is likelier than the mean of a constant
    return replace(combined(op, *parts), shape=parts[0].shape)


def _take_measure(operator: Items, setting: Setting) -> None:
    """Only operators that are written alike are taken over the same thing."""
    scripts = operator[1:]
    if any(script.text != "_" for script in scripts) or mentions(scripts) & setting.bound.keys():
        raise Unread("it is over something else for each index")
    if setting.is_averaged and not setting.scope.randoms:
        raise Unread("it may be conditional")
    measure = spell(scripts) + (operator[0].text if operator[0].text in known.ACCENTS else "")
    if setting.found.measure is None:
        setting.found.measure = measure
    if measure != setting.found.measure or (scripts and setting.scope.randoms):
        raise Unread("it may be over only a part of what is random")


def _has_clear_extent(operand: Items) -> bool:
    r"""E X^2, E|X|, E(X - \mu)^2 and E \sum_i X_i, but not E XY."""
    if text_at(operand, 0) in known.BINDERS:
        return sum(item.text in known.BINDERS for item in operand) == 1 and "/" not in (item.text for item in operand)
    if written := read_symbol(operand, 0):
        return written.end == len(operand) or (written.end == len(operand) - 1 and operand[-1].text == FENCE)
    is_one = bool(operand) and after_scripts(operand, 1) == len(operand)
    return is_one and (operand[0].is_fence(BARS, NORM) or (operand[0].is_fence(ROUND) and has_sum(operand[0].inner)))


def indicator(origin: Origin, setting: Setting) -> Meaning:
    _, *rest = origin.tree.items
    if len(rest) != 1 or rest[0].text not in ("_", FENCE):
        raise Unread("it is the indicator of a set")
    return combined("Ind", _event(rest[0].inner, origin, setting))


def _event(items: Items, origin: Origin, setting: Setting) -> Meaning:
    texts = [item.word.strip(" ,") if item.text == REMARK else item.text for item in items]
    if not items or {"|", "\\mid", ";"} & set(texts):
        raise Unread("it is conditional")
    if texts[0] in ("\\exists", "\\forall"):
        return _quantified(items, texts, origin, setting)
    joins = {"or": ("\\cup", "or"), "and": ("\\cap", "and")}
    used = [op for op, words in joins.items() if set(words) & set(texts)]
    if len(used) + ("," in texts) > 1 or (used and set(texts) & known.BINDERS & {"\\bigcup", "\\bigcap"}):
        raise Unread("cannot tell how its parts are grouped")
    if used:
        cuts = [-1, *(at for at, text in enumerate(texts) if text in joins[used[0]]), len(items)]
        parts = [items[start + 1 : end] for start, end in pairwise(cuts)]
        if {"\\cup", "\\cap"} & set(texts) and set(texts) & known.RELATIONS:
            raise Unread("it is about sets")
        return combined(used[0], *(_event(part, origin, setting) for part in parts))
    if texts[0] in ("\\bigcup", "\\bigcap"):
        body, op = items[after_scripts(items, 1) :], "exists" if texts[0] == "\\bigcup" else "forall"
        over = replace(sums.range_under(items, origin, setting), is_whole=True)
        return sums.bound_over(op, over, lambda inner, within: _event(body, inner, within), origin, setting)
    if len(items) == 1 and items[0].is_fence(ROUND, CURLY):
        return _event(items[0].inner, origin, setting)
    if not set(texts) & known.RELATIONS:
        return _named_event(items, origin, setting)
    if not all(set(known.COMPARISONS) & {item.text for item in clause} for clause in split_at(items, ",")):
        raise Unread("only comparisons are read")
    found = read_conditions(items, lambda side: setting.read(side, origin), strictly=True)
    if found.integers or found.reals or found.vectors or any(item.text in known.DEFINITIONS for item in items):
        raise Unread("only comparisons are read")
    facts = [setting.condition(fact, setting) for fact in found.facts]
    if any(side.shape != "scalar" for fact in facts if fact.term.op[0] in "<>" for side in fact.parts):
        raise Unread("only numbers are ordered")
    return combined("and", *facts) if facts[1:] else facts[0]


def _quantified(items: Items, texts: list[str], origin: Origin, setting: Setting) -> Meaning:
    r"""`\exists j \in [m] : ...`"""
    cuts = [at for at, text in enumerate(texts) if text in (":", "s.t.", "such that")]
    cuts = cuts or [at for at, text in enumerate(texts) if text == ","]
    if not cuts:
        raise Unread("the quantifier has no body")
    over, body = range_of(items[1 : cuts[0]], lambda side: setting.read(side, origin)), items[cuts[0] + 1 :]
    return sums.bound_over(texts[0][1:], over, lambda inner, within: _event(body, inner, within), origin, setting)


def _named_event(items: Items, origin: Origin, setting: Setting) -> Meaning:
    """The event A is where a random variable of that name is positive."""
    if text_at(items, len(items) - 1) == "^" and re.fullmatch(r"c|\\math\w+\{c\}|\\complement", spell(items[-1].inner)):
        return combined("not", _named_event(items[:-1], origin, setting))
    own, read = lone_symbol(items), setting.read(items, origin)
    is_event = own and (own.is_among(setting.scope.randoms) or (own.head_name[0].isupper() and setting.is_averaged))
    if not (is_event and read.quantity):
        raise Unread("it is not an event")
    return combined(">", leaf(read, setting), Meaning(ZERO))


def moment_norm(origin: Origin, setting: Setting) -> Meaning | None:
    r"""`\|X\|_p` or `\|X\|_{L^p}`, for what is declared random and not a vector."""
    fence, *scripts = origin.tree.items
    written = list(symbols_in(fence.inner))
    if not scripts or any(map(setting.is_vector, written)) or not setting.scope.randoms:
        return None
    below = scripts[0].inner
    order = below[1].inner if len(below) == 2 and below[0].text == "L" and below[1].text in ("^", "_") else below
    if (order[-1:] and order[-1].text == "\\infty") or any(each.index for each in symbols_in(order)):
        raise Unread("there is no rule for this norm")
    _take_measure([fence], setting)
    inside = setting.number(setting.read(fence.inner, origin), replace(setting, is_averaged=True))
    exponent = setting.number(setting.read(order, origin), replace(setting, is_averaged=False))
    is_known = all(each.is_declared for part in (inside, exponent) for each in part.quantities())
    if not (is_known and is_random(inside.term)) or is_random(exponent.term):
        raise Unread("it may be another norm")
    return combined("Lp", inside, exponent)


def independence(meaning: Meaning, setting: Setting) -> Meaning:
    inside = replace(setting, is_averaged=True, is_nested=True)

    def member(part: Meaning, within: Setting) -> Meaning:
        made = (vectors.vector if vectors.is_declared(part, within) else setting.number)(part, within)
        if not is_random(made.term):
            raise Unread("only what is declared `random` can be independent")
        return made

    if meaning.term.op == "independent":
        return rebuilt(meaning, [member(part, inside) for part in meaning.parts])
    written = meaning.parts[0].quantity
    assert written and written.symbol
    setting.found.sequences.add(written.symbol.pattern)
    inside = replace(inside, known=replace(setting.known, sequences={*setting.known.sequences, written.symbol.pattern}))
    first, last = (member(part, inside) for part in meaning.parts)
    differing = [
        at for at, pair in enumerate(zip(first.parts, last.parts, strict=False)) if pair[0].term is not pair[1].term
    ]
    if first.term.name != last.term.name or len(differing) != 1:
        raise Unread("the first and last members must differ in one index")
    taken = [each for part in (first, last) for each in part.term.variables]
    at, index = differing[0], Meaning(fresh(variable("i", integer=True), taken))
    general = rebuilt(first, [*first.parts[:at], index, *first.parts[at + 1 :]])
    return combined("independent_family", general, index, first.parts[at], last.parts[at])
