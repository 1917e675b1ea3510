"""What is assumed is only what the author plainly supposes, and what is not understood is never passed over."""

import pytest

from checker.proof.source import InputError
from checker.terms import show

REAL = "% stepcheck: real x, y\n"


def sequents(steps):
    """Each as "hypotheses |- goal"."""
    return [
        f"{'; '.join(map(show, s.sequent.hypotheses))} |- {show(s.sequent.goal)}".strip() if s.sequent else "unread"
        for s in steps
    ]


@pytest.mark.parametrize(
    ("beside", "expected"),
    [
        (r"\quad \text{for } x = 1, 2, \dots", "1 <= x |- x < y"),
        (r"\quad \forall x = 1, \dots, 5", "x >= 1; x <= 5 |- x < y"),
        (r"\quad \text{for } x, y \ge 0", "x >= 0; y >= 0 |- x < y"),
        (r"\quad \text{for $x > 0$ and $y > 1$, by Jensen}", "x > 0; y > 1 |- x < y"),
        (r"\quad \text{if } x > 0 \text{ and } y > 1", "x > 0; y > 1 |- x < y"),
        (r"\quad \forall x > 0, \ \forall y > 1", "x > 0; y > 1 |- x < y"),
        (r"\quad (\text{for } x > 0)", "x > 0 |- x < y"),
        (r"\quad \text{(by Jensen, which does not need convexity here)}", "|- x < y"),
        (r"\quad \text{(Jensen for concave functions)}", "|- x < y"),
        (r"\quad \text{for } 0 \le x, y \le 1", "unread"),
        *(
            (beside, "|- x < y")
            for beside in (
                r"\quad \text{(for example, $x = 2$)}",
                r"\quad \text{for all $x$ except $x = 0$}",
                r"\quad \text{if not $x \ge 1$}",
                r"\quad \text{for $x \ge 1$ and for $x \le 0$}",
                r"\quad (\text{for } x \ge 1 \text{ or } x \le 0)",
                r"\quad \text{with equality} \quad \text{if } x = 0",
                r"\quad \text{where $y = x^2$}",
                r"\quad \text{since } x \ge 1",
                r"\quad \text{on $[0,1]$}",
                r"\quad \text{as } x \to \infty",
                r", \qquad 0 \le x \le \pi/2",
                r", \qquad |x| \le 1",
                r"\;\;\;\; x \ge 1",
            )
        ),
        (r"~~~~ (3)", "|- x < y"),
        (r"\quad \text{for } x = 1, 2, 3", "unread"),
        (r"\ (3)", "unread"),
        (r"\quad (\text{mod } 2)", "unread"),
        (r", -x^2", "unread"),
    ],
)
def test_a_condition_is_used_only_if_its_whole_phrase_is_understood(read, beside, expected):
    assert sequents(read(rf"{REAL}\[ x < y {beside} \]")) == [expected]


def test_a_proof_of_another_theorem_has_not_the_assumptions_of_the_last(read):
    lemma = "\\begin{lemma}\n% stepcheck: assume x > 1\n\\end{lemma}"
    assert sequents(read(lemma + r"\begin{proof}[Theorem~\ref{main}] \[ x > 0 \] \end{proof}")) == [
        "|- x > 0",
        "unread",
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ -x^2, x^2 \ge 0 \]",
        r"\[ x \text{ and } x^2 \ge 0 \]",
        r"\[ \left\{\begin{aligned} x^2 &\le -1 \end{aligned}\right. \]",
        r"\[ \begin{cases} x^2 \le -1 \end{cases} \]",
        r"\[ \left( x^2 \le -1 \right) \]",
        r"\[ x^2 \lneq -1 \]",
        r"\[ x^2 ≰ -1 \]",
        r"\[ x^2 \LE -1 \]",
        r"\[ x^2 \boldsymbol{\le} -1 \]",
        r"\begin{numcases}{} x^2 \le -1 \end{numcases}",
        r"\[ 6 \text{ hours} \le 7 \text{ min} \]",
        r"\[ \text{not } x \le x \]",
        r"\[ [x+1] \ge x + 1 \]",
        r"\[ \sin[2](x) \le 1 \]",
        r"\[ \cos(2+1)\frac{\pi}{2} = 0 \]",
        r"Let $G$ have $e$ edges. \[ e^2 \ge 4 \]",
        r"\def\c{1}\pgfmathsetmacro{\c}{2} \[ \c = 1 \]",
    ],
)
def test_a_claim_that_is_not_understood_is_unread(read, text):
    assert sequents(read(REAL + text)) == ["unread"]


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        (r"assume n \ge 2 even", "the word 'even'"),
        (r"assume x > 0 if y > 1", "the word 'if'"),
        (r"assume x > 0 \text{ if } y > 1", "the words 'if'"),
        (r"assume not x > 0", "the word 'not'"),
        (r"let y = x^2 always", "the word 'always'"),
        (r"assume x < 0 and y < 0 or x > 0 and y > 0", "ambiguous"),
        (r"assume x \in [1, \infty]", "infinite value"),
        ("assume \\forall", "cannot read"),
        ("step n", "needs an `induction`"),
        ("end", "nothing to end"),
        ("end lemma", "nothing after it"),
    ],
)
def test_a_directive_that_is_not_all_understood_is_an_error(read, directive, message):
    with pytest.raises(InputError, match=message):
        read(f"% stepcheck: {directive}\n\\[ 1 < 2 \\]")


