"""Proved changes to a step: those that mend a false one, and those that tighten a true one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from checker.model.document import Step
from checker.model.source import Source, Span
from checker.terms import Sequent, Term

Kind = Literal["constant", "exponent", "factor", "sign", "relation", "assumption"]
MAX_NEIGHBOURS = 8


@dataclass(frozen=True)
class Neighbour:
    """Another step that shares some text with the one in question, such as the next link of its chain."""

    step: Step
    failing: bool


@dataclass(frozen=True)
class Case:
    """A step, with all the evidence on it."""

    step: Step
    sources: Mapping[str, Source]  # at least those that its spans point into
    neighbours: tuple[Neighbour, ...] = ()
    witness: Mapping[Term, Term] | None = None
    before: Sequent | None = None  # the step as it was when it was last proved


@dataclass(frozen=True)
class Repair:
    kind: Kind
    span: Span | None  # the text to replace; None for an assumption
    new: str  # in the step's syntax: the replacement, or the condition to add
    sequent: Sequent  # the repaired step, which the kernel has proved
    advice: str  # "change this 2 to 4"
    condition: Term | None = None  # the assumption
    sharp: bool = False  # the kernel refuted the step with the value moved back by a millionth
    breaks: tuple[str, ...] = ()  # ids of neighbours that it makes false at some sampled point
    mends: tuple[str, ...] = ()  # ids of failing neighbours that then pass at every sampled point


@dataclass(frozen=True)
class Diagnosis:
    repairs: tuple[Repair, ...] = ()  # at most three, the likeliest first
    notes: tuple[str, ...] = ()  # "no constant factor can fix this: left/right grows like ..."


@dataclass(frozen=True)
class Slack:
    """A number in a proved step that could be better."""

    kind: Kind
    span: Span
    old: str
    new: str  # in the step's syntax
    sequent: Sequent  # the tighter step, which the kernel has proved
    sharp: bool  # as for a repair


def neighbours_of(step: Step, others: Iterable[tuple[Step, bool]]) -> tuple[Neighbour, ...]:
    """Among steps, each with whether it fails, those that share the most text with this one."""
    own = set(step.spans.values())
    shared = [
        (len(own.intersection(other.spans.values())), Neighbour(other, failing))
        for other, failing in others
        if other is not step and other.sequent is not None and other.cited is None and other.erratum is None
    ]
    shared.sort(key=lambda each: (-each[0], abs(each[1].step.location.start - step.location.start)))
    return tuple(neighbour for count, neighbour in shared[:MAX_NEIGHBOURS] if count)
