r"""Conditions, as directives and statements write them: `0 < \delta \le 1`, `a, b > 0`, `p \in (0, 1]`."""

import re
from dataclasses import dataclass, field

from checker.proof.facts import has_value, is_integer, is_whole
from checker.proof.texts import Written
from checker.readers.latex.formula.forms import has_relation, mentions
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
from checker.readers.latex.terms import laws, sets
from checker.readers.latex.terms.comparisons import compared
from checker.readers.latex.terms.matrices import sizes
from checker.readers.latex.terms.ranges import counted, last_of
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.terms.shapes import is_shaped
from checker.readers.latex.tex import vocabulary as known
from checker.terms import TRUE, constructions, is_random, is_statement, num, subterms
from checker.terms.analysis import has_analysis
from checker.terms.operators import SET_BINDERS

SUBSETS = ("\\subset", "\\subseteq", "\\supset", "\\supseteq")
_NUMBER_SET = re.compile(r"\\math(?:bb|bf)\{([RNZ])\}(?:[_^]\{(\+|\+\+|>0|\\ge0|\\ge1|0)\})?")
_POWER_OF_REALS = re.compile(r"\\mathbb\{R\}(_\{[^{}]*\})?\^(?!\{[-+*<>]|\{\\(star|times|[lg]e|ne))")
_POSITIVE_INTEGERS = ("\\mathbb{N}_{+}", "\\mathbb{N}^{+}", "\\mathbb{Z}^{+}")


@dataclass
class Conditions:
    facts: list[Written] = field(default_factory=list)
    # What is said to lie in the integers, in the reals, and in a space of vectors.
    integers: list[Items] = field(default_factory=list)
    reals: list[Items] = field(default_factory=list)
    vectors: list[Items] = field(default_factory=list)


def read_conditions(items: Items, setting: Setting) -> Conditions:
    """Raises Unread."""
    found = Conditions()
    items = [_connective(item) for item in items if item.text not in LAYOUT]
    items = items[:-1] if items and items[-1].text in (".", ",") else items
    texts = [item.text for item in items]
    if "and" in texts and "or" in texts:
        raise Unread("'and' with 'or' is ambiguous: either may be taken first; give each `or` a directive of its own")
    if "\\dots" in texts and len(sides := split_at(items, "=")) == 2 and lone_symbol(sides[0]) and "," in texts:
        _add_counted(found, sides[0], sides[1], setting)
        return found
    subjects: list[Items] = []
    previous: list[Item] = []
    for clause in split_at(items, ",", ";", "and"):
        if not has_relation(clause):
            subjects.append(clause)
            continue
        if any(item.text == "or" for item in clause):
            options = [read_conditions(option, setting) for option in split_at(clause, "or")]
            if subjects or any(each.integers or each.vectors or not each.facts for each in options):
                raise Unread("only comparisons can be joined by 'or'")
            found.facts.append(setting.made("or", *(all_of(each.facts, setting) for each in options)))
            continue
        if not subjects and (ambiguity := _shared_bounds(previous, clause)):
            raise Unread(ambiguity)
        sides = split_at(clause, *known.RELATIONS)
        signs = [item for item in clause if item.text in known.RELATIONS]
        if subjects and _open_end(previous):
            raise Unread(f"cannot tell which bounds apply to {spell(subjects[0])}; give each symbol its own")
        for subject in (*subjects, sides[0]):
            _add(found, [subject, *sides[1:]], signs, setting)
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
            _add(found, [split_at(previous, *known.RELATIONS)[-2], subject], signs[-1:], setting)
    return found


def condition(items: Items, setting: Setting) -> Written:
    """All the conditions as one, which also says what lies in the integers."""
    found = read_conditions(items, setting)
    values = [setting.read(each).term for each in found.integers]
    whole = [setting.written(is_whole(it)) for it in values if not is_integer(it, setting.lexicon.vocabulary.opaques)]
    if any(not is_shaped(setting.parse(each), setting) for each in found.vectors):
        raise Unread("a number is said to be a vector")
    if any(is_statement(each.term) for each in found.facts) or any(it.text in known.DEFINITIONS for it in items):
        raise Unread("it is no plain condition")
    return all_of([*whole, *found.facts], setting) if whole or found.facts else setting.written(TRUE)


