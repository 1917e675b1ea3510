"""`% stepcheck:` comments. One that cannot be read is an error, as dropping it would check a different claim."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from checker.proof.source import Span
from checker.readers.latex.directives.properties import LAWS, is_property, meaning_of
from checker.readers.latex.layout.items import LAYOUT, Items, Unread
from checker.readers.latex.layout.typesetting import typeset
from checker.readers.latex.layout.unicode import single_characters
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.tex.events import Event
from checker.readers.latex.tex.project import Project
from checker.readers.latex.tex.tokens import Token, as_typed, lex

SORTS = ("integer", "real", "vector", "matrix", "random", "constant", "function", "set")
ASSUMING = ("assume", "independent", "given")
REGIMES = ("large", "small", "fixed", "uniform")
BLOCKS = ("case", "otherwise", "induction", "step", "contradiction")
_CONVENTIONS = ("log", "expectation", "range", "standard", "limit")
SCOPED = (*SORTS, "assume", "independent", "let", *_CONVENTIONS, "exists", *REGIMES, *BLOCKS, *LAWS)
MARKS = ("cite", "skip", "erratum", "use", "given", "claim")
_VERBS = (*SCOPED, *MARKS, "proves", "end")
_BARE = ("end", "given", "claim", "uniform", "otherwise", "contradiction")
_SHORT_WORDS = known.words("if is in by as to be of on at an no so not odd all any the are iff for let see has big")
_WORDS = re.compile(r"(?<=[ ?])(and|or|for( +(all|each|every|any))?)(?= )")
_USE = re.compile(r"(?:\\[A-Za-z]*ref\s*\{(?P<braced>[^{}]+)\}|(?P<bare>[^\s\\]+))\s*(?P<with>with\b|$)")


@dataclass(frozen=True, eq=False)
class Directive:
    verb: str
    token: Token
    text: str  # what follows the verb, as typed; for `use`, the label
    items: Items  # its mathematics
    is_alone: bool  # on a line of its own
    location: Span
    event: int  # its number
    is_law: bool = False  # it is one of those that a named property stands for


def read_directives(event: Event, number: int, project: Project) -> list[Directive]:
    """One comment is one directive, unless it names a property."""
    directive = _directive(event, number, project)
    if not is_property(directive.verb, directive.items):
        return [directive]
    found = []
    try:
        for verb, text in meaning_of(directive.verb, directive.items):
            shown = f"{directive.verb} {directive.text}" if verb == "assume" else text
            found.append(replace(directive, verb=verb, text=shown, items=items_of(text), is_law=True))
    except Unread as error:
        raise project.error(f"cannot read this directive: {error}", directive.token) from None
    return found


def _directive(event: Event, number: int, project: Project) -> Directive:
    token, source = event.token, project.sources[event.token.file]
    typed = source.text[token.start : token.end]
    verb = event.text or re.match(r"[A-Za-z]*", typed)[0]  # type: ignore[index]
    if verb not in _VERBS:
        close = difflib.get_close_matches(verb, _VERBS, 1, 0.5)
        advice = f"did you mean {close[0]}?" if close else "expected one of " + ", ".join(_VERBS)
        raise project.error(f"unknown directive {verb or typed!r}; {advice}", token)
    skipped = 0 if event.text else len(verb)  # one from the command line has its verb apart
    text = typed[skipped:].strip()
    line = source.text[token.start - project.span(token).column + 1 : token.start]
    tokens = single_characters(event.tokens)[skipped:]
    if verb == "use":
        if not (use := _USE.match(text)):
            raise project.error("write `use LABEL` or `use LABEL with x = ..., y = ...`", token)
        after = token.start + typed.index(text, skipped) + use.end()
        first = next((at for at, each in enumerate(tokens) if as_typed(each).start >= after), len(tokens))
        text, tokens = use["braced"] or use["bare"], tokens[first:]
    try:
        items = typeset(without_dollars(tokens)) if verb in (*SCOPED, "use") else []
        refuse_words(tokens if verb in ("assume", "let", "use", "independent", "log", "case", "induction") else [])
    except Unread as error:
        raise project.error(f"cannot read this directive: {error}", token) from None
    if verb in (*SCOPED, "proves") and verb not in (*_BARE, "step") and not (items or (text and verb == "proves")):
        raise project.error(f"`{verb}` needs something after it", token)
    if verb in _BARE and text:
        raise project.error(f"`{verb}` takes nothing after it", token)
    is_alone = bool(re.fullmatch(r"\s*(%+|<!--)\s*stepcheck\s*:\s*", line, re.IGNORECASE))
    solid = tuple(item for item in items if item.text not in LAYOUT)
    return Directive(verb, token, text, solid, is_alone, project.span(as_typed(token)), number)


@lru_cache(maxsize=10_000)
def items_of(latex: str) -> Items:
    """Of a directive's formula that stands in no file, and so has no macros. Raises Unread."""
    items = typeset(without_dollars(single_characters(list(lex(latex, "")))))
    return tuple(item for item in items if item.text not in LAYOUT)


def without_dollars(tokens: list[Token]) -> list[Token]:
    """Dollars are not needed in a directive, and a bare "and", "or" or "for all" is words."""
    tokens = [token for token in tokens if token.text != "$"]
    letters = "".join(token.text if len(token.text) == 1 else "?" for token in tokens)
    for word in reversed(list(_WORDS.finditer(letters))):
        start, end = word.span()
        if letters[:start].count("{") == letters[:start].count("}"):
            first, last = tokens[start], tokens[end - 1]
            tokens[start:end] = [first.saying("\\text"), first.saying("{"), *tokens[start:end], last.saying("}")]
    return tokens


def refuse_words(tokens: Sequence[Token]) -> None:
    """English among the mathematics would be read as a product of letters."""
    letters = "".join(token.text if len(token.text) == 1 else "?" for token in tokens if token.text != "$")
    letters = _WORDS.sub(",", letters)
    for word in re.finditer(r"(?<![A-Za-z_^])[A-Za-z][a-z]+(?![A-Za-z_^(])", letters):
        before, after = letters[: word.start()], letters[word.end() :]
        is_long = len(word[0]) > 3 and bool(set(word[0]) & set("aeiou")) and word[0] != "".join(sorted(word[0]))
        is_beside_operand = re.search(r"[\w)}\]] $", before) or re.match(r" [\w(]", after) or not before.strip()
        is_short = word[0] in _SHORT_WORDS and is_beside_operand and (before.strip() or word[0] in ("not", "if", "all"))
        if before.count("{") == before.count("}") and (is_long or is_short):
            raise Unread(f"the word '{word[0]}' is not understood; write a formula, with \\cdot if this is a product")
