"""Neighbouring items that are one thing (digits, `:=`, three dots), and braces that group nothing."""

import re
from dataclasses import replace

from checker.readers.latex.layout.items import (
    APART,
    DOUBT,
    FENCE,
    GROUP,
    LAYOUT,
    NUMBER,
    REMARK,
    SCRIPTS,
    SPACED,
    TOUCHING,
    WORD,
    Item,
    Items,
    Where,
    text_at,
)
from checker.readers.latex.tex import vocabulary as known

_PAIRS = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "="): "\\le",
    (">", "="): "\\ge",
    ("=", "="): "=",
    ("<", "<"): "\\ll",
    (">", ">"): "\\gg",
    ("\\not", "="): "\\ne",
    ("\\not", "\\in"): "\\notin",
}
_THOUSANDS = "%thousands"


def is_digit(text: str) -> bool:
    return len(text) == 1 and "0" <= text <= "9"


def word_of(items: Items) -> str:
    """The word that the items spell, through any fonts, or "" if they are more than a word."""
    parts = []
    for item in items:
        if item.text in known.FONTS or item.text in ("\\operatorname", GROUP):
            parts.append(word_of(item.inner) or "?")
        elif item.text in known.BINDERS or item.text == "\\arg":
            parts.append(item.text[1:])
        else:
            parts.append(item.word if item.text in (WORD, NUMBER) else item.text)
    word = "".join(parts)
    return word if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(-[A-Za-z]{2,})*", word) else ""


def joined(items: Items) -> list[Item]:
    items = _unbraced(items)
    result: list[Item] = []
    index = 0
    while index < len(items):
        item, after = items[index], text_at(items, index + 1)
        end, text, word = index + 1, item.text, item.word
        if text == "." == after == text_at(items, index + 2):
            end, text = index + 3, "\\dots"
        elif is_digit(text) or (text == "." and is_digit(after) and items[index + 1].gap == TOUCHING):
            end, word = _number(items, index)
            text = NUMBER
        elif (text, after) in _PAIRS:
            end, text = index + 2, _PAIRS[text, after]
        elif text == "\\not" and after in known.RELATIONS:
            end, text = index + 2, "\\nleq" if after in known.COMPARISONS else "\\notin"
        elif text == "!" and after == "=" and item.gap and items[index + 1].gap == TOUCHING:
            text, word = DOUBT, "!= is ambiguous: a factorial and then =, or not equal; write \\ne"
        elif text == _THOUSANDS:
            text, word = DOUBT, "{,} is ambiguous: a decimal comma or a separator; write a decimal point"
        if text != item.text:
            where = Where(item.where.tokens, item.where.start, items[end - 1].where.end)
            item = Item(text, where, (), word, item.gap)
        result.append(item)
        index = end
    return result


def _number(items: Items, start: int) -> tuple[int, str]:
    digits, index = "", start
    while index < len(items):
        item = items[index]
        marked = item.text == _THOUSANDS
        if index > start and (marked or item.gap == SPACED):
            group = [text_at(items, index + marked + offset) for offset in range(4)]
            fourth = is_digit(group[3]) and items[index + marked + 3].gap == TOUCHING
            if not all(map(is_digit, group[:3])) or fourth or group[3] == "^" or digits == "0":
                break
            digits, index = digits + "".join(group[:3]), index + marked + 3
            continue
        is_point = item.text == "." and "." not in digits and is_digit(text_at(items, index + 1))
        if not (is_digit(item.text) or is_point) or (index > start and item.gap == APART):
            break
        if is_point and items[index + 1].gap != TOUCHING:
            break
        digits, index = digits + item.text, index + 1
    return index, digits


def _unbraced(items: Items) -> list[Item]:
    """Drop the braces that change nothing, whichever way they are read."""
    result: list[Item] = []
    for index, item in enumerate(items):
        if item.text != GROUP:
            result.append(item)
            continue
        inner, scripted = item.inner, text_at(items, index + 1) in SCRIPTS
        if len(inner) == 1 and inner[0].text == "," and result and is_digit(result[-1].text):
            result.append(replace(item, text=_THOUSANDS))
        elif len(inner) == 1:
            result.append(replace(inner[0], where=item.where, gap=item.gap))
        elif not inner:
            result.extend([item] if scripted and text_at(result, len(result) - 1) not in (")", "]") else [])
        elif _is_transparent(inner, text_at(items, index + 1), text_at(result, len(result) - 1)):
            result += [replace(inner[0], gap=item.gap), *inner[1:]]
        else:
            result.append(item)
    return result


def _is_transparent(inner: Items, after: str, before: str) -> bool:
    texts = [item.text for item in inner]
    if all(text in SCRIPTS for text in texts[1:]):  # {x_i}^2, but not {x^2}^3; {x_i}^t says that t is a power
        return after not in texts[1:] and not (after == "^" and "_" in texts and inner[0].text != FENCE)
    if after in SCRIPTS:
        return False
    if any(text in known.RELATIONS or text in LAYOUT or text == REMARK for text in texts):
        return True
    return texts[0] in ("+", "-") and before in ("", "&", "\\quad", "\\\\")
