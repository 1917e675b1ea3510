"""Asking Z3 about a goal, with the facts that bear on it and what is known of each atom."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from checker.kernel.meaning import CORE_RELATIONS
from checker.kernel.rules import leaf_script
from checker.kernel.scalar.arithmetic import polynomial_parts, solve
from checker.search.floats import truth
from checker.search.limits import check_within
from checker.search.scalar.atoms import normal_form
from checker.search.scalar.context import Context
from checker.search.scalar.facts import implied_facts, normal_facts
from checker.search.scalar.functions import TRANSCENDENTAL
from checker.search.scalar.lemmas import CASE_AXIOMS, defining_cases, use
from checker.search.scalar.normal import common_unit, root_equation, root_index
from checker.search.scalar.polynomial import Poly
from checker.search.scalar.proof import DeadEnd, Proof, step
from checker.search.scalar.ranges import literal_bound, ranges
from checker.search.scalar.units import in_unit, member
from checker.terms import ONE, VARIABLE_OPS, ZERO, Term, at_most, less, subterms


@dataclass(frozen=True)
class Effort:
    units: int  # Z3's own, which count the same on every machine
    seconds: float  # a backstop, as some units take much longer than others
    most_unknowns: int
    highest_degree: int
    rich: bool  # whether atoms are compared with each other and with their tangents


SLIGHT = Effort(20_000, 0.1, 9, 4, rich=False)
MODEST = Effort(100_000, 0.3, 16, 14, rich=True)
GREAT = Effort(2_000_000, 1.2, 12, 40, rich=True)
_MOST_PAIRS = 60  # of atoms that are compared


def unknowns(*terms: Term) -> list[Term]:
    """The parts that Z3 sees as variables."""
    seen: dict[Term, bool] = {}

    def visit(term: Term) -> None:
        if term not in seen:
            parts = polynomial_parts(term)
            seen[term] = parts is None
            for part in parts or ():
                visit(part)

    for term in terms:
        visit(term)
    return [term for term, whole in seen.items() if whole]


def _degree(term: Term) -> int:
    degrees: dict[Term, int] = {}
    for part in subterms(term):
        parts = polynomial_parts(part)
        inner = [degrees[each] for each in parts or ()]
        if part.op == "**" and parts:
            degrees[part] = inner[0] * int(part.args[1].value)
        else:
            degrees[part] = 1 if parts is None else sum(inner) if part.op == "*" else max(inner, default=0)
    return degrees[term]


def by_arithmetic(context: Context, formula: Term, effort: Effort) -> Proof:
    if _degree(formula) > effort.highest_degree or len(unknowns(formula)) > effort.most_unknowns or formula.size > 3000:
        raise DeadEnd
    asked = set()
    for wide in (False, True):
        premises = _premises(context, formula, effort, wide)
        formulas = [premise.conclusion for premise in premises]
        parts = unknowns(formula, *formulas)
        if len(parts) > effort.most_unknowns or (key := frozenset(formulas)) in asked:
            break
        asked.add(key)
        answer = _ask(context, leaf_script(formula, formulas, False), effort)
        if answer == "unsat":
            return step("arithmetic", formula, *premises)
        discrete = any(part.op == "floor" or (effort.rich and part.op == "int") for part in parts)
        if answer == "sat" and discrete and _ask(context, leaf_script(formula, formulas, True), SLIGHT) == "unsat":
            return step("arithmetic", formula, *premises, detail="integers")
        if answer == "unknown":
            break
    raise DeadEnd


def _ask(context: Context, script: str, effort: Effort) -> str:
    answers = context.search.answers
    if (script, effort.units) not in answers:
        seconds = min(effort.seconds, context.search.seconds_left())
        answers[script, effort.units] = solve(script, effort.units, check_within(seconds))
    return answers[script, effort.units]


def _premises(context: Context, formula: Term, effort: Effort, wide: bool) -> list[Proof]:
    """Narrowly, the facts about the goal's own variables; widely, all that are linked to them."""
    about = formula.variables or frozenset(context.variables)
    for _ in context.variables if wide else ():
        about = about.union(*(fact.variables for fact in context.facts if fact.variables & about))
    normal = (implied_facts if effort.rich else normal_facts)(context, about)
    facts = [fact.proof for fact in normal]
    facts += [
        proof
        for fact, proof in context.facts.items()
        if (fact.variables & about or not fact.variables)
        and (fact.op not in CORE_RELATIONS or not fact.variables or not context.memo("facts").get(fact, True))
    ]
    facts = [each for each in facts if each.conclusion.variables <= about]
    facts = [each for each in facts if _degree(each.conclusion) <= max(effort.highest_degree, 2)]
    own = set(subterms(formula))
    if not (wide and effort.rich) and formula.variables:  # leave out facts that would bring in more functions
        facts = [each for each in facts if all(_tame(part) or part in own for part in unknowns(each.conclusion))]
    facts += [bound for (x, _), bound in ranges(context).items() if x in about and not wide]
    chosen = {each.conclusion: each for each in facts}
    described: list[Term] = []
    while fresh := [atom for atom in unknowns(formula, *chosen) if atom not in described]:
        if len(described) > 2 * effort.most_unknowns:
            raise DeadEnd
        described += fresh
        for atom in fresh:
            chosen.update({each.conclusion: each for each in _atom_facts(context, atom, effort.rich)})
    for first, second in list(combinations([atom for atom in described if atom.args], 2))[:_MOST_PAIRS]:
        chosen.update({each.conclusion: each for each in _pair_facts(context, first, second, effort.rich)})
    return list(chosen.values())


