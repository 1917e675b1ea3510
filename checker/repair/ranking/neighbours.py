"""What a change does to the other steps that share its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from checker.proof.document import Step
from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import Edit
from checker.repair.proving import Prover, explicit
from checker.repair.sampling.samples import margin
from checker.repair.sampling.views import View, Views
from checker.results.formulas import formulas_of
from checker.results.repair import Neighbour
from checker.terms import Existential, Term, is_structured


@dataclass(frozen=True)
class Effect:
    """What a change does to one neighbouring step."""

    neighbour: "NeighbourCheck"
    passes: bool | None  # None if samples cannot tell
    goal: Term
    tightened: float = 0.0  # by how much its mean margin shrinks
    exact: float = 0.0  # by how much the share of the samples at which its sides are equal grows


class NeighbourCheck:
    """Tries edits of a failing step on another step that shares its text."""

    def __init__(self, neighbour: Neighbour, step: Step) -> None:
        other = self.step = neighbour.step
        written = formulas_of(other, given=False)[0]
        self.failing, self.goal, self._spans = neighbour.failing, written.term, {it.span for it in written.mentions}
        in_same_file = other.location.file == step.location.file
        self.in_same_lemma = in_same_file and other.id.rpartition("/")[0] == step.id.rpartition("/")[0]
        # A later lemma that passes may do so because it builds on the slip.
        self.is_later = in_same_file and not self.in_same_lemma and other.location.start > step.location.start

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.step)

    def effect(self, edits: Sequence[Edit]) -> Effect | None:
        if not any(each.site.span in self._spans for each in edits):
            return None
        changed = self.editor.changed(edits)
        view, goal = self._view, self.editor.term(changed)
        if view is None or (seen := view.goal(changed)) is None:
            return Effect(self, None, goal)
        if view.samples.failing(seen).any():
            sees_all = view.kind == "bounds" or changed.keys() == {0}
            return Effect(
                self, False if sees_all and not (self.failing and is_structured(self.editor.sequent)) else None, goal
            )
        with np.errstate(all="ignore"):
            old, new = (np.nan_to_num(margin(each, view.samples.few, {})).clip(0) for each in (view.sequent.goal, seen))
        if self.failing or not len(old):
            return Effect(self, True, goal)
        return Effect(
            self, True, goal, float(old.mean() - new.mean()), float((new < 1e-9).mean() - (old < 1e-9).mean())
        )

    def passes(self, edits: tuple[Edit, ...], prover: Prover) -> bool:
        """Slower than `effect`, and surer."""
        views = self._views
        return views is None or not prover.refutes(explicit(self.editor.edited(edits), views.constants))

    @cached_property
    def _views(self) -> Views | None:
        sequent = self.editor.sequent
        return (
            None
            if isinstance(sequent, Existential) and is_structured(sequent)
            else Views(self.editor, is_failing=self.failing)
        )

    @cached_property
    def _view(self) -> View | None:
        """A view of the neighbour that passes on its samples if the neighbour does."""
        views = [self._views.bounds, self._views.abstraction] if self._views else []
        return next((each for each in views if each and (self.failing or each.samples.is_blind)), None)
