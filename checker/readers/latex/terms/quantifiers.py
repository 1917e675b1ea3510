r"""Assumptions about every index or point, as in `a_i \ge 0 for i = 1, \dots, n`, and independence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.proof.texts import Written
from checker.readers.latex.formula.context import has
from checker.readers.latex.formula.forms import has_relation, mentions, symbols_in
from checker.readers.latex.formula.symbols import Symbol, lone_symbol
from checker.readers.latex.layout.items import LAYOUT, REMARK, Item, Items, Unread, spell, split_at
from checker.readers.latex.terms import sets
from checker.readers.latex.terms.conditions import read_conditions
from checker.readers.latex.terms.laws import family
from checker.readers.latex.terms.leaves import argument
from checker.readers.latex.terms.ranges import range_of
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.tex import vocabulary as known
from checker.terms import Term, is_random

_FOR = "\\forall"
_WORDS = re.compile(r"\W*(and\s+)?for(\s+(all|each|every|any))?\W*")


@dataclass(frozen=True)
class Quantifiers:
    setting: Setting  # under them
    bound: tuple[Term, ...] = ()
    guards: tuple[Written, ...] = ()


def split_quantifiers(items: Items) -> tuple[Items, list[Items]]:
    r"""A condition, and its ranges from the outermost: `C for R for S`, or `\forall R: C`."""
    marked = [Item(_FOR, i.where) if i.text == REMARK and _WORDS.fullmatch(i.word) else i for i in items]
    marked = [item for item in marked if item.text not in LAYOUT]
    if marked and marked[0].text == _FOR:
        prefix, *rest = split_at(marked, ":")
        if len(rest) != 1:
            raise Unread("write \\forall RANGE: CONDITION, or CONDITION for RANGE")
        marked = [*rest[0], *prefix]
    body, *ranges = (part[:-1] if part and part[-1].text in (",", ".") else part for part in split_at(marked, _FOR))
    return _unlisted(body, list(ranges))


def _unlisted(body: Items, ranges: list[Items]) -> tuple[Items, list[Items]]:
    r"""`a_1, \dots, a_n > 0` as `a_i > 0` for `i = 1, \dots, n`."""
    listed = split_at(body, *known.RELATIONS)[0]
    if "\\dots" not in spell(listed):
        return body, ranges
    members = [each for each in split_at(listed, ",") if spell(each) != "\\dots"]
    is_sequence = all(
        len(each) == 2 and each[1].text == "_" and spell(each[:1]) == spell(listed[:1]) for each in members
    )
    letters = [each for each in "ijkl" if each not in mentions(body)]
    if not (is_sequence and letters and has_relation(body) and len(members) > 1):
        return body, ranges
    letter, equals = (Item(text, body[0].where) for text in (letters[0], "="))
    indices = [
        each for item in listed if item.text != listed[0].text for each in (item.inner if item.text == "_" else [item])
    ]
    member = [listed[0], replace(listed[1], args=((letter,),))]
    return [*member, *body[len(listed) :]], [*ranges, [letter, equals, *indices]]


def quantifiers_of(ranges: Sequence[Items], body: Items, setting: Setting) -> Quantifiers:
    """Raises Unread. A variable is an integer if its range or a directive says so, or if it is an index in the body."""
    indices = {item.text for each in symbols_in(body) for slot in each.slots for item in slot}
    bound: list[Term] = []
    guards: list[Written] = []
    for written in ranges:
        subjects, declared = subjects_of(written), setting.context.declared
        try:
            with setting.found.attempt():
                over = range_of(written, setting)
        except Unread:
            over = None
        if over and (over.is_whole or over.symbol.key in indices or has(declared.integers, over.symbol)):
            setting, index = setting.binding(over.symbol, over.items, "int", "all")
            bound.append(index.term)
            guards += [setting.made(">=", index, over.low), setting.made("<=", index, over.high)]
            continue
        space = spell(written).partition("\\in")[2]
        is_counted = bool(re.search(r"\\math(bb|bf)\{[NZ]\}", space)) or "\\dots" in spell(written)
        where = split_at(written, "\\in")[-1] if space else ()
        for own, items in subjects if sets.is_abstract(where) else ():
            sort = "vector" if setting.context.is_shaped(own) else sets.sort_in(where, setting)
            sets.check_element(own, body, setting, vector=sort == "vector", is_told=sort == "int")
            setting, name = setting.binding(own, items, sort, "all")
            setting = replace(setting, elements=setting.elements | {own.key})
            bound.append(name.term)
        for own, items in () if sets.is_abstract(where) else subjects:
            is_real = space == "\\mathbb{R}" or (space[:1] in ("[", "(") and "," in space and not is_counted)
            is_vector = bool(re.match(r"\\mathbb\{R\}\^\{?[^-+*]", space))
            is_vector |= setting.context.is_vector(own) and not (is_real or is_counted)
            is_vector |= (
                not has_relation(written) and not setting.context.in_directive and setting.context.is_shaped(own)
            )
            is_integer = is_counted or (not is_real and (own.key in indices or has(declared.integers, own)))
            setting, name = setting.binding(
                own, items, "vector" if is_vector else "int" if is_integer else "real", "all"
            )
            bound.append(name.term)
        guards += read_conditions(written, setting).facts if has_relation(written) else []
    if any(is_random(each.term) for each in guards):
        raise Unread("a range cannot be random; write `not (condition) or claim`")
    return Quantifiers(setting, tuple(bound), tuple(guards))


def subjects_of(written: Items) -> list[tuple[Symbol, Items]]:
    r"""The variables of `x, y`, `x, y > 0` or `0 < x \le 1`. Raises Unread."""
    sides = split_at(written, *known.RELATIONS)
    names = split_at(sides[len(sides) == 3], ",") if len(sides) <= 3 else [[]]
    found = [(own, name) for name in names if (own := lone_symbol(name)) and not own.index]
    if len(found) < len(names):
        raise Unread(f"cannot read {spell(written) or 'nothing'} as a range; write i = 1, \\dots, n or x > 0")
    return list(found)


def independence(items: Items, setting: Setting) -> Written:
    r"""`X, Y, Z` or `X_1, \dots, X_n`."""
    parts, inside = split_at(items, ","), replace(setting, is_averaged=True)
    is_family = len(parts) == 3 and spell(parts[1]) == "\\dots"
    if len(parts) < 2 or (not is_family and any(item.text == "\\dots" for item in items)):
        raise Unread("write `independent X, Y` or `independent X_1, \\dots, X_n`")
    members = [argument(inside.parse(part), inside) for part in (parts[::2] if is_family else parts)]
    if not all(is_random(each.term) for each in members):
        raise Unread("only what is declared `random` can be independent")
    if not is_family:
        return setting.made("independent", *members)
    return family("independent_family", members[0], members[1], setting)
