"""The commands that include a file, and the files that cannot hold a lemma."""

import re
from dataclasses import dataclass

from checker.readers.latex.tex.tokens import Token
from checker.readers.latex.tex.vocabulary import commands, words

INPUTS = commands("input include subfile subfileinclude includestandalone markdownInput @@input InputIfFileExists")
IMPORTS = commands("import inputfrom includefrom subimport subinputfrom subincludefrom")  # a folder, then a name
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


def holds_no_lemma(name: str) -> bool:
    """Whether the name is that of a figure, a table, a generated file or a package's file."""
    return bool(_NO_LEMMA.fullmatch(name))
