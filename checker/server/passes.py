"""The passes over a paper after an edit: over an excerpt with the edited lemma, and then over the whole."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from checker.proof.document import Lemma, Step
from checker.proof.source import Span
from checker.results.result import LemmaResult, Run, StepResult
from checker.run.annotating import drafts
from checker.run.engine import check_selection
from checker.run.history import key_of
from checker.run.reading import Selection, narrowed
from checker.server.marks import Fix, Lens, Mark, Marker, problem
from checker.server.papers import BufferSession, OpenPaper, Readable
from checker.server.places import Place

_PATIENCE = 0.5  # seconds for which old marks stay while new ones are sought
_NEAR = 600  # characters from an edit to the sign of a step that it may be part of
_FIRST_BATCH = 4  # lemmas; each later batch is twice as large


@dataclass(frozen=True)
class Request:
    """The editor's state after a change."""

    number: int
    texts: Mapping[str, str]  # of the open files
    edit: Place | None = None  # the text that was typed last
    marks: Sequence[Mark] = ()  # those that the edits have left standing
    lenses: Sequence[Lens] = ()


@dataclass(frozen=True)
class Update:
    """Marks and lenses in place of those that stand where they do, and of all within `places`."""

    places: Sequence[Place]
    marks: Sequence[Mark] = ()
    lenses: Sequence[Lens] = ()
    is_verdict: bool = True  # it is all that there is to say of those places for now, even if that is nothing new
    is_confirmed: bool = False  # by a pass over the whole


