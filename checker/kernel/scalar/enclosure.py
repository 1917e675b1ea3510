"""Showing an inequality on a box, piece by piece, with interval arithmetic.

A plan lists the pieces in depth-first order: a letter halves the box along the first (a), second (b), ...
bounded term, "." settles a piece by evaluation, and "+" by the mean value form.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from checker.kernel.scalar.calculus import derivative, smoothness
from checker.kernel.scalar.interval import Interval, enclose, interval_of
from checker.kernel.verdict import Rejected
from checker.terms import Term, conjuncts, variable, variables_of

Range = tuple[Fraction | None, Fraction | None]  # None is unbounded
Box = Mapping[Term, Range]


def box_of(bounds: Sequence[Term]) -> Box:
    box: dict[Term, Range] = {}
    for bound in bounds:
        if bound.op not in ("<", "<=") or [side.op for side in bound.args].count("num") != 1:
            raise Rejected("a premise must compare a term with a literal")
        left, right = bound.args
        low, high = box.get(right if left.op == "num" else left, (None, None))
        box.update({right: (left.value, high)} if left.op == "num" else {left: (low, right.value)})
    if any(low is not None and high is not None and low > high for low, high in box.values()):
        raise Rejected("the box is empty")
    return box


def middle(low: Fraction | None, high: Fraction | None) -> Fraction:
    """A point of the range: halfway, or halfway in magnitude where the range is very wide."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if low is None or low < 0:
        return -middle(None if high is None else -high, None if low is None else -low)
    if high is None:
        return max(2 * low + 1, low * low)
    bits = int(high / (low + 1)).bit_length()
    return (low + 1) * 2 ** (bits // 2) if bits > 4 else (low + high) / 2


def halves(box: Box, along: Term) -> tuple[Box, Box]:
    low, high = box[along]
    cut = middle(low, high)
    return {**box, along: (low, cut)}, {**box, along: (cut, high)}


def settles(inequality: Term, box: Box, precision: int, centred: bool) -> bool:
    left, right = inequality.args
    intervals = {term: interval_of(*ends, precision) for term, ends in box.items()}
    gap = _centred(right - left, box, intervals, precision) if centred else enclose(right - left, intervals, precision)
    return gap is not None and bool(gap.low > 0 if inequality.op == "<" else gap.low >= 0)


def _centred(term: Term, box: Box, intervals: Mapping[Term, Interval], precision: int) -> Interval | None:
    """By the mean value theorem, f(x) lies in f(c) + sum of f_i(box)*(x_i - c_i) if f is smooth on the box."""
    if box.keys() != term.variables or (form := _mean_value_form(term)) is None:
        return None
    needs, linear = form
    for need in needs:
        gap = enclose(need.args[1] - need.args[0], intervals, precision)
        if gap is None or not (gap.low > 0 or (need.op == "!=" and gap.high < 0)):
            return None
    centre = {x: interval_of(middle(*ends), middle(*ends), precision) for x, ends in box.items()}
    value = enclose(term, centre, precision)
    known = {**intervals, **{_centre_of(x): point for x, point in centre.items()}}
    return None if value is None else enclose(linear, {**known, _VALUE: value}, precision)


_VALUE = variable("value at centre")  # no certificate can spell a name with a space


def _centre_of(x: Term) -> Term:
    return variable(f"centre of {x.op} {x.name}")


@lru_cache(maxsize=64)
def _mean_value_form(term: Term) -> tuple[list[Term], Term] | None:
    needs: list[Term] = []
    linear = _VALUE
    try:
        for x in variables_of(term):
            needs += conjuncts(smoothness(term, x))
            linear += derivative(term, x) * (x - _centre_of(x))
    except Rejected:
        return None
    return needs, linear


def positive_throughout(inequality: Term, bounds: Sequence[Term], detail: str) -> bool:
    """`detail` is the precision in bits, a space, and the plan."""
    bits, _, plan = detail.partition(" ")
    if not (bits.isascii() and bits.isdigit() and len(bits) <= 4 and int(bits) >= 16):
        raise Rejected("the precision must be from 16 to 9999 bits")
    pending = [box_of(bounds)]
    axes = dict(zip("abcdefghijklmnopqrstuvwxyz", pending[0], strict=False))
    for action in plan:
        if not pending:
            return False
        box = pending.pop()
        if action in axes:
            if any(end is not None and abs(end) > 2**20_000 for end in box[axes[action]]):
                return False
            pending += halves(box, axes[action])[::-1]
        elif action not in ".+" or not settles(inequality, box, int(bits), action == "+"):
            return False
    return not pending
