"""The rules for derivatives, limits, integrals and series. Each gives premises and a fact, as in `theories.rules`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from operator import add, mul

from checker.kernel.analysis import orders
from checker.kernel.analysis.asymptotic import BOUNDED, CONSTANT
from checker.kernel.analysis.derivatives import continuity, solved
from checker.kernel.analysis.expanding import Expander, sides_of
from checker.kernel.analysis.quadrature import bounds_on
from checker.kernel.analysis.table import LETTERS, ROWS, row
from checker.kernel.meaning import is_whole
from checker.kernel.theories import rules as theories
from checker.kernel.theories.forms import has_value, normal
from checker.kernel.theories.rules import Inference, Premise
from checker.kernel.verdict import require
from checker.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    at_most,
    equal,
    fresh,
    instantiate,
    is_condition,
    less,
    make,
    rebuild,
    sort_of,
    substitute,
    subterms,
)
from checker.terms.analysis import INFINITIES, INFINITY, MAX_ORDER, MINUS_INFINITY, against_infinity
from checker.terms.domains import domain, is_integer, is_natural_literal
from checker.terms.operators import ANALYSIS, VARIABLE_OPS

Rule = Callable[[list[Term]], Inference]


def arbitrary(op: str, *terms: Term) -> Term:
    """A real or integer variable that is free in none of the terms."""
    return fresh(make(op, name="t_" if op == "real" else "i_"), [x for term in terms for x in term.variables])


def at(binder: Term, value: Term) -> Term:
    return substitute(binder.args[0], {binder.args[1]: value})


def _values(*terms: Term) -> list[Term]:
    """That these numbers, and the points of these places, have values."""
    points = [term.args[0] if sort_of(term) == "place" else term for term in terms if term not in INFINITIES]
    return [has_value(each) for each in points]


def with_infinities(term: Term) -> Term:
    """A formula in which infinities stand for numbers, as a well-formed one."""
    if term.op == "chain":
        term = make("and", *term.args)
    term = rebuild(term, map(with_infinities, term.args))
    if not any(arg in INFINITIES for arg in term.args):
        return term
    if term.op in ("above", "below"):
        return term.args[0]
    if term.op not in ("<", "<=", "!=", "=="):
        return term
    if term.op == "==":
        return against_infinity("==", *term.args)
    left, right = ({MINUS_INFINITY: -1, INFINITY: 1}.get(arg, 0) for arg in term.args)
    return TRUE if {"<": left < right, "<=": left <= right, "!=": left != right}[term.op] else FALSE


def _row(name: str, terms: list[Term]) -> Inference:
    """A row of the table, with a term for each letter: A, oo, f(x), 1/x..."""
    values = dict(zip(terms[::2], terms[1::2], strict=True))
    admitted = []
    for letter, value in values.items():
        is_function = letter.op == "call" and all(each.op in VARIABLE_OPS for each in letter.args)
        require(is_function or (LETTERS.get(letter.name) is letter and letter.name not in "xi"), "this is no letter")
        wider = ("infinity", "place") if letter.name == "P" else ("infinity",) if letter.name.isupper() else ()
        require(sort_of(value) in ("number", *(() if is_function else wider)), "a value is of the wrong sort")
        if not is_function:
            admitted += [is_whole(value)] if letter.op == "int" and not is_integer(value) else _values(value)
    renamed = {LETTERS[each]: arbitrary(LETTERS[each].op, *terms) for each in "xi"}

    def filled(formula: Term) -> Term:
        formula = with_infinities(instantiate(formula, values | renamed))
        sort_of(formula)
        return formula

    conditions, conclusion = row(name)
    premises = [Premise(make("and", *admitted))]
    for claim, within in conditions:
        (x,) = [renamed[each] for each in renamed if each in within.variables] if within else (None,)
        premises.append(Premise(filled(claim), (filled(within),) if within else (), x))
    return premises, filled(conclusion)


def _value(terms: list[Term]) -> Inference:
    """Gamma has a value on its domain. Nothing else of calculus has one just because its parts do."""
    if len(terms) != 1 or terms[0].op not in ANALYSIS:
        return theories.RULES["value"](terms)
    require(sort_of(terms[0]) == "number", "it needs a number")
    needs = [*_values(*terms[0].args), *domain(terms[0])] if terms[0].op in ("Gamma", "digamma") else [FALSE]
    return [Premise(make("and", *needs))], has_value(terms[0])


def _differentiate(terms: list[Term]) -> Inference:
    require(len(terms) == 1 and terms[0].op == "Derivative", "it needs a derivative")
    formula, needs = solved(normal(terms[0]))
    return [Premise(make("and", *needs))], equal(terms[0], formula)


def _expand(terms: list[Term]) -> Inference:
    """Terms: a limit, or what is to hold eventually; a degree; and the conditions that the expansion may rely on."""
    require(terms[1:] and terms[0].op in ("Limit", "bounded", "eventually"), "it needs a subject and a degree")
    subject, degree, *given = normal(terms[0]), *terms[1:]
    require(is_natural_literal(degree) and degree.value <= MAX_ORDER and all(map(is_condition, given)), "bad details")
    require(not any(part.op in ("O", "o") for part in subterms(subject)), "an order of growth is no function")
    x, place = arbitrary(subject.args[1].op, *terms), subject.args[2]
    body, needs, limits = at(subject, x), _values(place), []
    for side in sides_of(place):
        expander = Expander(x, place, int(degree.value), given, {x: side}, needs)
        if subject.op == "Limit":
            limits.append(expander.finite(expander.expand(body)).terms.get(CONSTANT, ZERO))
        elif subject.op == "bounded":
            expander.finite(expander.expand(body), BOUNDED)
        else:
            _require_eventually(expander, body)
    needs += [equal(*limits)] if limits[1:] else []
    premises = [Premise(make("and", *given)), Premise(make("and", *dict.fromkeys(needs)))]
    return premises, equal(subject, limits[0]) if limits else subject


def _require_eventually(expander: Expander, relation: Term) -> None:
    """A function has the sign of its leading term; and whatever has an expansion has a value."""
    require(relation.op in ("<", "<=", "!=", "==") and sort_of(relation.args[0]) == "number", "it needs a relation")
    left, right = relation.args
    if relation is has_value(left):
        expander.expand(left)
        return
    signs = {"!=": ("positive", "negative", "nonzero"), "==": ()}.get(relation.op, ("positive",))
    require(expander.lead(expander.expand(right - left).terms)[1] in signs, "the expansion does not show this sign")


def _eventually(terms: list[Term]) -> Inference:
    """What follows, at any one point, from conditions that hold eventually, holds eventually too."""
    require(terms and all(each.op == "eventually" for each in terms), "it needs statements about a limit")
    goal, *known = map(normal, terms)
    require(all((each.args[1].op, each.args[2]) == (goal.args[1].op, goal.args[2]) for each in known), "places differ")
    x = arbitrary(goal.args[1].op, *terms)
    inside = Premise(at(goal, x), tuple(at(each, x) for each in known), x)
    return [Premise(make("and", *_values(goal.args[2]), *known)), inside], goal


def within_range(total: Term, x: Term) -> tuple[Term, Term]:
    """That the range of an integral or a series is in order, and that x lies inside it."""
    if total.op == "Series":
        return TRUE, at_most(total.args[2], x)
    low, high = total.args[2:]
    return with_infinities(at_most(low, high)), with_infinities(make("and", less(low, x), less(x, high)))


def _combination(terms: list[Term]) -> Inference:
    """Terms L[f], c1, L[g1], c2, L[g2]...: if f == c1*g1 + c2*g2 + ... throughout, the same holds of the totals."""
    require(len(terms) % 2 and terms[0].op in ("Integral", "Series"), "it needs a total, and then pairs")
    whole, coefficients, totals = terms[0], terms[1::2], terms[2::2]
    require(all(sort_of(each) == "number" for each in coefficients), "a coefficient must be a number")
    require(all((each.op, each.args[2:]) == (whole.op, whole.args[2:]) for each in totals), "the ranges differ")

    def combined(parts: Sequence[Term]) -> Term:
        return reduce(add, map(mul, coefficients, parts)) if parts else ZERO

    x = arbitrary(whole.args[1].op, *terms)
    ordered, inside = within_range(whole, x)
    needs = make("and", *_values(*whole.args[2:], *coefficients, *totals), ordered)
    pointwise = equal(at(whole, x), combined([at(each, x) for each in totals]))
    return [Premise(needs), Premise(pointwise, (inside,), x)], equal(whole, combined(totals))


def _continuous(terms: list[Term]) -> Inference:
    """What is continuous between two numbers, and at them, has an integral."""
    require(len(terms) == 1 and terms[0].op == "Integral" and not set(terms[0].args) & set(INFINITIES), "bad range")
    (integral,), x = terms, arbitrary("real", *terms)
    body, ends = at(integral, x), integral.args[2:]
    between = any_of(all_of([at_most(low, x), at_most(x, high)]) for low, high in (ends, ends[::-1]))
    regular = make("and", has_value(body), *continuity(body, x))
    return [Premise(make("and", *_values(*ends))), Premise(regular, (between,), x)], has_value(integral)


def _integrable(terms: list[Term]) -> Inference:
    """Terms: an integral, and p > 0. Its body is continuous inside, and beats 1/x by the power p at each end."""
    require(len(terms) == 2 and terms[0].op == "Integral" and sort_of(terms[1]) == "number", "it needs a power")
    (integral, p), x = terms, arbitrary("real", *terms)
    body, (ordered, inside) = at(integral, x), within_range(integral, x)
    needs = [*_values(*integral.args[2:]), ordered, less(ZERO, p)]
    for end, side in zip(integral.args[2:], ("above", "below"), strict=True):
        weight = make("Abs", x) ** (1 + p) if end in INFINITIES else make("Abs", x - end) ** (1 - p)
        needs.append(make("bounded", weight * body, x, with_infinities(make(side, end))))
    regular = make("and", has_value(body), *continuity(body, x))
    return [Premise(make("and", *needs)), Premise(regular, (inside,), x)], has_value(integral)


def _quadrature(terms: list[Term]) -> Inference:
    require(len(terms) == 3 and terms[1].op == terms[2].op == "num", "it needs a term and two literals")
    (atom, low, high), (least, most) = terms, bounds_on(terms[0])
    require(low.value <= least and most <= high.value, "intervals do not confirm it")
    return [], make("and", at_most(low, atom), at_most(atom, high))


OWN_RULES: Mapping[str, Rule] = {
    "last_alternative": theories.RULES["detach"],
    "differentiate": _differentiate,
    "expand": _expand,
    "eventually": _eventually,
    "combination": _combination,
    "continuous": _continuous,
    "integrable": _integrable,
    "quadrature": _quadrature,
    "orders_shown": orders.shown,
    "orders_used": orders.used,
    **{name: partial(_row, name) for name in ROWS},
}
RULES: Mapping[str, Rule] = {**theories.RULES, **OWN_RULES, "value": _value}
