"""Matrices, as papers write them."""

import pytest

HEAD = "% stepcheck: matrix A, B\n% stepcheck: vector x, y\n% stepcheck: standard I\n"
# An assumption, a true step, and the edit that makes it false.
STEPS = [
    ("", r"(AB)^\top = B^\top A^\top", r"B^\top A^\top", r"A^\top B^\top"),
    ("", "(A + B)^2 = A^2 + AB + BA + B^2", "BA", "AB"),
    ("", r"x^\top A y = \operatorname{tr}(A y x^\top)", "y x", "x y"),
    ("", r"\|Ax\|_2 \le \|A\|_{\mathrm{op}} \|x\|_2", r"\le", r"\ge"),
    ("", r"\|A\|_F^2 = \mathrm{Tr}(A^\top A)", "_F", "_2"),
    ("", r"A^\top A + I \succ 0", "+", "-"),
    (r"\det(A) \ne 0", r"A^{-\top} A^\top = I", r"-\top", r"\top"),
    (r"A \succeq 2I", r"x^\top A x \ge 2 \|x\|_2^2", "ge 2", "ge 3"),
    (r"A \in \mathbb{R}^{n \times n}", r"\det(2A) = 2^n \det(A)", "2^n", "2"),
]


@pytest.fixture
def verdicts(stepcheck, write):
    def run(text):
        write("paper.tex", text)
        return stepcheck("verify", "paper.tex", "--format", "json", "--no-repair").verdicts

    return run


@pytest.mark.parametrize(("assumed", "step", "old", "new"), STEPS)
def test_a_step_is_proved_and_its_near_miss_is_not(verdicts, assumed, step, old, new):
    head = HEAD + (f"% stepcheck: assume {assumed}\n" if assumed else "")
    right, wrong = verdicts(f"{head}\\[ {step} \\] and \\[ {step.replace(old, new, 1)} \\]")
    assert right == "proved"
    assert wrong in ("refuted", "undefined", "unsupported")


@pytest.mark.parametrize("step", [r"A \le A + I", "A * B = AB", r"\|A\|_1 = \|A\|_2", "A^{-1} A = I + 1"])
def test_what_may_mean_something_else_is_not_established(verdicts, step):
    assert verdicts(f"{HEAD}\\[ {step} \\]") in (["unread"], ["unsupported"], ["unknown"])


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("a symmetric matrix", r"u^\top M v = v^\top M u"),
        ("a positive semidefinite matrix", r"u^\top M u \ge 0"),
        ("an orthogonal matrix", r"\|Mu\|_2^2 = u^\top u"),
        (r"a matrix, and $g(u) = u^\top M u$", r"\nabla g(u) = (M + M^\top) u"),
        (r"a matrix with $M = U D U^\top$", r"U (D + D) U^\top = 2M"),
        ("an invertible matrix", r"M^{-1} (M + I) = I + M^{-1}"),
    ],
)
def test_a_first_run_uses_what_the_words_say(verdicts, words, step):
    assert verdicts(f"Let $M$ be {words}. Then \\[ {step} \\]") == ["conditional"]


def test_a_first_run_does_not_let_matrices_commute(verdicts):
    assert verdicts(r"For matrices $M$ and $K$, \[ MK = KM \]") == ["unsupported"]
