"""A claim set, checked in parallel and reported in order. Nothing is stored."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future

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
    waiting: deque[tuple[Row, Future[StepResult | None]]] = deque()
    for row in rows:
        waiting.append((row, workers.submit(_check_row, row, workers, settings)))
        while waiting and (len(waiting) > _AHEAD or waiting[0][1].done()):
            first, future = waiting.popleft()
            yield first, future.result()
    for row, future in waiting:
        yield row, future.result()


def _check_row(row: Row, workers: Workers, settings: Settings) -> StepResult | None:
    if isinstance(row.content, InputError):
        return None
    step = row.content.lemmas[0].steps[0]
    assert step.sequent
    result = result_of(step, decide(workers, step.sequent, None, settings.timeout, search=True))
    if settings.repair and result.witness is not None:
        return diagnosed(result, case_of(result, (), row.content.sources), workers, settings)
    return result
