"""Markdown and plain text to tokens. Only their mathematics is TeX: elsewhere % and a lone $ are just characters.

The blocks of MyST, Quarto and R Markdown become the LaTeX that says the same: displays, environments and inputs.
"""

import html
import re
from collections.abc import Generator, Iterator

from checker.readers.latex.tex.spelling import OPENING, intended_directive
from checker.readers.latex.tex.tokens import DIRECTIVE, HEADING, MISSPELT, PARAGRAPH, Token, comment_tokens, lex
from checker.readers.latex.tex.vocabulary import ASIDES, DISPLAYS, STATEMENTS

SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".mdx", ".myst")
_DISPLAY = rf"(?:{'|'.join(sorted(DISPLAYS))})\*?"
_LINE = r"(?:^|(?<=[\r\ufeff]))"
_IN_PARAGRAPH = r"(?:[^$\\\r\n]|\\.|(?:\r\n|\r(?!\n)|\n)(?![ \t]*[\r\n]))"
_PART = re.compile(
    rf"{_LINE}[ \t>]*+(?:[-*+] +|[0-9]+\. +)?(?P<fence>```+|~~~+|:::+)[ \t]*+(?P<info>[^\r\n`]*+)(?!`)"
    r"|(?:\{math\}|\$)`(?P<inline>[^`\r\n]+)`\$?"
    r"|`[^`\r\n]+`"
    r"|(?P<comment><!--)"
    r"|\.\. math::(?P<rst>[^\r\n]*+(?:[\r\n]++[ \t][^\r\n]*+)*+)"
    r"|\{\{< *include +(?P<include>[^>\r\n]{1,500}?) *>\}\}"
    r"|(?P<percent>%)(?=[^\r\n%]{0,8}[sStT][^\r\n%]{0,9}[cC])"
    rf"|{_LINE}(?:\[[\w/]*\]: *(?:\#|<>) *|//|(?=\#? ?stepcheck:))(?=(?P<other>[^\r\n]*))"
    r"|(?P<tex>\$\$.{1,20000}?\$\$|\$\$|\\\[(?:(?!\\\[).){1,20000}?\\\]|\\\((?:(?!\\\().){1,2000}?\\\)"
    rf"|\${_IN_PARAGRAPH}{{1,2000}}+\$(?![0-9$])"
    rf"|\\begin\{{(?P<name>{_DISPLAY})\}}(?:.{{0,20000}}?\\end\{{(?P=name)\}})?"
    r"|\\(?:begin|end|label|eqref|ref|input|include)\{[^{}\r\n]*\}"
    r"|\\(?:(?:re)?newcommand|providecommand|def|let|Declare[A-Za-z]+)(?![A-Za-z])[^\r\n]*)"
    rf"|{_LINE}(?P<heading>\#+[ \t][^\r\n$<]*"
    r"|[*_]*(?:Theorem|Lemma|Proposition|Corollary|Claim|Definition|Remark|Example) [A-Z]?[0-9.]*[0-9](?=[*_]*[.:]| \()"
    r"|[0-9]+(?:\.[0-9]+)* [A-Z][^\r\n.$<]{0,80}(?=[\r\n])|[*_]*Proof(?=[*_]*[.:]))"
    r"|(?P<paragraph>(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]+)"
    r"|(?P<words>[A-Za-z]_[a-z0-9]\b|[A-Za-z]+(?: [A-Za-z]+\b)*|[.,:;]|(?<=\$ )[<>=≤≥]=?(?= [$0-9]))"
    r"|\\\$",
    re.DOTALL | re.MULTILINE,
)
_ENVIRONMENT = re.compile(rf"\s*\\begin\{{({_DISPLAY})\}}.*\\end\{{\1\}}\s*", re.DOTALL)
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]+")
_OPTIONS = re.compile(r"\s*---[\r\n].{0,2000}?[\r\n][ \t]*---|(?:\s*:[\w-]+:[^\r\n]*)*", re.DOTALL)
_LABEL = re.compile(r"(?:\b(?:label|name) *[:=] *[\"']?|\{[^\r\n#]{0,80}#)([\w:.-]+)")
_CHILD = re.compile(r"\bchild *[=:]([^\r\n]*)")
_QUARTO = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}
_MATH = ("math", "katex", "mathjax")
# A block whose name is in braces holds more Markdown, but for these.
_NOT_MARKDOWN = re.compile(
    r"math|raw|include|=.*|code.*|.*-code|sourcecode|literalinclude|.*doctest|test.*|mermaid|graphviz|dot|tikz|toctree"
    r"|r|rcpp|i?python3?|julia|ojs|js|css|bash|sh|sql|stan|sas|stata|octave|matlab|c|cpp|verbatim|comment|embed|cat"
)


