"""The child process: runs one job at a time, within caps on memory and CPU time, and never outlives its parent."""

import contextlib
import ctypes
import gc
import importlib
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from functools import cache
from typing import IO, Any

from checker.run.caches import forget

MEMORY_BYTES = 3 * 2**30
GRACE = 0.25  # seconds for a job that watches its CPU time to come back by itself, which saves a restart
OUT_OF_MEMORY = 86  # an exit status
OUT_OF_TIME = None if sys.platform == "win32" else -signal.SIGPROF  # another; Windows has only the parent's wall clock
RARE_COLLECTIONS = (50_000, 10, 20)  # terms are many and hold few cycles, so frequent collections only cost time
_JOBS_REMEMBERED = 200
_PR_SET_PDEATHSIG = 1
_LONGEST_TIMER = 1e8  # seconds; macOS refuses more


def serve(parent: int) -> None:
    """Answer each request with "started", an "item" for each value that the job yields, then "done" or "raised".

    The answer is "unfit" if a library that the kernel trusts is wrong. Each reply also has the CPU seconds that
    the job has used.
    """
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    sys.setrecursionlimit(10_000)
    gc.set_threshold(*RARE_COLLECTIONS)
    _confine(parent)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            for _ in range(_JOBS_REMEMBERED):
                _answer(pickle.load(sys.stdin.buffer), replies)
            forget()
    os._exit(0)


def _answer(request: bytes, replies: IO[bytes]) -> None:
    start = time.process_time()

    def send(kind: str, value: Any = None) -> None:
        replies.write(pickle.dumps((kind, value, time.process_time() - start)))
        replies.flush()

    try:
        modules, job, arguments, seconds = pickle.loads(request)
        if modules and (fault := _library_fault()):
            send("unfit", fault)
            return
        for module in (module for module in modules if module not in sys.modules):
            importlib.import_module(module)
            gc.freeze()  # modules stay, so no collection need look at them
        start = time.process_time()
        send("started")
        with _killed_after(seconds + GRACE):
            for item in job(*arguments):
                send("item", item)
        send("done")
    except Exception as error:
        if isinstance(error, MemoryError) or (type(error).__name__ == "Z3Exception" and "out of memory" in str(error)):
            os._exit(OUT_OF_MEMORY)
        send("raised", traceback.format_exc())


@contextlib.contextmanager
def _killed_after(cpu_seconds: float) -> Iterator[None]:
    """The system ends the process, so this works even inside a C library that never returns."""
    if sys.platform == "win32":
        yield
        return
    signal.setitimer(signal.ITIMER_PROF, min(cpu_seconds, _LONGEST_TIMER))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@cache
def _library_fault() -> str | None:
    from checker.run.libraries import library_fault

    return library_fault()


def _confine(parent: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # the parent may have had it ignored or blocked
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY or soft > MEMORY_BYTES:
        with contextlib.suppress(ValueError, OSError):  # macOS refuses, and relies on `watch` below
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, hard))
    if sys.platform == "linux":  # works even while a C library holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            if sys.platform == "darwin" and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > MEMORY_BYTES:
                os._exit(OUT_OF_MEMORY)
            time.sleep(0.2)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
