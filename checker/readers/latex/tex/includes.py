"""The commands that include a file, and what becomes of a file that cannot be read."""

import re
from dataclasses import dataclass
from pathlib import Path

from checker.files import Outside
from checker.proof.source import InputError, Source
from checker.readers.latex.tex.project import Project, candidates, in_any_case
from checker.readers.latex.tex.tokens import Token, as_typed
from checker.readers.latex.tex.vocabulary import commands, words

INPUTS = commands("input include subfile subfileinclude includestandalone markdownInput @@input InputIfFileExists")
IMPORTS = commands("import inputfrom includefrom subimport subinputfrom subincludefrom")  # a folder, then a name
EXCERPTS = commands("ExecuteMetaData CatchFileBetweenTags CatchFileBetweenDelims")
PACKAGES = {
    **dict.fromkeys(commands("usepackage RequirePackage RequirePackageWithOptions"), ".sty"),
    **dict.fromkeys(commands("documentclass LoadClass LoadClassWithOptions"), ".cls"),
}
FIGURES = words(
    "figure subfigure wrapfigure sidewaysfigure marginfigure SCfigure table subtable wraptable sidewaystable "
    "tabular tabularx longtable tikzpicture picture"
)
_NO_LEMMA = re.compile(
    r".*\.(tikz|pgf|\w+_tex|\w+_t|pdf|eps|svg|png|bbl|aux|toc|ind|gls|sty|cls|clo|def|cfg|fd|code\.tex|csv|dat)"
    r"|(.*/)?(fig(ure)?s?|tab(le)?s?|plots?|tikz|im(a?ge?)s?|pics|graphics|diagrams)/.*"
    r"|(glyphtounicode|xy|xypic|epsf|psfig|amssym|(pre|post)?pictex|insbox|pdfcolor|binhex|random|ulem)(\.tex)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Missing:
    """A file that is included and could not be read."""

    token: Token
    reason: str
    is_harmless: bool  # it cannot hold a lemma
    text: str = ""  # of a file whose name differs only in case


def look_for(
    name: str, token: Token, folders: list[Path], project: Project, *, in_figure: bool, is_optional: bool
) -> Source | Missing | None:
    """The file that a command includes. None if it is optional and plainly not there."""
    files, paths = project.files, list(dict.fromkeys(candidates(name, folders)))
    is_harmless = in_figure or holds_no_lemma(name) or token.text == "\\includestandalone"
    is_package = token.text in PACKAGES
    try:
        if path := next(filter(files.exists, paths), None):
            return project.load(path)
        if other := next(filter(None, (in_any_case(each, files) for each in paths)), None):
            reason, text = f"cannot find the file {name}; did you mean {other.as_posix()}?", files.read(other).text
            return Missing(token, reason, is_harmless and not is_package and "stepcheck" not in text, text)
    except InputError as error:
        if not is_harmless or (is_package and isinstance(error, Outside)):
            raise project.error(error.message, as_typed(token)) from None
        return Missing(token, error.message.split("\n")[0], is_harmless)
    return None if is_optional else Missing(token, f"cannot find the file {name}", is_harmless)


def holds_no_lemma(name: str) -> bool:
    """Whether the name is that of a figure, a table, a generated file or a package's file."""
    return bool(_NO_LEMMA.fullmatch(name))
