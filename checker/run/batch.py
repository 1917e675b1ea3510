"""A claim set, checked in parallel and reported in order. Nothing is stored."""

import queue
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait

from checker.model.result import StepResult
from checker.model.source import InputError
from checker.readers.claims import Row
from checker.run.advising import case_of, diagnosed
from checker.run.deciding import decide, result_of
from checker.run.settings import Settings
from checker.run.workers import Workers

_AHEAD = 1000  # rows in flight, so that one slow row does not idle the other workers


def check_rows(rows: Iterable[Row], workers: Workers, settings: Settings) -> Iterator[tuple[Row, StepResult | None]]:
    """Each row with its result, which is None for a bad line."""
    waiting: queue.Queue[tuple[Row, Future[StepResult | None]] | Exception | None] = queue.Queue(_AHEAD)

    def submit_all() -> None:
        """In a thread of its own, so that a caller who waits for each answer before the next line gets it."""
        try:
            for row in rows:
                waiting.put((row, workers.submit(_check_row, row, workers, settings)))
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
        while not wait([item[1]], timeout=0.1).done:
            pass
        yield item[0], item[1].result()


def _check_row(row: Row, workers: Workers, settings: Settings) -> StepResult | None:
    if isinstance(row.content, InputError):
        return None
    step = row.content.lemmas[0].steps[0]
    assert step.sequent
    result = result_of(step, decide(workers, step.sequent, None, settings.timeout, search=True))
    if settings.repair and result.witness is not None:
        return diagnosed(result, case_of(result, (), row.content.sources), workers, settings)
    return result
