import contextlib
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from checker.cli import commands, main
from checker.run.workers import Workers

CHAIN = """\
from sympy import sqrt

from checker import NonNeg, Real, assume, by, calc, cite, erratum, lemma, opaque


@lemma("Lemma 1")
def root_of_sum(a: NonNeg, b: NonNeg, δ: Real):
    assume(0 <= δ <= 1)
    calc(
        sqrt(a + δ*b) + δ*sqrt(b)
        <= sqrt(a) + sqrt(δ*b) + δ*sqrt(b)
        <= sqrt(a) + 2*sqrt(δ*b)
    )


@lemma("Lemma 2")
def squares(x: Real, y: Real):
    calc(6*x*y <= 3*x**2 + 3*y**2)
"""


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.data["steps"]]


@pytest.fixture(scope="package")
def workers():
    with Workers(1) as shared:
        yield shared


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def stepcheck(folder, workers, monkeypatch, capsys):
    """The command, in an empty folder. It runs in this process and shares one worker, to save starting Python."""
    monkeypatch.setattr(commands, "Workers", lambda count: contextlib.nullcontext(workers))

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def replace_job(workers, monkeypatch):
    """Gives the real worker another job in place of one, to make it overrun, raise or die."""
    call = workers.call

    def replace(original, *other):
        def swapped(job, *arguments, **options):
            return call(*other, **options) if job is original else call(job, *arguments, **options)

        monkeypatch.setattr(workers, "call", swapped)

    return replace


@pytest.fixture
def start(folder):
    """The command as a process of its own."""
    with contextlib.ExitStack() as stack:

        def run(*arguments, **options):
            streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = subprocess.Popen([sys.executable, "-m", "checker", *arguments], **(streams | options))
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield run


@pytest.fixture
def write(folder):
    def save(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return save


@pytest.fixture
def edit():
    def change(path, old, new):
        text = Path(path).read_bytes().decode()
        assert old in text
        Path(path).write_bytes(text.replace(old, new, 1).encode())

    return change


@pytest.fixture
def chain(write):
    """Two lemmas, with three true steps."""
    return write("derivations/chain.py", CHAIN)
