"""A LaTeX, Markdown or text file to a document."""

from collections.abc import Mapping
from pathlib import Path

from checker.proof.document import Document
from checker.readers.latex.tex.events import Event, outline
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.project import Project, main_file_of
from checker.readers.latex.walk import Walk

_PLAIN = (".md", ".markdown", ".txt")


def read_latex(path: Path, overrides: Mapping[str, str] | None = None) -> Document:
    """Read a file with all that it inputs. `overrides` gives, by file name, text to read in place of what is saved."""
    path = Path(path)
    project = Project(path.parent, overrides or {})
    source, expander = project.load(path), Expander(project)
    is_plain = path.suffix.lower() in _PLAIN and "\\begin{document}" not in source.text
    events: list[Event] = []
    if not is_plain and (main := main_file_of(source)):
        project.folder = main.parent
        events += _preamble(main, project, expander)
    events += outline(expander.read(source, plain=is_plain))
    return Document(tuple(Walk(events, project, expander.statements).lemmas()), project.sources)


def _preamble(main: Path, project: Project, expander: Expander) -> list[Event]:
    """The directives of the main file's preamble. Its macros stay with the expander."""
    events = []
    for event in outline(expander.read(project.load(main))):
        if event.kind == "begin" and event.text == "document":
            break
        events += [event] * (event.kind == "directive")
    return events
