"""Cases, inductions and contradictions: each true lemma has near misses that must fail."""

import pytest

from checker.proof.source import InputError

ABSOLUTE = r"LEMMA <<real x>> We have \[ |x| \ge x. \] PROOF "
RECIPROCAL = r"LEMMA <<assume x > 0>> We have \[ x + \frac1x \ge 2. \] PROOF <<contradiction>> "
FORWARD = r"<<step n + 1>> Suppose $a_n = 2n$. Then \[ a_{n+1} = a_n + 2 = 2n + 2. \] "


def sequence(proof, ranges=r"n \ge 0, a_0 = 0", start=0, sort="integer"):
    recursion = rf"<<assume a_{{k+1}} = a_k + 2 for k \ge {start}>>"
    return rf"LEMMA <<{sort} n>> <<assume {ranges}>> {recursion} We have \[ a_n = 2n. \] PROOF {proof} QED"


@pytest.mark.parametrize(
    "text",
    [
        ABSOLUTE + r"<<case x \ge 0>> If $x \ge 0$, then $|x| = x$. <<otherwise>> Otherwise $|x| = -x > x$. QED",
        ABSOLUTE + r"<<case x \ge 0>> Here $|x| = x$. <<case x < 0>> Here $|x| = -x > x$. QED",
        ABSOLUTE + "\n" + r"If $x \ge 0$, then $|x| = x$. <!case x \ge 0> Otherwise $|x| = -x > x$. <!otherwise> QED",
        ABSOLUTE + r"\begin{itemize} \item <<case x \ge 0>> $|x| = x$. \item <<otherwise>> $x < 0$. \end{itemize} QED",
        r"LEMMA <<real x, y>> We have \[ |x| + |y| \ge x + y. \] PROOF <<case x \ge 0>> \begin{itemize}"
        r"\item <<case y \ge 0>> $|y| = y$. \item <<otherwise>> $|y| > y$. \end{itemize} <<otherwise>> $|x| > x$. QED",
        r"LEMMA <<integer n>> <<assume n \ge 1>> Then \[ 2^n \ge 2n. \] PROOF <<case n = 1>> $2^n = 2$."
        r"<<otherwise>> $n \ge 2$. QED",
        sequence(r"<<induction n \ge 0>> For $n = 0$ we have $a_0 = 0$." + FORWARD),
        sequence(r"<<induction n \ge 0>> <<step n>> Suppose $a_{n-1} = 2(n-1)$. Then \[ a_n = a_{n-1} + 2 = 2n. \]"),
        sequence(r"<<induction n \ge 0>> <<step n>> Both parts are clear."),
        sequence(rf"<<induction n \ge 0>> \begin{{itemize}} \item $a_0 = 0$. \item {FORWARD} \end{{itemize}}"),
        RECIPROCAL + r"Suppose that $x + 1/x < 2$. Then \[ (x-1)^2 < 0, \] which is absurd. QED",
        RECIPROCAL + r"Suppose not. Then \[ 0 \le (x-1)^2 < 0, \] so $0 < 0$. QED",
    ],
)
def test_a_true_lemma_is_proved(check, text):
    assert [each.status for each in check(text).lemmas] == ["proved"]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (ABSOLUTE + r"<<case x > 0>> $|x| = x$. <<case x < 0>> $|x| = -x$. QED", "the cases cover everything"),
        (ABSOLUTE + r"<<case x \ge 0>> $|x| = x$. <<otherwise>> $x \ge 0$. QED", r"x \ge 0"),
        (ABSOLUTE + r"<<case x \ge 0>> $|x| \ge 0$. <<otherwise>> $x < 0$. <<end>> So $|x| = -x$. QED", "|x| = -x"),
        (
            r"LEMMA <<assume x > 0>> Then \[ x^2 \ge x. \] PROOF <<case x \ge 1>> $x^2 \ge x$. <<otherwise>> Easy. QED",
            "case 2 of 2",
        ),
        (sequence(r"<<induction n \ge 0>>" + FORWARD, r"n \ge 0, a_0 = 1"), "base of the induction"),
        (sequence(r"<<induction n \ge 1>>" + FORWARD, r"n \ge 0, a_1 = 2", 1), "the induction covers the range"),
        (sequence(r"<<induction n \ge 0>> <<step n + 1>> Clear.", start=1), "the induction step"),
        (sequence(r"<<induction n \ge 0>> <<step n + 1>> Clear.", sort="real"), "base of the induction"),
        (sequence(r"<<induction n \ge 0>> <<step n>> Clear.", r"n \ge 0, n \ne 1, a_0 = 0", 1), "assumption n - 1 !="),
        (
            sequence(rf"<<induction n \ge 0>> \begin{{itemize}} \item {FORWARD} \end{{itemize}} So $a_n = 0$."),
            "a_n = 0",
        ),
        (
            r"LEMMA <<integer n>> <<assume n \ge 1>> Then \[ n^2 \le n. \] PROOF <<induction n \ge 1>> <<step n + 1>>"
            r"\[ n^2 \le n \] QED",
            "the induction step",
        ),
        (RECIPROCAL.replace("2", "3") + r"Suppose not. Then \[ x^2 + 1 < 3x, \] which is absurd. QED", "step 1 of 1"),
        (RECIPROCAL + r"Suppose not. Then \[ (x-1)^2 < 0. \] <<end>> Hence $x < 0$. QED", "x < 0"),
        (
            RECIPROCAL + r"\begin{equation}\label{no} (x-1)^2 < 0. \end{equation} QED"
            r"LEMMA <<assume x > 0>> By \eqref{no}, we have $x^2 < 0$. END",
            "x^2 < 0",
        ),
        (r"LEMMA <<real x>> Then \[ \sqrt{x} \ge 0. \] PROOF <<contradiction>> \[ \sqrt{x} < 0. \] QED", "step 1 of 1"),
    ],
)
def test_a_near_miss_fails_at_its_gap(faults, text, step):
    assert any(each.startswith(step) for each in faults(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"LEMMA <<random X>> Then \[ X^2 \ge 0. \] PROOF <<case X \ge 0>> A. <<otherwise>> B. QED", "is random"),
        (r"LEMMA <<random X>> Then \[ X \ge 0. \] PROOF <<contradiction>> A. QED", "is random"),
        (ABSOLUTE + "<<otherwise>> A. QED", "comes after all the cases"),
        (r"LEMMA <<case x > 0>> \[ x > 0 \] END", "belongs in a proof"),
        (sequence(r"<<induction n \ge 0>> Clear."), "before the step"),
        (sequence(r"<<induction n \ge 0>> <<step n + 2>> Clear."), "its step must be"),
        (sequence(r"<<induction n \ge n - 1>> <<step n>> Clear."), "cannot depend on n"),
        (r"LEMMA <<integer n>> All is well. PROOF <<induction n \ge 0>> <<step n>> $n > 0$ QED", "in symbols"),
    ],
)
def test_a_block_that_makes_no_sense_is_an_error(check, text, message):
    with pytest.raises(InputError, match=message):
        check(text)
