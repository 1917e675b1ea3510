"""Small models: the kernel writes a step out at small sizes, and the scalar search looks for a point."""

import time
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any

from checker.kernel.judge import judge
from checker.kernel.theories.forms import closed
from checker.kernel.theories.models import Bindings, Expansion, Shape
from checker.kernel.verdict import Evidence, Rejected
from checker.kernel.witness import outcome_at
from checker.search.outcome import Decided
from checker.search.refute import find_admitted, find_witness
from checker.terms import (
    BINDERS,
    OUTCOME,
    TRUE,
    IllSorted,
    Sequent,
    Term,
    conjuncts,
    is_structured,
    num,
    parse,
    show,
    sort_of,
    substitute,
    subterms,
    variables_of,
)

_SIZES = (1, 2, 3, 0, 4, 5, 8, -1)
_ROOMY_SIZES = (3, 2, 4, 1)
_MOST_SIZES = 8
_MOST_VARIABLES = 40


def find_model(sequent: Sequent, seconds: float, thorough: bool) -> Decided | None:
    """A model in which the goal fails."""
    deadline = time.process_time() + seconds
    for trial in _trials(sequent, thorough):
        if (left := deadline - time.process_time()) <= 0:
            break
        found = find_witness(trial.question, left / 3 if thorough else left, thorough)
        if isinstance(found, Decided):
            evidence = trial.evidence(found.evidence["witness"])
            try:
                return Decided(judge(sequent, evidence), evidence)
            except Rejected:  # the point needs a proof, or the members are not independent after all
                continue
    return None


def is_refutable(hypotheses: Sequence[Term], goal: Term, seconds: float) -> bool | None:
    """A quick look, which may miss a model. None if there is no looking."""
    deadline, answer = time.process_time() + seconds, None
    for trial in islice(_trials(Sequent(variables_of(goal, *hypotheses), tuple(hypotheses), goal), False), 5):
        if (left := deadline - time.process_time()) <= 0:
            return None
        if answer := isinstance(find_witness(trial.question, left, False, simplest=False), Decided):
            break
    return answer


def essentials(sequent: Sequent, seconds: float) -> Sequent:
    """Without the hypotheses that small models show no need of. A step often carries all those of its theorem."""
    deadline = time.process_time() + seconds
    kept = list(sequent.hypotheses)
    costly = [each for each in kept if not all(part.size <= 5 and is_scalar(part) for part in conjuncts(each))]
    for dropped in [costly, *([each] for each in sorted(costly, key=lambda x: -x.size))] if costly[1:] else ():
        fewer = [each for each in kept if each not in dropped]
        if fewer != kept and is_refutable(fewer, sequent.goal, deadline - time.process_time()) is False:
            kept = fewer
    return Sequent(sequent.variables, tuple(kept), sequent.goal)


def is_scalar(term: Term) -> bool:
    return not is_structured(Sequent((), (), term))


def find_admitted_model(sequent: Sequent, seconds: float) -> Evidence | None:
    deadline = time.process_time() + seconds
    for trial in _trials(Sequent(sequent.variables, sequent.hypotheses, TRUE), False):
        if (left := deadline - time.process_time()) <= 0:
            break
        if (point := find_admitted(trial.question, left)) is not None:
            evidence = trial.evidence(point)
            exact = {x: parse(evidence["witness"][x.name]) for x in trial.whole.variables}
            if outcome_at(trial.whole, exact) == "holds":
                return evidence
    return None


class Trial:
    """One shape. The search gets fixed weights, and independence by construction instead of as equations."""

    def __init__(self, sequent: Sequent, shape: Shape, weights: tuple[Fraction, ...] | None) -> None:
        self.shape, self.whole = shape, Expansion(sequent, shape).sequent
        statements = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
        plain = tuple(each for each in statements if not _is_independence(each))
        expansion = Expansion(Sequent(sequent.variables, plain, sequent.goal), shape)
        self.fixed = dict(zip(expansion.weights, map(num, weights), strict=True)) if weights and weights[1:] else {}
        if shape.outcomes == 4 and len(plain) < len(statements):
            self.fixed |= _on_a_grid(expansion, [each for each in statements if _is_independence(each)])
        *hypotheses, goal = (
            substitute(each, self.fixed) for each in (*expansion.sequent.hypotheses, expansion.sequent.goal)
        )
        self.question = Sequent(variables_of(goal, *hypotheses), tuple(dict.fromkeys(hypotheses)), goal)

    def written_out(self, goal: Term) -> Term | None:
        """Another goal at this shape, or None if it cannot be."""
        try:
            return substitute(Expansion(Sequent((), (), goal), self.shape).sequent.goal, self.fixed)
        except (Rejected, IllSorted):
            return None

    def evidence(self, point: Mapping[str, str]) -> dict[str, Any]:
        values = {}
        for x in self.whole.variables:
            value = self.fixed.get(x, x)
            values[x.name] = show(value) if value.op == "num" else point.get(value.name, "0")
        sizes = {x.name: size for x, size in self.shape.sizes.items()}
        model = {"sizes": sizes, "outcomes": self.shape.outcomes, "dimension": self.shape.dimension}
        return {"model": model, "witness": values}


