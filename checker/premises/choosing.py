"""Samples discard most sets of facts, so that a proof is tried only from a few that look sufficient."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from checker.kernel.verdict import Evidence
from checker.premises.calculus import values_at_ends
from checker.premises.screening import Look, is_beyond_samples, look_at
from checker.proof.document import Step
from checker.proof.facts import Fact, bound_in
from checker.proof.flatten import atoms_of
from checker.proof.identity import identity
from checker.proof.premises import Offer, Suggested, facts_of
from checker.proof.relevance import about_bound_terms, definitions_in_sums, instances, names_in
from checker.proof.steps import with_facts
from checker.repair.likely import has_law
from checker.search.decide import decide
from checker.search.limits import countdown, is_accepted
from checker.search.outcome import Decided
from checker.search.theories import decide_structured
from checker.terms import BINDERS, ONE, RELATIONS, ZERO, Sequent, Term, conjuncts, is_structured, num, subterms
from checker.terms.analysis import has_analysis
from checker.terms.operators import ANALYSIS, OUTCOME_BINDERS, SET_BINDERS

Chosen = tuple[int, ...]  # positions among the offers
_PATIENCE = 3  # times the usual time, for a step that holds at every sample
_LITTLE_HOPE = 0.15
_MOST_FACTS = 10  # besides signs
_MOST_ALONE = 6
_HEAVY = BINDERS | OUTCOME_BINDERS | ANALYSIS
_NEAR = 1500  # characters
_LOOKS: Mapping[str, Look] = {"proved": "holds", "refuted": "fails", "undefined": "blind", "vacuous": "empty"}


def decided(sequent: Sequent, seconds: float, *, is_likely: bool = False) -> Decided | None:
    found = (
        decide_structured(sequent, seconds, is_likely=is_likely) if is_structured(sequent) else decide(sequent, seconds)
    )
    return found if isinstance(found, Decided) else None


class Chooser:
    """One step, and what it is offered, the likeliest first."""

    def __init__(self, step: Step, offers: Sequence[Offer], seconds: float, most: float) -> None:
        self.step, self.offers, self.seconds = step, offers, seconds
        self.left = countdown(most)
        self.posed: Callable[[Chosen], Step] = cache(lambda chosen: with_facts(step, self.facts(chosen)))
        self._look = cache(look_at)
        self._found: dict[Sequent, tuple[float, Decided | None]] = {}  # with the time that was allowed

    def facts(self, chosen: Iterable[int]) -> tuple[Fact, ...]:
        return facts_of(self.offers[at] for at in chosen)

    def sequent(self, chosen: Chosen) -> Sequent:
        sequent = self.posed(tuple(sorted(chosen))).sequent
        assert sequent
        return sequent

    def look(self, chosen: Chosen) -> Look:
        if not self.left():
            return "blind"
        _, found = self._found.get(self.sequent(chosen), (0.0, None))
        return "fails" if found and found.judgement.verdict == "refuted" else self._look(self.sequent(chosen))

    def closer_look(self, chosen: Chosen) -> Look:
        """Where samples cannot follow, the search is asked."""
        look, sequent = self.look(chosen), self.sequent(chosen)
        if look != "blind" or not is_beyond_samples(sequent):
            return look
        found = self._decided(chosen, min(self.left() / 2, self.seconds * self._hope(chosen)))
        return _LOOKS.get(found.judgement.verdict, "blind") if found else "blind"

    def is_sign(self, at: int) -> bool:
        """Whether it is about one symbol, or is granted unasked."""
        facts = self.facts([at])
        return (
            self._is_granted(at)
            or self._is_existence(at)
            or all(len(names_in(_unguarded(it))) == 1 and it.body.size < 16 and _is_bound(it.body) for it in facts)
        )

    @cached_property
    def relevant(self) -> Chosen:
        return self._relevant(self._applicable)

    @cached_property
    def _applicable(self) -> Chosen:
        return tuple(filter(self._applies, range(len(self.offers))))

    @cached_property
    def signs(self) -> Chosen:
        """Of the goal's own symbols. That a sum has a value hides the signs of its terms, which the text may give."""
        sums = [at for at in self.relevant if all(_is_value_of_sum(each.body) for each in self.facts([at]))]
        return self._admitted((), self._relevant(at for at in self.relevant if self.is_sign(at) and at not in sums))

    @cached_property
    def consistent(self) -> Chosen:
        """The relevant offers, without those that contradict likelier ones."""
        return self._consistent(self.relevant)

    @cached_property
    def light(self) -> Chosen:
        return self._consistent(self._light)

    def _consistent(self, offered: Chosen) -> Chosen:
        if self.look(offered) != "empty":
            return offered
        order = sorted(offered, key=self._is_granted)
        stated_signs = self._admitted((), tuple(at for at in order if self.is_sign(at) and not self._is_granted(at)))
        signs = self._admitted(stated_signs, tuple(filter(self._is_granted, order)))
        if self.look(kept := self._relevant(at for at in offered if at in signs or not self.is_sign(at))) != "empty":
            return kept
        left = countdown(self.seconds)  # looks at many facts are slow
        kept = self._admitted(stated_signs, tuple(at for at in order if at in kept and not self.is_sign(at)), left)
        granted = [at for at in self._relevant(sorted({*kept, *signs})) if at not in kept]
        granted.sort(key=lambda at: (at not in self.signs, not self._is_plain_sign(at)))
        return self._relevant(sorted(self._admitted(kept, tuple(granted), countdown(self.seconds / 2))))

    @cached_property
    def _light(self) -> Chosen:
        return self._relevant(filter(self._is_light, self.relevant))

    def _is_light(self, at: int) -> bool:
        """Whether it brings in no kind of operator, such as a sum or a mean, that the goal lacks."""
        assert self.step.obligation
        heavy = _HEAVY - {each.op for each in subterms(self.step.obligation.goal.body)}
        return not any(each.op in heavy for each in subterms(*(fact.body for fact in self.facts([at]))))

    def proof(self) -> tuple[Chosen, Evidence] | None:
        """From as few of the offers as can be found."""
        tried = set[Chosen]()
        for enough in (each for each in self._promising() if each not in tried):
            tried.add(enough)
            is_blind = self.look(enough) != "holds"
            is_hasty = is_blind and not is_beyond_samples(self.sequent(()))
            is_hasty &= not any(map(has_law, self.sequent(enough).hypotheses))
            order = sorted(enough, key=lambda at: not self.is_sign(at) or self._is_granted(at))
            fewest = () if is_blind else self._fewest((), tuple(order), is_new=True)
            # Samples seldom find an empty sum or a divisor that is 0, so the proof may need signs that they did not.
            unseen = (at for at in enough if self._is_plain_sign(at) or self._is_regularity(at) or self._is_size(at))
            plain = self._relevant(sorted({*fewest, *unseen}))
            mild = (at for at in enough if self.is_sign(at) and not self._is_bold(at))
            free = (*mild, *(at for at in enough if any(self._is_twin(at, each) for each in fewest)))
            signed = (*fewest, *self._relevant(sorted({*fewest, *free})))
            bold = (*signed, *filter(self.is_sign, self._relevant(sorted({*fewest, *filter(self.is_sign, enough)}))))
            attempts = [enough] if is_blind else [(*fewest, *plain), signed, bold, enough]
            distinct = list(dict.fromkeys(tuple(sorted(set(each))) for each in attempts))
            for chosen in distinct:
                start = self.left()
                patience = 1 if chosen is distinct[0] and set(signed) - set(chosen) else _PATIENCE
                seconds = self.seconds * (self._hope(chosen) * (1 if is_hasty else 2) if is_blind else patience)
                found = self._decided(chosen, min(start * (0.4 if is_blind and not is_hasty else 0.8), seconds))
                if evidence := self._evidence(found):
                    return self._trimmed(chosen, evidence, fewest, start - self.left())
                if found is None and not is_blind and patience > 1:
                    return None  # it is not false, only hard
                if found and found.judgement.verdict == "refuted" and all(map(self.is_sign, enough)):
                    break  # the samples missed that a fact is needed
        return None

    def _promising(self) -> Iterator[Chosen]:
        """Sets under which no sample fails: signs alone, signs and one fact, and then all."""
        if not self.step.surveyed:  # earlier steps can prove it outright, so they come before any premise
            derived = tuple(at for at in self.relevant if not isinstance(self.offers[at], Suggested))
            yield from (each for each in dict.fromkeys([derived[:1], derived]) if self.look(each) != "fails")
        if self.look(self.signs) == "holds":
            yield self.signs
        near = self._relevant(
            at for at in self._applicable if self.is_sign(at) or (self._is_near(at) and self._is_light(at))
        )
        if near != self._light and not all(map(self.is_sign, near)) and self.look(near) == "holds":
            yield from self._alone(near)
            yield near
        if self._light != self.relevant and (look := self.look(self._light)) in ("holds", "empty"):
            yield from self._alone(self._light)
            if self.look(self.light) == "holds":
                yield self.light
        if (look := self.look(self.relevant)) == "fails":
            # Among many terms a law may not get the instance that is needed.
            laws = [at for at in self._light if not self.is_sign(at) and any(it.bound for it in self.facts([at]))]
            alone = (tuple(sorted([*self.signs, at])) for at in laws[: _MOST_ALONE // 2])
            yield from (each for each in alone if self.look(each) == "holds")
            return
        yield from self._alone(self.relevant)
        if look == "blind" and self.look(self.signs) == "blind":
            yield tuple(filter(self._is_plain_sign, self.signs))
        if is_beyond_samples(self.sequent(())) and self.look(self.consistent) == "blind":
            stated = tuple(at for at in self.consistent if self._is_plain_sign(at) or not self._is_granted(at))
            yield stated
            yield tuple(at for at in self.consistent if at in stated or self._is_regularity(at))
        if self.left() and self.consistent != self.signs and self.look(self.consistent) in ("holds", "blind"):
            yield self.consistent

    def _alone(self, offered: Chosen) -> Iterator[Chosen]:
        """Signs and one fact. Those that bring in least come first."""
        assert self.step.obligation
        own, facts = _subjects(self.step.obligation.goal), [at for at in offered if not self.is_sign(at)]
        facts.sort(key=lambda at: any(_needs(each) - own for each in self.facts([at])))
        for at in facts[:_MOST_ALONE] if facts[1:] else ():
            chosen = self._relevant(sorted([*filter(self.is_sign, offered), at]))
            if at in chosen and self.left() and self.look(chosen) == "holds":
                yield chosen

    def _hope(self, chosen: Chosen) -> float:
        """The share of its time that a step deserves, where samples cannot tell.

        It has little chance if only one side has some function, and no fact speaks of that.
        """
        assert self.step.obligation
        goal, facts = self.step.obligation.goal.body, self.step.obligation.facts[1:]
        if goal.op not in RELATIONS or not self.step.surveyed:
            return 1.0
        left, right = ({atom.name for atom in atoms_of(side)} for side in goal.args)
        telling = (at for at in chosen if not self._is_granted(at) and not self._is_existence(at))
        unexplained = (left ^ right).difference(*map(names_in, (*facts, *self.facts(telling))))
        failures = sum(found is None for _, found in self._found.values())
        return (_LITTLE_HOPE if unexplained else 1.0) / (1 + failures)

    def _applies(self, at: int) -> bool:
        """A general law must have an instance that speaks of the goal's terms."""
        facts, owed = self.facts([at]), self.step.obligation
        assert owed
        if self.is_sign(at) or any(not each.bound or each.body.op == "==" for each in facts):
            return True
        goal = owed.goal.body
        valued = set(subterms(goal))
        equations = [each for each in self.facts(range(len(self.offers))) if each.body.op == "=="]
        defined = [each.body for each in equations if each.is_plain]
        given = [each for each in defined if each.args[0] in valued or atoms_of(each.args[0])][:_MOST_FACTS]
        stated = (at for at in range(len(self.offers)) if not self.is_sign(at))
        bounds = (each for each in self.facts(stated) if each.is_plain and each.body.op != "==")
        given += [each.body for each in bounds if names_in(each) <= names_in(owed.goal)][:_MOST_ALONE]
        given += definitions_in_sums(equations, goal)
        return bool(about_bound_terms(facts, goal) or instances(facts, goal, given, owed.opaques, valued))

    def _is_near(self, at: int) -> bool:
        """Whether it is an earlier step or is stated close by, so that its letters mean what the step's do."""
        offer, here = self.offers[at], self.step.location
        place = offer.premises[0].location if isinstance(offer, Suggested) else None
        return place is None or (place.file == here.file and abs(place.start - here.start) < _NEAR)

    def _is_granted(self, at: int) -> bool:
        offer = self.offers[at]
        return isinstance(offer, Suggested) and offer.premises[0].origin == "unstated"

    def _is_regularity(self, at: int) -> bool:
        """That an integral or the like has a value, which samples take for granted."""
        return self._is_granted(at) and has_analysis(*(each.body for each in self.facts([at])))

    def _is_plain_sign(self, at: int) -> bool:
        """Stated, or no more than that something is positive."""
        facts = self.facts([at])
        assert self.step.obligation
        parts = subterms(self.step.obligation.goal.body)
        is_lower = all(
            it.is_plain
            and it.body.op in (">", ">=")
            and (
                it.body.args[1] in (ZERO, ONE)
                or (it.body.args[1] is num(2) and _is_divisor(it.body.args[0] - ONE, parts))
            )
            for it in facts
        )
        return self._is_existence(at) or (self.is_sign(at) and (is_lower or not self._is_granted(at)))

    def _is_bold(self, at: int) -> bool:
        """Unstated, and more than that something is positive or has a value."""
        is_bound = all(_is_bound(each.body) for each in self.facts([at]))
        return self._is_granted(at) and is_bound and not self._is_plain_sign(at)

    def _is_twin(self, one: int, other: int) -> bool:
        """Whether they are laws of one property."""
        first, second = self.offers[one], self.offers[other]
        return (
            isinstance(first, Suggested) and isinstance(second, Suggested) and first.premises[0] == second.premises[0]
        )

    def _is_size(self, at: int) -> bool:
        """Whether it compares the limits of the goal's sums, of which samples try only a few."""
        assert self.step.obligation
        sums = (each for each in subterms(self.step.obligation.goal.body) if each.op in BINDERS)
        sizes = {name for each in sums for limit in each.args[2:] for name in limit.variables}
        facts = self.facts([at])
        return not self._is_granted(at) and all(
            it.is_plain and names_in(it) <= sizes and it.body.size < 8 for it in facts
        )

    def _is_existence(self, at: int) -> bool:
        """That a set is finite, not empty or within another, or that a supremum is finite. Samples miss these."""
        bodies = [each.body for each in self.facts([at])]
        is_valued = all(it.op == "finite" or (it.op == "==" and it.args[0] is it.args[1]) for it in bodies)
        return all(map(_is_subset, bodies)) or (is_valued and any(it.op in SET_BINDERS for it in subterms(*bodies)))

    def _decided(self, chosen: Chosen, seconds: float) -> Decided | None:
        sequent = self.sequent(chosen)
        spent, found = self._found.get(sequent, (0.0, None))
        if found is None and seconds > spent:
            self._found[sequent] = seconds, (found := decided(sequent, seconds, is_likely=self.look(chosen) == "holds"))
        return found

    def _evidence(self, found: Decided | None) -> Evidence | None:
        wanted = ("proved", "vacuous") if self.step.is_absurd else ("proved",)
        return found.evidence if found and found.judgement.verdict in wanted else None

    def _trimmed(self, chosen: Chosen, evidence: Evidence, needed: Chosen, took: float) -> tuple[Chosen, Evidence]:
        """Without those that the proof does not use, or that a quick proof can do without."""
        spare = [each for each in chosen[::-1] if each not in needed]
        for dropped in (spare, *([each] for each in (*spare, *needed[::-1]))):
            others = tuple(each for each in chosen if each not in dropped)
            if others == chosen or not self.left():
                continue
            if is_accepted(self.sequent(others), evidence):
                chosen = others
            elif took < self.seconds / 2 and self.look(others) != "fails":
                again = self._evidence(self._decided(others, min(self.left(), 4 * took + 0.1)))
                chosen, evidence = (others, again) if again else (chosen, evidence)
        return chosen, evidence

    def _admitted(self, kept: Chosen, candidates: Chosen, left: Callable[[], float] = lambda: 1.0) -> Chosen:
        if not left():
            return kept
        if self.step.is_absurd or not candidates or self.look((*kept, *candidates)) != "empty":
            return (*kept, *candidates)
        if len(candidates) == 1:
            return kept
        half = len(candidates) // 2
        return self._admitted(self._admitted(kept, candidates[:half], left), candidates[half:], left)

    def _fewest(self, kept: Chosen, candidates: Chosen, *, is_new: bool) -> Chosen:
        """Of the candidates, which suffice together with `kept`. This is Junker's QuickXplain."""
        if is_new and self.look(kept) == "holds":
            return ()
        if len(candidates) <= 1:
            return candidates
        likely, unlikely = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        second = self._fewest((*kept, *likely), unlikely, is_new=True)
        return *self._fewest((*kept, *second), likely, is_new=bool(second)), *second

    def _relevant(self, offered: Iterable[int]) -> Chosen:
        """A fact is of no use if it speaks of something that neither the goal nor another fact does."""
        assert self.step.obligation
        goal, chosen = self.step.obligation.goal, list(offered)
        known = frozenset().union(*map(_subjects, self.step.obligation.facts))
        known |= set(map(identity, values_at_ends(goal.body)))
        subjects = {at: frozenset().union(*map(_subjects, self.facts([at]))) for at in chosen}
        needs = {at: frozenset().union(*map(_needs, self.facts([at]))) for at in chosen}
        repeated = {name for name, count in Counter(atom.name for atom in atoms_of(goal.body)).items() if count > 1}
        for at in chosen:  # what a definition brings in may cancel between two of its uses
            defined = {it.body.args[0].name for it in self.facts([at]) if it.bound and it.body.op == "=="}
            needs[at] = frozenset(defined & repeated) or needs[at]
            bounded = {it.body.args[0] for it in self.facts([at]) if _bounds_its_name(it)}
            needs[at] = frozenset(bounded & goal.body.variables if goal.body.op != "==" else ()) or needs[at]
        facts, size = [at for at in chosen if not self.is_sign(at)], -1
        laws = {name for each in self.facts(facts) if each.bound for name in names_in(each)}
        values = (
            atom for each in self.facts(facts) if each.body.op == "==" or each.is_plain for atom in atoms_of(each.body)
        )
        known |= {identity(atom) for atom in values if atom.name in laws}  # a law links it to the goal's values
        while size != len(facts):
            size, counts = len(facts), Counter(each for at in facts for each in subjects[at])
            facts = [at for at in facts if all(each in known or counts[each] > 1 for each in needs[at])]
        reached, tied = set(_subjects(goal)), list[int]()
        own = frozenset(reached)
        for _ in range(3):
            new = [at for at in facts if at not in tied and needs[at] & reached]
            tied += sorted(new, key=lambda at: (len(needs[at] - reached), -len(needs[at] & own)))
            reached.update(*(subjects[at] for at in tied[:_MOST_FACTS]))
        signs = [
            at for at in filter(self.is_sign, chosen) if any(_needs(it) <= reached | known for it in self.facts([at]))
        ]
        return tuple(sorted([*tied[:_MOST_FACTS], *signs]))


def _unguarded(fact: Fact) -> Fact:
    """Without the set or the range that it holds on."""
    return Fact(fact.body, fact.bound)


def _is_divisor(term: Term, parts: Iterable[Term]) -> bool:
    return any(each.op == "/" and term in subterms(each.args[1]) for each in parts)


def _bounds_its_name(fact: Fact) -> bool:
    """As c = exp(u) does, whatever u is."""
    is_plain = fact.is_plain and fact.body.op == "==" and not atoms_of(fact.body)
    return is_plain and any(each.op in ("exp", "**", "Abs", "norm") for each in subterms(fact.body.args[1]))


def _is_value_of_sum(fact: Term) -> bool:
    return fact.op == "==" and fact.args[0] is fact.args[1] and fact.args[0].op == "Sum" and bool(fact.args[0].args[2:])


def _is_subset(fact: Term) -> bool:
    parts = fact.args[0].args if fact.op == "forall" and fact.args[0].op == "or" else ()
    return [each.op for each in parts] == ["not", "in"] and parts[0].args[0].op == "in"


def _is_bound(fact: Term) -> bool:
    """Whether it compares something with a number."""
    parts = conjuncts(fact)
    return all(it.op in RELATIONS - {"=="} and not all(names_in(Fact(side)) for side in it.args) for it in parts)


def _subjects(fact: Fact) -> frozenset[Hashable]:
    """Its variables and functions, and each value of one that it fixes."""
    return frozenset({*names_in(fact), *map(identity, atoms_of(fact.body))})


def _needs(fact: Fact) -> frozenset[Hashable]:
    """Those that something else must speak of too."""
    if fact.body.op == "==" and fact.body.args[0].op in ("rows", "cols"):  # the size may be new
        return frozenset(names_in(Fact(fact.body.args[0])))
    if _is_subset(fact.body):  # it brings in what is known on the larger set
        return frozenset(names_in(Fact(fact.body.args[0].args[0], fact.body.args[1:])))
    bound = {*fact.bound, *bound_in(fact.body)}
    sets = {each.args[0].name for each in subterms(fact.body) if each.op == "in"}
    fixed = [each for each in atoms_of(fact.body) if bound.isdisjoint(each.variables) and each.name not in sets]
    names = names_in(Fact(fact.body, fact.bound))
    names = names - sets or names  # the set that something is best in, or is bounded on, may be any
    if fact.bound and fact.body.op != "==":  # a law may bring in a slope or a gradient that nothing else mentions
        heads = [atom.name for atom in atoms_of(fact.body)]
        names -= set(heads) - set(heads[:1])
    return frozenset({*names, *map(identity, fixed)})
