"""Files to sources, byte for byte, and which files a document may read."""

import contextlib
import copy
import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path

from checker.proof.source import InputError, Source, decoded

MAX_BYTES = 8_000_000


def read_source(path: Path | str) -> Source:
    name = Path(path).as_posix()
    return source_of(name, _read_bytes(Path(path), name))


def source_of(name: str, data: bytes) -> Source:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB; split it")
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise InputError(f"{name} is not a text file: line {line} has a NUL byte; if it is UTF-16, save it as UTF-8")
    return Source(name, decoded(data))


def _read_bytes(path: Path, name: str) -> bytes:
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):  # reading a pipe or a device may never end
            raise InputError(f"{name} is {'a folder, ' if stat.S_ISDIR(mode) else ''}not a file")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    except ValueError:
        raise InputError(f"{name!r} is not a file name") from None


class Outside(InputError):
    """A file that is not the project's. Reports quote what is read, and CI publishes them."""


class Files:
    """The files inside some folders. `texts` stand in for files: an edit being tried, or the members of an archive."""

    def __init__(self, folders: Sequence[Path], texts: Mapping[str, str], *, is_bounded: bool = False) -> None:
        self.folders = folders
        self.is_bounded = is_bounded  # by a repository or an archive, which says where the project ends
        self.texts = {os.path.realpath(name): text for name, text in texts.items()}

    def around(self, folder: Path) -> "Files":
        """With one more folder, such as that of a chapter's main file, unless the project's end is known."""
        wider = copy.copy(self)
        wider.folders = self.folders if self.is_bounded else [*self.folders, folder]
        return wider

    def exists(self, path: Path) -> bool:
        return os.path.isfile(path) or os.path.realpath(path) in self.texts

    def names_in(self, folder: Path) -> list[str]:
        prefix = os.path.join(os.path.realpath(folder), "")
        names = {name.removeprefix(prefix).split(os.sep)[0] for name in self.texts if name.startswith(prefix)}
        with contextlib.suppress(OSError):
            names.update(os.listdir(folder))
        return sorted(names)

    def allows(self, path: Path) -> bool:
        """Links are followed first. Git's own folder is never read, since CI keeps its token there."""
        real, folders = Path(os.path.realpath(path)), map(os.path.realpath, self.folders)
        return ".git" not in map(str.lower, real.parts) and any(map(real.is_relative_to, folders))

    def require(self, path: Path) -> None:
        if not self.allows(path):
            advice = "to let it be read, list its folder under `include-folders` in stepcheck.toml"
            raise Outside(f"{path.as_posix()} leads outside the project\n{advice}")

    def read(self, path: Path) -> Source:
        self.require(path)
        text = self.texts.get(os.path.realpath(path))
        return read_source(path) if text is None else Source(path.as_posix(), text)
