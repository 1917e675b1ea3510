"""`stepcheck explain`: what a lemma rests on, and why each of its steps holds."""

from collections.abc import Collection, Iterator, Mapping

from rich.text import Text

from checker.proof.document import Lemma
from checker.proof.source import Source
from checker.report import words
from checker.report.excerpt import place
from checker.report.proof_words import describe
from checker.report.terminal import colour, diagnostic, line, reading_lines
from checker.results.result import LemmaResult, Run, StepResult
from checker.terms import Existential


def explanation_lines(run: Run, asked: Collection[str], step_ids: Collection[str]) -> Iterator[Text]:
    """The tree of each lemma asked for, and those of its steps that `step_ids` names."""
    by_key = {each.lemma.key: each for each in run.lemmas}
    seen: set[str] = set()
    for each in (each for lemmas in run.by_file().values() for each in lemmas):
        if each.lemma.key in asked:
            yield from _tree(each, by_key, "", "", set() if step_ids else seen)
            for result in each.steps:
                if result.step.id in step_ids:
                    yield Text()
                    yield from _step_lines(each.lemma, result, run.sources)
            yield Text()


def _tree(
    result: LemmaResult, by_key: Mapping[str, LemmaResult], first: str, rest: str, seen: set[str]
) -> Iterator[Text]:
    lemma = result.lemma
    status = (words.status_text(result), "yellow" if result.blockers else "green")
    leaves = [each for each in result.steps if each.verdict != "proved" or each.step.erratum is not None]
    repeated = lemma.key in seen and bool(first) and bool(leaves or lemma.uses)
    yield line(first, (lemma.title, "bold"), ": ", status, (" (see above)" if repeated else f"  {lemma.key}", "dim"))
    if repeated:
        return
    seen.add(lemma.key)
    children: list[StepResult | LemmaResult] = [*leaves, *(by_key[key] for key in lemma.uses)]
    for child in children:
        branch, trunk = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        if isinstance(child, LemmaResult):
            yield from _tree(child, by_key, rest + branch, rest + trunk, seen)
            continue
        step = child.step
        note = f": {step.erratum}" if step.erratum else ""
        said = (
            f"cites {child.reason}" if child.verdict == "cited" else f"{words.name_of(step)} {words.fault_text(child)}"
        )
        yield line(rest + branch, (said, colour(child)), note, (f"  line {step.location.line}", "dim"))


def _step_lines(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> Iterator[Text]:
    if result.verdict not in ("proved", "cited") or result.step.erratum is not None:
        yield from diagnostic(lemma, result, sources)
        return
    step = result.step
    yield line(
        (result.verdict, f"bold {colour(result)}"),
        f": {step.id}, {words.name_of(step)}",
        (f"  {place(step.location)}", "dim"),
    )
    yield from reading_lines(result, "  ") if step.sequent else ()
    if result.verdict == "cited" or isinstance(step.sequent, Existential):
        yield line((f"  {'source' if result.verdict == 'cited' else 'it':<9}", "dim"), result.reason)
    yield from (line((f"  {'assumes':<9}", "dim"), each) for each in result.granted)
    if result.outline and step.sequent:
        yield line(("  proof", "dim"))
        yield from (line("    ", text) for text in describe(result.outline, step.sequent))
