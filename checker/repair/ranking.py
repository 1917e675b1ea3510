"""How likely it is that a true variant of a step is what its author meant.

Costs add up like negative log-probabilities. Authors write steps that are tight, that repeat their own
subexpressions, and that fit the lines around them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from checker.model.constants import Existential
from checker.model.repair import Case, Neighbour
from checker.repair.samples import Samples, margin
from checker.repair.sites import Change, Editor
from checker.search.floats import Points, approximate
from checker.terms import RELATIONS, Term, subterms

WEIGHTS: Mapping[str, float] = {
    "slip": 1.0,  # the change's own cost
    "looseness": 3.0,  # the mean margin
    "never tight": 1.2,  # no sample comes close to equality
    "identity": -1.0,  # an inequality whose sides are now equal
    "same sides": 2.0,  # the step now says nothing
    "novelty": 0.25,  # for each subexpression more that occurs nowhere else
    "left side": 0.2,  # the right side is the one that the step derives
    "definition": 0.8,  # it has other uses, which pass
    "lost variable": 1.5,
    "breaks": 4.0,
    "mends": -3.0,
    "leaves failing": 1.0,
    "fits": -0.7,  # a neighbour shares the text, and still holds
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


class Ranker:
    def __init__(self, case: Case, samples: Samples) -> None:
        assert case.step.sequent is not None
        self._sequent, self._samples, self._step = case.step.sequent, samples, case.step
        self._beside = [_Beside(each) for each in case.neighbours if type(each.step.sequent) is not Existential]
        self._assumed = set(subterms(*self._sequent.hypotheses))
        self._distinct = self._count([self._sequent.goal, *(each.editor.sequent.goal for each in self._beside)])

    def appraise(self, change: Change, goal: Term, explicit: Term) -> Appraisal:
        """`explicit` is the goal with values for its unspecified constants."""
        goals = [each.editor.goal(change.edits) for each in self._beside]
        touched = [
            (each, new) for each, new in zip(self._beside, goals, strict=True) if new is not each.editor.sequent.goal
        ]
        passes = {each: not each.samples.failing(new).any() for each, new in touched}
        breaks = tuple(each.id for each, ok in passes.items() if not ok and not each.failing)
        mends = tuple(each.id for each, ok in passes.items() if ok and each.failing)
        site = change.edits[0].site
        features = {
            "slip": change.cost,
            **self._tightness(explicit),
            "same sides": goal.op in RELATIONS and goal.args[0] is goal.args[1],
            "novelty": max(-6, min(self._count([goal, *goals]) - self._distinct, 6)),
            "left side": site.path[:1] == (0,),
            "definition": not site.own,
            "lost variable": len(self._sequent.goal.variables - goal.variables),
            "breaks": bool(breaks) or self._turns_chain(goal),
            "mends": bool(mends),
            "leaves failing": any(each.failing and not ok for each, ok in passes.items()),
            "fits": any(ok and not each.failing for each, ok in passes.items()) and not breaks,
        }
        return Appraisal(features, breaks, mends)

    def _count(self, goals: list[Term]) -> int:
        return len({part for part in subterms(*goals) if part.op not in RELATIONS} - self._assumed)

    def _turns_chain(self, goal: Term) -> bool:
        links = [each.editor for each in self._beside if each.editor.step.chain == self._step.chain is not None]
        return any({goal.op[0], each.sequent.goal.op[0]} == {"<", ">"} for each in links)

    def _tightness(self, goal: Term) -> dict[str, float]:
        if goal.op == "==":
            return {"identity": 1.0}
        with np.errstate(all="ignore"):
            if isinstance(self._sequent, Existential) and goal.op in RELATIONS:
                return {"looseness": _drift(goal, self._samples.typical)}
            margins = margin(goal, self._samples.accurate, {})
        margins = margins[np.isfinite(margins)]
        if not len(margins):
            return {"looseness": 1.0}
        apart = margins[margins > 1e-9]  # sides that both vanish show nothing
        return {
            "looseness": float(margins.mean()),
            "never tight": float(min(1.0, 4 * np.sqrt(apart.min()))) if len(apart) else 0.0,
            "identity": not len(apart),
        }


def _drift(goal: Term, points: Points) -> float:
    """Where constants are free, a tight bound is one whose ratio to the other side stays level."""
    logs = np.atleast_1d(np.log(abs(approximate(goal.args[0] / goal.args[1], points, {}))))
    logs = logs[np.isfinite(logs)]
    return float(np.log1p(logs.std())) if len(logs) else 1.0
