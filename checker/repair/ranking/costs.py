"""How likely it is that a true variant of a step is what its author meant.

Costs add up like negative log-probabilities. Authors write steps that are tight, that repeat their own
subexpressions, and that fit the lines around them.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from checker.proof.identity import identity
from checker.repair.edits.editor import Changed, Editor
from checker.repair.edits.sites import FIRST, SECOND, Change, Edit
from checker.repair.proving import Prover
from checker.repair.ranking.neighbours import Effect, NeighbourCheck
from checker.repair.ranking.scaling import symmetries
from checker.repair.sampling.samples import Samples
from checker.repair.sampling.views import View
from checker.results.repair import Case
from checker.search.floats import Points, approximate
from checker.terms import RELATIONS, ZERO, Existential, Term, all_of, conjuncts, subterms

WEIGHTS: Mapping[str, float] = {
    "slip": 2.0,  # the change's own cost
    "removes": 1.0,  # text is more often lost than added
    "tidies": -3.0,  # a part that nobody means to write, such as log(1), is gone
    "looseness": 2.8,  # the mean margin
    "drift": 4.0,  # stands for all measures of tightness where constants are unspecified
    "unsampled": 2.0,  # stands for all measures of tightness where no view can sample the change
    "exact": -2.3,  # the share of the samples at which the sides are equal
    "equation": -3.8,
    "identity": 1.3,  # an inequality whose sides are always equal would have been written as an equation
    "trivial": 3.6,  # the signs of the sides settle it
    "never tight": 1.5,  # no sample comes close to equality
    "loosened": 2.2,  # the share of the points of equality that are lost
    "overshoot": 0.8,  # there is room to spare wherever the step failed
    "same sides": 3.0,  # the sides become the same term. It counts three times in an inequality
    "symmetry": -0.6,  # for each symmetry of scale that is gained
    "units": -1.4,  # for each symmetry of scale that is gained and that the assumptions share
    "novelty": 0.45,  # for each subexpression more that occurs nowhere else
    "goes negative": 2.4,  # a side that was never negative now can be
    "lost variable": 2.5,
    "one-sided": 0.7,  # for each variable more that only one side has
    "left side": 0.5,  # the edit is on the left, though the step derives the right side
    "definition": 0.9,  # the edit is in a definition, whose other uses pass
    "name": 0.5,  # the edit is to one use of a definition
    "in a fact": 0.5,
    "rewords": 0.8,  # the edit also changes an assumption or a citation
    "redefines": 5.0,  # the edit is in a macro, which is mostly notation and has uses that are not checked
    "breaks": 4.0,
    "breaks later": 2.0,  # it breaks only a step of a later lemma, which may build on the slip
    "mends": -3.8,
    "leaves failing": 1.0,
    "fits": -1.4,  # a neighbour shares the text, and still holds
    "tightens": -1.0,  # the mean margin of a neighbour that shares the text shrinks
    "makes exact": -1.0,
}


@dataclass(frozen=True)
class Appraisal:
    own: Mapping[str, float]
    effects: tuple[Effect, ...]

    @property
    def features(self) -> Mapping[str, float]:
        """A neighbour is taken to pass until that is settled."""
        passing = [each for each in self.effects if each.passes is not False]
        broken = [each.neighbour for each in self.effects if each.passes is False and not each.neighbour.failing]
        fitting = [each for each in passing if not each.neighbour.failing and not broken]
        breaks = self.own.get("breaks") or any(not each.is_later for each in broken)
        return {
            **self.own,
            "breaks": float(breaks),
            "breaks later": float(bool(broken) and not breaks),
            "mends": float(bool(self.mends)),
            "leaves failing": float(any(each.passes is False and each.neighbour.failing for each in self.effects)),
            "fits": float(bool(fitting)),
            "tightens": max((each.tightened for each in fitting), default=0.0),
            "makes exact": max((each.exact for each in fitting), default=0.0),
        }

    @property
    def cost(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.features.items())

    @property
    def breaks(self) -> tuple[str, ...]:
        return tuple(
            each.neighbour.step.id for each in self.effects if each.passes is False and not each.neighbour.failing
        )

    @property
    def mends(self) -> tuple[str, ...]:
        return tuple(
            each.neighbour.step.id for each in self.effects if each.passes is not False and each.neighbour.failing
        )

    @property
    def is_settled(self) -> bool:
        return all(each.passes is not None for each in self.effects)

    def settled(self, change: Change, prover: Prover) -> "Appraisal":
        effects = (
            replace(each, passes=each.neighbour.passes(change.edits, prover)) if each.passes is None else each
            for each in self.effects
        )
        return replace(self, effects=tuple(effects))


class Ranker:
    def __init__(self, case: Case, editor: Editor) -> None:
        self._editor, self._neighbours = editor, [NeighbourCheck(each, case.step) for each in case.neighbours]
        self._elsewhere = set(map(identity, map(editor.raised, case.elsewhere)))
        self._trusted = case.trusted
        self._lines = {each: each.goal for each in self._neighbours}
        self._distinct = self._count({}, ())
        self._symmetries = cache(_symmetries)

    @property
    def lines(self) -> list[Term]:
        """The goals of the neighbours."""
        return list(self._lines.values())

    def appraise(
        self, change: Change, changed: Changed, view: View | None, seen: Term | None, *, tidies: bool
    ) -> Appraisal:
        """`seen` is what the change makes of the view's goal."""
        effects = tuple(filter(None, (each.effect(change.edits) for each in self._neighbours)))
        site, old, goal = change.edits[0].site, self._editor.term({}), self._editor.term(changed)
        lost, removes = len(old.variables - goal.variables), any(map(_removes, change.edits))
        features = {
            "slip": change.cost,
            **(self._sampled(view, seen) if view and seen else {"unsampled": 1.0}),
            "same sides": (goal.op in RELATIONS and goal.args[0] is goal.args[1]) * (1 if goal.op == "==" else 3),
            "novelty": max(-6, min(self._count(changed, effects) - self._distinct, 3)),
            "removes": removes,
            "tidies": tidies,
            "rewords": any(each.site.span in self._trusted for each in change.edits),
            "redefines": any(each.site.span in self._editor.step.macros.bodies for each in change.edits),
            "left side": not site.formula and site.path[self._editor.sequent.goal.op == "asymptotically" :][:1] == (0,),
            "definition": site.mention.definition is not None,
            "in a fact": site.formula > 0,
            "name": site.mention.is_name,
            "lost variable": lost,
            "one-sided": max(-1, _one_sided(goal, old) - _one_sided(old, old)),
            "breaks": self._turns_chain(goal),
        }
        if lost or removes:  # less text is bound to look more regular
            features["novelty"] = max(features["novelty"], -1)
            features |= {name: min(features.get(name, 0), 0) for name in ("symmetry", "units")}
        return Appraisal({name: float(value) for name, value in features.items()}, effects)

    def breaks_symmetry(self, view: View, condition: Term) -> bool:
        """As γ > 2 would, in a step that is the same in any unit of γ."""
        goal = view.sequent.goal
        return self._symmetries(view, all_of([goal, condition]))[1] < self._symmetries(view, goal)[1]

    def _sampled(self, view: View, goal: Term) -> dict[str, float]:
        old, new = (self._symmetries(view, each) for each in (view.sequent.goal, goal))
        sequent = self._editor.sequent
        with np.errstate(all="ignore"):
            if isinstance(sequent, Existential) and goal.op in RELATIONS - {"=="}:
                tightness = _level(goal, view.samples.typical, sequent.given)
            else:
                tightness = _tightness(view.samples, goal)
            return {
                **tightness,
                "symmetry": new[0] - old[0],
                "units": new[1] - old[1],
                "goes negative": _negative_sides(view.samples, goal) > _negative_sides(view.samples, view.sequent.goal),
            }

    def _count(self, changed: Changed, effects: Iterable[Effect]) -> int:
        """The distinct subexpressions of the step and its neighbours that stand nowhere else."""
        lines = self._lines | {each.neighbour: each.goal for each in effects}
        terms = [self._editor.term(changed, at) for at in range(len(self._editor.formulas))]
        return len(set().union(*map(_expressions, (*terms, *lines.values()))) - self._elsewhere)

    def _turns_chain(self, goal: Term) -> bool:
        links = [
            each.goal
            for each in self._neighbours
            if each.step.chain == self._editor.step.chain is not None and each.in_same_lemma
        ]
        return any({goal.op[0], each.op[0]} == {"<", ">"} for each in links)


