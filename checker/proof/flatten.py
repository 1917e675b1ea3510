"""Opaque calls and predicates to variables, so that the kernel sees a scalar sequent.

Any interpretation of the opaque names gives the new variables values that meet the hypotheses added here (ranges and
congruence), so a proof of the scalar sequent is a proof of the original. Conversely a counterexample is an
interpretation, provided that no congruence is `missing`.
"""

import keyword
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, count
from typing import Any

from checker.proof.facts import (
    INTEGER_KINDS,
    Opaque,
    always_evaluated,
    has_value,
    is_total,
    range_of,
)
from checker.proof.identity import difference, identity, is_tautology
from checker.terms import (
    CONNECTIVES,
    FUNCTIONS,
    OUTCOME,
    VARIABLE_OPS,
    Sequent,
    Term,
    all_of,
    any_of,
    equal,
    make,
    num,
    rebuild,
    show,
    subterms,
    unequal,
    variable,
    variables_of,
)
from checker.terms.printing import spelling

MAX_CONGRUENCES = 40
Spellings = Mapping[Any, str]  # the author's, of each name, and of opaque terms that are not written as calls


@dataclass(frozen=True)
class Flat:
    sequent: Sequent
    variables: Mapping[Term, Term]  # for each opaque term and each variable, the variable that stands for it
    notation: Mapping[str, str]
    missing: tuple[Term, ...]  # opaque terms that may be equal to another, which the sequent does not say
    parts: Mapping[Term, Term]  # what each opaque term, variable or larger part has become


def atoms_of(*terms: Term) -> list[Term]:
    """The opaque calls and predicates, each after those in its arguments."""
    return list(dict.fromkeys(atom for term in terms for atom in _atoms(term)))


@lru_cache(maxsize=50_000)
def _atoms(term: Term) -> tuple[Term, ...]:
    within = tuple(dict.fromkeys(chain.from_iterable(map(_atoms, term.args))))
    return (*within, term) if term.op in ("call", "vector_call", "predicate") else within


def arguments_of(atom: Term) -> list[Term]:
    """The numbers that an opaque term is given, within its objects too."""
    given = [arg for arg in atom.args if arg is not OUTCOME]
    return [number for arg in given for number in (arguments_of(arg) if arg.op == "object" else [arg])]


@lru_cache(maxsize=10_000)
def head_of(atom: Term) -> Hashable:
    """What is left of an opaque term without its arguments: its name, and those of its objects."""
    return atom.name, tuple(head_of(arg) if arg.op == "object" else None for arg in atom.args)


def equations(left: Term, right: Term) -> list[tuple[Term, Term]] | None:
    """What must be equal for congruence to equate two terms; None if it never does."""
    if left.name != right.name or len(left.args) != len(right.args):
        return None
    needed: list[tuple[Term, Term]] = []
    for one, other in zip(left.args, right.args, strict=True):
        if "object" in (one.op, other.op):  # nothing can be said of objects but through opaque terms
            inner = equations(one, other)
            if inner is None:
                return None
            needed += inner
        elif (gap := difference(one, other)) is None:
            needed.append((one, other))
        elif gap:
            return None
    return needed


