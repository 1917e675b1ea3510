"""The rows about conditional expectation and equal laws, in the notation of `table`.

That E[. | Z] is linear and monotone, with coefficients that Z tells, is the rule `linear`.
"""

from collections.abc import Mapping

_SAMPLE = "joint(X(i), R)"
_REPLACED = "joint(If(i == k, Y, X(i)), R)"
_EXCHANGED = "joint(If(i == j, X(k), If(i == k, X(j), X(i))), R)"


def _equal_means(one: str, other: str) -> str:
    return f"{one} == {one}; {other} == {other} |- E[{one}] == E[{other}]"


ROWS: Mapping[str, str] = {
    "tower": "X == X; Z == Z |- E[E[X | Z]] == E[X]",
    "tower_nested": "X == X; known(Y, Z) |- E[E[X | Z] | Y] == E[X | Y]",
    "given_of_sum": "forall(X(i) == X(i), R); Z == Z |- E[Sum(X(i), R) | Z] == Sum(E[X(i) | Z], R)",
    "inner_of_given": "U == U; known(V, Z) |- inner(E[U | Z], V) == E[inner(U, V) | Z]",
    "hoelder_given": "0 <= t <= 1; Z == Z; 0 <= X and 0 <= Y and W <= X**t*Y**(1 - t)"
    " |- E[W | Z] <= E[X | Z]**t*E[Y | Z]**(1 - t)",
    "null_event_given": "0 <= X; Z == Z |- 0 < E[X | Z] or P[0 < X | Z] == 0",
    "known_later": "known(X, Y); known(Y, Z) |- known(X, Z)",
    "known_vector_later": "known(U, Y); known(Y, Z) |- known(U, Z)",
    "known_member": f"m <= k <= n; forall(X(i) == X(i), R) |- known(X(k), {_SAMPLE})",
    "known_vector_member": "m <= k <= n; forall(U(i) == U(i), R) |- known(U(k), joint(U(i), R))",
    "freeze": "independent(X, Z); forall(E[g(X, z)] <= h(z), (z, real)) |- E[g(X, Z) | Z] <= h(Z)",
    "independent_past": "independent(X(i), R); m <= k <= n; j < k |- independent(X(k), joint(X(i), (i, m, j)))",
    "independent_vector_past": "independent(U(i), R); m <= k <= n; j < k |- independent(U(k), joint(U(i), (i, m, j)))",
    "independent_rest": "independent(X(i), R); m <= k <= n |- independent(X(k), joint(If(i == k, 0, X(i)), R))",
    "same_mean": "same_law(X, Y); " + _equal_means("g(X)", "g(Y)"),
    "same_vector_mean": "same_law(U, V); " + _equal_means("g(U)", "g(V)"),
    "exchange_pair": "independent(X, Y); same_law(X, Y); " + _equal_means("g(X, Y)", "g(Y, X)"),
    "exchange_two": "independent(X(i), R); m <= j <= n; m <= k <= n; same_law(X(j), X(k)); "
    + _equal_means(f"g({_SAMPLE}, X(j), X(k))", f"g({_EXCHANGED}, X(k), X(j))"),
    "replace_one": f"independent(X(i), R); independent({_SAMPLE}, Y); m <= k <= n; same_law(X(k), Y); "
    + _equal_means(f"g({_SAMPLE}, X(k), Y)", f"g({_REPLACED}, Y, X(k))"),
    "same_law_symmetric": "same_law(X, Y) |- same_law(Y, X)",
    "same_law_transitive": "same_law(X, Y); same_law(Y, Z) |- same_law(X, Z)",
}
