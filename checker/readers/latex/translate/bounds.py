"""Facts that put one symbol on one side of a number."""

from checker.proof.facts import Fact
from checker.proof.relevance import names_in
from checker.terms import RELATIONS, Term, oriented


def subject_of(fact: Fact) -> Term | None:
    if fact.body.op not in RELATIONS:
        return None
    for side, other in (fact.body.args, fact.body.args[::-1]):
        side = side.args[0] if side.op == "Abs" else side
        if side.name and not names_in(Fact(other)):
            return side
    return None


def side_of(fact: Fact) -> object:
    """Which symbol a fact bounds, and from which side."""
    subject = subject_of(fact)
    return (subject, oriented(fact.body).args[0] is subject) if subject else fact
