"""Whether a step is read with its structures, or with them opaque, which is quicker and can be repaired."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.readers.latex.formula.meaning import Meaning, is_quantified, linked, names_in
from checker.readers.latex.layout.items import Unread, spell
from checker.readers.latex.scope import Fact, Scope
from checker.readers.latex.structures.arithmetic import condition, number
from checker.readers.latex.structures.setting import Findings, Setting
from checker.terms import IllSorted, Term, is_random, sort_of, subterms
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE
from checker.terms.structures import CALLS, SCALAR_OPS
from checker.terms.term import OUTCOME_BINDERS


@dataclass(frozen=True)
class Reading:
    goal: Meaning
    facts: list[Fact]  # those that bear on it
    is_unfolded: bool = False
    notes: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()  # why assumptions were left out, so that no counterexample is believed


def reading_of(goal: Meaning, facts: Sequence[Fact], scope: Scope) -> Reading:
    """Raises Unread if the goal has no term at all."""
    plain = Reading(goal, _bearing(goal, [fact for fact in facts if not is_quantified(fact.meaning)]))
    meanings = [goal, *(fact.meaning for fact in facts)]
    written = [each for meaning in meanings for each in meaning.quantities()]
    moved = {each.symbol.pattern for each in written if each.symbol and each.key != each.symbol.key}
    members = {each.key for each in written if each.symbol and each.symbol.pattern in moved}
    has_instances = len(members) > len(moved)  # c_n with 1 for n, and c_1
    if not (
        any(each.symbol is None for each in written)
        or has_instances
        or scope.vectors
        or any(map(is_quantified, meanings))
    ):
        return plain
    try:
        full = _unfolded(goal, facts, scope)
    except (Unread, IllSorted) as error:
        if is_quantified(goal):
            raise Unread(str(error)) from None
        return replace(plain, lost=(f"its structure ({error})",))
    terms = [full.goal.term, *(fact.meaning.term for fact in full.facts)]
    is_declared = all(each.is_declared for each in full.goal.quantities())
    has_quantifier = any(map(is_quantified, (goal, *(fact.meaning for fact in full.facts))))
    is_worthwhile = is_declared or has_instances or has_quantifier or _interact(terms)
    if full.is_unfolded and is_worthwhile and any(map(_structures, terms)):
        return full
    return replace(plain, notes=full.notes, lost=full.lost)


def _unfolded(goal: Meaning, facts: Sequence[Fact], scope: Scope) -> Reading:
    first = Setting(scope, Findings(), Findings(), number, condition)
    trial = _checked(goal, first)
    if not (
        scope.is_held or first.found.norms or _structures(trial.term) or any(is_quantified(f.meaning) for f in facts)
    ):
        return Reading(trial, [])  # most steps of a survey
    known = replace(first.found, outside=set(first.found.outside))  # the facts may add only sequences and norms
    _facts(facts, first)
    second = Setting(scope, known, Findings(), number, condition)
    claim = _checked(goal, second)
    reasons = {} if not scope.is_held else dict(second.found.reasons)
    opaque = [spell(each.items) for each in claim.quantities() if each.symbol is None]
    notes = (f"{each} is opaque: {reasons[each]}" for each in opaque if each in reasons)
    given, lost = _facts(facts, second)
    _refuse_fixed_names(given)
    given = _bearing(claim, given)
    if any(part.op in OUTCOME_BINDERS for part in subterms(claim.term, *(fact.meaning.term for fact in given))):
        # What the text says of a random variable may hold only on an event.
        lost += ["which outcomes the text speaks of" for fact in given if _is_hearsay(fact)]
        given = [fact for fact in given if not _is_hearsay(fact)]
    return Reading(claim, given, True, tuple(notes), tuple(lost))


def _refuse_fixed_names(facts: Sequence[Fact]) -> None:
    """`assume S = X + Y` names a random variable. If S were a constant, it would say that X + Y never varies."""
    for _, part in (place for fact in facts if not fact.note for place in fact.meaning.places()):
        for name, value in (part.parts, part.parts[::-1]) if part.term.op == "==" and len(part.parts) == 2 else ():
            if name.quantity and name.quantity.symbol and is_random(value.term) and not is_random(name.term):
                key = spell(name.quantity.items)
                raise Unread(
                    f"{key} is a constant, yet is assumed equal to what is random; write `let` or `random {key}`"
                )


def _is_hearsay(fact: Fact) -> bool:
    return fact.note.startswith("read from") and is_random(fact.meaning.term)


def _checked(meaning: Meaning, setting: Setting) -> Meaning:
    made = condition(meaning, setting)
    if made.term.depth >= MAX_DEPTH or made.term.size > MAX_SIZE:
        raise Unread("it is too large")
    sort_of(made.term)
    return made


def _facts(facts: Sequence[Fact], setting: Setting) -> tuple[list[Fact], list[str]]:
    kept, lost = [], []
    for fact in facts:
        try:
            kept.append(replace(fact, meaning=_checked(fact.meaning, setting)))
        except (Unread, IllSorted) as error:
            lost.append(f"an assumption that was left out ({error})")
    return kept, lost


def _bearing(goal: Meaning, facts: Sequence[Fact]) -> list[Fact]:
    """Whatever is tied to the goal, and all the arithmetic that directives assume."""
    names = linked([fact.meaning.term for fact in facts], goal.term)
    return [f for f in facts if names_in(f.meaning.term) & names or not (f.note or _structures(f.meaning.term))]


def _structures(term: Term) -> set[Term]:
    """The largest parts that arithmetic cannot look into."""
    return {term} if term.op not in SCALAR_OPS else {part for arg in term.args for part in _structures(arg)}


def _interact(terms: Sequence[Term]) -> bool:
    """Whether some structure of the goal neither stands on both sides, nor is alone in using its symbols."""
    goal = terms[0]
    sides = [_structures(side) for side in goal.args]
    everything = {atom for term in terms for atom in _structures(term)}
    for atom in sides[0] ^ sides[1] if len(sides) == 2 else everything:
        own = {part.name for part in subterms(atom) if part.op in (*CALLS, "vector")}
        if not own or any(own & names_in(other) for other in everything - {atom}):
            return True
    return False
