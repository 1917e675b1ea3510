"""A paper as Overleaf or arXiv gives it. Its text files are read into memory, and nothing is written."""

import gzip
import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath
from typing import IO

from checker.files import MAX_BYTES, source_of
from checker.proof.source import InputError

MAX_ENTRIES = 20_000
MAX_UNPACKED = 250_000_000  # bytes; the figures in a zip are never unpacked, and do not count
_BINARY = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".eps", ".ps", ".svg", ".tif", ".tiff", ".mp4", ".zip", ".gz")
_SUFFIXES = (".zip", ".tar", ".tgz", ".gz")
_GZIP, _ZIP, _TAR = b"\x1f\x8b", b"PK", b"ustar"
_FAULTS = (OSError, EOFError, ValueError, RuntimeError, zlib.error, tarfile.TarError, zipfile.BadZipFile)


def is_archive(path: str) -> bool:
    """By its first bytes too, since arXiv's downloads have no suffix."""
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            start = file.read(tarfile.BLOCKSIZE)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return path.lower().endswith(_SUFFIXES) or start.startswith((_GZIP, _ZIP + b"\3\4")) or _is_tar(start)


def texts_in(archive: str) -> Mapping[str, str]:
    """The text of each member, under a name such as paper.zip/main.tex. Links and figures are left out."""
    status = os.stat(archive)
    return _texts_in(archive, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=4)  # each repair that is tried reads the paper again
def _texts_in(archive: str, _stamp: object) -> Mapping[str, str]:
    texts: dict[str, str] = {}
    total = 0
    try:
        for count, (name, member) in enumerate(_members(archive), 1):
            path = PurePosixPath(name.replace("\\", "/"))
            if count > MAX_ENTRIES:
                raise InputError(f"{archive} has more than {MAX_ENTRIES:,} entries; unpack it, and check the paper")
            if path.is_absolute() or ".." in path.parts:
                raise InputError(f"{archive} has an entry that leads outside it: {name}")
            if member is None or path.name.startswith("._"):  # macOS adds one of these beside each file
                continue
            with member:
                data = member.read(MAX_BYTES + 1)
            if (total := total + len(data)) > MAX_UNPACKED:
                raise _too_large(archive)
            if path.suffix.lower() == ".tex" or (len(data) <= MAX_BYTES and b"\0" not in data):
                texts[f"{archive}/{path}"] = source_of(f"{archive}/{path}", data).text
    except _FAULTS as error:
        raise InputError(f"cannot unpack {archive}: it is damaged or cut short ({error})\ndownload it again") from None
    return texts


def _members(archive: str) -> Iterator[tuple[str, IO[bytes] | None]]:
    with open(archive, "rb") as file:
        start = file.read(tarfile.BLOCKSIZE)
        file.seek(0)
        if start.startswith(_ZIP) and not _is_tar(start):
            yield from _zip_members(archive, file)
            return
        data = (gzip.GzipFile(fileobj=file) if start.startswith(_GZIP) else file).read(MAX_UNPACKED + 1)
    if len(data) > MAX_UNPACKED:
        raise _too_large(archive)
    if _is_tar(data):
        yield from _tar_members(data)
    elif data.startswith((b"%PDF", b"%!PS")):
        raise InputError(f"{archive} holds only the typeset paper; stepcheck needs its LaTeX source")
    elif start.startswith(_GZIP):  # arXiv sends a paper of one file so
        name = PurePosixPath(archive).stem
        yield name if name.lower().endswith((".tex", ".md")) else "main.tex", io.BytesIO(data)
    else:
        raise InputError(f"{archive} is not a zip, tar or gzip archive")


def _zip_members(archive: str, file: IO[bytes]) -> Iterator[tuple[str, IO[bytes] | None]]:
    with zipfile.ZipFile(file) as opened:
        for entry in opened.infolist():
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            if is_link or entry.filename.lower().endswith(("/", *_BINARY)):
                yield entry.filename, None
            elif entry.flag_bits & 1:
                raise InputError(f"{archive} has a password; unpack it, and check the folder")
            elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack with no bound
                raise InputError(f"{archive} is compressed in an unusual way; unpack it, and check the folder")
            else:
                yield entry.filename, opened.open(entry)


def _tar_members(data: bytes) -> Iterator[tuple[str, IO[bytes] | None]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as opened:
        for entry in opened:
            is_text = entry.isfile() and not entry.name.lower().endswith(_BINARY)
            yield entry.name, opened.extractfile(entry) if is_text else None
        if data[opened.offset : opened.offset + tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("its list of files breaks off")  # where tarfile stops without a word


def _is_tar(data: bytes) -> bool:
    return data.startswith(_TAR, 257)


def _too_large(archive: str) -> InputError:
    return InputError(f"{archive} unpacks to more than {MAX_UNPACKED // 10**6} MB; unpack it, and check the folder")
