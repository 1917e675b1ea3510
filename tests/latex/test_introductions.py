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
        "Now suppose, on the other hand, that $x < 0$. Then",
        "Suppose $|x| < 1$. Then",
        r"Suppose now that \[ 0 < x < 1. \] Then",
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


def directives(*lines):
    return "".join(f"\n% stepcheck: {line}\n" for line in lines)


def fate(step):
    """What became of the earlier facts."""
    if any(note.startswith("assumes the directives") for note in step.notes):
        return "shown"
    if any("set aside" in note for note in step.notes):
        assert step.unstated
        return "aside"
    return "kept"


SEQUENCE = directives("integer n", r"assume a_i \ge 0 for i = 1, \dots, n"), r"\sum_{j=1}^n a_j^3 \ge 0"
MEMBER = SEQUENCE[0], r"a_2 \ge 0"
SUMMED = SEQUENCE[0] + directives(r"let S = \sum_{i=1}^n a_i"), r"S \ge 0"
WEIGHTS = directives("integer n", "real a_i", r"assume \sum_{i=1}^n a_i = 1"), r"\sum_{i=1}^n a_i \ge 0"
WHOLE = directives("integer a_1, a_2"), r"a_2^2 \ge a_2"
MEMBERS = "Let $a_1, a_2 > 0$.", "a_2 > 0"
VALUE = directives("real x", "let y = x^2"), r"y \ge 0"
FORMULA = directives("real x", "let f(t) = t^2"), r"f(x) \ge 0"
FUNCTION = directives("real x", "function f", r"assume f(t) \ge 0 for t"), r"f(x) \ge 0"
CALLED = r"Let $f(x) \ge 0$.", r"f(x) \ge 0"
RANDOM = directives("random X, Y", "independent X, Y"), r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]"
SAMPLE = (
    directives("integer n", "random X_i", r"independent X_1, \dots, X_n"),
    r"\mathrm{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \mathrm{Var}(X_i)",
)
CENTRED = directives("random X", r"assume \mathbb{E}[X] = 0"), r"\mathbb{E}[X] \ge 0"
CONSTANT = directives("random X", "real c"), r"\mathbb{E}[cX] = c \mathbb{E}[X]"
VECTOR = directives("vector v", r"assume \lVert v \rVert \le 1"), r"\lVert v \rVert^2 \le 1"
VECTORS = (
    directives("integer n", "vector v_i", r"assume \lVert v_i \rVert \le 1 for i = 1, \dots, n"),
    r"\sum_{i=1}^n \lVert v_i \rVert \le n",
)
NUMBER = directives("real z"), r"z^2 \ge 0"


