"""Integrals, limits, series, derivatives and expansions, as papers write them."""

import json

import pytest

# The directives, a true step, and the edit that makes it false.
STEPS = [
    ("", r"\int_0^1 x^2 \, dx = \frac{1}{3}", "{3}", "{2}"),
    ("", r"\int_0^1 \frac{\mathrm{d}t}{1 + t^2} = \frac{\pi}{4}", "{4}", "{2}"),
    ("", r"\int_0^1 x + 1 \, dx = \frac32", "32", "52"),
    ("", r"\int_0^1 \int_0^x y \, dy \, dx = \frac16", "16", "13"),
    ("", r"\int_0^2 x \, dx \cdot \int_0^3 x \, dx = 9", "9", "6"),
    ("", r"\int_{\mathbb{R}} \mathrm{e}^{-u^2} du = \sqrt{\pi}", r"\sqrt", r"2\sqrt"),
    ("assume c > 0", r"\int_0^\infty \mathrm{e}^{-cs} ds = \frac{1}{c}", "{c}", "{c^2}"),
    ("assume c > 0", r"\left[ \frac{x^2}{c} \right]_{x=1}^{3} = \frac{8}{c}", "{8}", "{10}"),
    ("", r"\int_0^1 \ln t \, dt = \big[ t \ln t - t \big]_0^1", "t - t", "t + t"),
    ("let f(u) = 4u", r"\int_0^1 f = 2", "= 2", "= 1"),
    ("", r"\lim_{t \to 0} \frac{\sin t}{t} = 1", "= 1", "= 0"),
    ("", r"\lim_{t \to 0^+} \frac{|t|}{t} = 1", "^+", "^-"),
    ("", r"\lim_{n \to \infty} \left(1 + \frac{1}{n}\right)^n = \mathrm{e}", "1 +", "1 -"),
    ("assume 0 < q < 1", r"\sum_{k=1}^\infty q^k = \frac{q}{1 - q}", "k=1", "k=0"),
    ("real x", r"\sum_{k \ge 0} \frac{x^k}{k!} = \exp(x)", r"\ge", ">"),
    ("assume 0 < q < 1", r"1 - q + q^2 - q^3 + \dots = \frac{1}{1 + q}", "1 + q}", "1 - q}"),
    ("real x", r"1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \dots = \exp(x)", "(x)", "(2x)"),
    ("vector x, b; let f(u) = b^\\top u", r"\nabla f(x) = b", "= b", "= 2b"),
    ("real x", r"\frac{d}{dx} \sin(x^2) = 2x \cos(x^2)", "2x", "x"),
    ("real x", r"\frac{d^2}{dx^2} x^4 = 12 x^2", "12", "4"),
    ("real x, y", r"\frac{\partial^2}{\partial x \partial y} (x^2 y^3) = 6 x y^2", "6", "3"),
    ("real x, y", r"\partial_y (x y^2) = 2xy", "_y", "_x"),
    ("real u; let g(x) = x^3", r"g''(2u) = 12 u", "12", "24"),
    (r"assume a > 0; standard \Gamma", r"\Gamma(a + 1) = a \Gamma(a)", "= a", "= 2a"),
    (r"limit x \to 0", r"\cos x = 1 - \frac{x^2}{2} + O(x^4)", "x^4", "x^5"),
]


def paper(directives, step):
    return "".join(f"% stepcheck: {each}\n" for each in (directives or "real w").split("; ")) + f"\\[ {step} \\]\n"


@pytest.fixture
def verdicts(stepcheck, write):
    def run(text):
        write("paper.tex", text)
        return stepcheck("verify", "paper.tex", "--format", "json", "--no-repair").verdicts

    return run


@pytest.mark.parametrize(("directives", "step", "old", "new"), STEPS)
def test_a_step_is_proved_and_its_near_miss_is_not(verdicts, directives, step, old, new):
    right, wrong = verdicts(paper(directives, f"{step} \\] and \\[ {step.replace(old, new, 1)}"))
    assert right == "proved"
    assert wrong in ("refuted", "unsupported")


@pytest.mark.parametrize(
    ("directives", "step"),
    [
        ("", r"\int_{-1}^1 \frac{1}{x^2} \, dx = -2"),
        ("", r"\sum_{k=0}^\infty 2^k = -1"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k} < \infty"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k} \in \mathbb{R}"),
        ("", r"\lim_{t \to 0} \frac{1}{t} = \infty"),
    ],
)
def test_what_has_no_value_is_not_established(verdicts, directives, step):
    assert verdicts(paper(directives, step)) in (["refuted"], ["undefined"], ["unknown"], ["unsupported"])


@pytest.mark.parametrize(
    ("text", "premise"),
    [
        (r"Let $\Gamma(x) > 0$ be given. Then \[ \Gamma(4) = 6 \]", r"\Gamma is the Gamma function"),
        (r"As $t \to 0$, \[ \exp(t) = 1 + t + O(t^2) \]", r"O and o are as t\to0"),
        (r"For small $t$, \[ \exp(t) = 1 + O(t) \]", r"O and o are as t\to0"),
        (r"Let $g(t) = t^3$. Then \[ g'(2) = 12 \]", "g' is the derivative of g"),
        (r"So \[ 2 \int_0^1 g(t) dt - \int_0^1 g(t) dt = \int_0^1 g(t) dt \]", "dt has a value"),
        (r"So \[ \int_0^1 g'(t) dt = g(1) - g(0) \]", "differentiable"),
        (r"So \[ \frac{d}{dt} g(t)^2 = 2 g(t) g'(t) \]", "g' is the derivative of g"),
    ],
)
def test_a_guess_is_a_premise(stepcheck, write, text, premise):
    write("paper.tex", text)
    outcome = stepcheck("verify", "paper.tex", "--format", "json", "--no-repair")
    assert outcome.verdicts[-1] == "conditional"
    assert json.dumps(premise)[1:-1] in outcome.out


@pytest.mark.parametrize(
    ("before", "is_proved"),
    [
        ("", True),
        (r"Recall the Gamma function $\Gamma(s)$.", True),
        (r"Write $\Gamma(k)$ for the number of trees.", False),
        (r"\[ \Gamma(k) = k^2 \]", False),
        (r"A graph $\Gamma$ is given.", False),
        (r"Suppose that $\Gamma(0) = 1$.", False),
    ],
)
def test_gamma_is_standard_unless_the_paper_has_its_own(verdicts, before, is_proved):
    found = verdicts(before + "\n" + paper("assume r > 0", r"\Gamma(r + 1) = r \cdot \Gamma(r)"))
    assert (found[-1] == "proved") == is_proved
