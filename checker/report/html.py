"""One offline page for a co-author to read, and fragments of it for notebooks. It has no scripts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path

from checker.proof.document import Lemma
from checker.proof.source import InputError, Source
from checker.report import words
from checker.report.escaping import escaped
from checker.report.excerpt import line_text, place
from checker.report.mathml import SIGNS, math, predicate_of, typeset, with_greek, without_dollars
from checker.report.svg import graph_svg, plot_svg
from checker.report.terminal import error_lines
from checker.results.repair import Repair
from checker.results.result import Exit, LemmaResult, Run, StepResult
from checker.terms import RELATIONS, Term, make, show

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_FEW = 3  # lemmas that need no table of contents
_CONTEXT = 80  # characters shown on each side of an edit
_ONE_LINE = 40  # the size of a lone relation that fits on a line


def page(run: Run) -> str:
    files = list(run.by_file())
    subject = escaped(files[0] if len(files) == 1 else words.counted(len(files), "file"))
    return _page(subject, _contents(run), _sections(run))


def error_page(error: InputError) -> str:
    said = "\n".join(escaped(line.plain) for line in error_lines(error))
    return _page("could not check its input", (), [f'<pre style="white-space: pre-wrap">{said}</pre>'])


def _page(subject: str, contents: Iterable[str], sections: Iterable[str]) -> str:
    heading = f'<h1><span class="brand">stepcheck</span> {subject}</h1>'
    parts = (*contents, "<main>", heading, *sections, "</main>")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>stepcheck: {subject}</title></head>\n"
        f'<body style="margin: 0; background: #f6f8fa">\n{_styled(*parts, kind="page")}</body></html>\n'
    )


def run_fragment(run: Run) -> str:
    return _styled(*_sections(run))


def step_fragment(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> str:
    return _styled(*_chain(lemma, [result], sources, ()))


def _styled(*parts: str, kind: str = "fragment") -> str:
    style = resources.files("checker.report").joinpath("report.css").read_text(encoding="utf-8")
    return "\n".join((f"<style>\n{style}</style>", f'<div class="stepcheck {kind}">', *parts, "</div>\n"))


def _anchors(run: Run) -> dict[str, str]:
    return {each.lemma.key: f"lemma-{number}" for number, each in enumerate(run.lemmas, 1)}


def _title(lemma: Lemma) -> str:
    return escaped(without_dollars(lemma.title))


def _contents(run: Run) -> Iterator[str]:
    if len(run.lemmas) <= _FEW:
        return
    anchors, files = _anchors(run), run.by_file()
    yield "<nav>"
    short = len(run.lemmas) <= 20 * _FEW
    for file, lemmas in files.items():
        kinds = [_lemma_kind(each) for each in lemmas]
        yield f"<details{' open' * (short or 'bad' in kinds)}><summary>{escaped(Path(file).name)}</summary>"
        for each, kind in zip(lemmas, kinds, strict=True):
            yield f'<a class="{kind}" href="#{anchors[each.lemma.key]}">{_title(each.lemma)}</a>'
        yield "</details>"
    yield '<a href="#graph">What rests on what</a>' * any(each.lemma.uses for each in run.lemmas)
    yield '<a href="#citations">Taken on trust</a>' * any(each.citations or each.granted for each in run.lemmas)
    yield "</nav>"


def _overview(run: Run) -> Iterator[str]:
    counts = Counter((_kind(result), _label(result)) for _, result in run.results())
    order = sorted(counts, key=lambda each: ("good", "trusted", "doubt", "bad").index(each[0]))
    overall = {Exit.AS_DECLARED: "good", Exit.UNKNOWN: "doubt"}.get(run.exit, "bad")
    yield f'<p class="totals {overall}">{escaped(words.totals(run))}</p><div class="bar">'
    for kind, label in order:
        yield f'<span class="{kind}" style="flex: {counts[kind, label]}" title="{counts[kind, label]} {label}"></span>'
    yield "</div>"


def _sections(run: Run) -> Iterator[str]:
    anchors = _anchors(run)
    links = {each.lemma.key: f'<a href="#{anchors[each.lemma.key]}">{_title(each.lemma)}</a>' for each in run.lemmas}
    owners = {id(result): lemma.key for lemma, result in run.results()}
    kinds = {each.lemma.key: _lemma_kind(each) for each in run.lemmas}
    files = run.by_file()
    steps = [(links[each.lemma.key], it) for lemmas in files.values() for each in lemmas for it in each.steps]
    yield from _overview(run)
    if len(run.lemmas) > 1:
        faults = [(link, it) for link, it in steps if it.exit != Exit.AS_DECLARED or it.suspect]
        rows = [f"{link}: {escaped(words.name_of(it.step))} {_badge(_label(it), _kind(it))}" for link, it in faults]
        yield from _listing("attention", "Needs attention", rows)
        rows = [f"{link}: {escaped(it.step.erratum or words.name_of(it.step))}" for link, it in steps if it.is_erratum]
        yield from _listing("errata", "Declared errata", rows, folded=len(rows) > 2 * _FEW)
    for file, lemmas in files.items():
        yield f"<h2>{escaped(file)}</h2>" * (len(files) > 1)
        for each in lemmas:
            lemma = each.lemma
            badge = _badge(words.status_text(each), kinds[lemma.key])
            yield f'<section id="{anchors[lemma.key]}"><h3>{_title(lemma)} {badge}</h3>'
            yield from _aside("Checked under", [f"<code>{escaped(text)}</code>" for text in lemma.shown])
            yield from _aside("Applies", [links[key] for key in lemma.uses])
            inherited = dict.fromkeys(owners[id(step)] for step in each.blockers if owners[id(step)] != lemma.key)
            yield from _aside("Not established because of", [links[key] for key in inherited])
            yield from _lemma_steps(each, run.sources)
            yield "</section>"
    if graph := graph_svg([each.lemma for each in run.lemmas], anchors, kinds):
        yield '<h2 id="graph">What rests on what</h2><p class="aside">Arrows lead to where a lemma is applied.</p>'
        yield f'<section class="scroll">{graph}</section>'
    cited = [(link, it) for link, it in steps if it.verdict == "cited"]
    rows = [f"{escaped(it.reason)}, in {link} <small>{escaped(place(it.step.location))}</small>" for link, it in cited]
    rows += [f"that {escaped(granted)}, in {links[each.lemma.key]}" for each in run.lemmas for granted in each.granted]
    yield from _listing("citations", "Taken on trust", rows)


def _listing(anchor: str, heading: str, items: Sequence[str], folded: bool = False) -> Iterator[str]:
    if items:
        yield f'<details class="listing" id="{anchor}"{" open" * (not folded)}>'
        yield f"<summary>{heading} <small>{len(items):,}</small></summary>"
        yield from ("<ul>", *(f"<li>{item}</li>" for item in items), "</ul></details>")


def _aside(label: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f'<p class="aside">{label} {"; ".join(items)}</p>'


def _badge(label: str, kind: str, about: str = "") -> str:
    return f'<span class="badge {kind}" title="{escaped(about)}">{escaped(label)}</span>'


def _label(result: StepResult) -> str:
    return "erratum" if result.is_erratum else words.code_of(result)


def _kind(result: StepResult) -> str:
    if result.exit not in (Exit.AS_DECLARED, Exit.UNKNOWN):
        return "bad"
    return {"proved": "good", "cited": "trusted"}.get(result.verdict, "doubt")


def _lemma_kind(result: LemmaResult) -> str:
    if result.blockers:
        return "bad" if any(_kind(step) == "bad" for step in result.steps) else "doubt"
    return "doubt" if not result.lemma.is_concluded else "trusted" if result.citations else "good"


def _lemma_steps(result: LemmaResult, sources: Mapping[str, Source]) -> Iterator[str]:
    """Links of one chain stand together, where its first link is; proved premises and the like are folded away."""
    sequents = [each.step.sequent for each in result.steps if each.step.sequent and each.step.sequent.hypotheses]
    common = (
        [it for it in sequents[0].hypotheses if all(it in each.hypotheses for each in sequents)] if sequents else []
    )
    notation = {name: spelt for each in result.steps for name, spelt in each.step.notation.items()}
    yield from _aside("Given", [math(typeset(each, notation)) for each in common])
    yield from (f'<p class="aside">{escaped(note)}</p>' for note in words.forgettable_notes(result))
    chains: dict[int, list[StepResult]] = {}
    routine = []
    has_chain = any(each.step.chain is not None for each in result.steps)
    for index, each in enumerate(result.steps):
        if has_chain and each.step.chain is None and _kind(each) == "good":
            routine.append(each)
        else:
            chains.setdefault(-1 - index if each.step.chain is None else each.step.chain, []).append(each)
    for chain in chains.values():
        yield from _chain(result.lemma, chain, sources, common)
    if routine:
        yield f'<details><summary class="aside">{words.counted(len(routine), "further step")}, proved</summary>'
        yield from _chain(result.lemma, routine, sources, common)
        yield "</details>"


def _chain(
    lemma: Lemma, chain: list[StepResult], sources: Mapping[str, Source], common: Sequence[Term]
) -> Iterator[str]:
    last = None
    yield '<div class="chain">'
    for result in chain:
        step, kind = result.step, _kind(result)
        goal = step.sequent and step.sequent.goal
        about = result.reason if result.verdict == "cited" else words.shortened(step.description, 70)
        about = about if step.chain is None or result.verdict == "cited" else f"line {step.location.line}"
        mark = f"{_badge(_label(result), kind, place(step.location))} <small>{escaped(about)}</small>"
        is_link = goal and goal.op in RELATIONS and not predicate_of(goal, step.notation)
        if goal and is_link and goal.size <= _ONE_LINE and (len(chain) == 1 or step.chain is None):
            last, (left, right) = None, (typeset(side, step.notation) for side in goal.args)
            sign = f'<mo class="{kind}">{SIGNS[goal.op]}</mo>'
            yield _row("", math(f"<mrow>{left}</mrow>{sign}<mrow>{right}</mrow>"), mark)
        elif goal and is_link:
            if goal.args[0] is not last:
                yield _row("", math(typeset(goal.args[0], step.notation)), "")
            last = goal.args[1]
            yield _row(f'<b class="{kind}">{SIGNS[goal.op]}</b>', math(typeset(last, step.notation)), mark)
        else:
            last = None
            yield _row("", math(typeset(goal, step.notation)) if goal else _as_written(result, sources), mark)
        if result.verdict not in ("proved", "cited") or result.exit != Exit.AS_DECLARED:
            yield _details(lemma, result, sources, common)
    yield "</div>"


def _row(sign: str, formula: str, mark: str) -> str:
    cells = f'<div class="sign">{sign}</div><div class="scroll">{formula}</div><div class="mark">{mark}</div>'
    return f'<div class="row">{cells}</div>'


def _as_written(result: StepResult, sources: Mapping[str, Source]) -> str:
    span = result.step.location
    return f"<code>{escaped(line_text(sources[span.file], span.line).strip()[:200])}</code>"


def _prose(sentence: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped(with_greek(sentence)))


def _edit(repair: Repair, result: StepResult, sources: Mapping[str, Source]) -> str:
    if (span := repair.span) is None:
        return f"<pre><ins>{escaped(words.to_paste(repair, result.step))}</ins></pre>"
    source = sources[span.file].text
    before = source[span.start - span.column + 1 : span.start].lstrip()
    after = re.split(r"[\r\n]", source[span.end : span.end + _CONTEXT])[0]
    change = f"<del>{escaped(source[span.start : span.end])}</del><ins>{escaped(repair.new)}</ins>"
    where = f"line {span.line}" if span.file == result.step.location.file else place(span)
    return f"<pre><small>{escaped(where)}</small>  {escaped(before[-_CONTEXT:])}{change}{escaped(after)}</pre>"


def _details(lemma: Lemma, result: StepResult, sources: Mapping[str, Source], common: Sequence[Term]) -> str:
    step = result.step
    headline = words.headline(lemma, result).removeprefix(f"{lemma.title}: ")
    parts = [
        f"<p><b>{escaped(headline[:1].upper() + headline[1:])}</b> <small>{escaped(place(step.location))}</small></p>"
    ]
    if found := words.counterexample(result):
        if step.sequent and result.witness:
            values = (make("==", name, value) for name, value in result.values)
            point = ", ".join(math(typeset(each, step.notation)) for each in values)
            parts.append(f'<p>{escaped(found[0].capitalize())}:</p><p class="point">{point}</p>')
        parts.append(f'<p class="point">{escaped(words.sides_text(result, by_line=False))}</p>')
    further = [each for each in step.sequent.hypotheses if each not in common] if step.sequent else []
    parts += _aside("Also given", [math(typeset(each, step.notation)) for each in further])
    helps = [
        f"<p><b>help:</b> {_prose(words.advice(result, it))}</p>{_edit(it, result, sources)}" for it in result.repairs
    ]
    parts += helps[:1]
    parts += (f"<p><b>{label}:</b> {_prose(note)}</p>" for label, note in words.remarks(lemma, result, sources))
    if others := helps[1:]:
        parts += ('<details><summary class="aside">', words.counted(len(others), "other repair"), "</summary>")
        parts += (*others, "</details>")
    plot = plot_svg(result.plot, with_greek(show(result.plot.variable, step.notation))) if result.plot else ""
    return f'<div class="details {_kind(result)}"><div>{"".join(parts)}</div>{plot}</div>'
