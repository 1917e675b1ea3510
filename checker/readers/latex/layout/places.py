"""From the tokens of a part to the characters that the author typed for it."""

import re
from collections.abc import Iterable, Mapping

from checker.proof.document import Macros
from checker.proof.source import Source, Span, span_of
from checker.readers.latex.layout.items import Items, Where, spell, where_of
from checker.readers.latex.tex.tokens import Call, Token, as_typed, seen_from

_LAYOUT = ("%", "&", "\\\\", "\\label", "\\left.", "\\right.")
_SCRIPT = r"\s*(\{.*\}|\\[A-Za-z]+|\S)\s*"
_ENDS_RAISED = re.compile(rf"\^{_SCRIPT}(_{_SCRIPT})?$")


def location_of(where: Where, sources: Mapping[str, Source]) -> Span:
    """Where the first token stands in the running text: at its macro, if it came from one."""
    first, last = as_typed(where.tokens[where.start]), as_typed(where.tokens[where.end - 1])
    return span_of(sources[first.file], first.start, max(first.end, last.end if last.file == first.file else 0))


def exact_span(where: Where | None, sources: Mapping[str, Source]) -> Span | None:
    """The characters that print these tokens and no others: in the text if possible, else in a macro's definition."""
    if where is None:
        return None
    tokens = [token for token in where.tokens[where.start : where.end] if token.text != " "]
    before = [token for token in where.tokens[max(where.start - 3, 0) : where.start] if token.text != " "]
    after = [token for token in where.tokens[where.end : where.end + 3] if token.text != " "]
    for context in _contexts(tokens[0]) if tokens else ():
        seen = [place for token in tokens if (place := seen_from(token, context))]
        if len(seen) < len(tokens) or any(place.file != seen[0].file or place.file not in sources for place in seen):
            return None
        file, start, end = seen[0].file, min(place.start for place in seen), max(place.end for place in seen)
        others = [seen_from(token, context) for token in (*before[-1:], *after[:1])]
        if not any(other and other.file == file and start <= other.start and other.end <= end for other in others):
            return span_of(sources[file], start, end) if _is_balanced(sources[file].text[start:end]) else None
    return None


def spelling_of(items: Items, sources: Mapping[str, Source]) -> str:
    """The items as the author typed them, if that text can be pasted elsewhere."""
    where = where_of(items)
    if where and (span := exact_span(where, sources)):
        typed = " ".join(sources[span.file].text[span.start : span.end].split())
        if _is_in_text(where, span) and not any(mark in typed for mark in _LAYOUT):
            return typed
    return spell(items)


def macros_in(parts: Iterable[tuple[Where, Span]], sources: Mapping[str, Source]) -> Macros:
    bodies, superscripted = set(), set()
    for where, span in parts:
        typed = sources[span.file].text[span.start : span.end]
        if not _is_in_text(where, span):
            bodies.add(span)
        if "^" not in typed and _ENDS_RAISED.search("".join(it.text for it in where.tokens[where.start : where.end])):
            superscripted.add(typed)
    return Macros(frozenset(bodies), frozenset(superscripted))


def _is_in_text(where: Where, span: Span) -> bool:
    typed = (as_typed(token) for token in where.tokens[where.start : where.end] if token.text != " ")
    return any(each.file == span.file and span.start <= each.start < span.end for each in typed)


def _contexts(token: Token) -> list[Call | None]:
    contexts = [token.call]
    while call := contexts[-1]:
        contexts.append(call.parent)
    return contexts[::-1]


def _is_balanced(text: str) -> bool:
    depth = 0
    for character in text.replace("\\{", "").replace("\\}", ""):
        depth += (character == "{") - (character == "}")
        if depth < 0:
            return False
    return depth == 0
