"""A green run means that the lemma is true as printed, and a counterexample that it is false as printed."""

import pytest

from checker.proof.source import InputError

SQUARE = r"\[ x^2 \ge x. \] "
FROM_ONE = r"LEMMA \label{a} <<assume x \ge 1>> "
PARALLELOGRAM = r"\[ \|u+v\|^2 + \|u-v\|^2 = 2\|u\|^2 + 2\|v\|^2. \] END"
MEAN_OF_PRODUCT = r"\[ \mathbb{E}[\hat\theta X] = \hat\theta\,\mathbb{E}[X]. \] END"
CITED = r"LEMMA \label{a} <<function f>> <<assume x \ge 0>> <<cite a book>> \[ f(x) \le x. \] END"
TWO_LEMMAS = FROM_ONE + SQUARE + r"END LEMMA \label{b} <<assume x \le 0>> \[ x^3 \le 0. \] END "

FALSE = {
    "the statement is inline": r"LEMMA <<assume t \ge 0>> Then $2t \le t$. PROOF \[ t \le 2t \] QED",
    "a membership": r"LEMMA <<assume t \ge 0>> Then $t^2 \in [0, 1]$. END",
    "a claim between rows": r"LEMMA <<assume t > 0>> \begin{align} t &< 2t \intertext{so $t < 1$, and} t &< 3t"
    r"\end{align} END",
    "a claim after the display": r"LEMMA <<assume t > 0>> Then \[ t < 2t, \] and so $2t < 1$. END",
    "a claim in a table": r"LEMMA <<assume t > 0>> \[ t < 2t \] \begin{tabular}{c} $3t \le t$ \end{tabular} END",
    "a chain that turns": r"LEMMA <<assume t > 0>> Then $3t \le 2t$. PROOF \[ 3t \ge t \le 2t \] QED",
    "only the proof has a directive": r"LEMMA Then \[ t^2 \ge t. \] PROOF <<assume t \ge 1>> \[ t^2 \ge t \] QED",
    "the conclusion is given": r"LEMMA <<real t>> Then <<given>> \[ t^2 \ge t. \] END",
    "the conclusion is assumed": r"LEMMA <<assume t^2 \ge t>> Then \[ t^2 \ge t. \] END",
    "a stale directive": FROM_ONE + "Let $x > 0$. Then" + SQUARE + "END",
    "a stale definition": r"LEMMA <<assume L > 0>> <<let h = 1/L>> With $h = 2/L$ we have \[ hL \le 1. \] END",
    "ranges that meet": r"<<assume t \ge 1>> LEMMA <<assume t \le 1>> Then \[ t^2 = t. \] END",
    "a hypothesis of the first part only": r"LEMMA <<real x>> If $x \ge 1$, then $x > 0$. Always," + SQUARE + "END",
    "a sign in words": FROM_ONE + "Let $x$ be a positive number. Then" + SQUARE + "END",
    "any real in words": "LEMMA <<integer x>> For every real $x$," + SQUARE + "END",
    "any function in words": r"LEMMA <<real x>> <<let f(t) = t^2>> Let $f$ be any function. Then $f(x) \ge 0$. END",
    "a map that differs": r"LEMMA <<real x>> <<let f(t) = t^2>> Let $f : t \mapsto t^3$. Then $f(x) \ge 0$. END",
    "alternatives that are given": r"LEMMA <<real x>> Let $x \ge 1$ or $x > 0$. <!given> Then" + SQUARE + "END",
    "an exception that is given": r"LEMMA <<real x>> Unless $x \ge 1$, <!given> we have" + SQUARE + "END",
    "a given for an earlier part": r"LEMMA <<real x>> If $x \ge 1$, <!given> then $x > 0$. We have" + SQUARE + "END",
    "a footnote": r"LEMMA <<assume x > 0>> Then\footnote{Others take $x \ge 1$.}" + SQUARE + "END",
    "the next case": r"LEMMA <<assume x > 0>> All is well. PROOF <<assume x \ge 1>>"
    + SQUARE
    + f"Otherwise {SQUARE} QED",
    "a denial": FROM_ONE + "It is not true that" + SQUARE + "END",
    "a converse": FROM_ONE + r"We have $x^2 \ge x$ if and only if $x \ge 1$. END",
    "a proof in an appendix": FROM_ONE + rf"{SQUARE} END \section{{Proof of Lemma~\ref{{a}}}} We have $x^2 \le x$.",
    "a proof of the earlier lemma": TWO_LEMMAS + r"\begin{proof} <<proves a>> \[ x \le 0. \] QED",
    "a proof of something": FROM_ONE + rf"{SQUARE} END \section{{More}} \begin{{proof}} \[ x < 0 \] QED",
    "a call or a product": r"LEMMA <<assume L > 0>> <<real u, w>> Then \[ L(u) + L(w) = L(u + w). \] END",
    "an arbitrary norm": r"LEMMA <<vector u, v>> Let $\|\cdot\|$ be a norm. Then" + PARALLELOGRAM,
    "another norm": "LEMMA <<vector u, v>> <<norm 2>> Then" + PARALLELOGRAM.replace("|^2", "|_1^2"),
    "logarithms to base 2": r"Logarithms are to base $2$. LEMMA <<assume x > 0>> \[ \log x \le x - 1 \] END",
    "two logarithms": r"LEMMA <<assume x > 0>> \[ \log x \le \ln x \] END",
    "an estimate": r"LEMMA <<random X>> <<real \hat\theta>>" + MEAN_OF_PRODUCT,
    "a partial expectation": r"LEMMA <<random X>> <<expectation S>> \[ \mathbb{E}_S[X] = \mathbb{E}_T[X]. \] END",
    "complex numbers": r"LEMMA <<real a>> Let $z$ be complex. Then \[ z^2 + a^2 \ge 0. \] END",
    "matrices": r"LEMMA <<real c>> Let $A$ and $B$ be matrices. Then \[ cAB = cBA. \] END",
    "a premise of a used lemma": CITED + r"LEMMA <<function f>> <<real y>> <<use a with x = y>> \[ f(y) \le y. \] END",
    "a citation that is only mentioned": CITED
    + r"LEMMA <<function f>> <<assume x \ge 0>> By \ref{a}, $f(x) \le x$. END",
    "a random function is no factor": r"LEMMA <<function Y>> <<random Y>> <<real a, b>> \[ Y(a+b) = aY + bY. \] END",
    "a parameter keeps its terms": r"LEMMA <<real a, b>> <<let h(t) = 2t>> \[ h(a + b) = 2a + b. \] END",
    "a range captures no index": r"LEMMA <<integer n>> <<assume n \ge 2>>"
    r"<<assume \sum_{i=1}^n a_i \ge n a_i - 1 for i = 1, \dots, n>> \[ a_1 = a_2. \] END",
    "a sequence of integers": r"LEMMA \label{a} <<integer n, y_i>> \[ \sum_{i=1}^n y_i^2 \ge \sum_{i=1}^n y_i. \] END"
    r"LEMMA <<integer n>> <<real y_i>> <<use a>> \[ \sum_{i=1}^n y_i^2 \ge \sum_{i=1}^n y_i. \] END",
    "an integer argument": r"LEMMA \label{a} <<integer n>> \[ n^2 \ge n. \] END LEMMA <<real x>> <<use a with n = x>>"
    + SQUARE
    + "END",
}
TRUE = {
    "hypotheses that are given": "LEMMA <<real x>>\n" + r"Let $x \ge 1$. <!given> Then" + SQUARE + "END",
    "hypotheses that are repeated": FROM_ONE + r"For $x \ge 1$ we have $x^2 \ge x$. END",
    "a sign in words": r"LEMMA <<integer n>> <<assume n \ge 1>> For each positive integer $n$, $2n > n$. END",
    "a bound variable": r"LEMMA <<function f>> <<real x>> <<assume f(x) > 0 for x>> For all real $x$, $2f(x) > 0$. END",
    "a sign and a bound": FROM_ONE + r"Let $x$ be positive, with $x \ge 1$. Then" + SQUARE + "END",
    "a given for all parts": r"LEMMA <<real x>> If $x \ge 1$, <!given> then $x > 0$. Also $x^3 \ge x$. END",
    "an earlier step": r"LEMMA <<function f>> <<real x>> Then \[ f(x) \le 2. \] PROOF <<cite>> \[ f(x) \le 1. \] QED",
    "a used lemma": CITED + r"LEMMA <<function f>> <<real y>> <<use a with x = y^2>> \[ f(y^2) \le y^2 + 1. \] END",
    "a proof that names its lemma": TWO_LEMMAS + r"\begin{proof} <<proves a>> \[ x \cdot x \ge x. \] QED",
    "a doubt that is overruled": FROM_ONE + "It is never false that <<claim>>" + SQUARE + "END",
    "the Euclidean norm": r"LEMMA <<vector u, v>> <<norm 2>> Let $\|\cdot\|$ be the usual norm. Then" + PARALLELOGRAM,
    "a constant estimate": r"LEMMA <<random X>> <<constant \hat\theta>>" + MEAN_OF_PRODUCT,
    "a constant supremum": r"LEMMA <<random X>> <<constant \sup_h L(h)>>"
    r"\[ \mathbb{E}[X + \sup_h L(h)] = \mathbb{E}[X] + \sup_h L(h) \] END",
    "the whole expectation": r"LEMMA <<random X>> <<expectation S>> \[ \mathbb{E}_S[X]^2 \le \mathbb{E}_S[X^2]. \] END",
    "a random function": r"LEMMA <<function Y>> <<random Y>> <<real a, b>> \[ Y(a+b) = Y(b+a). \] END",
    "a parameter keeps its terms": r"LEMMA <<real a, b>> <<let h(t) = 2t>> \[ h(a + b) = 2a + 2b. \] END",
    "a sum with a parameter": r"LEMMA <<integer n>> <<real a_i>> <<let S(k) = \sum_{i=1}^k a_i>> <<assume n \ge 1>>"
    r"\[ S(n+1) = S(n) + a_{n+1}. \] END",
    "a range captures no index": r"LEMMA <<integer n>> <<assume n \ge 2>>"
    r"<<assume \sum_{i=1}^n a_i \ge a_i for i = 1, \dots, n>> \[ \sum_{i=1}^n a_i \ge a_2. \] END",
    "a sequence of integers": r"LEMMA <<integer y_i>> \[ y_1^2 \ge y_1. \] END",
}


