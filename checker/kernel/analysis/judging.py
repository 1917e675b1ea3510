"""Verdicts on steps with derivatives, limits, integrals or series.

A counterexample is an *instance*: a number for each variable and a formula for each function, such as {"c": "2",
"f(x)": "x**2"}. It comes with a proof that the hypotheses then hold and the goal does not, so nothing here evaluates.
"""

from collections.abc import Mapping

from checker.kernel.analysis.rules import RULES
from checker.kernel.meaning import is_whole
from checker.kernel.theories.forms import closed, has_value, is_total, normal, strict
from checker.kernel.theories.rules import require_proof
from checker.kernel.verdict import Evidence, Judgement, Rejected, require
from checker.terms import (
    FALSE,
    OUTCOME,
    RELATIONS,
    TRUE,
    ParseError,
    Sequent,
    Term,
    fresh,
    instantiate,
    is_condition,
    is_scalar,
    make,
    parse,
    show,
    sort_of,
    substitute,
    subterms,
    variable,
    variables_of,
)

PARAMETERS = tuple(map(variable, "xyz"))


def judge_analysis(sequent: Sequent, evidence: Evidence, shape: set[str] | None) -> Judgement:
    known = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
    if shape == {"contradiction"}:
        require_proof(known, FALSE, evidence["contradiction"], RULES)
        return Judgement("vacuous")
    if shape in ({"rules"}, {"rules", "admitted"}):
        require_proof(known, make("and", *closed(sequent.goal)), evidence["rules"], RULES)
        return Judgement("proved", _shown(_admitted(sequent, evidence["admitted"])) if "admitted" in evidence else None)
    if shape not in ({"admitted", "false"}, {"admitted", "undefined"}):
        raise Rejected("this is neither a proof, a contradiction nor an instance")
    sequent = opened(sequent)
    values = _admitted(sequent, evidence["admitted"])
    goal, verdict = at_instance(sequent.goal, values), "false" if "false" in evidence else "undefined"
    require(verdict == "false" or sort_of(goal) == "condition", "only a condition can lack a value")
    supposed, wanted = failure(goal, verdict)
    # A formula with gaps stands for any function that fills them, so nothing may follow from a gap.
    has_gaps = not all(is_total(normal(values[key])) for key in values if key.args)
    require(supposed is TRUE or not has_gaps, "a function must have a value everywhere")
    require_proof(closed(supposed), make("and", *closed(wanted)), evidence[verdict], RULES)
    return Judgement("refuted" if verdict == "false" else "undefined", _shown(values))


def failure(goal: Term, verdict: str) -> tuple[Term, Term]:
    """What to suppose and what to prove, to show that the goal is "false" or "undefined"."""
    if verdict == "undefined":
        return make("and", *map(has_value, goal.args if goal.op in RELATIONS else [goal])), FALSE
    return (TRUE, make("not", goal)) if sort_of(goal) == "condition" else (goal, FALSE)


def opened(sequent: Sequent) -> Sequent:
    """With a free variable for that of a goal that is about all numbers: one failure is enough."""
    match sequent.goal.op, sequent.goal.args:
        case "forall", [body, bound] if bound.op in ("real", "int"):
            x = fresh(make(bound.op, name=bound.name.partition("@")[0] or "x"), sequent.variables)
            return opened(Sequent((*sequent.variables, x), sequent.hypotheses, substitute(body, {bound: x})))
    return sequent


def unknowns_of(sequent: Sequent) -> list[Term]:
    """What an instance gives a value: the variables, and each function of numbers, as f(x) or f(x, y)."""
    calls = [part for part in subterms(sequent.goal, *sequent.hypotheses) if part.op == "call"]
    plain = [each for each in calls if OUTCOME not in each.args and {*map(sort_of, each.args)} <= {"number"}]
    heads = [make("call", *PARAMETERS[: len(each.args)], name=each.name) for each in plain if not each.args[3:]]
    return list(dict.fromkeys([*variables_of(sequent.goal, *sequent.hypotheses), *heads]))


def at_instance(term: Term, values: Mapping[Term, Term]) -> Term:
    """With the instance put in. An argument that may lack a value stays, even in a constant function."""
    calls = [part for part in subterms(term) if part.op == "call"]
    doubtful = {call.name for call in calls if not all(is_total(normal(arg)) for arg in call.args)}
    return instantiate(term, {key: strict(key, x) if key.name in doubtful else x for key, x in values.items()})


def admission(sequent: Sequent, values: Mapping[Term, Term]) -> Term:
    """That the instance is one, and meets the hypotheses."""
    numbers = [is_whole(value) if x.op == "int" else has_value(value) for x, value in values.items() if not x.args]
    return make("and", *numbers, *(each for it in sequent.hypotheses for each in closed(at_instance(it, values))))


def _admitted(sequent: Sequent, written: object) -> dict[Term, Term]:
    match written:
        case {"instance": dict(texts), "rules": proof}:
            values = values_in(sequent, texts)
            require_proof([], admission(sequent, values), proof, RULES)
            return values
    raise Rejected("an instance needs its values, and a proof that it meets the hypotheses")


def values_in(sequent: Sequent, texts: Mapping[str, object]) -> dict[Term, Term]:
    return {key: _formula(texts.get(show(key)), key) for key in unknowns_of(sequent)}


def _formula(text: object, key: Term) -> Term:
    try:
        formula = parse(text if isinstance(text, str) else "", {x.name: x for x in key.args}, closed=True)
    except ParseError as error:
        raise Rejected(f"cannot read the value of {key}: {error}") from None
    require(is_scalar(formula) and not is_condition(formula), "a value must be a plain formula")
    return formula


def _shown(values: Mapping[Term, Term]) -> dict[Term, Term]:
    return {variable(show(key)) if key.op == "call" else key: value for key, value in values.items()}
