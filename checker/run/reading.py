"""Paths from the command line to the lemmas that they name."""

import difflib
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from checker.files import Files
from checker.proof.document import Document, Lemma
from checker.proof.source import InputError, Source
from checker.run.archives import is_archive, texts_in
from checker.run.finding import SUFFIXES, files_for, files_under, holds_derivation, is_passed_over, spelling

if TYPE_CHECKING:  # a project with no paper never loads the LaTeX reader
    from checker.run.papers import Papers

PythonReader = Callable[[Sequence[Path], Mapping[str, str] | None], Document]
PaperReader = Callable[[Mapping[str, Files]], "Papers"]


@dataclass(frozen=True)
class Selection:
    document: Document  # all that was read
    lemmas: tuple[Lemma, ...]  # those asked for, with the ones that they apply
    asked: frozenset[str] = frozenset()  # keys of those asked for
    whole_files: frozenset[str] = frozenset()  # all of whose lemmas are among them
    folders: tuple[str, ...] = ()
    picked: frozenset[str] = frozenset()  # keys of those asked for by name
    paths: tuple[str, ...] = ()  # as given, but without the names of lemmas
    warnings: tuple[str, ...] = ()  # about text that was not read


def everything_in(document: Document) -> Selection:
    return Selection(document, document.lemmas, frozenset(lemma.key for lemma in document.lemmas))


def read_paths(
    paths: Sequence[str],
    overrides: Mapping[str, str] | None = None,
    *,
    may_be_empty: bool = False,
    python: PythonReader | None = None,
    papers: PaperReader | None = None,
    include_folders: Sequence[str] = (),
) -> Selection:
    """`overrides` gives text to read in place of what some files hold."""
    plain = tuple(without_lemma(path) for path in paths)
    given: dict[str, Files] = {}  # each file, with those that it may include
    whole: set[str] = set()
    warnings: list[str] = []
    picks: list[tuple[str, list[str], str]] = []  # a path, its files, and the name of a lemma
    listed = files_given(plain, include_folders, overrides or {}, warnings)
    for path, written, (found, files) in zip(plain, paths, listed, strict=True):
        given |= dict.fromkeys(found, files)
        if path == written:
            whole.update(found)
        else:
            picks.append((path, found, written.partition("::")[2]))
    lemmas, sources, own = _read(given, overrides, python, papers, warnings)
    asked = {lemma.key for file in whole for lemma in own[file]}
    by_name = {
        key
        for path, found, name in picks
        if not whole.issuperset(found)
        for key in _pick([lemma for file in found for lemma in own[file]], name, spelling(path))
    }
    whole |= {lemmas[key].location.file for key in asked}
    asked |= by_name
    document = Document(tuple(lemmas.values()), sources)
    chosen = _with_dependencies(document, asked)
    if not may_be_empty and not any(lemma.steps for lemma in chosen):
        found_none = f"nothing to check in {', '.join(paths)}: found no @lemma and no displayed relation"
        raise InputError("\n".join([found_none, *warnings]))
    folders = tuple(path for path in paths if os.path.isdir(path))
    once = tuple(dict.fromkeys(warnings))
    return Selection(document, chosen, frozenset(asked), frozenset(whole), folders, frozenset(by_name), plain, once)


def files_given(
    paths: Sequence[str], include_folders: Sequence[str], overrides: Mapping[str, str], warnings: list[str]
) -> list[tuple[list[str], Files]]:
    """For each path, the files to check, and those that they may include."""
    return [_files_at(it, files_for(archive_of(it) or it, paths, include_folders, overrides), warnings) for it in paths]


