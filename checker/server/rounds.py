"""What is done after each edit, in order: the edited lemma, its repairs, the whole paper, and its repairs.

This runs on the main thread, where a signal can stop a reading that the next edit has made useless.
"""

import _thread
import gc
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from checker.proof.document import Lemma
from checker.proof.source import InputError, Span
from checker.results.result import LemmaResult, Run
from checker.run import jobs
from checker.run.annotating import drafts
from checker.run.finding import holds_derivation
from checker.run.reading import Selection, narrowed
from checker.run.settings import Settings, load_settings
from checker.server.crew import Crew, Recent
from checker.server.marks import Fix, Lens, Mark, Marker, error_mark, problem
from checker.server.papers import BufferSession, OpenPaper, Readable, main_files
from checker.server.places import Place

_PAUSE = 0.3  # seconds without an edit before more than the edited lemma is looked at
_PATIENCE = 0.5  # seconds for which old marks stay while new ones are sought
_FIRST_BATCH = 4  # lemmas; each later batch is twice as large
_SPARE_MEMORY = 400  # answers beyond those of the open papers, so that undoing an edit is free
_SIGNAL = signal.SIGABRT if sys.platform == "win32" else signal.SIGUSR1


@dataclass(frozen=True)
class Request:
    """The editor's state after a change."""

    number: int
    texts: Mapping[str, str]  # of the open files
    edit: Place | None  # the text that was typed last
    marks: Sequence[Mark]  # those that still stand


@dataclass(frozen=True)
class Update:
    """Marks and lenses in place of those that stand where they do, and of all within `places`."""

    places: Sequence[Place]
    marks: Sequence[Mark] = ()
    lenses: Sequence[Lens] = ()
    is_verdict: bool = True  # it is all that there is to say of those places for now, even if that is nothing new
    is_confirmed: bool = False  # by a reading of the whole


class _Outdated(BaseException):
    """It is no `Exception`, so that no reader catches it."""


