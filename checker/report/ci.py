"""Formats that CI services read: GitHub annotations, SARIF 2.1.0 and JUnit XML."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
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

# GitHub's limits. It marks this many lines of each level for one step of a job, and shows this many SARIF results.
MOST_ANNOTATIONS, MOST_RESULTS = 10, 5_000
LONGEST_MESSAGE = 4_096
_HELP = "Run `stepcheck verify` on the file to see the step as it was read, with any counterexample and repair."

_RULES = {
    "refuted": "A point meets every assumption and violates the step",
    "undefined": "A side has no real value at a point that meets every assumption",
    "vacuous": "The assumptions contradict each other",
    "unsupported": "The step does not follow from the stated facts",
    "conditional": "The step holds only given premises that no directive declares",
    "suspect": "The step looks like a slip",
    "unread": "The step could not be read safely",
    "unknown": "The step was neither proved nor refuted",
    "uncertified": "The step has no valid stored certificate",
    "stale-erratum": "A declared erratum no longer fails",
    "error": "stepcheck itself failed",
    "bad-input": "The input could not be checked",
}


def _failures(run: Run) -> list[tuple[Lemma, StepResult]]:
    return [(lemma, result) for lemma, result in run.results() if result.exit != Exit.AS_DECLARED or result.suspect]


def _from_root(file: str, root: Path) -> str:
    """GitHub resolves a path from the repository's root, and marks no file that is reached through a link."""
    if file.startswith("<"):
        return file
    real = Path(os.path.realpath(file))
    return (real.relative_to(root) if real.is_relative_to(root) else real).as_posix()


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_MESSAGE else text[: LONGEST_MESSAGE - 3] + "..."


def github_lines(run: Run, root: Path) -> Iterator[str]:
    failures = _failures(run)
    for lemma, result in failures:
        title, message = f"stepcheck: {words.code_of(result)}", words.message(lemma, result, run.sources)
        yield _annotation(words.level_of(result), title, message, result.step.location, root)
    levels = Counter(words.level_of(result) for _, result in failures)
    if unmarked := sum(max(count - MOST_ANNOTATIONS, 0) for count in levels.values()):
        said = f"GitHub marks only {MOST_ANNOTATIONS} of a kind; the log of this step has {unmarked:,} more"
        yield _annotation("notice", "stepcheck", [said], None, root)
    yield words.totals(run)


def github_error(error: InputError, root: Path) -> str:
    return _annotation("error", "stepcheck: bad input", error.message.split("\n"), error.span, root)


def _annotation(level: str, title: str, message: list[str], span: Span | None, root: Path) -> str:
    def escaped(text: object) -> str:
        return printable(str(text)).replace("%", "%25")

    where: dict[str, object] = {}
    if span and span.file[0] != "<":
        where = {"file": _from_root(span.file, root), "line": span.line, "col": span.column}
    lines = _shortened("\n".join(map(printable, message))).split("\n")
    properties = (
        f"{key}={escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in (where | {"title": title}).items()
    )
    return f"::{level} {','.join(properties)}::{'%0A'.join(map(escaped, lines))}"


def sarif_data(run: Run, root: Path) -> dict[str, Any]:
    failures = _failures(run)
    if len(failures) <= MOST_RESULTS:
        return _sarif_log([_sarif_result(lemma, result, run.sources, root) for lemma, result in failures])
    gravest = sorted(failures, key=lambda each: words.level_of(each[1]) != "error")[:MOST_RESULTS]
    note = {"message": {"text": f"{len(failures) - MOST_RESULTS:,} more results are left out"}}
    results = [_sarif_result(lemma, result, run.sources, root) for lemma, result in gravest]
    return _sarif_log(results, invocations=[{"executionSuccessful": True, "toolExecutionNotifications": [note]}])


def sarif_error(error: InputError, root: Path, given: str) -> dict[str, Any]:
    """The error is a result, since an empty list would tell code scanning that all earlier alerts are mended.

    GitHub wants a place for every result, so an error with none is put at the start of the `given` file.
    """
    result = {"ruleId": "bad-input", "level": "error", "message": _sarif_message(_error_text(error))}
    span = error.span or Span(given, 0, 0, 1, 1)
    region = {"startLine": span.line, "startColumn": span.column, "endLine": span.line, "endColumn": span.column + 1}
    places = [{"physicalLocation": {"artifactLocation": _artifact(span, root), "region": region}}]
    return _sarif_log([result | {"locations": places}], invocations=[{"executionSuccessful": False}])


def _error_text(error: InputError) -> str:
    return "\n".join(line.plain for line in error_lines(error))


def _sarif_log(results: list[dict[str, Any]], **more: Any) -> dict[str, Any]:
    rules = [
        {
            "id": code,
            "shortDescription": {"text": text},
            "fullDescription": {"text": f"{text}."},
            "help": {"text": _HELP},
        }
        for code, text in _RULES.items()
    ]
    tool = {"driver": {"name": "stepcheck", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", "results": results, **more}],
    }


def _sarif_result(lemma: Lemma, result: StepResult, sources: Mapping[str, Source], root: Path) -> dict[str, Any]:
    span = result.step.location
    place = {"artifactLocation": _artifact(span, root), "region": _region(span, sources)}
    return {
        "ruleId": words.code_of(result),
        "level": words.level_of(result),
        "message": _sarif_message("\n".join(map(printable, words.message(lemma, result, sources)))),
        "locations": [{"physicalLocation": place, "logicalLocations": [{"name": lemma.name}]}],
        "fixes": [_sarif_fix(repair, repair.span, sources, root) for repair in result.repairs if repair.span],
    }


def _sarif_fix(repair: Repair, span: Span, sources: Mapping[str, Source], root: Path) -> dict[str, Any]:
    replacement = {"deletedRegion": _region(span, sources), "insertedContent": {"text": repair.new}}
    change = {"artifactLocation": _artifact(span, root), "replacements": [replacement]}
    return {"description": _sarif_message(printable(repair.advice)), "artifactChanges": [change]}


def _sarif_message(text: str) -> dict[str, str]:
    """In SARIF, braces make a placeholder and `[text](address)` a link."""
    return {"text": _shortened(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _artifact(span: Span, root: Path) -> dict[str, str]:
    file = _from_root(span.file, root)
    scheme = "file://" if PurePosixPath(file).is_absolute() else ""
    return {"uri": scheme + quote(file, errors="surrogateescape")}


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
                given = "".join(f"; {printable(text)}" for text in words.premise_texts(result))
                SubElement(case, "skipped", message=message + given)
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
