"""What a directive assumes of a symbol that the statement introduces must follow from what the paper says.

It says so in formulas, or in wordings that are known. If it also describes the symbol in other words, those may be
what backs the directive. Then the run passes, but the statement does not count as checked.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from checker.proof.facts import Fact
from checker.proof.relevance import names_in
from checker.prose.leftovers import unknown_words
from checker.prose.matching import instances_of
from checker.prose.offers import read_at
from checker.prose.passages import Mention, Passage
from checker.prose.statements import Said, Statements, heads_in
from checker.prose.transitivity import follows
from checker.readers.latex.directives.properties import LAWS
from checker.readers.latex.directives.verbs import Directive, items_of
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.formula.symbols import is_letter, lone_symbol
from checker.readers.latex.layout.items import Items, Unread, spell, split_at
from checker.readers.latex.translate.bounds import subject_of
from checker.readers.latex.translate.fidelity import is_spoken_of
from checker.readers.latex.translate.prose import Demand, Site
from checker.readers.latex.translate.scopes import ranges_of
from checker.terms import ONE, ZERO, Term, at_most, is_random, make, oriented, substitute
from checker.terms.domains import domain, partial_parts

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
_ELSEWHERE = re.compile(r"®|\b(above|before|earlier|previous\w*|assumptions?|conditions|hypothes[ie]s|setting)\b")
_GOES_ON = re.compile(
    r"\b(more ?over|further(more)?|in (particular|addition|fact|(this|that) case)|also|hence|thus|therefore|so"
    r"|consequently|same|this|these|equivalently|additionally)\b|^then\b"
)
_UNSIGNED = re.compile(r"\b(reals?|integers?|arbitrary|signs?|any number|every number)\b")
_ANY = re.compile(r"\b(any|every|all|each|arbitrary|reals?|positive)\b")
_ADVICE = "if the words do say so, add `% stepcheck: claim` to the conclusion"


def unbacked(site: Site, mention: Mention, statements: Statements) -> Iterator[Demand | str]:
    """For a conclusion: what is still to prove, and each directive that is taken on the author's word."""
    scene = _Scene(site, mention, statements)
    for directive, facts in site.supposed.items():
        if directive.text.partition(" ")[0] not in LAWS:
            yield from scene.of_assumption(directive, facts)
    for directive in (each for each in site.relation.directives if each.verb == "let"):
        yield from scene.of_definition(directive)


