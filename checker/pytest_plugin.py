"""Each lemma as a test. `stepcheck_pytest` loads this module, and the rest waits until a derivation turns up."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from checker.proof.document import Lemma
    from checker.results.result import Run
    from checker.run.reading import Selection
    from checker.run.settings import Settings


class _Project:
    """The derivations of one pytest run. They are read together and checked together, on all cores."""

    def __init__(self, session: pytest.Session) -> None:
        self.session = session

    @cached_property
    def settings(self) -> Settings:
        from checker.run.settings import load_settings

        return load_settings()

    @cached_property
    def paths(self) -> list[str]:
        config = self.session.config
        paths = config.args if config.getoption("stepcheck") else self.settings.paths
        return [path for each in paths if os.path.exists(path := str(each).partition("::")[0])]

    def covers(self, file: Path) -> bool:
        from checker.proof.source import InputError

        try:
            inside = any(file.is_relative_to(os.path.abspath(path)) for path in self.paths)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        if not inside:
            return False
        from checker.run.finding import holds_derivation

        return holds_derivation(file)

    @cached_property
    def selection(self) -> Selection:
        from checker.run.reading import read_paths

        return read_paths(self.paths, may_be_empty=True, include_folders=self.settings.readable)

    @cached_property
    def run(self) -> Run:
        from checker.run.reading import narrowed
        from checker.run.session import Session
        from checker.run.workers import Workers

        keys = {item.lemma.key for item in self.session.items if isinstance(item, LemmaItem)}
        selection = narrowed(self.selection, keys)
        with Workers(self.settings.jobs) as workers:
            session = Session(workers, self.settings)
            return session.advise(selection, session.check(selection), errata=False)


_PROJECT = pytest.StashKey[_Project]()


def _project(node: pytest.Collector | pytest.Item) -> _Project:
    return node.config.stash.setdefault(_PROJECT, _Project(node.session))


def _is_named_module(file: Path, parent: pytest.Collector) -> bool:
    return file.suffix == ".py" and parent.session.isinitpath(file)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if _is_named_module(file_path, parent) or not _project(parent).covers(file_path):
        return None
    return DerivationFile.from_parent(parent, path=file_path)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """pytest would import a file that is named on its command line."""
    if _is_named_module(module_path, parent) and _project(parent).covers(module_path):
        return DerivationFile.from_parent(parent, path=module_path)
    return None


class DerivationFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from checker.proof.source import InputError
        from checker.report.terminal import error_lines

        try:
            lemmas = _project(self).selection.lemmas
        except InputError as error:
            raise self.CollectError("\n".join(line.plain for line in error_lines(error))) from None
        for lemma in lemmas:
            if Path(os.path.abspath(lemma.location.file)) == self.path:
                yield LemmaItem.from_parent(self, name=lemma.name, lemma=lemma)


class LemmaItem(pytest.Item):
    def __init__(self, *, lemma: Lemma, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.lemma = lemma

    def runtest(self) -> None:
        from checker.report import terminal, words

        run = _project(self).run
        result = next(each for each in run.lemmas if each.lemma.key == self.lemma.key)
        if failed := [step for step in result.steps if step.exit]:
            texts = (
                "\n".join(it.plain for it in terminal.diagnostic(self.lemma, step, run.sources)) for step in failed
            )
            pytest.fail("\n\n".join(texts), pytrace=False)
        if result.blockers:
            first = result.blockers[0]
            reason = f"not established: {first.step.id} {words.fault_text(first)}"
            reason += "".join(f"; {each}" for each in words.premise_texts(first))
            (pytest.xfail if first.counts else pytest.skip)(reason)
        if result.status == "statement_unchecked":
            pytest.skip("its steps are proved, but its statement is not checked")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.lemma.location.line - 1, self.lemma.title
