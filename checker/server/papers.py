"""One paper as the server knows it: what to read of it after an edit, and how to read past a half-typed lemma."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from checker.proof.source import InputError, Source
from checker.prose import Text
from checker.readers.latex.outline.units import Paper, Unit
from checker.run.finding import TEX_SUFFIXES, files_for, spelling
from checker.run.mains import main_files_of
from checker.run.papers import read_papers
from checker.run.reading import PythonReader, Selection, read_paths
from checker.run.session import Session
from checker.run.settings import Settings
from checker.run.store import Store
from checker.server.blocks import Block, Environments, Outline, blocks_in, environments_in, without
from checker.server.excerpts import Context, Excerpt, context_of, left_out
from checker.server.fingerprints import Fingerprints
from checker.server.marks import Lens, Mark, error_mark, problem
from checker.server.places import Place, real

_MOST_FAULTS = 12  # in one paper, since each costs a reading


@dataclass(frozen=True)
class BufferSession(Session):
    """Reads the editor's texts in place of files, and writes nothing."""

    texts: Mapping[str, str] = field(default_factory=dict)
    reading: Callable[[], AbstractContextManager[None]] = nullcontext  # entered for each reading
    store: Store | None = None

    def read(
        self,
        paths: Sequence[str] = (),
        overrides: Mapping[str, str] | None = None,
        *,
        python: PythonReader | None = None,
    ) -> Selection:
        texts = {**self.texts, **{real(file): text for file, text in (overrides or {}).items()}}
        papers, folders = self.papers, self.settings.readable
        with self.reading():
            return read_paths(paths, texts, may_be_empty=True, python=python, papers=papers, include_folders=folders)

    def store_for(self, selection: Selection, *, writable: bool) -> Store | None:
        return self.store

    def with_store(self, selection: Selection) -> "BufferSession":
        """A lemma that was not read has not lost its certificates, so no edited step is taken for one of its own."""
        store = super().store_for(selection, writable=False)
        if store:
            store.only = {lemma.name for lemma in selection.document.lemmas}
        return replace(self, store=store)


@dataclass(frozen=True)
class Readable:
    """What could be read, with the session that reads it so, and what had to be left out."""

    session: BufferSession
    selection: Selection | None
    faults: Sequence[Mark] = ()
    lenses: Sequence[Lens] = ()  # of the lemmas that were left out


def main_files(file: str, texts: Mapping[str, str], settings: Settings) -> tuple[str, ...]:
    """The files to read for this one: those that include it, or else itself."""
    path = Path(spelling(file))
    if not file.lower().endswith(TEX_SUFFIXES):
        return (file,)
    files = files_for(str(path), [], settings.readable, texts).around(path.parent / "../..")
    return tuple(real(str(main)) for main in main_files_of(Source(path.as_posix(), texts[file]), files)) or (file,)


