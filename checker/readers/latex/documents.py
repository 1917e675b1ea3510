"""A LaTeX, Markdown or text file to a document."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from pathlib import Path

from checker.files import Files
from checker.proof.document import Document
from checker.proof.source import InputError, Source
from checker.readers.latex.outline.units import Paper, Unit, paper_of
from checker.readers.latex.tex import markdown
from checker.readers.latex.tex.events import Event, outline
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.omissions import omissions
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token
from checker.readers.latex.translate.lemmas import Library
from checker.readers.latex.translate.prose import Prose

Wanted = Callable[[Paper], Set[Unit]]  # the units to translate, with all that they refer to


@dataclass(frozen=True)
class Reading:
    document: Document
    main: str  # the file whose preamble it was read with
    whole: tuple[str, ...]  # the files that were read from start to end
    warnings: tuple[str, ...]


def is_plain(source: Source) -> bool:
    """Whether it is Markdown or text, and not LaTeX."""
    suffix = Path(source.file).suffix.lower()
    return suffix in markdown.SUFFIXES or (suffix == ".txt" and "\\begin{document}" not in source.text)


def read_document(
    path: Path, main: Path | None, files: Files, prose: Callable[[Paper], Prose], wanted: Wanted | None = None
) -> Reading:
    """With its main file's preamble, and the macros in force where that includes it, if it is a chapter."""
    project = Project((main or path).parent, files)
    source, expander = project.load(path), Expander(project)
    events, passed = [], list[str]()
    if main:
        events = _preamble(tokens := expander.read(project.load(main)))
        try:
            is_included = expander.read_up_to(source, tokens)
        except InputError as error:  # it is no fault of this chapter
            is_included, passed = True, [f"{error}; macros that are defined from there on are not known"]
        if not is_included:
            expander = Expander(project)
            events = _preamble(expander.read(project.load(main)))
    borrowed = set(project.sources) - {source.file}
    events += outline(expander.read(source, plain=is_plain(source)))
    whole = tuple(file for file in project.sources if file not in borrowed)
    warnings = (*passed, *omissions(events, expander, whole))
    paper = paper_of(events, project, expander.statements)
    lemmas = Library(paper, prose(paper), wanted(paper) if wanted else set(paper.units)).lemmas.values()
    warnings += tuple(each for lemma in lemmas for each in lemma.warnings)
    document = Document(tuple(each for each in lemmas if each.steps or not each.is_concluded), project.sources)
    return Reading(document, (main or path).as_posix(), whole, warnings)


def _preamble(tokens: Iterator[Token]) -> list[Event]:
    """Its directives."""
    events = []
    for event in outline(tokens):
        if event.kind == "begin" and event.text == "document":
            break
        if event.kind == "directive":
            events.append(event)
    return events
