"""Numeric ranges of the variables, and proofs by interval arithmetic on them."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product

from checker.kernel.meaning import is_integer_valued
from checker.kernel.scalar.enclosure import Box, box_of, halves, middle, settles
from checker.kernel.scalar.interval import Interval, enclose, exact, interval_of
from checker.kernel.verdict import Rejected
from checker.search.scalar.context import Context
from checker.search.scalar.lemmas import transitive
from checker.search.scalar.proof import DeadEnd, Proof, step
from checker.terms import VARIABLE_OPS, Term, at_most, num, subterms, variables_of

Ranges = Mapping[tuple[Term, bool], Proof]  # by term and whether the bound is upper; the other side is a literal
_PRECISIONS = (64, 256, 1024, 8192)
_DEEPEST = 70  # halvings; a piece that needs more holds a point where the inequality is tight
_FAR = Fraction(2) ** 200
_LARGEST = Fraction(2) ** 1000


def ranges(context: Context) -> Ranges:
    return context.once("ranges", None, lambda: propagated(list(context.facts.values()), {}), {})


def propagated(facts: list[Proof], start: Ranges) -> Ranges:
    """The literal bounds on variables that follow from facts with a variable alone on one side."""
    found = dict(start)
    inequalities = [fact for fact in facts if fact.conclusion.op in ("<", "<=")]
    # Twice over, as a bound that is found late may tighten an earlier one.
    for fact in sorted(inequalities, key=lambda fact: len(fact.conclusion.variables)) * 2:
        for upper in (False, True):
            x, other = fact.conclusion.args if upper else fact.conclusion.args[::-1]
            if x.op not in VARIABLE_OPS or x in other.variables:
                continue
            if other.op == "num":
                _tighten(found, x, upper, fact)
            elif limit := literal_bound(other, upper, found):
                _tighten(found, x, upper, transitive(fact, limit) if upper else transitive(limit, fact))
    return found


def limit_of(bound: Proof) -> Fraction:
    return (bound.left if bound.left.op == "num" else bound.right).value


def _tighten(found: dict[tuple[Term, bool], Proof], x: Term, upper: bool, bound: Proof) -> None:
    limit, strict = limit_of(bound), bound.conclusion.op == "<"
    if is_integer_valued(x) and (strict or limit.denominator > 1):
        limit = Fraction(math.ceil(limit) - 1 if upper else math.floor(limit) + 1)
        bound = step("arithmetic", at_most(x, limit) if upper else at_most(limit, x), bound, detail="integers")
    old = found.get((x, upper))
    if not old or (limit < limit_of(old) if upper else limit > limit_of(old)) or (limit == limit_of(old) and strict):
        found[x, upper] = bound


def _bounds_for(term: Term, known: Ranges) -> list[Proof]:
    return [known[x, upper] for x in variables_of(term) for upper in (False, True) if (x, upper) in known]


def _box(bounds: list[Proof]) -> Box | None:
    try:
        return box_of([bound.conclusion for bound in bounds])
    except Rejected:  # the facts contradict each other, which arithmetic will show
        return None


def _interval(term: Term, known: Ranges) -> Interval | None:
    box = _box(_bounds_for(term, known))
    return None if box is None else enclose(term, {x: interval_of(*ends) for x, ends in box.items()})


def literal_bound(term: Term, upper: bool, known: Ranges, digits: int = 12) -> Proof | None:
    """That the term is at most, or at least, a literal of about this many digits."""
    found = _interval(term, known)
    end = exact(found.high if upper else found.low) if found else None
    if end is None or abs(end) > _LARGEST or term.op == "num":
        return None
    scale = Fraction(2) ** (digits * 10 // 3 - max(-200, end.numerator.bit_length() - end.denominator.bit_length()))
    limit = num((math.ceil(end * scale) if upper else math.floor(end * scale)) / scale)
    return evaluated(at_most(term, limit) if upper else at_most(limit, term), known)


def evaluated(inequality: Term, known: Ranges) -> Proof | None:
    """A proof by one evaluation on the whole box."""
    bounds = _bounds_for(inequality, known)
    box = _box(bounds)
    for precision in _PRECISIONS[:1] if inequality.variables else _PRECISIONS:
        if box is not None and settles(inequality, box, precision, centred=False):
            return step("enclosure", inequality, *bounds, detail=f"{precision} .")
    return None


def subdivided(context: Context, inequality: Term, known: Ranges, pieces: int) -> Proof:
    """A proof by halving the box until evaluation settles each piece, looking at no more than `pieces`."""
    bounds = _bounds_for(inequality, known)
    whole = _box(bounds)
    if not whole or whole.keys() != inequality.variables or len(whole) > 26:  # a letter names each axis
        raise DeadEnd
    axes, plan, precision = list(whole), [], 64
    gap = inequality.args[1] - inequality.args[0]
    smooth = not any(part.op in ("floor", "Min", "Max") for part in subterms(gap))
    if not all(settles(inequality, edge, precision, centred=False) for edge in _edges(whole)):
        raise DeadEnd
    pending = [(whole, 0)]
    while pending:
        box, depth = pending.pop()
        context.search.seconds_left()
        if settles(inequality, box, precision, centred=False):
            plan.append(".")
        elif smooth and depth > len(axes) and settles(inequality, box, precision, centred=True):
            plan.append("+")
        elif len(plan) > pieces or depth > _DEEPEST or _hopeless(inequality, box, precision):
            raise DeadEnd
        else:
            axis = _axis(gap, box, depth, precision)
            plan.append(chr(ord("a") + axis))
            pending += [(half, depth + 1) for half in halves(box, axes[axis])[::-1]]
    return step("enclosure", inequality, *bounds, detail=f"{precision} {''.join(plan)}")


def _edges(box: Box) -> Iterator[Box]:
    """Corners and far tails, where no subdivision helps if evaluation fails."""
    ends = [
        [(low, low) if low is not None else (None, -_FAR), (high, high) if high is not None else (_FAR, None)]
        for low, high in box.values()
    ]
    return (dict(zip(box, corner, strict=True)) for corner in product(*ends))


def _hopeless(inequality: Term, box: Box, precision: int) -> bool:
    if any(end is not None and abs(end) > _LARGEST for ends in box.values() for end in ends):
        return True
    return not settles(inequality, {x: (middle(*ends),) * 2 for x, ends in box.items()}, precision, centred=False)


def _axis(gap: Term, box: Box, depth: int, precision: int) -> int:
    """The variable whose range costs most, and each in turn now and then."""
    if len(box) == 1 or depth % 3 == 0:
        return depth // 3 % len(box)
    intervals = {x: interval_of(*ends, precision) for x, ends in box.items()}

    def lowest_without(x: Term) -> float:
        found = enclose(gap, {**intervals, x: interval_of(*(middle(*box[x]),) * 2, precision)}, precision)
        return float(found.low) if found else -math.inf

    gains = [lowest_without(x) for x in box]
    return gains.index(max(gains)) if max(gains) > -math.inf else depth % len(box)
