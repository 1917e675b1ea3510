"""A document to its results: each distinct step is decided once, and each lemma is saved as soon as it is done."""

import json
import queue
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from checker.proof.document import Lemma, Step
from checker.results.result import Run, StepResult
from checker.run.deciding import (
    NO_CERTIFICATE,
    Decision,
    decide,
    needs_deciding,
    result_of,
    stored_problem,
    taken_as_read,
)
from checker.run.history import FOLLOWED, earlier_proofs, key_of, sequent_before
from checker.run.pursuer import Memory, Pursuer
from checker.run.reading import Selection
from checker.run.settings import Settings
from checker.run.status import with_status
from checker.run.store import Entry, Store
from checker.run.workers import Workers

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and how much there is


@dataclass(frozen=True)
class _Task:
    step: Step
    key: str
    seconds: float
    stored: Entry | None
    before: Entry | None
    future: Future[Decision] | None  # None for a step that is cited or unread


def quietly(doing: str, done: int, total: int) -> None:
    """The progress display that shows nothing."""


def as_they_finish(futures: Collection[Future[T]], doing: str, progress: Progress) -> Iterator[Future[T]]:
    """`progress` is called at least every 10 ms, and may raise to give up on the rest."""
    finished: queue.SimpleQueue[Future[T]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    done = 0
    try:
        while done < len(futures):
            progress(doing, done, len(futures))
            try:
                future = finished.get(timeout=0.01)
            except queue.Empty:
                continue
            done += 1
            yield future
    finally:
        for future in futures:
            future.cancel()


def check_selection(
    selection: Selection,
    workers: Workers,
    settings: Settings,
    store: Store | None = None,
    *,
    search: bool = True,
    memory: Memory | None = None,
    progress: Progress = quietly,
    follow: Callable[[Step], bool] = lambda _: True,
    anew: Collection[str] = (),
) -> Run:
    """The verdicts, without repairs. With `search` off, stored certificates alone are used.

    `follow` says which steps may be tried again with earlier steps and the text. The steps whose keys are in `anew` are
    searched for on their own, even if they were last proved that way.
    """
    start = time.perf_counter()
    tasks = _submit(selection, workers, settings, store, search, {} if memory is None else memory, anew)
    waiting: dict[Future[Decision], list[Lemma]] = {}
    left = dict.fromkeys(tasks, 0)
    for lemma in selection.lemmas:
        for task in tasks[lemma.key]:
            if task.future:
                waiting.setdefault(task.future, []).append(lemma)
                left[lemma.key] += 1
    results: dict[str, tuple[StepResult, ...]] = {}
    pursuer = Pursuer(workers, settings, selection.document.sources, store, search, memory)
    unfinished: list[Lemma] = []

    def finish(lemma: Lemma) -> None:
        entries = _entries(tasks[lemma.key], results[lemma.key]) | pursuer.entries(lemma)
        results[lemma.key] = pursuer.concluded(lemma, results[lemma.key])
        if store:
            store.save(lemma, entries)

    def decided(lemma: Lemma) -> None:
        results[lemma.key] = tuple(_result(task, settings, search) for task in tasks[lemma.key])
        for task in tasks[lemma.key]:  # now, since the run may be given up
            if memory is not None and task.future and task.future.result().repeatable:
                memory[task.key, task.seconds] = replace(task.future.result(), rejected=None)
        if pursuer.submit(lemma, [each for each in results[lemma.key] if follow(each.step)]):
            unfinished.append(lemma)
        else:
            finish(lemma)

    for lemma in selection.lemmas:
        if not left[lemma.key]:
            decided(lemma)
    try:
        for future in as_they_finish(waiting, "checking", progress):
            for lemma in waiting[future]:
                left[lemma.key] -= 1
                if not left[lemma.key]:
                    decided(lemma)
        for _ in as_they_finish(pursuer.futures, "following the argument", progress):
            while unfinished and pursuer.is_done(unfinished[0]):
                finish(unfinished.pop(0))
    finally:
        for pending in pursuer.futures:
            pending.cancel()
    unsearched = {
        key_of(it.step) for each in results.values() for it in each if it.reason == NO_CERTIFICATE and follow(it.step)
    }
    if search and unsearched and not anew:  # an edit has broken what they followed from
        again = partial(
            check_selection, selection, workers, settings, store, memory=memory, progress=progress, follow=follow
        )
        return replace(again(anew=unsearched), seconds=time.perf_counter() - start)
    if store:
        store.prune(selection.document.lemmas, selection.whole_files, selection.folders)
    decisions = [(task, task.future.result()) for each in tasks.values() for task in each if task.future]
    warnings = [f"{task.step.id}: {it.rejected}; searched again" for task, it in decisions if search and it.rejected]
    return Run(
        with_status((lemma, results[lemma.key]) for lemma in selection.lemmas),
        selection.document.sources,
        time.perf_counter() - start,
        (*(store.warnings if store else ()), *warnings),
    )


def _submit(
    selection: Selection,
    workers: Workers,
    settings: Settings,
    store: Store | None,
    search: bool,
    memory: Memory,
    anew: Collection[str],
) -> dict[str, list[_Task]]:
    earlier = earlier_proofs(selection.document.lemmas, store) if store else {}
    futures: dict[tuple[str, float, str], Future[Decision]] = {}
    tasks: dict[str, list[_Task]] = {lemma.key: [] for lemma in selection.lemmas}
    for lemma in selection.lemmas:
        for step in lemma.steps:
            key, future = key_of(step), None
            stored, before = store.find(lemma, key) if store else None, earlier.get((lemma.key, key))
            brief = step.surveyed and not (settings.strict or stored or before or step.erratum is not None)
            seconds = min(settings.timeout, settings.survey_timeout) if brief else settings.timeout
            if step.sequent and needs_deciding(step):
                question = (key, seconds, json.dumps(stored))
                known = None if key in anew else memory.get((key, seconds)) or memory.get((key, settings.timeout))
                if question not in futures and known:
                    futures[question] = Future()
                    futures[question].set_result(replace(known, seconds=0.0))
                elif question not in futures:
                    # A step that was proved from earlier ones is not searched for in vain again on its own.
                    is_followed = store is not None and "evidence" in (store.find(lemma, FOLLOWED + key) or ())
                    searches = search and (not is_followed or stored is not None or key in anew)
                    futures[question] = workers.submit(
                        decide, workers, step.sequent, stored, seconds, search=searches, before=before
                    )
                future = futures[question]
            tasks[lemma.key].append(_Task(step, key, seconds, stored, before, future))
    return tasks


def _result(task: _Task, settings: Settings, search: bool) -> StepResult:
    result = result_of(task.step, task.future.result()) if task.future else taken_as_read(task.step)
    broken = result.verdict not in ("proved", "conditional", "cited") and task.step.erratum is None
    return replace(
        result,
        uncertified=not search and result.verdict == "unknown",
        before=sequent_before(task.before) if broken else None,
        evidence_before=task.before.get("evidence") if broken and task.before else None,
        strict=settings.strict,
    )


def _entries(tasks: Sequence[_Task], results: Sequence[StepResult]) -> dict[str, Entry]:
    """Steps with no evidence are listed too, so that the next run can tell them from edited ones."""
    entries: dict[str, Entry] = {}
    for task, result in zip(tasks, results, strict=True):
        entry: dict[str, Any] = {"problem": stored_problem(task.step.sequent)} if task.step.sequent else {}
        if result.evidence is not None:
            entry["evidence"] = result.evidence
        elif task.stored:  # a run that came to nothing, say for lack of time, destroys nothing
            entry["evidence"] = task.stored["evidence"]
        if result.before is not None:
            entry["before"] = task.before
        if result.verdict != "cited":
            entries[task.key] = entry
    return entries
