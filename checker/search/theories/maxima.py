"""Single terms of a sum, and the largest term."""

from checker.kernel.theories.forms import atoms, normal
from checker.search.theories.algebra import as_function, frame_of, shallow, split, unused
from checker.search.theories.basics import matches
from checker.search.theories.scopes import opened
from checker.search.theories.state import FULL, ProofState
from checker.search.theories.suprema import inequalities_in
from checker.terms import ONE, ZERO, equal, sort_of


def single_terms(state: ProofState) -> None:
    """A term that is also in the goal is at most the maximum, and at most a sum of non-negative terms."""
    for atom in state.parts("Sum", "Maximum"):
        frame = frame_of(atom, *state.focus)
        places = [*matches(atom, state.parts("call", "vector_call")), *(x for x in state.indices if x.op == "int")]
        for k in list(dict.fromkeys(places))[:3] if sort_of(atom) == "number" else ():
            name = "one_term" if atom.op == "Sum" else "maximum_above"
            state.over(name, frame, f=(frame.index, frame.body(atom)), k=k)


def maxima(state: ProofState) -> None:
    """What holds of every term holds of the largest."""
    for low, high in inequalities_in(state.goal):
        for atom in dict.fromkeys(each for each in shallow(low - high) if each.op == "Maximum"):
            frame, z = frame_of(atom, *state.focus), unused("z", *state.focus)
            slope = split(gap := as_function(low - high, atom, z), z).get(z)
            is_falling = slope is not None and slope.op == "num" and slope.value < 0
            if is_falling and any(each.op == "Maximum" for each in atoms(gap)):
                continue
            if state.over("maximum_attained", frame, FULL, f=(frame.index, frame.body(atom)), g=(z, gap), x=ZERO):
                break


def scaled_maxima(state: ProofState) -> None:
    """A factor that is not negative comes out of a maximum."""
    for atom in (each for each in atoms(state.goal) if each.op == "Maximum" and not state.parent):
        frame = frame_of(atom, *state.focus)
        parts = split(frame.body(atom), frame.index)
        for part, factor in ((part, c) for part, c in parts.items() if len(parts) == 1 and c.op != "num"):
            plain = factor * normal(frame.total(part, "Maximum"))
            if state.apply("have", equal(atom, plain), level=FULL):
                state.apply("have", as_function(state.goal, atom, plain), level=FULL)


def maximum_by_sum(state: ProofState) -> None:
    """The same as `soft_maxima`, and sooner, where the goal itself has the sum."""
    if any(atom.op == "Sum" for atom in atoms(state.goal)):
        soft_maxima(state)


def soft_maxima(state: ProofState) -> None:
    """A non-negative function of the largest term is at most its sum over all terms: the union bound, for one."""
    for mean in state.atoms("Mean", derived=False):
        for atom in {part: None for part in shallow(mean.args[0]) if part.op in ("Maximum", "MaxOver")}:
            if atom.op == "MaxOver":
                scope, term = opened(atom, mean)
                everyone = scope.bind("SumOver", as_function(mean.args[0], atom, term))
            else:
                frame = frame_of(atom, mean)
                everyone = frame.total(as_function(mean.args[0], atom, frame.body(atom)))
            state.linear("<=", frame_of(mean), [(ONE, mean.args[0]), (-ONE, everyone)], FULL)
