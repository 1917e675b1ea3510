"""What one expression is read as."""

import keyword

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker import check
from checker.display.latex import to_latex
from checker.proof.source import InputError
from checker.prose import Text
from checker.readers.latex.claims import read_latex_claim
from checker.terms import FUNCTIONS, E, make, num, parse, show, variable


def step(latex, assume=(), integers=()):
    (only,) = read_latex_claim(Text, latex, assume, integers).lemmas[0].steps
    return only


def side(latex, preamble="", assume=()):
    read = step(rf"{preamble} 0 \le {latex}", assume)
    assert read.unread is None
    return read.sequent.goal.args[1]


READINGS = [
    (r"3ab\theta", "3*a*b*theta"),
    (r"5^k d\,u^{-k}", "5**k*d*u**(-k)"),
    (r"m(m-1)/6", "m*(m - 1)/6"),
    (r"2\pi(r+1)", "2*pi*(r + 1)"),
    (r"\sigma^2(n-1)", "sigma**2*(n - 1)"),
    (r"c\,(1+u)", "c*(1 + u)"),
    (r"k(\log k)^2", "k*log(k)**2"),
    (r"(a+b)(a-b)", "(a + b)*(a - b)"),
    (r"\frac34 y - \frac ab", "3/4*y - a/b"),
    (r"{u \over v+1} + {m \choose 3}", "u/(v + 1) + binomial(m, 3)"),
    (r"\frac{y}{y}", "y/y"),
    (r"a/(bc) + a/b \cdot c", "a/(b*c) + a/b*c"),
    (r"10\,000 + 2{,}500", "10000 + 2500"),
    (r"-u^2v", "-(u**2*v)"),
    (r"\sqrt2u + \sqrt[4]{u}", "sqrt(2)*u + u**(1/4)"),
    (r"2^{(k+1)} + k^\frac15", "2**(k + 1) + k**(1/5)"),
    (r"e^u(1+v)", "E**u*(1 + v)"),
    (r"\log(e/\rho)", "log(E/rho)"),
    (r"m\log m \log k", "m*log(m)*log(k)"),
    (r"\log_2^3 m - \ln m^2", "log(m, 2)**3 - log(m**2)"),
    (r"\log\frac{1}{\rho} \cdot u", "log(1/rho)*u"),
    (r"\sin 2u + \operatorname{exp}(u)", "sin(2*u) + exp(u)"),
    (r"m_{q-1}^{q-2} + \rho_1^k", "m_q_1**(q - 2) + rho_1**k"),
    (r"u_1' - u'_{1} + u^{\prime}", "u_prime_1 - u_prime_1 + u_prime"),
    (r"C_{\rm max} - C_{\max} + C_\text{max}", "C_max - C_max + C_max"),
    (r"\hat\theta_m^2 - \hat{\theta_m} + \theta^{*2}", "theta_hat_m**2 - theta_hat_m + theta_star**2"),
    (r"\epsilon - \varepsilon + \lambda", "epsilon - varepsilon + lamda"),
    (r"||u|-|v|| + |u|^2 - 2|v|", "Abs(Abs(u) - Abs(v)) + Abs(u)**2 - 2*Abs(v)"),
    (r"\lfloor u \rfloor + \left\lceil v \right\rceil", "floor(u) + ceiling(v)"),
    (r"(u \wedge 1) + (u - v)_+^2", "Min(u, 1) + Max(u - v, 0)**2"),
    (r"{(u+v)}^2 + {\color{red} u - 1} + 2m!", "(u + v)**2 + (u - 1) + 2*factorial(m)"),
    (r"u \times \\ &\quad \times v \quad (\text{by Jensen}).", "u*v"),
    (r"u \phantom{+ v} + 1 \tag*{as $v$ is small}", "u + 1"),
    (r"L^{\mathrm{max}} - L^{new}", "L_supmax - L_supnew_n_w"),
    (r"\underset{k}{\underbrace{u}} + \frac{dk}{dm+1} \eqno(3)", "u + d*k/(d*m + 1)"),
    ("u² + √(u+1)·δ₁ − ½", "u**2 + sqrt(u + 1)*delta_1 - 1/2"),
]


@pytest.mark.parametrize(("latex", "means"), READINGS)
def test_reading(latex, means):
    assert show(side(latex)) == show(parse(means))


