"""Expectations, probabilities of events, indicators and moments, on one probability space."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import has_relation, has_sum, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, is_step_index, lone_symbol, read_symbol
from checker.readers.latex.formula.tree import Node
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
from checker.readers.latex.terms import binders, laws, sets, sums
from checker.readers.latex.terms.conditions import all_of, read_conditions
from checker.readers.latex.terms.leaves import ESTIMATE
from checker.readers.latex.terms.ranges import range_of
from checker.readers.latex.terms.setting import Read, Setting
from checker.readers.latex.terms.shapes import is_shaped
from checker.readers.latex.tex import vocabulary as known
from checker.terms import BINDERS, OUTCOME, ZERO, IllSorted, Term, constructions, is_random, show, substitute
from checker.terms.operators import CONDITIONALS

_PLAIN = {"E": "Mean", "P": "Prob"}
_WORDS = {"Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov"}
_BARS = ("|", "\\mid", "\\lvert", "\\rvert")
_OFTEN_EVENT = re.compile(r"[A-H]|\\Omega|\\math[a-z]+\{[A-E]\}")
_KINDS = {"expectation": "Mean", "probability": "Prob"}


def operator_of(tree: Node, setting: Setting) -> str | None:
    head, context = tree.items[:1], setting.context
    if tree.kind == "call" and (own := tree.symbol) and not (context.is_number(own) or context.is_function(own)):
        is_random = (has(context.declared.randoms, it) or context.clues.is_random(it) for it in symbols_in(tree.items))
        return _PLAIN.get(word_of(head)) if own.key == own.stem and any(is_random) else None
    if tree.kind == "other" and tree.parts and head and head[0].args:
        return _WORDS.get(word_of(head))
    return _KINDS.get(tree.kind)


def average(tree: Node, setting: Setting, read: Read) -> Written:
    operand: Items
    op, operand = operator_of(tree, setting), tree.items[after_scripts(tree.items, 1) :]
    assert op
    operator = tree.items[: len(tree.items) - len(operand)]
    implied = _implied(operator, setting)
    inside = replace(setting, is_averaged=True, regime=None)
    if len(operand) == 1 and operand[0].is_fence(ROUND, SQUARE, CURLY):
        operand = operand[0].inner
    elif op != "Mean" or not _has_clear_extent(operand):
        raise Unread("cannot tell where it ends")
    operand, *after = split_at(operand, *_BARS)
    if after[1:] or not all(after) or (op == "Cov" and (after or implied)):
        raise Unread("cannot tell what is given")
    given = [*implied, *(_given(after[0], operand, op, inside) if after else ())]
    if op == "Prob":
        parts = [_event(operand, inside)]
    else:
        parts = [read(inside.parse(part), inside) for part in split_at(operand, ",")]
    if len(parts) != 1 + (op == "Cov"):
        raise Unread(f"{op} does not take these arguments")
    is_constant = all(has(setting.context.declared.constants, each) for each in symbols_in(operand))
    if not is_constant and not all(is_random(part.term) for part in parts):
        raise Unread("nothing in it is declared random")  # an oversight is likelier than the mean of a constant
    if not implied:
        given += _held_fixed(operator, [each.term for each in (*parts, *given)], inside)
    if not given:
        return setting.made(op, *parts, items=tree.items)
    try:
        term = constructions.conditional(op, parts[0].term, [each.term for each in given])
    except IllSorted as error:
        raise Unread(str(error)) from None
    return setting.built(term, [*parts, *given], tree.items)


def _implied(operator: Items, setting: Setting) -> list[Written]:
    r"""What is given in \mathbb{E}_t, where the paper makes that a conditional expectation."""
    if len(operator) != 2 or operator[1].text != "_":
        return []
    below, context = operator[1].inner, setting.context
    for written in (*context.declared.conditionings[::-1], guessed := context.clues.conditioning(below)):
        name, *given = split_at(written, *_BARS)
        own = lone_symbol(name)
        is_index = own is not None and is_step_index(name) and (is_step_index(below) or spell(below).isdigit())
        if len(given) != 1 or not (is_index or spell(name) == spell(below)):
            continue
        if written is guessed:
            setting.guess(
                f"\\mathbb{{E}}_{{{spell(name)}}} is given {spell(given[0])}", f"expectation {spell(written)}"
            )
        if own and spell(name) != spell(below):
            values = {own.key: replace(setting, is_index=True).read(below)}
            setting = replace(setting, arguments={**setting.arguments, **values}).knowing(values)
        return laws.told_by(list(split_at(given[0], ",")), replace(setting, is_placed=False))
    return []


def _given(items: Items, operand: Items, op: str, setting: Setting) -> list[Written]:
    """Events, or random terms. A lone letter may be either, and they mean different things."""
    own, clues = lone_symbol(items), setting.context.clues
    texts = {item.text for item in items}
    is_named = op == "Prob" and not has_relation(operand) and not (own and laws.FIELD.fullmatch(own.stem))
    is_named |= is_complement(items)
    if has_relation(items) or texts & {"\\cap", "\\cup"} or is_named or (own and clues.is_event(own)):
        if "=" in texts:
            setting.guess(f"{spell(items)} has a positive probability", "")
        return [_event(items, setting)]
    parts: list[Items] = list(split_at(items, ","))
    for each in (it for part in parts if not laws.generators(part) for it in islice(symbols_in(part), 1)):
        if _OFTEN_EVENT.fullmatch(each.stem) or clues.is_event(each):
            setting.guess(f"{each.key} is a random variable, and not an event", "")
    return laws.told_by(parts, setting)


def _held_fixed(operator: Items, terms: list[Term], setting: Setting) -> list[Written]:
    """What is random within, where a subscript names only the rest. Any other must be that of the whole space."""
    scripts, declared, spellings = operator[1:], setting.context.declared, setting.lexicon.spellings
    if any(script.text != "_" for script in scripts) or mentions(scripts) & setting.bound.keys():
        raise Unread("it is over something else for each index")
    below = scripts[0].inner if scripts else ()
    measure = spell(below) + (operator[0].text if operator[0].text in known.ACCENTS else "")
    if not measure:
        return []
    names = list(symbols_in(split_at(below, "\\sim")[0]))
    is_listed = measure == spell(below) and all(lone_symbol(it) or spell(it) == "\\dots" for it in split_at(below, ","))
    inside = list(dict.fromkeys(each for term in terms for each in _randoms_in(term)))
    others = [each for each in inside if not any(_is_named(each, own, spellings) for own in names)]
    if is_listed and not others:
        return []
    # An estimate is a function of the sample.
    apart = [each for each in others if not ESTIMATE.match(spellings.get(each.name, ""))]
    is_variable = any(has(declared.randoms, own) for own in names) or (is_listed and others != inside)
    if apart and is_variable:
        if not is_listed or others == inside or any(each.args[1:] for each in others):
            raise Unread("it is over only a part of what is random")
        fixed = ", ".join(spellings[each.name] for each in others)
        setting.guess(f"{spell(operator)} is given {fixed}", f"expectation {measure} \\mid {fixed}")
        return [setting.written(each) for each in others]
    if measure != declared.measure:
        if declared.measure is not None or measure != setting.context.clues.measure:
            raise Unread("it may be over only a part of what is random")
        setting.guess(f"{spell(operator)} is over all that is random", f"expectation {measure}")
    return []


def _randoms_in(term: Term) -> Iterator[Term]:
    """The random variables that it is a function of. Of a sum over a family, those are its two ends."""
    if not is_random(term):
        return
    if OUTCOME in term.args:
        yield term
    for arg in term.args[1:] if term.op in CONDITIONALS else term.args:
        for each in _randoms_in(arg):
            ends = term.args[2:] if term.op in BINDERS and term.args[1] in each.variables else ()
            yield from (substitute(each, {term.args[1]: end}) for end in ends) if ends else [each]


def _is_named(variable: Term, own: Symbol, spellings: Mapping[Any, str]) -> bool:
    """X names X and each X_i, but X_1 only itself."""
    pattern = spellings.get(variable.name, "")
    if not own.slots:
        return pattern == own.key or pattern.startswith(own.key + "_{\\cdot")
    indices = [spellings.get(each, show(each)) for each in variable.args[: len(own.slots)]]
    return pattern == own.pattern and indices == [spell(each) for each in own.slots]


def _has_clear_extent(operand: Items) -> bool:
    r"""E X^2, E|X|, E(X - \mu)^2 and E \sum_i X_i, but not E XY."""
    if text_at(operand, 0) in known.BINDERS:
        return sum(item.text in known.BINDERS for item in operand) == 1 and "/" not in (item.text for item in operand)
    if written := read_symbol(operand, 0):
        return written.end == len(operand) or (written.end == len(operand) - 1 and operand[-1].text == FENCE)
    is_one = bool(operand) and after_scripts(operand, 1) == len(operand)
    return is_one and (operand[0].is_fence(BARS, NORM) or (operand[0].is_fence(ROUND) and has_sum(operand[0].inner)))


def indicator(tree: Node, setting: Setting) -> Written:
    _, *rest = tree.items
    if len(rest) != 1 or rest[0].text not in ("_", FENCE):
        raise Unread("it is the indicator of a set")
    return setting.made("Ind", _event(rest[0].inner, replace(setting, regime=None)), items=tree.items)


def _event(items: Items, setting: Setting) -> Written:
    texts = [item.word.strip(" ,") if item.text == REMARK else item.text for item in items]
    if not items or {"|", "\\mid", ";"} & set(texts):
        raise Unread("it is conditional")
    if texts[0] in ("\\exists", "\\forall"):
        return _quantified(items, texts, setting)
    joins = {"or": ("\\cup", "or"), "and": ("\\cap", "and")}
    used = [op for op, words in joins.items() if set(words) & set(texts)]
    if len(used) + ("," in texts) > 1 or (used and set(texts) & known.BINDERS & {"\\bigcup", "\\bigcap"}):
        raise Unread("cannot tell how its parts are grouped")
    if used:
        cuts = [-1, *(at for at, text in enumerate(texts) if text in joins[used[0]]), len(items)]
        parts = [items[start + 1 : end] for start, end in pairwise(cuts)]
        if {"\\cup", "\\cap"} & set(texts) and set(texts) & known.RELATIONS:
            raise Unread("it is about sets")
        return setting.made(used[0], *(_event(part, setting) for part in parts))
    if texts[0] in ("\\bigcup", "\\bigcap"):
        body, op = items[after_scripts(items, 1) :], "exists" if texts[0] == "\\bigcup" else "forall"
        if len(items) > 2 and items[1].text == "_" and _is_over_set(items[1].inner) and items[2].text != "^":
            return binders.quantified(op, items[1].inner, body, _event, items, setting)
        over = replace(sums.range_under(items, setting), is_whole=True)
        return sums.bound_over(op, over, lambda inside: _event(body, inside), items, setting)
    if len(items) == 1 and items[0].is_fence(ROUND, CURLY):
        return _event(items[0].inner, setting)
    if not has_relation(items):
        return _named_event(items, setting)
    if not all(
        {*known.COMPARISONS, "\\in", "\\notin"} & {item.text for item in clause} for clause in split_at(items, ",")
    ):
        raise Unread("only comparisons are read")
    found = read_conditions(items, setting)
    if found.integers or found.reals or found.vectors or not found.facts or known.DEFINITIONS & set(texts):
        raise Unread("only comparisons are read")
    return all_of(found.facts, setting)


def _quantified(items: Items, texts: list[str], setting: Setting) -> Written:
    r"""`\exists j \in [m] : ...`"""
    cuts = [at for at, text in enumerate(texts) if text in (":", "s.t.", "such that")]
    cuts = cuts or [at for at, text in enumerate(texts) if text == ","]
    if not cuts:
        raise Unread("the quantifier has no body")
    below, body = items[1 : cuts[0]], items[cuts[0] + 1 :]
    if body and _is_over_set(below):
        return binders.quantified(texts[0][1:], below, body, _event, items, setting)
    over = range_of(below, setting)
    return sums.bound_over(texts[0][1:], over, lambda inside: _event(body, inside), items, setting)


def _is_over_set(below: Items) -> bool:
    sides = split_at(below, "\\in")
    return len(sides) == 2 and sets.is_abstract(sides[1])


def is_complement(items: Items) -> bool:
    last = spell(items[-1].inner) if text_at(items, len(items) - 1) == "^" else ""
    return bool(re.fullmatch(r"c|\\math\w+\{c\}|\\complement", last))


def _named_event(items: Items, setting: Setting) -> Written:
    """The event A is where a random variable of that name is positive."""
    if is_complement(items):
        return setting.made("not", _named_event(items[:-1], setting))
    value = setting.read(items) if lone_symbol(items) else None
    if value is None or not value.term.name or not is_random(value.term):
        raise Unread("it is not an event")
    return setting.made(">", value, setting.written(ZERO))


def moment_norm(tree: Node, setting: Setting) -> Written | None:
    r"""`\|X\|_p` or `\|X\|_{L^p}`, for what is declared random and not a vector."""
    fence, *scripts = tree.items
    context, written = setting.context, list(symbols_in(fence.inner))
    has_random = any(has(context.declared.randoms, each) or context.clues.is_random(each) for each in written)
    if not scripts or not has_random or is_shaped(tree.parts[0], setting):
        return None
    below = scripts[0].inner
    order = below[1].inner if len(below) == 2 and below[0].text == "L" and below[1].text in ("^", "_") else below
    if (order[-1:] and order[-1].text == "\\infty") or any(each.index for each in symbols_in(order)):
        raise Unread("there is no rule for this norm")
    inside, exponent = replace(setting, is_averaged=True).read(fence.inner), setting.read(order)
    if not is_random(inside.term) or is_random(exponent.term):
        raise Unread("it may be another norm")
    return setting.made("Lp", inside, exponent, items=tree.items)
