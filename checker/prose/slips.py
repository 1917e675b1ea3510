"""What the text around a step tells of whether its failing would be a slip."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from checker.proof.document import Surroundings
from checker.proof.facts import Misuse
from checker.proof.premises import Premise, Suggested
from checker.prose.offers import read_at
from checker.prose.passages import Mention, Passage
from checker.prose.statements import Said
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.terms.expansions import sizes_in
from checker.readers.latex.terms.setting import Findings
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.prose import Site
from checker.terms import Term

_OFF = re.compile(
    r"\b(contradict\w*|absurd|impossible|mod(ulo)?|(?<!add )(?<!sum )up to(?! at| ¤)"
    r"|wrong|false|incorrect\w*|fallac\w+|roughly)\b"
)
_VAGUE = re.compile(r"\b(sufficiently|enough|eventually|loss of generality|wlog|close to|near|some constant)\b")
_ANY_REAL = re.compile(r"\b(any|all|every|each|arbitrary)( real( numbers?)?)? $")
_ROTATION = re.compile(r"e\}?\^\{[-0-9]*(\\pi ?)?i(?![a-z]{2})")  # its i is not the real number that it is read as
_MOST_QUOTED = 12


def hints_at(
    site: Site, mention: Mention, passage: Passage, usual: Sequence[Suggested], unread: Sequence[Said]
) -> Surroundings:
    near = words_near(mention, passage)
    is_compared = (any(item.text in known.COMPARISONS for item in each.items) for each in unread)
    is_vague = bool(_VAGUE.search(f"{passage.words[: passage.statement_end]} {near}")) or any(is_compared)
    return Surroundings(
        tuple(usual),
        tuple(_missing_signs(site, passage)),
        frozenset(_quoted(site, mention, passage)),
        frozenset(_strays(site, passage)),
        is_vague,
        is_off=is_off(near, site.relation.link.items) or bool(_ROTATION.search(spell(site.relation.link.items))),
    )


def words_near(mention: Mention, passage: Passage) -> str:
    return passage.words[max(mention.offset - 400, 0) : mention.offset + 250]


def is_off(words: str, items: Items) -> bool:
    """Whether a formula may be false on purpose. One with an O says itself up to what."""
    return bool(_OFF.search(words.replace("up to", "") if sizes_in(items) else words))


def _missing_signs(site: Site, passage: Passage) -> Iterator[Suggested]:
    """A sign for each symbol of which the text says that it is any real number, and no more."""
    for key in (each for each in _any_reals(passage) if each in mentions(site.relation.link.items)):
        for text in (f"{key} \\ge 0", f"{key} > 0"):
            if read := read_at(site, items_of(text)):
                yield Suggested(read.facts, (Premise("unstated", text),))


@lru_cache(maxsize=1)  # each step of the passage asks in turn
def _any_reals(passage: Passage) -> list[str]:
    found = []
    sides = Counter(
        own.key
        for each in passage.mentions
        for relation in each.relations
        for side in (relation.link.left, relation.link.right)
        if (own := lone_symbol(side)) and relation.link.relation.text != "\\in"
    )
    for each in passage.mentions:
        name, *space = split_at(each.items, "\\in")
        said = _ANY_REAL.search(each.before)
        is_real = list(map(spell, space)) == ["\\mathbb{R}"] or (not space and bool(said and said[2]))
        if said and is_real and (own := lone_symbol(name)) and not sides[own.key]:
            found.append(own.key)
    return found


def _quoted(site: Site, mention: Mention, passage: Passage) -> Iterator[Term]:
    """The expressions that its statement prints."""
    printed = (each for each in passage.mentions if each.in_statement and each is not mention)
    sides = [
        side
        for each in printed
        for side in split_at(each.items, *known.RELATIONS)
        if len(side) > 1 or (side and len(each.items) == 1 and not mentions(side))
    ]
    return filter(None, (_term(site, side) for side in sides[-_MOST_QUOTED:]))


def _strays(site: Site, passage: Passage) -> Iterator[Term]:
    """The symbols of a step that stand nowhere else in its unit."""
    keys = sorted(key for key in mentions(site.relation.link.items) if _counts(passage)[key] == 1)
    return filter(None, (_term(site, items_of(key)) for key in keys))


@lru_cache(maxsize=1)  # each step of the passage asks in turn
def _counts(passage: Passage) -> Counter[str]:
    return Counter(own.key for each in passage.mentions for own in symbols_in(each.items))


def _term(site: Site, items: Items) -> Term | None:
    try:
        return replace(site.setting, found=Findings(), is_placed=False, regime=None).read(items).term
    except (Unread, Misuse):
        return None
