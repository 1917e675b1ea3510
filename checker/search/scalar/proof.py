"""Proofs as the search builds them, with holes for what is left, and their text as a certificate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from checker.terms import Term, equal, substitute, subterms

if TYPE_CHECKING:
    from checker.search.scalar.context import Context

_LONGEST_REPEATED = 7  # a larger term that is needed twice gets a name
_LONGEST_INLINE = 400


class DeadEnd(Exception):
    """This way of proving the goal does not work out."""


class Goal(NamedTuple):
    context: Context
    formula: Term


@dataclass(frozen=True, eq=False, slots=True)
class Proof:
    """A step of the kernel's, or a hole. Nothing here is checked until the certificate is replayed."""

    rule: str
    conclusion: Term
    premises: tuple[Proof, ...]
    terms: tuple[Term, ...]
    detail: str
    holes: tuple[Goal, ...]

    @property
    def left(self) -> Term:
        return self.conclusion.args[0]

    @property
    def right(self) -> Term:
        return self.conclusion.args[1]


def step(
    rule: str, conclusion: Term, *premises: Proof, terms: tuple[Term, ...] | None = None, detail: str = ""
) -> Proof:
    holes: tuple[Goal, ...] = ()
    for premise in premises:
        if premise.holes:
            holes += tuple(goal for goal in premise.holes if goal not in holes)
    return Proof(rule, conclusion, premises, (conclusion,) if terms is None else terms, detail, holes)


def hole(goal: Goal) -> Proof:
    return Proof("hole", goal.formula, (), (), "", (goal,))


def assumed(formula: Term) -> Proof:
    return step("assume", formula)


def reflexive(term: Term) -> Proof:
    return step("logic", equal(term, term))


def applied(general: Proof, values: Mapping[Term, Term], *settled: Proof) -> Proof:
    """The theorem at these values, with some of its hypotheses settled."""
    terms = tuple(term for name, value in values.items() if name is not value for term in (name, value))
    if not terms and not settled:
        return general
    proof = step("apply", substitute(general.conclusion, values), general, *settled, terms=terms)
    if not general.holes:
        return proof
    # What is settled comes first: it is usually the smaller part, and fails sooner.
    holes = tuple(dict.fromkeys(goal for premise in (*settled, general) for goal in premise.holes))
    return Proof(proof.rule, proof.conclusion, proof.premises, terms, "", holes)


def rewritten(formula: Term, proof: Proof, *equations: Proof) -> Proof:
    """The formula, from one that differs only by the equations."""
    if formula is proof.conclusion:
        return proof
    return step("rewrite", formula, proof, *(each for each in equations if each.left is not each.right))


def congruent(left: Term, right: Term, *equations: Proof) -> Proof:
    if len(equations) == 1 and equations[0].conclusion.args == (left, right):
        return equations[0]
    return rewritten(equal(left, right), reflexive(left), *equations)


def chained(first: Proof, *rest: Proof) -> Proof:
    """From a == b, b == c, ..., the equation between the ends."""
    for equation in rest:
        unchanged = first.left is first.right
        first = equation if unchanged else rewritten(equal(first.left, equation.right), first, equation)
    return first


def flipped(equation: Proof) -> Proof:
    return congruent(equation.right, equation.left, equation)


def certificate_lines(proof: Proof, filling: Callable[[Goal], Proof]) -> list[str]:
    """The certificate of a proof whose holes are all filled. Equal steps are written once."""
    numbers: dict[Proof, int] = {}
    rows: dict[tuple[str, tuple[int, ...], tuple[Term, ...], str], int] = {}

    def number(node: Proof) -> int:
        if node not in numbers:
            if node.rule == "hole":
                numbers[node] = number(filling(node.holes[0]))
            else:
                row = node.rule, tuple([number(premise) for premise in node.premises]), node.terms, node.detail
                numbers[node] = rows.setdefault(row, len(rows) + 1)
        return numbers[node]

    number(proof)
    stated = [term for _, _, terms, _ in rows for term in terms]
    uses = Counter(stated) + Counter(arg for part in subterms(*stated) for arg in part.args)
    lines: list[str] = []
    texts: dict[Term, str] = {}
    names = 0

    def text(term: Term) -> str:
        nonlocal names
        if term not in texts:
            written = _leaf(term) or f"({' '.join([term.op, *[text(arg) for arg in term.args]])})"
            if (uses[term] > 1 and term.size > _LONGEST_REPEATED) or len(written) > _LONGEST_INLINE:
                names += 1
                lines.append(f"${names} = {written}")
                written = f"${names}"
            texts[term] = written
        return texts[term]

    for (rule, premises, terms, detail), label in rows.items():
        line = " ".join([str(label), "=", rule, *map(str, premises)])
        line += f" : {' '.join(map(text, terms))}" if terms else ""
        lines.append(line + (f" ; {detail}" if detail else ""))
    return lines


def _leaf(term: Term) -> str:
    if term.op == "num":
        return str(fmpq(term.value.numerator, term.value.denominator))
    return f"{term.name}:int" if term.op == "int" else term.name