class Rounds:
    def __init__(self, post: Callable[[int, Update | None], None]) -> None:
        """`post` is given the number of a request with each update, and then None."""
        self._post = post
        self._wake = threading.Event()
        self._request = Request(0, {}, None, ())
        self._questions: list[tuple[Place, Sequence[Mark], Future[Fix | None]]] = []
        self._is_reading = self._is_stopped = False
        self._papers: dict[tuple[str, ...], OpenPaper] = {}
        self._memory = Recent()
        self._near, self._far = Crew(min(Settings().jobs, 2)), Crew(Settings().jobs)  # so an edit never queues

    def submit(self, request: Request) -> None:
        self._request = request
        self._interrupt()

    def accept(self, step: Place, marks: Sequence[Mark]) -> Future[Fix | None]:
        """The directives that declare the premises of this step's lemma."""
        answer: Future[Fix | None] = Future()
        self._questions.append((step, marks, answer))
        self._interrupt()
        return answer

    def stop(self) -> None:
        self._is_stopped = True
        self._interrupt()

    def run(self) -> None:
        """Until `stop`. The methods above are for other threads."""
        signal.signal(_SIGNAL, lambda *_: self._progress() if self._is_reading else None)
        with self._near, self._far:
            self._near.warm(jobs.FOR_PREMISES, self._near.count)
            finished = 0
            while self._wake.wait() and not self._is_stopped:
                self._wake.clear()
                request = self._request
                try:
                    self._answer_questions(request)
                    if request.number != finished and not self._is_stopped:
                        self._round(request)
                        finished = request.number
                except _Outdated:
                    self._is_reading = False
                    self._near.drop_running()
                    self._far.drop_running()
                if self._is_stopped:
                    break

    def _interrupt(self) -> None:
        self._wake.set()
        if self._is_reading:
            _thread.interrupt_main(_SIGNAL)

    def _progress(self, *_: object) -> None:
        if self._wake.is_set():
            self._is_reading = False
            raise _Outdated

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Reading takes no lock and leaves nothing behind, so it may be stopped anywhere."""
        self._is_reading = True
        try:
            self._progress()
            yield
        finally:
            self._is_reading = False

    def _session(self, request: Request, paper: OpenPaper, workers: Crew) -> BufferSession:
        settings = replace(paper.settings, paths=paper.paths)  # a repair is followed through this paper alone
        return BufferSession(workers, settings, self._memory, self._far, texts=request.texts, reading=self._reading)

    def _round(self, request: Request) -> None:
        known = {(mark.place, mark.signature): mark for mark in request.marks if mark.advice}
        post = partial(self._post, request.number)
        if request.edit:
            with self._guard(lambda _: None):  # the whole reading meets the same fault, and reports it
                self._edited_lemma(request, request.edit, known, post)
            self._pause()
        steps = 0
        for paper in self._open_papers(request, post):
            everywhere = [_all_of(file) for file in paper.opened]
            with self._guard(partial(_post_fault, post, everywhere)):
                steps += self._whole(request, paper, known, post)
        self._memory.capacity = 4 * steps + _SPARE_MEMORY
        post(None)
        if not self._wake.wait(_PAUSE):
            gc.collect()  # now, and not in the middle of an edit

    def _pause(self) -> None:
        self._wake.wait(_PAUSE)
        self._progress()

    @contextmanager
    def _guard(self, report: Callable[[InputError], None]) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            report(error)
        except Exception as error:
            traceback.print_exc()
            report(InputError(f"internal error ({type(error).__name__}): a fault in stepcheck, and not in your text"))

    def _open_papers(self, request: Request, post: Callable[[Update], None]) -> list[OpenPaper]:
        """The edited one first."""
        opened: dict[tuple[str, ...], list[str]] = {}
        settings: dict[tuple[str, ...], Settings] = {}
        for file, text in request.texts.items():
            with self._guard(partial(_post_fault, post, [_all_of(file)])):
                if holds_derivation(file, text):
                    own = load_settings(Path(file).parent)
                    with self._reading():
                        mains = main_files(file, request.texts, own)
                    opened.setdefault(mains, []).append(file)
                    settings.setdefault(mains, own)
                else:
                    post(Update([_all_of(file)], is_verdict=False, is_confirmed=True))
        self._papers = {mains: self._papers.get(mains) or OpenPaper(mains) for mains in opened}
        for mains, paper in self._papers.items():
            paper.opened, paper.settings = opened[mains], settings[mains]
        return sorted(self._papers.values(), key=lambda it: not request.edit or request.edit.file not in it.opened)

    def _paper_of(self, file: str) -> OpenPaper | None:
        return next((paper for paper in self._papers.values() if file in paper.opened), None)

    def _edited_lemma(self, request: Request, edit: Place, known: "_Advised", post: Callable[[Update], None]) -> None:
        paper = self._paper_of(edit.file)
        found = paper and paper.excerpt(self._session(request, paper, self._near), edit, request.marks)
        if not found:
            return
        places, readable = found
        start: float | None = time.monotonic()

        def progress(*_: object) -> None:
            nonlocal start
            self._progress()
            if start and time.monotonic() - start > _PATIENCE:
                start = None
                post(Update(places, is_verdict=False))

        def is_edited(place: Place) -> bool:
            return any(each.holds(place) for each in places)

        def show(marks: Sequence[Mark], lenses: Sequence[Lens]) -> None:
            marks, lenses = [*readable.faults, *marks], [*readable.lenses, *lenses]
            post(
                Update(
                    places, [it for it in marks if is_edited(it.place)], [it for it in lenses if is_edited(it.place)]
                )
            )

        if readable.selection is None:
            show((), ())
            return
        marker = Marker(readable.selection.document.sources)
        lemmas = [it for it in readable.selection.lemmas if any(is_edited(marker.place(at)) for at in _spans(it))]
        selection = narrowed(readable.selection, [each.key for each in lemmas])
        run = readable.session.check(selection, progress=progress)
        marks, lenses = (
            _with_advice([*marker.marks(run), *marker.warnings(selection.warnings)], known),
            [*marker.lenses(run)],
        )
        show(marks, lenses)
        if any(mark.level and not mark.advice and mark.signature for mark in marks):
            self._pause()
            self._advise(readable.session, selection, run, known)
            show(_with_advice(marks, known), lenses)

    def _whole(self, request: Request, paper: OpenPaper, known: "_Advised", post: Callable[[Update], None]) -> int:
        """Gives the number of steps. Only the lemmas of open files are checked, with those that they use."""
        readable = paper.whole(self._session(request, paper, self._far))
        elsewhere = [
            _at_start(each, paper.opened[0]) for each in readable.faults if each.place.file not in paper.opened
        ]
        everywhere, faults = [_all_of(file) for file in paper.opened], [*readable.faults, *elsewhere]
        if (whole := readable.selection) is None:
            post(Update(everywhere, faults, readable.lenses, is_confirmed=True))
            return 0
        marker, session = Marker(whole.document.sources), readable.session.with_store(whole)
        wanted = [it for it in whole.lemmas if any(marker.place(at).file in paper.opened for at in _spans(it))]
        self._memory.capacity = max(self._memory.capacity, 4 * sum(len(it.steps) for it in wanted) + _SPARE_MEMORY)
        results: dict[str, LemmaResult] = {}
        marks, lenses = [*faults, *marker.warnings(whole.warnings)], [*readable.lenses]
        for batch in _batches(wanted, marker, request.edit):
            run = session.check(narrowed(whole, [each.key for each in batch]), progress=self._progress)
            run = replace(run, lemmas=tuple(each for each in run.lemmas if each.lemma.key not in results))
            results |= {each.lemma.key: each for each in run.lemmas}
            with self._reading():
                new = _with_advice(list(marker.marks(run)), known), list(marker.lenses(run))
            post(Update((), *new, is_verdict=False))
            marks += new[0]
            lenses += new[1]
        post(Update(everywhere, marks, lenses, is_confirmed=True))
        open_places = {mark.place for mark in marks if mark.level and not mark.advice}
        if keys := [it.key for it in wanted if any(marker.place(step.location) in open_places for step in it.steps)]:
            selection = narrowed(whole, keys)
            run = Run(
                tuple(results[each.key] for each in selection.lemmas if each.key in results), whole.document.sources
            )
            self._advise(session, selection, run, known)
            post(Update(everywhere, _with_advice(marks, known), lenses, is_confirmed=True))
        return sum(len(each.steps) for each in wanted)

    def _advise(self, session: BufferSession, selection: Selection, run: Run, known: "_Advised") -> None:
        """Adds to what is `known`."""
        advised = session.advise(selection, run, errata=False, progress=self._progress)
        for mark in Marker(advised.sources).marks(advised, is_advised=True):
            if mark.level:
                known[mark.place, mark.signature] = mark

    def _answer_questions(self, request: Request) -> None:
        while self._questions:
            (step, marks, answer), fix = self._questions[0], None
            if not answer.cancelled() and (paper := self._paper_of(step.file)):
                with self._guard(lambda _: None):
                    fix = self._drafted(replace(request, marks=marks), paper, step)
            self._questions.pop(0)
            if answer.set_running_or_notify_cancel():
                answer.set_result(fix)

    def _drafted(self, request: Request, paper: OpenPaper, step: Place) -> Fix | None:
        """An excerpt is quick to read again and again, but may lack what the step rests on."""
        session = self._session(request, paper, self._near)
        found = paper.excerpt(session, step, request.marks)
        return (found and self._drafted_in(found[1], step)) or self._drafted_in(paper.whole(session), step)

    def _drafted_in(self, readable: Readable, step: Place) -> Fix | None:
        if readable.selection is None:
            return None
        marker = Marker(readable.selection.document.sources)
        keys = [it.key for it in readable.selection.lemmas if step in map(marker.place, _spans(it))]
        selection = replace(narrowed(readable.selection, keys), asked=frozenset(keys), picked=frozenset(keys))
        run = readable.session.check(selection, progress=self._progress)
        if not any(mark.is_conditional and mark.place == step for mark in marker.marks(run)):
            return None
        made = (each for each in drafts(readable.session, selection, run, self._progress) if each.is_kept)
        edits = tuple((marker.place(edit.span), edit.new) for each in made for edit in each.edits)
        return Fix("", edits) if edits else None


_Advised = dict[tuple[Place, int], Mark]  # by place and signature


def _with_advice(marks: Sequence[Mark], known: _Advised) -> list[Mark]:
    earlier = (known.get((mark.place, mark.signature)) for mark in marks)
    pairs = zip(marks, earlier, strict=True)
    return [replace(mark, advice=old.advice) if old and mark.level else mark for mark, old in pairs]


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


def _all_of(file: str) -> Place:
    return Place(file, 0, sys.maxsize)


def _at_start(fault: Mark, file: str) -> Mark:
    """Of a fault in a file that is not open."""
    return problem(Place(file, 0, 0), f"{Path(fault.place.file).name}: {fault.message[0]}")


def _post_fault(post: Callable[[Update], None], places: Sequence[Place], error: InputError) -> None:
    marks = [error_mark(InputError(str(error)), each.file) for each in places]
    post(Update(places, marks, is_confirmed=True))
