"""Papers about probability: inequalities that are used by name, entropy, and means over only some variables."""

import pytest

from checker.proof.source import InputError

SAMPLE = r"Let $X_1, \dots, X_n$ be independent"
HOEFFDING = rf"{SAMPLE} random variables with mean $\mu$ and values in $[0, B]$. Let $B > 0$ and $t > 0$."
MEAN = r"\Pr(|\frac1n \sum_{i=1}^n X_i - \mu| \ge t) \le 2 \exp(-\frac{CONSTANT n t^2}{B^2})"
THEOREMS = [
    (HOEFFDING, "Hoeffding's inequality", MEAN, "2", "4"),
    (
        r"Let $(M_k)$ be a martingale with respect to $(\mathcal{F}_k)$, with $|M_k - M_{k-1}| \le c$ for all $k$."
        r" Let $c > 0$ and $t > 0$.",
        "Azuma's inequality",
        r"\Pr(M_n - M_0 \ge t) \le \exp(-\frac{CONSTANT t^2}{4 n c^2})",
        "2",
        "4",
    ),
    (
        rf"{SAMPLE}, and let $Z$ be a function of them. Changing one changes $Z$ by at most $c$. Let $t > 0$.",
        "McDiarmid's inequality",
        r"\Pr(Z > \mathbb{E}[Z] + t) \le \exp(-\frac{CONSTANT t^2}{n c^2})",
        "2",
        "4",
    ),
    (
        rf"{SAMPLE} random variables with mean zero and variance at most $v$. Let $|X_i| \le M$ for all $i$."
        r" Let $M > 0$, $v > 0$ and $t > 0$.",
        "Bernstein's inequality",
        r"\Pr(\sum_{i=1}^n X_i \ge t) \le \exp(-\frac{t^2}{2nv + 2Mt/CONSTANT})",
        "3",
        "6",
    ),
    (
        r"Let $Z$ be a function of independent variables, and $Z_i$ its value with a copy in place of one.",
        "the Efron-Stein inequality",
        r"\mathrm{Var}(Z) \le \frac{1}{CONSTANT} \sum_{i=1}^n \mathbb{E}[(Z - Z_i)^2]",
        "2",
        "4",
    ),
    (
        r"Let $A$ be a finite set with $\|a\|_2 \le r$ for all $a \in A$, and take Rademacher variables. Let $r > 0$.",
        "Massart's lemma",
        r"\mathbb{E}[\max_{a \in A} \sum_{i=1}^n \sigma_i a_i] \le r \sqrt{\frac{4}{CONSTANT} \log |A|}",
        "2",
        "4",
    ),
]


@pytest.fixture
def link(check):
    def run(statement, reason, step):
        text = rf"LEMMA {statement} Then it holds. PROOF By {reason}, \[ {step}. \] QED"
        (found,) = (each for _, each in check(text).results() if each.step.description.startswith("step"))
        return found

    return run


@pytest.mark.parametrize(("statement", "name", "step", "right", "wrong"), THEOREMS, ids=[it[1] for it in THEOREMS])
def test_a_named_inequality_is_followed_and_a_wrong_constant_is_suspect(link, statement, name, step, right, wrong):
    followed = link(statement, name, step.replace("CONSTANT", right))
    assert followed.verdict == "conditional" and name in [each.text for each in followed.premises]
    assert link(statement, name, step.replace("CONSTANT", wrong)).suspect


@pytest.mark.parametrize(
    ("old", "new"),
    [("independent ", ""), (" and values in $[0, B]$", ""), (r"mean $\mu$", r"mean $\nu$"), ("X_n", "X_m")],
)
def test_an_inequality_is_not_offered_without_its_hypotheses(link, old, new):
    result = link(HOEFFDING.replace(old, new), "Hoeffding's inequality", MEAN.replace("CONSTANT", "2"))
    assert result.verdict in ("unsupported", "unknown")


@pytest.mark.parametrize(
    ("statement", "step"),
    [
        (r"Let $p_1, \dots, p_n$ be positive. We take the entropy.", r"H(p) = \sum_{i=1}^n p_i \log \frac{1}{p_i}"),
        (
            r"Let $P$ and $Q$ be positive mass functions on a finite set $A$.",
            r"-\mathrm{KL}(P \| Q) = \sum_{x \in A} P(x) \log \frac{Q(x)}{P(x)}",
        ),
        (r"Let $p \in (0, 1)$.", r"\mathrm{kl}(p, 1/2) = p \log(2p) + (1 - p) \log(2 - 2p)"),
    ],
)
def test_entropy_and_divergence_have_their_usual_definitions(link, statement, step):
    result = link(statement, "definition", step)
    assert result.verdict == "conditional" and any(r"\log" in each.text for each in result.premises)


