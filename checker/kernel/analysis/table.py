"""The facts of calculus that proofs may use, as `premises |- conclusion` in claim syntax.

A premise that is a number says that it has a value. One of the form `range => claim` is about every real x, or every
integer i, in the range. `premises |- a <=> b` is two rows: if either of a and b has a value, they are equal.

The variables k, m and n are integers. A, B, C and D may be numbers, oo or -oo, and P any place towards which a real
variable can tend. A row with `(x, P)` also stands for the same row about sequences. The letters f, g and h may stand
for any terms, even ones that lack a value in places: under the premises, the conclusion has a value.
"""

import re
from collections.abc import Mapping
from functools import cache

from checker.terms import Term, equal, is_condition, parse, symbol, variable

_ROWS: Mapping[str, str] = {
    # The Gamma function
    "Gamma_positive": "0 < a |- 0 < Gamma(a)",
    "Gamma_domain": "Gamma(a) |- 0 < a or floor(a) != a",
    "Gamma_step": "0 < a or floor(a) != a |- Gamma(a + 1) == a*Gamma(a)",
    "Gamma_factorial": "0 <= n |- Gamma(n + 1) == factorial(n)",
    "Gamma_half": "|- Gamma(1/2) == sqrt(pi)",
    "Gamma_slope": "0 < a |- Derivative(Gamma(x), x, at=a) == Gamma(a)*digamma(a)",
    "digamma_step": "0 < a |- digamma(a + 1) == digamma(a) + 1/a",
    "digamma_slope": "0 < a |- 0 < Derivative(digamma(x), x, at=a)",
    # Derivatives
    "derivative_value": "Derivative(f(x), x, at=a) |- f(a) == f(a)",
    "derivative_congruence": "eventually(f(x) == g(x), (x, a)); f(a) == g(a); Derivative(g(x), x, at=a)"
    " |- Derivative(f(x), x, at=a) == Derivative(g(x), x, at=a)",
    "derivative_as_limit": "Limit((f(x) - f(a))/(x - a), (x, a))"
    " |- Derivative(f(x), x, at=a) == Limit((f(x) - f(a))/(x - a), (x, a))",
    "derivative_bound": "a <= b; a <= x <= b => Derivative(f(x), x) <= c |- f(b) - f(a) <= c*(b - a)",
    # Limits
    "limit_congruence": "eventually(f(x) == g(x), (x, P)) |- Limit(f(x), (x, P)) <=> Limit(g(x), (x, P))",
    "limit_monotone": "eventually(f(x) <= g(x), (x, P)); Limit(f(x), (x, P)); Limit(g(x), (x, P))"
    " |- Limit(f(x), (x, P)) <= Limit(g(x), (x, P))",
    "limit_squeeze": "eventually(g(x) <= f(x) <= h(x), (x, P)); Limit(g(x), (x, P)) == Limit(h(x), (x, P))"
    " |- Limit(f(x), (x, P)) == Limit(g(x), (x, P))",
    "limit_sides": "Limit(f(x), (x, a))"
    " |- Limit(f(x), (x, above(a))) == Limit(f(x), (x, a)) and Limit(f(x), (x, below(a))) == Limit(f(x), (x, a))",
    "limit_shift": "|- Limit(f(i + k), (i, oo, int)) <=> Limit(f(i), (i, oo, int))",
    "limit_composition": "Limit(g(x), (x, P)) == A; eventually(g(x) != A, (x, P)); Limit(f(t), (t, A))"
    " |- Limit(f(g(x)), (x, P)) == Limit(f(t), (t, A))",
    "limit_of_sum": "m <= i <= n => Limit(f(i, x), (x, P))"
    " |- Limit(Sum(f(i, x), (i, m, n)), (x, P)) == Sum(Limit(f(i, x), (x, P)), (i, m, n))",
    "bounded_by": "eventually(Abs(f(x)) <= Abs(g(x)), (x, P)); bounded(g(x), (x, P)) |- bounded(f(x), (x, P))",
    "unbounded": "bounded(f(x), (x, P)); Limit(1/f(x), (x, P)) == 0 |- 0 == 1",
    "never": "eventually(f(x) == g(x), (x, P)); eventually(f(x) != g(x), (x, P)) |- 0 == 1",
    # Integrals
    "integral_empty": "a == b |- Integral(f(x), (x, a, b)) == 0",
    "integral_reverse": "|- Integral(f(x), (x, A, B)) <=> -Integral(f(x), (x, B, A))",
    "integral_split": "Integral(f(x), (x, A, C)); Integral(f(x), (x, C, B))"
    " |- Integral(f(x), (x, A, B)) == Integral(f(x), (x, A, C)) + Integral(f(x), (x, C, B))",
    "integral_part": "A <= C <= B; A <= D <= B; Integral(f(x), (x, A, B))"
    " |- Integral(f(x), (x, C, D)) == Integral(f(x), (x, C, D))",
    "integral_monotone": "A <= B; A < x < B => f(x) <= g(x); Integral(f(x), (x, A, B)); Integral(g(x), (x, A, B))"
    " |- Integral(f(x), (x, A, B)) <= Integral(g(x), (x, A, B))",
    "integral_positive": "A < B; A < x < B => 0 < f(x); Integral(f(x), (x, A, B)) |- 0 < Integral(f(x), (x, A, B))",
    "integral_dominated": "A <= B; A < x < B => continuous(f(x), x) and Abs(f(x)) <= g(x); Integral(g(x), (x, A, B))"
    " |- Abs(Integral(f(x), (x, A, B))) <= Integral(g(x), (x, A, B))",
    "integral_cauchy_schwarz": "A <= B; A < x < B => 0 <= f(x) and 0 <= g(x) and h(x)**2 <= f(x)*g(x);"
    " Integral(f(x), (x, A, B)); Integral(g(x), (x, A, B)); Integral(h(x), (x, A, B))"
    " |- Integral(h(x), (x, A, B))**2 <= Integral(f(x), (x, A, B))*Integral(g(x), (x, A, B))",
    "integral_of_sum": "m <= i <= n => Integral(f(i, x), (x, A, B))"
    " |- Integral(Sum(f(i, x), (i, m, n)), (x, A, B)) == Sum(Integral(f(i, x), (x, A, B)), (i, m, n))",
    "antiderivative": "a <= x <= b or b <= x <= a => Derivative(g(x), x) == f(x)"
    " |- Integral(f(x), (x, a, b)) == g(b) - g(a)",
    "antiderivative_inside": "A < B; A < x < B => Derivative(g(x), x) == f(x);"
    " Limit(g(x), (x, above(A))); Limit(g(x), (x, below(B)))"
    " |- Integral(f(x), (x, A, B)) == Limit(g(x), (x, below(B))) - Limit(g(x), (x, above(A)))",
    "antiderivative_bounded": "A < B; A < x < B => Derivative(g(x), x) == f(x); Integral(f(x), (x, A, B))"
    " |- bounded(g(x), (x, above(A))) and bounded(g(x), (x, below(B)))",
    "integral_slope": "continuous(f(x), x, at=b); eventually(Integral(f(t), (t, A, x)) < oo, (x, b))"
    " |- Derivative(Integral(f(t), (t, A, x)), x, at=b) == f(b)",
    "substitution": "A < B; A < x < B => Derivative(g(x), x) != 0 and h(x) == f(g(x))*Derivative(g(x), x);"
    " Limit(g(x), (x, above(A))) == C; Limit(g(x), (x, below(B))) == D"
    " |- Integral(h(x), (x, A, B)) <=> Integral(f(x), (x, C, D))",
    "improper_above": "A < B |- Integral(f(t), (t, A, B)) <=> Limit(Integral(f(t), (t, A, x)), (x, below(B)))",
    "improper_below": "A < B |- Integral(f(t), (t, A, B)) <=> Limit(Integral(f(t), (t, x, B)), (x, above(A)))",
    "Gamma_integral": "0 < c; 0 < r; -1 < p"
    " |- Integral(x**p*exp(-c*x**r), (x, 0, oo)) == Gamma((p + 1)/r)/(r*c**((p + 1)/r))",
    "Gamma_log_integral": "0 < c; -1 < p"
    " |- Integral(x**p*exp(-c*x)*log(x), (x, 0, oo)) == Gamma(p + 1)*(digamma(p + 1) - log(c))/c**(p + 1)",
    "Beta_integral": "-1 < p; -1 < r |- Integral(x**p*(1 - x)**r, (x, 0, 1)) == Beta(p + 1, r + 1)",
    "Beta_prime_integral": "-1 < p; p + r < -1 |- Integral(x**p*(1 + x)**r, (x, 0, oo)) == Beta(p + 1, -r - p - 1)",
    "Gaussian_integral": "0 < c; 0 <= n |- Integral((x - a)**n*exp(-c*(x - a)**2), (x, -oo, oo))"
    " == (1 + (-1)**n)/2*Gamma((n + 1)/2)/c**((n + 1)/2)",
    "Dirichlet_integral": "0 < c |- Integral(sin(c*x)/x, (x, 0, oo)) == pi/2",
    # Series
    "series_as_limit": "|- Sum(f(i), (i, m, oo)) <=> Limit(Sum(f(i), (i, m, j)), (j, oo, int))",
    "series_split": "m <= k; m <= i < k => f(i)"
    " |- Sum(f(i), (i, m, oo)) <=> Sum(f(i), (i, m, k - 1)) + Sum(f(i), (i, k, oo))",
    "series_first": "f(m) |- Sum(f(i), (i, m, oo)) <=> f(m) + Sum(f(i), (i, m + 1, oo))",
    "series_shift": "|- Sum(f(i), (i, m, oo)) <=> Sum(f(i + k), (i, m - k, oo))",
    "series_terms": "Sum(f(i), (i, m, oo)) |- Limit(f(i), (i, oo, int)) == 0",
    "series_tail": "Sum(f(i), (i, m, oo)) |- Limit(Sum(f(i), (i, j, oo)), (j, oo, int)) == 0",
    "series_monotone": "m <= i => f(i) <= g(i); Sum(f(i), (i, m, oo)); Sum(g(i), (i, m, oo))"
    " |- Sum(f(i), (i, m, oo)) <= Sum(g(i), (i, m, oo))",
    "series_dominated": "m <= i => Abs(f(i)) <= g(i); Sum(g(i), (i, m, oo))"
    " |- Abs(Sum(f(i), (i, m, oo))) <= Sum(g(i), (i, m, oo))",
    "series_cauchy_schwarz": "m <= i => 0 <= f(i) and 0 <= g(i) and h(i)**2 <= f(i)*g(i);"
    " Sum(f(i), (i, m, oo)); Sum(g(i), (i, m, oo))"
    " |- Sum(h(i), (i, m, oo))**2 <= Sum(f(i), (i, m, oo))*Sum(g(i), (i, m, oo))",
    "series_converges": "1 < p; m <= i => f(i); bounded(i**p*f(i), (i, oo, int))"
    " |- Sum(f(i), (i, m, oo)) == Sum(f(i), (i, m, oo))",
    "series_diverges": "Sum(f(i), (i, m, oo)); eventually(0 < c*f(i), (i, oo, int)); bounded(1/(i*f(i)), (i, oo, int))"
    " |- 0 == 1",
    "series_telescope": "m <= i => f(i) == g(i + 1) - g(i); Limit(g(i), (i, oo, int))"
    " |- Sum(f(i), (i, m, oo)) == Limit(g(i), (i, oo, int)) - g(m)",
    "integral_test": "m <= x => Derivative(f(x), x) <= 0; Integral(f(x), (x, m, oo))"
    " |- Sum(f(i), (i, m + 1, oo)) <= Integral(f(x), (x, m, oo)) <= Sum(f(i), (i, m, oo))",
    "integral_test_finite": "m <= n; m <= x <= n => Derivative(f(x), x) <= 0"
    " |- Sum(f(i), (i, m + 1, n)) <= Integral(f(x), (x, m, n)) <= Sum(f(i), (i, m, n - 1))",
    "geometric_series": "-1 < r < 1 |- Sum((a + b*i + c*i**2)*r**i, (i, 0, oo))"
    " == a/(1 - r) + b*r/(1 - r)**2 + c*r*(1 + r)/(1 - r)**3",
    "exp_series": "|- Sum((a + b*i + c*i**2)*r**i/factorial(i), (i, 0, oo)) == (a + b*r + c*r*(1 + r))*exp(r)",
    "cosh_series": "0 <= r |- Sum(r**i/factorial(2*i), (i, 0, oo)) == cosh(sqrt(r))",
    "cos_series": "r <= 0 |- Sum(r**i/factorial(2*i), (i, 0, oo)) == cos(sqrt(-r))",
    "sinh_series": "|- Sum(a*(a**2)**i/factorial(2*i + 1), (i, 0, oo)) == sinh(a)",
    "sin_series": "|- Sum(a*(-a**2)**i/factorial(2*i + 1), (i, 0, oo)) == sin(a)",
    "log_series": "-1 <= r < 1 |- Sum(r*r**i/(i + 1), (i, 0, oo)) == -log(1 - r)",
    "atan_series": "-1 <= a <= 1 |- Sum(a*(-a**2)**i/(2*i + 1), (i, 0, oo)) == atan(a)",
    "atanh_series": "-1 < a < 1 |- Sum(a*(a**2)**i/(2*i + 1), (i, 0, oo)) == log((1 + a)/(1 - a))/2",
    "Basel_series": "|- Sum(1/(i + 1)**2, (i, 0, oo)) == pi**2/6",
}

