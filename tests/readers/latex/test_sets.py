"""Suprema, sets, conditioning and laws: what they are read as, what is a premise, and what must stay opaque."""

import pytest

from checker.search.theories import decide_structured
from checker.terms import show, subterms
from checker.terms.operators import CONDITIONALS, LAWS, SET_BINDERS

FUNCTIONS, SAMPLE = "function f, g", ("integer n", "real a")


@pytest.fixture
def step(read):
    def last(*lines):
        *before, claim = lines
        text = "".join(f"% stepcheck: {line}\n" if line[0].islower() else line + "\n" for line in before)
        return read("\\def\\E{\\mathbb{E}}\n" + text + f"\\[ {claim} \\]")[-1]

    return last


@pytest.mark.parametrize(
    ("directives", "written", "means"),
    [
        ([FUNCTIONS], r"\sup_{x \in A} f(x) - \inf_{x \in A} g(x)", "Sup(f(x), (x, A)) - Inf(g(x), (x, A))"),
        ([FUNCTIONS], r"\sup_{x \in A} f(x) \cdot \sup_{x \in A} g(x)", "Sup(f(x), (x, A))*Sup(g(x), (x, A))"),
        ([FUNCTIONS], r"\max\{f(x) : x \in A\}", "Maximum(f(x), (x, A))"),
        ([FUNCTIONS], r"\arg\min_{x \in A} f(x)", "ArgMin(f(x), (x, A))"),
        ([FUNCTIONS, r"range x \in A"], r"\sup_x f(x)", "Sup(f(x), (x, A))"),
        (["real c"], r"\inf_{s > 0} (s + c/s)", "Inf(s + c/s, (s, real), s > 0)"),
        (["vector u, v"], r"\sup_{\|u\|_2 \le 1} \langle u, v \rangle", "Sup(inner(u, v), (u, vector), norm(u) <= 1)"),
        (["real z"], r"\sup_{h \in H} h(z)", "Sup(value_of(h, z), (h, H))"),
        (SAMPLE, r"\sum_{1 \le i < j \le n} a_i a_j", "Sum(Sum(a(i)*a(j), (j, i + 1, n)), (i, 1, n))"),
        (SAMPLE, r"\sum_{i, j = 1}^n a_i a_j", "Sum(Sum(a(i)*a(j), (j, 1, n)), (i, 1, n))"),
        ([*SAMPLE, r"range j = 1, \dots, n"], r"\sum_{j \ne 2} a_j", "Sum(If(j != 2, a(j), 0), (j, 1, n))"),
        (["set A", "real a"], r"|A| \sum_{i \in A} a_i", "card(A)*Sum(a(i), (i, A))"),
        (["random X, Y"], r"\E[|X| \mid Y] + \mathrm{Var}(X | Y)", "E[Abs(X) | Y] + Var(X | Y)"),
        (["random X"], r"\Pr[X > 2 \mid X > 1]", "P[X > 2 | X > 1]"),
        (["random A, B"], r"\Pr[A \mid B]", "P[A > 0 | B > 0]"),
        (
            ["random X, Y", "integer n", r"expectation t \mid Y_t"],
            r"\sum_{k=1}^n \E_{k-1}[X_k]",
            "Sum(E[X(k) | Y(k - 1)], (k, 1, n))",
        ),
    ],
)
def test_what_is_declared_is_read_with_no_premise(step, directives, written, means):
    made = step(*directives, written + r" \le 1")
    assert (show(made.sequent.goal), made.premises) == (means + " <= 1", ())


@pytest.mark.parametrize(
    ("directive", "means"),
    [
        (r"assume X \sim \mathcal{N}(1, 4)", "gaussian(X, 1, 4)"),
        (r"assume X \sim \mathrm{Unif}\{-1, 1\}", "rademacher(X)"),
        (r"assume X \sim U[-1, 1]", "uniform(X, -1, 1)"),
        (r"assume X \sim \mathrm{Law}(Y)", "same_law(X, Y)"),
        (r"assume \sigma(X) \subseteq \sigma(Y)", "known(X, Y)"),
    ],
)
def test_a_law(step, directive, means):
    assert [show(each) for each in step("random X, Y", directive, r"\E[XY] = 0").sequent.hypotheses] == [means]


