"""Results as JSON data. Scripts rely on these names and shapes: add to them, and change none."""

import re
from collections.abc import Mapping
from typing import Any

from checker.proof.document import Lemma
from checker.proof.premises import Premise
from checker.proof.problem import problem_of, text_within
from checker.proof.source import InputError, Source, Span
from checker.report import words
from checker.results.repair import Repair, Slack
from checker.results.result import VERDICTS, Consequence, Exit, LemmaResult, Run, StepResult
from checker.terms import Existential, Sequent, is_structured

VERSION = 1
_OF_A_CLAIM = ("real", "int", "assume", "claim", "function", "random", "vector", "matrix")  # as in a claim set


def run_data(run: Run) -> dict[str, Any]:
    counts = run.counts
    results = [result for _, result in run.results()]
    return {
        "version": VERSION,
        "steps": [step_data(result, run.sources, lemma) for lemma, result in run.results()],
        "lemmas": [_lemma_data(each) for each in run.lemmas],
        "summary": {
            **{verdict: counts[verdict] for verdict in VERDICTS},
            "steps": len(results),
            "errata": sum(result.step.erratum is not None for result in results),
            "suspect": sum(result.suspect for result in results),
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


def step_data(result: StepResult, sources: Mapping[str, Source], lemma: Lemma | None = None) -> dict[str, Any]:
    step, sequent = result.step, result.explicit or result.step.sequent
    data: dict[str, Any] = _blank(result.verdict, result.reason) | {
        "id": step.id,
        "expected": step.erratum is not None,
        "seconds": round(result.seconds, 3),
        "location": _location(step.location),
        "repairs": [_repair(each) for each in result.repairs],
        "lemma": lemma and lemma.key,
        "description": step.description,
        "sides": result.sides and [side and {"value": side.text, "exact": side.exact} for side in result.sides],
        "taken_for_granted": list(result.granted),
        "notation": dict(step.notation),
        "notes": [*words.reading_notes(result), *(result.diagnosis.notes if result.diagnosis else ())],
        "erratum": step.erratum,
        "surveyed": step.surveyed,
        "replayed": result.replayed,
        "premises": [_premise(each) for each in result.premises],
        "uses": list(result.uses),
        "suspect": result.suspect,
    }
    if sequent:
        data |= _stated(sequent)
        _keep_spacing(data["problem"] or data["statement"], result, sources)
        if result.witness is not None:
            data["model" if is_structured(sequent) else "witness"] = _point(sequent, result)
        elif result.verdict == "proved" and result.point is not None:
            data["admitted"] = _point(sequent, result)
    if result.downstream:
        data["repairs"][0]["downstream"] = [_consequence(each) for each in result.downstream.consequences]
    if result.slack:
        data["slack"] = [_slack(each) for each in result.slack]
    return data


def invalid_data(error: InputError) -> dict[str, Any]:
    place = f"{error.span.file.strip('<>')}, column {error.span.column}: " if error.span else ""
    return _blank("invalid", place + error.message)


def _blank(verdict: str, reason: str) -> dict[str, Any]:
    """Every result has all of these keys, so that a script need not ask first."""
    return {
        "id": None,
        "verdict": verdict,
        "expected": False,
        "reason": reason,
        "seconds": 0.0,
        "location": None,
        "problem": None,
        "witness": None,
        "repairs": [],
        "lemma": None,
        "description": None,
        "statement": None,
        "model": None,
        "constants": None,
        "sides": None,
        "admitted": None,
        "taken_for_granted": [],
        "notation": {},
        "notes": [],
        "erratum": None,
        "surveyed": False,
        "replayed": False,
        "premises": [],
        "uses": [],
        "suspect": False,
    }


def _stated(sequent: Sequent) -> dict[str, Any]:
    """`problem` promises the scalar syntax of a claim set and no more, so what goes beyond that stands beside it."""
    claim = {key: value for key, value in problem_of(sequent).items() if key in _OF_A_CLAIM}
    constants = None
    if isinstance(sequent, Existential):
        constants = {"names": [it.name for it in sequent.unknowns], "may_depend_on": [it.name for it in sequent.given]}
    problem, statement = (None, claim) if is_structured(sequent) else (claim, None)
    return {"problem": problem, "statement": statement, "constants": constants}


def _premise(premise: Premise) -> dict[str, Any]:
    place = premise.location and _location(premise.location)
    return {"text": premise.text, "origin": premise.origin, "location": place, "directive": premise.directive or None}


def _repair(repair: Repair) -> dict[str, Any]:
    rest = {"new": repair.new, **_stated(repair.sequent), "advice": repair.advice, "sharp": repair.sharp}
    return {"kind": repair.kind, **_extent(repair.span), **rest}


def _slack(slack: Slack) -> dict[str, Any]:
    rest = {"old": slack.old, "new": slack.new, **_stated(slack.sequent), "sharp": slack.sharp}
    return {"kind": slack.kind, **_extent(slack.span), **rest}


def _extent(span: Span | None) -> dict[str, Any]:
    return {"start": span.start, "end": span.end, "location": _location(span)} if span else {}


def _consequence(consequence: Consequence) -> dict[str, Any]:
    step, repair = consequence.step, consequence.repair
    where = {"id": step.id, "lemma": consequence.lemma.key, "location": _location(step.location)}
    return {**where, "verdict": consequence.verdict, "repair": repair and _repair(repair)}


def _keep_spacing(problem: dict[str, Any], result: StepResult, sources: Mapping[str, Source]) -> None:
    """A claim that was given whole and in plain claim syntax keeps its spacing, so that repairs count into it."""
    source = sources.get(result.step.location.file)
    if source and source.file == "<claim>" and result.step.syntax == "python" and result.step.chain is None:
        names = [re.findall(r"[^\W\d]\w*|[^\x00-\x7f]", text) for text in (source.text, problem["claim"])]
        if names[0] == names[1]:
            problem["claim"] = source.text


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
        "conclusion_is_cited": lemma.is_cited,
        "steps": [step.id for step in lemma.steps],
        "uses": list(lemma.uses),
        "checked_under": list(lemma.shown),
        "taken_for_granted": list(result.granted),
        "citations": [{**mention(each), "source": each.reason} for each in result.citations],
        "blocked_by": [{**mention(each), "verdict": each.verdict} for each in result.blockers],
    }
