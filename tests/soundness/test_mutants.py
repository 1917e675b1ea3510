"""The mutants of the rules of proof. `make soak` runs those of the whole kernel."""

import os
import subprocess
import sys

import pytest
from soundness.mutants import TESTS

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="each mutant needs a fork")


def hunt(module, *tests):
    command = [sys.executable, "-m", "soundness.mutants", "--module", module, "--tests", *tests]
    return subprocess.run(command, cwd=TESTS, capture_output=True, text=True)


def test_every_side_condition_of_a_rule_is_missed_when_dropped():
    done = hunt("rules.", "kernel/test_rules.py", "kernel/test_certificates.py")
    assert done.returncode == 0, done.stdout + done.stderr


def test_without_near_misses_the_mutants_survive():
    done = hunt("rules._induction", "kernel/test_rules.py::test_a_use_gives_its_theorem")
    assert done.returncode == 1
    assert "survives: rules._induction: without `n.op == 'int'`" in done.stdout
