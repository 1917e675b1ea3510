"""Paths from the command line to the lemmas that they name."""

import difflib
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from checker.proof.document import Document, Lemma
from checker.proof.source import InputError, Source
from checker.readers.files import MAX_BYTES

SUFFIXES = (".py", ".tex", ".md", ".txt")
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "site-packages")
_DERIVATION = re.compile(rb"^[ \t]*@(\w+\.)?lemma\b|^from checker import [^\n]*\blemma\b", re.MULTILINE)
_MATHEMATICS = re.compile(rb"\$\$|\\begin\{|\\\[")
_MAIN_FILE = re.compile(rb"^[^%\n]*\\documentclass", re.MULTILINE)
PythonReader = Callable[[Sequence[Path], Mapping[str, str] | None], Document]


@dataclass(frozen=True)
class Selection:
    document: Document  # all that was read
    lemmas: tuple[Lemma, ...]  # those asked for, with the ones that they apply
    asked: frozenset[str] = frozenset()  # keys of those asked for
    whole_files: frozenset[str] = frozenset()  # all of whose lemmas are among them
    folders: tuple[str, ...] = ()
    picked: frozenset[str] = frozenset()  # keys of those asked for by name
    paths: tuple[str, ...] = ()  # as given, but without the names of lemmas


def everything_in(document: Document) -> Selection:
    return Selection(document, document.lemmas, frozenset(lemma.key for lemma in document.lemmas))


def read_paths(
    paths: Sequence[str],
    overrides: Mapping[str, str] | None = None,
    *,
    may_be_empty: bool = False,
    python: PythonReader | None = None,
) -> Selection:
    """`overrides` gives text to read in place of what some files hold."""
    files: dict[str, list[str] | None] = {}  # the lemmas picked in each, or None for all
    folders = []
    for given in paths:
        path, picks, name = (given, "", "") if os.path.exists(given) else given.partition("::")
        if os.path.isdir(path) and not picks:
            folders.append(path)
            files |= dict.fromkeys(map(spelling, files_under(path)))
        elif not os.path.exists(path):
            raise InputError(f"{path}: no such file or folder")
        elif not path.lower().endswith(SUFFIXES):
            advice = "; for a claim set, use `stepcheck batch`" if path.endswith(".jsonl") else ""
            raise InputError(f"{path} is not a {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]} file{advice}")
        elif not picks:
            files[spelling(path)] = None
        elif (picked := files.setdefault(spelling(path), [])) is not None:
            picked.append(name)
    lemmas: dict[str, Lemma] = {}
    sources: dict[str, Source] = {}
    by_name: set[str] = set()
    asked: set[str] = set()
    whole: set[str] = set()
    for file, document, own in _documents(list(files), overrides, python):
        lemmas |= {lemma.key: lemma for lemma in document.lemmas if lemma.key not in lemmas}
        sources |= document.sources
        if (names := files[file]) is None:
            asked |= {lemma.key for lemma in own}
            whole |= {file, *(lemma.location.file for lemma in own)}
        else:
            by_name |= {_pick(own, name, file).key for name in names}
    asked |= by_name
    document = Document(tuple(lemmas.values()), sources)
    chosen = _with_dependencies(document, asked)
    if not may_be_empty and not any(lemma.steps for lemma in chosen):
        raise InputError(f"nothing to check in {', '.join(paths)}: found no @lemma and no displayed relation")
    plain = tuple(without_lemma(path) for path in paths)
    return Selection(document, chosen, frozenset(asked), frozenset(whole), tuple(folders), frozenset(by_name), plain)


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


def spelling(path: str) -> str:
    """One name for a file however it was given: from the current folder if it is inside, and otherwise in full."""
    full = Path(os.path.abspath(path))
    return (full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).as_posix()


def holds_derivation(path: str | Path) -> bool:
    """Whether a file met in a folder is one to check. One that cannot be read is, so that the reader says why."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES or not os.path.isfile(path) or re.fullmatch(r"(test_.*|conftest)\.py", Path(path).name):
        return False
    return suffix == ".tex" or _matches(_DERIVATION if suffix == ".py" else _MATHEMATICS, path)


def _matches(pattern: re.Pattern[bytes], path: str | Path) -> bool:
    try:
        with open(path, "rb") as file:
            return bool(pattern.search(file.read(MAX_BYTES)))
    except OSError:
        return True


def files_under(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name not in _SKIPPED_FOLDERS
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        paths = (os.path.join(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(holds_derivation, paths)


def _documents(
    files: list[str], overrides: Mapping[str, str] | None, python: PythonReader | None
) -> Iterator[tuple[str, Document, list[Lemma]]]:
    """Each file, the document that it is read into, and the lemmas that count as its own."""
    if modules := [file for file in files if file.lower().endswith(".py")]:
        from checker.readers.python import read_python

        document = (python or read_python)([Path(file) for file in modules], overrides)
        for file in modules:
            yield file, document, [lemma for lemma in document.lemmas if lemma.location.file == file]
    # A chapter is read through its main file, which has the macros.
    included: dict[str, Document] = {}
    texts = [file for file in files if file not in modules]
    for file in sorted(texts, key=lambda file: not (os.path.isfile(file) and _matches(_MAIN_FILE, file))):
        from checker.readers.latex import read_latex

        if document_of_main := included.get(file):
            own = [lemma for lemma in document_of_main.lemmas if spelling(lemma.location.file) == file]
            yield file, document_of_main, own
        else:
            document = read_latex(Path(file), overrides=overrides)
            included |= dict.fromkeys(map(spelling, document.sources), document)
            yield file, document, list(document.lemmas)


def _pick(lemmas: Sequence[Lemma], name: str, file: str) -> Lemma:
    for lemma in sorted(lemmas, key=lambda lemma: lemma.location.file != file):
        if lemma.name == name:
            return lemma
    names = [lemma.name for lemma in lemmas]
    close = difflib.get_close_matches(name, names, 1)
    listed = ", ".join(names[:12]) + (", ..." if names[12:] else "")
    advice = f"; did you mean {close[0]}?" if close else f"; it has {listed}" if names else ""
    raise InputError(f"{file} has no lemma named {name!r}{advice}")
