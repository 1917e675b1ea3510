"""Both sides of a failing step along one variable, the others staying at the witness. Floats: for the eye only."""

from collections.abc import Iterator, Mapping

import numpy as np

from checker.results.result import Plot
from checker.search.floats import Array, evaluate, truth
from checker.terms import RELATIONS, Existential, Sequent, Term, all_of, is_structured, variables_of

_SAMPLES = 161


def best_plot(sequent: Sequent, point: Mapping[Term, Term]) -> Iterator[Plot]:
    """The variable that matters is one along which the step goes from false to true, by a gap that can be seen."""
    if sequent.goal.op not in RELATIONS or is_structured(sequent):
        return
    constants = sequent.unknowns if isinstance(sequent, Existential) else ()  # along one, a larger would seem to help
    with np.errstate(all="ignore"):
        at = {name: float(np.ravel(evaluate(value, {}, {})[0])[0]) for name, value in point.items()}
        scored = [
            found
            for name in variables_of(sequent.goal)
            for values, logarithmic in _sweeps(at[name], name.op == "int")
            if name not in constants and (found := _along(sequent, at, name, values, logarithmic))
        ]
    if scored:
        yield max(scored, key=lambda each: each[0])[1]


def _sweeps(centre: float, integer: bool) -> Iterator[tuple[Array, bool]]:
    if not np.isfinite(centre):
        return
    for reach in (1, 4, 20):
        width = reach * (max(abs(centre), 6) if integer else abs(centre) or 1)
        values = np.append(np.linspace(centre - width, centre + width, _SAMPLES), centre)
        yield np.unique(np.round(values) if integer else values), False
    if centre > 0 and not 0.01 < centre < 100:
        values = np.append(np.logspace(0, np.clip(1.5 * np.log10(centre), -300, 300), _SAMPLES), centre)
        yield np.unique(np.round(values) if integer else values), True


def _along(
    sequent: Sequent, at: Mapping[Term, float], name: Term, values: Array, logarithmic: bool
) -> tuple[float, Plot] | None:
    points = {each: values if each is name else np.full(len(values), value) for each, value in at.items()}

    def spread(array: Array) -> Array:
        return np.broadcast_to(array, values.shape)

    # The kernel has confirmed the witness, which floats could not do for an equation.
    moving = all_of(each for each in sequent.hypotheses if name in each.variables)
    admitted = truth(moving, points, {})[0] | (values == at[name])
    holds, fails = (np.broadcast_to(mask, values.shape) & admitted for mask in truth(sequent.goal, points, {}))
    left, right = (np.where(admitted, spread(evaluate(side, points, {})[0]), np.nan) for side in sequent.goal.args)
    undefined = np.isnan(left + right)[values == at[name]].all()  # elsewhere NaN may only be an overflow
    drawn = np.isfinite(left) & np.isfinite(right)
    if drawn.sum() < 3:
        return None
    fails = fails | (values == at[name]) | (admitted & (np.isnan(left) | np.isnan(right)) & undefined)
    height = np.ptp(np.concatenate([left[drawn], right[drawn]])) or 1.0
    gap = np.abs(left - right)[fails & drawn].max(initial=0) / height
    balance = min(holds.sum(), fails.sum()) / admitted.sum()
    score = (holds.any() and fails.any()) + 2 * balance + min(4 * gap, 1) + min(drawn.sum() / 40, 0.5)
    keep = slice(np.flatnonzero(admitted)[0], np.flatnonzero(admitted)[-1] + 1)
    samples = (tuple(array[keep].tolist()) for array in (values, left, right, fails))
    return float(score), Plot(name, at[name], logarithmic, *samples)
