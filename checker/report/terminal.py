"""Results for a person at a terminal. Every function gives lines; the command line prints them."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from checker.proof.document import Lemma
from checker.proof.problem import problem_of
from checker.proof.source import InputError, Source
from checker.report import words
from checker.report.escaping import printable
from checker.report.excerpt import excerpt, place, rewritten
from checker.results.repair import Repair
from checker.results.result import Exit, LemmaResult, Run, StepResult
from checker.terms import Sequent
from checker.terms import show as show_term

FAILURE_LINES, WARNING_LINES = 5, 10
UNDER_LINES, UNDER_WIDTH = 2, 100
_LEVELS = {"error": "red", "warning": "yellow", "note": "cyan"}
_EXITS = {Exit.AS_DECLARED: "green", Exit.UNKNOWN: "yellow"}


def line(*parts: str | tuple[str, str]) -> Text:
    """Pieces of text, some with a style, that may hold anything an author wrote."""
    return Text.assemble(*(printable(it) if isinstance(it, str) else (printable(it[0]), it[1]) for it in parts))


def colour(result: StepResult) -> str:
    if result.exit == Exit.AS_DECLARED and result.verdict != "proved":
        return "cyan" if result.verdict == "cited" else "yellow"
    return _EXITS.get(result.exit, "red")


def run_lines(run: Run, verbosity: int = 0, show: bool = False) -> Iterator[Text]:
    """At -1, failures and totals; at 0, also each lemma, citation and erratum; at 1, also each step."""
    for lemma, result in run.results():
        if result.suspect and result.exit == Exit.AS_DECLARED:
            yield from diagnostic(lemma, result, run.sources)
            yield Text()
    listed = [each for each in run.lemmas if show or verbosity > 0 or not _is_surveyed(each)]
    if show or verbosity >= 0:
        owners = {id(result): lemma for lemma, result in run.results()}
        keys = {each.lemma.key for each in listed}
        for file, lemmas in run.by_file().items():
            lemmas = [each for each in lemmas if each.lemma.key in keys]
            yield from [line((file, "bold"))] if lemmas and not file.startswith("<") else []
            for each in lemmas:
                yield from _lemma_lines(each, owners, verbosity > 0, show)
        yield from [Text()] if listed and (len(listed[0].steps) > 1 or not words.is_claim(listed[0].lemma)) else []
    if verbosity == 0 and not show:
        yield from _survey_lines(run)
    for lemma, result in run.results():
        if result.exit != Exit.AS_DECLARED or (verbosity > 0 and result.step.erratum is not None):
            yield from diagnostic(lemma, result, run.sources)
            yield Text()
    yield totals_line(run)


def _is_surveyed(result: LemmaResult) -> bool:
    return bool(result.steps) and not any(step.counts for step in result.steps)


def totals_line(run: Run) -> Text:
    results = [result for _, result in run.results()]
    replayed, surveyed = sum(each.replayed for each in results), sum(not each.counts for each in results)
    asides = [f"{surveyed:,} only surveyed"] if surveyed else []
    asides += [f"{replayed:,} replayed"] if replayed else []
    aside = f" ({', '.join([*asides, f'{run.seconds:.1f} s'])})"
    return line((words.totals(run), f"bold {_EXITS.get(run.exit, 'red')}"), (aside, "dim"))


def diagnostic(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> Iterator[Text]:
    step, level = result.step, words.level_of(result)
    yield line(
        (f"{level}[{words.code_of(result)}]", f"bold {_LEVELS[level]}"), (f": {words.headline(lemma, result)}", "bold")
    )
    if not words.is_claim(lemma):
        yield line(("  --> ", "blue"), place(step.location))
    sides = [step.location, *(span for side in (0, 1) if (span := step.spans.get((side,))))]
    cause = result.cause
    mark = cause if cause and cause.file == step.location.file else step.location
    yield from excerpt(sources[mark.file], mark, "likely cause" if mark is cause else "", sides, _LEVELS[level])
    for index, text in enumerate(words.counterexample(result)):
        yield line(f"    {text}") if index else line((f"  {text}", "bold"))
    for repair in result.repairs[:1]:
        yield from _repair_lines(result, repair, sources, marked=repair.span is not mark)
    for label, text in words.remarks(lemma, result, sources):
        yield _remark(label, text)
    for repair in result.repairs[1:]:
        yield from _repair_lines(result, repair, sources, marked=True)
    if result.verdict == "error":
        yield from (line("    ", text) for text in result.reason.splitlines())
    if not words.is_claim(lemma):
        yield _remark("rerun", words.rerun(lemma))


def _repair_lines(result: StepResult, repair: Repair, sources: Mapping[str, Source], marked: bool) -> Iterator[Text]:
    yield _remark("help", words.advice(result, repair))
    if repair.span is None:
        yield line("    ", (words.to_paste(repair, result.step), "green"))
        return
    if repair.span.file != result.step.location.file:
        yield line(("  --> ", "blue"), place(repair.span))
    lines = list(excerpt(*rewritten(sources[repair.span.file], repair.span, repair.new), style="green"))
    yield from lines if marked else lines[:1]


def slack_lines(run: Run) -> Iterator[Text]:
    found = [(lemma, result, slack) for lemma, result in run.results() for slack in result.slack]
    for lemma, result, slack in found:
        yield line(("slack", "bold cyan"), (f": {lemma.title}: {result.step.description}", "bold"))
        yield line(("  --> ", "blue"), place(slack.span))
        label = f"{slack.old} can be {slack.new}{', which is sharp' if slack.sharp else ''}"
        yield from excerpt(run.sources[slack.span.file], slack.span, label, style="cyan")
        yield Text()
    note = "; each is proved on its own, and a neighbouring step may need the slack" if found else ""
    yield line((f"{words.counted(len(found), 'number')} could be tighter", "bold"), note)
    yield totals_line(run)


def error_lines(error: InputError) -> Iterator[Text]:
    first, *rest = error.message.split("\n")
    yield line(("error", "bold red"), (f": {first}", "bold"))
    if error.span:
        yield line(("  --> ", "blue"), place(error.span))
        if error.source and error.source.file == error.span.file:
            yield from excerpt(error.source, error.span)
    yield from (line("  ", text) for text in rest)


def warning_line(text: str) -> Text:
    return line(("warning", "bold yellow"), f": {text}")


def warning_lines(texts: Sequence[str]) -> Iterator[Text]:
    """One cause, such as a folder of damaged files, can give hundreds."""
    yield from map(warning_line, texts[:WARNING_LINES])
    if more := len(texts[WARNING_LINES:]):
        yield warning_line(f"and {more:,} more, which --format json lists")


def _remark(label: str, text: str) -> Text:
    return line((f"  {label}", "bold green" if label == "help" else "bold"), f": {text}")


def _lemma_lines(result: LemmaResult, owners: Mapping[int, Lemma], every_step: bool, show: bool) -> Iterator[Text]:
    lemma = result.lemma
    if words.is_claim(lemma):
        for step in result.steps:
            if step.verdict == "proved" or show or len(result.steps) > 1:
                yield from _claim_lines(step, show)
        return
    worst = max((colour(step) for step in result.blockers), key=lambda name: name == "red", default="green")
    status = "not established" if result.blockers else "proved" if lemma.is_concluded else "steps proved"
    status = "cited" if status == "proved" and lemma.is_cited else status
    worst = "yellow" if status in ("steps proved", "cited") else worst
    given = (
        f", given {words.counted(len(result.citations), 'citation')}"
        if not result.blockers and result.citations and not lemma.is_cited
        else ""
    )
    given += "; the statement is not checked" if status == "steps proved" else ""
    size = words.counted(len(result.steps), "step")
    yield line((f"  {status:<15}  ", worst), lemma.title, (f"  ({size}{given})", "dim"))
    # Each failure is set out in full further down, but citations and errata are listed only here.
    failures = [id(step) for step in result.steps if step.exit != Exit.AS_DECLARED]
    left_out = set() if every_step or show else set(failures[FAILURE_LINES:])
    previous = None
    for step in result.steps:
        notable = (step.verdict != "proved" and step.counts) or step.step.erratum is not None
        if every_step or show or (notable and id(step) not in left_out):
            yield from _step_lines(step)
            if every_step or show:
                yield from (line(" " * 19, ("given    ", "dim"), each) for each in words.premise_texts(step))
            yield from reading_lines(step, " " * 19, previous) if show else ()
            previous = step.step.sequent
    yield from [line((f"{'':19}and {len(left_out):,} more", "dim"))] if left_out else []
    yield from (line((f"    {'assumes':<13}  ", "cyan"), each) for each in result.granted)
    yield from _under_lines(lemma, is_whole=every_step or show)
    notes = [] if show else words.forgettable_notes(result)
    yield from (line((f"    {'note':<13}  ", "cyan"), each) for each in notes)
    inherited = [step for step in result.blockers if owners[id(step)] is not lemma]
    for step in inherited if every_step else inherited[:1]:
        more = f" (and {len(inherited) - 1} more)" if len(inherited) > 1 and not every_step else ""
        cause = f"{owners[id(step)].title}: {words.name_of(step.step)} {words.fault_text(step)}{more}"
        yield line((f"    {'rests on':<13}  ", "yellow"), cause)


def _under_lines(lemma: Lemma, *, is_whole: bool) -> Iterator[Text]:
    """The directives and the readings that the verdicts depend on. The readings are never cut short."""
    directives, *readings = lemma.shown or [""]
    most = None if is_whole else UNDER_LINES
    texts = textwrap.wrap(
        directives, UNDER_WIDTH, max_lines=most, placeholder=" … (-v has all)", break_long_words=False
    )
    for reading in readings:
        if texts and len(texts[-1]) + len(reading) < UNDER_WIDTH:
            texts[-1] += f"; {reading}"
        else:
            texts.append(reading)
    for number, text in enumerate(texts):
        yield line((f"    {'' if number else 'under':<13}  ", "dim"), text)


def _claim_lines(result: StepResult, show: bool) -> Iterator[Text]:
    step = result.step
    goal = words.written(step.sequent.goal, step) if step.sequent else step.description
    yield line((result.verdict, f"bold {colour(result)}"), f": {goal}")
    if result.verdict == "proved" and result.point is None:
        yield _remark("note", "no point that meets the assumptions was found, so they may contradict each other")
    yield from (_remark("assumes", each) for each in result.granted)
    if show:
        yield from reading_lines(result, "  ")
    elif result.verdict == "proved":
        yield from (_remark("note", each) for each in words.not_random_notes(result))


def _step_lines(result: StepResult) -> Iterator[Text]:
    step, margin = result.step, " " * 19
    declared = result.is_erratum
    has_reason = result.verdict == "cited" or (not result.counts and result.verdict in ("unread", "unknown"))
    detail = result.reason if has_reason else step.erratum if declared else ""
    text = f"line {step.location.line}: {detail or words.name_of(step)}"
    yield line((f"    {'erratum' if declared else words.code_of(result):<13}  ", colour(result)), text)
    if declared:
        at = f"{result.verdict} at {words.point_text(result)}" if result.witness else result.verdict
        yield line(margin, (result.reason if result.reason.startswith("no constants") else at, "dim"))


def reading_lines(result: StepResult, margin: str, previous: Sequent | None = None) -> Iterator[Text]:
    """How a step was read: in claim syntax, which leaves no room for doubt about brackets."""
    step, sequent = result.step, result.step.sequent
    if sequent is None:
        yield line(margin, (result.reason, "dim"))
        return
    repeated = previous and previous.hypotheses == sequent.hypotheses and len(sequent.hypotheses) > 1
    assumed = ["the same"] if repeated else map(show_term, sequent.hypotheses)
    rows = [("read as", show_term(sequent.goal)), *(("assuming", text) for text in assumed)]
    if integers := [each.name for each in sequent.variables if each.op == "int"]:
        rows.append(("integer", ", ".join(integers)))
    problem = problem_of(sequent)
    rows += [(kind, ", ".join(problem[kind])) for kind in ("function", "random", "vector", "matrix") if kind in problem]
    spelt = [(each.name, step.notation.get(each.name, each.name)) for each in sequent.variables]
    rows += [("where", f"{name} is {text}") for name, text in spelt if text.lstrip("\\") != name]
    rows += [("note", note) for note in words.reading_notes(result)]
    yield from (line(margin, (f"{label:<9}", "dim"), text) for label, text in rows)


def _survey_lines(run: Run) -> Iterator[Text]:
    """A line for each lemma of which something was followed. The rest is a count."""
    surveyed = [each for lemmas in run.by_file().values() for each in lemmas if _is_surveyed(each)]
    if not surveyed:
        return
    yield line(("surveyed", "bold"), " (no `% stepcheck:` directive applies, so these do not fail the run)")
    counts = {it.lemma.key: sum(step.verdict in ("proved", "conditional") for step in it.steps) for it in surveyed}
    followed = [each for each in surveyed if counts[each.lemma.key]]
    for each in followed:
        count, size, where = counts[each.lemma.key], len(each.steps), each.lemma.location
        share = (f"  {f'{count} of {size}':>10} followed  ", "green" if count == size else "yellow")
        yield line(share, words.shortened(each.lemma.title, 60), (f"  {where.file}:{where.line}", "dim"))
    if rest := [each for each in surveyed if not counts[each.lemma.key]]:
        steps = words.counted(sum(len(each.steps) for each in rest), "step")
        more = "more " if followed else ""
        yield line((f"  not followed: {steps} in {len(rest):,} {more}lemmas or passages", "dim"))
    best = max(surveyed, key=lambda each: counts[each.lemma.key]).lemma
    yield _remark("help", f"`{words.rerun(best)} -v` shows each step, with its premises")
    if followed:
        yield _remark("help", f"`stepcheck annotate {shlex.quote(best.location.file)}` drafts the directives for CI")
    yield Text()
