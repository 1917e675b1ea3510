"""Names: a letter with its font, accents, subscript and labels. Whatever looks different is a different symbol."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from string import ascii_letters
from typing import NamedTuple

from checker.readers.latex.layout.items import (
    NUMBER,
    ROUND,
    SCRIPTS,
    WORD,
    Item,
    Items,
    after_scripts,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.tex.vocabulary import ACCENTS, FONTS, LETTERS, RELATIONS

ANY_INDEX = "_{*any}"  # after a name: a_1 and a_i are named with it
_MARKS = {
    **{"'": "prime", "\\prime": "prime", "*": "star", "\\star": "star", "+": "plus", "-": "minus"},
    **{f"\\{name}": name for name in ("dagger", "circ", "sharp", "flat", "natural", "perp", "bullet", "diamond")},
}
_BEFORE_POWER = ("*", "\\star", "\\prime")
_LABEL_WORD = re.compile(r"\\?(max|min)|opt|OPT|new|old|true|train|test|avg|emp|best|init|ERM")
_IN_NAMES = {"+": "p", "-": "m", ",": "_", "'": "prime", "*": "star", "\\lambda": "lamda"}


@dataclass(frozen=True)
class Symbol:
    key: str  # LaTeX, the same for every spelling of this symbol
    stem: str  # the letter or word in its font
    family: str  # the key without its index: what is true of c_1's use is likely true of c_2's
    name: str  # an identifier, not yet made unique
    head: str  # the key without the indices that could vary
    head_name: str
    pattern: str  # the key with \cdot for each of them
    index: tuple[Item, ...] = ()
    upper: tuple[Item, ...] = ()  # the t of x^{(t)}
    slots: tuple[tuple[Item, ...], ...] = ()  # those indices

    @cached_property
    def names(self) -> frozenset[str]:
        """Its key, and what stands for its sequence."""
        return frozenset({self.key, self.pattern, self.head + ANY_INDEX} if self.slots else {self.key})

    @property
    def is_word(self) -> bool:
        return bool(re.fullmatch(r"\\\w+\{\w[\w.-]+\}|\\operatorname\{.*\}", self.stem))


class Written(NamedTuple):
    """A symbol in a list of items. Its scripts end before `end`, and `power` is the one that is not of its name."""

    symbol: Symbol
    end: int
    power: Item | None


def read_symbol(items: Items, start: int) -> Written | None:
    text = text_at(items, start)
    if text in _BARE and text_at(items, start + 1) not in SCRIPTS:
        return Written(_BARE[text], start + 1, None)
    if text not in _STARTERS:
        return None
    end = after_scripts(items, start + 1)
    found = _symbol_and_power(*items[start:end])
    return found and Written(found[0], end, found[1])


@lru_cache(maxsize=2_000)  # each is asked about many times
def _symbol_and_power(first: Item, *after: Item) -> tuple[Symbol, Item | None] | None:
    if (base := _base(first)) is None:
        return None
    stem, name, accents, scripts = base
    scripts += after
    key, power = stem, None
    index: tuple[Item, ...] = ()
    for accent in accents:
        key, name = f"{accent}{{{key}}}", f"{name}_{ACCENTS[accent]}"
    family = head = pattern = key
    head_name = name
    upper: tuple[Item, ...] = ()
    slots: list[tuple[Item, ...]] = []

    def add(template: str, written: str, suffix: str, varying: Items = ()) -> None:
        nonlocal key, name, head, head_name, pattern
        key, name = key + template % written, name + suffix
        if found := _slots(varying):
            slots.extend(found)
            pattern += template % ("," if "," in written else " ").join(["\\cdot"] * len(found))
        else:
            head, head_name, pattern = head + template % written, head_name + suffix, pattern + template % written

    for script in scripts:
        if script.text == "_":
            if index:
                return None
            index, family = script.inner, family + "_"
            written = spell(index).replace("\\max", "\\mathrm{max}").replace("\\min", "\\mathrm{min}")
            add("_{%s}", written, f"_{identifier(written)}", index)
    for script in scripts:
        content = script.inner if script.text == "^" else (script,)
        if script.text == "_":
            continue
        if power is None and len(content) == 2 and content[0].text in _BEFORE_POWER and content[1].text == NUMBER:
            power, content = replace(script, args=(content[1:],)), content[:1]  # x^{*2}
        if content and all(item.text in _MARKS for item in content):
            for mark in ("'" if item.text == "\\prime" else item.text for item in content):
                add("%s" if mark == "'" else "^{%s}", mark, "_" + _MARKS[mark])
        elif _is_label(content) and key != "e":
            upper, suffix = upper + content, f"_sup{identifier(spell(content))}"
            if len(content) == 1 and content[0].is_fence(ROUND):
                add("^{(%s)}", spell(content[0].inner), suffix, content[0].inner)
            else:
                add("^{%s}", spell(content), suffix)
        elif power is None:
            power = script
        else:
            return None
    return Symbol(key, stem, family, name, head, head_name, pattern, index, upper, tuple(slots)), power


def _slots(index: Items) -> list[tuple[Item, ...]]:
    """The indices in `i`, `t+1`, `2(t-1)`, `i,j` or `ij`; none in a label, or in `1k`, which is likelier two."""
    if len(index) == 2 and all(is_letter(item.text) for item in index):
        return [(item,) for item in index]
    parts = split_at(index, ",")
    for term in (term for part in parts for term in split_at(part, "+", "-")):
        is_multiple = len(term) == 2 and term[0].text == NUMBER and term[0].word not in ("0", "1")
        if is_multiple and (is_letter(term[1].text) or (term[1].is_fence(ROUND) and len(_slots(term[1].inner)) == 1)):
            continue
        is_operand = bool(term) and (is_letter(term[0].text) or term[0].text == NUMBER)
        if not is_operand or any(item.text not in ("_", "^") for item in term[1:]):
            return []
    return [tuple(part) for part in parts]


def lone_symbol(items: Items) -> Symbol | None:
    written = read_symbol(items, 0)
    return written.symbol if written and written.end == len(items) and written.power is None else None


def is_step_index(items: Items) -> bool:
    """`t` or `t+1`: what numbers the steps of an iteration."""
    shifted = len(items) == 3 and items[1].text in ("+", "-") and items[2].text == NUMBER and items[2].word.isdigit()
    return (len(items) == 1 or shifted) and is_letter(items[0].text)


def letter(text: str) -> Symbol:
    return _BARE[text]


def is_letter(text: str) -> bool:
    return text in _BARE


@lru_cache(maxsize=4096)
def identifier(latex: str) -> str:
    pieces = re.findall(r"\\[A-Za-z]+|.", re.sub(r"\\(math|text|operator)[a-z]*", "", latex))
    return re.sub(r"[^A-Za-z0-9_]", "", "".join(_IN_NAMES.get(piece, piece) for piece in pieces))[:24]


_BARE = {t: Symbol(t, t, t, identifier(t), t, identifier(t), t) for t in (*ascii_letters, *LETTERS)}
_STARTERS = frozenset({*_BARE, *ACCENTS, *FONTS, "\\operatorname"})


def _base(item: Item) -> tuple[str, str, list[str], list[Item]] | None:
    """The stem, its name, its accents from the inside out, and any scripts that stand under them."""
    if is_letter(item.text):
        return item.text, identifier(item.text), [], []
    if not (item.text in ACCENTS or item.text in FONTS or item.text == "\\operatorname") or not item.inner:
        return None
    first, *scripts = item.inner
    if first.text in (WORD, NUMBER) and not scripts and item.text not in ACCENTS:
        name = identifier(first.word)
        return spell([item]), name if name[:1].isalpha() else f"const_{name}", [], []
    inner = _base(first)
    if inner is None or any(script.text != "_" for script in scripts):
        return None
    stem, name, accents, under = inner
    if item.text in ACCENTS:
        return stem, name, [*accents, item.text], under + scripts
    return f"{item.text}{{{stem}}}", f"{name}_{FONTS.get(item.text, 'op')}", accents, under + scripts


def _is_label(content: Items) -> bool:
    if any(item.text in RELATIONS or item.text == "," for item in content):
        return True
    if _LABEL_WORD.fullmatch(spell(content)):
        return True
    if len(content) != 1:
        return False
    if content[0].text in FONTS:
        return text_at(content[0].inner, 0) == WORD and content[0].text != "\\mathtt"
    inner = content[0].inner if content[0].is_fence(ROUND) else ()
    is_count = len(inner) == 1 and inner[0].text == NUMBER and inner[0].word.isdigit()
    return is_count or is_step_index(inner) or lone_symbol(inner) is not None or any(i.text == "," for i in inner)
