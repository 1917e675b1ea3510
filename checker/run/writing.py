"""Files are replaced whole or not at all."""

import contextlib
import os
import secrets
import shutil
from pathlib import Path

TEMPORARY = ".stepcheck-*.tmp"


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old bytes or the new. Permissions are kept, and a symbolic link stays one."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY.replace("*", secrets.token_hex(6)))
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
