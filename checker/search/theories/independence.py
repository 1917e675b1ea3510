"""Expectations that factorise, and variances that add, because their random variables are independent."""

from checker.kernel.theories.forms import atoms, normal
from checker.search.theories.algebra import (
    OUTCOMES,
    Frame,
    as_function,
    factors_of,
    frame_of,
    product,
    shallow,
    sides,
    split,
    tidy,
    total,
    unused,
)
from checker.search.theories.basics import matches
from checker.search.theories.linear import linear_in
from checker.search.theories.state import FULL, LINEAR, PLAIN, ProofState
from checker.terms import ONE, OUTCOME, ZERO, Term, at_most, equal, is_random, make, num, sort_of, substitute, symbol


def independence(state: ProofState) -> None:
    for family in state.stated("independent_family"):
        for atom in state.atoms("Mean"):
            _over_family(state, family, atom.args[0])
            members = list(dict.fromkeys(matches(family, [x for x in shallow(atom.args[0]) if x.name])))
            if len(members) == 2 and not is_random(members[0] - members[1]):
                frame, is_vector = frame_of(family, *members), sort_of(family.args[0]) == "vector"
                letter = {"U" if is_vector else "X": (frame.index, frame.body(family))}
                name = "independent_vector_pair" if is_vector else "independent_pair"
                state.over(name, frame, PLAIN, j=members[0], k=members[1], **letter)
    for statement in state.stated("independent"):
        for atom in state.atoms("Mean"):
            _factorise(state, statement, atom.args[0])


def generating_functions(state: ProofState) -> None:
    """The goal's exponential as a product of those that hypotheses bound, before linearity takes them apart."""
    means = [atom for atom in state.atoms("Mean", derived=False) if atom.args[0].op == "exp"]
    for statement in state.stated("independent") if means[2:] else ():
        z = unused("z", statement, *means)
        found = [
            next((f for f in (as_function(m.args[0], x, z) for m in means) if not is_random(f)), None)
            for x in statement.args
        ]
        functions = [each for each in found if each and z in each.variables]
        if len(functions) == len(found) and all(sort_of(x) == "number" for x in statement.args):
            whole = product(substitute(f, {z: x}) for f, x in zip(functions, statement.args, strict=True))
            for atom in (atom for atom in means if atom in atoms(state.goal) and state.first_time("factors", atom)):
                if state.linear("==", OUTCOMES, [(ONE, atom.args[0]), (-ONE, whole)], LINEAR):
                    state.apply("factorise", statement, *(term for f in functions for term in (z, f)))
                    for f, x in zip(functions, statement.args, strict=True):
                        state.linear("<=", OUTCOMES, [(-ONE, substitute(f, {z: x}))])


def _factorise(state: ProofState, statement: Term, body: Term) -> None:
    if body.op == "inner" and set(body.args) == set(statement.args):
        state.row("independent_vectors", U=statement.args[0], V=statement.args[1])
    if sort_of(body) != "number" or len(split(body, OUTCOME)) != 1:
        return
    z = unused("z", statement, body)
    names = [z if sort_of(x) == "number" else symbol(z.name, vector=True) for x in statement.args]
    factors = [make("Ind", x) for x in body.args[0].args] if body.op == "Ind" and body.args[0].op == "and" else []
    factors = factors or factors_of(body)
    groups = [[f for f in factors if not is_random(as_function(f, x, z))] for x in statement.args]
    if sum(map(bool, groups)) > 1 and sum(map(len, groups)) == len(factors):
        functions = [as_function(product(f), x, name) for f, x, name in zip(groups, statement.args, names, strict=True)]
        if state.apply("factorise", statement, *(term for pair in zip(names, functions, strict=True) for term in pair)):
            state.linear("==", OUTCOMES, [(ONE, body), (-ONE, product(map(product, groups)))])


