"""A manuscript, with each step's mark in the margin of the line that prints it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from checker.proof.document import Lemma
from checker.proof.source import Source, Span
from checker.report import words
from checker.report.escaping import escaped
from checker.report.excerpt import place
from checker.report.html import cards
from checker.report.html.marks import Tone, aside, badge, is_surveyed, label_of, lemma_tone, needs_attention, tone_of
from checker.report.html.mathml import formula
from checker.report.html.typesetter import Typesetter, text_html
from checker.results.manuscript import Line, Manuscript
from checker.results.result import LemmaResult, StepResult

_AROUND = 2  # rows of its display that are shown before and after a step that is quoted
_GIST = 60  # characters of premises that are shown without a click
_FOLLOWED = ("proved", "conditional", "cited")


class Paper:
    def __init__(self, manuscript: Manuscript, number: int, sources: Mapping[str, Source]) -> None:
        self.manuscript, self.lines, self.sources = manuscript, manuscript.lines, sources
        self.steps: dict[int, list[tuple[Lemma, StepResult]]] = defaultdict(list)  # by the index of their line
        self.lemmas: dict[int, list[LemmaResult]] = defaultdict(list)
        self._number = number
        self._starts: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            self._starts[line.start.file].append((line.start.start, index))
        for starts in self._starts.values():
            starts.sort()

    def has(self, result: LemmaResult) -> bool:
        return all(
            each.file in self._starts for each in (result.lemma.location, *(it.step.location for it in result.steps))
        )

    def add(self, result: LemmaResult) -> None:
        self.lemmas[self.line_at(self.start_of(result))].append(result)
        for each in result.steps:
            self.steps[self.line_at(each.step.location)].append((result.lemma, each))

    def line_at(self, span: Span) -> int:
        starts = self._starts[span.file]
        return starts[max(bisect_right(starts, (span.start, len(self.lines))) - 1, 0)][1]

    def _is_statement(self, result: LemmaResult) -> bool:
        line = self.lines[self.line_at(result.lemma.location)]
        return line.setting == "statement" and line.start.start == result.lemma.location.start

    def start_of(self, result: LemmaResult) -> Span:
        """Running text has no heading, and is best known by its first step."""
        is_text = result.steps and not self._is_statement(result)
        return result.steps[0].step.location if is_text else result.lemma.location

    def anchor(self, index: int) -> str:
        return f"line-{self._number}-{index}"

    def title_at(self, span: Span) -> str:
        """Of the statement, the proof or the section that holds a place."""
        return text_html(self.lines[self.line_at(span)].within)

    def quoted(self, result: StepResult) -> str:
        """The lines that print a step."""
        at = self.line_at(result.step.location)
        if self.lines[at].kind != "row":
            return f'<p class="quoted">{text_html(self.lines[at].pieces)}</p>'
        near = range(max(at - _AROUND, 0), min(at + _AROUND + 1, len(self.lines)))
        shown = [index for index in near if self.lines[index].display == self.lines[at].display]
        rows = (_row(self.lines[index], tone_of(result) if index == at else None, "", "") for index in shown)
        return f'<div class="display quoted">{"".join(rows)}</div>'

    def contents(self) -> Iterator[str]:
        """Links to its chapters and sections, each with a dot if a step in it needs attention."""
        depths = sorted({line.depth for line in self.lines if line.kind == "heading"})[:2]
        headings = [at for at, line in enumerate(self.lines) if line.kind == "heading" and line.depth in depths]
        tones: dict[int, Tone] = {}
        for index, steps in self.steps.items():
            for result in (each for _, each in steps if needs_attention(each)):
                tones.setdefault(bisect_right(headings, index) - 1, tone_of(result))
        for order, index in enumerate(headings):
            kind = f"level-{depths.index(self.lines[index].depth)} {tones.get(order, 'unmarked')}"
            yield f'<a class="{kind}" href="#{self.anchor(index)}">{text_html(self.lines[index].pieces)}</a>'

    def html(self, card_anchors: Mapping[int, str], *, is_whole: bool) -> Iterator[str]:
        """Unless it `is_whole`, only the statements, proofs and displays that have marks."""
        yield '<article class="paper">'
        for (setting, _), group in groupby(enumerate(self.lines), lambda it: (it[1].setting, it[1].within)):
            indices = [index for index, _ in group]
            if is_whole or any(index in self.steps or index in self.lemmas for index in indices):
                yield f'<div class="{setting}">'
                yield from self._passage(indices, card_anchors)
                yield "</div>"
        yield "</article>"

    def _passage(self, indices: Sequence[int], card_anchors: Mapping[int, str]) -> Iterator[str]:
        for display, group in groupby(indices, lambda index: self.lines[index].display):
            own = list(group)
            parts = [self._line(index, card_anchors) for index in own]
            yield from ['<div class="display">', *parts, "</div>"] if display else parts
            for lemma, result in (each for index in own for each in self.steps.get(index, ())):
                if tone_of(result) in ("doubt", "suspect", "bad") and id(result) not in card_anchors:
                    yield cards.details(lemma, result, self.sources, self.typesetter(result))

    def typesetter(self, result: StepResult) -> Typesetter:
        return Typesetter(result.step, self.manuscript.expand)

    def _line(self, index: int, card_anchors: Mapping[int, str]) -> str:
        line, steps = self.lines[index], sorted(self.steps.get(index, ()), key=lambda it: it[1].step.location.start)
        marks = [self._lemma_mark(each) for each in self.lemmas.get(index, ())]
        for (_, label), alike in groupby(steps, lambda it: (id(it[1]) * needs_attention(it[1]), label_of(it[1]))):
            marks.append(self._mark(list(alike), label, card_anchors))
        tone = next((tone_of(each) for _, each in steps if needs_attention(each) or each.is_erratum), None)
        anchor = f' id="{self.anchor(index)}"' if marks or index in self.lemmas or line.kind == "heading" else ""
        if line.kind == "row":
            return _row(line, tone, anchor, "".join(marks))
        tag = f"h{line.depth + 1}" if line.kind == "heading" else "p"
        indent = f' style="padding-left: {1.5 * min(line.depth, 4)}em"' if tag == "p" and line.depth else ""
        text = f"<{tag}{indent}>{text_html(line.pieces)}</{tag}>"
        return f'<div class="{_classes("line", tone)}"{anchor}>{text}<aside>{"".join(marks)}</aside></div>'

    def _mark(self, steps: Sequence[tuple[Lemma, StepResult]], label: str, card_anchors: Mapping[int, str]) -> str:
        """For one step, or for several in a line that fared alike."""
        first = steps[0][1]
        tone = tone_of(first)
        shown = badge(label + (f" ×{len(steps)}" if steps[1:] else ""), tone, place(first.step.location))
        if id(first) in card_anchors:
            advice = self.typesetter(first).message(first.repairs[0].advice) if first.repairs else ""
            return f'<div><a href="#{card_anchors[id(first)]}">{shown}</a> {advice}</div>'
        if tone in ("doubt", "suspect", "bad"):
            return f"<div>{shown}</div>"
        said = (
            f"<p><small>{escaped(each.step.id)}, line {each.step.location.line}</small></p>"
            + cards.remarks(lemma, each, self.sources, self.typesetter(each))
            for lemma, each in steps
        )
        return f"<details><summary>{shown} {self._gist([each for _, each in steps])}</summary>{''.join(said)}</details>"

    def _gist(self, results: Sequence[StepResult]) -> str:
        say = self.typesetter(results[0]).message
        if results[0].verdict == "cited":
            return say(words.shortened("; ".join(dict.fromkeys(each.reason for each in results)), _GIST))
        premises = list(dict.fromkeys(each for result in results for each in result.premises))
        stated = [each.text for each in premises if each.origin != "reading"]
        if not stated or len(", ".join(stated)) > _GIST:
            return f"on {words.counted(len(premises), 'premise')}" if premises else ""
        return "if " + ", ".join(map(say, stated)) + (", …" if len(stated) < len(premises) else "")

    def _lemma_mark(self, result: LemmaResult) -> str:
        if is_surveyed(result):
            is_worth_saying = self._is_statement(result) and len(result.steps) > 1
            followed = sum(each.verdict in _FOLLOWED for each in result.steps)
            return f"<div>{followed} of {len(result.steps)} steps followed</div>" if is_worth_saying else ""
        say = self.typesetter(result.steps[0]).message if result.steps else escaped
        notes = [*words.forgettable_notes(result), *(f"it takes for granted that {each}" for each in result.granted)]
        said = aside("Checked under", list(map(say, result.lemma.shown))) + aside("", list(map(say, notes)))
        if not self._is_statement(result):
            return f"<details><summary>what is assumed here</summary>{said}</details>" if said else ""
        kind = self.lines[self.line_at(result.lemma.location)].within[0].text.split(" ")[0]
        shown = badge(f"{kind} {words.status_text(result)}", lemma_tone(result), result.lemma.key)
        return f"<details><summary>{shown}</summary>{said}</details>"


def _row(line: Line, tone: Tone | None, anchor: str, marks: str) -> str:
    if len(line.pieces) == 1:
        cells = f'<div class="whole">{formula(line.pieces[0].text, display=True)}</div>'
    else:
        left, right = formula(line.pieces[0].text, display=True), formula("{}" + line.pieces[1].text, display=True)
        cells = f'<div class="left">{left}</div><div class="right">{right}</div>'
    tag = f"({text_html(line.tag)})" if line.tag else ""
    cells += f'<div class="tag">{tag}</div><aside>{marks}</aside>'
    return f'<div class="{_classes("equation", tone)}"{anchor}>{cells}</div>'


def _classes(kind: str, tone: Tone | None) -> str:
    return f"{kind} marked {tone}" if tone else kind
