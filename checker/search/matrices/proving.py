"""The order in which the tactics of matrices add their facts, before those of calculus and of sums."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from checker.kernel.matrices.rules import RULES
from checker.kernel.theories.forms import closed
from checker.search.analysis import proving as analysis
from checker.search.analysis.state import Calculation
from checker.search.limits import OutOfTime
from checker.search.matrices import bounds, equations
from checker.search.theories.leaves import Leaves
from checker.search.theories.state import FULL, Tactic
from checker.terms import Sequent, make

_TRACES = (equations.traces, equations.within_totals)
_OWN: Sequence[Sequence[Callable[[Calculation], object]]] = (
    (equations.hypotheses, equations.inverses_and_roots, equations.show_equations, *_TRACES),
    (
        equations.both_ways,
        equations.instances,
        equations.completed_traces,
        bounds.determinants,
        bounds.ranks,
        bounds.squares,
        *_TRACES,
    ),
    (bounds.eigenvalues, bounds.squares, bounds.products_of_definite, bounds.least_eigenvalues, *_TRACES),
    (bounds.operator_norms, bounds.eigenvalues, *_TRACES),
    (bounds.cauchy_schwarz, *_TRACES),
)
STAGES = [(*cast("Sequence[Tactic]", _OWN[k] if _OWN[k:] else ()), *stage) for k, stage in enumerate(analysis.STAGES)]
FIRST_STAGES = len(_OWN)


class MatrixCalculation(Calculation):
    rules = RULES


def start(sequent: Sequent, seconds: float, leaves: Leaves, stages: int = len(STAGES)) -> Calculation:
    """Of a step whose matrices have their shapes."""
    leaves.deadline, methods = time.process_time() + seconds, analysis.methods(leaves)
    methods = replace(
        methods,
        stages=STAGES[:stages],
        all_stages=STAGES,
        evaluating={**methods.evaluating, "trace": equations.evaluate_trace},
        valuing={**methods.valuing, **dict.fromkeys(("MatrixGradient", "Hessian"), equations.value_gradient)},
    )
    known = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
    return MatrixCalculation(methods, known, make("and", *closed(sequent.goal)))


def find_proof(sequent: Sequent, seconds: float, leaves: Leaves, stages: int = len(STAGES)) -> Mapping[str, Any] | None:
    try:
        proof = start(sequent, seconds, leaves, stages).prove(FULL)
    except OutOfTime:
        return None
    return proof.evidence if proof else None
