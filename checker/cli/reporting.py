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
from checker.run.finding import repositories_of
from checker.run.reading import without_lemma
from checker.run.writing import write_atomically

_BY_SUFFIX = {".json": "json", ".sarif": "sarif", ".xml": "junit", ".html": "html", ".htm": "html"}
_GLANCE = 1000  # bytes at each end of a file, by which a report is known
_NOTHING_CHECKED = "stepcheck checked nothing"
_REPORT_START = re.compile(
    rb'\{\s+"version": 1,\s+"steps": \['
    rb'|\{\s+"\$schema": "[^"]*sarif[^{]*\{\s+"tool": \{\s+"driver": \{\s+"name": "stepcheck"'
    rb'|<\?xml[^>]*>\s*<testsuites name="stepcheck"'
    rb"|<!doctype html>[\s\S]*<title>stepcheck: "
    rb"|::error [^\n]*title=stepcheck%3A bad input::[^\n]*\n?\Z"
)
_REPORT_END = re.compile(
    rb"^([\d,]+ proved, (.*, )?[\d,]+ refuted, .*|" + _NOTHING_CHECKED.encode() + rb")\n\Z", re.MULTILINE
)


def format_of(arguments: Namespace) -> str:
    suffix = Path(getattr(arguments, "output", None) or "").suffix.lower()
    return getattr(arguments, "format", None) or _BY_SUFFIX.get(suffix, "text")


def discard_old_report(arguments: Namespace) -> None:
    """Before any work, so that however this run ends, nobody takes the last one's report for its own."""
    file = getattr(arguments, "output", None)
    if file and os.path.exists(file):
        _require_replaceable(file)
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
        print("" if format == "text" else _error_text(error, format, arguments), end="")
    elif not os.path.exists(file) or _is_report(file):
        try:
            _write(file, _error_text(error, format, arguments))
        except InputError as second:
            emit(terminal.error_lines(second) if second.message != error.message else [], sys.stderr)


def _is_report(file: str) -> bool:
    """A plain file with nothing to lose: empty, or written by an earlier run. Its name says nothing of that."""
    if not os.path.isfile(file):
        return False
    try:
        with open(file, "rb") as stream:
            start = stream.read(_GLANCE)
            stream.seek(max(0, os.path.getsize(file) - _GLANCE))
            end = stream.read()
    except OSError:
        return False
    is_source = Path(file).suffix.lower() in (".tex", ".py")
    return not is_source and (not start or bool(_REPORT_START.match(start) or _REPORT_END.search(end)))


def _require_replaceable(file: str) -> None:
    if os.path.exists(file) and not os.path.isfile(file):
        raise InputError(f"cannot write {file}: it is not a plain file")
    if os.path.exists(file) and not _is_report(file):
        advice = "-o names the report; choose another name, or remove the file first"
        raise InputError(f"will not write over {file}: it is not a report of stepcheck's\n{advice}")


def _write(file: str, content: str) -> None:
    _require_replaceable(file)
    try:
        write_atomically(Path(file), content.encode(errors="backslashreplace"))
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror or error}") from None


def _run_text(run: Run, format: str) -> str:
    if format == "json":
        return _json(run_data(run))
    from checker.report import ci, html

    if format == "sarif":
        return _json(ci.sarif_data(run, _repository()))
    if format == "github":
        return "".join(f"{line}\n" for line in ci.github_lines(run, _repository()))
    return ci.junit_text(run) if format == "junit" else html.page(run)


def _error_text(error: InputError, format: str, arguments: Namespace) -> str:
    if format == "text":
        return f"{_plain(terminal.error_lines(error))}{_NOTHING_CHECKED}\n"
    if format == "json":
        return _json(error_data(error))
    from checker.report import ci, html

    if format == "sarif":
        given = [*getattr(arguments, "paths", ()), "stepcheck.toml"][0]
        return _json(ci.sarif_error(error, _repository(), without_lemma(given)))
    if format == "github":
        return ci.github_error(error, _repository()) + "\n"
    return ci.junit_error(error) if format == "junit" else html.error_page(error)


def _repository() -> Path:
    """Where GitHub resolves paths from. A checkout that was made without Git has no .git."""
    workspace = Path(os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or "."))
    return [workspace if Path.cwd().is_relative_to(workspace) else Path.cwd(), *repositories_of(".")][-1]


def _json(data: object) -> str:
    return json.dumps(data, indent=1) + "\n"


def _plain(lines: Iterable[Text]) -> str:
    return "".join(f"{line.plain}\n" for line in lines)
