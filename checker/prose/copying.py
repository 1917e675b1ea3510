"""Slips of the pen: a line differs by one character from what two other lines have. No facts are needed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile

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
_NEAR = 30  # relations on each side
_LEAST_BESIDE = 3  # of shared surroundings, in the line before or after
_LEAST_LEAD = 6  # on correct text, about one line in 500 has more
_OPENING = ("(", "[", "\\frac", "_", "^", "\\sqrt")
_BESIDE = "the lines before and after agree with each other, and not with this one"
_NUMERAL = re.compile(r"\^?[0-9.]+")


@dataclass(frozen=True)
class _Sign:
    text: str
    item: Item
    is_index: bool = False


def miscopied(relation: Relation, unit: Unit, sources: Mapping[str, Source]) -> tuple[Span, str] | None:
    """Where the right side of a link departs from the lines around it, and what to say of it."""
    relations = unit.relations
    chain = [each for each in relations if each.chain == relation.chain]
    if not chain[1:] or relation.kind != "display" or relation.link.relation.text in known.DEFINITIONS:
        return None
    line, at = list(_signs(relation.link.right)), chain.index(relation)
    old, *following = (_texts(it) for it in (relation.link.left, *(each.link.right for each in chain[at + 1 :][:1])))
    if max(len(old), len(line)) > _LONGEST:
        return None
    number, beside = relations.index(relation), chain[max(at - 1, 0) : at + 2]
    near = dict.fromkeys([*unit.statement[-_NEAR:], *relations[max(number - _NEAR, 0) : number + _NEAR]])
    firsts = {each.chain: each for each in relations[::-1]}.values()
    sides = [each.link.right for each in near if each not in beside]
    sides += [each.link.left for each in firsts if each in near and each is not relation]
    others = [each for each in map(_texts, sides) if 3 < len(each) <= _LONGEST]
    found = _between(old, line, following[0]) if following else None
    is_bound = relation.link.relation.text != "=" and bool(following)
    found = found or _outvoted(line, [old, *following], others, may_grow=is_bound)
    return (location_of(line[min(found[0], len(line) - 1)].item.where, sources), found[1]) if found else None


def _between(old: Sequence[str], line: Sequence[_Sign], following: Sequence[str]) -> tuple[int, str] | None:
    """A change that the next line takes back."""
    new = [each.text for each in line]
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
        if any(each.is_index and _kind(each.text) for each in line[start:end]):
            continue
        if _is_one_slip(old[low:high], new[start:end]) and is_restored and is_alone:
            return start, _note(_BESIDE, "".join(old[low:high]), "".join(new[start:end]))
    return None


def _outvoted(
    line: Sequence[_Sign], beside: Sequence[Sequence[str]], others: Sequence[Sequence[str]], *, may_grow: bool
) -> tuple[int, str] | None:
    """A numeral, a power or a sign whose surroundings stand in two other lines, both with another one in its place."""
    new = [each.text for each in line]
    for start, end in _places(line):
        own, votes = "".join(new[start:end]), [_votes(new, start, end, each) for each in beside]
        for rival in sorted({text for each in votes for text in each if text != own and each[text] >= _LEAST_BESIDE}):
            if may_grow and _kind(own) == "numeral" and rival not in votes[-1]:
                continue  # a bound may take another constant, unless the next line has the old one again
            elsewhere = [_votes(new, start, end, each) for each in others]
            best = max((each.get(rival, 0) for each in elsewhere), default=0)
            _, second, third, *_ = sorted([*(each.get(rival, 0) for each in votes), best, 0], reverse=True)
            agreeing = max(each.get(own, 0) for each in (*votes, *elsewhere))
            # If the line has the rival too, then that is what the others are copies of.
            doubled = _votes(new, start, end, new).get(rival, 0)
            if "." not in own + rival and second + 0.6 * third - 2.5 * agreeing - 1.5 * doubled > _LEAST_LEAD:
                return start, _note("two other lines agree with each other, and not with this one", rival, own)
    return None


def _places(line: Sequence[_Sign]) -> Iterator[tuple[int, int]]:
    """Each numeral, power and sign, and each gap where a power could stand. Indices change too often to tell."""
    for at, sign in enumerate(line):
        following = line[at + 1].text if line[at + 1 :] else ""
        if not sign.is_index and _kind(sign.text):
            yield at, at + 1
        elif not sign.is_index and sign.text not in _OPENING and following[:1] not in ("_", "^"):
            yield at + 1, at + 1


def _kind(text: str) -> str:
    return "sign" if text in ("+", "-") else "" if not _NUMERAL.fullmatch(text) else "^" if "^" in text else "numeral"


def _votes(line: Sequence[str], start: int, end: int, other: Sequence[str]) -> dict[str, float]:
    """What another line has in such a place, each with how much of the surroundings it shares."""
    kind, found = _kind(line[start]) if end > start else "^", dict[str, float]()
    for at in range(len(other) + 1):
        text = other[at] if at < len(other) else ""
        is_bare = kind == "^" and not text.startswith("^") and start > 0 and at > 0 and line[start - 1] == other[at - 1]
        if _kind(text) == kind or is_bare:
            left = _shared(line[:start][::-1], other[:at][::-1])
            right = _shared(line[end:], other[at if is_bare else at + 1 :])
            key = "" if is_bare else text
            found[key] = max(found.get(key, 0), left + right + min(left, right, 2))
    return found


def _shared(one: Sequence[str], other: Sequence[str]) -> float:
    """The length of their common start, up to a limit. Mere structure counts for little, and a common end for one."""
    same = [each for each, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one[:12], other, strict=False))]
    length = sum(0.35 if each in ("}", "_", "") else 1 for each in same)
    return min(length + (len(same) == len(one) == len(other)), 6)


def _texts(items: Items) -> list[str]:
    return [each.text for each in _signs(items)]


def _signs(items: Items, *, is_index: bool = False) -> Iterator[_Sign]:
    """What is printed, in order. A power that is a numeral is one sign."""
    for item in items:
        if item.text == "^" and [each.text for each in item.inner] == [NUMBER]:
            yield _Sign(f"^{item.inner[0].word}", item, is_index)
        elif item.args:
            yield _Sign(item.word.partition(" ")[0] if item.text == FENCE else item.text, item, is_index)
            for arg in item.args:
                yield from _signs(arg, is_index=is_index or item.text == "_")
                yield _Sign(item.word.partition(" ")[2] if item.text == FENCE else "}", item, is_index)
        elif item.text not in known.TIMES:
            yield _Sign(spell([item]), item, is_index)


def _count(part: Sequence[str], whole: Sequence[str]) -> int:
    return sum(whole[at : at + len(part)] == part for at in range(len(whole)))


def _is_one_slip(old: Sequence[str], new: Sequence[str]) -> bool:
    """A numeral, a power, a sign or a letter that is changed, lost or added."""
    if len(old) > 1 or len(new) > 1:
        return False
    both = [*old, *new]
    is_lower = all(is_letter(each) and each.islower() for each in both)
    return is_lower or all(map(_NUMERAL.fullmatch, both)) or set(both) <= {"+", "-"}


def _note(agree: str, old: str, new: str) -> str:
    difference = (
        f"they have {old} where it has {new}" if old and new else f"it lacks {old}" if old else f"it adds {new}"
    )
    return f"{agree}: {difference}"
