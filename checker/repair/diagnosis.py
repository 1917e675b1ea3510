"""The likeliest candidates are proved first, and each improvement is reported at once in case time runs out."""

import math
import time
from bisect import insort
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from checker.repair.candidates.proposer import Candidate, Proposer, plainest
from checker.repair.candidates.versions import history_note
from checker.repair.proving import FIRST_STEPS, LAST_STEPS, MORE_STEPS, Prover, is_proof_of, provable
from checker.repair.sampling.samples import Samples
from checker.repair.tightening import is_sharp
from checker.results.repair import Case, Diagnosis, Repair
from checker.terms import Existential, Sequent, is_structured

_SHOWN = 3
_WORTH_SHOWING = 6.0  # the most by which a repair may cost more than the best
_CERTAIN = 2.0  # with a proved edit that costs less, no other view is tried
_CONVINCING = 5.5  # with a proved repair that costs less, no pair of edits is sought
_FAR_FETCHED = 14.0  # a repair that costs more is true, but would only mislead
_COMMON_SLIP = 3.3  # in a longer step, a change that costs more is screened only if no cheaper one is likely
_WORTH_A_NOTE = 8.0  # the most that an edit may cost to be mentioned without a proof
_CLEAR_LEAD = 2.0
_LONG = 120  # a goal with more operations and operands is long
_MOST_UNSETTLED = 8
_SHARE = 0.92  # of the time; the rest lets the last answer arrive


def diagnose(case: Case, seconds: float) -> Iterator[Diagnosis]:
    """Ever better diagnoses of a step that has a counterexample. The last one counts."""
    sequent, deadline = case.step.sequent, time.process_time() + seconds * _SHARE
    if sequent is None or (is_structured(sequent) and isinstance(sequent, Existential)):
        return
    proposer = Proposer(case, Prover(deadline))
    search = _Search(proposer, early_deadline=deadline - seconds / 2)
    yield search.diagnosis()
    for candidates in _rounds(proposer, search):
        yield from search.first_pass(candidates)
    yield from search.second_pass()
    yield from search.sharpness()
    yield from search.conjecture()


def _rounds(proposer: Proposer, search: "_Search") -> Iterator[list[Candidate]]:
    """Batches of candidates, the cheapest to find first. A later batch is sought only while no repair convinces."""
    yield list(proposer.reverts())
    views = proposer.views
    main, model = views.bounds or views.abstraction, None if views.is_arithmetic else views.model
    if main and main.sequent.goal.size > _LONG:  # it may take most of the time to prove, and the rest to search
        likely = sorted(proposer.copying_slips(main), key=lambda each: each.cost)
        yield [each for each in likely[:_SHOWN] if each.cost < _CERTAIN]
        if search.has_edit(below=_CERTAIN):
            return
    first = [*views.mismatches(), *filter(None, (model, main))]
    most = _COMMON_SLIP if main and main.sequent.goal.size > _LONG / 2 else math.inf
    yield [*(it for view in first for it in proposer.single_edits(view, most)), *proposer.assumptions()]
    if search.has_edit(below=_CERTAIN):
        return
    if most < math.inf and not search.has_likely_edit():
        yield [it for view in first for it in proposer.rare_slips(view, most)]
    others = [view for view in (views.abstraction, views.model) if view and view not in first]
    yield [it for view in others for it in proposer.single_edits(view)]
    if views.is_structured and not search.has_edit(below=_CONVINCING):
        yield list(
            proposer.unscreened_edits(filter(None, (views.model, views.bounds if views.is_arithmetic else None)))
        )
    if not search.has_likely_repair():
        pairs = proposer.double_edits(view) if (view := model or main) else ()
        yield [*pairs, *proposer.sign_assumptions()]