@pytest.mark.parametrize("kind", FALSE)
def test_a_lemma_that_is_false_as_printed_fails(check, kind):
    assert check(FALSE[kind]).exit == 1


@pytest.mark.parametrize("kind", TRUE)
def test_a_lemma_that_is_true_and_declared_is_proved(check, kind):
    assert {each.status for each in check(TRUE[kind]).lemmas} <= {"proved", "proved_given_citations"}


@pytest.mark.parametrize(
    "statement", ["All is well.", "<<skip>>" + SQUARE, "Then" + SQUARE + "Moreover, this bound is sharp."]
)
def test_a_statement_in_words_or_skipped_is_unchecked_and_passes(check, statement):
    run = check(FROM_ONE + statement + r"PROOF \[ x^2 = x \cdot x \ge x. \] QED")
    assert (run.exit, run.lemmas[0].status) == (0, "statement_unchecked")


@pytest.mark.parametrize(
    ("directives", "words", "claim"),
    [
        (r"assume x \ge 1", "Now let $x$ be any real.", r"x^2 \ge x"),
        (r"assume x \ge 1", "Let $x > 0$.", r"x^2 \ge x"),
        (r"assume x \ge 1", "We drop the assumption on $x$.", r"x^2 \ge x"),
        (r"assume x \ge 1", "Let $x$ and $y$ be real numbers.", r"x^2 \ge x"),
        ("integer x", "Now let $x$ be any real.", r"x^2 \ge x"),
        (r"assume a_i \ge 0 for i", r"Let $a_1, \dots, a_n$ be any reals.", r"a_2 \ge 0"),
        ("real x>> <<let f(t) = t^2", "Let $f$ be any function.", r"f(x) \ge 0"),
        (r"vector v>> <<assume \|v\| \le 1", "Let $v$ be any vector.", r"\|v\|^2 \le 1"),
        (
            "random X, Y>> <<independent X, Y",
            "Let $X$ and $Y$ be any random variables.",
            r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]",
        ),
    ],
)
def test_a_directive_proves_nothing_of_a_symbol_that_the_text_takes_anew(check, directives, words, claim):
    def code(said):
        return check(rf"LEMMA <<{directives}>> PROOF {said} \[ {claim} \] QED").exit

    assert (code(""), code(words)) == (0, 1)


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x^2 \ge x \quad (x \ge 1) \]",
        r"\[ x^2 \ge x \quad \text{since } x \ge 1 \]",
        r"\[ x^2 \ge x \quad \text{on $[1, 2]$} \]",
        r"\[ x^2 \ge x \quad \text{for large $x$} \]",
        r"\[ x \overset{x \ge 1}{\le} x^2 \]",
        r"\[ x \overset{?}{\le} x^2 \]",
        r"\[ x \overset{\text{w.h.p.}}{\le} x^2 \]",
        r"\[ \underbrace{x}_{\ge 1} \cdot x \ge x \]",
        r"\[ \underbrace{x}_{\text{positive}} + 1 \ge 1 \]",
        r"If $x \ge 1$, then" + SQUARE,
        r"Recall that $x \ge 1$. Hence" + SQUARE,
        "If $x$ is an integer, then" + SQUARE,
        "On $[1, 2]$ we have" + SQUARE,
        "Suppose that" + SQUARE,
        "Choose $x$ such that" + SQUARE,
        "Suppose for contradiction that" + SQUARE,
        "Without loss of generality" + SQUARE,
        r"Throughout this section $x \ge 1$. LEMMA Then" + SQUARE + "END",
        SQUARE + r"That is all. Here we used $x \ge 1$.",
        SQUARE + r"\footnote{Since $x \ge 1$.}",
        SQUARE + r"This follows from \[ x \ge 1. \]",
        r"\[ x^2 \ge x, \] since $x$ is at least one.",
        r"There is a constant $c$ such that <<real c>> \[ x^2 \le c x^2. \]",
        r"<<vector u>> <<assume \|u\|_1 = 1>> \[ \|2u\|_1 = 2 \]",
        r"\[ \sqrt[3]{x^3} = x \]",
        r"<<integer n, i>> <<real a>> <<assume a_i \ge 0>> \[ \sum_{i=1}^n a_i \ge 0 \]",
        r"<<integer n>> <<assume \eta > 0>> \[ \sum_{t=1}^n \eta_t \ge 0 \]",
        r"<<random X>> <<real \sup_h L(h)>> \[ \mathbb{E}[X + \sup_h L(h)] = \mathbb{E}[X] + \sup_h L(h) \]",
    ],
)
def test_what_the_text_may_justify_is_neither_refuted_nor_passed(check, text):
    run = check("<<real x>>" + text)
    assert run.exit == 1 and not run.counts["refuted"] + run.counts["undefined"]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE,
        r"Since $(x - 1)^2 \ge 0$," + SQUARE,
        r"\[ x^2 \ge x \quad \text{(dropping the small term)} \]",
        r"\[ x^2 \ge x \quad \text{since } x > 0 \]",
        r"\[ \underbrace{x^2}_{\text{bias}} \ge x \]",
        "For positive $x$," + SQUARE,
        SQUARE + r"Here we used $y \ge 1$.",
        "For large $x$, <<claim>>" + SQUARE,
    ],
)
def test_words_that_excuse_nothing_leave_a_counterexample(check, text):
    assert check("<<real x>>" + text).counts["refuted"]


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{i=1}^n a_i + c + b_i = \sum_{i=1}^n (a_i + b_i) + nc",
        r"\prod_{i=1}^n a_i c = c^n \prod_{i=1}^n a_i",
        r"\mathbb{E}_x[X] = \mathbb{E}_y[X]",
        r"\mathbb{E}[X \mid Y] = \mathbb{E}[X]",
        r"\mathbb{E} XY = \mathbb{E}[XY]",
        r"\|A + B\|_2^2 + \|A - B\|_2^2 = 2\|A\|_2^2 + 2\|B\|_2^2",
        r"\langle x, y\rangle_H = \langle x, y\rangle",
        r"x^\top A y = y^\top A x",
        r"x y^\top = y x^\top",
    ],
)
def test_what_may_mean_something_else_is_not_followed(check, claim):
    assert list(check(rf"\[ {claim} \]").counts) in (["unsupported"], ["unknown"])


def test_the_name_of_a_letter_does_not_make_a_maximum_run_over_integers(check):
    claim = r"\[ \max_{0 \le k \le 1} k(1 - k) = 0 \]"
    ((_, guessed),) = check(claim).results()
    assert [each.text for each in guessed.premises] == ["k is an integer"]
    assert not check(f"<<real k>> {claim}").counts["proved"]
    assert check(f"<<integer k>> {claim}").counts["proved"]


@pytest.mark.parametrize(
    ("proof", "message"),
    [("<<proves c>>", "no earlier statement"), ("$a$, $b$, $c$, $d$, $e$ <<proves a>>", "after the start of a proof")],
)
def test_a_proves_that_has_no_effect_is_an_error(check, proof, message):
    with pytest.raises(InputError, match=message):
        check(TWO_LEMMAS + rf"\begin{{proof}} {proof} \[ x \le 0. \] QED")


def test_that_an_expectation_is_finite_is_never_proved_from_the_convention(faults, stepcheck):
    assert [*faults(r"LEMMA <<random X>> Then \[ \mathbb{E}[e^{2X}] < \infty. \] END").values()] == ["unread"]
    assert stepcheck("check", "E[exp(2*X)] < oo", "--random", "X").code == 2
