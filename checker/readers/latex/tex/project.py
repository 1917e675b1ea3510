"""The files of one document: finding them, and pointing into them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from checker.files import Files
from checker.proof.source import InputError, Source, Span, span_of
from checker.readers.latex.tex.tokens import Call, Token


class Project:
    def __init__(self, folder: Path | None, files: Files | Mapping[str, str]) -> None:
        self.folder = folder  # where TeX would be run; None if no file may be read
        self.files = files if isinstance(files, Files) else Files([folder] if folder else [], files)
        self.sources: dict[str, Source] = {}
        self.names: dict[str, str] = {}  # a file has one name, by whichever path it is reached

    def load(self, path: Path) -> Source:
        real = os.path.realpath(path)
        if real not in self.names:
            source = self.files.read(path)
            self.names[real], self.sources[source.file] = source.file, source
        return self.sources[self.names[real]]

    def span(self, place: Token | Call) -> Span:
        return span_of(self.sources[place.file], place.start, place.end)

    def error(self, message: str, place: Token | Call) -> InputError:
        return InputError(message, self.span(place), self.sources[place.file])


def candidates(name: str, folders: Sequence[Path]) -> list[Path]:
    """Where TeX looks for a file, in order."""
    return [Path(os.path.normpath(folder / each)) for folder in folders for each in (name + ".tex", name)]


def in_any_case(path: Path, files: Files) -> Path | None:
    """The file that macOS or Windows would open."""
    found = Path()
    for part in path.parts:
        names = files.names_in(found)
        found /= part if part in names else next((name for name in names if name.lower() == part.lower()), part)
    return found if files.exists(found) and files.allows(found) else None
