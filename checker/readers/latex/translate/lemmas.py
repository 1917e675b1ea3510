"""Each unit to its proof tree. In a checked one, every printed relation is accounted for."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checker.proof.document import Lemma, Reading, Step
from checker.proof.facts import Fact, Misuse
from checker.proof.sequents import steps_of
from checker.proof.source import InputError, Span
from checker.proof.steps import Proof
from checker.proof.tree import Exists, Goal, Reason, Unchecked, Use, stated
from checker.readers.latex.directives.verbs import BLOCKS, Directive
from checker.readers.latex.layout.items import FENCE, Unread, split_at
from checker.readers.latex.layout.places import spelling_of
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import InForce, Paper, Unit
from checker.readers.latex.terms.conditions import all_of
from checker.readers.latex.terms.setting import Lexicon
from checker.readers.latex.tex import vocabulary as known
from checker.readers.latex.translate import fidelity
from checker.readers.latex.translate.blocks import Placed, frames_of, nested
from checker.readers.latex.translate.links import Read, ends_of, lines_of, read_relation
from checker.readers.latex.translate.prose import Prose, Site
from checker.readers.latex.translate.results import Result, applied, recalled
from checker.readers.latex.translate.scopes import Scopes, is_quantifier
from checker.terms import Captured, Term

_LONGEST_QUOTED = 30
_NO_STEP = known.DEFINITIONS | known.OTHER_RELATIONS  # outside a checked lemma


class Library:
    """The lemmas of a paper, each after those that it uses."""

    def __init__(self, paper: Paper, prose: Prose, wanted: Set[Unit]) -> None:
        self.wanted = wanted
        self.paper, self.prose, self.lexicon = paper, prose, Lexicon(paper.project.sources)
        self.lemmas: dict[Unit, Lemma] = {}
        self.results: dict[str, Result] = {}
        self.owners = {label: unit for unit in paper.units for it in unit.relations for label in it.link.labels}
        self.owners |= paper.statements
        self.governing = {each for unit in paper.units for it in unit.relations for each in it.directives}
        self.cited: set[str] = set()  # the keys of lemmas that rest on a citation
        self._names: dict[str, int] = {}
        self._begun: set[Unit] = set()
        for unit in paper.units:
            self.translate(unit)

    def translate(self, unit: Unit) -> None:
        if unit not in self._begun:
            self._begun.add(unit)
            if lemma := _Translation(self, unit).lemma():
                self.lemmas[unit] = lemma

    def name_for(self, unit: Unit) -> str:
        labels = [label for each in unit.relations for label in each.link.labels if unit.fallback == "text"]
        wanted = name = re.sub(r"[^\w:.-]", "_", unit.label or next(iter(labels), unit.fallback)).replace("::", ":")
        while name in self._names:
            self._names[wanted] += 1
            name = f"{wanted}_{self._names[wanted]}"
        self._names[name] = 1
        return name


@dataclass
class _Translation:
    library: Library
    unit: Unit
    key: str = ""
    uses: dict[str, None] = field(default_factory=dict)
    sites: dict[Span, Site] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.prose = self.library.prose
        self.scopes = Scopes(self.library.paper, self.unit, self.library.lexicon, self.prose)

    def lemma(self) -> Lemma | None:
        unit, library = self.unit, self.library
        warnings = tuple(self._idle_directives())
        statement = [each for each in unit.statement if self._is_step(each)]
        body = [each for each in unit.body if not isinstance(each, Relation) or self._is_step(each)]
        if not (statement or body or warnings or unit.objection or (unit.is_statement and unit.has_directive)):
            return None
        name = library.name_for(unit)
        if unit not in library.wanted:  # it still takes its name, so that the others keep theirs
            return None
        self.key = f"{unit.location.file}::{name}"
        hypotheses, conclusions = self._roles(list(map(self._read, statement)))
        cited = [each for each in conclusions if each.relation.mark("cite")]
        placed = [*self._placed(cited)]
        proof = [self._read(it) if isinstance(it, Relation) else it for it in body]
        placed += self._placed(proof)
        placed += self._placed(sorted([*hypotheses, *(it for it in conclusions if it not in cited)], key=self._order))
        if unit.has_directive:
            placed += [*fidelity.objections(hypotheses, conclusions, self.scopes)] if unit.is_statement else []
            placed += [
                *self._single_points(),
                *fidelity.demanded([*conclusions, *(it for it in proof if isinstance(it, Read))]),
            ]
            placed += self._given_claims(it for it in proof if isinstance(it, Read))
        if unit.objection:
            placed.append(((), Unchecked(unit.location, "the proof", Reading(objection=unit.objection))))
        claimed = [each for each in conclusions if not each.relation.mark("skip")]
        self._register([unit.label, *(it for it, own in library.paper.statements.items() if own is unit)], claimed)
        is_whole = len(claimed) == len(conclusions) and not any(each.relation.mark("skip") for each in hypotheses)
        is_concluded = bool(claimed) and is_whole and unit.has_directive
        in_words = self._in_words(claimed) if is_concluded else []
        title = f"{unit.title} {name}" if unit.title.lower() == unit.fallback and unit.label else unit.title
        steps = self._steps(name, placed, self._goal(claimed))
        return Lemma(
            name,
            title,
            unit.location,
            steps,
            tuple(self.uses),
            (is_concluded and not in_words) or not unit.is_statement,
            (*self._shown(steps), *in_words),
            warnings,
            self.prose.text_of(unit, self.sites),
        )

    def _in_words(self, claimed: Sequence[Read]) -> list[str]:
        """Why the formulas may not be all of the statement."""
        is_vouched = all(each.relation.mark("claim") for each in claimed)
        words = "" if is_vouched or not self.unit.is_statement else self.prose.says_more(self.unit)
        unprinted = dict.fromkeys(it for each in claimed for it in each.doubts.unprinted)
        found = [f"the words around '{words}'"] if words else []
        found += [f"that the words mean {', '.join(f'`{each}`' for each in unprinted)}"] if unprinted else []
        return [f"not checked: {'; '.join(found)}"] if found else []

    def _steps(self, name: str, placed: Sequence[Placed], goal: Goal | None) -> tuple[Step, ...]:
        lexicon, lines = self.library.lexicon, nested(placed, goal, self.scopes)
        proof = Proof(name, lexicon.vocabulary.opaques, lexicon.spellings, is_printed=True)
        try:
            steps = steps_of((Exists(self._constants()), *lines), proof)
        except Misuse as error:
            place = error.place or self.unit.location
            raise InputError(str(error), place, lexicon.sources[place.file]) from None
        if any(step.cited is not None for step in steps) or not self.library.cited.isdisjoint(self.uses):
            self.library.cited.add(self.key)
        # The statement's steps are numbered last: an edit can make one needless, and must not renumber the proof.
        stated_at = {each.location for each in self.unit.statement}
        return tuple(sorted(steps, key=lambda step: step.location not in stated_at))

    def _constants(self) -> tuple[Term, ...]:
        return tuple(term for each in self.scopes.constants.values() for _, term in each)

    def _is_checked(self, relation: Relation) -> bool:
        is_lemma = self.unit.fallback != "text"
        return self.unit.has_directive if is_lemma else bool(relation.directives or relation.marks)

    def _is_step(self, relation: Relation) -> bool:
        """Outside a checked lemma, the running text is left alone, unless it is claimed or works something out."""
        if self.unit.fallback != "text" and self.unit.has_directive:
            return not is_quantifier(relation, relation.directives)
        if relation.kind != "display" or relation.is_stray:
            is_claim = (
                self.unit.is_statement and relation in self.unit.statement and self.prose.role(relation) == "claim"
            )
            is_claim |= not self._is_checked(relation) and self.prose.is_calculation(relation)
            is_marked = bool(relation.marks) or (relation.is_stray and self._is_checked(relation))
            return (is_claim and relation.link.relation.text in known.COMPARISONS and relation.kind == "inline") or (
                is_marked and not is_quantifier(relation, relation.directives)
            )
        return relation.link.relation.text not in _NO_STEP or self._is_checked(relation)

    def _read(self, relation: Relation) -> Read:
        read = read_relation(relation, self.scopes, is_checked=self._is_checked(relation))
        if read.site:
            self.sites[relation.location] = read.site
        return read

    def _order(self, read: Read) -> int:
        return self.unit.statement.index(read.relation)

    def _roles(self, statement: Sequence[Read]) -> tuple[list[Read], list[Read]]:
        """The hypotheses and the conclusions. Each is checked alike, so a wrong role can only fail the run."""
        hypotheses: list[Read] = []
        conclusions: list[Read] = []
        for read in statement:
            relation, role = read.relation, self.prose.role(read.relation)
            is_accepted = relation.mark("given") or fidelity.is_assumed(read, self.scopes.at(relation.directives))
            if is_accepted and role == "claim":
                reading = Reading(objection="the directives assume what the statement concludes", is_conclusion=True)
                conclusions.append(Read(replace(relation, marks=[]), (), reading))
                self.unit.statement[self.unit.statement.index(relation)] = conclusions[-1].relation
                continue
            is_last_claim = role == "claim" and all(
                self.prose.role(it.relation) != "claim" or fidelity.is_range(it) for it in statement
            )
            is_range = fidelity.is_range(read) and not read.reading.unread and not is_last_claim
            if is_accepted or role == "hypothesis" or (is_range and relation.kind != "display"):
                hypotheses.append(read)
            else:
                conclusions.append(replace(read, reading=replace(read.reading, is_conclusion=True)))
        return hypotheses, conclusions

    def _placed(self, parts: Sequence[Read | InForce]) -> Iterator[Placed]:
        """A chain stands where it ends, so that it may use the reasons that are given on the way."""
        chains: dict[tuple[int, InForce], list[Read]] = {}
        for part in parts:
            if isinstance(part, Read):
                key = (part.relation.chain, part.relation.directives)
                chains[key] = [*chains.pop(key, []), part]
            else:
                chains[0, part] = []
        for (_, directives), chain in chains.items():
            if not chain:
                yield frames_of(directives, self.scopes), None
                continue
            first = chain[0].relation
            frames, claimed = (
                frames_of(first.directives, self.scopes),
                [it for it in chain if not it.relation.mark("given")],
            )
            may_repeat = first.kind != "display" or (first in self.unit.statement and len(chain) == 1)
            concluded = (each for each in chain if each.reading.is_conclusion)
            may_repeat &= not any(fidelity.is_assumed(it, self.scopes.at(directives), as_law=True) for it in concluded)
            reasons = [self._reason(each) for each in claimed]
            yield from (
                (frames, line)
                for line in lines_of(claimed, reasons, self.library.lexicon.sources, may_repeat=may_repeat)
            )
            for number, read in enumerate(chain, 1):  # a label stands for its link, and for the chain down to it
                self._register(read.relation.link.labels, chain[:number], only_last=True)

    def _reason(self, read: Read) -> Reason:
        relation = read.relation
        uses: list[Use] = []
        cite, erratum = relation.mark("cite"), relation.mark("erratum")
        asked = [mark for mark in relation.marks if mark.verb == "use"]
        for mark in asked if read.site and not cite else ():
            assert read.site
            try:
                result = self._result(mark.text)
                setting = replace(read.site.setting, context=replace(read.site.setting.context, in_directive=True))
                uses.append(applied(mark.text, result, mark.items, relation.location, setting))
            except (Unread, Misuse, Captured) as error:
                raise self.library.paper.project.error(f"cannot use {mark.text}: {error}", mark.token) from None
            self._depend_on(result)
        for label in dict.fromkeys(relation.references) if read.site and not read.reading.surveyed else ():
            uses += self._recalled(label, read) if all(label != mark.text for mark in asked) else []
        cited = (cite.text or "no source given") if cite else None
        return Reason(tuple(uses), cited, (erratum.text or "known to fail") if erratum else None)

    def _result(self, label: str) -> Result:
        if owner := self.library.owners.get(label):
            self.library.translate(owner)
        result = self.library.results.get(label)
        if result is None or (result.lemma != self.key and owner not in self.library.lemmas):
            raise Unread("no earlier result has this label; it must stand outside cases, with its symbols declared")
        if not result.is_checked:
            raise Unread("it is only surveyed; put it in the scope of a directive, or `cite` it")
        return result

    def _recalled(self, label: str, read: Read) -> list[Use]:
        """What is only cited may hold just of what the words say, so it takes a `use`."""
        assert read.site
        with suppress(Unread, Misuse, Captured):
            result = self._result(label) if label in self.library.results else None
            if result and result.lemma != self.key and result.lemma not in self.library.cited:
                known_facts = recalled(label, result, read.relation.location, read.site.setting)
                self._depend_on(result)
                return [known_facts]
        return []

    def _depend_on(self, result: Result) -> None:
        if result.lemma != self.key:
            self.uses[result.lemma] = None

    def _register(self, labels: Sequence[str], reads: Sequence[Read], *, only_last: bool = False) -> None:
        reads = [each for each in reads if each.goals and not each.regime]
        sound = [
            it for it in reads if not (it.relation.mark("skip") or it.relation.mark("erratum") or it.reading.premises)
        ]
        directives = reads[-1].relation.directives if reads else ()
        if not any(labels) or not reads or any(each.verb in BLOCKS for each in directives):
            return
        links = [goal.fact for each in sound if each.relation.directives == directives for goal in each.goals]
        facts = [goal.fact for each in sound if each is reads[-1] for goal in each.goals] if only_last else links
        facts += ends_of(links) if len(sound) == len(reads) and len({it.guards for it in links}) == 1 else []
        premises = tuple(Fact(each.body, each.bound, each.guards) for each in self.scopes.at(directives).facts)
        is_checked = not reads[-1].reading.surveyed
        for label in filter(None, labels) if facts or not is_checked else ():
            self.library.results[label] = Result(premises, tuple(facts), self.key, is_checked)

    def _goal(self, conclusions: Sequence[Read]) -> Goal | None:
        """All that is concluded under the statement's own directives."""
        own = [each for each in conclusions if each.relation.directives == self.unit.stated and each.goals]
        goals = [goal for each in own for goal in each.goals]
        if not goals or not own[0].site or (len(goals) > 1 and not all(each.fact.is_plain for each in goals)):
            return None
        if own[0].regime or any(term in it.fact.parts for it in goals for term in self._constants()):
            return None  # no block can choose a constant for all of its branches
        written = all_of([each.written for each in goals], own[0].site.setting)
        premises = tuple(dict.fromkeys(premise for each in own for premise in each.reading.premises))
        reading = replace(own[0].reading, premises=premises)
        return Goal(stated(written, goals[0].fact.bound, goals[0].ranges), written, goals[0].ranges, reading)

    def _given_claims(self, proof: Iterable[Read]) -> Iterator[Placed]:
        for relation in (each.relation for each in proof if each.relation.mark("given") and self.unit.is_statement):
            is_named = relation.link.relation.text == "=" and not split_at(relation.link.left, *known.OPERATORS)[1:]
            is_named &= bool(relation.link.left) and relation.link.left[0].text != FENCE
            if self.prose.role(relation) == "claim" and not is_named and not relation.mark("claim"):
                reading = Reading(objection="`given` assumes what the proof claims; to take it on trust, `cite` it")
                yield (), Unchecked(relation.location, "the directive given", reading)

    def _single_points(self) -> Iterator[Placed]:
        found = dict(
            it
            for each in {it.directives: None for it in self.unit.relations}
            for it in fidelity.single_points(self.scopes.at(each))
        )
        for directive, objection in found.items():
            yield (), Unchecked(directive.location, f"the directive {directive.text}", Reading(objection=objection))

    def _idle_directives(self) -> Iterator[str]:
        """Each directive is read, even if it governs nothing."""
        for unit, directives in self.library.paper.directives:
            last = directives[-1]
            if unit is not self.unit or last.verb in BLOCKS:
                continue
            place = f"{last.location.file}:{last.location.line}"
            if last not in self.library.governing:
                self.scopes.at(directives)
                yield f"{place}: this directive governs nothing, as no relation follows it; move it up"
            elif last in self.library.paper.late:
                yield f"{place}: this directive stands after the display and does not apply to it; move it up"

    def _shown(self, steps: Sequence[Step]) -> tuple[str, ...]:
        """What the statement was checked under."""
        relations = self.unit.statement or self.unit.relations
        directives = dict.fromkeys(each for relation in relations for each in relation.directives) | dict.fromkeys(
            self.unit.stated
        )
        said = {it: None for each in directives if each.verb not in BLOCKS and (it := self._said(each))}
        notes = dict.fromkeys(note for step in steps for note in step.notes if not step.surveyed)
        return tuple(filter(None, ["; ".join(said), *notes]))

    def _said(self, directive: Directive) -> str:
        """As it was typed. A long formula that `given` accepts is in the paper, so its place will do."""
        sources, place = self.library.paper.project.sources, directive.location
        if directive.verb != "given":
            return sources[place.file].text[place.start : place.end].strip().removeprefix("assume").strip()
        typed = spelling_of(directive.items, sources)
        return typed if len(typed) <= _LONGEST_QUOTED else f"the formula at line {place.line}"
