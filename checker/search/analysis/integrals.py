"""Evaluating an integral: by a standard form, an antiderivative, pieces or a change of variable."""

from collections.abc import Iterator
from itertools import pairwise

import sympy

from checker.kernel.analysis.rules import arbitrary, at, with_infinities, within_range
from checker.kernel.theories.forms import atoms, normal
from checker.search.analysis.antiderivatives import antiderivatives, unfolded
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, Expr, NoGuess, Powers, guess, summands, total
from checker.search.theories.algebra import shallow
from checker.search.theories.state import LINEAR
from checker.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    at_most,
    equal,
    is_scalar,
    less,
    make,
    num,
    rebuild,
    substitute,
    subterms,
)
from checker.terms.analysis import INFINITIES, INFINITY, MINUS_INFINITY

Standard = tuple[Term, str, dict[str, Term]]  # a coefficient, and a row with its letters
_POWERS = (ONE / 2, ONE / 16)  # by which an integrand may beat 1/x


def opened(state: Calculation, whole: Term) -> tuple[Term, Term, Calculation]:
    """The variable and the body of an integral or a series, and a state in which the variable is in the range."""
    x = arbitrary(whole.args[1].op, whole)
    return x, normal(at(whole, x)), state.supposing(x, within_range(whole, x)[1])


def over(whole: Term, body: Term, x: Term) -> Term:
    """Another body on the same range."""
    return normal(make(whole.op, body, x, *whole.args[2:]))


def combine(state: Calculation, whole: Term, pairs: list[tuple[Term, Term]], level: int = LINEAR) -> Term | None:
    """The total as the sum of these coefficients times these totals."""
    terms = [each for pair in pairs for each in pair]
    if all(state.has(each) for _, each in pairs) and state.apply("combination", whole, *terms, level=level):
        return total(coefficient * each for coefficient, each in pairs)
    return None


def in_order(state: Calculation, low: Term, high: Term, op: str = "<=") -> bool:
    return state.shows(with_infinities(make(op, low, high)))


def evaluate_integral(state: Calculation, integral: Term) -> Term | None:
    low, high = integral.args[2:]
    x, body, inside = opened(state, integral)
    if low is high and low not in INFINITIES:
        return ZERO if state.law("integral_empty", f=(x, body), a=low, b=high) else None
    if body is ZERO and in_order(state, low, high):
        return combine(state, integral, [])
    if not in_order(state, low, high) and in_order(state, high, low):
        other = make("Integral", body, x, high, low)
        return -other if state.has(other) and state.law("integral_reverse", f=(x, body), A=low, B=high) else None
    if (simpler := inside.worked_out(body)) is not body and state.evaluate(over(integral, simpler, x)):
        return combine(state, integral, [(ONE, over(integral, simpler, x))])
    if body.op == "Sum" and not any(x in each.variables for each in body.args[2:]):
        i = arbitrary("int", body)
        term, (m, n) = at(body, i), body.args[2:]
        if state.law("integral_of_sum", f=(i, x, term), m=m, n=n, A=low, B=high):
            return make("Sum", over(integral, term, x), i, m, n)
    if any(part.op in ("Abs", "Min", "Max", "Ind") and x in part.variables for part in shallow(body)):
        return _piecewise(state, integral, inside, body, x)
    return (
        _standard(state, integral, inside, body, x)
        or _by_antiderivative(state, integral, inside, body, x)
        or _moved(state, integral, inside, body, x)
    )


def _by_antiderivative(state: Calculation, integral: Term, inside: Calculation, body: Term, x: Term) -> Term | None:
    low, high = integral.args[2:]
    for function in antiderivatives(inside, unfolded(body), x):
        is_finite = low not in INFINITIES and high not in INFINITIES
        if is_finite and state.law("antiderivative", f=(x, body), g=(x, function), a=low, b=high):
            return substitute(function, {x: high}) - substitute(function, {x: low})
        ends = [make("Limit", function, x, with_infinities(make(*each))) for each in (("above", low), ("below", high))]
        if not in_order(state, low, high, "<"):
            return _perhaps_empty(state, integral, x)
        if not all(map(state.has, ends)):
            return None
        if state.law("antiderivative_inside", f=(x, body), g=(x, function), A=low, B=high):
            return ends[1] - ends[0]
    return None


