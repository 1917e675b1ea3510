"""How far the numbers of a proved step can go."""

import time
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from checker.repair.candidates.numbers import Parameter, parameters_of
from checker.repair.candidates.values import Value, intricacy, values_for
from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import VALUE, Change, Edit, sites_of
from checker.repair.edits.writing import Writer
from checker.repair.proving import MORE_STEPS, Prover
from checker.repair.sampling.samples import Samples, margin
from checker.results.repair import Case, Slack
from checker.terms import Existential, Term, is_structured, num, substitute

_HAIR = Fraction(1, 10**6)
_TRIED = 3  # values for one number
_WORTH_SAYING = 0.02  # the least relative change


def slack(case: Case, seconds: float) -> Iterator[Slack]:
    """For each coefficient and exponent of the bound that is not the best, a better value that is proved."""
    sequent = case.step.sequent
    if sequent is None or isinstance(sequent, Existential) or is_structured(sequent) or sequent.goal.op[0] not in "<>":
        return
    prover, samples = Prover(time.process_time() + 0.92 * seconds), Samples(sequent, failing=False)
    editor, writer = Editor(case.step), Writer(case.step, case.sources)
    for parameter in parameters_of(sites_of(case, editor.formulas[:1])):
        if not _is_adjustable(parameter) or not prover.left():
            continue
        for value in _tighter(parameter, editor, samples)[:_TRIED]:
            change = Change(parameter.kind, (Edit(parameter.site, value.term),), 0.0)
            tighter, written = editor.edited(change.edits), writer.replacement(change)
            if written and not prover.refutes(tighter) and prover.proves(tighter, MORE_STEPS):
                sharp = value.at_edge and is_sharp(editor, parameter, value, prover, thorough=True, onwards=True)
                yield Slack(parameter.kind, written[0], writer.typed(written[0]), written[1], tighter, sharp)
                break


def is_sharp(
    editor: Editor, parameter: Parameter, value: Value, prover: Prover, *, thorough: bool, onwards: bool = False
) -> bool:
    """Whether the kernel refutes the step with the value a millionth nearer to the old one, or farther from it."""
    larger = (abs(value.size) < abs(parameter.old)) != onwards
    if value.size * parameter.old <= 0:
        return False
    moved = value.term * num(1 + (_HAIR if larger else -_HAIR))
    sequent = editor.edited((Edit(parameter.site, substitute(parameter.template, {VALUE: moved})),))
    return prover.refutes(sequent) or (thorough and prover.left() > 0 and prover.refutes(sequent, thorough=True))


def _is_adjustable(parameter: Parameter) -> bool:
    """The left side is what is being bounded, and the 1 of `1 - x` or `1/x` is no estimate."""
    site = parameter.site
    structural = parameter.old in (0, 1) or site.role == ("log", 1) or site.in_fraction
    return parameter.is_written and site.path[0] == 1 and site.own and not structural


def _tighter(parameter: Parameter, editor: Editor, samples: Samples) -> list[Value]:
    """The best first, unless a simpler one is nearly as good."""
    goal = editor.lowered(editor.term(editor.changed((Edit(parameter.site, VALUE),))))
    if goal is None:  # the number is an argument of something opaque
        return []

    def margins(value: Term) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.nan_to_num(margin(substitute(goal, {VALUE: value}), samples.few, {}))

    now, old = margins(num(parameter.old)), float(parameter.old)
    found = []
    for value in values_for(goal, parameter.old, samples.few, samples.accurate):
        if value.size > 0 and abs(value.size - old) > _WORTH_SAYING * old and value.past_edge < 0.7:
            gain = now - margins(value.term)
            if gain.min(initial=0) > -1e-9 and gain.max(initial=0) > 1e-9:
                found.append(value)
    return sorted(found, key=lambda each: 6 * each.past_edge + intricacy(each.term) - 1.5 * each.at_edge)
