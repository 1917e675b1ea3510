"""A document as the rest of the program sees it, whichever reader it came from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from checker.proof.obligation import Obligation
from checker.proof.premises import Derived, Premise, Suggested
from checker.proof.source import Source, Span
from checker.terms import Path, Sequent, Term


@dataclass(frozen=True)
class Macros:
    """What an edit must know of the macros in a step."""

    bodies: frozenset[Span] = frozenset()  # those of its spans that are in the definition of one
    superscripted: frozenset[str] = frozenset()  # text that ends in a superscript but shows none


@dataclass(frozen=True)
class Reading:
    """How a printed formula was read. Each step that it gives rise to has these, as `Step` describes them."""

    premises: tuple[Premise, ...] = ()
    unstated: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    unread: str | None = None
    objection: str | None = None
    surveyed: bool = False
    is_conclusion: bool = False
    macros: Macros = Macros()


@dataclass(frozen=True)
class Step:
    """One thing to check, on its own: a link of a chain, a premise of an applied lemma, a base case."""

    id: str  # "b_prime/3": the lemma's name, then a number from 1
    description: str  # "step 3 of 3", "premise q >= 2 of Lemma 2.7"
    location: Span  # the relation sign
    sequent: Sequent | None  # None if unread
    # Where each part of the goal is written, without enclosing brackets. A part that comes from a
    # definition points into that definition; one with no text of its own is absent.
    spans: Mapping[Path, Span] = field(default_factory=dict)
    signs: Mapping[Path, Span] = field(default_factory=dict)  # the operator of a part, where one is written
    notation: Mapping[str, str] = field(default_factory=dict)  # variable name to the author's spelling
    syntax: Literal["python", "latex"] = "python"  # in which repairs are written
    chain: int | None = None  # links of one chain share a number within their lemma
    cited: str | None = None  # taken on trust, from this source
    erratum: str | None = None  # declared to fail, with this note
    unread: str | None = None  # why it could not be read safely
    # What the author may know more about. If there is any, a counterexample gives `unsupported`.
    unstated: tuple[str, ...] = ()
    surveyed: bool = False  # outside the scope of any directive: counted, but not held to account
    notes: tuple[str, ...] = ()  # how it was read, such as ranges taken from the prose
    premises: tuple[Premise, ...] = ()  # guesses that its reading rests on. If there is any, a proof is `conditional`
    objection: str | None = None  # why the directives do not fit the paper here
    is_conclusion: bool = False  # of the lemma's statement
    macros: Macros = Macros()
    obligation: Obligation | None = field(default=None, compare=False, repr=False)  # that the sequent was made from

    @property
    def number(self) -> int:
        """A step may use only those with lower numbers."""
        return int(self.id.rpartition("/")[2])

    @property
    def earlier(self) -> tuple[Derived, ...]:
        """What it may use if it does not follow from the declared facts alone."""
        return self.obligation.scope.offered if self.obligation and self.obligation.is_printed else ()

    @property
    def is_absurd(self) -> bool:
        """It stands in a proof by contradiction."""
        return self.obligation is not None and self.obligation.scope.is_absurd


@dataclass(frozen=True)
class Surroundings:
    """What the text tells of whether a step's failing would be a slip."""

    usual: tuple[Suggested, ...] = ()  # sizes at which authors think of their symbols
    missing_signs: tuple[Suggested, ...] = ()  # signs for what is said to be any real number
    quoted: frozenset[Term] = frozenset()  # the expressions in its statement
    strays: frozenset[Term] = frozenset()  # symbols that occur nowhere else
    is_vague: bool = False  # it supposes more than can be read
    is_off: bool = False  # the step may be false on purpose
    names_theorem: bool = False  # it is said to follow by one that is on offer


@dataclass(frozen=True)
class Suggestions:
    """What the text around a step may add to the declared facts. None of it is trusted."""

    offers: tuple[Suggested, ...] = ()  # the likeliest first
    binding: tuple[Suggested, ...] = ()  # for a refuted step, those that its counterexample must meet too
    unread: tuple[str, ...] = ()  # conditions that a counterexample must meet, but that cannot be read
    announced: frozenset[Span] = frozenset()  # relations that are printed before they are shown
    surroundings: Surroundings = Surroundings()


class LemmaText(Protocol):
    """The words of one lemma."""

    @property
    def is_statement(self) -> bool: ...
    def suggest(self, step: Step, *, is_refuted: bool) -> Suggestions: ...
    def miscopied(self, step: Step) -> tuple[Span, str] | None:
        """Where its line departs from those around it, and how."""

    def draft(self, needs: Sequence[tuple[Span, str]], unproved: Collection[Span] | None) -> list[tuple[Span, str]]:
        """Comments to insert, for these directives and for the hypotheses that it prints."""


@dataclass(frozen=True)
class Lemma:
    name: str  # unique in its file; FILE::name picks it
    title: str  # "Lemma 2.7, b'"
    location: Span
    steps: tuple[Step, ...]
    uses: tuple[str, ...] = ()  # keys of the lemmas that it applies
    is_concluded: bool = True  # its conclusion is all in symbols, and none of it is skipped
    shown: tuple[str, ...] = ()  # the sorts, assumptions and readings that its verdicts depend on
    warnings: tuple[str, ...] = ()
    text: LemmaText | None = field(default=None, compare=False, repr=False)
    is_cited: bool = False  # its conclusion is itself a citation

    @property
    def key(self) -> str:
        return f"{self.location.file}::{self.name}"


@dataclass(frozen=True)
class Document:
    """The lemmas of some files, with every lemma that they apply; each stands after those that it uses."""

    lemmas: tuple[Lemma, ...]
    sources: Mapping[str, Source]  # by the `file` of their spans
