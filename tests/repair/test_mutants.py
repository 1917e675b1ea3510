import json
import random
import runpy
from pathlib import Path

import pytest

from checker.run import jobs


@pytest.fixture
def benchmark(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(folder := Path(__file__).parents[2] / "benchmarks")
    row = {"id": "a", "real": ["x", "y"], "int": [], "assume": [], "claim": "4*x*y <= (x + y)**2", "truth": "true"}
    (path := tmp_path / "set.jsonl").write_text(json.dumps(row))
    module = runpy.run_path(str(folder / "mutants.py"))
    signs = [each for each in module["in_claims"](str(path), random.Random(0)) if each.kind == "sign"]
    return lambda: module["measured"](signs, 100, False)[0]["sign"]


def test_a_planted_sign_is_caught_and_located(benchmark):
    count = benchmark()
    assert (count["caught"], count["first"], count["restored"], count["true"]) == (1, 1, 1, 0)


def test_a_false_mutant_that_is_proved_is_reported(benchmark, monkeypatch):
    monkeypatch.setattr(jobs, "search", lambda *_: iter([jobs.Finding(jobs.Judgement("proved"))]))
    assert benchmark()["false but proved"] == 1