@pytest.mark.parametrize(
    ("preamble", "latex", "means"),
    [
        (r"\newcommand{\pw}[2][2]{#2^{#1}}", r"\pw{u} + \pw[3]{v}", "u**2 + v**3"),
        (r"\def\dif#1;#2.{#1-#2}", r"\dif u;v. + 1", "u - v + 1"),
        (r"\def\both{u+v}", r"3\both", "3*u + v"),
        (r"\def\a{1}\let\b\a\def\a{2}", r"\a + \b", "2 + 1"),
        (r"\let\oldlog\log\renewcommand{\log}{\oldlog_2}", r"\log u", "log(u, 2)"),
        (r"\DeclarePairedDelimiter\fl\lfloor\rfloor", r"\fl*{u} + \fl[\Big]{v}", "floor(u) + floor(v)"),
        (r"\DeclareMathOperator{\gap}{gap}", r"\gap + 1", "gap + 1"),
        (r"\providecommand{\eta}{0}", r"\eta", "eta"),
        (r"\newif\ifbig\bigtrue\ifbig\def\c{2}\else\def\c{1}\fi", r"\c", "2"),
        (r"\def\mk#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\mk H", r"\cH", "H_cal"),
        (r"\def\both{u+v}", r"\frac1\both + \binom\both2", "1/(u + v) + binomial(u + v, 2)"),
        (r"\def\abs#1{|#1|}", r"\abs u v \abs w", "Abs(u)*v*Abs(w)"),
        (r"\def\c{1}{\def\c{2}}", r"\c", "1"),
    ],
)
def test_macros(preamble, latex, means):
    assert show(side(latex, preamble)) == show(parse(means))


@pytest.mark.parametrize(
    ("latex", "one", "other"),
    [
        (r"u/vw", r"\frac{u}{vw}", r"\frac{u}{v}w"),
        (r"u/v/w", r"\frac{u}{v/w}", r"\frac{u}{v}/w"),
        (r"\log 2m", r"\log(2)m", r"\log(2m)"),
        (r"\log m/2", r"\log(m)/2", r"\log(m/2)"),
        (r"\log(m)^2", r"(\log(m))^{2}", r"\log((m)^{2})"),
        (r"\cos(m+1)\theta", r"(\cos(m+1))\theta", r"\cos((m+1)\theta)"),
        (r"\tan^{-1} u", "inverse", "power"),
        (r"s(t+2)", "s times t+2", "the function s"),
        (r"3\frac14", r"3 + \frac{1}{4}", r"3 \cdot \frac{1}{4}"),
        (r"2^16", "^{1}", "^{16}"),
        (r"u^-1", "^{-}", "^{-1}"),
        (r"|u|v|w|", r"\lvert u\rvert v", r"\lvert u\lvert v"),
        (r"w_j^{k+1}", "power", "index"),
        (r"u^T v", "transpose", "power"),
        (r"2{u+v}", "(u+v)", "as printed"),
        (r"m!!", "double factorial", "(m!)!"),
        (r"1e-3", "10^{-3}", "e-3"),
        (r"2e", "Euler", "variable"),
        (r"\lg m", r"\log_2", r"\log_{10}"),
        (r"log(m)", r"\log", r"l \cdot o"),
        (r"20,000", "one number", "two"),
        (r"\Delta \tilde{u}_k", r"\Delta \cdot", "increment"),
        ("u.v", "product", "full stop"),
        ("u:v", "ratio", "colon"),
        (r"\exp^{-u} v", r"\exp(-u)", "a power"),
        (r"\def\both{u+v} 2^\both", "first symbol", "all of it"),
        (r"u \mp v", "+", "-"),
    ],
)
def test_an_ambiguous_form_is_refused_with_both_readings(latex, one, other):
    read = step(rf"0 \le {latex}")
    assert read.sequent is None
    assert all(part in read.unread for part in ("ambiguous", one, other))


@pytest.mark.parametrize("latex", [r"\mystery u", r"\sum_i u_i \mystery v", "(u", "u +", r"\sqrt{}", r"u \pmod 3"])
def test_what_is_not_understood_is_unread(latex):
    assert step(rf"0 = {latex}").unread


def test_an_assumption_settles_an_ambiguous_form():
    assert side("s(t+2)", assume=["s > 0"]) is parse("s*(t + 2)")
    assert side("w_j^k", assume=["w_j > 0"]) is parse("w_j**k")


def test_distinct_symbols_have_distinct_plain_names():
    symbols = r"u_{ij} u_{i j'} u_{i,j} \bar{u} \overline{u} u_{bar} \mathrm{u} u \mathrm{if} \mathsf{Abs} \mathit{pi}"
    read = step("0 = " + "+".join(symbols.replace("i j", "ij").split()))
    names = [each.name for each in read.sequent.variables]
    assert len(set(names)) == 11
    assert all(name.isascii() and name.isidentifier() and not keyword.iskeyword(name) for name in names)
    assert not set(names) & {*FUNCTIONS, "pi"}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"\sum_{i=1}^n u_i", r"\sum\limits_{i = 1}^{n} u_{i}"),
        (r"\left\| u \right\|", r"\lVert u\rVert"),
        ("f(u)",) * 2,
    ],
)
def test_an_opaque_quantity_is_the_same_each_time(left, right):
    read = step(f"{left} = {right}")
    assert read.sequent.goal.args[0] is read.sequent.goal.args[1]


