"""Equations between matrices as rules that rewrite words, completed by their overlaps as far as is cheap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import add

import sympy

from checker.kernel.analysis.rules import arbitrary
from checker.kernel.matrices.words import (
    Polynomial,
    Word,
    mirrored,
    multiplied,
    polynomial,
    shape,
    spelt,
    with_plain_traces,
)
from checker.kernel.theories.forms import atoms, normal, stand_in
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, Expr, guess, literal
from checker.terms import ONE, ZERO, Term, make, num, substitute, subterms, unequal
from checker.terms.matrices import is_zero, matmul, transposed

_MOST_RULES = 60
_LONGEST = 7  # word that an overlap may have
_MOST_STEPS = 400


@dataclass(frozen=True, eq=False)
class Rule:
    """`matrix` is 0, and is `word` plus smaller words. It is the sum of the `steps`, unless it is simply known."""

    word: Word
    matrix: Term
    steps: tuple[Step, ...] = ()


Rank = tuple[int, int, list[tuple[bool, str]]]
Step = tuple[Term, Rule, Term]  # the rule's matrix, between two others


@dataclass
class System:
    state: Calculation
    rules: list[Rule] = field(default_factory=list)
    weights: dict[Term, int] = field(default_factory=dict)  # of the letters that an equation defines
    taken: set[Term] = field(default_factory=set)
    _crossed: set[tuple[Rule, Rule]] = field(default_factory=set)

    def update(self) -> None:
        """Takes in the equations that have become known."""
        known = [each.args[0].args[0] for each in self.state.stated("==") if _is_equation(each)]
        new = [matrix for matrix in known if matrix not in self.taken]
        self.taken.update(new)
        for matrix in new:
            self._weigh(polynomial(matrix))
        for matrix in sorted(new, key=lambda each: each.size):
            for version in (matrix, transposed(matrix)):
                rows, columns = shape(version)
                self._add(version, [(make("Identity", rows), Rule((), version), make("Identity", columns))])

    def _weigh(self, equation: Polynomial) -> None:
        """A symbol that is given by others outweighs them, so that it is written out."""
        for word in equation:
            letter = word[0][0] if len(word) == 1 else None
            others = [other for other in equation if other != word]
            is_apart = letter not in subterms(*(matrix for other in others for matrix, _ in other))
            if letter and letter.op == "sized" and is_apart and letter not in self.weights and others:
                self.weights[letter] = 1 + max(self._rank(other)[0] for other in others)
                return

    def _rank(self, word: Word) -> Rank:
        weight = sum(self.weights.get(matrix, 1) for matrix, _ in word)
        return weight, len(word), [(flag, stand_in(matrix)) for matrix, flag in word]

    def _add(self, matrix: Term, steps: list[Step]) -> None:
        """`matrix` is the sum of the steps."""
        rest, used = self.reduced(matrix)
        word = max(rest, key=self._rank, default=None)
        if not word or len(self.rules) >= _MOST_RULES:
            return
        if literal(rest[word]) is None and not self.state.shows(unequal(rest[word], ZERO)):
            return
        scale = 1 / rest[word]
        monic = as_matrix({other: simplified(each * scale) for other, each in rest.items()}, shape(matrix)[0])
        parts = [(scale * left, rule, right) for left, rule, right in steps]
        parts += [(-scale * left, rule, right) for left, rule, right in used]
        self.taken.add(monic)
        self.rules.append(Rule(word, monic, tuple(parts)))

    def reduced(self, matrix: Term) -> tuple[Polynomial, list[Step]]:
        """What is left of the matrix once the steps are taken from it."""
        (rows, columns), rest, steps = shape(matrix), _tidy(polynomial(normal(matrix))), list[Step]()
        while len(steps) < _MOST_STEPS and (found := next(self._matches(rest), None)):
            self.state.search.leaves.left()
            word, rule, at = found
            before, after = word[:at], word[at + len(rule.word) :]
            steps.append((rest[word] * spelt(before, rows), rule, spelt(after, columns)))
            taken = multiplied(multiplied({before: -rest[word]}, polynomial(rule.matrix)), {after: ONE})
            rest = _tidy({each: rest.get(each, ZERO) + taken.get(each, ZERO) for each in {**rest, **taken}})
        return rest, steps

    def _matches(self, terms: Polynomial) -> Iterator[tuple[Word, Rule, int]]:
        for word in sorted(terms, key=self._rank, reverse=True):
            for rule in self.rules:
                yield from ((word, rule, at) for at in range(len(word)) if word[at : at + len(rule.word)] == rule.word)

    def _step_for(self, trace: Term) -> tuple[Rule, Term, Term] | None:
        """A rule that makes a plain trace simpler, what follows its word there, and the trace's new value."""
        word = word_of(trace)
        for rule, rest in self._in_cycle(word):
            after = spelt(rest, shape(rule.matrix)[0])
            value = _solved_for(trace, with_plain_traces(make("trace", matmul(rule.matrix, after))))
            others = [word_of(each) for each in atoms(value) if each.op == "trace"] if value else []
            if value and all(self._weight_of(each) < self._weight_of(word) for each in others):
                return rule, after, value
        return None

    def value_of(self, number: Term) -> tuple[Term, list[tuple[Rule, Term]]]:
        """With every trace as simple as the rules make it, and the steps that this takes."""
        value, steps = simplified(with_plain_traces(normal(number))), list[tuple[Rule, Term]]()
        while len(steps) < _MOST_STEPS:
            self.state.search.leaves.left()
            found = ((each, self._step_for(each)) for each in atoms(value) if each.op == "trace")
            if (first := next(((trace, step) for trace, step in found if step), None)) is None:
                break
            trace, (rule, after, new) = first
            steps.append((rule, after))
            value = simplified(substitute(value, {trace: new}))
        return value, steps

    def _in_cycle(self, word: Word) -> Iterator[tuple[Rule, Word]]:
        """The rules that apply to a rotation of the word or of its transpose, each with what follows it there."""
        for rule in self.rules:
            for turned in (each[at:] + each[:at] for each in (word, mirrored(word)) for at in range(len(word))):
                if turned[: len(rule.word)] == rule.word:
                    yield rule, turned[len(rule.word) :]

    def _weight_of(self, word: Word) -> Rank:
        """Of a cycle: that of its least reading."""
        readings = (each[at:] + each[:at] for each in (word, mirrored(word)) for at in range(len(word)))
        return min(map(self._rank, readings))

    def complete(self) -> bool:
        """Adds the rules that come from two that overlap. Whether there were any."""
        count = len(self.rules)
        for _ in range(3):
            for one, other in [(a, b) for a in self.rules for b in self.rules if (a, b) not in self._crossed]:
                self._crossed.add((one, other))
                for word, at in _overlaps(one.word, other.word):
                    self._cross(word, one, other, at)
        return len(self.rules) > count

    def _cross(self, word: Word, one: Rule, other: Rule, at: int) -> None:
        rows, columns = shape(spelt(word, ONE))
        first = (make("Identity", rows), one, spelt(word[len(one.word) :], columns))
        second = (-spelt(word[:at], rows), other, spelt(word[at + len(other.word) :], columns))
        self._add(reduce(add, (matmul(u, rule.matrix, v) for u, rule, v in (first, second))), [first, second])

    def establish(self, rule: Rule) -> bool:
        return (
            not rule.steps or normal(is_zero(rule.matrix)) in self.state.known or self.combine(rule.matrix, rule.steps)
        )

    def combine(self, matrix: Term, steps: Sequence[Step], level: int = 1) -> bool:
        """Adds that the matrix is 0, as it is the sum of the steps."""
        terms = [each for left, rule, right in steps for each in (left, rule.matrix, right)]
        is_ready = all(self.establish(rule) for _, rule, _ in steps)
        self.taken.add(normal(matrix))
        return is_ready and self.state.apply("matrix_ring", matrix, *terms, level=level)


