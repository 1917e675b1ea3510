"""A proof under way, and the steps that it owes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from checker.proof.document import Reading, Step
from checker.proof.facts import Fact, Opaque, always_evaluated, has_value, is_total, numbers_in, range_of
from checker.proof.flatten import Spellings, arguments_of, atoms_of
from checker.proof.identity import is_tautology
from checker.proof.obligation import Obligation, Scope, existential, posed
from checker.proof.premises import Premise
from checker.proof.source import Span
from checker.proof.texts import Text, Written, within
from checker.terms import (
    BINDERS,
    RELATIONS,
    Path,
    Term,
    all_of,
    conjuncts,
    is_statement,
    make,
    oriented,
    show,
    substitute,
    subterms,
)
from checker.terms.operators import ANALYSIS


@dataclass(frozen=True)
class Hints:
    """What the author says about one step."""

    facts: tuple[Fact, ...] = ()
    cited: str | None = None
    erratum: str | None = None


NO_HINTS = Hints()


@dataclass
class Proof:
    """The steps of one lemma, as they are collected."""

    name: str
    opaques: dict[str, Opaque]  # by name; shared by all lemmas of a document
    spellings: Spellings = field(default_factory=dict)
    variables: list[Term] = field(default_factory=list)  # as declared
    steps: list[Step] = field(default_factory=list)
    # Constants that are said to exist. The first link or citation that mentions one settles its value. Every other
    # step sees an unknown positive number, and so holds for that value too.
    unchosen: list[Term] = field(default_factory=list)
    is_printed: bool = False  # in a paper
    reading: Reading = field(default_factory=Reading)  # of the formula at hand
    chains: int = 0

    @contextmanager
    def read_as(self, reading: Reading) -> Iterator[None]:
        outer, self.reading = self.reading, reading
        yield
        self.reading = outer

    def unposed(self, place: Span, description: str, reading: Reading, cited: str | None = None) -> None:
        """Add a step that has no sequent yet."""
        syntax: Literal["python", "latex"] = "latex" if self.is_printed else "python"
        number = f"{self.name}/{len(self.steps) + 1}"
        self.steps.append(Step(number, description, place, None, syntax=syntax, cited=cited, **vars(reading)))


def owe(
    proof: Proof,
    scope: Scope,
    goal: Written,
    description: str,
    hints: Hints = NO_HINTS,
    chain: int | None = None,
    text: Text | None = None,
) -> None:
    """Add the step that `goal` has a value and holds. `chain` numbers the chain, if it is a link of one.

    A goal that is another lemma's premise has its `text` there.
    """
    place = goal.sign or goal.span
    if hints.cited is not None:
        # A citation is trusted where it makes sense, and must not exclude the points where it does not.
        if not proof.is_printed:  # a paper's author cites that it makes sense too
            owe_meaning(proof, scope, goal.term, place, "the cited fact", replace(hints, cited=None))
        hints = Hints(hints.facts, hints.cited)
    else:
        _owe_arguments(proof, scope, [goal.term], place, hints, [goal])
        if proof.reading.surveyed:
            hints = replace(hints, facts=(*hints.facts, *_granted_values(proof, goal.term)))
    _add(proof, scope, goal, text or Text(goal), description, hints, chain)


def _granted_values(proof: Proof, goal: Term) -> Iterator[Fact]:
    """In a survey it is a premise that an integral, a limit or a derivative of an unknown function has a value."""
    if goal.op not in RELATIONS or goal.args[0] is goal.args[1]:
        return
    evaluated = always_evaluated(goal)
    for part in (each for each in subterms(goal) if each in evaluated and each.op in ANALYSIS & BINDERS):
        if atoms_of(part.args[0]) and (text := proof.spellings.get(part)):
            premise = Premise("unstated", f"{text} has a value", None, f"assume {text} \\in \\mathbb{{R}}")
            proof.reading = replace(proof.reading, premises=(*proof.reading.premises, premise))
            yield Fact(has_value(part))


def owe_fact(
    proof: Proof,
    scope: Scope,
    fact: Fact,
    place: Span,
    description: str,
    hints: Hints = NO_HINTS,
    arguments: Sequence[Written] = (),
) -> None:
    """Add a step for each part of a side condition that is not literally known. An erratum is about all together.

    In `description`, {} stands for that part. Where it holds one of the `arguments`, it points at their text.
    """
    known = {part for each in scope.known(hints.facts) for part in _canonical_parts(each)}
    parts = [part for part in fact.split() if _canonical(part.substituted(scope.pinned)) not in known]
    goals = [part.body for part in parts if not is_tautology(substitute(part.body, scope.pinned))]
    goals = [goal for goal in goals if not _is_in_range(proof, goal)]
    texts = {part.body: part.texts[0] for part in parts if part.texts}
    inner = scope if fact.is_plain else scope.supposing(*fact.conditions())
    for goal in [all_of(goals or [fact.body])] if hints.erratum is not None else goals:
        if hints.erratum is not None or goal not in inner.owed:
            said = description.replace("{}", str(replace(fact, body=goal)))
            owe(proof, inner, _placed(goal, place, arguments), said, hints, text=texts.get(goal))
            inner.owed.add(goal)


def is_known(proof: Proof, scope: Scope, fact: Fact) -> bool:
    """Whether each part of it is known word for word, for all values or under its guards."""
    known = {part for each in scope.known() for part in _canonical_parts(each)}
    parts = (part.substituted(scope.pinned) for part in fact.split())
    return all({_canonical(it), _canonical(Fact(it.body))} & known or _is_in_range(proof, it.body) for it in parts)


def _placed(term: Term, place: Span, arguments: Sequence[Written]) -> Written:
    """A number or a name alone could be the lemma's own, so only a formula is taken for an argument."""
    same = [each for each in arguments if each.term is term and term.size > 2]
    parts = () if same else tuple(_placed(arg, place, arguments) for arg in term.args if arguments)
    return same[0] if same else Written(term, place, parts if any(it.parts or it.span != place for it in parts) else ())


