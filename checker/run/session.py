"""Workers and settings together: what the command line, the Python API and the pytest plugin all drive."""

import contextlib
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from checker.proof.document import Document, Lemma
from checker.proof.source import InputError
from checker.readers.claims import Kinds, declare_symbols, read_claim
from checker.results.result import Run, StepResult
from checker.run import jobs
from checker.run.advising import with_outlines, with_plots, with_repairs, with_slack
from checker.run.engine import Progress, check_selection, quietly
from checker.run.finding import holds_derivation
from checker.run.following import Rechecker, Trial, with_downstream, worth_following
from checker.run.proofreading import ClaimReader
from checker.run.pursuer import Memory
from checker.run.reading import PaperReader, PythonReader, Selection, everything_in, read_paths
from checker.run.settings import Settings
from checker.run.store import Store, cache_folder
from checker.run.workers import Workers


@dataclass(frozen=True)
class Session:
    workers: Workers
    settings: Settings
    memory: Memory = field(default_factory=dict)
    advisers: Workers | None = None  # other workers for repairs
    papers: PaperReader | None = None  # in place of the usual reader

    def warm(self, *, search: bool) -> None:
        """Let workers start while the files are being read."""
        cold = search and not os.path.isdir(self.settings.proofs)
        self.workers.warm(jobs.FOR_SEARCH if cold else jobs.FOR_REPLAY, 2)

    def read(
        self,
        paths: Sequence[str] = (),
        overrides: Mapping[str, str] | None = None,
        *,
        python: PythonReader | None = None,
    ) -> Selection:
        paths = paths or self.settings.paths
        if paths is Settings.paths and not os.path.exists(paths[0]):
            advice = "name a file to check, or `.` for all in this folder, or run `stepcheck init`"
            raise InputError(f"there is no derivations/ folder here\n{advice}")
        return read_paths(paths, overrides, python=python, papers=self.papers, include_folders=self.settings.readable)

    def check(
        self, selection: Selection, *, search: bool = True, save: bool = True, progress: Progress = quietly
    ) -> Run:
        """The verdicts, from and into the certificate store."""
        store = self.store_for(selection, writable=search and save)
        run = check_selection(
            selection, self.workers, self.settings, store, search=search, memory=self.memory, progress=progress
        )
        return replace(run, warnings=(*selection.warnings, *run.warnings))

    def store_for(self, selection: Selection, *, writable: bool) -> Store | None:
        folder = Path(self.settings.proofs)
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise InputError(f"cannot keep certificates in {folder}: it is not a folder")
        root = self.settings.root
        # An archive is not the user's project, and nobody asked for a surveyed step to be checked.
        on_disk = set(filter(os.path.isfile, selection.document.sources))
        asked_for = {
            lemma.key
            for lemma in selection.lemmas
            if lemma.location.file in on_disk and (self.settings.strict or not all(it.surveyed for it in lemma.steps))
        }
        is_cached = len(asked_for) < len(selection.lemmas)
        cache = Store(cache_folder(root), root, writable=writable) if is_cached else None
        return Store(folder, root, writable=writable, cache=cache, asked_for=asked_for)

    def advise(
        self,
        selection: Selection,
        run: Run,
        *,
        errata: bool = True,
        progress: Progress = quietly,
    ) -> Run:
        """Adds repairs, if they are wanted, and follows them; an erratum's only if its lemma was picked."""
        if not self.settings.repair:
            return run
        start = time.perf_counter()
        run = with_repairs(run, self.advisers or self.workers, self.settings, progress, errata=errata)
        if chosen := worth_following(run, selection.picked):
            run = with_downstream(run, chosen, *self.rechecker(selection, run, progress))
        return replace(run, seconds=run.seconds + time.perf_counter() - start)

    def rechecker(self, selection: Selection, run: Run, progress: Progress = quietly) -> tuple[Trial, Rechecker]:
        """Users may be anywhere, so repairs are tried on the whole project, or else on the files that are imported."""
        paths, document = list(selection.paths), selection.document
        project = [os.path.abspath(path) for path in self.settings.paths if os.path.exists(path)]
        given = [os.path.abspath(path) for path in paths]
        is_part = given != project and all(any(Path(path).is_relative_to(part) for part in project) for path in given)
        imported = [it for it in document.sources.keys() - selection.whole_files if it.endswith(".py")]
        if others := project if is_part else sorted(filter(holds_derivation, imported)):
            with contextlib.suppress(InputError):  # a fault in a file that was not asked for
                wider = self.read([*others, *paths]).document
                if all(wider.sources.get(file) == source for file, source in document.sources.items()):
                    paths, document = [*others, *paths], wider
        workers = self.advisers or self.workers
        rechecker = Rechecker(
            lambda texts: self.read(paths, texts).document, workers, self.settings, self.memory, progress
        )
        return rechecker.start(run, document), rechecker

    def tighten(self, selection: Selection, run: Run, *, progress: Progress = quietly) -> Run:
        return with_slack(run, selection.asked, self.workers, self.settings, progress)

    def explain(self, run: Run, wanted: Callable[[Lemma, StepResult], bool], *, progress: Progress = quietly) -> Run:
        return with_outlines(run, wanted, self.workers, self.settings.timeout, progress)

    def illustrate(self, run: Run, *, progress: Progress = quietly) -> Run:
        return with_plots(run, self.workers, progress)

    def check_document(
        self, document: Document, read: ClaimReader | None = None, *, progress: Progress = quietly
    ) -> Run:
        """A claim's verdicts and repairs. Nothing is stored."""
        run = check_selection(everything_in(document), self.workers, self.settings, progress=progress)
        if not self.settings.repair:
            return run
        return with_repairs(run, self.workers, self.settings, progress, errata=True, read=read)

    def check_text(
        self,
        claim: str,
        assume: Sequence[str],
        kinds: Kinds,
        *,
        latex: bool = False,
        split: bool = True,
        progress: Progress = quietly,
    ) -> Run:
        def read(text: str) -> Document:
            if latex:
                from checker.prose import Text
                from checker.readers.latex.claims import read_latex_claim

                if kinds.matrices:
                    raise InputError("matrices are read in claim text and in Python derivations, and not yet in LaTeX")
                return read_latex_claim(Text, text, assume, *astuple(kinds)[:-1])
            integers, *others = ([name.strip() for it in kind for name in it.split(",")] for kind in astuple(kinds))
            return read_claim(text, assume, integers, symbols=declare_symbols(*others), split=split)

        return self.check_document(read(claim), read, progress=progress)
