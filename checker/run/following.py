"""Trying a repair out: the edited text is read again, and every step that has changed is checked again."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from checker.proof.document import Document, Lemma
from checker.proof.source import InputError
from checker.results.editing import Edit, before_edits, edited
from checker.results.repair import Diagnosis, Repair, trusted_in
from checker.results.result import FAILING, Consequence, Exit, Run, Sequel, StepResult
from checker.run.advising import amended, case_for, diagnosed, guarded
from checker.run.deciding import decide, needs_deciding, result_of, taken_as_read
from checker.run.engine import Memory, Progress, as_they_finish
from checker.run.history import key_of
from checker.run.settings import Settings
from checker.run.workers import Workers
from checker.terms import Term

Place = tuple[str, str]  # a lemma's key and a step's id, neither of which a repair changes

MOST_FOLLOWED = 5  # failing steps of one run
MOST_FOLLOW_UPS = 6  # further repairs after each
_MOST_TRIED = 40  # failing steps whose repairs are tried out, in a project that is quick to read
MOST_FIXES = 100
_QUICK_TO_READ = 60_000  # characters; in a longer project only the first repair of a step is tried out


@dataclass(frozen=True)
class Trial:
    """The project as it would be after some edits."""

    edits: tuple[Edit, ...]
    document: Document
    results: Mapping[Place, StepResult]  # all that are known, in the document's order

    @cached_property
    def trusted(self) -> set[Term]:
        return trusted_in([step for lemma in self.document.lemmas for step in lemma.steps])

    def failing(self) -> list[Place]:
        return [place for place, result in self.results.items() if result.exit != Exit.AS_DECLARED]


@dataclass(frozen=True)
class Fix:
    place: Place
    repair: Repair | None  # placed in the unedited text
    objection: str | None  # why its edit is left to the author


@dataclass(frozen=True)
class Workshop:
    read: Callable[[Mapping[str, str]], Document]  # the project, with other text for some files
    workers: Workers
    settings: Settings
    memory: Memory
    progress: Progress
    warnings: list[str] = field(default_factory=list)  # of searches for repairs that raised

    def start(self, run: Run, document: Document) -> Trial:
        """`document` may have more lemmas than the run: those that a repair could break."""
        known = {(lemma.key, result.step.id): result for lemma, result in run.results()}
        steps = (((lemma.key, step.id), step) for lemma in document.lemmas for step in lemma.steps)
        return Trial((), document, {at: replace(known[at], step=step) for at, step in steps if at in known})

    def attempt(self, origin: Trial, trial: Trial, place: Place, repair: Repair) -> Trial | None:
        """The trial with one more edit, or None unless the step is then proved."""
        span = repair.span and before_edits(repair.span, origin.document.sources, trial.edits)
        if span is None:
            return None
        edits = (*trial.edits, Edit(span, repair.new))
        try:
            document = self.read(edited(origin.document.sources, edits))
        except InputError:
            return None
        results = self._rechecked(trial, document)
        # A premise that is now known word for word is no step any more, and the later ones move up.
        is_gone = _count(document, place[0]) < _count(trial.document, place[0]) and place not in results
        is_proved = place in results and results[place].verdict == "proved"
        return Trial(edits, document, results) if is_gone or is_proved else None

    def repairs_of(self, trial: Trial, place: Place) -> tuple[Repair, ...]:
        result = trial.results[place]
        if result.diagnosis is None and result.witness is not None:
            failing = {at for at, each in trial.results.items() if each.verdict in FAILING}
            steps = [(step, (it.key, step.id) in failing) for it in trial.document.lemmas for step in it.steps]
            case = case_for(result, steps, trial.document.sources)
            repaired = partial(diagnosed, case=case, workers=self.workers, settings=self.settings)
            task = self.workers.submit(guarded, repaired, result, "repairing")
            result, warnings = next(as_they_finish([task], "repairing", self.progress)).result()
            self.warnings.extend(warnings)
        return result.repairs

    def _rechecked(self, trial: Trial, document: Document) -> dict[Place, StepResult]:
        old = {(lemma.key, step.id): step for lemma in trial.document.lemmas for step in lemma.steps}
        steps = {(lemma.key, step.id): step for lemma in document.lemmas for step in lemma.steps}
        seconds = self.settings.timeout
        changed = {at: key_of(step) for at, step in steps.items() if at not in old or step.sequent != old[at].sequent}
        asked = {
            key: sequent
            for at, key in changed.items()
            if (sequent := steps[at].sequent) and needs_deciding(steps[at]) and (key, seconds) not in self.memory
        }
        tasks = {
            self.workers.submit(decide, self.workers, asked[key], None, seconds, search=True): key for key in asked
        }
        decided = {key: self.memory[key, seconds] for key in changed.values() if (key, seconds) in self.memory}
        for task in as_they_finish(tasks, "following a repair", self.progress):
            decided[tasks[task]] = task.result()
        self.memory.update({(key, seconds): each for key, each in decided.items() if each.repeatable})
        results = {}
        for at, step in steps.items():
            if at in changed:
                now = result_of(step, decided[changed[at]]) if needs_deciding(step) else taken_as_read(step)
                was = trial.results.get(at)
                results[at] = replace(now, strict=self.settings.strict or bool(was and was.verdict == "proved"))
            elif at in trial.results:  # its repairs are dropped, since their places may have moved
                results[at] = replace(trial.results[at], step=step, diagnosis=None)
        return results


def _count(document: Document, key: str) -> int:
    return sum(len(lemma.steps) for lemma in document.lemmas if lemma.key == key)


def _rewords(repair: Repair, before: Trial, after: Trial) -> bool:
    """An edit to a definition may reach an assumption or a citation in any lemma."""
    return repair.rewords or not before.trusted <= after.trusted


def worth_following(run: Run, errata_of: Collection[str]) -> list[tuple[Lemma, StepResult]]:
    editable = [(lemma, each) for lemma, each in run.results() if any(repair.span for repair in each.repairs)]
    return [(lemma, each) for lemma, each in editable if not each.is_erratum or lemma.key in errata_of]


def with_sequels(run: Run, chosen: list[tuple[Lemma, StepResult]], origin: Trial, shop: Workshop) -> Run:
    """Drops a repair whose text does not prove the step, and follows the first that does."""
    thorough = sum(len(source.text) for source in origin.document.sources.values()) <= _QUICK_TO_READ
    changes = {}
    for count, (lemma, result) in enumerate(chosen[: _MOST_TRIED if thorough else MOST_FOLLOWED]):
        place = (lemma.key, result.step.id)
        kept: list[Repair] = []
        sequel = None
        for repair in result.repairs:
            if repair.span is None or (kept and not thorough):
                kept.append(repair)
            elif trial := shop.attempt(origin, origin, place, repair):
                sequel = sequel if kept or count >= MOST_FOLLOWED else _sequel(lemma, origin, trial, shop)
                is_same_step = _count(trial.document, lemma.key) == len(lemma.steps)
                sequent = trial.results[place].step.sequent if is_same_step else None
                rewords = _rewords(repair, origin, trial)
                kept.append(replace(repair, sequent=sequent or repair.sequent, rewords=rewords))
        diagnosis = Diagnosis(tuple(kept), result.diagnosis.notes if result.diagnosis else ())
        changes[id(result)] = replace(result, diagnosis=diagnosis, sequel=sequel)
    sources = {**origin.document.sources, **run.sources}  # a consequence may stand in a file that was not asked for
    return replace(amended(run, changes), sources=sources, warnings=(*run.warnings, *shop.warnings))


def _sequel(lemma: Lemma, origin: Trial, trial: Trial, shop: Workshop) -> Sequel:
    settled = all(each.verdict in ("proved", "cited") for (key, _), each in trial.results.items() if key == lemma.key)
    edit, last = trial.edits[0].span, lemma.steps[-1].spans.get((1,))
    concluding = last is not None and last.file == edit.file and last.start <= edit.start and edit.end <= last.end
    return Sequel(settled, concluding, tuple(_consequences(origin, trial, shop)))


def _consequences(origin: Trial, trial: Trial, shop: Workshop) -> Iterator[Consequence]:
    """Each step that the edit breaks, with the repair that it needs in turn, and so on."""
    steps = {(lemma.key, step.id): (lemma, step) for lemma in origin.document.lemmas for step in lemma.steps}
    seen = set(origin.failing())

    def broken() -> list[Place]:
        return [
            at for at in trial.failing() if at not in seen and at in steps and trial.results[at].verdict != "proved"
        ]

    for _ in range(MOST_FOLLOW_UPS):
        if not (place := next(iter(broken()), None)):
            break
        seen.add(place)
        verdict = trial.results[place].verdict
        trial, repair = _mended(origin, trial, place, seen, shop)
        yield Consequence(*steps[place], verdict, repair)
    yield from (Consequence(*steps[place], trial.results[place].verdict, None) for place in broken())


def fixes(origin: Trial, shop: Workshop) -> tuple[Trial, list[Fix]]:
    """Mends one failing step after another.

    A new assumption, or an edit that only the author can judge, is given but never applied.
    """
    trial = origin
    made: dict[Place, Fix] = {}
    while len(made) < MOST_FIXES and (place := next((at for at in trial.failing() if at not in made), None)):
        after, repair = _mended(origin, trial, place, made, shop)
        objection = _objection(repair, origin.results.get(place)) if repair and repair.span else None
        trial, made[place] = trial if objection else after, Fix(place, repair, objection)
    return trial, list(made.values())


def _objection(repair: Repair, at_first: StepResult | None) -> str | None:
    if repair.rewords:
        return "it changes what is assumed or cited"
    if repair.redefines:
        return "it changes a macro in all its uses"
    if at_first and at_first.verdict == "unsupported" and at_first.step.syntax == "latex" and not at_first.before:
        return "the step may just lack a fact that the prose gives"
    return None


def _mended(
    origin: Trial, trial: Trial, place: Place, visited: Collection[Place], shop: Workshop
) -> tuple[Trial, Repair | None]:
    """With the likeliest repair that works, and that breaks no step which has already been dealt with."""
    sound = set(visited) - set(trial.failing())
    for repair in shop.repairs_of(trial, place):
        if repair.span is None:
            return trial, repair
        if (after := shop.attempt(origin, trial, place, repair)) and sound.isdisjoint(after.failing()):
            repair = replace(repair, span=after.edits[-1].span, rewords=_rewords(repair, trial, after))
            return trial if repair.rewords else after, repair
    return trial, None