def owe_values(
    proof: Proof,
    scope: Scope,
    terms: Sequence[Term],
    place: Span,
    what: str,
    hints: Hints = NO_HINTS,
    written: Sequence[Written] = (),
) -> None:
    """Add the step that each of these numbers has a value, unless that is known. They may be parts of `written`."""
    valued = always_evaluated(*scope.holding(hints.facts))
    doubtful = [each for each in terms if not is_total(each) and substitute(each, scope.pinned) not in valued]
    if doubtful or hints.erratum is not None:
        goal = all_of(map(has_value, doubtful or terms))
        _owe_arguments(proof, scope, doubtful or terms, place, hints, written)
        text = Text(_placed(goal, place, within(written)))
        _add(proof, scope, Written(goal, place), text, f"{what} has a value", hints)
        scope.owed.add(goal)
        scope.owed.update(conjuncts(goal))


def owe_meaning(proof: Proof, scope: Scope, condition: Term, place: Span, what: str, hints: Hints = NO_HINTS) -> None:
    """Add the step that a condition is either true or false."""
    if is_statement(condition) or not any(part.op in ("and", "or") for part in subterms(condition)):
        owe_values(proof, scope, numbers_in(condition), place, what, hints)
    elif not is_total(condition) or hints.erratum is not None:
        either = Written(make("or", condition, make("not", condition)), place)
        _add(proof, scope, either, Text(either), f"{what} has a value", hints)


def owe_range(proof: Proof, scope: Scope, guards: Sequence[Written], hints: Hints = NO_HINTS) -> None:
    """Add the steps that a quantified claim's range has a meaning; where it has none, the claim says nothing."""
    for guard in guards:
        owe_meaning(proof, scope, guard.term, guard.span, "the range of the claim", hints)
        scope = scope.supposing(guard)


def _owe_arguments(
    proof: Proof, scope: Scope, terms: Sequence[Term], place: Span, hints: Hints, written: Sequence[Written]
) -> None:
    """As steps of their own, so that the main goal keeps the shape in which it is written."""
    evaluated = always_evaluated(*terms)
    for atom in (each for each in atoms_of(*terms) if each in evaluated and not is_total(each)):
        text = proof.spellings.get(atom) or show(atom)
        if proof.reading.surveyed:  # there it is a premise, as one step for each printed relation is enough
            premise = Premise("unstated", f"{text} has a value")
            proof.reading = replace(proof.reading, premises=(*proof.reading.premises, premise))
            scope.owed.update(map(has_value, arguments_of(atom)))
        else:
            owe_values(proof, scope, arguments_of(atom), place, f"each argument of {text}", Hints(hints.facts), written)


