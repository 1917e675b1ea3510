"""Settings, from stepcheck.toml or `[tool.stepcheck]` in pyproject.toml."""

import difflib
import os
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from checker.files import read_source
from checker.proof.source import InputError
from checker.run.workers import usable_cores

MAX_JOBS = 256


@dataclass(frozen=True)
class Settings:
    file: Path | None = None  # that they were read from
    paths: Sequence[str] = ("derivations",)
    proofs: str = "proofs"
    include_folders: Sequence[str] = ()  # outside the project, whose files it may include
    timeout: float = 10.0
    survey_timeout: float = 1.0  # for steps outside any directive, of which a book has thousands
    jobs: int = field(default_factory=lambda: min(usable_cores(), 8))
    repair: bool = True
    strict: bool = False

    @property
    def root(self) -> Path:
        return self.file.parent if self.file else Path()

    @property
    def readable(self) -> tuple[str, ...]:
        """The folders whose files any paper may include. A settings file marks its own folder as the project's."""
        return (str(self.root), *self.include_folders) if self.file else ()


def _is_duration(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < 10**9


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and bool(value) and "\0" not in value


# For each setting: whether a value is allowed, and the words for those that are.
RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "paths": (lambda value: isinstance(value, list) and bool(value) and all(map(_is_path, value)), "a list of paths"),
    "include-folders": (lambda value: isinstance(value, list) and all(map(_is_path, value)), "a list of folders"),
    "proofs": (_is_path, "a folder's path"),
    "timeout": (_is_duration, "a positive number of seconds"),
    "survey-timeout": (_is_duration, "a positive number of seconds"),
    "jobs": (lambda value: type(value) is int and 1 <= value <= MAX_JOBS, f"a whole number from 1 to {MAX_JOBS}"),
    "repair": (lambda value: isinstance(value, bool), "true or false"),
    "strict": (lambda value: isinstance(value, bool), "true or false"),
}


def load_settings(start: Path = Path()) -> Settings:
    """The nearest settings at or above `start`, within its repository. Their paths are relative to their file."""
    here = start.resolve()
    for folder in (here, *here.parents):
        for name in ("stepcheck.toml", "pyproject.toml"):
            file = Path(os.path.relpath(folder / name))
            if os.path.isfile(file) and (table := _table(file)) is not None:
                return _settings(table, file)
        if os.path.exists(folder / ".git"):
            break
    return Settings()


def overruled(settings: Settings, **given: Any) -> Settings:
    """The settings with each value that is given and not None. A timeout holds for surveyed steps too."""
    given = {key: value for key, value in given.items() if value is not None}
    for key, value in given.items():
        if not RULES[key][0](value):
            raise InputError(f"{key} must be {RULES[key][1]}")
    if "timeout" in given:
        given["survey_timeout"] = given["timeout"]
    return replace(settings, **given)


def _table(file: Path) -> Any:
    text = read_source(file).text.removeprefix("\ufeff")
    if file.name == "pyproject.toml" and "stepcheck" not in text:
        return None
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}") from None
    tools = data.get("tool")
    ours = tools.get("stepcheck") if isinstance(tools, dict) else None
    return data if ours is None and file.name == "stepcheck.toml" else ours


def _settings(table: Any, file: Path) -> Settings:
    if not isinstance(table, dict):
        raise InputError(f"{file}: tool.stepcheck must be a table")
    for key, value in table.items():
        if key not in RULES:
            close = difflib.get_close_matches(key, RULES, 1)
            advice = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(RULES)}"
            raise InputError(f"{file}: unknown setting {key!r}; {advice}")
        if not RULES[key][0](value):
            raise InputError(f"{file}: {key} must be {RULES[key][1]}")
    settings = Settings(file, **{key.replace("-", "_"): value for key, value in table.items()})
    paths = tuple(str(file.parent / path) for path in settings.paths)
    folders = tuple(str(file.parent / os.path.expanduser(path)) for path in settings.include_folders)
    return replace(settings, paths=paths, include_folders=folders, proofs=str(file.parent / settings.proofs))
