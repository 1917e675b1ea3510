"""The proof of a lemma as its author wrote it. Both readers build one, and `sequents` turns it into steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.proof.document import Reading
from checker.proof.facts import Fact
from checker.proof.orders import Regime
from checker.proof.premises import Premise
from checker.proof.rules import Abstraction, Theorem, conclusion_of, instance_of
from checker.proof.source import Span
from checker.proof.texts import Text, Written
from checker.terms import Term


@dataclass(frozen=True)
class Reason:
    """What the author says about a step."""

    uses: tuple["Use", ...] = ()  # each may use those before it
    cited: str | None = None
    erratum: str | None = None


@dataclass(frozen=True)
class Known:
    """Facts that hold where they are named."""

    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Instance:
    """Quantified facts at some values, which owe their ranges."""

    facts: tuple[Fact, ...]
    values: tuple[Written, ...]
    place: Span
    reason: Reason = Reason()


@dataclass(frozen=True)
class Application:
    """A lemma at some arguments, which owe its premises."""

    theorem: Theorem
    arguments: Mapping[str, Written | Abstraction]
    place: Span
    reason: Reason = Reason()


Use = Known | Instance | Application


@dataclass(frozen=True)
class Link:
    claim: Written
    description: str
    reason: Reason = Reason()
    limits: tuple[Term, ...] = ()  # that its variables are far enough into a regime, as in "for large n"
    constants: tuple[Term, ...] = ()  # that it says exist
    reading: Reading = field(default_factory=Reading)
    may_repeat: bool = False  # if it only repeats what is known, it is no step
    as_premise: Premise | None = None  # what it is to a later step, unless it is proved


@dataclass(frozen=True)
class Chain:
    """Links that are claimed wherever the `ranges` hold, and what they give together."""

    links: tuple[Link, ...]
    gives: tuple[Fact, ...]
    ranges: tuple[Written, ...] = ()
    outside: Reason = Reason()  # of all its links, from outside the ranges
    inside: Reason = Reason()  # of all its links, from within the ranges
    is_universal: bool = False  # an order stands on its far left, so no earlier constant may be chosen here


@dataclass(frozen=True)
class Claim:
    """Later steps know what the chains give if it is `kept`. They can name it, or be `offered` it if they need it."""

    chains: tuple[Chain, ...]
    reason: Reason = Reason()
    is_kept: bool = False
    is_offered: bool = False


@dataclass(frozen=True)
class Unchecked:
    """A place where there should be a step, and none can be posed."""

    location: Span
    description: str
    reading: Reading
    reason: Reason = Reason()


@dataclass(frozen=True)
class Assume:
    """Premises of the whole lemma."""

    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Exists:
    constants: tuple[Term, ...]


@dataclass(frozen=True)
class Suppose:
    """What is shown within is offered afterwards only under these conditions."""

    facts: tuple[Fact, ...]
    lines: tuple["Line", ...]
    is_absurd: bool = False  # they are meant to contradict what is known


@dataclass(frozen=True)
class Goal:
    """What a block is to show."""

    fact: Fact
    written: Written  # its body
    ranges: tuple[Written, ...] = ()
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Cases:
    """With one branch more than there are conditions, the last is for every other case."""

    goal: Goal
    conditions: tuple[Written, ...]
    branches: tuple[tuple["Line", ...], ...]
    place: Span


@dataclass(frozen=True)
class Induction:
    goal: Goal
    counter: Term
    start: Term
    base: tuple["Line", ...]
    step: tuple["Line", ...]
    place: Span
    base_reason: Reason = Reason()
    is_forward: bool = False  # the step goes from n to n + 1, and not from n - 1 to n


Line = Assume | Exists | Claim | Unchecked | Use | Suppose | Cases | Induction


def given_by(line: Line) -> tuple[Fact, ...]:
    """The facts that a line shows."""
    match line:
        case Known():
            return line.facts
        case Instance():
            return tuple(Fact(it.body, texts=it.texts[:1]) for it in (instance_of(f, line.values) for f in line.facts))
        case Application():
            return conclusion_of(line.theorem, line.arguments)
        case Claim():
            return tuple(fact for chain in line.chains for fact in chain.gives)
        case Cases() | Induction():
            return (line.goal.fact,)
    return ()


def stated(body: Written, bound: Sequence[Term] = (), guards: Sequence[Written] = ()) -> Fact:
    return Fact(body.term, tuple(bound), tuple(each.term for each in guards), tuple(map(Text, (body, *guards))))


def within_regime(regime: Regime, links: Sequence[Link], facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """What links give holds for every ε of an o(...), and only as far into the regime as all of them need."""
    limits = dict.fromkeys(limit for link in links for limit in link.limits)
    return tuple(replace(it, bound=(*it.bound, *regime.bound), guards=(*it.guards, *limits)) for it in facts)
