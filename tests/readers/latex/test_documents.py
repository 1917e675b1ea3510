"""Files, chains, directives and scopes."""

from pathlib import Path

import pytest

from checker.proof.source import InputError
from checker.run.papers import read_latex
from checker.terms import show

DERIVATION = Path(__file__).parents[3] / "derivations" / "stability_chains.tex"


def claims(steps):
    return [show(step.sequent.goal) if step.sequent else "unread" for step in steps]


def guessed(step):
    return [each.directive for each in step.premises]


def given(step):
    return [show(each) for each in step.sequent.hypotheses]


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{equation} a \le b + c = d. \end{equation}",
        r"\begin{align*} a &\le b \\ &\quad + c \nonumber \\[3pt] &= d \end{align*}",
        r"\begin{eqnarray} a &\le& b \\ && + c \\ &=& d \end{eqnarray}",
        r"\begin{multline} a \le b \\ + c \\ = d \end{multline}",
        r"\begin{alignat}{2} a &\le b + c &\quad& \text{as $b = 1$} \\ &= d && \text{(by \eqref{x})} \end{alignat}",
        r"\[\begin{aligned} &a \\ &\overset{(i)}{\le} b + c, \\ &\stackrel{\text{Jensen}}{=} d \end{aligned}\]",
        r"$$\begin{split} a \le{}& b + c \\ \intertext{and so, if $c = 2$,} ={}& d \end{split}$$",
        r"\newcommand{\al}[1]{\begin{align}#1\end{align}} \al{a &\le b + c \\ &= d}",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a \le b + c = d \ee",
        r"\newenvironment{chain}{\[\begin{aligned}}{\end{aligned}\]} \begin{chain} a \le b + c = d \end{chain}",
        r"\[ a \le b + c \] which is \[ = d \]",
        r"\[ a \le b \] \[ + c = d \]",
        r"We bound \[ a \] by \[ \le b + c = d \]",
        r"\[ s := a \le b + c = d \to 0 \]",
    ],
)
def test_one_chain_in_many_layouts(read, text):
    steps = read(text)
    assert claims(steps) == ["a <= b + c", "b + c == d"]
    assert steps[0].chain == steps[1].chain


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a &= b \\ c &= d", ["a == b", "c == d"]),
        (r"a &= b \\ -c &= d", ["a == b", "-c == d"]),
        (r"a &= b \\ &\quad - c \le d", ["a == b - c", "b - c <= d"]),
        (r"a &= b & c &= d", ["a == b", "c == d"]),
        (r"a &= b & c &= d \\ &< u & &< v", ["a == b", "b < u", "c == d", "unread"]),
        (r"a = b \quad\text{and}\quad c = d", ["a == b", "c == d"]),
        (r"a &= b \\ \text{total cost} &= d", ["a == b", "totalcost == d"]),
        (r"a &= b \\ &\quad c \le d", ["unread", "unread"]),
        (r"a &= b - \\ &\quad - c", ["unread"]),
        (r"a = b \qquad (c + 1)", ["unread"]),
        (r"a \lesssim b \le c", ["unread", "b <= c"]),
        (r"a = <b, c> \le d", ["unread"] * 4),
        (r"a < b \wedge c < d", ["unread"] * 2),
    ],
)
def test_rows_and_columns(read, body, expected):
    assert claims(read(rf"\begin{{align}} {body} \end{{align}}")) == expected


def test_comments_verbatim_and_false_branches_hold_no_steps(read):
    text = r"""% \[ 1 = 2 \]
    \begin{verbatim} \[ 1 = 3 \] % stepcheck: nonsense \end{verbatim} \verb|$$| 5\% \$ \url{a%20b}
    \iffalse \ifx ab \fi \[ 1 = 4 \] \else \[ 2 = 2 \] \fi
    \end{document} \[ 1 = 5 \]"""
    assert claims(read(text)) == ["2 == 2"]


def test_a_macro_that_depends_on_an_undecided_condition_is_unread(read):
    assert "cannot be followed" in read(r"\ifdim1pt>2pt\def\c{1}\else\def\c{2}\fi \[ \c = 2 \]")[0].unread


