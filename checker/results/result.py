"""What became of each step and lemma, and whether that is as the author declared."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal, get_args

from checker.proof.document import Lemma, Step
from checker.proof.premises import Origin, Premise
from checker.proof.source import Source, Span
from checker.results.argument import Move
from checker.results.manuscript import Manuscript
from checker.results.repair import Diagnosis, Repair, Slack
from checker.terms import OUTCOME, Sequent, Term, assumptions_of, is_structured
from checker.terms.term import BINDERS, OUTCOME_BINDERS

# "error" is a fault of this program, and says nothing about the step.
Verdict = Literal[
    "proved", "conditional", "cited", "refuted", "undefined", "vacuous", "unsupported", "unread", "unknown", "error"
]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
FAILING: frozenset[Verdict] = frozenset({"refuted", "undefined", "vacuous", "unsupported"})
Status = Literal["proved", "proved_given_citations", "statement_unchecked", "not_established"]


class Exit(IntEnum):
    AS_DECLARED = 0
    FAILED = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    INTERNAL_ERROR = 4


def gravest(codes: Iterable[Exit]) -> Exit:
    order = (Exit.AS_DECLARED, Exit.UNKNOWN, Exit.FAILED, Exit.BAD_INPUT, Exit.INTERNAL_ERROR)
    return max(codes, key=order.index, default=Exit.AS_DECLARED)


@dataclass(frozen=True)
class Value:
    """A side's value at a witness. `text` is claim text if exact, and otherwise rounded decimals."""

    text: str
    exact: bool


@dataclass(frozen=True)
class Plot:
    """Both sides along one variable, the others staying at the witness. NaN marks where nothing is drawn."""

    variable: Term
    witness: float
    logarithmic: bool
    values: tuple[float, ...]
    left: tuple[float, ...]
    right: tuple[float, ...]
    failing: tuple[bool, ...]


@dataclass(frozen=True)
class Consequence:
    """A step that a repair elsewhere would break, and what it would need in turn. Places are in the unedited text."""

    lemma: Lemma
    step: Step
    verdict: Verdict
    repair: Repair | None


@dataclass(frozen=True)
class Downstream:
    """What came of making a step's first repair, and reading and checking the text again."""

    settles_lemma: bool  # all its steps are then proved or cited
    changes_conclusion: bool
    consequences: tuple[Consequence, ...]


@dataclass(frozen=True)
class StepResult:
    step: Step
    verdict: Verdict
    reason: str
    seconds: float = 0.0
    point: Mapping[Term, Term] | None = None  # the witness; for `proved`, an admitted point
    sides: tuple[Value | None, Value | None] | None = None  # at the witness; None for a side with no value
    evidence: Mapping[str, Any] | None = None  # what the kernel accepted
    replayed: bool = False  # from a stored certificate, with no search
    uncertified: bool = False  # a certificate was required, and is missing or bad
    before: Sequent | None = None  # the step as it was when it was last proved, if an edit has broken it
    evidence_before: Mapping[str, Any] | None = None  # its certificate then, which is not trusted
    strict: bool = False  # held to account even if only surveyed
    explicit: Sequent | None = None  # a proved step about constants, with their values put in
    premises: tuple[Premise, ...] = ()  # that it is conditional on
    uses: tuple[str, ...] = ()  # the ids of the earlier steps that its proof takes facts from
    suspect: bool = False  # it looks like a slip
    # What follows is added after the verdict, on request.
    diagnosis: Diagnosis | None = None
    downstream: Downstream | None = None
    slack: tuple[Slack, ...] = ()
    plot: Plot | None = None
    outline: tuple[Move, ...] = ()

    def on(self, premises: Iterable[Premise]) -> "StepResult":
        """A proof that rests on anything undeclared is conditional."""
        listed = tuple(dict.fromkeys([*premises, *self.premises]))
        if not listed or self.verdict not in ("proved", "conditional"):
            return self
        ordered = tuple(sorted(listed, key=lambda each: get_args(Origin).index(each.origin)))
        return replace(self, verdict="conditional", reason="holds if its premises do", premises=ordered)

    @property
    def repairs(self) -> tuple[Repair, ...]:
        return self.diagnosis.repairs if self.diagnosis else ()

    @property
    def cause(self) -> Span | None:
        """The text that is likeliest to be at fault."""
        return self.repairs[0].span if self.repairs else self.diagnosis.cause if self.diagnosis else None

    @property
    def witness(self) -> Mapping[Term, Term] | None:
        return self.point if self.verdict in FAILING else None

    @property
    def values(self) -> list[tuple[Term, Term]]:
        """The point, in order. A model of sums or random variables has names of its own, such as a(1) and X(ω1)."""
        sequent, point = self.step.sequent, self.point or {}
        if sequent is None or is_structured(sequent):
            return list(point.items())
        return [(each, point[each]) for each in sequent.variables if each in point]

    @property
    def granted(self) -> tuple[str, ...]:
        """What its proof takes for granted, besides the hypotheses."""
        is_shown = self.verdict in ("proved", "conditional")
        return assumptions_of(self.step.sequent) if self.step.sequent and is_shown else ()

    @property
    def not_random(self) -> tuple[str, ...]:
        """The names that stand still within an expectation or event. An author may have forgotten to declare one."""
        sequent = self.step.sequent
        if sequent is None or not is_structured(sequent):
            return ()
        return tuple(dict.fromkeys(_not_random((sequent.goal, *sequent.hypotheses))))

    @property
    def is_erratum(self) -> bool:
        """It fails, as declared."""
        return self.step.erratum is not None and self.verdict in FAILING

    @property
    def counts(self) -> bool:
        """Whether the step has a say in the exit code."""
        return not self.step.surveyed or self.strict or self.before is not None or self.verdict == "refuted"

    @property
    def exit(self) -> Exit:
        if self.verdict == "error":
            return Exit.INTERNAL_ERROR
        if not self.counts and self.step.erratum is None:
            return Exit.AS_DECLARED
        if self.verdict == "unknown":
            return Exit.FAILED if self.uncertified else Exit.UNKNOWN
        wanted = FAILING if self.step.erratum is not None else ("proved", "cited")
        return Exit.AS_DECLARED if self.verdict in wanted else Exit.FAILED


