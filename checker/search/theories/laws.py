"""What a law says of the means in hand: named laws, laws on two points, bounded variables and equal laws."""

from collections.abc import Iterator
from contextlib import suppress

from checker.kernel.theories.forms import normal, statements
from checker.kernel.theories.laws import LAWS
from checker.kernel.theories.rules import Premise
from checker.kernel.theories.table import LETTERS, row
from checker.search.theories.algebra import (
    OUTCOMES,
    Frame,
    as_function,
    calls_in,
    factors_of,
    frame_of,
    is_bound,
    names_in,
    shallow,
    sides,
    split,
    tidy,
    unused,
)
from checker.search.theories.basics import bodies_at, instances, matches
from checker.search.theories.linear import is_simplest, linearise
from checker.search.theories.solving import eliminated, solved, turning_points, with_values
from checker.search.theories.state import LINEAR, PLAIN, ProofState, Value
from checker.terms import (
    ONE,
    OUTCOME,
    ZERO,
    Captured,
    Term,
    at_most,
    equal,
    instantiate,
    is_random,
    make,
    rebuild,
    sort_of,
    substitute,
    subterms,
    symbol,
)


def about_law(state: ProofState, law: Term, name: str, level: int = PLAIN, **values: Value) -> bool:
    letters = dict(zip("Xab", law.args, strict=False))
    return name in (*LAWS[law.op].facts, "parameters") and state.row(f"{law.op}_{name}", level, **letters, **values)


def _means(state: ProofState) -> list[Term]:
    return [atom.args[0] for atom in state.numeric_totals() if atom.op == "Mean"]


def supports(state: ProofState) -> None:
    """The range of each law's parameters, and of its values."""
    for law in state.stated(*LAWS):
        if state.first_time("parameters", law):
            about_law(state, law, "parameters")
            about_law(state, law, "values")
            state.given |= set(statements(_conclusion(law, "parameters")))


def _conclusion(law: Term, name: str) -> Term:
    letters = {LETTERS[letter]: arg for letter, arg in zip("Xab", law.args, strict=False)}
    return instantiate(row(f"{law.op}_{name}")[1], letters)


def named_laws(state: ProofState) -> None:
    for law in state.stated(*LAWS):
        x, z = law.args[0], unused("z", *state.focus, law)
        for body in _means(state):
            if names_in(body) & names_in(x) and state.first_time("law", law, body):
                _mean_of(state, law, body, z)


def law_of_goal(state: ProofState) -> None:
    for goal in (goal for goal in state.goals if goal not in state.known):
        if goal.op == "gaussian" and state.level > LINEAR:
            supports(state)
            state.row("gaussian_by_mgf", state.level, X=goal.args[0], a=goal.args[1], b=goal.args[2])
        elif goal.op == "same_law":
            _alike(state, *goal.args)


def _mean_of(state: ProofState, law: Term, body: Term, z: Term) -> None:
    x = law.args[0]
    function = as_function(body, x, z)
    if (t := exponent_of(body, x)) and about_law(state, law, "mgf", t=t):
        _respell(state, body, make("exp", t * x))
    elif body.op == "Ind" and not is_random(function):
        _chance(state, law, body, function.args[0], z)
    elif body.op == "Abs" and about_law(state, law, "deviation"):
        _respell(state, body, make("Abs", x - law.args[1]))
    elif body.op == "exp" and law.op == "gaussian" and (t := split(function.args[0], z).get(z**2)):
        about_law(state, law, "square_mgf", t=t)
    else:
        about_law(state, law, "moments")
        if function.op == "**" and function.args[0] is z and function.args[1] not in (ONE, ONE + ONE):
            about_law(state, law, "power", k=function.args[1])


