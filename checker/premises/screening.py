"""A look at a step in floating point, which is far cheaper than a proof or an exact counterexample."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal

import numpy as np

from checker.premises.calculus import is_arithmetic, without_calculus
from checker.repair.likely import has_law, with_likely_values
from checker.repair.sampling.samples import fails_at, margin
from checker.search.floats import Mask, Points, truth
from checker.search.refute.candidates import only, ways_to_fail
from checker.search.sampling import admitted_points
from checker.search.theories.models import is_scalar, roomy_trials
from checker.terms import (
    BINDERS,
    ZERO,
    Sequent,
    Term,
    all_of,
    conjuncts,
    is_structured,
    make,
    num,
    rebuild,
    subterms,
    variables_of,
)
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices

# "empty": no point meets the hypotheses. "blind": there is no sampling it.
Look = Literal["fails", "holds", "empty", "blind"]
_POINTS = 160
_MODELS, _MOST_MODELS = 2, 6  # that have points, and that are tried
_ROUNDING = 1e-6  # against the size of the terms
_SECONDS = 0.25  # after which no further model is begun: most that take longer are too large to sample


def look_at(sequent: Sequent) -> Look:
    return "empty" if is_structured(sequent) and _is_absurd(sequent) else _look_at(sequent)


def _is_absurd(sequent: Sequent) -> bool:
    """Whether no point meets its inequalities between plain numbers. There is then no model to sample."""
    plain = tuple(each for each in sequent.hypotheses if each.op != "==" and is_scalar(each))
    return _has_no_point(plain) if plain[1:] else False


@lru_cache(maxsize=1000)
def _has_no_point(conditions: tuple[Term, ...]) -> bool:
    variables = variables_of(*conditions)
    return bool(variables) and not len(admitted_points(variables, conditions, _POINTS // 4, plans=3)[variables[0]])


def _look_at(sequent: Sequent) -> Look:
    if is_about_matrices(sequent):
        return "blind"
    if is_analytic(sequent):
        look = look_at(plain) if (plain := without_calculus(sequent)) else "blind"
        return look if look != "fails" or is_arithmetic(sequent) else "blind"
    looks = []
    for each in stand_ins(sequent):
        looks.append(_look(each))
        if looks[-1] == "fails":
            return "fails"
        if looks.count("holds") == _MODELS:
            break
    if "holds" not in looks and any(map(has_law, sequent.hypotheses)):
        lawless = tuple(each for each in sequent.hypotheses if not has_law(each))
        return "holds" if look_at(Sequent(sequent.variables, lawless, sequent.goal)) == "holds" else "blind"
    return "holds" if "holds" in looks else "empty" if looks else "blind"


def is_beyond_samples(sequent: Sequent) -> bool:
    return is_analytic(sequent) or is_about_matrices(sequent)


def share_failing(sequent: Sequent) -> float:
    """Of ordinary points: those at which no variable is zero, and no two are equal."""
    for each in islice(stand_ins(sequent), 1):
        points = admitted_points(each.variables, each.hypotheses, _POINTS, decades=2)
        plain = np.all([(values != 0) & (values != 1) for values in points.values()], axis=0)
        if not each.variables or plain.any():
            failing = np.broadcast_to(fails_at(each.goal, points, {}), np.shape(plain) or (1,))
            return float(failing[plain].mean())
    return 0.0


def stand_ins(sequent: Sequent) -> Iterator[Sequent]:
    """Scalar sequents: itself, or it written out for a few terms, outcomes and coordinates."""
    sequent = with_likely_values(sequent) if is_structured(sequent) else sequent
    if not is_structured(sequent):
        return iter([sequent])
    if is_beyond_samples(sequent):
        return iter(())
    trials = roomy_trials(with_short_ranges(sequent), _SECONDS)
    if any(each.op.startswith("independent") for each in subterms(*sequent.hypotheses)):
        trials = (each for each in trials if each.shape.outcomes != 2)  # there nothing makes them independent
    return (each.question for each in islice(trials, _MOST_MODELS))


def with_short_ranges(sequent: Sequent) -> Sequent:
    """What holds at every index is asked only of the first few, as a model has no more."""
    is_from_zero = any(each.op in BINDERS and each.args[2:3] == (ZERO,) for each in subterms(sequent.goal))
    hypotheses = tuple(_shortened(each, 0 if is_from_zero else 1) for each in sequent.hypotheses)
    return Sequent(sequent.variables, hypotheses, sequent.goal)


def _shortened(statement: Term, first: int) -> Term:
    if statement.op != "forall":
        return statement
    body, index, *limits = statement.args
    is_nested = any(arg.args and arg.name for each in subterms(body) if each.name for arg in each.args)
    is_plain = not is_nested and all(each.name or index not in each.args for each in subterms(body))
    if index.op == "int" and not limits and not is_plain:
        return make("forall", _shortened(body, first), index, num(first), num(3))
    return rebuild(statement, [_shortened(body, first), index, *limits])


def _fixed(hypotheses: Sequence[Term]) -> set[Term]:
    """The variables that equations give a value."""
    equations = [each for whole in hypotheses for each in conjuncts(whole) if each.op == "=="]
    fixed: set[Term] = set()
    for each in equations * 2:
        is_zero = ZERO in each.args and all(it.op != "/" for it in subterms(each))
        fixed |= each.variables if is_zero or len(each.variables - fixed) == 1 else set()
    return fixed


def _in_range(hypothesis: Term) -> Term:
    """A rule that holds from some index on is sampled where it holds."""
    is_rule = hypothesis.op == "or" and [each.op for each in hypothesis.args] == [">", "=="]
    return hypothesis.args[1] if is_rule and hypothesis.args[0].args[0].op == "num" else hypothesis


def _fails(sequent: Sequent, points: Points) -> Mask:
    """A point meets an equation only up to rounding, so there a step must fail by more than that."""
    failing = fails_at(sequent.goal, points, {})
    is_rounded = any(each.op == "==" and each.args[0] is not each.args[1] for each in sequent.hypotheses)
    if not is_rounded or not failing.any():
        return failing
    with np.errstate(all="ignore"):
        clear: Mask = failing & ~(abs(margin(sequent.goal, points, {})) < _ROUNDING)
    return clear


def _look(sequent: Sequent) -> Look:
    variables, hypotheses, goal = sequent.variables, tuple(map(_in_range, sequent.hypotheses)), sequent.goal
    # Most points meet "equal arguments give equal values" by having different arguments, and those show the most.
    # The same goes for the law of a monotone function.
    congruences = [
        each for each in hypotheses if each.op == "or" and all(it.op in ("!=", ">") for it in each.args[:-1])
    ]
    points = admitted_points(variables, [it for it in hypotheses if it not in congruences], _POINTS, plans=3)
    if congruences and variables:
        points = only(points, np.broadcast_to(truth(all_of(congruences), points, {})[0], points[variables[0]].shape))
        if len(points[variables[0]]) < _POINTS // 10:
            points, congruences = admitted_points(variables, hypotheses, _POINTS, plans=3), []
    if variables and not len(points[variables[0]]):
        return "empty"
    if _fails(sequent, points).any():
        return "fails"
    if any(len(np.unique(points[each])) < 2 for each in goal.variables - _fixed(hypotheses)):
        return "empty"  # the hypotheses squeeze it to one value, which would make any step trivial
    for way in (each for each in ways_to_fail(goal)[:1] if variables and each and each[0].op != "!="):
        others = (*(each for each in hypotheses if each not in congruences), *way)
        aimed = admitted_points(variables, others, _POINTS // 4, seed=1, plans=2)
        if len(aimed[variables[0]]) and (_fails(sequent, aimed) & truth(all_of(congruences), aimed, {})[0]).any():
            return "fails"
    return "holds"
