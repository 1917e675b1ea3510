"""Papers with no directives: what is followed from the text, and what is marked as a slip."""

from pathlib import Path

import pytest

from checker.run.papers import read_latex


def lemma(statement, *lines, before=""):
    chain = " \\\\\n".join(lines)
    return rf"{before} LEMMA {statement} PROOF We have \begin{{align*}}{chain}\end{{align*}} QED"


@pytest.fixture
def links(check):
    def run(text):
        steps = (each for _, each in check(text).results() if each.step.description.startswith("step"))
        return list(steps)

    return run


@pytest.mark.parametrize(
    ("statement", "step", "premise"),
    [
        (r"Take $a$ and $b$, both strictly between $0$ and $1$.", r"ab \le a", r"b \in (0, 1)"),
        (r"Let each of $c_1, \dots, c_n$ lie in $[0, B]$.", r"\sum_{j=1}^n c_j \le nB", r"\in [0,B] for i"),
        (r"Let $u$ and $v$ be orthogonal.", r"\|u + v\|_2^2 = \|u\|_2^2 + \|v\|_2^2", r"\langle u,v \rangle = 0"),
        (r"Let $Y$ be a random variable with mean $m$.", r"\mathbb{E}[2Y] = 2m", r"\mathbb{E}[Y] = m"),
        (r"Let $g : A \to [1, 3]$.", r"g(x) - g(y) \le 2", r"g(u) \in [1,3]"),
        (r"Let $h$ be $K$-Lipschitz.", r"h(a) \le h(b) + K|a - b|", "h is K-Lipschitz"),
        (r"Let $h$ be convex.", r"h(x) - h(y) \le \langle \nabla h(x), x - y \rangle", "h is convex"),
        (r"Let $h$ be convex.", r"h(\frac1n \sum_{i=1}^n a_i) \le \frac1n \sum_{i=1}^n h(a_i)", "h is convex"),
        (r"Let $d$ be a metric.", r"d(a, b) \le d(a, c) + d(b, c)", "d is a metric"),
        (r"Let $p$ be a probability vector.", r"\sum_{j=1}^k 2 p_j = 2", "are probabilities"),
        (r"Take mass functions $p$ and $q$ on a finite set $A$.", r"\sum_{a \in A} 2 q(a) = 2", "q(s) = 1"),
        (r"Let $B$ be a real $k \times k$ matrix.", r"\det(2B) = 2^k \det(B)", r"k\times k"),
        (r"Put $s_k = \sum_{j=1}^k a_j$.", r"s_{m+1} - s_m = a_{m+1}", "for all k"),
        (r"The claim holds.", r"\frac{\eta}{2} \le \eta", r"\eta \ge 0"),
    ],
)
def test_a_step_is_conditional_on_what_the_text_gives(links, statement, step, premise):
    (result,) = links(lemma(statement, step))
    assert result.verdict == "conditional" and any(premise in each.text for each in result.premises)


@pytest.mark.parametrize(
    ("statement", "directives"),
    [
        (r"Take rewards $r_1, \dots, r_T$. No reward exceeds $R$.", [r"r_{i} \le R for i = 1, \dots, T"]),
        (r"There are $K$ arms. The number of arms is at least two.", [r"K \ge 2"]),
        (r"Let $Y$ be random. Its variance is at most one half.", [r"\operatorname{Var}(Y) \le \frac{1}{2}"]),
        (r"Let $f$ and $g$ be Lipschitz, with constants $A$ and $B$ respectively.", ["f, A", "g, B"]),
        (r"Let $T$ be a map, and $z$ its fixed point.", ["T(z) = z"]),
        (r"Let $(M, \rho)$ be a metric space.", [r"\rho"]),
        (r"Write $D$ for $a + b$.", ["D = a+b"]),
        (r"Let $A$ be an event with probability at least $p$.", [r"\Pr[A] \ge p"]),
        (r"Let $a$ differ from $b$ by at most $c$.", [r"|a - (b)| \le c"]),
        (r"Let $u$ have norm at most $1$.", [r"\|u\| \le 1"]),
    ],
)
def test_words_are_traced_to_their_symbols(paper, statement, directives):
    paper(lemma(f"{statement} Then $0 < 1$.", "0 < 1"))
    text = read_latex(Path("paper.tex")).lemmas[0].text
    worded = [each.text for each in text.text.statements.of(text.unit) if not each.relation]
    assert [each for each in worded if "mathbb{R}" not in each] == directives


def test_a_sign_that_is_stated_for_two_symbols_serves_for_one(links):
    (result,) = links(lemma(r"Let $a, b > 0$.", r"a \le 2a"))
    assert [each.text for each in result.premises if each.origin == "text"] == ["a, b > 0"]


