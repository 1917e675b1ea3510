"""Terms as linear combinations, to tell that m(q - 1 + 1) is m(q) and that m(q - 1) need not be."""

from fractions import Fraction

from checker.model.facts import is_total
from checker.terms import ONE, RELATIONS, Term

Combination = dict[Term, Fraction]  # ONE stands for the constant part; no coefficient is 0


def combination(term: Term) -> Combination:
    """Equal to the term wherever that has a value."""
    if term.op == "num":
        return _scaled({ONE: Fraction(1)}, term.value)
    if term.op not in ("+", "-", "neg", "*", "/"):
        return {term: Fraction(1)}
    parts = [combination(arg) for arg in term.args]
    left, right = parts[0], parts[-1]
    match term.op:
        case "neg":
            return _scaled(left, Fraction(-1))
        case "+" | "-":
            sign = 1 if term.op == "+" else -1
            total = {key: left.get(key, Fraction(0)) + sign * right.get(key, 0) for key in left | right}
            return {key: value for key, value in total.items() if value}
        case "*" if (factor := _constant(left)) is not None:
            return _scaled(right, factor)
        case "*" if (factor := _constant(right)) is not None:
            return _scaled(left, factor)
        case "/" if factor := _constant(right):
            return _scaled(left, 1 / factor)
    return {term: Fraction(1)}


def difference(left: Term, right: Term) -> Fraction | None:
    """The value of left - right wherever both have values, if that is plainly a constant."""
    return _constant(combination(left - right))


def plain_truth(condition: Term) -> bool | None:
    """Whether a relation holds wherever it has a value, if its sides differ by a constant."""
    gap = difference(*condition.args) if condition.op in RELATIONS else None
    if gap is None:
        return None
    return {"<": gap < 0, "<=": gap <= 0, "==": gap == 0, "!=": gap != 0, ">=": gap >= 0, ">": gap > 0}[condition.op]


def is_evident(condition: Term) -> bool:
    return is_total(condition) and plain_truth(condition) is True


def _scaled(terms: Combination, factor: Fraction) -> Combination:
    return {key: value * factor for key, value in terms.items() if factor}


def _constant(terms: Combination) -> Fraction | None:
    return terms.get(ONE, Fraction(0)) if terms.keys() <= {ONE} else None
