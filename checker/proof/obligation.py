"""A goal with all that is known where it stands, and the sequent that this comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.proof.facts import Fact, Misuse, Opaque, always_evaluated, has_structure
from checker.proof.flatten import Flat, Spellings, atoms_of, flatten
from checker.proof.premises import Derived
from checker.proof.relevance import about_bound_terms, bearing, instances, with_positive_arguments
from checker.proof.selection import quantified, select
from checker.proof.symbols import with_symbols
from checker.proof.texts import Text, Written
from checker.terms import ZERO, Existential, Term, conjuncts, is_random, make, oriented, show, substitute


@dataclass(frozen=True)
class Scope:
    """What holds at one point of a proof."""

    assumed: tuple[Fact, ...] = ()  # assumptions, the conditions of cases, induction hypotheses
    derived: tuple[Fact, ...] = ()  # consequences of those: intermediate claims, citations, applied lemmas
    pinned: Mapping[Term, Term] = field(default_factory=dict)  # variables that this case sets to a number
    owed: set[Term] = field(default_factory=set)  # side conditions that an earlier step is there to prove
    offered: tuple[Derived, ...] = ()  # what earlier steps show, for a step that needs it
    is_absurd: bool = False  # within a proof by contradiction

    def assuming(self, *facts: Fact) -> "Scope":
        return replace(self, assumed=(*self.assumed, *facts), owed=set(self.owed))

    def supposing(self, *conditions: Term | Written | Fact) -> "Scope":
        """For a part of the proof. What is assumed holds at every outcome, so this cannot pick out some of them."""
        facts = [_as_fact(each) for each in conditions]
        for each in filter(is_random, (fact.body for fact in facts)):
            raise Misuse(f"{each} is random, so it cannot select a case; write `not (condition) or claim`")
        return self.assuming(*facts)

    def knowing(self, *facts: Fact) -> "Scope":
        return replace(self, derived=(*self.derived, *facts))

    def known(self, named: Sequence[Fact] = ()) -> list[Fact]:
        return [fact.substituted(self.pinned) for fact in (*self.assumed, *self.derived, *named)]

    def holding(self, named: Sequence[Fact]) -> list[Term]:
        owed = [substitute(each, self.pinned) for each in self.owed] if self.pinned else list(self.owed)
        return [part for fact in self.known(named) if fact.is_plain for part in conjuncts(fact.body)] + owed


def _as_fact(condition: Term | Written | Fact) -> Fact:
    if isinstance(condition, Written):
        return Fact(condition.term, texts=(Text(condition),))
    return condition if isinstance(condition, Fact) else Fact(condition)


@dataclass(frozen=True)
class Obligation:
    """Enough to pose a step again after an edit to its text, without reading the file."""

    goal: Fact
    scope: Scope
    named: tuple[Fact, ...]  # what the author says to use
    opaques: Mapping[str, Opaque]
    spellings: Spellings
    order: tuple[Term, ...]  # of the variables
    unknowns: tuple[Term, ...] = ()  # constants that this step is to choose
    unchosen: tuple[Term, ...] = ()  # and those that a later one will
    is_printed: bool = False  # it is from a paper, which names no facts and assumes more than each step needs
    is_exact: bool = True  # a counterexample to its sequent is to meet all that is assumed

    @property
    def facts(self) -> list[Fact]:
        """The goal first."""
        return [self.goal, *self.scope.known(self.named)]

    def with_facts(self, facts: Sequence[Fact]) -> "Obligation":
        """One in place of each of its `facts`."""
        derived, named = 1 + len(self.scope.assumed), len(facts) - len(self.named)
        scope = replace(self.scope, assumed=tuple(facts[1:derived]), derived=tuple(facts[derived:named]))
        return replace(self, goal=facts[0], scope=scope, named=tuple(facts[named:]))


def posed(owed: Obligation) -> tuple[Flat, list[str]]:
    """The step as the kernel reads it, and whatever keeps a counterexample to that from refuting the step."""
    if owed.is_printed:
        return _posed_as_printed(owed)
    goal, scope, opaques, spellings = owed.goal.body, owed.scope, owed.opaques, owed.spellings
    named = [fact.substituted(scope.pinned) for fact in owed.named]
    holding = scope.holding(owed.named)
    valued = _valued(holding)
    hypotheses = select(goal, scope.known(), named, opaques, valued)
    # What is derived holds wherever the assumptions do, so only these can stand in a counterexample's way.
    assumed = [fact.substituted(scope.pinned) for fact in scope.assumed]
    whole = has_structure(goal, *hypotheses)  # only then does the kernel read quantifiers
    read = {fact: fact.body if fact.is_plain else quantified(fact, valued) if whole else None for fact in assumed}
    stated = list(filter(None, read.values()))
    meant = [each for each in atoms_of(goal, *stated) if not opaques[each.name].arbitrary and each not in owed.unknowns]
    unstated = [show(atom, spellings) for atom in meant] + [str(fact) for fact in assumed if not read[fact]]
    if not unstated and not (whole and goal in hypotheses):  # which leaves no counterexample to stand in the way of
        hypotheses += stated
    if has_structure(goal, *hypotheses):
        flat = with_symbols(hypotheses, goal, opaques, spellings, valued=valued, order=owed.order, exact=not unstated)
    else:
        flat = flatten(hypotheses, goal, opaques, spellings, valued=holding, order=owed.order, exact=not unstated)
    return flat, unstated + [show(atom, spellings) for atom in flat.missing]


def _posed_as_printed(owed: Obligation) -> tuple[Flat, list[str]]:
    """With every fact that bears on the goal, and the instances of those that are quantified."""
    goal, opaques, spellings = owed.goal.body, owed.opaques, owed.spellings
    facts = bearing(goal, owed.scope.known(owed.named))
    holding = owed.scope.holding(owed.named)
    valued = _valued(holding) | with_positive_arguments(holding, facts, goal)
    hypotheses = [fact.body for fact in facts if fact.is_plain]
    general = [fact for fact in facts if not fact.is_plain]
    hypotheses += instances(general, goal, hypotheses, opaques, valued)
    wanted = general if owed.is_exact else about_bound_terms(general, goal, *hypotheses)
    stated = {fact: quantified(fact, valued) for fact in wanted}
    hypotheses += filter(None, stated.values())
    unstated = [str(fact) for fact, term in stated.items() if term is None]
    unstated += [
        show(each) for each in atoms_of(goal) if not opaques[each.name].arbitrary and each not in owed.unknowns
    ]
    hypotheses = list(dict.fromkeys(hypotheses))
    if has_structure(goal, *hypotheses):
        flat = with_symbols(hypotheses, goal, opaques, spellings, valued=valued, keeps_arguments=True)
    else:
        flat = flatten(hypotheses, goal, opaques, spellings, valued=holding, exact=owed.is_exact)
    return flat, unstated + [flat.notation.get(name := flat.variables[atom].name, name) for atom in flat.missing]


def _valued(holding: Sequence[Term]) -> set[Term]:
    """Terms that have values wherever these conditions hold."""
    signs = [each for each in map(oriented, holding) if each.op in ("<", "<=") and each.args[0] is ZERO]
    return always_evaluated(*holding) | {make("sqrt", each.args[1]) for each in signs}


def existential(owed: Obligation, flat: Flat) -> Existential:
    """A constant is an opaque call whose arguments are the variables that it may depend on."""
    allowed = set(owed.unknowns[0].args).intersection(*(each.args for each in owed.unknowns))
    sought = {flat.variables.get(each) for each in owed.unknowns}
    unsettled = {each.name for each in (*owed.unknowns, *owed.unchosen)}  # two constants must not depend on each other
    given = {
        name
        for term, name in flat.variables.items()
        if term in allowed or (term.op == "call" and allowed >= set(term.args) and _is_fixed(owed.opaques[term.name]))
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
