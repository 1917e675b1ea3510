"""What is added once the verdicts stand. It runs as jobs of its own, so it can neither change nor lose one."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from checker.proof.document import Lemma, Step
from checker.proof.source import Source
from checker.results.repair import Case, Diagnosis, case_of
from checker.results.result import FAILING, Run, StepResult
from checker.run import jobs
from checker.run.engine import Progress, as_they_finish
from checker.run.finding import spelling
from checker.run.proofreading import ClaimReader, proofread
from checker.run.reading import Selection
from checker.run.settings import Settings
from checker.run.status import with_status
from checker.run.workers import InternalError, Workers
from checker.terms import is_structured

PLOT_SECONDS = 4.0
_FEW = 5  # failing steps; a run with more gives each erratum less time


def case_for(result: StepResult, others: Iterable[tuple[Step, bool]], sources: Mapping[str, Source]) -> Case:
    # The repairs of a scalar step are screened in floats, which cannot evaluate a lost assumption about sums or chance.
    before = None if result.before and is_structured(result.before) and _is_scalar(result) else result.before
    return replace(case_of(result.step, others, sources, result.witness, before), evidence=result.evidence_before)


def diagnosed(
    result: StepResult, case: Case, workers: Workers, settings: Settings, read: ClaimReader | None = None
) -> StepResult:
    """Blocks, so it is for a task of `workers`. `read` is for a claim; a file's repairs are tried out later."""
    seconds = settings.timeout
    answer = workers.call(jobs.diagnose, case, seconds, seconds=seconds, imports=jobs.FOR_REPAIR)
    result = replace(result, diagnosis=answer.items[-1] if answer.items else Diagnosis())
    return proofread(result, case.sources, read, workers, seconds) if read else result


def with_repairs(
    run: Run,
    workers: Workers,
    settings: Settings,
    progress: Progress,
    *,
    errata: bool,
    read: ClaimReader | None = None,
) -> Run:
    failing = [each for _, each in run.results() if each.witness is not None and (errata or not each.is_erratum)]
    chosen = [each for each in failing if each.counts and not (each.step.objection or each.suspect)]
    others = _steps_of(run)

    # Errata are known to fail, so a run with many does not dwell on them.
    hurried = replace(settings, timeout=settings.timeout / 8) if len(chosen) > _FEW else settings

    def repaired(result: StepResult) -> StepResult:
        case = case_for(result, others, run.sources)
        return diagnosed(result, case, workers, hurried if result.is_erratum else settings, read)

    return _each_amended(run, chosen, repaired, workers, "repairing", progress)


def with_slack(run: Run, keys: Collection[str], workers: Workers, settings: Settings, progress: Progress) -> Run:
    seconds = settings.timeout

    def tightened(result: StepResult) -> StepResult:
        case = case_for(result, (), run.sources)
        answer = workers.call(jobs.slack, case, seconds, seconds=seconds, imports=jobs.FOR_REPAIR)
        return replace(result, slack=answer.items)

    proved = [
        each for lemma, each in run.results() if lemma.key in keys and each.verdict == "proved" and each.step.spans
    ]
    return _each_amended(run, proved, tightened, workers, "tightening", progress)


def with_plots(run: Run, workers: Workers, progress: Progress) -> Run:
    def plotted(result: StepResult) -> StepResult:
        arguments = (result.step.sequent, result.witness)
        answer = workers.call(jobs.plot, *arguments, seconds=PLOT_SECONDS, imports=jobs.FOR_PLOTS)
        return replace(result, plot=next(iter(answer.items), None))

    failing = [each for _, each in run.results() if each.witness and each.counts]
    return _each_amended(run, failing, plotted, workers, "plotting", progress)


def with_manuscripts(run: Run, selection: Selection) -> Run:
    from checker.run.manuscripts import manuscripts

    files = {*selection.whole_files, *map(spelling, selection.paths), *run.by_file()} & run.sources.keys()
    papers = manuscripts([file for file in files if not file.lower().endswith(".py")], run.sources)
    return replace(run, manuscripts=tuple(papers), is_whole=not selection.picked)


def with_outlines(
    run: Run, wanted: Callable[[Lemma, StepResult], bool], workers: Workers, seconds: float, progress: Progress
) -> Run:
    def outlined(result: StepResult) -> StepResult:
        arguments = (result.step.sequent, result.evidence)
        answer = workers.call(jobs.outline, *arguments, seconds=seconds, imports=jobs.FOR_OUTLINES)
        return replace(result, outline=answer.items)

    proved = [each for lemma, each in run.results() if each.verdict == "proved" and wanted(lemma, each)]
    return _each_amended(run, proved, outlined, workers, "explaining", progress)


def guarded(change: Callable[[StepResult], StepResult], result: StepResult, doing: str) -> tuple[StepResult, list[str]]:
    """The changed result; or, if its job raises, the result as it was and a warning."""
    try:
        return change(result), []
    except InternalError as error:
        cause = "; ".join(line.strip() for line in str(error).strip().splitlines()[-4:])
        return result, [f"{result.step.id}: the verdict stands, but stepcheck failed while {doing}: {cause}"]


def amended(run: Run, changes: Mapping[int, StepResult]) -> Run:
    """The run with new results in place of those whose `id` is given."""
    checked = ((each.lemma, tuple(changes.get(id(step), step) for step in each.steps)) for each in run.lemmas)
    return replace(run, lemmas=with_status(checked))


def _is_scalar(result: StepResult) -> bool:
    return result.step.sequent is not None and not is_structured(result.step.sequent)


def _steps_of(run: Run) -> list[tuple[Step, bool]]:
    return [(result.step, result.verdict in FAILING) for _, result in run.results()]


def _each_amended(
    run: Run,
    results: Iterable[StepResult],
    change: Callable[[StepResult], StepResult],
    workers: Workers,
    doing: str,
    progress: Progress,
) -> Run:
    futures = {workers.submit(guarded, change, result, doing): id(result) for result in results}
    changes = {futures[future]: future.result()[0] for future in as_they_finish(futures, doing, progress)}
    warnings = [warning for future in futures for warning in future.result()[1]]
    return replace(amended(run, changes), warnings=(*run.warnings, *warnings))
