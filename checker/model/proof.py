"""A proof under way: what is known at each point of it, and the steps that it owes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from checker.model.constants import Existential
from checker.model.document import Step
from checker.model.facts import (
    Fact,
    Misuse,
    Opaque,
    Written,
    always_evaluated,
    has_structure,
    has_value,
    is_total,
    numbers_in,
    range_of,
)
from checker.model.flatten import Flat, arguments_of, atoms_of, flatten
from checker.model.identity import is_evident
from checker.model.selection import oriented, quantified, select
from checker.model.source import Span
from checker.model.symbols import with_symbols
from checker.terms import ZERO, Path, Term, all_of, conjuncts, is_random, make, show, substitute, subterms


@dataclass(frozen=True)
class Scope:
    """What holds at one point of a proof."""

    assumed: tuple[Fact, ...] = ()  # assumptions, the conditions of cases, induction hypotheses
    derived: tuple[Fact, ...] = ()  # consequences of those: intermediate claims, citations, applied lemmas
    pinned: Mapping[Term, Term] = field(default_factory=dict)  # variables that this case sets to a number
    owed: set[Term] = field(default_factory=set)  # side conditions that an earlier step is there to prove

    def assuming(self, *facts: Fact) -> "Scope":
        return replace(self, assumed=(*self.assumed, *facts), owed=set(self.owed))

    def supposing(self, *conditions: Term) -> "Scope":
        """For a part of the proof. What is assumed holds at every outcome, so this cannot pick out some of them."""
        for each in filter(is_random, conditions):
            raise Misuse(f"{each} is random, so it cannot select a case; write `not (condition) or claim`")
        return self.assuming(*map(Fact, conditions))

    def knowing(self, *facts: Fact) -> "Scope":
        return replace(self, derived=(*self.derived, *facts))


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
    spellings: dict[str, str] = field(default_factory=dict)
    variables: list[Term] = field(default_factory=list)  # as declared
    steps: list[Step] = field(default_factory=list)
    # Constants that are said to exist. The first link or citation that mentions one settles its value. Every other
    # step sees an unknown positive number, and so holds for that value too.
    unchosen: list[Term] = field(default_factory=list)


def owe(
    proof: Proof, scope: Scope, goal: Written, description: str, hints: Hints = NO_HINTS, chain: int | None = None
) -> None:
    """Add the step that `goal` has a value and holds. `chain` numbers the chain, if it is a link of one."""
    place = goal.sign or goal.span
    if hints.cited is not None:
        # A citation is trusted where it makes sense, and must not exclude the points where it does not.
        owe_meaning(proof, scope, goal.term, place, "the cited fact", replace(hints, cited=None))
        hints = Hints(hints.facts, hints.cited)
    else:
        _owe_arguments(proof, scope, [goal.term], place, hints)
    _add(proof, scope, goal, description, hints, chain)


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
    known = {part for each in _known(scope, hints) for part in _canonical_parts(each)}
    parts = [part for part in fact.split() if _canonical(part.substituted(scope.pinned)) not in known]
    goals = [part.body for part in parts if not is_evident(substitute(part.body, scope.pinned))]
    goals = [goal for goal in goals if not _is_in_range(proof, goal)]
    inner = scope if fact.is_plain else scope.supposing(*fact.guards)
    for goal in [all_of(goals or [fact.body])] if hints.erratum is not None else goals:
        if hints.erratum is not None or goal not in inner.owed:
            text = str(replace(fact, body=goal))
            owe(proof, inner, _placed(goal, place, arguments), description.replace("{}", text), hints)
            inner.owed.add(goal)


def _placed(term: Term, place: Span, arguments: Sequence[Written]) -> Written:
    """A number or a name alone could be the lemma's own, so only a formula is taken for an argument."""
    same = [each for each in arguments if each.term is term and term.size > 2]
    parts = () if same else tuple(_placed(arg, place, arguments) for arg in term.args if arguments)
    return same[0] if same else Written(term, place, parts if any(it.parts or it.span != place for it in parts) else ())


