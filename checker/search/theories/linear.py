"""Linearity and monotonicity, which sums and expectations share."""

from collections.abc import Iterator, Mapping
from itertools import combinations, permutations, product
from operator import mul

from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.search.theories.algebra import (
    OUTCOMES,
    TOTALS,
    Frame,
    as_function,
    calls_in,
    expand,
    frame_of,
    is_knowledge,
    names_in,
    separate,
    sides,
    split,
    tidy,
    total,
)
from checker.search.theories.basics import bodies_at, count
from checker.search.theories.conditioning import take_out
from checker.search.theories.state import FULL, LINEAR, ProofState
from checker.terms import ONE, OUTCOME, ZERO, Term, is_random, make, sort_of

_MOST_PAIRS = 24


def linearise(state: ProofState) -> None:
    """Each sum or expectation in terms of those of monomials, with the expectation innermost."""
    while new := [atom for atom in state.numeric_totals() if state.first_time("apart", atom)]:
        for atom in new:
            if atom.op == "Mean_given":
                take_out(state, atom)
                continue
            frame = frame_of(atom)
            body = frame.body(atom)
            parts = split(body, frame.index, deep=True)
            if body is ONE:
                count(state, atom)
            elif not is_simplest(atom):
                if state.linear("==", frame, [(-ONE, body), *((c, part) for part, c in parts.items())], LINEAR):
                    state.expansions[atom] = total(c * normal(frame.total(part)) for part, c in parts.items())
            elif atom.op == "Mean" and body.op == "Sum":
                inner = frame_of(body)
                if state.over("mean_of_sum", inner, X=(inner.index, inner.body(body))):
                    state.rewrites[atom] = normal(inner.total(make("Mean", inner.body(body))))


def is_simplest(atom: Term) -> bool:
    """Whether linearity leaves the total as it is."""
    frame = frame_of(atom)
    return split(frame.body(atom), frame.index, deep=True) == {frame.body(atom): ONE}


def restatements(goal: Term) -> Iterator[tuple[str, Term, Term]]:
    """The relation, and others that would give it, with a root, a logarithm, a divisor or Abs moved across."""
    if not (relation := sides(goal)):
        return
    yield relation
    op, left, right = relation
    for own, other, flip in ((left, right, False), (right, left, True)):
        if not _has_total(own):
            continue
        parts = separate(own, _has_total)
        moving = [part for part in parts if part is not ONE]
        if own.op in ("+", "-", "*", "/", "neg") and len(moving) == 1 and not _has_total(parts[moving[0]]):
            own, other = moving[0], tidy((other - parts.get(ONE, ZERO)) / parts[moving[0]])
            flip ^= all(value < 0 for value in expand(parts[own]).values())
        match own.op, own.args:
            case "Abs", [x] if not flip and op != "==":
                yield from ((op, x, other), (op, -x, other))
                continue
            case "sqrt", [x]:
                moved = other.args[0] if other.op == "sqrt" else other**2
            case "log", [x]:
                moved = other.args[0] if other.op == "log" else make("exp", other)
            case "**", [x, power] if power.op != "num" or power.value < 1:
                moved = other.args[0] if other.op == "**" and other.args[1] is power else other ** tidy(1 / power)
            case "/", [x, divisor]:
                moved = other * divisor
            case _:
                continue
        yield (op, moved, x) if flip else (op, x, moved)


def _has_total(term: Term) -> bool:
    return any(atom.op in TOTALS for atom in atoms(term))


def linear_in(gap: Term, frame: Frame) -> tuple[list[tuple[Term, Term]], Term] | None:
    """The gap as coefficients with the parts to total over the frame, and a rest."""
    groups = separate(gap, frame.holds)
    pairs = [(c, frame.body(part)) for part, c in groups.items() if frame.holds(part)]
    rest = total(c * part for part, c in groups.items() if not frame.holds(part))
    return (pairs, tidy(rest)) if pairs and not any(frame.varies(c) for c, _ in pairs) else None


def frames_in(*terms: Term) -> list[Frame]:
    totals = [atom for term in terms for atom in atoms(term) if atom.op in TOTALS]
    return list(dict.fromkeys(frame_of(atom, *terms) for atom in totals))


def pointwise(state: ProofState) -> None:
    """The goal itself, at each index or outcome."""
    for goal in state.goal.args:
        for op, left, right in restatements(goal):
            if len(frames_in(left, right)) == 1:
                at_each(state, op, left - right)


