"""One offline page for a co-author to read, and fragments of it for notebooks. It has no scripts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources

from checker.model.document import Lemma
from checker.model.result import Exit, LemmaResult, Run, StepResult
from checker.model.source import Source
from checker.report import words
from checker.report.excerpt import line_text, place
from checker.report.mathml import SIGNS, math, predicate_of, typeset
from checker.report.svg import graph_svg, plot_svg, text
from checker.terms import RELATIONS, Term, make, show

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(run: Run) -> str:
    files = list(dict.fromkeys(each.lemma.location.file for each in run.lemmas))
    title = text(f"stepcheck: {files[0] if len(files) == 1 else words.counted(len(files), 'file')}")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{title}</title></head>\n<body style="margin: 0">\n{_styled(f"<h1>{title}</h1>", *_sections(run))}'
        "</body></html>\n"
    )


def run_fragment(run: Run) -> str:
    return _styled(*_sections(run))


def step_fragment(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> str:
    return _styled(*_chain(lemma, [result], sources, ()))


def _styled(*parts: str) -> str:
    style = resources.files("checker.report").joinpath("report.css").read_text(encoding="utf-8")
    return "\n".join((f"<style>\n{style}</style>", '<div class="stepcheck">', *parts, "</div>\n"))


def _sections(run: Run) -> Iterator[str]:
    anchors = {each.lemma.key: f"lemma-{number}" for number, each in enumerate(run.lemmas, 1)}
    links = {
        each.lemma.key: f'<a href="#{anchors[each.lemma.key]}">{text(each.lemma.title)}</a>' for each in run.lemmas
    }
    owners = {id(result): lemma.key for lemma, result in run.results()}
    kinds = {each.lemma.key: _lemma_kind(each) for each in run.lemmas}
    overall = {Exit.AS_DECLARED: "good", Exit.UNKNOWN: "doubt"}.get(run.exit, "bad")
    yield f'<p class="totals {overall}">{text(words.totals(run))}</p>'
    graph = graph_svg([each.lemma for each in run.lemmas], anchors, kinds)
    further = [("graph", "what rests on what")] if graph else []
    further += [("citations", "what is taken on trust")] if run.counts["cited"] else []
    yield from _aside("At the end:", [f'<a href="#{anchor}">{label}</a>' for anchor, label in further])
    steps = [(links[lemma.key], result) for lemma, result in run.results()]
    faults = [(link, result) for link, result in steps if result.exit != Exit.AS_DECLARED]
    yield from _listing(
        "attention",
        "Needs attention",
        (f"{link}: {text(it.step.description)} {_badge(words.code_of(it), _kind(it))}" for link, it in faults),
    )
    errata = (f"{link}: {text(it.step.erratum or it.step.description)}" for link, it in steps if it.is_erratum)
    yield from _listing("errata", "Declared errata", errata)
    for file in dict.fromkeys(each.lemma.location.file for each in run.lemmas):
        yield f"<h2>{text(file)}</h2>"
        for each in (each for each in run.lemmas if each.lemma.location.file == file):
            lemma = each.lemma
            badge = _badge(words.status_text(each), kinds[lemma.key])
            yield f'<section id="{anchors[lemma.key]}"><h3>{text(lemma.title)} {badge}</h3>'
            yield from _aside("Applies", [links[key] for key in lemma.uses])
            inherited = dict.fromkeys(owners[id(step)] for step in each.blockers if owners[id(step)] != lemma.key)
            yield from _aside("Not established because of", [links[key] for key in inherited])
            yield from _lemma_steps(each, run.sources)
            yield "</section>"
    if graph:
        yield f'<h2 id="graph">What rests on what</h2><div class="scroll">{graph}</div>'
    cited = [(link, result) for link, result in steps if result.verdict == "cited"]
    yield from _listing(
        "citations",
        "Taken on trust",
        (f"{text(it.reason)}, in {link} <small>{text(place(it.step.location))}</small>" for link, it in cited),
    )


def _listing(anchor: str, heading: str, items: Iterable[str]) -> Iterator[str]:
    if rows := "".join(f"<li>{item}</li>\n" for item in items):
        yield f'<h2 id="{anchor}">{heading}</h2><ul>{rows}</ul>'


def _aside(label: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f'<p class="aside">{label} {"; ".join(items)}</p>'


def _badge(label: str, kind: str, about: str = "") -> str:
    return f'<span class="badge {kind}" title="{text(about)}">{text(label)}</span>'


def _kind(result: StepResult) -> str:
    if result.exit not in (Exit.AS_DECLARED, Exit.UNKNOWN):
        return "bad"
    return {"proved": "good", "cited": "trusted"}.get(result.verdict, "doubt")


def _lemma_kind(result: LemmaResult) -> str:
    if result.blockers:
        return "bad" if any(_kind(step) == "bad" for step in result.steps) else "doubt"
    return "trusted" if result.citations else "good"


def _lemma_steps(result: LemmaResult, sources: Mapping[str, Source]) -> Iterator[str]:
    """Links of one chain stand together, where its first link is; proved premises and the like are folded away."""
    sequents = [each.step.sequent for each in result.steps if each.step.sequent and each.step.sequent.hypotheses]
    common = (
        [it for it in sequents[0].hypotheses if all(it in each.hypotheses for each in sequents)] if sequents else []
    )
    notation = {name: spelt for each in result.steps for name, spelt in each.step.notation.items()}
    yield from _aside("Assumes", [math(typeset(each, notation)) for each in common])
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
        label = "erratum" if result.is_erratum else words.code_of(result)
        about = result.reason if result.verdict == "cited" else step.description
        mark = f"{_badge(label, kind, place(step.location))}<small>{text(about)}</small>"
        if goal and goal.op in RELATIONS and step.chain is not None and not predicate_of(goal, step.notation):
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
    return f"<code>{text(line_text(sources[span.file], span.line).strip()[:200])}</code>"


def _details(lemma: Lemma, result: StepResult, sources: Mapping[str, Source], common: Sequence[Term]) -> str:
    step = result.step
    parts = [f"<p><b>{text(words.headline(lemma, result))}</b> <small>{text(place(step.location))}</small></p>"]
    if found := words.counterexample(result):
        if step.sequent and result.witness:
            values = (make("==", name, value) for name, value in result.values)
            point = ", ".join(math(typeset(each, step.notation)) for each in values)
            parts.append(f"<p>{text(found[0].capitalize())}: {point}</p>")
        parts.append(f"<p>{text(words.sides_text(result, by_line=False))}</p>")
    further = [each for each in step.sequent.hypotheses if each not in common] if step.sequent else []
    parts += _aside("Given", [math(typeset(each, step.notation)) for each in further])
    for repair in result.repairs:
        where = f" <small>{text(place(repair.span))}</small>" if repair.span else ""
        parts.append(f"<p><b>help:</b> {text(words.advice(result, repair))}{where}</p>")
        if repair.span and repair is result.repairs[0]:
            parts.append(f'<div class="scroll">{math(typeset(repair.sequent.goal, step.notation))}</div>')
    parts += (f"<p><b>{label}:</b> {text(note)}</p>" for label, note in words.remarks(lemma, result, sources))
    plot = plot_svg(result.plot, show(result.plot.variable, step.notation)) if result.plot else ""
    return f'<div class="details {_kind(result)}"><div>{"".join(parts)}</div>{plot}</div>'
