"""Which of the things that a paper states are offered to one of its steps, the likeliest first."""

import math
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from checker.proof.document import Suggestions
from checker.proof.identity import difference
from checker.proof.premises import Suggested, facts_of
from checker.prose import unstated
from checker.prose.information import entropies_at
from checker.prose.offers import as_stated, by_matching, for_all_values, in_its_set, read_at
from checker.prose.passages import Mention
from checker.prose.regularity import smoothness
from checker.prose.roles import cue_of
from checker.prose.slips import hints_at
from checker.prose.statements import Said, Statements, heads_in
from checker.prose.theorems import is_superseded, theorems_at
from checker.readers.latex.formula.forms import mentions, symbols_in
from checker.readers.latex.layout.items import NUMBER, lists_in, spell
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate.prose import Site
from checker.terms import Term, is_condition, oriented, subterms
from checker.terms.analysis import has_analysis

_MOST_STATED = 20  # of the unit and of what it refers to
_LOOKS_BACK = 60  # among the statements of other units, for each symbol
_MOST_RECALLED = 6  # results of other units that nothing refers to
# The formulas and runs of words after which a letter is likely to mean something else.
_LASTS = {"range": 600, "bound": 600, "assumption": 100}
_REACH = 1500  # characters after which a condition is taken to be over


def suggestions_at(site: Site, mention: Mention, statements: Statements, *, is_refuted: bool) -> Suggestions:
    return _Step(site, mention, statements, is_refuted).suggestions()


