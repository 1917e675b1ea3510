"""Limits, and what holds eventually: by the kernel's expansions, once it is told the signs that it asks for."""

from collections.abc import Iterator
from itertools import product

from checker.kernel.analysis.expanding import LimitWanted, SignWanted, sign_conditions
from checker.kernel.analysis.rules import RULES, arbitrary, at
from checker.kernel.theories.forms import atoms, has_value, normal
from checker.kernel.verdict import Rejected
from checker.search.analysis.hypotheses import comparisons, instances_for
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra
from checker.search.theories.algebra import shallow
from checker.search.theories.state import FULL, LINEAR, Value
from checker.terms import (
    BINDERS,
    ONE,
    ZERO,
    Term,
    conjuncts,
    equal,
    is_scalar,
    less,
    make,
    num,
    sort_of,
    substitute,
    subterms,
    unequal,
)
from checker.terms.analysis import INFINITIES, INFINITY, MAX_ORDER
from checker.terms.domains import domain, partial_parts
from checker.terms.operators import SCALAR_OPS

_MOST_QUESTIONS = 30
_LARGEST = 3_000  # the size of a coefficient


def expanded(state: Calculation, subject: Term) -> Term | None:
    """Applies the rule `expand` at the least degree that is enough, and gives its fact."""
    given, degree = _known_parts(state, subject), 0
    for _ in range(_MOST_QUESTIONS):
        state.search.leaves.left()
        try:
            premises, fact = RULES["expand"]([subject, num(degree), *given])
        except (SignWanted, LimitWanted) as wanted:
            part = wanted.args[0]
            answer = _sign(state, part) if isinstance(wanted, SignWanted) else _behaviour(state, subject, part)
            if answer is None or answer in given:
                return None
            given.append(answer)
            continue
        except Rejected:  # the expansion may be too short
            if (degree := degree + 1) > MAX_ORDER:
                return None
            continue
        if subject not in atoms(normal(premises[-1].goal)):
            return fact if fact.size < _LARGEST and state.apply("expand", subject, num(degree), *given) else None
        degree += 1  # it asks for the very continuity that is in question, which a derivative gives
    return None


def _known_parts(state: Calculation, subject: Term) -> list[Term]:
    """The parts that are known to converge or to be bounded. A formula is better expanded than taken on trust."""
    x = arbitrary(subject.args[1].op, subject)
    given = []
    for part in subterms(at(subject, x)):
        if x in part.variables and sort_of(part) == "number" and not is_scalar(part):
            limit = normal(make("Limit", part, x, subject.args[2]))
            is_derived = part.op in SCALAR_OPS and limit in state.values
            if limit is not subject and not is_derived and state.is_valued(limit) and not _is_continuity(state, limit):
                given.append(has_value(limit))
            elif make("bounded", *limit.args) in state.known:
                given.append(make("bounded", *limit.args))
    return given


def _is_continuity(state: Calculation, limit: Term) -> bool:
    if sort_of(limit.args[2]) == "infinity":
        return False
    return limit in state.values or normal(equal(limit, at(limit, point_of(limit.args[2])))) in state.known


def point_of(place: Term) -> Term:
    return place.args[0] if sort_of(place) == "place" else place


def _sign(state: Calculation, coefficient: Term) -> Term | None:
    if coefficient.size > _LARGEST:
        return None
    conditions = sign_conditions(coefficient)
    if not is_scalar(coefficient):
        state.worked_out(coefficient)
    order = (conditions["zero"], conditions["positive"], conditions["negative"], conditions["nonzero"])
    return next((each for each in order if state.shows(each)), conditions["unknown"])


def _behaviour(state: Calculation, subject: Term, part: Term) -> Term | None:
    """That a part converges, or else that it is bounded."""
    limit = normal(make("Limit", part, arbitrary(subject.args[1].op, subject), subject.args[2]))
    if limit is not subject and state.has(limit):
        return has_value(limit)
    bounded = make("bounded", *limit.args)
    return bounded if bounded is not subject and state.establish(bounded) else None


def towards(state: Calculation, name: str, subject: Term, level: int = LINEAR, /, **values: Value) -> bool:
    """A row about the place of this limit."""
    if subject.args[1].op == "int":
        return state.law(f"{name}_sequence", level, **values)
    return state.law(name, level, P=subject.args[2], **values)


