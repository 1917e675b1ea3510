"""A first look at one edited file, without reading again all that it imports."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from checker.proof.document import Document
from checker.proof.source import InputError
from checker.readers.python.lemmas import Library
from checker.readers.python.modules import Loader, Module


class Rereader:
    """What `preview` gives is for show while the whole is read again: nothing is stored or concluded from it."""

    def __init__(self) -> None:
        self._last: tuple[Loader, Library] | None = None

    def read(self, paths: Sequence[Path], overrides: Mapping[str, str] | None = None) -> Document:
        """As `read_python`."""
        self._last = None
        loader, library = Loader(overrides or {}), Library()
        _read_into(library, [loader.load(path) for path in paths])
        self._last = loader, library
        return Document(tuple(library.lemmas), loader.sources())

    def preview(self, file: str) -> Document | None:
        """The file's own lemmas, if it alone has changed since `read`. None if that takes a full reading."""
        if self._last is None:
            return None
        (earlier, library), self._last = self._last, None
        loader = _Reloader(earlier, file)
        try:
            module = loader.load(Path(file))
            _read_into(library, [module])
            own = [library.read(definition)[1] for definition in module.lemmas]
        except InputError:
            return None
        # In a circle of imports, another file's lemma would still rest on this one's old text.
        others = {lemma.key: lemma for lemma in library.lemmas if lemma.location.file != file}
        reached = list({key for lemma in own for key in lemma.uses} & others.keys())
        for key in reached:
            if not others.keys() >= set(others[key].uses):
                return None
            reached += [used for used in others[key].uses if used not in reached]
        return Document(tuple(replace(lemma, uses=()) for lemma in own), earlier.sources() | loader.sources())


def _read_into(library: Library, modules: Sequence[Module]) -> None:
    for module in modules:
        module.check_imports()
        for definition in module.lemmas:
            library.read(definition)


class _Reloader(Loader):
    def __init__(self, earlier: Loader, file: str) -> None:
        super().__init__({})
        self._earlier, self._changed = earlier, os.path.realpath(file)

    def load(self, path: Path) -> Module:
        return super().load(path) if os.path.realpath(path) == self._changed else self._earlier.load(path)
