"""Near misses of a directive are refused, and ordinary comments are not."""

import pytest

from checker.proof.source import InputError

FORMS = [("paper.tex", "% {}"), ("paper.md", "<!-- {} -->"), ("paper.md", "% {}")]


@pytest.mark.parametrize(("name", "form"), FORMS)
@pytest.mark.parametrize(
    ("opening", "body"),
    [
        *((opening, "assume x > 0") for opening in ("stepcheck ", "step-check: ", "step_check: ", "Step check: ")),
        *((opening, "real x") for opening in ("stepchek: ", "setpcheck: ", "stepchecks: ", "StepChecker: ")),
        *((opening, "integer m, n") for opening in ("stepcheck; ", "stepcheck - ", "stepcheck=", "!stepcheck: ")),
        ("stepcheck ", "skip"),
        ("stepcheck ", "cite Markov's inequality"),
        ("stepcheck ", r"assume a_i \ge 0 for all i"),
        ("step-check: ", "asume x > 0"),
    ],
)
def test_a_near_miss_is_refused_with_the_right_spelling(read, name, form, opening, body):
    with pytest.raises(InputError, match="nearly a directive") as error:
        read(f"Text.\n{form.format(opening + body)}\n$$ x \\le 1 $$", name)
    assert f"`{form.format('stepcheck: ' + body)}`" in error.value.message
    assert error.value.span.line == 2


@pytest.mark.parametrize(("name", "form"), FORMS)
@pytest.mark.parametrize(
    "comment",
    [
        "stepcheck",
        "stepcheck assumes that x > 0 here",
        "stepcheck proves x \\le y",
        "stepcheck use is described in the README",
        "stepcheck log goes to the build folder",
        "checked with stepcheck: all fine",
        "TODO: add a stepcheck: assume line",
        "Step check: use Jensen here",
        "spellcheck: skip",
        "typecheck: end",
        "stepcheck verify paper.tex",
    ],
)
def test_a_comment_that_mentions_stepcheck_is_a_comment(read, name, form, comment):
    assert [step.surveyed for step in read(f"{form.format(comment)}\n$$ x \\le 1 $$", name)] == [True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("paper.tex", "% % stepcheck: assume x > 0"),
        ("paper.tex", "\\iffalse\n% stepcheck assume x > 0\n\\fi"),
        ("paper.md", "<!--\n% stepcheck: assume x > 0\nLet $x > 0$.\n$$ x < 0 $$\n-->".replace("<!--", "<!-- old")),
        ("paper.md", "```latex\n% stepcheck assume x > 0\n```"),
    ],
)
def test_a_directive_can_be_commented_out(read, name, text):
    assert [step.surveyed for step in read(f"{text}\n$$ x \\le 1 $$", name)] == [True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("paper.tex", "<!-- stepcheck: real x -->"),
        ("paper.md", "[//]: # (stepcheck: real x)"),
        ("paper.md", "stepcheck: real x"),
        ("paper.md", "<!-- a note\nstepcheck: real x\n-->"),
    ],
)
def test_a_directive_in_another_kind_of_comment_is_refused(read, name, text):
    with pytest.raises(InputError, match="nearly a directive"):
        read(f"{text}\n$$ x \\le 1 $$", name)


@pytest.mark.parametrize(
    "text",
    [
        "<!-- StepCheck: assume x > 0 -->",
        "<!--- stepcheck: assume x > 0 --->",
        "<!--\nstepcheck: real x\nstepcheck: assume x > 0\n-->",
        "<!-- stepcheck: assume\n  x > 0 -->",
        "# A heading <!-- stepcheck: assume x > 0 -->",
        "%\u00a0stepcheck:\u00a0assume x > 0",
    ],
)
def test_spellings_that_can_mean_only_one_thing_are_obeyed(read, text):
    (step,) = read(f"{text}\n$$ x \\le 1 $$", "paper.md")
    assert (step.surveyed, len(step.sequent.hypotheses)) == (False, 1)
