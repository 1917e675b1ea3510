"""`stepcheck watch`: check again on every save. Verdicts are shown at once, and repairs when they are found."""

import contextlib
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import watchfiles

from checker.cli.output import emit, is_terminal, progress_bar
from checker.cli.reporting import emit_error, emit_run
from checker.proof.source import InputError
from checker.report.terminal import diagnostic, line, totals_line
from checker.results.result import Exit, Run
from checker.run import jobs
from checker.run.engine import Progress
from checker.run.finding import SUFFIXES, files_under, holds_derivation, spelling
from checker.run.reading import Selection, everything_in, read_paths, without_lemma
from checker.run.rereading import Rereader
from checker.run.session import Session
from checker.run.workers import Workers

Stamps = dict[str, tuple[int, int, int] | None]


class _Edited(Exception):
    """A file changed under the running check, whose results nobody now wants."""


@dataclass
class _Watched:
    paths: list[str]
    sources: set[str] = field(default_factory=set)  # every file that was read, also through an import
    stamps: Stamps = field(default_factory=dict)  # as the files were when this round began
    reader: Rereader = field(default_factory=Rereader)

    def begin_round(self) -> list[str]:
        """Gives the files that have changed since the last."""
        earlier, self.stamps = self.stamps, self._now()
        return [file for file in earlier | self.stamps if earlier and self.stamps.get(file) != earlier.get(file)]

    def include(self, files: Iterable[str]) -> None:
        self.sources.update(files)
        self.stamps.update({file: _stamp(file) for file in self.sources if file not in self.stamps})

    def has_changed(self) -> bool:
        return self._now() != self.stamps

    def _now(self) -> Stamps:
        files = set(self.sources)
        for path in self.paths:
            try:
                files.update(map(spelling, files_under(path) if os.path.isdir(path) else [path]))
            except InputError:  # reading will report it
                files.add(path)
        return {file: _stamp(file) for file in files}


def watch(session: Session, arguments: Namespace) -> Exit:
    watched = _Watched([without_lemma(path) for path in arguments.paths or session.settings.paths])
    if not all(map(os.path.exists, watched.paths)):
        session.read(arguments.paths)  # says which is missing
    with Workers(session.settings.jobs) as advisers:  # apart, so that a verdict never waits behind a repair
        session = replace(session, advisers=advisers)
        session.workers.warm(jobs.FOR_SEARCH, session.settings.jobs)
        try:
            while True:
                try:
                    _check_once(session, arguments, watched)
                    _wait(watched, for_any_file=False)
                except InputError as error:
                    _start_afresh()
                    emit_error(error, arguments)
                    watched.include([error.span.file] if error.span else [])
                    _wait(watched, for_any_file=True)
                except _Edited:
                    pass
        except KeyboardInterrupt:
            return Exit.AS_DECLARED


@contextlib.contextmanager
def _until_edited(watched: _Watched, shown: bool) -> Iterator[Progress]:
    looked = time.monotonic()

    def progress(doing: str, done: int, total: int) -> None:
        nonlocal looked
        show(doing, done, total)
        if time.monotonic() - looked > 0.1:
            if watched.has_changed():
                raise _Edited
            looked = time.monotonic()

    with progress_bar(shown) as show:
        yield progress


def _check_once(session: Session, arguments: Namespace, watched: _Watched) -> None:
    saved = watched.begin_round()
    if watched.paths == list(arguments.paths or session.settings.paths) and (first := _first_look(watched, saved)):
        with _until_edited(watched, not arguments.quiet) as progress:
            run = session.check(first, progress=progress, save=False)
        _announce(run, f"that was {saved[0]}; checking the rest")
    selection = session.read(arguments.paths, python=watched.reader.read)
    watched.include(selection.document.sources)
    with _until_edited(watched, not arguments.quiet) as progress:
        run = session.check(selection, progress=progress)
    if session.settings.repair and any(it.exit and it.witness is not None for _, it in run.results()):
        _announce(run, "looking for repairs")
        with _until_edited(watched, not arguments.quiet) as progress:
            run = session.advise(selection, run, errata=arguments.verbose, progress=progress)
    _start_afresh()
    emit_run(run, arguments)


def _first_look(watched: _Watched, saved: list[str]) -> Selection | None:
    """Reading many derivations takes a second or two, so a file that was saved goes ahead of them."""
    modules = {file for file in watched.sources if file.endswith(".py")}
    if len(saved) != 1 or not modules - set(saved) or not watched.stamps.get(saved[0]):
        return None
    if saved[0] in modules:
        document = watched.reader.preview(saved[0])
        return everything_in(document) if document and document.lemmas else None
    if not holds_derivation(saved[0]):
        return None
    try:
        selection = read_paths(saved, may_be_empty=True)
    except InputError:  # it may make sense only with the rest, and reading that will tell
        return None
    return selection if selection.lemmas else None


def _announce(run: Run, next_up: str) -> None:
    _start_afresh()
    for lemma, result in run.results():
        emit([*diagnostic(lemma, result, run.sources), line()] if result.exit else [])
    emit([totals_line(run), line((next_up, "dim"))])


def _start_afresh() -> None:
    print("\x1b[H\x1b[2J" if is_terminal(sys.stdout) else "\n", end="", flush=True)


def _wait(watched: _Watched, *, for_any_file: bool) -> None:
    """Events only wake this up. The stamps decide, so a save that came before the watching began is not missed."""
    emit([line((f"watching {', '.join(watched.paths)} (Ctrl-C to stop)", "dim"))])
    # Folders rather than files, since many editors save by renaming a new file over the old.
    folders = {path if os.path.isdir(path) else str(Path(path).parent) for path in (*watched.paths, *watched.stamps)}
    events = watchfiles.watch(
        *(list(filter(os.path.isdir, folders)) or ["."]),
        watch_filter=lambda _, path: path.lower().endswith((*SUFFIXES, ".sty")),
        debounce=200,
        step=20,
        rust_timeout=250,
        yield_on_timeout=True,
        recursive=False,
    )
    for changes in events:
        if (changes and for_any_file) or watched.has_changed():
            return


def _stamp(file: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
