"""Where the directives of a statement may say more than its words. Each finding keeps a step from being proved."""

import re
from collections.abc import Iterator
from contextlib import suppress

from checker.prose.evident import follows
from checker.prose.passages import Mention, Passage
from checker.prose.roles import cue_of
from checker.prose.statements import heads_in
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.forms import mentions
from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import REMARK, Unread, spell, split_at
from checker.readers.latex.terms.conditions import read_conditions
from checker.readers.latex.terms.quantifiers import split_quantifiers, subjects_of
from checker.readers.latex.translate.prose import Site
from checker.terms import ONE, ZERO, Term, at_most, conjuncts, less, oriented

_LIST = r"(?:¤\s*(?:,|,?\s*and)\s*)*"
_NOUN = r"(?: (?:real|number|constant|integer|parameter)s?)*"
_SIGN_BEFORE = re.compile(rf"\b(positive|non-?negative){_NOUN} {_LIST}$")
_SIGN_AFTER = re.compile(r"(?:\s*(?:,|,?\s*and)\s*¤)*\s*(?:is|are|be) (?:an? )?(positive|non-?negative)\b")
_ANY = r"(?:any|every|all|arbitrary) (real(?: number)?|random variable|function|vector)s?"
_ANY_BEFORE = re.compile(rf"\b{_ANY} {_LIST}$")
_ANY_AFTER = re.compile(rf"(?:\s*(?:,|,?\s*and)\s*¤)*\s*be (?:an )?{_ANY}\s*([,.]|$)")
_QUALIFIED = re.compile(r"\b(with|such that|satisf\w+|that|which|whose|where|assum\w+|suppos\w+|if|is|are|in)\b")
_NOT_OUTRIGHT_BEFORE = re.compile(r"\b(or|either|unless|except( if| when| for)?|not( that)?) $")
_NOT_OUTRIGHT_AFTER = re.compile(r"[\s,]*(or\b|fails|is false|does not hold|(holds )?for some\b)")
_IN_THE_LIMIT = re.compile(
    r"\b(large|small|enough|sufficiently|eventually|tends?|grows?|asymptotic\w*|near|close|exists?)\b"
)
_GOES_ON = re.compile(
    r"\b(more ?over|further(more)?|in (particular|addition|fact|(this|that) case)|also|hence|thus|therefore|then|so"
    r"|consequently|same|this|these|equivalently)\b"
)


def overreach(site: Site, mention: Mention, passage: Passage) -> Iterator[str]:
    """For a claim in a statement."""
    yield from _weakened(site, passage)
    heads = heads_in(site.relation.link.items)
    stated = [each for each in passage.mentions if each.in_statement and not each.is_note and each is not mention]
    supposed = [each for each in stated if each.relations and cue_of(each) not in ("", "concludes")]
    for other in (each for each in stated if heads_in(each.items) & heads):
        if other in supposed and not any(each.mark("skip") for each in other.relations):
            yield from _of_hypothesis(other, mention, stated, site)
        elif not other.relations:
            yield from _of_sign(other, supposed, site)
            yield from _of_any(other, supposed, passage, site)


def heads_of(directive: Directive) -> frozenset[str]:
    """The symbols that it is about: not its bound variables, nor those in the value of a `let`."""
    if directive.verb == "let":
        return heads_in(directive.items[:1])
    try:
        body, ranges = split_quantifiers(directive.items)
        return heads_in(body) - {own.head for each in ranges for own, _ in subjects_of(each)}
    except Unread:
        return heads_in(directive.items)


def _printed(formulas: list[Mention], site: Site) -> list[Term]:
    facts = []
    for mention in formulas:
        with suppress(Unread):
            facts += [each.term for each in read_conditions(mention.items, site.setting).facts]
    return facts


def _of_hypothesis(other: Mention, mention: Mention, stated: list[Mention], site: Site) -> Iterator[str]:
    """It is in force, yet it is one of several alternatives, or was only for an earlier part."""
    printed = _printed([other], site)
    if not printed or not follows(printed, [each.body for each in site.assumed if each.is_plain]):
        return
    if _NOT_OUTRIGHT_BEFORE.search(other.before) or _NOT_OUTRIGHT_AFTER.match(other.after):
        yield f"the text supposes {spell(other.items)} outright"
    is_used_up = any(each.sentence == other.sentence and cue_of(each) == "concludes" for each in stated)
    is_repeated = follows(printed, _printed([it for it in stated if it is not other and it.relations], site))
    is_left = other.sentence < mention.sentence and not _GOES_ON.search(mention.before) and not is_repeated
    if is_used_up and is_left and re.search(r"\b(if|when|whenever)\b", other.before):
        yield f"{spell(other.items)} is still meant after its sentence; `% stepcheck: end` would end it"


def _of_sign(other: Mention, supposed: list[Mention], site: Site) -> Iterator[str]:
    """The words give a sign, and a directive a higher lower bound."""
    word = _SIGN_BEFORE.search(other.before) or _SIGN_AFTER.match(other.after)
    for name in filter(lone_symbol, split_at(other.items, ",")) if word else ():
        assert word
        with suppress(Unread):
            term = site.setting.read(name).term
            positive = at_most(ONE, term) if term.op == "int" else less(ZERO, term)
            said = [positive if word[1] == "positive" else at_most(ZERO, term), *_printed(supposed, site)]
            bounds = (oriented(part) for fact in site.assumed if fact.is_plain for part in conjuncts(fact.body))
            lower = [it for it in bounds if it.op in ("<", "<=") and it.args[1] is term and it.args[0].op == "num"]
            if not follows(lower, said):
                yield f"{spell(name)} is as large as the directives have it, though the text only has it {word[1]}"


def _of_any(other: Mention, supposed: list[Mention], passage: Passage, site: Site) -> Iterator[str]:
    """The words let it be anything of its kind, nothing printed narrows that, and a directive does."""
    word, heads = _ANY_BEFORE.search(other.before) or _ANY_AFTER.match(other.after), heads_in(other.items)
    rest = passage.words[other.offset : passage.statement_end]
    if not word or _QUALIFIED.search(rest) or any(heads_in(each.items) & heads for each in supposed):
        return
    for directive in site.relation.directives:
        if directive.verb in ("assume", "independent", "integer", "let") and heads & heads_of(directive):
            yield f"{spell(other.items)} is as the directives have it, though the text has any {word[1]}"


def _weakened(site: Site, passage: Passage) -> Iterator[str]:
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
