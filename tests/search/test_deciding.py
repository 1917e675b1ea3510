"""Each method of the search proves a claim of its kind, and a near miss of that claim is refuted."""

import pytest

from checker.kernel.judge import judge
from checker.search.decide import decide
from checker.search.outcome import Undecided
from checker.search.scalar import ProofSearch
from checker.terms import Sequent, parse, variable, variables_of

AMPLE = 120  # seconds; no test comes near it, however slow the machine


def sequent(text):
    """`conditions |- claim`, where k, m and n are integers."""
    names = {name: variable(name, integer=True) for name in "kmn"}
    conditions, claim = text.split("|-")
    *hypotheses, goal = [parse(part.strip(), names) for part in (*conditions.split(";"), claim) if part.strip()]
    return Sequent(variables_of(*hypotheses, goal), tuple(hypotheses), goal)


# The braces hold the true text, then that of the near miss.
METHODS = {
    "identity": "x > 0; p > 1 |- (x**p)**(1/(p - 1)) == x*x**({1|2}/(p - 1))",
    "logarithms": "0 < d < 1; t > 0; n >= {2|1}*log(2/d)/t**2 |- 2*exp(-n*t**2/2) <= d",
    "natural powers": "n >= 0 |- (-x*y/2)**n*x**(2*n + {1|2}) == (-1)**n*x*(x**3)**n*y**n/2**n",
    "zero base": "0 <= d <= 1; q >= {2|1.5} |- d**(1/4) <= d**(1/(4*(q - 1)))",
    "subadditive": "x >= 0; y >= 0; 0 < p <= {1|2} |- (x + y)**p <= x**p + y**p",
    "definition": "T >= 1; L > 0; h == sqrt(8*L/T) |- L/h + h*T/8 == sqrt(T*L/{2|4})",
    "pieces": "t > 0 |- Abs(Max(x - t, 0) - Max(y - t, 0)) <= Abs(x - y)/{1|1.01}",
    "derivative": "u >= 0 |- (1 + u)*log(1 + u) - u >= u**2/(2 + 2*u/{3|3.1})",
    "critical point": "x > 0; a > 0 |- log(x) <= x**a/(a*{E|2.72})",
    "concavity": "b > 0; 0 <= t <= {1|2} |- b**t <= 1 - (1 - b)*t",
    "tight point and subdivision": "x <= {1.79|1.8} |- exp(x) <= 1 + x + x**2",
    "tail": "x >= 1 |- log(x)**3 <= {11|10}*sqrt(x)",
    "absorbing tangent": "a > 0; x > 0; x >= {2|1}*a*log(a) |- x >= a*log(x)",
    "contraposition": "c > 0; t >= 1; 2**t <= (E*t/c)**c |- t <= {4|3}*c",
    "Jensen": "a > 0; b > 0; c > 0; d > 0 |- sqrt(a) + sqrt(b) + sqrt(c) + sqrt(d) <= {2|1.99}*sqrt(a + b + c + d)",
    "Hölder": "a > 0; b > 0; c > 0 |- a/sqrt(b + c) + b/sqrt(c + a) + c/sqrt(a + b) >= sqrt({3|3.01}*(a + b + c)/2)",
    "homogenising": "a > 0; b > 0; c > 0; a*b*c == {1|0.9} |- a + b + c <= a**2 + b**2 + c**2",
    "floor": "k >= 1; 2**(k - 1) {<|<=} x <= 2**k |- k <= ceiling(log(x, 2))",
    "one bad integer": "n >= {4|3} |- n**2 <= 2**n",
    "induction": "n >= 1 |- (n/{E|2.7})**n <= factorial(n)",
    "induction from a term": "0 <= k <= n |- {1|2}*factorial(k)*factorial(n - k) <= factorial(n)",
    "binomial": "1 <= k <= n |- binomial(n, k) <= ({E|2}*n/k)**k",
    "multiple angle": "|- cos(3*x) == 4*cos(x)**3 - {3|2}*cos(x)",
    "special angles": "|- cos(pi/3) + sin(5*pi/4)**2 + cos(atan(-1))**2 + atan(-1) == 3/2 {-|+} pi/4",
    "arcsine by its derivative": "{0|-0.01} <= x <= 1 |- asin(x) >= x",
    "arcsine by concavity": "0 <= x <= 1 |- asin(x) <= {pi/2|1.57}*x",
    "arccosine by subdivision": "-1 <= x <= 1 |- acos(x)/pi >= {0.878|0.879}*(1 - x)/2",
    "complementary angles": "-1 <= x <= 1 |- asin(x) {+|-} acos(x) == pi/2",
    "sine of an arcsine": "-1 <= x <= 1 |- {sin|cos}(asin(x)) == x",
    "arccosine of a cosine": "0 <= x <= {pi|3.15} |- acos(cos(x)) == x",
    "multiple of an arccosine": "-1 <= x <= 1 |- cos(3*acos(x)) == 4*x**3 - {3|2}*x",
    "arcsine is increasing": "-1 <= x {<|<=} y <= 1 |- asin(x) < asin(y)",
    "arccosine is decreasing": "-1 <= x <= y <= 1 |- acos(x) {>=|<=} acos(y)",
    "arcsine is odd": "-1 <= x <= 1 |- acos(-x) == pi {-|+} acos(x)",
    "arcsine at the edge": "|- asin(1) {==|<} pi/2",
    "special arcsines": "|- asin(sqrt(2)/2) + acos(-sqrt(3)/2) + asin(1/2) == {5|3}*pi/4",
    "constant": "|- exp(pi*sqrt(163)) {<|>} 640320**3 + 744",
    "beyond floats": "x >= {512|400} |- x*(2*x)**sqrt(2*x)*4**(2*x/3) <= 4**x",
    "far away": "x >= 1 |- log(x) <= {1000|10}*x**(1/100)",
    "high power of a literal": "x >= 1 |- sqrt(1/(4*x)**16) <= 1/(4*x)**{8|9}",
    "long disjunction": "x > 0 or y > 0 or {z > 0|z > -1} |- Max(x, y) > 1 or z > 0 or x > 0 or y > 0",
}


