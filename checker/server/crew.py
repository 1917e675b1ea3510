"""Workers for a text that keeps changing, and a memory of their answers that does not grow with it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from checker.run.workers import Answer, Workers

T = TypeVar("T")

_RESPITE = 1.0  # seconds for an unwanted job to end by itself, about what a new worker would cost


class Crew(Workers):
    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._running: dict[int, threading.Event] = {}  # by thread; set if the job was ended on purpose

    def call(
        self, job: Callable[..., Iterable[T]], *arguments: object, seconds: float, imports: tuple[str, ...] = ()
    ) -> Answer[T]:
        """A job whose worker dies is given once more to a new one."""
        thread, dropped = threading.get_ident(), threading.Event()
        if job is not tuple:  # which only warms a worker
            self._running[thread] = dropped
        try:
            answer = super().call(job, *arguments, seconds=seconds, imports=imports)
            if answer.stopped and "died" in answer.stopped and not dropped.is_set():
                answer = super().call(job, *arguments, seconds=seconds, imports=imports)
        finally:
            self._running.pop(thread, None)
        if answer.stopped and dropped.is_set():
            super().call(tuple, seconds=seconds, imports=imports)
            raise CancelledError
        return answer

    def drop_running(self) -> None:
        """Nobody waits for the jobs that run now."""
        if unwanted := dict(self._running):
            timer = threading.Timer(_RESPITE, self._end, [unwanted])
            timer.daemon = True
            timer.start()

    def _end(self, unwanted: dict[int, threading.Event]) -> None:
        with self._lock:
            for thread, dropped in unwanted.items():
                if self._running.get(thread) is dropped and thread in self._processes:
                    dropped.set()
                    self._processes[thread].kill()


class Recent(OrderedDict[tuple[str, float], Any]):
    """Keeps the `capacity` entries that were written last. Each run writes again all that it has used."""

    capacity = 1_000

    def __setitem__(self, key: tuple[str, float], value: Any) -> None:
        super().__setitem__(key, value)
        self.move_to_end(key)
        while len(self) > self.capacity:
            self.popitem(last=False)