def lex_markdown(text: str, file: str) -> Iterator[Token]:
    position = 0
    blocks: list[tuple[str, str]] = []  # the fence and the environment of each open block
    unclosed: set[str] = set()  # a fence or comment that never ends hides nothing
    while match := _PART.search(text, position):
        position, here = match.end(), Token("", file, *match.span())
        if match["fence"]:
            position = yield from _block(match, here, blocks, unclosed)
        elif match["comment"] and "<!--" not in unclosed:
            if (end := text.find("-->", position)) < 0:
                unclosed.add("<!--")
            yield from _html_comment(text, file, position, end if end >= 0 else _line_end(text, position))
            position = max(position, end + 3)
        elif match["percent"]:
            end = _line_end(text, position, 20_000)
            for token in comment_tokens(text, file, position, end):
                yield token
                position = end
        elif match["other"] and intended_directive(match["other"]):
            yield Token(MISSPELT, file, *match.span("other"))
        elif match["other"] and match["other"].startswith("#"):
            yield Token(HEADING, file, *match.span("other"))
        elif match["include"]:
            yield from _command("\\input", match["include"], here)
        elif match["rst"]:
            options = _OPTIONS.match(text, *match.span("rst"))
            yield from _displays(text, here, options.end() if options else position, position, [])
        elif match["inline"]:
            yield from (here.saying("\\("), *lex(text, file, *match.span("inline")), here.saying("\\)"))
        elif match[0].startswith("$$") and _ENVIRONMENT.fullmatch(text, here.start + 2, here.end - 2):
            yield from _formula(text, file, here.start + 2, here.end - 2)  # MathJax wants dollars around an align
        elif match["tex"]:
            yield from _formula(text, file, *match.span())
        elif match["heading"]:
            yield here.saying(HEADING)
        elif match["paragraph"]:
            yield here.saying(PARAGRAPH)
        elif match["words"]:
            yield from (here.saying(match[0]), Token(" ", file, position, position))
        position += position == match.start()


def _line_end(text: str, position: int, most: int = 2000) -> int:
    return _REST_OF_LINE.match(text, position, position + most).end()  # type: ignore[union-attr]


def _html_comment(text: str, file: str, start: int, end: int) -> Iterator[Token]:
    """A directive, or one on each line. In a comment that has more in it, they are commented out."""
    body = text[start:end]
    start, end = end - len(body.lstrip("-% \t\r\n")), start + len(body.rstrip("- \t\r\n"))
    lines = [line.span() for line in re.compile(r"\S[^\r\n]*").finditer(text, start, end)]
    if len(lines) == 1 or all(OPENING.match(text, *line) for line in lines):
        for line in lines:
            yield from comment_tokens(text, file, *line)
    elif opening := OPENING.match(text, start, end):
        yield Token(DIRECTIVE, file, opening.end(), end)
    elif not re.search(r"\$|\\\[|\\begin|```|<!--", body):
        yield from (Token(MISSPELT, file, *line) for line in lines if intended_directive(text[slice(*line)]))


