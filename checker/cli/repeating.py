"""`verify` prints its last report again if nothing that went into it has changed.

The report is kept in the user's own cache, never in the project, so nobody else's files can stand in for a check.
"""

import contextlib
import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, TextIO

from checker.cli.output import emit, is_terminal
from checker.cli.reporting import emit_run
from checker.files import Files
from checker.report.terminal import line
from checker.results.result import Exit, Run
from checker.run.advising import amended
from checker.run.observing import Observations, Observed, answer, digest, installation, still_hold
from checker.run.reading import Selection, archive_of, files_given, without_lemma
from checker.run.settings import Settings
from checker.run.store import cache_folder
from checker.run.writing import write_atomically

if TYPE_CHECKING:
    from checker.run.papers import Papers

SHORTEST = 20_000  # characters; less is soon checked again
_VARIABLES = ("NO_COLOR", "FORCE_COLOR", "TERM", "COLORTERM", "GITHUB_WORKSPACE")
_NOTE = "nothing has changed since the last run, so this is its report; `stepcheck replay` checks the proofs again"


class LastReport:
    def __init__(self, arguments: Namespace, settings: Settings) -> None:
        self._arguments, self._settings = arguments, settings
        self._seen: Observations = {}
        self._inputs = self._survey() if arguments.command == "verify" and not arguments.output else None
        style = [*map(os.environ.get, _VARIABLES), is_terminal(sys.stdout), is_terminal(sys.stderr)]
        self._path = cache_folder(settings.root) / f"{digest([os.getcwd(), vars(arguments), style])[:20]}.report"

    def _survey(self) -> str | None:
        """None unless all that is given are papers on disk. A Python file's imports are not observed."""
        paths = [without_lemma(path) for path in self._arguments.paths or self._settings.paths]
        if not all(map(os.path.exists, paths)) or any(map(archive_of, paths)):
            return None
        warnings: list[str] = []
        given = files_given(paths, self._settings.readable, {}, warnings)
        if any(file.lower().endswith(".py") for found, _ in given for file in found):
            return None
        places = [(found, files.folders, files.is_bounded) for found, files in given]
        return digest([installation(), self._settings, places, warnings])

    def read_papers(self, given: Mapping[str, Files]) -> "Papers":
        from checker.run.papers import read_papers

        return read_papers({file: Observed(files, self._seen) for file, files in given.items()})

    def repeat(self) -> Exit | None:
        """Prints it and gives its exit code, if it still stands."""
        if self._inputs is None:
            return None
        try:
            seal, content = json.loads(self._path.read_bytes())
        except (OSError, ValueError, TypeError, RecursionError):
            return None
        if seal != digest([self._inputs, content]):
            return None
        seen, out, err, code = content
        if not still_hold({(question, path): found for question, path, found in seen}):
            return None
        sys.stderr.write(err)
        sys.stdout.write(out)
        sys.stdout.flush()
        if not self._arguments.quiet:
            emit([line((_NOTE, "dim"))], sys.stderr)
        return Exit(code)

    def keep(self, selection: Selection, run: Run) -> None:
        """Not if another run might end differently, as after a time-out that matters or a damaged certificate."""
        is_long = sum(len(source.text) for source in selection.document.sources.values()) >= SHORTEST
        is_final = run.exit in (Exit.AS_DECLARED, Exit.FAILED) and run.warnings == selection.warnings
        is_final &= not any(it.verdict == "unknown" and (it.counts or "worker" in it.reason) for _, it in run.results())
        if self._inputs is None or not (is_long and is_final and still_hold(self._seen)):
            return
        stored = {id(it): replace(it, replayed=it.evidence is not None, seconds=0.0) for _, it in run.results()}
        with contextlib.redirect_stdout(_Like(sys.stdout)) as out, contextlib.redirect_stderr(_Like(sys.stderr)) as err:
            emit_run(replace(amended(run, stored), seconds=0.0), self._arguments)
        seen = self._seen | {("tree", self._settings.proofs): answer("tree", self._settings.proofs)}
        content = [
            [[*question, found] for question, found in seen.items()],
            out.getvalue(),
            err.getvalue(),
            int(run.exit),
        ]
        with contextlib.suppress(OSError):
            write_atomically(self._path, json.dumps([digest([self._inputs, content]), content]).encode())


class _Like(io.StringIO):
    """Takes colour if the stream that it stands for does."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._is_terminal = stream.isatty()

    def isatty(self) -> bool:
        return self._is_terminal
