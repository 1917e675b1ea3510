"""Conditional expectations: what is known comes out, what is independent drops out, and the tower property."""

from collections.abc import Iterator

from checker.kernel.theories.forms import bilinear, normal, statements
from checker.kernel.theories.rules import told_by
from checker.search.theories.algebra import (
    Frame,
    as_function,
    calls_in,
    factors_of,
    frame_of,
    is_knowledge,
    names_in,
    product,
    separate,
    shallow,
    sides,
    tidy,
    unused,
)
from checker.search.theories.basics import bodies_at, matches
from checker.search.theories.scopes import closed_parts
from checker.search.theories.state import LINEAR, ProofState
from checker.terms import ONE, OUTCOME, Term, is_random, make, sort_of, subterms

_MOST_FIELDS = 3
_MOST_ROUNDS = 4


def is_known(state: ProofState, term: Term, given: Term) -> bool:
    """Whether what is given tells the term. That is then among the facts."""
    needs = statements(told_by(given, term))
    return all(each in state.known or (_may_be_known(state, each) and state.apply("have", each)) for each in needs)


def _may_be_known(state: ProofState, statement: Term) -> bool:
    """A quick test: a random variable must be part of what is given, or of some hypothesis that it is known."""
    x, given = next(part for part in reversed(subterms(statement)) if part.op == "Mean_given").args
    stated = [part.args[1] for part in subterms(*state.assumed) if part.op == "==" and is_knowledge(part)]
    told = names_in(given, *stated)
    return not x.name or x.name in told or any(_may_be_told(each, given, told) for each in _definitions(state, x))


def _definitions(state: ProofState, x: Term) -> list[Term]:
    """The terms that a hypothesis says this random variable is."""
    related = [each for each in state.assumed if each.op == "forall" and x.name in names_in(each)]
    found = (sides(normal(body)) for each in related for body in bodies_at(each, [x]))
    return [right for op, left, right in filter(None, found) if op == "==" and left is x and x not in subterms(right)]


def _may_be_told(term: Term, given: Term, told: set[str]) -> bool:
    needs = [each.args[0] for each in subterms(told_by(given, term)) if each.op == "known"]
    return all(not each.name or each.name in told for each in needs)


def knowledge(state: ProofState) -> None:
    """For a goal that says something is known: from its parts, from an earlier time, or as a member of a sample."""
    for goal in state.goal.args:
        is_open = goal.op == "==" and is_knowledge(goal) and goal not in state.known
        if is_open and state.first_time("known", goal) and _learn(state, *goal.args[0].args):
            state.apply("instance", make("forall", goal, OUTCOME), OUTCOME)


def _learn(state: ProofState, x: Term, given: Term) -> bool:
    kind = "_vector" if sort_of(x) == "vector" else ""
    letter = "U" if kind else "X"
    if told_by(given, x) is not make("known", x, given):
        return state.apply("told", x, given)
    for value in _definitions(state, x):
        if is_known(state, value, given) and state.linear("==", Frame(OUTCOME, given=given), [(ONE, x), (-value, ONE)]):
            return False  # the scalar proof does the rest
    if given.op == "joint_family" and sort_of(given.args[0]) == sort_of(x):
        frame = frame_of(given, x)
        for k in matches(given, [x]):
            if state.over(f"known{kind}_member", frame, k=k, **{letter: (frame.index, frame.body(given))}):
                return make("forall", make("==", make("Mean_given", x, given), x), OUTCOME) in state.known
    earlier = [each.args[0].args[1] for each in _conditionals(state, x) if is_knowledge(each) and each.args[1] is x]
    earlier += x.args[1:] if x.op == "Mean_given" else ()
    earlier += [each for each in given.args if given.op == "joint" and each.op == "joint_family"]
    fields = [each for each in dict.fromkeys(earlier) if each is not given][:_MOST_FIELDS]
    return any(state.row(f"known{kind}_later", Y=field, Z=given, **{letter: x}) for field in fields)


def _conditionals(state: ProofState, term: Term) -> list[Term]:
    """What the hypotheses say of conditional expectations, at the calls of this term."""
    related = [each for each in state.stated("forall") if names_in(each) & names_in(term)]
    conditional = [each for each in related if any(part.op == "Mean_given" for part in subterms(each))]
    bodies = [normal(body) for each in conditional for body in bodies_at(each, calls_in(term))]
    return [body.args[-1] if body.op == "or" else body for body in bodies]


def take_out(state: ProofState, atom: Term) -> None:
    """Linearity, with all that is known as coefficients."""
    frame = frame_of(atom)
    body, given = atom.args
    parts = separate(bilinear(body), lambda x: is_random(x) and not is_known(state, x, given), deep=True)
    if parts != {body: ONE}:
        state.linear("==", frame, [(-ONE, body), *((c, part) for part, c in parts.items())], LINEAR)
    elif body.op == "Sum":
        inner = frame_of(body, given)
        state.over("given_of_sum", inner, X=(inner.index, inner.body(body)), Z=given)
    elif body.op == "inner":
        for part, other in (body.args, body.args[::-1]):
            if is_known(state, other, given) and state.row("inner_of_given", U=part, V=other, Z=given):
                state.focus.append(normal(make("<=", atom, make("inner", frame.total(part), other))))
                break
    else:
        _drop_independent(state, atom)


