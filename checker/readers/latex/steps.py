"""Drafts to steps: the sequent, with plain names for its variables, and what a counterexample to it would mean."""

import keyword
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from checker.proof.document import Step
from checker.proof.source import Source, Span
from checker.readers.latex.drafts import Draft
from checker.readers.latex.formula.lowering import NATURAL_LOG, ODD_ROOT
from checker.readers.latex.formula.meaning import Meaning, Quantity, linked
from checker.readers.latex.formula.opaque import mentions, symbols_in
from checker.readers.latex.layout.items import Unread, spell, where_of
from checker.readers.latex.layout.places import exact_span, location_of, macros_in, spelling_of
from checker.readers.latex.results import integers_of
from checker.readers.latex.scope import Fact
from checker.readers.latex.structures import Reading, reading_of
from checker.terms import BINDERS, FUNCTIONS, Sequent, Term, make, subterms, variables_of
from checker.terms.operators import STRUCTURES

_MOST_MEMBERS = 40  # that are compared in pairs
_RESERVED = frozenset({*FUNCTIONS, *keyword.kwlist, "abs", "min", "max", "ceil", "ln", "arctan", "pi"})
_STRUCTURAL = frozenset({*BINDERS, *STRUCTURES, "E", "P", "independent", "surely", "int", "real", "vector"})


def step_of(draft: Draft, goal: Meaning | None, used: Sequence[Fact], sources: Mapping[str, Source]) -> Step:
    """A step with no id yet. `goal` is the draft's own, or a premise of a result that it uses."""
    cite, erratum = draft.mark("cite"), draft.mark("erratum")
    is_own = goal is draft.goal
    step = Step(
        id="",
        description="",
        location=location_of(draft.link.relation.where, sources),
        sequent=None,
        syntax="latex",
        chain=draft.chain if is_own else None,
        cited=(cite.text or "no source given") if cite and is_own else None,
        erratum=(erratum.text or "known to fail") if erratum and is_own else None,
        unread=None if cite else draft.unread,
        surveyed=not draft.is_held,
    )
    if goal is None:
        return step
    try:
        reading = reading_of(goal, [*draft.scope.facts, *used], draft.scope)
    except Unread as error:
        return replace(step, unread=str(error))
    goal, facts = reading.goal, reading.facts
    meanings = [goal, *(fact.meaning for fact in facts)]
    written = [quantity for meaning in meanings for quantity in meaning.quantities()]
    quantities = {quantity.key: quantity for quantity in reversed(written)}
    quantities = {quantity.key: quantities[quantity.key] for quantity in written}  # each as it first appears
    integers = integers_of(draft.scope) | {quantity.key for quantity in written if quantity.is_integer}
    names = _names(quantities.values(), _RESERVED | _STRUCTURAL if reading.is_unfolded else _RESERVED)
    certain = [fact for quantity in written for fact in quantity.facts]
    claim, *given = _renamed([goal.term, *certain, *(fact.meaning.term for fact in facts)], names, integers)
    hypotheses = tuple(dict.fromkeys(given))
    spellings = {key: each.spelling or spelling_of(each.items, sources) for key, each in quantities.items()}
    notation = {names[key]: spelling for key, spelling in spellings.items()}
    places = list(goal.places()) if is_own else []
    remarks = [part.remark for meaning in meanings for _, part in meaning.places() if part.remark]
    if NATURAL_LOG not in remarks and any(part.op == "log" for part in subterms(claim)):
        notation["log"] = "\\ln"
    in_text = [spellings[key] for key in quantities if key in draft.scope.integers_in_text - draft.scope.integers]
    notes = [*draft.notes, *(fact.note for fact in facts), *(f"read from the text: {s} is an integer" for s in in_text)]
    tied = linked([fact.meaning.term for fact in facts], goal.term)
    unsure = draft.in_doubt
    unnamed = [
        q
        for q in written
        if q.key in tied
        and (not (q.is_declared if reading.is_unfolded else _is_named(q, draft)) or unsure & _own_keys(q))
    ]
    unstated = [spelling_of(quantities[q.key].items, sources) for q in unnamed]
    unstated += [*draft.cautions, *reading.lost, *_doubts(draft, goal, remarks), *_index_doubts(reading, integers)]
    unstated += [*_root_doubts(goal, facts), *_same_members(quantities.values())]
    spans = {path: span for path, part in places if (span := _span(part, goal, draft, sources))}
    placed = ((part.where, spans[path]) for path, part in places if path in spans and path and part.where)
    return replace(
        step,
        sequent=Sequent(variables_of(*hypotheses, claim), hypotheses, claim),
        spans=spans,
        macros=macros_in(placed, sources),
        signs={path: span for path, part in places if (span := exact_span(part.sign, sources))},
        notation=notation,
        unstated=tuple(dict.fromkeys(unstated)),
        notes=tuple(dict.fromkeys(filter(None, [*notes, *remarks, *reading.notes]))),
    )