class _Search:
    def __init__(self, proposer: Proposer, early_deadline: float) -> None:
        self._early_deadline = early_deadline  # for the runners-up, once an edit is certain
        self.proposer, self.prover = proposer, proposer.prover
        self.proved: list[Candidate] = []  # the best at each place, the likeliest first
        self.unsettled: list[Candidate] = []
        self._sharp: set[Candidate] = set()
        self._provable = cache(partial(provable, constants=proposer.views.constants))
        self._seen: set[tuple[Sequent, object]] = set()

    def diagnosis(self) -> Diagnosis:
        proposer = self.proposer
        notes = [history_note(proposer.case.before, proposer.sequent, proposer.writer)] if proposer.case.before else []
        is_constant = self.proved and self.proved[0].tuning and self.proved[0].kind != "exponent"
        if proposer.growth and not is_constant:
            notes.append(proposer.growth.note(proposer.writer))
        return Diagnosis(tuple(map(self._repair, self.proved)), tuple(notes))

    def has_edit(self, below: float) -> bool:
        return any(each.change and each.cost < below and each.kind != "relation" for each in self.proved)

    def has_likely_edit(self) -> bool:
        edits = (each for each in self.proved + self.unsettled if each.change and each.kind != "relation")
        return any(each.cost < _CONVINCING for each in edits)

    def has_likely_repair(self) -> bool:
        return any(each.cost < _CONVINCING and each.kind != "relation" for each in self.proved + self.unsettled)

    def first_pass(self, candidates: Iterable[Candidate]) -> Iterator[Diagnosis]:
        queue = sorted(plainest(candidates), key=lambda each: each.cost)
        room = len(self.unsettled) + _MOST_UNSETTLED
        retuned: Counter[object] = Counter()
        while queue and self.prover.left() and len(self.unsettled) < room:
            candidate = queue.pop(0)
            if (
                not self._would_be_shown(candidate)
                or ((sequent := self._question(candidate)), candidate.place) in self._seen
            ):
                continue
            known = len(self.prover.witnesses)
            if self._is_ruled_out(candidate, sequent):
                view, place = candidate.view, candidate.place
                if view and candidate.tuning and len(self.prover.witnesses) > known and retuned[place] < 3:
                    retuned[place] += 1  # the samples missed where it is hardest
                    view.samples.add(self.prover.witnesses[-1])
                    queue = sorted(
                        [*queue, *self.proposer.tunings(view, candidate.tuning[0])], key=lambda each: each.cost
                    )
            elif candidate.change and candidate.appraisal and not candidate.appraisal.is_settled:
                settled = candidate.appraisal.settled(candidate.change, self.prover)
                cost = candidate.cost + settled.cost - candidate.appraisal.cost
                insort(queue, replace(candidate, appraisal=settled, cost=cost), key=lambda each: each.cost)
                continue
            elif self._is_worth_trying(candidate):
                if self._was_proved(candidate) or self.prover.proves(sequent, self._effort(candidate, queue)):
                    yield from self._accept(candidate)
                else:
                    self.unsettled.append(candidate)
            self._seen.add((sequent, candidate.place))

    def second_pass(self) -> Iterator[Diagnosis]:
        """More effort for those that would be shown, and then yet more for those that would come first."""
        stages = [(MORE_STEPS, 2 * _SHOWN), (LAST_STEPS, 2)]
        if not self.has_edit(below=_FAR_FETCHED):  # the step is hard however it is edited, so depth beats breadth
            stages.insert(0, (LAST_STEPS, _SHOWN))
        for steps, count in stages:
            for candidate in sorted(self.unsettled, key=lambda each: each.cost)[:count]:
                leads = not self.proved or candidate.cost < self.proved[0].cost
                worth = self._would_be_shown(candidate) and (leads or steps == MORE_STEPS or count == _SHOWN)
                if worth and self.prover.left() and self.prover.proves(self._question(candidate), steps):
                    self.unsettled.remove(candidate)
                    yield from self._accept(candidate)

    def sharpness(self) -> Iterator[Diagnosis]:
        for index, each in enumerate(self.proved):
            worth = _can_be_sharp(each) and not self.proposer.views.constants and self.prover.left()
            if worth and each.tuning and is_sharp(self.proposer.editor, *each.tuning, self.prover, thorough=index == 0):
                self._sharp.add(each)
                yield self.diagnosis()

    def conjecture(self) -> Iterator[Diagnosis]:
        """If no edit is proved, a note names the likeliest one that the samples allow."""
        edits = (each for each in self.unsettled if each.view and each.span and each.kind != "relation")
        best = min(edits, key=lambda each: each.cost, default=None)
        if best and best.span and best.cost < _WORTH_A_NOTE and not any(each.change for each in self.proved):
            place = f"line {best.span.line}, column {best.span.column}"
            note = f"an edit passes every sample, but was not proved in time: at {place}, {best.advice}"
            found = self.diagnosis()
            yield replace(found, notes=(*found.notes, note))

    def _is_worth_trying(self, candidate: Candidate) -> bool:
        """Not after two of its alternatives have resisted a proof, or an assumption that admits the same samples."""
        if candidate.change:
            return sum(each.place == candidate.place for each in self.unsettled) < 2
        others = [each.values for each in self.unsettled if each.condition]
        return len(others) < 2 and not (candidate.values and candidate.values in others)

    def _was_proved(self, candidate: Candidate) -> bool:
        """Whether it brings back the goal from before an edit, and the certificate of that still proves it."""
        case, sequent = self.proposer.case, self.proposer.repaired(candidate)
        if case.before is None or case.evidence is None or sequent.goal is not case.before.goal:
            return False
        return is_proof_of(sequent, case.evidence)

    def _effort(self, candidate: Candidate, rest: Sequence[Candidate]) -> int:
        """A clear favourite gets all the effort at once, before unlikelier candidates have used up the time."""
        others = (*self.proved, *self.unsettled, *rest)
        rivals = (each for each in others if each.advice != candidate.advice and not each.says_same_as(candidate))
        if candidate.cost < _CONVINCING and all(each.cost > candidate.cost + _CLEAR_LEAD for each in rivals):
            return LAST_STEPS
        return MORE_STEPS if len(self.unsettled) < 2 else FIRST_STEPS

    def _question(self, candidate: Candidate) -> Sequent:
        return self._provable(self.proposer.repaired(candidate))

    def _repair(self, candidate: Candidate) -> Repair:
        appraisal, is_sharp = candidate.appraisal, candidate in self._sharp
        return Repair(
            candidate.kind,
            candidate.span,
            candidate.new,
            self.proposer.repaired(candidate),
            f"{candidate.advice}, which is sharp" if is_sharp else candidate.advice,
            candidate.condition,
            is_sharp,
            appraisal.breaks if appraisal else (),
            appraisal.mends if appraisal else (),
            bool(appraisal and appraisal.own["rewords"]),
            bool(appraisal and appraisal.own["redefines"]),
        )

    def _is_ruled_out(self, candidate: Candidate, sequent: Sequent) -> bool:
        if candidate.condition and not is_structured(sequent) and Samples(sequent, 400).failed.any():
            return True
        # To claim more in an earlier line, which then fails, would only move the fault.
        is_upstream = candidate.change and any(each.site.formula for each in candidate.change.edits)
        return bool(is_upstream and candidate.appraisal and candidate.appraisal.breaks) or self.prover.refutes(sequent)

    def _would_be_shown(self, candidate: Candidate) -> bool:
        better = [each for each in self.proved if each.cost <= candidate.cost]
        # An assumption is no reason to hide the best edit, nor an edit to hide the best assumption.
        limits = [each.cost + _WORTH_SHOWING for each in better if bool(each.change) == bool(candidate.change)]
        if len(better) >= _SHOWN or candidate.cost > min([_FAR_FETCHED, *limits]):
            return False
        return not any(self._are_alternatives(candidate, each) for each in better)

    def _are_alternatives(self, one: Candidate, other: Candidate) -> bool:
        if one.span is None or other.span is None:
            return one.span is other.span
        if one.says_same_as(other) or one.place == other.place or one.span == other.span:
            return True
        return one.span.holds(other.span) != other.span.holds(one.span) and self.proposer.repaired(
            one
        ) == self.proposer.repaired(other)

    def _accept(self, candidate: Candidate) -> Iterator[Diagnosis]:
        sequent = self._question(candidate)
        assumes_more = not set(sequent.hypotheses) <= set(self.proposer.views.sequent.hypotheses)
        if assumes_more and not self.prover.admits(sequent):
            return
        everything, self.proved = sorted([*self.proved, candidate], key=lambda each: each.cost), []
        for each in everything:
            if self._would_be_shown(each):
                self.proved.append(each)
        if self.has_edit(below=_CERTAIN):
            soon = time.process_time() + self.prover.left() / 4
            self.prover.deadline = max(self._early_deadline, soon)
        yield self.diagnosis()


def _can_be_sharp(candidate: Candidate) -> bool:
    """In an identity every value is, which is not worth saying."""
    features = candidate.appraisal.own if candidate.appraisal else {}
    at_edge = candidate.tuning is not None and candidate.tuning[1].at_edge
    return at_edge and bool(candidate.new) and not features.get("equation") and not features.get("identity")