def test_inputs_and_local_packages(read):
    text = r"\documentclass{article}\usepackage{amsmath,mine}\begin{document}\input{one}\include{two}\end{document}"
    steps = read(text, mine_sty=r"\def\half{\frac12}", one_tex=r"\[ \half < 1 \]", two_tex="\n\\[ 1 > \\half \\]")
    assert claims(steps) == ["1/2 < 1", "1 > 1/2"]
    assert [(Path(s.location.file).name, s.location.line, s.location.column) for s in steps] == [
        ("one.tex", 1, 10),
        ("two.tex", 2, 6),
    ]


def test_a_chapter_has_the_macros_of_its_main_file(read):
    main = r"\documentclass{book}\def\half{\frac12}\begin{document}\[ 0 = 0 \]\input{paper}\end{document}"
    assert claims(read(r"\[ \half < 1 \]", main_tex=main)) == ["1/2 < 1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\def\a{\a} \a", "macro loop"),
        (r"\def\a{x\b}\def\b{\a\a} \[ \a = 1 \]", "macro loop"),
        (r"\def\a#1{#1#1} \a\a", "macro loop"),
        (r"\def\a#1{\a{#1#1}} \a x", "macro loop"),
        (r"\input{other}", "cyclic"),
        (r"\iffalse \[ 1 = 2 \]", r"no \\fi"),
        ("% stepcheck: asume x > 0", "did you mean assume"),
        ("% stepcheck: assume x >", "cannot read"),
        ("% stepcheck: integer m n", "separated by commas"),
        ("% stepcheck: let x = x + 1", "itself"),
        ("% stepcheck: cite Markov", "no display"),
        ("% stepcheck: use nowhere\n\\[ 1 = 1 \\]", "no earlier result"),
    ],
)
def test_errors_have_a_place(read, text, message):
    with pytest.raises(InputError, match=message) as error:
        read(text, other_tex=r"\input{paper}")
    assert error.value.span.line == 1


def test_a_missing_file_or_closer_is_reported_as_unread(read):
    assert "gone" in read(r"\input{gone}")[0].unread
    assert "closing" in read(r"\begin{align} a &= b")[0].unread


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("Two", "Tw\xf6").encode("latin-1"),
        lambda text: text.replace(r"\delta", "δ").replace(r"\gamma", "γ").replace(r"\le ", "≤ ").encode(),
    ],
)
def test_encodings_and_line_ends_give_the_same_steps(read, saved):
    text = DERIVATION.read_text(encoding="utf-8")
    plain, other = ([(s.sequent, s.unstated, s.location.line) for s in read(each)] for each in (text, saved(text)))
    assert plain == other
    assert len(plain) == 10


def test_markdown(read):
    text = """# Bounds
It costs $5, or 50% more than $4.
<!-- stepcheck: assume x > 0 -->
```
$$ 1 = 2 $$
```
Then $$x \\le 2x$$ and `$$ 1 = 3 $$`.
```math
x^2 \\ge 0
```
"""
    steps = read(text, "notes.md")
    assert claims(steps) == ["x <= 2*x", "x**2 >= 0"]
    assert given(steps[1]) == ["x > 0"]


def test_spans_survive_macros(tmp_path):
    text = r"\def\eps{\epsilon}\def\sq#1{#1^2}\def\l{\left} \[ \sq{u} \le 3\eps\l(\frac{u}{17} + \eps\right) \]"
    (path := tmp_path / "paper.tex").write_text(text)
    step = read_latex(path).lemmas[0].steps[0]
    typed = {place: text[span.start : span.end] for place, span in step.spans.items()}
    assert [typed[place] for place in [(0,), (0, 0), (1, 0, 1), (1, 1), (1, 1, 0, 1)]] == [
        r"\sq{u}",
        "u",
        r"\eps",
        r"\frac{u}{17} + \eps",
        "17",
    ]
    assert step.spans[0, 1].start == text.index("^2") + 1
    assert text[step.signs[()].start : step.signs[()].end] == r"\le"
    assert step.notation["epsilon"] == r"\eps"
    edited = read_latex(path, {path.as_posix(): text.replace("17", "18")}).lemmas[0].steps[0]
    assert "18" in show(edited.sequent.goal)


