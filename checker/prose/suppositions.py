"""What the paper supposes at one conclusion, in formulas and in the wordings that are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from checker.proof.facts import Fact
from checker.prose.leftovers import unknown_words
from checker.prose.offers import read_at
from checker.prose.passages import Mention, Passage
from checker.prose.statements import Said, Statements, heads_in
from checker.prose.transitivity import follows
from checker.readers.latex.directives.verbs import items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import is_letter, lone_symbol
from checker.readers.latex.layout.items import spell, split_at
from checker.readers.latex.translate.prose import Site
from checker.readers.latex.translate.scopes import ranges_of
from checker.terms import ONE, ZERO, at_most

_SUPPOSED = ("standing", "hypothesis", "condition", "definition")
_INTRODUCES = re.compile(r"(^|\b(every|any|all|each|the|an?|two) ([a-z-]+ ){0,3})(¤(,| and|, and) )*$")
# Words with which a hypothesis says less than its formula, unless the conclusion has them too.
_SOMETIMES = r"(?:with|of) (?:\w+ )?(probability)(?! one| 1\b)|on (average)|in (expectation)|(eventually)|(approxim)\w+"
_FEWER = r"for [a-z ]*\b(almost|finitely|infinitely|most|many|even|odd|prime|large|small|but|except)\b"
_QUALIFIED_AFTER = re.compile(
    rf"[\s,(]*(?:holds? )?(?:only )?(?:{_SOMETIMES}|{_FEWER}|(or|resp|fails?|is false|does not)\b)"
)
_QUALIFIED_BEFORE = re.compile(
    rf"\b(?:(?:{_SOMETIMES})[a-z ]*(?:¤)?,?|(one of)[a-z ]*(?:¤(?:,| and) )*|(or|either|unless|not|except)(?: \w+)?"
    r"|(example|instance|e\.g|typically|usually|practice|resp)[.,]*) ?$"
)
_LESS_DEFINITE = re.compile(r"\b(not necessarily|whose \w+ is|conditionally|definite (?:on|over))\b")
_ELSEWHERE = re.compile(r"®|\b(above|before|earlier|previous\w*|assumptions?|conditions|hypothes[ie]s|setting)\b")
_GOES_ON = re.compile(
    r"\b(more ?over|further(more)?|in (particular|addition|fact|(this|that) case)|also|hence|thus|therefore|so"
    r"|consequently|same|this|these|equivalently|additionally)\b|^then\b"
)


@dataclass(frozen=True)
class Suppositions:
    site: Site
    mention: Mention
    statements: Statements

    @property
    def passage(self) -> Passage:
        return self.statements.passages[self.site.unit]

    @cached_property
    def stated(self) -> list[Said]:
        """All of the statement but its claims, whether in force here or not."""
        own = (each for each in self.statements.of(self.site.unit) if each.mention.in_statement)
        return [each for each in own if each.kind != "claim" and each.relation is not self.site.relation]

    @cached_property
    def outside(self) -> list[Said]:
        """What the statement refers to, and what the paper has supposed for all that follows."""
        labels = (label for at, label in self.passage.references if at < self.passage.statement_end)
        referred = (it for each in labels for it in self.statements.by_label.get(each, ()) if it.kind in _SUPPOSED)
        standing = (each for each in self.earlier if each.kind == "standing" and not each.heads & self.introduced)
        return [*referred, *standing]

    @cached_property
    def earlier(self) -> list[Said]:
        heads = heads_in([item for each in self.site.relation.directives for item in each.items])
        found = (it for each in sorted(heads) for it in self.statements.by_head.get(each, ()))
        return [
            it
            for it in sorted(dict.fromkeys(found), key=lambda it: it.mention.event)
            if it.unit is not self.site.unit and it.mention.event < self.mention.event
        ]

    @property
    def referred(self) -> Iterator[Said]:
        return (it for _, label in self.passage.references for it in self.statements.by_label.get(label, ()))

    @cached_property
    def introduced(self) -> frozenset[str]:
        others = (each for each in self.passage.mentions if each.in_statement and each is not self.mention)
        roles = self.statements.role
        own = (each for each in others if not each.is_note and all(roles(it) != "claim" for it in each.relations))
        return frozenset().union(*(heads_in(each.items) for each in own))

    @cached_property
    def facts(self) -> list[Fact]:
        own = (each for each in self.stated if self.is_in_force(each))
        found = [it for each in (*own, *self.outside) for it in self.read(each)]
        bodies = [each.body for each in found if each.is_plain]
        counts = (it for each in bodies for it in each.variables if it.op == "int")
        is_natural = re.search(r"\bnatural\b", self.passage.words) or "\\mathbb{N}" in self._printed
        # An author may count the natural numbers from 1.
        return [
            *found,
            *(Fact(at_most(ONE, it)) for it in counts if is_natural and follows([at_most(ZERO, it)], bodies)),
        ]

    @property
    def _printed(self) -> str:
        return " ".join(spell(each.items) for each in self.stated)

    @property
    def refers_elsewhere(self) -> bool:
        return bool(_ELSEWHERE.search(self.passage.words[: self.passage.statement_end]))

    def is_described(self, heads: frozenset[str]) -> bool:
        """Whether words that are not understood speak of one of these, in the statement or in the text before it."""
        for unit, passage in self.statements.passages.items():
            is_own = unit is self.site.unit
            for each in passage.mentions if is_own or not unit.is_statement else ():
                is_near = each.in_statement if is_own else each.event < self.mention.event
                if is_near and heads_in(each.items) & heads and unknown_words(each.before + "¤" + each.after):
                    return True
        return False

    def is_in_force(self, said: Said) -> bool:
        is_opening = said.mention.offset < self.mention.offset and _INTRODUCES.search(said.mention.before)
        return bool(said.kind in _SUPPOSED or is_opening) and not self.qualifier(said) and not self.has_lapsed(said)

    def qualifier(self, said: Said) -> str:
        mention = said.mention
        if said.relation is None:  # a wording has all its own words
            found = re.search(r"\b(one of)[a-z ]*(¤(,| and) )*$|¤ (or) $", mention.before)
            found = found or re.match(r" (or) ¤ (be|is)\b", mention.after)
            found = found or (_LESS_DEFINITE.search(mention.after) if "\\succ" in said.text else None)
        elif any(item.word == "or" for item in said.items):  # it holds both alternatives
            found = None
        else:
            found = _QUALIFIED_AFTER.match(mention.after) or _QUALIFIED_BEFORE.search(mention.before)
        if self._is_for_some(said):
            return "some"
        word = next(filter(None, found.groups()), "") if found else ""
        is_shared = mention.sentence != self.mention.sentence and word in self.mention.before + self.mention.after
        return "" if is_shared and len(word) > 4 else word

    def _is_for_some(self, said: Said) -> bool:
        """Whether it holds for some value of a letter, and the conclusion is about every value of that letter."""

        def letters(mention: Mention, words: str) -> set[str]:
            others = (it for it in self.passage.sentence_of(mention) if re.search(rf"\b({words})( \w+)? $", it.before))
            return {key for each in others for key in mentions(each.items[:1])}

        return bool(letters(said.mention, "some") & letters(self.mention, "all|every|each|any") & mentions(said.items))

    @cached_property
    def defined(self) -> list[Said]:
        """What the running text of this section has defined, the nearest first."""
        events = self.statements.paper.events
        found = (each for each in self.earlier[::-1] if each.kind == "definition" and each.unit.fallback == "text")
        return [
            it for it in found if all(each.kind != "section" for each in events[it.mention.event : self.mention.event])
        ]

    def has_lapsed(self, said: Said) -> bool:
        """Whether it was the condition of another part of the statement."""
        mention, roles = said.mention, self.statements.role
        if mention.sentence == self.mention.sentence or not re.search(r"\b(if|when|whenever)\b", mention.before):
            return False
        is_used_up = any(roles(it) == "claim" for each in self.passage.sentence_of(mention) for it in each.relations)
        return is_used_up and not (mention.sentence < self.mention.sentence and _GOES_ON.search(self.mention.before))

    def read(self, said: Said, *, generally: bool = True) -> Iterator[Fact]:
        """As it stands, and for all values of the letters that it leaves open."""
        letters = tuple(map(items_of, self._open_letters(said))) if generally else ()
        choices = [said.ranges, (*letters, *said.ranges)] if letters else [said.ranges]
        if generally and said.relation and said.kind == "definition" and not said.ranges:
            choices.append(tuple(ranges_of(said.relation, ())))  # whatever the directives assume of its index
        for ranges in choices:
            for law in said.laws:
                found = read_at(self.site, law, ranges, said.verb)
                yield from (it for each in (found.facts if found else ()) for it in each.split())

    def _open_letters(self, said: Said) -> list[str]:
        mention = said.mention
        if (said.relation is None and " for " in said.text) or (
            said.relation and re.match(r"\s*(holds )?(on|over|in|at) [¤t]", mention.after)
        ):
            return []
        words = mention.before + mention.after
        is_universal = re.search(r"\b(all|every|each|any|sequences?)\b", words)
        indices = [it.text for own in symbols_in(said.items) for slot in own.slots for it in slot]
        bare = (each for each in self.passage.sentence_of(mention) if not each.relations and is_universal)
        listed = (
            it
            for each in bare
            if re.search(r"\b(all|every|each|any)\b[a-z ¤,]*$", each.before)
            for it in split_at(each.items, ",")
        )
        letters = {*filter(is_letter, indices), *(own.key for each in listed if (own := lone_symbol(each)))}
        letters -= {key for each in said.ranges for key in mentions(each)}
        chosen = (
            each for each in self.passage.sentence_of(mention) if re.search(r"\b(some|one)( \w+)? $", each.before)
        )
        letters -= {key for each in chosen for key in mentions(each.items[:1])}
        letters -= set() if is_universal else {spelling for spelling in letters if self._is_free(spelling)}
        return sorted(letters & mentions(said.items))

    def _is_free(self, letter: str) -> bool:
        spellings = self.site.setting.lexicon.spellings
        return any(spellings.get(each) == letter for each in self.site.goal.variables)
