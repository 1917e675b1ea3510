"""Terms beyond the scalar ones: functions, sums, random variables and vectors. See docs/structures.md."""

from collections.abc import Mapping
from functools import lru_cache

from checker.terms.operators import (
    ANALYSIS,
    BINDERS,
    CALLS,
    CHOICES,
    CONDITIONALS,
    EVERYTHING,
    LAWS,
    MATRICES,
    OPERATORS,
    OUTCOME_BINDERS,
    RELATIONS,
    SCALAR_OPS,
    SET_BINDERS,
    Sort,
    result_sort,
)
from checker.terms.sequent import Sequent
from checker.terms.term import (
    OUTCOME,
    ZERO,
    Captured,
    Term,
    apart,
    binds_outcome,
    is_condition,
    make,
    rebuild,
    substitute,
    subterms,
)

_WORDS = {"n": "a number", "v": "a vector", "c": "a condition", "s": "an unlimited forall or independence"}
_WORDS |= {"i": "oo, which is not a number", "p": "a side of a point", "m": "a matrix", "r": "a row"}
_EXPECTATIONS = "the expectations exist and are finite"
_VERSIONS = "the laws of conditional expectation hold at every outcome, and not only almost surely"


class IllSorted(ValueError):
    """An operator has arguments of the wrong kind, such as a product of two vectors."""


def symbol(name: str, *, vector: bool = False, random: bool = False) -> Term:
    """A function, or a vector, or a random one of either. It stands alone, or is `applied` to arguments."""
    if random:
        return make("vector_call" if vector else "call", OUTCOME, name=name)
    return make("vector" if vector else "call", name=name)


def applied(head: Term, *args: Term) -> Term:
    """A `symbol` with arguments: a(i), X(i), x(t), f(x(t))."""
    return make("call" if head.op == "call" else "vector_call", *args, *head.args, name=head.name) if args else head


def symbols_of(*terms: Term) -> dict[str, Term]:
    """The functions, random variables and vectors that `parse` must be told of to read these terms."""
    free = frozenset().union(*(term.variables for term in terms))
    found = {
        part.name: symbol(part.name, vector=part.op != "call", random=OUTCOME in part.args)
        for part in subterms(*terms)
        if part.op in CALLS or (part.op == "vector" and part in free)
    }
    matrices = {part.args[0].name for part in subterms(*terms) if part.op == "matrix"}
    return {name: make("matrix", head) if name in matrices else head for name, head in found.items()}


def is_random(term: Term) -> bool:
    return OUTCOME in term.variables


@lru_cache(maxsize=50_000)
def is_vector(term: Term) -> bool:
    """Unlike `sort_of`, this also takes a term with the readers' own objects in it."""
    if term.op in CHOICES or term.op == "If":
        return is_vector(term.args[1])
    if term.op in ("+", "-", "neg", "/", "Sum", "SumOver", "where", "Mean", "Mean_given", "Mean_on"):
        return is_vector(term.args[0])
    if term.op in MATRICES:
        return plain_sort(term) == "vector"
    return any(map(is_vector, term.args)) if term.op == "*" else term.op in ("vector", "vector_call")


@lru_cache(maxsize=20_000)
def plain_sort(term: Term) -> Sort:
    """Whether it is a number, a vector, a row or a matrix. This too takes a term with the readers' own objects."""
    if term.op in ("Sum", "Mean"):
        return plain_sort(term.args[0])
    if term.op in MATRICES and term.op not in ("matmul", "transpose"):
        return OPERATORS[term.op].signatures[0][1]
    if term.op in ("matmul", "transpose", "+", "-", "neg", "*", "/", "**"):
        return result_sort(term.op, "".join(plain_sort(arg)[0] for arg in term.args)) or "number"
    return "vector" if is_vector(term) else "number"


def is_statement(term: Term) -> bool:
    """Whether it can be assumed but not negated. This too takes a term with the readers' own objects in it."""
    if term.op in ("and", "or"):
        return any(map(is_statement, term.args))
    if term.op == "forall":
        return not term.args[2:] or is_statement(term.args[0])
    return {gives for _, gives in OPERATORS[term.op].signatures} == {"statement"}


def is_scalar(*terms: Term) -> bool:
    return all(part.op in SCALAR_OPS for part in subterms(*terms))


def is_structured(sequent: Sequent) -> bool:
    """Whether it is beyond the scalar kernel, searches and repairs."""
    return not is_scalar(sequent.goal, *sequent.hypotheses)


def assumptions_of(sequent: Sequent) -> tuple[str, ...]:
    """What a proof of the sequent takes for granted, besides its hypotheses."""
    parts = subterms(sequent.goal, *sequent.hypotheses)
    averages = any(part.op in OUTCOME_BINDERS and not is_condition(part) for part in parts)
    if any(part.op in CONDITIONALS or part.op == "known" for part in parts):
        return (_EXPECTATIONS, _VERSIONS)
    return (_EXPECTATIONS,) if averages else ()


