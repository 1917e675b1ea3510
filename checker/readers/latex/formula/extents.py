r"""How far a \sum, an \int or another prefix reaches. Too far loses proofs; too short would invent them."""

from checker.readers.latex.formula.symbols import is_letter, read_symbol
from checker.readers.latex.layout.items import (
    BLOCK,
    DOUBT,
    FENCE,
    GROUP,
    NUMBER,
    SCRIPTS,
    Item,
    Items,
    Unread,
    after_scripts,
    lists_in,
    spell,
    split_at,
    text_at,
)
from checker.readers.latex.tex import vocabulary as known

_UNDERSTOOD = known.KNOWN | {NUMBER, FENCE, GROUP, BLOCK, "!", *SCRIPTS}


def refusal(item: Item) -> Unread:
    """Why this item cannot stand where it does."""
    text = item.text
    if text == DOUBT:
        return Unread(item.word)
    if text in ("\\pm", "\\mp"):
        return Unread(f"{text} is ambiguous: it gives two values, one with + and one with -; write a step for each")
    if text in ("(", ")", "[", "]", "\\{", "\\}", "|", "\\|") or text[2:] in ("vert", "Vert", "floor", "ceil", "angle"):
        return Unread(f"{text} has no partner")
    if text.endswith("?") and len(text) > 1:
        return Unread(f"{text[:-1]} has a definition that cannot be followed without running TeX")
    if text[0] == "\\" and text not in known.KNOWN:
        return Unread(f"unknown command {text}; define it with \\newcommand, or write out what it stands for")
    return Unread(f"did not expect {spell([item])} here")


def check_understood(items: Items) -> None:
    """An unknown command at the top of an opaque quantity could be a relation, or an operator that ends it."""
    for item in items:
        if item.text not in _UNDERSTOOD and not is_letter(item.text):
            raise refusal(item)


def binder_in(item: Item) -> str:
    r"""The \sum or \int that this item is, perhaps under an accent as an upper integral is, if any."""
    wraps = item.text in known.ACCENTS or item.text in known.FONTS or item.text in (GROUP, "\\operatorname")
    if wraps and item.inner and after_scripts(item.inner, 1) == len(item.inner):
        return binder_in(item.inner[0])
    return item.text if item.text in known.BINDERS else ""


def end_of_term(items: Items, start: int) -> int:
    """Where the product that starts here ends. It may begin with a sign."""
    index = start + (text_at(items, start) in known.SIGNS)
    while index < len(items) and (items[index].text not in known.SIGNS or items[index - 1].text in known.OPERATORS):
        index += 1
    return index


def end_of_body(items: Items, start: int, operator: Items) -> int:
    """A body is one product, and any later ones that use the bound variable or hold the differential."""
    is_integral = binder_in(operator[0]) in known.INTEGRALS
    bound = set() if is_integral else _bound_by(operator)
    end = position = end_of_term(items, start)
    if len(operator) == 1 and not is_integral:  # \sum a_i runs over i
        bound = {letter for item in items[start:end] if item.text == "_" for letter in _letters(item.inner)}
    wants_differential = is_integral and not _differentials(items[start:end])
    bound |= _differentials(items[start:end]) if is_integral else set()
    while position < len(items):
        following = end_of_term(items, position)
        term = items[position:following]
        has_own = any(binder_in(item) in known.INTEGRALS for item in term)
        if wants_differential and not has_own and _differentials(term):
            end, wants_differential = following, False
        elif not is_integral or _starts_with_differential(items, start):
            end = following if bound & free_in(term) else end
        position = following
    return end


def end_of_factor(items: Items, start: int, operator: Items) -> int | None:
    r"""Where the body of an extreme ends in `\sup_x f(x) \cdot \sum_x g(x)`, whose second factor takes x anew."""
    bound, end = _bound_by(operator), end_of_term(items, start)
    for at in range(start + 1, end) if operator[0].text in ("\\sup", "\\inf", "\\max", "\\min") else ():
        is_anew = items[at].text in known.BINDERS and _bound_by(items[at : after_scripts(items, at + 1)]) == bound
        if is_anew and bound & free_in(items[start:at]):
            return at - (items[at - 1].text in (*known.TIMES, "/"))
    return None


def _bound_by(operator: Items) -> set[str]:
    bound: set[str] = set()
    for script in operator[1:] if operator[0].text not in known.INTEGRALS else ():
        if script.text == "_":
            below = script.inner[0].inner if text_at(script.inner, 0) == "\\substack" else script.inner
            for condition in split_at(below, "\\\\", ",", ":"):
                sides = split_at(condition, *known.RELATIONS)
                is_range = len(sides) > 2 or any(item.text in ("\\le", "<") for item in condition)
                subjects = (
                    sides[1:-1] or (sides if text_at(sides[0], 0) == NUMBER else sides[:1]) if is_range else sides[:1]
                )
                bound |= {letter for side in subjects for letter in _letters(side)}
    return bound


def _letters(items: Items) -> set[str]:
    return {item.text for part in lists_in(items) for item in part if is_letter(item.text)}


def free_in(term: Items) -> set[str]:
    """The letters of a product, but for those that it binds itself."""
    free: set[str] = set()
    bound: set[str] = set()
    for index, item in enumerate(term):
        if item.text == "_" and _binds(term, index):
            bound |= _bound_by([term[0] if term[0].text not in known.INTEGRALS else item, item])
        inner = {letter for arg in item.args for letter in free_in(arg)}
        free |= (inner | {item.text} if is_letter(item.text) else inner) - bound
    return free


def _binds(items: Items, script: int) -> bool:
    owner = text_at(items, script - 1 - (text_at(items, script - 1) == "^"))
    return owner in known.BINDERS and owner not in known.INTEGRALS


def _differentials(term: Items) -> set[str]:
    found = set()
    for part in (term, *(item.inner for item in term if item.text in ("\\frac", GROUP))):
        for index in range(len(part)):
            if is_differential(part[index]) and (written := read_symbol(part, index + 1)):
                found |= _letters(part[index + 1 : written.end + 1])
    return found


def _starts_with_differential(items: Items, start: int) -> bool:
    return start < len(items) and is_differential(items[start])


def is_differential(item: Item) -> bool:
    return item.text == "d" or (item.text in ("\\mathrm", "\\operatorname") and spell(item.inner) == "d")
