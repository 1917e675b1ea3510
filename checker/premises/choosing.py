"""Samples discard most sets of facts, so that a proof is tried only from a few that look sufficient."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from checker.kernel.verdict import Evidence
from checker.premises.screening import Look, is_beyond_samples, look_at
from checker.proof.document import Step
from checker.proof.facts import Fact, bound_in
from checker.proof.flatten import atoms_of
from checker.proof.identity import identity
from checker.proof.premises import Offer, Suggested, facts_of
from checker.proof.relevance import about_bound_terms, instances, names_in
from checker.proof.steps import with_facts
from checker.repair.likely import has_law
from checker.search.decide import decide
from checker.search.limits import countdown, is_accepted
from checker.search.outcome import Decided
from checker.search.theories import decide_structured
from checker.terms import ONE, RELATIONS, ZERO, Sequent, Term, conjuncts, is_structured, subterms
from checker.terms.analysis import has_analysis
from checker.terms.operators import SET_BINDERS

Chosen = tuple[int, ...]  # positions among the offers
_PATIENCE = 3  # times the usual time, for a step that holds at every sample
_MOST_FACTS = 10  # besides signs
_MOST_ALONE = 6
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
        return self._look(self.sequent(chosen)) if self.left() else "blind"

    def closer_look(self, chosen: Chosen) -> Look:
        """Where samples cannot follow, the search is asked."""
        look, sequent = self.look(chosen), self.sequent(chosen)
        if look != "blind" or not is_beyond_samples(sequent):
            return look
        found = self._decided(chosen, min(self.left() / 2, self.seconds))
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
        return self._relevant(filter(self._applies, range(len(self.offers))))

    @cached_property
    def signs(self) -> Chosen:
        """Of the goal's own symbols. That a sum has a value hides the signs of its terms, which the text may give."""
        sums = [at for at in self.relevant if all(_is_value_of_sum(each.body) for each in self.facts([at]))]
        return self._admitted((), self._relevant(at for at in self.relevant if self.is_sign(at) and at not in sums))

    @cached_property
    def consistent(self) -> Chosen:
        """The offers that bear on the goal, without those that contradict likelier ones."""
        stated = tuple(at for at in self.relevant if not self._is_granted(at))
        if self.look(self.relevant) != "empty":
            return self.relevant
        kept = self._admitted((), tuple(sorted(stated, key=lambda at: not self.is_sign(at))))
        return self._relevant(sorted(self._admitted(kept, tuple(at for at in self.relevant if at not in stated))))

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
            unseen = (at for at in enough if self._is_plain_sign(at) or self._is_regularity(at))
            plain = self._relevant(sorted({*fewest, *unseen}))
            attempts = [enough] if is_blind else [(*fewest, *plain), (*fewest, *filter(self.is_sign, enough)), enough]
            for chosen in dict.fromkeys(tuple(sorted(set(each))) for each in attempts):
                start = self.left()
                share = 0.4 if is_blind and not is_hasty else 0.8
                found = self._decided(chosen, min(start * share, self.seconds * (1 if is_hasty else _PATIENCE)))
                if evidence := self._evidence(found):
                    return self._trimmed(chosen, evidence, fewest, start - self.left())
                if found is None and not is_blind:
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
        if (look := self.look(self.relevant)) == "fails":
            return
        facts = [at for at in self.relevant if not self.is_sign(at)]
        for at in facts[:_MOST_ALONE] if facts[1:] else ():
            chosen = self._relevant(sorted([*filter(self.is_sign, self.relevant), at]))
            if at in chosen and self.left() and self.look(chosen) == "holds":
                yield chosen
        if look == "blind" and self.look(self.signs) == "blind":
            yield tuple(filter(self._is_plain_sign, self.signs))
        if is_beyond_samples(self.sequent(())) and self.look(self.consistent) == "blind":
            stated = tuple(at for at in self.consistent if self._is_plain_sign(at) or not self._is_granted(at))
            yield stated
            yield tuple(at for at in self.consistent if at in stated or self._is_regularity(at))
        if self.left() and self.consistent != self.signs and self.look(self.consistent) in ("holds", "blind"):
            yield self.consistent

    def _applies(self, at: int) -> bool:
        """A general law must have an instance that speaks of the goal's terms."""
        facts, owed = self.facts([at]), self.step.obligation
        assert owed
        if self.is_sign(at) or any(not each.bound or each.body.op == "==" for each in facts):
            return True
        goal = owed.goal.body
        valued = set(subterms(goal))
        defined = [it.body for it in self.facts(range(len(self.offers))) if it.is_plain and it.body.op == "=="]
        given = [each for each in defined if each.args[0] in valued or atoms_of(each.args[0])][:_MOST_FACTS]
        return bool(about_bound_terms(facts, goal) or instances(facts, goal, given, owed.opaques, valued))

    def _is_granted(self, at: int) -> bool:
        offer = self.offers[at]
        return isinstance(offer, Suggested) and offer.premises[0].origin == "unstated"

    def _is_regularity(self, at: int) -> bool:
        """That an integral or the like has a value, which samples take for granted."""
        return self._is_granted(at) and has_analysis(*(each.body for each in self.facts([at])))

    def _is_plain_sign(self, at: int) -> bool:
        """Stated, or no more than that something is positive."""
        facts = self.facts([at])
        is_lower = all(it.is_plain and it.body.op in (">", ">=") and it.body.args[1] in (ZERO, ONE) for it in facts)
        return self._is_existence(at) or (self.is_sign(at) and (is_lower or not self._is_granted(at)))

    def _is_existence(self, at: int) -> bool:
        """That a set is finite or not empty, or that a supremum is finite. No finite model shows the need of these."""
        bodies = [each.body for each in self.facts([at])]
        is_valued = all(it.op == "finite" or (it.op == "==" and it.args[0] is it.args[1]) for it in bodies)
        return is_valued and any(each.op in SET_BINDERS for each in subterms(*bodies))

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
        for dropped in (spare, *([each] for each in spare)) if spare else ():
            others = tuple(each for each in chosen if each not in dropped)
            if others == chosen or not self.left():
                continue
            if is_accepted(self.sequent(others), evidence):
                chosen = others
            elif took < self.seconds / 4 and self.look(others) != "fails":
                again = self._evidence(self._decided(others, min(self.left(), 2 * took + 0.05)))
                chosen, evidence = (others, again) if again else (chosen, evidence)
        return chosen, evidence

    def _admitted(self, kept: Chosen, candidates: Chosen) -> Chosen:
        if self.step.is_absurd or not candidates or self.look((*kept, *candidates)) != "empty":
            return (*kept, *candidates)
        if len(candidates) == 1:
            return kept
        half = len(candidates) // 2
        return self._admitted(self._admitted(kept, candidates[:half]), candidates[half:])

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
        subjects = {at: frozenset().union(*map(_subjects, self.facts([at]))) for at in chosen}
        needs = {at: frozenset().union(*map(_needs, self.facts([at]))) for at in chosen}
        facts, size = [at for at in chosen if not self.is_sign(at)], -1
        laws = {name for each in self.facts(facts) if each.bound for name in names_in(each)}
        values = (atom for each in self.facts(facts) if each.body.op == "==" for atom in atoms_of(each.body))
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
        signs = [at for at in chosen if self.is_sign(at) and needs[at] <= reached | known]
        return tuple(sorted([*tied[:_MOST_FACTS], *signs]))