def test_premises_that_contradict_each_other_follow_nothing(links):
    (result,) = links(lemma(r"Let $m > n$. Let $m < n$.", r"\sum_{i=1}^m a_i = \sum_{i=1}^n a_i"))
    assert result.verdict not in ("proved", "conditional")


def test_a_last_step_that_misses_the_statement_by_one_edit_is_suspect(links):
    (result,) = links(lemma(r"Let $c > 0$. Then $A \le g^2/(2c)$.", r"gv - gw - \frac{c}{2} |v - w|^2 \le g^2/(4c)"))
    assert result.suspect and result.repairs[0].new == "2"


def test_a_law_does_not_quantify_a_declared_vector(paper, stepcheck):
    paper(r"LEMMA <<vector x, y>><<smooth f, 2>><<assume \|x - y\| \le 1>> If $\|x - y\| \le 1$, then $0 < 1$. END")
    assert set(stepcheck("verify", "paper.tex", "--no-repair", "--format", "json").verdicts) == {"proved"}


def test_a_last_line_that_departs_from_the_one_before_and_the_statement_is_suspect(links):
    rest = r"+ \frac{L^2}{%s} \operatorname{foo}(z)"
    _, last = links(lemma(rf"Then $A \le C {rest % 2}$.", rf"A &\le B {rest % 2}", rf"&\le C {rest % 4}"))
    assert last.suspect and "they have 2 where it has 4" in last.diagnosis.notes[0]


def test_an_update_rule_and_a_result_are_taken_at_other_values(links):
    before = r"We iterate $w_{k+1} = w_k / 2$. \begin{lemma}\label{a} Then $h(x + y) \le h(x) + h(y)$. END"
    first, second = links(
        lemma(r"See \ref{a}.", r"h(2z) + w_{t+2} &\le 2h(z) + w_{t+2}", "&= 2h(z) + w_{t+1}/2", before=before)
    )
    assert "at x = z, y = z" in first.premises[0].text and second.premises[0].text.endswith("for all k")


@pytest.mark.parametrize(
    ("statement", "step"),
    [
        (r"Then $a \le b$.", r"a \le b"),  # its own conclusion
        (r"Then $a$ is at most $b$.", r"2a \le 2b"),
        (r"Let $a$ be real.", r"|a| \le a"),  # a sign that the text rules out
        (r"Let $B > 0$.", r"B^2 \le B"),  # a narrower range
        (r"The claim holds.", r"m_q \le m_{q-1}"),
        (r"The claim holds.", r"\eta \ge 0"),
        (r"Let $h$ be a function that is not convex.", r"h(x) - h(y) \le \langle \nabla h(x), x - y \rangle"),
    ],
)
def test_no_premise_is_the_step_or_goes_against_the_text(links, statement, step):
    assert [each.verdict for each in links(lemma(statement, step))] in (["unsupported"], ["unknown"])


def test_a_base_case_is_over_after_its_display(links):
    text = r"LEMMA It holds. PROOF For $t = 0$, \[ t \le 1. \] Next, \[ 3t = t. \] QED"
    assert [each.verdict for each in links(text)] == ["conditional", "unsupported"]


@pytest.mark.parametrize(
    ("statement", "lines", "old", "new"),
    [
        ("It holds.", ["(a + b)^2 &= a^2 + 3ab + b^2"], "3", "2"),
        ("It holds.", ["(a - b)(a + b) &= a^2 + b^2"], "+", "-"),
        (r"Let $m \ge 6$.", [r"\frac{3x^2}{m} &\le \frac{x^2}{3}"], "3", "2"),
        ("It holds.", [r"2(u + v) &= 2u + 2w", "&= 2v + 2u"], "w", "v"),
    ],
)
def test_a_slip_is_suspect_with_its_edit(check, statement, lines, old, new):
    run = check(lemma(statement, *lines))
    (suspect,) = [each for _, each in run.results() if each.suspect]
    span = suspect.cause
    typed = run.sources[span.file].text[span.start : span.end]
    assert (typed, suspect.repairs[0].new, run.exit) == (old, new, 0)


def test_a_line_that_departs_from_both_neighbours_is_suspect_with_no_facts(links):
    rest = r"+ \frac{L^2}{%s} \operatorname{foo}(z)"
    first, second = links(lemma("It holds.", rf"A {rest % 2} &\le B {rest % 4}", rf"&\le C {rest % 2}"))
    assert first.suspect and not second.suspect and "they have 2 where it has 4" in first.diagnosis.notes[0]


