"""What a verdict may rest on. Declared and derived facts can prove a step; any other makes it conditional."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from checker.proof.facts import Fact
from checker.proof.source import Span

Origin = Literal["text", "unstated", "reading"]


@dataclass(frozen=True)
class Premise:
    """Something that a step needs, and that the author has not declared."""

    origin: Origin
    text: str
    location: Span | None = None
    directive: str = ""  # what declares it, such as "assume x > 0"


@dataclass(frozen=True)
class Suggested:
    """Facts that a step may be given, at the price of these premises."""

    facts: tuple[Fact, ...]
    premises: tuple[Premise, ...]

    def __post_init__(self) -> None:
        if not self.premises:
            raise ValueError("a suggestion must have a premise")


@dataclass(frozen=True)
class Derived:
    """A fact that holds if some earlier steps of the same lemma do."""

    fact: Fact
    steps: tuple[int, ...]  # their numbers
    premise: Premise  # what it is, unless they are all proved or cited
    readings: tuple[Premise, ...] = ()  # the guesses at its notation


Offer = Derived | Suggested


def facts_of(offers: Iterable[Offer]) -> tuple[Fact, ...]:
    return tuple(fact for each in offers for fact in (each.facts if isinstance(each, Suggested) else (each.fact,)))


def premises_of(offers: Iterable[Offer], is_established: Callable[[int], bool]) -> tuple[Premise, ...]:
    """What a proof from these is conditional on. `is_established` says whether a step is proved or cited."""
    premises: list[Premise] = []
    for each in offers:
        if isinstance(each, Suggested):
            premises += each.premises
        else:
            premises += each.readings if all(map(is_established, each.steps)) else [each.premise, *each.readings]
    return tuple(dict.fromkeys(premises))
