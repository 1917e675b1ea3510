"""The main files that a chapter is compiled with."""

import os
import re
from pathlib import Path

from checker.files import Files
from checker.proof.source import InputError, Source
from checker.readers.latex.tex.includes import IMPORTS, INPUTS
from checker.readers.latex.tex.project import candidates

_COMMENT = re.compile(r"%(?<!\\%)[^\r\n]*")
_BRACED = r"\s*\{([^{}]{0,500})\}"
_INCLUDE = re.compile(
    rf"(?:{'|'.join(map(re.escape, IMPORTS))})\*?{_BRACED}{_BRACED}"
    rf"|(?:{'|'.join(map(re.escape, INPUTS))})(?:{_BRACED}|\s+([^\s\\{{}}]+))"
)
_ROOT = re.compile(r"%\s*!\s*TeX\s+root\s*=\s*([^\r\n]*\S)", re.IGNORECASE)
_SUBFILE = re.compile(r"\\documentclass\s*\[([^\]]{1,500})\]\s*\{subfiles\}")
_PART = re.compile(r"\\documentclass\s*(\[[^\]]{0,500}\])?\s*\{(subfiles|standalone)\}")
_MAX_NEIGHBOURS = 200  # files looked at in the search for a main file


def has_class(source: Source) -> bool:
    """Whether a paper starts here, and not a subfile or a figure."""
    text = _COMMENT.sub("", source.text)
    return "\\documentclass" in text and not _PART.search(text)


def included_names(source: Source) -> list[str]:
    found = _INCLUDE.findall(_COMMENT.sub("", source.text))
    return [os.path.join(folder, name or braced or bare).strip() for folder, name, braced, bare in found]


def main_files_of(chapter: Source, files: Files) -> list[Path]:
    """The one that it names, and those nearby that include it."""
    path, text = Path(chapter.file), _COMMENT.sub("", chapter.text)
    subfile = _SUBFILE.search(text)
    if "\\documentclass" in text and not subfile:
        return []
    named = subfile or _ROOT.search(chapter.text[:2000])
    mains = (
        [each for each in candidates(named[1].strip(), [path.parent]) if _has_preamble(each, files)] if named else []
    )
    for up in (".", "..", "../.."):
        folder = Path(os.path.normpath(path.parent / up))
        nearby = [folder / name for name in files.names_in(folder) if name.endswith(".tex")][:_MAX_NEIGHBOURS]
        if found := [each for each in nearby if _has_preamble(each, files) and _reaches(each, path, files)]:
            mains += found
            break
    distinct = {os.path.realpath(main): main for main in mains}
    return [main for real, main in distinct.items() if real != os.path.realpath(path)]


def _has_preamble(path: Path, files: Files) -> bool:
    text = _COMMENT.sub("", _neighbour(path, files).text)
    return ("\\documentclass" in text or "\\begin{document}" in text) and not _PART.search(text)


def _reaches(main: Path, chapter: Path, files: Files) -> bool:
    queue = [main]
    for path in queue:
        for name in included_names(_neighbour(path, files)):
            for found in filter(files.exists, candidates(name, [main.parent, path.parent])):
                if os.path.realpath(found) == os.path.realpath(chapter):
                    return True
                if found not in queue and len(queue) < _MAX_NEIGHBOURS:
                    queue.append(found)
    return False


def _neighbour(path: Path, files: Files) -> Source:
    try:
        return files.read(path)
    except InputError:  # a neighbour that cannot be read is not this chapter's concern
        return Source(path.as_posix(), "")
