"""A LaTeX, Markdown or text file to a document."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from pathlib import Path

from checker.files import Files
from checker.proof.document import Document
from checker.proof.source import Source
from checker.readers.latex.outline.units import Paper, Unit, paper_of
from checker.readers.latex.tex import markdown
from checker.readers.latex.tex.events import Event, outline
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.omissions import omissions
from checker.readers.latex.tex.project import Project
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
    """With the preamble of its main file, if it is a chapter."""
    project = Project((main or path).parent, files)
    source, expander = project.load(path), Expander(project)
    events = _preamble(main, project, expander) if main else []
    borrowed = set(project.sources) - {source.file}
    events += outline(expander.read(source, plain=is_plain(source)))
    whole = tuple(file for file in project.sources if file not in borrowed)
    warnings = tuple(omissions(events, expander, whole))
    paper = paper_of(events, project, expander.statements)
    lemmas = Library(paper, prose(paper), wanted(paper) if wanted else set(paper.units)).lemmas.values()
    warnings += tuple(each for lemma in lemmas for each in lemma.warnings)
    document = Document(tuple(each for each in lemmas if each.steps or not each.is_concluded), project.sources)
    return Reading(document, (main or path).as_posix(), whole, warnings)


def _preamble(main: Path, project: Project, expander: Expander) -> list[Event]:
    """The directives of the main file's preamble. Its macros stay with the expander."""
    events = []
    for event in outline(expander.read(project.load(main))):
        if event.kind == "begin" and event.text == "document":
            break
        if event.kind == "directive":
            events.append(event)
    return events
