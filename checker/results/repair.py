"""Proved changes to a step: those that mend a false one, and those that tighten a true one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, Literal

from checker.proof.document import Step, Surroundings
from checker.proof.source import Source, Span
from checker.proof.texts import Text
from checker.results.formulas import formulas_of
from checker.results.mentions import mentions
from checker.terms import Sequent, Term, positions

Kind = Literal["constant", "exponent", "factor", "sign", "relation", "assumption"]
_NEIGHBOURS = 8  # that share text with the goal, and as many that share it with what the step is given
_NEARBY = 400  # steps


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
    elsewhere: frozenset[Term] = frozenset()  # what the author has written in other places
    trusted: frozenset[Span] = frozenset()  # text that an assumption or a citation is read from too
    evidence: Mapping[str, Any] | None = None  # the certificate of `before`


@dataclass(frozen=True)
class Around:
    """The evidence on whether a step that does not follow is a slip."""

    surroundings: Surroundings
    neighbours: tuple[Step, ...]  # the links before and after it
    sources: Mapping[str, Source]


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
    rewords: bool = False  # its text is part of an assumption or a citation too
    redefines: bool = False  # its text is in the definition of a macro


@dataclass(frozen=True)
class Diagnosis:
    repairs: tuple[Repair, ...] = ()  # at most three, the likeliest first
    notes: tuple[str, ...] = ()  # "no constant factor can fix this: left/right grows like ..."
    cause: Span | None = None  # the text at fault, where no repair points at it


@dataclass(frozen=True)
class Slack:
    """A number in a proved step that could be better."""

    kind: Kind
    span: Span
    old: str
    new: str  # in the step's syntax
    sequent: Sequent  # the tighter step, which the kernel has proved
    sharp: bool  # as for a repair


def case_of(
    step: Step,
    others: Iterable[tuple[Step, bool]],
    sources: Mapping[str, Source],
    witness: Mapping[Term, Term] | None = None,
    before: Sequent | None = None,
) -> Case:
    """`others` are the steps of its document, each with whether it fails."""
    formulas = formulas_of(step)
    own, given = ({it.span for each in part for it in each.mentions} for part in (formulas[:1], formulas[1:]))
    files = {span.file for span in (step.location, *own, *given)}
    near = [each for each in others if each[0] is not step and each[0].sequent and each[0].location.file in files]
    near.sort(
        key=lambda it: (it[0].location.file != step.location.file, abs(it[0].location.start - step.location.start))
    )
    checked = [Neighbour(*each) for each in near[:_NEARBY] if each[0].cited is None and each[0].erratum is None]
    sharing = _most_shared(own, checked)
    justifying = _most_shared(given - own, [each for each in checked if not any(each is it for it in sharing)])
    elsewhere = frozenset(term for other, _ in near[:_NEARBY] for term in _written_apart(other, own))
    trusted = frozenset(_trusted(step, [other for other, _ in near[:_NEARBY]])) & (own | given)
    texts = {file: sources[file] for file in files}
    neighbours = tuple(replace(each, step=_as_posed(each.step)) for each in (*sharing, *justifying))
    return Case(_as_posed(step), texts, neighbours, witness, before, elsewhere, trusted)


def _as_posed(step: Step) -> Step:
    """A paper's step is edited only in its own text, so its sequent is all that a repair needs."""
    return replace(step, obligation=None) if step.syntax == "latex" else step


def trusted_in(steps: Sequence[Step]) -> set[Term]:
    """All that is assumed or cited."""
    cited = {step.sequent.goal for step in steps if step.sequent and step.cited is not None}
    printed = (step.obligation for step in steps if step.obligation and step.obligation.is_printed)
    directed = (fact.body for owed in printed for fact in owed.scope.assumed)
    return cited.union((term for _, term in _assumed(steps, steps)), directed)


def _trusted(step: Step, others: Sequence[Step]) -> Iterator[Span]:
    for other in (each for each in others if each.cited is not None):
        yield from (each.span for each in formulas_of(other, given=False)[0].mentions)
    for text, term in _assumed([step], (step, *others)):
        yield from (each.span for each in mentions(text, term))


def _assumed(steps: Iterable[Step], around: Iterable[Step]) -> Iterator[tuple[Text, Term]]:
    claimed = {span for each in around for span in each.spans.values()}  # as an induction hypothesis is
    for fact in (fact for step in steps if step.obligation for fact in step.obligation.scope.assumed):
        for text, term in zip(fact.texts, (fact.body, *fact.guards), strict=False):
            if text.written.place not in claimed:
                yield text, term


def _most_shared(spans: Set[Span], others: Sequence[Neighbour]) -> list[Neighbour]:
    counts = [(len(spans & set(each.step.spans.values())), each) for each in others]
    return [each for count, each in sorted(counts, key=lambda it: -it[0])[:_NEIGHBOURS] if count]


def _written_apart(step: Step, spans: Set[Span]) -> Iterator[Term]:
    """The parts of its goal that hold none of this text."""
    assert step.sequent is not None
    shared = {path[:depth] for path, span in step.spans.items() if span in spans for depth in range(len(path) + 1)}
    apart = step.spans.keys() - shared
    return (term for path, term in positions(step.sequent.goal) if term.args and path in apart)
