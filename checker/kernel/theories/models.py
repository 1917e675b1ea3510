"""A step on small ranges, a few outcomes and a small dimension, written out as a scalar sequent.

Each entry of a function, random variable or vector becomes a variable. Any point that meets the scalar hypotheses is
then a model of the original ones, in which the goal fails if the scalar goal does.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from operator import add, mul

from checker.kernel.theories.forms import closed, has_value, is_total, normal
from checker.kernel.verdict import Rejected, require
from checker.kernel.witness import outcome_at, value_of
from checker.terms import (
    CONNECTIVES,
    ONE,
    OUTCOME,
    TRUE,
    VARIABLE_OPS,
    ZERO,
    Sequent,
    Term,
    all_of,
    any_of,
    equal,
    is_random,
    less,
    make,
    num,
    rebuild,
    show,
    sort_of,
    subterms,
    unequal,
    variable,
    variables_of,
)
from checker.terms.operators import CALLS, SCALAR_OPS

MAX_WORK = 100_000  # parts written out
MAX_LENGTH = 64  # of a range, and the most outcomes or dimensions
Value = tuple[Term, ...]  # the coordinates of a vector, or one number or condition
Bindings = Mapping[Term, Value]


@dataclass(frozen=True)
class Shape:
    sizes: Mapping[Term, int]  # the variables that ranges depend on
    outcomes: int
    dimension: int


def read_shape(variables: Sequence[Term], written: object) -> Shape:
    match written:
        case {"sizes": dict(sizes), "outcomes": int(outcomes), "dimension": int(dimension)} if all(
            type(size) is int for size in sizes.values()
        ) and all(0 < each <= MAX_LENGTH for each in (outcomes, dimension)):
            return Shape({x: sizes[x.name] for x in variables if x.name in sizes}, outcomes, dimension)
    raise Rejected("a model needs its sizes, its number of outcomes and its dimension")


class Expansion:
    """Two things that get one name are only forced to be equal, which leaves the point a model."""

    def __init__(self, original: Sequent, shape: Shape) -> None:
        self.shape, self.work = shape, 0
        self.entries: dict[tuple[str, str, tuple[Value, ...]], Value] = {}
        self.arguments: dict[str, dict[Value, None]] = {"number": {}, "vector": {}}  # all that functions are given
        self.short_circuits = False  # if so, the scalar goal may lack a value where the original has one
        weights = [variable(f"P(ω{k + 1})") for k in range(shape.outcomes)]
        self.weights = weights if weights[1:] else [ONE]
        scope = {x: (num(size),) for x, size in shape.sizes.items()}
        claim = make("forall", original.goal, OUTCOME) if is_random(original.goal) else original.goal
        known = [each for hypothesis in original.hypotheses for each in closed(hypothesis)]
        seen = None
        while seen != (seen := sum(map(len, self.arguments.values()))):
            goal, hypotheses = self.goal(claim, scope), [self.statement(each, scope) for each in known]
        hypotheses += [*(less(ZERO, weight) for weight in self.weights), equal(reduce(add, self.weights), ONE)]
        hypotheses += self.consistency()
        self.sequent = Sequent(variables_of(goal, *hypotheses), tuple(hypotheses), goal)

    def consistency(self) -> list[Term]:
        """That arguments have values, and that equal arguments give equal entries."""
        needs = [equal(x, x) for seen in self.arguments.values() for value in seen for x in value if not is_total(x)]
        for (one, first), (other, second) in combinations(self.entries.items(), 2):
            self.spend()
            if one[:2] == other[:2] and [*map(len, one[2])] == [*map(len, other[2])]:
                pairs = [(x, y) for x, y in zip(sum(one[2], ()), sum(other[2], ()), strict=True) if x is not y]
                if not any(x.op == y.op == "num" for x, y in pairs):
                    needs.append(any_of([*(unequal(x, y) for x, y in pairs), all_of(map(equal, first, second))]))
        return needs

    def spend(self) -> None:
        self.work += 1
        if self.work > MAX_WORK:
            raise Rejected("the model is too large")

    def goal(self, term: Term, scope: Bindings) -> Term:
        """As written, for `and` stops at a false part, while a chain or a quantifier needs a value in every part."""
        if term.op not in ("and", "chain", "forall"):
            form = normal(term)
            is_compound = sort_of(term) == "statement" and form.op in ("and", "forall")
            require(is_compound or not any(x.op == "forall" for x in subterms(form)), "no model can refute this")
            return self.goal(form, scope) if is_compound else self.statement(form, scope)
        if term.op != "forall":
            parts = [self.goal(part, scope) for part in term.args]
        elif term.args[2:] or term.args[1] is OUTCOME:
            parts = [self.goal(term.args[0], inner) for inner in self.scopes(term, scope)]
        else:  # one failure is enough
            body, x = term.args
            name = {"int": "k", "real": "x", "vector": "v"}[x.op] + "'" * (1 + len(scope) - len(self.shape.sizes))
            return self.goal(body, {**scope, x: self.value(make(x.op, name=name), {})})
        valued = [has_value(part) for part in parts[1:] if term.op != "and" and not is_total(part)]
        return all_of([*valued, *parts])

    def statement(self, term: Term, scope: Bindings) -> Term:
        if term.op == "independent":
            return self.independence([(arg, scope) for arg in term.args])
        if term.op == "independent_family":
            return self.independence([(term.args[0], inner) for inner in self.scopes(term, scope)])
        if term.op == "same_law":
            return self.same_law(term, scope)
        if term.op == "or" and sort_of(term) == "statement":
            return make("or", *(self.statement(each, scope) for each in term.args))
        if term.op != "forall":
            return self.value(term, scope)[0]
        body, x, *limits = term.args
        if limits or x is OUTCOME:
            return all_of(self.statement(body, inner) for inner in self.scopes(term, scope))
        body = _unguarded(body, x)
        return all_of(self.statement(body, inner) for inner in self.everywhere(body, x, scope))

    def everywhere(self, body: Term, x: Term, scope: Bindings) -> list[Bindings]:
        """Beyond the arguments seen, let each function repeat its values at one of them.

        The body then takes all its values at those, provided that it uses x as an argument and in no other way.
        """
        if not _only_as_argument(body, x):
            raise Rejected("no finite model can confirm a hypothesis that has no range")
        seen = self.arguments[sort_of(x)]
        seen.setdefault(next(iter(seen), (ONE,) * (self.shape.dimension if x.op == "vector" else 1)))
        return [{**scope, x: value} for value in list(seen)]

    def scopes(self, binder: Term, scope: Bindings) -> list[Bindings]:
        if not binder.args[2:]:
            return [{**scope, OUTCOME: (num(k + 1),)} for k in range(self.shape.outcomes)]
        limits = [self.value(normal(limit), scope)[0] for limit in binder.args[2:]]
        low, high = (None if x.variables else value_of(x) for x in map(make, ("ceiling", "floor"), limits))
        if low is None or high is None or high.value - low.value > MAX_LENGTH:
            raise Rejected("a range is not known, or too long")
        return [{**scope, binder.args[1]: (num(i),)} for i in range(int(low.value), int(high.value) + 1)]

    def value(self, term: Term, scope: Bindings) -> Value:
        self.spend()
        op, width = term.op, self.shape.dimension if sort_of(term) == "vector" else 1
        if term in scope or op in VARIABLE_OPS:
            return scope.get(term, (term,))
        if op in ("Mean", "Sum", "Product", "Maximum"):
            items = [self.value(term.args[0], inner) for inner in self.scopes(term, scope)]
            return tuple(self.total(op, [item[k] for item in items]) for k in range(width))
        if op in (*CALLS, "vector"):
            return self.entry(term, [tuple(map(_worked_out, self.told(arg, scope))) for arg in term.args], width)
        if op in ("If", "Mean_given", "Sup", "MaxOver"):
            return {"If": self.branch, "Mean_given": self.conditional}.get(op, self.supremum)(term, scope)
        require(op in SCALAR_OPS or op in ("Ind", "inner"), "no finite model can give this a value")
        args = [self.value(arg, scope) for arg in term.args]
        if op == "Ind":
            return (self.indicator(args[0][0]),)
        length = max(map(len, args), default=1)
        rows = [[arg[k if arg[1:] else 0] for arg in args] for k in range(length)]  # a number meets each coordinate
        if op == "inner":
            return (reduce(add, [x * y for x, y in rows]),)
        parts = tuple(rebuild(term, each) for each in rows)
        if op in ("==", "!=") and parts[1:]:  # by a sum of squares, so that every coordinate needs a value
            return (make(op, reduce(add, [(x - y) ** 2 for x, y in rows]), ZERO),)
        return parts

    def told(self, term: Term, scope: Bindings) -> Value:
        """The value of a term that is only compared with others. That of a joint is the list of its members'."""
        if term.op == "joint":
            return sum((self.told(arg, scope) for arg in term.args), ())
        if term.op == "joint_family":
            return sum((self.told(term.args[0], inner) for inner in self.scopes(term, scope)), ())
        return self.value(term, scope)

    def by_outcome(self, term: Term, scope: Bindings) -> list[Value]:
        return [self.told(term, {**scope, OUTCOME: (num(k + 1),)}) for k in range(self.shape.outcomes)]

    def alike(self, value: Value, others: Sequence[Value]) -> list[Term]:
        require(all(len(value) == len(other) for other in others), "these values cannot be compared")
        return [self.indicator(all_of(map(equal, value, other))) for other in others]

    def branch(self, term: Term, scope: Bindings) -> Value:
        require(sort_of(term) == "number", "no finite model can give this a value")
        (condition,) = self.value(term.args[0], scope)
        outcome = None if condition.variables else outcome_at(Sequent((), (), condition), {})
        if outcome in ("holds", "violated"):
            return self.value(term.args[1 if outcome == "holds" else 2], scope)
        self.short_circuits = True
        (one,), (other,), flag = (
            self.value(term.args[1], scope),
            self.value(term.args[2], scope),
            self.indicator(condition),
        )
        return (flag * one + (1 - flag) * other,)

    def supremum(self, term: Term, scope: Bindings) -> Value:
        """Over all numbers or all vectors."""
        (body, condition), x = term.args[0].args, term.args[1]
        require(condition is TRUE and x.op != "int", "no finite model can give this a value")
        self.arguments[sort_of(x)].update(
            {(num(k),) * (self.shape.dimension if x.op == "vector" else 1): None for k in (1, 2)}
        )
        return (self.total("Maximum", [self.value(body, inner)[0] for inner in self.everywhere(body, x, scope)]),)

    def conditional(self, term: Term, scope: Bindings) -> Value:
        """The mean over the outcomes at which what is given has its present value."""
        body, given = term.args
        require(body.op not in ("joint", "joint_family"), "no finite model can give this a value")
        alike, values = self.alike(self.told(given, scope), self.by_outcome(given, scope)), self.by_outcome(body, scope)
        mass = self.total("Mean", alike)
        return tuple(self.total("Mean", [*map(mul, alike, column)]) / mass for column in zip(*values, strict=True))

    def same_law(self, statement: Term, scope: Bindings) -> Term:
        """Each value of the one is as likely for the other."""
        one, other = (self.by_outcome(arg, scope) for arg in statement.args)
        return all_of(equal(*(self.total("Mean", self.alike(x, each)) for each in (one, other))) for x in one)

    def total(self, op: str, items: Sequence[Term]) -> Term:
        if not items:
            return {"Sum": ZERO, "Product": ONE, "Maximum": ONE / ZERO}[op]
        items = [*map(mul, self.weights, items)] if op == "Mean" else items
        return reduce(lambda x, y: make({"Product": "*", "Maximum": "Max"}.get(op, "+"), x, y), items)

    def entry(self, term: Term, args: Sequence[Value], width: int) -> Value:
        texts = []
        for arg, value in zip(term.args, args, strict=True):
            text = ("ω" if arg is OUTCOME else "") + ", ".join(map(show, value))
            texts.append(f"[{text}]" if value[1:] else text)
            self.arguments.get(sort_of(arg), {}).setdefault(value)
        name = f"{term.name}({', '.join(texts)})" if texts else term.name
        if len(name) > 20 * MAX_LENGTH:
            raise Rejected("the model is too large")
        entry = tuple(variable(f"{name}[{k + 1}]" if width > 1 else name) for k in range(width))
        return self.entries.setdefault((term.op, term.name, tuple(args)), entry)

    def indicator(self, condition: Term) -> Term:
        """By floor and ceiling. Wherever this has a value, the indicator has the same."""
        if condition.op in CONNECTIVES:
            self.short_circuits |= condition.op in ("and", "or")
            parts = [self.indicator(part) for part in condition.args]
            if condition.op == "or":
                return 1 - self.total("Product", [1 - part for part in parts])
            return 1 - parts[0] if condition.op == "not" else self.total("Product", parts)
        left, right = condition.args
        gap = {"<": right - left, ">=": right - left, ">": left - right, "<=": left - right}.get(condition.op)
        positive = make("Min", ONE, make("Max", ZERO, make("ceiling", gap or make("Abs", left - right))))
        return positive if condition.op in ("<", ">", "!=") else 1 - positive

    def independence(self, members: Sequence[tuple[Term, Bindings]]) -> Term:
        """Each combination of the members' values has the product of their probabilities."""
        outcomes = range(self.shape.outcomes)
        tables = [self.by_outcome(x, scope) for x, scope in members]
        same = [[self.alike(value, table) for value in table] for table in tables]
        equations = []
        for rows in product(*same):
            self.work += len(rows) * len(outcomes)
            self.spend()
            joint = self.total("Mean", [self.total("Product", [each[k] for each in rows]) for k in outcomes])
            equations.append(equal(joint, self.total("Product", [self.total("Mean", each) for each in rows])))
        return all_of(equations)


def _worked_out(term: Term) -> Term:
    value = None if term.variables else value_of(term)
    return value if value is not None and value.op == "num" else term


def _only_as_argument(term: Term, x: Term) -> bool:
    if x not in term.variables or term is x:
        return term is not x
    return all((arg is x and term.op in CALLS) or _only_as_argument(arg, x) for arg in term.args)


def _unguarded(statement: Term, x: Term) -> Term:
    """A statement that implies this one: without alternatives such as x < 1."""
    if statement.op == "forall":
        return rebuild(statement, [_unguarded(statement.args[0], x), *statement.args[1:]])
    if statement.op != "or":
        return statement
    return make("or", *(part for part in statement.args if _only_as_argument(part, x) or not is_total(part)))