LETTERS: Mapping[str, Term] = {
    **{name: variable(name, integer=name in "ikmn") for name in "abcprxikmnABCDP"},
    **{name: symbol(name) for name in "fgh"},
}


def _variants(name: str, text: str) -> dict[str, str]:
    if "(x, P)" in text:
        real, sequence = text.replace("(x, P)", "(x,P)"), text.replace("(x, P)", "(x, oo, int)")
        return _variants(name, real) | _variants(f"{name}_sequence", sequence)
    if found := re.fullmatch(r"(.*)\|-(.*)<=>(.*)", text):
        premises, left, right = found.groups()
        return {
            f"{name}{suffix}": f"{premises}; {valued} |- {left} == {right}"
            for suffix, valued in (("", right), ("_back", left))
        }
    return {name: text}


ROWS: Mapping[str, str] = {each: text for row in _ROWS.items() for each, text in _variants(*row).items()}
Condition = tuple[Term, Term | None]  # a claim, and the range that it is about


@cache
def row(name: str) -> tuple[tuple[Condition, ...], Term]:
    """The premises and the conclusion of a row."""

    def read(text: str) -> Term:
        term = parse(text, LETTERS, closed=True)
        return term if is_condition(term) else equal(term, term)

    premises, conclusion = ROWS[name].split("|-")
    parts = (text.rpartition("=>") for text in premises.split(";") if text.strip())
    return tuple((read(claim), read(within) if within else None) for within, _, claim in parts), read(conclusion)
