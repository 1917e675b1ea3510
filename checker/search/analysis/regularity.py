"""What authors leave unsaid: that a function is smooth, a total converges, or limits may be exchanged."""

from collections.abc import Iterator

from checker.kernel.analysis.derivatives import solved
from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import atoms, has_value, normal
from checker.kernel.verdict import Rejected
from checker.terms import BINDERS, Term, is_scalar, make, subterms, variable
from checker.terms.analysis import MAX_ORDER, continuous, derivative_of
from checker.terms.printing import as_derivative

_LIMITS = ("Derivative", "Limit", "Integral", "Series")
_LINEAR = (*_LIMITS, "Mean")


def regularity(goal: Term) -> list[Term]:
    """Hypotheses that a proof of the goal may need, the mildest first. None of them is known to hold."""
    goal = normal(goal)
    outer = [atom for atom in atoms(goal) if atom.op in _LIMITS and not is_scalar(atom.args[0])]
    found = [each for atom in outer for each in _values(atom)]
    found += _smoothness(goal)
    found += [each for atom in outer for each in _exchange(atom)]
    return [each for each in dict.fromkeys(found) if normal(each) is not goal]


def _values(atom: Term) -> list[Term]:
    if atom.op != "Derivative":
        return [has_value(atom)]
    try:
        formula = normal(solved(atom)[0])
    except Rejected:
        return []
    return [has_value(each) for each in atoms(formula) if each.op == "Derivative"]


def _smoothness(goal: Term) -> Iterator[Term]:
    """Each function of one real number under a binder is continuous, or has derivatives up to some order."""
    x, parts = variable("x"), subterms(goal)
    inside = subterms(*(part.args[0] for part in parts if part.op in BINDERS and part.args[1].op == "real"))
    names = dict.fromkeys(part.name for part in inside if part.op == "call" and len(part.args) == 1)
    highest = max((as_derivative(part)[2] for part in parts if part.op == "Derivative"), default=0)
    further = 3 if any(part.op in ("Limit", "asymptotically") for part in parts) else 1
    for order in range(min(highest + further, MAX_ORDER) + 1):
        for function in (make("call", x, name=name) for name in names):
            yield make("forall", has_value(derivative_of(function, x, order)) if order else continuous(function, x), x)


def _exchange(atom: Term) -> Iterator[Term]:
    x = arbitrary(atom.args[1].op, atom)
    inner = at(atom, x)
    if inner.op == "Mean":
        yield make("==", atom, make("Mean", make(atom.op, inner.args[0], x, *atom.args[2:])))
    elif inner.op in _LINEAR and not any(x in each.variables for each in inner.args[2:]):
        y = arbitrary(inner.args[1].op, atom, x)
        yield make("==", atom, make(inner.op, make(atom.op, at(inner, y), x, *atom.args[2:]), y, *inner.args[2:]))
