"""Every front shows `conditional` with its premises, and what a lemma was checked under."""

import subprocess
import sys

import pytest

import checker

CONDITIONAL = r"LEMMA \label{a} <<real x>> Let $x > 17$. Then \[ x^2 \ge x. \] END"


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif", "junit", "html"])
def test_each_format_has_the_verdict_and_the_premise(stepcheck, paper, form):
    outcome = stepcheck("verify", paper(CONDITIONAL), "--format", form, "--no-repair")
    premise = {"json": '"origin": "text"', "html": "<mn>17</mn></math> (line 3)", "junit": "x &gt; 17 (line 3)"}
    assert outcome.code == 1 and "conditional" in outcome.out
    assert premise.get(form, "x > 17 (line 3)") in outcome.out


def test_the_api_has_the_premises(paper):
    report = checker.verify(paper(CONDITIONAL), repair=False, jobs=1)
    (step,) = (each for each in report.steps if each.verdict == "conditional")
    assert not step and not report
    assert [(it["text"], it["origin"], it["location"]["line"], it["directive"]) for it in step.premises] == [
        ("x > 17", "text", 3, "assume x > 17")
    ]
    assert "x > 17" in repr(step)


def test_pytest_fails_a_conditional_lemma_and_skips_an_unchecked_statement(paper):
    file = paper(CONDITIONAL + r"LEMMA <<real y>> All is well. PROOF \[ y^2 \ge 0 \] QED")
    command = [sys.executable, "-m", "pytest", "-q", "-rs", "--stepcheck", str(file)]
    said = subprocess.run(command, capture_output=True, text=True).stdout
    assert all(each in said for each in ("1 failed, 1 skipped", "given: x > 17", "statement is not checked"))


def test_a_step_names_the_earlier_steps_that_it_uses(stepcheck, paper):
    file = paper(r"<<function f>> <<real x>> <<cite>> \[ f(x) \le 1 \] Hence \[ f(x) \le 2. \]")
    cited, step = stepcheck("verify", file, "--format", "json").data["steps"]
    assert (step["verdict"], step["uses"]) == ("proved", [cited["id"]])


def test_a_step_is_decided_anew_when_an_edit_breaks_what_it_followed_from(stepcheck, paper):
    text = r"<<real x>> <<cite>> \[ x \le 1 \] Hence \[ x \le 2. \]"
    assert stepcheck("verify", paper(text), "--format", "json").verdicts == ["cited", "proved"]
    edited = paper(text.replace(r"\le 1", r"\le 3"))
    assert stepcheck("verify", edited, "--format", "json", "--no-repair").verdicts == ["cited", "refuted"]


def test_a_lemma_shows_what_it_was_checked_under_as_it_was_typed(stepcheck, paper):
    hypotheses = "Let $\\eps \\le 1$. <!given> Suppose <<given>> \\[ n^2 + 2n + 1 \\le 1000 \\eps + 1000000. \\]"
    text = r"\def\eps{\varepsilon} LEMMA <<integer n>> <<assume \eps > 0>>" + hypotheses
    file = paper(text + r"Then \[ \log \eps \le n^2. \] END")
    under = [r"integer n; \eps > 0; \eps \le 1; the formula at line 8", r"\log is read as the natural logarithm"]
    assert stepcheck("verify", file, "--format", "json").data["lemmas"][0]["checked_under"] == under
    assert f"    under          {'; '.join(under)}" in stepcheck("verify", file).out.splitlines()


def test_many_directives_take_two_lines_unless_all_are_asked_for(stepcheck, paper):
    file = paper("LEMMA" + "".join(rf"<<assume x \ge {each}>>" for each in range(40)) + r"Then \[ 2x > x. \] END")
    assert r"x \ge 39" in stepcheck("verify", file, "-v").out
    assert stepcheck("verify", file).out.splitlines()[3].endswith("(-v has all)")


@pytest.mark.parametrize(
    ("arguments", "verdicts"),
    [
        ([r"2xy \le x^2 + y^2"], ["proved"]),
        ([r"x \le x^2 \le x^3", "--assume", r"x \ge 1"], ["proved", "proved"]),
        ([r"x \le x^2"], ["refuted"]),
        ([r"n \le n^2", "--int", "n"], ["proved"]),
        ([r"\sum_{i=1}^n 2i = n(n+1)", "--assume", r"n \ge 0", "--int", "n"], ["proved"]),
        ([r"\sum_{i=1}^n 2i = n(n+1)", "--assume", r"n \ge 0"], ["conditional"]),
        ([r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2]", "--random", "X"], ["proved"]),
        ([r"\langle u, v \rangle \le \|u\| \|v\|", "--vector", "u", "--vector", "v"], ["proved"]),
        ([r"f(x) \le x"], ["unsupported"]),
        ([r"a/bc \le 1"], ["unread"]),
    ],
)
def test_a_claim_in_latex_needs_no_directives_for_its_numbers(stepcheck, arguments, verdicts):
    assert stepcheck("check", "--latex", *arguments, "--format", "json", "--no-repair").verdicts == verdicts


def test_the_example_of_init_is_proved_and_fails_as_its_comment_says(stepcheck, edit):
    stepcheck("init")
    assert {
        each["status"] for each in stepcheck("verify", "--format", "json").data["lemmas"] if ".tex" in each["id"]
    } == {"proved"}
    edit("derivations/example.tex", r"&\le \sqrt{a} + 2", r"&\le \sqrt{a} + 1")
    assert "refuted" in stepcheck("verify", "--format", "json", "--no-repair").verdicts
