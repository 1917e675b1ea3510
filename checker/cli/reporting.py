"""A run, or the bad input that stopped it, in the format and the place that were asked for."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from rich.text import Text

from checker.cli.output import emit
from checker.proof.source import InputError
from checker.report import terminal
from checker.report.data import error_data, run_data
from checker.results.result import Run
from checker.run.writing import write_atomically

_BY_SUFFIX = {".json": "json", ".sarif": "sarif", ".xml": "junit", ".html": "html", ".htm": "html"}
_REPORT_START = re.compile(rb'\{\s+"(version|\$schema)"|<\?xml|<!doctype html|error: |::error ')
_REPORT_END = re.compile(rb"^[\d,]+ proved, [\d,]+ refuted, .*\n\Z", re.MULTILINE)
_GLANCE = 1000  # bytes at each end of a file, by which a report is known


def format_of(arguments: Namespace) -> str:
    suffix = Path(getattr(arguments, "output", None) or "").suffix.lower()
    return getattr(arguments, "format", None) or _BY_SUFFIX.get(suffix, "text")


def discard_old_report(arguments: Namespace) -> None:
    """Before any work, so that however this run ends, nobody takes the last one's report for its own."""
    file = getattr(arguments, "output", None)
    if file and _is_report(file):
        try:
            Path(os.path.realpath(file)).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot replace {file}: {error.strerror or error}") from None


def emit_run(run: Run, arguments: Namespace) -> None:
    emit(terminal.warning_lines(run.warnings), sys.stderr)
    format = format_of(arguments)
    text = terminal.run_lines(run, arguments.verbose - arguments.quiet, arguments.show)
    if file := getattr(arguments, "output", None):
        emit(terminal.run_lines(run, -1))
        if any(os.path.realpath(file) == os.path.realpath(source) for source in run.sources):
            raise InputError(f"will not write over {file}: it is one of the files being checked")
        _write(file, _plain(text) if format == "text" else _run_text(run, format))
        emit([] if arguments.quiet else [terminal.line(f"wrote {file}")])
    elif format == "text":
        emit(text)
    else:
        print(_run_text(run, format), end="")


def emit_error(error: InputError, arguments: Namespace) -> None:
    emit(terminal.error_lines(error), sys.stderr)
    format = "text" if arguments.command == "batch" else format_of(arguments)
    if not (file := getattr(arguments, "output", None)):
        print("" if format == "text" else _error_text(error, format), end="")
    elif not os.path.exists(file) or _is_report(file):  # any other might be a source that was not reached
        try:
            _write(file, _error_text(error, format))
        except InputError as second:
            emit(terminal.error_lines(second) if second.message != error.message else [], sys.stderr)


def _is_report(file: str) -> bool:
    """A plain file with nothing to lose: empty, named as only a report is, or written by an earlier run."""
    if not os.path.isfile(file):
        return False
    if Path(os.path.realpath(file)).suffix.lower() in _BY_SUFFIX:
        return True
    try:
        with open(file, "rb") as stream:
            start = stream.read(_GLANCE)
            stream.seek(max(0, os.path.getsize(file) - _GLANCE))
            end = stream.read()
    except OSError:
        return False
    is_source = Path(file).suffix.lower() in (".tex", ".py")
    return not is_source and (not start or bool(_REPORT_START.match(start) or _REPORT_END.search(end)))


def _write(file: str, content: str) -> None:
    if os.path.exists(file) and not os.path.isfile(file):
        raise InputError(f"cannot write {file}: it is not a plain file")
    if Path(file).suffix.lower() in (".tex", ".py") and os.path.exists(file):
        raise InputError(f"will not write over {file}: -o names the report, not a file to check")
    try:
        write_atomically(Path(file), content.encode())
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror or error}") from None


def _run_text(run: Run, format: str) -> str:
    if format == "json":
        return _json(run_data(run))
    from checker.report import ci, html

    if format == "sarif":
        return _json(ci.sarif_data(run))
    if format == "github":
        return "".join(f"{line}\n" for line in ci.github_lines(run))
    return ci.junit_text(run) if format == "junit" else html.page(run)


def _error_text(error: InputError, format: str) -> str:
    if format == "text":
        return _plain(terminal.error_lines(error))
    if format == "json":
        return _json(error_data(error))
    from checker.report import ci, html

    if format == "sarif":
        return _json(ci.sarif_error(error))
    if format == "github":
        return ci.github_error(error) + "\n"
    return ci.junit_error(error) if format == "junit" else html.error_page(error)


def _json(data: object) -> str:
    return json.dumps(data, indent=1) + "\n"


def _plain(lines: Iterable[Text]) -> str:
    return "".join(f"{line.plain}\n" for line in lines)
