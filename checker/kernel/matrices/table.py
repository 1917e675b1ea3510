"""The facts about matrices that proofs may use, as `premises |- conclusion` in claim syntax.

A, B, U, V and F(i) are matrices of any shapes that fit, X is a random one, and x is a bound column.
The rule adds the premise that each letter but F and X has a value.
"""

from collections.abc import Mapping
from functools import cache

from checker.terms import Term, parse, symbol, variable
from checker.terms.matrices import as_matrix

ROWS: Mapping[str, str] = {
    # Inverses and roots
    "inverse": "det(A) != 0 |- A@A**-1 == I and A**-1@A == I",
    "right_inverse": "A@B == I |- det(A) != 0 and A**-1 == B",
    "root": "A >= 0 |- sqrtm(A)@sqrtm(A) == A and sqrtm(A) >= 0",
    "inverse_antitone": "0 < A <= B |- B**-1 <= A**-1",
    # Traces and the Frobenius norm
    "trace_of_sum": "Sum(F(i), (i, m, n)) == Sum(F(i), (i, m, n))"
    " |- trace(Sum(F(i), (i, m, n))@A) == Sum(trace(F(i)@A), (i, m, n))",
    "trace_of_mean": "E[X] == E[X] |- trace(E[X]@A) == E[trace(X@A)]",
    "matrix_square": "|- 0 <= inner(A, A) and squares(A) == inner(A, A)",
    "matrix_cauchy_schwarz": "|- inner(A, B)**2 <= inner(A, A)*inner(B, B)"
    " and Abs(inner(A, B)) <= frobenius(A)*frobenius(B)",
    "matrix_triangle": "|- frobenius(A + B) <= frobenius(A) + frobenius(B)",
    # Eigenvalues of symmetric matrices
    "rayleigh": "A == A.T |- lambda_min(A)*inner(U, U) <= inner(U, A@U)",
    "least_eigenvalue": "A == A.T; forall(c*inner(x, x) <= inner(x, A@x), (x, vector)) |- c <= lambda_min(A)",
    "least_eigenvalue_strictly": "A == A.T; forall(inner(x, x) != 1 or c < inner(x, A@x), (x, vector))"
    " |- c < lambda_min(A)",
    "eigenvalue_affine": "A == A.T; B == a*A + b*I; 0 <= a |- lambda_min(B) == a*lambda_min(A) + b",
    "eigenvalue_order": "A == A.T |- lambda_min(A) <= lambda_max(A)",
    "eigenvalue_inverse": "0 < A |- lambda_min(A**-1)*lambda_max(A) == 1 and lambda_max(A**-1)*lambda_min(A) == 1",
    "eigenvalue_trace": "0 <= A |- lambda_max(A) <= trace(A)",
    "trace_of_product": "A == A.T; 0 <= B |- lambda_min(A)*trace(B) <= trace(A@B)",
    "weighted_cauchy_schwarz": "0 <= A |- inner(U, A@V)**2 <= inner(U, A@U)*inner(V, A@V)",
    # The operator norm
    "opnorm_eigenvalue": "|- 0 <= opnorm(A) and opnorm(A)**2 == lambda_max(A.T@A)",
    "opnorm_symmetric": "A == A.T |- opnorm(A) == Max(lambda_max(A), -lambda_min(A))",
    "opnorm_scaled": "B == a*A |- opnorm(B) == Abs(a)*opnorm(A)",
    "opnorm_transposed": "|- 0 <= opnorm(A) and opnorm(A.T) == opnorm(A)",
    "opnorm_bound": "|- frobenius(A@U) <= opnorm(A)*frobenius(U) and inner(A@U, A@U) <= opnorm(A)**2*inner(U, U)",
    "opnorm_product": "|- opnorm(A@B) <= opnorm(A)*opnorm(B)",
    "opnorm_triangle": "|- opnorm(A + B) <= opnorm(A) + opnorm(B)",
    "opnorm_frobenius": "|- opnorm(A)**2 <= inner(A, A) <= rank(A)*opnorm(A)**2",
    # Determinants and ranks
    "det_scaled": "B == a*A |- det(B) == a**rows(A)*det(A)",
    "det_product": "|- det(A@B) == det(A)*det(B)",
    "det_transposed": "|- det(A.T) == det(A)",
    "det_identity": "A == I |- det(A) == 1",
    "det_of_number": "rows(A) == 1 |- det(A) == trace(A)",
    "det_update": "det(A) != 0; B == A + U@V |- det(B) == det(A)*det(I + V@A**-1@U)",
    "det_definite": "0 <= A |- lambda_min(A)**rows(A) <= det(A) <= (trace(A)/rows(A))**rows(A)",
    "det_positive": "0 < A |- 0 < det(A)",
    "rank_bounds": "|- 0 <= rank(A) <= rows(A) and rank(A) <= cols(A)",
    "rank_product": "|- rank(A@B) <= rank(A) and rank(A@B) <= rank(B)",
    "rank_idempotent": "A@A == A |- rank(A) == trace(A)",
}

LETTERS: Mapping[str, Term] = {
    **{name: variable(name, integer=name in "mn") for name in "abcmn"},
    **{name: as_matrix(symbol(name, vector=True, random=name == "X")) for name in "ABFUVX"},
}


@cache
def row(name: str) -> tuple[Term, ...]:
    """The conclusion of a row, and then its premises."""
    premises, conclusion = ROWS[name].split("|-")
    return tuple(parse(text, LETTERS, closed=True) for text in (conclusion, *premises.split(";")) if text.strip())
