"""What is assumed is only what the author plainly supposes, and what is not understood is never passed over."""

import pytest

from checker.proof.source import InputError
from checker.terms import show

REAL = "% stepcheck: real x, y\n"


def sequents(steps):
    """Each as "hypotheses |- goal", with a ? if a counterexample to it would not be believed."""
    return [
        f"{'; '.join(map(show, s.sequent.hypotheses))} |- {show(s.sequent.goal)}{' ?' * bool(s.unstated)}".strip()
        if s.sequent
        else "unread"
        for s in steps
    ]


def integers(step):
    return [each.name for each in step.sequent.variables if each.op == "int"]


@pytest.mark.parametrize(
    ("beside", "expected"),
    [
        (r"\quad \text{for } x = 1, 2, \dots", "1 <= x |- x < y"),
        (r"\quad \forall x = 1, \dots, 5", "1 <= x; x <= 5 |- x < y"),
        (r"\quad \text{for } x, y \ge 0", "x >= 0; y >= 0 |- x < y"),
        (r"\quad \text{for $x > 0$ and $y > 1$, by Jensen}", "x > 0; y > 1 |- x < y"),
        (r"\quad \text{if } x > 0 \text{ and } y > 1", "x > 0; y > 1 |- x < y"),
        (r"\quad \forall x > 0, \ \forall y > 1", "x > 0; y > 1 |- x < y"),
        (r"\quad (\text{for } x > 0)", "x > 0 |- x < y"),
        (r"\quad \text{(by Jensen, which does not need convexity here)}", "|- x < y"),
        (r"\quad \text{(Jensen for concave functions)}", "|- x < y"),
        (r"\quad \text{for } 0 \le x, y \le 1", "0 <= x; y <= 1 |- x < y ?"),
        *(
            (beside, "|- x < y ?")
            for beside in (
                r"\quad \text{for } x = 1, 2, 3",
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
        (r"\ (3)", "unread"),
        (r"\quad (\text{mod } 2)", "unread"),
        (r", -x^2", "unread"),
    ],
)
def test_a_condition_is_used_only_if_its_whole_phrase_is_understood(read, beside, expected):
    assert sequents(read(rf"{REAL}\[ x < y {beside} \]")) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"\[ x^2 > y \text{ for } x > 2 \quad\text{and}\quad x^3 > y \text{ for } x > 0 \]",
            ["x > 2 |- x**2 > y", "x > 0 |- x**3 > y"],
        ),
        (r"\[ x^2 > y \text{ for } x > 2, \ x^3 > y \]", ["|- x**2 > y ?", "|- x**3 > y ?"]),
        (r"\[ \forall x > 2: \quad x^2 > y \]", ["x > 2 |- x**2 > y"]),
        (r"\[ x^2 > 0, \quad y > 1 \]", ["|- x**2 > 0 ?", "|- y > 1 ?"]),
        (r"If $x > 1$, then \[ x < y. \] Also \[ x < 2y. \]", ["x > 1 |- x < y", "|- x < 2*y"]),
        (r"We have \[ x < y \] for all $x > 1$.", ["x > 1 |- x < y"]),
        (r"\[ x < y \] for $x > 1$, \[ x < 2y \]", ["|- x < y ?", "|- x < 2*y ?"]),
        (r"If, in addition, $x > 1$, then \[ x < y \]", ["|- x < y ?"]),
        (r"If $z > 1$ is small, then \[ x < y \]", ["|- x < y"]),
        (r"If $x > 1$, then \[ x < y, \] which is \[ < 2y \]", ["x > 1 |- x < y", "|- y < 2*y"]),
        (r"\[ x < y \text{ by Jensen}, \quad x < 2y \]", ["|- x < y ?", "|- x < 2*y ?"]),
        (r"\[ \text{since } x > 1, \quad x < y \]", ["|- x < y ?"]),
        (r"For $x > 1$, \[ x < y \] and \[ x < 2y. \]", ["x > 1 |- x < y", "|- x < 2*y ?"]),
        (r"\[ x < y \] and \[ x < 2y \] for $x > 1$.", ["|- x < y ?", "x > 1 |- x < 2*y ?"]),
        (r"If $x > 1$, \[ x < y \quad \text{while in general} \quad x < 2y \]", ["|- x < y ?", "|- x < 2*y ?"]),
        (r"Case 1: $x > 1$. Here \[ x < y \]", ["|- x < y ?"]),
        (r"\begin{align} x &< y \intertext{and also} x &< 2y \end{align}", ["|- x < y", "|- x < 2*y"]),
        (r"\[ y := x^2 \le y \]", ["|- x**2 <= y ?"]),
        ("% stepcheck: assume x > 2\nSince $x > 1$, \\[ x < y \\quad \\text{as } x > 0 \\]", ["x > 2 |- x < y"]),
    ],
)
def test_a_condition_goes_to_its_own_claim(read, text, expected):
    assert sequents(read(REAL + text)) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (r"For $x > 1$, \[ x < 3, \] and for $x < 1$,", "x < 1 |- x < y ?"),
        (r"For $x > 1$ we have \[ x < 3. \] For $0 < x$,", "0 < x |- x < y ?"),
        (r"Let $x > 1$. Then \[ x < 3. \] Now let $x > 0$ be arbitrary. Then", "|- x < y ?"),
        (r"If $x > 1$ then \[ x < 3. \] In general,", "|- x < y ?"),
        (r"For $x > 1$, \[ x < 3, \] and for all $x$,", "|- x < y ?"),
        (r"For $x > 1$, \[ x < 3, \] and for $|x| < 1$,", "Abs(x) < 1 |- x < y ?"),
        (r"Then $x^2 > x$ for $x > 1$, and", "|- x < y ?"),
        (r"Suppose $f(x) < 1$ for all $x > 1$. Then", "|- x < y ?"),
        (r"Let $f$ be a function that vanishes for $x > 1$. Then", "|- x < y ?"),
        (r"Suppose that $x > 1$ is false. Then", "|- x < y ?"),
        (r"Suppose that the probability that $x > 1$ is small. Then", "|- x < y ?"),
        (r"For any non-positive real number $x$,", "|- x < y ?"),
        (r"Fix a positive constant and let $x \in \mathbb{R}$. Then", "|- x < y ?"),
        (r"For every half-integer $x > 0$,", "x > 0 |- x < y ?"),
        (r"Let $x$ be an even positive integer. Then", "x > 0 |- x < y ?"),
        (r"Let $x$ be a natural number. Then", "x >= 0 |- x < y"),
        (r"Let $x$ and $y$ be real numbers with $x > 0$. Then", "x > 0 |- x < y"),
    ],
)
def test_a_statement_supposes_only_what_it_says_of_all_of_itself(read, statement, expected):
    steps = read(rf"\begin{{lemma}}{REAL}{statement} \[ x < y. \]\end{{lemma}}")
    assert sequents(steps)[-1] == expected
    assert bool(integers(steps[-1])) == ("natural" in statement or " integer" in statement)


