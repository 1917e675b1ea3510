"""A goal of calculus with all that is known there, and the values found for its derivatives, limits and totals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from checker.kernel.analysis.rules import RULES
from checker.kernel.analysis.table import LETTERS
from checker.kernel.theories.forms import atoms, has_value, is_total, normal, statements
from checker.kernel.theories.rules import Premise, lacking_values
from checker.kernel.verdict import Rejected
from checker.search.analysis.hypotheses import definition_of, instances_for
from checker.search.theories.state import LINEAR, PLAIN, Found, ProofState, Search, Tactic, Value
from checker.terms import ZERO, Captured, IllSorted, Term, applied, equal, is_scalar, less, make, sort_of, substitute

Method = Callable[["Calculation", Term], object]


@dataclass(frozen=True)
class Methods(Search):
    """What to try on a term or a statement, by its operator."""

    all_stages: Sequence[Sequence[Tactic]]  # `stages` may be only the first of these
    evaluating: Mapping[str, Callable[[Calculation, Term], Term | None]]  # adds an equation, and gives its other side
    valuing: Mapping[str, Method]  # shows that it has a value, where no formula is found
    stating: Mapping[str, Method]  # proves a statement


class Calculation(ProofState):
    rules = RULES

    def __init__(self, search: Search, known: Iterable[Term], goal: Term, parent: ProofState | None = None) -> None:
        super().__init__(search, known, goal, parent)
        self.outer = outer = cast("Calculation | None", parent)
        self.memory: dict[str, object] = {}  # for the tactics of other theories
        self.methods = cast(Methods, search)
        self.busy: set[tuple[str, Term]] = set(outer.busy) if outer else set()  # what is being worked on further out
        self.values: dict[Term, Term | None] = {}
        self.superseded: set[Term] = set(outer.superseded) if outer else set()  # steps towards a recorded value
        self.failed: set[tuple[str, Term]] = set()
        if outer:
            self.values = {x: v for x, v in outer.values.items() if v and normal(equal(x, v)) in self.known}
            self.failed = set(outer.failed) if self.known.keys() <= outer.known.keys() else set()

    def apply(self, rule: str, *terms: Term, level: int = PLAIN, first: Tactic | None = None) -> bool:
        if rule == "value" and terms[0].op in self.methods.valuing:
            return self.has(terms[0])
        if not self.tried.get((rule, terms, level), True) and self.first_time("again", rule, terms, len(self.known)):
            del self.tried[rule, terms, level]  # more is known by now
        try:
            return super().apply(rule, *terms, level=level, first=first)
        except (Rejected, IllSorted):  # the rule does not fit
            return False

    def attempt(self, premise: Premise, level: int, first: Tactic | None = None) -> Found | None:
        """Most premises only ask for what is known, or that a total term has a value."""
        parts = statements(premise.goal)
        rest = [each for each in parts if each not in self.known]
        if not premise.arbitrary and all(x.op == "==" and x.args[0] is x.args[1] and is_total(x) for x in rest):
            return Found({}, frozenset(parts) - frozenset(rest))
        return super().attempt(premise, level, first)

    def _relevant(self, goal: Term) -> list[Term]:
        return [each for each in super()._relevant(goal) if each not in self.superseded]

    def law(self, name: str, level: int = LINEAR, /, **values: Value) -> bool:
        """Apply a row of the table of calculus. A function's variables come before its term."""
        return self.apply(name, *_letters(values), level=level)

    def conclusion(self, name: str, /, **values: Value) -> Term:
        """What that row would give."""
        return normal(RULES[name](_letters(values))[1])

    def either_way(self, name: str, left: Term, right: Term, /, **values: Value) -> bool:
        """A row `left <=> right`, from whichever side has a value."""
        for shows in (self.is_valued, self.has):
            for suffix, side in (("", right), ("_back", left)):
                if all(map(shows, atoms(normal(side)))):
                    return self.law(name + suffix, **values)
        return False

    def have(self, condition: Term, level: int = PLAIN) -> bool:
        return all(each in self.known for each in statements(condition)) or self.apply("have", condition, level=level)

    def prove(self, level: int) -> Found | None:
        for goal in self.goals:
            if goal.op in self.methods.stating and not self.establish(goal):
                return None
        return super().prove(level)

    def establish(self, statement: Term) -> bool:
        statement = normal(statement)
        if statement not in self.known:
            self._once("state", statement, self.methods.stating[statement.op])
        return statement in self.known

    def _once(self, task: str, term: Term, method: Method) -> object:
        if (key := (task, term)) in self.busy or key in self.failed:
            return None
        self.search.leaves.left()
        self.busy.add(key)
        try:
            result = method(self, term)
        except Captured:  # a guess has put something random where it cannot be
            result = None
        finally:
            self.busy.remove(key)
        if not result:
            self.failed.add(key)
        return result

    def is_valued(self, atom: Term) -> bool:
        return not lacking_values(list(self.known), has_value(atom))

    def has(self, atom: Term) -> bool:
        """Whether it is shown to have a value."""
        atom = normal(atom)
        if atom.op not in self.methods.valuing:
            return self.is_valued(atom) or self.apply("value", atom)
        if not self.is_valued(atom):
            instances_for(self, atom)
        if not self.is_valued(atom) and not self.evaluate(atom):
            self._once("value", atom, self.methods.valuing[atom.op])
        return self.is_valued(atom)

    def evaluate(self, atom: Term) -> Term | None:
        """A simpler term that it is now known to equal."""
        atom = normal(atom)
        if atom not in self.values and atom.op in self.methods.evaluating:
            found = cast("Term | None", self._once("evaluate", atom, self.methods.evaluating[atom.op]))
            if found:
                self.record(atom, found)
        return self.values.get(atom)

    def record(self, atom: Term, value: Term) -> None:
        """Notes a value that follows from what has just been added."""
        key, outside = ("evaluate", atom), self.busy
        self.busy = outside | {key}
        if self.have(equal(atom, value), LINEAR):
            self.values[atom] = normal(value)
        else:
            self.failed.add(key)
        self.busy = outside

    def worked_out(self, term: Term, depth: int = 6) -> Term:
        """With each part that can be evaluated, or that a hypothesis defines, replaced by its value."""
        term = normal(term)
        found = {atom: self.evaluate(atom) or definition_of(self, atom) for atom in atoms(term) if depth}
        return substitute(term, {atom: self.worked_out(value, depth - 1) for atom, value in found.items() if value})

    def supposing(self, x: Term, *conditions: Term) -> Calculation:
        """A state for trying things out at any x that meets the conditions. Nothing in it goes into the proof."""
        inner = type(self)(self.search, Premise(make("and"), conditions, x).within(list(self.known)), make("and"), self)
        inner.failed.clear()
        return inner

    def is_positive(self, term: Term) -> bool:
        return sort_of(term) == "number" and is_scalar(term) and self.shows(less(ZERO, term))

    def supposed(self, goal: Term, case: Term, first: Callable[[Calculation], object]) -> bool:
        """Adds that the goal holds in this case. `first` starts off its proof."""

        def start(inner: ProofState) -> None:
            cast(Calculation, inner).busy.clear()
            first(cast(Calculation, inner))

        return self.apply("have", goal, case, level=LINEAR, first=start)


def _letters(values: Mapping[str, Value]) -> list[Term]:
    terms = []
    for letter, value in values.items():
        *parameters, term = value if isinstance(value, tuple) else (value,)
        terms += [applied(LETTERS[letter], *parameters), term]
    return terms
