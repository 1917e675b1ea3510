"""What LaTeX's commands print in running text. One that is not here prints nothing, and its arguments are text."""

from checker.readers.latex.tex.vocabulary import commands, words
from checker.results.manuscript import Style

STYLES: dict[str, Style] = {
    **dict.fromkeys(commands("emph textit textsl"), "italic"),
    "\\textbf": "bold",
    **dict.fromkeys(commands("texttt path"), "code"),
}
SWITCHES: dict[str, Style] = {
    **dict.fromkeys(commands("em it itshape"), "italic"),
    **dict.fromkeys(commands("bf bfseries"), "bold"),
    **dict.fromkeys(commands("tt ttfamily"), "code"),
}
SYMBOLS = {
    **{f"\\{each}": each for each in "&%$#_{} "},
    **dict.fromkeys(commands(", ; : quad qquad hfill and newline \\"), " "),
    **dict.fromkeys(commands("dots ldots"), "…"),
    **{"\\S": "§", "\\ss": "ß", "\\o": "ø", "\\O": "Ø", "\\l": "ł", "\\L": "Ł", "\\i": "i", "\\ae": "æ"},
    **{"\\LaTeX": "LaTeX", "\\TeX": "TeX", "~": "\u00a0", "&": "\u2003"},
}
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030b\u030c\u0327"
ACCENTS = {f"\\{command}": mark for command, mark in zip("`'^~=u.\"Hvc", _COMBINING, strict=True)}
CITATIONS = commands("cite citep citet citealp citealt citeauthor parencite textcite autocite")
RUN_IN_HEADINGS = commands("paragraph subparagraph")

# The number of arguments that are not printed, of commands and of environments.
SILENT = {
    **dict.fromkeys(
        commands(
            "index glsadd vspace hspace includegraphics bibliography bibliographystyle pagestyle thispagestyle "
            "pagenumbering color textcolor colorbox author date address email affiliation keywords subjclass thanks "
            "todo nocite markright hypersetup theoremstyle lean uses proves cline raisebox scalebox hypertarget "
            "hyperlink newcounter stepcounter refstepcounter enlargethispage"
        ),
        1,
    ),
    **dict.fromkeys(commands("setlength addtolength addtocounter markboth rule resizebox multicolumn"), 2),
    **dict.fromkeys(commands("hyperref pagebreak nopagebreak linebreak allowdisplaybreaks"), 0),
    "\\addcontentsline": 3,
    **dict.fromkeys(words("tabular longtable minipage boxedminipage subfigure multicols adjustbox"), 1),
    **dict.fromkeys(words("tabularx wrapfigure"), 2),
}
UNSHOWN = words("tikzpicture picture tikzcd thebibliography")
TABLES = words("tabular tabularx longtable")
LISTS = words("itemize enumerate description compactitem compactenum")

# In a formula.
TEXT_BOXES = commands("text textrm textup textnormal mbox hbox textsc textit emph textbf textsf texttt")
UNNUMBERED = commands("nonumber notag")
