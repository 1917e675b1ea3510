"""A symbol that the text takes anew loses its old range. One that it only mentions again keeps it."""

import pytest

from checker.terms import show

STEP = r" \[ x^2 \ge x. \]"
IN_WORDS = r"Let $x \ge 1$."
DIRECTED = "\n% stepcheck: assume x \\ge 1\n"
WIDER = "\n% stepcheck: assume x > 0\n"
ANEW = "Now let $x$ be any real. "


def lemma(statement, proof):
    return rf"\begin{{lemma}} {statement} \end{{lemma}} \begin{{proof}} {proof} \end{{proof}}"


def given(step):
    return "; ".join(map(show, step.sequent.hypotheses))


@pytest.mark.parametrize(
    "words",
    [
        ANEW,
        r"Now let $x \in \mathbb{R}$. Then",
        "Let $x > 0$. Then",
        "Let $y > 0$ and $x$ be reals. Then",
        "Let $y$ be as above, and let $x$ be any real. Then",
        "Let $x$ be a root of $p$. Then",
        r"Fix $x, y \in (0, 1)$. Then",
        "Put $x = y/2$. Then",
        "Choose $x$ as the least root of $p$. Then",
        r"Let \[ x := y - 1. \] Then",
        "For all real $x$,",
        "For some $x$,",
        r"For $x \in [0, 2]$,",
        r"For $x \in S$,",
        r"Recall that $\forall x \in \mathbb{R}$,",
        "Now suppose $x < 0$. Then",
        "Suppose only that $x > 0$. Then",
        "Conversely, assume $x > 0$. Then",
        "We drop the assumption on $x$. Then",
        "From now on, $x$ is a real number. Then",
        "\n% stepcheck: let v = 2y\n" + ANEW,
        f"\n% stepcheck: real y\n{ANEW}\n% stepcheck: end\n",
        rf"\begin{{itemize}} \item {ANEW} \[ x < 2 \] \end{{itemize}} {ANEW}",
    ],
)
def test_the_range_of_a_statement_ends_where_its_proof_takes_the_symbol_anew(read, words):
    step = read(lemma(IN_WORDS, words + STEP))[-1]
    assert given(step) == ""
    assert step.unstated


@pytest.mark.parametrize(
    "rest",
    [
        r"\] for all real $x$.",
        r"\] for $x > 0$.",
        r". \] This holds for every real $x$.",
        r". \] In fact the inequality holds for all $x \in \mathbb{R}$.",
        r"\quad \forall x \]",
        r"\quad (x \in \mathbb{R}) \]",
    ],
)
def test_words_after_a_display_take_it_anew_for_that_display_alone(read, rest):
    steps = read(lemma(IN_WORDS, rf"We have \[ x^2 \ge x {rest} Next," + STEP))
    assert list(map(given, steps)) == ["", "x >= 1"]


@pytest.mark.parametrize("statement", [IN_WORDS, DIRECTED])
@pytest.mark.parametrize(
    "words",
    [
        r"Since $x \ge 1$,",
        r"Let $x \ge 1$. Then",
        r"Let $x \ge 2$. Then",
        "Let $x$ be as in the statement. Then",
        "Fix such an $x$. Then",
        "Let $y = x^2$. Then",
        "Let $y$ be any real, and note that $x$ is large. Then",
        "Let us bound $x$. We have",
        "We write $x$ as a product. Then",
        "Taking logarithms, $x$ drops out, and",
        r"Case 1: $x \le 2$. Then",
        r"Suppose $x \le 2$. Then",
        "Any $x$-dependence is harmless, so",
        rf"\begin{{claim}} {ANEW} \end{{claim}} Then",
    ],
)
def test_a_symbol_that_is_only_mentioned_keeps_its_range(read, statement, words):
    (step,) = read(lemma(statement, words + STEP + ANEW))
    assert given(step) == "x >= 1"
    assert not any("anew" in note for note in step.notes)


