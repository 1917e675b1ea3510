"""LaTeX as MathML, which browsers typeset with no script and no network."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from math_core import LatexError, LatexToMathML

from checker.display.latex import to_latex
from checker.report.escaping import escaped, printable
from checker.terms import VARIABLE_OPS, ZERO, Term, variable

_LONGEST = 6000  # characters of a formula. The converter recurses, and must not run out of stack
_UNKNOWN = '<merror class="math-core-unknown-cmd">'
_WORD = re.compile(r"(?!d[r-z]\b)\(?[A-Za-z][a-z'-]+[,.;:)]*\s*")  # the dt of an integral is none
_STYLED_OPERATOR = re.compile(r"\\operatorname\s*\*?\s*(?=\{\s*\{?\\[A-Za-z])")  # it takes only letters as a name
_FENCE = re.compile(r"\\([lr])(vert|Vert|floor|ceil|angle)(?![A-Za-z])")
# Commands of common packages that the converter lacks, and commands that only matter on paper.
_MACROS = {
    **dict.fromkeys(("mathds", "mathbbm"), r"\mathbb{#1}"),
    **dict.fromkeys(("nicefrac", "sfrac"), "{#1}/{#2}"),
    **dict.fromkeys(("ensuremath", "smash", "lefteqn", "shoveleft", "shoveright", "mathclap", "boxed"), "{#1}"),
    **dict.fromkeys(("qedhere", "allowbreak", "displaybreak", "nobreak", "nonumber", "notag", "hfill"), "{}"),
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    **{"mleft": r"\left", "mright": r"\right", "vcentcolon": ":", "eqqcolon": "=:"},
}
_SAME_LAYOUT = {"split": "aligned", "multlined": "gathered", "lgathered": "gathered", "dcases": "cases"}


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(
        macros=_MACROS, ignore_unknown_commands=True, allow_unreliable_rendering=True, fancy_error=False
    )


def mathml(latex: str, *, display: bool = False) -> str | None:
    """None if it is not LaTeX that the converter takes. A command that it does not know is shown by name."""
    if len(latex) > _LONGEST:
        return None
    latex = re.sub(r"(?<=\\begin\{)\w+|(?<=\\end\{)\w+", lambda name: _SAME_LAYOUT.get(name[0], name[0]), latex)
    latex = _STYLED_OPERATOR.sub(r"\\mathop", latex)
    for attempt in dict.fromkeys((latex, re.sub(r"\\(no)?limits\b", "", latex))):  # it takes limits on few operators
        try:
            found = _converter().convert_with_local_state(printable(attempt), displaystyle=display)
        except LatexError:
            continue
        return found.replace('<math display="block">', '<math displaystyle="true">', 1)
    return None


def formula(latex: str, *, display: bool = False) -> str:
    """Typeset if it can be, and otherwise as it is written."""
    return mathml(latex, display=display) or f"<code>{escaped(latex.strip())}</code>"


def sentence(text: str, expand: Callable[[str], str]) -> str:
    """A message about a paper. What stands between its words is typeset, if that is LaTeX."""
    parts: list[str] = []
    between = ""
    for each in re.findall(r"\S+?(?=-[A-Za-z]{4})|\S+\s*", text):  # L-smooth is a formula and a word
        is_word = _WORD.fullmatch(each) or re.match("-[A-Za-z]{4}", each) or (each == "a " and not between and parts)
        if is_word and between.count("{") <= between.count("}"):
            parts += [_typeset_if_latex(between, expand), escaped(each)]
            between = ""
        else:
            between += each
    return "".join([*parts, _typeset_if_latex(between, expand)])


def _typeset_if_latex(text: str, expand: Callable[[str], str]) -> str:
    latex = text.rstrip(",.;: ")
    found = mathml(expand(latex)) if re.search(r"[\\_^<>=]|^[A-Za-z]$", latex) else None
    return found + escaped(text[len(latex) :]) if found and _UNKNOWN not in found else escaped(text)


def predicate_of(term: Term, notation: Mapping[str, str]) -> str | None:
    """An opaque condition P reaches the kernel as `[P] > 0`. This gives back P."""
    if term.op != ">" or term.args[0].op not in VARIABLE_OPS or term.args[1] is not ZERO:
        return None
    found = re.fullmatch(r"\[(\w+\(.*\))\]", notation.get(term.args[0].name, ""))
    return found[1] if found else None


def latex_of(term: Term, notation: Mapping[str, str], syntax: str) -> str:
    """With the author's own spellings, which in Python are plain text."""
    if syntax == "latex":
        return to_latex(term, notation)
    if predicate := predicate_of(term, notation):
        return _spelled(predicate)
    names = {each.name: each.name for each in term.variables if each.op in VARIABLE_OPS} | dict(notation)
    latex = to_latex(term, {name: _spelled(text) for name, text in names.items()})
    return (
        _FENCE.sub(lambda it: ("\\left" if it[1] == "l" else "\\right") + it[0], latex) if "\\frac" in latex else latex
    )


def _spelled(text: str) -> str:
    """`δ1` and `delta_1` both get a subscript."""

    def token(found: re.Match[str]) -> str:
        if found["name"]:
            return to_latex(variable(re.sub(r"(?<=[^\W\d_])(?=\d+$)", "_", found[0])))
        return {"**": r"{}^\wedge ", "*": r"\cdot ", "\\": r"\backslash "}.get(found[0], "\\" + found[0])

    return re.sub(r"(?P<name>[^\W\d_]\w*)|\*\*?|[\\#$%&{}]", token, text)
