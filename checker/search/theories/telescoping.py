"""From one index to the next: running totals that make a sum telescope, and induction."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb

from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.search.theories.algebra import (
    Frame,
    calls_in,
    constant_gap,
    frame_of,
    is_bound,
    names_in,
    sides,
    split,
    tidy,
    total,
    unused,
)
from checker.search.theories.linear import frames_in, linear_in, restatements
from checker.search.theories.state import FULL, LINEAR, ProofState
from checker.search.theories.sums import respelled, sums_and_products
from checker.terms import BINDERS, ONE, ZERO, Term, make, num, sort_of, substitute, subterms


def antidifferences(state: ProofState) -> None:
    """The goal's other side, as a function of the upper limit, is the natural guess at the running total."""
    for op, left, right in (each for goal in state.goal.args for each in restatements(goal)):
        for frame in frames_in(left, right):
            if not frame.limits or not (found := linear_in(left - right, frame)):
                continue
            pairs, rest = found
            if any(part.op in BINDERS for part in subterms(rest)):
                continue
            for n in sorted(frame.limits[1].variables & rest.variables, key=lambda x: x.name):
                parts = split(frame.limits[1], n)
                if n.op == "int" and set(parts) <= {n, ONE} and parts.get(n) is ONE:
                    after = substitute(-rest, {n: frame.index - parts.get(ONE, ZERO)})
                    _past_the_first(state, frame, pairs, "==" if op == "==" else "<=", normal(after))


def by_parts(state: ProofState) -> None:
    """Where a sum's terms hold a sequence at two neighbouring indices, the later one telescopes."""
    for atom in [atom for atom in atoms(bilinear(state.goal)) if atom.op == "Sum" and sort_of(atom) == "number"]:
        frame = frame_of(atom, *state.focus)
        i, body = frame.index, frame.body(atom)
        calls = [call for call in calls_in(body) if i in call.variables and not is_bound(call)]
        later = [call for call in calls if normal(substitute(call, {i: i - 1})) in calls]
        parts = split(body, i) if later and state.first_time("by parts", atom) else {}
        if after := [c * part for part, c in parts.items() if later[0] in subterms(part)]:
            running = total(after)
            rest = tidy(body - running + substitute(running, {i: i - 1}))
            _past_the_first(state, frame, [(ONE, body), (-ONE, rest)], "==", running)


def closed_forms(state: ProofState) -> None:
    """Geometric and power sums, and comparison with an integral."""
    for atom in sums_and_products(state):
        frame = frame_of(atom)
        i, body = frame.index, frame.body(atom)
        if atom.op != "Sum" or any(i in call.variables for call in calls_in(body)):
            continue
        if any(_telescoped(state, frame, [(ONE, body)], "==", after) for after in _running_totals(body, i)):
            continue
        for integral in _integrals(body, i):
            for sign in (ONE, -ONE):
                for after in (integral, substitute(integral, {i: i + 1})):
                    if _past_the_first(state, frame, [(sign, body)], "<=", sign * after):
                        break


def induction(state: ProofState) -> None:
    """A bound on the n-th term of a recurrence."""
    for statement in state.stated("forall"):
        if not statement.args[2:] or not names_in(statement) & names_in(state.goal):
            continue
        low, high = statement.args[2:]
        for goal in state.goal.args:
            for n in sorted(high.variables & goal.variables, key=lambda x: x.name):
                if n.op != "int" or not (relation := sides(goal)) or (gap := constant_gap(n, high)) is None:
                    continue
                op, left, right = relation
                i = unused("i", *state.known, goal, integer=True)
                for sign in (ONE, -ONE)[: 1 + (op == "==")]:
                    f = substitute(sign * (left - right), {n: i})
                    state.row("induction", FULL, f=(i, f), m=tidy(low + gap - 1), n=n)


def _telescoped(state: ProofState, frame: Frame, pairs: list[tuple[Term, Term]], relation: str, after: Term) -> bool:
    """That the terms are so related to the differences of `after`, which is their running total to the index."""
    before = substitute(after, {frame.index: frame.index - 1})
    if not state.linear(relation, frame, [*pairs, (-ONE, after - before)], LINEAR):
        return False
    state.first_time("apart", normal(frame.total(after - before)))
    difference = substitute(before, {frame.index: frame.index + 1}) - before
    respelled(state, "Sum", frame, after - before, normal(difference))
    state.first_time("apart", normal(frame.total(difference)))
    return state.over("telescope", frame, f=(frame.index, before))


def _past_the_first(
    state: ProofState, frame: Frame, pairs: list[tuple[Term, Term]], relation: str, after: Term
) -> bool:
    """As `_telescoped`, but a bound such as 1 + log(n) starts to work only at the second term."""
    if _telescoped(state, frame, pairs, relation, after):
        return True
    low, high = frame.limits
    if not _telescoped(state, Frame(frame.index, (tidy(low + 1), high)), pairs, relation, after):
        return False
    for _, part in pairs:
        state.over("split", frame, f=(frame.index, part), k=low)
        state.row("single", f=(frame.index, part), m=low, n=low)
    return True


def _as_power(term: Term) -> tuple[Term, Term]:
    match term.op, term.args:
        case "/", [top, bottom] if top is ONE:
            base, exponent = _as_power(bottom)
            return base, tidy(-exponent)
        case "sqrt", [base]:
            return base, num(Fraction(1, 2))
        case "**", [base, exponent]:
            return base, exponent
    return term, ONE


def _running_totals(body: Term, i: Term) -> Iterator[Term]:
    base, exponent = (make("E"), body.args[0]) if body.op == "exp" else _as_power(body)
    if i not in base.variables and set(parts := split(exponent, i)) <= {i, ONE} and i in parts:
        ratio = make("exp", parts[i]) if body.op == "exp" else tidy(base ** parts[i])
        yield substitute(body, {i: i + 1}) / (ratio - 1)
    if base is i and exponent.op == "num" and exponent.value in range(1, 7):
        yield tidy(_power_sum(int(exponent.value), i))


def _power_sum(power: int, i: Term) -> Term:
    """1 + 2**power + ... + i**power, from the telescoping sum of (k + 1)**(power + 1) - k**(power + 1)."""
    lower = total(comb(power + 1, k) * _power_sum(k, i) for k in range(power))
    return tidy((total(comb(power + 1, k) * i**k for k in range(1, power + 2)) - lower) / (power + 1))


def _integrals(body: Term, i: Term) -> Iterator[Term]:
    base, exponent = (body.args[0], None) if body.op == "log" and not body.args[1:] else _as_power(body)
    if set(parts := split(base, i)) <= {i, ONE} and i in parts and i not in (exponent or ONE).variables:
        if exponent is None:
            yield (base * body - base) / parts[i]
        elif (raised := tidy(exponent + 1)) is ZERO:
            yield make("log", base) / parts[i]
        else:
            yield base**raised / tidy(raised * parts[i])
