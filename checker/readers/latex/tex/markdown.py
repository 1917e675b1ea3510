"""Markdown and plain text to tokens. Only their mathematics is TeX: elsewhere % and a lone $ are just characters."""

import html
import re
from collections.abc import Iterator

from checker.readers.latex.tex.tokens import DIRECTIVE, HEADING, PARAGRAPH, Token, lex

_LINE = r"(?:^|(?<=[\r\ufeff]))"
_IN_PARAGRAPH = r"(?:[^$\\\r\n]|\\.|(?:\r\n|\r(?!\n)|\n)(?![ \t]*[\r\n]))"
_PART = re.compile(
    rf"{_LINE}[ \t]*(?P<fence>```+|~~~+)[ \t]*(?P<language>\w*)[^\r\n`]*"
    r"(?P<code>[\r\n].*?)(?:(?<=[\r\n])[ \t]*(?P=fence)|\Z)"
    r"|`[^`\r\n]+`"
    r"|<!--\s*stepcheck[ \t]*:\s*(?P<hidden>.{0,2000}?)\s*-->"
    r"|<!--.*?(?:-->|\Z)"
    r"|%+[ \t]*stepcheck[ \t]*:[ \t]*(?P<directive>[^\r\n]*)"
    r"|(?P<tex>\$\$.{1,20000}?\$\$|\$\$|\\\[(?:(?!\\\[).){1,20000}?\\\]|\\\((?:(?!\\\().){1,2000}?\\\)"
    rf"|\${_IN_PARAGRAPH}{{1,2000}}+\$(?![0-9$])"
    r"|\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}(?:.{0,20000}?\\end\{(?P=name)\})?"
    r"|\\(?:begin|end|label|eqref|ref)\{[^{}\r\n]*\}"
    r"|\\(?:(?:re)?newcommand|providecommand|def|let|Declare[A-Za-z]+)(?![A-Za-z])[^\r\n]*)"
    rf"|{_LINE}(?P<heading>\#+[ \t][^\r\n$]*"
    r"|[*_]*(?:Theorem|Lemma|Proposition|Corollary|Claim|Definition|Remark|Example) [A-Z]?[0-9.]*[0-9](?=[*_]*[.:]| \()"
    r"|[0-9]+(?:\.[0-9]+)* [A-Z][^\r\n.$]{0,80}(?=[\r\n])|[*_]*Proof(?=[*_]*[.:]))"
    r"|(?P<paragraph>(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]+)"
    r"|(?P<words>[A-Za-z]+(?: [A-Za-z]+)*|[.,:;])"
    r"|\\\$",
    re.DOTALL | re.MULTILINE,
)


def _formula(text: str, file: str, start: int, end: int) -> Iterator[Token]:
    """Without the marks of a quotation that it stands in, and with HTML's names for < and > put back."""
    line = re.split(r"[\r\n]", text[max(start - 2000, 0) : start])[-1]
    depth = re.match(r"[ \t>]*", line)[0].count(">")  # type: ignore[index]
    for mark in re.compile(rf"&(lt|gt|le|ge|amp);|(?<=[\r\n])(?:[ \t]*>){{{depth or 999}}}").finditer(text, start, end):
        yield from lex(text, file, start, mark.start())
        yield Token(html.unescape(mark[0]) if mark[1] else " ", file, *mark.span())
        start = mark.end()
    yield from lex(text, file, start, end)


def lex_markdown(text: str, file: str) -> Iterator[Token]:
    for match in _PART.finditer(text):
        if match["language"] == "math":
            yield Token("\\[", file, *match.span("fence"))
            yield from lex(text, file, *match.span("code"))
            yield Token("\\]", file, match.end("code"), match.end())
        elif match["tex"]:
            yield from _formula(text, file, *match.span())
        elif match.lastgroup in ("hidden", "directive"):
            yield Token(DIRECTIVE, file, *match.span(match.lastgroup))
        elif match["heading"]:
            yield Token(HEADING, file, *match.span())
        elif match["paragraph"]:
            yield Token(PARAGRAPH, file, *match.span())
        elif match["words"]:
            yield Token(match[0], file, *match.span())
            yield Token(" ", file, match.end(), match.end())
