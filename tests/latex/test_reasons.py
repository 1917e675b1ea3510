"""A reason after a display, or on a brace, is never assumed, and no counterexample that ignores it is believed."""

import pytest

REAL = "% stepcheck: real x, y\n"
STEP = r"\[ x^2 \ge x. \] "


@pytest.mark.parametrize(
    "text",
    [
        *(
            STEP + words
            for words in (
                r"This holds because $x \ge 1$.",
                r"That is all. Here we used $x \ge 1$.",
                r"The last step needs $x \ge 1$.",
                r"(Recall that $x \ge 1$.)",
                r"For this we need $x \ge 1$.",
                r"To see this, observe that $x \ge 1$.",
                r"\footnote{Since $x \ge 1$.}",
                r"This follows from \[ x \ge 1. \]",
            )
        ),
        r"\[ x^2 \ge x \] Here $x \ge 1$.",
        r"\[ x^2 \ge x, \] since \[ x \ge 1. \]",
        r"\[ \underbrace{x}_{\ge 1} + y \ge y \]",
        r"\[ \overbrace{x}^{\text{since $x \ge 1$}} + y \ge y \]",
        r"\[ \underbrace{x}_{\substack{\ge 1 \\ \text{by (3)}}} + y \ge y \]",
        r"\[ \underset{\ge 1}{\underbrace{x}} + y \ge y \]",
    ],
)
def test_a_reason_is_not_assumed_and_a_note_says_how_to_state_it(read, text):
    step = read(REAL + text)[0]
    assert not step.sequent.hypotheses
    assert step.unstated
    assert any(r"add `% stepcheck: assume x\ge1`" in note for note in step.notes)


@pytest.mark.parametrize(
    "text",
    [
        STEP + "Indeed, $x$ is a positive integer.",
        *(
            rf"\[ \underbrace{{x}}_{{{caption}}} \ge 2y \]"
            for caption in (r"\text{positive}", r"\in [0, 1]", "0", "= y", "=: y", "y")
        ),
    ],
)
def test_a_range_or_a_value_in_another_form_leaves_doubt_too(read, text):
    assert read(REAL + text)[0].unstated


@pytest.mark.parametrize(
    "text",
    [
        STEP + r"Now suppose $x \ge 1$.",
        STEP + r"Hence $x^3 \ge 1$.",
        STEP + "Equality holds if $x = 1$.",
        STEP + r"Here we used $y \ge 1$.",
        STEP + r"Since $x > 2$, we get \[ x > 1. \]",
        STEP + r"Since \[ x > 2, \] we are done.",
        "% stepcheck: assume x \\ge 1/2\n" + STEP + "This holds because $x > 0$.",
        r"\[ \underbrace{x^2}_{\ge 0} \ge y \]",
        *(rf"\[ \underbrace{{x}}_{{{caption}}} \ge y \]" for caption in (r"\text{bias}", "=: T", "(I)", "", r"\left(")),
    ],
)
def test_other_words_and_captions_excuse_nothing(read, text):
    assert not read(REAL + text)[0].unstated


@pytest.mark.parametrize(
    "text",
    [
        r"STEP. This follows from Eq. (3) and $x \ge 1$.",
        r"STEP. The last inequality comes from $x \ge 1$.",
        r"STEP. This relies on $x \ge 1$.",
        r"STEP for $x$ sufficiently large.",
        r"Put $x = 1 + y^2$. Then STEP",
        r"Define \[ x := 1 + y^2. \] Then STEP",
        r"Suppose that $x$ and $y$ satisfy STEP",
        r"Assume now STEP",
        r"Choose $x$ such that STEP",
        r"We set STEP",
    ],
)
def test_what_the_words_may_excuse_is_not_to_be_refuted(read, text):
    step = read("\n% stepcheck: real x, y\n" + text.replace("STEP", r"\[ x \le x^2 \]"))[-1]
    assert step.unstated


@pytest.mark.parametrize("text", ["Let $y$ be real; then $x$ satisfies STEP", "On this set STEP", "STEP by Eq. (3)."])
def test_words_that_excuse_nothing_leave_a_step_to_be_refuted(read, text):
    step = read("\n% stepcheck: real x, y\n" + text.replace("STEP", r"\[ x \le x^2 \]"))[-1]
    assert not step.unstated