def rewritten(state: ProofState) -> None:
    """The same for the goal with its totals in the forms that have been found for them."""
    for op, left, right in filter(None, map(sides, state.goal.args)):
        gap = bilinear(left - right)
        for start in dict.fromkeys([gap, _replaced(gap, state.expansions)]):
            changed = _replaced(start, state.rewrites)
            if changed is not start and len(frames_in(changed)) == 1 and at_each(state, op, changed):
                break


def _replaced(term: Term, equals: Mapping[Term, Term]) -> Term:
    for old, new in equals.items():
        term = as_function(term, old, new)
    return term


def weighted(state: ProofState) -> None:
    """The goal at each index, after its constant is shared out among weights whose total a hypothesis gives."""
    totals = [each[1] - each[2] for each in map(sides, state.focus[1:]) if each and each[0] == "=="]
    for op, left, right in filter(None, map(sides, state.goal.args)):
        if any(at_each(state, op, left - right + zero) for zero in _zeros(left - right, totals)):
            return


def _zeros(gap: Term, totals: list[Term]) -> Iterator[Term]:
    """Combinations of the totals, each of which is 0, that leave the gap with no constant."""
    frames = frames_in(gap)
    own = linear_in(gap, frames[0]) if len(frames) == 1 else None
    lines = {
        each: line[1] for each in totals if own and frames_in(each) == frames and (line := linear_in(each, frames[0]))
    }
    if own and own[1] is not ZERO:
        yield from (-own[1] / constant * each for each, constant in lines.items() if constant is not ZERO)
    yield from (one - other for one, other in permutations(list(lines)[:2], 2) if lines[one] is lines[other])


def restated(state: ProofState) -> None:
    """The goal with the expectation outside of a sum, where other rules may see more in it."""
    for atom in [atom for atom in atoms(state.goal) if atom.op == "Sum" and not state.parent]:
        frame = frame_of(atom, state.goal)
        body = frame.body(atom)
        is_mean = body.op == "Mean" and sort_of(body) == "number"
        if is_mean and state.over("mean_of_sum", frame, X=(frame.index, body.args[0])):
            state.apply("have", as_function(state.goal, atom, make("Mean", frame.total(body.args[0]))), level=FULL)


def at_each(state: ProofState, relation: str, gap: Term) -> bool:
    for frame in frames_in(gap):
        if (found := linear_in(gap, frame)) and not frame.varies(found[1]):
            pairs, rest = found
            shared_out = [(tidy(rest / frame.count), ONE)] if ZERO not in (rest, frame.count) else []
            if state.linear(relation, frame, [*pairs, *shared_out], FULL):
                return True
    return False


def with_multipliers(state: ProofState) -> None:
    """The goal at each index, after hypotheses about totals are added to it, or with one total as a coefficient."""
    gaps = [each[1] - each[2] for each in map(sides, state.focus[1:]) if each and frames_in(*each[1:])][:2]
    for op, left, right in filter(None, map(sides, state.goal.args)):
        for signs in product((0, 1, -1), repeat=len(gaps)):
            if at_each(state, op, total([left - right, *map(mul, signs, gaps)])):
                return
        for frame in frames_in(left, right):
            groups = separate(left - right, frame.holds)
            chosen = {part: next((x for x in atoms(part) if frame.holds(x)), None) for part in groups}
            if all(chosen.values()) and not all(map(frame.holds, groups)):
                pairs = [(tidy(groups[part] * part / x), frame.body(x)) for part, x in chosen.items() if x]
                state.linear(op, frame, pairs, FULL)


def integrate(state: ProofState) -> None:
    """Each quantified hypothesis, summed or averaged."""
    for frame in frames_in(*state.focus, *state.totals()):
        bodies = [frame.body(atom) for atom in state.totals() if frame.holds(atom)]
        names = names_in(*bodies)
        for statement in state.stated("forall"):
            if names_in(statement) & names and not is_knowledge(statement):
                for condition in bodies_at(statement, calls_in(*bodies)):
                    _integrate(state, frame, condition)


