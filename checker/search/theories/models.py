"""Small models: the kernel writes a step out at small sizes, and the scalar search looks for a point."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice, product, zip_longest
from typing import Any

from checker.kernel.judge import judge
from checker.kernel.meaning import core
from checker.kernel.theories.forms import closed
from checker.kernel.theories.interpretations import Interpreted, with_sets
from checker.kernel.theories.models import Bindings, Expansion, Shape
from checker.kernel.verdict import Evidence, Rejected
from checker.kernel.witness import outcome_at, value_of
from checker.search.outcome import Decided
from checker.search.refute import find_admitted, find_witness
from checker.search.theories.spaces import PARTITIONS, ROOMY_SETS, SETS, Arranged, Partition, set_choices
from checker.search.theories.variants import Variants
from checker.terms import (
    BINDERS,
    FALSE,
    ONE,
    OUTCOME,
    TRUE,
    ZERO,
    IllSorted,
    Sequent,
    Term,
    any_of,
    conjuncts,
    equal,
    is_condition,
    is_structured,
    num,
    parse,
    rebuild,
    show,
    sort_of,
    substitute,
    subterms,
    variables_of,
)
from checker.terms.operators import CONDITIONALS

_SIZES = (1, 2, 3, 0, 4, 5, 8, -1)
_ROOMY_SIZES = (3, 2, 4, 1)
_MOST_SIZES = 8
_MOST_VARIABLES = 40


def find_model(sequent: Sequent, seconds: float, thorough: bool) -> Decided | None:
    """A model in which the goal fails."""
    for evidence in failing_models(sequent, seconds, thorough):
        with suppress(Rejected):  # the point needs a proof, or the members are not independent after all
            return Decided(judge(sequent, evidence), evidence)
    return None


def failing_models(sequent: Sequent, seconds: float, thorough: bool = False) -> Iterator[Evidence]:
    """The kernel has yet to confirm these."""
    deadline, seen = time.process_time() + seconds, set()
    for trial in _trials(sequent, thorough, deadline):
        if (left := deadline - time.process_time()) <= 0:
            return
        if trial.question not in seen:
            seen.add(trial.question)
            if isinstance(found := find_witness(trial.question, left / 3 if thorough else left, thorough), Decided):
                yield trial.evidence(found.evidence["witness"])


def is_refutable(hypotheses: Sequence[Term], goal: Term, seconds: float) -> bool | None:
    """A quick look, which may miss a model. None if there is no looking."""
    deadline, answer = time.process_time() + seconds, None
    sequent = Sequent(variables_of(goal, *hypotheses), tuple(hypotheses), goal)
    for trial in islice(_trials(sequent, False, deadline), 5):
        if (left := deadline - time.process_time()) <= 0:
            return None
        found = find_witness(trial.question, left, False, simplest=False)
        if answer := isinstance(found, Decided) and (found.judgement.verdict == "refuted" or trial.keeps_values):
            return True
    return answer if time.process_time() < deadline else None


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


@lru_cache(maxsize=2_000)
def is_finite(term: Term) -> bool:
    """Whether a finite model can give it a value, or confirm it."""
    condition = term if is_condition(term) else equal(term, term)
    sequent = Sequent(variables_of(term), (condition,), TRUE)
    try:
        chosen = _with_sets(sequent, next(set_choices(sequent)))
        expansion = Expansion(chosen, Shape(dict.fromkeys(_sized(chosen), 1), 1, 1))
    except Rejected:
        return False
    # FALSE among the hypotheses means that nothing but guards was left of the term.
    return term is FALSE or FALSE not in expansion.sequent.hypotheses


def _with_sets(sequent: Sequent, written: Mapping[str, object]) -> Sequent:
    found = with_sets(Interpreted(sequent.hypotheses, sequent.goal), written.get("sets", {}), "points" in written)
    return Sequent(tuple(dict.fromkeys([*sequent.variables, *found.sequent.variables])), found.hypotheses, found.goal)


def _sized(sequent: Sequent) -> list[Term]:
    parts = subterms(sequent.goal, *sequent.hypotheses)
    limits = [limit for part in parts if part.op in BINDERS for limit in part.args[2:]]
    return [x for x in sequent.variables if any(x in limit.variables for limit in limits)]


def find_admitted_model(sequent: Sequent, seconds: float) -> Evidence | None:
    deadline = time.process_time() + seconds
    for trial in _trials(Sequent(sequent.variables, sequent.hypotheses, TRUE), False, deadline):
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

    def __init__(
        self,
        sequent: Sequent,
        shape: Shape,
        weights: tuple[Fraction, ...] | None,
        partitions: Sequence[Partition],
        sets: Mapping[str, object],
        is_roomy: bool = False,
    ) -> None:
        whole = Expansion(sequent, shape)
        self.shape, self.partitions, self.sets = shape, partitions, sets
        self.whole, self.keeps_values = whole.sequent, not whole.short_circuits
        statements = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
        plain = tuple(each for each in statements if not _is_independence(each))
        expansion = Arranged(Sequent(sequent.variables, plain, sequent.goal), shape, partitions)
        self.fixed = dict(zip(expansion.weights, map(num, weights), strict=True)) if weights and weights[1:] else {}
        if shape.outcomes == 4 and len(plain) < len(statements):
            self.fixed |= _on_a_grid(expansion, [each for each in statements if _is_independence(each)])
        self.fixed |= _both_values([substitute(each, self.fixed) for each in expansion.sequent.hypotheses])
        self.fixed |= _apart(expansion.sequent.hypotheses) if is_roomy and sets else {}
        self.fixed = {x: self.fixed.get(value, value) for x, value in self.fixed.items()}
        *hypotheses, goal = map(self._plain, (*expansion.sequent.hypotheses, expansion.sequent.goal))
        self.question = Sequent(variables_of(goal, *hypotheses), tuple(dict.fromkeys(hypotheses)), goal)

    def _plain(self, term: Term) -> Term:
        term = substitute(term, self.fixed)
        return _folded(term) if self.sets else term

    def written_out(self, goal: Term) -> Term | None:
        """Another goal at this shape, or None if it cannot be."""
        try:
            return self._plain(self._variants.of(_with_sets(Sequent((), (), goal), self.sets)))
        except (Rejected, IllSorted):
            return None

    @cached_property
    def _variants(self) -> Variants:
        return Variants(self.shape)

    def evidence(self, point: Mapping[str, str]) -> dict[str, Any]:
        values = {}
        for x in self.whole.variables:
            value = self.fixed.get(x, x)
            values[x.name] = show(value) if value.op == "num" else point.get(value.name, "0")
        sizes = {x.name: size for x, size in self.shape.sizes.items()}
        model = {"sizes": sizes, "outcomes": self.shape.outcomes, "dimension": self.shape.dimension, **self.sets}
        return {"model": model, "witness": values}


@lru_cache(maxsize=20_000)
def _folded(term: Term) -> Term:
    """With the arithmetic done by which a model says what lies in its sets."""
    term = rebuild(term, map(_folded, term.args))
    if term.op in ("==", "!=") and term.args[0] is term.args[1] and not term.args[0].args:
        return TRUE if term.op == "==" else FALSE
    if term.op == "or" and term.args:
        rest = [each for each in term.args if each is not FALSE]
        return TRUE if rest[:1] == [TRUE] else any_of(rest)
    if not term.variables and term.args and is_condition(term):
        return {"holds": TRUE, "violated": FALSE}.get(outcome_at(Sequent((), (), term), {}) or "", term)
    if not term.variables and term.args:
        return value if (value := value_of(term)) is not None and value.op == "num" else term
    unit = {"+": ZERO, "*": ONE}.get(term.op)
    return term.args[term.args[0] is unit] if unit in term.args else term


def _apart(hypotheses: Sequence[Term]) -> dict[Term, Term]:
    """The variables that lie in a set take its elements in turn. Samples would seldom hit one."""
    choices: dict[Term, list[Term]] = {}
    for each in (part for hypothesis in hypotheses for part in conjuncts(hypothesis) if part.op == "or" and part.args):
        x = each.args[0].args[0] if each.args[0].op == "==" else each
        if (
            x.name
            and "(" not in x.name
            and all(it.op == "==" and it.args[0] is x and not it.args[1].args for it in each.args)
        ):
            choices.setdefault(x, [it.args[1] for it in each.args])
    return {x: values[at % len(values)] for at, (x, values) in enumerate(choices.items())}


def _both_values(hypotheses: Sequence[Term]) -> dict[Term, Term]:
    """The entries of a random variable that has one of two values take them in turn."""
    choices = {}
    for each in (part for hypothesis in hypotheses for part in conjuncts(hypothesis) if part.op == "or"):
        match [(x.op, *x.args) for x in each.args]:
            case [("==", Term() as x, Term() as a), ("==", y, Term() as b)] if x is y and "ω" in x.name:
                choices[x] = (core(a), core(b))
    return {
        x: values[at % 2] for at, (x, values) in enumerate(choices.items()) if values[0].op == values[1].op == "num"
    }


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


def roomy_trials(sequent: Sequent, seconds: float = math.inf) -> Iterator[Trial]:
    """Large enough to tell n from 1, 2 or another size, and a vector from a number."""
    return _trials(sequent, False, time.process_time() + seconds, _ROOMY_SIZES, (2,), ROOMY_SETS)


def _trials(
    sequent: Sequent,
    thorough: bool,
    deadline: float,
    lengths: Sequence[int] = _SIZES,
    widths: Sequence[int] = (1, 2),
    members: Sequence[list[int]] = SETS,
) -> Iterator[Trial]:
    """The first few shapes for each choice of sets, and only then the later ones."""
    streams = []
    for sets in set_choices(sequent, members):
        with suppress(Rejected):
            streams.append(_shapes(_with_sets(sequent, sets), sets, thorough, deadline, lengths, widths))
    return (trial for trials in zip_longest(*streams) for trial in trials if trial) if streams[1:] else chain(*streams)


def _shapes(
    sequent: Sequent,
    sets: Mapping[str, object],
    thorough: bool,
    deadline: float,
    lengths: Sequence[int],
    widths: Sequence[int],
) -> Iterator[Trial]:
    parts, sized = subterms(sequent.goal, *sequent.hypotheses), _sized(sequent)
    is_conditional = any(part.op in CONDITIONALS or part.op == "known" for part in parts)
    dimensions = widths if any(sort_of(part) == "vector" for part in parts) else (1,)
    half, quarter = Fraction(1, 2), Fraction(1, 4)
    spaces: list[tuple[int, tuple[Fraction, ...] | None]] = [(1, None)]
    if any(map(_is_independence, sequent.hypotheses)):
        skewed = tuple(a * b for a in (quarter, 1 - quarter) for b in (quarter, 1 - quarter))
        spaces += [(4, (quarter,) * 4), (4, skewed), (2, (half, half))]
    elif OUTCOME in parts:
        spaces = [(2, (half, half)), (2, None)]
        if thorough:
            spaces += [(3, (Fraction(1, 3),) * 3), (3, None)]
        spaces += [(4, (quarter,) * 4)] if is_conditional else []
    arranged = [(*space, cells) for space in spaces for cells in (PARTITIONS[space[0]] if is_conditional else [()])]
    # Only with four outcomes does what is given tell some, and not all. With vectors, that is too large to sample.
    if is_conditional and lengths is _ROOMY_SIZES and dimensions == (1,):
        arranged[1:] = sorted(arranged[1:], key=lambda each: each[0] != 4)
    for sizes in islice(_sizes(sequent, sized, lengths), _MOST_SIZES if thorough else 4):
        for dimension, (outcomes, weights, partitions) in product(dimensions, arranged):
            if time.process_time() > deadline:
                return
            try:
                trial = Trial(
                    sequent, Shape(sizes, outcomes, dimension), weights, partitions, sets, lengths is _ROOMY_SIZES
                )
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