class OpenPaper:
    def __init__(self, mains: tuple[str, ...]) -> None:
        self.mains = mains
        self.opened: list[str] = []  # those of its files that the editor has open
        self.settings = Settings()
        self.sources: dict[str, str] = {}  # by real path, as the last whole reading found them
        self.origins: dict[Place, int] = {}  # the fingerprint of each unit that it found in an open file
        self.sizes: dict[int, int] = {}  # by fingerprint, how many marks and lenses a checked unit was given
        self._environments = Environments()
        self._preamble: set[str] = set()  # the files that a preamble includes
        self._contexts: dict[str, Context] = {}  # by main file
        self._blocks: dict[str, tuple[str, Environments, list[Block]]] = {}

    @property
    def paths(self) -> list[str]:
        return [spelling(file) for file in dict.fromkeys([*self.mains, *self.opened])]

    def whole(self, session: BufferSession, standing: Collection[int]) -> Readable:
        """Without the units that have these fingerprints, or that stand in no open file, unless others refer to them.

        A reading may show more files and environments, and so a half-typed lemma that was not seen before it.
        """
        chosen: dict[str, set[int]] = {}  # by main file, the numbers of units

        def surveyed(paper: Paper) -> Text:
            text = self._surveyed(paper)
            affected = set(self._affected(text, standing))
            chosen[_main_of(paper)] = {number for number, unit in enumerate(paper.units) if unit in affected}
            return text

        def wanted(paper: Paper) -> set[Unit]:
            return {unit for number, unit in enumerate(paper.units) if number in chosen[_main_of(paper)]}

        self.origins = {}
        session = replace(session, papers=partial(read_papers, prose=surveyed, wanted=wanted))
        known = {file: text for file, text in self.sources.items() if file in self._preamble}
        self._environments = environments_in({**known, **self._own(session.texts)}.values())
        outline = self._outline(session.texts)
        found = self._past_faults(session, outline)
        if found.selection:
            read = {real(file): source.text for file, source in found.selection.document.sources.items()}
            blanked = found.session.texts.keys() - session.texts.keys()
            self.sources = read | {file: self.sources[file] for file in blanked & self.sources.keys()}
            self._environments = environments_in(self.sources.values())
            self._blocks = {file: each for file, each in self._blocks.items() if file in self.sources}
            wider = self._outline(session.texts)
            if _broken(wider, session.texts) != _broken(outline, session.texts):
                found = self._past_faults(session, wider)
        again = partial(read_papers, wanted=wanted)  # to try out repairs and directives, which add no unit
        return replace(found, session=replace(found.session, papers=again))

    def excerpt(
        self, session: BufferSession, edit: Place, marks: Sequence[Mark]
    ) -> tuple[list[Place], Readable] | None:
        """The places of the edited lemma, and the paper without the text that its verdicts are unlikely to need.

        None if the edit is in no block of a paper that has been read.
        """
        texts = {**self.sources, **session.texts}
        outline = self._outline(texts)
        edited = outline.lemmas_of(outline.at(edit))
        if not edited or not self._contexts:
            return None
        places = [block.place for block in edited]
        needless = left_out(outline, edit, marks, self._environments)
        short = {file: without(texts[file], each) for file, each in needless.items()}

        def wanted(paper: Paper) -> set[Unit]:
            """A step uses another unit's result only in a checked lemma."""
            files = {file: real(file) for file in paper.project.sources}
            spans = (
                (unit, at) for unit in paper.units for at in (unit.location, *(it.location for it in unit.relations))
            )
            own = {
                unit for unit, at in spans if any(it.holds(Place(files[at.file], at.start, at.end)) for it in places)
            }
            return own | {it for it in paper.units if it.has_directive and any(each.has_directive for each in own)}

        reader = partial(read_papers, prose=self._in_context, wanted=wanted)
        return places, self._past_faults(replace(session, texts={**texts, **short}, papers=reader), outline)

    def _own(self, texts: Mapping[str, str]) -> dict[str, str]:
        return {file: texts[file] for file in (*self.mains, *self.opened, *self.sources) if file in texts}

    def _outline(self, texts: Mapping[str, str]) -> Outline:
        blocks = {}
        for file, text in {**self.sources, **self._own(texts)}.items():
            if file.lower().endswith(TEX_SUFFIXES) and file not in self._preamble:
                if self._blocks.get(file, ())[:2] != (text, self._environments):
                    self._blocks[file] = text, self._environments, blocks_in(file, text, self._environments)
                blocks[file] = self._blocks[file][2]
        return Outline(blocks)

    def _surveyed(self, paper: Paper) -> Text:
        text = Text(paper)
        self._contexts[_main_of(paper)] = context_of(text)
        start = next((at for at, it in enumerate(paper.events) if (it.kind, it.text) == ("begin", "document")), 0)
        entered = {real(event.token.file) for event in paper.events[:start] if event.kind == "enter"}
        self._preamble = entered - {real(paper.events[start].token.file)}
        return text

    def _affected(self, text: Text, standing: Collection[int]) -> list[Unit]:
        """Under several main files a unit is read several times, so none is taken to stand."""
        prints = Fingerprints(text, (repr(self.settings), *self.opened))
        files = {file: real(file) for file in text.paper.project.sources}
        affected = []
        for unit in text.paper.units:
            spans = (unit.location, *(each.location for each in unit.relations))
            if any(files[span.file] in self.opened for span in spans):
                origin = prints.of(unit) if len(self.mains) == 1 else None
                if origin is not None:
                    self.origins[Place(files[unit.location.file], unit.location.start, unit.location.end)] = origin
                if origin not in standing:
                    affected.append(unit)
        return prints.with_references(affected)

    def _in_context(self, paper: Paper) -> Text:
        context = self._contexts.get(_main_of(paper))
        return Excerpt(paper, context) if context else Text(paper)

    def _past_faults(self, session: BufferSession, outline: Outline) -> Readable:
        """Reads again without whatever holds a fault, until what is left can be read."""
        faults: list[Mark] = []
        lenses: list[Lens] = []
        texts = dict(session.texts)

        def leave_out(blocks: Sequence[Block]) -> None:
            for block in outline.with_users(blocks):
                file = block.place.file
                texts[file] = without(texts.get(file) or self.sources[file], [block.place])
                if block.kind == "statement" and all(each.place != _opening(block) for each in lenses):
                    lenses.append(Lens(_opening(block), "not checked: it cannot be read as it stands"))

        for block in (each for each in outline.blocks if each.fault and each.place.file in self.opened):
            faults.append(problem(_opening(block), f"{block.fault}, so it is not checked"))
            leave_out([block])
        for _ in range(_MOST_FAULTS):
            session = replace(session, texts=dict(texts))
            try:
                return Readable(session, session.read(self.paths), faults, lenses)
            except InputError as error:
                if (fault := error_mark(error, self.opened[0])) in faults:
                    break
                faults.append(fault)
                if not error.source or not error.span or error.span.file.endswith(".py"):
                    break
                place, text = fault.place, error.source.text
                texts[place.file] = text
                holders = [it for it in outline.blocks if it.place.holds(place) and not it.is_lasting]
                if holders:
                    leave_out(holders)
                else:
                    texts[place.file] = without(text, [_spoilt(place, text)])
        return Readable(session, None, faults, lenses)


def _main_of(paper: Paper) -> str:
    return next(iter(paper.project.sources))


def _spoilt(fault: Place, text: str) -> Place:
    """Outside a lemma: its line. A directive takes the rest of its file too, which would be misread without it."""
    start = max(text.rfind("\n", 0, fault.start), text.rfind("\r", 0, fault.start)) + 1
    line = re.compile(r"[^\r\n]*").match(text, start)
    assert line
    is_directive = re.search(r"(%|<!--)[^%]*che", line[0], re.IGNORECASE)
    return Place(fault.file, start, len(text) if is_directive else line.end())


def _opening(block: Block) -> Place:
    return Place(block.place.file, block.place.start, block.place.start + len("\\begin"))


def _broken(outline: Outline, texts: Mapping[str, str]) -> list[Place]:
    return [block.place for block in outline.blocks if block.fault and block.place.file in texts]