def _perhaps_empty(state: Calculation, integral: Term, x: Term) -> Term | None:
    low, high = integral.args[2:]
    if low in INFINITIES or high in INFINITIES or not in_order(state, low, high):
        return None
    strict = state.supposing(x, less(low, high))
    strict.busy.clear()
    if (value := strict.worked_out(integral)) is integral:
        return None

    def first(inner: Calculation) -> None:
        if not inner.law("integral_empty", f=(x, at(integral, x)), a=low, b=high):
            inner.worked_out(integral)

    cases = (less(low, high), equal(low, high))
    return value if all(state.supposed(equal(integral, value), case, first) for case in cases) else None


def _standard(state: Calculation, integral: Term, inside: Calculation, body: Term, x: Term) -> Term | None:
    """As a sum of Gamma, Beta or Gaussian integrals."""
    forms = {(ZERO, INFINITY): _on_half_line, (ZERO, ONE): _on_unit_interval, INFINITIES[::-1]: _on_whole_line}
    if (form := forms.get((integral.args[2], integral.args[3]))) is None or any(
        x in atom.variables for atom in atoms(body)
    ):
        return None
    algebra = Algebra(x, inside.is_positive)
    parts = guess(lambda: [it for each in summands(algebra.of(body), algebra.variable) for it in form(algebra, *each)])
    pairs = []
    for coefficient, name, letters in parts or ():
        if not state.law(name, 0, **letters):
            return None
        fact = state.conclusion(name, **letters)
        state.values[fact.args[0]] = fact.args[1]
        pairs.append((coefficient, fact.args[0]))
    if pairs == [(ONE, integral)]:
        return state.values[integral]
    return combine(state, integral, pairs) if pairs else None


def _on_half_line(algebra: Algebra, constant: Expr, powers: Powers) -> Iterator[Standard]:
    x, rest = algebra.variable, dict(powers)
    p, exponent = algebra.term(rest.pop(x, 0)), rest.pop(sympy.E, None)
    if exponent is None:
        if len(rest) != 1:
            raise NoGuess
        ((base, power),) = rest.items()
        if base == 1 + x and not power.is_Integer:
            yield algebra.term(constant), "Beta_prime_integral", {"p": p, "r": algebra.term(power)}
        elif base.func is sympy.sin and power == 1 and p is num(-1) and not (base.args[0] / x).has(x):
            yield algebra.term(constant), "Dirichlet_integral", {"c": algebra.term(base.args[0] / x)}
        else:
            raise NoGuess
        return
    (rate, inner), *others = summands(exponent, x)
    rate += sum(each for each, same in others if same == inner)
    if set(inner) != {x} or any(same != inner for _, same in others):
        raise NoGuess
    letters = {"p": p, "c": algebra.term(-rate)}
    if not rest:
        yield algebra.term(constant), "Gamma_integral", {**letters, "r": algebra.term(inner[x])}
    elif rest == {sympy.log(x): 1} and inner[x] == 1:
        yield algebra.term(constant), "Gamma_log_integral", letters
    else:
        raise NoGuess


def _on_unit_interval(algebra: Algebra, constant: Expr, powers: Powers) -> Iterator[Standard]:
    x = algebra.variable
    if 1 - x not in powers or set(powers) - {x, 1 - x} or any(power.has(x) for power in powers.values()):
        raise NoGuess
    yield (
        algebra.term(constant),
        "Beta_integral",
        {"p": algebra.term(powers.get(x, 0)), "r": algebra.term(powers[1 - x])},
    )


def _on_whole_line(algebra: Algebra, constant: Expr, powers: Powers) -> Iterator[Standard]:
    x, degree = algebra.variable, sympy.S(powers.get(algebra.variable, 0))
    exponent = sympy.S(powers.get(sympy.E, 0)).as_poly(x)
    if set(powers) - {x, sympy.E} or exponent is None or exponent.degree() != 2 or not degree.is_integer:
        raise NoGuess
    rate = sympy.factor(-exponent.nth(2))
    centre = sympy.cancel(exponent.nth(1) / (2 * rate))
    constant = sympy.powsimp(constant * sympy.exp(sympy.expand(rate * centre**2)))
    if centre != 0 and not (degree.is_Integer and 0 <= degree <= 8):
        raise NoGuess
    for n in [degree] if centre == 0 else range(degree + 1):
        weight = constant * sympy.binomial(degree, n) * centre ** (degree - n)
        letters = {"c": algebra.term(rate), "a": algebra.term(centre), "n": algebra.term(n)}
        yield algebra.term(weight), "Gaussian_integral", letters