@pytest.mark.parametrize(
    ("outer", "text", "expected"),
    [
        ("assume x > 1", r"\[ x^2 > x \quad \forall x \in \mathbb{R} \]", "|- x**2 > x ?"),
        ("assume x > 1", r"For every real $x$, \[ x^2 > x \]", "|- x**2 > x ?"),
        ("assume x > 1", r"\begin{lemma} For all $x > 0$, \[ x^2 > x \] \end{lemma}", "x > 0 |- x**2 > x ?"),
        ("assume x > 1", r"\begin{lemma} Let $x$ be any real number. \[ x^2 > x \] \end{lemma}", "|- x**2 > x ?"),
        ("assume x > 1, x < 2", r"\[ x^2 > x \quad \forall x > 1 \]", "x > 1; x < 2 |- x**2 > x"),
        ("integer x", "% stepcheck: assume x \\in \\mathbb{R}\n\\[ x^2 > x \\]", "|- x**2 > x"),
        ("let x = 2", "% stepcheck: real x\n\\[ x^2 > x \\]", "|- x**2 > x"),
    ],
)
def test_a_symbol_that_is_taken_anew_loses_what_was_said_of_it(read, outer, text, expected):
    (step,) = read(f"% stepcheck: {outer}\n{text}")
    assert (sequents([step]), integers(step)) == ([expected], [])


@pytest.mark.parametrize(
    ("words", "used"), [("If $x > 1$, then", "not (x > 1) or x < y "), ("If also $x > 1$, then", "")]
)
def test_a_cited_result_is_not_used_without_its_condition(read, words, used):
    cited = f"{words}\n% stepcheck: cite\n" + r"\begin{equation}\label{a} x < y. \end{equation}"
    assert sequents(read(REAL + cited + r"By \eqref{a}, \[ x < 2y \]"))[-1] == used + "|- x < 2*y"