@dataclass(frozen=True)
class _Step:
    site: Site
    mention: Mention
    statements: Statements
    is_refuted: bool

    def suggestions(self) -> Suggestions:
        site, own = self.site, self.statements.of(self.site.unit)
        heads = heads_in(site.relation.link.items) | mentions(site.relation.link.items)
        heads |= {each.rstrip("'") for each in heads if has_analysis(site.goal)}
        usable = sorted(filter(self._may_use, own), key=self._distance)
        near = _linked([*usable, *self._referred], heads)[:_MOST_STATED]
        heads = heads.union(*(each.heads for each in near if each.kind == "definition"))
        far = list(self._from_elsewhere(heads, near))
        wider = heads.union(*(each.heads for each in far if each.kind == "definition")) - heads
        far += self._from_elsewhere(wider, [*near, *far])
        stated = {each: list(self._offers(each)) for each in dict.fromkeys([*near, *far])}
        offers = [it for each in stated.values() for it in each]
        offers += self._instances([*self._referred, *self._recalled(heads)])
        if projections := self._projections(stated):
            offers += (it for each in stated for it in in_its_set(site, each, projections))
        printed = (it for each, found in stated.items() if each in near or each.kind == "standing" for it in found)
        ends = unstated.ends_of([*facts_of(printed), *site.assumed])
        formulas = [site.relation.link.items, *(each.items for each in stated if each.relation)]
        passage = self.statements.passages[site.unit]
        is_defining = any(each.relation is site.relation and each.kind == "definition" for each in own)
        if named := list(theorems_at(site, self.mention, passage, offers)):  # each brings the hypotheses that it needs
            offers = [*named, *(each for each in offers if not is_superseded(each, named))]
        offers += [
            *(() if is_defining else entropies_at(site, passage)),
            *unstated.notation(site, formulas, passage),
            *unstated.signs(site, formulas, ends, passage),
            *unstated.values(site),
        ]
        offers += smoothness(site)
        offers += unstated.finite_sets(site)
        binding = _linked([each for each in (*own, *self._referred, *far) if self._binds(each)], heads)
        unread = [each for each in binding if each.relation and not self._is_read(each)]
        hints = hints_at(site, self.mention, passage, tuple(unstated.usual_sizes(site, formulas, ends)), unread)
        return Suggestions(
            tuple(dict.fromkeys(offers)),
            tuple(it for each in binding if self.is_refuted for it in as_stated(site, each)),
            tuple(each.text for each in unread),
            frozenset(each.location for each in own if each.kind == "aim"),
            replace(hints, names_theorem=bool(named)),
        )

    @cached_property
    def _referred(self) -> list[Said]:
        passage, offset = self.statements.passages[self.site.unit], self.mention.offset
        labels = [*self.site.relation.references]
        labels += (label for at, label in passage.references if at < passage.statement_end or -400 < at - offset < 300)
        found = (each for label in dict.fromkeys(labels) for each in self.statements.by_label.get(label, ()))
        usable = (it for it in dict.fromkeys(found) if it.unit is not self.site.unit or self._is_earlier(it))
        return [each for each in usable if not each.is_value]

    def _is_earlier(self, said: Said) -> bool:
        """Of the same unit. The conclusion that is being proved is not."""
        if said.mention.in_statement:
            return said.kind != "claim" and self._may_use(said)
        return said.kind != "aim" and said.mention.event < self.mention.event and not self._is_beside(said)

    def _is_beside(self, said: Said) -> bool:
        return said.relation is not None and said.relation.chain == self.site.relation.chain

    def _distance(self, said: Said) -> tuple[bool, bool, int]:
        return not said.mention.in_statement, said.relation is None, abs(said.mention.offset - self.mention.offset)

    def _may_use(self, said: Said) -> bool:
        """Earlier displays of the same unit are offered by the proof itself, and the conclusion never is."""
        relation, other, mention = said.relation, said.mention, self.mention
        if self._is_beside(said) or said.kind == "aim":
            return False
        if said.is_value and not other.in_statement:  # it is soon over, as in a base case
            words = self.statements.passages[self.site.unit].words
            between = words[min(other.offset, mention.offset) + 1 : max(other.offset, mention.offset)]
            is_reason = other.offset < mention.offset or cue_of(other) in ("explains", "qualifies")
            return "§" not in between and is_reason and -1 <= mention.sentence - other.sentence <= 2
        if other.in_statement and said.kind == "reason":  # it may be a conclusion that was not recognised
            later = self.statements.of(self.site.unit)
            return any(
                it.kind == "claim" and it.mention.in_statement and it.mention.event > other.event for it in later
            )
        if said.kind == "claim":
            is_inline = relation is None or (relation.kind != "display" and not self.site.unit.has_directive)
            return is_inline and not other.in_statement and other.offset < mention.offset
        if said.kind == "condition":
            between = self.statements.passages[self.site.unit].words[other.offset : mention.offset]
            is_over = len(between) > _REACH or re.search(r"\b(otherwise|case|else|other hand|conversely)\b", between)
            return other.sentence == mention.sentence or (other.offset < mention.offset and not is_over)
        return other.in_statement or (other.sentence <= mention.sentence + 3 and not self._is_after_display(other))

    def _is_after_display(self, other: Mention) -> bool:
        """What explains a display stands before the next one."""
        words = self.statements.passages[self.site.unit].words
        return "§" in words[self.mention.offset + 1 : other.offset]

    def _earlier(self, head: str) -> list[Said]:
        """In other units, the latest first."""
        found = self.statements.by_head.get(head, ())
        end = bisect_left(found, self.mention.event, key=lambda each: each.mention.event)
        return [each for each in found[max(end - _LOOKS_BACK, 0) : end][::-1] if each.unit is not self.site.unit]

    def _from_elsewhere(self, heads: frozenset[str], near: Sequence[Said]) -> Iterator[Said]:
        """For each symbol, the latest definition, range and properties, unless the unit has its own."""
        for head in sorted(heads):
            seen = {_topic(each, head) for each in near if not each.is_value}
            for said in self._earlier(head):
                topic = _topic(said, head)
                if self.mention.event - said.mention.event > _LASTS.get(topic.partition(" ")[0], math.inf):
                    topic = ""
                if said.kind == "standing" or (topic and topic not in seen and said.kind not in ("condition", "aim")):
                    seen.add(topic)
                    yield said

    def _projections(self, stated: Collection[Said]) -> list[tuple[str, str]]:
        found = [
            (
                each.text,
                " ".join(spell(it.items) for it in self.statements.passages[each.unit].sentence_of(each.mention)),
            )
            for each in stated
            if each.verb == "projection"
        ]
        formulas = [self.site.relation.link.items, *(each.items for each in stated)]
        return [*found, *((key, key) for key in unstated.projections_in(formulas))]

    def _recalled(self, heads: frozenset[str]) -> list[Said]:
        """Earlier results about the same functions and sequences, which a reader is expected to know."""
        earlier = {
            it
            for head in heads
            for it in self._earlier(head)
            if it.relation and it.mention.is_display and not it.is_value
        }
        earlier = {it for it in earlier if self._names_a_function(it)}
        close = [it for it in earlier if len(it.heads & heads) >= max(2, 0.7 * len(it.heads)) and it.kind != "aim"]
        return sorted(close, key=lambda it: (len(it.heads - heads), -it.mention.event, it.text))[:_MOST_RECALLED]

    def _names_a_function(self, said: Said) -> bool:
        """Or a sequence. Plain letters mostly mean something else in each lemma."""
        return any(own.slots or self.site.setting.context.is_called(own) for own in symbols_in(said.items))

    def _offers(self, said: Said) -> Iterator[Suggested]:
        """Only a definition or another unit's result may be the step itself."""
        goals = set(map(oriented, self.site.goal.args))
        may_repeat = said.unit is not self.site.unit or said.kind in ("definition", "hypothesis")
        for each in as_stated(self.site, said):
            if may_repeat or not any(oriented(fact.body) in goals for fact in each.facts):
                yield each
        yield from for_all_values(self.site, said)

    def _instances(self, results: Sequence[Said]) -> Iterator[Suggested]:
        """Of other results at any values; of the unit's own at other indices; of its conclusion in an induction."""
        site, passage = self.site, self.statements.passages[self.site.unit]
        for said in dict.fromkeys(results):
            yield from as_stated(site, said)
            if not said.is_range:
                yield from (each for _, each in by_matching(site, said, only_indices=said.unit is site.unit))
        is_induction, heads = "induct" in passage.words, heads_in(site.relation.link.items)
        own = [it for it in self.statements.of(site.unit) if it.heads & heads and not it.is_range]
        for said in sorted(own, key=self._distance)[:_MOST_STATED]:
            is_goal = said.kind == "aim" or (said.kind == "claim" and said.mention.in_statement)
            if is_goal and is_induction and not self.mention.in_statement:
                yield from self._induction_hypotheses(replace(said, ranges=()))
            elif not is_goal and said.kind != "definition" and self._is_earlier(said):
                yield from (each for _, each in by_matching(site, said, only_indices=True))

    def _induction_hypotheses(self, conclusion: Said) -> Iterator[Suggested]:
        found = by_matching(self.site, conclusion, only_indices=True)
        yield from (each for values, each in found if any(map(self._is_below_step, values.values())))
        for each in as_stated(self.site, conclusion):
            if any(it.op == "int" and self._is_below_step(it) for it in subterms(*(fact.body for fact in each.facts))):
                yield replace(each, premises=(replace(each.premises[0], directive=""), *each.premises[1:]))

    def _is_below_step(self, index: Term) -> bool:
        """Whether the step also speaks of the next index, as the step of an induction does."""
        parts = (each for each in subterms(self.site.goal) if each.size < 6 and not is_condition(each))
        return any(difference(each, index) == 1 for each in parts)

    def _binds(self, said: Said) -> bool:
        is_referred = said in self._referred
        is_near = said.unit is self.site.unit or is_referred or said.kind == "standing"
        is_supposed = said.kind not in ("claim", "aim") or (is_referred and not said.unit.is_statement)
        return is_near and is_supposed and not self._is_beside(said)

    def _is_read(self, said: Said) -> bool:
        """Or needs no reading."""
        assert said.relation
        is_accepted = bool(said.relation.marks) or {":", "\\to"} <= {item.text for item in said.items}
        return is_accepted or read_at(self.site, said.items, said.ranges) is not None


