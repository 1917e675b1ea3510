"""Enclosure leaves again, with mpmath's intervals and derivatives of its own. No Arb is involved.

The certificate's plan is only a hint at where to cut the box: any cuts cover it.
"""

import itertools
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from mpmath import iv, mp

from checker.audit.leaves import Leaf, Opinion
from checker.kernel.scalar.enclosure import Box, halves, middle
from checker.terms import VARIABLE_OPS, Term

Interval = Any  # mpmath.iv.mpf, whose comparisons are true only where they are certain
_SPARE_BITS = 64
_FURTHER_CUTS = 8  # of a piece that Arb settles and mpmath does not
_LARGEST_COUNT = 100_000  # in a factorial


class _NoBound(Exception):
    """The term may have no value somewhere on the box."""


def opinion(leaf: Leaf, seconds: float) -> Iterator[Opinion]:
    bits, _, plan = leaf.detail.partition(" ")
    iv.prec = int(bits) + _SPARE_BITS
    box: dict[Term, tuple[Fraction | None, Fraction | None]] = {}
    for left, right in (premise.args for premise in leaf.premises):
        term = right if left.op == "num" else left
        low, high = box.get(term, (None, None))
        box[term] = (left.value, high) if term is right else (low, right.value)
    opinions = {_on_piece(leaf.conclusion, piece, _FURTHER_CUTS) for piece in _pieces(box, plan)}
    yield "disputed" if "disputed" in opinions else "undecided" if "undecided" in opinions else "confirmed"


def _pieces(box: Box, plan: str) -> Iterator[Box]:
    pending = [box]
    for action in plan:
        piece = pending.pop()
        if action in ".+":
            yield piece
        else:
            pending += halves(piece, list(box)[ord(action) - ord("a")])[::-1]
    yield from pending


def _on_piece(inequality: Term, box: Box, cuts: int) -> Opinion:
    gap, strict = inequality.args[1] - inequality.args[0], inequality.op == "<"
    for bound in (_direct, _mean_value):
        if (found := bound(gap, box)) is not None and (found.a > 0 if strict else found.a >= 0):
            return "confirmed"
    choices = [[end for end in (middle(*ends), *ends) if end is not None] for ends in box.values()]
    for point in itertools.islice(itertools.product(*choices), 27):
        found = _direct(gap, {term: (value, value) for term, value in zip(box, point, strict=True)})
        if found is not None and (found.b <= 0 if strict else found.b < 0):
            return "disputed"
    if not cuts or not box:
        return "undecided"
    for half in halves(box, list(box)[cuts % len(box)]):
        if (answer := _on_piece(inequality, half, cuts - 1)) != "confirmed":
            return answer
    return "confirmed"


def _direct(term: Term, box: Box) -> Interval | None:
    try:
        return _value(term, {part: _between(*ends) for part, ends in box.items()})
    except _NoBound:
        return None


def _mean_value(term: Term, box: Box) -> Interval | None:
    if set(box) != term.variables:
        return None
    known = {x: _between(*ends) for x, ends in box.items()}
    centre = {x: _between(middle(*ends), middle(*ends)) for x, ends in box.items()}
    try:
        _value(term, known)
        return sum((_times(_slope(term, known, {x: iv.one}), known[x] - centre[x]) for x in box), _value(term, centre))
    except _NoBound:
        return None


def _between(low: Fraction | None, high: Fraction | None) -> Interval:
    def around(value: Fraction) -> Interval:
        return iv.mpf(value.numerator) / value.denominator

    return iv.mpf(["-inf" if low is None else around(low).a, "inf" if high is None else around(high).b])


def _require(condition: object) -> None:
    if not condition:
        raise _NoBound


def _value(term: Term, known: dict[Term, Interval]) -> Interval:
    if term not in known:
        known[term] = _applied(term, [_value(arg, known) for arg in term.args])
    return known[term]


