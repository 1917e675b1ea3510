"""What depends on the order of a range: splitting, shifting, telescoping, closed forms, products and maxima."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations
from math import comb

from checker.kernel.structures.forms import normal, statements
from checker.search.structures.algebra import (
    Frame,
    as_function,
    at,
    calls_in,
    constant_gap,
    expand,
    frame_of,
    names_in,
    shallow,
    sides,
    split,
    tidy,
    total,
    unused,
)
from checker.search.structures.basics import matches
from checker.search.structures.linear import frames_in, linear_in, restatements
from checker.search.structures.scope import FULL, LINEAR, Scope
from checker.terms import BINDERS, ONE, ZERO, Term, at_most, less, make, num, sort_of, substitute, subterms

_LONGEST_UNROLLED = 4
_MOST_PAIRS = 30


def _ranged(scope: Scope) -> list[Term]:
    """Sums of single terms, and products."""
    sums = [x for x in scope.atoms("Sum") if sort_of(x) == "number" and list(expand(x.args[0]).values()) == [1]]
    return [atom for atom in sums if atom.args[0] is not ONE] + scope.atoms("Product")


def _row(name: str, atom: Term) -> str:
    return name if atom.op == "Sum" else f"product_{name}"


def ranges(scope: Scope) -> None:
    """Sums of the same terms over different ranges, in terms of pieces that they share."""
    for one, other in list(combinations(_ranged(scope), 2))[: 4 * _MOST_PAIRS]:
        if one.op == other.op and names_in(one.args[0]) == names_in(other.args[0]):
            moved = _aligned(scope, one, other)
            if moved and moved.args[2:] != other.args[2:]:
                _cut(scope, other, moved.args[2], moved.args[3])
    for atom in _ranged(scope):
        _unroll(scope, atom)
        _exchange(scope, atom)


def _aligned(scope: Scope, one: Term, other: Term) -> Term | None:
    """The first sum, with its index moved so that it has the second's terms."""
    frame = frame_of(one, other)
    i, (low, high) = frame.index, frame.limits
    wanted = tidy(at(other, i))
    if one.args[0] is other.args[0]:
        return one
    for k in dict.fromkeys([*map(num, (1, -1, 2, -2)), tidy(other.args[2] - low), tidy(other.args[3] - high)]):
        if tidy(at(one, i - k)) is wanted and scope.over(_row("shift", one), frame, f=(i, at(one, i)), k=k):
            return _respelled(scope, one.op, Frame(i, (low + k, high + k)), at(one, i - k), at(other, i))
    k = tidy(other.args[2] + high)
    if one.op == "Sum" and tidy(at(one, k - i)) is wanted and scope.over("reverse", frame, f=(i, at(one, i)), k=k):
        return _respelled(scope, one.op, Frame(i, (k - high, k - low)), at(one, k - i), at(other, i))
    return None


def _respelled(scope: Scope, op: str, frame: Frame, old: Term, new: Term) -> Term:
    if old is not new and op == "Sum":
        scope.linear("==", frame, [(ONE, old), (-ONE, new)])
    elif old is not new:
        scope.over("product_equal", frame, f=(frame.index, old), g=(frame.index, new))
    return normal(frame.total(new, op))


def _cut(scope: Scope, atom: Term, low: Term, high: Term) -> None:
    """The least range that holds both the sum's and this one, cut at the ends of each."""
    starts, ends = _in_order(scope, atom.args[2], low), _in_order(scope, atom.args[3], high)
    if not starts or not ends:
        return
    i = unused("i", atom, low, high, integer=True)
    first, last, f = starts[0], ends[1], (i, at(atom, i))
    for start, end in (atom.args[2:], (low, high)):
        if start is not first:
            scope.row(_row("split", atom), f=f, m=first, k=tidy(start - 1), n=last)
        if end is not last:
            scope.row(_row("split", atom), f=f, m=start, k=end, n=last)


