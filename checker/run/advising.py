"""What is added once the verdicts stand. It runs as jobs of its own, so it can neither change nor lose one."""

from collections.abc import Mapping
from dataclasses import replace

from checker.model.result import Run, StepResult
from checker.run import jobs
from checker.run.engine import Progress, as_they_finish
from checker.run.status import with_status
from checker.run.workers import Workers

PLOT_SECONDS = 5.0


def amended(run: Run, changes: Mapping[int, StepResult]) -> Run:
    """The run with new results in place of those whose `id` is given."""
    checked = ((each.lemma, tuple(changes.get(id(step), step) for step in each.steps)) for each in run.lemmas)
    return replace(run, lemmas=with_status(checked))


def with_plots(run: Run, workers: Workers, progress: Progress) -> Run:
    def plotted(result: StepResult) -> StepResult:
        arguments = (result.step.sequent, result.witness)
        answer = workers.call(jobs.plot, *arguments, seconds=PLOT_SECONDS, imports=jobs.FOR_PLOTS)
        return replace(result, plot=next(iter(answer.items), None))

    futures = {workers.submit(plotted, each): id(each) for _, each in run.results() if each.witness and each.counts}
    return amended(run, {futures[future]: future.result() for future in as_they_finish(futures, "plotting", progress)})
