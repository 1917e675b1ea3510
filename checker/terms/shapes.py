"""The shapes of a step's matrices and vectors, inferred from how they are combined.

A step is about all sizes of at least 1 at which its parts fit together. In the result there are only matrices, each
symbol is `sized`, a vector is a column, and a row times a column is the trace of their product.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from checker.terms.domains import partial_parts
from checker.terms.matrices import Shape, frobenius_product, is_zero, matmul, transposed
from checker.terms.operators import BINDERS, RELATIONS
from checker.terms.printing import spelling
from checker.terms.sequent import Sequent
from checker.terms.structures import IllSorted, sort_of
from checker.terms.term import (
    ONE,
    ZERO,
    Term,
    at_most,
    conjuncts,
    equal,
    fresh,
    make,
    oriented,
    rebuild,
    substitute,
    subterms,
    variable,
    variables_of,
)

MAX_POWER = 12
_SIZES = ("rows", "cols", "dim")
_SQUARE = ("trace", "det", "inverse", "sqrtm", "lambda_min", "lambda_max")
_Scope = Mapping[Term, Hashable]  # what tells each bound variable from its namesakes


class Mismatch(IllSorted):
    """Two sizes that are declared apart would have to be the same."""


def with_shapes(sequent: Sequent) -> Sequent:
    """The same step. Raises Mismatch, or IllSorted for what cannot be said of matrices."""
    for part in subterms(sequent.goal, *sequent.hypotheses):
        if part.op in _SIZES and partial_parts(part):  # the size replaces it, and always has a value
            raise IllSorted(f"{part.args[0]} may have no value; ask for the size of one of its letters")
        if part.op == "Identity" and part.args and not _is_size(part.args[0], sequent):
            raise IllSorted(f"{part} needs {part.args[0]} to be a positive integer; assume that")
    goal, *hypotheses = shaped([sequent.goal, *sequent.hypotheses], sequent.hypotheses)
    hypotheses += proper_sizes(goal, *hypotheses)
    return Sequent(variables_of(*sequent.variables, goal, *hypotheses), tuple(dict.fromkeys(hypotheses)), goal)


def _is_size(size: Term, sequent: Sequent) -> bool:
    """Whether it is plainly a positive integer: a numeral, the size of a matrix, or an integer with such a bound."""
    if size.op in (*_SIZES, "num"):
        return size.op in _SIZES or (size.value >= 1 and size.value.denominator == 1)
    facts = [oriented(part) for each in sequent.hypotheses for part in conjuncts(each)]
    sizes = [each.args for each in facts if each.op == "==" and any(side.op in _SIZES for side in each.args)]
    bounds = [(each.op, each.args[0]) for each in facts if each.op in ("<", "<=") and each.args[1] is size]
    is_positive = any(low.op == "num" and (low.value > 0 or (low is ZERO and op == "<")) for op, low in bounds)
    return any(size in each for each in sizes) or (size.op == "int" and is_positive)


def shaped(terms: Sequence[Term], hypotheses: Sequence[Term] = ()) -> list[Term]:
    """`hypotheses` may declare sizes, as rows(A) == n does."""
    inference = _Inference()
    for each in (part for hypothesis in hypotheses for part in conjuncts(hypothesis)):
        if each.op == "==" and any(side.op in _SIZES for side in each.args):
            inference.same(inference.visit(each.args[0], {})[0], inference.visit(each.args[1], {})[0], each)
    lowered = [inference.visit(term, {})[0] for term in terms]
    inference.settle_identities()
    taken = list(variables_of(*terms))
    for size, name in inference.open.items():
        if inference.find(size) is size:
            taken.append(inference.merged.setdefault(size, fresh(variable(name, integer=True), taken)))
    return [substitute(term, {size: inference.find(size) for size in inference.open}) for term in lowered]


def proper_sizes(*terms: Term) -> list[Term]:
    """That each size in these shaped terms is a positive integer."""
    parts = [part for part in subterms(*terms) if part.op in ("sized", "Identity")]
    sizes = dict.fromkeys(size for part in parts for size in part.args[part.op == "sized" :] if size is not ONE)
    return [at_most(ONE, n) for n in sizes] + [equal(make("floor", n), n) for n in sizes if n.op != "int"]


@dataclass
class _Inference:
    open: dict[Term, str] = field(default_factory=dict)  # the sizes that nothing declares, with a name for each
    merged: dict[Term, Term] = field(default_factory=dict)
    symbols: dict[Hashable, Shape] = field(default_factory=dict)

    def find(self, size: Term) -> Term:
        while size in self.merged:
            size = self.merged[size]
        return size

    def new(self, name: str) -> Term:
        self.open[size := variable(f"size {len(self.open)}", integer=True)] = spelling(name)
        return size

    def same(self, one: Term, other: Term, within: Term) -> None:
        age = {size: at for at, size in enumerate(self.open)}  # a declared size comes first, and then the oldest
        one, other = sorted(map(self.find, (one, other)), key=lambda size: age.get(size, -1))
        if one is not other:
            if other not in self.open:
                raise Mismatch(f"the shapes in {within} do not fit: {one} would have to be {other}")
            self.merged[other] = one

    def alike(self, one: Shape, other: Shape, within: Term) -> Shape:
        self.same(one[0], other[0], within)
        self.same(one[1], other[1], within)
        return one

    def shape_for(self, key: Hashable, name: str) -> Shape:
        if key not in self.symbols:
            self.symbols[key] = self.new(f"rows_{name}"), self.new(f"cols_{name}")
        return self.symbols[key]

    def settle_identities(self) -> None:
        """An identity that touches no other matrix, as in trace(I), has the step's only size."""
        sizes = {self.find(size) for shape in self.symbols.values() for size in shape}
        loose = [size for size in self.open if self.find(size) is size and size not in sizes]
        if loose and len(sizes := sizes - {ONE}) > 1:
            raise IllSorted("nothing says what size an identity has: write Identity(n)")
        for size in loose:
            self.same(next(iter(sizes), loose[0]), size, size)

    def visit(self, term: Term, scope: _Scope) -> tuple[Term, Shape | None]:
        match term.op, term.args:
            case "matrix", [inner] if inner.op == "entries":
                return self.visit(inner, scope)
            case "entries", [inner]:
                return self.visit(inner, scope)
            case "matrix", [symbol] if symbol.op in ("vector", "vector_call"):
                return self._symbol(symbol, scope)
            case "vector" | "vector_call", _:
                lowered, shape = self._symbol(term, scope)
                self.same(shape[1], ONE, term)
                return lowered, shape
            case "sized", [_, rows, columns]:
                return term, (self._size(rows, scope), self._size(columns, scope))
            case "Identity", sizes:
                size = self._size(sizes[0], scope) if sizes else self.new("size")
                return make("Identity", size), (size, size)
            case "chain", links if any(sort_of(side) != "number" for link in links for side in link.args):
                return self.visit(make("and", *links), scope)
            case "call", _:
                return self._applied(term, scope), None
            case "**", [base, exponent] if sort_of(base) == "matrix":
                return self.visit(_power(base, exponent), scope)
            case "**", [base, two] if base.op in ("norm", "frobenius") and two.op == "num" and two.value == 2:
                return self.visit(make("inner", *base.args, *base.args), scope)
            case op, [body, x, *limits] if op in BINDERS:
                return self._bound(term, body, x, limits, scope)
        parts = [self.visit(arg, scope) for arg in term.args]
        args, shapes = [each for each, _ in parts], [shape for _, shape in parts if shape]
        return self._operation(term, args, shapes) if shapes else (rebuild(term, args), None)

    def _size(self, size: Term, scope: _Scope) -> Term:
        if not size.variables.isdisjoint(scope) and size.op not in _SIZES:
            raise IllSorted(f"a size cannot be {size}, which varies within a sum or a quantifier")
        return self.visit(size, scope)[0]

    def _symbol(self, symbol: Term, scope: _Scope) -> tuple[Term, Shape]:
        shape = self.shape_for(scope.get(symbol, (symbol.op, symbol.name)), symbol.name)
        return make("sized", self._applied(symbol, scope), *shape), shape

    def _applied(self, call: Term, scope: _Scope) -> Term:
        """Each argument of a function has one shape."""
        args = []
        for place, (arg, shape) in enumerate(self.visit(each, scope) for each in call.args):
            if shape:
                self.alike(self.shape_for((call.name, place), call.name), shape, call)
            args.append(make("entries", arg) if shape else arg)
        return rebuild(call, args)

    def _bound(self, term: Term, body: Term, x: Term, limits: list[Term], scope: _Scope) -> tuple[Term, Shape | None]:
        key, ends = object(), [self.visit(each, scope) for each in limits]
        inside, shape = self.visit(body, {**scope, x: key})
        op = "MatrixGradient" if term.op == "Gradient" else term.op
        if op in ("MatrixGradient", "Hessian") and (point := ends[0][1]):
            self.alike(self.shape_for(key, x.name), point, term)
            shape = point if op == "MatrixGradient" else (point[0], point[0])
        elif shape and op == "independent_family":
            inside, shape = make("entries", inside), None
        elif (shape and op != "Sum") or (not shape and sort_of(term) == "vector"):
            raise IllSorted(f"{term} cannot stand in a step with matrices")
        return make(op, inside, x, *(end for end, _ in ends)), shape

    def _operation(self, term: Term, args: list[Term], shapes: list[Shape]) -> tuple[Term, Shape | None]:
        op, (rows, columns) = term.op, shapes[0]
        if op in ("+", "-", "inner", *RELATIONS):
            self.alike(shapes[0], shapes[-1], term)
        if op in (*_SQUARE, "psd", "pd", "<", "<=", ">=", ">"):
            self.same(rows, columns, term)
        match op:
            case "+" | "-" | "neg" | "*" | "/" | "inverse" | "sqrtm" | "Mean":
                return rebuild(term, args), shapes[0]
            case "transpose":
                return transposed(args[0]), (columns, rows)
            case "matmul":
                self.same(columns, shapes[1][0], term)
                is_number = sort_of(term) == "number"
                return (make("trace", matmul(*args)), None) if is_number else (matmul(*args), (rows, shapes[1][1]))
            case "rows" | "dim" | "cols":
                return columns if op == "cols" else rows, None
            case "inner" | "norm" | "frobenius":
                product = frobenius_product(args[0], args[-1])
                return product if op == "inner" else make("sqrt", product), None
            case "trace" | "det" | "lambda_min" | "lambda_max" | "opnorm" | "rank" | "squares":
                return rebuild(term, args), None
            case "independent":
                return rebuild(term, [make("entries", it) if sort_of(it) == "matrix" else it for it in args]), None
            case _ if op in (*RELATIONS, "psd", "pd"):
                return _relation(op, *args), None
        raise IllSorted(f"{term} cannot stand in a step with matrices")


