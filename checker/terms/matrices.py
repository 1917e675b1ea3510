"""Matrices. A matrix symbol is a vector symbol read as a matrix, so it can be indexed, random or bound like one."""

from checker.terms.operators import MATRICES
from checker.terms.sequent import Sequent
from checker.terms.structures import plain_sort, sort_of
from checker.terms.term import ONE, ZERO, Term, equal, make, subterms

IDENTITY = make("Identity")
Shape = tuple[Term, Term]  # rows and columns


def has_matrices(*terms: Term) -> bool:
    return any(part.op in MATRICES for part in subterms(*terms))


def is_about_matrices(sequent: Sequent) -> bool:
    """Whether it is for the kernel and the search of matrices."""
    return has_matrices(sequent.goal, *sequent.hypotheses)


def as_matrix(symbol: Term) -> Term:
    """Of a vector symbol, or of one with its arguments."""
    return make("matrix", symbol)


def as_argument(term: Term) -> Term:
    """What a function is given: a matrix goes in as the vector of its entries."""
    return make("entries", term) if plain_sort(term) in ("matrix", "row") else term


def times(left: Term, right: Term) -> Term:
    """Factors side by side: a matrix product, unless one is a number."""
    sorts = {plain_sort(left), plain_sort(right)}
    return make("*" if "number" in sorts or sorts == {"vector"} else "matmul", left, right)


def gradient_of(body: Term, x: Term, at: Term | None = None, *, second: bool = False) -> Term:
    """The gradient, or with `second` the Hessian, in a vector or matrix symbol; at x itself, or at another point."""
    op = "Hessian" if second else "Gradient" if x.op == "vector" else "MatrixGradient"
    return make(op, body, x if x.op == "vector" else x.args[0], at or x)


# What follows is about terms in which `shapes.with_shapes` has given each matrix its shape.


def shape_of(matrix: Term) -> Shape | None:
    match matrix.op, matrix.args:
        case "sized", [_, rows, columns]:
            return rows, columns
        case "Identity", [size]:
            return size, size
        case "matmul", [left, right]:
            first, second = shape_of(left), shape_of(right)
            return (first[0], second[1]) if first and second else None
        case "transpose", [only]:
            return (shape[1], shape[0]) if (shape := shape_of(only)) else None
        case "Hessian", [_, _, at]:
            return (shape[0], shape[0]) if (shape := shape_of(at)) else None
    return next((shape_of(arg) for arg in matrix.args if sort_of(arg) == "matrix"), None)


def is_zero(matrix: Term) -> Term:
    return equal(make("squares", matrix), ZERO)


def matmul(first: Term, *rest: Term) -> Term:
    return matmul(make("matmul", first, rest[0]), *rest[1:]) if rest else first


def transposed(matrix: Term) -> Term:
    return make("transpose", matrix)


def frobenius_product(left: Term, right: Term) -> Term:
    return make("trace", matmul(transposed(left), right))


def column(symbol: Term, rows: Term) -> Term:
    return make("sized", symbol, rows, ONE)
