"""Results for a person at a terminal. Every function gives lines; the command line prints them."""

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

SURVEY_LINES = 12  # surveyed steps listed without -v
FAILURE_LINES, WARNING_LINES = 5, 10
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
    listed = [each for each in run.lemmas if show or verbosity > 0 or any(step.counts for step in each.steps)]
    if show or verbosity >= 0:
        owners = {id(result): lemma for lemma, result in run.results()}
        keys = {each.lemma.key for each in listed}
        for file, lemmas in run.by_file().items():
            lemmas = [each for each in lemmas if each.lemma.key in keys]
            yield from [line((file, "bold"))] if lemmas and not file.startswith("<") else []
            for each in lemmas:
                yield from _lemma_lines(each, owners, verbosity > 0, show)
        yield from [Text()] if listed and (len(listed[0].steps) > 1 or not words.is_claim(listed[0].lemma)) else []
    if verbosity >= 0:
        yield from _survey_lines(run, None if verbosity > 0 else SURVEY_LINES)
    for lemma, result in run.results():
        if result.exit != Exit.AS_DECLARED or (verbosity > 0 and result.step.erratum is not None):
            yield from diagnostic(lemma, result, run.sources)
            yield Text()
    yield totals_line(run)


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
    cause = result.repairs[0].span if result.repairs else None
    mark = cause if cause and cause.file == step.location.file else step.location
    yield from excerpt(sources[mark.file], mark, "likely cause" * (mark is cause), sides, _LEVELS[level])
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
        label = f"{slack.old} can be {slack.new}{', which is sharp' * slack.sharp}"
        yield from excerpt(run.sources[slack.span.file], slack.span, label, style="cyan")
        yield Text()
    note = "; each is proved on its own, and a neighbouring step may need the slack" * bool(found)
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
    status = "not established" if result.blockers else "proved"
    given = (
        f", given {words.counted(len(result.citations), 'citation')}" if status == "proved" and result.citations else ""
    )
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
            yield from reading_lines(step, " " * 19, previous) if show else ()
            previous = step.step.sequent
    yield from [line((f"{'':19}and {len(left_out):,} more", "dim"))] if left_out else []
    yield from (line((f"    {'assumes':<13}  ", "cyan"), each) for each in result.granted)
    notes = [] if show else [*words.prose_notes(result), *words.forgettable_notes(result)]
    yield from (line((f"    {'note':<13}  ", "cyan"), each) for each in notes)
    inherited = [step for step in result.blockers if owners[id(step)] is not lemma]
    for step in inherited if every_step else inherited[:1]:
        more = f" (and {len(inherited) - 1} more)" if len(inherited) > 1 and not every_step else ""
        cause = f"{owners[id(step)].title}: {words.name_of(step.step)} {words.fault_text(step)}{more}"
        yield line((f"    {'rests on':<13}  ", "yellow"), cause)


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
    detail = result.reason if result.verdict == "cited" else step.erratum if declared else ""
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
    rows += [(kind, ", ".join(problem[kind])) for kind in ("function", "random", "vector") if kind in problem]
    spelt = [(each.name, step.notation.get(each.name, each.name)) for each in sequent.variables]
    rows += [("where", f"{name} is {text}") for name, text in spelt if text.lstrip("\\") != name]
    rows += [("note", note) for note in words.reading_notes(result)]
    yield from (line(margin, (f"{label:<9}", "dim"), text) for label, text in rows)


def _interest(result: StepResult) -> tuple[int, float]:
    """First the steps that a little assumption settles. One that only restates the step says nothing."""
    condition = result.repairs[0].condition if result.repairs else None
    share = condition.size / result.step.sequent.goal.size if condition and result.step.sequent else 1.0
    return 0 if share < 0.7 else {"unknown": 1, "unread": 2}.get(result.verdict, 3), share


def _survey_lines(run: Run, limit: int | None) -> Iterator[Text]:
    surveyed = [each for _, each in run.results() if not each.counts and each.verdict != "error"]
    if not surveyed:
        return
    results = [each for each in surveyed if each.verdict != "proved"]
    ranked = sorted(results, key=_interest)
    if limit is not None:
        ranked = list({words.survey_text(each): each for each in ranked}.values())  # one of those that say the same
        ranked = ranked[: min(limit, 3 + sum(_interest(each)[0] < 3 for each in ranked))]
    chosen = set(map(id, ranked))
    chosen |= {id(each) for each in results if each.verdict == "cited"}
    yield line(("surveyed", "bold"), " (outside any `% stepcheck:` directive, so these do not fail the run)")
    for result in results:
        if id(result) in chosen:
            said = words.survey_text(result)
            said = said if limit is None else words.shortened(said, 110)
            yield line(f"  {place(result.step.location)}: ", (result.verdict, colour(result)), f": {said}")
            yield from (line("    ", (words.to_paste(each, result.step), "green")) for each in result.repairs[:1])
    if len(results) > len(chosen):
        yield line((f"  and {len(results) - len(chosen):,} more; -v lists them all", "dim"))
    proved: dict[str, dict[int, None]] = {}
    for span in (each.step.location for each in surveyed if each.verdict == "proved"):
        proved.setdefault(span.file, {})[span.line] = None
    for file, numbers in proved.items():
        listed = words.shortened(", ".join(map(str, numbers)), 90)
        yield line(f"  {file}: ", ("proved", "green"), f" at {'lines' if len(numbers) > 1 else 'line'} {listed}")
    granted = list(dict.fromkeys(text for each in surveyed for text in each.granted))
    yield from (_remark("assumes", text) for text in granted[:limit])
    yield from [line((f"  and {len(granted) - limit:,} more", "dim"))] if limit and granted[limit:] else []
    if any(each.verdict == "unsupported" for each in results):
        yield _remark("help", "`unsupported` is no error: most steps rest on facts that only the prose gives")
        yield _remark("help", r"to check a lemma, state its facts inside it, as in `% stepcheck: assume 0 < x \le 1`")
    yield Text()
