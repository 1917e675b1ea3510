"""A step about matrices at small sizes, written out as a scalar sequent in their entries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, product
from operator import add, mul

from checker.kernel.analysis.derivatives import solved
from checker.kernel.matrices.rules import along, probes
from checker.kernel.matrices.words import shape
from checker.kernel.theories.forms import normal, statements
from checker.kernel.theories.models import Bindings, Expansion, Shape, Value
from checker.kernel.verdict import Rejected, require
from checker.kernel.witness import value_of
from checker.terms import (
    ONE,
    ZERO,
    Sequent,
    Term,
    all_of,
    equal,
    make,
    num,
    rebuild,
    sort_of,
    subterms,
    unequal,
    variable,
)
from checker.terms.operators import MATRICES

MAX_SIZE = 4
Table = list[list[Term]]  # by rows. No entry is simplified, so where a matrix has no value, none of its entries has


class MatrixModel(Expansion):
    """A matrix's value is the list of its entries, row by row."""

    def __init__(self, original: Sequent, sizes: Shape) -> None:
        self.granted: list[Term] = []  # the model is only of points at which each derivative has its formula
        super().__init__(original, sizes)
        self.sequent = replace(self.sequent, variables=tuple(sorted(self.sequent.variables, key=lambda x: x.name)))

    def consistency(self) -> list[Term]:
        return [*super().consistency(), *dict.fromkeys(self.granted)]

    def statement(self, term: Term, scope: Bindings) -> Term:
        require(term.op != "forall" or term.args[1].op != "vector", "no finite model can confirm this")
        return super().statement(term, scope)

    def goal(self, term: Term, scope: Bindings) -> Term:
        if term.op == "forall" and term.args[1].op == "vector":  # one failure is enough
            require(term.args[1] not in scope, "no model can refute this")
            entries = tuple(variable(f"v{len(scope)}'[{k + 1}]") for k in range(MAX_SIZE**2))
            return self.goal(term.args[0], {**scope, term.args[1]: entries})
        return super().goal(term, scope)

    def value(self, term: Term, scope: Bindings) -> Value:
        if term.op == "==" and term.args[0].op == "squares" and term.args[1] is ZERO:
            return (all_of(equal(each, ZERO) for each in self.value(term.args[0].args[0], scope)),)
        if term.op == "entries" or sort_of(term) == "matrix":
            return tuple(
                each for row in self.table(term.args[0] if term.op == "entries" else term, scope) for each in row
            )
        if term.op == "Derivative":
            return (self.derived(*solved(term), scope),)
        require(sort_of(term) != "vector", "no finite model can give this a value")
        return (
            (self.number(term.op, self.table(term.args[0], scope)),)
            if term.op in MATRICES
            else super().value(term, scope)
        )

    def indicator(self, condition: Term) -> Term:
        self.short_circuits = True
        return super().indicator(condition)

    def derived(self, formula: Term, needs: Sequence[Term], scope: Bindings) -> Term:
        require(all(each.op != "Derivative" for each in subterms(formula, *needs)), "no formula gives this derivative")
        self.granted += [self.statement(each, scope) for need in needs for each in statements(need)]
        return self.value(normal(formula), scope)[0]

    def size(self, term: Term, scope: Bindings) -> int:
        (size,) = self.value(normal(term), scope)
        known = None if size.variables else value_of(size)
        if known is None or known not in map(num, range(1, MAX_SIZE + 1)):
            raise Rejected("a size is not known, or too large")
        return int(known.value)

    def table(self, matrix: Term, scope: Bindings) -> Table:
        self.spend()
        rows, columns = (self.size(each, scope) for each in shape(matrix))
        cells, op, args = [[(i, j) for j in range(columns)] for i in range(rows)], matrix.op, matrix.args
        if op in ("sized", "MatrixGradient", "Hessian"):
            entries = self.symbol(matrix, rows, columns, scope)
            return [[entries[i * columns + j] for i, j in row] for row in cells]
        if op in ("Sum", "Mean"):
            items = [self.table(args[0], inner) for inner in self.scopes(matrix, scope)]
            return [[self.total(op, [item[i][j] for item in items]) for i, j in row] for row in cells]
        if op == "Identity":
            return _identity(rows)
        parts = [
            self.table(it, scope) if sort_of(it) == "matrix" else [[*self.value(it, scope)] * columns] * rows
            for it in args
        ]
        match op, parts:
            case "matmul", [left, right]:
                return _product(left, right)
            case "transpose", [only]:
                return _transposed(only)
            case "inverse", [only]:
                whole = _det(only)
                return [[(-1) ** (i + j) * _det(_without(only, j, i)) / whole for i, j in row] for row in cells]
            case "sqrtm", [only]:  # by Cayley and Hamilton; its divisor is 0 only for the matrix 0
                require(rows <= 2, "no formula gives this root")
                least, most = (make("sqrt", self.eigenvalue(only, sign)) for sign in (-1, 1))
                self.granted.append(unequal(most, ZERO))
                return [[(only[i][j] + least * most * int(i == j)) / (least + most) for i, j in row] for row in cells]
        require(op in ("+", "-", "neg", "*", "/"), "no finite model can give this a value")
        return [[rebuild(matrix, [part[i][j] for part in parts]) for i, j in row] for row in cells]

    def symbol(self, matrix: Term, rows: int, columns: int, scope: Bindings) -> Value:
        head, count = matrix.args[0], rows * columns
        if matrix.op != "sized":
            return self.gradient(matrix, count, scope)
        if head in scope:
            return scope[head]
        if head.op == "vector":
            places = product(range(1, rows + 1), range(1, columns + 1))
            return tuple(
                variable(f"{head.name}[{i}]" if shape(matrix)[1] is ONE else f"{head.name}[{i},{j}]") for i, j in places
            )
        require(head.op == "vector_call", "no finite model can give this a value")
        return self.entry(head, self.given(head.args, scope), count)

    def given(self, args: Sequence[Term], scope: Bindings) -> list[Value]:
        return [tuple(value_of(x) or x if not x.variables else x for x in self.value(arg, scope)) for arg in args]

    def gradient(self, gradient: Term, count: int, scope: Bindings) -> Value:
        """That of a declared function is free, as some smooth function has any values and gradients at a few points."""
        body, x, point = gradient.args
        if (
            gradient.op == "MatrixGradient"
            and body.op == "call"
            and body.args == (make("entries", make("sized", x, *shape(point))),)
        ):
            return self.entry(
                make("vector_call", make("entries", point), name=f"∇{body.name}"), self.given([point], scope), count
            )
        symbols = probes(gradient)[: 1 + (gradient.op == "Hessian")]
        formula, needs = along(gradient, *(make("sized", each, *shape(point)) for each in symbols))
        require(all(normal(each) is not gradient for each in subterms(formula)), "no formula gives this gradient")
        units = [tuple(row) for row in _identity(len(self.value(point, scope)))]
        choices = product(units, repeat=len(symbols))
        return tuple(
            self.derived(formula, needs, {**scope, **dict(zip(symbols, each, strict=True))}) for each in choices
        )

    def number(self, op: str, table: Table) -> Term:
        match op:
            case "trace":
                return reduce(add, [row[i] for i, row in enumerate(table)])
            case "squares":
                return reduce(add, [each**2 for row in table for each in row])
            case "det":
                return _det(table)
            case "lambda_min":
                return self.eigenvalue(table, -1)
            case "opnorm":
                grams = _product(table, _transposed(table)), _product(_transposed(table), table)
                return make("sqrt", self.eigenvalue(min(grams, key=len), 1, is_symmetric=True))
        require(op == "rank", "no finite model can give this a value")
        orders = range(1, 1 + min(len(table), len(table[0])))
        return reduce(add, [self.indicator(unequal(_squared_minors(table, k), ZERO)) for k in orders])

    def eigenvalue(self, table: Table, sign: int, *, is_symmetric: bool = False) -> Term:
        """The greater or the lesser. It has no value unless the matrix is symmetric."""
        require(len(table) <= 2, "no formula gives this eigenvalue")
        if len(table) == 1:
            return table[0][0]
        (a, b), (c, d) = table
        found = (a + d + sign * make("sqrt", (a - d) ** 2 + 4 * b**2)) / 2
        return found if is_symmetric else found + make("sqrt", -((b - c) ** 2))


def _identity(size: int) -> Table:
    return [[num(int(i == j)) for j in range(size)] for i in range(size)]


def _transposed(table: Table) -> Table:
    return [list(column) for column in zip(*table, strict=True)]


def _product(left: Table, right: Table) -> Table:
    return [[reduce(add, map(mul, row, column)) for column in _transposed(right)] for row in left]


def _without(table: Table, i: int, j: int) -> Table:
    return [row[:j] + row[j + 1 :] for row in table[:i] + table[i + 1 :]]


def _det(table: Table) -> Term:
    if len(table) <= 1:
        return table[0][0] if table else ONE
    return reduce(add, [num((-1) ** j) * each * _det(_without(table, 0, j)) for j, each in enumerate(table[0])])


def _squared_minors(table: Table, order: int) -> Term:
    choices = product(combinations(table, order), combinations(range(len(table[0])), order))
    return reduce(add, [_det([[row[j] for j in columns] for row in rows]) ** 2 for rows, columns in choices])
