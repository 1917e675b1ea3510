"""A document as the rest of the program sees it, whichever reader it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from checker.proof.obligation import Obligation
from checker.proof.source import Source, Span
from checker.terms import Path, Sequent, Term


@dataclass(frozen=True)
class Macros:
    """What an edit must know of the macros in a step."""

    bodies: frozenset[Span] = frozenset()  # those of its spans that are in the definition of one
    superscripted: frozenset[str] = frozenset()  # text that ends in a superscript but shows none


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
    assumed: tuple[Term, ...] = ()  # what the text supposes where it stands, if it has no obligation to say so
    macros: Macros = Macros()
    obligation: Obligation | None = field(default=None, compare=False, repr=False)  # that the sequent was made from


@dataclass(frozen=True)
class Lemma:
    name: str  # unique in its file; FILE::name picks it
    title: str  # "Lemma 2.7, b'"
    location: Span
    steps: tuple[Step, ...]
    uses: tuple[str, ...] = ()  # keys of the lemmas that it applies

    @property
    def key(self) -> str:
        return f"{self.location.file}::{self.name}"


@dataclass(frozen=True)
class Document:
    """The lemmas of some files, with every lemma that they apply; each stands after those that it uses."""

    lemmas: tuple[Lemma, ...]
    sources: Mapping[str, Source]  # by the `file` of their spans
