"""What each command does."""

import json
import re
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from checker.cli.output import emit, emit_error, emit_run, progress_bar
from checker.model.result import Exit, gravest
from checker.model.source import InputError
from checker.readers.claims import Kinds
from checker.report.data import invalid_data, run_data, step_data
from checker.report.explanation import explanation_lines
from checker.report.terminal import SURVEY_LINES, slack_lines, warning_line, warning_lines
from checker.run.advising import MOST_HINTS, fault_warning
from checker.run.batch import check_rows
from checker.run.session import Session, read_claim_set
from checker.run.settings import Settings, load_settings, overruled
from checker.run.workers import Workers


def dispatch(arguments: Namespace) -> Exit:
    try:
        if arguments.command == "init":
            from checker.cli.scaffold import initialise

            return initialise(Path(arguments.folder))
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
    return overruled(settings, **given)


def _verify(session: Session, arguments: Namespace) -> Exit:
    with progress_bar(not arguments.quiet) as progress:
        search = arguments.command != "replay"
        session.warm(search=search)
        selection = session.read(arguments.paths)
        run = session.check(selection, search=search, progress=progress)
        # Errata are known to fail, so their repairs are sought only where they will be shown.
        shown = arguments.format in ("json", "html") or arguments.verbose
        # So too for surveyed steps.
        hints = MOST_HINTS if shown else 0 if arguments.quiet or arguments.format != "text" else 2 * SURVEY_LINES
        run = session.advise(selection, run, errata=shown, hints=hints, progress=progress) if search else run
        run = session.illustrate(run, progress=progress) if arguments.format == "html" else run
    emit_run(run, arguments)
    return run.exit


def _check(session: Session, arguments: Namespace) -> Exit:
    with progress_bar(not arguments.quiet):
        kinds = Kinds(arguments.int, arguments.function, arguments.random, arguments.vector)
        run = session.check_text(arguments.claim, arguments.assume, kinds, latex=arguments.latex)
        run = session.illustrate(run) if arguments.format == "html" else run
    emit_run(run, arguments)
    return run.exit


def _batch(session: Session, arguments: Namespace) -> Exit:
    codes = set()
    for row, result in check_rows(read_claim_set(arguments.file), session.workers, session.settings):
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
        if result and result.repair_fault:
            emit([warning_line(f"line {row.line}: {fault_warning(result)}")], sys.stderr)
    if not codes:
        raise InputError(f"nothing to check in {arguments.file}")
    return gravest(codes)


def _watch(session: Session, arguments: Namespace) -> Exit:
    from checker.cli.watching import watch

    return watch(session, arguments)


def _explain(session: Session, arguments: Namespace) -> Exit:
    """`FILE::lemma/3` picks a step."""
    picks = [re.fullmatch(r"(.*::(.*))/(\d+)", path) or path for path in arguments.paths]
    paths = [pick if isinstance(pick, str) else pick[1] for pick in picks]
    steps = {f"{pick[2]}/{pick[3]}" for pick in picks if not isinstance(pick, str)}
    with progress_bar() as progress:
        selection = session.read(paths)
        if missing := sorted(steps - {step.id for lemma in selection.lemmas for step in lemma.steps}):
            raise InputError(f"there is no step {missing[0]}\nleave out the number to see every step of the lemma")
        run = session.check(selection, progress=progress)
        if selection.picked:
            run = session.advise(selection, run, progress=progress)
            run = session.explain(
                run,
                lambda lemma, it: lemma.key in selection.asked and (not steps or it.step.id in steps),
                progress=progress,
            )
    emit(warning_lines(run.warnings), sys.stderr)
    emit(explanation_lines(run, selection.asked, bool(selection.picked), steps))
    return run.exit


def _fix(session: Session, arguments: Namespace) -> Exit:
    from checker.cli.fixing import fix

    return fix(session, arguments)


def _tighten(session: Session, arguments: Namespace) -> Exit:
    with progress_bar() as progress:
        selection = session.read(arguments.paths)
        run = session.tighten(selection, session.check(selection, progress=progress), progress=progress)
    emit(warning_lines(run.warnings), sys.stderr)
    if arguments.format == "json":
        print(json.dumps(run_data(run), indent=1))
    else:
        emit(slack_lines(run))
    return run.exit


_COMMANDS = {
    "verify": _verify,
    "replay": _verify,
    "check": _check,
    "batch": _batch,
    "watch": _watch,
    "explain": _explain,
    "fix": _fix,
    "tighten": _tighten,
}