def _topic(said: Said, head: str) -> str:
    """What it tells of a symbol, if it is the kind of thing that lasts."""
    is_first = head in heads_in(said.items[:1])
    if said.kind == "definition":
        own = next(symbols_in(said.items), None)
        is_power = [each.text for each in said.items[1:3]] == ["^", "="] and not mentions(said.items[2:])
        return f"definition {own.pattern}" if own and is_first and not said.is_value and not is_power else ""
    if said.kind == "claim" and said.relation:
        return ""
    if said.verb != "assume":
        return f"{said.verb} {',' in said.text}" if is_first else ""
    if said.relation is None and said.unit.fallback == "text" and said.heads != {head}:
        return f"assumption {said.text}"
    is_supposed = said.unit.fallback == "text" and said.kind in ("hypothesis", "reason") and len(said.items) < 8
    if is_supposed and len(said.heads) > 1 and any(item.text in ("<", ">", "\\le", "\\ge") for item in said.items):
        return f"bound {sorted(said.heads)}"
    is_sign = all(item.word in ("0", "1") for each in lists_in(said.items) for item in each if item.text == NUMBER)
    is_range_of = said.heads == {head} and said.is_range and not said.is_value
    sign = next((item.text for item in said.items if item.text in known.RELATIONS), "")
    end = "" if sign == "\\in" else (sign in ("<", "\\le")) == is_first
    return f"range {end}" if is_range_of and (is_sign or is_supposed) and "\\mathbb" not in said.text else ""


def _linked(statements: Sequence[Said], heads: frozenset[str]) -> list[Said]:
    """Those about these symbols, and then those about the symbols that the first bring in."""
    first = [each for each in dict.fromkeys(statements) if each.heads & heads]
    wider = heads.union(*(each.heads for each in first))
    return first + [each for each in dict.fromkeys(statements) if each not in first and each.heads & wider]
