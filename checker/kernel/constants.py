"""Steps that say "there are constants", and the two ordinary sequents that settle one.

With explicit values put in, the step is an ordinary sequent. That no values will do is one as well: for every C >= 1
and all constants between 1/C and C, the point x(C) is admitted and violates the step.
"""

from collections.abc import Mapping
from itertools import count
from typing import Any

from checker.terms import (
    ONE,
    ZERO,
    Existential,
    Sequent,
    Term,
    all_of,
    at_most,
    conjuncts,
    equal,
    is_condition,
    less,
    make,
    negated,
    oriented,
    parse,
    substitute,
    variable,
)
from checker.terms.domains import is_integer, partial_parts


def with_values(question: Existential, values: Mapping[Term, Term]) -> Sequent:
    """A sequent that implies the question. Raises ValueError unless the values are constants of the allowed kind."""
    if set(values) != set(question.unknowns):
        raise ValueError("each constant needs one value")
    positive = positive_variables(question)
    for unknown, value in values.items():
        if not value.variables <= set(question.given):
            raise ValueError(f"{unknown} depends on a variable that it may not depend on")
        if not _plainly_positive(value, positive):
            raise ValueError(f"the value of {unknown} is not plainly positive")
    hypotheses = tuple(substitute(each, values) for each in _conditions(question))
    variables = tuple(each for each in question.variables if each not in values)
    return Sequent(variables, hypotheses, substitute(question.goal, values))


def along_family(question: Existential, family: Mapping[Term, Term]) -> Sequent:
    """A sequent that implies that no constants will do. Raises ValueError unless the family is of the allowed kind."""
    size = family_parameter(question)
    if set(family) != set(question.variables) - set(question.unknowns):
        raise ValueError("each variable needs one value")
    for name, value in family.items():
        # The constants are chosen after the given variables, so these must stand still.
        if is_condition(value) or not value.variables <= (set() if name in question.given else {size}):
            raise ValueError(f"{name} depends on a variable that it may not depend on")
    limits = [each for c in question.unknowns for each in (less(ZERO, c), at_most(c, size), at_most(ONE, c * size))]
    points = [equal(value, value) for value in family.values() if partial_parts(value)]
    integers = [value for name, value in family.items() if name.op == "int" and not is_integer(value)]
    points += [equal(value, make("floor", value)) for value in integers]
    admitted = [substitute(each, family) for each in _conditions(question)]
    goal = all_of([*points, *admitted, negated(substitute(question.goal, family))])
    return Sequent((size, *question.unknowns), (at_most(ONE, size), *limits), goal)


def family_parameter(question: Existential) -> Term:
    taken = {each.name for each in question.variables}
    return variable(next(name for primes in count() if (name := "K" + "_" * primes) not in taken))


def positive_variables(question: Existential) -> set[Term]:
    """The variables that a hypothesis puts above a number that is at least 0, or at or above a positive one."""
    bounds = [oriented(part) for each in _conditions(question) for part in conjuncts(each)]
    return {
        bound.args[1]
        for bound in bounds
        if bound.op in ("<", "<=") and bound.args[0].op == "num" and bound.args[1] in question.given
        if bound.args[0].value > 0 or (bound.op == "<" and bound.args[0] is ZERO)
    }


def choice(question: Existential, evidence: Mapping[str, Any]) -> dict[Term, Term]:
    """The constants' values or the family that stored evidence names. Raises ValueError if it is malformed."""
    texts = evidence.get("constants" if "constants" in evidence else "family")
    names = {each.name: each for each in (*question.variables, family_parameter(question))}
    if not isinstance(texts, Mapping) or not all(key in names and isinstance(texts[key], str) for key in texts):
        raise ValueError("the evidence gives neither the constants' values nor a family of points")
    return {names[key]: parse(text, names, closed=True) for key, text in texts.items()}


def instance(question: Existential, evidence: Mapping[str, Any]) -> Sequent:
    """The sequent that `evidence["evidence"]` must prove."""
    return (with_values if "constants" in evidence else along_family)(question, choice(question, evidence))


def _conditions(question: Existential) -> list[Term]:
    """The hypotheses, but for those that only say that the unknowns are positive."""
    signs = {less(ZERO, each) for each in question.unknowns}
    return [each for each in question.hypotheses if oriented(each) not in signs]


def _plainly_positive(term: Term, positive: set[Term]) -> bool:
    """Then it also has a value, which matters where it lands in a hypothesis."""
    if term.op == "num":
        return term.value > 0
    if term.op == "+" and term.args[1].op == "Abs" and term.args[1].args[0].op in ("real", "int"):
        return _plainly_positive(term.args[0], positive)
    if term.op in ("+", "*", "/", "**", "sqrt", "exp", "Max", "Min"):
        return all(_plainly_positive(arg, positive) for arg in term.args)
    return term in positive or term.op in ("pi", "E")
