"""The order in which tactics add their facts. A scalar proof is tried after each stage."""

import math
import time
from collections.abc import Mapping, Sequence
from typing import Any

from checker.kernel.theories.forms import closed
from checker.search.limits import OutOfTime
from checker.search.theories import inequalities, maxima, sums, telescoping, vectors
from checker.search.theories.basics import (
    alternatives,
    bounds_on_roots,
    congruences,
    indicators,
    instances,
    signs,
    variable_signs,
)
from checker.search.theories.independence import independence
from checker.search.theories.leaves import Leaves
from checker.search.theories.linear import compare, integrate, linearise, pointwise, with_multipliers
from checker.search.theories.products import products
from checker.search.theories.state import FULL, ProofState, Search, Tactic
from checker.terms import Sequent, make

_TIDYING = (linearise, signs)
STAGES: Sequence[Sequence[Tactic]] = (
    (instances, indicators, vectors.gram, signs, variable_signs),  # all that a PLAIN premise gets
    (congruences, linearise),  # and a LINEAR one
    (vectors.semidefinite, maxima.single_terms, maxima.maxima),
    (alternatives, pointwise, linearise),
    (vectors.cauchy_schwarz, vectors.triangles),
    (integrate, linearise, sums.ranges, linearise, vectors.gram),
    (independence, products, *_TIDYING),
    (bounds_on_roots, inequalities.markov, maxima.soft_maxima, *_TIDYING, integrate, linearise),
    (inequalities.minkowski, *_TIDYING, integrate, linearise),
    (inequalities.hoelder, *_TIDYING),
    (vectors.around_the_average, vectors.spread, vectors.totals_of_vectors, linearise, independence),
    (vectors.gram, vectors.cauchy_schwarz),
    (telescoping.antidifferences, linearise),
    (inequalities.jensen, linearise),
    (compare, vectors.all_pairs),
    (telescoping.closed_forms, telescoping.induction, linearise),
    (with_multipliers, linearise),
    (sums.empty_or_not,),
)
FIRST_STAGES = 3  # these guess little, so they cost little when a step is false
FIRST_QUESTIONS = 12  # in those stages, before any search for a model
ROUNDS = (9, len(STAGES))  # how far to go with few hypotheses, before trying as far with all


def find_proof(
    sequent: Sequent,
    seconds: float,
    *,
    stages: int = len(STAGES),
    leaves: Leaves | None = None,
    questions: float = math.inf,
) -> Mapping[str, Any] | None:
    """Attempts that share their `leaves` settle each scalar obligation once."""
    leaves = leaves or Leaves()
    leaves.deadline, leaves.questions = time.process_time() + seconds, questions
    search = Search(leaves, STAGES[:stages])
    known = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
    try:
        proof = ProofState(search, known, make("and", *closed(sequent.goal))).prove(FULL)
    except OutOfTime:
        return None
    return proof.evidence if proof else None
