"""Settles "there are constants": guess their values or a family of points, and prove what the kernel then asks."""

import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from checker.kernel.constants import family_parameter, instance, positive_variables
from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence
from checker.search.constants import likely_families, likely_values
from checker.search.decide import decide
from checker.search.outcome import Decided, Undecided
from checker.search.theories import decide_structured
from checker.terms import Existential, Term, is_structured, num, show

_FAMILIES = 4
_MODEST, _HUGE = 10**4, 10**9
_SHARE = 0.4  # of the time that is left, for one guess


def decide_constants(question: Existential, seconds: float) -> Decided | Undecided:
    structured = is_structured(question)
    deadline = time.process_time() + seconds
    reason = "found neither values for the constants nor points that rule them all out"
    for kind, guess in _round_values(question) if structured else _guesses(question):
        left = deadline - time.process_time()
        if left <= 0:
            break
        evidence: Evidence = {kind: {name.name: show(value) for name, value in guess.items()}}
        outcome = (decide_structured if structured else decide)(instance(question, evidence), left * _SHARE)
        verdict = outcome.judgement.verdict if isinstance(outcome, Decided) else "not settled"
        if isinstance(outcome, Decided) and verdict == "proved":
            evidence = {**evidence, "evidence": outcome.evidence}
            return Decided(judge(question, evidence), evidence)
        if kind == "constants":
            reason = f"with {', '.join(f'{name} = {value}' for name, value in guess.items())} it is {verdict}"
    return Undecided(reason)


def _guesses(question: Existential) -> Iterator[tuple[str, dict[Term, Term]]]:
    """Each kind in turn, as sampling cannot tell a large constant from slow growth."""
    unknowns, given, positive = question.unknowns, question.given, positive_variables(question)
    values = likely_values(question, unknowns, given, positive, _MODEST)
    size = family_parameter(question)
    yield from (("family", guess) for guess in islice(likely_families(question, unknowns, given, size, _MODEST), 3))
    families = likely_families(question, unknowns, given, size, 3)
    for _ in range(_FAMILIES):
        yield from (("constants", guess) for guess in islice(values, 2))
        yield from (("family", guess) for guess in islice(families, 1))
    yield from (("constants", guess) for guess in likely_values(question, unknowns, given, positive, _HUGE))


def _round_values(question: Existential) -> Iterator[tuple[str, dict[Term, Term]]]:
    """Sums and expectations cannot be sampled. Roomy values are the easiest to prove, and none is ruled out."""
    for value in (10, Fraction(1, 10), 1, 1000, Fraction(1, 1000)):
        yield "constants", dict.fromkeys(question.unknowns, num(value))
