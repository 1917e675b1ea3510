"""One goal with all that is known there. Tactics add facts by the kernel's rules, until a scalar proof succeeds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from checker.kernel.meaning import holds
from checker.kernel.rules import follows
from checker.kernel.theories.forms import atoms, bilinear, is_total, normal, scalar, statements
from checker.kernel.theories.rules import RULES, Premise, is_plain, lacking_values
from checker.kernel.theories.table import LETTERS
from checker.search.scalar.solver import unknowns
from checker.search.theories.algebra import TOTALS, Frame, shallow
from checker.search.theories.leaves import Leaves
from checker.search.theories.models import is_refutable
from checker.terms import (
    ONE,
    OUTCOME,
    RELATIONS,
    ZERO,
    Captured,
    IllSorted,
    Term,
    applied,
    equal,
    fresh,
    is_random,
    make,
    sort_of,
    subterms,
)
from checker.terms.operators import SET_BINDERS
from checker.terms.prefix import to_prefix

# How far the search for a premise may go: it uses the stages of tactics up to this one.
PLAIN, LINEAR, FULL = 0, 1, 99
Tactic = Callable[["ProofState"], object]
Value = Term | tuple[Term, ...]  # for a letter of a row; a function's variables come before its term
_DEEPEST = 18  # premises of premises
_PREMISES_OF_A_GUESS = 300
_MOST_EVENTS = 2
_STEPS = {PLAIN: 60, LINEAR: 150, FULL: 150}


@dataclass(frozen=True)
class Found:
    """A proof or a step of one, with the statements that it rests on."""

    evidence: Mapping[str, Any]
    used: frozenset[Term]


@dataclass(frozen=True)
class OnDemand:
    """The tactics that are called for when they are needed, and not in a stage."""

    valuers: Mapping[str, Callable[[ProofState, Term], bool]]  # for the atoms whose parts do not give them a value
    linearise: Tactic
    statements: Sequence[Tactic]  # for goals that no scalar proof can reach


@dataclass(frozen=True)
class Search:
    leaves: Leaves
    stages: Sequence[Sequence[Tactic]]
    on_demand: OnDemand


@lru_cache(maxsize=20_000)
def _is_tautology(goal: Term) -> bool:
    return is_plain(goal) and all(map(is_total, atoms(bilinear(goal)))) and follows(holds(scalar(goal)), ())


def _may_condition(*terms: Term) -> bool:
    return any(part.op in ("Mean_given", "independent") for part in subterms(*terms))


def _values(event: Term) -> tuple[Term, ...]:
    """Of an indicator or an If, where its condition holds and where it fails."""
    return event.args[1:] or (ONE, ZERO)


class ProofState:
    rules = RULES

    def __init__(self, search: Search, known: Iterable[Term], goal: Term, parent: ProofState | None = None) -> None:
        self.search, self.parent = search, parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.known = dict.fromkeys(known)
        self.goals = statements(goal)
        self.goal = make("and", *filter(is_plain, self.goals))
        self.indices: tuple[Term, ...] = parent.indices if parent else ()  # the variables of opened quantifiers
        self.given = set() if parent else set(self.known)  # what any shared variable makes relevant
        self.assumed: list[Term] = parent.assumed if parent else list(self.known)  # all else is derived from these
        self.facts: dict[Term, Found] = {}
        # What the tactics work on: the goal, the hypotheses and their instances, and lemmas as they are found.
        self.focus = [self.goal, *(() if parent else filter(is_plain, self.known))]
        self.splits: list[Term] = []  # conditions under which more is known
        self.expansions: dict[Term, Term] = {}  # totals, as linearity takes them apart
        self.rewrites: dict[Term, Term] = {}  # atoms, and totals that they are known to equal
        self.tried: dict[tuple[Any, ...], bool] = {}
        self.allowance: Iterator[int] | None = parent.allowance if parent else None  # of premises to attempt
        self.level = FULL
        # How many times a proof may pass to another outcome.
        self.most_outcomes: int = parent.most_outcomes if parent else 6 if _may_condition(*self.known, goal) else 2
        self.arbitrary: Term | None = None  # the variable of the quantifier that was opened for this goal
        self.guards: list[Term] = []  # what is supposed for this goal. It may be absurd, so it is always relevant
        self.valuing: tuple[Term, ...] = parent.valuing if parent else ()  # atoms whose values are being sought
        self.reopens = False  # at another outcome or in a new case, where earlier work may not carry over

    # What there is to work on

    def atoms(self, *ops: str, derived: bool = True) -> list[Term]:
        """Of the focus, and of the facts added here unless `derived` is false."""
        terms = [*self.focus, *filter(is_plain, self.facts if derived else ())]
        return list(dict.fromkeys(atom for term in terms for atom in atoms(bilinear(term)) if atom.op in ops))

    def totals(self, *, derived: bool = True) -> list[Term]:
        return self.atoms(*TOTALS, derived=derived)

    def numeric_totals(self, *, derived: bool = True) -> list[Term]:
        return [atom for atom in self.totals(derived=derived) if sort_of(atom) == "number"]

    def parts(self, *ops: str) -> list[Term]:
        """Of the focus, outside sums and expectations."""
        return list(dict.fromkeys(part for term in self.focus for part in shallow(term) if part.op in ops))

    def stated(self, *ops: str) -> list[Term]:
        return [each for each in self.known if each.op in ops]

    @property
    def asks_only_values(self) -> bool:
        return all(goal.op == "==" and goal.args[0] is goal.args[1] for goal in self.goal.args)

    def is_at_hand(self, term: Term) -> bool:
        """A random term speaks of one outcome, so it is only where the focus does."""
        return not is_random(term) or any(map(is_random, self.focus))

    def attend(self, atom: Term) -> None:
        """Work on what the atom has been rewritten to."""
        if atom in self.rewrites:
            self.focus.append(equal(atom, self.rewrites[atom]))

    def first_time(self, *key: object) -> bool:
        """Whether neither this state nor one around it has yet set about this."""
        state: ProofState | None = self
        while state and key not in state.tried:
            state = None if state.reopens else state.parent
        self.tried[key] = True
        return state is None

    # Adding facts

    def apply(self, rule: str, *terms: Term, level: int = PLAIN, first: Tactic | None = None) -> bool:
        """Add the rule's fact, if its premises can be proved. `first` starts off the proof of the last premise."""
        self.search.leaves.left()
        if (key := (rule, terms, level)) not in self.tried:
            self.tried[key] = False
            try:
                premises, fact = self.rules[rule](list(terms))
                new = [each for each in statements(fact) if each not in self.known]
            except (Captured, IllSorted):  # a guess has put something random where it cannot be
                return False
            proofs: list[Found] = []
            for premise in premises if new else ():
                if not (proof := self.attempt(premise, level, first if premise is premises[-1] else None)):
                    return False
                proofs.append(proof)
            step = {"rule": rule, "terms": [*map(to_prefix, terms)], "premises": [each.evidence for each in proofs]}
            self.facts |= dict.fromkeys(new, Found(step, frozenset().union(*(each.used for each in proofs))))
            self.known |= dict.fromkeys(new)
            self.tried[key] = True
        return self.tried[key]

    def row(self, name: str, level: int = PLAIN, /, **values: Value) -> bool:
        """Apply a row of the kernel's table, with these values for its letters."""
        terms = []
        for letter, value in values.items():
            *parameters, term = value if isinstance(value, tuple) else (value,)
            terms += [applied(LETTERS[letter], *parameters), term]
        return self.apply(name, *terms, level=level)

    def over(self, name: str, frame: Frame, level: int = PLAIN, /, **values: Value) -> bool:
        """A row about the frame's range."""
        return self.row(name, level, m=frame.limits[0], n=frame.limits[1], **values)

    def linear(self, relation: str, frame: Frame, pairs: Iterable[tuple[Term, Term]], level: int = PLAIN) -> bool:
        """That the sum of each coefficient times the total of its part is related so to 0."""
        terms = [term for coefficient, part in pairs for term in (coefficient, frame.total(part))]
        if any(map(frame.varies, terms[::2])):
            return False
        return bool(terms) and self.apply(f"linear {relation}", *terms, level=level)

    def cases(self, condition: Term, level: int = PLAIN) -> bool:
        """The goal where the condition holds, and where it does not."""
        return all(self.apply("have", self.goal, case, level=level) for case in (condition, make("not", condition)))

    def shows(self, condition: Term) -> bool:
        """Whether it follows at once. Nothing is added."""
        if (key := ("shows", condition, len(self.known))) not in self.tried:
            self.tried[key] = self.attempt(Premise(condition), PLAIN) is not None
        return self.tried[key]

    def has_value(self, atom: Term) -> bool:
        """Whether it is known or can be shown."""
        if not lacking_values(list(self.known), atom):
            return True
        if atom.op not in SET_BINDERS:
            return self.apply("value", atom)
        if (key := ("valued", atom)) not in self.tried and atom not in self.valuing:
            self.tried[key] = False
            outside = self.valuing, self.allowance
            self.valuing, self.allowance = (*self.valuing, atom), None  # a value is no guess, but a necessity
            self.tried[key] = bool((valuer := self.search.on_demand.valuers.get(atom.op)) and valuer(self, atom))
            self.valuing, self.allowance = outside
        return self.tried.get(key, False) and not lacking_values(list(self.known), atom)

    # Proving

    def child(self, premise: Premise) -> ProofState:
        """The state in which a premise is sought. Nothing in it enters the proof unless `attempt` puts it there."""
        child = type(self)(self.search, premise.within(list(self.known)), premise.goal, self)
        child.focus += [each for condition in premise.assuming for each in statements(condition)]
        child.assumed = premise.within(self.assumed)
        child.indices += (premise.arbitrary,) if premise.arbitrary else ()
        child.arbitrary = premise.arbitrary
        child.reopens = premise.arbitrary in self.indices
        return child

    def attempt(self, premise: Premise, level: int, first: Tactic | None = None) -> Found | None:
        if not premise.assuming and not premise.arbitrary:  # most premises need no search
            goals = statements(premise.goal)
            if all(goal in self.known or _is_tautology(goal) for goal in goals):
                return Found({}, frozenset(goal for goal in goals if goal in self.known))
        if self.allowance and next(self.allowance, None) is None:
            return None
        child = self.child(premise)
        supposed = [each for condition in premise.assuming for each in statements(condition)]
        if child.depth > _DEEPEST or child.indices.count(OUTCOME) > self.most_outcomes:
            return None
        if premise.goal is self.goal and supposed:  # a case of the same goal
            child.given, child.reopens = self.given, level == FULL
            child.focus += self.focus[1:] if level == FULL else []
        elif level == FULL and not premise.arbitrary:  # a search at full length is dear, and most guesses are wrong
            child.allowance = self.allowance or iter(range(_PREMISES_OF_A_GUESS * self.search.leaves.patience))
            testable = OUTCOME not in self.indices and not is_plain(premise.goal)
            if testable and is_refutable(child.assumed, premise.goal, self.search.leaves.left() / 8):
                return None
        if first:
            first(child)
        proof = child.prove(level)
        return proof and Found(proof.evidence, proof.used - set(supposed))

    def prove(self, level: int) -> Found | None:
        self.level = level
        for goal in self.goals:
            if goal.op == "forall" and goal not in self.known and not self._generalise(goal):
                return None
            if goal.op == "or" and goal not in self.known and self._needs_guards(goal) and not self._suppose(goal):
                return None
        if any(goal not in self.known for goal in self.goals if not is_plain(goal)):
            self._seek_statements()
        if any(goal not in self.known for goal in self.goals if not is_plain(goal)):
            return None
        rest = make("and", *(goal for goal in self.goals if goal not in self.known))
        if self.parent and not atoms(bilinear(rest)):
            return self._finish()
        return (self._finish() if follows(holds(scalar(rest)), ()) else None) or self._by_stages()

    def _by_stages(self) -> Found | None:
        size = -1
        for stage in self.search.stages[: self.level + 1]:
            for tactic in stage:
                tactic(self)
            if size < 0 and not all(self.has_value(x) for x in atoms(bilinear(self.goal)) if x.op in SET_BINDERS):
                return None
            if size != len(self.known):  # with no new fact, another attempt would fail like the last
                size = len(self.known)
                if proof := self._finish() or self._by_cases():
                    return proof
        return None

    def _by_cases(self) -> Found | None:
        """On an indicator. Z3 splits cases itself, but the scalar search needs them apart for exp, log and powers."""
        events = [
            atom for atom in atoms(bilinear(self.goal)) if atom.op in ("Ind", "If") and not self._is_settled(atom)
        ]
        if not events or len(events) > _MOST_EVENTS or not self.first_time("cases", self.goal, len(self.known)):
            return None
        if events[0].op == "Ind" and all(
            part.op == "real"
            for part in unknowns(*(holds(scalar(x)) for x in (self.goal, *(each.args[0] for each in events))))
        ):
            return None
        for condition, value in zip(
            (events[0].args[0], make("not", events[0].args[0])), _values(events[0]), strict=True
        ):

            def first(inner: ProofState, value: Term = value) -> None:
                inner.apply("have", equal(events[0], value))

            if not self.apply("have", self.goal, condition, first=first):
                return None
        return self._finish()

    def _is_settled(self, indicator: Term) -> bool:
        return any(equal(indicator, value) in self.known for value in _values(indicator))

    def _generalise(self, goal: Term) -> bool:
        bound = goal.args[1]
        taken = [x for each in (*self.known, goal) for x in each.variables]
        x = bound if bound is OUTCOME else fresh(make(bound.op, name="i" if bound.op == "int" else "x"), taken)
        return self.apply("general", goal, x, level=self.level)

    def _needs_guards(self, goal: Term) -> bool:
        """Whether a rule, and not only the scalar proof, must hear that the first alternatives fail."""
        if not goal.args[1:] or not all(each.op in (*RELATIONS, "not") for each in goal.args[:-1]):
            return False
        if normal(make("not", goal.args[0])) is goal.args[-1]:  # it only says that a condition has a value
            return False
        is_over_set = self.arbitrary is not None and self.arbitrary.op in ("real", "vector")
        has_set = any(part.op in SET_BINDERS for part in subterms(goal))
        return not is_plain(goal) or is_over_set or has_set or bool(lacking_values(list(self.known), goal))

    def _suppose(self, goal: Term) -> bool:
        *others, last = goal.args
        guards = [each.args[0] if each.op == "not" else normal(make("not", each)) for each in others]

        def first(inner: ProofState) -> None:
            inner.guards = [each for guard in guards for each in statements(guard) if is_plain(each)]

        return self.apply("have", last, *guards, level=self.level, first=first) and goal in self.known

    def _seek_statements(self) -> None:
        """Laws and independence come only from hypotheses and rows."""
        self.focus += [goal for goal in self.goals if not is_plain(goal) and goal.op != "forall"]
        for tactic in self.search.on_demand.statements:
            tactic(self)
        self.focus = list(filter(is_plain, self.focus))

    def _finish(self) -> Found | None:
        rest = make("and", *(goal for goal in self.goals if goal not in self.known))
        used = [goal for goal in self.goals if goal in self.known]
        for atom in lacking_values(list(self.known), rest):
            if not self.has_value(atom):
                return None
        for atom in atoms(bilinear(rest)):
            if not is_total(atom):
                used.append(next(x for x in self.known if x.op in RELATIONS and atom in atoms(bilinear(x))))
        steps = _STEPS[self.level] * (1 if self.parent else 3)
        if (leaf := self.search.leaves.prove(self._relevant(rest), rest, steps)) is None:
            return None
        needed = {*used, *leaf[1]}
        steps_taken: list[Mapping[str, Any]] = []
        for statement, fact in reversed(self.facts.items()):
            if statement in needed:
                needed |= fact.used
                steps_taken = [fact.evidence, *(each for each in steps_taken if each is not fact.evidence)]
        evidence = {key: value for key, value in (("facts", steps_taken), ("proof", leaf[0])) if value}
        return Found(evidence, frozenset(needed - self.facts.keys()))

    def _relevant(self, goal: Term) -> list[Term]:
        """The statements that are linked to the goal by atoms, or by variables if they are given or have no atoms."""
        events = [atom for atom in atoms(bilinear(goal)) if atom.op in ("Ind", "If") and self._is_settled(atom)]
        settled = {each for atom in events for each in statements(RULES["value"]([atom])[1]) if each.op == "or"}
        # Once their products with other vectors are known, equations between vectors only slow the solver.
        settled |= {each for each in self.known if each.op == "==" and all(sort_of(x) == "vector" for x in each.args)}
        links = {}
        for each in filter(is_plain, self.known):
            if each in settled:
                continue
            own = {scalar(atom) for atom in atoms(bilinear(each))}
            links[each] = own if own and each not in self.given else scalar(each).variables
        reached, chosen = set(scalar(make("and", goal, *self.guards)).variables), set()
        everything = not reached and not self.parent  # as when the goal is a contradiction
        while more := [x for x in links if x not in chosen and (everything or not links[x] or links[x] & reached)]:
            chosen.update(more)
            reached.update(*(scalar(each).variables for each in more))
        return [each for each in links if each in chosen]