def _in_order(scope: Scope, one: Term, other: Term) -> tuple[Term, Term] | None:
    if (gap := constant_gap(one, other)) is not None:
        return (one, other) if gap <= 0 else (other, one)
    return next((pair for pair in ((one, other), (other, one)) if scope.shows(at_most(*pair))), None)


def _unroll(scope: Scope, atom: Term) -> None:
    frame = frame_of(atom)
    (low, high), f = frame.limits, (frame.index, frame.body(atom))
    length = constant_gap(high + 1, low)
    if length is None or length <= 0:
        scope.over(_row("empty", atom), frame, f=f)
    elif length <= _LONGEST_UNROLLED:
        for k in (tidy(low + offset) for offset in range(int(length))):
            if constant_gap(high, k):
                scope.row(_row("split", atom), f=f, m=k, k=k, n=high)
            scope.row(_row("single", atom), f=f, m=k, n=k if constant_gap(high, k) else high)


def _exchange(scope: Scope, atom: Term) -> None:
    frame = frame_of(atom)
    if atom.op == "Sum" and (body := frame.body(atom)).op == "Sum":
        inner = frame_of(body, frame.index, atom)
        f = (frame.index, inner.index, inner.body(body))
        if inner.limits == (frame.limits[0], frame.index):
            scope.over("exchange_triangle", frame, f=f)
        elif not any(frame.index in limit.variables for limit in inner.limits):
            scope.over("exchange", frame, f=f, j=inner.limits[0], k=inner.limits[1])


def single_terms(scope: Scope) -> None:
    """A term that is also in the goal is at most the maximum, and at most a sum of non-negative terms."""
    for atom in scope.parts("Sum", "Maximum"):
        frame = frame_of(atom, *scope.focus)
        places = [*matches(atom, scope.parts("call", "vector_call")), *(x for x in scope.indices if x.op == "int")]
        for k in list(dict.fromkeys(places))[:3] if sort_of(atom) == "number" else ():
            name = "one_term" if atom.op == "Sum" else "maximum_above"
            scope.over(name, frame, f=(frame.index, frame.body(atom)), k=k)


def maxima(scope: Scope) -> None:
    """What holds of every term holds of the largest."""
    for atom in scope.parts("Maximum"):
        frame, z = frame_of(atom, *scope.focus), unused("z", *scope.focus)
        for _, left, right in filter(None, map(sides, scope.goal.args)):
            if z in (gap := as_function(left - right, atom, z)).variables:
                scope.over("maximum_attained", frame, FULL, f=(frame.index, frame.body(atom)), g=(z, gap), x=ZERO)


def soft_maxima(scope: Scope) -> None:
    """A non-negative function of the largest term is at most its sum over all terms: the union bound, for one."""
    for mean in scope.atoms("Mean", derived=False):
        for atom in {part: None for part in shallow(mean.args[0]) if part.op == "Maximum"}:
            frame = frame_of(atom, mean)
            everyone = frame.total(as_function(mean.args[0], atom, frame.body(atom)))
            scope.linear("<=", frame_of(mean), [(ONE, mean.args[0]), (-ONE, everyone)], FULL)


def _telescoped(scope: Scope, frame: Frame, pairs: list[tuple[Term, Term]], relation: str, after: Term) -> bool:
    """That the terms are so related to the differences of `after`, which is their running total to the index."""
    before = substitute(after, {frame.index: frame.index - 1})
    if not scope.linear(relation, frame, [*pairs, (-ONE, after - before)], LINEAR):
        return False
    scope.first_time("apart", normal(frame.total(after - before)))
    difference = substitute(before, {frame.index: frame.index + 1}) - before
    _respelled(scope, "Sum", frame, after - before, normal(difference))
    scope.first_time("apart", normal(frame.total(difference)))
    return scope.over("telescope", frame, f=(frame.index, before))


