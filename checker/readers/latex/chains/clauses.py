"""One row of a display, cut into clauses: `a &\\le b, \\quad \\text{for } x > 0` has two."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from checker.readers.latex.formula.symbols import is_letter
from checker.readers.latex.layout.items import (
    COLUMN,
    DOUBT,
    FENCE,
    LABEL,
    NUMBER,
    REMARK,
    ROUND,
    SCRIPTS,
    SPACED,
    SQUARE,
    TAG,
    TOUCHING,
    WIDE,
    WORD,
    Item,
    Items,
    lists_in,
    spell,
    text_at,
)
from checker.readers.latex.layout.joining import word_of
from checker.readers.latex.tex import vocabulary as known

_CONNECTIVE = re.compile(
    r"\W*(and|or|so|then|thus|hence|where|with|by|since|because|as|using|from|for|if|when|whenever|otherwise|that|such"
    r"|subject|s\.t|i\.e|a\.[se]|w\.[hp])\b",
    re.IGNORECASE,
)
_LOGIC = re.compile(r"\b(or|iff|only if|implies|then|unless|exists?|some)\b")
_PLAIN_REASON = re.compile(r"\s*\((?!or\b|.*\b(for some|iff?|unless|exists?)\b)[^$()]*\)[\s.,]*")
_JOINS = known.OPERATORS | known.RELATIONS


@dataclass
class Clause:
    items: list[Item]
    lead: str = ""  # the words before it
    is_indented: bool = False  # it begins after an &
    is_wide: bool = False  # it begins after a \quad
    is_detached: bool = False  # a comma or a \quad stands between it and the words before it
    is_aligned: bool = False  # an & stands at one of its relations
    is_closed: bool = False  # punctuation ends it

    @property
    def has_relation(self) -> bool:
        return any(item.text in known.RELATIONS for item in self.items)


@dataclass
class Row:
    clauses: list[Clause] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    parts: list[Clause | Item] = field(default_factory=list)  # the clauses and the words between them, in order
    is_logical: bool = False  # it holds an implication or an alternative


@dataclass
class _Gap:
    """What stands between two solid items."""

    columns: int = 0
    is_wide: bool = False
    is_cut: bool = False
    words: str | None = None
    is_detached: bool = False


def doubt(near: Item, reason: str) -> Item:
    return Item(DOUBT, near.where, word=reason)


def read_row(items: Items, *, has_columns: bool) -> Row:
    """`has_columns` says that the row above held several equations side by side."""
    row, gap = Row(), _Gap()
    items = [_as_remark(items, index) for index in range(len(items))]
    last_relation = max((at for at, item in enumerate(items) if item.text in known.RELATIONS), default=-1)
    for index, item in enumerate(items):
        clause = row.clauses[-1] if row.clauses else None
        if item.text == "," and _is_in_number(items, index):
            item = doubt(item, "a comma between digits is ambiguous: one number or two; write 10\\,000, 0.5 or a space")
        if item.text in (".", ":") and clause and _is_between_operands(items, index, clause, last_relation):
            readings = "a product or a full stop; write \\cdot" if item.text == "." else "a ratio or a colon; write /"
            item = doubt(item, f"{item.text} is ambiguous: {readings}, or put \\quad after it")
        gap.is_detached |= gap.words is not None and item.text in (WIDE, COLUMN, ",", ";", ".")
        if item.text == LABEL:
            row.labels.append(item.word)
        elif item.text == TAG:
            row.parts.append(item)
        elif item.text in (COLUMN, WIDE):
            gap.columns += item.text == COLUMN
            gap.is_wide |= item.text == WIDE
        elif item.text == "," and clause and _is_in_count(clause.items, items[index + 1 : index + 4]):
            clause.items.append(item)
            gap = _Gap()
        elif item.text in (",", ";", ".", ":"):
            gap.is_cut = True
            if clause:
                clause.is_closed = True
        elif item.text in known.IMPLICATIONS or item.text in ("\\forall", "\\because"):
            gap.is_cut, gap.words = True, {"\\forall": "for all", "\\because": "since"}.get(item.text, "so")
            row.parts.append(Item(REMARK, item.where, word=gap.words))
            row.is_logical |= item.text in known.IMPLICATIONS
        elif item.text == REMARK and not _is_operand(items, index, clause, gap):
            row.parts.append(item)
            gap.words, gap.is_detached = (gap.words or "") + item.word, False
            row.is_logical |= bool(_LOGIC.search(item.word)) and not _PLAIN_REASON.fullmatch(item.word)
        else:
            added = [item] if clause is None else _joining(clause, gap, item, index <= last_relation, has_columns)
            if clause is None or added is None:
                lead = gap.words or (clause.lead if clause and gap.is_cut and not gap.is_wide else "")
                clause = Clause([], lead, gap.columns > 0, gap.is_wide, gap.is_detached)
                row.clauses.append(clause)
                row.parts.append(clause)
            at_relation = (
                item.text in known.RELATIONS or text_at(clause.items, len(clause.items) - 1) in known.RELATIONS
            )
            clause.is_aligned |= gap.columns > 0 and at_relation
            clause.items += added or [item]
            clause.is_closed, gap = False, _Gap()
    return row


def _joining(clause: Clause, gap: _Gap, item: Item, relation_follows: bool, has_columns: bool) -> list[Item] | None:
    """What to add to the clause for this item, or None if the item begins another."""
    previous, is_apart = clause.items[-1].text, gap.columns > 0 or gap.is_wide
    unclear = [
        doubt(item, "cannot tell whether the expression goes on after this gap; add a comma or an operator"),
        item,
    ]
    if item.text in _JOINS and previous not in _JOINS and gap.words and not (is_apart or gap.is_cut):
        return [doubt(item, f"the words '{gap.words.strip()}' in the formula are not understood"), item]
    if item.text in known.RELATIONS:
        return None if gap.columns > 1 and has_columns and clause.has_relation else [item]
    if previous in _JOINS:
        return unclear if gap.is_cut else [item]
    if item.text in known.OPERATORS and item.text != "-":
        return unclear if gap.is_cut else [item]
    if gap.is_cut or (gap.words is not None and (item.text != "-" or relation_follows)):
        return None
    if item.text == "-":
        return unclear if is_apart and relation_follows and clause.has_relation else [item]
    if not is_apart:
        if item.gap != SPACED or relation_follows or not item.is_fence(ROUND):
            return [item]
        is_number = [each.text for each in item.inner] == [NUMBER]  # a factor, or the number of the equation
        return unclear if is_number else None if any(each.text in known.RELATIONS for each in item.inner) else [item]
    if not clause.has_relation and not clause.lead and clause.items[0].text not in known.OPERATORS:
        return [item] if gap.columns == 1 and not gap.is_wide else unclear
    return None


def _is_in_count(before: Items, after: Items) -> bool:
    r"""Whether a comma between these stands in `i = 1, 2, \dots, n`."""
    texts = [item.text for item in (*before[2:], *after)]
    is_open = len(before) < 9 and text_at(before, 1) == "=" and is_letter(before[0].text)
    return is_open and "\\dots" in texts and "\\dots" not in [item.text for item in before[:-1]] and bool(after)


def _is_in_number(items: Items, index: int) -> bool:
    between_digits = text_at(items, index - 1) == NUMBER == text_at(items, index + 1)
    is_list = text_at(items, index + 2) == "," and text_at(items, index + 3) == "\\dots"
    return between_digits and items[index + 1].gap == TOUCHING and not is_list


def _is_between_operands(items: Items, index: int, clause: Clause, last_relation: int) -> bool:
    """Whether cutting at a point or a colon could drop a part of an expression."""
    following = items[index + 1 : index + 2]
    if not following or following[0].gap == SPACED or not _starts_operand(following[0]):
        return False
    return items[index].text == "." or (index > last_relation and clause.has_relation)


def _starts_operand(item: Item) -> bool:
    return is_letter(item.text) or item.text in known.FUNCTIONS or item.text in (NUMBER, FENCE, "\\frac", "\\sqrt")


def _as_remark(items: Items, index: int) -> Item:
    r"""`(\text{by Jensen})` is a remark, where it is not an argument or a term."""
    item, before = items[index], text_at(items, index - 1)
    if not item.is_fence(ROUND, SQUARE) or not item.inner:
        return item
    first = item.inner[0]
    is_set_apart = before in ("", WIDE, COLUMN) or item.gap == SPACED
    is_prose = first.text in (REMARK, "\\because") or (
        len(item.inner) == 1 and len(word_of(item.inner)) > 3 and first.args
    )
    if not is_prose or not (is_set_apart or (first.text == REMARK and _CONNECTIVE.match(first.word))):
        return item
    remarks = [each for part in lists_in(item.inner) for each in part if each.text == REMARK]
    references = tuple(name for each in remarks for name in each.references)
    said, formulas = word_of(item.inner), []
    for is_words, run in groupby(() if said else item.inner, lambda each: each.text in (REMARK, "\\because")):
        part = tuple(run)
        said += "".join(each.word or "since " for each in part) if is_words else "$"
        formulas += [formula for each in part for formula in each.args] if is_words else [part]
    return replace(item, text=REMARK, word=f"({said})", args=tuple(formulas), references=references)


def _is_operand(items: Items, index: int, clause: Clause | None, gap: _Gap) -> bool:
    r"""Whether words stand for a quantity, as in `\text{total error} \le 1`."""
    words = items[index].word
    if _CONNECTIVE.match(words) or gap.is_cut:
        return False
    ahead = [item.text for item in items[index + 1 : index + 4] if item.text not in (COLUMN, WIDE)]
    after = ahead[0] if ahead else ""
    if clause is None:
        is_reason = words.lstrip().startswith("(") and len(words) > 6
        return (after in _JOINS or after in SCRIPTS or after == FENCE) and not is_reason
    if clause.items[-1].text in _JOINS:
        return not (gap.is_wide or gap.columns > 1)
    return not (gap.is_wide or gap.columns) and (after in known.OPERATORS - {"-"} or after in SCRIPTS)


def is_tag(clause: Clause) -> bool:
    """Whether a clause with no relation is plainly not a factor that a wide space has cut off."""
    has_words = any(item.text in (WORD, REMARK, "\\dots") for part in lists_in(clause.items) for item in part)
    return has_words or bool(re.fullmatch(r"[(\[](\w{1,3}|\*+|\\\w+)[)\]]|\\(Box|\w*square)", spell(clause.items)))
