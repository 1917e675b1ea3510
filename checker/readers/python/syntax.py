"""A Python file's syntax tree, with places counted in characters."""

import ast
import re
import unicodedata
import warnings
from itertools import accumulate, pairwise

from checker.proof.source import InputError, Source, Span, span_of

Node = ast.expr | ast.stmt | ast.arg | ast.keyword | ast.alias
_BETWEEN = re.compile(r"#[^\r\n]*|\*\*|[<>=!]=|[^\s\\]")
_NAME = re.compile(r"[^\s=:,)#\\]+")


class File:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._text = re.sub("[\ud800-\udfff]", "\ufffd", source.text)  # Python cannot parse bytes that are not UTF-8
        self._columns: dict[int, dict[int, int]] = {}
        self._spans: dict[Node, Span] = {}
        self._operators: dict[tuple[Node, Node], tuple[Span, Span]] = {}
        self.tree = self._parse()
        self.spellings = self._spellings()

    def span(self, node: Node) -> Span:
        if node not in self._spans:  # a definition is read wherever it is used
            assert node.end_lineno is not None and node.end_col_offset is not None
            start = self._offset(node.lineno, node.col_offset)
            self._spans[node] = span_of(self.source, start, self._offset(node.end_lineno, node.end_col_offset))
        return self._spans[node]

    def text(self, node: Node) -> str:
        span = self.span(node)
        return self.source.text[span.start : span.end]

    def error(self, where: Node | Span, message: str) -> InputError:
        return InputError(message, where if isinstance(where, Span) else self.span(where), self.source)

    def between(self, left: Node, right: Node) -> tuple[Span, Span]:
        """The operator between two operands, and all three together with the operands' own brackets."""
        if (left, right) not in self._operators:
            self._operators[left, right] = self._between(left, right)
        return self._operators[left, right]

    def _between(self, left: Node, right: Node) -> tuple[Span, Span]:
        first, last, text = self.span(left), self.span(right), self.source.text
        tokens = [token for token in _BETWEEN.finditer(text, first.end, last.start) if token[0][0] != "#"]
        index = next(index for index, token in enumerate(tokens) if token[0] not in "()")
        start, end = first.start, last.end
        for _ in tokens[:index]:
            start = text.rfind("(", 0, start)
        for _ in tokens[index + 1 :]:
            end = text.find(")", end) + 1 or end
        return span_of(self.source, *tokens[index].span()), span_of(self.source, start, end)

    def _offset(self, line: int, column: int) -> int:
        """The syntax tree counts columns in bytes of UTF-8."""
        starts = self.source.line_starts
        if line not in self._columns:
            text = self._text[starts[line - 1] : starts[line] if line < len(starts) else None]
            widths = accumulate(map(len, map(str.encode, text)), initial=0)
            self._columns[line] = {} if text.isascii() else {width: index for index, width in enumerate(widths)}
        return starts[line - 1] + self._columns[line].get(column, column)

    def _parse(self) -> ast.Module:
        starts = self.source.line_starts
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # such as for the backslash in a title
                return ast.parse(re.sub(r"\r\n?", "\n", self._text[starts[0] :]))
        except SyntaxError as error:
            line = min(max(error.lineno or 1, 1), len(starts))
            start = min(starts[line - 1] + max((error.offset or 1) - 1, 0), len(self.source.text))
            place = span_of(self.source, start, min(start + 1, len(self.source.text)))
            message = "this number has too many digits" if "set_int_max_str_digits" in error.msg else error.msg
            raise self.error(place, f"syntax error: {message}") from None
        except (RecursionError, MemoryError, ValueError):
            raise self.error(span_of(self.source, 0, 0), "Python cannot parse this file: too deeply nested") from None

    def _spellings(self) -> dict[str, str]:
        """How the author spells the names that Python changes. It would silently merge ℓ with l, and ϕ with φ."""
        seen: dict[str, str] = {}
        starts = [*self.source.line_starts, None]
        lines = (self.source.text[start:end] for start, end in pairwise(starts))
        changed = {number for number, line in enumerate(lines, 1) if not unicodedata.is_normalized("NFKC", line)}
        nodes = [node for node in ast.walk(self.tree) if isinstance(node, (ast.Name, ast.arg))] if changed else []
        doubtful = {_name(node) for node in nodes if node.lineno in changed}
        nodes = [node for node in nodes if _name(node) in doubtful]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            name, written = _name(node), _NAME.match(self.text(node))
            if not written or unicodedata.normalize("NFKC", written[0]) != name:
                continue  # inside an f-string, where places are unreliable and nothing is read
            if seen.setdefault(name, written[0]) != written[0]:
                raise self.error(node, f"Python takes {written[0]} and {seen[name]} for one name; rename one of them")
        return {name: written for name, written in seen.items() if written != name}


def _name(node: ast.Name | ast.arg) -> str:
    return node.id if isinstance(node, ast.Name) else node.arg
