"""Warm worker processes that can be killed, since Z3 ignores its own limits on some inputs.

They are plain subprocesses: `multiprocessing` would run the caller's script again, or fork a threaded process.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from checker.proof.source import InputError
from checker.run.worker import GRACE, OUT_OF_MEMORY, OUT_OF_TIME

T = TypeVar("T")

START_UP = 120.0
PATIENCE = 30.0  # the wall clock only ends a job that hangs, after this many times its CPU seconds and one more
_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from checker.run.worker import serve; serve(int(sys.argv[1]))"
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class InternalError(RuntimeError):
    """A fault of this program. The message holds the worker's traceback."""


@dataclass(frozen=True)
class Answer(Generic[T]):
    items: tuple[T, ...]  # all that the job yielded before it ended
    seconds: float  # of CPU time, without start-up and imports
    stopped: str | None = None  # why the job did not finish


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(ThreadPoolExecutor):
    """An executor whose tasks may `call` into a worker process. Each thread has its own, started on first use."""

    def __init__(self, count: int) -> None:
        super().__init__(count, "stepcheck")
        self.count = count
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def call(
        self, job: Callable[..., Iterable[T]], *arguments: object, seconds: float, imports: tuple[str, ...] = ()
    ) -> Answer[T]:
        """Run `job(*arguments)` for at most `seconds` of CPU time, counted from when `imports` are loaded."""
        request = pickle.dumps(pickle.dumps((imports, job, arguments, seconds)))
        try:
            process = self._started(request)
        except (OSError, EOFError):  # it may have died while idle, which is no fault of this job
            try:
                process = self._started(request)
            except (OSError, EOFError) as error:
                raise InternalError(f"could not start a worker process: {error}") from None
        items: list[T] = []
        spent, backstop = 0.0, PATIENCE * (seconds + 1)
        try:
            with _deadline(process, backstop) as expired:
                kind, value, spent = _receive(process)
                while kind == "item":
                    items.append(value)
                    kind, value, spent = _receive(process)
        except EOFError:
            status = self._discard()
            if status == OUT_OF_TIME:
                return Answer(tuple(items), seconds + GRACE, f"stopped at the time limit of {seconds:g} s")
            stalled = f"stopped after waiting {backstop:g} s for a worker that got too little CPU time"
            return Answer(tuple(items), spent, stalled if expired.is_set() else _cause_of_death(status))
        if expired.is_set():
            self._discard()
        return Answer(tuple(items), spent)

    def warm(self, imports: tuple[str, ...], count: int) -> None:
        """Start workers ahead of need. A failure here shows again when the worker is called."""
        for _ in range(min(count, self.count)):
            self.submit(self.call, tuple, seconds=START_UP, imports=imports)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Stop at once, whatever is running."""
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)
        while wait and self._processes:
            _reap(self._processes.popitem()[1])

    def _started(self, request: bytes) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise EOFError("the run was stopped")
            thread = threading.get_ident()
            process = self._processes[thread] = self._processes.get(thread) or _spawn()
        assert process.stdin
        try:
            with _deadline(process, START_UP):
                process.stdin.write(request)
                process.stdin.flush()
                _receive(process)
        except (OSError, EOFError):
            self._discard()
            raise
        return process

    def _discard(self) -> int:
        with self._lock:
            process = self._processes.pop(threading.get_ident())
        return _reap(process)


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, str(os.getpid()), *map(os.path.abspath, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **dict.fromkeys(_ONE_THREAD, "1"), "PYTHONHASHSEED": "0"},
        process_group=None if sys.platform == "win32" else 0,  # Ctrl-C is for the parent to handle
    )


def _receive(process: subprocess.Popen[bytes]) -> tuple[str, Any, float]:
    assert process.stdout
    try:
        kind, value, spent = pickle.load(process.stdout)
    except pickle.UnpicklingError:
        raise EOFError("the worker ended in the middle of a reply") from None
    if kind == "raised":
        raise InternalError(value)
    if kind == "unfit":
        raise InputError(value)
    return kind, value, spent


@contextlib.contextmanager
def _deadline(process: subprocess.Popen[bytes], seconds: float) -> Iterator[threading.Event]:
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        process.kill()

    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire)
    timer.daemon = True
    timer.start()
    try:
        yield expired
    finally:
        timer.cancel()


def _reap(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    with contextlib.suppress(OSError), process:  # closes the pipes
        pass
    return process.wait()


def _cause_of_death(status: int) -> str:
    if status == OUT_OF_MEMORY:
        return "stopped at the memory limit"
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"the worker process died ({cause})"
