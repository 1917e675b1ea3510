"""Files to sources, byte for byte: writing `text.encode(encoding)` back changes nothing."""

import stat
from pathlib import Path

from checker.proof.source import InputError, Source

MAX_BYTES = 8_000_000


def read_source(path: Path | str) -> Source:
    """The file as UTF-8 or, failing that, Latin-1. A byte order mark and line ends are kept."""
    name = Path(path).as_posix()
    data = _read_bytes(Path(path), name)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{name} is in UTF-16; save it as UTF-8")
    if b"\0" in data:
        raise InputError(f"{name} is not a text file")
    try:
        return Source(name, data.decode("utf-8"))
    except UnicodeDecodeError:
        return Source(name, data.decode("latin-1"), "latin-1")


def _read_bytes(path: Path, name: str) -> bytes:
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):  # reading a pipe or a device may never end
            raise InputError(f"{name} is {'a folder, ' if stat.S_ISDIR(mode) else ''}not a file")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    except ValueError:
        raise InputError(f"{name!r} is not a file name") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB; split it")
    return data
