"""Suprema and maxima over sets: that they have values, lie above each term, and lie below each bound."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.kernel.theories.rules import lacking_values
from checker.search.theories.algebra import (
    as_function,
    calls_in,
    is_bound,
    names_in,
    separate,
    shallow,
    sides,
    tidy,
    total,
    unused,
)
from checker.search.theories.bounding import upper_bound
from checker.search.theories.scopes import Scope, closed_parts, may_hold, opened, points_in_hand, some_point, valued
from checker.search.theories.solving import solved, turning_points
from checker.search.theories.state import FULL, LINEAR, ProofState
from checker.terms import ONE, ZERO, Captured, Term, at_most, conjuncts, less, make, sort_of, substitute, subterms

_MOST_POINTS = 6


def _at(scope: Scope, term: Term, point: Term) -> Term:
    return normal(substitute(term, {scope.z: point}))


def value_of_supremum(state: ProofState, atom: Term) -> bool:
    """From a point of the set and a bound, or because it is attained."""
    scope, term = opened(atom, *state.known, state.goal)
    f = (scope.z, term)
    if scope.bind("MaxOver", term) in valued(state, "MaxOver"):
        return scope.row(state, "max_is_sup", f=f)
    if not (y := some_point(state, scope)):
        return False
    if (valued(state, "Count") or scope.z.op == "int") and scope.row(state, "max_of_finite", y=y, f=f):
        return scope.row(state, "max_is_sup", f=f)
    tried = set()
    for bound in _bounds(state, atom, scope, term):
        if bound not in tried and scope.row(state, "sup_exists", FULL, y=y, f=f, x=bound):
            return True
        tried.add(bound)
    return False


def _bounds(state: ProofState, atom: Term, scope: Scope, term: Term) -> Iterator[Term]:
    """The sharpest first, since one that is attained settles all there is to ask."""
    yield from (_at(scope, term, y) for y, _ in peaks(scope, term) if may_hold(state, scope, y))
    yield from filter(None, [upper_bound(state, scope, term)])
    for gap in _gaps(state):
        t, x = _line(gap, atom) or (ZERO, ZERO)
        if t.op == "num" and t.value > 0 and not any(each.op == "Sup" for each in lacking_values([*state.known], x)):
            yield tidy(x / t)
    if (ends := scope.ends()) and _is_explicit(scope, term):
        yield make("Max", *(_at(scope, term, end) for end in ends))
    for y in points_in_hand(state, scope, term)[:2]:
        with suppress(Captured):
            yield _at(scope, term, y)


def value_of_maximum(state: ProofState, atom: Term) -> bool:
    scope, term = opened(atom, *state.known, state.goal)
    f = (scope.z, term)
    if atom.op == "ArgMax":
        return scope.row(state, "argmax_exists", f=f)
    is_named = scope.bind("ArgMax", term) in closed_parts(state.stated("==", "<", "<="), "ArgMax")
    if is_named and state.first_time("through", atom) and scope.row(state, "argmax", f=f):
        return True
    if (y := some_point(state, scope)) and scope.row(state, "max_of_finite", y=y, f=f):
        return True
    points = [*(y for y, _ in peaks(scope, term)), *scope.ends(), *points_in_hand(state, scope, term)]
    return any(scope.row(state, "max_at", FULL, y=y, f=f) for y in points[:_MOST_POINTS] if may_hold(state, scope, y))


def maximisers(state: ProofState) -> None:
    """A maximum is a supremum, and is taken at the maximiser."""
    for atom in closed_parts(state.focus, "ArgMax", "MaxOver"):
        if state.is_at_hand(atom) and state.first_time("maximiser", atom):
            scope, term = opened(atom, *state.focus)
            before = len(state.facts)
            if atom.op == "ArgMax":
                scope.row(state, "argmax", f=(scope.z, term))
                _under_its_name(state, atom, scope, term)
            scope.row(state, "max_is_sup", f=(scope.z, term))
            state.focus += [each for each in list(state.facts)[before:] if sides(each)]


def _under_its_name(state: ProofState, point: Term, scope: Scope, term: Term) -> None:
    """Where a hypothesis names the maximiser, the name is in the set and has the same term."""
    for name in [each.args[each.args[0] is point] for each in state.stated("==") if point in each.args]:
        for call in (call for call in calls_in(scope.condition, term) if scope.z in call.variables):
            if name is not point and call.op == "call" and not is_bound(call):
                letters = {"u": name, "v": point} if scope.z.op == "vector" else {"x": name, "y": point}
                state.row("vector_congruence" if "u" in letters else "congruence", f=(scope.z, call), **letters)


def above(state: ProofState) -> None:
    """Each supremum is at least its term at the points in hand."""
    present = [*state.atoms("Sup", "MaxOver", derived=False)]
    names = names_in(state.goal) if state.parent else names_in(*state.focus)
    present += [atom for atom in valued(state, "Sup") if _names_of_terms(atom) & names]
    for atom in dict.fromkeys(present):
        if not state.asks_only_values and state.has_value(atom):
            scope, term = opened(atom, *state.focus)
            if atom.op == "MaxOver":
                scope.row(state, "max_is_sup", f=(scope.z, term))
            if state.first_time("above", atom, state.goal):
                for y in points_in_hand(state, scope, term)[:_MOST_POINTS]:
                    scope.row(state, "sup_above", y=y, f=(scope.z, term))


def _names_of_terms(atom: Term) -> set[str]:
    """And not those that only say what the sets are."""
    conditions = [part.args[1] for part in subterms(atom) if part.op == "where"]
    return (names_in(atom) - names_in(*conditions)) or names_in(atom.args[0].args[0])


def guessed_points(state: ProofState) -> None:
    """And at least its term where that peaks, at the ends of the set, and at any one point."""
    for atom in state.atoms("Sup", "MaxOver", derived=False):
        scope, term = opened(atom, *state.focus)
        if not state.first_time("guessed", atom) or not state.has_value(atom):
            continue
        points = [*peaks(scope, term), *((y, None) for y in (*scope.ends(), some_point(state, scope)) if y)]
        points += [(y, None) for y in _instances(state, scope, term)]
        for y, supposed in list(dict.fromkeys(points))[:_MOST_POINTS]:
            if may_hold(state, scope, y):
                before = len(state.facts)
                scope.row(state, "sup_above", y=y, f=(scope.z, term))
                state.focus += [each for each in list(state.facts)[before:] if calls_in(term) and sides(each)]
            elif _is_explicit(scope, term) and _above_if(state, atom, y, supposed or scope.has(y)):
                state.splits.append(supposed or scope.has(y))


def _above_if(state: ProofState, atom: Term, y: Term, supposed: Term) -> bool:
    scope, term = opened(atom, y, *state.focus)

    def first(inner: ProofState) -> None:
        if atom.op == "MaxOver":
            scope.row(inner, "max_is_sup", f=(scope.z, term))
        scope.row(inner, "sup_above", y=y, f=(scope.z, term))

    return state.apply("have", at_most(_at(scope, term, y), atom), supposed, first=first)


def _is_explicit(scope: Scope, term: Term) -> bool:
    return not any(scope.z in call.variables for call in calls_in(term))


def peaks(scope: Scope, term: Term) -> Iterator[tuple[Term, Term | None]]:
    """Where the term may be largest, each with what that point needs in order to have a value."""
    z = scope.z
    if not _is_explicit(scope, term) or z not in term.variables:
        return
    if z.op != "vector":
        yield from ((point, None) for point in turning_points(term, z))
        return
    entries = separate(bilinear(term.args[0] if term.op == "Abs" else term), lambda x: x.op == "inner" and z in x.args)
    square = entries.pop(make("inner", z, z), None)
    slopes = [
        c * other for entry, c in entries.items() if entry.op == "inner" for other in entry.args if other is not z
    ]
    if slopes and square:
        yield tidy(-1 / (2 * square)) * total(slopes), None
    for _, length, radius in filter(None, map(sides, conjuncts(scope.condition) if slopes else ())):
        if length in (squared := make("inner", z, z), make("sqrt", squared)):
            size = normal(make("norm", total(slopes)))
            yield (
                (make("sqrt", radius) if length is squared else radius) / size * total(slopes),
                less(ZERO, size.args[0]),
            )
            yield ZERO * total(slopes), None


def _instances(state: ProofState, scope: Scope, term: Term) -> Iterator[Term]:
    """The variables at which an explicit term could be what the goal compares it with."""
    if _is_explicit(scope, term):
        others = [part for part in shallow(state.goal) if part.op in ("real", "int", "vector")]
        yield from (x for x in dict.fromkeys(others) if sort_of(x) == sort_of(scope.z) and x not in term.variables)


def _gaps(state: ProofState) -> Iterator[Term]:
    """Terms that would give the goal, or a part of it, if they were at most 0."""
    return (bilinear(a - b) for low, high in inequalities_in(state.goal) for a, b in _peeled(low, high))


def inequalities_in(goal: Term) -> Iterator[tuple[Term, Term]]:
    """The lower and the upper side of each, with both signs for an absolute value around an extreme."""
    for op, left, right in filter(None, map(sides, goal.args)):
        for low, high in [(left, right), (right, left)] if op == "==" else [(left, right)]:
            part = next((each for each in shallow(low) if each.op == "Abs" and _has_supremum(each)), None)
            lows = [as_function(low, part, x) for x in (part.args[0], -part.args[0])] if part else [low]
            yield from ((each, high) for each in lows)


def _peeled(low: Term, high: Term) -> Iterator[tuple[Term, Term]]:
    """With each increasing function around a supremum moved to the other side."""
    match low.op if _has_supremum(low) else "", low.args:
        case "Max", parts:
            yield from (pair for part in parts for pair in _peeled(part, high))
        case "exp" | "log", [x]:
            yield from _peeled(x, make("log" if low.op == "exp" else "exp", high))
        case "sqrt", [x]:
            yield from _peeled(x, high**2)
        case "**", [x, power] if not _has_supremum(power):
            yield from _peeled(x, high ** tidy(1 / power))
        case _ if high.op == "Min":
            yield from (pair for part in high.args for pair in _peeled(low, part))
        case _ if high.op in ("exp", "log") and not high.args[1:] and _has_supremum(high) and not _has_supremum(low):
            yield from _peeled(make("log" if high.op == "exp" else "exp", low), high.args[0])
        case _:
            yield low, high


def _has_supremum(term: Term) -> bool:
    return any(atom.op in ("Sup", "MaxOver", "Maximum") for atom in atoms(term))


def _line(gap: Term, atom: Term) -> tuple[Term, Term] | None:
    """The t and x for which the gap is t*atom - x."""
    parts = separate(gap, lambda factor: atom in subterms(factor))
    return (parts[atom], tidy(-parts.get(ONE, ZERO))) if atom in parts and set(parts) <= {atom, ONE} else None


def below(state: ProofState) -> None:
    """What bounds each term bounds the supremum, and what holds of each term holds of the maximum."""
    for gap in _gaps(state):
        for atom in (atom for atom in atoms(gap) if atom.op in ("Sup", "MaxOver")):
            scope, term = opened(atom, *state.known, state.goal)
            f, line = (scope.z, term), _line(gap, atom)
            if line and not state.shows(at_most(ZERO, line[0])):
                continue
            if line and state.shows(at_most(line[0] * atom, line[1])):
                break
            if line and scope.row(state, "sup_least", FULL, f=f, t=line[0], x=line[1]):
                break
            w = unused("w", *state.focus)
            g = (w, as_function(gap, atom, w))
            if not line and atom.op == "MaxOver" and scope.row(state, "max_attained", FULL, f=f, g=g, x=ZERO):
                break


def limits(state: ProofState) -> None:
    """If a supremum were below a value that its term approaches, the term would reach halfway between them."""
    for gap in _gaps(state):
        for atom in (atom for atom in atoms(gap) if atom.op == "Sup"):
            scope, term = opened(atom, *state.focus)
            line = _line(gap, atom)
            if line and line[0].op == "num" and line[0].value < 0 and scope.z.op == "real":
                target = tidy(line[1] / line[0])
                if y := solved(term, (atom + target) / 2, scope.z):
                    _above_if(state, atom, y, less(atom, target))
    any(state.cases(condition) for condition in state.splits[:2])


def compare_suprema(state: ProofState) -> None:
    """Each against its own bound, and against the others."""
    present = state.atoms("Sup", "MaxOver", derived=False)
    pairs = [(atom, upper_bound(state, *opened(atom, *state.known, state.goal))) for atom in present]
    for atom, bound in [*pairs, *list(permutations(present, 2))[:_MOST_POINTS]]:
        scope, term = opened(atom, *state.known, state.goal)
        if bound and bound is not atom:
            scope.row(state, "sup_least", LINEAR, f=(scope.z, term), t=ONE, x=bound)
