"""Settles "there are constants": search guesses, the model says what a guess must prove, the kernel checks that."""

import time
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice

from checker.kernel.judge import judge
from checker.kernel.verdict import Evidence, Judgement, Rejected
from checker.kernel.witness import value_of
from checker.proof.constants import Existential, choice, family_parameter, instance, positive_variables
from checker.search.outcome import Decided, Undecided
from checker.terms import Term, is_structured, num, show, substitute

_SHOWN_SIZE = num(100)  # the member of a family that stands as the counterexample
_FAMILIES = 4
_MODEST, _HUGE = 10**4, 10**9
_SHARE = 0.4  # of the time that is left, for one guess


def judge_constants(question: Existential, evidence: Evidence) -> Judgement:
    """Raises Rejected unless the evidence proves that its constants will do, or that none will."""
    shape = set(evidence) if isinstance(evidence, Mapping) else None
    if shape not in ({"constants", "evidence"}, {"family", "evidence"}):
        raise Rejected("this gives neither the constants' values nor a family of points")
    try:
        sequent, chosen = instance(question, evidence), choice(question, evidence)
    except ValueError as error:
        raise Rejected(str(error)) from None
    judgement = judge(sequent, evidence["evidence"])
    if judgement.verdict != "proved":
        raise Rejected("the guess about the constants is not proved")
    if "family" in evidence:
        at_size = {family_parameter(question): _SHOWN_SIZE}
        point = {name: substitute(chosen.get(name, _SHOWN_SIZE), at_size) for name in question.variables}
        return Judgement("refuted", {name: _tidied(value) for name, value in point.items()})
    return Judgement("proved", judgement.point)


def decide_constants(question: Existential, seconds: float) -> Decided | Undecided:
    from checker.search.decide import decide
    from checker.search.theories import decide_structured

    structured = is_structured(question)
    deadline = time.monotonic() + seconds
    reason = "found neither values for the constants nor points that rule them all out"
    for kind, guess in _round_values(question) if structured else _guesses(question):
        left = deadline - time.monotonic()
        if left <= 0:
            break
        evidence: Evidence = {kind: {name.name: show(value) for name, value in guess.items()}}
        outcome = (decide_structured if structured else decide)(instance(question, evidence), left * _SHARE)
        verdict = outcome.judgement.verdict if isinstance(outcome, Decided) else "not settled"
        if isinstance(outcome, Decided) and verdict == "proved":
            evidence = {**evidence, "evidence": outcome.evidence}
            return Decided(judge_constants(question, evidence), evidence)
        if kind == "constants":
            reason = f"with {', '.join(f'{name} = {value}' for name, value in guess.items())} it is {verdict}"
    return Undecided(reason)


def _guesses(question: Existential) -> Iterator[tuple[str, dict[Term, Term]]]:
    """Each kind in turn, as sampling cannot tell a large constant from slow growth."""
    from checker.search.constants import likely_families, likely_values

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


def _tidied(value: Term) -> Term:
    worked_out = value_of(value)
    return worked_out if worked_out is not None and len(show(worked_out)) <= len(show(value)) else value
