"""Inner products. The kernel multiplies them out; what is left to say is that the Gram matrix is that of vectors."""

from itertools import combinations

from checker.kernel.theories.forms import bilinear, combination, normal
from checker.search.theories.algebra import (
    TOTALS,
    Frame,
    bases_of,
    frame_of,
    separate,
    shallow,
    sides,
    split,
    tidy,
    total,
    unused,
)
from checker.search.theories.basics import bodies_at
from checker.search.theories.state import ProofState
from checker.terms import ONE, ZERO, Term, at_most, make, sort_of, subterms, symbol

_MOST_BASES = 7
_MOST_PAIRS = 10


def _equations(state: ProofState) -> list[Term]:
    return [each for each in state.focus if each.op == "==" and "vector" in map(sort_of, each.args)]


def _squared(state: ProofState) -> list[Term]:
    return [inner.args[0] for inner in state.parts("inner") if inner.args[0] is inner.args[1]]


def gram(state: ProofState) -> None:
    """Squares are not negative, and equal vectors have equal products with every other."""
    inners = state.parts("inner")
    for inner in [*inners, *(part for each in list(state.facts) for part in shallow(each) if part.op == "inner")]:
        if inner.args[0] is inner.args[1] and state.first_time("square", inner):
            state.row("square", u=inner.args[0])
    compared = [side for each in state.parts("==", "!=") for side in each.args if sort_of(side) == "vector"]
    bases = bases_of(*(arg for inner in inners for arg in inner.args), *compared)[:_MOST_BASES]
    for equation in _equations(state):
        u, v = sorted(equation.args, key=lambda side: side is ZERO)
        z = symbol(unused("z", equation, *bases).name, vector=True)
        for base in [each for each in bases if state.first_time("equal", equation, each)]:
            state.row("vector_congruence", u=u, v=ZERO * u if v is ZERO else v, f=(z, make("inner", z, base)))


def spread(state: ProofState) -> None:
    """Inner products within a sum or an expectation, multiplied out."""
    for atom in state.totals():
        frame = frame_of(atom)
        if sort_of(atom) == "number" and tidy(parts := bilinear(body := frame.body(atom))) is not tidy(body):
            state.linear("==", frame, [(-ONE, body), *((c, part) for part, c in split(parts, frame.index).items())])


def totals_of_vectors(state: ProofState) -> None:
    """A sum or an expectation moves out of an inner product."""
    while new := [atom for atom in state.atoms("inner") if state.first_time("out", atom)]:
        for atom in new:
            for whole, other in (atom.args, atom.args[::-1]):
                if whole.op in TOTALS:
                    frame = frame_of(whole, other)
                    if _moved_out(state, frame, frame.body(whole), other):
                        state.rewrites[atom] = normal(frame.total(make("inner", frame.body(whole), other)))
    for atom in state.totals():  # inner products move into totals, to meet hypotheses such as E[U] == 0
        frame = frame_of(atom)
        body = frame.body(atom)
        for part, other in (body.args, body.args[::-1]) if body.op == "inner" else ():
            if frame.index not in other.variables and _moved_out(state, frame, part, other):
                state.focus.append(at_most(ZERO, normal(make("inner", frame.total(part), other))))


def _moved_out(state: ProofState, frame: Frame, part: Term, other: Term) -> bool:
    if frame.limits:
        return state.over("inner_of_sum", frame, w=(frame.index, part), v=other)
    if frame.given:
        return state.row("inner_of_given", U=part, V=other, Z=frame.given)
    return state.row("inner_of_mean", U=part, v=other)


def tangents(state: ProofState) -> None:
    """Jensen's inequality for an unknown function: a hypothesis about two points, at each term and at their mean."""
    for atom in state.numeric_totals(derived=False):
        frame = frame_of(atom, *state.known)
        body = frame.body(atom)
        own = [call for call in shallow(body) if call.op == "call" and frame.index in call.variables]
        means = [call for call in state.atoms("call", derived=False) if own and call.name == own[0].name]
        for statement in [each for each in state.stated("forall") if means and not each.args[2:]]:
            for each in map(normal, bodies_at(statement, [own[0], means[0]])):
                relation = sides(each) if {own[0], means[0]} <= set(subterms(each)) else None
                if relation and state.linear("<=", frame, [(ONE, relation[1]), (-ONE, relation[2])]):
                    spread(state)
                    state.search.on_demand.linearise(state)
                    totals_of_vectors(state)


def around_the_average(state: ProofState) -> None:
    """The squared distances from the average sum to at least 0, which bounds the square of a sum."""
    for atom in state.atoms("inner", derived=False):
        if atom.args[0] is atom.args[1] and atom.args[0].op == "Sum":
            frame = frame_of(atom.args[0])
            if frame.count is not ZERO:
                gap = frame.body(atom.args[0]) - atom.args[0] / frame.count
                state.linear("<=", frame, [(-ONE, make("inner", gap, gap))])


def semidefinite(state: ProofState) -> None:
    """Complete the squares of a goal that is linear in inner products."""
    for _, left, right in filter(None, map(sides, state.goal.args)):
        entries = separate(bilinear(right - left), lambda factor: factor.op == "inner")
        form: dict[tuple[Term, Term], Term] = {}
        for entry, c in entries.items():
            if entry.op == "inner":
                u, v = entry.args
                form[u, v] = form[v, u] = c if u is v else tidy(c / 2)
        bases = list(dict.fromkeys(u for u, _ in form))[:_MOST_BASES]
        while pivot := next((u for u in bases if form.get((u, u), ZERO) is not ZERO), None):
            state.row("square", u=total(form[pivot, v] * v for v in bases if form.get((pivot, v), ZERO) is not ZERO))
            bases.remove(pivot)
            old = {(u, v): form.get((u, v), ZERO) for u in (pivot, *bases) for v in (pivot, *bases)}
            form = {
                (u, v): tidy(old[pivot, pivot] * old[u, v] - old[pivot, u] * old[pivot, v])
                for u in bases
                for v in bases
            }


def cauchy_schwarz(state: ProofState) -> None:
    inners = state.parts("inner")
    for u, v in [inner.args for inner in inners if inner.args[0] is not inner.args[1]][:_MOST_PAIRS]:
        state.row("cauchy_schwarz", u=u, v=v)


def triangles(state: ProofState) -> None:
    lengths = [
        x.args[0].args[0] for x in state.parts("sqrt") if x.args[0].op == "inner" and len(set(x.args[0].args)) == 1
    ]
    for u in _squared(state):
        for _, base in combination(u) if len(combination(u)) == 1 else ():
            if base.op == "Sum":
                frame = frame_of(base)
                state.over("norm_of_sum", frame, w=(frame.index, frame.body(base)))
            elif base.op == "Mean":
                state.row("norm_of_mean", U=base.args[0])
    for u, v in list(combinations(lengths, 2))[:_MOST_PAIRS]:
        for a, b in ((u, v), (u, -v)):
            if any(tidy(bilinear(make("inner", a + b, a + b) - make("inner", w, w))) is ZERO for w in lengths):
                state.row("triangle", u=a, v=b)


def all_pairs(state: ProofState) -> None:
    for u, v in list(combinations(_squared(state), 2))[:_MOST_PAIRS]:
        state.row("cauchy_schwarz", u=u, v=v)
