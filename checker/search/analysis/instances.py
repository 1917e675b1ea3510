"""Counterexamples and admitted instances: simple formulas for the functions, and then numbers for the variables."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, product

from checker.kernel.analysis.judging import PARAMETERS, admission, at_instance, failure, opened, unknowns_of
from checker.kernel.analysis.rules import at
from checker.kernel.judge import judge
from checker.kernel.theories.forms import is_total, normal
from checker.kernel.verdict import Evidence, TooLarge
from checker.kernel.witness import outcome_at
from checker.search.analysis.antiderivatives import unfolded
from checker.search.analysis.hypotheses import definition_of
from checker.search.analysis.proving import find_proof, start
from checker.search.limits import OutOfTime
from checker.search.outcome import Decided
from checker.search.refute import find_admitted, find_witness
from checker.search.theories.leaves import Leaves
from checker.terms import (
    TRUE,
    VARIABLE_OPS,
    Sequent,
    Term,
    any_of,
    conjuncts,
    equal,
    instantiate,
    is_scalar,
    num,
    parse,
    show,
    sort_of,
    substitute,
    subterms,
    variables_of,
)

Values = dict[Term, Term]
_FORMULAS = {  # by the operator that a function stands under; the first is for any other
    "": ("exp(x)", "x**2 + x + 2", "x", "1", "-x - 1", "exp(-x**2)", "0"),
    "Series": ("2**(-x)", "3**(-x)", "1", "-(2**(-x))", "0"),
    "oo": ("exp(-x)", "1 + 1/(1 + x**2)", "exp(-x**2)", "-exp(-x)", "1/(1 + x**2)", "1", "0"),
}
_SPECIAL = ("0", "-1", "1", "-2", "1/2", "5")
_MOST_CHOICES = 8


def _functions(sequent: Sequent, leaves: Leaves) -> Iterator[Values]:
    heads = [each for each in unknowns_of(sequent) if each.op == "call"]
    state = start(sequent.hypotheses, TRUE, 1, leaves)
    defined = {head: definition_of(state, head) for head in heads}
    fixed = {head: value for head, value in defined.items() if value and is_scalar(value)}
    free = [head for head in heads if head not in fixed]
    ops = {part.op for part in subterms(sequent.goal, *sequent.hypotheses)}
    texts = next((_FORMULAS[op] for op in ("Series", "oo") if op in ops), _FORMULAS[""])
    choices = sorted(
        islice(product(range(len(texts)), repeat=len(free)), 500),
        key=lambda each: (sum(each) + 3 * (len(each) - len(set(each))), each),
    )
    for choice in choices[:_MOST_CHOICES]:
        yield fixed | {head: _formula(texts[k], head) for head, k in zip(free, choice, strict=True)}


def _formula(text: str, head: Term) -> Term:
    x, y, z = PARAMETERS
    argument = (parse("1"), x, x * y + x + 2 * y, x * y + x + 2 * y + 3 * z)[len(head.args)]
    return substitute(parse(text), {x: argument})


def _plain(hypotheses: tuple[Term, ...]) -> tuple[Term, ...]:
    """The scalar hypotheses, and a few instances of those about all numbers."""
    found: list[Term] = []
    for part in (part for each in hypotheses for part in conjuncts(each)):
        if part.op == "forall" and part.args[1].op in VARIABLE_OPS and not part.args[2:]:
            found += _plain(tuple(unfolded(at(part, num(x))) for x in (0, 1, -1, 9, -9)))
        elif is_scalar(part):
            found.append(part)
    return tuple(dict.fromkeys(found))


def _points(variables: tuple[Term, ...], hypotheses: tuple[Term, ...], seconds: float) -> Iterator[Values]:
    """A point with no coincidences, then any point, and then some with one variable at a special value."""
    bare = Sequent(variables, hypotheses, TRUE)
    coincidences = [equal(x, parse(text)) for x in variables for text in ("0", "1", "-1")]
    coincidences += [equal(x, y) for x, y in combinations(variables[:6], 2)]
    found = find_witness(Sequent(variables, hypotheses, any_of(coincidences)), seconds, False) if variables else None
    first = dict(found.judgement.point or {}) if isinstance(found, Decided) else None
    yield from [first] if first else []
    if (texts := find_admitted(bare, seconds)) is not None:
        point = {x: parse(texts[x.name]) for x in variables}
        yield point
        for text, x in product(_SPECIAL, variables):
            if outcome_at(bare, moved := {**(first or point), x: parse(text)}) == "holds":
                yield moved


def _instances(sequent: Sequent, deadline: float, leaves: Leaves, failing: bool) -> Iterator[Values]:
    """Where the goal has a closed form, the scalar search says where it fails, if anywhere."""
    variables, later = variables_of(sequent.goal, *sequent.hypotheses), []
    for functions in _functions(sequent, leaves):
        *hypotheses, goal = (instantiate(each, functions) for each in (*sequent.hypotheses, sequent.goal))
        plain = _plain(tuple(hypotheses))
        try:
            state = start(plain, TRUE, (deadline - time.process_time()) / 3, leaves)
            parts = [part for each in hypotheses for part in conjuncts(each) if sort_of(part) == "condition"]
            plain = _plain((*plain, *map(state.worked_out, parts)))
            goal = state.worked_out(goal) if failing and sort_of(goal) == "condition" else goal
        except OutOfTime:
            pass
        left = (deadline - time.process_time()) / 4
        if failing and is_scalar(goal):
            found = find_witness(Sequent(variables, plain, goal), left, False)
            points: Iterator[Values] = iter([dict(found.judgement.point or {})] if isinstance(found, Decided) else [])
        else:
            points = _points(variables, plain, left)
        later.append(map(partial(_completed, functions), points))
        yield from islice(later[-1], 1)
    for rest in later[:2]:
        yield from islice(rest, 12)


def _completed(functions: Values, point: Values) -> Values:
    """A formula from a hypothesis may speak of the variables."""
    outside = {head: {x: value for x, value in point.items() if x not in head.args} for head in functions}
    return point | {head: substitute(formula, outside[head]) for head, formula in functions.items()}


def _admitted(sequent: Sequent, values: Values, seconds: float, leaves: Leaves) -> Evidence | None:
    proof = find_proof((), admission(sequent, values), seconds, leaves, 2)
    return None if proof is None else {"instance": {show(key): show(values[key]) for key in values}, "rules": proof}


def admitted_instances(sequent: Sequent, seconds: float, leaves: Leaves) -> Iterator[tuple[Values, Evidence]]:
    deadline = time.process_time() + seconds
    for values in _instances(sequent, deadline, leaves, False):
        if (left := deadline - time.process_time()) <= 0:
            break
        if found := _admitted(sequent, values, left, leaves):
            yield values, found


def find_admitted_instance(sequent: Sequent, seconds: float, leaves: Leaves) -> Evidence | None:
    return next((evidence for _, evidence in admitted_instances(sequent, seconds, leaves)), None)


def find_counterexample(sequent: Sequent, seconds: float, leaves: Leaves, most: int = 30) -> Decided | None:
    deadline, question, seen = time.process_time() + seconds, opened(sequent), []
    for values in islice(_instances(question, deadline, leaves, True), most):
        if time.process_time() >= deadline:
            break
        if values in seen or not (
            admitted := _admitted(question, values, (deadline - time.process_time()) / 2, leaves)
        ):
            continue
        seen.append(values)
        goal = at_instance(question.goal, values)
        has_gaps = not all(is_total(normal(values[key])) for key in values if key.args)
        for verdict in ("false", "undefined") if sort_of(goal) == "condition" else ("false",):
            supposed, wanted = failure(goal, verdict)
            if has_gaps and supposed is not TRUE:
                continue
            proof = find_proof([supposed], wanted, (deadline - time.process_time()) / 2, leaves, 3)
            if proof is not None:
                evidence = {"admitted": admitted, verdict: proof}
                try:
                    return Decided(judge(sequent, evidence), evidence)
                except TooLarge:
                    continue
    return None
