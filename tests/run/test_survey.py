"""LaTeX steps outside any directive are counted, and fail the run only in the cases that the contract names."""

import pytest

from checker.proof.document import Step
from checker.proof.source import Span
from checker.results.result import Exit, StepResult

SURVEYED = "Surely\n\\[ 2xy \\le x^2 + y^2 \\]\nand, by the above,\n\\[ u + 1 \\le v \\]\n"
HELD = "% stepcheck: assume x \\ge 0\n\\[ x \\le 2x \\]\n"


@pytest.mark.parametrize(
    ("verdict", "surveyed", "held", "erratum"),
    [
        ("proved", 0, 0, 1),
        ("cited", 0, 0, 1),
        ("refuted", 1, 1, 0),
        ("undefined", 0, 1, 0),
        ("vacuous", 0, 1, 0),
        ("unsupported", 0, 1, 0),
        ("unread", 0, 1, 1),
        ("unknown", 0, 3, 3),
        ("error", 4, 4, 4),
    ],
)
def test_exit_codes(verdict, surveyed, held, erratum):
    def code(strict=False, **fields):
        step = Step("a/1", "", Span("a.tex", 0, 1, 1, 1), None, **fields)
        return StepResult(step, verdict, "", strict=strict).exit

    assert code(surveyed=True) == Exit(surveyed)
    assert code() == code(surveyed=True, strict=True) == Exit(held)
    assert code(erratum="known") == Exit(erratum)


@pytest.mark.parametrize("name", ["paper.tex", "paper.md", "paper.txt"])
def test_a_first_run_is_a_survey(stepcheck, write, name):
    write(name, SURVEYED if name == "paper.tex" else SURVEYED.replace("\\[", "$$").replace("\\]", "$$"))
    outcome = stepcheck("verify", name, "--format", "json", "--no-repair")
    assert (outcome.code, outcome.verdicts) == (0, ["conditional", "unsupported"])
    assert stepcheck("replay", name).code == 0
    assert stepcheck("verify", name, "--strict", "--no-repair").code == 1


def test_false_arithmetic_fails_even_a_survey(stepcheck, write):
    write("paper.tex", "\\[ 2 + 2 \\le 3 \\]")
    assert stepcheck("verify", "paper.tex", "--no-repair").code == 1


@pytest.mark.parametrize(("step", "verdict"), [("x \\le y", "unsupported"), ("x \\le \\frac{1}", "unread")])
def test_under_a_directive_unsupported_and_unread_fail(stepcheck, write, step, verdict):
    write("paper.tex", f"{HELD}\\[ {step} \\]")
    outcome = stepcheck("verify", "paper.tex", "--format", "json", "--no-repair")
    assert (outcome.code, set(outcome.verdicts)) == (1, {"proved", verdict})


@pytest.mark.parametrize("broken", ["3xy \\le", "2x/yx \\le"])
@pytest.mark.parametrize("inserted", ["", "\\[ a \\le b \\]\n"])
def test_a_surveyed_step_that_loses_its_certificate_fails_until_it_is_mended(stepcheck, write, broken, inserted):
    def code(text):
        write("paper.tex", text)
        return stepcheck("verify", "paper.tex", "--no-repair").code

    stepcheck("verify", write("paper.tex", SURVEYED), "--strict", "--no-repair")  # which keeps them in proofs/
    assert code(SURVEYED) == 0
    edited = inserted + SURVEYED.replace("2xy \\le", broken)
    assert [code(edited), code(edited), code(inserted + SURVEYED)] == [1, 1, 0]


def test_deleting_a_proved_step_is_no_failure(stepcheck, write, edit):
    paper = write("paper.tex", SURVEYED + "\\[ 3xy \\le x^2 + y^2 \\]")
    assert stepcheck("verify", paper, "--no-repair").code == 0
    edit(paper, "\\[ 2xy \\le x^2 + y^2 \\]", "")
    assert stepcheck("verify", paper, "--no-repair").code == 0


def test_a_chapter_in_a_folder_is_read_once_with_its_main_files_macros(stepcheck, write):
    write("book/a_chapter.tex", "\\[ \\sq{x} \\ge 0 \\]")
    write(
        "book/main.tex",
        "\\documentclass{book}\\newcommand{\\sq}[1]{#1^2}\\begin{document}\\input{a_chapter}\\end{document}",
    )
    write("book/notes.txt", "no mathematics here")
    assert stepcheck("verify", "book", "--format", "json").verdicts == ["conditional"]


def test_check_reads_latex_and_shows_how(stepcheck):
    outcome = stepcheck("check", "--latex", r"\frac12 n \le n^2", "--int", "n", "--assume", r"n \ge 0", "--show")
    assert outcome.code == 0
    assert "read as  1/2*n <= n**2" in outcome.out
    assert "integer  n" in outcome.out