def exponent_of(body: Term, x: Term) -> Term | None:
    """The t for which the body is a constant times exp(t*x)."""
    exponents = []
    for factor in factors_of(body):
        if factor.op == "**" and not is_random(factor.args[0]):
            exponents.append(factor.args[1] * make("log", factor.args[0]))
        elif factor.op == "exp":
            exponents.append(factor.args[0])
        elif is_random(factor):
            return None
    own, whole = split(x, OUTCOME), split(sum(exponents, ZERO), OUTCOME)
    part = next((part for part in own if part is not ONE), None)
    if part is None or part not in whole:
        return None
    t = tidy(whole[part] / own[part])
    return None if is_random(tidy(sum(exponents, ZERO) - t * x)) else t


def _respell(state: ProofState, body: Term, other: Term) -> None:
    if normal(other) is not body:
        state.linear("==", OUTCOMES, [(ONE, body), (-ONE, other)])


def _chance(state: ProofState, law: Term, body: Term, event: Term, z: Term) -> None:
    x = law.args[0]
    for relation in (part for part in shallow(event) if part.op in ("<", "<=", "==", "!=")):
        if not (t := solved(relation.args[0] - relation.args[1], ZERO, z)):
            continue
        if about_law(state, law, "tail", t=t):
            flags = [make("Ind", make(op, t, x)) for op in ("<", "<=")]
        else:
            point = t if relation.op in ("==", "!=") else ZERO
            flags = [make("Ind", equal(x, point))] if about_law(state, law, "mass", k=point) else []
        for flag in flags:
            if not state.linear("==", OUTCOMES, [(ONE, body), (-ONE, flag)]):
                state.linear("==", OUTCOMES, [(ONE, body), (ONE, flag), (-ONE, ONE)])


def two_points(state: ProofState) -> None:
    """Any function of a variable with two values is a straight line through them."""
    for x, low, high in _two_valued(state):
        z = unused("z", *state.focus, x)
        for body in _means(state):
            function = as_function(body, x, z)
            if body is not x and not is_random(function) and state.first_time("two points", body):
                first, second = (tidy(substitute(function, {z: end})) for end in (low, high))
                slope = tidy((second - first) / (high - low))
                state.linear("==", OUTCOMES, [(-ONE, body), (slope, x), (tidy(first - slope * low), ONE)], LINEAR)


def _two_valued(state: ProofState) -> Iterator[tuple[Term, Term, Term]]:
    for each in state.stated("forall"):
        if each.args[1] is OUTCOME and (found := _two_values(each.args[0])):
            yield found


def _two_values(condition: Term) -> tuple[Term, Term, Term] | None:
    if condition.op != "or" or [each.op for each in condition.args] != ["==", "=="]:
        return None
    (x, low), (other, high) = (each.args for each in condition.args)
    is_pair = x is other and sort_of(x) == "number" and tidy(high - low) is not ZERO
    return (x, low, high) if is_pair and is_random(x) and not is_random(high - low) else None


def by_value(state: ProofState) -> None:
    """At one outcome, take each of the two values in turn."""
    for each in state.focus[1:]:
        found = _two_values(each)
        if found and any(found[0] in call.args for call in calls_in(state.goal)) and state.first_time("by value", each):
            all(state.apply("have", state.goal, case, level=LINEAR) for case in each.args)


def whole_families(state: ProofState) -> None:
    """What the law of each member says of the means within a sum or a product."""
    laws = [each for each in state.stated("forall") if any(map(is_law, subterms(each)))]
    for atom in state.atoms("Sum", "Product") if laws else ():
        frame = frame_of(atom, *state.known)
        body, i = frame.body(atom), frame.index
        means = [part for part in shallow(body) if part.op == "Mean" and i in part.variables]
        if (
            sort_of(body) != "number"
            or not names_in(*means) & names_in(*laws)
            or (atom.op == "Sum" and not is_simplest(atom))
        ):
            continue
        if state.first_time("family", atom) and (value := _at_each_member(state, frame, body)) is not body:
            if atom.op == "Sum":
                state.linear("==", frame, [(ONE, body), (-ONE, value)], LINEAR)
            else:
                state.over("product_equal", frame, LINEAR, f=(i, body), g=(i, value))


