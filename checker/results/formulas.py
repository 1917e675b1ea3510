"""A step's goal and what it is given, as the author wrote them, with the text of each part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.proof.document import Step
from checker.proof.source import Span
from checker.results.mentions import Mention, mentions
from checker.terms import Path, Term, part_at


@dataclass(frozen=True)
class Formula:
    term: Term
    mentions: tuple[Mention, ...] = ()  # outermost first
    bound: tuple[Term, ...] = ()  # it holds for all values of these
    is_given: bool = True  # outright, and not as a condition of another formula or under one


def formulas_of(step: Step, *, given: bool = True) -> list[Formula]:
    """The goal first. Then the hypotheses, or else the body and the guards of each fact of the step's obligation."""
    assert step.sequent is not None
    if step.obligation is None or step.obligation.is_printed:
        goal = step.sequent.goal
        return [Formula(goal, _exact(goal, _mentions_in(step))), *map(Formula, step.sequent.hypotheses)]
    found = []
    for fact in step.obligation.facts if given else [step.obligation.goal]:
        for at, term in enumerate((fact.body, *fact.guards)):
            placed = _exact(term, mentions(fact.texts[at], term)) if at < len(fact.texts) else ()
            found.append(Formula(term, placed, fact.bound, fact.is_plain))
    return found


def _mentions_in(step: Step) -> list[Mention]:
    """From its spans. Text outside the step's own is that of a definition."""
    assert step.sequent is not None
    whole, found = step.spans.get((), step.location), []
    for path, span in sorted(step.spans.items()):
        outside = (
            path[:depth] for depth in range(1, len(path) + 1) if not whole.holds(step.spans.get(path[:depth], whole))
        )
        parts = [step.spans.get((*path, at)) for at in range(len(part_at(step.sequent.goal, path).args))]
        written = tuple(filter(None, parts)) if all(parts) else ()
        found.append(Mention(path, span, step.signs.get(path), written, definition=next(outside, None)))
    return found


def _exact(term: Term, found: Sequence[Mention]) -> tuple[Mention, ...]:
    """O(x) is read as C*|x|. Its text is that of neither C nor the product, and the text x is not that of |x|."""
    placed = {(each.path, each.span) for each in found}
    nested = {(path, span) for path, span in placed if path and (path[:-1], span) in placed}
    blurred = {(path[:-1], span) for path, span in nested}
    blurred |= {(path, span) for path, span in nested if len(part_at(term, path[:-1]).args) > 1}
    return tuple(
        each if _has_parts(each, blurred) else replace(each, parts=())
        for each in found
        if (each.path, each.span) not in blurred
    )


def _has_parts(mention: Mention, blurred: set[tuple[Path, Span]]) -> bool:
    places = (((*mention.path, at), span) for at, span in enumerate(mention.parts))
    return all(mention.span.holds(span) and (path, span) not in blurred for path, span in places)
