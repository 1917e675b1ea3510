"""The order in which tactics add their facts. A scalar proof is tried after each stage."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from checker.kernel.theories.forms import closed, normal
from checker.search.limits import OutOfTime
from checker.search.theories import (
    conditioning,
    densities,
    inequalities,
    laws,
    maxima,
    sets,
    sums,
    suprema,
    telescoping,
    vectors,
)
from checker.search.theories.algebra import is_bound
from checker.search.theories.basics import (
    alternatives,
    bounds_on_roots,
    congruences,
    indicators,
    instances,
    signs,
    variable_signs,
)
from checker.search.theories.independence import generating_functions, independence
from checker.search.theories.leaves import Leaves
from checker.search.theories.linear import (
    compare,
    integrate,
    linearise,
    pointwise,
    restated,
    rewritten,
    weighted,
    with_multipliers,
)
from checker.search.theories.products import products
from checker.search.theories.scopes import closed_parts
from checker.search.theories.state import FULL, OnDemand, ProofState, Search, Tactic
from checker.terms import OUTCOME, Sequent, Term, make, show, subterms
from checker.terms.operators import SET_BINDERS

_TIDYING = (linearise, signs)
_ELEMENTS = (sets.parts_with_values, sets.elements, suprema.maximisers)
_FROM_INSTANCES = (laws.supports, sets.branches, suprema.above, conditioning.knowledge, indicators)
_LAWS = (laws.named_laws, laws.two_points, laws.equal_laws, linearise)
_EXTREMES = (maxima.single_terms, maxima.maxima, sets.nonempty, sets.single_elements, suprema.guessed_points)
_REWRITING = (
    densities.as_totals,
    sets.subsets,
    rewritten,
    linearise,
    sets.selections,
    conditioning.tower,
    laws.whole_families,
)
_TAILS = (laws.chernoff, instances, laws.bounded_variables, *_LAWS, bounds_on_roots, inequalities.markov)
_EVALUATING = (
    *(linearise, *_LAWS, suprema.guessed_points, independence, *_LAWS),
    *(laws.whole_families, integrate, linearise, sums.ranges, products),
)


def _under_laws(state: ProofState) -> None:
    """Once independence has split the means, their values are at hand."""
    if any(map(laws.is_law, subterms(*state.assumed))):
        for tactic in (*_LAWS, laws.whole_families, linearise, products):
            tactic(state)


_VALUERS = {
    "Sup": suprema.value_of_supremum,
    "MaxOver": suprema.value_of_maximum,
    "ArgMax": suprema.value_of_maximum,
    "Count": sets.value_of_size,
    "Nth": sets.value_of_element,
}
ON_DEMAND = OnDemand(_VALUERS, linearise, (instances, laws.law_of_goal))
STAGES: Sequence[Sequence[Tactic]] = (
    # The first stage is all that a PLAIN premise gets, and the first two a LINEAR one.
    (*_ELEMENTS, instances, *_FROM_INSTANCES, generating_functions, vectors.gram, signs, variable_signs),
    (congruences, densities.binomial_sums, linearise, *_LAWS, laws.by_value),
    (
        vectors.semidefinite,
        *_EXTREMES,
        instances,
        suprema.below,
        telescoping.by_parts,
        independence,
        linearise,
        _under_laws,
    ),
    (alternatives, vectors.tangents, pointwise, weighted, linearise, suprema.limits),
    (
        maxima.scaled_maxima,
        maxima.maximum_by_sum,
        inequalities.jensen_on_one_side,
        linearise,
        vectors.cauchy_schwarz,
        vectors.triangles,
    ),
    (*_REWRITING, integrate, linearise, conditioning.tower, sums.ranges, linearise, vectors.gram),
    (independence, laws.exchanges, *_LAWS, laws.whole_families, products, *_TIDYING, suprema.compare_suprema),
    (*_TAILS, maxima.soft_maxima, *_TIDYING, integrate, linearise),
    (inequalities.minkowski, *_TIDYING, integrate, linearise),
    (inequalities.hoelder, *_TIDYING),
    (vectors.around_the_average, vectors.spread, vectors.totals_of_vectors, linearise, independence),
    (sums.interchanges, rewritten, integrate, linearise),
    (vectors.gram, vectors.cauchy_schwarz),
    (telescoping.antidifferences, linearise),
    (inequalities.jensen, linearise),
    (compare, vectors.all_pairs),
    (telescoping.closed_forms, telescoping.induction, linearise),
    (with_multipliers, linearise),
    (restated, sums.empty_or_not),
)
FIRST_STAGES = 3  # these guess little, so they cost little when a step is false
FIRST_QUESTIONS = 12  # in those stages, before any search for a model
SECOND_QUESTIONS = 120  # before any search for a model by formulas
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
    try:
        proof = _root(sequent, seconds, leaves or Leaves(), STAGES[:stages], questions).prove(FULL)
    except OutOfTime:
        return None
    return proof.evidence if proof else None


def values_in(sequent: Sequent, seconds: float) -> list[Term]:
    """The hypotheses, with all that the rules say of the values of the goal's atoms."""
    state = _root(sequent, seconds, Leaves(), STAGES)
    with suppress(OutOfTime):
        for tactic in (*STAGES[0], *_EVALUATING):
            tactic(state)
    return list(state.known)


def lacking_bound(sequent: Sequent, seconds: float) -> str | None:
    """What to assume, if no proof can be found because a supremum or a sum over a set may have no value."""
    state = _root(sequent, seconds, Leaves(), STAGES)
    with suppress(OutOfTime):
        for tactic in STAGES[0]:
            tactic(state)
        for part in closed_parts([sequent.goal], *SET_BINDERS):
            needed = [x for x in subterms(normal(part)) if x.op in _VALUERS and not is_bound(x)]
            if part.variables <= sequent.goal.variables - {OUTCOME} and not all(map(state.has_value, needed)):
                return f"{show(part)} is not shown to have a value; assume finite(...) of it"
    return None


def _root(
    sequent: Sequent, seconds: float, leaves: Leaves, stages: Sequence[Sequence[Tactic]], questions: float = math.inf
) -> ProofState:
    leaves.deadline, leaves.questions = time.process_time() + seconds, questions
    known = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
    return ProofState(Search(leaves, stages, ON_DEMAND), known, make("and", *closed(sequent.goal)))
