"""A paper's step that the declared facts do not prove is tried again, with earlier steps and the text."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from checker.proof.document import Lemma, Step, Suggestions
from checker.proof.flatten import atoms_of
from checker.proof.premises import Derived, Offer, facts_of, premises_of
from checker.proof.relevance import names_in
from checker.proof.source import Source
from checker.results.repair import Around, Diagnosis
from checker.results.result import StepResult
from checker.run import jobs
from checker.run.deciding import Decision, result_of, stored_problem
from checker.run.history import FOLLOWED, key_of
from checker.run.jobs import Followed
from checker.run.store import Entry
from checker.run.workers import InternalError, Workers
from checker.terms import Existential, is_structured, oriented, subterms

_MOST_DERIVED = 12


@dataclass(frozen=True)
class Question:
    step: Step
    offers: tuple[Offer, ...]
    binding: tuple[int, ...]  # the offers that a counterexample must meet
    unread: tuple[str, ...]  # and what else it must, which cannot be read
    around: Around

    @property
    def key(self) -> str:
        return FOLLOWED + key_of(self.step)

    @cached_property
    def names(self) -> list[str]:
        """By which a stored certificate says which offers it uses."""
        return [" and ".join(map(str, facts_of([each]))) for each in self.offers]

    @cached_property
    def fingerprint(self) -> str:
        said, beside = self.around.surroundings, list(map(key_of, self.around.neighbours))
        hints = [*facts_of([*said.usual, *said.missing_signs]), *sorted(map(str, {*said.quoted, *said.strays}))]
        parts = (self.key, self.names, self.binding, beside, list(map(str, hints)), said.is_vague, said.is_off)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Pursuit:
    """What came of a question."""

    question: Question
    followed: Followed | None
    seconds: float = 0.0
    replayed: bool = False
    fault: str | None = None
    is_final: bool = True  # asking again would give the same
    slip: Diagnosis | None = None

    @property
    def entry(self) -> Entry | None:
        followed = self.followed
        if followed is None:
            return (
                {"tried": self.question.fingerprint}
                if self.is_final and self.question.step.surveyed and not self.slip
                else None
            )
        assert followed.step.sequent
        names = self.question.names
        facts = [names[at] for at in followed.chosen]
        return {"problem": stored_problem(followed.step.sequent), "facts": facts, "evidence": followed.finding.evidence}


def question_of(result: StepResult, lemma: Lemma, sources: Mapping[str, Source]) -> Question | None:
    step = result.step
    is_open = result.verdict in ("refuted", "undefined", "unsupported", "unknown")
    if not (is_open and step.obligation and step.obligation.is_printed) or isinstance(step.sequent, Existential):
        return None
    if step.objection:
        return None
    is_refuted = result.verdict in ("refuted", "undefined") and step.erratum is None
    suggested = lemma.text.suggest(step, is_refuted=is_refuted) if lemma.text else Suggestions()
    names = names_in(step.obligation.goal)
    related = [
        each
        for each in step.earlier[::-1]
        if names_in(each.fact) & names and each.premise.location not in suggested.announced
    ]
    derived = sorted(related, key=lambda each: -_likeness(each, step))[:_MOST_DERIVED]
    cited = {each.number for each in lemma.steps if each.cited is not None}
    must = [each for each in related if cited.intersection(each.steps)]
    binding: list[Offer] = [*must, *suggested.binding] if is_refuted else []
    stated = [each for each in suggested.offers if step.surveyed and each.premises[0].origin == "text"]
    first: list[Offer] = [*stated, *derived, *suggested.offers]
    if is_refuted and step.sequent and not is_structured(step.sequent):  # every symbol has its declared range
        first = [each for each in first if isinstance(each, Derived) or each.premises[0].origin != "unstated"]
    offers = tuple(dict.fromkeys([*first, *binding]))
    unread = suggested.unread if is_refuted else ()
    if is_refuted and not (offers or unread):
        return None
    links = (each for each in lemma.steps if each.chain == step.chain and each.obligation and each is not step)
    neighbours = tuple(each for each in links if set(each.spans.values()) & set(step.spans.values()))[:2]
    files = {span.file for each in (step, *neighbours) for span in (each.location, *each.spans.values())}
    around = Around(suggested.surroundings, neighbours, {file: sources[file] for file in files})
    return Question(step, offers, tuple(map(offers.index, binding)), unread, around)


def _likeness(derived: Derived, step: Step) -> int:
    """The size of the largest part that it shares with the goal."""
    assert step.obligation
    shared = set(subterms(derived.fact.body)).intersection(subterms(step.obligation.goal.body))
    return max((each.size for each in shared), default=0)


def pursue(
    workers: Workers, question: Question, stored: Entry | None, seconds: float, most: float, *, search: bool
) -> Pursuit:
    """Blocks, so it is for a task of `workers`."""
    step, offers = _portable(question.step, question.offers), question.offers
    try:
        if stored and (known := _stored_choice(question, stored)) is not None:
            arguments = (step, offers, known, stored["evidence"])
            answer = workers.call(jobs.replay_followed, *arguments, seconds=most, imports=jobs.FOR_REPLAY)
            if answer.items and _settles(question, answer.items[-1]):
                return Pursuit(question, answer.items[-1], answer.seconds, replayed=True)
        if not search or (stored and stored.get("tried") == question.fingerprint):
            return Pursuit(question, None, is_final=search)
        around = replace(question.around, neighbours=tuple(_portable(it, offers) for it in question.around.neighbours))
        asked = (step, offers, question.binding, around, seconds, most)
        found = workers.call(jobs.follow, *asked, seconds=most, imports=jobs.FOR_PREMISES)
        followed = next((each for each in found.items[::-1] if isinstance(each, Followed)), None)
        slip = next((each for each in found.items if isinstance(each, Diagnosis)), None)
        return Pursuit(question, followed, found.seconds, slip=slip)
    except InternalError as error:
        return Pursuit(question, None, fault=str(error), is_final=False)


def _stored_choice(question: Question, stored: Mapping[str, Any]) -> tuple[int, ...] | None:
    names, facts = question.names, stored.get("facts")
    is_offered = isinstance(facts, list) and "evidence" in stored and all(each in names for each in facts)
    return tuple(map(names.index, stored["facts"])) if is_offered else None


def _settles(question: Question, followed: Followed) -> bool:
    """A stored counterexample does only while the paper prints just what it printed then."""
    return followed.is_proof or (bool(question.binding) and followed.chosen == question.binding)


def _portable(step: Step, offers: Sequence[Offer]) -> Step:
    """Without the names of the rest of the paper, which would be sent to the worker with every step."""
    owed = step.obligation
    assert owed
    terms = [term for fact in (*owed.facts, *facts_of(offers)) for term in (fact.body, *fact.guards)]
    keys = {"log", *(key for part in subterms(*terms) if part.name for key in (part, part.name))}
    opaques = {atom.name: owed.opaques[atom.name] for atom in atoms_of(*terms, *owed.scope.owed)}
    spellings = {key: owed.spellings[key] for key in keys if key in owed.spellings}
    scope = replace(owed.scope, offered=())
    return replace(step, obligation=replace(owed, opaques=opaques, spellings=spellings, scope=scope))


def concluded(lemma: Lemma, results: Sequence[StepResult], pursuits: Mapping[str, Pursuit]) -> tuple[StepResult, ...]:
    """The results of one lemma. What a step takes from an earlier one counts as derived only if that one stands."""
    done: dict[int, StepResult] = {}
    for result in sorted(results, key=lambda each: each.step.number):
        pursuit = pursuits.get(result.step.id)
        done[result.step.number] = _after(result, pursuit, done) if pursuit else result
    ordered = [done[each.step.number] for each in results]
    for at, link in enumerate(ordered):
        pair = [each for each in ordered[at : at + 2] if each.step.chain == link.step.chain]
        is_open = all(each.verdict in ("unsupported", "unknown", "unread") and not each.suspect for each in pair)
        is_known = at > 0 and ordered[at - 1].suspect
        if is_open and not is_known and link.step.erratum is None and lemma.text:
            found = lemma.text.miscopied(link.step)
            ordered[at] = suspected(link, Diagnosis((), found[1:], found[0])) if found else link
    return tuple(ordered)


def _after(base: StepResult, pursuit: Pursuit, done: Mapping[int, StepResult]) -> StepResult:
    question, followed = pursuit.question, pursuit.followed
    base = replace(base, seconds=base.seconds + pursuit.seconds)
    if pursuit.fault is not None:
        return StepResult(base.step, "error", pursuit.fault)
    unmet = [*question.unread]
    if followed is None or followed.is_proof:
        unmet += (_text(question.offers[at]) for at in question.binding)
    if followed:
        used = [question.offers[at] for at in followed.chosen]
        step = replace(followed.step, obligation=base.step.obligation)
        found = result_of(step, Decision(followed.finding, base.seconds, pursuit.replayed))
        found = replace(found, strict=base.strict, before=None if followed.is_proof else base.before)
        earlier = [number for each in used if isinstance(each, Derived) for number in each.steps]
        premises = premises_of(used, lambda number: done[number].verdict in ("proved", "cited"))
        if followed.is_proof and not _is_unsound(step, used, [done[each] for each in earlier]):
            uses = tuple(done[each].step.id for each in dict.fromkeys(earlier))
            return replace(found, uses=uses).on(premises)
        base = base if followed.is_proof else found
    if unmet and base.verdict in ("refuted", "undefined"):
        reason = f"does not follow from the stated facts; the text also has {', '.join(dict.fromkeys(unmet))}"
        base = replace(base, verdict="unsupported", reason=f"{reason}, which `% stepcheck: given` would accept")
    is_known = any(base.step.id in it.mends for each in done.values() if each.suspect for it in each.repairs)
    if pursuit.slip and base.verdict in ("unsupported", "unknown") and not is_known:
        return suspected(base, pursuit.slip)
    return base


def suspected(result: StepResult, diagnosis: Diagnosis) -> StepResult:
    """Without the point at which the declared facts failed, as it need not meet what the text says."""
    reason = "does not follow from the text" if result.verdict == "unsupported" else result.reason
    return replace(result, suspect=True, diagnosis=diagnosis, point=None, sides=None, reason=reason)


def _is_unsound(step: Step, used: Sequence[Offer], earlier: Sequence[StepResult]) -> bool:
    """Whether it would rest on a step that is false or suspect, or on an unproved copy of itself."""
    assert step.obligation
    goal = oriented(step.obligation.goal.body)
    is_copy = any(isinstance(each, Derived) and oriented(each.fact.body) is goal for each in used)
    is_open = any(each.verdict not in ("proved", "cited", "conditional") for each in earlier)
    return (is_copy and is_open and (step.is_conclusion or not step.surveyed)) or any(
        each.suspect or each.verdict in ("refuted", "undefined") for each in earlier
    )


def _text(offer: Offer) -> str:
    return offer.premise.text if isinstance(offer, Derived) else offer.premises[0].text