def _block(
    match: re.Match[str], here: Token, blocks: list[tuple[str, str]], unclosed: set[str]
) -> Generator[Token, None, int]:
    """The tokens for a line with a fence. Returns where to read on."""
    text, fence, info = match.string, match["fence"], match["info"].strip()
    if not info and blocks and fence.startswith(blocks[-1][0]):
        if environment := blocks.pop()[1]:
            yield here.saying(f"\\end{{{environment}}}")
        return match.end()
    kind = re.match(r"\{? *[.#]?([\w:=-]*)", info)[1].lower()  # type: ignore[index]
    options = _OPTIONS.match(text, match.end()) or match
    label = _LABEL.search(info + options[0])
    labelling = _command("\\label", label[1], here) if label else []
    name = kind.removeprefix("prf:")
    name = _QUARTO.get(name.partition("-")[0], name)
    environment = name if name in STATEMENTS | ASIDES | {"proof"} and info != "example" else ""
    is_text = fence[0] == ":" and not kind.startswith(("math", "code", "include", "raw"))
    if environment or is_text or (re.match(r"\{\w", info) and not _NOT_MARKDOWN.fullmatch(kind)):
        blocks.append((fence, environment))
        yield from [here.saying(f"\\begin{{{environment}}}"), *labelling] if environment else []
        return options.end()
    closing = re.compile(rf"[\r\n][ \t>]*+{fence}{fence[0]}*+[ \t]*+(?=[\r\n]|\Z)")
    closer = None if fence in unclosed else closing.search(text, match.end())
    if closer is None:
        unclosed.add(fence)
        yield from [here.saying("\\[")] if kind in _MATH else []
        return match.end()
    argument, start, end = info.partition("}")[2].strip(), min(options.end(), closer.start()), closer.start()
    if kind in _MATH:
        yield from _displays(text, here, match.end() - len(argument) if argument else start, end, labelling)
    elif kind in ("=latex", "=tex") or (kind, argument) == ("raw", "latex"):
        yield from lex(text, here.file, start, end)
    elif kind == "include":
        yield from _command("\\input", argument, here)
    elif kind == "r" and (child := _CHILD.search(text, match.start(), end)):
        for file in re.findall(r"[\w./-]+\.\w*md\b", child[1]) or [child[1]]:
            yield from _command("\\input", file, here)
    return closer.end()


def _command(name: str, argument: str, here: Token) -> list[Token]:
    return [here.saying(text) for text in (name, "{", *argument, "}")]


def _displays(text: str, here: Token, start: int, end: int, labelling: list[Token]) -> Iterator[Token]:
    """A block's formulas. In MyST a blank line separates two."""
    is_myst = any(mark in text[here.start : here.end] for mark in ("{", "::")) and "\\begin" not in text[start:end]
    gaps = [gap.span() for gap in _BLANK_LINE.finditer(text, start, end)] if is_myst else []
    for stop, resume in [*gaps, (end, end)]:
        tokens = list(_formula(text, here.file, start, stop, here.end))
        if text[start:stop].strip().startswith(("$$", "\\[")) or _ENVIRONMENT.fullmatch(text, start, stop):
            yield from tokens
        elif text[start:stop].strip():
            yield from (here.saying("\\["), *labelling, *tokens, Token("\\]", here.file, stop, resume))
            labelling = []
        start = resume


def _formula(text: str, file: str, start: int, end: int, opening: int | None = None) -> Iterator[Token]:
    """Without the marks of a quotation that it stands in, and with HTML's names for < and > put back."""
    opening = opening or start
    line = re.split(r"[\r\n]", text[max(opening - 2000, 0) : opening])[-1]
    depth = re.match(r"[ \t>]*", line)[0].count(">")  # type: ignore[index]
    for mark in re.compile(rf"&(lt|gt|le|ge|amp);|(?<=[\r\n])(?:[ \t]*>){{{depth or 999}}}").finditer(text, start, end):
        yield from lex(text, file, start, mark.start())
        yield Token(html.unescape(mark[0]) if mark[1] else " ", file, *mark.span())
        start = mark.end()
    yield from lex(text, file, start, end)
