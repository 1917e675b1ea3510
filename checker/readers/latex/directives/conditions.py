r"""Conditions, as directives and statements write them: `0 < \delta \le 1`, `a, b > 0`, `p \in (0, 1]`."""

import re
from dataclasses import dataclass, field

from checker.readers.latex.directives.ranges import Read, counted
from checker.readers.latex.formula.meaning import Meaning, combined
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import (
    CURLY,
    FENCE,
    LAYOUT,
    REMARK,
    SQUARE,
    Item,
    Items,
    Unread,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.tex import vocabulary as known
from checker.terms import num

_NUMBER_SET = re.compile(r"\\math(?:bb|bf)\{([RNZ])\}(?:[_^]\{(\+|\+\+|>0|\\ge0|\\ge1|0)\})?")
_POWER_OF_REALS = re.compile(r"\\mathbb\{R\}(_\{[^{}]*\})?\^(?!\{[-+*<>]|\{\\(star|times|[lg]e|ne))")
_POSITIVE_INTEGERS = ("\\mathbb{N}_{+}", "\\mathbb{N}^{+}", "\\mathbb{Z}^{+}")


@dataclass
class Conditions:
    facts: list[Meaning] = field(default_factory=list)
    integers: list[Meaning] = field(default_factory=list)
    reals: list[Meaning] = field(default_factory=list)
    vectors: list[Meaning] = field(default_factory=list)
    unbounded: list[Meaning] = field(default_factory=list)  # said to be any real number, so no integer
    is_weakened: bool = False  # more may have been meant


def read_conditions(items: Items, read: Read, *, strictly: bool = False) -> Conditions:
    """Raises Unread. Unless read `strictly`, `0 < a, b < 1` is taken in its weaker sense."""
    found = Conditions()
    items = [_connective(item) for item in items if item.text not in LAYOUT]
    items = items[:-1] if items and items[-1].text in (".", ",") else items
    texts = [item.text for item in items]
    if "and" in texts and "or" in texts:
        raise Unread("'and' with 'or' is ambiguous: either may be taken first; give each `or` a directive of its own")
    if "\\dots" in texts and len(sides := split_at(items, "=")) == 2 and lone_symbol(sides[0]) and "," in texts:
        _add_counted(found, read(sides[0]), sides[1], read)
        return found
    subjects: list[Items] = []
    previous: list[Item] = []
    for clause in split_at(items, ",", ";", "and"):
        if not any(item.text in known.RELATIONS for item in clause):
            subjects.append(clause)
            continue
        if any(item.text == "or" for item in clause):
            options = [read_conditions(option, read) for option in split_at(clause, "or")]
            if subjects or any(each.integers or each.vectors or not each.facts for each in options):
                raise Unread("only comparisons can be joined by 'or'")
            found.facts.append(combined("or", *(all_of(each.facts) for each in options)))
            continue
        if not subjects and (ambiguity := _shared_bounds(previous, clause, read)):
            if strictly:
                raise Unread(ambiguity)
            found.is_weakened = True
        sides = split_at(clause, *known.RELATIONS)
        signs = [item for item in clause if item.text in known.RELATIONS]
        if subjects and _open_end(previous, read):
            raise Unread(f"cannot tell which bounds apply to {spell(subjects[0])}; give each symbol its own")
        for subject in (*subjects, sides[0]):
            _add(found, [subject, *sides[1:]], signs, read)
        subjects, previous = [], clause
    if subjects:  # 0 < a, b
        signs = [item for item in previous if item.text in known.RELATIONS]
        if (
            not signs
            or signs[-1].text in ("=", "\\in")
            or not all(map(lone_symbol, subjects))
            or not lone_symbol(split_at(previous, *known.RELATIONS)[-1])
        ):
            raise Unread(f"{spell(subjects[0]) or 'nothing'} is not a condition")
        for subject in subjects:
            _add(found, [split_at(previous, *known.RELATIONS)[-2], subject], signs[-1:], read)
    return found


def _connective(item: Item) -> Item:
    word = item.word.strip(" ,") if item.text == REMARK else ""
    if item.text == REMARK and word not in ("and", "or") and item.word != item.word.strip():
        raise Unread(f"the words '{word}' are not understood")
    return Item(word, item.where) if word in ("and", "or") else item


def all_of(facts: list[Meaning]) -> Meaning:
    return combined("and", *facts) if facts[1:] else facts[0]


def _open_end(clause: Items, read: Read) -> tuple[Items, Item] | None:
    """The bound and relation of `0 < a`, if the clause is a constant and then one symbol."""
    sides = split_at(clause, *known.RELATIONS)
    if len(sides) == 2 and lone_symbol(sides[1]) and not read(sides[0]).term.variables:
        return sides[0], clause[len(sides[0])]
    return None


def _shared_bounds(previous: Items, clause: Items, read: Read) -> str:
    sides, start = split_at(clause, *known.RELATIONS), _open_end(previous, read)
    if not start or len(sides) != 2 or not lone_symbol(sides[0]) or read(sides[1]).term.variables:
        return ""
    low, high = spell([*start[0], start[1]]), spell(clause[len(sides[0]) :])
    one, other = spell(previous[len(start[0]) + 1 :]), spell(sides[0])
    if one != other and {start[1].text, clause[len(sides[0])].text} <= {"<", "\\le"}:
        return (
            f"{low} {one}, {other} {high} is ambiguous: both bounds on both symbols, or one on each; "
            f"write {low} {one} {high}, {low} {other} {high}, or use a directive for each"
        )
    return ""


def _add(found: Conditions, sides: list[Items], signs: list[Item], read: Read) -> None:
    if signs[-1].text == "\\in":
        _add_membership(found, read(sides[-2]), sides[-1], read)
        sides, signs = sides[:-1], signs[:-1]
    if signs and signs[-1].text == "<" and spell(sides[-1]) == "\\infty":  # as every real number is
        found.reals.append(read(sides[-2]))
        sides, signs = sides[:-1], signs[:-1]
    values = [read(side) for side in sides] if signs else []
    links = []
    for sign, left, right in zip(signs, values, values[1:], strict=False):
        if sign.text not in known.COMPARISONS and sign.text not in known.DEFINITIONS:
            raise Unread(f"{sign.text} is not a comparison of numbers")
        links.append(combined(known.COMPARISONS.get(sign.text, "=="), left, right, sign=sign.where))
    found.facts += [combined("chain", *links)] if links[1:] else links


def _add_membership(found: Conditions, subject: Meaning, where: Items, read: Read) -> None:
    first = where[0] if where else None
    if first and (numbers := _NUMBER_SET.fullmatch(spell(where))):
        (found.reals if numbers[1] == "R" else found.integers).append(subject)
        found.unbounded += [subject] * (numbers[1] == "R")
        is_positive = numbers[2] in ("++", ">0") or (numbers[2] == "+" and spell(where) in _POSITIVE_INTEGERS)
        if numbers[2] or numbers[1] == "N":  # where authors differ on whether 0 belongs, it does
            found.facts.append(
                combined(">" if is_positive else ">=", subject, Meaning(num(int(numbers[2] == "\\ge1"))))
            )
    elif _POWER_OF_REALS.match(spell(where)) and after_scripts(where, 1) == len(where):
        found.vectors.append(subject)
    elif first and len(where) == 1 and first.text == FENCE:
        _add_listing(found, subject, first, read)
    else:
        raise Unread(f"cannot read the set {spell(where)}; write bounds")


def _add_counted(found: Conditions, subject: Meaning, listed: Items, read: Read) -> None:
    r"""`1, \dots, n` or `1, 2, \dots`."""
    is_endless = text_at(listed, len(listed) - 1) == "\\dots"
    ends = counted([*listed, Item(",", listed[-1].where)] if is_endless else listed)
    low = read(ends[0]) if ends else None
    if not ends or not low or low.term.op != "num" or low.term.value.denominator > 1:
        raise Unread(f"cannot read the list {spell(listed)}; write bounds")
    found.integers.append(subject)
    found.facts += [combined("<=", low, subject), *([] if is_endless else [combined("<=", subject, read(ends[1]))])]


def _add_listing(found: Conditions, subject: Meaning, fence: Item, read: Read) -> None:
    parts = split_at(fence.inner, ",")
    texts = [spell(part) for part in parts]
    if fence.word == SQUARE and len(parts) == 1:
        found.integers.append(subject)
        found.facts += [combined("<=", Meaning(num(1)), subject), combined("<=", subject, read(parts[0]))]
    elif fence.word == CURLY and "\\dots" in texts:
        _add_counted(found, subject, fence.inner, read)
    elif fence.word == CURLY:
        found.facts.append(combined("or", *(combined("==", subject, read(part)) for part in parts)))
    elif len(parts) == 2 and fence.word[0] in "([" and fence.word[-1] in ")]":
        if texts[0] != "-\\infty":
            found.facts.append(combined("<" if fence.word[0] == "(" else "<=", read(parts[0]), subject))
        if texts[1] not in ("\\infty", "+\\infty"):
            found.facts.append(combined("<" if fence.word[-1] == ")" else "<=", subject, read(parts[1])))
        found.reals.append(subject)
    else:
        raise Unread(f"cannot read the set {spell([fence])}; write bounds")
