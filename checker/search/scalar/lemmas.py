"""Using rows of the axiom table, and small lemmas of arithmetic, by matching.

A *row* is the name of an axiom, or a statement `conditions |- conclusion` that Z3 can prove from what
division, Abs, Min and Max mean. Its proof goes into the certificate like any other.
"""

from collections.abc import Callable
from functools import cache

from checker.kernel.meaning import is_integer_valued
from checker.kernel.scalar.axioms import AXIOMS, statement
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, step
from checker.terms import VARIABLE_OPS, Operand, Term, as_term, equal, substitute, subterms, variable

Settle = Callable[[Term], Proof]
CASE_AXIOMS = {"Abs": "abs_cases", "Min": "min_cases", "Max": "max_cases"}


@cache
def _general(row: str) -> tuple[tuple[Term, ...], Proof, dict[str, Term]]:
    conditions, conclusion = statement(AXIOMS.get(row, row))
    parts = subterms(*conditions, conclusion)
    names = {part.name: part for part in parts if part.op in VARIABLE_OPS}
    if row in AXIOMS:
        return conditions, step("axiom", conclusion, terms=(), detail=row), names
    premises = [assumed(condition) for condition in conditions]

    def from_conditions(formula: Term) -> Proof:
        return step("arithmetic", formula, *premises)

    for part in parts:
        if part.op == "/" and part.args[1].op != "num":
            premises.append(use("division", settle=from_conditions, x=part.args[0], y=part.args[1]))
        elif part.op in CASE_AXIOMS:
            premises.append(defining_cases(part))
    return conditions, from_conditions(conclusion), names


def defining_cases(term: Term) -> Proof:
    return use(CASE_AXIOMS[term.op], x=term.args[0], y=term.args[-1])


def _matches(pattern: Term, term: Term, found: dict[Term, Term]) -> bool:
    if pattern.op in VARIABLE_OPS:
        return found.setdefault(pattern, term) is term
    if not pattern.args or pattern.op != term.op or len(pattern.args) != len(term.args):
        return pattern is term
    return all(_matches(part, arg, found) for part, arg in zip(pattern.args, term.args, strict=True))


def _unsettled(condition: Term) -> Proof:
    raise ValueError(f"no proof was given for the condition {condition}")


def use(
    row: str,
    *premises: Proof,
    settle: Settle = _unsettled,
    goal: Term | None = None,
    left: Term | None = None,
    right: Term | None = None,
    **values: Operand,
) -> Proof:
    """An instance of the row, found from its values, its first premises, and its conclusion or a side of that.

    `settle` proves the conditions that are left. Raises DeadEnd if the row does not fit.
    """
    conditions, general, names = _general(row)
    found = {names[name]: as_term(value) for name, value in values.items() if name in names}
    pairs = [(condition, premise.conclusion) for condition, premise in zip(conditions, premises, strict=False)]
    pairs += [(general.conclusion, goal)] if goal else []
    pairs += [(side, term) for side, term in zip(general.conclusion.args, (left, right), strict=False) if term]
    if not all(_matches(pattern, term, found) for pattern, term in pairs):
        raise DeadEnd
    if any(name.op == "int" and not is_integer_valued(value) for name, value in found.items()):
        raise DeadEnd
    given = {premise.conclusion: premise for premise in premises}
    wanted = [substitute(condition, found) for condition in conditions]
    return applied(general, found, *[given.get(each) or settle(each) for each in wanted])


def use_with(row: str, premise: Proof, index: int, settle: Settle, left: Term | None, right: Term | None) -> Proof:
    """As `use`, where the one premise at hand is the condition at `index`."""
    found: dict[Term, Term] = {}
    if not _matches(_general(row)[0][index], premise.conclusion, found):
        raise DeadEnd
    values = {name.name: value for name, value in found.items()}

    def settle_rest(condition: Term) -> Proof:
        return premise if condition is premise.conclusion else settle(condition)

    return use(row, settle=settle_rest, goal=None, left=left, right=right, **values)


def placeholder(index: int) -> Term:
    return variable(f"z'{index}")


def identity(left: Term, right: Term, *values: Term) -> Proof:
    """A polynomial identity between terms in placeholders, at these values of the placeholders."""
    general = step("ring", equal(left, right))
    return applied(general, {placeholder(index): value for index, value in enumerate(values)})


def transitive(first: Proof, second: Proof) -> Proof:
    ops = first.conclusion.op, second.conclusion.op
    return use(f"a {ops[0]} b; b {ops[1]} c |- a {'<' if '<' in ops else '<='} c", first, second)


def weakened(proof: Proof, op: str) -> Proof:
    """From a < b or a == b, the relation `op` between the same sides."""
    return proof if proof.conclusion.op == op else use(f"a {proof.conclusion.op} b |- a {op} b", proof)


def gap_of(relation: Term) -> Term:
    """What the relation compares with 0."""
    left, right = relation.args
    return right if left.op == "num" and not left.value else right - left


def from_gap(relation: Term, proof: Proof) -> Proof:
    """The relation, from the same relation between 0 and its gap."""
    op = relation.op
    return proof if proof.conclusion is relation else use(f"0 {op} b - a |- a {op} b", proof)


def to_gap(proof: Proof) -> Proof:
    op = proof.conclusion.op
    return proof if gap_of(proof.conclusion) is proof.right else use(f"a {op} b |- 0 {op} b - a", proof)
