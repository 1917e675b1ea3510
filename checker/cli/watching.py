"""`stepcheck watch`: check again on every save. Verdicts are shown at once, and repairs when they are found."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import watchfiles

from checker.cli.output import emit, emit_error, emit_run, is_terminal, progress_bar
from checker.model.result import Exit, Run
from checker.model.source import InputError
from checker.report import words
from checker.report.excerpt import place
from checker.report.terminal import line, totals_line
from checker.run import jobs
from checker.run.reading import SUFFIXES, files_under, holds_derivation, spelling, without_lemma
from checker.run.session import Session
from checker.run.workers import Workers

Stamps = dict[str, tuple[int, int, int] | None]


class _Edited(Exception):
    """A file changed under the running check, whose results nobody now wants."""


def watch(session: Session, arguments: Namespace) -> Exit:
    given = arguments.paths or session.settings.paths
    paths = [without_lemma(path) for path in given]
    if not all(map(os.path.exists, paths)):
        session.read(arguments.paths)  # says which is missing
    sources: set[str] = set()
    with Workers(session.settings.jobs) as advisers:  # apart, so that a verdict never waits behind a repair
        session = replace(session, advisers=advisers)
        session.workers.warm(jobs.FOR_SEARCH, 2)
        stamps: Stamps = {}
        try:
            while True:
                earlier, stamps = stamps, _stamps(paths, sources)
                saved = [file for file in stamps if earlier and stamps[file] and stamps[file] != earlier.get(file)]
                try:
                    _check_once(session, arguments, paths, sources, stamps, saved)
                    _wait(paths, sources, stamps, for_any_file=False)
                except InputError as error:
                    _start_afresh()
                    emit_error(error)
                    _include(sources, [error.span.file] if error.span else [], stamps)
                    _wait(paths, sources, stamps, for_any_file=True)
                except _Edited:
                    pass
        except KeyboardInterrupt:
            return Exit.AS_DECLARED


def _check_once(
    session: Session, arguments: Namespace, paths: list[str], sources: set[str], stamps: Stamps, saved: list[str]
) -> None:
    looked = time.monotonic()

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal looked
        show(doing, done, total)
        if time.monotonic() - looked > 0.1:
            if _stamps(paths, sources) != stamps:
                raise _Edited
            looked = time.monotonic()

    # Reading many files takes a while, so the saved ones go first.
    first = [file for file in saved if file.endswith(".py") and holds_derivation(file)]
    if first and len(sources) > len(first) and paths == list(arguments.paths or session.settings.paths):
        with progress_bar(not arguments.quiet) as show:
            run = session.check(session.read(first), progress=progress, save=False)
        _announce(run, f"that was {', '.join(first)}; checking the rest")
    selection = session.read(arguments.paths)
    _include(sources, selection.document.sources, stamps)
    with progress_bar(not arguments.quiet) as show:
        run = session.check(selection, progress=progress)
    if session.settings.repair and any(
        result.witness is not None and not result.is_erratum for _, result in run.results()
    ):
        _announce(run, "looking for repairs")
        with progress_bar(not arguments.quiet) as show:
            run = session.advise(selection, run, errata=arguments.verbose, progress=progress)
    _start_afresh()
    emit_run(run, arguments)


def _announce(run: Run, next_up: str) -> None:
    _start_afresh()
    failures = [(lemma, result) for lemma, result in run.results() if result.exit != Exit.AS_DECLARED]
    emit(line(f"{place(it.step.location)}: ", (words.headline(lemma, it), "bold red")) for lemma, it in failures)
    emit([totals_line(run), line((next_up, "dim"))])


def _start_afresh() -> None:
    print("\x1b[H\x1b[2J" if is_terminal(sys.stdout) else "\n", end="", flush=True)


def _wait(paths: list[str], sources: set[str], stamps: Stamps, *, for_any_file: bool) -> None:
    """Events only wake this up. The stamps decide, so a save that came before the watching began is not missed."""
    emit([line((f"watching {', '.join(paths)} (Ctrl-C to stop)", "dim"))])
    # Folders rather than files, since many editors save by renaming a new file over the old.
    folders = {path if os.path.isdir(path) else str(Path(path).parent) for path in (*paths, *stamps)}
    events = watchfiles.watch(
        *(list(filter(os.path.isdir, folders)) or ["."]),
        watch_filter=lambda _, path: path.endswith((*SUFFIXES, ".sty")),
        debounce=200,
        step=20,
        rust_timeout=250,
        yield_on_timeout=True,
        recursive=False,
    )
    for changes in events:
        if (changes and for_any_file) or _stamps(paths, sources) != stamps:
            return


def _include(sources: set[str], files: Iterable[str], stamps: Stamps) -> None:
    sources.update(files)
    stamps.update({file: _stamp(file) for file in sources if file not in stamps})


def _stamps(paths: list[str], sources: set[str]) -> Stamps:
    files = set(sources)
    for path in paths:
        try:
            files.update(map(spelling, files_under(path) if os.path.isdir(path) else [path]))
        except InputError:  # reading will report it
            files.add(path)
    return {file: _stamp(file) for file in files}


def _stamp(file: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