def _is_independence(statement: Term) -> bool:
    return any(part.op.startswith("independent") for part in subterms(statement))


def _on_a_grid(expansion: Expansion, statements: list[Term]) -> dict[Term, Term]:
    """Four outcomes as two coins: the first member depends on one, the second on the other, and the rest on neither."""
    sizes: Bindings = {x: (num(size),) for x, size in expansion.shape.sizes.items()}
    ties: dict[Term, Term] = {}
    waiting = [(each, sizes) for each in statements]
    while waiting:
        statement, scope = waiting.pop()
        members = [(arg, scope) for arg in statement.args] if statement.op == "independent" else []
        if statement.op in BINDERS and statement.args[2:]:
            inside = [(statement.args[0], inner) for inner in expansion.scopes(statement, scope)]
            (waiting if statement.op == "forall" else members).extend(inside)
        for place, (member, inner) in enumerate(members):
            values = [variables_of(*expansion.value(member, {**inner, OUTCOME: (num(k + 1),)})) for k in range(4)]
            for k, like in enumerate([(0, 0, 2, 2), (0, 1, 0, 1), (0, 0, 0, 0)][min(place, 2)]):
                ties |= {x: y for x, y in zip(values[k], values[like], strict=False) if x is not y and x not in ties}
    return ties


def roomy_trials(sequent: Sequent) -> Iterator[Trial]:
    """Large enough to tell n from 1, 2 or another size, and a vector from a number."""
    return _trials(sequent, False, _ROOMY_SIZES, (2,))


def _trials(
    sequent: Sequent, thorough: bool, lengths: Sequence[int] = _SIZES, widths: Sequence[int] = (1, 2)
) -> Iterator[Trial]:
    parts = subterms(sequent.goal, *sequent.hypotheses)
    limits = [limit for part in parts if part.op in BINDERS for limit in part.args[2:]]
    sized = [x for x in sequent.variables if any(x in limit.variables for limit in limits)]
    dimensions = widths if any(sort_of(part) == "vector" for part in parts) else (1,)
    half, quarter = Fraction(1, 2), Fraction(1, 4)
    spaces: list[tuple[int, tuple[Fraction, ...] | None]] = [(1, None)]
    if any(map(_is_independence, sequent.hypotheses)):
        skewed = tuple(a * b for a in (quarter, 1 - quarter) for b in (quarter, 1 - quarter))
        spaces += [(4, (quarter,) * 4), (4, skewed), (2, (half, half))]
    elif OUTCOME in parts:
        spaces = [(2, (half, half)), (2, None)] + [(3, (Fraction(1, 3),) * 3), (3, None)] * thorough
    for sizes in islice(_sizes(sequent, sized, lengths), _MOST_SIZES if thorough else 4):
        for dimension, (outcomes, weights) in product(dimensions, spaces):
            try:
                trial = Trial(sequent, Shape(sizes, outcomes, dimension), weights)
            except Rejected:  # too large, or a hypothesis that no finite model confirms
                continue
            if len(trial.question.variables) <= _MOST_VARIABLES:
                yield trial


def _sizes(sequent: Sequent, sized: list[Term], lengths: Sequence[int]) -> Iterator[dict[Term, int]]:
    """Those that the hypotheses about sizes alone admit."""
    own = [x for x in sequent.hypotheses if x.variables <= set(sized) and is_scalar(x)]
    bare = Sequent(tuple(sized), tuple(own), TRUE)
    literals = [int(part.value) + k for part in subterms(*own) if part.op == "num" and part.value < 20 for k in (0, 1)]
    values = list(dict.fromkeys([*lengths, *literals]))[: 12 if len(sized) < 4 else 2]
    choices = islice(product(values, repeat=len(sized)), 2000)
    for choice in sorted(choices, key=lambda each: sum(map(values.index, each))):
        if outcome_at(bare, dict(zip(sized, map(num, choice), strict=True))) == "holds":
            yield dict(zip(sized, choice, strict=True))
