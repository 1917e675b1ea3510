"""Stored certificates: one readable file for each lemma, keyed by the digest of each step.

Nothing here is trusted. Whatever is found goes to the kernel, and whatever is lost costs a search.

The project's folder of certificates has the lemmas that the author asked to check. The rest go to a second store in
the user's cache, which saves time and never changes the outcome of `verify`.
"""

import contextlib
import hashlib
import json
import os
import re
import time
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import platformdirs

from checker.proof.document import Lemma
from checker.run.writing import TEMPORARY, write_atomically

FORMAT, VERSION = "stepcheck certificates", 1
MAX_BYTES = 64_000_000

# {"problem": ..., "evidence": ..., "before": {"digest": ..., "problem": ..., "evidence": ...}}, each optional.
# A step that follows from earlier ones, or from the text, has a second entry, which lists those "facts". If none were
# found for a surveyed step, that has only a digest of what was "tried".
# `before` is the step as last proved. It stays while an edit has the step broken, so undoing the edit is free.
Entry = Mapping[str, Any]


def cache_folder(root: Path) -> Path:
    full = Path(os.path.abspath(root))
    return platformdirs.user_cache_path("stepcheck") / f"{_file_name(full.name)}-{_fingerprint(str(full))}"


class Store:
    def __init__(
        self,
        folder: Path,
        root: Path,
        *,
        writable: bool = True,
        cache: "Store | None" = None,
        asked_for: Collection[str] = (),
    ) -> None:
        """`root` is the project's folder: sources are named from there, so a clone finds the same files.

        With a `cache`, a new lemma is kept here only if its key is in `asked_for`.
        """
        self._cache, self._asked_for = cache, asked_for
        self.folder, self.root = folder, Path(os.path.abspath(root))
        self.warnings: list[str] = []
        self._files: dict[Path, dict[str, Any]] = {}
        self._sources: dict[str, str] = {}
        self._faults: dict[Path, str] = {}
        self._newer: set[Path] = set()
        self.writable = writable
        self.only: Collection[str] | None = None  # the names of the lemmas that were read, if some were not
        for parent, folders, names in os.walk(folder):
            folders.sort()
            for name in sorted(name for name in names if name.endswith(".json")):
                self._load(Path(parent, name))
        self._anywhere: dict[str, Entry] = {}
        self._by_source: dict[str, list[Path]] = {}
        for path, file in self._files.items():
            self._by_source.setdefault(file["source"], []).append(path)
            for key, entry in file["steps"].items():
                for digest, each in ((key, entry), (entry.get("before", {}).get("digest"), entry.get("before", {}))):
                    if "evidence" in each:
                        self._anywhere.setdefault(digest, each)

    def find(self, lemma: Lemma, digest: str) -> Entry | None:
        """The lemma's own certificate for a step, or any other's: renaming and moving cost nothing."""
        path = self.path_of(lemma)
        if path in self._faults:
            self.warnings.append(f"ignoring {path.as_posix()}: {self._faults.pop(path)}")
        own: Entry = self._files.get(path, {}).get("steps", {}).get(digest, {})
        found = own if "evidence" in own or "tried" in own else self._anywhere.get(digest)
        if found is None and self._cache and lemma.key not in self._asked_for:
            return self._cache.find(lemma, digest)
        return found

    def entries(self, file: str) -> list[tuple[str, str, Entry]]:
        """What was stored for a source before this run: lemma name, digest and entry."""
        files = (self._files[path] for path in self._by_source.get(self._source(file), ()))
        files = (each for each in files if self.only is None or each["lemma"] in self.only)
        return [(each["lemma"], digest, entry) for each in files for digest, entry in each["steps"].items()]

    def save(self, lemma: Lemma, steps: Mapping[str, Entry]) -> None:
        path = self.path_of(lemma)
        if self._cache and not self._belongs_here(lemma, steps):
            self._cache.save(lemma, steps)
            return
        if path in self._newer or not self.writable:
            return
        source = self._source(lemma.location.file)
        file = {"format": FORMAT, "version": VERSION, "source": source, "lemma": lemma.name, "steps": steps}
        try:
            if not any("evidence" in entry or "before" in entry for entry in steps.values()):
                if path in self._files:
                    path.unlink(missing_ok=True)
            elif json.dumps(self._files.get(path)) != json.dumps(file):
                data = (json.dumps(file, indent=1, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
                if path.is_symlink():  # one that came with a clone could point anywhere
                    path.unlink()
                write_atomically(path, data)
        except OSError as error:
            self.writable = False
            problem = f"could not save certificates in {self.folder.as_posix()}: {error.strerror or error}"
            self.warnings.append(f"{problem}; the results stand, and the next run will search again")

    def _belongs_here(self, lemma: Lemma, steps: Mapping[str, Entry]) -> bool:
        """A surveyed lemma that has certificates here keeps them, also when it is renamed or edited."""
        if lemma.key in self._asked_for or os.path.exists(self.path_of(lemma)):
            return True
        is_known = any(digest in self._anywhere or "before" in entry for digest, entry in steps.items())
        return is_known and os.path.isfile(lemma.location.file)

    def prune(self, lemmas: Collection[Lemma], files: Collection[str], folders: Collection[str]) -> None:
        """Remove what belongs to no lemma of `files`, which were checked whole, or to a file gone from `folders`."""
        if self._cache:
            self._cache.prune(lemmas, files, ())
        if not self.writable:
            return
        kept, whole = {self.path_of(lemma) for lemma in lemmas}, {self._source(file) for file in files}
        ours = Path(os.path.abspath(self.folder)).is_relative_to(self.root)  # or else other projects may share it
        for path, file in self._files.items():
            source = self.root / file["source"]
            gone = (
                ours and not os.path.exists(source) and any(source.is_relative_to(os.path.abspath(f)) for f in folders)
            )
            if path not in kept and (file["source"] in whole or gone):
                with contextlib.suppress(OSError):
                    path.unlink()
                    while (path := path.parent) != self.folder:
                        path.rmdir()
        for left in (left for parent in {path.parent for path in kept} for left in parent.glob(TEMPORARY)):
            with contextlib.suppress(OSError):
                if time.time() - left.stat().st_mtime > 60:  # a younger one may be another run's
                    left.unlink()

    def path_of(self, lemma: Lemma) -> Path:
        source = PurePosixPath(self._source(lemma.location.file))
        return self.folder / source.parent / source.name.replace(".", "_") / f"{_file_name(lemma.name)}.json"

    def _source(self, file: str) -> str:
        if file not in self._sources:
            self._sources[file] = self._name_in_project(file)
        return self._sources[file]

    def _name_in_project(self, file: str) -> str:
        path = Path(os.path.abspath(file))
        if path.resolve() == Path(__file__).resolve().parents[1] / "library.py":  # wherever it is installed
            return "checker/library.py"
        for base in (self.root, Path(os.path.abspath(self.folder)).parent):
            if path.is_relative_to(base):
                return path.relative_to(base).as_posix()
        return f"outside-{_fingerprint(str(path.parent))}/{path.name}"

    def _load(self, path: Path) -> None:
        try:
            if not path.is_file() or path.stat().st_size > MAX_BYTES:
                raise ValueError
            data = path.read_bytes()
            if re.search(rb"^(<{7}|>{7}) ", data, re.MULTILINE):
                self._faults[path] = "it has an unresolved merge conflict"
                return
            file = json.loads(data)
            if file["format"] == FORMAT and type(file["version"]) is int and file["version"] > VERSION:
                self._newer.add(path)
                self._faults[path] = "a newer stepcheck wrote it"
            elif _well_formed(file):
                self._files[path] = file
            else:
                raise ValueError
        except OSError as error:
            self._faults[path] = f"it cannot be read ({error.strerror})"
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            self._faults[path] = "it is cut short or is not a certificate file"


def _well_formed(file: dict[str, Any]) -> bool:
    befores = [entry["before"] for entry in file["steps"].values() if "before" in entry.keys()]  # noqa: SIM118
    texts = (file["source"], file["lemma"], *(before["digest"] for before in befores))
    return (file["format"], file["version"]) == (FORMAT, VERSION) and all(isinstance(text, str) for text in texts)


def _file_name(name: str) -> str:
    """Distinct names stay distinct, even where the file system ignores case."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", name.lower())[:80]
    return name if plain == name else f"{plain.strip('-')}.{_fingerprint(name)}".lstrip(".")


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:6]
