"""Drafts to steps: the sequent, with plain names for its variables, and what a counterexample to it would mean."""

import keyword
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from checker.model.document import Step
from checker.model.source import Source, Span
from checker.readers.latex.drafts import Draft
from checker.readers.latex.items import spell, where_of
from checker.readers.latex.lowering import NATURAL_LOG
from checker.readers.latex.meaning import Meaning, Quantity
from checker.readers.latex.places import exact_span, location_of, spelling_of
from checker.readers.latex.results import integers_of
from checker.readers.latex.scope import Fact
from checker.terms import FUNCTIONS, Sequent, Term, substitute, subterms, variable, variables_of

_RESERVED = frozenset({*FUNCTIONS, *keyword.kwlist, "abs", "min", "max", "ceil", "ln", "arctan", "pi"})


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
    facts = _relevant([*draft.scope.facts, *used], goal.term)
    meanings = [goal, *(fact.meaning for fact in facts)]
    quantities: dict[str, Quantity] = {}
    for meaning in meanings:
        for quantity in meaning.quantities():
            quantities.setdefault(quantity.key, quantity)
    integers = integers_of(draft.scope)
    names = _names(quantities.values())
    renaming = {variable(key): variable(name, integer=key in integers) for key, name in names.items()}
    certain = [fact for quantity in quantities.values() for fact in quantity.facts]
    hypotheses = tuple(
        dict.fromkeys(substitute(term, renaming) for term in (*certain, *(f.meaning.term for f in facts)))
    )
    claim = substitute(goal.term, renaming)
    spellings = {key: spelling_of(quantity.items, sources) for key, quantity in quantities.items()}
    notation = {names[key]: spelling for key, spelling in spellings.items()}
    places = list(goal.places()) if is_own else []
    remarks = [part.remark for meaning in meanings for _, part in meaning.places() if part.remark]
    if NATURAL_LOG not in remarks and any(part.op == "log" for part in subterms(claim)):
        notation["log"] = "\\ln"
    in_text = [spellings[key] for key in quantities if key in integers - draft.scope.integers]
    notes = [*draft.notes, *(fact.note for fact in facts), *(f"read from the text: {s} is an integer" for s in in_text)]
    linked = _linked([fact.meaning.term for fact in facts], goal.term)
    unnamed = [key for key, q in quantities.items() if variable(key) in linked and not _is_declared(q, draft)]
    return replace(
        step,
        sequent=Sequent(variables_of(*hypotheses, claim), hypotheses, claim),
        spans={path: span for path, part in places if (span := _span(part, goal, draft, sources))},
        signs={path: span for path, part in places if (span := exact_span(part.sign, sources))},
        notation=notation,
        unstated=tuple(
            dict.fromkeys([*map(spellings.__getitem__, unnamed), *draft.cautions, *_doubts(draft, goal, remarks)])
        ),
        notes=tuple(dict.fromkeys(filter(None, [*notes, *remarks]))),
    )


def _span(part: Meaning, goal: Meaning, draft: Draft, sources: Mapping[str, Source]) -> Span | None:
    whole = where_of([*draft.link.left, *draft.link.right])
    return exact_span(whole if part is goal else part.where, sources)


def _is_declared(quantity: Quantity, draft: Draft) -> bool:
    if quantity.symbol is None:
        return spell(quantity.items) in draft.scope.declared
    return quantity.key in draft.scope.declared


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


def _linked(conditions: Sequence[Term], goal: Term) -> frozenset[Term]:
    """The goal's variables, and those that conditions tie to them."""
    linked, size = goal.variables, -1
    while size != len(linked):
        size = len(linked)
        linked = linked.union(*(each.variables for each in conditions if each.variables & linked))
    return linked


def _relevant(facts: Sequence[Fact], goal: Term) -> list[Fact]:
    """All that directives assume, and whatever else bears on the goal."""
    linked = _linked([fact.meaning.term for fact in facts], goal)
    return [fact for fact in facts if not fact.note or fact.meaning.term.variables & linked]


def _names(quantities: Iterable[Quantity]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken = set(_RESERVED)
    for quantity in sorted(quantities, key=lambda each: (each.symbol is None, len(each.key) * bool(each.symbol))):
        name, number = quantity.name, 1
        while name in taken:
            number += 1
            name = f"{quantity.name}_v{number}"
        names[quantity.key] = name
        taken.add(name)
    return names