def _one_sided(goal: Term, old: Term) -> int:
    """Of the old goal's variables, those that are not on both sides."""
    return len(old.variables - (goal.args[0].variables & goal.args[1].variables)) if goal.op in RELATIONS else 0


def _removes(edit: Edit) -> bool:
    """Whether it takes away more than a number."""
    kept = dict(zip((FIRST, SECOND), edit.site.term.args, strict=False)).get(edit.template)
    return kept is not None and all(arg.op != "num" for arg in edit.site.term.args if arg is not kept)


@lru_cache(maxsize=4096)
def _expressions(term: Term) -> frozenset[Hashable]:
    """Its parts, however their factors and terms are ordered and bracketed."""
    parts = subterms(term)
    whole = {
        arg for part in parts for arg in part.args if not (arg.op == part.op == "*" or {arg.op, part.op} <= {"+", "-"})
    }
    return frozenset(identity(each) for each in whole if each.op not in RELATIONS)


def _symmetries(view: View, goal: Term) -> tuple[int, int]:
    """Of the goal alone, and with the assumptions."""
    variables = view.sequent.variables
    return symmetries(variables, goal), symmetries(variables, goal, *view.sequent.hypotheses)


def _negative_sides(samples: Samples, goal: Term) -> int:
    if goal.op[0] not in "<>" or ZERO in goal.args:
        return 0
    return sum(bool((approximate(side, samples.few, {}) < -1e-9).any()) for side in goal.args)


def _tightness(samples: Samples, goal: Term) -> dict[str, float]:
    if all(each.op == "==" for each in conjuncts(goal)):
        return {"equation": 1.0}
    new, old = np.broadcast_arrays(*map(samples.accurate_margin, (goal, samples.sequent.goal)))
    known = np.isfinite(new) & np.isfinite(old)
    new, old = new[known].clip(0), old[known]
    if not len(new):
        return {"looseness": 1.0}
    if not samples.sequent.variables:  # any number can be tuned until two numbers are close, so that says little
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


def _far(margin: float) -> float:
    return min(1.0, 4 * float(margin) ** 0.5)


def _level(goal: Term, points: Points, given: Collection[Term]) -> dict[str, float]:
    """Where constants are free, a tight bound keeps its ratio to the other side while what they depend on is fixed."""
    fixed = {x: np.median(points[x], keepdims=True) for x in given if len(points.get(x, ()))}
    ratios = np.atleast_1d(approximate(goal.args[0] / goal.args[1], {**points, **fixed}, {}))
    ratios = ratios[np.isfinite(ratios) & (ratios != 0)]
    if not len(ratios):
        return {"drift": 1.0}
    return {"drift": float(np.log1p(np.log(abs(ratios)).std())), "trivial": float((ratios < 0).all())}
