"""Notation that only looks like calculus."""

import pytest

from checker.terms.analysis import has_analysis


def paper(directives, step):
    return "".join(f"% stepcheck: {each}\n" for each in (directives or "real w").split("; ")) + f"\\[ {step} \\]\n"


@pytest.mark.parametrize(
    ("directives", "step"),
    [
        ("real x, y", r"\frac{dy}{dx} = 0"),
        ("assume y = x^2", r"\frac{d}{dx} (xy) = y"),
        ("function f", r"\int_0^1 x f \, dx = \frac{f}{2}"),
        ("real x", r"[c x + \sin x]_0^\infty = \int x \, dx"),
        ("real f", r"\int_0^1 f = f"),
        ("real x, d", r"\frac{d x^2}{dx} = x"),
        ("real x", r"\frac{d}{dx} (x^2) \sin(x) = 2x \sin(x)"),
        ("function f, f'; real x", "f'(x) = 1"),
        (r"function \Gamma", r"\Gamma(1) = 1"),
        ("", r"\int_0^1 \exp(ix) \, dx = 0"),
        ("", r"\int x \, dx = \frac{x^2}{2}"),
        ("", r"\int_0^1 x \, d\mu(x) = \frac12"),
        ("real x", r"\exp(x) = 1 + x + \dots"),
        ("", r"\frac12 + \frac14 + \frac18 + \dots = 1"),
        ("integer i", r"\sum_{j > i} a_j = 1"),
        (r"real \int_0^1 x \, dx", r"\int_0^1 x \, dx = \frac12"),
    ],
)
def test_what_may_mean_something_else_stays_opaque(read, directives, step):
    assert not any(each.sequent and has_analysis(each.sequent.goal) for each in read(paper(directives, step)))


def test_a_printed_limit_that_a_directive_gives_claims_nothing(read):
    statement = r"As $t \to 0$, we have \[ \sin t = O(t). \]"
    steps = read(f"\\begin{{lemma}}\n% stepcheck: limit t \\to 0\n{statement}\n\\end{{lemma}}")
    assert [each.sequent and each.sequent.goal.op for each in steps] == ["asymptotically"]