@pytest.mark.parametrize(
    ("written", "premise"),
    [
        (r"\sup_x f(x)", "wherever it has no range"),
        (r"\sum_i f(i)", "wherever it has no range"),
        (r"\sup_{x \in A} f(x) + g(x)", "is one quantity"),
        (r"\sup_{x \in A} x^2", "x is a real number"),
        (r"\max_{0 \le x \le 1} f(x)", "x runs over real numbers"),
        (r"\sum_{i \ne j} f(i, j)", "both i and j vary"),
        (r"\E[X \mid B]", "not an event"),
        (r"\E[X \mid B = 1]", "positive probability"),
    ],
)
def test_a_guess_at_notation_is_a_premise(step, written, premise):
    made = step(FUNCTIONS, "random X, B", written + r" \le 1")
    assert any(premise in each.text for each in made.premises)


@pytest.mark.parametrize(
    "written",
    [
        r"\sup_{\|w\|_2 \le 1} (w_1 + w_2)",
        r"\sup_{x \in A} f(x) \cdot c",
        r"\sup_{x \in A} c",
        r"\sum_{x \in \mathbb{Z}} f(x)",
        r"\sum_{d \mid 12} f(d)",
        r"\sup_{x_1, \dots, x_n} f(x_1)",
        r"\max_{x \in \mathbb{C}} f(x)",
        r"\E[X \mid Y \mid X]",
        r"\E[X \mid Y, X > 0]",
    ],
)
def test_what_has_no_safe_reading_stays_opaque(step, written):
    made = step(FUNCTIONS, "random X, Y", "real c", written + r" \le 1")
    assert not {each.op for each in subterms(made.sequent.goal)} & {*SET_BINDERS, *CONDITIONALS, "Mean", "Mean_on"}
    assert made.premises


@pytest.mark.parametrize("law", [r"\mathcal{N}(0, I)", r"\mathcal{N}(Y, 1)", r"\mathrm{Unif}\{0, 2\}", "P"])
def test_a_law_that_is_not_one_of_a_number_says_nothing_of_its_moments(step, law):
    made = step("random X, Y", rf"assume X \sim {law}", r"\E[X] = 0")
    assert not {each.op for each in subterms(*made.sequent.hypotheses)} & LAWS


def test_a_quantity_that_is_declared_real_stays_one_number(step):
    made = step(FUNCTIONS, r"real \sup_{x \in A} f(x)", r"\sup_{x \in A} f(x) \le 1 + \sup_{x \in A} f(x)")
    assert not made.premises and not {each.op for each in subterms(made.sequent.goal)} & SET_BINDERS


BOUNDED = (FUNCTIONS, r"assume A \ne \emptyset", r"assume f(x) \le 1 for x \in A")


@pytest.mark.parametrize(
    ("lines", "is_proved"),
    [
        ([*BOUNDED, r"\sup_{x \in A} f(x) \le 1"], True),
        ([*BOUNDED, r"\sup_{x \in B} f(x) \le 1"], False),
        ([FUNCTIONS, r"\sup_{x \in A} f(x) \le 1 + \sup_{x \in A} f(x)"], False),  # it may be infinite
        ([FUNCTIONS, r"\sup_{x \in A} f(x) < \infty"], False),
        (["random X, Y, Z", r"assume \sigma(X) \subseteq \sigma(Z)", r"\E[XY \mid Z] = X \E[Y \mid Z]"], True),
        (["random X, Y, Z", r"assume \sigma(Z) \subseteq \sigma(X)", r"\E[XY \mid Z] = X \E[Y \mid Z]"], False),
    ],
)
def test_a_step_and_its_near_miss(step, lines, is_proved):
    judgement = getattr(decide_structured(step(*lines).sequent, 10 if is_proved else 1), "judgement", None)
    assert (judgement is not None and judgement.verdict == "proved") == is_proved
