"""The entry point that every pytest run loads, installed under a name of its own.

Other projects may have a module called `checker`, so ours is imported only in a project that uses stepcheck.
"""

import importlib.util
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "collect the lemmas of every derivation among the given paths, not only of those in stepcheck's settings"
    parser.getgroup("stepcheck").addoption("--stepcheck", action="store_true", help=about)


def pytest_configure(config: pytest.Config) -> None:
    here, is_asked = config.invocation_params.dir, config.getoption("stepcheck")
    if not (is_asked or _has_settings(here) or (here / "derivations").is_dir()):
        return
    if (other := _other_checker(config)) is None:
        config.pluginmanager.import_plugin("checker.pytest_plugin")
        return
    message = f"no lemma is collected, since {other} has the name of stepcheck's package; run `stepcheck verify`"
    if is_asked:
        raise pytest.UsageError(message)
    if _has_settings(here):
        config.issue_config_time_warning(pytest.PytestConfigWarning(message), stacklevel=2)


def _has_settings(start: Path) -> bool:
    for folder in (start, *start.parents):
        project = folder / "pyproject.toml"
        if (folder / "stepcheck.toml").is_file() or (project.is_file() and b"[tool.stepcheck" in project.read_bytes()):
            return True
        if (folder / ".git").exists():
            break
    return False


def _other_checker(config: pytest.Config) -> Path | None:
    """A module of the project's that its tests would import as `checker`."""
    roots = (config.rootpath, config.invocation_params.dir)
    folders = [root / name for root in roots for name in (".", "src", "tests", "test")]
    found = [path for folder in folders for path in (folder / "checker.py", folder / "checker" / "__init__.py")]
    if (spec := importlib.util.find_spec("checker")) and spec.origin:
        found.append(Path(spec.origin))
    return next((path for path in found if path.is_file() and not path.with_name("pytest_plugin.py").is_file()), None)