@pytest.mark.parametrize(
    ("setting", "words", "expected"),
    [
        (SEQUENCE, r"Now let $a_1, \dots, a_n$ be any real numbers.", "aside"),
        (SEQUENCE, r"Let $a_1, a_2, \ldots, a_n \in \mathbb{R}$.", "aside"),
        (SEQUENCE, r"Let $a_1, \dots, a_n < 0$.", "aside"),
        (SEQUENCE, r"Let $a_1, \dots, a_n \ge -1$.", "aside"),
        (SEQUENCE, r"Let $a_k$ be any reals.", "aside"),
        (SEQUENCE, r"Let $(a_k)_{k \ge 1}$ be any sequence.", "aside"),
        (SEQUENCE, r"Let $\{a_k\}$ be an arbitrary sequence of reals.", "aside"),
        (SEQUENCE, "Let $a$ be any sequence.", "aside"),
        (SEQUENCE, "Suppose $a_1 < 0$.", "aside"),
        (SEQUENCE, "Suppose $a_i < 0$ for all $i$.", "aside"),
        (WEIGHTS, r"Let $a \in \mathbb{R}^n$.", "shown"),
        (SEQUENCE, "Let $a$ be arbitrary.", "shown"),
        (SEQUENCE, r"Let $a_1 \dots a_n$ be any reals.", "shown"),
        (SEQUENCE, r"Let $i = 1, \dots, n$.", "kept"),
        (SEQUENCE, r"Let $a = (a_1, \dots, a_n)$ be a root of $p$.", "shown"),
        (SEQUENCE, r"Let $a_1 \le \dots \le a_n$ be the roots of $p$.", "shown"),
        (SEQUENCE, r"Let $a_1$, \dots, $a_n$ be the roots of $p$.", "shown"),
        (SEQUENCE, "Put $a_1 = y$.", "shown"),
        (SEQUENCE, r"Let $a_1, \dots, a_n \ge 0$.", "kept"),
        (SEQUENCE, r"Let $a_1, \dots, a_n$ be as above.", "kept"),
        (SEQUENCE, r"Let $b_1, \dots, b_n$ be any real numbers.", "kept"),
        (SEQUENCE, "Let $a$ be any real.", "kept"),
        (SEQUENCE, "Suppose $a_1 < a_2$.", "kept"),
        (SEQUENCE, r"Suppose $a_1 \le 1$.", "kept"),
        (MEMBER, r"Let $a_1, \dots, a_n$ be any real numbers.", "aside"),
        (SUMMED, r"Let $a_1, \dots, a_n$ be the roots of $p$.", "shown"),
        (WEIGHTS, r"Let $a_1, \dots, a_n$ be any real numbers.", "aside"),
        (WHOLE, r"Let $a_1, \dots, a_n$ be any real numbers.", "aside"),
        (MEMBERS, r"Let $a_1, \dots, a_n$ be any real numbers.", "aside"),
        (MEMBERS, "Let $a_i = -i$.", "aside"),
        (MEMBERS, "Let $a_1$ be any real.", "kept"),
        (MEMBERS, "Let $a_t = a_{t-1} + 1$.", "kept"),
        (MEMBERS, "Suppose $a_t < 0$.", "kept"),
        (VALUE, "Now let $y < 0$.", "aside"),
        (VALUE, "Suppose $y < 0$.", "aside"),
        (VALUE, "Let $y > -1$.", "aside"),
        (VALUE, "Let $y = x^3$.", "shown"),
        (VALUE, "Let $y$ be a root of $p$.", "shown"),
        (VALUE, "For $y < 0$,", "shown"),
        (VALUE, "Let $y = x^2$.", "kept"),
        (VALUE, "Let $y$ be as above.", "kept"),
        (VALUE, "Suppose $y < 1$.", "kept"),
        (FORMULA, "Let $f$ be any function.", "aside"),
        (FORMULA, "Suppose $f(x) < 0$.", "aside"),
        (FORMULA, "Let $f(x) = x^3$.", "shown"),
        (FORMULA, r"Let $f : \mathbb{R} \to \mathbb{R}$ be convex.", "shown"),
        (FORMULA, "Let $f(s) = s^2$.", "kept"),
        (FORMULA, "Consider $f(x)$.", "kept"),
        (FUNCTION, "Let $f(x)$ be any function.", "aside"),
        (FUNCTION, "Suppose $f(x) < 0$.", "aside"),
        (FUNCTION, "Define $f(x) = x^3$.", "shown"),
        (FUNCTION, r"Suppose $f(x) \le 1$.", "kept"),
        (CALLED, "Define $f(t) = t^3$.", "aside"),
        (CALLED, "Suppose $f(y) < 0$.", "kept"),
        (RANDOM, "Let $X$ and $Y$ be any random variables.", "aside"),
        (RANDOM, "Let $Y = X$.", "shown"),
        (SAMPLE, r"Let $X_1, \dots, X_m$ be arbitrary random variables.", "aside"),
        (SAMPLE, "Let $X_k$ be a martingale.", "shown"),
        (CENTRED, r"Suppose $\mathbb{E}[X] < 0$.", "aside"),
        (CENTRED, r"Let $X \sim N(-1, 1)$.", "shown"),
        (CENTRED, r"Suppose $\mathbb{E}[X^2] < 1$.", "kept"),
        (CONSTANT, "Now let $c$ be a random variable.", "shown"),
        (CONSTANT, "Let $X$ be a random variable.", "kept"),
        (VECTOR, "Let $v$ be any vector.", "aside"),
        (VECTOR, r"Suppose $\lVert v \rVert > 2$.", "aside"),
        (VECTOR, r"Let $v \in \mathbb{R}^d$.", "shown"),
        (VECTORS, r"Let $v_1, \dots, v_n$ be any vectors.", "aside"),
        (VECTORS, r"Suppose $\lVert v_1 \rVert > 2$.", "aside"),
        (VECTORS, r"Suppose $\lVert v_1 \rVert > 0$.", "kept"),
        (NUMBER, "Let $z$ be a complex number.", "shown"),
        (NUMBER, "Let $z$ be the norm of a complex number.", "kept"),
    ],
)
def test_every_kind_of_thing_can_be_taken_anew(read, setting, words, expected):
    statement, claim = setting
    (before,) = read(lemma(statement, rf"\[ {claim} \]"))
    (step,) = read(lemma(statement, rf"{words} \[ {claim} \]"))
    assert fate(step) == expected
    is_same = step.sequent.goal == before.sequent.goal and {*before.sequent.hypotheses} <= {*step.sequent.hypotheses}
    assert is_same == (expected != "aside")


def test_no_member_is_refuted_for_want_of_a_fact_that_went_with_another(read):
    assert read(lemma(SEQUENCE[0], r"Let $a_1$ be any real. \[ a_2 \ge 0 \]"))[0].unstated


def test_an_assume_gives_a_new_sequence_its_range(read):
    words = r"Let $a_1, \dots, a_n < 0$." + directives(r"assume a_k < 0 for k = 1, \dots, n")
    (step,) = read(lemma(SEQUENCE[0], words + r"\[ \sum_{j=1}^n a_j \le 0 \]"))
    assert (fate(step), step.unstated) == ("kept", ())
    assert ">=" not in given(step).replace("n >=", "")


@pytest.mark.parametrize(("setting", "name", "expected"), [(VALUE, "y", "y < 0"), (FORMULA, "f(x)", "")])
def test_an_assume_before_the_words_is_not_read_under_the_old_definition(read, setting, name, expected):
    (step,) = read(lemma(setting[0], directives(f"assume {name} < 0") + rf"Let ${name} < 0$. \[ {setting[1]} \]"))
    assert given(step) == expected