def _past_the_first(scope: Scope, frame: Frame, pairs: list[tuple[Term, Term]], relation: str, after: Term) -> bool:
    """As `_telescoped`, but a bound such as 1 + log(n) starts to work only at the second term."""
    if _telescoped(scope, frame, pairs, relation, after):
        return True
    low, high = frame.limits
    if not _telescoped(scope, Frame(frame.index, (tidy(low + 1), high)), pairs, relation, after):
        return False
    for _, part in pairs:
        scope.over("split", frame, f=(frame.index, part), k=low)
        scope.row("single", f=(frame.index, part), m=low, n=low)
    return True


def antidifferences(scope: Scope) -> None:
    """The goal's other side, as a function of the upper limit, is the natural guess at the running total."""
    for op, left, right in (each for goal in scope.goal.args for each in restatements(goal)):
        for frame in frames_in(left, right):
            if not frame.limits or not (found := linear_in(left - right, frame)):
                continue
            pairs, rest = found
            if any(part.op in BINDERS for part in subterms(rest)):
                continue
            for n in sorted(frame.limits[1].variables & rest.variables, key=lambda x: x.name):
                parts = split(frame.limits[1], n)
                if n.op == "int" and set(parts) <= {n, ONE} and parts.get(n) is ONE:
                    after = substitute(-rest, {n: frame.index - parts.get(ONE, ZERO)})
                    _past_the_first(scope, frame, pairs, "==" if op == "==" else "<=", normal(after))


def closed_forms(scope: Scope) -> None:
    """Geometric and power sums, and comparison with an integral."""
    for atom in _ranged(scope):
        frame = frame_of(atom)
        i, body = frame.index, frame.body(atom)
        if atom.op != "Sum" or any(i in call.variables for call in calls_in(body)):
            continue
        if any(_telescoped(scope, frame, [(ONE, body)], "==", after) for after in _running_totals(body, i)):
            continue
        for integral in _integrals(body, i):
            for sign in (ONE, -ONE):
                for after in (integral, substitute(integral, {i: i + 1})):
                    if _past_the_first(scope, frame, [(sign, body)], "<=", sign * after):
                        break


def _as_power(term: Term) -> tuple[Term, Term]:
    match term.op, term.args:
        case "/", [top, bottom] if top is ONE:
            base, exponent = _as_power(bottom)
            return base, tidy(-exponent)
        case "sqrt", [base]:
            return base, num(Fraction(1, 2))
        case "**", [base, exponent]:
            return base, exponent
    return term, ONE


def _running_totals(body: Term, i: Term) -> Iterator[Term]:
    base, exponent = (make("E"), body.args[0]) if body.op == "exp" else _as_power(body)
    if i not in base.variables and set(parts := split(exponent, i)) <= {i, ONE} and i in parts:
        ratio = make("exp", parts[i]) if body.op == "exp" else tidy(base ** parts[i])
        yield substitute(body, {i: i + 1}) / (ratio - 1)
    if base is i and exponent.op == "num" and exponent.value in range(1, 7):
        yield tidy(_power_sum(int(exponent.value), i))


def _power_sum(power: int, i: Term) -> Term:
    """1 + 2**power + ... + i**power, from the telescoping sum of (k + 1)**(power + 1) - k**(power + 1)."""
    lower = total(comb(power + 1, k) * _power_sum(k, i) for k in range(power))
    return tidy((total(comb(power + 1, k) * i**k for k in range(1, power + 2)) - lower) / (power + 1))


def _integrals(body: Term, i: Term) -> Iterator[Term]:
    base, exponent = (body.args[0], None) if body.op == "log" and not body.args[1:] else _as_power(body)
    if set(parts := split(base, i)) <= {i, ONE} and i in parts and i not in (exponent or ONE).variables:
        if exponent is None:
            yield (base * body - base) / parts[i]
        elif (raised := tidy(exponent + 1)) is ZERO:
            yield make("log", base) / parts[i]
        else:
            yield base**raised / tidy(raised * parts[i])