@lru_cache(maxsize=10_000)
def _canonical_parts(fact: Fact) -> tuple[Fact, ...]:
    return tuple(map(_canonical, fact.split()))


@lru_cache(maxsize=10_000)
def _canonical(fact: Fact) -> Fact:
    """The same for facts that differ only in the names of bound variables and the direction of a relation."""
    names = {each: make(each.op, name=f"@{index}") for index, each in enumerate(fact.bound)}
    return replace(fact.substituted(names).rewritten(oriented), bound=tuple(names.values()))


def _is_in_range(proof: Proof, condition: Term) -> bool:
    """Whether this only says that a value of an opaque function is of its declared kind."""
    value = condition.args[0] if condition.op in (">", ">=") else condition
    if value.op != "call" or not is_total(value):
        return False
    ranges = range_of(value, proof.opaques[value.name].kind)[:1]
    return any(condition in (each, make(">=", *each.args)) for each in ranges)


def _add(
    proof: Proof, scope: Scope, written: Written, text: Text, description: str, hints: Hints, chain: int | None = None
) -> None:
    goal = Fact(written.term, texts=(text,)).substituted(scope.pinned)
    mentioned = subterms(written.term, *(fact.body for fact in (*scope.assumed, *hints.facts) if fact.is_plain))
    chosen = [each for each in proof.unchosen if each in mentioned and (chain, hints.cited) != (None, None)]
    proof.unchosen = [each for each in proof.unchosen if each not in chosen]
    unknowns = tuple(substitute(each, scope.pinned) for each in chosen)
    now = replace(scope, owed=set(scope.owed))
    order, unchosen = tuple(proof.variables), tuple(proof.unchosen)
    owed = Obligation(
        goal, now, hints.facts, proof.opaques, proof.spellings, order, unknowns, unchosen, is_printed=proof.is_printed
    )
    proof.unposed(written.sign or written.span, description, proof.reading, hints.cited)
    proof.steps[-1] = _posed(replace(proof.steps[-1], chain=chain, erratum=hints.erratum), owed, written)


def with_facts(step: Step, facts: Sequence[Fact], *, is_exact: bool = False) -> Step:
    """A paper's step, if it is given these too."""
    assert step.obligation
    owed = replace(step.obligation, named=(*step.obligation.named, *facts), is_exact=is_exact)
    return _posed(step, owed, owed.goal.texts[0].written)


def _posed(step: Step, owed: Obligation, written: Written) -> Step:
    flat, unstated = posed(owed)
    sequent = flat.sequent
    if owed.unknowns and step.cited is None:
        sequent = existential(owed, flat)
        if len({each.args for each in owed.unknowns}) > 1:
            unstated.append("what each constant may depend on")
    places = dict(_places(written, sequent.goal, owed.goal.body)) if written.parts else {}
    return replace(
        step,
        sequent=sequent,
        spans={path: part.span for path, part in places.items() if part.is_placed},
        signs={path: part.sign for path, part in places.items() if part.sign},
        notation={**flat.notation, **{key: owed.spellings[key] for key in ["log"] if key in owed.spellings}},
        unstated=tuple(dict.fromkeys([*step.unstated, *unstated])),
        obligation=owed,
    )


def _places(written: Written, flat: Term, goal: Term, path: Path = ()) -> list[tuple[Path, Written]]:
    """The parts that flattening has left in their places."""
    found = [(path, written)] if goal.op in (flat.op, "call") else []
    if flat.op == goal.op and len(flat.args) == len(goal.args) and goal.op not in ("and", "or") and not goal.name:
        for index, part in enumerate(written.parts):
            if not (goal.op in BINDERS and index == 1):
                found += _places(part, flat.args[index], goal.args[index], (*path, index))
    return found
