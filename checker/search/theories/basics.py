"""What every goal needs: instances of quantified hypotheses, indicators, signs, and equal arguments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from checker.kernel.theories.forms import atoms, bilinear, is_total, normal, statements
from checker.kernel.theories.rules import is_plain
from checker.search.theories.algebra import (
    TOTALS,
    calls_in,
    constant_gap,
    frame_of,
    is_bound,
    is_knowledge,
    names_in,
    shallow,
    sides,
    split,
    tidy,
    unused,
)
from checker.search.theories.state import FULL, PLAIN, ProofState
from checker.terms import (
    ONE,
    OUTCOME,
    ZERO,
    Captured,
    Term,
    at_most,
    conjuncts,
    is_random,
    make,
    sort_of,
    substitute,
    subterms,
    symbol,
    variables_of,
)

_MOST_VALUES = 5  # for one variable of one hypothesis
_MOST_INSTANCES = 40
_MOST_PAIRS = 10


def instances(state: ProofState) -> None:
    """Hypotheses at the outcome and indices in hand, and wherever their calls match those of the focus."""
    present = calls_in(*state.focus)
    for _ in range(2):
        names = names_in(*state.focus)
        # That something is known matters only to a goal that says so, and a filtration has many instances.
        waiting = [x for x in state.stated("forall") if not is_knowledge(x) or any(map(is_knowledge, state.goals))]
        while waiting and len(state.facts) < _MOST_INSTANCES:
            statement = waiting.pop(0)
            if names_in(statement) and not names_in(statement) & names:
                continue
            for value in _values(state, statement, present):
                if state.apply("instance", statement, value):
                    found = statements(substitute(statement.args[0], {statement.args[1]: value}))
                    found += tuple(last for each in found for last in _detached(state, each))
                    waiting += [each for each in found if each.op == "forall"]
                    state.focus += [each for each in found if is_plain(each) and each not in state.focus]
        # A second round reaches further functions, but not further terms of a recurrence.
        present += [call for call in calls_in(*state.focus) if call.name not in names]


def _detached(state: ProofState, statement: Term) -> tuple[Term, ...]:
    """The conclusion of an implication, where the scalar kernel could not draw it or its guards are known."""
    if statement.op != "or" or not statement.args[1:]:
        return ()
    *guards, last = statement.args
    is_opaque = not is_plain(last) or not all(map(is_total, atoms(bilinear(last))))
    is_met = all(each in state.known for guard in guards for each in statements(make("not", guard)))
    if (is_met or (is_opaque and state.first_time("detach", statement))) and state.apply("detach", statement):
        return statements(last)
    return ()


def _values(state: ProofState, statement: Term, present: Sequence[Term]) -> list[Term]:
    bound = statement.args[1]
    at_outcome = any(map(is_random, state.focus))
    if bound is OUTCOME:
        return [OUTCOME] if at_outcome else []
    found = [value for value in matches(statement, present) if at_outcome or not is_random(value)]
    if not any(bound in call.variables for call in calls_in(statement.args[0])):
        found += _exponents(statement, state.focus)
        found += [x for x in state.indices if x.op == bound.op]
    if not found and any(x.op == "joint_family" and bound in x.variables for x in subterms(statement.args[0])):
        found += (x for x in variables_of(*state.goals) if x.op == bound.op)
    return list(dict.fromkeys(found))[:_MOST_VALUES]


def matches(statement: Term, present: Sequence[Term]) -> Iterator[Term]:
    """The values of a statement's variable at which one of its calls would be one of these."""
    body, bound = statement.args[:2]
    for pattern in calls_in(body):
        for call in present:
            if (call.op, call.name, len(call.args)) != (pattern.op, pattern.name, len(pattern.args)):
                continue
            for own, other in zip(pattern.args, call.args, strict=True):
                if bound not in own.variables or sort_of(other) != sort_of(bound) or is_bound(other):
                    continue
                if own is bound:
                    yield other
                elif sort_of(own) == "number" and set(parts := split(own, bound)) <= {bound, ONE} and bound in parts:
                    value = tidy((other - parts.get(ONE, ZERO)) / parts[bound])
                    yield from () if is_bound(value) else (value,)


def bodies_at(statement: Term, present: Sequence[Term]) -> Iterator[Term]:
    """What the statement says where its calls are these, with its guards left for the proof to settle."""
    if statement.op == "or" and statement.args and statement.args[-1].op in ("and", "chain"):
        yield from (make("or", *statement.args[:-1], part) for part in conjuncts(statement.args[-1]))
        return
    if statement.op != "forall":
        yield statement
        return
    body, bound = statement.args[:2]
    for value in [OUTCOME] if bound is OUTCOME else list(dict.fromkeys(matches(statement, present)))[:2]:
        with suppress(Captured):
            yield from bodies_at(substitute(body, {bound: value}), present)