def _piecewise(state: Calculation, integral: Term, inside: Calculation, body: Term, x: Term) -> Term | None:
    """Split where an absolute value, an extreme or an indicator changes; on a piece, choose its branch."""
    if (chosen := _branches(inside, body, x)) is not body:
        return combine(state, integral, [(ONE, over(integral, chosen, x))])
    (low, high), algebra = integral.args[2:], Algebra(x, state.is_positive)
    for part in subterms(body):
        if part.op in ("Abs", "Min", "Max", *RELATIONS) and x in part.variables and is_scalar(part):
            gap = part.args[0] - part.args[1] if part.args[1:] else part.args[0]
            for cut in map(normal, algebra.roots(gap)):
                if cut not in (low, high) and in_order(state, low, cut) and in_order(state, cut, high):
                    pieces = [make("Integral", body, x, *ends) for ends in pairwise((low, cut, high))]
                    if all(map(state.has, pieces)) and state.law("integral_split", f=(x, body), A=low, B=high, C=cut):
                        return pieces[0] + pieces[1]
                    return None
    return None


def _branches(inside: Calculation, term: Term, x: Term) -> Term:
    if x not in term.variables or not (term.op == "Ind" or is_scalar(rebuild(term, [ONE] * len(term.args)))):
        return term
    options: list[tuple[Term, Term]] = []
    match term.op, term.args:
        case "Ind", [condition]:
            options = [(condition, ONE), (make("not", condition), ZERO)]
        case "Abs", [u]:
            options = [(at_most(ZERO, u), u), (at_most(u, ZERO), -u)]
        case "Min" | "Max", [u, v]:
            options = [(at_most(u, v), u if term.op == "Min" else v), (at_most(v, u), v if term.op == "Min" else u)]
    chosen = next((value for condition, value in options if inside.shows(condition)), None)
    if chosen or term.op == "Ind":
        return _branches(inside, chosen, x) if chosen else term
    return rebuild(term, [_branches(inside, arg, x) for arg in term.args])


def _moved(state: Calculation, integral: Term, inside: Calculation, body: Term, x: Term) -> Term | None:
    """On the range of a standard form, by x = start + scale*y, or else by x = exp(y)."""
    low, high = integral.args[2:]
    if any(x in atom.variables for atom in atoms(body)) or (low, high) in ((ZERO, ONE), INFINITIES[::-1]):
        return None
    if (low, high) == (ZERO, INFINITY):
        old, new, ends = make("exp", x), make("log", x), INFINITIES[::-1]
        weight = old
    elif low is MINUS_INFINITY:
        old, new, weight, ends = high - x, high - x, -ONE, (INFINITY, ZERO)
    elif high is INFINITY:
        old, new, weight, ends = low + x, x - low, ONE, (ZERO, INFINITY)
    else:
        old, new, weight, ends = low + (high - low) * x, (x - low) / (high - low), high - low, (ZERO, ONE)
    algebra = Algebra(x, lambda term: term is not x and state.is_positive(term))
    moved = guess(lambda: algebra.term(_factored(algebra.of(substitute(body, {x: old}) * weight))))
    other = normal(make("Integral", moved, x, *ends)) if moved else None
    if other and moved and ("moved", integral) not in state.busy:
        state.busy.add(("moved", other))
        letters = {"A": low, "B": high, "C": ends[0], "D": ends[1]}
        if state.evaluate(other) and state.law("substitution", h=(x, body), f=(x, moved), g=(x, new), **letters):
            return other
    return None


def _factored(expr: Expr) -> Expr:
    """With constants taken out of the bases of powers, as the standard forms have them."""

    def split(base: Expr, exponent: Expr) -> Expr:
        parts = sympy.Mul.make_args(sympy.factor(base))
        flipped = [-each if each.is_Add and -1 in each.args else each for each in parts]
        rest = sympy.cancel(base / sympy.Mul(*(each for each in flipped if each.is_Add and 1 in each.args)))
        return rest**exponent * sympy.Mul(*(each**exponent for each in flipped if each.is_Add and 1 in each.args))

    return expr.replace(lambda e: e.is_Pow and e.base.is_Add and not e.exp.is_Integer, lambda e: split(*e.args))


def show_integrable(state: Calculation, integral: Term) -> bool:
    """By continuity and the size at each end."""
    x = arbitrary("real", integral)
    body = at(integral, x)
    exponents = [part.args[1] for part in shallow(body) if part.op == "**" and part.args[1].variables - {x}]
    margins = [
        each
        for p in exponents
        if x not in p.variables
        for each in ((p + 1) / 2, (-p - 1) / 2, (p - 1) / 2, (1 - p) / 2)
    ]
    powers = [*_POWERS, *(make("Min", each, ONE / 2) for each in margins if state.is_positive(each))]
    return any(state.apply("integrable", integral, p, level=LINEAR) for p in powers)
