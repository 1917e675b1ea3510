"""Several LaTeX or Markdown files together: each is read under every main file that has it, and otherwise alone."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from checker.files import Files
from checker.proof.document import Document, Lemma
from checker.proof.source import InputError, Source
from checker.prose import Text
from checker.readers.latex.documents import Reading, Wanted, is_plain, read_document
from checker.readers.latex.outline.units import Paper
from checker.run.finding import SUFFIXES
from checker.run.mains import has_class, included_names, main_files_of


@dataclass
class Papers:
    lemmas: dict[str, Lemma] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    own: dict[str, list[Lemma]] = field(default_factory=dict)  # those that count as each given file's


def read_latex(path: Path, overrides: Mapping[str, str] | None = None) -> Document:
    """Read a file with all that it inputs. `overrides` gives, by file name, text to read in place of what is saved."""
    return next(readings(Path(path), Files([Path(path).parent], overrides or {}), Text)).document


def readings(
    path: Path, files: Files, prose: Callable[[Paper], Text], wanted: Wanted | None = None
) -> Iterator[Reading]:
    """The file by itself or, if it is a chapter, once with the preamble of each main file that has it."""
    source = files.read(path)
    mains = [] if is_plain(source) else main_files_of(source, files.around(path.parent / "../.."))
    for main in mains:
        yield read_document(path, main, files.around(main.parent), prose, wanted)
    if not mains:
        yield read_document(path, None, files, prose, wanted)


def read_papers(
    given: Mapping[str, Files], prose: Callable[[Paper], Text] = Text, wanted: Wanted | None = None
) -> Papers:
    """A chapter is read through the file that includes it, which has its macros."""
    sources = {file: files.read(Path(file)) for file, files in given.items()}
    mains = {file for file, source in sources.items() if has_class(source)}
    read: dict[str, list[Reading]] = {}
    faults: dict[str, InputError] = {}
    included: set[str] = set()
    for file in sorted(given, key=lambda it: (it not in mains, not included_names(sources[it]))):
        if file not in mains and os.path.realpath(file) in included:
            continue
        try:
            if not file.lower().endswith(SUFFIXES):
                raise InputError(
                    f"{file} holds a directive, but nothing includes it, and stepcheck cannot read it alone"
                )
            read[file] = list(readings(Path(file), given[file], prose, wanted))
        except InputError as error:
            faults[file] = error
        others = (each for reading in read.get(file, ()) for each in reading.whole if each != file)
        included.update(map(os.path.realpath, others))
    # A main file that another wraps is a paper too, unless it is only a preamble.
    mains = {it for it in mains if "\\begin{document}" in sources[it].text or _has_lemmas(read.get(it, []))}
    is_root = {file: file in mains or os.path.realpath(file) not in included for file in given}
    for file in filter(is_root.get, faults):
        raise faults[file]
    papers = Papers()
    for file in filter(is_root.get, read):
        papers.own[file] = [lemma for reading in read[file] for lemma in _add(reading, papers)]
    by_file: dict[str, list[Lemma]] = {}
    for lemma in papers.lemmas.values():
        by_file.setdefault(os.path.realpath(lemma.location.file), []).append(lemma)
    papers.own |= {file: by_file.get(os.path.realpath(file), []) for file in given if not is_root[file]}
    return papers


def _has_lemmas(found: list[Reading]) -> bool:
    return any(reading.document.lemmas for reading in found)


def _add(reading: Reading, papers: Papers) -> list[Lemma]:
    """A lemma that says something else under this main file than under an earlier one is named `lemma@main`."""
    papers.sources |= reading.document.sources
    papers.warnings += reading.warnings
    main = Path(reading.main)
    tag = re.sub(r"[^\w.-]", "_", main.stem)
    keys: dict[str, str] = {}
    for written in reading.document.lemmas:
        lemma = replace(written, uses=tuple(keys.get(key, key) for key in written.uses))
        while (known := papers.lemmas.get(lemma.key)) and _meaning(known) != _meaning(lemma):
            name = f"{lemma.name}@{tag}"
            steps = tuple(replace(step, id=name + step.id.removeprefix(lemma.name)) for step in lemma.steps)
            lemma = replace(lemma, name=name, title=f"{written.title} (in {main.name})", steps=steps)
        keys[written.key] = papers.lemmas.setdefault(lemma.key, lemma).key
    return [papers.lemmas[key] for key in keys.values()]


def _meaning(lemma: Lemma) -> Lemma:
    """Without the places of its parts and the numbers of its chains, which depend on the main file."""
    return replace(lemma, steps=tuple(replace(step, spans={}, signs={}, chain=None) for step in lemma.steps))
