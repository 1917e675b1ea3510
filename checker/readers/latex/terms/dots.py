r"""Sums with dots, as in `a_1 + \dots + a_n`. They are read only where the printed terms fix the rule."""

from collections.abc import Iterator

from checker.proof.facts import is_integer
from checker.proof.identity import difference
from checker.proof.relevance import shifted
from checker.proof.texts import Written
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Item, Items, Unread, spell, split_at
from checker.readers.latex.terms.setting import Read, Setting
from checker.terms import (
    ONE,
    ZERO,
    Path,
    Term,
    is_random,
    make,
    num,
    part_at,
    rebuild,
    replace_at,
    substitute,
    subterms,
)

_WIDEST_STEP = 10


def dotted_sum(items: Items, setting: Setting, read: Read) -> Written:
    """Raises Unread."""
    parts, signs = split_at(items, "+", "-"), ["+", *(each.text for each in items if each.text in ("+", "-"))]
    places = [at for at, part in enumerate(parts) if spell(part) == "\\dots"]
    if len(places) != 1 or not all(parts) or not 0 < (dots := places[0]) < len(parts) - 1:
        raise Unread("cannot tell what the dots stand for")
    written = {at: read(setting.parse(part), setting) for at, part in enumerate(parts) if at != dots}
    letter = lone_symbol([Item("i", items[0].where)])
    assert letter
    index = setting.binding(letter, (), "int", "dots")[1]
    general, low, high, step = _rule(written[dots - 1].term, written[dots + 1].term, index.term, setting)
    first, printed = dots - 1, 1
    while step > 0 and first and _is_term(general, index.term, shifted(low, -ONE.value), written[first - 1].term):
        first, low, printed = first - 1, shifted(low, -ONE.value), printed + 1
    is_indexed = any(index.term in arg.variables for each in _calls(general) for arg in each.args)
    left, right = (low, high)[::step]
    beside = [each for each in ((first - 1, left, -step), (dots + 2, right, step)) if each[0] in written]
    skips = printed == 1 and any(  # as a_1 + a_3 + ... does
        _is_term(general, index.term, shifted(end, way * gap * ONE.value), written[at].term)
        for at, end, way in beside
        for gap in range(2, _WIDEST_STEP + 1)
    )
    if set(signs[first : dots + 2]) != {"+"} or skips or not (is_indexed or printed > 1):
        raise Unread("the terms that are printed do not fix what the dots stand for")
    ends = (setting.written(each) for each in (low, high))
    written[first] = setting.made("Sum", setting.written(general), index, *ends)
    total = written[0]
    for at in (each for each in sorted(written) if each and not first < each <= dots + 1):
        total = setting.made(signs[at], total, written[at])
    return setting.written(total.term, items, *total.parts)


def dotted_series(items: Items, setting: Setting) -> Written:
    r"""`1 + x + x^2 + \dots`, whose numbers go up in equal steps, and whose signs may alternate. Raises Unread."""
    *parts, dots = split_at(items, "+", "-")
    signs = ["+", *(each.text for each in items if each.text in ("+", "-"))]
    if spell(dots) != "\\dots" or not all(parts) or len(parts) < 2:
        raise Unread("cannot tell what the dots stand for")
    terms, letter = [setting.read(part).term for part in parts], lone_symbol([Item("i", items[0].where)])
    assert letter
    index, general = setting.binding(letter, (), "int", "dots")[1], terms[-1]
    for path in _differences(terms[-2], terms[-1], ()):
        one, other = (part_at(each, path) for each in terms[-2:])
        if other.op == "**" and other.args[0] is one:  # nobody prints the power 1
            one, other, path = ONE, other.args[1], (*path, 1)
        if not (one.op == other.op == "num" and (step := other.value - one.value) > 0):
            raise Unread("the last two terms do not differ in numbers that go up")
        multiple = index.term if step == 1 else num(step) * index.term
        general = replace_at(general, path, shifted(multiple, other.value - step * (len(terms) - 1)))
    is_indexed = any(index.term in arg.variables for each in _calls(general) for arg in each.args)
    is_alternating = signs[:-1] == [("+", "-")[at % 2] for at in range(len(terms))] and len(terms) > 2
    is_fixed = all(_is_term(general, index.term, num(at), each) for at, each in enumerate(terms))
    if not is_fixed or not (is_indexed or len(terms) > 2) or not (is_alternating or set(signs) == {"+"}):
        raise Unread("the terms that are printed do not fix what the dots stand for")
    general = make("neg", ONE) ** index.term * general if is_alternating else general
    return setting.made("Series", setting.written(general), index, setting.written(ZERO), items=items)


def _rule(before: Term, after: Term, index: Term, setting: Setting) -> tuple[Term, Term, Term, int]:
    """The general term, the limits, and whether the index goes up (1) or down (-1)."""
    paths = list(_differences(before, after, ()))
    pairs = [(part_at(before, path), part_at(after, path)) for path in paths]
    if pairs and all(_falls(one, other) for one, other in pairs):
        return *_rule(after, before, index, setting)[:3], -1
    low, high = pairs[0] if pairs else (ZERO, ZERO)
    is_count = high.op == "int" or (high.op in ("+", "-") and not any(each.args for each in high.args))
    offsets = [(difference(one, low), difference(other, high)) for one, other in pairs]
    is_whole = all(is_integer(each, setting.lexicon.vocabulary.opaques) and not is_random(each) for each in (low, high))
    if not (is_count and is_whole) or any(one is None or one != other for one, other in offsets):
        raise Unread("the terms on the two sides of the dots do not differ in one counter")
    for path, (offset, _) in zip(paths, offsets, strict=True):
        before = replace_at(before, path, shifted(index, offset or ZERO.value))
    return before, low, high, 1


def _falls(start: Term, end: Term) -> bool:
    """As from n to 1, or to n - k."""
    is_less = end.op == "-" and end.args[0] is start
    return bool(start.variables) and (end.op == "num" or is_less)


def _differences(one: Term, other: Term, path: Path) -> Iterator[Path]:
    is_alike = (one.op, one.name, len(one.args)) == (other.op, other.name, len(other.args))
    if one is not other and is_alike and one.args and (one.name or one.op not in ("+", "-") or one.depth > 2):
        for at, pair in enumerate(zip(one.args, other.args, strict=True)):
            yield from _differences(*pair, (*path, at))
    elif one is not other:
        yield path


def _calls(term: Term) -> list[Term]:
    return [each for each in subterms(term) if each.name and each.args]


def _is_term(general: Term, index: Term, value: Term, printed: Term) -> bool:
    return difference(_plain(substitute(general, {index: value})), _plain(printed)) == 0


def _plain(term: Term) -> Term:
    """Nobody prints the powers 0 and 1, their factorials, or a 1 under a fraction."""
    term = rebuild(term, map(_plain, term.args))
    if term.op == "factorial" and (count := difference(term.args[0], ZERO)) is not None:
        return ONE if count in (0, 1) else make("factorial", num(count))
    if term.op == "**" and (exponent := difference(term.args[1], ZERO)) is not None:
        base = term.args[0]
        return ONE if exponent == 0 or base is ONE else base if exponent == 1 else make("**", base, num(exponent))
    return term