def owe_values(
    proof: Proof, scope: Scope, terms: Sequence[Term], place: Span, what: str, hints: Hints = NO_HINTS
) -> None:
    """Add the step that each of these numbers has a value, unless that is known."""
    valued = always_evaluated(*_holding(scope, hints))
    doubtful = [each for each in terms if not is_total(each) and substitute(each, scope.pinned) not in valued]
    if doubtful or hints.erratum is not None:
        goal = all_of(map(has_value, doubtful or terms))
        _owe_arguments(proof, scope, doubtful or terms, place, hints)
        _add(proof, scope, Written(goal, place), f"{what} has a value", hints, None)
        scope.owed.add(goal)
        scope.owed.update(conjuncts(goal))


def owe_meaning(proof: Proof, scope: Scope, condition: Term, place: Span, what: str, hints: Hints = NO_HINTS) -> None:
    """Add the step that a condition is either true or false."""
    if condition.op.startswith("independent") or not any(part.op in ("and", "or") for part in subterms(condition)):
        owe_values(proof, scope, numbers_in(condition), place, what, hints)
    elif not is_total(condition) or hints.erratum is not None:
        either = make("or", condition, make("not", condition))
        _add(proof, scope, Written(either, place), f"{what} has a value", hints, None)


def owe_range(proof: Proof, scope: Scope, guards: Sequence[Written], hints: Hints = NO_HINTS) -> None:
    """Add the steps that a quantified claim's range has a meaning; where it has none, the claim says nothing."""
    for guard in guards:
        owe_meaning(proof, scope, guard.term, guard.span, "the range of the claim", hints)
        scope = scope.supposing(guard.term)


def _owe_arguments(proof: Proof, scope: Scope, terms: Sequence[Term], place: Span, hints: Hints) -> None:
    """As steps of their own, so that the main goal keeps the shape in which it is written."""
    evaluated = always_evaluated(*terms)
    for atom in (each for each in atoms_of(*terms) if each in evaluated and not is_total(each)):
        owe_values(proof, scope, arguments_of(atom), place, f"each argument of {show(atom)}", Hints(hints.facts))


def _known(scope: Scope, hints: Hints) -> list[Fact]:
    return [fact.substituted(scope.pinned) for fact in (*scope.assumed, *scope.derived, *hints.facts)]


def _holding(scope: Scope, hints: Hints) -> list[Term]:
    owed = [substitute(each, scope.pinned) for each in scope.owed] if scope.pinned else list(scope.owed)
    return [part for fact in _known(scope, hints) if fact.is_plain for part in conjuncts(fact.body)] + owed


def _valued(holding: Sequence[Term]) -> set[Term]:
    """Terms that have values wherever these conditions hold."""
    signs = [each for each in map(oriented, holding) if each.op in ("<", "<=") and each.args[0] is ZERO]
    return always_evaluated(*holding) | {make("sqrt", each.args[1]) for each in signs}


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
    return any(condition in (each, make(">=", *each.args)) for each in range_of(value, proof.opaques[value.name].kind))


def _add(proof: Proof, scope: Scope, written: Written, description: str, hints: Hints, chain: int | None) -> None:
    goal = substitute(written.term, scope.pinned)
    mentioned = subterms(written.term, *(fact.body for fact in (*scope.assumed, *hints.facts) if fact.is_plain))
    chosen = [each for each in proof.unchosen if each in mentioned and (chain, hints.cited) != (None, None)]
    proof.unchosen = [each for each in proof.unchosen if each not in chosen]
    unknowns = [substitute(each, scope.pinned) for each in chosen]
    flat, unstated = _flattened(proof, scope, goal, hints, unknowns)
    sequent = flat.sequent
    if unknowns and hints.cited is None:
        sequent = _existential(proof, flat, unknowns)
        if len({each.args for each in unknowns}) > 1:
            unstated.append("what each constant may depend on")
    places = dict(_places(written, sequent.goal, goal)) if written.parts else {}
    step = Step(
        f"{proof.name}/{len(proof.steps) + 1}",
        description,
        written.sign or written.span,
        sequent,
        {path: part.span for path, part in places.items()},
        {path: part.sign for path, part in places.items() if part.sign},
        flat.notation,
        chain=chain,
        cited=hints.cited,
        erratum=hints.erratum,
        unstated=tuple(dict.fromkeys(unstated)),
    )
    proof.steps.append(step)


