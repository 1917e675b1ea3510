"""Arcsine and arccosine, from each reader to the reports."""

import pytest
import sympy

import checker

DERIVATION = """from sympy import acos, asin, pi
from checker import Real, assume, calc, lemma


@lemma("Angles")
def angles(x: Real):
    assume(0 <= x <= 1)
    calc(x <= asin(x) == pi/2 - acos(x))
"""


def test_a_derivation_is_proved_replayed_and_reported(stepcheck, folder):
    (folder / "angles.py").write_text(DERIVATION)
    assert stepcheck("verify", "angles.py", "--format", "json").verdicts == ["proved", "proved"]
    assert stepcheck("replay", "angles.py").code == 0
    page = stepcheck("verify", "angles.py", "--format", "html").out
    assert "<mi>arcsin</mi>" in page
    assert "<mi>arccos</mi>" in page


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\arcsin 1 + \arccos\frac12 = \frac{5\pi}{6}", "proved"),
        (r"\arcsin(1) < \frac{\pi}{2}", "refuted"),
        (r"\operatorname{arccos}(2) \le \arccos 2", "undefined"),
    ],
)
def test_latex(stepcheck, claim, verdict):
    assert stepcheck("check", "--latex", claim, "--format", "json").verdicts == [verdict]


def test_sympy_objects():
    x = sympy.Symbol("x", nonnegative=True)
    assert checker.check(sympy.asin(x) >= x, assume=[x <= 1]).verdict == "proved"
    assert checker.check(sympy.acos(x) <= 2).verdict == "undefined"


@pytest.mark.parametrize(
    ("claim", "assumed", "repair"),
    [
        ("arcsin(x) >= 0", "-1 <= x <= 1", "acos(x) >= 0"),
        ("asin(x) + acos(x) == pi/3", "-1 <= x <= 1", "asin(x) + acos(x) == pi/2"),
        ("asin(x) >= x", "x >= 0", "x <= 1"),
    ],
)
def test_a_slip_is_repaired(stepcheck, claim, assumed, repair):
    (step,) = stepcheck("check", claim, "--assume", assumed, "--timeout", 60, "--format", "json").data["steps"]
    assert repair in str(step["repairs"])
