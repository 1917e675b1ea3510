"""Products over a range, compared factor by factor."""

from itertools import permutations

from checker.kernel.theories.forms import statements
from checker.search.theories.algebra import Frame, calls_in, frame_of, sides, total
from checker.search.theories.basics import matches
from checker.search.theories.linear import linear_in
from checker.search.theories.state import LINEAR, ProofState
from checker.terms import Term, make, substitute

_MOST_PAIRS = 30


def products(state: ProofState) -> None:
    """Products factor by factor: against the bounds of hypotheses, against each other, and in closed form."""
    for atom in state.atoms("Product"):
        frame = frame_of(atom, *state.known)
        body = frame.body(atom)
        for statement in state.stated("forall"):
            for value in list(dict.fromkeys(matches(statement, calls_in(body))))[:1]:
                for each in statements(substitute(statement.args[0], {statement.args[1]: value})):
                    if (relation := sides(each.args[-1] if each.op == "or" else each)) and body in relation[1:]:
                        _factorwise(state, "product_monotone", frame, *relation[1:])
    written = state.atoms("Product", derived=False)
    for one, other in list(permutations(state.atoms("Product"), 2))[:_MOST_PAIRS]:
        frame = frame_of(one, other)
        if one.args[2:] == other.args[2:] and (one in written or other in written):
            f, g = frame.body(one), frame.body(other)
            if not any(_factorwise(state, name, frame, f, g) for name in ("product_equal", "product_monotone")):
                for third in (each for each in written if each not in (one, other) and each.args[2:] == frame.limits):
                    _factorwise(state, "product_times", frame, f, g, frame.body(third))
    for atom in state.atoms("Product"):
        frame = frame_of(atom, *state.focus)
        _in_closed_form(state, frame, frame.body(atom))


def _factorwise(state: ProofState, name: str, frame: Frame, *bodies: Term) -> bool:
    return state.over(name, frame, LINEAR, **{f: (frame.index, body) for f, body in zip("fgh", bodies, strict=False)})


def _in_closed_form(state: ProofState, frame: Frame, body: Term) -> None:
    if frame.index not in body.variables:
        state.over("product_constant", frame, x=body)
    if body.op == "/" and _factorwise(state, "product_telescope", frame, body.args[1]):
        ratio = substitute(body.args[1], {frame.index: frame.index + 1}) / body.args[1]
        _factorwise(state, "product_equal", frame, body, ratio)
    if body.op == "exp" or any(map(frame.holds, state.totals(derived=False))):
        _factorwise(state, "product_exp", frame, body, body.args[0] if body.op == "exp" else make("log", body))
    for bound in state.parts("exp") if body.op != "exp" else ():
        if found := linear_in(bound.args[0], frame):
            exponent = total(c * part for c, part in found[0])
            if _factorwise(state, "product_monotone", frame, body, make("exp", exponent)):
                _factorwise(state, "product_exp", frame, make("exp", exponent), exponent)
    _factorwise(state, "product_monotone", frame, body, body)  # for its sign
