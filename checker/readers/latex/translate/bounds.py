"""Facts that put one symbol on one side of a number."""

from collections.abc import Sequence

from checker.proof.facts import Fact
from checker.proof.identity import difference
from checker.proof.relevance import names_in
from checker.readers.latex.translate.scopes import InScope
from checker.terms import RELATIONS, ZERO, Term, oriented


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


def widens(printed: Sequence[Term], scope: InScope) -> bool:
    """Whether this range goes beyond a bound that is assumed, of a symbol of which only bounds are assumed."""
    assumed = [part for fact in scope.facts for part in fact.split()]
    for new in (each for term in printed for each in Fact(term).split()):
        own = [each for each in assumed if subject_of(new) in each.parts]
        for old in (each for each in own if all(map(subject_of, own)) and side_of(each) == side_of(new)):
            (low, high), (old_low, old_high) = oriented(new.body).args, oriented(old.body).args
            gain, signs = difference(high - low, old_high - old_low), (oriented(new.body).op, oriented(old.body).op)
            adds_zero = gain == 0 and low is ZERO and signs == ("<=", "<")
            if adds_zero or (gain and gain > 0 and signs[0] in ("<", "<=")):
                return True
    return False
