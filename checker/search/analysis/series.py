"""Evaluating a series: as a sum of standard ones, or by telescoping. Also closed forms of finite sums."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import sympy
from sympy.concrete.gosper import gosper_term

from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import atoms, normal
from checker.search.analysis.integrals import combine, opened, over
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, Expr, NoGuess, Powers, guess, literal, product_of, summands, total
from checker.search.theories.algebra import shallow
from checker.search.theories.state import FULL, LINEAR, ProofState, Value
from checker.terms import ONE, ZERO, Term, at_most, equal, is_scalar, make, num, substitute

_MOST_PEELED = 6  # first terms


@dataclass(frozen=True)
class _Standard:
    """A term that is `factor` times the body of a row, at the index i - origin."""

    factor: Term
    origin: Term
    rows: tuple[str, ...]  # whichever applies
    letters: dict[str, Term]


def evaluate_series(state: Calculation, series: Term) -> Term | None:
    i, body, inside = opened(state, series)
    if (simpler := inside.worked_out(body)) is not body and state.evaluate(over(series, simpler, i)):
        return combine(state, series, [(ONE, over(series, simpler, i))])
    if any(i in atom.variables for atom in atoms(body)):
        return None
    algebra, start = Algebra(i, state.is_positive), series.args[2]
    if start is not ZERO:  # from 0 on, an exponent is a sum of natural numbers
        shift: dict[str, Value] = {"f": (i, body), "m": start, "k": start}
        shifted = state.conclusion("series_shift", **shift).args[1]
        if shifted.args[2] is not ZERO:
            return None
        return shifted if state.evaluate(shifted) and state.law("series_shift", **shift) else None
    parts = guess(lambda: list(_standard_parts(algebra, algebra.of(body))))
    found = [(each.factor, _from_zero(state, each, i)) for each in parts or ()]
    pairs = [(factor, each) for factor, each in found if each]
    if parts is not None and len(pairs) == len(parts):
        if pairs == [(ONE, series)]:
            return state.values[series]
        if value := combine(state, series, pairs):
            return value
    before = guess(lambda: _antidifference(algebra, algebra.of(body)))
    if before and state.law("series_telescope", f=(i, body), g=(i, before), m=series.args[2]):
        return make("Limit", before, i, make("oo")) - substitute(before, {i: series.args[2]})
    return None


def _antidifference(algebra: Algebra, body: Expr) -> Term:
    if (ratio := gosper_term(body, algebra.variable)) is None:
        raise NoGuess
    return algebra.term(sympy.factor(ratio * body))


def _standard_parts(algebra: Algebra, body: Expr) -> Iterator[_Standard]:
    i = algebra.variable
    groups: dict[tuple[Expr, Expr], Expr] = {}  # polynomials, by what they multiply
    for constant, powers in summands(body, i):
        degree = powers.get(i, sympy.S.Zero)
        degree = degree if degree.is_Integer and degree > 0 else 0
        growing = {base: power for base, power in powers.items() if power.has(i)}
        rest = product_of({base: power for base, power in powers.items() if base not in growing}) / i**degree
        key = (sympy.Tuple(*growing.items()), rest)
        groups[key] = groups.get(key, 0) + constant * i**degree
    for (growing_items, rest), polynomial in groups.items():
        yield _standard(algebra, polynomial, dict(growing_items), 1 / rest)


def _standard(algebra: Algebra, polynomial: Expr, growing: Powers, divisor: Expr) -> _Standard:
    i = algebra.variable
    is_factorial = divisor.func is sympy.factorial
    linear, power = (divisor.args[0], 1) if is_factorial else divisor.as_base_exp()
    slope, offset = linear.diff(i), linear.subs(i, 0)
    if divisor != 1 and not (slope in (1, 2) and offset.is_integer and (power == 1 or (power, slope) == (2, 1))):
        raise NoGuess
    lowest = offset % 2 if slope == 2 else 0 if is_factorial else 1
    origin = sympy.S.Zero if divisor == 1 else (lowest - offset) / slope
    ratio = factor = sympy.S.One
    for base, exponent in growing.items():
        if base.has(i) or exponent.diff(i).has(i):
            raise NoGuess
        ratio, factor = ratio * base ** exponent.diff(i), factor * base ** exponent.subs(i, origin)
    shifted = sympy.Poly(polynomial.subs(i, i + origin), i)
    if divisor == 1 or (is_factorial and slope == 1):
        if shifted.degree() > 2:
            raise NoGuess
        rows, letters = ["geometric_series" if divisor == 1 else "exp_series"], {"r": ratio}
        letters |= {letter: shifted.nth(k) for k, letter in enumerate("abc")}
    elif shifted.degree() > 0 or (power == 2 and ratio != 1) or (slope, lowest, is_factorial) == (2, 0, False):
        raise NoGuess
    elif slope == 1:
        factor *= polynomial / (ratio if power == 1 else 1)
        rows, letters = (["log_series"], {"r": ratio}) if power == 1 else (["Basel_series"], {})
    elif lowest == 0:
        factor, rows, letters = factor * polynomial, ["cosh_series", "cos_series"], {"r": ratio}
    else:
        alternates = ratio.could_extract_minus_sign()
        root = sympy.powdenest(sympy.sqrt(-ratio if alternates else ratio), force=True).replace(sympy.Abs, sympy.Id)
        name = ("sin" if is_factorial else "atan") + ("" if alternates else "h")
        factor, rows, letters = factor * polynomial / root, [f"{name}_series"], {"a": root}
    terms = {letter: algebra.term(value) for letter, value in letters.items()}
    return _Standard(algebra.term(factor), algebra.term(origin), tuple(rows), terms)


def _from_zero(state: Calculation, standard: _Standard, i: Term) -> Term | None:
    """The standard series, shifted to start at 0, with its value recorded."""
    name = next((each for each in standard.rows if state.law(each, 0, **standard.letters)), None)
    if name is None:
        return None
    whole, value = state.conclusion(name, **standard.letters).args
    state.values[whole] = value
    body, skipped = at(whole, i), Algebra(i).simplified(-standard.origin)
    tail = normal(make("Series", body, i, skipped))
    if tail is not whole:
        if not split(state, whole, skipped):
            return None
        state.record(tail, whole - head(whole, skipped))
    if standard.origin is ZERO:
        return tail
    letters: dict[str, Value] = {"f": (i, body), "m": skipped, "k": skipped}
    if not state.law("series_shift_back", LINEAR, **letters):
        return None
    moved = state.conclusion("series_shift_back", **letters).args[1]
    state.record(moved, tail)
    return moved


def _peeled_count(series: Term, start: Term) -> int | None:
    gap = literal(Algebra(arbitrary("int", series)).simplified(start - series.args[2]))
    return int(gap) if gap is not None and gap.denominator == 1 and 0 <= gap <= _MOST_PEELED else None


def head(series: Term, start: Term) -> Term:
    """The terms before this index, as `split` has them."""
    i, count = arbitrary("int", series, start), _peeled_count(series, start)
    if count is None:
        return make("Sum", at(series, i), i, series.args[2], start - 1)
    return total(at(series, series.args[2] + k if k else series.args[2]) for k in range(count))


def split(state: Calculation, series: Term, start: Term) -> bool:
    """Relates a series to its tail from this index."""
    i, low, count = arbitrary("int", series, start), series.args[2], _peeled_count(series, start)
    body = at(series, i)
    if count is None:
        tail = make("Series", body, i, start)
        is_ordered = state.shows(at_most(low, start))
        return is_ordered and state.either_way("series_split", series, tail, f=(i, body), m=low, k=start)
    starts = [low + k if k else low for k in range(count + 1)]
    steps = [(m, make("Series", body, i, m), make("Series", body, i, m + 1)) for m in starts[:-1]]
    order = steps if state.has(series) else steps[::-1]
    return all(state.either_way("series_first", whole, tail, f=(i, body), m=m) for m, whole, tail in order)


def show_convergent(state: Calculation, series: Term) -> bool:
    i = arbitrary("int", series)
    body = at(series, i)
    exponents = [part.args[1] for part in shallow(body) if part.op == "**" and part.args[1].variables - {i}]
    powers = [each for p in exponents if i not in p.variables for each in (p, -p) if state.is_positive(each - 1)]
    options = (*powers, num(9) / 8)
    return any(state.law("series_converges", f=(i, body), m=series.args[2], p=p) for p in options)


def evaluate_sum(state: Calculation, whole: Term) -> Term | None:
    """A finite sum, where it stands under a limit or its terms can be worked out. The theory of sums proves it."""
    i, (low, high) = arbitrary("int", whole), whole.args[2:]
    body = normal(at(whole, i))
    if not is_scalar(body):
        simpler = state.supposing(i, at_most(low, i), at_most(i, high)).worked_out(body)
        return None if simpler is body else make("Sum", simpler, i, low, high)
    algebra = Algebra(i, state.is_positive)

    def closed_form() -> Term:
        found = sympy.summation(algebra.of(body), (algebra.variable, algebra.of(low), algebra.of(high)))
        return algebra.term(found.replace(sympy.Piecewise, lambda *pieces: pieces[-1][0]))

    def thoroughly(inner: ProofState) -> None:
        inner.search = replace(state.methods, stages=state.methods.all_stages)

    value = guess(closed_form) if state.busy - {("evaluate", whole)} or not whole.variables else None
    return value if value and state.apply("have", equal(whole, value), level=FULL, first=thoroughly) else None
