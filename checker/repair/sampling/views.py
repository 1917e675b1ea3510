"""Scalar questions that stand in for a step, so that samples can screen changes to it.

A view only suggests and ranks. What is proved is always the step itself.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Literal

from checker.proof.facts import is_scalar
from checker.repair.edits.editor import Changed, Editor
from checker.repair.edits.sites import VALUE
from checker.repair.likely import likely_goal, with_likely_values
from checker.repair.proving import constants_for, explicit
from checker.repair.sampling.abstraction import Abstraction
from checker.repair.sampling.bounds import at_bounds, plan_for
from checker.repair.sampling.mismatches import Mismatch, mismatches
from checker.repair.sampling.samples import Samples
from checker.search.theories.models import Trial, roomy_trials
from checker.terms import (
    Sequent,
    Term,
    all_of,
    equal,
    is_structured,
    rebuild,
    substitute,
    variable,
)
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices
from checker.terms.structures import SCALAR_OPS

_MOST_MODELS = 6


@dataclass(frozen=True, eq=False)
class View:
    kind: Literal["abstraction", "bounds", "mismatch", "model"]
    sequent: Sequent
    translate: Callable[[Changed], Term | None]
    is_failing: bool = True

    @cached_property
    def samples(self) -> Samples:
        return Samples(
            self.sequent, 1000 if self.is_failing and self.kind != "mismatch" else 400, failing=self.is_failing
        )

    def goal(self, changed: Changed) -> Term | None:
        """After some edits, or None if this view cannot follow them."""
        goal = self.translate(changed)
        return goal if goal is not None and is_scalar(goal) and goal.variables <= self._variables else None

    @cached_property
    def _variables(self) -> frozenset[Term]:
        return frozenset({*self.sequent.variables, VALUE})


class Views:
    def __init__(self, editor: Editor, *, is_failing: bool = True) -> None:
        self.editor, self._is_failing, self._abstraction = editor, is_failing, Abstraction()
        self.constants = constants_for(editor.sequent)
        self.sequent = explicit(editor.sequent, self.constants)
        self.is_structured = is_structured(self.sequent)

    @cached_property
    def abstraction(self) -> View | None:
        """A scalar step is its own abstraction. None if the goal is not about numbers."""
        if (goal := self._plain(self.editor.term({}))) is None:
            return None
        is_scalar = not self.is_structured
        sequent = (
            replace(self.sequent, goal=goal) if is_scalar else self._abstraction.sequent(self.sequent.hypotheses, goal)
        )
        return View("abstraction", sequent, lambda changed: self._plain(self.editor.term(changed)), self._is_failing)

    @property
    def is_arithmetic(self) -> bool:
        if is_analytic(self.sequent) or is_about_matrices(self.sequent):
            return False
        return self.abstraction is not None and self._abstraction.is_arithmetic(self.abstraction.sequent)

    @cached_property
    def bounds(self) -> View | None:
        """With each quantity at its worst stated bound. This one shows the text of those bounds too."""
        if (abstraction := self.abstraction) is None:
            return None
        plan = plan_for(self.editor.formulas, abstraction.sequent, self._plain, lambda: abstraction.samples.typical)
        translate = partial(at_bounds, plan, self.editor.formulas, plain=self._plain)
        goal = translate({}) if plan else None
        return View("bounds", replace(abstraction.sequent, goal=goal), translate, self._is_failing) if goal else None

    def mismatches(self) -> Iterator[View]:
        """That the arguments of a quantity are those at which something is known of it."""
        for each in mismatches(self.editor.formulas):
            if view := self._matching(each):
                yield view

    @cached_property
    def model(self) -> View | None:
        """The step written out for a few terms, outcomes and coordinates; or with closed forms for its calculus."""
        if is_analytic(self.sequent):
            from checker.repair.calculus import ClosedForms

            forms = ClosedForms(self.sequent)

            def closed(changed: Changed) -> Term | None:
                goal = self.editor.lowered(self.editor.term(changed))
                return goal and forms.of(goal)

            return View("model", forms.sequent, closed) if forms.sequent else None
        if is_about_matrices(self.sequent):
            return self._in_small_matrices()
        for trial in islice(roomy_trials(with_likely_values(self.sequent)), _MOST_MODELS) if self.is_structured else ():

            def translate(changed: Changed, trial: Trial = trial) -> Term | None:
                goal = self.editor.lowered(self.editor.term(changed))
                return goal and trial.written_out(likely_goal(goal, self.sequent))

            view = View("model", trial.question, translate)
            if not view.samples.is_blind:
                return view
        return None

    def _in_small_matrices(self) -> View | None:
        from checker.repair.matrices import in_trial, small_trials

        if (trial := next(small_trials(self.sequent), None)) is None:
            return None

        def translate(changed: Changed) -> Term | None:
            goal = self.editor.lowered(self.editor.term(changed))
            return goal and in_trial(self.sequent, trial, goal)

        return View("model", trial.question, translate)

    def _plain(self, term: Term) -> Term | None:
        lowered = self.editor.lowered(term)
        if lowered is not None and self.constants:
            lowered = substitute(lowered, self.constants)
        return self._abstraction.of(lowered) if self.is_structured else lowered

    def _matching(self, mismatch: Mismatch) -> View | None:
        others: dict[Term, Term] = {}  # what the step's sequent does not speak of

        def plain(term: Term, *, adding: bool) -> Term | None:
            if (known := self._plain(term)) is not None:
                return known
            if term.op in SCALAR_OPS and term.args:
                args = [plain(arg, adding=adding) for arg in term.args]
                return rebuild(term, filter(None, args)) if all(args) else None
            return others.setdefault(term, variable(f"#other{len(others)}")) if adding else others.get(term)

        def translate(changed: Changed, *, adding: bool = False) -> Term | None:
            pairs = mismatch.pairs(*(self.editor.term(changed, at) for at in mismatch.formulas))
            sides = [(plain(one, adding=adding), plain(other, adding=adding)) for one, other in pairs or ()]
            equations = [equal(one, other) for one, other in sides if one and other]
            return all_of(equations) if pairs and len(equations) == len(pairs) else None

        goal = translate({}, adding=True)
        return View("mismatch", self._abstraction.sequent(self.sequent.hypotheses, goal), translate) if goal else None
