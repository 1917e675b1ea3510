"""Terms beyond the scalar ones: functions, sums, random variables and vectors. See docs/structures.md."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from checker.terms.sequent import Sequent
from checker.terms.term import (
    BINDERS,
    CONNECTIVES,
    FUNCTIONS,
    OUTCOME,
    RELATIONS,
    VARIABLE_OPS,
    ZERO,
    Captured,
    Term,
    apart,
    binds_outcome,
    make,
    rebuild,
    substitute,
    subterms,
)

# A *statement* is a condition that may be assumed, but not negated or counted: independence, or an unlimited forall.
Sort = Literal["number", "vector", "condition", "statement", "outcome"]
CALLS = ("call", "vector_call")
_ARITHMETIC = frozenset({"+", "-", "*", "/", "**", "neg"})
SCALAR_OPS = frozenset({"num", "pi", "E", *_ARITHMETIC, *VARIABLE_OPS, *FUNCTIONS, *RELATIONS, *CONNECTIVES})
# The sorts that each operator takes, by their initials. It gives a vector only if it averages one.
SIGNATURES: Mapping[str, tuple[str, ...]] = {
    "Mean": ("n", "v"),
    "Prob": ("c",),
    "Ind": ("c",),
    "Var": ("n",),
    "Cov": ("nn",),
    "Lp": ("nn",),
    "inner": ("vv",),
    "norm": ("v",),
}
_VECTOR_ARITHMETIC = {("+", "vv"), ("-", "vv"), ("neg", "v"), ("*", "nv"), ("*", "vn"), ("/", "vn")}
_WORDS = {"n": "a number", "v": "a vector", "c": "a condition", "s": "an unlimited forall or independence"}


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
    return {
        part.name: symbol(part.name, vector=part.op != "call", random=OUTCOME in part.args)
        for part in subterms(*terms)
        if part.op in CALLS or (part.op == "vector" and part in free)
    }


def is_random(term: Term) -> bool:
    return OUTCOME in term.variables


def is_structured(sequent: Sequent) -> bool:
    """Whether it is beyond the scalar kernel, searches and repairs."""
    return any(part.op not in SCALAR_OPS for part in subterms(sequent.goal, *sequent.hypotheses))


def assumptions_of(sequent: Sequent) -> tuple[str, ...]:
    """What a proof of the sequent takes for granted, besides its hypotheses."""
    parts = subterms(sequent.goal, *sequent.hypotheses)
    averages = any(part.op in ("Mean", "Prob", "Var", "Cov", "Lp") for part in parts)  # a proof about P may use E
    return ("the expectations exist and are finite",) if averages else ()


@lru_cache(maxsize=20_000)
def sort_of(term: Term) -> Sort:
    """Raises IllSorted unless the term is well formed."""
    op, args = term.op, term.args
    given = "".join(sort_of(arg)[0] for arg in args)
    if op in BINDERS:
        return _sort_of_binder(term, given)
    if op in CALLS and set(given.removesuffix("o")) <= {"n", "v"}:
        return "number" if op == "call" else "vector"
    if op in ("vector", "outcome") and not args:
        return "vector" if op == "vector" else "outcome"
    if op == "Lp" and given == "nn" and is_random(args[1]):
        raise IllSorted("the exponent of a norm cannot be random")
    if given in SIGNATURES.get(op, ()):
        return "vector" if (op, given) == ("Mean", "v") else "number"
    if (op, given) in _VECTOR_ARITHMETIC:
        return "vector"
    if op == "independent" and args[1:] and set(given) <= {"n", "v"}:
        return "statement"
    if op in RELATIONS and given == "nn":
        return "condition"
    if op in ("==", "!=") and (given == "vv" or (given in ("vn", "nv") and ZERO in args)):
        return "condition"
    if op == "and" and set(given) <= {"c", "s"}:
        return "statement" if "s" in given else "condition"
    if (op, given) == ("not", "c") or (op == "or" and set(given) <= {"c"}):
        return "condition"
    if op == "chain" and args and all(link.op in RELATIONS for link in args):
        return "condition"
    arity = (1, 1) if op == "neg" else (2, 2) if op in _ARITHMETIC else FUNCTIONS.get(op, (0, 0))
    if op in SCALAR_OPS - RELATIONS - CONNECTIVES and set(given) <= {"n"} and arity[0] <= len(args) <= arity[1]:
        return "number"
    raise IllSorted(_complaint(op, given))


def _sort_of_binder(term: Term, given: str) -> Sort:
    op, (body, bound, *limits) = term.op, term.args
    if op == "forall" and not limits and given[0] in "cs" and bound.op in (*VARIABLE_OPS, "vector", "outcome"):
        return "statement"
    if bound.op != "int" or given[1:] != "nnn":
        raise IllSorted(f"{op.removesuffix('_family')} needs a range, such as (i, 1, n)")
    if op == "independent_family" and given[0] in "nv" and not any(map(is_random, limits)):
        return "statement"
    if given[0] in {"Sum": "nv", "forall": "cs", "exists": "c", "independent_family": ""}.get(op, "n"):
        return sort_of(body)
    raise IllSorted(_complaint(op, given[0]))


def _complaint(op: str, given: str) -> str:
    advice = "; write inner(u, v) or norm(u)" if "v" in given and op in SCALAR_OPS else ""
    name = {"Mean": "E", "Prob": "P", "neg": "-", "call": "a function", "vector_call": "a function"}.get(op, op)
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