def test_a_new_definition_beside_the_words_needs_no_note(read):
    (step,) = read(lemma(VALUE[0], "Let $y = x^4$." + directives("let y = x^4") + r"\[ y \ge 0 \]"))
    assert fate(step) == "kept"


@pytest.mark.parametrize("directive", [r"assume y \ge 1", "let y = x^2"])
def test_a_directive_that_the_next_words_contradict_is_shown(read, directive):
    assert fate(read(directives(directive) + r"Now let $y < 0$. \[ y \ge 0 \]")[0]) == "shown"


@pytest.mark.parametrize("statement", [IN_WORDS, DIRECTED])
@pytest.mark.parametrize(
    ("words", "is_kept"),
    [
        ("Let $x > 0$ --- a new number.", False),
        ("Let $x > 0$---a new number.", False),
        ("Let $x > 0$ - a new number.", False),
        ("Let $x$ -- a new number.", False),
        ("Suppose $x < 0$ as in the second case.", False),
        ("Suppose $x < 0$ as in the statement.", False),
        ("Let $x > 0$ as before.", False),
        ("Let $x$ be as in the second case.", False),
        ("Let $x$ be as in the statement of Lemma 2.", False),
        ("Let $x$ be as above, but negative.", False),
        ("Take this $x < 0$.", False),
        (r"Let $x \ge 1$ --- the same number.", True),
        (r"Let $x \ge 1$ be as above.", True),
        ("Let $x > 0$ be as in the statement of the lemma.", True),
        (r"Suppose $x \le 2$ as in the second case.", True),
        ("Consider the $x$- and $y$-axes.", True),
    ],
)
def test_only_words_that_point_back_keep_the_old_symbol(read, statement, words, is_kept):
    (step,) = read(lemma(statement, words + STEP))
    assert (fate(step) == "kept") == is_kept


@pytest.mark.parametrize(
    ("statement", "claim", "note"),
    [
        (IN_WORDS, r"x^2 \ge x", r"x\ge1"),
        ("Let $x$ be an integer.", r"x^2 \ge x", "x is an integer"),
        (r"Let $y \ge 1$ and $x \ge y$.", r"x^2 \ge x", r"y\ge1"),
        ("Let $x$ be a positive integer.", r"\sum_{i=1}^x 1 \ge 1", "x is positive"),
    ],
)
def test_a_range_from_the_prose_is_noted_whatever_words_follow(read, statement, claim, note):
    (step,) = read(lemma(statement, rf"Whatever the value of $x$, \[ {claim} \]"))
    said = [each.replace(" ", "") for each in step.notes if each.startswith("read from the text")]
    assert any(note.replace(" ", "") in each for each in said)


HELD = DIRECTED + r"\[ x > 0. \] "


@pytest.mark.parametrize("words", ["Now let $x$ and $y$ be any reals.", "Let $x$, $y$ and $z$ be real numbers."])
def test_each_symbol_of_a_list_is_taken_anew(read, words):
    assert list(map(given, read(HELD + words + STEP))) == ["x >= 1", ""]


def test_words_between_rows_take_a_symbol_anew_from_there_on(read):
    rows = rf"\begin{{align}} x &\le x^2. \\ \intertext{{So far so good. {ANEW} Then}} x &\le x^3. \end{{align}}"
    assert list(map(given, read(DIRECTED + rows + STEP))) == ["x >= 1", "", ""]
    assert set(map(given, read(DIRECTED + rows.replace(ANEW, "Let $x$ be as above.") + STEP))) == {"x >= 1"}


@pytest.mark.parametrize(
    ("condition", "kind"), [(r"x \in (0, 1)", "real"), ("x = 1/2", "real"), (r"x \in (0, 2)", "int"), ("x = 1", "int")]
)
def test_a_range_with_no_integer_in_it_makes_an_integer_real(read, condition, kind):
    step = read(f"\n% stepcheck: integer x\n{STEP} Now let ${condition}$. Then {STEP}")[-1]
    assert [each.op for each in step.sequent.variables] == [kind]


@pytest.mark.parametrize(
    ("directive", "text", "is_shown"),
    [
        ("let x = a + b", r"Next, \[ x \ge a, \] where $x = a - b$.", True),
        ("let x = a + b", r"With $x = a - b$ we get \[ x \ge a. \]", True),
        ("let x = a + b", r"Next, \[ x \ge a, \] where $x = a + b$.", False),
        ("real x", r"Now let $x \in \mathbb{C}$." + STEP, True),
        ("real x", r"Now let $x, y \in \mathbb{R}^{n \times n}$." + STEP, True),
        ("real x", r"Now let $x \in \mathbb{R}$." + STEP, False),
    ],
)
def test_a_directive_is_shown_where_a_formula_gives_its_symbol_another_meaning(read, directive, text, is_shown):
    step = read(f"\n% stepcheck: {directive}\n\\[ x^2 \\ge 0. \\] {text}")[-1]
    assert any(note.startswith("assumes the directives on x") for note in step.notes) == is_shown