def _over_family(state: ProofState, family: Term, body: Term) -> None:
    """A product, the exponential of a sum, or the variance of a sum."""
    frame, z = frame_of(family, body), unused("z", family, body)
    i, member = frame.index, frame.body(family)
    if sort_of(member) != "number" or sort_of(body) != "number":
        return
    if body.op == "Ind" and (whole := _as_product(state, frame, body)):
        body = whole
    if body.op == "exp" and (found := linear_in(body.args[0], frame)):
        exponent = tidy(total(c * part for c, part in found[0]))
        factor = make("exp", exponent)

        def first(inner: ProofState) -> None:
            inner.over("product_exp", frame, f=(i, factor), g=(i, exponent))

        scale = make("exp", found[1]) if found[1] is not ZERO else ONE
        whole = frame.total(factor, "Product")
        same = make("forall", equal(body, scale * whole), OUTCOME)
        if is_random(scale) or not state.apply("general", same, OUTCOME, level=LINEAR, first=first):
            return
        state.linear("==", OUTCOMES, [(ONE, body), (-scale, whole)])
        body = normal(whole)
    if body.op == "Product" and body.args[2:] == frame.limits:
        state.over("independent_product", frame, g=(i, z, as_function(frame.body(body), member, z)), X=(i, member))
    if body.op == "**" and body.args[1] is num(2) and (found := linear_in(body.args[0], frame)):
        scale, term = found[0][0] if len(found[0]) == 1 else (ONE, tidy(total(c * part for c, part in found[0])))
        if state.over("independent_variance", frame, g=(i, z, as_function(term, member, z)), X=(i, member)):
            whole = frame.total(term)
            state.linear("==", OUTCOMES, [(ONE, body), (-(scale**2), (whole - make("Mean", whole)) ** 2)], FULL)


def _as_product(state: ProofState, frame: Frame, flag: Term) -> Term | None:
    """The indicator that the largest member is small, or is not, by the product of those that each member is."""
    largest = next((x for x in atoms(flag.args[0]) if x.op == "Maximum" and x.args[2:] == frame.limits), None)
    relation, i, z = sides(flag.args[0]), frame.index, unused("z", flag, frame.index)
    slope = largest and relation and split(as_function(relation[1] - relation[2], largest, z), z).get(z)
    if not largest or not slope or slope.op != "num" or flag.args[0].op == "==":
        return None
    event = flag.args[0] if slope.value > 0 else normal(make("not", flag.args[0]))
    is_small, term = make("Ind", as_function(event, largest, z)), frame.body(largest)
    factor = substitute(is_small, {-z: term.args[0], z: term} if term.op == "neg" else {z: term})  # as in a minimum
    whole, (low, high) = frame.total(factor, "Product"), frame.limits
    k = unused("k", flag, i, *state.known, integer=True)

    def one_factor(inner: ProofState) -> None:
        inner.over("product_split", frame, f=(i, factor), k=k - 1)
        inner.over("product_split", Frame(i, (k, high)), f=(i, factor), k=k)
        inner.over("product_single", Frame(i, (k, k)), f=(i, factor))

    def where_small(inner: ProofState) -> None:
        inner.apply("have", make("forall", at_most(term, largest), i, low, high), level=FULL)
        inner.over("product_equal", frame, f=(i, factor), g=(i, ONE))
        inner.over("product_constant", frame, x=ONE)

    def at_outcome(inner: ProofState) -> None:
        inner.apply("general", make("forall", equal(whole * (1 - factor), ZERO), i, low, high), k, first=one_factor)
        inner.over("maximum_attained", frame, f=(i, term), g=(z, whole * (1 - is_small)), x=ZERO)
        inner.over("product_monotone", frame, f=(i, factor), g=(i, factor))
        inner.apply("have", equal(whole, ONE), event, first=where_small)

    pairs = [(ONE, flag), (-ONE, whole)] if slope.value > 0 else [(ONE, flag), (ONE, whole), (-ONE, ONE)]
    same = make("forall", equal(total(c * part for c, part in pairs), ZERO), OUTCOME)
    if state.apply("general", same, OUTCOME, first=at_outcome) and state.linear("==", OUTCOMES, pairs):
        return normal(whole)
    return None
