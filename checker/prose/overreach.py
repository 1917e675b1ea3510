"""Where the directives of a statement may say more than its words. Each finding keeps a step from being proved."""

import re
from collections.abc import Iterator

from checker.prose.passages import Passage
from checker.prose.statements import heads_in
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.layout.items import REMARK, Unread, spell, split_at
from checker.readers.latex.terms.quantifiers import split_quantifiers, subjects_of
from checker.readers.latex.translate.prose import Site

_IN_THE_LIMIT = re.compile(
    r"\b(large|small|enough|sufficiently|eventually|tends?|grows?|asymptotic\w*|near|close|exists?)\b"
)


def heads_of(directive: Directive) -> frozenset[str]:
    """The symbols that it is about: not its bound variables, nor those in the value of a `let`."""
    if directive.verb == "let":
        return heads_in(directive.items[:1])
    try:
        body, ranges = split_quantifiers(directive.items)
        return heads_in(body) - {own.head for each in ranges for own, _ in subjects_of(each)}
    except Unread:
        return heads_in(directive.items)


def weakened(site: Site, passage: Passage) -> Iterator[str]:
    """`large`, `small` and `exists` make a statement say less, so its words or its formulas must do so too."""
    words, own = passage.words[: passage.statement_end], mentions(site.relation.link.items)
    printed = " ".join(spell(each.items) for each in passage.mentions if each.in_statement)
    for directive in site.relation.directives:
        names = mentions(split_at(directive.items, REMARK)[0]) & own
        if directive.verb in ("large", "small") and names:
            has_order = re.search(r"\\to|\\gg|\\ll|(\b[Oo]\}?|\\Omega|\\omega|\\Theta)\(", printed)
            if not has_order and not _IN_THE_LIMIT.search(words):
                yield f"the statement is only about {directive.verb} {directive.text}, though it does not say so"
        for other in passage.mentions if directive.verb == "exists" else ():
            is_any = re.search(r"\b(all|any|every|each)( (positive|constants?|real|numbers?))* $", other.before)
            if other.in_statement and is_any and (shared := mentions(other.items[:1]) & names):
                yield f"the statement is about one {min(shared)}, though it speaks of any"
