"""What each command does."""

import json
import re
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from checker.cli.output import emit, progress_bar, warn_if_unsupported
from checker.cli.repeating import LastReport
from checker.cli.reporting import discard_old_report, emit_error, emit_run, format_of
from checker.proof.source import InputError
from checker.readers.claims import Kinds
from checker.report.data import invalid_data, run_data, step_data
from checker.report.explanation import explanation_lines
from checker.report.terminal import slack_lines, warning_lines
from checker.results.result import Exit, Run, gravest
from checker.run.advising import with_manuscripts
from checker.run.batch import check_rows, read_claim_set
from checker.run.engine import Progress
from checker.run.reading import Selection, archive_of, without_lemma
from checker.run.session import Session
from checker.run.settings import Settings, load_settings, overruled
from checker.run.workers import Workers


def dispatch(arguments: Namespace) -> Exit:
    warn_if_unsupported()
    try:
        if arguments.command == "init":
            from checker.cli.scaffold import initialise

            return initialise(Path(arguments.folder))
        if arguments.command == "server":
            from checker.server.protocol import serve

            return serve()
        discard_old_report(arguments)
        settings = _settings(arguments)
        for path in (arguments.paths or settings.paths) if getattr(arguments, "write", False) else ():
            if archive := archive_of(without_lemma(path)):
                raise InputError(f"--write cannot change the archive {archive}\nunpack it, or leave out --write")
        with Workers(settings.jobs) as workers:
            return _COMMANDS[arguments.command](Session(workers, settings), arguments)
    except InputError as error:
        emit_error(error, arguments)
        return Exit.BAD_INPUT


def _settings(arguments: Namespace) -> Settings:
    """The settings file, overruled by the command line."""
    settings = load_settings()
    if arguments.command == "batch":
        settings = replace(settings, repair=False)
    given = {name: getattr(arguments, name, None) for name in ("timeout", "jobs", "proofs", "repair", "strict")}
    return overruled(settings, **given)


def _verify(session: Session, arguments: Namespace) -> Exit:
    last = LastReport(arguments, session.settings)
    if (code := last.repeat()) is not None:
        return code
    session = replace(session, papers=last.read_papers)
    with progress_bar(not arguments.quiet) as progress:
        search = arguments.command != "replay"
        session.warm(search=search)
        selection = session.read(arguments.paths)
        run = session.check(selection, search=search, progress=progress)
        run = _with_advice(session, selection, run, arguments, progress)
        if format_of(arguments) == "html":
            run = with_manuscripts(session.illustrate(run, progress=progress), selection)
    emit_run(run, arguments)
    last.keep(selection, run)
    return run.exit


def _with_advice(session: Session, selection: Selection, run: Run, arguments: Namespace, progress: Progress) -> Run:
    """Errata do not fail the run, so their repairs are sought only on request, or for a page to be read."""
    is_shown = format_of(arguments) == "html" or arguments.verbose
    return session.advise(selection, run, errata=is_shown and arguments.command != "replay", progress=progress)


def _check(session: Session, arguments: Namespace) -> Exit:
    with progress_bar(not arguments.quiet) as progress:
        kinds = Kinds(arguments.int, arguments.function, arguments.random, arguments.vector, arguments.matrix)
        run = session.check_text(arguments.claim, arguments.assume, kinds, latex=arguments.latex, progress=progress)
        run = session.illustrate(run, progress=progress) if format_of(arguments) == "html" else run
    emit_run(run, arguments)
    return run.exit


def _batch(session: Session, arguments: Namespace) -> Exit:
    codes = set()
    for checked in check_rows(read_claim_set(arguments.file), session.workers, session.settings):
        row, result = checked.row, checked.result
        if isinstance(row.content, InputError):
            data = invalid_data(row.content)
        else:
            assert result
            data = step_data(result, row.content.sources)
        location = {"file": arguments.file, "line": row.line, "column": 1}
        print(json.dumps(data | {"id": row.id, "location": location}), flush=True)
        codes.add(result.exit if result else Exit.BAD_INPUT)
        if result and result.verdict == "error":
            print(f"internal error on line {row.line}:\n{result.reason}", file=sys.stderr)
        emit(warning_lines([f"line {row.line}: {warning}" for warning in checked.warnings]), sys.stderr)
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
    numbered = {f"{pick[2]}/{pick[3]}" for pick in picks if not isinstance(pick, str)}
    with progress_bar() as progress:
        selection = session.read(paths)
        shown = _steps_to_explain(selection, numbered)
        run = session.check(selection, progress=progress)
        if shown:
            run = session.advise(selection, run, progress=progress)
            run = session.explain(
                run, lambda lemma, it: lemma.key in selection.asked and it.step.id in shown, progress=progress
            )
    emit(warning_lines(run.warnings), sys.stderr)
    emit(explanation_lines(run, selection.asked, shown))
    return run.exit


def _steps_to_explain(selection: Selection, numbered: set[str]) -> set[str]:
    """None unless a lemma is picked. Then, of each lemma, the steps picked by number, or else all."""
    lemmas = [{step.id for step in lemma.steps} for lemma in selection.lemmas]
    if missing := sorted(numbered.difference(*lemmas)):
        raise InputError(f"there is no step {missing[0]}\nleave out the number to see every step of the lemma")
    return {each for ids in lemmas for each in ids & numbered or ids} if selection.picked else set()


def _fix(session: Session, arguments: Namespace) -> Exit:
    from checker.cli.editing import fix

    return fix(session, arguments)


def _annotate(session: Session, arguments: Namespace) -> Exit:
    from checker.cli.editing import annotate

    return annotate(session, arguments)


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


def _audit(session: Session, arguments: Namespace) -> Exit:
    from checker.audit.certificates import audit_store
    from checker.audit.running import run_parts

    settings, export = session.settings, arguments.export and Path(arguments.export)
    return Exit(run_parts(audit_store(Path(settings.proofs), session.workers, settings.timeout, export)))


_COMMANDS = {
    "verify": _verify,
    "replay": _verify,
    "check": _check,
    "batch": _batch,
    "watch": _watch,
    "explain": _explain,
    "fix": _fix,
    "annotate": _annotate,
    "tighten": _tighten,
    "audit": _audit,
}
