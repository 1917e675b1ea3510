"""Formats that CI services read: GitHub annotations, SARIF 2.1.0 and JUnit XML."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from checker.proof.document import Lemma
from checker.proof.source import InputError, Source, Span, span_of
from checker.report import words
from checker.report.escaping import printable
from checker.report.terminal import diagnostic, error_lines
from checker.results.repair import Repair
from checker.results.result import Exit, Run, StepResult
from checker.version import __version__

_RULES = {
    "refuted": "A point meets every assumption and violates the step",
    "undefined": "A side has no real value at a point that meets every assumption",
    "vacuous": "The assumptions contradict each other",
    "unsupported": "The step does not follow from the stated facts",
    "unread": "The step could not be read safely",
    "unknown": "The step was neither proved nor refuted",
    "uncertified": "The step has no valid stored certificate",
    "stale-erratum": "A declared erratum no longer fails",
    "error": "stepcheck itself failed",
    "bad-input": "The input could not be checked",
}


def _failures(run: Run) -> list[tuple[Lemma, StepResult]]:
    return [(lemma, result) for lemma, result in run.results() if result.exit != Exit.AS_DECLARED]


def github_lines(run: Run) -> Iterator[str]:
    for lemma, result in _failures(run):
        title = f"stepcheck: {words.code_of(result)}"
        yield _annotation(
            words.level_of(result), title, words.message(lemma, result, run.sources), result.step.location
        )
    yield words.totals(run)


def github_error(error: InputError) -> str:
    return _annotation("error", "stepcheck: bad input", error.message.split("\n"), error.span)


def _annotation(level: str, title: str, message: list[str], span: Span | None) -> str:
    def escaped(text: object) -> str:
        return printable(str(text)).replace("%", "%25")

    where = {"file": span.file, "line": span.line, "col": span.column} if span and span.file[0] != "<" else {}
    properties = (
        f"{key}={escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in (where | {"title": title}).items()
    )
    return f"::{level} {','.join(properties)}::{'%0A'.join(map(escaped, message))}"


def sarif_data(run: Run) -> dict[str, Any]:
    return _sarif_log([_sarif_result(lemma, result, run.sources) for lemma, result in _failures(run)])


def sarif_error(error: InputError) -> dict[str, Any]:
    """The error is a result, since an empty list would tell code scanning that all earlier alerts are mended."""
    result = {"ruleId": "bad-input", "level": "error", "message": _sarif_message(_error_text(error))}
    places = []
    if span := error.span:
        region = {"startLine": span.line, "startColumn": span.column}
        places = [{"physicalLocation": {"artifactLocation": _artifact(span), "region": region}}]
    return _sarif_log([result | {"locations": places}], invocations=[{"executionSuccessful": False}])


def _error_text(error: InputError) -> str:
    return "\n".join(line.plain for line in error_lines(error))


def _sarif_log(results: list[dict[str, Any]], **more: Any) -> dict[str, Any]:
    rules = [{"id": code, "shortDescription": {"text": text}} for code, text in _RULES.items()]
    tool = {"driver": {"name": "stepcheck", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", "results": results, **more}],
    }


def _sarif_result(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> dict[str, Any]:
    span = result.step.location
    place = {"artifactLocation": _artifact(span), "region": _region(span, sources)}
    return {
        "ruleId": words.code_of(result),
        "level": words.level_of(result),
        "message": _sarif_message("\n".join(map(printable, words.message(lemma, result, sources)))),
        "locations": [{"physicalLocation": place, "logicalLocations": [{"name": lemma.name}]}],
        "fixes": [_sarif_fix(repair, repair.span, sources) for repair in result.repairs if repair.span],
    }


def _sarif_fix(repair: Repair, span: Span, sources: Mapping[str, Source]) -> dict[str, Any]:
    replacement = {"deletedRegion": _region(span, sources), "insertedContent": {"text": repair.new}}
    change = {"artifactLocation": _artifact(span), "replacements": [replacement]}
    return {"description": _sarif_message(printable(repair.advice)), "artifactChanges": [change]}


def _sarif_message(text: str) -> dict[str, str]:
    """In SARIF, braces make a placeholder and `[text](address)` a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _artifact(span: Span) -> dict[str, str]:
    absolute = PurePosixPath(span.file).is_absolute()
    return {"uri": "file://" * absolute + quote(span.file, errors="surrogateescape")}


def _region(span: Span, sources: Mapping[str, Source]) -> dict[str, int]:
    end = span_of(sources[span.file], span.end, span.end)
    return {"startLine": span.line, "startColumn": span.column, "endLine": end.line, "endColumn": end.column}


def junit_text(run: Run) -> str:
    """A suite for each lemma, and a case for each step. What was not checked, or fails as declared, is skipped."""
    root = Element("testsuites", name="stepcheck", time=f"{run.seconds:.3f}")
    for each in run.lemmas:
        suite = SubElement(root, "testsuite", name=printable(each.lemma.key))
        for result in each.steps:
            step = result.step
            names = {"classname": each.lemma.key, "name": step.id, "file": step.location.file}
            case = SubElement(suite, "testcase", {key: printable(name) for key, name in names.items()})
            case.attrib |= {"line": str(step.location.line), "time": f"{result.seconds:.3f}"}
            message = printable(words.headline(each.lemma, result))
            if result.exit != Exit.AS_DECLARED:
                kind = "error" if result.verdict == "error" else "failure"
                fault = SubElement(case, kind, type=words.code_of(result), message=message)
                fault.text = "\n".join(line.plain for line in diagnostic(each.lemma, result, run.sources))
            elif result.verdict != "proved":
                SubElement(case, "skipped", message=message)
    return _junit_document(root)


def junit_error(error: InputError) -> str:
    root = Element("testsuites", name="stepcheck")
    case = SubElement(SubElement(root, "testsuite", name="stepcheck"), "testcase", classname="stepcheck", name="input")
    SubElement(case, "error", type="bad-input", message=printable(error.message.split("\n")[0])).text = _error_text(
        error
    )
    return _junit_document(root)


def _junit_document(root: Element) -> str:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        element.attrib |= {name: str(len(list(element.iter(tag)))) for name, tag in tags.items()}
    indent(root)
    written: bytes = tostring(root, encoding="us-ascii", xml_declaration=True)
    return written.decode() + "\n"