def _drop_independent(state: ProofState, atom: Term) -> None:
    body, given = atom.args
    for family in state.stated("independent_family"):
        for k in list(dict.fromkeys(matches(family, calls_in(body))))[:2]:
            _from_family(state, family, k, given)
    for statement in state.stated("independent"):
        own = [x for x in statement.args if x in subterms(body)]
        if own and len(own) < len(statement.args) and not state.apply("irrelevant", statement, atom, *own):
            _freeze(state, atom, statement, own[0])
        elif own and len(statement.args) == 2 and given in statement.args:
            _freeze(state, atom, statement, next(x for x in statement.args if x is not given))


def _from_family(state: ProofState, family: Term, k: Term, given: Term) -> None:
    frame, kind = frame_of(family, k, given), "_vector" if sort_of(family.args[0]) == "vector" else ""
    letter = {"U" if kind else "X": (frame.index, frame.body(family))}
    if given.op == "joint_family":
        state.over(f"independent{kind}_past", frame, k=k, j=given.args[3], **letter)
        if not kind and given.args[0] is not family.args[0]:
            state.over("independent_rest", frame, k=k, **letter)
    for j in matches(family, [given, *given.args]):
        state.over(f"independent{kind}_pair", frame, j=k, k=j, **letter)


def _freeze(state: ProofState, atom: Term, statement: Term, x: Term) -> None:
    """What is given may be held fixed while the rest is averaged."""
    body, given = atom.args
    w, z = unused("w", body, *state.known), unused("z", body, *state.known)
    g = as_function(as_function(body, x, w), given, z)
    if is_random(g) or statement.args != (x, given) or sort_of(x) != "number":
        return
    mean = normal(make("Mean", as_function(body, given, z)))
    stated = [each for hypothesis in state.stated("forall") for each in bodies_at(hypothesis, calls_in(mean))]
    for _, left, right in filter(None, (sides(normal(each)) for each in stated)):
        for own, bound in ((left, right), (right, left)):
            for sign in (ONE, -ONE) if own is mean else ():
                if state.row("freeze", LINEAR, X=x, Z=given, g=(w, z, sign * g), h=(z, sign * bound)):
                    state.linear("==", frame_of(atom), [(ONE, sign * body), (-sign, body)])


def tower(state: ProofState) -> None:
    """The mean of each monomial, as the mean of its conditional mean with what is known taken out."""
    if not any(part.op in ("Mean_given", "independent") for part in subterms(*state.focus, *state.assumed)):
        return
    for _ in range(_MOST_ROUNDS):
        means = [*state.atoms("Mean"), *state.atoms("Mean_given", derived=False)]
        means = [atom for atom in means if sort_of(atom) == "number" and state.first_time("tower", atom)]
        for atom in means:
            body = atom.args[0]
            if len(separate(body, is_random)) == 1:
                for given in list(dict.fromkeys(_fields(state, body)))[:_MOST_FIELDS]:
                    if (given,) != atom.args[1:]:
                        _through(state, atom, given)
        state.search.on_demand.linearise(state)


def _fields(state: ProofState, body: Term) -> Iterator[Term]:
    yield from (part.args[1] for part in shallow(body) if part.op == "Mean_given")
    own = set(calls_in(body))
    stated = closed_parts([x for x in (*state.focus, *_conditionals(state, body)) if not is_knowledge(x)], "Mean_given")
    yield from (each.args[1] for each in stated if own & set(calls_in(each.args[0])))
    bounded = [
        each
        for each in state.stated("forall")
        if each.args[1].op == "real" and names_in(each) >= names_in(body) - _given(state)
    ]
    for each in state.stated("independent") if bounded else ():
        yield from each.args[1:] if len(each.args) == 2 and own >= set(each.args) else ()


def _given(state: ProofState) -> set[str]:
    return names_in(*(each.args[1] for each in state.stated("independent")))


def _through(state: ProofState, atom: Term, given: Term) -> None:
    frame, body = frame_of(atom), atom.args[0]
    if frame.given and not is_known(state, frame.given, given):
        return
    factors = factors_of(body) if tidy(product(factors_of(body))) is body else [body]
    known = [each for each in factors if is_known(state, each, given)]
    rest = product(each for each in factors if each not in known)
    if rest is ONE:
        if not (mean := next((x for x in known if x.op == "Mean_given" and x.args[1] is given), None)):
            return
        known.remove(mean)
        rest = mean.args[0]
    whole = tidy(product(known) * rest) if known else rest
    if (
        state.row("tower_nested", X=whole, Y=frame.given, Z=given)
        if frame.given
        else state.row("tower", X=whole, Z=given)
    ):
        inner = Frame(OUTCOME, given=given)
        simpler = tidy(product(known) * inner.total(rest))
        if rest.op == "inner":
            pairs = [pair for pair in (rest.args, rest.args[::-1]) if is_known(state, pair[1], given)]
            simpler = product(known) * make("inner", inner.total(pairs[0][0]), pairs[0][1]) if pairs else simpler
        if simpler is not inner.total(whole):
            state.linear("==", frame, [(ONE, inner.total(whole)), (-ONE, simpler)], LINEAR)
        if whole is body:
            state.rewrites.setdefault(atom, normal(frame.total(simpler)))
