"""The rows about named laws, in the notation of `table`. The Bernoulli and Rademacher laws need none."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Law:
    statement: str  # that X has it
    parameters: str  # where there is such a law
    facts: Mapping[str, str]  # as rows, which also have the statement as a premise


def _by_weights(total: str) -> str:
    """The mean of a function, by the law's masses or density. Like any other, that mean is taken to exist."""
    return f"g(X) == g(X); finite({total}) |- E[g(X)] == {total}"


_BELL = "exp(-(z - a)**2/(2*b))/sqrt(2*pi*b)"
LAWS: Mapping[str, Law] = {
    "binomial_law": Law(
        "binomial_law(X, a, b)",
        "0 <= a and floor(a) == a and 0 <= b <= 1",
        {
            "values": "|- surely(0 <= X <= a and floor(X) == X)",
            "moments": "|- E[X] == a*b and E[X**2] == a*b*(1 - b) + (a*b)**2",
            "mgf": "|- E[exp(t*X)] == (1 - b + b*exp(t))**a",
            "mass": "0 <= k <= a |- P[X == k] == binomial(a, k)*b**k*(1 - b)**(a - k)",
            "mean": _by_weights("Sum(g(i)*binomial(a, i)*b**i*(1 - b)**(a - i), (i, 0, a))"),
        },
    ),
    "poisson": Law(
        "poisson(X, a)",
        "0 <= a",
        {
            "values": "|- surely(0 <= X and floor(X) == X)",
            "moments": "|- E[X] == a and E[X**2] == a + a**2 and E[X**3] == a + 3*a**2 + a**3",
            "mgf": "|- E[exp(t*X)] == exp(a*(exp(t) - 1))",
            "mass": "0 <= k |- P[X == k] == exp(-a)*a**k/factorial(k)",
            "mean": _by_weights("Sum(g(i)*exp(-a)*a**i/factorial(i), (i, 0, oo))"),
        },
    ),
    "geometric": Law(
        "geometric(X, a)",
        "0 < a <= 1",
        {
            "values": "|- surely(1 <= X and floor(X) == X)",
            "moments": "|- E[X] == 1/a and E[X**2] == (2 - a)/a**2",
            "mgf": "(1 - a)*exp(t) < 1 |- E[exp(t*X)] == a*exp(t)/(1 - (1 - a)*exp(t))",
            "mass": "1 <= k |- P[X == k] == a*(1 - a)**(k - 1)",
            "mean": _by_weights("Sum(g(i)*a*(1 - a)**(i - 1), (i, 1, oo))"),
            "tail": "0 <= t; floor(t) == t |- P[t < X] == (1 - a)**t and P[t + 1 <= X] == (1 - a)**t",
        },
    ),
    "uniform": Law(
        "uniform(X, a, b)",
        "a < b",
        {
            "values": "|- surely(a <= X <= b)",
            "moments": "|- E[X] == (a + b)/2 and E[X**2] == (a**2 + a*b + b**2)/3",
            "power": "0 <= k |- E[X**k] == (b**(k + 1) - a**(k + 1))/((k + 1)*(b - a))",
            "mgf": "t != 0 |- E[exp(t*X)] == (exp(t*b) - exp(t*a))/(t*(b - a))",
            "mean": _by_weights("Integral(g(z)/(b - a), (z, a, b))"),
            "tail": "a <= t <= b |- P[t < X] == (b - t)/(b - a) and P[t <= X] == (b - t)/(b - a)",
        },
    ),
    "exponential": Law(
        "exponential(X, a)",
        "0 < a",
        {
            "values": "|- surely(0 <= X)",
            "moments": "|- E[X] == 1/a and E[X**2] == 2/a**2",
            "power": "0 <= k |- E[X**k] == factorial(k)/a**k",
            "mgf": "t < a |- E[exp(t*X)] == a/(a - t)",
            "mean": _by_weights("Integral(g(z)*a*exp(-a*z), (z, 0, oo))"),
            "tail": "0 <= t |- P[t < X] == exp(-a*t) and P[t <= X] == exp(-a*t)",
        },
    ),
    "gaussian": Law(
        "gaussian(X, a, b)",
        "0 <= b",
        {
            "moments": "|- E[X] == a and E[X**2] == a**2 + b"
            " and E[X**3] == a**3 + 3*a*b and E[X**4] == a**4 + 6*a**2*b + 3*b**2",
            "mgf": "|- E[exp(t*X)] == exp(a*t + b*t**2/2)",
            "deviation": "|- E[Abs(X - a)] == sqrt(2*b/pi)",
            "square_mgf": "2*b*t < 1 |- E[exp(t*(X - a)**2)] == 1/sqrt(1 - 2*b*t)",
            "mean": "0 < b; " + _by_weights(f"Integral(g(z)*{_BELL}, (z, -oo, oo))"),
            "upper": f"0 < b |- P[t < X] == Integral({_BELL}, (z, t, oo)) and P[t <= X] == P[t < X]",
        },
    ),
}

ROWS: Mapping[str, str] = {
    **{f"{name}_parameters": f"{law.statement} |- {law.parameters}" for name, law in LAWS.items()},
    **{f"{name}_{fact}": f"{law.statement}; {text}" for name, law in LAWS.items() for fact, text in law.facts.items()},
    # The generating function determines the law, which so passes to multiples and to independent sums.
    "gaussian_by_mgf": "0 <= b; forall(E[exp(z*X)] == exp(a*z + b*z**2/2), (z, real)) |- gaussian(X, a, b)",
    "binomial_theorem": "0 <= n |- Sum(binomial(n, i)*x**i*y**(n - i), (i, 0, n)) == (x + y)**n",
    "layer_cake": "0 <= X |- E[X] == Integral(P[z < X], (z, 0, oo)) and E[X] == Integral(P[z <= X], (z, 0, oo))",
    "subgaussian_variance": "subgaussian(X, b) |- Var(X) <= b",
    "hoeffding_lemma": "a <= X <= b |- E[exp(t*(X - E[X]))] <= exp((b - a)**2*t**2/8)",
}
