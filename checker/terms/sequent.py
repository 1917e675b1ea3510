"""The question put to the kernel."""

import hashlib
from dataclasses import dataclass

from checker.terms.term import Term, subterms


@dataclass(frozen=True)
class Sequent:
    """At every point where each hypothesis has a value and holds, the goal has a value and holds."""

    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    goal: Term


@dataclass(frozen=True)
class Existential(Sequent):
    """There are positive `unknowns`, depending on the `given` variables alone, for which the sequent holds."""

    unknowns: tuple[Term, ...]
    given: tuple[Term, ...]


def digest(sequent: Sequent, digits: int = 20) -> str:
    """A key for stored evidence. That short, it only finds the evidence: the kernel still checks it."""
    roots = (*sequent.variables, *sequent.hypotheses, sequent.goal)
    index = {part: number for number, part in enumerate(subterms(*roots))}
    rows = [
        (part.op, part.name, hex(part.value.numerator), hex(part.value.denominator), [index[arg] for arg in part.args])
        for part in index
    ]
    return hashlib.sha256(ascii((rows, [index[root] for root in roots])).encode()).hexdigest()[:digits]