def empty_or_not(scope: Scope) -> None:
    """Most rules need a range to have terms, or at least not to run backwards."""
    for low, high in dict.fromkeys(atom.args[2:] for atom in scope.atoms("Sum", "Product", derived=False)):
        if not scope.parent and not scope.shows(at_most(low, high)) and scope.cases(less(high, low), FULL):
            return


def induction(scope: Scope) -> None:
    """A bound on the n-th term of a recurrence."""
    for statement in scope.stated("forall"):
        if not statement.args[2:] or not names_in(statement) & names_in(scope.goal):
            continue
        low, high = statement.args[2:]
        for goal in scope.goal.args:
            for n in sorted(high.variables & goal.variables, key=lambda x: x.name):
                if n.op != "int" or not (relation := sides(goal)) or (gap := constant_gap(n, high)) is None:
                    continue
                op, left, right = relation
                i = unused("i", *scope.known, goal, integer=True)
                for sign in (ONE, -ONE)[: 1 + (op == "==")]:
                    f = substitute(sign * (left - right), {n: i})
                    scope.row("induction", FULL, f=(i, f), m=tidy(low + gap - 1), n=n)


def products(scope: Scope) -> None:
    """Products factor by factor: against the bounds of hypotheses, against each other, and in closed form."""
    for atom in scope.atoms("Product"):
        frame = frame_of(atom, *scope.known)
        body = frame.body(atom)
        for statement in scope.stated("forall"):
            for value in list(dict.fromkeys(matches(statement, calls_in(body))))[:1]:
                for each in statements(substitute(statement.args[0], {statement.args[1]: value})):
                    if (relation := sides(each.args[-1] if each.op == "or" else each)) and body in relation[1:]:
                        _factorwise(scope, "product_monotone", frame, *relation[1:])
    written = scope.atoms("Product", derived=False)
    for one, other in list(permutations(scope.atoms("Product"), 2))[:_MOST_PAIRS]:
        frame = frame_of(one, other)
        if one.args[2:] == other.args[2:] and (one in written or other in written):
            f, g = frame.body(one), frame.body(other)
            if not any(_factorwise(scope, name, frame, f, g) for name in ("product_equal", "product_monotone")):
                for third in (each for each in written if each not in (one, other) and each.args[2:] == frame.limits):
                    _factorwise(scope, "product_times", frame, f, g, frame.body(third))
    for atom in scope.atoms("Product"):
        frame = frame_of(atom, *scope.focus)
        _in_closed_form(scope, frame, frame.body(atom))


def _factorwise(scope: Scope, name: str, frame: Frame, *bodies: Term) -> bool:
    return scope.over(name, frame, LINEAR, **{f: (frame.index, body) for f, body in zip("fgh", bodies, strict=False)})


def _in_closed_form(scope: Scope, frame: Frame, body: Term) -> None:
    if frame.index not in body.variables:
        scope.over("product_constant", frame, x=body)
    if body.op == "/" and _factorwise(scope, "product_telescope", frame, body.args[1]):
        ratio = substitute(body.args[1], {frame.index: frame.index + 1}) / body.args[1]
        _factorwise(scope, "product_equal", frame, body, ratio)
    if body.op == "exp" or any(map(frame.holds, scope.totals(derived=False))):
        _factorwise(scope, "product_exp", frame, body, body.args[0] if body.op == "exp" else make("log", body))
    for bound in scope.parts("exp") if body.op != "exp" else ():
        if found := linear_in(bound.args[0], frame):
            exponent = total(c * part for c, part in found[0])
            if _factorwise(scope, "product_monotone", frame, body, make("exp", exponent)):
                _factorwise(scope, "product_exp", frame, make("exp", exponent), exponent)
    _factorwise(scope, "product_monotone", frame, body, body)  # for its sign
