"""The one place where verdicts are given."""

from collections.abc import Mapping

from checker.kernel.constants import choice, family_parameter, instance
from checker.kernel.meaning import defined, fails, holds, is_whole, negation
from checker.kernel.rules import derive, follows
from checker.kernel.theories.forms import closed
from checker.kernel.theories.interpretations import Interpreted, interpreted
from checker.kernel.theories.models import Expansion, read_shape
from checker.kernel.theories.rules import RULES, require_proof
from checker.kernel.verdict import Evidence, Judgement, Rejected
from checker.kernel.witness import outcome_at, value_of
from checker.terms import (
    FALSE,
    Existential,
    IllSorted,
    ParseError,
    Sequent,
    Term,
    conjuncts,
    equal,
    is_condition,
    is_scalar,
    is_structured,
    make,
    num,
    parse,
    show,
    sort_of,
    substitute,
    variables_of,
)
from checker.terms.analysis import is_analytic
from checker.terms.matrices import is_about_matrices
from checker.terms.shapes import with_shapes

Point = Mapping[Term, Term]
_SHOWN_SIZE = num(100)  # the member of a family of points that stands as the counterexample


def judge(sequent: Sequent, evidence: Evidence) -> Judgement:
    """The verdict that the evidence establishes. Raises Rejected if it establishes none."""
    if not set(variables_of(*sequent.hypotheses, sequent.goal)) <= set(sequent.variables):
        raise ValueError("the sequent does not list all of its variables")
    shape = set(evidence) if isinstance(evidence, Mapping) else None
    if isinstance(sequent, Existential):
        return _judge_constants(sequent, evidence, shape)
    if is_structured(sequent):
        return _judge_structured(sequent, evidence, shape)
    if shape in ({"witness"}, {"witness", "proof"}):
        return _judge_witness(sequent, _read_point(sequent, evidence["witness"]), evidence.get("proof"))
    if shape == {"contradiction"}:
        _require_proof(sequent, evidence["contradiction"], FALSE)
        return Judgement("vacuous")
    if shape not in ({"proof"}, {"proof", "admitted"}):
        raise Rejected("this is neither a proof, a contradiction nor a witness")
    _require_proof(sequent, evidence["proof"], holds(sequent.goal))
    if "admitted" not in evidence:
        return Judgement("proved")
    return Judgement("proved", _admitted_point(sequent, evidence["admitted"]))


def _judge_constants(question: Existential, evidence: Evidence, shape: set[str] | None) -> Judgement:
    if shape not in ({"constants", "evidence"}, {"family", "evidence"}):
        raise Rejected("this gives neither the constants' values nor a family of points")
    try:
        sequent, chosen = instance(question, evidence), choice(question, evidence)
    except ValueError as error:
        raise Rejected(str(error)) from None
    judgement = judge(sequent, evidence["evidence"])
    if judgement.verdict != "proved":
        raise Rejected("the guess about the constants is not proved")
    if "constants" in evidence:
        return judgement
    at_size = {family_parameter(question): _SHOWN_SIZE}
    point = {x: substitute(chosen.get(x, _SHOWN_SIZE), at_size) for x in question.variables}
    return Judgement("refuted", {x: _shortest(value) for x, value in point.items()})


def _shortest(value: Term) -> Term:
    worked_out = value_of(value)
    return worked_out if worked_out is not None and len(show(worked_out)) <= len(show(value)) else value


def _judge_structured(sequent: Sequent, evidence: Evidence, shape: set[str] | None) -> Judgement:
    if not all(sort_of(each) in ("condition", "statement") for each in (*sequent.hypotheses, sequent.goal)):
        raise ValueError("the sequent is not made of conditions")
    rules = RULES
    if is_about_matrices(sequent):
        from checker.kernel.matrices import rules as matrices

        try:
            sequent, rules = with_shapes(sequent), matrices.RULES
        except IllSorted as error:
            raise Rejected(str(error)) from None
    elif is_analytic(sequent):
        from checker.kernel.analysis.judging import judge_analysis  # only here, so that no other step waits for it

        return judge_analysis(sequent, evidence, shape)
    if shape == {"model", "witness"}:
        chosen, model = written_out(sequent, evidence["model"])
        found = _judge_witness(model.sequent, _read_point(model.sequent, evidence["witness"]), None)
        if found.verdict == "undefined" and (model.short_circuits or not chosen.keeps_values):
            raise Rejected("the step is not shown to lack a value in this model")
        return Judgement(found.verdict, _with_choices(chosen, model, found.point or {}))
    known = [each for hypothesis in sequent.hypotheses for each in closed(hypothesis)]
    if shape == {"contradiction"}:
        require_proof(known, FALSE, evidence["contradiction"], rules)
        return Judgement("vacuous")
    if shape not in ({"rules"}, {"rules", "admitted"}):
        raise Rejected("this is neither a proof, a contradiction nor a model")
    require_proof(known, make("and", *closed(sequent.goal)), evidence["rules"], rules)
    if "admitted" not in evidence:
        return Judgement("proved")
    written = evidence["admitted"] if isinstance(evidence["admitted"], Mapping) else {}
    bare = Sequent(sequent.variables, sequent.hypotheses, make("and"))
    chosen, model = written_out(bare, written.get("model"))
    if not chosen.keeps_values:
        raise Rejected("a model of the hypotheses has no claim")
    return Judgement("proved", _with_choices(chosen, model, _admitted_point(model.sequent, written.get("witness"))))


