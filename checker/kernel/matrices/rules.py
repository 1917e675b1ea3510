"""The rules for matrices. Each gives premises and a fact, as in `theories.rules`.

Every rule first has the shapes of its terms checked, and asks that their sizes be positive integers.
"""

from collections.abc import Mapping
from functools import partial, reduce
from operator import sub

from checker.kernel.analysis import rules as analysis
from checker.kernel.analysis.derivatives import solved
from checker.kernel.matrices.table import LETTERS, ROWS, row
from checker.kernel.matrices.words import polynomial, shape, with_plain_traces
from checker.kernel.meaning import is_whole
from checker.kernel.theories.forms import has_value, normal, parts_have_values
from checker.kernel.theories.rules import Inference, Premise
from checker.kernel.verdict import require
from checker.terms import ONE, ZERO, Term, equal, fresh, instantiate, make, sort_of, substitute, subterms, symbol
from checker.terms.matrices import column, frobenius_product, is_zero, matmul
from checker.terms.shapes import proper_sizes, shaped

ATOMS = ("trace", "det", "lambda_min", "opnorm", "rank", "squares")  # numbers that have values if their parts do


def _fitting(*terms: Term) -> list[Term]:
    """The terms in normal form, if they have all their shapes and these fit."""
    require(all(map(sort_of, terms)) and shaped(terms) == list(terms), "a matrix has no shape")
    return list(map(normal, terms))


def _ready(*terms: Term) -> list[Term]:
    return [*proper_sizes(*terms), *map(has_value, terms)]


def _vanishes(matrix: Term) -> Term:
    return is_zero(matrix.args[0] if matrix.op == "transpose" else matrix)


def _value(terms: list[Term]) -> Inference:
    if len(terms) != 1 or terms[0].op not in ATOMS:
        return analysis.RULES["value"](terms)
    return [Premise(parts_have_values(terms[0]))], has_value(terms[0])


def _parts(terms: list[Term]) -> Inference:
    """The converse of `value`: an inverse within is of a regular matrix, and an eigenvalue of a symmetric one."""
    require(len(terms) == 1 and terms[0].op in ATOMS, "it needs a number of a matrix")
    return [Premise(has_value(terms[0]))], parts_have_values(terms[0])


def _trace(terms: list[Term]) -> Inference:
    """A trace is linear, and does not change when a word is rotated or transposed."""
    require(len(terms) == 1 and terms[0].op == "trace", "it needs a trace")
    (trace,) = _fitting(*terms)
    return [Premise(make("and", *_ready(*trace.args)))], equal(trace, with_plain_traces(trace))


def _trace_of_zero(terms: list[Term]) -> Inference:
    """Terms Z and V: if Z is 0, so is the trace of Z@V."""
    require(len(terms) == 2, "it needs two matrices")
    (trace,) = _fitting(make("trace", matmul(*terms)))
    return [Premise(make("and", *_ready(*trace.args), _vanishes(terms[0])))], equal(with_plain_traces(trace), ZERO)


def _ring(terms: list[Term]) -> Inference:
    """Terms M, U1, Z1, V1, U2...: if each Z is 0, and so is each coefficient of M - U1@Z1@V1 - ..., then M is 0."""
    require(len(terms) % 3 == 1 and all(sort_of(each) == "matrix" for each in terms), "it needs matrices")
    (rest,) = _fitting(reduce(sub, map(matmul, terms[1::3], terms[2::3], terms[3::3]), terms[0]))
    given = make("and", *_ready(*terms), *map(_vanishes, terms[2::3]))
    cancelled = make("and", *(equal(each, ZERO) for each in polynomial(rest).values()))
    return [Premise(given), Premise(cancelled)], is_zero(terms[0])


def probes(matrix: Term) -> tuple[Term, Term]:
    """Two vector symbols that are not in the matrix."""
    u, v = (fresh(symbol(name, vector=True), matrix.variables) for name in ("u_", "v_"))
    return u, v