def _unguarded(fact: Fact) -> Fact:
    """Without the set or the range that it holds on."""
    return Fact(fact.body, fact.bound)


def _is_value_of_sum(fact: Term) -> bool:
    return fact.op == "==" and fact.args[0] is fact.args[1] and fact.args[0].op == "Sum" and bool(fact.args[0].args[2:])


def _is_bound(fact: Term) -> bool:
    """Whether it compares something with a number."""
    parts = conjuncts(fact)
    return all(it.op in RELATIONS - {"=="} and not all(names_in(Fact(side)) for side in it.args) for it in parts)


def _subjects(fact: Fact) -> frozenset[Hashable]:
    """Its variables and functions, and each value of one that it fixes."""
    return frozenset({*names_in(fact), *map(identity, atoms_of(fact.body))})


def _needs(fact: Fact) -> frozenset[Hashable]:
    """Those that something else must speak of too."""
    bound = {*fact.bound, *bound_in(fact.body)}
    sets = {each.args[0].name for each in subterms(fact.body) if each.op == "in"}
    fixed = [each for each in atoms_of(fact.body) if bound.isdisjoint(each.variables) and each.name not in sets]
    names = names_in(Fact(fact.body, fact.bound))
    names = names - sets or names  # the set that something is best in, or is bounded on, may be any
    if fact.bound and fact.body.op != "==":  # a law may bring in a slope or a gradient that nothing else mentions
        heads = [atom.name for atom in atoms_of(fact.body)]
        names -= set(heads) - set(heads[:1])
    return frozenset({*names, *map(identity, fixed)})