def _about_sets(left: Items, sign: str, right: Items, setting: Setting) -> Written | None:
    """What a relation says, if it is not one of numbers."""
    if sign == "\\sim":
        return laws.has_law(left, right, setting)
    if sign == "\\notin":
        return setting.made("not", sets.membership(left, right, setting, condition))
    if sign == "\\ne" and spell(right) in sets.EMPTY:
        _, _, variable, held = sets.any_element(left, setting, condition)
        return setting.written(constructions.about_set("nonempty", variable.term, held.term))
    if sign not in SUBSETS:
        return None
    left, right = (right, left) if "sup" in sign else (left, right)
    if laws.is_field(left, setting) and (laws.generators(left) or laws.is_field(right, setting)):
        return laws.measurable(left, right, setting)
    inside, name, variable, held = sets.any_element(left, setting, condition)
    within = sets.membership(name, right, inside, condition)
    if within.term is TRUE or is_random(held.term):
        raise Unread(f"{sign} is not read of these sets")
    return setting.written(constructions.over_set("forall", within.term, variable.term, held.term))


def _finite(value: Written, setting: Setting) -> list[Written]:
    """Every real number is, but a series, a supremum or the size of a set need not be one."""
    if has_analysis(value.term):
        return [setting.written(has_value(value.term))]
    return [setting.made("finite", value)] if any(each.op in SET_BINDERS for each in subterms(value.term)) else []


def _connective(item: Item) -> Item:
    word = item.word.strip(" ,") if item.text == REMARK else ""
    if item.text == REMARK and word not in ("and", "or") and item.word != item.word.strip():
        raise Unread(f"the words '{word}' are not understood")
    return Item(word, item.where) if word in ("and", "or") else item


def all_of(facts: list[Written], setting: Setting) -> Written:
    return setting.made("and", *facts) if facts[1:] else facts[0]


def _open_end(clause: Items) -> tuple[Items, Item] | None:
    """The bound and relation of `0 < a`, if the clause is a constant and then one symbol."""
    sides = split_at(clause, *known.RELATIONS)
    if len(sides) == 2 and lone_symbol(sides[1]) and not _varies(sides[0]):
        return sides[0], clause[len(sides[0])]
    return None


def _shared_bounds(previous: Items, clause: Items) -> str:
    sides, start = split_at(clause, *known.RELATIONS), _open_end(previous)
    if not start or len(sides) != 2 or not lone_symbol(sides[0]) or _varies(sides[1]):
        return ""
    low, high = spell([*start[0], start[1]]), spell(clause[len(sides[0]) :])
    one, other = spell(previous[len(start[0]) + 1 :]), spell(sides[0])
    if one != other and {start[1].text, clause[len(sides[0])].text} <= {"<", "\\le"}:
        return (
            f"{low} {one}, {other} {high} is ambiguous: both bounds on both symbols, or one on each; "
            f"write {low} {one} {high}, {low} {other} {high}, or use a directive for each"
        )
    return ""


def _varies(items: Items) -> bool:
    return bool(mentions(items) - {"\\pi", "e", "\\mathrm{e}"})


def _add(found: Conditions, sides: list[Items], signs: list[Item], setting: Setting) -> None:
    if signs[-1].text == "\\in":
        _add_membership(found, sides[-2], sides[-1], signs[-1], setting)
        sides, signs = sides[:-1], signs[:-1]
    if signs and signs[-1].text == "<" and spell(sides[-1]) in ("\\infty", "+\\infty"):  # as every real number is
        found.facts += _finite(setting.read(sides[-2]), setting)
        sides, signs = sides[:-1], signs[:-1]
    links = []
    for sign, left, right in zip(signs, sides, sides[1:], strict=False):
        if other := _about_sets(left, sign.text, right, setting):
            found.facts.append(other)
        else:
            links.append(compared(left, sign, right, setting))
    found.facts += [setting.made("chain", *links)] if links[1:] else links