@pytest.mark.parametrize(
    ("directives", "step"),
    [
        ("<<random X, Y>> <<expectation X>>", r"\mathbb{E}_X[X + Y] = \mathbb{E}[X] + \mathbb{E}[Y]"),
        ("<<random X, Y>> <<expectation X>>", r"\mathbb{E}_X[Y] = \mathbb{E}[Y]"),
        ("<<random X, Y>> <<expectation X>> <<let W = X + Y>>", r"\mathbb{E}_X[W] = \mathbb{E}[W]"),
        (r"<<random X, Y>> <<expectation X \sim D>>", r"\mathbb{E}_{X \sim D}[XY] = \mathbb{E}[XY]"),
        ("<<random X, X'>>", r"\mathbb{E}_X[X + X'] = \mathbb{E}[X + X']"),
        ("<<random X_i>>", r"\mathbb{E}_{X_1}[X_1 + X_2] = \mathbb{E}[X_1 + X_2]"),
        (
            "<<random X_i>> <<integer n, m>>",
            r"\mathbb{E}_{X_1, \dots, X_m}[\sum_{i=1}^n X_i] = \mathbb{E}[\sum_{i=1}^n X_i]",
        ),
    ],
)
def test_a_mean_over_only_some_variables_is_not_the_whole_mean(check, directives, step):
    run = check(rf"{directives} \[ {step} \]")
    assert run.exit == 1 and all(each.verdict not in ("proved", "conditional") for _, each in run.results())


@pytest.mark.parametrize(("directive", "verdict"), [("", "conditional"), (r"<<expectation X \mid Y>>", "proved")])
def test_such_a_mean_holds_the_others_fixed(check, directive, verdict):
    step = r"\mathbb{E}_X[X + Y] = \mathbb{E}[X] + Y"
    run = check(rf"<<random X, Y>> <<independent X, Y>> {directive} \[ {step} \]")
    assert [each.verdict for _, each in run.results()] == [verdict]


def test_a_mean_that_is_given_something_is_conditional(link):
    statement = r"Given $N$, the variable $S$ has mean $\mu N$."
    assert link(statement, "assumption", r"2 \mathbb{E}[S \mid N] = 2 \mu N").verdict == "conditional"
    assert link(statement, "assumption", r"2 \mathbb{E}[S] = 2 \mu N").verdict == "unsupported"


@pytest.mark.parametrize(
    ("statement", "right", "wrong"),
    [
        (
            r"Let $Y_1, \dots, Y_n$ be independent $\mathrm{Bernoulli}(q)$ variables.",
            r"\sum_{i=1}^n \mathrm{Var}(Y_i) = nq(1 - q)",
            r"\sum_{i=1}^n \mathrm{Var}(Y_i) = nq(1 + q)",
        ),
        (
            r"Let $\mathbb{E}[\xi \mid \mathcal{F}] = 1$.",
            r"\mathbb{E}[3\xi + 1 \mid \mathcal{F}] = 4",
            r"\mathbb{E}[3\xi + 1 \mid \mathcal{F}] = 5",
        ),
    ],
)
def test_what_is_random_is_read_from_the_words(link, statement, right, wrong):
    assert link(statement, "linearity", right).verdict == "conditional"
    assert link(statement, "linearity", wrong).suspect


def test_an_event_that_is_declared_random_draws_no_doubt(check):
    text = r"LEMMA <<random A>> Let $A$ be an event. Then $\Pr[A] + \Pr[A^c] = 1$. END"
    assert [each.verdict for _, each in check(text).results()] == ["proved"]


def test_a_conditional_mean_may_be_assumed_constant_but_not_defined_so(check):
    text = r"<<random X, Y>> <<real c>> <<assume CONDITION>> \[ \mathbb{E}[Y] = c \]"
    assert check(text.replace("CONDITION", r"\mathbb{E}[Y \mid X] = c")).exit == 0
    with pytest.raises(InputError, match="is a constant"):
        check(text.replace("CONDITION", r"c = \mathbb{E}[Y \mid X]"))


def test_a_sum_of_means_that_are_no_numbers_is_left_open(check):
    run = check(
        r"\begin{proof} Let $u$ and $v$ be random vectors. Write $u^\top v = \sum_{i=1}^d u_i v_i$. Then"
        r"\[ \mathbb{E}[u^\top v] = \sum_{i=1}^d \mathbb{E}[u_i v_i] \] QED"
    )
    assert (run.exit, run.counts["error"]) == (0, 0)
