"""Models that no table of entries can give: of hypotheses about all values, of named laws, and of suprema.

Functions are given by simple formulas and variables by numbers. What the finite model cannot confirm is then proved.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

from checker.kernel.judge import judge
from checker.kernel.theories.forms import atoms, bilinear, closed, is_total, normal, scalar
from checker.kernel.theories.interpretations import Interpreted, with_formulas, without_laws
from checker.kernel.theories.laws import LAWS
from checker.kernel.theories.rules import is_plain
from checker.kernel.verdict import Evidence, Rejected
from checker.search.limits import countdown
from checker.search.outcome import Decided
from checker.search.refute import find_witness
from checker.search.theories.algebra import calls_in, names_in
from checker.search.theories.models import failing_models, find_admitted_model, is_finite
from checker.search.theories.proving import find_proof, values_in
from checker.terms import (
    FALSE,
    ONE,
    OUTCOME,
    TRUE,
    ZERO,
    Captured,
    Sequent,
    Term,
    conjuncts,
    equal,
    is_random,
    make,
    num,
    parse,
    sort_of,
    substitute,
    subterms,
    symbol,
    unequal,
    variable,
    variables_of,
)
from checker.terms.operators import SET_BINDERS
from checker.terms.prefix import to_prefix

_MOST_CHOICES = 14
_MOST_SAMPLES = 16  # of one hypothesis
_DIRECTION = symbol("e'", vector=True)
_SAMPLES = {
    "real": [num(Fraction(each)) for each in ("1", "0", "-2", "1/8")],
    "int": [num(each) for each in (1, 0, 2, 5)],
    "vector": [_DIRECTION, ZERO * _DIRECTION, -2 * _DIRECTION],
}


@dataclass(frozen=True)
class _Question:
    """A step with its hypotheses sorted by how a model can meet them."""

    laws: tuple[Term, ...]  # the kernel grants these
    finite: tuple[Term, ...]  # a table of entries meets these
    proved: tuple[Term, ...]
    goal: Term
    formulas: tuple[Term, ...] = ()

    def given(self, formulas: Sequence[Term]) -> "_Question":
        groups = (self.laws, self.finite, self.proved)
        laws, finite, proved = (with_formulas(Interpreted(each, TRUE), formulas).hypotheses for each in groups)
        goal = with_formulas(Interpreted((), self.goal), formulas).goal
        proved += tuple(each for each in finite if not is_finite(each))
        return _Question(laws, tuple(filter(is_finite, finite)), proved, goal, (*self.formulas, *formulas))

    def supposing(self, *conditions: Term) -> "_Question":
        return _Question(self.laws, (*self.finite, *conditions), self.proved, self.goal, self.formulas)

    def is_finite(self, term: Term) -> bool:
        return not names_in(term) & _lawful(self.laws) and is_finite(term)

    def finite_part(self, goal: Term, *more: Term) -> Sequent:
        return without_laws(Interpreted((*self.laws, *self.finite, *more), goal)).sequent


def _lawful(hypotheses: Sequence[Term]) -> set[str]:
    return {part.args[0].name for part in subterms(*hypotheses) if part.op in LAWS}


def _sorted(sequent: Sequent) -> _Question:
    parts = [part for each in sequent.hypotheses for part in conjuncts(each)]
    lawful = _lawful(parts)
    laws = [x for x in parts if _lawful([x]) or (x.op.startswith("independent") and names_in(x) & lawful)]
    finite = [x for x in parts if not names_in(x) & lawful and is_finite(x)]
    return _Question(tuple(laws), tuple(finite), tuple(x for x in parts if x not in (*laws, *finite)), sequent.goal)


def needs_formulas(sequent: Sequent) -> bool:
    return not all(map(is_finite, (sequent.goal, *sequent.hypotheses)))


def find_model_by_formulas(sequent: Sequent, seconds: float) -> Decided | None:
    """A model in which the goal fails."""
    for evidence in _models(sequent, seconds):
        with suppress(Rejected):
            return Decided(judge(sequent, evidence), evidence)
    return None


def _models(sequent: Sequent, seconds: float) -> Iterator[Evidence]:
    left, whole = countdown(seconds), _sorted(sequent)
    for formulas in islice(_choices(whole), _MOST_CHOICES):
        if not left():
            return
        with suppress(Rejected, Captured):  # as for a law of something that is no letter
            question = whole.given(formulas).supposing(*_coins(whole))
            search = _by_samples if question.is_finite(question.goal) else _by_values
            if evidence := search(question, left() / 2):
                yield evidence


def _unlimited(question: _Question) -> list[Term]:
    """The calls that have a variable with no range among their arguments, one for each function."""
    terms = [*question.proved, *([] if question.is_finite(question.goal) else [question.goal])]
    binders = [x for x in subterms(*terms) if x.op in SET_BINDERS or (x.op == "forall" and not x.args[2:])]
    bound = {each.args[1] for each in binders} - {OUTCOME}
    calls = [call for call in calls_in(*terms) if not is_random(call) and call.variables & bound]
    sets = {part.args[0].name for part in subterms(*terms) if part.op == "in"}
    calls.sort(key=lambda call: call.name in sets)
    return list({(call.name, *map(sort_of, call.args)): call for call in calls}.values())


def _choices(question: _Question) -> Iterator[list[Term]]:
    """Constants first, then a convex function with its gradient, and then other mixtures."""
    letters, options = [], []
    for call in _unlimited(question):
        names = [
            make("vector" if sort_of(x) == "vector" else "real", name="xyzw"[at % 4]) for at, x in enumerate(call.args)
        ]
        letters.append(make(call.op, *names, name=call.name))
        options.append(_formulas(names[-1], is_vector=call.op == "vector_call"))
    places = product(*(range(len(each)) for each in options))
    for place in sorted(islice(places, 500), key=lambda each: (max(each, default=0), sum(each))):
        yield [term for letter, own, at in zip(letters, options, place, strict=True) for term in (letter, own[at])]


def _formulas(x: Term, *, is_vector: bool) -> list[Term]:
    if is_vector:
        along = x if x.op == "vector" else x * symbol("v'", vector=True)
        return [ZERO * along, along]
    if x.op == "vector":
        return [ZERO, make("inner", x, x) / 2, ONE, make("inner", symbol("v'", vector=True), x)]
    return [ZERO, x, x**2 / 2, ONE, -x, make("exp", x)]


def _coins(question: _Question) -> list[Term]:
    """A random variable of which something is asked for all values is taken to be a fair sign."""
    conditions = []
    calls = [call for call in calls_in(*question.proved) if call.op == "call" and OUTCOME in call.args]
    for name, count in dict.fromkeys((call.name, len(call.args) - 1) for call in calls):
        indices = [variable("xyzw"[at % 4]) for at in range(count)]
        condition = make("rademacher", make("call", *indices, OUTCOME, name=name))
        for index in indices:
            condition = make("forall", condition, index)
        conditions += [] if name in _lawful(question.laws) else [condition]
    return conditions


def _sampled(statement: Term) -> Iterator[Term]:
    if statement.op != "forall" or statement.args[1] is OUTCOME:
        yield statement
    elif statement.args[2:]:
        yield from (make("forall", each, *statement.args[1:]) for each in _sampled(statement.args[0]))
    else:
        for value in _SAMPLES[statement.args[1].op]:
            yield from _sampled(substitute(statement.args[0], {statement.args[1]: value}))


def _by_samples(question: _Question, seconds: float) -> Evidence | None:
    """The variables of the hypotheses that need a proof are chosen so that some of their instances hold."""
    left = countdown(seconds)
    samples = [x for each in closed(make("and", *question.proved)) for x in islice(_sampled(each), _MOST_SAMPLES)]
    samples = [each for each in dict.fromkeys(samples) if question.is_finite(each)]
    samples += [unequal(_DIRECTION, ZERO)] if _DIRECTION in subterms(*samples) else []
    if samples:
        if not (model := _model(question.finite_part(question.goal, *samples), left() / 2)):
            return None
        values = {**model["model"]["sizes"], **model["witness"]}
        point = {x: parse(str(values[x.name])) for x in variables_of(*question.proved) if x.name in values}
        question = question.given(_numbers(list(point), point))
    return _finished(question, None, [], left())


def _model(sequent: Sequent, seconds: float) -> Evidence | None:
    if sequent.goal is FALSE:
        return find_admitted_model(sequent, seconds)
    return next(failing_models(sequent, seconds), None)


def _point(
    hypotheses: Sequence[Term], goal: Term, variables: Sequence[Term], seconds: float
) -> dict[Term, Term] | None:
    """Where a scalar step fails. It is the atoms that should take awkward values, and not the variables."""
    left, names = countdown(seconds), variables_of(goal, *hypotheses)
    pinned: list[Term] = []
    for value in (ONE, num(2), num(Fraction(1, 2)), ONE):
        found = find_witness(Sequent(names, (*hypotheses, *pinned), goal), left(), False)
        if isinstance(found, Decided) and found.judgement.verdict == "refuted":
            point = {x: parse(found.evidence["witness"][x.name]) for x in names}
            if not (awkward := [x for x in variables if x in point and not is_total(point[x])]):
                return point
        elif not pinned:
            break
        pinned = [equal(x, value) for x in awkward]
    return None


def _numbers(variables: Sequence[Term], point: Mapping[Term, Term]) -> list[Term]:
    values = {x: normal(point[x]) for x in variables if x in point}
    return [term for x, value in values.items() if is_total(value) for term in (x, value)]


def _by_values(question: _Question, seconds: float) -> Evidence | None:
    """The rules work out the goal's atoms. At a point where it then fails, its opposite is proved."""
    left, goal = countdown(seconds), question.goal
    if sort_of(goal) != "condition" or is_random(goal):
        return None
    hypotheses = (*question.laws, *question.finite, *question.proved)
    variables = variables_of(goal, *hypotheses)
    facts = [each for each in values_in(Sequent(variables, hypotheses, goal), left() / 2) if is_plain(each)]
    terms = [scalar(each) for each in (normal(goal), *facts)]
    if (point := _point(terms[1:], terms[0], variables, left() / 2)) is None:
        return None
    values = {atom: point[scalar(atom)] for atom in atoms(bilinear(normal(goal)))}
    free = [
        atom for each in facts for atom in atoms(bilinear(each)) if question.is_finite(atom) and not is_random(atom)
    ]
    question = question.supposing(*(equal(atom, point[scalar(atom)]) for atom in dict.fromkeys(free)))
    numbers = _numbers(variables, point)
    claim = substitute(bilinear(normal(goal)), values)
    *worked_out, claim = with_formulas(
        Interpreted((*map(equal, values, values.values()), claim), TRUE), numbers
    ).hypotheses
    question = question.given(numbers)
    return _finished(question, claim, worked_out, left() / 2) or _finished(question, FALSE, [], left())


def _finished(question: _Question, claim: Term | None, worked_out: list[Term], seconds: float) -> Evidence | None:
    """With a finite model of the conditions, and the proof of all else from them."""
    left, conditions = countdown(seconds), [*question.laws, *question.finite]
    written: dict[str, Any] = {"formulas": [*map(to_prefix, question.formulas)]} if question.formulas else {}
    if not (model := _model(question.finite_part(claim or question.goal), left() / 2)):
        return None
    if question.proved or claim:
        known = (*conditions, make("not", claim)) if claim else tuple(conditions)
        wanted = make("and", *question.proved, *worked_out, *([make("not", question.goal)] if claim else []))
        if (proof := find_proof(Sequent(variables_of(wanted, *known), known, wanted), left())) is None:
            return None
        written |= {"conditions": [*map(to_prefix, conditions)], "proof": proof}
        written |= {"claim": [to_prefix(claim)]} if claim else {}
    return {"model": {**model["model"], **written}, "witness": model["witness"]}