def _entries(terms: list[Term]) -> Inference:
    """A matrix is 0 if u.T@M@v is, for all columns u and v."""
    require(len(terms) == 1 and sort_of(terms[0]) == "matrix", "it needs a matrix")
    (matrix,) = _fitting(*terms)
    (u, v), (rows, columns) = probes(matrix), shape(matrix)
    right = make("Identity", ONE) if columns is ONE else column(v, columns)
    entry = equal(frobenius_product(column(u, rows), matmul(matrix, right)), ZERO)
    every = make("forall", entry if columns is ONE else make("forall", entry, v), u)
    return [Premise(every), Premise(make("and", *_ready(matrix)))], is_zero(matrix)


def along(gradient: Term, *directions: Term) -> tuple[Term, tuple[Term, ...]]:
    """The derivative of a gradient's function in one direction, or of a Hessian's in two; and what that needs.

    No need depends on a direction. So every part is differentiable, and not only along each line.
    """
    (body, x, point), steps = gradient.args, list[Term]()
    for direction in directions:
        steps.append(analysis.arbitrary("real", gradient, *directions, *steps))
        point = point + steps[-1] * direction
    slope = normal(instantiate(body, {x: make("entries", point)}))
    for step in steps:
        slope = make("Derivative", slope, step, ZERO)
    formula, needs = solved(slope)
    unmoved = {normal(substitute(point, dict.fromkeys(steps, ZERO))): gradient.args[2]}
    return substitute(formula, unmoved), tuple(substitute(each, unmoved) for each in needs)


def _gradient(terms: list[Term]) -> Inference:
    """Terms: a gradient and a direction, or a Hessian and two columns."""
    count = {"MatrixGradient": 1, "Hessian": 2}.get(terms[0].op) if terms else None
    require(len(terms) - 1 == count and all(sort_of(each) == "matrix" for each in terms), "it needs directions")
    gradient, *directions = terms
    product = frobenius_product(directions[0], matmul(gradient, *directions[1:]))
    gradient, product, *directions = _fitting(gradient, product, *directions)
    require(count == 1 or shape(gradient.args[2])[1] is shape(directions[0])[1] is ONE, "a Hessian is about columns")
    general = [make("sized", x, *shape(gradient.args[2])) for x in probes(product)][:count]
    needs = along(gradient, *general)[1]
    require(not _mentions(needs, *probes(product)), "a part is differentiable only along lines")
    fact = make("and", equal(gradient, gradient), equal(product, along(gradient, *directions)[0]))
    return [Premise(make("and", *_ready(gradient.args[2], *directions), *needs))], fact


def _mentions(terms: tuple[Term, ...], *symbols: Term) -> bool:
    return not set(subterms(*terms)).isdisjoint(symbols)


def _row(name: str, terms: list[Term]) -> Inference:
    """A row of the table, with a term for each letter: c, 1/2, A, U@V, F(i)..."""
    values, admitted = {}, []
    for letter, value in zip(terms[::2], terms[1::2], strict=True):
        require(sort_of(letter) == sort_of(value), "a value is of the wrong sort")
        is_family = letter.op == "matrix" and letter.args[0].op == "vector_call"
        require(
            letter in LETTERS.values() or (is_family and [it.op for it in letter.args[0].args] == ["int"]), "no letter"
        )
        values[letter.args[0] if letter.args else letter] = make("entries", value) if letter.args else value
        admitted += [] if is_family else [is_whole(value) if letter.op == "int" else has_value(value)]
    fact, *premises = shaped([instantiate(each, values) for each in row(name)])
    return [Premise(each) for each in (make("and", *proper_sizes(fact, *premises), *admitted), *premises)], fact


OWN_RULES: Mapping[str, analysis.Rule] = {
    "parts": _parts,
    "trace": _trace,
    "trace_of_zero": _trace_of_zero,
    "matrix_ring": _ring,
    "entries": _entries,
    "gradient": _gradient,
    **{name: partial(_row, name) for name in ROWS},
}
RULES: Mapping[str, analysis.Rule] = {**analysis.RULES, **OWN_RULES, "value": _value}
