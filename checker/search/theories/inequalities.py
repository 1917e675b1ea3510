"""The named inequalities: Markov, Jensen, Hölder and Minkowski."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations

from checker.kernel.meaning import core
from checker.kernel.scalar.calculus import derivative
from checker.kernel.theories.forms import atoms, normal
from checker.kernel.verdict import Rejected
from checker.search.theories.algebra import (
    OUTCOMES,
    TOTALS,
    Frame,
    as_function,
    factors_of,
    frame_of,
    product,
    shallow,
    sides,
    split,
    tidy,
    unused,
)
from checker.search.theories.conditioning import is_known
from checker.search.theories.linear import at_each, frames_in, linear_in, restatements
from checker.search.theories.state import FULL, LINEAR, ProofState
from checker.terms import ONE, OUTCOME, ZERO, Term, at_most, equal, is_random, less, make, num, sort_of, substitute

_HALF = num(Fraction(1, 2))
_MOST_TRIED = 12


def markov(state: ProofState) -> None:
    """If h >= 0 is at least c on an event, then c times its probability is at most E[h]. Chebyshev and Chernoff too."""
    means = [atom for atom in state.numeric_totals(derived=False) if atom.op != "Sum"]
    for chance in means:
        frame, event = frame_of(chance), chance.args[0]
        if event.op != "Ind" or not (relation := sides(event.args[0])):
            continue

        def is_fixed(term: Term, given: Term | None = frame.given) -> bool:
            return not is_random(term) or (given is not None and is_known(state, term, given))

        _, left, right = relation
        x, threshold = (right, left) if is_fixed(left) else (left, right)
        if not is_fixed(threshold):
            x, threshold = right - left, ZERO
        others = [atom.args[0] for atom in means if frame.holds(atom) and atom.args[0].op != "Ind"]
        for h in dict.fromkeys([*others, *([x] if x.op not in ("call", "Abs") else [])]):
            c = next(filter(is_fixed, _at_threshold(h, x, threshold)), None)
            if c is not None and state.linear("<=", frame, [(c, event), (-ONE, h)]):
                _where_mean_vanishes(state, frame, event, h, c, threshold)
            elif c is not None:
                state.linear("<=", frame, [(c, ONE), (-c, event), (-ONE, h)])


def _at_threshold(h: Term, x: Term, threshold: Term) -> Iterator[Term]:
    yield as_function(h, x, threshold)
    if x.op == "Abs":
        yield from _at_threshold(h, x.args[0], threshold)
    parts = split(x, OUTCOME)
    for part in parts if len(parts.keys() - {ONE}) == 1 else ():
        if part is not ONE and part is not x:
            yield as_function(h, part, tidy((threshold - parts.get(ONE, ZERO)) / parts[part]))


def _where_mean_vanishes(state: ProofState, frame: Frame, event: Term, h: Term, c: Term, threshold: Term) -> None:
    """At a threshold of 0 the inequality says nothing, but a mean of 0 still leaves no room above it."""

    if frame.given:
        if not state.shows(less(ZERO, c)) and state.row("null_event_given", X=h, Z=frame.given):
            state.linear("<=", frame, [(ONE, event), (-ONE, make("Ind", less(ZERO, h)))])
        return

    def first(inner: ProofState) -> None:
        if inner.row("null_event", X=h):
            inner.linear("<=", OUTCOMES, [(ONE, event), (-ONE, make("Ind", less(ZERO, h)))])

    vanishes = at_most(make("Mean", event), ZERO), at_most(make("Mean", h), ZERO)
    if not state.shows(less(ZERO, c)) and state.apply("have", *vanishes, first=first) and h.op == "**":
        state.cases(less(ZERO, threshold))


def jensen(state: ProofState) -> None:
    """A convex function lies above its tangent at the mean, and a concave one below."""
    for outer, inner in list(permutations(state.numeric_totals(derived=False), 2))[: 2 * _MOST_TRIED]:
        frame, z = frame_of(outer, inner), unused("z", outer, inner)
        if not frame.holds(inner):
            continue
        h, g = frame.body(outer), frame.body(inner)
        shared = [each for each in factors_of(g) if each in factors_of(h)]
        written = [each for each in g.args if g.op == h.op == "*" and each in h.args]  # as in p*(1/p), which cancels
        for weight in dict.fromkeys([ONE, product(shared), *written]):
            x = g if weight is ONE else tidy(g / weight)
            function = as_function(h if weight is ONE else tidy(h / weight), x, z)
            if frame.index in function.variables or not _is_smooth(function, z):
                continue
            mass = normal(frame.total(weight))
            mean = (
                inner
                if mass is ONE or state.shows(equal(mass, ONE))
                else inner / (frame.count if weight is ONE else mass)
            )
            value, slope = (substitute(each, {z: mean}) for each in (function, derivative(core(function), z)))
            for sign in (ONE, -ONE):
                tangent = [(sign * (value - slope * mean), weight), (sign * slope, g)]
                if state.linear("<=", frame, [*tangent, (-sign, h)], LINEAR):
                    break


def jensen_on_one_side(state: ProofState) -> None:
    """Where one side is a function of a mean and the other is a mean, the function moves inside."""
    for op, left, right in (each for goal in state.goal.args for each in restatements(goal) if each[0] == "<="):
        for own, other, sign in ((left, right, ONE), (right, left, -ONE)):
            totals = [atom for atom in atoms(own) if atom.op in TOTALS]
            if len(totals) != 1 or totals[0].op == "Sum" or sort_of(totals[0]) != "number":
                continue
            mean, frame, z = totals[0], frame_of(totals[0]), unused("z", left, right)
            function, found = as_function(own, mean, z), linear_in(other, frame)
            if (
                not found
                or frames_in(found[1])
                or any(each.args for each in atoms(function))
                or not _is_smooth(function, z)
            ):
                continue
            value, slope = (substitute(each, {z: mean}) for each in (function, derivative(core(function), z)))
            inside = substitute(function, {z: mean.args[0]})
            tangent = [(sign * (value - slope * mean), ONE), (sign * slope, mean.args[0]), (-sign, inside)]
            if state.linear("<=", frame, tangent, LINEAR):
                at_each(state, op, sign * (normal(frame.total(inside)) - other))
                return


def _is_smooth(function: Term, z: Term) -> bool:
    try:
        return z in derivative(core(function), z).variables
    except Rejected:
        return False


def _exponents(state: ProofState) -> dict[Term, list[Term]]:
    """The powers to which each total is raised, where it stands in a product under a power."""
    found: dict[Term, list[Term]] = {atom: [] for atom in state.numeric_totals(derived=False)}

    def visit(term: Term, exponent: Term) -> None:
        if term in found and exponent not in found[term]:
            found[term].append(exponent)
        elif term.op in ("**", "sqrt"):
            visit(term.args[0], tidy(exponent * (term.args[1] if term.op == "**" else _HALF)))
        elif term.op not in TOTALS:
            for arg in term.args:
                visit(arg, exponent if term.op in ("*", "/", "Abs") else ONE)

    for term in state.focus:
        visit(term, ONE)
    return found


def hoelder(state: ProofState) -> None:
    """Cauchy-Schwarz and the order of norms are cases of it."""
    exponents = _exponents(state)
    tried = 0
    for whole, first in permutations(exponents, 2):
        frame = frame_of(whole, first, *exponents)
        if not frame.holds(first) or whole not in atoms(state.goal):
            continue
        h, f = frame.body(whole), frame.body(first)
        ratios = [tidy(a / b) for a in exponents[first] for b in exponents[whole]]
        ratios += [_HALF] if f.op == "**" and f.args[1] is num(2) else []
        others = [frame.body(x) for x in exponents if frame.holds(x) and x not in (whole, first)]
        for t in dict.fromkeys(ratios):
            if t is ONE or not state.shows(make("and", at_most(ZERO, t), at_most(t, ONE))):
                continue
            for g in [*others, ONE]:
                tried += 1
                if tried <= _MOST_TRIED and _hoelder(state, frame, t, f, g, h) and t is _HALF:
                    _hoelder(state, frame, t, f, g, -h)


def _hoelder(state: ProofState, frame: Frame, t: Term, f: Term, g: Term, h: Term) -> bool:
    if frame.given:
        return state.row("hoelder_given", t=t, X=f, Y=g, W=h, Z=frame.given)
    if not frame.limits:
        return state.row("hoelder_mean", t=t, X=f, Y=g, Z=h)
    return state.over("hoelder_sum", frame, t=t, f=(frame.index, f), g=(frame.index, g), h=(frame.index, h))


def _as_norm(term: Term) -> tuple[Term, Term, Term] | None:
    """The total, what it is the norm of, and the exponent."""
    if term.op not in ("**", "sqrt") or term.args[0].op not in TOTALS:
        return None
    body = frame_of(term.args[0]).body(term.args[0])
    if body.op != "**":
        return None
    x, p = body.args
    root = _HALF if term.op == "sqrt" else term.args[1]
    return (term.args[0], x.args[0] if x.op == "Abs" else x, p) if tidy(root * p) is ONE else None


def minkowski(state: ProofState) -> None:
    norms = list(filter(None, map(_as_norm, state.parts("**", "sqrt"))))
    for atom in state.atoms("Sum", derived=False):  # a sum of norms bounds the norm of the sum
        frame = frame_of(atom)
        if (norm := _as_norm(frame.body(atom))) and norm[0].op == "Mean":
            _of_family(state, frame, *norm[1:])
            norms.append((make("Mean", ONE), normal(frame.total(norm[1])), norm[2]))
    for statement in state.stated("forall"):  # and so does a bound on each
        for part in shallow(statement.args[0]) if statement.args[2:] else ():
            if (norm := _as_norm(part)) and norm[0].op == "Mean" and statement.args[1] in part.variables:
                frame = frame_of(statement)
                x = substitute(norm[1], {statement.args[1]: frame.index})
                _of_family(state, frame, x, norm[2])
                norms.append((make("Mean", ONE), normal(frame.total(x)), norm[2]))
    for atom, x, p in norms:
        if atom in atoms(state.goal):
            frame = frame_of(atom)
            pool = [y for other, y, q in norms if q is p and frame.holds(other) and y is not x]
            for one, other in list(combinations(dict.fromkeys(pool), 2))[:_MOST_TRIED]:
                _triangle(state, frame, p, x, one, other)
            for one in pool if not frame.limits else ():
                state.linear("<=", frame, [(ONE, frame.body(atom)), (-ONE, make("Abs", one) ** p)], FULL)
            _by_pieces(state, frame, p, x)
    _relate_spellings(state, [atom for atom, _, _ in norms if atom.args[0] is not ONE])


def _of_family(state: ProofState, frame: Frame, x: Term, p: Term) -> None:
    if OUTCOME not in make("and", *frame.limits).variables:
        state.over("minkowski_family", frame, X=(frame.index, x), p=p)


def _triangle(state: ProofState, frame: Frame, p: Term, whole: Term, one: Term, other: Term) -> bool:
    if not frame.limits:
        return state.row("minkowski_mean", FULL, p=p, Z=whole, X=one, Y=other)
    i = frame.index
    return state.over("minkowski_sum", frame, p=p, h=(i, whole), f=(i, one), g=(i, other))


def _by_pieces(state: ProofState, frame: Frame, p: Term, x: Term) -> None:
    if x.op in ("+", "-") and _triangle(state, frame, p, x, *x.args):
        for piece in x.args:
            _by_pieces(state, frame, p, piece)
    elif x.op == "Sum" and not frame.limits:
        inner = frame_of(x)
        _of_family(state, inner, inner.body(x), p)


def _relate_spellings(state: ProofState, totals: list[Term]) -> None:
    """The rows say Abs(x)**p where an author may say x**p."""
    for atom in totals:
        frame = frame_of(atom)
        x, p = frame.body(atom).args
        if x.op != "Abs":
            state.linear("==", frame, [(ONE, x**p), (-ONE, make("Abs", x) ** p)])
