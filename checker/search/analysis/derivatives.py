"""Derivatives, and the Gamma function."""

from itertools import combinations

from checker.kernel.analysis.derivatives import solved
from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import normal
from checker.kernel.verdict import Rejected
from checker.search.analysis.hypotheses import instances_for
from checker.search.analysis.limits import simpler_nearby
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, literal
from checker.terms import ONE, ZERO, Term, at_most, equal, is_scalar, make, num, rebuild, sort_of, substitute
from checker.terms.analysis import MAX_ORDER
from checker.terms.domains import is_integer

_MOST_STEPS = 8  # between two arguments of Gamma
_HIGHER = 4  # orders of derivative whose existence is looked for


def evaluate_derivative(state: Calculation, derivative: Term) -> Term | None:
    x, point = arbitrary("real", derivative), derivative.args[2]
    body = at(derivative, x)
    try:
        formula = normal(solved(derivative)[0])
    except Rejected:
        return None
    if formula is not derivative:
        if state.apply("differentiate", derivative):
            return formula
    elif body is make("Gamma", x) and state.law("Gamma_slope", a=point):
        return make("Gamma", point) * make("digamma", point)
    elif body is make("digamma", x):
        state.law("digamma_slope", a=point)
    elif body.op == "Integral" and (slope := _of_an_integral(state, derivative, body, x)):
        return slope
    if (simpler := simpler_nearby(state, body, x, point)) is not None:
        other = make("Derivative", simpler, x, point)
        if state.has(other) and state.law("derivative_congruence", f=(x, body), g=(x, simpler), a=point):
            return other
    quotient = make("Limit", (body - substitute(body, {x: point})) / (x - point), x, point)
    if is_scalar(body) and state.evaluate(quotient) and state.law("derivative_as_limit", f=(x, body), a=point):
        return quotient
    return None


def _of_an_integral(state: Calculation, derivative: Term, integral: Term, x: Term) -> Term | None:
    t, point, (low, high) = arbitrary("real", integral), derivative.args[2], integral.args[2:]
    function = at(integral, t)
    if x in function.variables:
        return None
    if high is x and x not in low.variables:
        return at(integral, point) if state.law("integral_slope", f=(t, function), A=low, b=point) else None
    middle = ZERO if x in high.variables else high  # with the variable in an upper limit only
    parts = [make("Integral", function, t, middle, end) for end in (high, low)]
    other = parts[0] - parts[1] if x in high.variables else -parts[1]
    if state.law("derivative_congruence", f=(x, integral), g=(x, other), a=point):
        return make("Derivative", other, x, point)
    return None


def value_derivative(state: Calculation, derivative: Term, height: int = _HIGHER) -> bool:
    """A derivative has a value where a higher one has."""
    x = arbitrary("real", derivative)
    function = make("Derivative", *derivative.args[:2], x)
    higher = normal(make("Derivative", function, x, derivative.args[2]))
    if not height or higher.depth > MAX_ORDER + derivative.args[2].depth + 4:
        return False
    instances_for(state, higher)
    shown = state.is_valued(higher) or value_derivative(state, higher, height - 1)
    return shown and state.law("derivative_value", f=(x, function), a=derivative.args[2])


def gamma_laws(state: Calculation) -> None:
    """Signs, known values, and the steps between arguments that differ by a small integer."""
    for op in ("Gamma", "digamma"):
        present = [atom for atom in state.atoms(op) if state.first_time("gamma", atom)]
        for atom in present:
            (a,) = atom.args
            if op == "Gamma" and state.law("Gamma_positive", 0, a=a):
                _known_value(state, atom)
        for one, other in combinations(state.atoms(op), 2) if present else ():
            gap = literal(_simplified(one.args[0] - other.args[0]))
            if gap is not None and gap.denominator == 1 and abs(gap) <= _MOST_STEPS:
                _climb(state, *((other, one) if gap > 0 else (one, other)), abs(int(gap)))


def _simplified(term: Term) -> Term:
    return Algebra(arbitrary("real", term)).simplified(term)


def _known_value(state: Calculation, atom: Term) -> None:
    value, below = literal(_simplified(atom.args[0])), _simplified(atom.args[0] - 1)
    if value is not None and value.denominator == 2 and value <= 2 * _MOST_STEPS:
        state.law("Gamma_half")
        _climb(state, make("Gamma", ONE / 2), atom, int(value))
    elif is_integer(below) and state.shows(at_most(ZERO, below)) and state.law("Gamma_factorial", 0, n=below):
        same_value(state, normal(make("Gamma", below + 1)), atom)


def _climb(state: Calculation, low: Term, high: Term, steps: int) -> None:
    for _ in range(steps):
        if not state.law(f"{low.op}_step", 0, a=low.args[0]):
            return
        low = normal(make(low.op, low.args[0] + num(1)))
    same_value(state, low, high)


def same_value(state: Calculation, one: Term, other: Term) -> None:
    """Two terms that differ in one argument outside any binder are equal if those arguments are."""
    places = [k for k, (a, b) in enumerate(zip(one.args, other.args, strict=True)) if a is not b]
    if len(places) != 1 or (len(one.args) > 2 and places[0] < 2):
        return
    x, y, z = one.args[places[0]], other.args[places[0]], arbitrary("real", one, other)
    if sort_of(x) == sort_of(y) == "number" and state.have(equal(x, y)):
        template = rebuild(one, [z if k == places[0] else arg for k, arg in enumerate(one.args)])
        if not state.row("congruence", x=x, y=y, f=(z, template)):
            state.row("congruence", x=y, y=x, f=(z, template))


def equal_arguments(state: Calculation) -> None:
    for op in ("Derivative", "Integral", "Limit", "Gamma"):
        for one, other in list(combinations(state.atoms(op), 2))[:20]:
            if state.first_time("same", one, other):
                same_value(state, one, other)
