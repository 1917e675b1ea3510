"""Sums, expectations and vectors: what they are read as, and when they must stay opaque."""

import pytest

from checker.display.latex import to_latex
from checker.proof.source import InputError
from checker.terms import is_structured, show


def written(*lines):
    """Directives and text, then a display."""
    *before, claim = lines
    directives = "".join(f"% stepcheck: {line}\n" if line[0].islower() else line + "\n" for line in before)
    return "\\def\\E{\\mathbb{E}}\n" + directives + f"\\[ {claim} \\]"


@pytest.fixture
def step(read):
    return lambda *lines: read(written(*lines))[-1]


def given(step):
    return [show(each) for each in step.sequent.hypotheses]


DECLARED = [
    (
        ["integer n", "real a"],
        r"\sum_{i=1}^n a_i = \sum_{j \in [n]} a_j",
        "Sum(a(i), (i, 1, n)) == Sum(a(j), (j, 1, n))",
    ),
    (["integer n", "real a_i"], r"\prod_{0 \le k < n} a_{k+1} = a_1", "Product(a(k + 1), (k, 0, n - 1)) == a(1)"),
    (["integer n", "real x"], r"\max_{1 \le i \le n} x^{(i)} \ge x^{(n)}", "Maximum(x(i), (i, 1, n)) >= x(n)"),
    (["integer n", "real a", r"let S(k) = \sum_{j=1}^k a_j"], "S(n+1) = 0", "Sum(a(j), (j, 1, n + 1)) == 0"),
    (["integer n", "real a", "let r = 2a_i"], r"\sum_{i=1}^n r = 0", "Sum(2*a(i), (i, 1, n)) == 0"),
    (["integer n", "let i = 5"], r"\sum_{i=1}^n i = i", "Sum(i, (i, 1, n)) == 5"),
    (["random X", "assume t > 0"], r"P(X \ge t) \le E[X]/t", "P[X >= t] <= E[X]/t"),
    (["random X, Y"], r"\E(X - 1)^2 = \E(X)\E(Y)", "E[(X - 1)**2] == E[X]*E[Y]"),
    (["random X, Y"], r"\mathrm{Cov}(X, Y) \le \operatorname{Var}[X]", "Cov(X, Y) <= Var(X)"),
    (["random X", "real p"], r"\|X + 1\|_p \le \|X\|_{L^2}", "Lp(X + 1, p) <= Lp(X, 2)"),
    (["random X"], r"\E[\mathbb{1}\{X > 1\}] = \Pr[X > 1, X < 2]", "E[Ind(X > 1)] == P[X > 1 and X < 2]"),
    (["random A, B"], r"\Pr[A \cup B^c] \le 1", "P[A > 0 or not (B > 0)] <= 1"),
    (["random X", "integer n"], r"\Pr[\exists i \in [n]: X_i > 0] = 0", "P[exists(X(i) > 0, (i, 1, n))] == 0"),
    (["vector u, v"], r"2u^\top v \le \|u - v/2\| + u \cdot v", "2*inner(u, v) <= norm(u - v/2) + inner(u, v)"),
    ([r"vector u, \nabla f", "function f"], r"f(2u) \ge \nabla f(u)^T u", "f_2_u >= inner(grad_f_u, u)"),
]


@pytest.mark.parametrize(("directives", "claim", "means"), DECLARED)
def test_a_declared_step_is_read_to_the_bottom(step, directives, claim, means):
    made = step(*directives, claim)
    assert (show(made.sequent.goal), made.unstated) == (means, ())
    printed = to_latex(made.sequent.goal, made.notation)
    if r"\neg" not in printed and "let i = 5" not in directives:
        assert step(*directives, printed).sequent.goal is made.sequent.goal


@pytest.mark.parametrize(
    ("directive", "means"),
    [
        (r"assume a_i \ge 0 for i = 1, \dots, n", "forall(a(i_2) >= 0, (i_2, 1, n))"),
        (r"assume \forall t \in \{0, 1, \ldots, n\}: a_t \ge 0", "forall(a(t) >= 0, (t, 0, n))"),
        (r"assume a_t \ge 0 \text{ for all } 1 \le t < n", "forall(a(t) >= 0, (t, 1, n - 1))"),
        (r"assume a_k \ge 0 for each k \ge 1", "forall(k < 1 or a(k) >= 0, (k, int))"),
        (r"assume x^2 \ge a_1 for all x > 0", "forall(x <= 0 or x**2 >= a(1), (x, real))"),
        (r"assume x^2 \ge a_1 for all 0 \le x \le 1", "forall(0 > x or x > 1 or x**2 >= a(1), (x, real))"),
    ],
)
def test_an_assumption_over_a_range(step, directive, means):
    made = step("integer n", "real a", directive, r"\sum_{i=1}^n a_i \ge 0")
    assert (given(made)[-1], made.unstated) == (means, ())