def word_of(trace: Term) -> Word:
    """Of a plain trace."""

    def letters(matrix: Term) -> Word:
        if matrix.op == "matmul":
            return letters(matrix.args[0]) + letters(matrix.args[1])
        return ((matrix.args[0], True),) if matrix.op == "transpose" else ((matrix, False),)

    return letters(trace.args[0])


@lru_cache(maxsize=5_000)
def _solved_for(atom: Term, vanishing: Term) -> Term | None:
    algebra = Algebra(arbitrary("real", vanishing))

    def solution() -> Term | None:
        slope = algebra.of(vanishing).diff(algebra.of(atom))
        is_plain = slope.is_Rational and slope != 0
        return algebra.term((algebra.of(atom) - algebra.of(vanishing) / slope).expand()) if is_plain else None

    return guess(solution)


def _is_equation(relation: Term) -> bool:
    return relation.args[0].op == "squares" and relation.args[1] is ZERO


def _overlaps(one: Word, other: Word) -> Iterator[tuple[Word, int]]:
    """Each word that starts with the one and has the other at a place within it, and that place."""
    for at in range(len(one)):
        shared = min(len(one) - at, len(other))
        word = one + other[shared:]
        if one[at : at + shared] == other[:shared] and (at or one != other) and len(word) <= _LONGEST:
            yield word, at


@lru_cache(maxsize=20_000)
def simplified(coefficient: Term) -> Term:
    if (value := literal(coefficient)) is not None:
        return num(value)
    algebra = Algebra(arbitrary("real", coefficient))
    return guess(lambda: algebra.term(_cancelled(algebra.of(coefficient)))) or coefficient


def _cancelled(expr: Expr) -> Expr:
    has_divisor = any(each.exp.is_negative and each.base.is_Add for each in expr.atoms(sympy.Pow))
    return sympy.cancel(expr) if has_divisor else sympy.expand(expr, power_exp=False, log=False)


def _tidy(terms: Polynomial) -> Polynomial:
    return {word: value for word, each in terms.items() if (value := simplified(each)) is not ZERO}


def as_matrix(terms: Polynomial, rows: Term) -> Term:
    return reduce(add, (spelt(word, rows) if each is ONE else each * spelt(word, rows) for word, each in terms.items()))


def system_of(state: Calculation) -> System:
    """That of the state, which starts from its parent's."""
    if "system" not in state.memory:
        outer = system_of(state.outer) if state.outer and state.outer.known.keys() <= state.known.keys() else None
        state.memory["system"] = (
            System(state, [*outer.rules], {**outer.weights}, {*outer.taken}, {*outer._crossed})
            if outer
            else System(state)
        )
    system = state.memory["system"]
    assert isinstance(system, System)
    system.update()
    return system
