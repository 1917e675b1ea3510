import textwrap

import pytest

from checker.readers.python import read_python
from checker.results.result import FAILING
from checker.run import jobs

HEADER = "from sympy import *\nfrom checker import *\n"


@pytest.fixture
def read(tmp_path):
    """Reads a derivation, given without its imports. Other files beside it are given by name."""

    def read(text, **others):
        for name, each in {"main": text, **others}.items():
            (tmp_path / f"{name}.py").write_text(HEADER + textwrap.dedent(each), encoding="utf-8")
        return read_python([tmp_path / "main.py"])

    return read


@pytest.fixture(scope="session")
def verdict():
    """A step's verdict, found in this process."""

    def verdict(step):
        if step.cited:
            return "cited"
        judgement = next(jobs.search(step.sequent, 20)).judgement
        if judgement is None:
            return "unknown"
        return "unsupported" if step.unstated and judgement.verdict in ("refuted", "undefined") else judgement.verdict

    return verdict


@pytest.fixture
def faults(read, verdict):
    """The verdict and description of each step of a derivation that is neither proved nor cited."""

    def faults(text, **others):
        steps = [step for lemma in read(text, **others).lemmas for step in lemma.steps]
        assert steps
        found = [(verdict(step), step.description) for step in steps]
        return [each for each in found if each[0] in {*FAILING, "unknown"}]

    return faults
