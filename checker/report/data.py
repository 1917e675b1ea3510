"""Results as JSON data. Scripts rely on these names and shapes: add to them, and change none."""

import re
from collections.abc import Mapping
from typing import Any

from checker.model.constants import Existential, instance
from checker.model.problem import problem_of, text_within
from checker.model.repair import Repair, Slack
from checker.model.result import VERDICTS, Consequence, Exit, LemmaResult, Run, StepResult
from checker.model.source import InputError, Source, Span
from checker.terms import Sequent, is_structured

VERSION = 1


def run_data(run: Run) -> dict[str, Any]:
    counts = run.counts
    results = [result for _, result in run.results()]
    return {
        "version": VERSION,
        "steps": [{**step_data(result, run.sources), "lemma": lemma.key} for lemma, result in run.results()],
        "lemmas": [_lemma_data(each) for each in run.lemmas],
        "summary": {
            **{verdict: counts[verdict] for verdict in VERDICTS},
            "steps": len(results),
            "errata": sum(result.step.erratum is not None for result in results),
            "surveyed": sum(result.step.surveyed for result in results),
            "replayed": sum(result.replayed for result in results),
            "failed": sum(result.exit == Exit.FAILED for result in results),
            "seconds": round(run.seconds, 3),
            "exit_code": int(run.exit),
        },
        "warnings": list(run.warnings),
    }


def error_data(error: InputError) -> dict[str, Any]:
    """The usual shape with nothing in it, for input that could not be checked."""
    data = run_data(Run((), {}))
    data["summary"]["exit_code"] = int(Exit.BAD_INPUT)
    return {**data, "error": {"message": error.message, "location": error.span and _location(error.span)}}


def step_data(result: StepResult, sources: Mapping[str, Source]) -> dict[str, Any]:
    step, sequent = result.step, result.step.sequent
    if isinstance(sequent, Existential) and result.verdict == "proved" and result.evidence:
        sequent = instance(sequent, result.evidence)  # with the constants' values put in
    problem = sequent and _problem(sequent, result, sources)
    witness = _point(sequent, result) if sequent and result.witness is not None else None
    structured = sequent is not None and is_structured(sequent)  # `problem` promises the scalar syntax
    data: dict[str, Any] = {
        "id": step.id,
        "verdict": result.verdict,
        "expected": step.erratum is not None,
        "reason": result.reason,
        "seconds": round(result.seconds, 3),
        "location": _location(step.location),
        "problem": None if structured else problem,
        "witness": None if structured else witness,
        "repairs": [_repair(each) for each in result.repairs],
        "description": step.description,
    }
    if sequent and result.verdict == "proved":
        data["admitted"] = None if result.point is None else _point(sequent, result)
    if result.sequel:
        data["repairs"][0]["downstream"] = [_consequence(each) for each in result.sequel.consequences]
    if result.sides:
        data["sides"] = [side and {"value": side.text, "exact": side.exact} for side in result.sides]
    optional = {
        "statement": structured and problem,
        "model": structured and witness,
        "assumes": list(result.granted),
        "erratum": step.erratum,
        "surveyed": step.surveyed,
        "replayed": result.replayed,
        "notation": dict(step.notation),
        "notes": [*step.notes, *(result.diagnosis.notes if result.diagnosis else ())],
        "slack": [_slack(each) for each in result.slack],
        "before": result.before and problem_of(result.before),
    }
    return data | {key: value for key, value in optional.items() if value}


def invalid_data(error: InputError) -> dict[str, Any]:
    place = f"{error.span.file.strip('<>')}, column {error.span.column}: " if error.span else ""
    return {
        "verdict": "invalid",
        "expected": False,
        "reason": place + error.message,
        "seconds": 0.0,
        "problem": None,
        "witness": None,
        "repairs": [],
    }


def _repair(repair: Repair) -> dict[str, Any]:
    rest = {"new": repair.new, "problem": problem_of(repair.sequent), "advice": repair.advice, "sharp": repair.sharp}
    return {"kind": repair.kind, **_extent(repair.span), **rest}


def _slack(slack: Slack) -> dict[str, Any]:
    rest = {"old": slack.old, "new": slack.new, "problem": problem_of(slack.sequent), "sharp": slack.sharp}
    return {"kind": slack.kind, **_extent(slack.span), **rest}


def _extent(span: Span | None) -> dict[str, Any]:
    return {"start": span.start, "end": span.end, "location": _location(span)} if span else {}


def _consequence(consequence: Consequence) -> dict[str, Any]:
    step, repair = consequence.step, consequence.repair
    where = {"id": step.id, "lemma": consequence.lemma.key, "location": _location(step.location)}
    return {**where, "verdict": consequence.verdict, "repair": repair and _repair(repair)}


def _problem(sequent: Sequent, result: StepResult, sources: Mapping[str, Source]) -> dict[str, Any]:
    """A claim that was given whole and in plain claim syntax keeps its spacing, so that repairs count into it."""
    problem = problem_of(sequent)
    source = sources.get(result.step.location.file)
    if source and source.file == "<claim>" and result.step.syntax == "python" and result.step.chain is None:
        names = [re.findall(r"[^\W\d]\w*|[^\x00-\x7f]", text) for text in (source.text, problem["claim"])]
        if names[0] == names[1]:
            problem["claim"] = source.text
    return problem


def _point(sequent: Sequent, result: StepResult) -> dict[str, str]:
    own = is_structured(sequent)
    return {name.name: text_within(sequent, value) for name, value in result.values if own or name in sequent.variables}


def _location(span: Span) -> dict[str, Any]:
    return {"file": span.file, "line": span.line, "column": span.column}


def _lemma_data(result: LemmaResult) -> dict[str, Any]:
    def mention(each: StepResult) -> dict[str, Any]:
        return {"id": each.step.id, "location": _location(each.step.location)}

    lemma = result.lemma
    return {
        "id": lemma.key,
        "name": lemma.name,
        "title": lemma.title,
        "location": _location(lemma.location),
        "status": result.status,
        "steps": [step.id for step in lemma.steps],
        "uses": list(lemma.uses),
        "assumes": list(result.granted),
        "citations": [{**mention(each), "source": each.reason} for each in result.citations],
        "blocked_by": [{**mention(each), "verdict": each.verdict} for each in result.blockers],
    }
