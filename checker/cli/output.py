"""Where text goes: colour and a progress bar on a terminal, plain lines in a pipe."""

import contextlib
import os
import platform
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.text import Text

from checker.report.terminal import warning_line
from checker.run.engine import Progress, quietly

_PATIENCE = 0.5  # seconds of work before a progress bar appears


def emit(lines: Iterable[Text], stream: TextIO | None = None) -> None:
    stream, lines = stream or sys.stdout, list(lines)
    if not lines:
        return
    if not os.environ.get("NO_COLOR") and (os.environ.get("FORCE_COLOR") or is_terminal(stream)):
        from rich.console import Console

        Console(file=stream, force_terminal=True, soft_wrap=True).print(*lines, sep="\n")
    else:
        stream.writelines(f"{line.plain}\n" for line in lines)
    stream.flush()


def warn_if_unsupported() -> None:
    if (system := platform.system()) not in ("Linux", "Darwin"):
        risk = "a worker may have no memory cap, and may outlive a run that is killed"
        advice = "; use WSL" if system == "Windows" else ""
        emit([warning_line(f"stepcheck supports Linux and macOS. On {system}, {risk}{advice}")], sys.stderr)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


@contextlib.contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress]:
    """On standard error, for long work only, and gone when the work is done."""
    if not wanted or not is_terminal(sys.stderr):
        yield quietly
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
    bar = progress.Progress(*columns, progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True)
    task = bar.add_task("reading", total=None)
    timer = threading.Timer(_PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
