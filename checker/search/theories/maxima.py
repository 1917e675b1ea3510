"""Single terms of a sum, and the largest term."""

from checker.search.theories.algebra import as_function, frame_of, shallow, sides, unused
from checker.search.theories.basics import matches
from checker.search.theories.scope import FULL, Scope
from checker.terms import ONE, ZERO, sort_of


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
