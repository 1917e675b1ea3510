"""What each command does."""

import contextlib
import json
import sys
from argparse import Namespace
from dataclasses import replace

from checker.cli.output import emit_error, emit_run, progress_bar
from checker.model.result import Exit, gravest
from checker.model.source import InputError
from checker.report.data import invalid_data, step_data
from checker.run.batch import check_rows
from checker.run.session import Session, read_claim_set
from checker.run.settings import Settings, load_settings
from checker.run.workers import Workers


def dispatch(arguments: Namespace) -> Exit:
    try:
        settings = _settings(arguments)
        with Workers(settings.jobs) as workers:
            return _COMMANDS[arguments.command](Session(workers, settings), arguments)
    except InputError as error:
        emit_error(error, "text" if arguments.command == "batch" else getattr(arguments, "format", "text"))
        return Exit.BAD_INPUT


def _settings(arguments: Namespace) -> Settings:
    """The settings file, overruled by the command line."""
    settings = load_settings()
    if arguments.command == "batch":
        settings = replace(settings, repair=False)
    given = {name: getattr(arguments, name, None) for name in ("timeout", "jobs", "proofs", "repair", "strict")}
    given |= {"paths": tuple(getattr(arguments, "paths", ())) or None, "survey_timeout": arguments.timeout}
    return replace(settings, **{name: value for name, value in given.items() if value is not None})


def _verify(session: Session, arguments: Namespace) -> Exit:
    with progress_bar(not arguments.quiet) as progress:
        search = arguments.command != "replay"
        session.warm(search=search)
        selection = session.read()
        run = session.check(selection, search=search, progress=progress)
    emit_run(run, arguments)
    return run.exit


def _check(session: Session, arguments: Namespace) -> Exit:
    with progress_bar(not arguments.quiet):
        run = session.check_text(arguments.claim, arguments.assume, arguments.int, latex=arguments.latex)
    emit_run(run, arguments)
    return run.exit


def _batch(session: Session, arguments: Namespace) -> Exit:
    codes = set()
    with contextlib.closing(read_claim_set(arguments.file)) as rows:
        for row, result in check_rows(rows, session.workers, session.settings):
            if isinstance(row.content, InputError):
                data = invalid_data(row.content)
            else:
                assert result
                data = step_data(result, row.content.sources)
            location = {"file": arguments.file, "line": row.line, "column": 1}
            print(json.dumps({"id": row.id} | data | {"id": row.id, "location": location}), flush=True)
            codes.add(result.exit if result else Exit.BAD_INPUT)
            if result and result.verdict == "error":
                print(f"internal error on line {row.line}:\n{result.reason}", file=sys.stderr)
    if not codes:
        raise InputError(f"nothing to check in {arguments.file}")
    return gravest(codes)


_COMMANDS = {"verify": _verify, "replay": _verify, "check": _check, "batch": _batch}