@pytest.mark.parametrize(
    "claim",
    [
        r"O(n) - O(n) = 0",
        r"\infty - \infty = 0",
        r"\sum_i o(1) - \sum_i o(1) = 0",
        r"\mathbf{A}\mathbf{B} - \mathbf{B}\mathbf{A} = 0",
        r"\limsup_i u_i + v_i - v_i = \limsup_i u_i",
        r"\lim u_n + v_n - v_n = \lim u_n",
        r"\overline{\int_0^1} c u \, du = c \overline{\int_0^1} u \, du",
        r"\int_0^1 u + v \, dv = v \, dv + \int_0^1 u",
        r"\|u\|_1 = \|u\|_2",
        r"|e^{iu}|^2 = (e^{iu})^2",
        r"\operatorname{tr} AB = B \operatorname{tr} A",
        r"[u/2] = u/2",
        r"(f+g)(u) = fu + gu",
    ],
)
def test_what_is_not_real_arithmetic_is_neither_an_identity_nor_refutable(claim):
    assert check(claim, latex=True, repair=False).verdict in ("unsupported", "unread")


def test_only_certain_facts_come_with_an_opaque_quantity():
    read = step(r"\|u\|_1 + \Pr[X > 1; Y] \le \sup_h L(h)")
    assert [to_latex(fact, read.notation) for fact in read.sequent.hypotheses] == [
        r"\|u\|_1 \ge 0",
        r"\Pr[X > 1; Y] \ge 0",
        r"\Pr[X > 1; Y] \le 1",
    ]


@pytest.mark.parametrize(
    ("condition", "means"),
    [
        (r"u \in (0, 1]", ["0 < u", "u <= 1"]),
        (r"u \in [1, \infty)", ["1 <= u"]),
        (r"u, v > 0", ["u > 0", "v > 0"]),
        (r"0 < u, v", ["0 < u", "0 < v"]),
        (r"$u > e$ and $v \ne 0$", ["u > E", "v != 0"]),
        (r"u < 0 or u > 1", ["u < 0 or u > 1"]),
        (r"0 < e < 1", ["0 < e < 1"]),
    ],
)
def test_conditions(condition, means):
    assert [show(each) for each in step("u = v", [condition]).sequent.hypotheses] == means


@pytest.mark.parametrize("condition", [r"0 \le u, v \le 1", "u", "u/2v > 1"])
def test_a_condition_that_cannot_be_read_is_an_error(condition):
    with pytest.raises(InputError):
        step("u = v", [condition])


def test_integers():
    read = step(r"\lambda k \ge m", [r"m \in \mathbb{N}"], ["k", "lambda"])
    assert {each.op for each in read.sequent.variables} == {"int"}


LEAVES = st.sampled_from([*map(variable, ("x", "n", "delta_1", "a_k", "gap")), num(2), num(13), E, make("pi")])
TERMS = st.recursive(
    LEAVES,
    lambda parts: (
        st.builds(make, st.sampled_from(["+", "-", "*", "/", "**", "Min", "binomial", "log"]), parts, parts)
        | st.builds(make, st.sampled_from(["neg", "sqrt", "log", "exp", "Abs", "floor", "factorial", "atan"]), parts)
    ),
    max_leaves=8,
)


def flat(term):
    """The term up to the grouping of products and the place of their signs, which LaTeX does not show."""
    if term.op not in ("*", "neg"):
        return [(term.op, term.name.replace("_v2", ""), term.value, *map(flat, term.args))]
    factors = [factor for arg in term.args for factor in flat(arg)] + ["-"] * (term.op == "neg")
    return sorted(factors, key=lambda factor: factor == "-")


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TERMS)
def test_printed_terms_are_read_back(term):
    assert flat(side(to_latex(term))) == flat(term)


PIECES = r"""x y 2 e d f ( ) [ ] { } | \| ^ _ ' + - / , . = < & \\ $ # ! \frac \sqrt \log \sum \int \max \left \right
\text \mathbb \hat \quad \begin{cases} \end{cases} \over \dots \overset \underset \label \rm √ ² \Pr \in \{ \} \tag
\sum_{i=1}^n \prod_{i\in[n]} x_i \mathbb{E} \langle \rangle ^\top \nabla \exists : \cup \forall \mathrm{Var}
\def \newcommand \let \ifx \fi \else \csname \a \underbrace \operatorname \wedge \big""".split()  # noqa: SIM905


@settings(max_examples=700, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_gives_steps_or_an_input_error(pieces):
    try:
        kinds = [["n"], ["f"], ["x"], ["y"]] * (len(pieces) % 3 == 0)
        assume = ["x < " + " ".join(pieces[:4])] * (len(pieces) % 2)
        document = read_latex_claim(Text, "1 < " + " ".join(pieces), assume, *kinds)
    except InputError as error:
        assert error.message
    else:
        assert all((each.sequent is None) == bool(each.unread) for each in document.lemmas[0].steps)


@pytest.mark.parametrize(
    "latex",
    ["(" * 900 + "u" + ")" * 900, "{" * 900 + "u" + "}" * 900, "u+" * 3000 + "u", r"\log" * 900 + " u", "9" * 20_000]
    + [piece * 900 + " u" for piece in (r"\sum", r"\sqrt", r"\nabla", "|u|v", r"\sin 2", "u^", r"\ensuremath{")],
    ids=lambda latex: latex[:8],
)
def test_huge_expressions_do_not_overflow_the_stack(latex):
    try:
        read = step("0 = " + latex)
    except InputError as error:
        assert "more than" in error.message
    else:
        assert read.unread or read.unstated
