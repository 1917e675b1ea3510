"""Trying a repair out: the edited text is read again, and every step that has changed is checked again."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby

from checker.proof.document import Document, Lemma
from checker.proof.source import InputError, Span
from checker.results.editing import Edit, before_edits, edited
from checker.results.repair import Diagnosis, Repair, trusted_in
from checker.results.result import FAILING, Consequence, Downstream, Exit, Run, StepResult
from checker.run.advising import amended, case_for, diagnosed, guarded
from checker.run.deciding import decide, needs_deciding, result_of, taken_as_read
from checker.run.engine import Progress, as_they_finish, check_selection
from checker.run.history import key_of
from checker.run.pursuer import Memory
from checker.run.reading import everything_in, narrowed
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
class Rechecker:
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
        is_proved = place in results and results[place].verdict in ("proved", "conditional")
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
        # In a paper a step may use earlier ones, so an edit reaches its whole lemma.
        papers = {key for key, name in changed if steps[key, name].syntax == "latex"}
        papers |= {key for key, name in old.keys() - steps.keys() if old[key, name].syntax == "latex"}
        changed = {at: key for at, key in changed.items() if at[0] not in papers}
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
        selection = narrowed(everything_in(document), papers)
        run = (
            check_selection(selection, self.workers, self.settings, memory=self.memory, progress=self.progress)
            if papers
            else None
        )
        pursued = {(lemma.key, each.step.id): each for lemma, each in (run.results() if run else ())}
        results = {}
        for at, step in steps.items():
            if at[0] in papers:
                results[at] = pursued[at]
            elif at in changed:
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


def with_downstream(run: Run, chosen: list[tuple[Lemma, StepResult]], origin: Trial, rechecker: Rechecker) -> Run:
    """Drops a repair whose text does not prove the step, and follows the first that does."""
    thorough = sum(len(source.text) for source in origin.document.sources.values()) <= _QUICK_TO_READ
    changes = {}
    for count, (lemma, result) in enumerate(chosen[: _MOST_TRIED if thorough else MOST_FOLLOWED]):
        place = (lemma.key, result.step.id)
        kept: list[Repair] = []
        downstream = None
        for repair in result.repairs:
            if repair.span is None or (kept and not thorough):
                kept.append(repair)
            elif trial := rechecker.attempt(origin, origin, place, repair):
                downstream = (
                    downstream if kept or count >= MOST_FOLLOWED else _downstream(lemma, origin, trial, rechecker)
                )
                is_same_step = _count(trial.document, lemma.key) == len(lemma.steps)
                sequent = trial.results[place].step.sequent if is_same_step else None
                rewords = _rewords(repair, origin, trial)
                kept.append(replace(repair, sequent=sequent or repair.sequent, rewords=rewords))
        diagnosis = Diagnosis(tuple(kept), result.diagnosis.notes if result.diagnosis else ())
        changes[id(result)] = replace(result, diagnosis=diagnosis, downstream=downstream)
    sources = {**origin.document.sources, **run.sources}  # a consequence may stand in a file that was not asked for
    return replace(amended(run, changes), sources=sources, warnings=(*run.warnings, *rechecker.warnings))


def _downstream(lemma: Lemma, origin: Trial, trial: Trial, rechecker: Rechecker) -> Downstream:
    settled = all(each.verdict in ("proved", "cited") for (key, _), each in trial.results.items() if key == lemma.key)
    edit, last = trial.edits[0].span, lemma.steps[-1].spans.get((1,))
    is_stated = lemma.text is not None and lemma.text.is_statement
    concluding = any(
        each.holds(edit) for each in (_concluded(origin, lemma.key) if is_stated else filter(None, [last]))
    )
    return Downstream(settled, concluding, tuple(_consequences(origin, trial, rechecker)))


def _consequences(origin: Trial, trial: Trial, rechecker: Rechecker) -> Iterator[Consequence]:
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
        trial, repair = _mended(origin, trial, place, seen, rechecker)
        yield Consequence(*steps[place], verdict, repair)
    yield from (Consequence(*steps[place], trial.results[place].verdict, None) for place in broken())


def fixes(origin: Trial, rechecker: Rechecker, asked: Collection[str]) -> tuple[Trial, list[Fix]]:
    """Mends one failing step after another. The statement of a paper's lemma is edited only if that is `asked`.

    A new assumption, or an edit that only the author can judge, is given but never applied.
    """
    barred: set[str] = set()  # lemmas that would not hold even so
    while True:
        trial = origin
        made: dict[Place, Fix] = {}
        while len(made) < MOST_FIXES and (place := next((at for at in trial.failing() if at not in made), None)):
            after, repair = _mended(origin, trial, place, made, rechecker)
            objection = _objection(repair, place, origin, trial, asked) if repair and repair.span else None
            if repair and repair.span and not objection and place[0] in barred:
                objection = "the lemma would still not hold as printed"
            trial, made[place] = trial if objection else after, Fix(place, repair, objection)
        touched = {at[0] for at, fix in made.items() if fix.repair and fix.repair.span and not fix.objection}
        broken = {at[0] for at in trial.failing() if trial.results[at].step.syntax == "latex"} & touched
        if not broken:
            return trial, list(made.values())
        barred |= broken


def _objection(repair: Repair, place: Place, origin: Trial, trial: Trial, asked: Collection[str]) -> str | None:
    result, span = trial.results[place], repair.span
    if repair.rewords:
        return "it changes what is assumed or cited"
    if repair.redefines:
        return "it changes a macro in all its uses"
    if result.step.syntax != "latex" or span is None:
        return None
    if result.step.surveyed or result.verdict not in ("refuted", "undefined"):
        return "the step may just lack a fact that the prose gives"
    if "stepcheck" in origin.document.sources[span.file].text[span.start - span.column + 1 : span.start].lower():
        return "it changes a directive, and not the paper"
    if (
        repair.kind == "relation"
        and result.step.sequent
        and result.step.sequent.goal.op[0] != repair.sequent.goal.op[0]
    ):
        return "it changes the direction of the argument"
    is_undone = place in origin.results and origin.results[place].before is not None
    # A conclusion that repeats the ends of its proof becomes a step only once an edit has parted the two.
    later = (before_edits(each, origin.document.sources, trial.edits) for each in _concluded(trial, place[0]))
    stated = [*_concluded(origin, place[0]), *filter(None, later)]
    if place[0] not in asked and not is_undone and any(each.holds(span) for each in stated):
        return f"it changes what the lemma states; name {place[0]} to allow that"
    return None


def _concluded(trial: Trial, key: str) -> Iterator[Span]:
    """The two ends, and the signs, of each chain in a lemma's statement."""
    steps = [step for lemma in trial.document.lemmas if lemma.key == key for step in lemma.steps if step.is_conclusion]
    for _, group in groupby(steps, lambda step: step.chain):
        links = list(group)
        yield from filter(None, (links[0].spans.get((0,)), links[-1].spans.get((1,))))
        yield from (each.location for each in links)
        if len(links) == 1 and (whole := links[0].spans.get(())):
            yield whole


def _mended(
    origin: Trial, trial: Trial, place: Place, visited: Collection[Place], rechecker: Rechecker
) -> tuple[Trial, Repair | None]:
    """With the likeliest repair that works, and that breaks no step which has already been dealt with."""
    sound = set(visited) - set(trial.failing())
    for repair in rechecker.repairs_of(trial, place):
        if repair.span is None:
            return trial, repair
        if (after := rechecker.attempt(origin, trial, place, repair)) and sound.isdisjoint(after.failing()):
            repair = replace(repair, span=after.edits[-1].span, rewords=_rewords(repair, trial, after))
            return trial if repair.rewords else after, repair
    return trial, None