def test_a_step_that_needs_a_narrower_range_than_the_text_is_suspect(links):
    (result,) = links(lemma(r"Take any $\theta \in \mathbb{R}$.", r"1 \le e^{\theta}"))
    assert result.suspect and result.repairs[0].new == r"\theta \ge 0"


@pytest.mark.parametrize(
    "step",
    [
        r"\gamma^2/2 \le \gamma/2",
        r"\frac{2}{n} \le 1",
        "f(x) + g(x) = f(x)",
        r"a \cdot P(A) = a",
        r"x + y \le 2y",
        r"|e^{ix}| \cdot 2 = 2 e^{2ix}",
    ],
)
def test_a_step_that_may_rest_on_an_unseen_fact_is_no_suspect(links, step):
    assert not any(each.suspect for each in links(lemma("It holds.", step)))


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"1 + 2 + \dots + n = \frac{n(n+1)}{2}", "proved"),
        (r"(a_n - a_{n-1}) + \dots + (a_1 - a_0) = a_n - a_0", "proved"),
        (r"1 + 2 + \dots + n = n^2", "refuted"),
        (r"1 + 3 + \dots + (2n - 1) = n(2n - 1)", "unsupported"),
        (r"1 + 2 + \dots + 2^n = \frac{2^n (2^n + 1)}{2}", "unsupported"),
    ],
)
def test_dots_are_read_only_where_the_terms_fix_the_rule(links, claim, verdict):
    text = rf"<<integer n>><<real a_i>><<assume n \ge 2>> \[ {claim} \]"
    assert [each.verdict for each in links(text)] == [verdict]


@pytest.mark.parametrize(
    ("directive", "holds", "fails"),
    [
        ("convex f", r"f(\frac{a + c}{2}) \le \frac{f(a) + f(c)}{2}", r"f(\frac{a + c}{2}) \ge \frac{f(a) + f(c)}{2}"),
        ("concave f", r"f(\frac{a + c}{2}) \ge \frac{f(a) + f(c)}{2}", r"f(\frac{a + c}{2}) \le \frac{f(a) + f(c)}{2}"),
        ("lipschitz f, 2", r"f(a) - f(c) \le 2|a - c|", r"f(a) - f(c) \le |a - c|"),
        ("increasing f", r"f(a) \le f(a + 1)", "f(a) < f(a + 1)"),
        ("metric d", r"d(a, c) \le d(a, 0) + d(c, 0)", r"d(a, c) \le d(a, 0)"),
        (r"norm \|\cdot\|_1", r"\|x + y\|_1 \le \|x\|_1 + \|y\|_1", r"\|x + y\|_1 \le \|x\|_1"),
        ("projection P", r"\|P(x) - P(y)\| \le \|x - y\|", r"\|P(x) - P(y)\| \ge \|x - y\|"),
        ("smooth f, 2", r"f(x) \le f(y) + \nabla f(y)^\top (x - y) + \|x - y\|^2", r"f(x) \le f(y) + \|x - y\|^2"),
    ],
)
def test_a_directive_declares_a_property_and_no_more(paper, stepcheck, directive, holds, fails):
    paper(rf"<<real a, c>><<vector x, y>><<{directive}>> \[ {holds} \] and \[ {fails} \]")
    first, second = stepcheck("verify", "paper.tex", "--no-repair", "--timeout", "2", "--format", "json").verdicts
    assert first == "proved" and second not in ("proved", "conditional")


def test_a_proof_finds_its_statement_through_a_macro_that_makes_a_link(check):
    text = r"""\newcommand{\lemref}[1]{\hyperref[#1]{Lemma~\ref*{#1}}}
    LEMMA \label{a} Let $x \ge 1$. END LEMMA It holds. END
    \begin{proof}[Proof of \lemref{a}] \[ x \le x^2 \] QED"""
    ((owner, result),) = check(text).results()
    assert (owner.name, result.verdict) == ("a", "conditional")


def test_a_second_clause_with_no_verb_has_its_own_subject(links):
    (result,) = links(lemma("Let $k$ be an integer and $c$ a positive real.", r"|c| + k \le c + k"))
    assert [each.text for each in result.premises if each.origin == "text"] == ["c > 0"]


def test_a_spot_check_marks_a_step_that_is_opaque_to_the_kernel(links):
    right, wrong = (links(rf"\[ \int x \cos x \, dx = x \sin x {sign} \cos x + C \]")[0] for sign in "+-")
    assert not right.suspect and wrong.suspect and not wrong.repairs and "change the sign" in wrong.diagnosis.notes[0]
