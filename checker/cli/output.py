"""Where text goes: colour and a progress bar on a terminal, plain lines in a pipe."""

import contextlib
import json
import os
import sys
import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from rich.text import Text

from checker.model.result import Run
from checker.model.source import InputError
from checker.report import terminal
from checker.report.data import error_data, run_data
from checker.run.engine import Progress, quietly
from checker.run.writing import write_atomically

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


def emit_run(run: Run, arguments: Namespace) -> None:
    emit(terminal.warning_lines(run.warnings), sys.stderr)
    text = terminal.run_lines(run, arguments.verbose - arguments.quiet, arguments.show)
    if file := getattr(arguments, "output", None):
        content = _formatted(run, arguments.format) or "".join(f"{line.plain}\n" for line in text)
        emit(terminal.run_lines(run, -1))
        try:
            if os.path.exists(file) and not os.path.isfile(file):
                raise InputError(f"cannot write {file}: it is not a plain file")
            if any(os.path.realpath(file) == os.path.realpath(source) for source in run.sources):
                raise InputError(f"will not write over {file}: it is one of the files being checked")
            write_atomically(Path(file), content.encode())
        except OSError as error:
            raise InputError(f"cannot write {file}: {error.strerror or error}") from None
        emit([] if arguments.quiet else [terminal.line(f"wrote {file}")])
    elif arguments.format == "text":
        emit(text)
    else:
        print(_formatted(run, arguments.format), end="")


def emit_error(error: InputError, format: str = "text") -> None:
    emit(terminal.error_lines(error), sys.stderr)
    if format == "json":
        print(json.dumps(error_data(error), indent=1))
    elif format == "github":
        from checker.report.ci import github_error

        print(github_error(error))


def _formatted(run: Run, format: str) -> str:
    if format == "json":
        return json.dumps(run_data(run), indent=1) + "\n"
    if format == "text":
        return ""
    from checker.report import ci, html

    if format == "sarif":
        return json.dumps(ci.sarif_data(run), indent=1) + "\n"
    if format == "github":
        return "".join(f"{line}\n" for line in ci.github_lines(run))
    return ci.junit_text(run) if format == "junit" else html.page(run)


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