def _tame(atom: Term) -> bool:
    """Whether a few small facts tell Z3 enough about it."""
    return atom.op in VARIABLE_OPS or atom.op in CASE_AXIOMS or not atom.variables or root_index(atom) == 2


def is_algebraic(poly: Poly) -> bool:
    """Whether Z3 can be told all that there is to know about the atoms."""
    return not any(_is_transcendental(part) for part in subterms(*poly.atoms) if part.variables)


def _is_transcendental(part: Term) -> bool:
    if part.op == "**":
        return part.args[1].op != "num"
    return part.op in (*TRANSCENDENTAL, "factorial", "binomial")


def holds_of_any_atoms(context: Context, poly: Poly) -> bool:
    """Whether it stays at least 0 when each function that Z3 knows nothing of takes its values from other points."""
    parts = [part for part in subterms(poly.term) if part.variables and _is_transcendental(part)]
    shuffled = {part: np.roll(context.estimate(part)[0], 1 + index) for index, part in enumerate(parts)}
    holds, fails = truth(at_most(ZERO, poly.term), {**context.points, **shuffled}, {})
    return bool(holds.sum() > 20 and not fails.any())


def in_facts(context: Context, poly: Poly) -> bool:
    """Whether each atom that is a function of variables has them to itself, or is in some fact."""
    for atom in poly.atoms:
        shared = any(other is not atom and other.variables & atom.variables for other in poly.atoms)
        if (
            not _tame(atom)
            and shared
            and not any(
                f.poly and atom in f.poly.atoms and len(f.poly.atoms) > 1 for f in normal_facts(context, atom.variables)
            )
        ):
            return False
    return True


def _atom_facts(context: Context, atom: Term, rich: bool) -> list[Proof]:
    def compute() -> list[Proof]:
        found = []
        with suppress(DeadEnd):
            for fact in _describe(context, atom, rich):
                found += [fact] if fact else []
        return found

    return [] if atom.op in VARIABLE_OPS else context.once("atom facts", (atom, rich), compute, [])


def _describe(context: Context, atom: Term, rich: bool) -> Iterator[Proof | None]:
    inner = atom.args[0] if atom.args else atom
    if atom.op in CASE_AXIOMS:
        yield defining_cases(atom)
    elif atom.op == "floor":
        yield use("floor_bounds", x=inner)
    elif atom.op == "/":
        yield use("division", settle=context.require, x=inner, y=atom.args[1])
        return
    elif 0 < root_index(atom) <= (12 if rich else 4):
        yield use("power_nonnegative", settle=context.require, right=atom)
        yield root_equation(context, atom)
        return
    elif not atom.variables:
        yield from (literal_bound(atom, upper, {}, 9 if rich else 4) for upper in (False, True))
    else:
        for low, high in ((ZERO, atom), (atom, ZERO), (ONE, atom), (atom, ONE))[: 2 if atom.op == "log" else 4]:
            yield context.show(less(low, high)) or context.show(at_most(low, high))
        if rich:
            yield from (literal_bound(atom, upper, ranges(context), 3) for upper in (False, True))
        if atom.op in ("sin", "cos"):
            yield use("pythagoras", x=inner)
        elif atom.op in ("asin", "atan"):
            yield use(f"{atom.op}_range", settle=context.require, x=inner)
        elif rich and atom.op in ("exp", "log") and _degree(inner) <= 3 and all(map(_tame, unknowns(inner))):
            yield use(f"{atom.op}_tangent", settle=context.require, x=inner)
    if atom.args and (form := normal_form(context, atom)) and form.term is not atom:
        yield form.equation


def _pair_facts(context: Context, first: Term, second: Term, rich: bool) -> list[Proof]:
    def compute() -> list[Proof]:
        one, other = member(first), member(second)
        if one and other and one[0] == other[0] and first.op == "exp":
            unit = common_unit([one[1], other[1]])
            if max(one[1], other[1]) <= 8 * unit:
                return [in_unit(context, atom, unit) for atom in (first, second)]
        linked = (first.variables and second.variables) or first.op == "log"
        if rich and linked and first.op == second.op and first.op in ("exp", "log", "**", "asin", "atan"):
            for low, high in ((first, second), (second, first)):
                if order := context.show(less(low, high)) or context.show(at_most(low, high)):
                    return [order]
        return []

    return context.once("pair facts", (first, second, rich), compute, [])