def _files_at(path: str, files: Files, warnings: list[str]) -> tuple[list[str], Files]:
    if os.path.isdir(path):
        files.require(Path(path))
        return [spelling(each) for each in files_under(path, files, warnings)], files
    archive = archive_of(path)
    if archive is None and not os.path.exists(path) and not files.exists(Path(path)):
        raise InputError(f"{path}: no such file or folder")
    if archive is None and not path.lower().endswith(SUFFIXES):
        advice = "; for a claim set, use `stepcheck batch`" if path.endswith(".jsonl") else ""
        raise InputError(
            f"{path} is not a .tex, .py, .md, .qmd, .Rmd or .txt file, nor a zip, tar or gzip archive{advice}"
        )
    if archive is None:
        return [spelling(path)], files
    files.require(Path(archive))
    texts = texts_in(archive)
    inside = [name for name in texts if Path(name).is_relative_to(spelling(path))]
    if not inside and spelling(path) != archive:
        raise InputError(f"{path}: no such file in {archive}")
    shown = (name for name in inside if not any(map(is_passed_over, Path(name).relative_to(archive).parts)))
    found = sorted(name for name in shown if holds_derivation(name, texts[name]))
    if module := next((name for name in found if name.lower().endswith(".py")), None):
        raise InputError(f"{module}: a derivation in Python is not read from an archive; unpack it first")
    return found, Files([Path(archive)], {**texts, **files.texts}, is_bounded=True)


def archive_of(path: str) -> str | None:
    """The archive that a path names, or leads into as paper.zip/main.tex does."""
    file = next((each for each in (Path(path), *Path(path).parents) if os.path.exists(each)), Path())
    return spelling(file) if not file.name.lower().endswith(SUFFIXES) and is_archive(str(file)) else None


def without_lemma(path: str) -> str:
    return path if os.path.exists(path) else path.partition("::")[0]


def narrowed(selection: Selection, keys: Collection[str]) -> Selection:
    if selection.asked <= set(keys):
        return selection
    lemmas = _with_dependencies(selection.document, keys)
    return replace(selection, lemmas=lemmas, asked=frozenset(keys), whole_files=frozenset(), folders=())


def _with_dependencies(document: Document, keys: Collection[str]) -> tuple[Lemma, ...]:
    needed = set(keys)
    for lemma in reversed(document.lemmas):
        if lemma.key in needed:
            needed.update(lemma.uses)
    return tuple(lemma for lemma in document.lemmas if lemma.key in needed)


def _read(
    given: Mapping[str, Files],
    overrides: Mapping[str, str] | None,
    python: PythonReader | None,
    reader: PaperReader | None,
    warnings: list[str],
) -> tuple[dict[str, Lemma], dict[str, Source], dict[str, list[Lemma]]]:
    """All lemmas by key, all sources, and the lemmas that count as each file's own."""
    modules = {file: files for file, files in given.items() if file.lower().endswith(".py")}
    document = _read_modules(modules, overrides, python) if modules else Document((), {})
    lemmas, sources = {lemma.key: lemma for lemma in document.lemmas}, dict(document.sources)
    own = {file: [lemma for lemma in document.lemmas if lemma.location.file == file] for file in modules}
    if texts := {file: files for file, files in given.items() if file not in modules}:
        from checker.run.papers import read_papers

        papers = (reader or read_papers)(texts)
        warnings += papers.warnings
        return lemmas | papers.lemmas, sources | papers.sources, own | papers.own
    return lemmas, sources, own


def _read_modules(
    modules: Mapping[str, Files], overrides: Mapping[str, str] | None, python: PythonReader | None
) -> Document:
    """Nothing is shown of an imported file that is outside the project, not even in an error."""
    from checker.readers.python import read_python

    folders = {folder for files in modules.values() for folder in files.around(Path()).folders}
    project = Files(list(folders), {})
    try:
        document = (python or read_python)([Path(file) for file in modules], overrides)
    except InputError as error:
        if error.span:
            project.require(Path(error.span.file))
        raise
    for file in document.sources:
        project.require(Path(file))
    return document


def _pick(lemmas: Sequence[Lemma], name: str, file: str) -> list[str]:
    """The keys of the lemma, under each main file that reads it differently."""
    named = [lemma for lemma in lemmas if name in (lemma.name, lemma.name.partition("@")[0])]
    if named:
        return [lemma.key for lemma in [it for it in named if it.location.file == file] or named]
    names = [lemma.name for lemma in lemmas]
    close = difflib.get_close_matches(name, names, 1)
    listed = ", ".join(names[:12]) + (", ..." if names[12:] else "")
    advice = f"; did you mean {close[0]}?" if close else f"; it has {listed}" if names else ""
    raise InputError(f"{file} has no lemma named {name!r}{advice}")