def _integrate(state: ProofState, frame: Frame, condition: Term) -> None:
    if sort_of(condition) != "condition" or frame.index not in condition.variables:
        return
    stated = normal(condition.args[-1] if condition.op == "or" else condition)
    if not (relation := sides(stated)):
        if stated.op == "==":  # of vectors
            _with_equal_vector(state, frame, *stated.args)
        return
    op, left, right = relation
    if left.op == "floor" and left.args[0] is right:  # it only says that the values are integers
        return
    if frame.limits and is_random(condition) and not any(map(is_random, state.focus)):
        left, right = make("Mean", left), make("Mean", right)
    relations = (op, "<=") if op == "<" else (op,)  # an empty sum keeps nothing strict
    if not any(state.linear(each, frame, [(ONE, left), (-ONE, right)], LINEAR) for each in relations):
        _on_good_event(state, frame, condition)
    for body in [frame.body(atom) for atom in state.numeric_totals() if frame.holds(atom)]:
        if left.op == "Abs" and split(left.args[0], frame.index).keys() & split(body, frame.index).keys() - {ONE}:
            for sign in (ONE, -ONE):
                state.linear("<=", frame, [(sign, left.args[0]), (-ONE, right)])
        for bound in _with_bound(body, left, right):
            if frame.index not in bound.variables or names_in(bound) <= names_in(*state.focus):
                any(state.linear("<=", frame, [(sign, body), (-sign, bound)]) for sign in (ONE, -ONE))


def _with_equal_vector(state: ProofState, frame: Frame, defined: Term, value: Term) -> None:
    for body in [frame.body(atom) for atom in state.numeric_totals() if frame.holds(atom)]:
        if (changed := as_function(body, defined, ZERO * defined if value is ZERO else value)) is not body:
            state.linear("==", frame, [(ONE, body), (-ONE, changed)])


def _with_bound(body: Term, left: Term, right: Term) -> Iterator[Term]:
    """The body with one side of a hypothesis in place of the other: G**2 for |g|², given |g| <= G."""
    swaps = [(left, right), (right, left)]
    if left.op in ("sqrt", "Abs"):
        swaps.append((left.args[0], right**2 if left.op == "sqrt" else right))
    for old, new in swaps:
        if names_in(old) and (changed := as_function(body, old, new)) not in (body, left, right):
            yield changed


def _on_good_event(state: ProofState, frame: Frame, condition: Term) -> None:
    """A bound that fails only on an event of the focus, with another that never fails."""
    if frame is not OUTCOMES or condition.op != "or" or not (relation := sides(normal(condition.args[-1]))):
        return
    _, x, good = relation
    events = [atom.args[0] for atom in state.atoms("Mean", derived=False) if atom.args[0].op == "Ind"]
    bounds = [sides(each.args[0]) for each in state.stated("forall") if each.args[1] is OUTCOME]
    for worst in [high for _, low, high in filter(None, bounds) if low is x and not is_random(good - high)]:
        for bad in (each for event in events for each in (event, 1 - event)):
            state.linear("<=", frame, [(ONE, x), (-good, ONE), (good - worst, bad)])


def compare(state: ProofState) -> None:
    """Totals over one frame whose terms are in order, and events that two others cover."""
    totals = state.numeric_totals(derived=False)
    monomials = [atom for atom in state.numeric_totals() if is_simplest(atom)]
    pairs = dict.fromkeys([*combinations(totals, 2), *combinations(monomials, 2)])
    for one, other in [pair for pair in pairs if frame_of(pair[0]).holds(pair[1])][:_MOST_PAIRS]:
        frame = frame_of(one, other)
        if tidy(frame.body(one) - frame.body(other)) is not ZERO:
            level = FULL if frames_in(frame.body(one)) and frames_in(frame.body(other)) else LINEAR
            for sign in (ONE, -ONE):
                state.linear("<=", frame, [(sign, frame.body(one)), (-sign, frame.body(other))], level)
    events = [atom.args[0] for atom in totals if atom.op == "Mean" and atom.args[0].op == "Ind"]
    for whole in events[:4]:
        for one, other in combinations([each for each in events[:5] if each is not whole], 2):
            state.linear("<=", OUTCOMES, [(ONE, whole), (-ONE, one), (-ONE, other)])
    for part in state.parts("Abs"):
        for frame in frames_in(part):
            if (found := linear_in(part.args[0], frame)) and frame.index not in found[1].variables:
                _bound_size(state, frame, found[0], totals)


def _bound_size(state: ProofState, frame: Frame, pairs: list[tuple[Term, Term]], totals: list[Term]) -> None:
    for atom in filter(frame.holds, totals):
        for sign in (ONE, -ONE) if frame.body(atom).op == "Abs" else ():
            for _, part in pairs:
                state.linear("<=", frame, [(sign, part), (-ONE, frame.body(atom))])
