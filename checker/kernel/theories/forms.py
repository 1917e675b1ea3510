"""The few forms that the rules speak of, and how the scalar kernel sees them.

Every function here keeps the meaning of a term, and also where it has a value.
"""

from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from operator import add

from checker.kernel.meaning import defined, negation
from checker.kernel.rules import follows
from checker.kernel.verdict import Rejected
from checker.terms import (
    BINDERS,
    ONE,
    OUTCOME,
    RELATIONS,
    TRUE,
    VARIABLE_OPS,
    ZERO,
    Captured,
    Sequent,
    Term,
    all_of,
    conjuncts,
    digest,
    equal,
    fresh,
    is_random,
    is_statement,
    make,
    num,
    rebuild,
    sort_of,
    substitute,
    subterms,
    variable,
)
from checker.terms.domains import definition, domain
from checker.terms.matrices import shape_of
from checker.terms.operators import BY_RULE, CALLS, CHOICES, OPERATORS, SCALAR_OPS, SET_BINDERS
from checker.terms.term import apart


def statements(condition: Term) -> tuple[Term, ...]:
    """Normal conditions that all hold just if this one does. Only these begin with `forall`."""
    if condition.op in ("and", "chain"):
        return tuple(each for part in conjuncts(condition) for each in statements(part))
    if condition.op == "forall":
        return tuple(_bound(condition, body) for body in statements(condition.args[0]) or [TRUE])
    if condition.op == "in" and condition.args[0].op == "Ind":
        return statements(condition.args[0].args[0])
    if is_statement(condition) and condition.op == "or":
        sort_of(condition)  # its alternatives must not be random
        return tuple(_unless(condition.args[:-1], each) for each in statements(condition.args[-1]))
    if is_statement(condition) and (written_out := definition(condition)):
        return statements(written_out)
    return (normal(condition),)


def _unless(alternatives: tuple[Term, ...], statement: Term) -> Term:
    """That an alternative holds or the statement does, with its quantifiers outermost."""
    if statement.op != "forall" or not all(map(is_total, statement.args[2:])):
        return make("or", *map(normal, alternatives), *(statement.args if statement.op == "or" else [statement]))
    if statement.args[1] is not OUTCOME:
        statement = apart(statement, make("or", *alternatives).variables)
    return _bound(statement, _unless(alternatives, statement.args[0]))


def closed(condition: Term) -> tuple[Term, ...]:
    """What a hypothesis or a goal states: if it is random, then of every outcome."""
    return tuple(make("forall", each, OUTCOME) if is_random(each) else each for each in statements(condition))


@lru_cache(maxsize=20_000)
def normal(term: Term) -> Term:
    """With abbreviations written out, and with one spelling for bound variables and for indices like i + 1 - 1."""
    match term.op, term.args:
        case "Cov", [x, y] if x is y:
            return normal(make("Var", x))
        case "in", [flag] if flag.op == "Ind":  # how a row's letter for a set is given a condition
            return normal(flag.args[0])
        case op, _ if op != "forall" and is_statement(term) and (op == "or" or definition(term)):
            return all_of(statements(term))
        case "If", [_, _, _] if all(is_total(normal(arg)) for arg in term.args):
            return normal(_by_indicators(*term.args))
        case "SumOver" | "ProductOver", _ if enumerated := _enumerated(term):
            return normal(enumerated)
        case op, _ if (op in RELATIONS or op not in SCALAR_OPS) and (written_out := definition(term)):
            return normal(written_out)
        case "**", [base, two] if base.op == "norm" and two is num(2):
            return normal(make("inner", *base.args, *base.args))
        case "**", [base, x] if base.op == "E":
            return normal(make("exp", x))
        case "sized", [inner, rows, columns] if inner.op == "entries" and shape_of(inner.args[0]) == (rows, columns):
            return normal(inner.args[0])
        case "not", [relation] if normal(relation).op in RELATIONS:
            return negation(normal(relation))
        case op, [body, *_] if op in BINDERS:
            return _bound(term, normal(body))
    args = [_collected(normal(arg)) if term.op in CALLS else normal(arg) for arg in term.args]
    is_average = term.op == "Mean" or (term.op == "Mean_given" and is_total(args[1]))
    return args[0] if is_average and not is_random(args[0]) else rebuild(term, args)


def _by_indicators(condition: Term, one: Term, other: Term) -> Term:
    first, second = make("Ind", condition), make("Ind", make("not", condition))
    parts = [flag if x is ONE else flag * x for flag, x in ((first, one), (second, other)) if x is not ZERO]
    return reduce(add, parts) if parts else ZERO


def _enumerated(total: Term) -> Term | None:
    """A sum or a product over a set, as one over a range. None if a random element would enter an expectation."""
    (term, condition), x = total.args[0].args, total.args[1]
    i = fresh(variable("i", integer=True), [x, *total.args[0].variables])
    size, element = (make(op, make("where", each, condition), x) for op, each in (("Count", ONE), ("Nth", i)))
    try:
        return make(total.op.removesuffix("Over"), substitute(term, {x: element}), i, ONE, size)
    except Captured:
        return None


def _bound(binder: Term, body: Term) -> Term:
    """The binder over a normal body, with a variable that is named by how deeply binders nest within it."""
    old, limits = binder.args[1], [_collected(normal(limit)) for limit in binder.args[2:]]
    new = old if old is OUTCOME else fresh(make(old.op, name=f"@{_height(body)}"), body.variables - {old})
    if new is not old:
        body = substitute(body, {old: new})
        (body,) = statements(body) if body.op == "forall" else [normal(body)]
    return make(binder.op, body, new, *limits)


