"""Where a project ends, and which of its files are to be checked."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from checker.files import MAX_BYTES, Files
from checker.proof.source import InputError, decoded

TEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw", ".rtex")
SUFFIXES = (".py", *TEX_SUFFIXES, ".md", ".markdown", ".qmd", ".rmd", ".mdx", ".myst", ".txt")
# Files that are read only where another includes them, or never. A directive in one must not go unnoticed.
OTHER_SUFFIXES = (".inc", ".tikz", ".dtx", ".lyx", ".rst", ".org", ".typ", ".adoc", ".ipynb")
_SKIPPED_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "site-packages")
_DERIVATION = re.compile(r"^[ \t]*@(\w+\.)?lemma\b|^from checker import [^\n]*\blemma\b", re.MULTILINE)
_MATHEMATICS = re.compile(r"\$\$|\\begin\{|\\\[|(```|~~~|:::)[ \t]*\{?\.?math")
_DIRECTIVE = re.compile(r"(%|<!--|\.\.|#|//)[ \t]*stepcheck[ \t]*:", re.IGNORECASE)


def spelling(path: str | Path) -> str:
    """One name for a file however it was given: from the current folder if it is inside, and otherwise in full."""
    full = Path(os.path.abspath(path))
    return (full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).as_posix()


def repositories_of(path: str | Path) -> list[Path]:
    """The Git repositories that hold a path, the nearest first: a submodule, then the one that has it."""
    full, found = Path(os.path.abspath(path)), []
    for folder in (full, *full.parents):
        if os.path.exists(folder / ".git"):
            found.append(folder)
            if os.path.isdir(folder / ".git"):
                break
    return found


def files_for(path: str, given: Sequence[str], more: Sequence[str], overrides: Mapping[str, str]) -> Files:
    """What may be read for a path: its repository or, with none, where the `given` paths lead; and `more` folders."""
    repositories = repositories_of(path)
    places = [each for it in (path, *given) for each in (it, os.path.realpath(it))]
    own = repositories or [Path(each) if os.path.isdir(each) else Path(each).parent for each in places]
    folders = dict.fromkeys(Path(spelling(each)) for each in (*own, *map(Path, more)))
    return Files(list(folders), overrides, is_bounded=bool(repositories))


def is_passed_over(name: str) -> bool:
    return name.startswith(".") or name in _SKIPPED_FOLDERS


def holds_derivation(path: str | Path, text: str | None = None) -> bool:
    """Whether a file met in a folder is one to check. One that cannot be read is, so that the reader says why."""
    suffix = Path(path).suffix.lower()
    if suffix not in (*SUFFIXES, *OTHER_SUFFIXES) or re.fullmatch(r"(test_.*|conftest)\.py", Path(path).name):
        return False
    if text is None and not os.path.isfile(path):
        return False
    if suffix in TEX_SUFFIXES:
        return True
    try:
        text = _start_of(path) if text is None else text
    except OSError:
        return suffix in SUFFIXES
    if suffix in OTHER_SUFFIXES:
        return bool(_DIRECTIVE.search(text))
    if suffix == ".py":
        return bool(_DERIVATION.search(text.removeprefix("\ufeff")))
    return bool(_MATHEMATICS.search(text)) or _has_directive(text.replace("\0", ""))  # UTF-16 too, to be refused


def _start_of(path: str | Path) -> str:
    with open(path, "rb") as file:
        return decoded(file.read(MAX_BYTES))


def _has_directive(text: str) -> bool:
    from checker.readers.latex.tex.markdown import lex_markdown
    from checker.readers.latex.tex.tokens import DIRECTIVE, MISSPELT

    return "che" in text.lower() and any(token.text in (DIRECTIVE, MISSPELT) for token in lex_markdown(text, ""))


def files_under(folder: str, files: Files | None = None, warnings: list[str] | None = None) -> Iterator[str]:
    """A link to another folder is followed only if `files` allows it."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    def is_entered(path: str) -> bool:
        if is_passed_over(os.path.basename(path)) or os.path.exists(os.path.join(path, "pyvenv.cfg")):
            return False
        if not os.path.islink(path):
            return True
        target = Path(os.path.realpath(path))
        if files is None or any(target.is_relative_to(each) or each.is_relative_to(target) for each in entered):
            return False
        if files.allows(target):
            entered.append(target)
        elif warnings is not None:
            warnings.append(f"{spelling(path)} leads outside the project, and is not checked; see `include-folders`")
        return target in entered

    entered = [Path(os.path.realpath(folder))]
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [name for name in sorted(folders) if is_entered(os.path.join(parent, name))]
        paths = (os.path.join(parent, name) for name in sorted(names) if not is_passed_over(name))
        yield from filter(holds_derivation, paths)
