"""The facts of real analysis that proofs may use, as `conditions |- conclusion` in claim syntax.

The variables k, m and n are integers and all others are real. Under its conditions, every term of a row has a value.
"""

from collections.abc import Mapping
from functools import cache

from checker.kernel.meaning import core
from checker.terms import Term, parse, variable

AXIOMS: Mapping[str, str] = {
    "division": "y != 0 |- x/y*y == x",
    "abs_cases": "|- 0 <= x and Abs(x) == x or x < 0 and Abs(x) == -x",
    "min_cases": "|- x <= y and Min(x, y) == x or y < x and Min(x, y) == y",
    "max_cases": "|- x <= y and Max(x, y) == y or y < x and Max(x, y) == x",
    # Integers
    "floor_bounds": "|- floor(x) <= x < floor(x) + 1",
    "floor_of_integer": "|- floor(n) == n",
    "floor_positive": "1 <= x |- 0 < floor(x)",
    "floor_monotone": "x <= y |- floor(x) <= floor(y)",
    "integer_gap": "m < n |- m + 1 <= n",
    "integer_power": "0 <= n |- floor(m**n) == m**n",
    "integer_factorial": "0 <= n |- floor(factorial(n)) == factorial(n)",
    "integer_binomial": "0 <= n; 0 <= k |- floor(binomial(n, k)) == binomial(n, k)",
    "factorial_positive": "0 <= n |- 0 < factorial(n)",
    "binomial_nonnegative": "0 <= n; 0 <= k |- 0 <= binomial(n, k)",
    "factorial_zero": "|- factorial(0) == 1",
    "factorial_step": "0 <= n |- factorial(n + 1) == (n + 1)*factorial(n)",
    "factorial_monotone": "m <= n; 0 <= m |- factorial(m) <= factorial(n)",
    "binomial_inside": "0 <= k; k <= n |- binomial(n, k) == factorial(n)/(factorial(k)*factorial(n - k))",
    "binomial_outside": "0 <= n; n < k |- binomial(n, k) == 0",
    "binomial_upper": "0 <= k; 0 <= n |- binomial(n, k) <= n**k/factorial(k)",
    "binomial_lower": "1 <= k; k <= n |- (n/k)**k <= binomial(n, k)",
    "binomial_total": "0 <= k; 0 <= n |- binomial(n, k) <= 2**n",
    # Exponential and logarithm
    "exp_zero": "|- exp(0) == 1",
    "exp_positive": "|- 0 < exp(x)",
    "exp_of_sum": "|- exp(x + y) == exp(x)*exp(y)",
    "exp_of_difference": "|- exp(x - y) == exp(x)/exp(y)",
    "exp_of_negation": "|- exp(-x) == 1/exp(x)",
    "exp_increasing": "x < y |- exp(x) < exp(y)",
    "exp_monotone": "x <= y |- exp(x) <= exp(y)",
    "exp_tangent": "|- 1 + x <= exp(x)",
    "exp_of_log": "0 < x |- exp(log(x)) == x",
    "log_one": "|- log(1) == 0",
    "log_nonzero": "0 < x; x != 1 |- log(x) != 0",
    "log_of_exp": "|- log(exp(x)) == x",
    "log_of_product": "0 < x; 0 < y |- log(x*y) == log(x) + log(y)",
    "log_of_quotient": "0 < x; 0 < y |- log(x/y) == log(x) - log(y)",
    "log_of_power": "0 < x |- log(x**p) == p*log(x)",
    "log_increasing": "0 < x; x < y |- log(x) < log(y)",
    "log_monotone": "0 < x; x <= y |- log(x) <= log(y)",
    "log_tangent": "0 < x |- log(x) <= x - 1",
    # Powers
    "power_as_exp": "0 < x |- x**p == exp(p*log(x))",
    "power_of_exp": "|- exp(x)**p == exp(p*x)",
    "power_of_zero": "0 < p |- 0**p == 0",
    "power_of_one": "|- 1**p == 1",
    "power_positive": "0 < x |- 0 < x**p",
    "power_nonnegative": "0 <= x; 0 <= p |- 0 <= x**p",
    "power_of_power": "0 <= x; 0 <= p; 0 <= q |- (x**p)**q == x**(p*q)",
    "power_of_sum": "0 <= x; 0 <= p; 0 <= q |- x**(p + q) == x**p*x**q",
    "power_of_product": "0 <= x; 0 <= y; 0 <= p |- (x*y)**p == x**p*y**p",
    "power_of_quotient": "0 <= x; 0 < y; 0 <= p |- (x/y)**p == x**p/y**p",
    "power_negated": "0 < x |- x**(-p) == 1/x**p",
    "power_increasing": "0 <= x; x < y; 0 < p |- x**p < y**p",
    "power_monotone": "0 <= x; x <= y; 0 <= p |- x**p <= y**p",
    "power_antitone": "0 < x; x <= y; p <= 0 |- y**p <= x**p",
    "exponent_monotone": "1 <= x; p <= q |- x**p <= x**q",
    "exponent_antitone": "0 <= x; x <= 1; 0 < p; p <= q |- x**q <= x**p",
    "exponent_antitone_positive": "0 < x; x <= 1; p <= q |- x**q <= x**p",
    "power_subadditive": "0 <= x; 0 <= y; 0 < p; p <= 1 |- (x + y)**p <= x**p + y**p",
    "power_superadditive": "0 <= x; 0 <= y; 1 <= p |- x**p + y**p <= (x + y)**p",
    "power_convex": "0 <= x; 0 <= y; 0 <= w; w <= 1; 1 <= p |- (w*x + (1 - w)*y)**p <= w*x**p + (1 - w)*y**p",
    "power_concave": "0 <= x; 0 <= y; 0 <= w; w <= 1; 0 < p; p <= 1 |- w*x**p + (1 - w)*y**p <= (w*x + (1 - w)*y)**p",
    "bernoulli_convex": "0 <= x; 1 <= p |- 1 + p*(x - 1) <= x**p",
    "bernoulli_concave": "0 <= x; 0 <= p; p <= 1 |- x**p <= 1 + p*(x - 1)",
    "natural_power_of_sum": "0 <= m; 0 <= n |- x**(m + n) == x**m*x**n",
    "natural_power_of_multiple": "0 <= m; 0 <= n |- x**(m*n) == (x**n)**m",
    "natural_power_of_power": "0 <= m; 0 <= n |- (x**m)**n == (x**n)**m",
    "natural_power_of_product": "0 <= n |- (x*y)**n == x**n*y**n",
    "natural_power_of_quotient": "0 <= n; 0 < y |- (x/y)**n == x**n/y**n",
    "power_of_negative": "x < 0 |- x**n == (-1)**n*(-x)**n",
    "sign_alternates": "|- n == 2*floor(n/2) and (-1)**n == 1 or n == 2*floor(n/2) + 1 and (-1)**n == -1",
    # Trigonometry
    "sin_zero": "|- sin(0) == 0",
    "cos_zero": "|- cos(0) == 1",
    "sin_half_pi": "|- sin(pi/2) == 1",
    "cos_half_pi": "|- cos(pi/2) == 0",
    "sin_quarter_pi": "|- sin(pi/4) == 2**(1/2)/2",
    "cos_quarter_pi": "|- cos(pi/4) == 2**(1/2)/2",
    "sin_sixth_pi": "|- sin(pi/6) == 1/2",
    "cos_sixth_pi": "|- cos(pi/6) == 3**(1/2)/2",
    "sin_odd": "|- sin(-x) == -sin(x)",
    "cos_even": "|- cos(-x) == cos(x)",
    "sin_of_sum": "|- sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
    "cos_of_sum": "|- cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
    "sin_period": "|- sin(n*pi) == 0",
    "cos_period": "|- cos(n*pi) == (-1)**n",
    "pythagoras": "|- sin(x)**2 + cos(x)**2 == 1",
    "sin_positive": "0 < x; x < pi |- 0 < sin(x)",
    "sin_nonnegative": "0 <= x; x <= pi |- 0 <= sin(x)",
    "cos_positive": "-pi/2 < x; x < pi/2 |- 0 < cos(x)",
    "cos_nonnegative": "-pi/2 <= x; x <= pi/2 |- 0 <= cos(x)",
    "asin_odd": "-1 <= x; x <= 1 |- asin(-x) == -asin(x)",
    "asin_range": "-1 <= x; x <= 1 |- -pi/2 <= asin(x) <= pi/2",
    "asin_increasing": "x < y; -1 <= x; y <= 1 |- asin(x) < asin(y)",
    "asin_monotone": "x <= y; -1 <= x; y <= 1 |- asin(x) <= asin(y)",
    "asin_of_sin": "-pi/2 <= x; x <= pi/2 |- asin(sin(x)) == x",
    "asin_of_cos": "0 <= x; x <= pi |- asin(cos(x)) == pi/2 - x",
    "sin_of_asin": "-1 <= x; x <= 1 |- sin(asin(x)) == x",
    "cos_of_asin": "-1 <= x; x <= 1 |- cos(asin(x)) == (1 - x**2)**(1/2)",
    "atan_zero": "|- atan(0) == 0",
    "atan_one": "|- atan(1) == pi/4",
    "atan_odd": "|- atan(-x) == -atan(x)",
    "atan_range": "|- -pi/2 < atan(x) < pi/2",
    "atan_monotone": "x <= y |- atan(x) <= atan(y)",
    "sin_of_atan": "|- sin(atan(x)) == x/(1 + x**2)**(1/2)",
    "cos_of_atan": "|- cos(atan(x)) == 1/(1 + x**2)**(1/2)",
}

_INTEGERS = {name: variable(name, integer=True) for name in "kmn"}


@cache
def statement(row: str) -> tuple[tuple[Term, ...], Term]:
    """The conditions and the conclusion of a row, in the core language."""
    conditions, conclusion = row.split("|-")
    parts = [core(parse(text, _INTEGERS)) for text in (*conditions.split(";"), conclusion) if text.strip()]
    return tuple(parts[:-1]), parts[-1]