def _renamed(terms: Sequence[Term], names: Mapping[str, str], integers: Container[str]) -> list[Term]:
    """With plain names for keys. A real variable that a quantifier binds stays real."""
    parts = subterms(*terms)
    reals = {part.args[1] for part in parts if part.op == "forall"}
    done: dict[Term, Term] = {}
    for part in parts:
        op = "int" if part.op == "real" and part.name in integers and part not in reals else part.op
        args = [done[arg] for arg in part.args]
        done[part] = make(op, *args, name=names.get(part.name, part.name)) if part.name or args else part
    return [done[term] for term in terms]


def _span(part: Meaning, goal: Meaning, draft: Draft, sources: Mapping[str, Source]) -> Span | None:
    whole = where_of([*draft.link.left, *draft.link.right])
    return exact_span(whole if part is goal else part.where, sources)


def _is_named(quantity: Quantity, draft: Draft) -> bool:
    if quantity.symbol is None:
        return spell(quantity.items) in draft.scope.declared
    return quantity.key in draft.scope.declared


def _own_keys(quantity: Quantity) -> set[str]:
    symbols = [quantity.symbol] if quantity.symbol else symbols_in(quantity.items)
    return {name for symbol in symbols for name in symbol.names}


def _root_doubts(goal: Meaning, facts: Sequence[Fact]) -> Iterator[str]:
    """Many authors take a cube root of a negative number, which has no value here."""
    bounded = {each for fact in facts for each in fact.meaning.term.variables}
    for radicand in (part.parts[0].term for _, part in goal.places() if part.remark == ODD_ROOT):
        is_signed = not radicand.variables and any(part.op in ("-", "neg") for part in subterms(radicand))
        if is_signed or radicand.variables - bounded:
            yield "whether a negative number has a root"


def _same_members(quantities: Collection[Quantity]) -> Iterator[str]:
    """As variables, a_i and a_j differ even where i = j, and so do a_{n+1} and a_{1+n}."""
    keys = {each.key for each in quantities}
    members = [each.symbol for each in quantities if each.symbol and each.symbol.slots and not each.spelling]
    for one, other in combinations(members[:_MOST_MEMBERS], 2):
        if one.pattern == other.pattern and one.key != other.key:
            pairs = list(zip(one.slots, other.slots, strict=False))
            is_reordered = all(sorted(map(spell, zip(a))) == sorted(map(spell, zip(b))) for a, b in pairs)
            if is_reordered or any((mentions(a) ^ mentions(b)) & keys for a, b in pairs):
                yield f"whether {one.key} is {other.key}"


def _doubts(draft: Draft, goal: Meaning, remarks: list[str]) -> list[str]:
    """With no directive in force, a false statement about constants may be rounded, absurd on purpose or in base 2."""
    if draft.scope.is_held or goal.term.variables:
        return []
    doubts = ["the base of \\log"] * (NATURAL_LOG in remarks)
    numbers = [part.value for part in subterms(goal.term) if part.op == "num"]
    if goal.term.op == "==" and any(number.denominator > 1 for number in numbers):
        doubts.append("the rounding of its decimals")
    if all(side.op == "num" or (side.op == "neg" and side.args[0].op == "num") for side in goal.term.args):
        doubts.append("whether it is a contradiction, reached on purpose")
    return doubts


def _index_doubts(reading: Reading, integers: Container[str]) -> Iterator[str]:
    """Two slips that would give a counterexample which the author does not mean."""
    if not reading.is_unfolded:
        return
    facts = [fact.meaning.term for fact in reading.facts]
    bound = {part.args[1].name for part in subterms(reading.goal.term) if part.op in BINDERS}
    free = {each.name for each in reading.goal.term.variables}
    for name in sorted(bound & {each.name for fact in facts for each in fact.variables} - free):
        yield f"whether what is assumed of {name} holds for every {name}"
    for _, part in reading.goal.places():
        if part.quantity and "\\cdot" in part.quantity.spelling:
            for index in part.parts[: part.quantity.spelling.count("\\cdot")]:
                reals = sorted(v.name for v in index.term.variables if v.op == "real" and v.name not in integers)
                yield from (f"whether the index {name} is an integer" for name in reals)


def _names(quantities: Iterable[Quantity], reserved: Iterable[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken = set(reserved)
    for quantity in sorted(quantities, key=lambda each: (each.symbol is None, len(each.key) * bool(each.symbol))):
        name, number = quantity.name, 1
        while name in taken:
            number += 1
            name = f"{quantity.name}_v{number}"
        names[quantity.key] = name
        taken.add(name)
    return names
