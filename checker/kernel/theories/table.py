"""The facts about sums, expectations and vectors that proofs may use, as `premises |- conclusion` in claim syntax.

R is the range (i, m, n). The variables j, k, m and n are integers, u, v and w are vectors, and W to Z are random,
as are the vectors U and V. A premise that is random outside E speaks of every outcome. The letters that take arguments
may stand for any terms, even ones that lack a value in places: under the premises, the conclusion has a value.
"""

from collections.abc import Mapping
from functools import cache

from checker.kernel.theories import conditioning, laws, sets
from checker.terms import Term, parse, symbol, variable

ROWS: Mapping[str, str] = {
    "congruence": "x == y; f(x) == f(x) |- f(x) == f(y)",
    "induction": "m <= n; f(m) <= 0; forall(0 < f(i) or f(i + 1) <= 0, (i, m, n - 1)) |- f(n) <= 0",
    # Sums
    "count": "m <= n + 1 |- Sum(1, R) == n - m + 1",
    "empty": "n < m |- Sum(f(i), R) == 0",
    "single": "m == n; f(m) == f(m) |- Sum(f(i), R) == f(m)",
    "split": "m <= k + 1; k <= n; forall(f(i) == f(i), R)"
    " |- Sum(f(i), R) == Sum(f(i), (i, m, k)) + Sum(f(i), (i, k + 1, n))",
    "shift": "forall(f(i) == f(i), R) |- Sum(f(i), R) == Sum(f(i - k), (i, m + k, n + k))",
    "reverse": "forall(f(i) == f(i), R) |- Sum(f(i), R) == Sum(f(k - i), (i, k - n, k - m))",
    "telescope": "m <= n + 1; forall(f(i) == f(i), (i, m, n + 1)) |- Sum(f(i + 1) - f(i), R) == f(n + 1) - f(m)",
    "one_term": "m <= k <= n; forall(0 <= f(i), R) |- f(k) <= Sum(f(i), R)",
    "exchange": "forall(forall(f(i, l) == f(i, l), (l, j, k)), R)"
    " |- Sum(Sum(f(i, l), (l, j, k)), R) == Sum(Sum(f(i, l), R), (l, j, k))",
    "exchange_triangle": "forall(forall(f(i, l) == f(i, l), (l, m, i)), R)"
    " |- Sum(Sum(f(i, l), (l, m, i)), R) == Sum(Sum(f(i, l), (i, l, n)), (l, m, n))",
    "hoelder_sum": "0 <= t <= 1; forall(0 <= f(i) and 0 <= g(i) and h(i) <= f(i)**t*g(i)**(1 - t), R)"
    " |- Sum(h(i), R) <= Sum(f(i), R)**t*Sum(g(i), R)**(1 - t)",
    "minkowski_sum": "1 <= p; forall(Abs(h(i)) <= Abs(f(i)) + Abs(g(i)), R)"
    " |- Sum(Abs(h(i))**p, R)**(1/p) <= Sum(Abs(f(i))**p, R)**(1/p) + Sum(Abs(g(i))**p, R)**(1/p)",
    # Products and maxima
    "product_empty": "n < m |- Product(f(i), R) == 1",
    "product_single": "m == n; f(m) == f(m) |- Product(f(i), R) == f(m)",
    "product_split": "m <= k + 1; k <= n; forall(f(i) == f(i), R)"
    " |- Product(f(i), R) == Product(f(i), (i, m, k))*Product(f(i), (i, k + 1, n))",
    "product_shift": "forall(f(i) == f(i), R) |- Product(f(i), R) == Product(f(i - k), (i, m + k, n + k))",
    "product_equal": "forall(f(i) == g(i), R) |- Product(f(i), R) == Product(g(i), R)",
    "product_monotone": "forall(0 <= f(i) <= g(i), R) |- 0 <= Product(f(i), R) <= Product(g(i), R)",
    "product_constant": "m <= n + 1 |- Product(x, R) == x**(n - m + 1)",
    "product_times": "forall(f(i)*g(i) == h(i), R) |- Product(f(i), R)*Product(g(i), R) == Product(h(i), R)",
    "product_telescope": "m <= n + 1; forall(f(i) != 0, (i, m, n + 1)) |- Product(f(i + 1)/f(i), R) == f(n + 1)/f(m)",
    "product_exp": "forall(f(i) == exp(g(i)), R) |- Product(f(i), R) == exp(Sum(g(i), R))",
    "maximum_above": "m <= k <= n; forall(f(i) == f(i), R) |- f(k) <= Maximum(f(i), R)",
    "maximum_attained": "m <= n; forall(f(i) == f(i) and g(f(i)) <= x, R) |- g(Maximum(f(i), R)) <= x",
    # Expectations
    "mean_of_sum": "forall(X(i) == X(i), R) |- E[Sum(X(i), R)] == Sum(E[X(i)], R)",
    "hoelder_mean": "0 <= t <= 1; 0 <= X and 0 <= Y and Z <= X**t*Y**(1 - t) |- E[Z] <= E[X]**t*E[Y]**(1 - t)",
    "minkowski_mean": "1 <= p; Abs(Z) <= Abs(X) + Abs(Y) |- Lp(Z, p) <= Lp(X, p) + Lp(Y, p)",
    "minkowski_family": "1 <= p; forall(X(i) == X(i), R) |- Lp(Sum(X(i), R), p) <= Sum(Lp(X(i), p), R)",
    "null_event": "0 <= X; E[X] <= 0 |- P[0 < X] == 0",
    "independent_product": "independent(X(i), R); forall(g(i, X(i)) == g(i, X(i)), R)"
    " |- E[Product(g(i, X(i)), R)] == Product(E[g(i, X(i))], R)",
    "independent_variance": "independent(X(i), R); forall(g(i, X(i)) == g(i, X(i)), R)"
    " |- Var(Sum(g(i, X(i)), R)) == Sum(Var(g(i, X(i))), R)",
    "independent_pair": "independent(X(i), R); m <= j <= n; m <= k <= n; j != k |- independent(X(j), X(k))",
    # Vectors
    "vector_congruence": "u == v; f(u) == f(u) |- f(u) == f(v)",
    "square": "|- 0 <= inner(u, u)",
    "cauchy_schwarz": "|- inner(u, v)**2 <= inner(u, u)*inner(v, v) and Abs(inner(u, v)) <= norm(u)*norm(v)",
    "triangle": "|- norm(u + v) <= norm(u) + norm(v)",
    "inner_of_sum": "forall(w(i) == w(i), R) |- inner(Sum(w(i), R), v) == Sum(inner(w(i), v), R)",
    "norm_of_sum": "forall(w(i) == w(i), R) |- norm(Sum(w(i), R)) <= Sum(norm(w(i)), R)",
    "inner_of_mean": "U == U |- inner(E[U], v) == E[inner(U, v)]",
    "norm_of_mean": "U == U |- norm(E[U]) <= E[norm(U)] and norm(E[U])**2 <= E[norm(U)**2]",
    "independent_vectors": "independent(U, V) |- E[inner(U, V)] == inner(E[U], E[V])",
    "independent_vector_pair": "independent(U(i), R); m <= j <= n; m <= k <= n; j != k |- independent(U(j), U(k))",
    **sets.ROWS,
    **conditioning.ROWS,
    **laws.ROWS,
}

LETTERS: Mapping[str, Term] = {
    **{name: variable(name, integer=name in "jkmn") for name in "abjkmnptxy"},
    **{name: symbol(name, vector=name in "uvwUV", random=name in "UVWXYZ") for name in "fghuvwABUVWXYZ"},
}


@cache
def row(name: str) -> tuple[tuple[Term, ...], Term]:
    """The premises and the conclusion of a row."""
    premises, conclusion = ROWS[name].replace(", R)", ", (i, m, n))").split("|-")
    parts = [parse(text, LETTERS, closed=True) for text in (*premises.split(";"), conclusion) if text.strip()]
    return tuple(parts[:-1]), parts[-1]
