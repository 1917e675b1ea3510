"""Terms multiplied out, to tell that m(q - 1 + 1) is m(q) and that m(q - 1) need not be."""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache

from checker.proof.facts import is_total
from checker.terms import RELATIONS, Term

Monomial = frozenset[tuple[Hashable, int]]  # factors and their powers
Polynomial = frozenset[tuple[Monomial, Fraction]]  # no coefficient is 0

_UNIT: Monomial = frozenset()
_MAX_PRODUCTS = 64  # beyond which a product is left as one factor
_MAX_COEFFICIENT = 2**1000  # without a limit, repeated squaring would fill the memory


@lru_cache(maxsize=50_000)
def identity(term: Term) -> Polynomial:
    """Terms with one identity are equal wherever both have a value. Any other operation is a factor of its own."""
    parts = tuple(map(identity, term.args))
    modest = all(max(map(abs, value.as_integer_ratio())) < _MAX_COEFFICIENT for part in parts for _, value in part)
    match term.op if modest else None:
        case "num":
            return _collected([(_UNIT, term.value)])
        case "+":
            return _collected([*parts[0], *parts[1]])
        case "-" | "neg":
            return _collected([*(parts[0] if parts[1:] else ()), *((each, -value) for each, value in parts[-1])])
        case "*" if len(parts[0]) * len(parts[1]) <= _MAX_PRODUCTS:
            return _collected((_times(x, y), a * b) for x, a in parts[0] for y, b in parts[1])
        case "/" if divisor := _constant(parts[1]):
            return _collected((each, value / divisor) for each, value in parts[0])
    return frozenset({(frozenset({((term.op, term.name, parts), 1)}), Fraction(1))})


@lru_cache(maxsize=50_000)
def difference(left: Term, right: Term) -> Fraction | None:
    """The value of left - right wherever both have values, if that is plainly a constant."""
    return _constant(identity(left - right))


@lru_cache(maxsize=50_000)
def plain_truth(condition: Term) -> bool | None:
    """Whether a relation holds wherever it has a value, if its sides differ by a constant."""
    gap = difference(*condition.args) if condition.op in RELATIONS else None
    if gap is None:
        return None
    return {"<": gap < 0, "<=": gap <= 0, "==": gap == 0, "!=": gap != 0, ">=": gap >= 0, ">": gap > 0}[condition.op]


def is_tautology(condition: Term) -> bool:
    """Whether it has a value everywhere, and holds by its form alone, as x + 1 > x does."""
    return is_total(condition) and plain_truth(condition) is True


def _collected(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: dict[Monomial, Fraction] = {}
    for monomial, value in terms:
        total[monomial] = total.get(monomial, 0) + value
    return frozenset((monomial, value) for monomial, value in total.items() if value)


def _times(left: Monomial, right: Monomial) -> Monomial:
    return frozenset((Counter(dict(left)) + Counter(dict(right))).items())


def _constant(polynomial: Polynomial) -> Fraction | None:
    return sum((value for _, value in polynomial), Fraction(0)) if all(not each for each, _ in polynomial) else None
