"""Guesses for "there are constants": values that may do, and families of points along which none will.

Both come from floating point, so they only propose. The caller has the kernel prove one of them.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from operator import add, mul

import numpy as np
from numpy.typing import NDArray

from checker.search.floats import Cache, evaluate, truth
from checker.search.sampling import admitted_points
from checker.terms import ONE, RELATIONS, Sequent, Term, conjuncts, make, num, substitute, subterms

Choice = dict[Term, Term]

_LADDER = (1, 2, 3, 4, 5, 6, 8, *(digits * 10**power for power in range(9) for digits in (10, 15, 20, 30, 50, 70)))
_SAMPLES = 1500
_MAX_TRIALS = 200  # of values, each on fresh samples
_SIZES = np.array([1, 1.5, 3, 10, 100, 1e4, 1e8, 1e16])  # at which a family is tried
_FAMILIES = 6000  # drawn at random


def likely_values(
    sequent: Sequent, unknowns: Sequence[Term], given: Sequence[Term], positive: set[Term], largest: int
) -> Iterator[Choice]:
    """Values that no sampled point violates: the tightest first, then with more and more room for a prover.

    No factor is above `largest`. Samples are finite, so a huge factor can stand in for a missing variable.
    """
    rest = [each for each in sequent.variables if each not in unknowns]
    plain = [each for each in sequent.hypotheses if each.variables.isdisjoint(unknowns)]
    pool = admitted_points(rest, plain, _SAMPLES)
    limits = [each for each in sequent.hypotheses if each not in plain]
    trials = 0

    def choice(shape: Term, inverted: Sequence[bool], rungs: Sequence[int], room: int = 1) -> Choice:
        values = (_value(shape, each, _LADDER[rung] * room) for each, rung in zip(inverted, rungs, strict=True))
        return dict(zip(unknowns, values, strict=True))

    def passes(values: Choice) -> bool:
        nonlocal trials
        violation = substitute(make("and", *limits, make("not", sequent.goal)), values)
        if truth(violation, pool, {})[0].any():  # much quicker than fresh samples
            return False
        trials += 1
        hypotheses = [substitute(each, values) for each in sequent.hypotheses]
        points = admitted_points(rest, hypotheses, _SAMPLES)
        if rest and not len(points[rest[0]]):
            return False
        return not truth(substitute(sequent.goal, values), points, {})[1].any()

    directions = list(islice(product((False, True), repeat=len(unknowns)), 16))
    tops = (bisect_right(_LADDER, largest) - 1, 3, 1, 0)  # small ones too, for a constant that is bounded both ways
    for shape, top, inverted in product(_shapes(given, positive), tops, directions):
        if trials > _MAX_TRIALS:
            return
        rungs = [top] * len(unknowns)
        if passes(choice(shape, inverted, rungs)):
            for index in range(len(unknowns)):
                low = 0
                while low < rungs[index]:
                    lower = [*rungs[:index], (low + rungs[index]) // 2, *rungs[index + 1 :]]
                    low, rungs = (low, lower) if passes(choice(shape, inverted, lower)) else (lower[index] + 1, rungs)
                if rungs[index] and index < len(unknowns) - 1:  # at its tightest it would force the others up
                    rungs[index] = min(rungs[index] + 1, top)
            yield from (choice(shape, inverted, rungs, room) for room in (1, 2, 10, 1000))
            return


def _value(shape: Term, inverted: bool, size: int) -> Term:
    if shape is ONE:
        return num(Fraction(1, size) if inverted else size)
    value = shape if size == 1 else size * shape
    return ONE / value if inverted else value


def _shapes(given: Sequence[Term], positive: set[Term]) -> Iterator[Term]:
    """How a constant may grow with the given variables, the simplest first."""
    yield ONE
    if not given:
        return
    options = [[ONE, *each, *(factor**2 for factor in each)] for each in _monomials(given, positive)]
    products = [[factor for factor in factors if factor is not ONE] for factors in islice(product(*options), 1, 130)]
    yield from sorted((reduce(mul, factors) for factors in products), key=lambda shape: shape.size)
    large = large_at_both_ends(given, positive)
    yield from (large, large**2, large**4, make("exp", large))


def large_at_both_ends(given: Sequence[Term], positive: set[Term]) -> Term:
    return reduce(mul, (reduce(add, each) for each in _monomials(given, positive)))


def _monomials(given: Sequence[Term], positive: set[Term]) -> list[tuple[Term, ...]]:
    return [(each, ONE / each) if each in positive else (1 + make("Abs", each),) for each in given]


def likely_families(
    sequent: Sequent, unknowns: Sequence[Term], given: Sequence[Term], size: Term, reach: int
) -> Iterator[Choice]:
    """Points, as functions of `size`, that seem to violate the sequent for all unknowns between 1/size and size.

    Floats must confirm them up to a size of `reach`. Further on they may overflow, and must only not disagree.
    """
    solved, sequent = _without_definitions(sequent, {*unknowns, *given})
    free = [each for each in sequent.variables if each not in unknowns]
    still = _simple_numbers(sequent)
    options = {each: _options(each, still, None if each in given else size) for each in free}
    options = {each: _in_range(each, options[each], sequent.hypotheses, size) for each in free}
    if not all(options.values()):
        return
    tables = {each: np.array([_at_sizes(term, size) for term in options[each]]) for each in free}

    def passing(picks: NDArray[np.int64]) -> NDArray[np.bool_]:
        """`picks` has a row for each family, and in it an option for each variable."""
        keep = np.ones(len(picks), dtype=bool)
        for corner in islice(product((1, -1), repeat=len(unknowns)), 8):
            points = {each: tables[each][picks[:, index]].ravel() for index, each in enumerate(free)}
            points |= {each: np.tile(_SIZES**sign, len(picks)) for each, sign in zip(unknowns, corner, strict=True)}
            cache: Cache = {}
            wrong, right = truth(sequent.goal, points, cache)
            for hypothesis in sequent.hypotheses:
                holds, fails = truth(hypothesis, points, cache)
                wrong, right = wrong | fails, right & holds
            wrong, right = wrong.reshape(len(picks), -1), right.reshape(len(picks), -1)
            keep &= ~wrong.any(axis=1) & right[:, reach >= _SIZES].all(axis=1) & ~_closing(sequent.goal, points, cache)
        return keep

    counts = [len(options[each]) for each in free]
    picks = _draw(counts, [sum(not term.variables for term in options[each]) for each in free])
    found = picks[passing(picks)]
    seen: set[tuple[int, ...]] = set()
    for pick in found[np.argsort(found.sum(axis=1), kind="stable")][:8]:
        for row in (_simplified(pick, passing), pick):
            if tuple(row) not in seen:
                seen.add(tuple(row))
                family = {each: options[each][index] for each, index in zip(free, row, strict=True)}
                yield family | {each: substitute(value, family) for each, value in solved.items()}


def _in_range(name: Term, options: Sequence[Term], hypotheses: Sequence[Term], size: Term) -> list[Term]:
    """The options that no hypothesis about this variable alone rules out, so that few draws are wasted."""
    own = make("and", *(part for each in hypotheses for part in conjuncts(each) if part.variables == {name}))
    values = np.array([_at_sizes(term, size) for term in options])
    fails = np.broadcast_to(truth(own, {name: values.ravel()}, {})[1], values.size).reshape(values.shape)
    return [term for term, row in zip(options, fails, strict=True) if not row.any()]


def _closing(goal: Term, points: Mapping[Term, NDArray[np.float64]], cache: Cache) -> NDArray[np.bool_] | np.bool_:
    """For each family, whether the sides still draw together at the last size. A logarithm crosses beyond any float."""
    if goal.op not in RELATIONS:
        return np.False_
    left, right = np.broadcast_arrays(*(evaluate(side, points, cache)[0] for side in goal.args))
    if left.size < len(_SIZES):
        return np.False_
    with np.errstate(all="ignore"):
        apart = abs(np.log(abs(left / right))).reshape(-1, len(_SIZES))
        closing: NDArray[np.bool_] = apart[:, -1] < apart[:, -2] - 0.05
    return closing


def _at_sizes(term: Term, size: Term) -> NDArray[np.float64]:
    """NaN where a moving point has been rounded onto its limit."""
    values = evaluate(term, {size: _SIZES}, {})[0]
    return np.where((values == 0) | (abs(values - 1) < 1e-13), np.nan, values) if term.variables else values


def _draw(counts: Sequence[int], still: Sequence[int]) -> NDArray[np.int64]:
    """Families in which few variables move, and the others take the simplest numbers most often."""
    chance = np.random.default_rng(0)
    picks = np.zeros((_FAMILIES, len(counts)), dtype=np.int64)
    for index, (count, fixed) in enumerate(zip(counts, still, strict=True)):
        picks[:, index] = (chance.random(_FAMILIES) ** 2 * fixed).astype(np.int64)
        if count > fixed:
            moves = chance.random(_FAMILIES) < min(0.7, 1.3 / len(counts))
            picks[moves, index] = chance.integers(fixed, count, int(moves.sum()))
    return picks


def _simplified(
    pick: NDArray[np.int64], passing: Callable[[NDArray[np.int64]], NDArray[np.bool_]]
) -> NDArray[np.int64]:
    pick = pick.copy()
    for index in [*range(len(pick))] * 2:
        rows = np.tile(pick, (pick[index] + 1, 1))
        rows[:, index] = np.arange(len(rows))
        pick = rows[passing(rows).argmax()]
    return pick


def _simple_numbers(sequent: Sequent) -> list[Fraction]:
    written = [part.value for part in subterms(*sequent.hypotheses) if part.op == "num"]
    usual = map(Fraction, ("1", "0", "2", "1/2", "1/4", "3", "4", "-1", "1/16", "10"))
    return list(dict.fromkeys([*usual, *written[:8]]))


def _options(name: Term, numbers: Sequence[Fraction], size: Term | None) -> list[Term]:
    """Numbers, then ways to move, each from the simplest."""
    options = [num(each) for each in numbers if name.op == "real" or each.denominator == 1]
    if size is None:
        return options
    exponential: list[Term] = []  # last, as they are the hardest to prove
    for factor, power in ((2, 1), (4, 1), (16, 1), (2, 2), (4, 2), (16, 2), (4, 4), (64, 4), (4, 16), (4, 64)):
        far = factor * size if power == 1 else (factor * size) ** power
        if name.op == "int":
            options += [make("ceiling", far), -make("ceiling", far)]
            exponential.append(make("ceiling", make("exp", far)))
        else:
            options += [far, 1 / far, make("exp", -1 / far), 1 + 1 / far, -far, -1 / far]
            exponential += [make("exp", far), make("exp", -far)]
    return options + exponential


def _without_definitions(sequent: Sequent, kept: set[Term]) -> tuple[Mapping[Term, Term], Sequent]:
    """With x == formula solved for x, since no guess would meet it."""
    solved: Choice = {}
    others = []
    for part in (part for each in sequent.hypotheses for part in conjuncts(each)):
        name, value = substitute(part, solved).args if part.op == "==" else (ONE, ONE)
        if name in sequent.variables and name not in kept and not value.variables & {name, *kept}:
            solved = {each: substitute(old, {name: value}) for each, old in solved.items()} | {name: value}
        else:
            others.append(part)
    variables = tuple(each for each in sequent.variables if each not in solved)
    return solved, Sequent(
        variables, tuple(substitute(each, solved) for each in others), substitute(sequent.goal, solved)
    )