def _not_random(terms: Iterable[Term]) -> Iterator[str]:
    """Bound variables, limits and the order of a norm cannot be meant as random, and are passed over."""
    waiting = [(term, False, frozenset[Term]()) for term in terms][::-1]
    seen = set()
    while waiting:
        term, averaged, bound = state = waiting.pop()
        if state in seen:
            continue
        seen.add(state)
        if averaged and term.name and term not in bound and OUTCOME not in term.variables:
            yield term.name
        parts = term.args[:1] if term.op in BINDERS or term.op == "Lp" else term.args
        if OUTCOME in parts:  # the rest say which of a family of random variables it is
            parts = ()
        inner = bound | {term.args[1]} if term.op in BINDERS else bound
        waiting += [(part, averaged or term.op in OUTCOME_BINDERS, inner) for part in reversed(parts)]


@dataclass(frozen=True)
class LemmaResult:
    lemma: Lemma
    steps: tuple[StepResult, ...]
    # Both reach through every lemma that this one applies.
    citations: tuple[StepResult, ...]
    blockers: tuple[StepResult, ...]  # steps that are neither proved nor cited, and declared errata
    inherited: tuple[str, ...] = ()  # what the lemmas that it applies take for granted

    @property
    def granted(self) -> tuple[str, ...]:
        """What its proof takes for granted, in the lemmas that it applies too."""
        return tuple(dict.fromkeys([*(each for step in self.steps for each in step.granted), *self.inherited]))

    @property
    def status(self) -> Status:
        if self.blockers:
            return "not_established"
        if not self.lemma.is_concluded:
            return "statement_unchecked"
        return "proved_given_citations" if self.citations else "proved"


@dataclass(frozen=True)
class Run:
    """The results of one document."""

    lemmas: tuple[LemmaResult, ...]
    sources: Mapping[str, Source]
    seconds: float = 0.0
    warnings: tuple[str, ...] = ()
    manuscripts: tuple[Manuscript, ...] = ()  # the papers that the lemmas stand in; added on request
    is_whole: bool = True  # no lemma was picked by name

    def results(self) -> Iterator[tuple[Lemma, StepResult]]:
        return ((each.lemma, result) for each in self.lemmas for result in each.steps)

    def by_file(self) -> dict[str, list[LemmaResult]]:
        """In the order in which they are written."""
        files: dict[str, list[LemmaResult]] = {}
        for each in sorted(self.lemmas, key=lambda each: each.lemma.location.start):
            files.setdefault(each.lemma.location.file, []).append(each)
        return dict(sorted(files.items()))

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(result.verdict for _, result in self.results())

    @property
    def exit(self) -> Exit:
        return gravest(result.exit for _, result in self.results())