def _exponents(statement: Term, focus: Sequence[Term]) -> Iterator[Term]:
    """The values of a statement's variable at which an exponential within an expectation is one of the focus."""
    bound = statement.args[1]

    def coefficients(*terms: Term) -> Iterator[tuple[Term, Term]]:
        means = [part for part in subterms(*terms) if part.op in ("Mean", "Mean_given")]
        for each in (part for mean in means for part in shallow(mean.args[0]) if part.op == "exp"):
            yield from ((part, c) for part, c in split(each.args[0], OUTCOME).items() if part is not ONE)

    for part, own in coefficients(statement.args[0]) if bound.op == "real" else ():
        for other, c in coefficients(*focus) if bound in own.variables else ():
            if other is part and not is_bound(value := tidy(c * bound / own)):
                yield value


def indicators(state: ProofState) -> None:
    while new := [atom for atom in state.atoms("Ind") if state.first_time("value", atom)]:
        for atom in new:
            state.apply("value", atom)


def alternatives(state: ProofState) -> None:
    """For `a or b`, suppose that a fails."""
    for goal in state.goal.args:
        if goal.op == "or" and goal.args[1:] and not state.shows(goal):
            state.apply("have", goal.args[-1], make("and", *(make("not", x) for x in goal.args[:-1])), level=FULL)


def bounds_on_roots(state: ProofState) -> None:
    """A hypothesis about a norm, as one about its power."""
    for each in list(state.focus[1:]):
        match sides(each):
            case op, left, right if op != "==" and left.op == "**" and left.args[0].op in TOTALS:
                if left.args[1].op != "num" and state.first_time("root", each):
                    state.apply("have", make(op, left.args[0], right ** tidy(1 / left.args[1])))


def variable_signs(state: ProofState) -> None:
    """Abs(X) <= M and the like make M non-negative, which the premises of rules need to hear directly."""
    linked = [each for each in state.known if not state.parent and each not in state.facts and names_in(each)]

    def first(inner: ProofState) -> None:
        for statement in surely:
            inner.apply("instance", statement, OUTCOME)
        inner.given |= set(inner.known)

    surely = [each for each in linked if each.op == "forall" and each.args[1] is OUTCOME and is_plain(each.args[0])]
    for x in variables_of(*surely, *filter(is_plain, linked)):
        if not state.shows(at_most(ZERO, x)):
            state.apply("have", at_most(ZERO, x), first=first)


def signs(state: ProofState) -> None:
    """Of sums and expectations, which their roots and logarithms need in order to have values."""
    for atom in state.totals() if state.level > PLAIN else atoms(bilinear(state.goal)):
        if atom.op not in TOTALS or sort_of(atom) != "number" or not state.first_time("sign", atom):
            continue
        frame = frame_of(atom)
        body = frame.body(atom)
        if body is ONE:
            count(state, atom)
        elif state.linear("<=", frame, [(-ONE, body)]):
            if body.op != "Ind":
                state.linear("<", frame, [(-ONE, body)])
            elif not frame.limits:
                state.linear("<=", frame, [(ONE, body), (-ONE, ONE)])
                if (opposite := normal(make("Ind", make("not", body.args[0])))) in subterms(*state.focus):
                    state.linear("==", frame, [(ONE, body), (ONE, opposite), (-ONE, ONE)])


def count(state: ProofState, atom: Term) -> None:
    """The number of terms in a range, which may be empty."""
    frame = frame_of(atom)
    if not state.over("count", frame):
        low, high = frame.limits
        ones = normal(frame.total(ONE))
        counted, empty = make("==", ones, high - low + 1), make("==", ones, ZERO)
        state.apply("have", counted, make("<=", low, high), first=lambda inner: inner.over("count", frame))
        state.apply(
            "have", empty, make("<", high, low), first=lambda inner: inner.over("empty", frame, f=(frame.index, ONE))
        )


def congruences(state: ProofState) -> None:
    """Terms that differ only in an argument or a limit, where those are equal."""
    alike = [*state.parts("call", "vector_call"), *state.atoms("call", "Sum", "Product", derived=False)]
    pairs = [
        (one, other)
        for one, other in combinations(dict.fromkeys(alike), 2)
        if (one.op, one.name, len(one.args)) == (other.op, other.name, len(other.args))
        and (one.name or one.args[:2] == other.args[:2])
        and sum(x is not y for x, y in zip(one.args, other.args, strict=True)) == 1
    ]
    for one, other in pairs[:_MOST_PAIRS]:
        ((x, y),) = [(x, y) for x, y in zip(one.args, other.args, strict=True) if x is not y]
        if sort_of(x) != sort_of(y) or (sort_of(x) == "number" and constant_gap(x, y)):
            continue
        is_vector = sort_of(x) == "vector"
        name = unused("z", one, other)
        name = symbol(name.name, vector=True) if is_vector else name
        template = make(
            one.op, *(name if a is not b else a for a, b in zip(one.args, other.args, strict=True)), name=one.name
        )
        if sort_of(one) == "vector":
            template = make("inner", template - one, template - one)
        if is_vector:
            state.row("vector_congruence", u=x, v=y, f=(name, template))
        else:
            state.row("congruence", x=x, y=y, f=(name, template))
