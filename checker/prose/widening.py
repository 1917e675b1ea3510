"""Claims that the text makes on a wider range than the directives give. Each must be proved on that range too."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from checker.proof.facts import Fact
from checker.prose.passages import Mention, Passage
from checker.prose.printed import conditions_in, values_in
from checker.prose.roles import cue_of
from checker.prose.transitivity import follows
from checker.readers.latex.chains.asides import is_range
from checker.readers.latex.directives.verbs import BLOCKS, items_of
from checker.readers.latex.formula.forms import has_relation, mentions
from checker.readers.latex.layout.items import Items, Unread, spell
from checker.readers.latex.translate.bounds import side_of
from checker.readers.latex.translate.prose import Demand, Site
from checker.terms import ZERO, Term, at_most, less, negated

_LISTED = r"(¤\s*(,|and)\s*)*"
_ANY_BEFORE = re.compile(
    r"\b(((any|all|every|each|arbitrary|general) (real|complex|nonzero)( numbers?| values? of)?|arbitrary"
    r"|whatever( the (value|sign) of)?|regardless of( the (value|sign) of)?"
    r"|(no|without|drop\w*|remov\w+)( \w+){0,2} (assumption|restriction|condition|hypothes[ie]s)s? on))"
    rf"\s*{_LISTED}$"
)
ANY_AFTER = re.compile(
    r"(\s*(,|and)\s*¤)*\s*(now )?(be|is|are|may be|can be) (now )?"
    r"(any|an arbitrary|arbitrary|unrestricted|(a )?real numbers?(?! (with|such|sat|in|that|of|as)))\b"
)
_EVERY = re.compile(
    rf"\bfor ((all|any|every|each) (positive |(non-?)?negative )?|negative )(numbers? |reals? )?{_LISTED}$"
)
_ANEW = re.compile(r"\b(let|fix|take|consider|only( that)?|merely( that)?)( now)?\s*$")
_SIGN = re.compile(r"\b(positive|(non-?)?negative)\b[a-z ]*(¤(,|,? and) )*$")
_HALF_LINE = re.compile(
    r"[^¤§]*\b(on|over) (all of )?the (whole |entire )?(?P<sign>\S+ )?(half.line|axis|reals|line)\b"
)
_TRAILS = re.compile(r"[¤§][\s,(]*(\w+ ){0,3}(for|when|whenever|if|on|over|provided|as long as)\b[a-z ]*$")
_IN_ALL_CASES = re.compile(r"\b(in (?:both|either|any|each|every|all) cases?|(?:hence|therefore|thus),? for all)\b")
_LEAVING = {
    "case": _IN_ALL_CASES,
    "otherwise": _IN_ALL_CASES,
    "contradiction": re.compile(r"\b(absurd|contradict\w+|impossible)\b[^.]*\. *(hence|therefore|thus|so)\b"),
}
_SUPPOSES = re.compile(
    r"\b(if|when\w*|for|let|suppos\w+|assum\w+|cases?|otherwise|fix|tak\w+|consider|choos\w+|where|with|on|since"
    r"|generality|wlog|symmetry|first|now|next)\b|®"
)
_EXPLAINS = re.compile(r"\b(since|because|as|using|by|recall|use[sd]?)\b")


@dataclass(frozen=True)
class _Range:
    name: Term
    said: Sequence[Term]
    is_anew: bool  # else it leaves the bounds alone that it does not speak of
    text: str


def wider(site: Site, mention: Mention, passage: Passage) -> Iterator[Demand]:
    assumed = [*(part for fact in site.assumed for part in fact.split()), *_excluded(site)]
    for each in (*_in_words(site, mention, passage), *_in_formulas(site, mention, passage)):
        said = [it for it in each.said if each.name in it.variables]
        sides = {side_of(Fact(it)) for it in said}
        bounds = [it for it in assumed if it.is_plain and it.body.variables == {each.name} and _is_plain(it.body)]
        is_both = each.is_anew or any(part.op == "Abs" for it in said for part in it.args)
        lost = [it for it in bounds if (is_both or side_of(it) in sides) and not follows([it.body], said)]
        if lost and each.name in site.goal.variables:
            facts = (*(it for it in assumed if it not in lost), *map(Fact, said))
            objection = f"the text claims it {each.text}, which is more than the directives admit"
            description = f"{spell(site.relation.link.items)} {each.text}"
            if site.setting.regime or site.setting.context.declared.unknowns:  # its constants are already chosen
                yield Demand(description, objection)
            else:
                yield from (Demand(description, objection, facts, claim) for claim in site.claims)


def _excluded(site: Site) -> Iterator[Fact]:
    """That the earlier cases do not apply."""
    directives = site.relation.directives
    at = max((at for at, each in enumerate(directives) if each.verb in ("case", "otherwise")), default=None)
    for *outside, case in (each for each in site.unit.body if isinstance(each, tuple)):
        if (
            at is not None
            and case.verb == "case"
            and case.event < directives[at].event
            and tuple(outside) == directives[:at]
        ):
            conditions = conditions_in(case.items, site)
            if len(conditions) == 1:
                yield Fact(negated(conditions[0]))


def unmade(site: Site, mention: Mention, passage: Passage) -> Iterator[Demand]:
    """A proof narrows a symbol of its statement with `assume`, and has words, yet they suppose nothing."""
    stated = {key for each in site.unit.stated for key in mentions(each.items)}
    words = passage.words[passage.statement_end : mention.offset + len(mention.after)]
    own = [
        it
        for it in site.supposed
        if it.verb == "assume" and it not in site.unit.stated and mentions(it.items) <= stated
    ]
    is_plain = site.unit.is_statement and not mention.in_statement and not site.relation.link.conditions
    is_plain &= not site.setting.regime and all(each.verb not in BLOCKS for each in site.relation.directives)
    if own and is_plain and re.search("[a-z]", words) and not _SUPPOSES.search(words):
        facts = tuple(it for directive, each in site.supposed.items() if directive not in own for it in each)
        objection = f"it needs `assume {own[0].text}`, and the proof supposes no such thing"
        yield from (Demand(spell(site.relation.link.items), objection, facts, each) for each in site.claims)


def beyond_block(site: Site, mention: Mention, passage: Passage) -> Iterator[Demand]:
    """The words have left a case or a contradiction, and no `end` has. The conclusion itself may be repeated there."""
    block = next((it for it in site.relation.directives[::-1] if it.verb in _LEAVING), None)
    first = next((each for each in passage.mentions if block and each.event > block.event), None)
    stated = (spell(each.link.items) for each in site.unit.statement)
    if not block or not first or spell(site.relation.link.items) in stated or site.setting.regime:
        return
    if word := _LEAVING[block.verb].search(passage.words[first.offset : mention.offset]):
        facts = tuple(it for own, each in site.supposed.items() if own.event < block.event for it in each)
        objection = f"it stands after '{word[1]}', yet under `{block.verb}`; `% stepcheck: end` would end that"
        yield from (Demand(spell(site.relation.link.items), objection, facts, each) for each in site.claims)


def _is_plain(condition: Term) -> bool:
    """Whether it calls no unknown function."""
    return not any(each.args and each.name for each in Fact(condition).parts)


def _in_words(site: Site, mention: Mention, passage: Passage) -> Iterator[_Range]:
    """As in "on [0, 1]", "for every positive x" and "let x be arbitrary"."""
    reals = [each for each in site.goal.variables if each.op == "real"]
    if len(reals) == 1 and (line := _HALF_LINE.match(mention.after)):
        yield _Range(reals[0], _signed(reals[0], line["sign"] or ""), is_anew=True, text=line[0].strip())
    for other in (each for each in _governing(site, mention, passage) if not each.relations):
        if len(reals) == 1 and re.search(r"(^|[¤§]\s*(holds )?)(on|over) (the (\w+ )?interval )?$", other.before):
            with suppress(Unread):
                within = items_of(f"{site.setting.lexicon.spellings.get(reals[0], '')} \\in {spell(other.items)}")
                if spell(other.items)[:1] in ("(", "[") or spell(other.items) == "\\mathbb{R}":
                    yield _Range(reals[0], conditions_in(within, site), is_anew=True, text=f"on {spell(other.items)}")
        is_every = _EVERY.search(other.before) and re.match(r"\s*([,.:]|$|we\b|¤|§)", other.after)
        is_narrowed = re.search(r"\b(it is|they are) (positive|non-?negative|at (least|most))", other.after)
        is_any = (_ANY_BEFORE.search(other.before) or ANY_AFTER.match(other.after)) and not is_narrowed
        is_any = is_any or (re.search(r"\blet $", other.before) and other.after.startswith(" be negative"))
        for name in values_in(other.items, site) if is_any or is_every else ():
            sign = _SIGN.search(other.before) or re.match(r"[a-z ]*?\b(positive|(non-?)?negative)\b", other.after)
            said = [*_signed(name, sign[1] if sign else ""), *_beside(other, passage, site)]
            if is_any or (name.op == "real" and (said or not _is_printed(name, passage, site))):
                yield _Range(name, said, is_anew=True, text=f"for any such {spell(other.items)}")


def _signed(name: Term, word: str) -> list[Term]:
    if word.startswith("non"):
        return [at_most(ZERO, name)]
    return {"positive": [less(ZERO, name)], "negative": [less(name, ZERO)]}.get(word.strip(), [])


def _is_printed(name: Term, passage: Passage, site: Site) -> bool:
    """Whether the text gives it a range, which a bare "for all x" then keeps."""
    printed = (it for each in passage.mentions if each.relations for it in conditions_in(each.items, site))
    bounds = {part.body for fact in site.assumed for part in fact.split() if part.body.variables == {name}}
    return any(each in bounds for each in printed)


def _in_formulas(site: Site, mention: Mention, passage: Passage) -> Iterator[_Range]:
    """As in "for all x > 0". The reader itself compares the hypotheses of a statement with the directives."""
    for condition in site.relation.link.conditions:
        said, is_bare = conditions_in(condition.items, site), not has_relation(condition.items)
        for name in _subjects(condition.items, said, site):
            if is_bare and condition.is_universal and name.op == "real" and not _is_printed(name, passage, site):
                yield _Range(name, (), is_anew=True, text=f"for all {spell(condition.items)}")
            elif not is_bare and not mention.in_statement:
                yield _Range(name, said, is_anew=not said, text=f"for {spell(condition.items)}")
    for other in (each for each in _governing(site, mention, passage) if each.relations and not each.in_statement):
        is_any = bool(_EVERY.search(other.before) or _ANY_BEFORE.search(other.before) or ANY_AFTER.match(other.after))
        if is_range(other.items) and (is_any or cue_of(other) in ("supposes", "limits")):
            said = conditions_in(other.items, site)
            is_free = spell(other.items).endswith("\\in\\mathbb{R}")
            for name in _subjects(other.items, said, site) if said or is_free else ():
                everything = [*said, *_beside(other, passage, site)]
                yield _Range(name, everything, is_any or is_free, f"for {spell(other.items)}")


def _subjects(items: Items, said: Sequence[Term], site: Site) -> list[Term]:
    found = [name for each in said if len(each.variables) == 1 for name in each.variables]
    return list(dict.fromkeys(found or values_in(items, site)))


def _beside(mention: Mention, passage: Passage, site: Site) -> list[Term]:
    """What else its sentence supposes."""
    others = (each for each in passage.sentence_of(mention) if each is not mention and each.relations)
    supposed = (each for each in others if cue_of(each) in ("supposes", "limits", "qualifies"))
    return [it for each in supposed for it in conditions_in(each.items, site)]


def _governing(site: Site, mention: Mention, passage: Passage) -> Iterator[Mention]:
    """The inline formulas that may say where this claim is made."""
    own = mentions(site.relation.link.items)
    last = max(
        (each.event for each in site.relation.directives if mentions(each.items) & own or each.verb in BLOCKS),
        default=0,
    )
    for other in (each for each in passage.mentions if not each.is_display and not each.is_note):
        ends = sorted((other.offset, mention.offset))
        between = [each for each in passage.sentence_of(other) if ends[0] < each.offset < ends[1] and _is_claim(each)]
        earlier = [each for each in passage.sentence_of(other) if each.offset < other.offset and each.relations]
        trails = bool(earlier) and _is_claim(earlier[-1]) and bool(_TRAILS.search(other.before))
        if other is mention:
            continue
        if other.sentence != mention.sentence:
            is_lasting = _ANEW.search(other.before) or cue_of(other) == "supposes" or not other.relations
            is_lasting = is_lasting and not trails and not _EVERY.search(other.before)
            if is_lasting and last < other.event and other.offset < mention.offset:
                yield other
        elif other.offset > mention.offset:
            if not between and not re.search(r"\b(and|but|so|while)\b", passage.words[ends[0] : ends[1]]):
                yield other
        elif not trails and not (between and _EXPLAINS.search(other.before)):
            yield other


def _is_claim(mention: Mention) -> bool:
    return bool(mention.relations) and (not is_range(mention.items) or cue_of(mention) == "concludes")