@pytest.mark.parametrize(("words", "expected"), [("Let $x > 0$.", "0 < x < 1"), ("Let $x > 0$ be arbitrary.", "")])
def test_to_repeat_a_part_of_a_range_keeps_the_rest_unless_the_symbol_is_arbitrary(read, words, expected):
    assert given(read(lemma("Let $0 < x < 1$.", words + STEP))[0]) == expected


@pytest.mark.parametrize(
    ("statement", "words", "kind"),
    [
        ("Let $x$ be an integer.", ANEW, "real"),
        ("\n% stepcheck: integer x\n", ANEW, "real"),
        ("Let $x$ be an integer.", r"Let $x \ge 2$.", "int"),
        ("Let $x$ be a positive integer.", "Let $x$ be any integer.", "int"),
    ],
)
def test_an_integer_that_is_taken_anew_may_be_real(read, statement, words, kind):
    assert [each.op for each in read(lemma(statement, words + STEP))[0].sequent.variables] == [kind]


@pytest.mark.parametrize("words", [ANEW, "Let $x > 0$.", "Suppose $x < 0$.", "We drop the assumption on $x$."])
def test_a_directive_yields_to_a_plainly_different_range(read, words):
    (step,) = read(lemma(DIRECTED, words + STEP))
    assert given(step) == ""
    assert step.unstated
    assert any("earlier range is set aside" in note for note in step.notes)


def test_a_definition_yields_too(read):
    (step,) = read(lemma("\n% stepcheck: let x = 2\n", ANEW + STEP))
    assert show(step.sequent.goal) == "x**2 >= x"


@pytest.mark.parametrize("words", ["For all $x$,", "Let $x$ be a root of $p$."])
def test_a_directive_that_may_still_be_meant_holds_and_is_shown_as_an_assumption(read, words):
    (step,) = read(lemma(DIRECTED, words + STEP))
    assert given(step) == "x >= 1"
    assert any(note.startswith("assumes the directives on x") for note in step.notes)


@pytest.mark.parametrize(
    "proof", ["Let $x > 0$.\n% stepcheck: assume x > 0\n", "\n% stepcheck: assume x > 0\nLet $x > 0$."]
)
def test_a_directive_beside_the_words_gives_the_new_range(read, proof):
    (step,) = read(lemma(DIRECTED, proof + STEP))
    assert given(step) == "x > 0"
    assert not step.unstated


def test_an_earlier_assume_does_not_stand_in_for_a_range_that_was_set_aside(read):
    (step,) = read(lemma("\n% stepcheck: assume x > 0\nLet $x \\le 1$.", r"Fix $x$. Then \[ x^2 \le x \]"))
    assert given(step) == "x > 0"
    assert step.unstated


def test_a_directive_just_before_a_statement_is_meant_for_it(read):
    (step,) = read(DIRECTED + lemma("Let $x$ be a real number of the usual size. Then" + STEP, ""))
    assert given(step) == "x >= 1"


def test_a_range_that_a_statement_sets_aside_stays_out_of_its_proof(read):
    steps = read(lemma(IN_WORDS, rf"\begin{{claim}} {ANEW} \end{{claim}} \begin{{proof}} {STEP} \end{{proof}} {STEP}"))
    assert list(map(given, steps)) == ["", "x >= 1"]


def test_a_directive_that_was_set_aside_refutes_nothing_under_a_later_heading(read):
    text = f"<!-- stepcheck: assume x \\ge 1 -->\n$$x > 0$$\n\n{ANEW}\n\n# More\n\n$$x^2 \\ge x$$\n"
    assert read(text, "notes.md")[-1].unstated


@pytest.mark.parametrize(("words", "is_kept"), [("Let $i$ be any real.", True), ("Let $a_i$ be any reals.", False)])
def test_a_fact_for_every_index_is_about_the_sequence_and_not_the_index(read, words, is_kept):
    statement = "\n% stepcheck: integer n\n% stepcheck: assume a_i \\ge 0 for i = 1, \\dots, n\n"
    (step,) = read(lemma(statement, words + r" \[ \sum_{j=1}^n a_j \ge 0 \]"))
    assert ("forall" in given(step)) == is_kept