def variants(text):
    before, rest = text.split("{")
    choices, after = rest.split("}")
    return [sequent(before + choice + after) for choice in choices.split("|")]


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_near_miss_refuted(method):
    true, false = variants(METHODS[method])
    lines = ProofSearch(true, AMPLE).run(20_000)
    assert judge(true, {"proof": lines}).verdict == "proved"
    assert decide(false, AMPLE).judgement.verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("x >= 0 |- x*log(x) >= -1", "undefined"),
        ("|- asin(2) <= asin(2)", "undefined"),
        ("-1.0001 <= x <= 1 |- 0*acos(x) == 0", "undefined"),
        ("asin(x) > 2 |- x > 7", "vacuous"),
        ("x > 0; exp(x) < 1 + x |- x > 7", "vacuous"),
        ("x**2 + y**2 == 1 |- x + y <= 1.41", "refuted"),
        ("|- (x - 1234/567)**2 > 0", "refuted"),
        ("0 <= x |- 0 <= x**p or x == 0 or x**p < 0", "undefined"),
        ("0 <= x; x**p == y |- 0 <= x**p", "proved"),
    ],
)
def test_verdict(text, verdict):
    assert decide(sequent(text), AMPLE).judgement.verdict == verdict


def test_a_witness_is_shrunk_to_simple_numbers():
    found = decide(sequent("0 <= x <= 1; y >= 0 |- sqrt(x + y) >= sqrt(x) + sqrt(y)"), AMPLE)
    assert found.evidence["witness"] == {"x": "1", "y": "1"}


def test_unknown_says_what_is_left_and_how_close_sampling_came():
    outcome = decide(sequent("|- 4*atan(1/5) - atan(1/239) == pi/4"), AMPLE)
    assert isinstance(outcome, Undecided)
    assert "left to prove: " in outcome.reason
    assert "atan(1/239)" in outcome.reason
    assert "no violation" in outcome.reason


def test_what_is_left_is_in_the_authors_terms():
    search = ProofSearch(sequent("y > 0; z == y*sin(cos(x)) |- z*sqrt(y) < cos(sin(x))*y**(3/2)"), AMPLE)
    assert search.run(300) is None
    assert search.why_not().endswith("left to prove: sin(cos(x)) < cos(sin(x))")


@pytest.mark.parametrize(
    "text",
    [
        "x >= 1e308 |- log(x)**3 <= 11*sqrt(x)",
        "1 <= n <= 1e400 |- (n/E)**n <= factorial(n)",
    ],
)
def test_a_range_may_end_beyond_floats(text):
    lines = ProofSearch(sequent(text), AMPLE).run(2_000)
    assert judge(sequent(text), {"proof": lines}).verdict == "proved"


def test_a_range_may_start_beyond_floats():
    assert ProofSearch(sequent("x >= 1e400 |- sqrt(x) <= log(x)"), AMPLE).run(100) is None
