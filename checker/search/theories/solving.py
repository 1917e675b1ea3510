"""Points at which a formula takes a value or turns. They are guesses, which a rule then puts to the test."""

from collections.abc import Callable, Iterable, Iterator

from checker.kernel.meaning import core
from checker.kernel.scalar.calculus import derivative
from checker.kernel.theories.forms import atoms, bilinear, normal
from checker.kernel.verdict import Rejected
from checker.search.theories.algebra import (
    expand,
    factors_of,
    order,
    product,
    separate,
    sides,
    split,
    tidy,
    unused,
    written,
)
from checker.terms import ONE, ZERO, Term, make, rebuild, substitute
from checker.terms.operators import SCALAR_OPS

_INVERSES = {"exp": "log", "log": "exp", "neg": "neg"}


def solved(term: Term, value: Term, z: Term) -> Term | None:
    """A z at which the term has the value."""
    if term is z:
        return tidy(value)
    parts = split(term, z)
    moving = [part for part in parts if part is not ONE]
    if len(moving) != 1:
        return None
    term, value = moving[0], tidy((value - parts.get(ONE, ZERO)) / parts[moving[0]])
    if term is z:
        return value
    if term.op == "/" and z in term.args[0].variables:
        return solved(term.args[0] - value * term.args[1], ZERO, z)
    match term.op, [z in arg.variables for arg in term.args]:
        case op, [True] if op in _INVERSES:
            return solved(term.args[0], make(_INVERSES[op], value), z)
        case "sqrt", _:
            return solved(term.args[0], value**2, z)
        case "/", _ if value is not ZERO:
            return solved(term.args[1], term.args[0] / value, z)
        case "**", [True, False]:
            root = make("sqrt", value) if tidy(term.args[1] - 2) is ZERO else value ** tidy(1 / term.args[1])
            return solved(term.args[0], root, z)
        case "**", [False, True]:
            return solved(term.args[1], make("log", value) / make("log", term.args[0]), z)
        case "*", [True, True] if all(each.op == "exp" for each in factors_of(term)):
            return solved(tidy(sum((each.args[0] for each in factors_of(term)), ZERO)), make("log", value), z)
    return None


def eliminated(facts: Iterable[Term], is_unknown: Callable[[Term], bool]) -> dict[Term, Term]:
    """What the equations among these give for each unknown atom, in terms of simpler ones where they must."""
    values: dict[Term, Term] = {}
    for _, left, right in (each for each in filter(None, map(sides, facts)) if each[0] == "=="):
        gap = tidy(with_values(left - right, values))
        for atom in sorted(filter(is_unknown, atoms(gap)), key=lambda each: (-each.size, order(each))):
            parts = separate(gap, lambda factor: atom in atoms(factor))  # noqa: B023
            if parts.keys() - {ONE} == {atom} and not any(map(is_unknown, atoms(parts[atom]))):
                new = {atom: tidy(-parts.get(ONE, ZERO) / parts[atom])}
                values = {x: tidy(with_values(value, new)) for x, value in values.items()} | new
                break
    return values


def with_values(term: Term, values: dict[Term, Term]) -> Term:
    """In place of its outermost atoms."""
    term = bilinear(term)
    return (
        rebuild(term, [with_values(arg, values) for arg in term.args])
        if term.op in SCALAR_OPS
        else values.get(term, term)
    )


def turning_points(term: Term, z: Term) -> Iterator[Term]:
    """Where the derivative is 0, if that takes no more than moving one of two terms across."""
    term = (
        written(expand(normal(term), deep=True))
        if any(z in each.variables for each in atoms(term) if each.args)
        else term
    )
    names = {atom: unused(f"c{at}", term) for at, atom in enumerate(atoms(term)) if z not in atom.variables}
    try:
        slope = normal(derivative(core(_bare(substitute(term, names), z)), z))
    except Rejected:
        return
    slope = substitute(slope, {name: atom for atom, name in names.items()})
    parts = split(slope, z)
    if root := solved(slope, ZERO, z):
        yield root
    elif len(parts) == 2:
        (one, a), (other, b) = parts.items()
        yield from filter(None, [solved(tidy(one / other), -b / a, z)])
    elif len(parts) == 3 and ONE not in parts:
        shared = product(x for x in factors_of(next(iter(parts))) if all(x in factors_of(part) for part in parts))
        yield from filter(None, [solved(tidy(slope / shared), ZERO, z)])


def _bare(term: Term, z: Term) -> Term:
    """A function with the same turning points."""
    moving = [part for part in split(term, z) if part is not ONE]
    if len(moving) != 1:
        return term
    factors = factors_of(moving[0])
    if all(each.op == "exp" for each in factors):
        return _bare(sum((each.args[0] for each in factors), ZERO), z)
    return _bare(moving[0].args[0], z) if moving[0].op in ("log", "sqrt") else moving[0]
