"""Whole papers, through the command."""

import subprocess
import sys
from pathlib import Path

import pytest

from checker.run.papers import read_latex

PAPERS = sorted((Path(__file__).parents[3] / "derivations").glob("*.tex"))
PAPER = r"""% café
\newcommand{\rate}[2]{\frac{1}{#1(#2-1)}}
% stepcheck: assume 0 \le \delta \le 1, q \ge 2
\[ \delta^{\frac14} + \delta^{\rate{4}{q}} \le 2\delta^{\rate{?}{q}} \]
""".replace("\n", "\r\n")


@pytest.mark.parametrize("paper", PAPERS, ids=lambda path: path.stem)
def test_every_step_of_a_derivation_is_declared_and_none_is_cited(paper):
    steps = [step for lemma in read_latex(paper).lemmas for step in lemma.steps]
    assert len(steps) >= 5
    assert not any(step.unread or step.premises or step.surveyed or step.cited for step in steps)


def test_a_planted_error_is_fixed_in_the_argument_of_its_macro(tmp_path):
    paper = tmp_path / "paper.tex"
    paper.write_bytes(PAPER.replace("?", "2").encode("latin-1"))
    command = [sys.executable, "-m", "checker", "fix", "paper.tex", "--write", "--jobs", "1", "--timeout", "120"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert paper.read_bytes() == PAPER.replace("?", "4").encode("latin-1")