def is_law(statement: Term) -> bool:
    return statement.op in (*LAWS, "same_law") or bool(_two_values(statement))


def _at_each_member(state: ProofState, frame: Frame, body: Term) -> Term:
    """A guess at the body without its means, from what the rules give at any one index."""
    i, (low, high) = frame.index, frame.limits
    inner = state.child(Premise(equal(body, body), (at_most(low, i), at_most(i, high)), i))
    for tactic in (instances, supports, linearise, named_laws, two_points, equal_laws, linearise):
        tactic(inner)
    values = eliminated(inner.facts, lambda atom: atom.op == "Mean" and i in atom.variables)
    value = with_values(body, values)
    return body if value is body else tidy(value)


def as_mean(body: Term, x: Term, y: Term) -> Term | None:
    """The mean with y in the place of x, if nothing else in it is random."""
    z = _like(x, "z", body)
    return None if x is y or is_random(as_function(body, x, z)) else make("Mean", as_function(body, x, y))


def _like(x: Term, name: str, *others: Term) -> Term:
    z = unused(name, *others)
    return symbol(z.name, vector=True) if sort_of(x) == "vector" else z


def equal_laws(state: ProofState) -> None:
    for statement in state.stated("same_law"):
        x, y = statement.args
        for body in _means(state):
            for own, other in ((x, y), (y, x)):
                z = _like(x, "z", body, statement)
                if as_mean(body, own, other) and state.first_time("same", statement, body):
                    letters = dict(zip("UV" if z.op == "vector" else "XY", (x, y), strict=True))
                    name = "same_vector_mean" if z.op == "vector" else "same_mean"
                    state.row(name, g=(z, as_function(body, own, z)), **letters)


def _alike(state: ProofState, x: Term, y: Term) -> bool:
    """Make it known that two have the same law, perhaps through a third."""
    for each in state.stated("same_law"):
        if sort_of(each.args[0]) == "number" and {x, y} & set(each.args):
            state.row("same_law_symmetric", X=each.args[0], Y=each.args[1])
    for each in state.stated("same_law"):
        if each.args[0] is x and make("same_law", each.args[1], y) in state.known:
            state.row("same_law_transitive", X=x, Y=each.args[1], Z=y)
    return make("same_law", x, y) in state.known


def exchanges(state: ProofState) -> None:
    """Independent points with one law may change places, also within a sample."""
    if not state.stated("same_law"):
        return
    for body in [atom.args[0] for atom in state.numeric_totals(derived=False) if atom.op == "Mean"]:
        s, v, w = (unused(name, body, *state.known) for name in "svw")
        for statement in state.stated("independent"):
            x, y = statement.args[:2]
            g = as_function(as_function(body, x, v), y, w)
            if len(statement.args) == 2 and {v, w} <= g.variables and not is_random(g) and _alike(state, x, y):
                state.row("exchange_pair", X=x, Y=y, g=(v, w, g))
        for family in state.stated("independent_family"):
            sample = rebuild(make("joint_family", *family.args), family.args)
            if sample in subterms(body) and sort_of(family.args[0]) == "number":
                _within_sample(state, family, as_function(body, sample, s), (s, v, w))


def _within_sample(state: ProofState, family: Term, body: Term, names: tuple[Term, Term, Term]) -> None:
    frame, (_, v, w) = frame_of(family, *state.focus), names
    x = (frame.index, frame.body(family))
    selections = [it.args[0] for it in subterms(state.goal) if it.op == "Ind" and it.args[0].op == "=="]
    places = [*matches(family, calls_in(*state.focus)), *(it.args[1] for it in selections if is_bound(it.args[0]))]
    members = {k: normal(substitute(x[1], {frame.index: k})) for k in places if not is_bound(k)}
    ghosts = [each.args[1] for each in state.stated("independent") if each.args[0].op == "joint_family"]
    for k, member in members.items():
        for j, other in [*((None, ghost) for ghost in ghosts), *members.items()]:
            g = as_function(as_function(body, member, v), other, w)
            if other is member or is_random(g) or not _alike(state, member, other):
                continue
            if j is None:
                state.over("replace_one", frame, X=x, Y=other, k=k, g=(*names, g))
            else:
                state.over("exchange_two", frame, X=x, j=k, k=j, g=(*names, g))


