"""Constants that are said to exist, and orders of growth."""

import pytest

THERE_IS = r"There is a constant $C$ such that "
ONE = r"LEMMA <<exists C>> <<assume x \ge 1>> " + THERE_IS
TWO = r"LEMMA <<assume x \ge 1, a > 0>> <<exists C for a>> " + THERE_IS


@pytest.mark.parametrize(
    "text",
    [
        ONE + r"\[ 3x + 5 \le Cx. \] END",
        ONE + r"\[ 3x + 5 \le Cx. \] PROOF \[ 3x + 5 \le 8x \le Cx. \] QED",
        ONE + r"\[ 3x + 5 \le Cx. \] PROOF <<let C = 8>> Take $C = 8$. Then \[ 3x + 5 \le Cx. \] QED",
        ONE + r"\[ 3x \le Cx^2. \] PROOF <<case x \le 2>> $3x \le 6$. <<otherwise>> $3x \le 2x^2$. QED",
        TWO + r"\[ ax + 5 \le Cx. \] END",
        r"LEMMA <<exists C>> <<assume x \ge C>>" + THERE_IS + r"for all $x \ge C$, \[ x^2 \ge 10x. \] END",
        r"LEMMA <<large n>> We have \[ 3n + 5 = \Theta(n). \] END",
        r"LEMMA <<large n>> For large $n$, \[ n^2 \ge 10n. \] END",
        r"LEMMA <<large n>> As $n \to \infty$, \[ n = o(n^2). \] END",
        r"LEMMA <<large n>> <<fixed d>> <<assume d > 0>> We have \[ dn = O(n). \] END",
        r"LEMMA <<small x>> We have \[ e^x = 1 + x + O(x^2). \] END",
        r"LEMMA <<uniform>> <<assume n \ge 1>> We have \[ 3n + 5 = O(n). \] END",
        r"LEMMA <<large n>> Then \[ (n+1)^2 = O(n^2). \] PROOF \[ (n+1)^2 \le 4n^2 = O(n^2). \] QED",
    ],
)
def test_a_true_lemma_is_proved(check, text):
    assert [each.status for each in check(text).lemmas] == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        ONE + r"\[ x^2 \le Cx. \] END",
        ONE + r"\[ 3x \le Cx \] and \[ Cx \le 2x. \] END",
        ONE + r"\[ x^2 \le Cx. \] PROOF <<let C = x>> \[ x^2 \le Cx \] QED",
        ONE + r"\[ x^2 \le Cx. \] PROOF <<assume C = x>> \[ x^2 \le Cx \] QED",
        ONE.replace(r"x \ge 1", r"x \ge 1, C \ge x") + r"\[ x^2 \le Cx. \] END",
        TWO.replace(" for a", "") + r"\[ ax \le Cx. \] END",
        TWO + r"\[ ax^2 \le Cx. \] END",
        r"LEMMA <<exists C>> <<assume x > 0>> For every $C$ we have \[ 3x \le Cx. \] END",
        r"LEMMA \label{a} <<exists C>> <<assume x \ge 1>> \[ 3x \le Cx. \] END"
        r"LEMMA <<assume x \ge 1, C > 0>> <<use a>> \[ 3x \le Cx. \] END",
        r"LEMMA \label{a} <<assume x \ge 1, a > 0>> <<exists C for a>> \[ ax \le Cx. \] END"
        r"LEMMA <<assume x \ge 1>> <<exists D>> <<use a with a = x>> \[ x^2 \le Dx. \] END",
        r"LEMMA <<large n>> We have \[ n^3 = O(n^2). \] END",
        r"LEMMA <<large n>> For large $n$, \[ n^2 \le 10n. \] END",
        r"LEMMA <<large n>> <<assume d > 0>> We have \[ dn = O(n). \] END",
        r"LEMMA <<small x>> We have \[ e^x = 1 + O(x^2). \] END",
        r"LEMMA <<uniform>> <<assume n > 0>> We have \[ 3n + 5 = O(n). \] END",
        r"LEMMA <<large n>> <<assume n > 0>> For all $n > 0$ we have \[ n^2 \ge 10n. \] END",
        r"LEMMA <<assume n > 0>> We have \[ n^2 \ge 10n. \] PROOF <<large n>> \[ n^2 \ge 10n. \] QED",
    ],
)
def test_a_constant_depends_only_on_what_it_may(check, text):
    assert check(text).exit == 1


@pytest.mark.parametrize("bound", [r"n^2 \le 100", r"n \le m, m \le 100", r"e^n \le n^4, n > 0"])
def test_a_threshold_that_no_point_reaches_proves_nothing(check, bound):
    run = check(rf"LEMMA <<large n>> <<assume {bound}>> For large $n$ we have \[ n^2 \le 0. \] END")
    assert run.exit and "proved" not in run.counts


@pytest.mark.parametrize(("bound", "code"), [("3x + 1", 0), ("x^2", 1)])
def test_a_constant_may_come_from_a_cited_step(check, bound, code):
    assert (
        check("<<function T>>" + ONE + rf"\[ T(x) \le Cx. \] PROOF <<cite>> \[ T(x) \le {bound}. \] QED").exit == code
    )


def test_no_constant_is_ruled_out_against_a_printed_hypothesis(check):
    run = check(r"LEMMA <<exists C>> <<assume x > 0>> Let $x \le 1$. " + THERE_IS + r"\[ x^2 \le Cx. \] END")
    assert run.exit == 1 and "refuted" not in run.counts