@dataclass(frozen=True)
class _Scene:
    """What the paper supposes at one conclusion."""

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
            it for it in dict.fromkeys(found) if it.unit is not self.site.unit and it.mention.event < self.mention.event
        ]

    @cached_property
    def introduced(self) -> frozenset[str]:
        others = (each for each in self.passage.mentions if each.in_statement and each is not self.mention)
        roles = self.statements.role
        own = (each for each in others if not each.is_note and all(roles(it) != "claim" for it in each.relations))
        return frozenset().union(*(heads_in(each.items) for each in own))

    @cached_property
    def facts(self) -> list[Fact]:
        own = (each for each in self.stated if self._is_in_force(each))
        found = [it for each in (*own, *self.outside) for it in self._read(each)]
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

    def of_assumption(self, directive: Directive, facts: Sequence[Fact]) -> Iterator[Demand | str]:
        if relation := self.statements.paper.given.get(directive):
            said = next((each for each in self.stated if each.relation is relation), None)
            if not said or (not self._qualifier(said) and not self._has_lapsed(said)):
                return
        for part in (it for each in facts for it in each.split()):
            heads = self._heads(part)
            is_minded = heads & self.introduced or any(heads & each.heads for each in self.outside)
            if is_minded and names_in(part) & self._relevant and not self._is_settled(part, heads):
                text = directive.text or spell(directive.items)
                if not relation and self._is_described(heads) and not self._is_restated(part):
                    yield f"{directive.verb} {text}"
                    continue
                others = (it for it in self._parts if it != part and self._is_taken(it))
                objection = f"`{directive.verb} {text}` says more than the paper is seen to suppose; {_ADVICE}"
                yield Demand(f"the directive {text}", objection, (*self.facts, *others), part)

    def of_definition(self, directive: Directive) -> Iterator[Demand | str]:
        """A `let` of a symbol that the statement introduces must agree with a printed definition."""
        name = next(symbols_in(directive.items), None)
        if not name or name.head not in self.introduced & heads_in(self.site.relation.link.items):
            return
        own = self.statements.of(self.site.unit)
        equations = [each for each in (*self.outside, *self.earlier[::-1], *own) if _defines(each, name.head)]
        objection = f"`let {directive.text}` is not what the paper is seen to define; {_ADVICE}"
        is_number = not mentions(split_at(directive.items, "=")[-1])
        is_any = any(name.head in _names(it) and _ANY.search(_about(it)) for it in self.passage.mentions)
        if not equations and not self._refers_elsewhere and (is_any or not is_number):
            is_worded = self._is_described(frozenset([name.head])) and not is_any
            yield f"let {directive.text}" if is_worded else Demand(f"the directive {directive.text}", objection)
        elif equations and not any(each.relation and each in own for each in equations):  # those are steps already
            for fact in self._read(equations[0], generally=False):
                yield Demand(f"the directive {directive.text}", objection, self.site.assumed, fact)

    @cached_property
    def _parts(self) -> list[Fact]:
        return [it for each in self.site.assumed for it in each.split()]

    @cached_property
    def _relevant(self) -> set[Term | str]:
        """The names that the conclusion has, or that an assumption ties to those."""
        names = names_in(Fact(self.site.goal))
        return set(names).union(*(names_in(each) for each in self._parts if names_in(each) & names))

    @property
    def _refers_elsewhere(self) -> bool:
        return bool(_ELSEWHERE.search(self.passage.words[: self.passage.statement_end]))

    def _is_described(self, heads: frozenset[str]) -> bool:
        """Whether words that are not understood speak of one of these, in the statement or in the text before it."""
        for unit, passage in self.statements.passages.items():
            is_own = unit is self.site.unit
            for each in passage.mentions if is_own or not unit.is_statement else ():
                is_near = each.in_statement if is_own else each.event < self.mention.event
                if is_near and heads_in(each.items) & heads and unknown_words(each.before + "¤" + each.after):
                    return True
        return False

    def _is_restated(self, part: Fact) -> bool:
        """Whether the statement has a formula for it that is not in force, or a weaker bound in its place."""
        for said in (*self.stated, *self.outside):
            for fact in self._read(said, generally=False):
                is_alike = bool(subject_of(fact) and subject_of(part)) and _end(fact) == _end(part)
                is_same = names_in(Fact(fact.body)) >= names_in(Fact(part.body, part.bound)) and said in self.stated
                is_weaker = fact.body.op == "or" or not self._is_in_force(said)
                if (is_alike and (part.is_plain or said.relation)) or (is_same and said.relation and is_weaker):
                    return True
        return False

    def _heads(self, fact: Fact) -> frozenset[str]:
        found: set[str] = set()
        for name in names_in(Fact(fact.body, fact.bound)):
            with suppress(Unread):
                found |= heads_in(items_of(self.site.setting.lexicon.spellings.get(name, "").replace("\\cdot", "0")))
        return frozenset(found)

    def _is_taken(self, part: Fact) -> bool:
        """On the author's word."""
        return not self._heads(part) & self.introduced or self._is_granted(part)

    def _is_settled(self, part: Fact, heads: frozenset[str]) -> bool:
        """Whether the prover need not be asked."""
        if _canonical(part) in map(_canonical, self.facts) or self._is_granted(part):
            return True
        if part.is_plain and follows([part.body], [each.body for each in self.facts if each.is_plain]):
            return True
        printed = [it for each in self.stated if each.relation for it in self._read(each, generally=False)]
        printed = printed if part.is_plain else [each for each in printed if not each.is_plain]
        ranged = {name for each in printed if subject_of(each) for name in names_in(Fact(each.body, each.bound))}
        if is_spoken_of(part, printed, ranged) and all(self._is_in_force(it) for it in self.stated if it.relation):
            return True  # the reader compares the two
        if any(each.verb in LAWS and each.heads & heads for each in (*self.stated, *self.earlier)):
            return not part.is_plain or any(each.name and each.args for each in part.parts)  # one of its laws
        if any(each.heads == heads for each in (*self.stated, *self.outside)):
            return self._is_quoted(part, self.outside)
        return self._refers_elsewhere or self._is_quoted(part, [*self.earlier, *self._referred])

    @property
    def _referred(self) -> Iterator[Said]:
        return (it for _, label in self.passage.references for it in self.statements.by_label.get(label, ()))

    def _is_quoted(self, part: Fact, sources: Sequence[Said]) -> bool:
        """Whether one of these says it, perhaps of other values."""
        for fact in (it for each in sources for it in self._read(each)):
            free = {each for each in names_in(fact) if isinstance(each, Term)}
            is_general = not subject_of(fact) and part.is_plain
            instances = [it for _, it in instances_of(fact, free, part.body)] if is_general else []
            if _canonical(part) in map(_canonical, [fact, *instances]) or follows([part.body], [fact.body]):
                return True
        return False

    def _is_granted(self, part: Fact) -> bool:
        """By a reader, unasked: that a term has a value, or a bound on a symbol whose range the paper leaves open."""
        body, subject = part.body, subject_of(part)
        if body.op == "finite" or (body.op == "==" and body.args[0] is body.args[1]):
            return True
        if subject is None:
            return body.op == "!=" or any(oriented(body) is oriented(each) for each in self._domains)
        heads = self._heads(Fact(subject, part.bound))
        read = (it for each in (*self.stated, *self.outside) for it in self._read(each, generally=False))
        ranges = (it for each in read for it in (each.body.args if each.body.op == "or" else [each.body]))
        is_bounded = any((other := subject_of(Fact(each))) and other.name == subject.name for each in ranges)
        own = (each for each in self.passage.mentions if each.in_statement and _names(each) & heads)
        is_free = any(_UNSIGNED.search(_about(each)) and not each.relations for each in own)
        is_simple = subject in body.args and body.op != "==" and not is_random(subject)
        return is_simple and not is_bounded and not is_free

    @cached_property
    def _domains(self) -> list[Term]:
        """What it takes for the terms of the statement and its proof to have values."""
        said = (each for each in self.statements.of(self.site.unit) if each.relation)
        bodies = (it.body for each in said for it in self._read(each, generally=False))
        return [it for each in bodies for part in partial_parts(each) for it in domain(part)]

    def _is_in_force(self, said: Said) -> bool:
        is_opening = said.mention.offset < self.mention.offset and _INTRODUCES.search(said.mention.before)
        return bool(said.kind in _SUPPOSED or is_opening) and not self._qualifier(said) and not self._has_lapsed(said)

    def _qualifier(self, said: Said) -> str:
        mention = said.mention
        if said.relation is None:  # a wording has all its own words
            found = re.search(r"\b(one of)[a-z ]*(¤(,| and) )*$", mention.before)
        elif any(item.word == "or" for item in said.items):  # it holds both alternatives
            found = None
        else:
            found = _QUALIFIED_AFTER.match(mention.after) or _QUALIFIED_BEFORE.search(mention.before)
        word = next(filter(None, found.groups()), "") if found else ""
        is_shared = mention.sentence != self.mention.sentence and word in self.mention.before + self.mention.after
        return "" if is_shared and len(word) > 4 else word

    def _has_lapsed(self, said: Said) -> bool:
        """Whether it was the condition of another part of the statement."""
        mention, roles = said.mention, self.statements.role
        if mention.sentence == self.mention.sentence or not re.search(r"\b(if|when|whenever)\b", mention.before):
            return False
        is_used_up = any(roles(it) == "claim" for each in self.passage.sentence_of(mention) for it in each.relations)
        return is_used_up and not (mention.sentence < self.mention.sentence and _GOES_ON.search(self.mention.before))

    def _read(self, said: Said, *, generally: bool = True) -> Iterator[Fact]:
        """As it stands, and for all values of the letters that it leaves open."""
        letters = tuple(map(items_of, self._open_letters(said))) if generally else ()
        choices = [said.ranges, (*letters, *said.ranges)] if letters else [said.ranges]
        if generally and said.relation and said.kind == "definition" and not said.ranges:
            choices.append(tuple(ranges_of(said.relation, ())))  # whatever the directives assume of its index
        for ranges in choices:
            for law in said.laws:
                read = read_at(self.site, law, ranges, said.verb)
                yield from (it for each in (read.facts if read else ()) for it in each.split())

    def _open_letters(self, said: Said) -> list[str]:
        mention = said.mention
        if said.relation is None or re.match(r"\s*(holds )?(on|over|in|at) [¤t]", mention.after):
            return []
        words = mention.before + mention.after
        is_universal = re.search(r"\b(all|every|each|any)\b", words)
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


