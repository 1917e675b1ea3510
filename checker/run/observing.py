"""All that a run learns from the file system, so that the next can tell that it would learn the same."""

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

from checker.files import Files, read_source
from checker.proof.source import InputError, Source, encoded

Observations = dict[tuple[str, str], str]  # by the question and its path

_LIBRARIES = ("flint", "numpy", "rich", "sympy", "z3")
_TEX_OUTPUT = (".aux", ".blg", ".dvi", ".fdb_latexmk", ".fls", ".log", ".out", ".pdf", ".synctex.gz", ".toc")


class Observed(Files):
    """The same files, with a record of each question about them and its first answer."""

    def __init__(self, files: Files, seen: Observations) -> None:
        super().__init__(files.folders, files.texts, is_bounded=files.is_bounded)
        self._seen = seen

    def _observe(self, question: str, path: Path) -> None:
        if (question, str(path)) not in self._seen:
            self._seen[question, str(path)] = answer(question, str(path))

    def exists(self, path: Path) -> bool:
        self._observe("place", path)
        return super().exists(path)

    def allows(self, path: Path) -> bool:
        for each in (path, *self.folders):
            self._observe("place", each)
        return super().allows(path)

    def names_in(self, folder: Path) -> list[str]:
        self._observe("names", folder)
        return super().names_in(folder)

    def read(self, path: Path) -> Source:
        self.require(path)
        self._observe("text", path)
        return super().read(path)


def answer(question: str, path: str) -> str:
    """Of "place", "names", "text", or "tree" for all the files under a folder."""
    try:
        if question == "place":
            return f"{os.path.isfile(path)} {os.path.realpath(path)}"
        if question == "names":
            return digest((os.path.realpath(path), sorted(name for name in os.listdir(path) if not _is_made(name))))
        if question == "text":
            return hashlib.sha256(encoded(read_source(path).text)).hexdigest()
        return digest([os.path.isfile(path), *((file, answer("text", file)) for file in _files_under(path))])
    except (OSError, InputError) as error:
        return str(error)


def _is_made(name: str) -> bool:
    """By pdflatex or by a first run. A listing only shows names in another case, and main files."""
    return name.endswith(_TEX_OUTPUT) or name == "proofs"


def still_hold(seen: Mapping[tuple[str, str], str]) -> bool:
    return all(answer(*question) == found for question, found in seen.items())


def installation() -> str:
    """It changes whenever Python, a file of stepcheck's or one of its libraries does."""
    own = (file for file in _files_under(str(Path(__file__).parents[1])) if not file.endswith(".pyc"))
    libraries = (spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin)
    stamps = ((file, os.stat(file)) for file in (*own, *libraries))
    return digest([sys.version, *((file, it.st_size, it.st_mtime_ns, it.st_ctime_ns) for file, it in stamps)])


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _files_under(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders.sort()
        yield from (os.path.join(parent, name) for name in sorted(names))
