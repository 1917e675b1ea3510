"""`stepcheck init`: a working example, settings, a make target and a CI workflow. Nothing is overwritten."""

import json
import os
import re
from importlib import metadata, resources
from pathlib import Path

from checker.cli.output import emit
from checker.proof.source import InputError
from checker.report.terminal import line
from checker.results.result import Exit
from checker.run.settings import load_settings

_WORKFLOW = ".github/workflows/stepcheck.yml"
_TO_FILL_IN = "git+https://THE-ADDRESS-OF-STEPCHECK"  # never the bare name, which anyone could publish a package under
_TEMPLATES = {
    "derivations/example.tex": "example.tex.in",
    "derivations/example.py": "example.py.in",
    "stepcheck.toml": "stepcheck.toml.in",
    "Makefile": "Makefile.in",
    _WORKFLOW: "workflow.yml.in",
}


def initialise(folder: Path) -> Exit:
    origin = _origin()
    for name, template in _TEMPLATES.items():
        text = resources.files("checker.cli").joinpath("templates", template).read_text(encoding="utf-8")
        path = _in_the_way(folder, name) or folder / name
        if not _create(path, text.replace("@REQUIREMENT@", origin or _TO_FILL_IN)):
            advice = "; add a `verify` target that runs `stepcheck verify`" if name == "Makefile" else ""
            emit([line(("kept   ", "yellow"), f" {path.as_posix()}{advice if not _mentions_us(path) else ''}")])
            continue
        advice = "; point its `pip install` line at where you got stepcheck" if name == _WORKFLOW and not origin else ""
        emit([line(("created", "green"), f" {path.as_posix()}{advice}")])
    there = "" if folder == Path() else f" in {folder.as_posix()}"
    emit([line(), line(f"Next, run `stepcheck verify`{there}, or `stepcheck verify paper.tex` on your own paper.")])
    return Exit.AS_DECLARED


def _in_the_way(folder: Path, name: str) -> Path | None:
    """A file that does the same job under another name, and that a new one would hide or be hidden by."""
    if name == "Makefile":
        return next((folder / other for other in ("GNUmakefile", "makefile") if (folder / other).exists()), None)
    project = folder / "pyproject.toml"
    if name == "stepcheck.toml" and project.is_file() and not (folder / name).exists():
        file = load_settings(folder).file
        return project if file and file.samefile(project) else None
    return None


def _mentions_us(path: Path) -> bool:
    return path.is_file() and b"stepcheck" in path.read_bytes()


def _create(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot create {path.as_posix()}: {error.strerror or error}") from None
    return True


def _origin() -> str | None:
    """The public git address that this copy was installed from, at its commit, for CI to install the same."""
    try:
        record = json.loads(metadata.distribution("stepcheck").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    address = f"git+{record.get('url')}@{record.get('vcs_info', {}).get('commit_id')}"
    return address if re.fullmatch(r"git\+https://[\w./~-]+@[0-9a-f]+", address) else None