@pytest.mark.parametrize(
    ("assumed", "expected"),
    [("ax + by = abcd", "a*x + b*y == a*b*c*d"), ("at > 0", "a*t > 0"), (r"x \in \mathbb{Z}^+", "x > 0")],
)
def test_a_directive_may_hold_products_of_letters(read, assumed, expected):
    assert list(map(show, read(f"% stepcheck: assume {assumed}\n\\[ 1 < 2 \\]")[0].sequent.hypotheses)) == [expected]


@pytest.mark.parametrize("test", [r"\if0", r"\ifdefined\old", r"\ifarxiv"])
def test_an_assumption_in_a_branch_that_may_be_off_stays_there(read, test):
    assert sequents(read(f"{REAL}{test}\n% stepcheck: assume x > 1\n\\fi \\[ x < y \\]")) == ["|- x < y"]


def test_end_closes_the_directives_of_its_own_environment(read):
    steps = read(r"""% stepcheck: assume y > 0
    \begin{lemma} All is well. \end{lemma}
    \begin{proof}
    % stepcheck: assume x > 2
    \[ x < y \]
    % stepcheck: end
    \[ x < y \]
    \end{proof}
    % stepcheck: end
    \[ x < y \]""")
    assert sequents(steps) == ["y > 0; x > 2 |- x < y", "y > 0 |- x < y", "|- x < y"]
    assert [step.surveyed for step in steps] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (r"Logarithms are natural rather than base 2. \[ \log 3 > 1 \]", "paper.tex", "log(3) > 1"),
        (r"Logarithms are to base 10. \[ \log 3 > 1 \]", "paper.tex", "log(3, 10) > 1"),
        (r"\def\c{1} \[ \def\c{2} \] \bgroup\def\c{3}\egroup \[ \c < 5 \]", "paper.tex", "1 < 5"),
        (r"$f(1)$ is small. \[ f(x+y) < 1 \]", "paper.tex", "f_x_y < 1"),
        ("> $$x^2\n> -1 \\le 0$$", "notes.md", "x**2 - 1 <= 0"),
        ("$$x^2\n> -1$$", "notes.md", "x**2 > -1"),
        ("$$ x^2 &lt; -6 $$", "notes.md", "x**2 < -6"),
    ],
)
def test_what_stands_around_a_formula_does_not_change_it(read, text, name, expected):
    assert [show(step.sequent.goal) for step in read(text, name)] == [expected]


def test_a_condition_at_the_end_of_a_display_is_of_its_own_chain(read):
    steps = read(REAL + r"\begin{align} x &< y \\ y &< 1 \\ x &< 2 \quad \text{for } x < 0 \end{align}")
    assert sequents(steps) == ["|- x < y", "|- y < 1", "x < 0 |- x < 2"]


def test_a_statement_that_repeats_a_directive_in_words_keeps_it(read):
    text = r"\begin{lemma} For all positive reals $x$ and $y$, \[ x < y. \] \end{lemma}"
    assert sequents(read(f"% stepcheck: assume x > 0, y > 0\n{text}")) == ["x > 0; y > 0 |- x < y"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"\[ x^2 > y \text{ for } x > 2 \quad\text{and}\quad x^3 > y \text{ for } x > 0 \]",
            ["x > 2 |- x**2 > y", "x > 0 |- x**3 > y"],
        ),
        (r"\[ x^2 > y \text{ for } x > 2, \ x^3 > y \]", ["|- x**2 > y", "|- x**3 > y"]),
        (r"\[ \forall x > 2: \quad x^2 > y \]", ["x > 2 |- x**2 > y"]),
        (r"\[ x^2 > 0, \quad y > 1 \]", ["|- x**2 > 0", "|- y > 1"]),
        (r"If $x > 1$, then \[ x < y. \]", ["|- x < y"]),
        (r"We have \[ x < y \] for all $x > 1$.", ["|- x < y"]),
    ],
)
def test_a_condition_goes_to_its_own_claim_and_none_comes_from_the_sentence(read, text, expected):
    assert sequents(read(REAL + text)) == expected


def test_a_name_for_a_random_variable_does_not_make_it_constant(read):
    with pytest.raises(InputError, match="random S"):
        read("% stepcheck: random X\n% stepcheck: assume S = X + 1\n\\[ \\mathrm{Var}(X) = 0 \\]")