def bounded_variables(state: ProofState) -> None:
    """Hoeffding's lemma, and the variance of a sub-Gaussian variable."""
    for body in _means(state):
        calls = [call for call in calls_in(body) if is_random(call) and sort_of(call) == "number"]
        for x in calls if len(calls) == 1 else ():
            if (t := exponent_of(body, x)) and (ends := _range_of(state, x)):
                state.row("hoeffding_lemma", X=x, t=t, a=ends[0], b=ends[1])
            elif body.op == "**":
                for y, psi, t in _generating_functions(state, x):
                    if y is x - make("Mean", x) and (v := split(psi, t).get(t**2)):
                        state.row("subgaussian_variance", LINEAR, X=x, b=tidy(2 * v))


def _range_of(state: ProofState, x: Term) -> tuple[Term, Term] | None:
    low = high = None
    for each in (body for statement in state.stated("forall") for body in bodies_at(statement, [x])):
        if (found := _two_values(each)) and found[0] is x:
            return found[1:]
        if relation := sides(normal(each.args[-1] if each.op == "or" else each)):
            _, left, right = relation
            low = left if right is x and not is_random(left) else low
            high = right if left is x and not is_random(right) else high
            if left is make("Abs", x) and not is_random(right):
                return -right, right
    return (low, high) if low and high else None


def _generating_functions(state: ProofState, term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The y, psi and t for which E[exp(t*y)] <= exp(psi) is known, with a y that is about this term."""
    t = unused("t", *state.known, term)
    for law in state.stated("gaussian", "poisson"):
        if names_in(law.args[0]) & names_in(term):
            yield law.args[0], substitute(_conclusion(law, "mgf"), {LETTERS["t"]: t}).args[1].args[0], t
    for statement in (each for each in state.stated("forall") if each.args[1].op == "real"):
        with suppress(Captured):
            body = normal(substitute(statement.args[0], {statement.args[1]: t}))
            match sides(body.args[-1] if body.op == "or" else body):
                case _, left, right if left.op == "Mean" and left.args[0].op == right.op == "exp":
                    exponent = left.args[0].args[0]
                    y = exponent.args[1] if exponent.op == "*" and exponent.args[0] is t else tidy(exponent / t)
                    if names_in(y) & names_in(term) and t not in y.variables:
                        yield y, right.args[0], t


def chernoff(state: ProofState) -> None:
    """Markov's inequality for exp(t*y), at the t that is best for a known generating function."""
    for event in [atom.args[0] for atom in state.numeric_totals(derived=False) if atom.args[0].op == "Ind"]:
        if not (relation := sides(event.args[0])) or relation[0] == "==":
            continue
        op, left, right = relation
        tails = [make(op, left, sign * right.args[0]) for sign in (1, -1)] if right.op == "Abs" else [event.args[0]]
        if all(_tail(state, tail) for tail in tails) and tails[1:]:
            state.linear("<=", OUTCOMES, [(ONE, event), *((-ONE, make("Ind", tail)) for tail in tails)])


def _tail(state: ProofState, event: Term) -> bool:
    gap = event.args[1] - event.args[0]
    for y, psi, t in _generating_functions(state, event):
        if slope := exponent_of(make("exp", gap), y):
            threshold = tidy(y - gap / slope)
            for best in turning_points(psi - t * threshold, t):
                h = make("exp", best * y)
                if state.linear("<=", OUTCOMES, [(make("exp", best * threshold), make("Ind", event)), (-ONE, h)]):
                    state.focus.append(normal(at_most(ZERO, make("Mean", h))))
                    return True
    return False
