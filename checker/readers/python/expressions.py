"""Expressions to terms, exactly as written and with the place of every part."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction

from checker.proof.facts import Opaque, Vocabulary
from checker.proof.rules import Theorem
from checker.proof.source import Span, span_of
from checker.proof.texts import Written
from checker.readers.python import aggregates, analysis, declarations, functions, matrices
from checker.readers.python.building import build, checked, link, literal
from checker.readers.python.modules import Binding, Builtin, Definition, Function, Module, Symbol, member
from checker.readers.python.values import (
    CONDITION,
    MATRIX,
    NUMBER,
    ROW,
    VECTOR,
    Abbreviation,
    Names,
    Parameter,
    Value,
    assign,
    bind,
    describe,
    plain_parameters,
    sort_of,
)
from checker.terms import PI, E, IllSorted, Term, is_random, is_statement, make, num, subterms
from checker.terms.analysis import require_asserted
from checker.terms.matrices import times
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE
from checker.terms.printing import spelling

MAX_WORK = 500_000  # expressions read for one lemma, as abbreviations can multiply
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.MatMult: "matmul"}
_NOT_OPERATORS = {
    ast.BitXor: "write ** for a power",
    ast.BitAnd: "write `and` between conditions",
    ast.BitOr: "| joins by, cite or erratum to a whole step; bracket a condition first, and write `or` for either",
    ast.FloorDiv: "write floor(a/b)",
    ast.Mod: "write a - b*floor(a/b)",
}


@dataclass
class Expressions:
    """Reads the expressions of one lemma."""

    vocabulary: Vocabulary
    theorem_of: Callable[[Function, ast.expr, Names], Theorem]
    declared: dict[Definition, Opaque]  # as these mean the same in every lemma, each is read once
    parameters: dict[str, Term] = field(default_factory=dict)
    # Gives O(...) and its relatives their meaning, while a chain is being read.
    order: Callable[[str, Written, Span], Written] | None = None
    regularities: set[Term] = field(default_factory=set)  # each `differentiable` and `continuous` so far
    _work: int = 0
    _calls: int = 0  # of definitions, within the outermost one
    _active: list[ast.AST] = field(default_factory=list)

    def number(self, node: ast.expr, names: Names) -> Written:
        return self.written(node, names, NUMBER)

    def quantity(self, node: ast.expr, names: Names) -> Written:
        """A number or a vector."""
        value = self.value(node, names)
        if not isinstance(value, Written) or sort_of(value.term) not in (NUMBER, VECTOR, MATRIX, ROW):
            raise names.error(node, f"expected a number here, but this is {describe(value)}")
        return value

    def condition(self, node: ast.expr, names: Names) -> Written:
        return self.written(node, names, CONDITION)

    def written(self, node: ast.expr, names: Names, *sorts: str) -> Written:
        value = self.value(node, names)
        if not isinstance(value, Written) or sort_of(value.term) not in sorts:
            raise names.error(node, f"expected {' or '.join(sorts)} here, but this is {describe(value)}")
        return value

    def text(self, node: ast.expr, names: Names) -> str:
        value = self.value(node, names)
        if not isinstance(value, str) or not value.strip():
            raise names.error(node, "expected some text in quotes here")
        return value

    def builtin(self, node: ast.expr, names: Names) -> str | None:
        """The name of the SymPy or checker function that this expression calls, if it is such a call."""
        callee = self.callee(node, names)
        return callee.name if isinstance(callee, Builtin) else None

    def callee(self, node: ast.expr, names: Names) -> Value | None:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            return self.value(node.func, names)
        return None

    def value(self, node: ast.expr, names: Names) -> Value:
        self._work += 1
        if self._work > MAX_WORK:
            raise names.error(node, "the definitions in this lemma expand too far")
        value = self._value(node, names)
        if self.regularities and isinstance(value, Written):
            try:
                for each in self.regularities.intersection(subterms(value.term)):
                    require_asserted(each, value.term)
            except IllSorted as error:
                raise names.error(node, str(error)) from None
        if names.hidden and isinstance(value, Written) and (outer := names.hidden & value.term.variables):
            name = min(spelling(each.name) for each in outer)
            advice = f"rename the index, or make this a function of {name} with def"
            raise names.error(node, f"this depends on the outer {name}, and not on the index {name}; {advice}")
        return value

    def _value(self, node: ast.expr, names: Names) -> Value:
        match node:
            case ast.Attribute(matrix, "T") if isinstance(self.value(matrix, names), Written):
                return build("transpose", [self.quantity(matrix, names)], names.span(node), names)
            case ast.Name() | ast.Attribute():
                return self._placed(self._lookup(node, names), node, names)
            case ast.Constant(str(text)):
                return text
            case ast.Constant(int() | float()) if not isinstance(node.value, bool):
                return _leaf(num(literal(node, names)), node, names)
            case ast.BinOp(left, op, right):
                sign = names.module.file.between(left, right)[0]
                if type(op) not in _OPERATORS:
                    raise names.error(sign, _NOT_OPERATORS.get(type(op), "this operator is not supported"))
                parts = [self.quantity(left, names), self.quantity(right, names)]
                name = times(parts[0].term, parts[1].term).op if isinstance(op, ast.Mult) else _OPERATORS[type(op)]
                return build(name, parts, names.span(node), names, sign)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.quantity(operand, names)
            case ast.UnaryOp(ast.USub(), operand):
                place = names.span(node)
                sign = span_of(names.module.file.source, place.start, place.start + 1)
                return build("neg", [self.quantity(operand, names)], place, names, sign)
            case ast.UnaryOp(ast.Not(), operand):
                return build("not", [self.condition(operand, names)], names.span(node), names)
            case ast.BoolOp(op, operands):
                parts = [self.condition(each, names) for each in operands]
                return build("and" if isinstance(op, ast.And) else "or", parts, names.span(node), names)
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                term = aggregates.membership(self, self.quantity(left, names), right, names).term
                return Written(term if isinstance(op, ast.In) else make("not", term), names.span(node))
            case ast.Compare(left, ops, rights):
                nodes = [left, *rights]
                sides = [self.quantity(each, names) for each in nodes]
                links = [link(op, nodes[i : i + 2], sides[i : i + 2], names) for i, op in enumerate(ops)]
                return build("chain", links, names.span(node), names) if links[1:] else links[0]
            case ast.Call():
                return self._call(node, names)
            case ast.Subscript(sequence, index):
                function = self.value(sequence, names)
                if isinstance(function, Opaque):
                    indices = index.elts if isinstance(index, ast.Tuple) else [index]
                    return self.applied(function, self._arguments(indices, names), node, names)
                if _is_e(function) and isinstance(index, ast.BinOp) and isinstance(index.op, ast.BitOr):
                    return functions.conditional(self, "Mean", index.left, index.right, node, names)
                if _is_e(function):
                    return build("Mean", [self.quantity(index, names)], names.span(node), names)
                if function == Builtin("P"):
                    return build("Prob", [self.condition(index, names)], names.span(node), names)
            case ast.Lambda():
                return Abbreviation(node, names.nested())
            case ast.Tuple(items) | ast.List(items):
                return tuple(self.value(item, names) for item in items)
            case ast.IfExp(test, one, other):
                parts = [self.condition(test, names), self.quantity(one, names), self.quantity(other, names)]
                return build("If", parts, names.span(node), names)
        raise names.error(node, "this is not supported in a derivation, which is read and not run")

    def define(self, node: ast.stmt, names: Names) -> bool:
        """Reads an assignment or a `def`, if that is what the statement is."""
        match node:
            case ast.Assign([target], value):
                assign(target, self.value(value, names), names)
            case ast.FunctionDef(name, decorator_list=[]):
                names.define(name, node, Abbreviation(node, names.nested()))
            case _:
                return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return True

    def applied(self, function: Opaque, arguments: Sequence[Written], node: ast.expr, names: Names) -> Written:
        sorts, name = tuple(sort_of(each.term) for each in arguments), spelling(function.name)
        if function.arbitrary and "an object" in sorts:
            raise names.error(node, f"{name} is a function of numbers")
        expected = self.vocabulary.signatures.setdefault(function.name, sorts)
        if sorts != expected:
            raise names.error(node, f"elsewhere {name} takes ({', '.join(expected)}), but here ({', '.join(sorts)})")
        call = _leaf(function(*(each.term for each in arguments)), node, names)
        return checked(replace(call, parts=tuple(arguments)), node, names)

    def expanded(self, function: Abbreviation, arguments: Mapping[str, Value]) -> Value:
        names, node = function.names.within(function.node, arguments), function.node
        with self._entered(node, names):
            if isinstance(node, ast.Lambda):
                return self.value(node.body, names)
            *definitions, last = node.body
            for each in definitions:
                if not self.define(each, names):
                    raise names.error(each, "only definitions can stand before `return`; a lemma needs @lemma(...)")
            if not isinstance(last, ast.Return) or last.value is None:
                raise names.error(last, "a definition ends with `return`; a lemma needs @lemma(...)")
            return self.value(last.value, names)

    @contextmanager
    def _entered(self, node: ast.expr | ast.FunctionDef, names: Names) -> Iterator[None]:
        """A definition may not use itself. Each call counts towards the size of a formula, even if it adds nothing."""
        if node in self._active:
            raise names.error(node, "this is defined in terms of itself; for a recurrence use Fn and an assumption")
        is_call = isinstance(node, ast.FunctionDef | ast.Lambda)
        self._calls = self._calls + is_call if self._active else 0
        if self._calls > MAX_SIZE:
            raise names.error(node, f"with its definitions put in, a formula is more than {MAX_SIZE:,} operations long")
        self._active.append(node)
        try:
            yield
        finally:
            self._active.pop()

    def _lookup(self, node: ast.Name | ast.Attribute, names: Names) -> Value:
        if isinstance(node, ast.Name):
            if node.id in names.local:
                return names.local[node.id]
            if node.id in names.assigned:
                message = "is not declared here; it is defined further down, or in another block"
                raise names.error(node, f"{names.module.file.text(node)} {message}")
            found = names.module.find(node.id)
            if found is None:
                advice = names.module.advice(node.id, list(names.local))
                raise names.error(node, f"{names.module.file.text(node)} is not declared; {advice}")
            return self._resolved(found)
        origin = self.value(node.value, names)
        if origin == Builtin("S") and node.attr == "Half":
            return Written(num(Fraction(1, 2)), names.span(node))
        if isinstance(origin, Function):
            constant = self.theorem_of(origin, node, names).constants.get(node.attr)
            if constant is None:
                raise names.error(node, f"{origin.node.name} declares no constant called {node.attr}")
            return constant if self.vocabulary.signatures[constant.name] else Parameter(constant())
        found = member(origin, node.attr) if isinstance(origin, Builtin | Module) else None
        if found is None:
            raise names.error(node, f"{names.module.file.text(node)} is not supported in a derivation")
        return self._resolved(found)

    def _resolved(self, found: Binding) -> Value:
        if isinstance(found, Function) and not found.node.decorator_list:
            return Abbreviation(found.node, Names(found.module))
        if not isinstance(found, Definition):
            return found
        if found in self.declared:
            return self.declared[found]
        names = Names(found.module)
        with self._entered(found.value, names):
            value = self.value(found.value, names)
        if found.index is None:
            if isinstance(value, Opaque) and not value.constant:
                self.declared[found] = value
            return value
        if not isinstance(value, tuple) or len(value) != found.count:
            raise names.error(found.value, f"expected {found.count} values here")
        return value[found.index]

    def _placed(self, value: Value, node: ast.expr, names: Names) -> Value:
        match value:
            case Symbol(name):
                if name not in self.parameters:
                    raise names.error(node, f"the lemma that uses the symbol {name} needs a parameter of that name")
                return _leaf(self.parameters[name], node, names)
            case Parameter(term):
                return _leaf(term, node, names)
            case Builtin("pi" | "E" as name):
                return _leaf(PI if name == "pi" else E, node, names)
        return _used(value, node, names)

    def _arguments(self, nodes: Sequence[ast.expr], names: Names) -> list[Written]:
        return [self.written(each, names, NUMBER, VECTOR, "an object") for each in nodes]

    def _call(self, node: ast.Call, names: Names) -> Value:
        function = self.value(node.func, names)
        if isinstance(function, Abbreviation):
            parameters = [each.arg for each in plain_parameters(function.node, function.names)]
            arguments = {name: self.value(each, names) for name, each in bind(node, parameters, names).items()}
            return _used(self.expanded(function, arguments), node, names)
        if isinstance(function, Builtin) and function.name in declarations.DECLARING:
            return declarations.read(self, function.name, node, names)
        if isinstance(function, Builtin) and function.name in matrices.NAMES:
            return matrices.read(self, function.name, node, names)
        if isinstance(function, Builtin) and analysis.is_analysis(self, function.name, node, names):
            return analysis.read(self, function.name, node, names)
        averages = {Builtin("P"): "Prob", Builtin("Var"): "Var"}
        op = "Mean" if _is_e(function) else averages.get(function) if isinstance(function, Builtin) else None
        if op and len(node.args) == 1 and [each.arg for each in node.keywords] == ["given"]:
            return functions.conditional(self, op, node.args[0], node.keywords[0].value, node, names)
        if _is_e(function) and len(node.args) == 1 and not node.keywords:
            averaged = self.quantity(node.args[0], names)
            if is_random(averaged.term):  # or a product was meant
                return build("Mean", [averaged], names.span(node), names)
        if not isinstance(function, Builtin | Opaque):
            advice = "; write * for a product" if describe(function) == NUMBER else ""
            raise names.error(node.func, f"this is {describe(function)}, and cannot be called here{advice}")
        if node.keywords:
            raise names.error(node.keywords[0], "this function takes no named arguments")
        if isinstance(function, Opaque):
            return self.applied(function, self._arguments(node.args, names), node, names)
        return functions.read(self, function.name, node, names)

    def bound_variable(self, name: str, op: str) -> Term:
        """`op` is real, int or vector."""
        return make(op, name=self.vocabulary.fresh(name))

    def binding(self, name: str, bound: Term, names: Names) -> Names:
        """The names under a sum or a quantifier. SymPy would put the index into a definition, and Python would not."""
        outer, hidden = names.local.get(name), names.hidden
        if outer is None and (found := names.module.find(name)) and _may_be_symbol(found):
            outer = self._resolved(found)
        if isinstance(outer, Symbol) and outer.name in self.parameters:
            outer = Parameter(self.parameters[outer.name])
        if isinstance(outer, Parameter) and outer.term in outer.term.variables:
            hidden |= {outer.term}
        return replace(names, local={**names.local, name: Parameter(bound)}, hidden=hidden)

    def selector(self, node: ast.expr, names: Names) -> Written:
        """The condition of an `if`, which may be negated."""
        written = self.condition(node, names)
        if is_statement(written.term):
            what = "independence" if written.term.op.startswith("independent") else "a statement of this kind"
            raise names.error(node, f"{what} must be a whole assumption or claim; it cannot follow `if`")
        return replace(written, span=names.span(node), uses=())


def _leaf(term: Term, node: ast.expr, names: Names) -> Written:
    return Written(term, names.span(node), names=names.meanings())


def _used(value: Value, node: ast.expr, names: Names) -> Value:
    """A definition's value, which remembers where it was asked for."""
    if not isinstance(value, Written):
        return value
    if len(value.uses) > MAX_DEPTH:
        raise names.error(node, f"with its definitions put in, a formula is more than {MAX_DEPTH} operations deep")
    uses = ((names.span(node), names.meanings()), *value.uses)
    return Written(value.term, value.span, value.parts, value.sign, value.names, uses)


def _may_be_symbol(found: Binding) -> bool:
    """Other definitions are read only where they are used."""
    if not isinstance(found, Definition):
        return isinstance(found, Symbol)
    callee = found.value.func if isinstance(found.value, ast.Call) else None
    return callee is not None and ast.unparse(callee).rpartition(".")[2] in ("Symbol", "symbols")


def _is_e(value: Value) -> bool:
    """SymPy's E is both Euler's number and, in sympy.stats, the expectation."""
    return isinstance(value, Written) and value.term is E