@lru_cache(maxsize=20_000)
def _height(term: Term) -> int:
    return max(map(_height, term.args), default=0) + (term.op in BINDERS)


def _collected(term: Term) -> Term:
    """A sum of variables and numbers with like terms collected; anything else as it is."""
    if (weights := _weights(term)) is None:
        return term
    order = sorted(filter(weights.get, weights), key=lambda x: (x is ONE, x.name, x.op))
    parts = [num(weights[x]) if x is ONE else x if weights[x] == 1 else weights[x] * x for x in order]
    return reduce(add, parts) if parts else ZERO


def _weights(term: Term) -> dict[Term, Fraction] | None:
    match term.op, [_weights(arg) for arg in term.args if term.op in ("+", "-", "neg", "*")]:
        case op, [] if op == "num" or op in VARIABLE_OPS:
            return {ONE: term.value} if op == "num" else {term: Fraction(1)}
        case "neg", [dict(a)]:
            return {x: -a[x] for x in a}
        case "+" | "-", [dict(a), dict(b)]:
            return {x: a.get(x, Fraction(0)) + (1 if term.op == "+" else -1) * b.get(x, 0) for x in a | b}
        case "*", [dict(a), dict(b)] if set(a) == {ONE}:
            return {x: a[ONE] * b[x] for x in b}
    return None


def combination(vector: Term) -> list[tuple[Term, Term]]:
    """A vector as a sum of coefficients times vectors that are no such sums."""
    match vector.op, vector.args:
        case "+" | "-", [u, v]:
            return combination(u) + combination(v if vector.op == "+" else -v)
        case "neg", [u]:
            return [(-c, base) for c, base in combination(u)]
        case "*" | "/", [left, right]:
            u, factor = (left, right) if sort_of(left) == "vector" else (right, left)
            return [(make(vector.op, c, factor), base) for c, base in combination(u)]
    return [] if vector is ZERO else [(ONE, vector)]


@lru_cache(maxsize=20_000)
def bilinear(term: Term) -> Term:
    """A normal term with its outermost inner products multiplied out, and u == v as |u - v|² == 0."""
    if term.op in ("==", "!=") and "vector" in map(sort_of, term.args):
        gap = term.args[0] - term.args[1]
        return make(term.op, bilinear(make("inner", gap, gap)), ZERO)
    if term.op != "inner":
        return rebuild(term, map(bilinear, term.args)) if term.op in SCALAR_OPS else term
    entries = []
    for (a, u), (b, v) in product(*map(combination, term.args)):
        entry = make("inner", *sorted((u, v), key=stand_in))
        entries.append(entry if a is b is ONE else bilinear(a * b) * entry)
    return reduce(add, entries)


@lru_cache(maxsize=20_000)
def atoms(term: Term) -> tuple[Term, ...]:
    """The outermost parts that the scalar kernel cannot look into."""
    return tuple(dict.fromkeys(x for arg in term.args for x in atoms(arg))) if term.op in SCALAR_OPS else (term,)


@lru_cache(maxsize=20_000)
def stand_in(atom: Term) -> str:
    """A variable's name for the atom. It is the same in every sequent, and the prime keeps it from the author's."""
    return "s'" + digest(Sequent((), (), atom), 40)  # long enough that no one can make two atoms collide


@lru_cache(maxsize=20_000)
def scalar(term: Term) -> Term:
    """A normal term with a variable for each atom. That has the atom's value, or any value if the atom has none."""

    def visit(part: Term) -> Term:
        if part.op in VARIABLE_OPS and "'" in part.name:
            raise Rejected(f"the name {part.name} could be taken for an atom's")
        if part.op in SCALAR_OPS:
            return rebuild(part, map(visit, part.args))
        return variable(stand_in(part), integer=part.op == "Count" or (part.op in CHOICES and part.args[1].op == "int"))

    return visit(bilinear(term))


@lru_cache(maxsize=20_000)
def is_total(term: Term) -> bool:
    """Whether its form shows that a normal term has a value everywhere."""
    needs_rule = any(OPERATORS[part.op].domain == BY_RULE for part in subterms(term))
    return not needs_rule and follows(defined(make("Ind", term)), ())


def strict(letter: Term, formula: Term) -> Term:
    """A function's formula that, like a call, has no value where an argument has none, even one that it ignores."""
    unused = [x for x in letter.args if x is not OUTCOME and x not in formula.variables]
    if not unused:
        return formula
    nothing = ZERO * reduce(add, [make("inner", x, x) if x.op == "vector" else x for x in unused])
    return (1 + nothing) * formula if sort_of(formula) == "vector" else formula + nothing


def has_value(term: Term) -> Term:
    if sort_of(term) == "condition":
        return make("or", term, make("not", term))
    return equal(term, term) if sort_of(term) == "number" else parts_have_values(term)


def parts_have_values(term: Term) -> Term:
    """What an atom or a vector needs in order to have a value."""
    if term.op in SET_BINDERS or OPERATORS[term.op].domain == BY_RULE:
        return TRUE if is_total(term) else equal(term, term)
    if term.op in BINDERS:
        return make("and", make("forall", has_value(term.args[0]), *term.args[1:]), *domain(term))
    if term.op in ("Mean", "Mean_given"):
        return make("forall", all_of(map(has_value, term.args)) if term.args[1:] else has_value(term.args[0]), OUTCOME)
    own = [has_value(1 / term.args[1])] if term.op == "/" else domain(term)
    return make("and", *map(has_value, term.args), *own)
