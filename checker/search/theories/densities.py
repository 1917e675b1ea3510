"""Means and probabilities as the sums and integrals that authors write for them."""

from checker.kernel.theories.forms import atoms, normal
from checker.kernel.theories.laws import LAWS
from checker.search.theories.algebra import (
    OUTCOMES,
    as_function,
    frame_of,
    names_in,
    product,
    shallow,
    sides,
    split,
    tidy,
    unused,
)
from checker.search.theories.laws import about_law
from checker.search.theories.solving import solved
from checker.search.theories.state import LINEAR, ProofState
from checker.terms import ONE, ZERO, Term, is_random, make, subterms

_WEIGHTED = ("Sum", "Series", "Integral")


def as_totals(state: ProofState) -> None:
    """Where the goal has a mean and also a sum or an integral."""
    totals = [atom for atom in atoms(state.goal) if atom.op in _WEIGHTED]
    for body in [atom.args[0] for atom in atoms(state.goal) if atom.op == "Mean"] if totals else ():
        before = len(state.facts)
        for law in state.stated(*LAWS):
            if not names_in(law.args[0]) & names_in(*totals):
                _by_its_law(state, law, body)
        if any(each.op == "Integral" and names_in(each) & names_in(body) for each in totals):
            state.row("layer_cake", X=body)
        state.focus += [each for each in list(state.facts)[before:] if sides(each) and _has_total(each)]


def _has_total(fact: Term) -> bool:
    return any(each.op in _WEIGHTED for each in subterms(fact))


def _by_its_law(state: ProofState, law: Term, body: Term) -> None:
    x, z = law.args[0], unused("z", body, law)
    function = as_function(body, x, z)
    if is_random(function):
        return
    if body.op != "Ind" or law.op != "gaussian":
        about_law(state, law, "mean", LINEAR, g=(z, function))
        return
    for _, left, right in filter(None, map(sides, shallow(function.args[0]))):
        if (t := solved(left - right, ZERO, z)) and about_law(state, law, "upper", t=t):
            for flag in (normal(make("Ind", make(op, t, x))) for op in ("<", "<=")):
                if not state.linear("==", OUTCOMES, [(ONE, body), (-ONE, flag)]):
                    state.linear("==", OUTCOMES, [(ONE, body), (ONE, flag), (-ONE, ONE)])


def binomial_sums(state: ProofState) -> None:
    """The binomial theorem, where each factor of the terms is a power to the index or to what is left of the limit."""
    for atom in state.atoms("Sum", derived=False):
        frame = frame_of(atom, *state.focus)
        body, i, n = frame.body(atom), frame.index, frame.limits[1]
        if frame.limits[0] is not ZERO or (choices := make("binomial", n, i)) not in subterms(body):
            continue
        bases: dict[Term, list[Term]] = {i: [], tidy(n - i): []}
        for power in (each for each in shallow(body) if each.op in ("**", "exp") and i in each.variables):
            if power.op == "exp" and (slope := split(power.args[0], i).get(i)):
                bases[i].append(make("exp", slope))
            elif power.op == "**":
                bases.get(tidy(power.args[1]), []).append(power.args[0])
        x, y = map(product, bases.values())
        if i not in (x * y).variables and state.row("binomial_theorem", n=n, x=x, y=y):
            state.linear("==", frame, [(ONE, body), (-ONE, choices * x**i * y ** (n - i))], LINEAR)
