"""Claims and what justifies them: chains, quantifiers, orders of growth, `by`, `cite` and `erratum`."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from checker.proof import rules
from checker.proof.facts import Fact, Misuse, Opaque
from checker.proof.orders import Regime, order_relations
from checker.proof.rules import Abstraction
from checker.proof.steps import Proof
from checker.proof.texts import Written
from checker.proof.tree import Application, Chain, Goal, Instance, Known, Link, Reason, Use, stated, within_regime
from checker.readers.python.aggregates import opened
from checker.readers.python.building import build, link
from checker.readers.python.expressions import Expressions
from checker.readers.python.functions import ORDERS
from checker.readers.python.modules import Function
from checker.readers.python.values import (
    MATRIX,
    Abbreviation,
    Named,
    Names,
    Parameter,
    Value,
    bind,
    describe,
    plain_parameters,
    sort_of,
)
from checker.terms import Captured, Term, is_random
from checker.terms.matrices import as_argument, as_matrix

_MARKERS = ("by", "cite", "erratum")


@dataclass
class Claims:
    """Reads the claims of one lemma."""

    proof: Proof
    expressions: Expressions
    assumed: list[Fact] = field(default_factory=list)

    def fact(self, node: ast.expr, names: Names) -> tuple[Fact, Written]:
        """A condition that is only stated here, and how its body is written."""
        bound, guards, body, inner = self.quantified(node, names)
        written = self.expressions.condition(body, inner)
        return stated(written, bound, guards), written

    def goal(self, node: ast.expr, names: Names) -> Goal:
        """As `fact`, for one that a block goes on to prove."""
        bound, guards, body, inner = self.quantified(node, names)
        written = self.expressions.condition(body, inner)
        return Goal(stated(written, bound, guards), written, tuple(guards))

    def quantified(self, node: ast.expr, names: Names) -> tuple[tuple[Term, ...], list[Written], ast.expr, Names]:
        """The bound variables, guards and body of `all(body for k in ints(1) if guard)`, and the names in the body."""
        bound: list[Term] = []
        guards: list[Written] = []
        while self.expressions.builtin(node, names) == "all":
            match node:
                case ast.Call(args=[ast.GeneratorExp(body, clauses) | ast.ListComp(body, clauses)], keywords=[]):
                    node = body
                case _:
                    raise names.error(node, "write all(condition for k in ints(1))")
            for clause in clauses:
                variable, membership = opened(self.expressions, clause, names)
                bound.append(variable)
                guards += membership
                names = self.expressions.binding(ast.unparse(clause.target), variable, names)
                guards += [self.expressions.selector(each, names) for each in clause.ifs]
                for each in filter(is_random, (guard.term for guard in guards)):
                    advice = "write `not (condition) or claim`"
                    raise names.error(clause.iter, f"{each} is random, so it cannot select values; {advice}")
        return tuple(bound), guards, node, names

    def chain(
        self,
        node: ast.expr,
        names: Names,
        label: str,
        options: Sequence[ast.keyword],
        *,
        composed: bool = False,
        is_erratum: bool = False,
    ) -> Chain:
        """With `composed`, the links must make one chain, and give the relation between its ends."""
        node, outer = self.unmarked(node, names)
        bound, ranges, node, inner = self.quantified(node, names)
        node, markers = self.unmarked(node, inner)
        outside, inside = self.reason(outer, names), self.reason(markers, inner)
        regime = self._regime(options, names)
        written = self._links(node, inner, regime)
        if (is_erratum or (outside.erratum, inside.erratum) != (None, None)) and len(written) > 1:
            raise names.error(node, "an erratum is about one link; put it after that link's right side")
        ends = [claim for claim, _ in written]
        with reported(inner, node):
            regime.check_reachable(self.assumed)
            if composed and len(ends) > 1 and isinstance(node, ast.Compare) and len(node.ops) > 1:
                outermost = [ends[0].parts[0], ends[-1].parts[1]]
                ends = [build(rules.compose([each.term.op for each in ends]), outermost, inner.span(node), inner)]
        links = []
        for index, (claim, markers) in enumerate(written, 1):
            description = f"{label} {index} of {len(written)}" if len(written) > 1 or label == "step" else label
            reason, limits = self.reason(markers, inner), tuple(regime.conditions())
            links.append(Link(claim, description, reason, limits, regime.taken()))
        gives = within_regime(regime, links, [stated(each, bound, ranges) for each in ends])
        return Chain(tuple(links), gives, tuple(ranges), outside, inside, regime.is_universal)

    def unmarked(self, node: ast.expr, names: Names) -> tuple[ast.expr, list[ast.Call]]:
        """`x | by(h) | erratum("...")` as x and its markers."""
        markers: list[ast.Call] = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr) and isinstance(node.right, ast.Call):
            if self.expressions.builtin(node.right, names) not in _MARKERS:
                break
            markers.insert(0, node.right)
            node = node.left
        return node, markers

    def reason(self, markers: Sequence[ast.Call], names: Names) -> Reason:
        reason = Reason()
        for marker in markers:
            match self.expressions.builtin(marker, names):
                case "by":
                    if marker.keywords:
                        raise names.error(marker.keywords[0], "by(...) takes no named arguments")
                    reason = replace(reason, uses=(*reason.uses, *(self.use(each, names) for each in marker.args)))
                case "cite":
                    source = bind(marker, ["source"], names)["source"]
                    reason = replace(reason, cited=self.expressions.text(source, names))
                case _:
                    note = bind(marker, ["note"], names)["note"]
                    reason = replace(reason, erratum=self.expressions.text(note, names))
        return reason

    def is_use(self, node: ast.expr, names: Names) -> bool:
        """Whether this applies a lemma or takes an instance of a fact."""
        return isinstance(self.expressions.callee(self.unmarked(node, names)[0], names), Function | Named)

    def use(self, node: ast.expr, names: Names) -> Use:
        """A named fact, an instance of one, or an applied lemma."""
        node, markers = self.unmarked(node, names)
        callee = self.expressions.callee(node, names)
        if not isinstance(callee, Function | Named) or not isinstance(node, ast.Call):
            value = self.expressions.value(node, names)
            if not isinstance(value, Named) or markers:
                advice = "give it its arguments" if isinstance(value, Function) else "prove it with have(...) first"
                raise names.error(node, f"expected a named fact or an applied lemma here; {advice}")
            return Known(value.facts)
        reason = self.reason(markers, names)
        if reason.cited is not None:
            raise names.error(node, "cite each premise on a line of its own, before this one")
        with reported(names, node):
            if isinstance(callee, Function):
                return self._application(callee, node, names, reason)
            if reason.erratum is not None or node.keywords:
                raise names.error(node, "an instance takes only the values of its variables, and by(...)")
            for fact in callee.facts:
                if len(fact.bound) != len(node.args):
                    raise names.error(node, f"this fact has {len(fact.bound)} variables to give values to: {fact}")
            sorts = [[sort_of(name) for name in fact.bound] for fact in callee.facts]
            if any(each != sorts[0] for each in sorts):
                raise names.error(node, "these facts are about different things; give each its own name")
            values = [
                self.expressions.written(each, names, sort) for each, sort in zip(node.args, sorts[0], strict=True)
            ]
            return Instance(callee.facts, tuple(values), names.span(node), reason)

    def _application(self, lemma: Function, call: ast.Call, names: Names, reason: Reason) -> Application:
        theorem = self.expressions.theorem_of(lemma, call, names)
        arguments: dict[str, Written | Abstraction] = {}
        for name, node in bind(call, list(theorem.parameters), names).items():
            parameter = theorem.parameters[name]
            if isinstance(parameter, Opaque):
                arguments[name] = self._abstraction(node, names, parameter)
            elif any(as_matrix(parameter) in fact.parts for fact in theorem.facts):
                given = self.expressions.written(node, names, MATRIX)
                arguments[name] = Written(as_argument(given.term), given.place, (given,))
            else:
                arguments[name] = self.expressions.written(node, names, sort_of(parameter))
        return Application(theorem, arguments, names.span(call), reason)

    def _abstraction(self, node: ast.expr, names: Names, parameter: Opaque) -> Abstraction:
        sorts = self.expressions.vocabulary.signatures.get(parameter.name, ("a number",))
        result = "a vector" if parameter.kind == "Vector" else "a number"
        if not sorts:
            return Abstraction((), self.expressions.written(node, names, result))
        function, count = self.expressions.value(node, names), len(sorts)
        spelled = ["k"] * count
        if isinstance(function, Abbreviation):
            spelled = [each.arg for each in plain_parameters(function.node, function.names)]
        ops = ["vector" if each == "a vector" else "real" for each in sorts]
        variables = list(map(self.expressions.bound_variable, spelled, ops))
        body: Value | None = None
        if isinstance(function, Opaque):
            body = self.expressions.applied(
                function, [Written(each, names.span(node)) for each in variables], node, names
            )
        elif isinstance(function, Abbreviation) and len(spelled) == count:
            body = self.expressions.expanded(function, dict(zip(spelled, map(Parameter, variables), strict=True)))
        if not isinstance(body, Written) or describe(body) != result:
            given = f"({', '.join(sorts)})" if "vector" in ops else f"{count} number{'' if count == 1 else 's'}"
            raise names.error(node, f"expected a function from {given} to {result} here")
        return Abstraction(tuple(variables), body)

    def _regime(self, options: Sequence[ast.keyword], names: Names) -> Regime:
        chosen: dict[str, tuple[Term, ...]] = {}
        for option in options:
            if option.arg not in ("large", "small", "fixed"):
                raise names.error(option, "the options here are large, small and fixed")
            nodes = option.value.elts if isinstance(option.value, ast.Tuple | ast.List) else [option.value]
            chosen[option.arg] = self.variables(nodes, names)
        for each in chosen.get("fixed", ()):
            if each in (*chosen.get("large", ()), *chosen.get("small", ())):
                raise names.error(options[0], f"{each} cannot both be fixed and tend to a limit")
        large, small, fixed = (chosen.get(each, ()) for each in ("large", "small", "fixed"))
        return Regime(self.expressions.vocabulary, large, small, fixed)

    def variables(self, nodes: Sequence[ast.expr], names: Names) -> tuple[Term, ...]:
        terms = tuple(self.expressions.number(each, names).term for each in nodes)
        for node, term in zip(nodes, terms, strict=True):
            if term not in self.proof.variables:
                raise names.error(node, "expected one of the lemma's parameters here")
        return terms

    def _links(self, node: ast.expr, names: Names, regime: Regime) -> list[tuple[Written, list[ast.Call]]]:
        if not isinstance(node, ast.Compare):
            return [(self.expressions.condition(node, names), [])]
        nodes, markers = zip(*(self.unmarked(each, names) for each in (node.left, *node.comparators)), strict=True)
        if markers[0]:
            raise names.error(markers[0][0], "this belongs after the right side of a link")
        kind = self.expressions.builtin(nodes[-1], names)
        if kind in ORDERS and len(nodes) == 2 and isinstance(node.ops[0], ast.Eq):
            bound = bind(nodes[1], ["bound"], names)["bound"]
            sides = [self.expressions.number(each, names) for each in (nodes[0], bound)]
            with reported(names, node):
                relations = order_relations(regime, kind, link(node.ops[0], nodes, sides, names))
            return [(each, markers[1]) for each in relations]
        sides = []
        for index, each in enumerate(nodes):
            before = len(regime.factors)
            regime.universal = index == 0
            with self._orders(regime, names, each):
                sides.append(self.expressions.quantity(each, names))
                regime.check_side(sides[-1].term, [side.term for side in sides[:-1]])
            if len(regime.factors) > before and isinstance(node.ops[max(index - 1, 0)], ast.Eq | ast.NotEq):
                raise names.error(each, "`f == O(g)` must be a whole claim; in a chain or a formula, write <= or >=")
        lefts = [node.left, *node.comparators]  # with their markers, which stand before the next sign
        return [
            (link(op, (lefts[i], nodes[i + 1]), sides[i : i + 2], names), markers[i + 1])
            for i, op in enumerate(node.ops)
        ]

    @contextmanager
    def _orders(self, regime: Regime, names: Names, node: ast.expr) -> Iterator[None]:
        self.expressions.order = regime.order
        try:
            with reported(names, node):
                yield
        finally:
            self.expressions.order = None


@contextmanager
def reported(names: Names, node: ast.expr) -> Iterator[None]:
    """Gives a misused rule its place."""
    try:
        yield
    except (Misuse, Captured) as error:
        raise names.error(node, str(error)) from None
