"""A proof tree to its steps. This is the one place that decides what each step may assume."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from checker.proof import rules
from checker.proof.document import Step
from checker.proof.facts import Fact, Misuse, is_integer
from checker.proof.identity import is_tautology
from checker.proof.obligation import Scope
from checker.proof.premises import Derived, Premise
from checker.proof.source import Span
from checker.proof.steps import NO_HINTS, Hints, Proof, is_known, owe, owe_range
from checker.proof.texts import Written
from checker.proof.tree import (
    Application,
    Assume,
    Cases,
    Chain,
    Claim,
    Exists,
    Goal,
    Induction,
    Instance,
    Known,
    Line,
    Link,
    Reason,
    Suppose,
    Unchecked,
    Use,
    given_by,
)
from checker.terms import Captured, is_random, oriented
from checker.terms.printing import spelling

Facts = tuple[Fact, ...]
MOST_OFFERED = 60  # of the latest derived facts
_IMPLIED = {"<": ("<", "<=", "!="), "==": ("==", "<=")}


def steps_of(lines: Sequence[Line], proof: Proof) -> tuple[Step, ...]:
    """Raises Misuse, with its place."""
    _block(proof, Scope(), lines)
    return tuple(proof.steps)


def _block(proof: Proof, scope: Scope, lines: Sequence[Line]) -> tuple[Scope, Facts]:
    """The scope after these lines, and what the last of them that derives anything gives."""
    last: Facts = ()
    for line in lines:
        match line:
            case Assume():
                scope = scope.assuming(*line.facts)
            case Exists():
                proof.unchosen += line.constants
            case Unchecked():
                proof.unposed(line.location, line.description, line.reading, line.reason.cited)
            case Suppose():
                inner = replace(scope.assuming(*line.facts), is_absurd=scope.is_absurd or line.is_absurd)
                shown = _block(proof, inner, line.lines)[0].offered
                new = (_discharged(proof, scope, each, line.facts) for each in shown if each not in scope.offered)
                scope = _offering(scope, *filter(None, new))
            case Claim():
                hints = _hints(proof, scope, line.reason, NO_HINTS)
                derived = [each for chain in line.chains for each in _chain(proof, scope, chain, hints)]
                last = given_by(line)
                scope = scope.knowing(*last) if line.is_kept else scope
                scope = _offering(scope, *derived) if line.is_offered else scope
            case Known() | Instance() | Application():
                last = _used(proof, scope, line, ())
                scope = scope.knowing(*last)
            case Cases() | Induction():
                first = len(proof.steps)
                with _at(line.place), proof.read_as(line.goal.reading):
                    owe_range(proof, scope, line.goal.ranges)
                    if isinstance(line, Cases):
                        _cases(proof, scope, line)
                    else:
                        _induction(proof, scope, line)
                last = (line.goal.fact,)
                scope = _offering(scope.knowing(*last), _derived(last[0], proof.steps[first:], line.place))
    return scope, last


@contextmanager
def _at(place: Span) -> Iterator[None]:
    try:
        yield
    except (Misuse, Captured) as error:
        raise Misuse(str(error), getattr(error, "place", None) or place) from None


def _hints(proof: Proof, scope: Scope, reason: Reason, hints: Hints) -> Hints:
    for use in reason.uses:
        hints = replace(hints, facts=(*hints.facts, *_used(proof, scope, use, hints.facts)))
    cited = hints.cited if reason.cited is None else reason.cited
    return Hints(hints.facts, cited, hints.erratum if reason.erratum is None else reason.erratum)


def _used(proof: Proof, scope: Scope, use: Use, given: Facts) -> Facts:
    if not isinstance(use, Known):
        hints = _hints(proof, scope, use.reason, Hints(given))
        with _at(use.place):
            if isinstance(use, Application):
                rules.apply(proof, scope, use.theorem, use.arguments, use.place, hints)
            else:
                for fact in use.facts:
                    rules.instantiate(proof, scope, fact, use.values, use.place, hints)
    return given_by(use)


def _chain(proof: Proof, outside: Scope, chain: Chain, hints: Hints) -> list[Derived]:
    """Adds a step for each link, and gives what follows from those steps."""
    hints = _hints(proof, outside, chain.outside, hints)
    helping = Hints(hints.facts)
    with _at(chain.links[0].claim.place):
        scope = outside.supposing(*chain.ranges) if chain.ranges else outside
        hints = _hints(proof, scope, chain.inside, hints)
        proof.chains += 1
        unsettled = list(proof.unchosen) if chain.is_universal else []
        made = [[] if _repeats(proof, outside, chain, it) else _link(proof, scope, it, hints) for it in chain.links]
        for name in (spelling(each.name) for each in unsettled if each not in proof.unchosen):
            raise Misuse(f"an order on the far left stands for every constant, so {name} cannot be chosen here")
        limits = [limit for link in chain.links for limit in link.limits]
        with proof.read_as(chain.links[0].reading):
            owe_range(proof, outside.supposing(*limits) if limits else outside, chain.ranges, helping)
    derived = []
    for fact in chain.gives:
        own = [steps for link, steps in zip(chain.links, made, strict=True) if link.claim.term is fact.body] or made
        if all(own):
            steps = [step for each in own for step in each]
            premise = next((link.as_premise for link in chain.links if link.claim.term is fact.body), None)
            derived.append(_derived(fact, steps, steps[-1].location, premise))
    return derived


def _link(proof: Proof, scope: Scope, link: Link, hints: Hints) -> list[Step]:
    first, near = len(proof.steps), [Fact(each) for each in link.limits]
    with proof.read_as(link.reading):
        own = _hints(proof, scope, link.reason, hints)
        proof.unchosen += link.constants
        if proof.is_printed and not set(proof.unchosen).isdisjoint([*link.constants, *Fact(link.claim.term).parts]):
            own = replace(own, facts=(*own.facts, *_cited(proof, scope)))  # a search for constants is posed only once
        description = f"cited: {own.cited}" if own.cited and not proof.is_printed else link.description
        within = scope.assuming(*near) if near else scope
        owe(proof, within, link.claim, description, replace(own, facts=(*own.facts, *near)), proof.chains)
    return proof.steps[first:]


def _cited(proof: Proof, scope: Scope) -> list[Fact]:
    cited = {step.number for step in proof.steps if step.cited is not None}
    return [each.fact for each in scope.offered if cited.issuperset(each.steps) and not each.readings]


def _repeats(proof: Proof, scope: Scope, chain: Chain, link: Link) -> bool:
    """Whether the link is assumed word for word, or stands and falls with steps that are there already."""
    fact = next((each for each in chain.gives if each.body is link.claim.term), None)
    if fact is None or not link.may_repeat:
        return False
    wanted = oriented(fact.body)
    for shown in (oriented(each.fact.body) for each in scope.offered if each.fact.is_plain):
        is_reversed = shown.op == "==" and wanted.args == shown.args[::-1]
        if shown is wanted or (wanted.op in _IMPLIED.get(shown.op, ()) and (wanted.args == shown.args or is_reversed)):
            return True
    is_plain = not link.reading.is_conclusion and all(is_tautology(each.body) for each in fact.split())
    return not link.reading.premises and (is_plain or is_known(proof, scope, fact))


def _derived(fact: Fact, steps: Sequence[Step], place: Span, premise: Premise | None = None) -> Derived:
    readings = tuple(dict.fromkeys(premise for step in steps for premise in step.premises))
    premise = premise or Premise("text", f"what line {place.line} says", place)
    return Derived(fact, tuple(step.number for step in steps), premise, readings)


def _offering(scope: Scope, *derived: Derived) -> Scope:
    return replace(scope, offered=(*scope.offered, *derived)[-MOST_OFFERED:])


def _discharged(proof: Proof, outside: Scope, derived: Derived, supposed: Facts) -> Derived | None:
    """What was shown under some conditions, as a fact that holds without them."""
    if not all(each.is_plain and not is_random(each.body) for each in supposed):
        return None  # these cannot select points
    conditions = [part.body for each in supposed for part in each.split()]
    fact = Fact(derived.fact.body, derived.fact.bound, (*conditions, *derived.fact.guards))
    # If nothing else is known of x, what follows from x == v holds with v for x.
    taken = {part for each in (*outside.known(), *(it.fact for it in outside.offered)) for part in each.parts}
    for name, value in (guard.args for guard in fact.guards if guard.op == "=="):
        is_free = name in name.variables - value.variables - taken and name not in fact.bound
        is_sorted = name.op != "int" or is_integer(value, proof.opaques)
        if is_free and is_sorted and value.variables.isdisjoint(fact.bound) and name not in outside.pinned:
            with suppress(Captured):
                fact = fact.substituted({name: value})
    return replace(derived, fact=fact)


def _cases(proof: Proof, scope: Scope, line: Cases) -> None:
    scopes = rules.begin_cases(proof, scope, line.conditions, otherwise=len(line.branches) > len(line.conditions))
    for index, (lines, inner) in enumerate(zip(line.branches, scopes, strict=True), 1):
        inner, last = _block(proof, inner, lines)
        _conclude(proof, inner, line.goal, f"case {index} of {len(scopes)} gives the claim", last)


def _induction(proof: Proof, scope: Scope, line: Induction) -> None:
    goal = line.goal
    base, step, hypothesis = rules.begin_induction(
        proof, scope, line.counter, goal.fact, line.start, line.place, is_forward=line.is_forward
    )
    base, last = _block(proof, base, line.base)
    _conclude(proof, base, goal, "base of the induction", last, line.base_reason)
    step, last = _block(proof, step, line.step)
    if line.is_forward:
        following = goal.fact.substituted({line.counter: line.counter + 1})
        goal = Goal(following, Written(following.body, line.place))
    _conclude(proof, step, goal, "the induction step gives the claim", last or (hypothesis,))


def _conclude(proof: Proof, scope: Scope, goal: Goal, description: str, last: Facts, why: Reason | None = None) -> None:
    # A printed proof names no facts: its last lines are offered, so that each counts only once it is proved.
    hints = _hints(proof, scope, why or Reason(), Hints(() if proof.is_printed else last))
    owe(proof, scope.supposing(*goal.fact.conditions()), goal.written, description, hints)