def flatten(
    hypotheses: Sequence[Term],
    goal: Term,
    opaques: Mapping[str, Opaque],
    spellings: Spellings,
    *,
    valued: Iterable[Term] = (),
    order: Sequence[Term] = (),
    exact: bool = True,
) -> Flat:
    """`valued` are terms that are known to have a value wherever the hypotheses hold; `order` sorts variables.

    Unless `exact`, hypotheses no longer say that their arguments have values, which only counterexamples need.
    """
    parts = subterms(goal, *hypotheses)
    variables, notation = _variables(parts, opaques, spellings)
    certain = always_evaluated(*hypotheses, *valued)
    done: dict[Term, Term] = {}

    def number(term: Term) -> Term:
        if term not in done:
            done[term] = variables.get(term) or rebuild(term, map(number, term.args))
        return done[term]

    def condition(term: Term, known: set[Term]) -> Term:
        """With the same value as `term`, and none where an argument has none."""
        if term.op in CONNECTIVES and term.op != "chain":
            return rebuild(term, [condition(arg, known) for arg in term.args])
        plain = make(">", variables[term], num(0)) if term.op == "predicate" else number(term)
        shown = always_evaluated(plain)
        doubtful = [number(arg) for atom in atoms_of(term) for arg in arguments_of(atom) if arg not in known]
        return all_of([*(has_value(arg) for arg in doubtful if not is_total(arg) and arg not in shown), plain])

    taken = set() if exact else set(parts)
    stated = [each for hypothesis in hypotheses for each in unjoined(condition(hypothesis, taken))]
    stated = [each for each in stated if not _is_redundant(each, stated)]
    atoms = list({variables[atom]: atom for atom in atoms_of(goal, *hypotheses)}.values())
    ranges = [each for atom in atoms for each in range_of(variables[atom], opaques[atom.name].kind)]
    congruences: list[Term] = []
    missing: list[Term] = []
    for left, right in combinations(atoms, 2):
        if (needed := equations(left, right)) is None:
            continue
        # A hypothesis about an argument with no value would exclude the very points where the goal has none.
        safe = all(is_total(side) or side in certain for pair in needed for side in pair)
        if safe and len(congruences) < MAX_CONGRUENCES:
            differ = [unequal(number(one), number(other)) for one, other in needed]
            congruences.append(any_of([*differ, equal(variables[left], variables[right])]))
        else:
            missing += [left, right]
    everything, claim = tuple(dict.fromkeys([*ranges, *stated, *congruences])), condition(goal, certain)
    used = variables_of(*everything, claim)
    ordered = tuple(dict.fromkeys([*(variables[each] for each in order if variables.get(each) in used), *used]))
    notation = {each.name: notation[each.name] for each in ordered if each.name in notation}
    become = {term: make(">", name, num(0)) if term.op == "predicate" else name for term, name in variables.items()}
    return Flat(Sequent(ordered, everything, claim), variables, notation, tuple(missing), become)


def _is_redundant(hypothesis: Term, others: list[Term]) -> bool:
    if hypothesis.op == "or" and hypothesis.args and all(map(is_total, hypothesis.args[:-1])):
        return hypothesis.args[-1] in others or is_tautology(hypothesis.args[-1])
    return is_tautology(hypothesis)


def unjoined(condition: Term) -> tuple[Term, ...]:
    return condition.args if condition.op == "and" else (condition,)


class Namer:
    """Gives names that claim text can hold, and keeps the author's spelling of each."""

    def __init__(self, parts: Iterable[Term], spellings: Spellings) -> None:
        names = [part.name for part in parts if part.op in VARIABLE_OPS and "@" not in part.name]
        self.spellings = spellings
        self.notation = {name: spellings[name] for name in names if name in spellings}
        self._taken = {*names, *FUNCTIONS, *keyword.kwlist, "E", "pi"}

    def name(self, part: Term, text: str | None = None) -> str:
        text = text or self.spellings.get(part) or show(part, self.spellings)
        stem = re.sub(r"\W+", "_", show(part)).strip("_")
        stem = stem if len(stem) <= 16 and stem.isidentifier() else spelling(part.name)
        stem = stem if stem.isidentifier() else "value"
        name = next(each for n in count(1) if (each := stem if n == 1 else f"{stem}_{n}") not in self._taken)
        self._taken.add(name)
        if text != name:
            self.notation[name] = f"[{text}]" if part.op == "predicate" else text
        return name

    def variable(self, part: Term) -> Term:
        """A parameter keeps its name."""
        return make(part.op, name=self.name(part)) if "@" in part.name else part

    def reserve(self, *names: str) -> None:
        self._taken.update(names)


def _variables(
    parts: list[Term], opaques: Mapping[str, Opaque], spellings: Spellings
) -> tuple[dict[Term, Term], dict[str, str]]:
    namer = Namer(parts, spellings)
    variables: dict[Term, Term] = {}
    by_identity: dict[Hashable, Term] = {}
    for part in sorted(parts, key=lambda part: part.size):  # the shortest spelling gives the name
        if part.op in VARIABLE_OPS:
            variables[part] = namer.variable(part)
        elif part.op in ("call", "predicate"):
            if (key := identity(part)) not in by_identity:
                by_identity[key] = variable(namer.name(part), integer=opaques[part.name].kind in INTEGER_KINDS)
            variables[part] = by_identity[key]
    return variables, namer.notation