class Passes:
    """Those for one request. `progress` and `pause` raise when it is out of date."""

    def __init__(
        self, request: Request, post: Callable[[Update], None], progress: Callable[..., None], pause: Callable[[], None]
    ) -> None:
        self._request, self._post, self._progress, self._pause = request, post, progress, pause
        self._advised = {(mark.place, mark.signature): mark for mark in request.marks if mark.advice}

    def edited_lemma(self, paper: OpenPaper, session: BufferSession, edit: Place) -> None:
        if not (found := paper.excerpt(session, edit, self._request.marks)):
            return
        places, readable = found
        start: float | None = time.monotonic()

        def is_edited(place: Place) -> bool:
            return any(each.holds(place) for each in places)

        def show(marks: Sequence[Mark], lenses: Sequence[Lens]) -> None:
            marks = [each for each in (*readable.faults, *self._with_advice(marks)) if is_edited(each.place)]
            self._post(Update(places, marks, [each for each in (*readable.lenses, *lenses) if is_edited(each.place)]))

        def progress(*_: object) -> None:
            nonlocal start
            self._progress()
            if start and time.monotonic() - start > _PATIENCE:
                start = None
                self._post(Update(places if is_checked else [edit], is_verdict=False))

        if readable.selection is None:
            show((), ())
            return
        session, marker = readable.session, Marker(readable.selection.document.sources)
        lemmas = [it for it in readable.selection.lemmas if any(is_edited(marker.place(at)) for at in _spans(it))]
        selection = narrowed(readable.selection, [each.key for each in lemmas])
        is_checked = not any(step.surveyed for lemma in lemmas for step in lemma.steps)
        check = partial(
            check_selection, selection, session.workers, session.settings, memory=session.memory, progress=progress
        )
        known = {(mark.place, mark.key) for mark in self._request.marks}
        near = Place(edit.file, edit.start - _NEAR, edit.end + _NEAR)

        def is_changed(step: Step) -> bool:
            """Far from the edit, a surveyed step differs only for the text that the excerpt lacks."""
            place = marker.place(step.location)
            return (place, key_of(step)) not in known and is_edited(place) and (near.meets(place) or not step.surveyed)

        if early := _settled_early(check(follow=lambda _: False), is_changed, marker):
            start = None
            self._post(Update([edit], early))
        run = check(follow=lambda step: not step.surveyed or is_changed(step))
        if not is_checked:  # the other steps keep their marks for now
            new = [marker.mark(lemma, each) for lemma, each in run.results() if is_changed(each.step)]
            mended = [mark.place for mark in self._request.marks if not mark.key and is_edited(mark.place)]
            self._post(Update([edit, *mended], [*new, *(each for each in readable.faults if is_edited(each.place))]))
            return
        marks, lenses = [*marker.marks(run), *marker.warnings(selection.warnings)], list(marker.lenses(run))
        show(marks, lenses)
        if any(mark.lacks_advice for mark in self._with_advice(marks)):
            self._pause()
            self._advise(session, selection, run)
            show(marks, lenses)

    def whole(self, paper: OpenPaper, session: BufferSession) -> None:
        """Only the lemmas of open files are checked, with those that they use, and only if an edit affects them."""
        request = self._request
        counts = _sizes(request.marks, request.lenses, paper)
        lacking = {mark.origin for mark in request.marks if mark.lacks_advice}
        standing = {origin for origin, size in paper.sizes.items() if counts[origin] == size and origin not in lacking}
        readable = paper.whole(session, standing)
        everywhere, first = [all_of(file) for file in paper.opened], paper.opened[0]
        elsewhere = [_at_start(each, first) for each in readable.faults if each.place.file not in paper.opened]
        marks, lenses = [*readable.faults, *elsewhere], [*readable.lenses]
        if (whole := readable.selection) is None:
            self._post(Update(everywhere, marks, lenses, is_confirmed=True))
            return
        origins = dict(paper.origins)
        standing &= set(origins.values())
        marks += (each for each in request.marks if each.origin in standing)
        lenses += (each for each in request.lenses if each.origin in standing)
        paper.sizes = {origin: paper.sizes[origin] for origin in standing}
        marker, session = Marker(whole.document.sources, origins), readable.session.with_store(whole)
        marks += (warnings := list(marker.warnings(whole.warnings)))
        if not warnings:  # a warning might have come from a unit with no step
            paper.sizes |= dict.fromkeys({*origins.values()} - standing - {*map(marker.origin, whole.lemmas)}, 0)
        wanted = [
            lemma
            for lemma in whole.lemmas
            if marker.origin(lemma) not in standing
            and any(marker.place(at).file in paper.opened for at in _spans(lemma))
        ]
        results: dict[str, LemmaResult] = {}
        for batch in _batches(wanted, marker, request.edit):
            keys = {each.key for each in batch}
            run = session.check(narrowed(whole, keys), progress=self._progress)
            results |= {each.lemma.key: each for each in run.lemmas}
            run = replace(run, lemmas=tuple(each for each in run.lemmas if each.lemma.key in keys))
            with session.reading():
                new_marks, new_lenses = self._with_advice(list(marker.marks(run))), list(marker.lenses(run))
            sizes = _sizes(new_marks, new_lenses, paper)
            own = (marker.origin(each.lemma) for each in run.lemmas if _is_repeatable(each))
            paper.sizes |= {origin: sizes[origin] for origin in own if origin is not None}
            self._post(Update((), new_marks, new_lenses, is_verdict=False))
            marks += new_marks
            lenses += new_lenses
        self._post(Update(everywhere, marks, lenses, is_confirmed=True))
        lacking_at = {mark.place for mark in marks if mark.lacks_advice}
        if keys := {it.key for it in wanted if not lacking_at.isdisjoint(map(marker.place, _spans(it)))}:
            selection = narrowed(whole, keys)
            self._advise(session, selection, Run(tuple(results[it.key] for it in selection.lemmas), marker.sources))
            self._post(Update(everywhere, self._with_advice(marks), lenses, is_confirmed=True))

    def directives(self, paper: OpenPaper, session: BufferSession, step: Place) -> Fix | None:
        """For the premises of a step's lemma. An excerpt is quick to read again and again, but may lack some."""
        found = paper.excerpt(session, step, self._request.marks)
        return (found and self._drafted(found[1], step)) or self._drafted(paper.whole(session, ()), step)

    def _drafted(self, readable: Readable, step: Place) -> Fix | None:
        if readable.selection is None:
            return None
        marker = Marker(readable.selection.document.sources)
        keys = frozenset(it.key for it in readable.selection.lemmas if step in map(marker.place, _spans(it)))
        selection = replace(narrowed(readable.selection, keys), asked=keys, picked=keys)
        run = readable.session.check(selection, progress=self._progress)
        if not any(mark.is_conditional and mark.place == step for mark in marker.marks(run)):
            return None
        made = (each for each in drafts(readable.session, selection, run, self._progress) if each.is_kept)
        edits = tuple((marker.place(edit.span), edit.new) for each in made for edit in each.edits)
        return Fix("", edits) if edits else None

    def _advise(self, session: BufferSession, selection: Selection, run: Run) -> None:
        advised = session.advise(selection, run, errata=False, progress=self._progress)
        for mark in Marker(advised.sources).marks(advised, is_advised=True):
            if mark.level:
                self._advised[mark.place, mark.signature] = mark

    def _with_advice(self, marks: Sequence[Mark]) -> list[Mark]:
        pairs = ((mark, self._advised.get((mark.place, mark.signature))) for mark in marks)
        return [replace(mark, advice=old.advice) if old and mark.lacks_advice else mark for mark, old in pairs]


