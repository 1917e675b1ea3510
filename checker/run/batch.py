"""A claim set, checked in parallel and reported in order. Nothing is stored."""

import queue
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass

from checker.proof.source import InputError
from checker.readers.claims import Row, read_rows
from checker.results.result import StepResult
from checker.run.advising import case_for, diagnosed, guarded
from checker.run.deciding import decide, result_of
from checker.run.settings import Settings
from checker.run.workers import Workers

_AHEAD = 1000  # rows in flight, so that one slow row does not idle the other workers


@dataclass(frozen=True)
class CheckedRow:
    row: Row
    result: StepResult | None  # None for a bad line
    warnings: tuple[str, ...] = ()


def read_claim_set(path: str) -> Iterator[Row]:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            yield from read_rows(file)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def check_rows(rows: Iterable[Row], workers: Workers, settings: Settings) -> Iterator[CheckedRow]:
    waiting: queue.Queue[Future[CheckedRow] | Exception | None] = queue.Queue(_AHEAD)

    def submit_all() -> None:
        """In a thread of its own, so that a caller who waits for each answer before the next line gets it."""
        try:
            for row in rows:
                waiting.put(workers.submit(_check_row, row, workers, settings))
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    threading.Thread(target=submit_all, daemon=True).start()
    while True:  # each wait is short, since a Ctrl-C that comes just as one begins is not seen until it ends
        try:
            item = waiting.get(timeout=0.1)
        except queue.Empty:
            continue
        if item is None:
            return
        if isinstance(item, Exception):
            raise item
        while not wait([item], timeout=0.1).done:
            pass
        yield item.result()


def _check_row(row: Row, workers: Workers, settings: Settings) -> CheckedRow:
    if isinstance(row.content, InputError):
        return CheckedRow(row, None)
    step = row.content.lemmas[0].steps[0]
    assert step.sequent
    result = result_of(step, decide(workers, step.sequent, None, settings.timeout, search=True))
    if not settings.repair or result.witness is None:
        return CheckedRow(row, result)
    case = case_for(result, (), row.content.sources)
    result, warnings = guarded(lambda it: diagnosed(it, case, workers, settings, row.read), result, "repairing")
    return CheckedRow(row, result, tuple(warnings))