def _relation(op: str, left: Term, right: Term = ZERO) -> Term:
    """The order of matrices is the semidefinite order, and their difference must be symmetric."""
    larger, smaller = (right, left) if op in ("<", "<=") else (left, right)
    gap = larger if smaller is ZERO else -smaller if larger is ZERO else larger - smaller
    if op in ("==", "!="):
        return make(op, *is_zero(gap).args)
    sign = make("<=" if op in ("<=", ">=", "psd") else "<", ZERO, make("lambda_min", gap))
    return make("and", is_zero(gap - transposed(gap)), sign)


def _power(base: Term, exponent: Term) -> Term:
    value = _literal(exponent)
    if value is None or value.denominator > 2 or not 0 < abs(value.numerator) <= MAX_POWER:
        raise IllSorted(f"the exponent of a matrix must be an integer or half of one, up to {MAX_POWER} and not 0")
    root = make("sqrtm", base) if value.denominator == 2 else base
    factor = root if value > 0 else make("inverse", root)
    return matmul(*[factor] * abs(value.numerator)) if value != 1 else matmul(base, make("Identity"))


def _literal(term: Term) -> Fraction | None:
    match term.op, [_literal(arg) for arg in term.args]:
        case "num", _:
            return term.value
        case "neg", [Fraction() as value]:
            return -value
        case "/", [Fraction() as top, Fraction() as bottom] if bottom:
            return top / bottom
    return None
