import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from checker.cli import repeating

MAIN = r"""\documentclass{article}
\usepackage{local}
\input{macros}
\begin{document}
\InputIfFileExists{extra}{}{}
\input{chapter}
\end{document}
"""
LEMMA = r"""\begin{lemma}\label{squares}
% stepcheck: real x, y
\[ \twice xy \le x^2 + y^2 \]
\end{lemma}
"""
FALSE = LEMMA.replace("squares", "false").replace(r"\twice", "3")


@pytest.fixture
def paper(write, stepcheck):
    write("main.tex", MAIN)
    write("macros.tex", r"\providecommand{\twice}{2}")
    write("chapter.tex", LEMMA + "Words. " * (repeating.SHORTEST // 7))
    first = stepcheck("verify", "main.tex")
    assert (first.code, is_repeated(first)) == (0, False)


def is_repeated(outcome):
    return "nothing has changed" in outcome.err


def test_an_unchanged_paper_is_neither_read_nor_proved(paper, stepcheck, monkeypatch, workers):
    monkeypatch.setattr(workers, "submit", None)
    monkeypatch.setattr(repeating.LastReport, "read_papers", None)
    again = stepcheck("verify", "main.tex")
    assert (again.code, is_repeated(again)) == (0, True)
    assert "1 proved, 0 refuted, 0 unknown (1 replayed" in again.out


def test_each_format_and_exit_code_is_repeated_as_a_second_run_would_give_it(paper, stepcheck, edit, cache):
    edit("macros.tex", "2", "3")
    outcomes = [stepcheck("verify", "main.tex", "--format", "json", "--no-repair") for _ in range(2)]
    shutil.rmtree(cache)
    outcomes.append(stepcheck("verify", "main.tex", "--format", "json", "--no-repair"))
    assert [(each.code, is_repeated(each)) for each in outcomes] == [(1, False), (1, True), (1, False)]
    repeated, real = ([step | {"seconds": 0} for step in each.data["steps"]] for each in outcomes[1:])
    assert repeated == real


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("macros.tex", r"\providecommand{\twice}{3}"),
        ("local.sty", r"\newcommand{\twice}{3}"),
        ("extra.tex", FALSE),
    ],
)
def test_a_file_that_changes_or_appears_is_noticed(paper, stepcheck, write, name, text):
    write(name, text)
    assert stepcheck("verify", "main.tex", "--no-repair").code == stepcheck("verify", "main.tex").code == 1


def test_a_new_file_in_a_folder_is_noticed(paper, stepcheck, write):
    assert [is_repeated(stepcheck("verify", ".")) for _ in range(2)] == [False, True]
    write("more/note.tex", FALSE)
    assert stepcheck("verify", ".").code == 1


def test_new_settings_a_new_installation_and_lost_certificates_are_noticed(paper, stepcheck, write, monkeypatch):
    write("stepcheck.toml", "strict = true")
    assert not is_repeated(stepcheck("verify", "main.tex"))
    monkeypatch.setattr(repeating, "installation", lambda: "another")
    assert not is_repeated(stepcheck("verify", "main.tex"))
    shutil.rmtree("proofs")
    assert not is_repeated(stepcheck("verify", "main.tex"))
    assert list(Path("proofs").rglob("*.json"))


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: text.replace("1 proved", "9 proved"), json.dumps]
)
def test_a_damaged_report_is_ignored(paper, stepcheck, cache, damage):
    (report,) = cache.rglob("*.report")
    report.write_text(damage(report.read_text()))
    again = stepcheck("verify", "main.tex")
    assert (again.code, is_repeated(again), "1 proved" in again.out) == (0, False, True)


def test_replay_always_asks_the_kernel(paper, stepcheck):
    assert not any(is_repeated(stepcheck("replay", "main.tex")) for _ in range(2))


def test_the_command_loads_the_reader_of_papers_only_when_it_reads_one():
    script = "import sys, checker.cli.commands; print('checker.prose' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "False\n"
    )