def written_out(sequent: Sequent, model: object) -> tuple[Interpreted, Expansion]:
    """The step in a model: with its formulas, laws and sets, and then as a scalar sequent. Matrices need shapes."""
    expansion: type[Expansion] = Expansion
    if is_about_matrices(sequent):
        from checker.kernel.matrices.models import MatrixModel

        expansion = MatrixModel
    chosen = interpreted(sequent, model if isinstance(model, Mapping) else {})
    variables = tuple(dict.fromkeys([*sequent.variables, *chosen.sequent.variables]))
    return chosen, expansion(chosen.sequent, read_shape(variables, model))


def _with_choices(chosen: Interpreted, model: Expansion, point: Point) -> Point:
    return {**{x: num(size) for x, size in model.shape.sizes.items()}, **chosen.shown, **point}


def _admitted_point(sequent: Sequent, written: object) -> Point:
    point = _read_point(sequent, written)
    if outcome_at(Sequent(sequent.variables, sequent.hypotheses, make("and")), point) != "holds":
        raise Rejected("the point is not shown to be admitted")
    return point


def given(sequent: Sequent) -> tuple[Term, ...]:
    """The core formulas that a proof of the sequent may assume."""
    return tuple(dict.fromkeys(part for each in sequent.hypotheses for part in conjuncts(holds(each))))


def _conclusion(lines: object, allowed: tuple[Term, ...]) -> Term:
    steps = list(derive(lines).values())
    if not steps or not steps[-1][1].hypotheses <= set(allowed):
        raise Rejected("the proof is empty, or assumes something that is not given")
    return steps[-1][1].conclusion


def _require_proof(sequent: Sequent, lines: object, wanted: Term) -> None:
    if _conclusion(lines, given(sequent)) is not wanted:
        raise Rejected("the proof ends in another statement")


def _read_point(sequent: Sequent, written: object) -> Point:
    if not isinstance(written, Mapping) or not all(isinstance(written.get(x.name), str) for x in sequent.variables):
        raise Rejected("a point must give each variable a value")
    try:
        point = {x: parse(written[x.name], closed=True) for x in sequent.variables}
    except ParseError as error:
        raise Rejected(f"cannot read a value of the point: {error}") from None
    if any(is_condition(value) or not is_scalar(value) for value in point.values()):
        raise Rejected("a value must be a number")
    return point


def admission(sequent: Sequent, point: Point) -> list[Term]:
    """The closed conditions which say that the point meets the hypotheses."""
    values = [is_whole(value) if x.op == "int" else equal(value, value) for x, value in point.items()]
    return values + [substitute(each, point) for each in sequent.hypotheses]


def _judge_witness(sequent: Sequent, point: Point, lines: object) -> Judgement:
    outcome = outcome_at(sequent, point) if lines is None else _proved_outcome(sequent, point, lines)
    if outcome not in ("violated", "undefined"):
        raise Rejected("the step is not shown to fail at this point")
    return Judgement("refuted" if outcome == "violated" else "undefined", point)


def _proved_outcome(sequent: Sequent, point: Point, lines: object) -> str | None:
    known, goal = conjuncts(_conclusion(lines, ())), substitute(sequent.goal, point)
    if not all(follows(holds(each), known) for each in admission(sequent, point)):
        return "outside"
    return (
        "violated" if follows(fails(goal), known) else "undefined" if follows(negation(defined(goal)), known) else None
    )
