"""Checking from Python: `check` for one claim, `verify` for files."""

import atexit
import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from checker.proof.document import Lemma
from checker.proof.source import InputError
from checker.readers.claims import Kinds
from checker.report import terminal, words
from checker.report.data import run_data, step_data
from checker.results.result import Exit, Run, StepResult, gravest
from checker.run.session import Session
from checker.run.settings import Settings, load_settings, overruled
from checker.run.workers import InternalError, Workers

__all__ = ["InputError", "InternalError", "Report", "Result", "check", "verify"]

_pools: dict[tuple[int, int], Workers] = {}  # by process, since a fork inherits no threads, and by size
_lock = threading.Lock()


class Result:
    """What became of one step. Its attributes are the main fields of the JSON result; it is true only if proved."""

    def __init__(self, run: Run, lemma: Lemma, result: StepResult) -> None:
        self._run, self._lemma, self._result = run, lemma, result
        data = self.to_json()
        self.id: str = data["id"]
        self.lemma: str = data["lemma"]
        self.verdict: str = data["verdict"]
        self.expected: bool = data["expected"]
        self.reason: str = data["reason"]
        self.seconds: float = data["seconds"]
        self.location: dict[str, Any] = data["location"]
        self.problem: dict[str, Any] | None = data["problem"]
        self.witness: dict[str, str] | None = data["witness"]
        self.statement: dict[str, Any] | None = data["statement"]
        self.model: dict[str, str] | None = data["model"]
        self.repairs: list[dict[str, Any]] = data["repairs"]
        self.premises: list[dict[str, Any]] = data["premises"]
        self.suspect: bool = data["suspect"]
        self.notes: list[str] = data["notes"]
        self.taken_for_granted: list[str] = data["taken_for_granted"]

    @property
    def relation(self) -> Any:
        """The step as an unevaluated SymPy relation, or None if it was not read."""
        from checker.display.sympy_objects import to_sympy

        sequent = self._result.step.sequent
        return sequent and to_sympy(sequent.goal)

    @property
    def assumptions(self) -> list[Any]:
        """What the step may assume, as unevaluated SymPy conditions."""
        from checker.display.sympy_objects import to_sympy

        sequent = self._result.step.sequent
        return [to_sympy(each) for each in sequent.hypotheses] if sequent else []

    def to_json(self) -> dict[str, Any]:
        return step_data(self._result, self._run.sources, self._lemma)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        point = f" at {words.point_text(self._result)}" if self.witness or self.model else ""
        problem = self.problem or self.statement
        notes = "".join(
            f"; {note}" for note in (*words.premise_texts(self._result), *words.not_random_notes(self._result))
        )
        return f"<{self.verdict}{point}: {problem['claim'] if problem else self.reason}{notes}>"

    def __str__(self) -> str:
        return "\n".join(line.plain for line in terminal.diagnostic(self._lemma, self._result, self._run.sources))

    def _repr_html_(self) -> str:
        from checker.report.html import step_fragment

        return step_fragment(self._lemma, self._result, self._run.sources)


class Report:
    """What became of some files. Its attributes are the parts of the JSON report; it is true if all is as declared."""

    def __init__(self, run: Run) -> None:
        self._run = run
        data = self.to_json()
        self.steps: list[Result] = [Result(run, lemma, result) for lemma, result in run.results()]
        self.lemmas: list[dict[str, Any]] = data["lemmas"]
        self.summary: dict[str, Any] = data["summary"]
        self.warnings: list[str] = data["warnings"]
        self.exit_code = int(run.exit)

    def to_json(self) -> dict[str, Any]:
        return run_data(self._run)

    def __bool__(self) -> bool:
        return self.exit_code == Exit.AS_DECLARED

    def __repr__(self) -> str:
        return f"<{words.totals(self._run)}>"

    def __str__(self) -> str:
        return "\n".join(line.plain for line in terminal.run_lines(self._run))

    def _repr_html_(self) -> str:
        from checker.report.html import run_fragment

        return run_fragment(self._run)


def check(
    relation: Any,
    assume: Any = (),
    *,
    integers: Any = (),
    functions: Any = (),
    randoms: Any = (),
    vectors: Any = (),
    matrices: Any = (),
    latex: bool = False,
    timeout: float | None = None,
    repair: bool = True,
) -> Result:
    """Check one relation, given as a SymPy object, as claim text or, with `latex`, as LaTeX.

    Variables are real unless they are among `integers` or are SymPy symbols with `integer=True`.
    In claim text, `functions`, `randoms`, `vectors` and `matrices` name the symbols of those kinds.
    Raises InputError for input that cannot be checked.
    """
    assume = _listed(assume)
    kinds = Kinds(
        *([str(name) for name in _listed(names)] for names in (integers, functions, randoms, vectors, matrices))
    )
    is_text = all(isinstance(each, str) for each in (relation, *assume))
    if (latex or kinds != Kinds(kinds.integers, [], [], [], [])) and not is_text:
        raise InputError(
            "with latex, functions, randoms, vectors or matrices, the relation and each assumption must be text"
        )
    with _session(overruled(Settings(), timeout=timeout, repair=repair)) as session:
        if is_text:
            run = session.check_text(relation, assume, kinds, latex=latex, split=False)
        else:
            from checker.readers.live import read_live

            run = session.check_document(read_live(relation, assume, kinds.integers))
    worst = gravest(result.exit for _, result in _sound(run).results())
    return next(Result(run, lemma, result) for lemma, result in run.results() if result.exit == worst)


def verify(
    paths: Any = (),
    *,
    proofs: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    repair: bool | None = None,
    strict: bool | None = None,
) -> Report:
    """Check a path or a list of paths, as `stepcheck verify` does. What is not given comes from the settings.

    Raises InputError for input that cannot be checked.
    """
    files = [os.fspath(path) for path in _listed(paths)]
    folder = None if proofs is None else os.fspath(proofs)
    given = {"proofs": folder, "timeout": timeout, "jobs": jobs, "repair": repair, "strict": strict}
    with _session(overruled(load_settings(), **given)) as session:
        selection = session.read(files)
        return Report(_sound(session.advise(selection, session.check(selection))))


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _sound(run: Run) -> Run:
    for _, result in run.results():
        if result.verdict == "error":
            raise InternalError(result.reason)
    return run


@contextlib.contextmanager
def _session(settings: Settings) -> Iterator[Session]:
    """Workers stay warm from one call to the next, unless a call is interrupted."""
    key = (os.getpid(), settings.jobs)
    with _lock:
        workers = _pools[key] = _pools.get(key) or Workers(settings.jobs)
    try:
        yield Session(workers, settings)
    except KeyboardInterrupt:
        _pools.pop(key, workers).shutdown()
        raise


@atexit.register
def _stop_workers() -> None:
    for (process, _), workers in _pools.items():
        if process == os.getpid():
            workers.shutdown()
