r"""The dx of an integral or of a derivative."""

from dataclasses import dataclass, replace

from checker.readers.latex.formula.extents import binder_in, free_in, is_differential
from checker.readers.latex.formula.symbols import lone_symbol, read_symbol
from checker.readers.latex.layout.items import NUMBER, Item, Items, Unread, spell, text_at
from checker.readers.latex.tex import vocabulary as known


@dataclass(frozen=True)
class Quotient:
    r"""`\frac{d^2 f(x)}{dx^2}`, or the like with \partial."""

    operand: Items  # in the numerator, if it is there
    variables: tuple[Items, ...]  # one for each order, the last to be applied first


def _own_differential(body: Items) -> tuple[int, int] | None:
    """Where that of an integral starts and ends in its body, past those of the integrals within it."""
    inner = 0
    for at, item in enumerate(body):
        inner += binder_in(item) in known.INTEGRALS
        written = read_symbol(body, at + 1) if is_differential(item) else None
        if written or (item.text == "\\frac" and _without_differential(item.inner)):
            if not inner:
                return at, written.end if written else at + 1
            inner -= 1
    return None


def _without_differential(items: Items) -> tuple[Items, Items] | None:
    at = max((at for at, item in enumerate(items) if is_differential(item)), default=len(items))
    return (items[:at], items[at + 1 :]) if lone_symbol(items[at + 1 :]) else None


def length_of_integrand(body: Items) -> int:
    """With its differential. That ends it if a sign of multiplication or division, or another integral, follows."""
    place = _own_differential(body)
    if place is None or not place[0] or not is_differential(body[place[0]]):
        return len(body)
    rest = body[place[1] :]
    starts = [at for at, item in enumerate(rest) if item.text == "\\int"]
    is_apart = free_in(rest[: min(starts, default=len(rest))]).isdisjoint(free_in(body[place[0] + 1 : place[1]]))
    return place[1] if text_at(rest, 0) in ("\\cdot", "\\times", "/", "\\int") and is_apart else len(body)


def integrand_in(body: Items) -> tuple[Items, Items]:
    """And the variable. A 1 stands for an integrand or a numerator that is not written. Raises Unread."""
    place = _own_differential(body)
    if place is None or place[1] != len(body):
        raise Unread("it does not end with a differential such as dx")
    before, last = list(body[: place[0]]), body[place[0]]
    one = Item(NUMBER, last.where, word="1")
    if is_differential(last):
        before = before[:-1] if text_at(before, len(before) - 1) == "\\cdot" else before
        return before or [one], body[place[0] + 1 :]
    above = _without_differential(last.inner)
    assert above
    if any(item.text in known.SIGNS for item in above[0][1:]):
        raise Unread("its differential belongs to one term of a sum")
    return [*before, replace(last, args=(tuple(above[0]) or (one,), last.args[1]))], above[1]


def quotient_in(fraction: Item) -> Quotient:
    """Raises Unread."""
    above, below = fraction.args
    has_order = text_at(above, 1) == "^"
    variables, at = list[Items](), 0
    while at < len(below):
        written = read_symbol(below, at + 1)
        if written is None or not (is_differential(below[at]) or below[at].text == "\\partial"):
            raise Unread("cannot tell in which variable it is")
        name = [item for item in below[at + 1 : written.end] if item is not written.power]
        variables += [name] * _order(written.power)
        at = written.end
    if len(variables) != _order(above[1] if has_order else None):
        raise Unread("its two orders differ")
    return Quotient(above[1 + has_order :], tuple(variables))


def _order(power: Item | None) -> int:
    text = spell(power.inner) if power else "1"
    if text not in tuple("12345678"):
        raise Unread("its order is not a number from 1 to 8")
    return int(text)
