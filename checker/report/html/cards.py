"""All that is known about a step that fails or looks like a slip."""

import re
from collections.abc import Mapping, Sequence

from checker.proof.document import Lemma
from checker.proof.source import Source
from checker.report import words
from checker.report.escaping import escaped
from checker.report.excerpt import place
from checker.report.html.marks import aside, tone_of
from checker.report.html.svg import plot_svg
from checker.report.html.typesetter import Typesetter, without_tags
from checker.results.repair import Repair
from checker.results.result import StepResult
from checker.terms import Term, make

_CONTEXT = 80  # characters shown on each side of an edit


def details(
    lemma: Lemma, result: StepResult, sources: Mapping[str, Source], typesetter: Typesetter, known: Sequence[Term] = ()
) -> str:
    """`known` are the hypotheses that the page shows already."""
    step = result.step
    headline = words.headline(lemma, result).removeprefix(f"{lemma.title}: ")
    headline = re.sub(r"^[a-z]{2}", lambda start: start[0].capitalize(), headline)
    parts = [f"<p><b>{typesetter.message(headline)}</b> <small>{escaped(place(step.location))}</small></p>"]
    if found := words.counterexample(result):
        if step.sequent and result.witness:
            point = ", ".join(typesetter.term(make("==", name, value)) for name, value in result.values)
            parts.append(f'<p>{escaped(found[0].capitalize())}:</p><p class="point">{point}</p>')
        parts.append(f'<p class="point">{escaped(words.sides_text(result, by_line=False))}</p>')
    further = [each for each in step.sequent.hypotheses if each not in known] if step.sequent else []
    parts.append(aside("Also given" if known else "Given", list(map(typesetter.term, further))))
    helps = [
        f"<p><b>help:</b> {typesetter.message(words.advice(result, each))}</p>{_edit(each, result, sources)}"
        for each in result.repairs
    ]
    parts += [*helps[:1], remarks(lemma, result, sources, typesetter)]
    if others := helps[1:]:
        parts += ('<details><summary class="aside">', words.counted(len(others), "other repair"), "</summary>")
        parts += (*others, "</details>")
    plot = plot_svg(result.plot, without_tags(typesetter.term(result.plot.variable))) if result.plot else ""
    return f'<div class="details {tone_of(result)}"><div>{"".join(parts)}</div>{plot}</div>'


def remarks(lemma: Lemma, result: StepResult, sources: Mapping[str, Source], typesetter: Typesetter) -> str:
    parts = []
    for label, text in words.remarks(lemma, result, sources):
        said = f"<code>{escaped(text)}</code>" if label == "add" else typesetter.message(text)
        parts.append(f"<p><b>{label}:</b> {said}</p>")
    return "".join(parts)


def _edit(repair: Repair, result: StepResult, sources: Mapping[str, Source]) -> str:
    if (span := repair.span) is None:
        return f"<pre><ins>{escaped(words.to_paste(repair, result.step))}</ins></pre>"
    source = sources[span.file].text
    before = source[span.start - span.column + 1 : span.start].lstrip()
    after = re.split(r"[\r\n]", source[span.end : span.end + _CONTEXT])[0]
    change = f"<del>{escaped(source[span.start : span.end])}</del><ins>{escaped(repair.new)}</ins>"
    where = f"line {span.line}" if span.file == result.step.location.file else place(span)
    return f"<pre><small>{escaped(where)}</small>  {escaped(before[-_CONTEXT:])}{change}{escaped(after)}</pre>"