@lru_cache(maxsize=20_000)
def sort_of(term: Term) -> Sort:
    """Raises IllSorted unless the term is well formed."""
    op, args = term.op, term.args
    given = "".join(sort_of(arg)[0] for arg in args)
    if op == "asymptotically" and not (args[0].op == "==" and all(map(_has_plain_orders, args[0].args))):
        raise IllSorted(
            "asymptotically takes one equation of numbers, with no O or o inside a sum, a limit or the like"
        )
    if op in BINDERS:
        return _sort_of_binder(term, given)
    if op == "Lp" and given == "nn" and is_random(args[1]):
        raise IllSorted("the exponent of a norm cannot be random")
    if op in LAWS and any(map(is_random, args[1:])):
        raise IllSorted("a parameter of a law cannot be random")
    if op == "or" and given.endswith("s") and any(map(is_random, args[:-1])):
        raise IllSorted("a random condition cannot select where a statement about all outcomes holds")
    if op == "If" and given == "cvn" and args[2] is not ZERO:
        raise IllSorted(_complaint(op, given))
    if op in ("==", "!=") and given in ("vn", "nv") and ZERO in args:
        return "condition"
    if op in RELATIONS and given in ("mn", "nm") and ZERO in args:
        return "condition"
    sort = result_sort(op, given)
    if sort is None or (op == "chain" and any(link.op not in RELATIONS for link in args)):
        raise IllSorted(_complaint(op, given))
    return sort


def _has_plain_orders(term: Term) -> bool:
    """Whether each O and o stands for one function of the variable, and for nothing that depends on another."""
    if sort_of(term) != "number":
        return False
    if term.op in SCALAR_OPS or term.op == "call":
        return all(_has_plain_orders(arg) or not _orders_in(arg) for arg in term.args)
    return not _orders_in(*term.args)


def _orders_in(*terms: Term) -> bool:
    return any(part.op in ("O", "o") for part in subterms(*terms))


def _sort_of_binder(term: Term, given: str) -> Sort:
    op, (_, bound, *limits) = term.op, term.args
    ranges = [each for each in OPERATORS[op].ranges if bound.op in each.variables and given[2:] == each.limits]
    if not ranges and op in ANALYSIS:
        raise IllSorted(f"{op} does not take this range; an integer can only tend to oo")
    if not ranges:
        raise IllSorted(f"{op.removesuffix('_family')} needs a range, such as (i, 1, n)")
    sort = result_sort(op, given[0])
    if sort is None or (op in OUTCOME_BINDERS and any(map(is_random, limits))):
        raise IllSorted(_complaint(op, given[0]))
    if op in SET_BINDERS and term.args[0].op != "where":
        raise IllSorted(f"{op} needs a set")
    if op in CHOICES:
        return sort_of(bound)
    return "statement" if sort == "condition" and EVERYTHING in ranges else sort


def _complaint(op: str, given: str) -> str:
    advice = "; write inner(u, v) or norm(u)" if "v" in given and op in SCALAR_OPS else ""
    name = {"Mean": "E", "Prob": "P", "neg": "-", "call": "a function", "vector_call": "a function"}.get(op, op)
    name = "a matrix product" if op == "matmul" else name
    advice = "; write frobenius(A) or opnorm(A)" if (op, given) == ("norm", "m") else advice
    name = {"where": "a sum or an extreme over a set", "Mean_given": "E", "Prob_given": "P"}.get(op, name)
    return f"{name} does not take {' and '.join(_WORDS.get(each, 'an outcome') for each in given)}{advice}"


def instantiate(term: Term, definitions: Mapping[Term, Term]) -> Term:
    """As `substitute`, but a key may also be a call on distinct variables: {a(i): 1/i} makes a(n + 1) into 1/(n + 1).

    Raises Captured if a random term would take the place of a fixed one within an expectation.
    """
    keys = {(key.op, key.name, tuple(map(sort_of, key.args))): key for key in definitions}
    outside = {key: body.variables - set(key.args) for key, body in definitions.items()}
    taken = {key for key in definitions if not key.args}.union(*outside.values())

    def visit(part: Term, averaged: bool) -> Term:
        averaged |= binds_outcome(part)
        if part.op in BINDERS and part.args[1] is not OUTCOME:
            part = apart(part, taken)
        args = [visit(arg, averaged) for arg in part.args]
        key = keys.get((part.op, part.name, tuple(map(sort_of, part.args)))) if part.name else None
        if key is None:
            return rebuild(part, args)
        if averaged and OUTCOME in outside[key]:
            raise Captured(f"{key} is not random, so {definitions[key]} cannot stand for it in {term}")
        return substitute(definitions[key], dict(zip(key.args, args, strict=True)))

    return visit(term, False)
