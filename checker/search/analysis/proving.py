"""The order in which the tactics of calculus, and then those of sums and expectations, add their facts."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

from checker.kernel.analysis.rules import arbitrary
from checker.kernel.theories.forms import atoms, closed
from checker.search.analysis import (
    derivatives,
    divergence,
    integrals,
    limits,
    numerics,
    orders,
    relating,
    series,
)
from checker.search.analysis.hypotheses import instances_for
from checker.search.analysis.state import Calculation, Methods
from checker.search.analysis.symbolic import Algebra
from checker.search.limits import OutOfTime
from checker.search.theories import densities, laws
from checker.search.theories import proving as theories
from checker.search.theories.leaves import Leaves
from checker.search.theories.state import FULL, Tactic
from checker.terms import RELATIONS, Term, equal, is_scalar, make, rebuild
from checker.terms.analysis import has_analysis


def _goal_values(state: Calculation) -> None:
    for atom in atoms(state.goal):
        if has_analysis(atom) or (atom.op == "Sum" and is_scalar(atom.args[0]) and (state.busy or not atom.variables)):
            state.focus += instances_for(state, atom)
            state.focus.append(make("==", *[state.worked_out(atom)] * 2))


def _other_values(state: Calculation) -> None:
    for atom in (each for term in list(state.focus) for each in atoms(term) if has_analysis(each)):
        state.focus += [each for each in instances_for(state, atom) if each not in state.focus]
        state.worked_out(atom)


def _plain_goal(state: Calculation) -> None:
    """The scalar search does better with the values in place than with equations for them."""
    for goal in state.goal.args if state.parent is None else ():
        if (plain := state.worked_out(goal)) is not goal and is_scalar(plain):
            x = arbitrary("real", plain)
            tidy = rebuild(plain, map(Algebra(x).simplified, plain.args)) if plain.op in RELATIONS else plain
            if state.apply("have", tidy, level=FULL) and tidy is not plain:
                state.have(make("and", *map(equal, tidy.args, plain.args)))


_OWN: Sequence[Sequence[Callable[[Calculation], object]]] = (
    (laws.supports, _goal_values, derivatives.gamma_laws),
    (_other_values, derivatives.gamma_laws, derivatives.equal_arguments, numerics.numerical_bounds),
    (_plain_goal, divergence.divergences, relating.sums_and_integrals),
    (densities.as_totals, _other_values, relating.termwise),
    (relating.relate_totals, derivatives.gamma_laws, derivatives.equal_arguments),
    (relating.cauchy_schwarz, relating.mean_values),
)
STAGES = [(*cast("Sequence[Tactic]", _OWN[k] if _OWN[k:] else ()), *stage) for k, stage in enumerate(theories.STAGES)]
FIRST_STAGES = 5


def methods(leaves: Leaves, stages: int = len(STAGES)) -> Methods:
    return Methods(
        leaves,
        STAGES[:stages],
        theories.ON_DEMAND,
        STAGES,
        evaluating={
            "Derivative": derivatives.evaluate_derivative,
            "Limit": limits.evaluate_limit,
            "Integral": integrals.evaluate_integral,
            "Series": series.evaluate_series,
            "Sum": series.evaluate_sum,
        },
        valuing={
            "Derivative": derivatives.value_derivative,
            "Limit": lambda state, limit: False,
            "Integral": relating.value_total,
            "Series": relating.value_total,
        },
        stating={
            "eventually": limits.show_eventually,
            "bounded": limits.show_bounded,
            "asymptotically": orders.show_asymptotically,
        },
    )


def start(
    hypotheses: Iterable[Term], goal: Term, seconds: float, leaves: Leaves, stages: int = len(STAGES)
) -> Calculation:
    leaves.deadline = time.process_time() + seconds
    known = [each for hypothesis in hypotheses for each in closed(hypothesis)]
    return Calculation(methods(leaves, stages), known, make("and", *closed(goal)))


def find_proof(
    hypotheses: Iterable[Term], goal: Term, seconds: float, leaves: Leaves, stages: int = len(STAGES)
) -> Mapping[str, Any] | None:
    try:
        proof = start(hypotheses, goal, seconds, leaves, stages).prove(FULL)
    except OutOfTime:
        return None
    return proof.evidence if proof else None