def _sizes(marks: Sequence[Mark], lenses: Sequence[Lens], paper: OpenPaper) -> Counter[int | None]:
    shown: list[Mark | Lens] = [*marks, *lenses]
    return Counter(each.origin for each in shown if each.place.file in paper.opened)


def _settled_early(run: Run, is_changed: Callable[[Step], bool], marker: Marker) -> list[Mark]:
    """Of the steps that have changed, if the directives alone prove them all or refute one.

    Following the argument through earlier steps and the text takes ten times as long.
    """
    changed = [(each, result) for each in run.lemmas for result in each.steps if is_changed(result.step)]
    settled = [(each.lemma, result) for each, result in changed if _is_settled(result, each)]
    if len(settled) < len(changed) and not any(result.verdict == "refuted" for _, result in settled):
        return []
    return [marker.mark(lemma, result) for lemma, result in settled]


def _is_settled(result: StepResult, lemma: LemmaResult) -> bool:
    """Earlier steps cannot prove a refuted one if they follow from the directives themselves."""
    if result.verdict != "refuted":
        return result.verdict in ("proved", "conditional", "cited")
    earlier = (each for each in lemma.steps if each.step.number < result.step.number)
    is_alone = not lemma.lemma.uses and all(each.verdict in ("proved", "refuted") for each in earlier)
    return is_alone and not result.step.surveyed


def _is_repeatable(result: LemmaResult) -> bool:
    """Not if the results name lines of another file, which could move unseen."""
    places = (premise.location for each in result.steps for premise in each.premises if premise.location)
    files = {span.file for span in (*_spans(result.lemma), *places)}
    return len(files) == 1 and not result.lemma.warnings and all(each.verdict != "error" for each in result.steps)


def _batches(lemmas: Sequence[Lemma], marker: Marker, edit: Place | None) -> Iterator[list[Lemma]]:
    """Those nearest to the edit first; with no edit, those that have directives."""

    def urgency(lemma: Lemma) -> tuple[bool, int]:
        if edit is None:
            return all(step.surveyed for step in lemma.steps), 0
        return min((at.file != edit.file, abs(at.start - edit.start)) for at in map(marker.place, _spans(lemma)))

    waiting, size = sorted(lemmas, key=urgency), _FIRST_BATCH
    while waiting:
        yield waiting[:size]
        waiting, size = waiting[size:], 2 * size


def _spans(lemma: Lemma) -> list[Span]:
    return [lemma.location, *(step.location for step in lemma.steps)]


def all_of(file: str) -> Place:
    return Place(file, 0, sys.maxsize)


def _at_start(fault: Mark, file: str) -> Mark:
    """Of a fault in a file that is not open."""
    return problem(Place(file, 0, 0), f"{Path(fault.place.file).name}: {fault.message[0]}")
