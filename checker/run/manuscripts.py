"""Papers as their readers see them. The text is expanded once more for this, and no verdict depends on it."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from checker.advice.manuscript.composing import Composer
from checker.files import Files
from checker.proof.source import InputError, Source
from checker.readers.latex.tex import markdown
from checker.readers.latex.tex.expansion import Expander
from checker.readers.latex.tex.macros import Macro
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import ENTER, LEAVE, Token
from checker.results.manuscript import Manuscript
from checker.run.mains import has_class, included_names

_BEGIN = "\\begin{document}"


class _AlreadyRead(Files):
    """A report may quote only what the run has read."""

    def allows(self, path: Path) -> bool:
        return os.path.realpath(path) in self.texts


def manuscripts(files: Collection[str], sources: Mapping[str, Source]) -> Iterator[Manuscript]:
    """One for each of the files that none of the others includes. `sources` are all that the run has read."""
    included: set[str] = set()
    for file in sorted(files, key=lambda it: (not has_class(sources[it]), not included_names(sources[it]), it)):
        if file not in included:
            try:
                manuscript, entered = _manuscript(sources[file], sources)
            except InputError:  # it needs macros that were not found again; its steps are then shown by themselves
                continue
            yield manuscript
            included |= entered


def _manuscript(source: Source, sources: Mapping[str, Source]) -> tuple[Manuscript, set[str]]:
    suffix = Path(source.file).suffix.lower()
    is_plain = suffix in markdown.SUFFIXES or (suffix == ".txt" and _BEGIN not in source.text)
    main = source if is_plain or has_class(source) else _nearest_main(source, sources)
    folders = dict.fromkeys(folder for file in (main.file, *sources) for folder in Path(file).parents)
    project = Project(Path(main.file).parent, _AlreadyRead(list(folders), {it: sources[it].text for it in sources}))
    project.sources, project.names = dict(sources), {os.path.realpath(file): file for file in sources}
    expander = Expander(project)
    expander.commands["\\newtheorem"] = lambda token: token  # the composer counts the theorems
    tokens: list[Token] = []
    if main is not source:
        rest = expander.read(main)
        tokens += takewhile(lambda it: it.text != _BEGIN, rest)
        with suppress(InputError):  # the reader has warned of it
            expander.read_up_to(source, rest)
    start, macros = len(tokens), dict(expander.macros)
    for token in expander.read(source, plain=is_plain):
        if token.text == "\\end{document}":
            break
        if token.text == "$" and len(expander.macros) > len(macros):
            macros = dict(expander.macros)  # now, as the end of the document undoes the definitions in it
        if token.text == _BEGIN:
            start = len(tokens)
        tokens.append(token)
    plain = {file for file, lexer in expander.lexers.items() if lexer is markdown.lex_markdown}
    labels: Mapping[str, str] = {}
    for _ in range(2):  # as in LaTeX, the second pass knows the numbers of later labels
        composer = Composer(sources, plain, labels)
        composer.compose(tokens[:start], tokens[start:])
        labels = composer.numbering.labels
    title = composer.title if main is source else ()
    expand = cache(partial(_expanded, macros=macros | expander.macros, composer=composer))
    entered = {token.file for token in tokens if token.text == ENTER}
    return Manuscript(source.file, title, tuple(composer.lines), expand), entered - {main.file} | {source.file}


def _nearest_main(chapter: Source, sources: Mapping[str, Source]) -> Source:
    folders = set(Path(chapter.file).parents)
    mains = [each for each in sources.values() if _BEGIN in each.text and has_class(each)]
    return max(mains, key=lambda each: len(folders & set(Path(each.file).parents)), default=chapter)


def _expanded(formula: str, macros: Mapping[str, Macro], composer: Composer) -> str:
    source = Source("<formula>", formula)
    project = Project(None, {})
    project.sources = {**composer.sources, source.file: source}
    expander = Expander(project)
    expander.macros = dict(macros)
    try:
        return composer.latex([token for token in expander.read(source) if token.text not in (ENTER, LEAVE)])
    except InputError:
        return formula
