"""Evidence and stored files of format 1 stay valid. The sample is frozen: a change that breaks it needs a format 2."""

import json
import shutil
import subprocess
import sys

import pytest
from soundness import sample

from checker.kernel.certificate import read_steps
from checker.kernel.judge import judge
from checker.kernel.rules import RULES
from checker.kernel.scalar.axioms import AXIOMS
from checker.kernel.theories.table import ROWS


@pytest.mark.parametrize(("sequent", "verdict", "evidence"), sample.decided() + sample.structured())
def test_stored_evidence_gives_its_verdict(sequent, verdict, evidence):
    assert judge(sequent, evidence).verdict == verdict


def test_the_sample_has_every_rule_and_every_verdict():
    assert {step.rule for _, lines in sample.proved() for step in read_steps(lines)} == set(RULES)
    assert {verdict for _, verdict, _ in sample.decided()} == {"proved", "refuted", "undefined", "vacuous"}


def test_the_rows_that_stored_proofs_name_are_unchanged():
    frozen = json.loads((sample.FOLDER / "rows.json").read_text(encoding="utf-8"))
    assert {name: {**AXIOMS, **ROWS}.get(name) for name in frozen} == frozen


@pytest.mark.parametrize("folder", [sample.FOLDER, sample.FOLDER.parent / "papers"], ids=lambda each: each.name)
def test_a_stored_project_replays(tmp_path, folder):
    project = shutil.copytree(folder, tmp_path / "project")
    command = ["replay", ".", "--format", "json", "--jobs", "1", "--timeout", "600"]
    done = subprocess.run([sys.executable, "-m", "checker", *command], cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {step["verdict"] for step in json.loads(done.stdout)["steps"]} - {"cited"} == {"proved"}
