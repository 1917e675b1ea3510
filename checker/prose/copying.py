"""Slips of the pen: a line differs by one character from what the lines around it both have. No facts are needed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from checker.proof.source import Source, Span
from checker.readers.latex.formula.symbols import is_letter
from checker.readers.latex.layout.items import FENCE, NUMBER, Item, Items, spell
from checker.readers.latex.layout.places import location_of
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Unit
from checker.readers.latex.tex import vocabulary as known

_CONTEXT = 4  # signs on each side of a difference
_LEAST_CONTEXT = 6  # on both together
_LONGEST = 400
_NUMERAL = re.compile(r"\^?[0-9.]+")


@dataclass(frozen=True)
class _Sign:
    text: str
    item: Item


def miscopied(relation: Relation, unit: Unit, sources: Mapping[str, Source]) -> tuple[Span, str] | None:
    """Where the right side of a link departs from both its left side and the next line, and what to say of it."""
    chain = [each for each in unit.relations if each.chain == relation.chain]
    later = chain[chain.index(relation) + 1 :]
    if not later or relation.kind != "display":
        return None
    before, line, after = (
        list(_signs(each)) for each in (relation.link.left, relation.link.right, later[0].link.right)
    )
    old, new, following = ([each.text for each in side] for side in (before, line, after))
    if max(len(old), len(new)) > _LONGEST:
        return None
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for at, (kind, low, high, start, end) in enumerate(changes):
        left = min(changes[at - 1][2] - changes[at - 1][1], _CONTEXT) if at else 0
        right = min(changes[at + 1][2] - changes[at + 1][1], _CONTEXT) if changes[at + 1 :] else 0
        is_edge = not at or not changes[at + 1 :]
        if kind == "equal" or left + right < (_CONTEXT if is_edge else _LEAST_CONTEXT):
            continue
        kept, changed = old[low - left : high + right], new[start - left : end + right]
        is_restored = min(_count(kept, old), _count(kept, following)) > _count(kept, new)
        is_alone = _count(changed, new) > max(_count(changed, old), _count(changed, following))
        if _is_one_slip(old[low:high], new[start:end]) and is_restored and is_alone:
            place = location_of(line[min(start, len(line) - 1)].item.where, sources)
            return place, _note("".join(old[low:high]), "".join(new[start:end]))
    return None


def _signs(items: Items) -> Iterator[_Sign]:
    """What is printed, in order. A power that is a numeral is one sign."""
    for item in items:
        if item.text == "^" and [each.text for each in item.inner] == [NUMBER]:
            yield _Sign(f"^{item.inner[0].word}", item)
        elif item.args:
            yield _Sign(item.word.partition(" ")[0] if item.text == FENCE else item.text, item)
            for arg in item.args:
                yield from _signs(arg)
                yield _Sign(item.word.partition(" ")[2] if item.text == FENCE else "}", item)
        elif item.text not in known.TIMES:
            yield _Sign(spell([item]), item)


def _count(part: Sequence[str], whole: Sequence[str]) -> int:
    return sum(whole[at : at + len(part)] == part for at in range(len(whole)))


def _is_one_slip(old: Sequence[str], new: Sequence[str]) -> bool:
    """A numeral, a power, a sign or a letter that is changed, lost or added."""
    if len(old) > 1 or len(new) > 1:
        return False
    both = [*old, *new]
    is_lower = all(is_letter(each) and each.islower() for each in both)
    return is_lower or all(map(_NUMERAL.fullmatch, both)) or set(both) <= {"+", "-"}


def _note(old: str, new: str) -> str:
    agree = "the lines before and after agree with each other, and not with this one"
    difference = (
        f"they have {old} where it has {new}" if old and new else f"it lacks {old}" if old else f"it adds {new}"
    )
    return f"{agree}: {difference}"