def _add_membership(found: Conditions, subject: Items, where: Items, sign: Item, setting: Setting) -> None:
    if sets.is_abstract(where):
        found.facts.append(sets.membership(subject, where, setting, condition))
    elif numbers := _NUMBER_SET.fullmatch(spell(where)):
        (found.reals if numbers[1] == "R" else found.integers).append(subject)
        value = setting.read(subject)
        found.facts += _finite(value, setting)
        is_positive = numbers[2] in ("++", ">0") or (numbers[2] == "+" and spell(where) in _POSITIVE_INTEGERS)
        if numbers[2] or numbers[1] == "N":  # where authors differ on whether 0 belongs, it does
            least = setting.written(num(int(numbers[2] == "\\ge1")))
            found.facts.append(setting.made(">" if is_positive else ">=", value, least, sign=sign))
    elif _POWER_OF_REALS.match(spell(where)) and after_scripts(where, 1) == len(where):
        found.vectors.append(subject)
        found.facts += sizes(subject, where, setting)
    elif len(where) == 1 and where[0].text == FENCE:
        _add_listing(found, subject, where[0], setting)
    else:
        raise Unread(f"cannot read the set {spell(where)}; write bounds")


def _add_counted(found: Conditions, subject: Items, listed: Items, setting: Setting) -> None:
    r"""`1, \dots, n` or `1, 2, \dots`."""
    is_endless = text_at(listed, len(listed) - 1) == "\\dots"
    ends = counted([*listed, Item(",", listed[-1].where)] if is_endless else listed)
    low, value = setting.read(ends[0]) if ends else None, setting.read(subject)
    if not ends or not low or low.term.op != "num" or low.term.value.denominator > 1:
        raise Unread(f"cannot read the list {spell(listed)}; write bounds")
    found.integers.append(subject)
    found.facts.append(setting.made("<=", low, value))
    if not is_endless:
        found.facts.append(setting.made("<=", value, setting.read(ends[1])))


def _add_listing(found: Conditions, subject: Items, fence: Item, setting: Setting) -> None:
    parts, value, made = split_at(fence.inner, ","), setting.read(subject), setting.made
    texts = [spell(part) for part in parts]
    if fence.word == SQUARE and len(parts) == 1:
        found.integers.append(subject)
        found.facts += [made("<=", setting.written(num(1)), value), made("<=", value, last_of(parts[0], setting))]
    elif fence.word == CURLY and "\\dots" in texts:
        _add_counted(found, subject, fence.inner, setting)
    elif fence.word == CURLY and not has_relation(fence.inner) and not any(it.text in ":|" for it in fence.inner):
        signed = (["-", "+"] if text_at(part, 0) == "\\pm" else [""] for part in parts)
        options = [
            setting.read([Item(sign, part[0].where), *part[1:]] if sign else part)
            for part, signs in zip(parts, signed, strict=True)
            for sign in signs
        ]
        found.facts.append(made("or", *(made("==", value, each) for each in options)))
    elif len(parts) == 2 and fence.word[0] in "([" and fence.word[-1] in ")]":
        for text, bracket in zip(texts, (fence.word[0], fence.word[-1]), strict=True):
            if text.endswith("\\infty") and bracket in "[]":
                raise Unread(f"{spell([fence])} holds an infinite value, and only real numbers are read")
        if texts[0] != "-\\infty":
            found.facts.append(made("<" if fence.word[0] == "(" else "<=", setting.read(parts[0]), value))
        if texts[1] not in ("\\infty", "+\\infty"):
            found.facts.append(made("<" if fence.word[-1] == ")" else "<=", value, setting.read(parts[1])))
    else:
        raise Unread(f"cannot read the set {spell([fence])}; write bounds")