def test_independence(step):
    made = step("random X, Y", "integer n", r"independent X_1, \dots, X_n", "independent X_1, Y", r"\E[X_1 Y] = 0")
    assert given(made) == ["independent(X(i), (i, 1, n))", "independent(X(1), Y)"]


@pytest.mark.parametrize(
    "directive",
    [
        r"assume a_i > 0 for i \in \mathbb{Q}",
        r"assume a_i > 0 for i = 1, 3, \dots, n",
        "independent X",
        r"independent X_1, \dots, Y_n",
    ],
)
def test_a_range_that_cannot_be_read_is_an_error(step, directive):
    with pytest.raises(InputError):
        step(directive, "1 = 1")


def test_declarations_may_follow_the_assumptions_that_need_them(step):
    made = step(r"assume y = x - \eta g, \|g\| \le 1", "vector x, y, g", r"\|y - x\| \le \eta")
    assert (given(made), made.unstated) == (["y == x - eta*g", "norm(g) <= 1"], ())


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        (r"\sum_{i=1}^n i = n(n+1)/2", "n is an integer"),
        (r"\E[cX] = c\E[X]", "X is random"),
        (r"\|x - y\|^2 = \|x\|^2 - 2\langle x, y\rangle + \|y\|^2", "is the Euclidean norm"),
    ],
)
def test_what_is_assumed_of_undeclared_text_is_a_premise(step, claim, note):
    made = step(claim)
    assert is_structured(made.sequent)
    assert any(note in each.text for each in made.premises)


@pytest.mark.parametrize("term", ["O(1)", r"\sup_h g(h, z_i)", "b_{2i}", r"b_\text{i}", "b_{k_1}", r"\|b_i\|_1"])
def test_an_opaque_summand_depends_on_the_index(step, term):
    made = step("integer n", "let k_1 = i", rf"\sum_{{i=1}}^n ({term} + a_i) = \sum_{{i=1}}^n a_i")
    body, index, *_ = made.sequent.goal.args[0].args
    assert index in body.args[0].variables and made.premises


def test_an_opaque_summand_tells_its_index_from_a_free_letter(step):
    made = step(r"\sum_{i=1}^n (a_i + \sup_h g(z_i, z_j)) = \sum_{j=1}^n (a_j + \sup_h g(z_i, z_j))")
    left, right = (side.args[0].args[1] for side in made.sequent.goal.args)
    assert [each.name.partition("@")[0] for each in left.args[:2]] == ["i", "j"]
    assert left.args[0] is made.sequent.goal.args[0].args[1] is not right.args[0]


def result(*lines):
    *directives, claim = lines
    marks = "".join(f"% stepcheck: {each}\n" for each in directives)
    return f"\\begin{{lemma}}\\label{{lem}}\n{marks}\\[ {claim} \\]\\end{{lemma}}"


SCALING = result("random X", "real c", r"assume X \ge 0", r"\E[cX] = c\E[X]")
SUM = result("integer n", "real a, c", r"\sum_{i=1}^n c a_i \le a_1")


def test_use_reaches_into_structures(read):
    premise, last = read(written(SCALING, "random Y", "real b", "use lem with X = Y^2, c = 2b", r"\E[Y] = 0"))[1:]
    assert (show(premise.sequent.goal), given(last)) == ("Y**2 >= 0", ["E[2*b*Y**2] == 2*b*E[Y**2]"])


@pytest.mark.parametrize(
    "lines",
    [
        [SCALING, "random X, c", "use lem"],
        [SCALING, "random X, Y", "use lem with c = Y"],
        [SUM, "integer n", "use lem with a_1 = 0"],
        [result("vector u", r"\|u\| \ge 0"), "vector u", r"use lem with \|u\| = -1"],
        [result("real u", "u = u"), "vector u", "use lem"],
    ],
)
def test_a_result_is_not_used_for_another_kind_of_thing(step, lines):
    with pytest.raises(InputError, match=r"cannot use|not random in"):
        step(*lines, "0 = 1")


def test_a_premise_about_all_reals_is_not_given_by_one_about_all_integers(read):
    general = r"assume f(x) \ge 0 for all x"
    lemma = result("function f", general, r"f(1/2) \ge 0")
    premise, _ = read(written(lemma, "function f", "integer x", general, "use lem", r"f(1/2) \ge 0"))[1:]
    assert (show(premise.sequent.goal), given(premise)) == ("f(x) >= 0", ["forall(f(x_2) >= 0, (x_2, int))"])
    assert [each.op for each in premise.sequent.variables] == ["real"]


def test_a_sum_does_not_capture_what_is_put_in(step):
    made = step(SUM, "integer n, i", "real a", "use lem with c = i", r"\sum_{i=1}^n i a_i \le a_1")
    assert made.sequent.goal not in made.sequent.hypotheses


def test_a_reference_does_not_take_a_premise_outcome_by_outcome(step):
    made = step(SCALING, "random X", "real c", r"By \ref{lem},", r"\E[cX] = 0")
    assert given(made) == []