def test_a_proof_of_another_theorem_has_not_the_assumptions_of_the_last(read):
    lemma = "\\begin{lemma}\n% stepcheck: assume x > 1\n\\end{lemma}"
    assert sequents(read(lemma + r"\begin{proof}[Theorem~\ref{main}] \[ x > 0 \] \end{proof}")) == ["|- x > 0 ?"]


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
    ("directives", "claim"),
    [
        (["real x"], r"\sqrt[3]{-8} = -2"),
        (["real x"], r"\sqrt[3]{x^3} = x"),
        (["real a_{n+1}, a_{1+n}"], "a_{n+1} = a_{1+n}"),
        (["real a_i, a_j", "assume i = j"], "a_i = a_j"),
        (["random X", r"real \sup_h L(h)"], r"\mathbb{E}[X + \sup_h L(h)] = \mathbb{E}[X] + \sup_h L(h)"),
    ],
)
def test_a_counterexample_that_the_reading_made_up_is_not_believed(read, directives, claim):
    assert read("".join(f"% stepcheck: {each}\n" for each in directives) + rf"\[ {claim} \]")[0].unstated


def test_a_name_for_a_random_variable_does_not_make_it_constant(read):
    (step,) = read("% stepcheck: random X\n% stepcheck: assume S = X + 1\n\\[ \\mathrm{Var}(X) = 0 \\]")
    assert show(step.sequent.goal) == "Var_X == 0"
    assert "random S" in step.unstated[-1]


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        (r"assume n \ge 2 even", "the word 'even'"),
        (r"assume x > 0 if y > 1", "the word 'if'"),
        (r"assume x > 0 \text{ if } y > 1", "the words 'if'"),
        (r"assume not x > 0", "the word 'not'"),
        (r"let y = x^2 always", "the word 'always'"),
        (r"assume x < 0 and y < 0 or x > 0 and y > 0", "ambiguous"),
        (r"assume x \in \mathbb{R}_{-}", "cannot read the set"),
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
    \begin{lemma} Let $x > 0$. \end{lemma}
    \begin{proof}
    % stepcheck: assume x > 2
    \[ x < y \]
    % stepcheck: end
    \[ x < y \]
    \end{proof}
    % stepcheck: end
    \[ x < y \]""")
    assert sequents(steps) == ["y > 0; x > 0; x > 2 |- x < y", "y > 0; x > 0 |- x < y ?", "|- x < y ?"]
    assert [step.surveyed for step in steps] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (r"Logarithms are natural rather than base 2. \[ \log 3 > 1 \]", "paper.tex", "log(3) > 1"),
        (r"Logarithms are to base 10. \[ \log 3 > 1 \]", "paper.tex", "log(3, 10) > 1"),
        (r"\def\c{1} \[ \def\c{2} \] \bgroup\def\c{3}\egroup \[ \c < 5 \]", "paper.tex", "1 < 5"),
        (r"$f(1)$ is small. \[ f(x+y) < 1 \quad \text{for } f > 0 \]", "paper.tex", "f_xpy < 1"),
        ("> $$x^2\n> -1 \\le 0$$", "notes.md", "x**2 - 1 <= 0"),
        ("$$x^2\n> -1$$", "notes.md", "x**2 > -1"),
        ("$$ x^2 &lt; -6 $$", "notes.md", "x**2 < -6"),
    ],
)
def test_what_stands_around_a_formula_does_not_change_it(read, text, name, expected):
    assert [show(step.sequent.goal) for step in read(text, name)] == [expected]


SIGNS_WITH_A_CONDITION = [
    r"\overset{x \ge 1}{\le}",
    r"\stackrel{(x \ge 1)}{\le}",
    r"\underset{\text{if $x \ge 1$}}{\le}",
    r"\overset{\text{if } x > 1/2}{\le}",
]


@pytest.mark.parametrize("sign", SIGNS_WITH_A_CONDITION)
@pytest.mark.parametrize(("assumed", "is_in_doubt"), [("x > 0", True), ("x > 2", False), ("x > y, y = 1", False)])
def test_a_condition_on_a_sign_leaves_doubt_unless_it_follows(read, sign, assumed, is_in_doubt):
    (step,) = read(f"% stepcheck: assume {assumed}\n\\[ x {sign} x^2 \\]")
    assert bool(step.unstated) == is_in_doubt


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x \overset{?}{<} y \]",
        r"\[ x \overset{\text{w.h.p.}}{<} y \]",
        r"\[ x < y \quad \text{(since $x$ is large)} \]",
        r"\[ x < y \quad \text{(x even)} \]",
        r"\[ x < y \quad \text{for } x = 2, \ x = 1/2 \]",
        r"\[ x < y \quad \text{for } x \ge 1 \text{ and } 0 < x < 1 \]",
        r"For $x > 1$ and $x < -1$, \[ x < y. \]",
        r"We get \[ x < y, \] since $x$ is at most one.",
        r"For positive $x$, \[ x < y. \]",
        r"Let $x$ be a positive number. Then \[ x < y. \]",
        r"If $x$ is an integer, then \[ x < y. \]",
        r"We have \[ x < y \] for all nonnegative $x$.",
        r"On $[0, 1]$ we have \[ x < y. \]",
        r"It is not true that \[ x < y. \]",
        r"Suppose for contradiction that \[ x < y. \]",
        r"Suppose that \[ x < 0. \] Hence \[ x < y. \]",
        r"Recall that $x < 0$. Hence \[ x < y. \]",
        r"If $x < 0$: \begin{itemize} \item \[ x < y. \] \end{itemize}",
        r"Assume $x < 0$. \begin{quote} Why? \end{quote} Hence \[ x < y. \]",
        r"\begin{lemma} If \[ x < 0 \] then it is small. \end{lemma} \begin{proof} \[ x < y. \] \end{proof}",
        r"\begin{lemma} Let $x > 0$. Then \[ x < 1. \] The same is true of $x < 0$: \[ x < y. \] \end{lemma}",
    ],
)
def test_a_condition_that_is_not_used_leaves_doubt(read, text):
    assert sequents(read(REAL + text))[-1] == "|- x < y ?"


def test_a_condition_at_the_end_of_a_display_may_be_of_every_row(read):
    steps = read(REAL + r"\begin{align} x &< y \\ y &< 1 \\ x &< 2 \quad \text{for } x < 0 \end{align}")
    assert sequents(steps) == ["|- x < y ?", "|- y < 1", "x < 0 |- x < 2"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x < y \quad (x \ge 1) \]",
        r"\[ x < y, \qquad x > 0 \]",
        r"\[ x < y \quad \text{where } x \ne 0 \]",
        r"\[ x \overset{1 + t \le e^t}{<} y \]",
        r"\[ x \overset{(a)}{<} y \]",
        r"\[ x < y \quad \text{(dropping the small term)} \]",
        r"\[ x < y \quad \text{(by the law of total probability)} \]",
        r"\[ x < y \quad \text{(expand, then drop some terms)} \]",
        r"\begin{align} 0 &< x && \text{for } x \ge 1 \\ &< y \end{align}",
        r"Since $(x - y)^2 \ge 0$, \[ x < y. \]",
        r"For the first term, we use $1 + x \le e^x$ to get \[ x < y. \]",
        r"In this case $x^2 \ge x$, so \[ x < y. \]",
        r"Apply $2a \le a^2 + 1$ with $a = y/2$: \[ x < y. \]",
        r"Since $x$ is positive, \[ x < y. \]",
        r"\[ x \le y, \] with equality when $x = y$.",
        r"\begin{lemma} We have \[ x \le y. \] Equality holds if and only if $x = y$. \end{lemma}",
        r"\begin{lemma} The bound \[ x < y \] holds for all $y \in \mathbb{R}$. \end{lemma}",
        r"\begin{lemma} Let $y$ be a positive integer. Then \[ x < y. \] \end{lemma}",
    ],
)
def test_a_reminder_or_a_reason_does_not_hide_a_counterexample(read, text):
    last = read(f"{REAL}% stepcheck: assume x \\ge 1\n{text}")[-1]
    assert last.sequent
    assert not last.unstated


def test_a_statement_that_repeats_a_directive_in_words_keeps_it(read):
    text = r"\begin{lemma} For all positive reals $x$ and $y$, \[ x < y. \] \end{lemma}"
    assert sequents(read(f"% stepcheck: assume x > 0, y > 0\n{text}")) == ["x > 0; y > 0 |- x < y"]
