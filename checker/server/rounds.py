"""What is done after each edit, in order: the edited lemma, its repairs, the whole paper, and its repairs.

This runs on the main thread, where a signal can stop a reading that the next edit has made useless.
"""

import _thread
import gc
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from checker.proof.source import InputError
from checker.run import jobs
from checker.run.caches import forget
from checker.run.finding import holds_derivation
from checker.run.settings import Settings, load_settings
from checker.server.crew import Crew, Recent
from checker.server.marks import Fix, Mark, error_mark
from checker.server.papers import BufferSession, OpenPaper, main_files
from checker.server.passes import Passes, Request, Update, all_of
from checker.server.places import Place

_PAUSE = 0.3  # seconds without an edit before more than the edited lemma is looked at
_SPARE_MEMORY = 400  # answers beyond those of the open papers, so that undoing an edit is free
_CHARACTERS_FOR_AN_ANSWER = 100  # a dense paper has a step in every 300, and a step has two or three answers
_EDITS_REMEMBERED = 40
_SIGNAL = signal.SIGABRT if sys.platform == "win32" else signal.SIGUSR1


class _Outdated(BaseException):
    """It is no `Exception`, so that no reader catches it."""


class Rounds:
    def __init__(self, post: Callable[[int, Update | None], None]) -> None:
        """`post` is given the number of a request with each update, and then None."""
        self._post = post
        self._wake = threading.Event()
        self._request = Request(0, {})
        self._questions: list[tuple[Place, Sequence[Mark], Future[Fix | None]]] = []
        self._is_reading = self._is_stopped = False
        self._papers: dict[tuple[str, ...], OpenPaper] = {}
        self._memory = Recent()
        self._forgotten = 0  # the request at which the caches were last emptied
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
        post = partial(self._post, request.number)
        passes = Passes(request, post, self._progress, self._pause)
        if request.edit:
            if paper := self._paper_of(request.edit.file):
                with self._guard(lambda _: None):  # the pass over the whole meets the same fault, and reports it
                    passes.edited_lemma(paper, self._session(request, paper, self._near), request.edit)
            self._pause()
        for paper in self._open_papers(request, post):
            with self._guard(partial(_post_fault, post, list(map(all_of, paper.opened)))):
                passes.whole(paper, self._session(request, paper, self._far))
        post(None)
        if not self._wake.wait(_PAUSE):
            gc.collect()  # now, and not in the middle of an edit

    def _pause(self) -> None:
        """An answer has just been given, so this is the time to tidy up after an author who is never idle."""
        if self._request.number - self._forgotten >= _EDITS_REMEMBERED:
            self._forgotten = self._request.number
            forget()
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
        self._memory.capacity = _SPARE_MEMORY + sum(map(len, request.texts.values())) // _CHARACTERS_FOR_AN_ANSWER
        for file, text in request.texts.items():
            with self._guard(partial(_post_fault, post, [all_of(file)])):
                if holds_derivation(file, text):
                    own = load_settings(Path(file).parent)
                    with self._reading():
                        mains = main_files(file, request.texts, own)
                    opened.setdefault(mains, []).append(file)
                    settings.setdefault(mains, own)
                else:
                    post(Update([all_of(file)], is_verdict=False, is_confirmed=True))
        self._papers = {mains: self._papers.get(mains) or OpenPaper(mains) for mains in opened}
        for mains, paper in self._papers.items():
            paper.opened, paper.settings = opened[mains], settings[mains]
        return sorted(self._papers.values(), key=lambda it: not request.edit or request.edit.file not in it.opened)

    def _paper_of(self, file: str) -> OpenPaper | None:
        return next((paper for paper in self._papers.values() if file in paper.opened), None)

    def _answer_questions(self, request: Request) -> None:
        while self._questions:
            (step, marks, answer), fix = self._questions[0], None
            if not answer.cancelled() and (paper := self._paper_of(step.file)):
                with self._guard(lambda _: None):
                    passes = Passes(replace(request, marks=marks), lambda _: None, self._progress, self._pause)
                    fix = passes.directives(paper, self._session(request, paper, self._near), step)
            self._questions.pop(0)
            if answer.set_running_or_notify_cancel():
                answer.set_result(fix)


def _post_fault(post: Callable[[Update], None], places: Sequence[Place], error: InputError) -> None:
    marks = [error_mark(InputError(str(error)), each.file) for each in places]
    post(Update(places, marks, is_confirmed=True))
