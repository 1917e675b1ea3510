"""What authors write that is no operator of its own. Each reader builds it here, so that all mean the same by it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from checker.terms.structures import IllSorted, applied, is_vector
from checker.terms.term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    apart,
    at_most,
    equal,
    fresh,
    is_condition,
    make,
    substitute,
    subterms,
)

OVER_SETS = {"Sum": "SumOver", "Product": "ProductOver", "Maximum": "MaxOver", "Minimum": "MinOver"}
OVER_SETS |= {op: op for op in ("Sup", "Inf", "ArgMax", "ArgMin", "Count", "Nth")}
_OVER_RANGES = {"Sup": "Maximum", "Inf": "Minimum"}
_PLAIN = {"num", "int", "real", "+", "-", "*", "neg"}  # these always have a value
_Piece = TypeVar("_Piece")


def member(x: Term, head: Term, *indices: Term) -> Term:
    """x is in the set A, or in A(i). A set is a function `symbol` that is positive just at its elements."""
    return make("in", applied(head, *indices, x))


def about_set(name: str, x: Term, membership: Term) -> Term:
    """The `card` of the set of such x, or that it is `finite`, or `nonempty`."""
    if name == "nonempty":
        return make("finite", over_set("Sup", ZERO, x, membership))
    size = over_set("Sum", ONE, x, membership)
    return size if name == "card" else make("finite", size)


def over(
    name: str,
    bodies: Sequence[Term],
    x: Term,
    limits: Sequence[Term],
    membership: Term = TRUE,
    condition: Term | None = None,
) -> Term:
    """Any binder, by its name in claim text: over a range if it has limits, and otherwise over a set."""
    if name in ("Entropy", "KL"):
        total = over("Sum", [_entropy_term(*bodies)], x, limits, membership, condition)
        return total if name == "KL" else -total
    if name in ("iid", "filtration"):
        if condition or not limits:
            raise IllSorted(f"{name} needs a range, such as (i, 1, n), and no condition")
        return (iid if name == "iid" else filtration)(bodies[0], x, *limits)
    if limits:
        return over_range(name, bodies[0], x, limits[0], limits[1], condition)
    if membership is TRUE and condition:
        return over_set(name, bodies[0], x, condition)
    return over_set(name, bodies[0], x, membership, condition)


def over_range(op: str, body: Term, i: Term, low: Term, high: Term, condition: Term | None = None) -> Term:
    """A sum, an extreme or a quantifier over the integers from low to high that meet the condition."""
    if op in ("ArgMax", "ArgMin", "Count", "Nth") or (condition and op in ("Sup", "Inf", "Maximum", "Minimum")):
        return over_set(_OVER_RANGES.get(op, op), body, i, make("and", at_most(low, i), at_most(i, high)), condition)
    return make(_OVER_RANGES.get(op, op), _selected(op, body, condition), i, low, high)


def over_set(op: str, body: Term, x: Term, membership: Term = TRUE, condition: Term | None = None) -> Term:
    """The same over all x that have the membership and meet the condition.

    For a sum, a product or `exists`, the membership alone must hold of finitely many x.
    """
    if op == "exists":
        return at_most(ONE, over_set("Sum", make("Ind", _selected(op, body, condition)), x, membership))
    if op in ("Sum", "Product"):
        return make(OVER_SETS[op], make("where", _selected(op, body, condition), membership), x)
    both = all_of([membership, condition]) if condition else membership
    if op == "forall":
        return make(op, _selected(op, body, None if both is TRUE else both), x)
    if op not in OVER_SETS:
        raise IllSorted(f"{op.removesuffix('_family')} needs a range, such as (i, 1, n)")
    return make(OVER_SETS[op], make("where", body, both), x)


def _selected(op: str, body: Term, condition: Term | None) -> Term:
    """A body that changes nothing where the condition fails."""
    if condition is None:
        return body
    if op == "exists":
        return make("and", condition, body)
    if op == "forall":
        if body.op != "forall" or not body.args[2:] or any(x.op not in _PLAIN for x in subterms(*body.args[2:])):
            return make("or", make("not", condition), *(body.args if body.op == "or" else [body]))
        inner = apart(body, condition.variables)  # with its quantifiers outermost, a hypothesis has instances
        return make(op, _selected(op, inner.args[0], condition), *inner.args[1:])
    if op.endswith("_family"):
        raise IllSorted(f"{op.removesuffix('_family')} takes no condition")
    return make("If", condition, body, ONE if op == "Product" else ZERO)


def _entropy_term(p: Term, q: Term | None = None) -> Term:
    """p*log(p), or p*log(p/q), which is 0 where p is."""
    return make("If", equal(p, ZERO), ZERO, p * make("log", p / q if q else p))


def conditional(op: str, body: Term, given: Sequence[Term]) -> Term:
    """Mean, Prob or Var, given some random terms or given some events."""
    if all(map(is_condition, given)) and op != "Var":
        return make(f"{op}_on", body, all_of(given))
    if any(map(is_condition, given)):
        raise IllSorted("condition on random variables, or in E and P on events, but not on both")
    return make(f"{op}_given", body, information(given))


def information(terms: Sequence[Term]) -> Term:
    """One number that tells just what these random terms tell."""
    return make("joint", *terms) if terms[1:] or is_vector(terms[0]) else terms[0]


def iid(x: Term, i: Term, low: Term, high: Term) -> Term:
    """The x, for the integers i from low to high, are independent and identically distributed."""
    j = fresh(i, [i, *x.variables, *low.variables, *high.variables])
    alike = make("forall", make("same_law", substitute(x, {i: j}), substitute(x, {i: low})), j, low, high)
    return make("and", make("independent_family", x, i, low, high), alike)


def filtration(field: Term, t: Term, low: Term, high: Term) -> Term:
    """Each of the fields from low to high tells all that the earlier ones do."""
    early = fresh(t, [t, *field.variables, *low.variables, *high.variables])
    late = fresh(t, [t, early, *field.variables, *low.variables, *high.variables])
    nested = make("known", substitute(field, {t: early}), information([substitute(field, {t: late})]))
    return make("forall", make("forall", nested, early, low, late), late, low, high)


def claimed(args: Sequence[Term], pieces: list[_Piece], term_of: Callable[[_Piece], Term]) -> list[_Piece | None]:
    """For each argument, the piece of text that gave it, if one did. Those are taken from the list."""
    places = (next((at for at, piece in enumerate(pieces) if term_of(piece) is arg), None) for arg in args)
    return [None if at is None else pieces.pop(at) for at in places]
