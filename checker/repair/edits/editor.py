"""What an edit to some text does to a step, which may be a neighbour of the step that it was made for."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice

from checker.proof.document import Step
from checker.proof.facts import Fact
from checker.proof.identity import identity
from checker.proof.obligation import existential, posed
from checker.proof.source import Span
from checker.repair.edits.sites import FIRST, HOLES, OLD, SECOND, Edit
from checker.results.formulas import formulas_of
from checker.results.mentions import Mention
from checker.terms import TRUE, Captured, Sequent, Term, part_at, rebuild, replace_at, substitute, subterms

Changed = Mapping[int, Term]  # the formulas that some edits touch, as they then are


class Editor:
    def __init__(self, step: Step) -> None:
        assert step.sequent is not None
        self.step, self.sequent, self.formulas = step, step.sequent, formulas_of(step)
        self._places: dict[Span, list[tuple[int, int, Mention]]] = {}
        for index, formula in enumerate(self.formulas):
            for order, mention in enumerate(formula.mentions):
                self._places.setdefault(mention.span, []).append((index, order, mention))

    def changed(self, edits: Iterable[Edit]) -> Changed:
        changed: dict[int, Term] = {}
        places = [(place, edit) for edit in edits for place in self._places.get(edit.site.span, ())]
        for (index, _, mention), edit in sorted(places, key=lambda each: -each[0][1]):  # the innermost first
            term = changed.get(index, self.formulas[index].term)
            old = part_at(term, mention.path)
            holes = {OLD: old, **dict(zip((FIRST, SECOND), old.args, strict=False))}
            changed[index] = replace_at(term, mention.path, substitute(_meant(edit, mention), holes))
        return changed

    def term(self, changed: Changed, index: int = 0) -> Term:
        return changed.get(index, self.formulas[index].term)

    def edited(self, edits: tuple[Edit, ...]) -> Sequent:
        """The step as it would be read. A fact with no text that may come from an edited definition is left out."""
        changed, owed = self.changed(edits), self.step.obligation
        places = [place for edit in edits for place in self._places.get(edit.site.span, ())]
        used = (part_at(self.formulas[at].term, it.definition) for at, _, it in places if it.definition is not None)
        stale = {each for each in used if each.args}
        terms = [
            self.term(changed, index) if each.mentions or not index or stale.isdisjoint(subterms(each.term)) else None
            for index, each in enumerate(self.formulas)
        ]
        if owed is None:
            return replace(self.sequent, hypotheses=tuple(filter(None, terms[1:])), goal=self.term(changed))
        facts, rest = [], iter(terms)
        for fact in owed.facts:
            kept = tuple(filter(None, islice(rest, 1 + len(fact.guards))))
            facts.append(replace(fact, body=kept[0], guards=kept[1:]) if len(kept) > len(fact.guards) else Fact(TRUE))
        owed = owed.with_facts(facts)
        flat = posed(owed)[0]
        return existential(owed, flat) if owed.unknowns else flat.sequent

    def lowered(self, term: Term) -> Term | None:
        """A part of a formula in the terms of the step's sequent, or None if it names what that does not."""
        if self.step.obligation is None:
            return term
        done = self._lowerings
        if term not in done:
            args = [] if term.name else [self.lowered(arg) for arg in term.args]
            if term.name and term not in HOLES:
                done[term] = self._by_identity.get(identity(term))
            else:
                done[term] = rebuild(term, filter(None, args)) if all(args) else None
        return done[term]

    def raised(self, term: Term) -> Term:
        """A term of the step's sequent in the terms of its formulas: the inverse of `lowered`."""
        return substitute(term, self._raisings) if self._raisings else term

    @cached_property
    def _parts(self) -> Mapping[Term, Term]:
        return posed(self.step.obligation)[0].parts if self.step.obligation else {}

    @cached_property
    def _lowerings(self) -> dict[Term, Term | None]:
        return dict(self._parts)

    @cached_property
    def _by_identity(self) -> Mapping[object, Term]:
        return {identity(old): new for old, new in self._parts.items() if old.name}

    @cached_property
    def _raisings(self) -> Mapping[Term, Term]:
        return {new: old for old, new in self._parts.items() if old.name and new is not old}


def _meant(edit: Edit, mention: Mention) -> Term:
    """The edit's template where the same text stands for another term."""
    here, there = mention.names, edit.site.mention.names
    if not here or not there or here is there or edit.template.variables <= HOLES:
        return edit.template
    try:
        return substitute(edit.template, edit.site.meanings_with(here))
    except Captured:  # a number that is random at the other place cannot be put inside an expectation
        return edit.template