def _defines(said: Said, head: str) -> bool:
    left, *others = split_at(said.items, "=", ":=")
    ends = (left, *others[-1:])
    return bool(others) and any(
        (own := next(symbols_in(it[:1]), None)) and own.head == head and _is_name(it) for it in ends
    )


def _is_name(items: Items) -> bool:
    return bool(lone_symbol(items) or (lone_symbol(items[:-1]) and items[-1].is_fence("( )")))


def _names(mention: Mention) -> set[str]:
    """Those of the symbols that it lists, if it does no more."""
    return {own.head for each in split_at(mention.items, ",") if (own := lone_symbol(each))}


def _about(mention: Mention) -> str:
    """The words that describe a formula."""
    before = re.sub(r"(¤(,| and|, and) )*$", "", mention.before).rpartition("¤")[2][-40:]
    after = re.sub(r"^((,| and|, and) ¤)*", "", mention.after)
    described = re.split("[¤§,]", after)[0] if re.match(" (be|is|are) ", after) else ""
    return f"{before} {described}"


def _end(bound: Fact) -> tuple[Term | str, bool]:
    """Which symbol or sequence it bounds, and whether from above."""
    subject = subject_of(bound)
    assert subject
    return subject.name, oriented(bound.body).args[0] is subject


def _canonical(fact: Fact) -> tuple[Term, frozenset[Term]]:
    """The same for two facts that differ only in the names of what they bind."""
    names = {each: make(each.op, name=f"#{at}") for at, each in enumerate(fact.bound)}
    return oriented(substitute(fact.body, names)), frozenset(oriented(substitute(it, names)) for it in fact.guards)