def evaluate_limit(state: Calculation, limit: Term) -> Term | None:
    x, place = arbitrary(limit.args[1].op, limit), limit.args[2]
    body = at(limit, x)
    for each in instances_for(state, limit):
        if each.op == "==" and limit in each.args and each.args[0] is not each.args[1]:
            return each.args[each.args[0] is limit]
    if (whole := _of_a_total(state, limit, body, x)) is not None:
        return whole
    if not is_scalar(body) and (simpler := simpler_nearby(state, body, x, place)) is not None:
        other = make("Limit", simpler, x, place)
        if state.has(other) and towards(state, "limit_congruence", limit, FULL, f=(x, body), g=(x, simpler)):
            return other
    if fact := expanded(state, limit):
        return Algebra(x).simplified(fact.args[1]) if fact.args[1].size < 200 else fact.args[1]
    return _from_another(state, limit, body, x) or _squeezed(state, limit, body, x)


def _of_a_total(state: Calculation, limit: Term, body: Term, x: Term) -> Term | None:
    """A series or an improper integral as a limit, a tail, or a finite sum of limits."""
    if body.op not in ("Sum", "Series", "Integral"):
        return None
    y, place, (low, high) = arbitrary(body.args[1].op, body), limit.args[2], (*body.args[2:], INFINITY)[:2]
    term = at(body, y)
    if body.op == "Sum" and x not in low.variables | high.variables:
        whole = make("Sum", make("Limit", term, x, place), y, low, high)
        return whole if towards(state, "limit_of_sum", limit, f=(y, x, term), m=low, n=high) else None
    if x in term.variables or (x in low.variables) == (x in high.variables) or x not in (low, high):
        return None
    if body.op == "Series":
        starts = [each.args[2] for each in totals_known(state, "Series") if normal(at(each, y)) is normal(term)]
        return ZERO if any(state.law("series_tail", f=(y, term), m=m) for m in (*starts, ONE)) else None
    end = point_of(place)
    whole = make("Series", term, y, low) if body.op == "Sum" else substitute(body, {x: end})
    if (body.op == "Sum") != (x.op == "int") or (body.op == "Sum" and high is not x) or not state.has(whole):
        return None
    if body.op == "Sum":
        return whole if state.law("series_as_limit_back", f=(y, term), m=low) else None
    name, side = ("improper_above_back", "below") if high is x else ("improper_below_back", "above")
    fits = place.op == side or place in INFINITIES
    return whole if fits and state.law(name, f=(y, term), A=whole.args[2], B=whole.args[3]) else None


def totals_known(state: Calculation, op: str) -> list[Term]:
    """The terms with this operator that are known to have values."""
    relations = state.stated("==", "<=", "<", "!=")
    return list(dict.fromkeys(atom for each in relations for atom in atoms(each) if atom.op == op))


def _from_another(state: Calculation, limit: Term, body: Term, x: Term) -> Term | None:
    """From a known limit of the same function: from one side, along a shifted index, or at another argument."""
    for other in totals_known(state, "Limit"):
        y = arbitrary(other.args[1].op, limit, other)
        function = at(other, y)
        for inner in (part for part in subterms(body) if x in part.variables and sort_of(part) == "number"):
            if other is limit or normal(substitute(function, {y: inner})) is not normal(body):
                continue
            if y.op == "int":
                shift = Algebra(x).simplified(inner - x)
                fits = x.op == "int" and x not in shift.variables and state.law("limit_shift", f=(y, function), k=shift)
            elif sort_of(other.args[2]) == "place":
                fits = False
            else:
                fits = towards(state, "limit_composition", limit, f=(y, function), g=(x, inner), A=other.args[2])
            if fits:
                return other
    return None


def bounds_on(state: Calculation, body: Term, x: Term) -> Iterator[Term]:
    """The body with a function replaced by a bound that a hypothesis puts on it, or on the body's size."""
    for part in dict.fromkeys([body, *atoms(body)]):
        if x in part.variables:
            yield from (substitute(body, {part: value}) for _, value in comparisons(state, normal(part)))


def _squeezed(state: Calculation, limit: Term, body: Term, x: Term) -> Term | None:
    bounds = list(dict.fromkeys(bounds_on(state, body, x)))[:4]
    for statement in state.stated("forall"):  # as in Abs(a(n) - c) <= 1/n
        relation = statement.args[0].args[-1] if statement.args[0].op == "or" else statement.args[0]
        if relation.op in ("<", "<=") and relation.args[0].op == "Abs" and statement.args[1].op == x.op:
            gap, size = (
                substitute(each, {statement.args[1]: x}) for each in (relation.args[0].args[0], relation.args[1])
            )
            if gap.op == "-" and normal(gap.args[0]) is normal(body):
                bounds += [gap.args[1] - size, gap.args[1] + size]
    bounds = [each for each in bounds if state.has(make("Limit", each, x, limit.args[2]))]
    for low, high in product(bounds, bounds):
        if low is not high and towards(state, "limit_squeeze", limit, f=(x, body), g=(x, low), h=(x, high)):
            return make("Limit", low, x, limit.args[2])
    return None