def _applied(term: Term, args: list[Interval]) -> Interval:
    if not args:
        return _between(None, None) if term.op in VARIABLE_OPS else +iv.pi if term.op == "pi" else _literal(term)
    x, y = args[0], args[-1]
    match term.op:
        case "+" | "-":
            return x + y if term.op == "+" else x - y
        case "neg" | "Abs":
            return -x if term.op == "neg" else abs(x)
        case "*":
            return x**2 if term.args[0] is term.args[1] else _times(x, y)
        case "/":
            _require(0 not in y)
            return x / y
        case "**":
            return _power(x, y)
        case "log":
            _require(x.a > 0)
            return iv.log(x)
        case "Min" | "Max":
            pick = min if term.op == "Min" else max
            return iv.mpf([pick(x.a, y.a), pick(x.b, y.b)])
        case "floor":
            with mp.workprec(iv.prec):
                return iv.mpf([mp.floor(mp.mpf(x.a)), mp.floor(mp.mpf(x.b))])
        case "factorial":
            return _factorial(x)
        case "binomial":
            _factorial(x), _factorial(y)
            return iv.zero if y.a > x.a else _factorial(x) / (_factorial(y) * _factorial(x - y))
        case "asin":
            _require(x.a >= -1 and x.b <= 1)
            return _hull([2 * iv.atan2(end, 1 + iv.sqrt((1 - end) * (1 + end))) for end in (x.a, x.b)])
        case "atan":
            return iv.atan2(x, 1)
    return {"exp": iv.exp, "sin": iv.sin, "cos": iv.cos}[term.op](x)


def _literal(term: Term) -> Interval:
    return _between(term.value, term.value)


def _times(x: Interval, y: Interval) -> Interval:
    """An infinite end stands for finite numbers, so 0 times it is 0. mpmath gives up on that."""
    if x.a < 0 < x.b:
        return _hull([_times(iv.mpf([x.a, 0]), y), _times(iv.mpf([0, x.b]), y)])
    if y.a < 0 < y.b:
        return _times(y, x)
    return iv.zero if x == 0 or y == 0 else x * y


def _hull(parts: list[Interval]) -> Interval:
    return iv.mpf([min(part.a for part in parts), max(part.b for part in parts)])


def _is_integer(x: Interval) -> bool:
    return bool(x.a == x.b and abs(x) < 2**62 and x == int(x))


def _power(base: Interval, exponent: Interval) -> Interval:
    if _is_integer(exponent):
        _require(exponent.a >= 0 or 0 not in base)
        return base**exponent
    _require(base.a > 0 or (base.a >= 0 and exponent.a >= 0))
    # A power is monotone in each argument, and mpmath is exact at more corners than it is on wide intervals.
    return _hull([_corner(b, e) for b in (base.a, base.b) for e in (exponent.a, exponent.b)])


def _corner(base: Interval, exponent: Interval) -> Interval:
    if exponent == 0 or base == 1:
        return iv.one
    if base == 0 or base == iv.inf or abs(exponent) == iv.inf:
        return iv.inf if (base > 1) == (exponent > 0) else iv.zero
    return base**exponent if abs(exponent) < 2**62 else iv.exp(exponent * iv.log(base))


def _factorial(x: Interval) -> Interval:
    _require(_is_integer(x) and 0 <= int(x) <= _LARGEST_COUNT)
    return iv.fprod(range(1, int(x) + 1))


def _slope(term: Term, values: Mapping[Term, Interval], slopes: dict[Term, Interval]) -> Interval:
    """Bounds on the derivative by the variable that `slopes` starts with, which then exists all over the box."""
    if term in slopes or next(iter(slopes)) not in term.variables:
        return slopes.get(term, iv.zero)
    u, v = values[term.args[0]], values[term.args[-1]]
    du, dv = _slope(term.args[0], values, slopes), _slope(term.args[-1], values, slopes)
    match term.op:
        case "+" | "-":
            slope = du + dv if term.op == "+" else du - dv
        case "*":
            slope = _times(du, v) + _times(u, dv)
        case "/":
            slope = du / v - _times(u, dv) / v**2
        case "**" if dv == 0 and (u.a > 0 or _is_integer(v)):
            slope = iv.zero if v == 0 else _times(_times(v, _power(u, v - 1)), du)
        case "**" if u.a > 0:
            slope = _times(values[term], _times(dv, iv.log(u)) + _times(v, du) / u)
        case "neg" | "exp":
            slope = -du if term.op == "neg" else _times(values[term], du)
        case "log" | "atan":
            slope = du / (u if term.op == "log" else 1 + u**2)
        case "asin" if (1 - u**2).a > 0:
            slope = du / iv.sqrt(1 - u**2)
        case "sin" | "cos":
            slope = _times(iv.cos(u) if term.op == "sin" else -iv.sin(u), du)
        case "Abs" if 0 not in u:
            slope = du if u.a > 0 else -du
        case _:
            raise _NoBound
    slopes[term] = slope
    return slope
