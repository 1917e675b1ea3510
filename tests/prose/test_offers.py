"""What the text offers to a step does not depend on which steps were asked about before it."""

from checker.run.papers import read_latex

PAPER = r"""\documentclass{article}\begin{document}
The cost $c(t)$ is known.
\section{Bounds}
\begin{lemma} Let $u = c(x + y)$. Then $u \le 1$. \end{lemma}
\begin{proof} We have \[ u \le c x + w. \] Moreover, \[ u \le x + y + w. \] \end{proof}
\end{document}
"""


def test_a_statement_is_read_anew_for_a_step_that_shows_another_notation(tmp_path):
    (file := tmp_path / "paper.tex").write_text(PAPER)

    def offered(*positions):
        (lemma,) = read_latex(file).lemmas
        steps = sorted(lemma.steps, key=lambda each: each.location.start)[-2:]
        found = (lemma.text.suggest(steps[at], is_refuted=False).offers for at in positions)
        return [[str(fact) for offer in each for fact in offer.facts] for each in found]

    first, second = offered(0, 1)
    assert offered(1, 0) == [second, first]
    assert first[0] != second[0]  # c is a factor in the first step, and a function in the second
