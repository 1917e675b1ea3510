"""The likeliest candidates are proved first, and each improvement is reported at once in case time runs out."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from checker.model.constants import Existential
from checker.model.repair import Case, Diagnosis
from checker.repair.candidates import Candidate, Workbench, plainest
from checker.repair.growth import growth_note
from checker.repair.proving import FIRST_STEPS, LAST_STEPS, MORE_STEPS, Prover, explicit
from checker.repair.samples import Samples
from checker.repair.structured import diagnose_structured
from checker.repair.tightening import is_sharp
from checker.repair.versions import history_note
from checker.terms import is_structured

_SHOWN = 3
_WORTH_SHOWING = 6.0  # the most by which a repair may cost more than the best
_CONVINCING = 5.0  # with a proved repair that costs less, no pair of edits is sought
_FAR_FETCHED = 14.0  # what costs more is true, but would only mislead
_MOST_UNSETTLED = 8
_SHARE = 0.92  # of the time; the rest lets the last answer arrive


def diagnose(case: Case, seconds: float, *, assumptions_only: bool = False) -> Iterator[Diagnosis]:
    """Ever better diagnoses of a step that has a counterexample. The last one counts."""
    sequent, deadline = case.step.sequent, time.monotonic() + seconds * _SHARE
    if sequent is None:
        return
    if not is_structured(sequent):
        yield from _diagnose_scalar(case, deadline, assumptions_only)
    elif not assumptions_only and not isinstance(sequent, Existential):
        yield from diagnose_structured(case, deadline)


def _diagnose_scalar(case: Case, deadline: float, assumptions_only: bool) -> Iterator[Diagnosis]:
    bench = Workbench(case, Prover(deadline))
    search = _Search(bench, 1 if assumptions_only else _SHOWN)
    if assumptions_only:
        yield from search.first_pass(bench.assumptions())
        if not any(each.cost < _CONVINCING + 1 for each in search.proved):
            yield from search.first_pass(bench.sign_assumptions())
        yield from search.second_pass()
        return
    search.growth = growth_note(bench.samples, case.witness, bench.writer)
    yield search.diagnosis()
    yield from search.first_pass([*bench.single_edits(), *bench.assumptions()])
    likely = [each for each in search.proved + search.unsettled if each.cost < _CONVINCING]
    if all(each.repair.kind == "relation" for each in likely):
        yield from search.first_pass([*bench.double_edits(), *bench.sign_assumptions()])
    yield from search.second_pass()
    yield from search.sharpness()


class _Search:
    def __init__(self, bench: Workbench, wanted: int) -> None:
        self.bench, self.prover, self.wanted = bench, bench.prover, wanted
        self.proved: list[Candidate] = []  # the best at each place, the likeliest first
        self.unsettled: list[Candidate] = []
        self.growth: str | None = None

    def diagnosis(self) -> Diagnosis:
        bench, repairs = self.bench, tuple(each.repair for each in self.proved)
        notes = [history_note(bench.case.before, bench.sequent, bench.writer)] if bench.case.before else []
        if self.growth and not (self.proved and self.proved[0].turn and repairs[0].kind != "exponent"):
            notes.append(self.growth)
        return Diagnosis(repairs, tuple(notes))

    def first_pass(self, candidates: Iterable[Candidate]) -> Iterator[Diagnosis]:
        queue = sorted(plainest(candidates), key=lambda each: each.cost)
        seen, room = set(), len(self.unsettled) + _MOST_UNSETTLED
        retuned: Counter[object] = Counter()
        while queue and self.prover.left() and len(self.unsettled) < room:
            candidate = queue.pop(0)
            sequent = explicit(candidate.repair.sequent, self.bench.constants)
            if (sequent, candidate.place) in seen or not self._would_be_shown(candidate):
                continue
            seen.add((sequent, candidate.place))
            if candidate.repair.condition and Samples(sequent, 400).failed.any():
                continue
            known = len(self.prover.witnesses)
            if self.prover.refutes(sequent):
                if candidate.turn and len(self.prover.witnesses) > known and retuned[candidate.place] < 3:
                    retuned[candidate.place] += 1  # the samples missed where it is hardest
                    self.bench.samples.add(self.prover.witnesses[-1])
                    queue = sorted([*queue, *self.bench.turns(candidate.turn[0])], key=lambda each: each.cost)
            elif sum(each.place == candidate.place for each in self.unsettled) < 2:
                if self.prover.proves(sequent, MORE_STEPS if len(self.unsettled) < 2 else FIRST_STEPS):
                    yield from self._accept(candidate)
                else:
                    self.unsettled.append(candidate)

    def second_pass(self) -> Iterator[Diagnosis]:
        """More effort for those that would be shown, and then yet more for those that would come first."""
        for steps in (MORE_STEPS, LAST_STEPS):
            for candidate in sorted(self.unsettled, key=lambda each: each.cost)[
                : 2 * _SHOWN if steps == MORE_STEPS else 2
            ]:
                sequent = explicit(candidate.repair.sequent, self.bench.constants)
                leads = not self.proved or candidate.cost < self.proved[0].cost
                worth = self._would_be_shown(candidate) and (leads or steps == MORE_STEPS)
                if worth and self.prover.left() and self.prover.proves(sequent, steps):
                    self.unsettled.remove(candidate)
                    yield from self._accept(candidate)

    def sharpness(self) -> Iterator[Diagnosis]:
        for index, each in enumerate(self.proved):
            if each.turn and each.turn[1].at_edge and not self.bench.constants and _can_be_sharp(each):
                dial, value = each.turn
                if is_sharp(self.bench.editor, dial, value, self.prover, thorough=index == 0):
                    repair = replace(each.repair, sharp=True, advice=f"{each.repair.advice}, which is sharp")
                    self.proved[index] = replace(each, repair=repair)
                    yield self.diagnosis()

    def _would_be_shown(self, candidate: Candidate) -> bool:
        better = [each for each in self.proved if each.cost <= candidate.cost]
        if len(better) >= self.wanted or any(_are_alternatives(candidate, each) for each in better):
            return False
        return candidate.cost <= min([_FAR_FETCHED, *(each.cost + _WORTH_SHOWING for each in better)])

    def _accept(self, candidate: Candidate) -> Iterator[Diagnosis]:
        sequent = explicit(candidate.repair.sequent, self.bench.constants)
        if candidate.repair.condition and not self.prover.admits(sequent):
            return
        everything, self.proved = sorted([*self.proved, candidate], key=lambda each: each.cost), []
        for each in everything:
            if self._would_be_shown(each):
                self.proved.append(each)
        yield self.diagnosis()


def _can_be_sharp(candidate: Candidate) -> bool:
    """In an identity every value is, which is not worth saying."""
    features = candidate.appraisal.features if candidate.appraisal else {}
    return bool(candidate.repair.new) and not features.get("equation") and not features.get("identity")


def _are_alternatives(one: Candidate, other: Candidate) -> bool:
    first, second = one.repair, other.repair
    if first.span is None or second.span is None:
        return first.span is second.span
    return (
        first.sequent == second.sequent
        or one.says_same_as(other)
        or one.place == other.place
        or first.span == second.span
    )
