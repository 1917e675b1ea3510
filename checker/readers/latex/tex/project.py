"""The files of one document: finding them, and pointing into them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from checker.proof.source import InputError, Source, Span, span_of
from checker.readers.files import read_source
from checker.readers.latex.tex.tokens import Call, Token

_COMMENT = re.compile(r"(?<!\\)%[^\r\n]*")
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}]+)\}")
_ROOT = re.compile(r"%\s*!\s*TeX\s+root\s*=\s*([^\r\n]*\S)", re.IGNORECASE)
_MAX_NEIGHBOURS = 200  # files looked at in the search for a main file


class Project:
    def __init__(self, folder: Path | None, overrides: Mapping[str, str]) -> None:
        self.folder = folder  # where TeX would be run; None if no file may be read
        self.overrides = {os.path.realpath(name): text for name, text in overrides.items()}
        self.sources: dict[str, Source] = {}
        self.names: dict[str, str] = {}  # a file has one name, by whichever path it is reached

    def load(self, path: Path) -> Source:
        real = os.path.realpath(path)
        if real not in self.names:
            saved = read_source(path) if real not in self.overrides or path.is_file() else Source(path.as_posix(), "")
            self.names[real] = saved.file
            self.sources[saved.file] = Source(saved.file, self.overrides.get(real, saved.text), saved.encoding)
        return self.sources[self.names[real]]

    def find(self, name: str, suffix: str, asking: str) -> Source | None:
        path = _existing(name, suffix, self.folder, Path(asking).parent) if self.folder else None
        return self.load(path) if path else None

    def span(self, place: Token | Call) -> Span:
        return span_of(self.sources[place.file], place.start, place.end)

    def error(self, message: str, place: Token | Call) -> InputError:
        return InputError(message, self.span(place), self.sources[place.file])


def main_file_of(chapter: Source) -> Path | None:
    r"""The file whose preamble a chapter is compiled with: the one it names, or one nearby that inputs it."""
    path = Path(chapter.file)
    if "\\documentclass" in _COMMENT.sub("", chapter.text):
        return None
    if named := _ROOT.search(chapter.text[:2000]):
        root = _existing(named[1], ".tex", path.parent)
        if root and not root.samefile(path):
            return root
    for up in (".", "..", "../.."):
        for root in sorted(Path(os.path.normpath(path.parent / up)).glob("*.tex"))[:_MAX_NEIGHBOURS]:
            if "\\documentclass" in _uncommented(root) and _reaches(root, path):
                return root
    return None


def _reaches(root: Path, chapter: Path) -> bool:
    queue = [root]
    for path in queue:
        for name in _INPUT.findall(_uncommented(path)):
            found = _existing(name.strip(), ".tex", root.parent)
            if found and found.samefile(chapter):
                return True
            if found and found not in queue and len(queue) < _MAX_NEIGHBOURS:
                queue.append(found)
    return False


def _uncommented(path: Path) -> str:
    try:
        return _COMMENT.sub("", read_source(path).text)
    except InputError:  # a neighbour that cannot be read is not this chapter's concern
        return ""


def _existing(name: str, suffix: str, *folders: Path) -> Path | None:
    for folder in folders:
        for candidate in (name + suffix, name):
            if os.path.isfile(path := os.path.normpath(folder / candidate)):
                return Path(path)
    return None
