"""Derivations in Python, read from their syntax trees. Nothing in them is ever run."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from checker.proof.document import Document
from checker.readers.python.lemmas import Library
from checker.readers.python.modules import Loader

__all__ = ["read_python"]


def read_python(paths: Sequence[Path], overrides: Mapping[str, str] | None = None) -> Document:
    """The lemmas of these files, and those that they apply. `overrides` gives a file's text instead of the disk."""
    loader = Loader(overrides or {})
    modules = [loader.load(Path(path)) for path in paths]  # first, so that these keep the caller's spelling
    library = Library()
    for module in modules:
        module.check_imports()
        for definition in module.lemmas:
            library.read(definition)
    return Document(tuple(library.lemmas), loader.sources())
