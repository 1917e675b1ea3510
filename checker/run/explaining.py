"""Adds the outline of its proof to each proved step that is asked about."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from checker.kernel.verdict import Evidence
from checker.model.argument import Move
from checker.model.constants import Existential, instance
from checker.model.document import Lemma
from checker.model.result import Run, StepResult
from checker.run.advising import amended
from checker.run.engine import Progress, as_they_finish
from checker.run.workers import Workers
from checker.terms import Sequent, is_structured


def with_outlines(
    run: Run, wanted: Callable[[Lemma, StepResult], bool], workers: Workers, seconds: float, progress: Progress
) -> Run:
    def outlined(result: StepResult) -> StepResult:
        sequent, evidence = result.step.sequent, result.evidence
        assert sequent and evidence
        if isinstance(sequent, Existential):
            sequent, evidence = instance(sequent, evidence), evidence["evidence"]
        answer = workers.call(_outline, sequent, evidence, seconds=seconds, imports=("checker.run.outlining",))
        return replace(result, outline=answer.items)

    proved = [result for lemma, result in run.results() if result.verdict == "proved" and wanted(lemma, result)]
    futures = {workers.submit(outlined, result): id(result) for result in proved}
    return amended(run, {futures[it]: it.result() for it in as_they_finish(futures, "explaining", progress)})


def _outline(sequent: Sequent, evidence: Evidence) -> Iterator[Move]:
    from checker.run.outlining import outline, outline_of_facts  # only a worker loads the kernel

    return iter(outline_of_facts(sequent, evidence) if is_structured(sequent) else outline(sequent, evidence["proof"]))