def test_directives_hold_to_the_end_of_their_environment_and_carry_into_the_proof(read):
    before, inside, proof, after = read(r"""\begin{lemma}
    \[ x < 1 \]
    % stepcheck: assume x > 0
    % stepcheck: integer x
    \[ x < 2 \]
    \end{lemma}
    \begin{proof}
    % stepcheck: let v = x + y
    % stepcheck: log 2
    \[ 2v < \log x + \ln x \]
    \end{proof}
    \[ v < x \]""")
    assert [(s.surveyed, guessed(s), given(s)) for s in (before, inside, proof, after)] == [
        (False, ["real x"], []),
        (False, [], ["x > 0"]),
        (False, ["real y"], ["x > 0"]),
        (True, ["real v", "real x"], []),
    ]
    assert claims([proof]) == ["2*(x + y) < log(x, 2) + log(x)"]
    assert inside.sequent.variables[0].op == "int"


def test_a_proof_takes_the_statement_that_it_names(read):
    lemmas = "".join(
        f"\\begin{{lemma}}\\label{{{name}}}\n% stepcheck: assume x > {bound}\n\\end{{lemma}}\n"
        for name, bound in (("one", 1), ("two", 2))
    )
    proofs = r"\begin{proof}[Proof of Lemma~\ref{one}] \[ x > 0 \] \end{proof} \begin{proof} \[ x > 0 \] \end{proof}"
    named, orphan, objection = read(lemmas + proofs)
    assert (given(named), given(orphan)) == (["x > 1"], [])
    assert "cannot tell whether this proves" in objection.objection


def test_a_directive_ends_with_its_file(read):
    assert given(read(r"\input{one} \[ x > 0 \]", one_tex="% stepcheck: assume x > 1")[0]) == []


def test_directives_on_steps(read):
    steps = read(r"""\begin{align}
    a &\le b \\ % stepcheck: cite Markov
      &\le c \\ % stepcheck: skip
      &\le d \\
      &\quad + 1 \\ % stepcheck: erratum a slip
      % stepcheck: cite Jensen
      &\le u \\
      &\le v
    \end{align}
    % stepcheck: cite a book
    \[ p \approx q \le r \]
    \[ s \le t \] % stepcheck: erratum""")
    assert [(step.cited, step.erratum, step.surveyed) for step in steps] == [
        ("Markov", None, False),
        (None, "a slip", False),
        ("Jensen", None, False),
        (None, None, True),
        ("a book", None, False),
        ("a book", None, False),
        (None, "known to fail", False),
    ]


def test_functions_and_vectors(read):
    steps = read(r"""% stepcheck: function r
    % stepcheck: vector u, v
    % stepcheck: random X
    % stepcheck: let h(t) = t^2 + 1
    \[ r(X-1) = h(X+1) \] \[ u \cdot v = v \cdot u \]""")
    assert claims(steps) == ["r(X - 1) == (X + 1)**2 + 1", "inner(u, v) == inner(v, u)"]
    assert [step.unstated for step in steps] == [(), ()]


@pytest.mark.parametrize(
    ("elsewhere", "means"), [("$2r + 1$", "r*(k - 1)"), ("$r(0) = 2r$", "r_k_1"), ("the function $r$", "r_k_1")]
)
def test_the_rest_of_the_document_tells_a_product_from_a_call(read, elsewhere, means):
    assert claims(read(rf"\[ 0 < r(k-1) \] with {elsewhere}")) == [f"0 < {means}"]


@pytest.mark.parametrize("words", [r"$u, v \in \mathbb{R}^{d \times d}$", "matrices $u, v$", r"$\|u\| + \|v\|$"])
def test_letters_that_the_document_uses_as_matrices_do_not_commute(read, words):
    left, right = read(rf"{words} \[ uv = vu \]")[0].sequent.goal.args
    assert left.variables != right.variables


