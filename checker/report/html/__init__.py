"""One offline page for a co-author to read, and fragments of it for notebooks. It has no scripts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path

from checker.proof.document import Lemma
from checker.proof.source import InputError, Source
from checker.report import words
from checker.report.escaping import escaped
from checker.report.excerpt import place
from checker.report.html.cards import details
from checker.report.html.chains import chain, lemma_steps
from checker.report.html.marks import aside, badge, label_of, lemma_tone, needs_attention, tone_of
from checker.report.html.overview import overview
from checker.report.html.paper import Paper
from checker.report.html.svg import graph_svg
from checker.report.html.typesetter import Typesetter, text_html, title_html, without_tags
from checker.report.terminal import error_lines
from checker.results.result import LemmaResult, Run, StepResult

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_FEW = 6  # items of a list that is worth showing unfolded
_MOST_CARDS = 10  # that are shown unfolded
_MOST_LISTED = 60  # lemmas in a table of contents that is shown unfolded


def page(run: Run) -> str:
    report, files = _Report(run), list(run.by_file())
    named = [each.manuscript.file for each in report.papers] if not report.others else files
    subject = escaped(named[0] if len(named) == 1 else words.counted(len(named), "file"))
    title = text_html(report.papers[0].manuscript.title) if len(named) == len(report.papers) == 1 else ""
    if not title and len(named) == 1 and Path(named[0]).name != named[0]:
        title = escaped(Path(named[0]).name)
    return _page(subject, title, report.contents(), report.sections())


def error_page(error: InputError) -> str:
    said = "\n".join(escaped(line.plain) for line in error_lines(error))
    return _page("could not check its input", "", (), [f'<pre style="white-space: pre-wrap">{said}</pre>'])


def run_fragment(run: Run) -> str:
    return _styled(*_Report(run).sections())


def step_fragment(lemma: Lemma, result: StepResult, sources: Mapping[str, Source]) -> str:
    return _styled(*chain(lemma, [result], sources, (), {}))


def _page(subject: str, title: str, contents: Iterable[str], sections: Iterable[str]) -> str:
    heading = f'<p class="brand">stepcheck{f" · {subject}" if title else ""}</p><h1>{title or subject}</h1>'
    parts = (*contents, "<main>", heading, *sections, "</main>")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>stepcheck: {subject}</title></head>\n"
        f'<body style="margin: 0; background: #f6f8fa">\n{_styled(*parts, kind="page")}</body></html>\n'
    )


def _styled(*parts: str, kind: str = "fragment") -> str:
    style = resources.files(__name__).joinpath("report.css").read_text(encoding="utf-8")
    return "\n".join((f"<style>\n{style}</style>", f'<div class="stepcheck {kind}">', *parts, "</div>\n"))


class _Report:
    """Gives each lemma its place: in the margin of a paper, or else in a section of its own."""

    def __init__(self, run: Run) -> None:
        self.run = run
        papers = [Paper(each, number, run.sources) for number, each in enumerate(run.manuscripts, 1)]
        self.homes: dict[str, Paper] = {}
        self.others: dict[str, list[LemmaResult]] = {}  # by file
        self.titles: dict[str, str] = {}
        self.anchors: dict[str, str] = {}
        self.steps: list[tuple[Lemma, StepResult]] = []
        for number, each in enumerate((it for lemmas in run.by_file().values() for it in lemmas), 1):
            lemma = each.lemma
            self.steps += [(lemma, result) for result in each.steps]
            self.titles[lemma.key], self.anchors[lemma.key] = title_html(lemma.title), f"lemma-{number}"
            # `lemma@main` says something else under another main file, so the same lines cannot show it.
            if paper := next((it for it in papers if it.has(each) and "@" not in lemma.name), None):
                paper.add(each)
                self.homes[lemma.key] = paper
                self.titles[lemma.key] = paper.title_at(paper.start_of(each)) or self.titles[lemma.key]
                self.anchors[lemma.key] = paper.anchor(paper.line_at(paper.start_of(each)))
            else:
                self.others.setdefault(lemma.location.file, []).append(each)
        self.papers = [paper for paper in papers if paper.lemmas]
        faults = [each for each in self.steps if needs_attention(each[1]) and (self.papers or len(run.lemmas) > 1)]
        self.faults = sorted(
            faults, key=lambda it: (not it[1].suspect and it[1].verdict != "refuted", not it[1].repairs)
        )
        self.cards = {id(result): f"card-{number}" for number, (_, result) in enumerate(self.faults, 1)}

    def contents(self) -> Iterator[str]:
        entries = [(paper.manuscript.file, list(paper.contents())) for paper in self.papers if self.run.is_whole]
        for file, lemmas in self.others.items():
            entries.append((file, [self._link(each.lemma.key, lemma_tone(each)) for each in lemmas]))
        count = sum(len(links) for _, links in entries)
        if count >= _FEW:
            yield "<nav>"
            if self.faults:
                yield '<a href="#attention">Needs attention</a>'
            for file, links in entries:
                is_open = count <= _MOST_LISTED or len(entries) == 1 or any('class="bad"' in each for each in links)
                yield f"<details{' open' if is_open else ''}><summary>{escaped(Path(file).name)}</summary>"
                yield from (*links, "</details>")
            if any(each.lemma.uses for each in self.run.lemmas):
                yield '<a href="#graph">What rests on what</a>'
            if any(self._trusted()):
                yield '<a href="#citations">Taken on trust</a>'
            yield "</nav>"

    def sections(self) -> Iterator[str]:
        yield from overview(self.run)
        yield from _listing("warnings", "Warnings", list(map(escaped, self.run.warnings)))
        yield from self._attention()
        if len(self.run.lemmas) > 1:
            errata = [(lemma, it.step) for lemma, it in self.steps if it.is_erratum]
            rows = [f"{self._link(lemma.key)}: {escaped(it.erratum or words.name_of(it))}" for lemma, it in errata]
            yield from _listing("errata", "Declared errata", rows)
        has_several = len(self.papers) + len(self.others) > 1
        for paper in self.papers:
            if has_several or self.faults:
                yield f"<h2>{escaped(paper.manuscript.file) if has_several else 'The paper'}</h2>"
            yield from paper.html(self.cards, is_whole=self.run.is_whole)
        for file, lemmas in self.others.items():
            if has_several or self.faults:
                yield f"<h2>{escaped(file)}</h2>"
            for each in lemmas:
                yield from self._section(each)
        yield from self._graph()
        yield from _listing("citations", "Taken on trust", list(self._trusted()), is_open=True)
        if self.papers:
            yield '<p class="aside">Sections, statements and equations are numbered here as in the standard classes '
            yield "of LaTeX, so the numbers may differ from those in print. Pictures are left out.</p>"

    def _link(self, key: str, tone: str = "") -> str:
        return f'<a class="{tone}" href="#{self.anchors[key]}">{self.titles[key]}</a>'

    def _attention(self) -> Iterator[str]:
        if self.faults:
            yield '<h2 id="attention">Needs attention</h2>'
        yield from (self._card(*each) for each in self.faults[:_MOST_CARDS])
        if rest := self.faults[_MOST_CARDS:]:
            yield f'<details class="listing"><summary>{len(rest):,} more</summary>'
            yield from (*(self._card(*each) for each in rest), "</details>")

    def _card(self, lemma: Lemma, result: StepResult) -> str:
        sources, location = self.run.sources, result.step.location
        if paper := self.homes.get(lemma.key):
            title = paper.title_at(location) or escaped(Path(location.file).name)
            link = f'<a href="#{paper.anchor(paper.line_at(location))}">{title}</a>'
            quoted, typesetter = paper.quoted(result), paper.typesetter(result)
        else:
            link, typesetter = self._link(lemma.key), Typesetter(result.step)
            quoted = "".join(chain(lemma, [result], sources, (), self.cards))
        heading = f"<h3>{link} {badge(label_of(result), tone_of(result))}</h3>"
        body = quoted + details(lemma, result, sources, typesetter)
        return f'<section id="{self.cards[id(result)]}">{heading}{body}</section>'

    def _section(self, result: LemmaResult) -> Iterator[str]:
        lemma, own = result.lemma, set(map(id, result.steps))
        inherited = {id(step) for step in result.blockers} - own
        blamed = dict.fromkeys(other.key for other, step in self.steps if id(step) in inherited) if inherited else {}
        status = badge(words.status_text(result), lemma_tone(result))
        yield f'<section id="{self.anchors[lemma.key]}"><h3><span>{self.titles[lemma.key]}</span> {status}</h3>'
        yield aside("Checked under", [f"<code>{escaped(text)}</code>" for text in lemma.shown])
        yield aside("Applies", list(map(self._link, lemma.uses)))
        yield aside("Not established because of", list(map(self._link, blamed)))
        yield from lemma_steps(result, self.run.sources, self.cards)
        yield "</section>"

    def _graph(self) -> Iterator[str]:
        titles = {key: without_tags(title) for key, title in self.titles.items()}
        tones = {each.lemma.key: lemma_tone(each) for each in self.run.lemmas}
        if graph := graph_svg([each.lemma for each in self.run.lemmas], titles, self.anchors, tones):
            yield '<h2 id="graph">What rests on what</h2><p class="aside">Arrows lead to where a lemma is applied.</p>'
            yield f'<section class="scroll">{graph}</section>'

    def _trusted(self) -> Iterator[str]:
        for lemma, result in self.steps:
            if result.verdict == "cited":
                where = f"{self._link(lemma.key)} <small>{escaped(place(result.step.location))}</small>"
                yield f"{escaped(result.reason)}, in {where}"
        for each in self.run.lemmas:
            yield from (f"that {escaped(granted)}, in {self._link(each.lemma.key)}" for granted in each.granted)


def _listing(anchor: str, heading: str, items: Sequence[str], is_open: bool = False) -> Iterator[str]:
    if items:
        yield f'<details class="listing" id="{anchor}"{" open" if is_open or len(items) <= _FEW else ""}>'
        yield f"<summary>{heading} <small>{len(items):,}</small></summary>"
        yield from ("<ul>", *(f"<li>{item}</li>" for item in items), "</ul></details>")
