"""Workers and settings together: what the command line, the Python API and the pytest plugin all drive."""

import os
import sys
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checker.model.document import Document
from checker.model.result import Run
from checker.model.source import InputError
from checker.readers.claims import Row, read_claim, read_rows
from checker.run import jobs
from checker.run.advising import with_plots
from checker.run.engine import Memory, Progress, check_selection, quietly
from checker.run.reading import Selection, everything_in, read_paths
from checker.run.settings import Settings
from checker.run.store import Store
from checker.run.workers import Workers


@dataclass(frozen=True)
class Session:
    workers: Workers
    settings: Settings
    memory: Memory = field(default_factory=dict)
    advisers: Workers | None = None  # other workers for repairs

    def warm(self, *, search: bool) -> None:
        """Let a worker start while the files are being read."""
        cold = search and not os.path.isdir(self.settings.proofs)
        self.workers.warm(jobs.FOR_SEARCH if cold else jobs.FOR_REPLAY, 1)

    def read(self) -> Selection:
        paths = self.settings.paths
        if paths is Settings.paths and not os.path.exists(paths[0]):
            raise InputError("there is no derivations/ folder here\nname a file to check, or run `stepcheck init`")
        return read_paths(paths)

    def check(self, selection: Selection, *, search: bool = True, progress: Progress = quietly) -> Run:
        """The verdicts, from and into the certificate store."""
        folder = Path(self.settings.proofs)
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"cannot keep certificates in {folder}: it is not a folder")
        store = Store(folder, self.settings.root)
        return check_selection(
            selection, self.workers, self.settings, store, search=search, memory=self.memory, progress=progress
        )

    def advise(self, selection: Selection, run: Run, *, progress: Progress = quietly) -> Run:
        return run

    def illustrate(self, run: Run, *, progress: Progress = quietly) -> Run:
        return with_plots(run, self.workers, progress)

    def check_document(self, document: Document) -> Run:
        """A claim's verdicts. Nothing is stored."""
        return check_selection(everything_in(document), self.workers, self.settings)

    def check_text(self, claim: str, assume: Sequence[str], integers: Sequence[str], *, latex: bool = False) -> Run:
        integers = [name.strip() for names in integers for name in ([names] if latex else names.split(","))]
        if not latex:
            return self.check_document(read_claim(claim, assume, integers))
        from checker.readers.latex import read_latex_claim

        return self.check_document(read_latex_claim(claim, assume, integers))


def read_claim_set(path: str) -> Generator[Row, None, None]:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            yield from read_rows(file)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
