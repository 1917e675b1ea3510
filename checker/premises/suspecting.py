"""Whether a step that does not follow looks like a slip. A false alarm costs more than a miss."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from checker.premises.choosing import Chooser, Chosen, decided
from checker.premises.screening import is_beyond_samples, look_at, share_failing, with_short_ranges
from checker.proof.document import Step, Surroundings
from checker.proof.flatten import atoms_of
from checker.proof.identity import identity
from checker.proof.premises import Suggested, facts_of
from checker.proof.relevance import names_in
from checker.proof.steps import with_facts
from checker.repair.candidates.proposer import Candidate, likely_edits
from checker.repair.edits.editor import Editor
from checker.repair.edits.sites import HOLES, OLD
from checker.results.repair import Around, Case, Diagnosis, Neighbour, Repair
from checker.terms import BINDERS, RELATIONS, E, Sequent, Term, make, rebuild, subterms, variables_of

_MOST_COST = 4.2  # of the slip that an edit undoes
_MOST_TRIED = 3
_EVERYWHERE = 0.9  # of ordinary points
_AGREE = "the lines before and after agree with each other, and not with this one"
_QUOTED = "one edit makes it follow, and makes it say what the statement says"
_MISQUOTED = "the inequality that it names gives less, and one small edit makes it follow tightly"
_STRAY = "one edit makes it follow, and removes a symbol that occurs nowhere else"
_EQUATION = "the equation is false, and one small edit makes it follow"
_TIGHT = "it fails under all that the text gives, and one small edit makes it follow tightly"


def slip_in(chooser: Chooser, around: Around) -> Diagnosis | None:
    """The evidence and the proved edit, if there is any."""
    said = around.surroundings
    if said.is_off or chooser.step.is_absurd or not chooser.step.spans or not chooser.left():
        return None
    chosen = _sampled(chooser)
    step = chooser.posed(chosen)
    if chooser.look(chosen) == "holds" or not chooser.left():
        return None
    if is_beyond_samples(chooser.sequent(chosen)) and chooser.closer_look(chosen) != "fails":
        return None
    if lacking := _lacking_sign(chooser, chosen, said.missing_signs):
        return lacking
    signs = chooser.signs
    neighbours = cache(lambda: tuple(filter(None, (_neighbour(each, chooser) for each in around.neighbours))))
    is_near_quote = _is_near_quote(chooser, said)
    for facts in dict.fromkeys([signs, chosen]):
        if not (_is_closed(chooser, facts, by_ranges=True) or (is_near_quote and facts == signs)):
            continue
        case = Case(_plain(chooser.posed(facts)), around.sources, neighbours())
        edits = likely_edits(case, min(chooser.left(), 2 * chooser.seconds), _MOST_COST)
        small = [each for each in edits if each[0].change and each[0].change.cost <= _MOST_COST][: 4 * _MOST_TRIED]
        for edit, sequent, evidence in islice(_with_evidence(small, chooser, facts, case, said), _MOST_TRIED):
            # An inequality that stands alone mostly applies some result, of which another version may be on offer.
            is_alone = not (around.neighbours or step.is_conclusion or all(map(chooser.is_sign, facts)))
            is_weak = evidence not in (_QUOTED, _AGREE) and not _is_closed(chooser, facts)
            if not (is_weak or (is_alone and evidence == _TIGHT)) and _is_proved(sequent, chooser):
                mends = edit.appraisal.mends if edit.appraisal and evidence == _AGREE else ()
                return Diagnosis(
                    (Repair(edit.kind, edit.span, edit.new, sequent, edit.advice, mends=mends),), (evidence,)
                )
    return None


def _is_near_quote(chooser: Chooser, said: Surroundings) -> bool:
    """Whether its right side has just the symbols of something that the statement prints, and is not that."""
    assert chooser.step.obligation
    side = chooser.step.obligation.goal.body.args[-1]
    alike = [each for each in said.quoted if each.args and _symbols(each) == _symbols(side)]
    return bool(alike) and identity(side) not in map(identity, alike)


def _sampled(chooser: Chooser) -> Chosen:
    """All that the text gives, unless facts of another kind than the step keep samples from following it."""
    is_hidden = chooser.look(chooser.consistent) == "blind" and chooser.look(chooser.light) == "fails"
    return chooser.light if is_hidden else chooser.consistent


def _is_proved(sequent: Sequent, chooser: Chooser, patience: float = 2) -> bool:
    sequent = replace(sequent, variables=variables_of(*sequent.variables, sequent.goal))
    found = (
        decided(sequent, min(chooser.left(), patience * chooser.seconds), is_likely=True) if chooser.left() else None
    )
    return found is not None and found.judgement.verdict == "proved"


def _neighbour(step: Step, chooser: Chooser) -> Neighbour | None:
    """None if it fails for want of facts, as it then says nothing of an edit."""
    other = Chooser(step, chooser.offers, chooser.seconds / 2, chooser.left() / 3)
    chosen = other.signs if other.look(other.signs) == "holds" else _sampled(other)
    look = other.closer_look(chosen)
    is_telling = look == "holds" or (look == "fails" and _is_closed(other, chosen))
    return Neighbour(_plain(other.posed(chosen)), look == "fails") if is_telling else None


def _mends(edit: Candidate, case: Case, chooser: Chooser) -> bool:
    """Whether a neighbour that fails holds after the same edit: at its samples if it has some, or else by proof."""
    assert edit.appraisal and edit.change
    mended = (each.step for each in case.neighbours if each.step.id in edit.appraisal.mends)
    for sequent in (Editor(each).edited(edit.change.edits) for each in mended):
        look = look_at(replace(sequent, variables=variables_of(*sequent.variables, sequent.goal)))
        if look == "holds" or (look != "fails" and _is_proved(sequent, chooser, patience=0.7)):
            return True
    return False


def _plain(step: Step) -> Step:
    """Without an equation that the others imply, as samples could hardly meet them all."""
    assert step.sequent
    sequent = with_short_ranges(step.sequent)
    equations = [each for each in sequent.hypotheses if each.op == "=="]
    for each in equations[:0:-1]:
        rest = replace(sequent, hypotheses=tuple(it for it in sequent.hypotheses if it is not each))
        sequent = rest if look_at(replace(rest, goal=each)) == "holds" else sequent
    return replace(step, obligation=None, sequent=sequent)


def _lacking_sign(chooser: Chooser, chosen: Chosen, signs: Sequence[Suggested]) -> Diagnosis | None:
    for sign in signs if chooser.look(chosen) == "fails" else ():
        sequent = with_facts(chooser.step, (*chooser.facts(chosen), *sign.facts)).sequent
        found = decided(sequent, chooser.seconds) if sequent and look_at(sequent) == "holds" else None
        if sequent and found and found.judgement.verdict == "proved":
            text = sign.premises[0].text
            repair = Repair("assumption", None, text, sequent, f"assume {text}", sign.facts[0].body)
            return Diagnosis((repair,), (f"it needs {text}, but the text allows any real number",))
    return None


def _relation(goal: Term) -> Term:
    return goal.args[0] if goal.op == "asymptotically" else goal


def _is_closed(chooser: Chooser, chosen: Chosen, *, by_ranges: bool = False) -> bool:
    """One slip can bring in, lose or rename at most one symbol of which nothing is known."""
    assert chooser.step.obligation
    goal = _relation(chooser.step.obligation.goal.body)
    if goal.op not in RELATIONS or goal.op == "!=":
        return False
    left, right = map(_unknowns, goal.args)
    telling = (at for at in chosen if not chooser.is_sign(at) or (by_ranges and not _is_positivity(chooser.offers[at])))
    facts = (*chooser.facts(telling), *chooser.step.obligation.facts[1:])
    explained = [_unknowns(each.body) if each.is_plain else names_in(each) for each in facts]
    summed = {each[0] for each in left | right if isinstance(each, tuple) and each[1] is None}
    unexplained = (left ^ right).difference(*explained)
    unexplained -= {each for each in unexplained if isinstance(each, tuple) and each[0] in summed and each[1]}
    general = frozenset().union(*(names_in(each) for each in facts if not each.is_plain))
    unexplained -= {each for each in unexplained if isinstance(each, tuple) and each[0] in general}
    unexplained -= {it for each in atoms_of(goal) if each.name in general for it in each.variables}
    is_renamed = goal.op == "==" and len(left & right) > 0 and len(unexplained & left) == len(unexplained & right) == 1
    return len(unexplained) <= 1 or is_renamed


def _unknowns(term: Term) -> frozenset[Hashable]:
    """Its variables, and the values of its functions. What stands only in their arguments is not counted."""
    if term.name and term.args:
        return frozenset({(term.name, identity(term))})
    if term.op in BINDERS:
        inside = (each for each in _unknowns(term.args[0]) if each is not term.args[1])
        own = frozenset((each[0], None) if isinstance(each, tuple) else each for each in inside)
        return own.union(*map(_unknowns, term.args[2:]))
    return frozenset({term} if term.name else ()).union(*map(_unknowns, term.args))


def _with_evidence(
    edits: Sequence[tuple[Candidate, Sequent]], chooser: Chooser, facts: Chosen, case: Case, said: Surroundings
) -> Iterator[tuple[Candidate, Sequent, str]]:
    old, lowered = _relation(chooser.sequent(facts).goal), Editor(chooser.posed(facts)).lowered
    quoted = {identity(_with_exp(each)) for each in map(lowered, said.quoted) if each}
    strays = _symbols(*filter(None, map(lowered, said.strays)))
    for edit, sequent in edits:
        assert edit.appraisal
        features, new = edit.appraisal.features, _relation(sequent.goal)
        if new.op != old.op or features["same sides"] or features.get("trivial") or features["redefines"]:
            continue
        lost = _symbols(old) - _symbols(new)
        is_number = edit.tuning is not None or edit.kind in ("exponent", "constant", "sign")
        is_letter = edit.kind == "factor" and old.op == "==" and _has_only_letters(edit, chooser.posed(facts))
        is_small = not lost and (is_number or is_letter) and (not features["removes"] or edit.kind == "exponent")
        is_tight = old.op == "==" or features.get("never tight", 1) < 0.1 or features.get("exact", 0) > 0
        changed = {identity(_with_exp(side)) for side in new.args if side not in old.args}
        if not features["breaks"] and (old.op == "==" or (is_tight and not lost)) and _mends(edit, case, chooser):
            yield edit, sequent, _AGREE
        elif lost and lost <= strays and is_tight and not features["removes"] and old.op == "==":
            yield edit, sequent, _STRAY
        elif is_small and is_tight and changed & quoted:
            yield edit, sequent, _QUOTED
        elif is_small and is_tight and said.names_theorem and not all(map(chooser.is_sign, facts)):
            yield edit, sequent, _MISQUOTED
        elif is_small and old.op == "==":
            yield edit, sequent, _EQUATION
        elif edit.kind == "sign" and not features.get("identity") and not _is_plain_swap(edit, chooser, facts):
            continue  # a sign can make almost any inequality true
        elif edit.change and edit.change.edits[0].template in (OLD + 1, OLD - 1):
            continue  # and so can a term more
        elif is_small and is_tight and not said.is_vague and _is_beyond_saving(chooser, sequent, said):
            yield edit, sequent, _TIGHT


def _with_exp(term: Term) -> Term:
    """In place of each power of e."""
    parts = [_with_exp(each) for each in term.args]
    return make("exp", parts[1]) if term.op == "**" and parts[0] is E else rebuild(term, parts) if parts else term


def _is_plain_swap(edit: Candidate, chooser: Chooser, facts: Chosen) -> bool:
    """Of + and -, in a step that fails nearly everywhere and then needs no more than signs."""
    is_swap = edit.change is not None and edit.change.edits[0].template.op in ("+", "-")
    return is_swap and all(map(chooser.is_sign, facts)) and share_failing(chooser.sequent(facts)) >= _EVERYWHERE


def _has_only_letters(edit: Candidate, step: Step) -> bool:
    """Whether it puts in a plain symbol. The value of a function may be 0 or 1 for some reason that is not seen."""
    assert edit.change
    names = {it for each in edit.change.edits for it in subterms(each.template) if it.name and it not in HOLES}
    is_plain = (not it.args and not set("([|") & set(step.notation.get(it.name, "")) for it in names)
    return len(edit.change.edits) == 1 and all(is_plain)


def _symbols(*terms: Term) -> set[Term | str]:
    return {each.name if each.args else each for each in subterms(*terms) if each.name}


def _is_beyond_saving(chooser: Chooser, mended: Sequent, said: Surroundings) -> bool:
    """Whether an inequality fails at the usual sizes: everywhere, or just where the text's own facts bind."""
    usual = with_facts(chooser.step, (*chooser.facts(_sampled(chooser)), *facts_of(said.usual))).sequent
    assert usual
    if (look := look_at(usual)) == "holds":  # samples may be too thin to tell
        found = decided(usual, min(chooser.left(), chooser.seconds / 2))
        look = "fails" if found and found.judgement.verdict == "refuted" else look
    if look not in ("fails", "blind"):
        return False
    if share_failing(usual) >= _EVERYWHERE:
        return True
    offers = [(at, chooser.offers[at]) for at in _sampled(chooser)]
    granted = chooser.sequent(tuple(at for at, it in offers if chooser.is_sign(at) and _is_positivity(it)))
    plain = tuple(each for each in mended.hypotheses if each in granted.hypotheses)
    return look_at(Sequent(mended.variables, plain, mended.goal)) == "fails"


def _is_positivity(offer: object) -> bool:
    if not isinstance(offer, Suggested):
        return False
    numbers = {it.value for fact in offer.facts for it in subterms(fact.body) if it.op == "num"}
    return offer.premises[0].origin != "text" or numbers <= {0}
