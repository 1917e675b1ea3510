"""What follows from some comparisons by transitivity alone. It proves no step."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from checker.terms import Term, conjuncts

_Side = Term | Fraction
_Order = tuple[_Side, _Side, bool]  # the lower side, the upper, and whether they differ


def follows(claims: Iterable[Term], facts: Iterable[Term]) -> bool:
    given = [part for fact in facts for part in conjuncts(fact)]
    orders = [order for fact in given for order in _orders(fact)]

    def holds(claim: Term) -> bool:
        if claim.op == "!=":
            one, other = map(_side, claim.args)
            return _leads((one, other, True), orders) or _leads((other, one, True), orders)
        return bool(wanted := _orders(claim)) and all(leads(*order) for order in wanted)

    def leads(low: _Side, high: _Side, is_strict: bool) -> bool:
        """Sums, products and quotients of what is positive are positive."""
        if _leads((low, high, is_strict), orders):
            return True
        if isinstance(high, Fraction) or not (isinstance(low, Fraction) and low == 0 and high.op in ("+", "*", "/")):
            return False
        return all(leads(low, _side(each), is_strict or high.op == "/") for each in high.args)

    return all(part in given or holds(part) for claim in claims for part in conjuncts(claim))


def _orders(fact: Term) -> list[_Order]:
    if fact.op not in ("<", "<=", ">", ">=", "=="):
        return []
    low, high = map(_side, fact.args[::-1] if fact.op[0] == ">" else fact.args)
    differ = "=" not in fact.op
    found = [(low, high, differ)]
    if fact.op == "==":
        found.append((high, low, False))
    if isinstance(low, Term) and low.op == "Abs" and isinstance(high, Fraction):
        found += [(_side(low.args[0]), high, differ), (-high, _side(low.args[0]), differ)]
    return found


def _side(term: Term) -> _Side:
    """Its value, if it is a plain fraction."""
    match term.op, [_side(arg) for arg in term.args if term.op in ("neg", "/")]:
        case "num", _:
            return Fraction(term.value)
        case "neg", [Fraction() as value]:
            return -value
        case "/", [Fraction() as top, Fraction() as bottom] if bottom:
            return top / bottom
    return term


def _shifts(side: _Side) -> list[_Order]:
    """That n - 1 < n < n + 1."""
    if isinstance(side, Fraction) or side.op not in ("+", "-") or side.args[1].op != "num" or side.args[1].value <= 0:
        return []
    return [(side.args[0], side, True) if side.op == "+" else (side, side.args[0], True)]


def _leads(wanted: _Order, orders: list[_Order]) -> bool:
    """Whether a chain of the orders runs from the lower side to the upper."""
    start, end, is_strict = wanted
    sides = {start, end, *(side for order in orders for side in order[:2])}
    shifts = [order for side in sides for order in _shifts(side)]
    numbers = sorted({Fraction(0), *(side for side in sides if isinstance(side, Fraction))})
    above: dict[_Side, list[tuple[_Side, bool]]] = {}
    for low, high, differ in (
        *orders,
        *shifts,
        *((low, high, True) for low, high in pairwise(numbers)),
        *((Fraction(0), side, False) for side in sides if _is_never_negative(side)),
    ):
        above.setdefault(low, []).append((high, differ))
    reached, pending = {(start, False)}, [(start, False)]
    while pending:
        side, has_risen = pending.pop()
        new = {(high, has_risen or differ) for high, differ in above.get(side, ())} - reached
        reached |= new
        pending += new
    return (end, True) in reached or (not is_strict and (end, False) in reached)


def _is_never_negative(side: _Side) -> bool:
    if isinstance(side, Fraction):
        return side >= 0
    if side.op == "**":
        return isinstance(power := _side(side.args[1]), Fraction) and power > 0 and power % 2 == 0
    if side.op in ("+", "*"):
        return all(_is_never_negative(_side(arg)) for arg in side.args)
    return side.op in ("Abs", "sqrt", "exp")
