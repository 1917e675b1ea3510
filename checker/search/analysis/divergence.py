"""Contradictions from supposing that an integral, a series or a limit has a value."""

from checker.kernel.analysis.rules import arbitrary, at, with_infinities
from checker.kernel.scalar.ring import divisor_of, skeleton
from checker.kernel.theories.forms import atoms, has_value, normal
from checker.search.analysis.antiderivatives import antiderivatives
from checker.search.analysis.integrals import in_order, opened
from checker.search.analysis.limits import towards
from checker.search.analysis.orders import contradict_orders
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra
from checker.terms import FALSE, ONE, RELATIONS, ZERO, Term, is_scalar, make, negated
from checker.terms.analysis import INFINITY


def divergences(state: Calculation) -> None:
    if state.parent or FALSE not in state.goals:
        return
    for statement in state.stated("bounded"):
        _unbounded(state, statement)
    for statement in state.stated("asymptotically"):
        contradict_orders(state, statement)
    for statement in (each for each in state.stated("eventually") if each not in state.facts):
        _never(state, statement)
    for atom in (atom for each in state.stated("==", "<", "<=", "!=") for atom in atoms(each)):
        if atom.op in _TACTICS and atom not in state.values and is_scalar(atom.args[0]):
            _TACTICS[atom.op](state, atom)


def _unbounded(state: Calculation, statement: Term) -> bool:
    x = arbitrary(statement.args[1].op, statement)
    body = at(statement, x)
    vanishes = state.evaluate(make("Limit", 1 / body, x, statement.args[2])) is ZERO
    return vanishes and towards(state, "unbounded", statement, f=(x, body))


def _never(state: Calculation, statement: Term) -> None:
    """A condition and its opposite cannot both hold eventually."""
    x, place = arbitrary(statement.args[1].op, statement), statement.args[2]
    condition = at(statement, x)
    if condition.op in RELATIONS and state.establish(opposite := make("eventually", negated(condition), x, place)):
        truth = make("Ind", condition)
        for relation, reason in (("==", statement), ("!=", opposite)):
            state.apply("eventually", make("eventually", make(relation, truth, ONE), x, place), reason)
        towards(state, "never", statement, f=(x, truth), g=(x, ONE))


def _limit(state: Calculation, limit: Term) -> None:
    x, place = arbitrary(limit.args[1].op, limit), limit.args[2]
    sides = [limit]
    if x.op == "real" and place.op not in ("oo", "-oo", "above", "below"):
        state.law("limit_sides", f=(x, at(limit, x)), a=place)
        sides = [normal(make("Limit", at(limit, x), x, make(side, place))) for side in ("above", "below")]
    for each in sides:
        bounded = make("bounded", *each.args)
        if not state.evaluate(each) and state.apply("expand", bounded, ZERO, has_value(each)):
            _unbounded(state, bounded)


def _series(state: Calculation, series: Term) -> None:
    """Its terms outweigh those of the harmonic series, or their squares do not tend to 0."""
    i, m = arbitrary("int", series), series.args[2]
    body = at(series, i)
    if any(state.law("series_diverges", f=(i, body), m=m, c=sign) for sign in (ONE, -ONE)):
        return
    state.law("series_terms", f=(i, body), m=m)
    limit, plain = normal(make("Limit", body, i, INFINITY)), Algebra(i).simplified(body**2)
    state.apply("expand", make("Limit", body**2, i, INFINITY), ZERO, has_value(limit))
    towards(state, "limit_congruence", limit, f=(i, plain), g=(i, body**2))
    _limit(state, normal(make("Limit", plain, i, INFINITY)))


def _integral(state: Calculation, integral: Term) -> None:
    """An antiderivative is bounded next to each end, and next to each pole inside."""
    x, body, _ = opened(state, integral)
    (low, high), algebra = integral.args[2:], Algebra(x)
    poles = [root for part in skeleton(body) if (divisor := divisor_of(part)) for root in algebra.roots(divisor)]
    cuts = [each for each in poles if in_order(state, low, each, "<") and in_order(state, each, high, "<")]
    for cut in cuts:
        high = cut if in_order(state, cut, high) else high
    piece = normal(make("Integral", body, x, low, high))
    state.law("integral_part", f=(x, body), A=low, B=integral.args[3], C=low, D=high)
    for function in antiderivatives(opened(state, piece)[2], body, x):
        if state.law("antiderivative_bounded", f=(x, body), g=(x, function), A=low, B=high):
            for end in (make("above", low), make("below", high)):
                _unbounded(state, make("bounded", function, x, with_infinities(end)))
            return


def _gamma(state: Calculation, atom: Term) -> None:
    state.law("Gamma_domain", a=atom.args[0])


_TACTICS = {"Gamma": _gamma, "Limit": _limit, "Series": _series, "Integral": _integral}
