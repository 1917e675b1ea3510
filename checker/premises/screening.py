"""A look at a step in floating point, which is far cheaper than a proof or an exact counterexample."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

import numpy as np

from checker.premises.calculus import is_arithmetic, without_calculus
from checker.repair.likely import has_law, with_likely_values
from checker.repair.sampling.samples import fails_at
from checker.search.floats import truth
from checker.search.refute.candidates import only, ways_to_fail
from checker.search.sampling import admitted_points
from checker.search.theories.models import roomy_trials
from checker.terms import ZERO, Sequent, Term, all_of, conjuncts, is_structured, make, num, rebuild, subterms
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices

# "empty": no point meets the hypotheses. "blind": there is no sampling it.
Look = Literal["fails", "holds", "empty", "blind"]
_POINTS = 160
_MODELS = 2


def look_at(sequent: Sequent) -> Look:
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
    return (each.question for each in islice(roomy_trials(with_short_ranges(sequent)), _MODELS))


def with_short_ranges(sequent: Sequent) -> Sequent:
    """What holds at every index is asked only of the first few, as a model has no more."""
    return Sequent(sequent.variables, tuple(map(_shortened, sequent.hypotheses)), sequent.goal)


def _shortened(statement: Term) -> Term:
    if statement.op != "forall":
        return statement
    body, index, *limits = statement.args
    is_plain = all(each.name or index not in each.args for each in subterms(body))
    if index.op == "int" and not limits and not is_plain:
        return make("forall", _shortened(body), index, num(1), num(3))
    return rebuild(statement, [_shortened(body), index, *limits])


def _fixed(hypotheses: Sequence[Term]) -> set[Term]:
    """The variables that equations give a value."""
    equations = [each for whole in hypotheses for each in conjuncts(whole) if each.op == "=="]
    fixed: set[Term] = set()
    for each in equations * 2:
        is_zero = ZERO in each.args and all(it.op != "/" for it in subterms(each))
        fixed |= each.variables if is_zero or len(each.variables - fixed) == 1 else set()
    return fixed


def _look(sequent: Sequent) -> Look:
    variables, hypotheses, goal = sequent.variables, sequent.hypotheses, sequent.goal
    # Most points meet "equal arguments give equal values" by having different arguments, and those show the most.
    congruences = [each for each in hypotheses if each.op == "or" and all(it.op == "!=" for it in each.args[:-1])]
    points = admitted_points(variables, [it for it in hypotheses if it not in congruences], _POINTS, plans=3)
    if congruences and variables:
        points = only(points, np.broadcast_to(truth(all_of(congruences), points, {})[0], points[variables[0]].shape))
        if len(points[variables[0]]) < _POINTS // 10:
            points, congruences = admitted_points(variables, hypotheses, _POINTS, plans=3), []
    if variables and not len(points[variables[0]]):
        return "empty"
    if fails_at(goal, points, {}).any():
        return "fails"
    if any(len(np.unique(points[each])) < 2 for each in goal.variables - _fixed(hypotheses)):
        return "empty"  # the hypotheses squeeze it to one value, which would make any step trivial
    for way in (each for each in ways_to_fail(goal)[:1] if variables and each and each[0].op != "!="):
        others = (*(each for each in hypotheses if each not in congruences), *way)
        aimed = admitted_points(variables, others, _POINTS // 4, seed=1, plans=2)
        if len(aimed[variables[0]]) and (fails_at(goal, aimed, {}) & truth(all_of(congruences), aimed, {})[0]).any():
            return "fails"
    return "holds"