def _flattened(proof: Proof, scope: Scope, goal: Term, hints: Hints, unknowns: list[Term]) -> tuple[Flat, list[str]]:
    """The step as the kernel reads it, and whatever keeps a counterexample to that from refuting the step."""
    named = [fact.substituted(scope.pinned) for fact in hints.facts]
    holding = _holding(scope, hints)
    valued = _valued(holding)
    hypotheses = select(goal, _known(scope, NO_HINTS), named, proof.opaques, valued)
    # What is derived holds wherever the assumptions do, so only these can stand in a counterexample's way.
    assumed = [fact.substituted(scope.pinned) for fact in scope.assumed]
    whole = has_structure(goal, *hypotheses)  # only then does the kernel read quantifiers
    read = {fact: fact.body if fact.is_plain else quantified(fact, valued) if whole else None for fact in assumed}
    stated = list(filter(None, read.values()))
    meant = [
        each for each in atoms_of(goal, *stated) if not proof.opaques[each.name].arbitrary and each not in unknowns
    ]
    unstated = [show(atom, proof.spellings) for atom in meant] + [str(fact) for fact in assumed if not read[fact]]
    if not unstated and not (whole and goal in hypotheses):  # which leaves no counterexample to stand in the way of
        hypotheses += stated
    opaques, spellings, order = proof.opaques, proof.spellings, proof.variables
    if has_structure(goal, *hypotheses):
        flat = with_symbols(hypotheses, goal, opaques, spellings, valued=valued, order=order, exact=not unstated)
    else:
        flat = flatten(hypotheses, goal, opaques, spellings, valued=holding, order=order, exact=not unstated)
    return flat, unstated + [show(atom, proof.spellings) for atom in flat.missing]


def _existential(proof: Proof, flat: Flat, unknowns: list[Term]) -> Existential:
    """A constant is an opaque call whose arguments are the variables that it may depend on."""
    allowed = set(unknowns[0].args).intersection(*(each.args for each in unknowns))
    sought = {flat.variables.get(each) for each in unknowns}
    unsettled = {each.name for each in (*unknowns, *proof.unchosen)}  # two constants must not depend on each other
    given = {
        name
        for term, name in flat.variables.items()
        if term in allowed or (term.op == "call" and allowed >= set(term.args) and _is_fixed(proof.opaques[term.name]))
        if term.name not in unsettled
    }
    variables, hypotheses, goal = flat.sequent.variables, flat.sequent.hypotheses, flat.sequent.goal
    return Existential(
        variables,
        hypotheses,
        goal,
        tuple(each for each in variables if each in sought),
        tuple(each for each in variables if each in given - sought),
    )


def _is_fixed(opaque: Opaque) -> bool:
    """Whether it is the same for every choice of the lemma's parameters."""
    return not opaque.arbitrary or opaque.constant


def _places(written: Written, flat: Term, goal: Term, path: Path = ()) -> list[tuple[Path, Written]]:
    """The parts that flattening has left in their places."""
    found = [(path, written)] if goal.op in (flat.op, "call") else []
    if flat.op == goal.op and len(flat.args) == len(goal.args) and goal.op not in ("and", "or"):
        for index, part in enumerate(written.parts):
            found += _places(part, flat.args[index], goal.args[index], (*path, index))
    return found
