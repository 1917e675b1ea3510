"""How likely it is that a true variant of a step is what its author meant.

Costs add up like negative log-probabilities. Authors write steps that are tight, that repeat their own
subexpressions, and that fit the lines around them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from checker.model.constants import Existential
from checker.model.repair import Case, Neighbour
from checker.repair.samples import Samples, margin
from checker.repair.scaling import symmetries
from checker.repair.sites import Change, Editor
from checker.search.floats import Points, approximate
from checker.terms import RELATIONS, ZERO, Sequent, Term, all_of, is_structured, subterms

WEIGHTS: Mapping[str, float] = {
    "slip": 1.6,  # the change's own cost
    "looseness": 2.4,  # the mean margin
    "drift": 4.0,  # stands for all measures of tightness where constants are unspecified
    "exact": -1.9,  # the share of the samples at which the sides are equal
    "equation": -3.5,
    "identity": 1.3,  # an inequality whose sides are always equal would have been written as an equation
    "trivial": 4.0,  # the signs of the sides settle it
    "never tight": 1.5,  # no sample comes close to equality
    "loosened": 2.2,  # the share of the points of equality that are lost
    "overshoot": 1.1,  # there is room to spare wherever the step failed
    "same sides": 3.0,  # the step now says nothing
    "symmetry": -0.75,  # for each symmetry of scale that is gained
    "units": -1.2,  # for each that the assumptions have too
    "novelty": 0.5,  # for each subexpression more that occurs nowhere else
    "goes negative": 1.8,  # a side that never was
    "lost variable": 2.5,
    "left side": 0.7,  # the right side is the one that the step derives
    "definition": 0.5,  # it has other uses, which pass
    "breaks": 4.0,
    "mends": -3.8,
    "leaves failing": 1.0,
    "fits": -2.2,  # a neighbour shares the text, and still holds
}


@dataclass(frozen=True)
class Appraisal:
    features: Mapping[str, float]
    breaks: tuple[str, ...]
    mends: tuple[str, ...]

    @property
    def cost(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.features.items())


class _Beside:
    def __init__(self, neighbour: Neighbour) -> None:
        self.id, self.failing, self.editor = neighbour.step.id, neighbour.failing, Editor(neighbour.step)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.editor.sequent, 400, failing=self.failing)

    def passes(self, goal: Term) -> bool:
        return goal.variables <= set(self.editor.sequent.variables) and not self.samples.failing(goal).any()


class Ranker:
    def __init__(self, case: Case, samples: Samples) -> None:
        assert case.step.sequent is not None
        self._sequent, self._samples, self._step = case.step.sequent, samples, case.step
        self._beside = [_Beside(each) for each in case.neighbours if _can_sample(each.step.sequent)]
        self._symmetries = symmetries(self._sequent.variables, self._sequent.goal)
        self._units = cache(self._symmetries_with_assumptions)
        self._assumed = set(subterms(*self._sequent.hypotheses))
        self._distinct = self._count([self._sequent.goal, *(each.editor.sequent.goal for each in self._beside)])

    def appraise(self, change: Change, goal: Term, explicit: Term) -> Appraisal:
        """`explicit` is the goal with values for its unspecified constants."""
        goals = [each.editor.goal(change.edits) for each in self._beside]
        touched = [
            (each, new) for each, new in zip(self._beside, goals, strict=True) if new is not each.editor.sequent.goal
        ]
        passes = {each: each.passes(new) for each, new in touched}
        breaks = tuple(each.id for each, ok in passes.items() if not ok and not each.failing)
        mends = tuple(each.id for each, ok in passes.items() if ok and each.failing)
        site = change.edits[0].site
        features = {
            "slip": change.cost,
            **self._tightness(explicit),
            "symmetry": symmetries(self._sequent.variables, goal) - self._symmetries,
            "units": self._units(goal) - self._units(self._sequent.goal),
            "same sides": goal.op in RELATIONS and goal.args[0] is goal.args[1],
            "novelty": max(-6, min(self._count([goal, *goals]) - self._distinct, 4)),
            "left side": site.path[:1] == (0,),
            "definition": not site.own,
            "goes negative": self._negative_sides(explicit) > self._negative_sides(self._samples.sequent.goal),
            "lost variable": len(self._sequent.goal.variables - goal.variables),
            "breaks": bool(breaks) or self._turns_chain(goal),
            "mends": bool(mends),
            "leaves failing": any(each.failing and not ok for each, ok in passes.items()),
            "fits": any(ok and not each.failing for each, ok in passes.items()) and not breaks,
        }
        return Appraisal({name: float(value) for name, value in features.items()}, breaks, mends)

    def breaks_symmetry(self, condition: Term) -> bool:
        """As γ > 2 would, in a step that is the same in any unit of γ."""
        return self._units(all_of([self._sequent.goal, condition])) < self._units(self._sequent.goal)

    def _symmetries_with_assumptions(self, goal: Term) -> int:
        return symmetries(self._sequent.variables, goal, *self._sequent.hypotheses)

    def _count(self, goals: list[Term]) -> int:
        return len({part for part in subterms(*goals) if part.op not in RELATIONS} - self._assumed)

    def _negative_sides(self, goal: Term) -> int:
        if goal.op[0] not in "<>" or ZERO in goal.args:
            return 0
        with np.errstate(all="ignore"):
            return sum(bool((approximate(side, self._samples.few, {}) < -1e-9).any()) for side in goal.args)

    def _turns_chain(self, goal: Term) -> bool:
        links = [each.editor for each in self._beside if each.editor.step.chain == self._step.chain is not None]
        return any({goal.op[0], each.sequent.goal.op[0]} == {"<", ">"} for each in links)

    def _tightness(self, goal: Term) -> dict[str, float]:
        if goal.op == "==":
            return {"equation": 1.0}
        with np.errstate(all="ignore"):
            if isinstance(self._sequent, Existential) and goal.op in RELATIONS:
                return {"drift": _drift(goal, self._samples.typical)}
            new = margin(goal, self._samples.accurate, {})
            old = margin(self._samples.sequent.goal, self._samples.accurate, {})
        new, old = np.broadcast_arrays(new, old)
        known = np.isfinite(new) & np.isfinite(old)
        new, old = new[known].clip(0), old[known]
        if not len(new):
            return {"looseness": 1.0}
        if not self._sequent.variables:  # any number can be tuned until two numbers are close, so that says little
            return {"looseness": float(new.mean()) / 4, "trivial": new.min() == 1 and ZERO not in goal.args}
        apart = new[new > 1e-9]  # sides that both vanish show nothing
        was_tight, failed = abs(old) < 1e-9, old < -1e-9
        return {
            "looseness": float(new.mean()),
            "exact": float((new < 1e-9).mean()),
            "identity": not len(apart),
            "trivial": len(apart) > 0 and apart.min() > 0.999 and ZERO not in goal.args,
            "never tight": _far(apart.min()) if len(apart) else 0.0,
            "loosened": float((new[was_tight] > 1e-6).sum() / (was_tight.sum() + 4)),
            "overshoot": _far(new[failed].min()) if failed.any() else 0.0,
        }


def _can_sample(sequent: Sequent | None) -> bool:
    return sequent is not None and not isinstance(sequent, Existential) and not is_structured(sequent)


def _far(margin: float) -> float:
    return min(1.0, 4 * float(margin) ** 0.5)


def _drift(goal: Term, points: Points) -> float:
    """Where constants are free, a tight bound is one whose ratio to the other side stays level."""
    logs = np.atleast_1d(np.log(abs(approximate(goal.args[0] / goal.args[1], points, {}))))
    logs = logs[np.isfinite(logs)]
    return float(np.log1p(logs.std())) if len(logs) else 1.0
