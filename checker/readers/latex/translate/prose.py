"""All that the words of a paper may tell the reader. None of it is trusted, and none of it can lead to `proved`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from checker.proof.document import LemmaText
from checker.proof.facts import Fact
from checker.proof.premises import Premise
from checker.proof.source import Span
from checker.readers.latex.directives.verbs import Directive
from checker.readers.latex.formula.context import Clues
from checker.readers.latex.outline.relations import Relation
from checker.readers.latex.outline.units import Unit
from checker.readers.latex.terms.setting import Setting
from checker.terms import Term

Role = Literal["hypothesis", "claim"]


@dataclass(frozen=True)
class Site:
    """A printed relation, as it was read."""

    unit: Unit
    relation: Relation
    goal: Term
    assumed: tuple[Fact, ...]
    setting: Setting
    guesses: tuple[Premise, ...]  # at its notation
    claims: tuple[Fact, ...]  # the goal, with its ranges
    supposed: Mapping[Directive, tuple[Fact, ...]]  # what is assumed, by its directive


@dataclass(frozen=True)
class Demand:
    """One more thing to prove at a step, which the words call for. Nothing may use it."""

    description: str
    objection: str  # if it is false
    facts: tuple[Fact, ...] = ()  # to prove it from
    claim: Fact | None = None  # None if the objection stands anyway


@dataclass(frozen=True)
class Doubts:
    premises: tuple[Premise, ...] = ()  # these keep the step from being proved
    unstated: tuple[str, ...] = ()  # these keep the step from being refuted
    demands: tuple[Demand, ...] = ()
    unprinted: tuple[str, ...] = ()  # directives that only words could back, so that the statement is not checked


class Prose(Protocol):
    def clues(self, unit: Unit, event: int) -> Clues: ...
    def role(self, relation: Relation) -> Role | None: ...
    def is_calculation(self, relation: Relation) -> bool:
        """Whether an inline formula works something out, so that a first run should look at it."""

    def says_more(self, unit: Unit) -> str:
        """Some words with which a statement may claim more than its formulas, or ""."""

    def doubts(self, site: Site) -> Doubts: ...
    def text_of(self, unit: Unit, sites: Mapping[Span, Site]) -> LemmaText: ...
