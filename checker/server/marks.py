"""Results as plain records, which outlive the reading that they came from and move with the text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from checker.proof.document import Lemma, Step
from checker.proof.source import InputError, Source, Span
from checker.report import words
from checker.report.escaping import printable
from checker.report.excerpt import line_text
from checker.report.terminal import reading_lines
from checker.results.repair import Repair
from checker.results.result import Exit, LemmaResult, Run, StepResult
from checker.run.history import key_of
from checker.server.places import Change, Place, real

LINE = re.compile(r"\bline \d+\b")
_PLACED_WARNING = re.compile(r"(.+?):(\d+): (.*)", re.DOTALL)


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[tuple[Place, str], ...]


@dataclass(frozen=True)
class Advice:
    """What the search for repairs has found."""

    cause: Place | None  # the text at fault
    lines: tuple[str, ...]
    fixes: tuple[Fix, ...]


@dataclass(frozen=True)
class Mark:
    """A step, or a problem with the text."""

    place: Place  # a step's relation sign
    extent: Place  # with both its sides
    code: str
    level: str | None  # "error" or "warning", if it is a diagnostic
    message: tuple[str, ...]
    hover: tuple[str, ...] = ()  # editors show it under the message, so it repeats little of that
    signature: int = 0  # equal for two results of a step if the same repairs hold
    advice: Advice | None = None
    premises: tuple[Place, ...] = ()  # where the text states them
    is_conditional: bool = False
    is_checked: bool = False
    key: str = ""  # the digest of its step as it was read, without the premises that were then chosen
    named_lines: tuple[tuple[str, Place], ...] = ()  # each "line 12" in its text, with where that line starts
    origin: int | None = None  # the fingerprint of its unit, if a pass over the whole paper made it

    @property
    def lacks_advice(self) -> bool:
        return bool(self.level and self.key and not self.advice)

    @property
    def lines(self) -> tuple[str, ...]:
        return (*self.message, *(self.advice.lines if self.advice else ()))

    @property
    def cause(self) -> Place:
        cause = self.advice.cause if self.advice else None
        return cause if cause and cause.file == self.place.file else self.place

    def moved(self, change: Change) -> "Mark":
        """Raises Overwritten."""
        move, advice = change.moved, self.advice
        if not (advice or self.premises or self.named_lines) and move(self.extent) is self.extent:
            return self
        if advice:
            fixes = (Fix(fix.title, tuple((move(at), new) for at, new in fix.edits)) for fix in advice.fixes)
            advice = Advice(advice.cause and move(advice.cause), advice.lines, tuple(fixes))
        extent, premises = move(self.extent), tuple(map(move, self.premises))
        lines = tuple((name, move(place)) for name, place in self.named_lines)
        return replace(self, place=move(self.place), extent=extent, advice=advice, premises=premises, named_lines=lines)


@dataclass(frozen=True)
class Lens:
    place: Place
    title: str
    origin: int | None = None

    def moved(self, change: Change) -> "Lens":
        """Raises Overwritten."""
        return Lens(change.moved(self.place), self.title, self.origin)


def problem(place: Place, message: str, level: str = "error") -> Mark:
    code = "bad-input" if level == "error" else "not-checked"
    return Mark(place, place, code, level, tuple(map(printable, message.split("\n"))))


def error_mark(error: InputError, file: str) -> Mark:
    """One that has no place of its own is put at the start of `file`."""
    span = error.span
    return problem(Place(real(span.file), span.start, span.end) if span else Place(file, 0, 0), error.message)


@dataclass
class Marker:
    sources: Mapping[str, Source]
    origins: Mapping[Place, int] = field(default_factory=dict)  # by the place of each unit

    @cached_property
    def _files(self) -> dict[str, str]:
        return {file: real(file) for file in self.sources}

    def place(self, span: Span) -> Place:
        return Place(self._files.get(span.file, span.file), span.start, span.end)

    def origin(self, lemma: Lemma) -> int | None:
        return self.origins.get(self.place(lemma.location))

    def marks(self, run: Run, *, is_advised: bool = False) -> Iterator[Mark]:
        for each in run.lemmas:
            keys = hash(tuple(map(key_of, each.lemma.steps)))
            yield from (self.mark(each.lemma, result, keys, is_advised=is_advised) for result in each.steps)

    def lenses(self, run: Run) -> Iterator[Lens]:
        """Running text has one only if it is checked."""
        for each in run.lemmas:
            is_checked = not all(result.step.surveyed for result in each.steps)
            if is_checked or each.lemma.text is None or each.lemma.text.is_statement:
                yield Lens(self.place(each.lemma.location), _status(each), self.origin(each.lemma))

    def warnings(self, texts: tuple[str, ...]) -> Iterator[Mark]:
        """Those that name a line."""
        for found in filter(None, map(_PLACED_WARNING.fullmatch, texts)):
            if source := self.sources.get(found[1]):
                yield problem(self._line(source, int(found[2])), found[3], "warning")

    def _line(self, source: Source, number: int) -> Place:
        start = source.line_starts[number - 1]
        return Place(self._files[source.file], start, start + len(line_text(source, number)))

    def mark(self, lemma: Lemma, result: StepResult, keys: int = 0, *, is_advised: bool = False) -> Mark:
        """`keys` stands for all the steps of the lemma."""
        step, level = result.step, words.level_of(result)
        message, found = [words.headline(lemma, result)], words.counterexample(result)
        remarks = words.remarks(lemma, replace(result, diagnosis=None, downstream=None), self.sources)
        said = [f"{label}: {text}" for label, text in remarks if "`stepcheck annotate" not in text]
        hover = [*found[:1], *(f"  {each}" for each in found[1:])]
        if level == "note":
            hover = [*message, *hover, *said]
        elif result.suspect or result.verdict in ("refuted", "undefined"):
            hover += said
            if result.witness and result.verdict != "unsupported":
                message.append(f"counterexample: {words.point_text(result)}")
        else:
            message += result.reason.splitlines() if result.verdict == "error" else said
            hover += (f"given: {each}" for each in words.premise_texts(result))
        if step.sequent:
            hover += (line.plain for line in reading_lines(result, ""))
        advice = self._advice(lemma, result) if is_advised or result.diagnosis else None
        return Mark(
            self.place(step.location),
            self._extent(step),
            words.code_of(result),
            None if level == "note" else level,
            tuple(map(printable, message)),
            tuple(map(printable, hover)),
            hash((keys, key_of(step), result.verdict)),
            advice,
            tuple(self.place(each.location) for each in result.premises if each.location),
            result.verdict == "conditional" and not result.suspect and lemma.text is not None,
            not step.surveyed,
            key_of(next(each for each in lemma.steps if each.id == step.id)),
            tuple(self._named_lines(result, " ".join([*message, *hover, *(advice.lines if advice else ())]))),
            self.origin(lemma),
        )

    def _named_lines(self, result: StepResult, text: str) -> Iterator[tuple[str, Place]]:
        """Without those in the author's own words, as in a citation."""
        step = result.step
        starts = self.sources[step.location.file].line_starts
        own = LINE.findall(f"{step.cited} {step.erratum}")
        for name in dict.fromkeys(LINE.findall(text)):
            if name not in own and 0 < (number := int(name.split()[1][:9])) <= len(starts):
                yield name, Place(self.place(step.location).file, starts[number - 1], starts[number - 1])

    def _extent(self, step: Step) -> Place:
        """A side that is written in a macro's definition is left out."""
        sign = step.location
        sides = (span for side in (0, 1) if (span := step.spans.get((side,))) and span not in step.macros.bodies)
        near = [sign, *(it for it in sides if it.file == sign.file and abs(it.line - sign.line) <= 8)]
        return Place(self.place(sign).file, min(it.start for it in near), max(it.end for it in near))

    def _advice(self, lemma: Lemma, result: StepResult) -> Advice:
        repairs = result.repairs
        lines = [f"help: {words.advice(result, each)}" for each in repairs[:1]]
        lines += [f"note: {note}" for note in (result.diagnosis.notes if result.diagnosis else ())]
        cause = self.place(repairs[0].span) if repairs and repairs[0].span else None
        fixes = (self._fix(lemma, result.step, each) for each in repairs)
        return Advice(cause, tuple(map(printable, lines)), tuple(each for each in fixes if each.edits))

    def _fix(self, lemma: Lemma, step: Step, repair: Repair) -> Fix:
        if repair.span:
            title = words.change_text(repair.span, repair.new, self.sources)
            return Fix(printable(f"Repair: {title}"), ((self.place(repair.span), repair.new),))
        drafted = lemma.text.draft([(step.location, f"assume {repair.new}")], ()) if lemma.text else []
        return Fix(printable(f"Repair: assume {repair.new}"), tuple((self.place(at), new) for at, new in drafted))


def _status(result: LemmaResult) -> str:
    """It holds nothing that the author wrote, since editors look for markup in a lens."""
    steps = result.steps
    suspects = sum(each.suspect for each in steps)
    if steps and not any(each.counts for each in steps):
        followed = sum(each.verdict in ("proved", "conditional") for each in steps)
        slips = f", {suspects} suspect" if suspects else ""
        return f"surveyed: {followed} of {words.counted(len(steps), 'step')} followed{slips}"
    if not result.blockers:
        return f"{words.status_text(result)} ({words.counted(len(steps), 'step')})"
    own = [each for each in steps if any(each is it for it in result.blockers)]
    if not own:
        return "not established: it rests on a lemma that is not"
    first = max(own, key=lambda each: each.exit == Exit.FAILED)
    more = f", and {len(own) - 1} more" if own[1:] else ""
    return f"not established: a step {words.fault_text(first)}{more}"