def nearby(state: Calculation, term: Term, x: Term, place: Term) -> list[Term]:
    """Plain conditions on x that hold eventually, and that may help with the term."""
    point = point_of(place)
    marks = [ZERO, ONE] if point in INFINITIES else [point] if point.variables else [point, ZERO, ONE]
    parts = subterms(term)
    marks += [end for part in parts if part.op in BINDERS for end in part.args[2:] if sort_of(end) == "number"]
    marks += [side for each in state.stated("forall") for side in _guard_marks(each)]
    marks = [each for each in dict.fromkeys(marks) if is_scalar(each) and x not in each.variables and _is_free(each)]
    options = [[less(mark, x), less(x, mark), *([unequal(x, mark)] if mark is point else [])] for mark in marks]
    if point.op == "real":
        strict = [each for each in state.stated("<", "!=") if point in each.variables and is_scalar(each)]
        options += [[substitute(each, {point: x})] for each in strict if each not in state.facts]
    for part in (each for each in parts if each in partial_parts(term) and each.op in ("/", "log", "sqrt", "**")):
        u = part.args[part.op == "/"]
        if x in u.variables and u is not x and _is_free(u) and domain(part):
            options.append([less(ZERO, u), unequal(u, ZERO)])
    options += [[has_value(part)] for part in atoms(normal(term)) if part.op == "Derivative" and x in part.variables]
    found = [next((it for it in each if _holds_plainly(state, it, x, place)), None) for each in options]
    return [each for each in dict.fromkeys(found) if each]


def _is_free(part: Term) -> bool:
    """Whether it has no variable of a binder: normal forms start their names with @."""
    return not any(x.name.startswith("@") for x in part.variables)


def _guard_marks(statement: Term) -> list[Term]:
    body = statement.args[0]
    return [
        side for guard in (body.args[:-1] if body.op == "or" else ()) if guard.op in ("<", "<=") for side in guard.args
    ]


def _holds_plainly(state: Calculation, condition: Term, x: Term, place: Term) -> bool:
    statement = normal(make("eventually", condition, x, place))
    return statement in state.known or expanded(state, statement) is not None


def _eventually_known(state: Calculation, x: Term, place: Term) -> list[Term]:
    return [each for each in state.stated("eventually") if (each.args[1].op, each.args[2]) == (x.op, place)]


def simpler_nearby(state: Calculation, body: Term, x: Term, place: Term) -> Term | None:
    """The body with its integrals, sums and defined functions worked out, for x near the place."""
    for each in _eventually_known(state, x, place):
        equation = normal(at(each, x))
        if equation.op == "==" and equation.args[0] in set(atoms(normal(body))) - set(atoms(equation.args[1])):
            return normal(substitute(normal(body), {equation.args[0]: equation.args[1]}))
    worth = [atom for atom in atoms(normal(body)) if atom.op in BINDERS or any(comparisons(state, atom))]
    if not any(x in atom.variables for atom in worth):
        return None
    simpler = state.supposing(x, *nearby(state, body, x, place)).worked_out(body)
    return None if simpler is normal(body) else simpler


def show_eventually(state: Calculation, statement: Term) -> bool:
    x, place = arbitrary(statement.args[1].op, statement), statement.args[2]
    body = at(statement, x)
    known = _eventually_known(state, x, place)
    if (body.op in ("<", "!=", "<=") or (body.op == "==" and body.args[0] is body.args[1])) and expanded(
        state, statement
    ):
        return True
    known += [make("eventually", each, x, place) for each in nearby(state, body, x, place)]
    if len(parts := conjuncts(body)) > 1:
        known += [each for part in parts if state.establish(each := make("eventually", part, x, place))]
    level = FULL if any(part.op == "Sum" for part in shallow(body)) else LINEAR
    return state.apply("eventually", statement, *dict.fromkeys(map(normal, known)), level=level)


def show_bounded(state: Calculation, statement: Term) -> bool:
    x, place = arbitrary(statement.args[1].op, statement), statement.args[2]
    body = at(statement, x)
    if expanded(state, statement):
        return True
    for other in filter(None, (simpler_nearby(state, body, x, place), *list(bounds_on(state, body, x))[:4])):
        bound = make("bounded", other, x, place)
        if state.establish(bound) and towards(state, "bounded_by", statement, f=(x, body), g=(x, other)):
            return True
    return False