def test_the_text_can_give_the_base_of_log(read):
    (step,) = read(r"All logarithms are to base $2$. \[ \log 8 = 3 \]")
    assert (claims([step]), guessed(step)) == (["log(8, 2) == 3"], ["log 2"])


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \log 8 = 3 \]",
        r"\[ \pi = 3.14 \]",
        r"\[ 0 = 1 \]",
        r"\[ 1 + 1 < 2, \] a contradiction.",
        "% stepcheck: real x\n\\[ x > 1 \\implies x^2 > 1 \\]",
        "% stepcheck: real x\n\\[ x^2 \\ge 9x \\quad \\text{for large $x$} \\]",
    ],
)
def test_what_the_author_does_not_claim_outright_cannot_be_refuted(read, text):
    assert all(step.unstated or step.premises for step in read(text))


def test_a_condition_beside_a_step_is_part_of_it(read):
    (step,) = read("% stepcheck: real x\n\\[ x^2 \\ge x \\quad \\text{for all } x \\ge 1. \\]")
    assert (given(step), step.unstated, step.premises) == (["x >= 1"], (), ())


RESULT = r"""\begin{lemma}\label{lem}
% stepcheck: assume x \ge 0
% stepcheck: integer n
% stepcheck: real c
\begin{equation}\label{eq} x + n \le c \end{equation}
\end{lemma}
% stepcheck: real x, y, c
% stepcheck: integer n
"""


@pytest.mark.parametrize("display", [r"\[ x \le c \tag{by \eqref{eq}} \]", r"By Lemma~\ref{lem}, \[ x \le c \]"])
def test_a_reference_gives_the_result_only_where_its_premises_hold(read, display):
    assert given(read(RESULT + display)[-1]) == ["x < 0 or x + n <= c"]
    assert given(read(RESULT.replace("real c\n", "real c\n% stepcheck: cite\n") + display)[-1]) == []


def test_use_substitutes_at_once_and_owes_the_premises(read, tmp_path):
    steps = read(RESULT + "% stepcheck: use \\eqref{eq} with x = \\sqrt{n}, n = x\n\\[ y \\le c \\]")[1:]
    assert claims(steps) == ["x == floor(x)", "sqrt(n) == sqrt(n)", "sqrt(n) >= 0", "y <= c"]
    assert given(steps[-1]) == ["sqrt(n) + x <= c"]
    first, second = read_latex(tmp_path / "paper.tex").lemmas
    assert second.uses == (first.key,)


def test_a_substitution_cannot_leave_a_symbol_behind_in_an_index(read):
    steps = read(RESULT.replace(r"\le c", r"\le c_n") + "% stepcheck: use eq with n = 1\n\\[ c_1 \\le c_n \\]")
    assert (given(steps[-1])[0], claims(steps[-1:])) == ("x + 1 <= c_1", ["c_1 <= c_n"])


@pytest.mark.parametrize(
    "text",
    [
        "\\begin{equation}\\label{a} x < 0 \\end{equation}\n% stepcheck: real x\n",
        "% stepcheck: real x\n% stepcheck: skip\n\\begin{equation}\\label{a} x < 0 \\end{equation}\n",
        "% stepcheck: real x\n% stepcheck: erratum\n\\begin{equation}\\label{a} x < 0 \\end{equation}\n",
        "% stepcheck: real x\n\\begin{lemma}\\label{a} \\[ x < 0 \\] \\end{lemma}\\begin{proof}",
    ],
)
def test_unchecked_and_circular_results_are_not_used(read, text):
    assert given(read(text + r"By \ref{a}, \[ x < 1 \]")[-1]) == []


@pytest.mark.parametrize(("inside", "count"), [("", 2), ("% stepcheck: assume x > 5\n", 3)])
def test_a_statement_that_is_the_ends_of_its_proof_stands_or_falls_with_it(read, inside, count):
    statement = "\\begin{lemma}\n% stepcheck: assume x > 0\n\\[ x \\le 3x \\]\\end{lemma}"
    assert len(read(f"{statement}\\begin{{proof}}\n{inside}\\[ x \\le 2x < 3x \\]\\end{{proof}}")) == count
