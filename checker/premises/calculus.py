"""Stand-ins for steps with calculus, which samples cannot evaluate: each such quantity becomes an unknown."""

from collections.abc import Hashable, Iterator

from checker.proof.identity import identity
from checker.terms import (
    BINDERS,
    OUTCOME,
    Sequent,
    Term,
    conjuncts,
    is_condition,
    make,
    rebuild,
    subterms,
    variable,
    variables_of,
)
from checker.terms.operators import ANALYSIS
from checker.terms.printing import as_primed


def without_calculus(sequent: Sequent) -> Sequent | None:
    """The step holds if this does. None if its goal is an expansion or the like."""
    names: dict[Hashable, str] = {}

    def plain(term: Term, bound: frozenset[Term]) -> Term:
        if term.op not in ANALYSIS:
            inside = bound | {term.args[1]} if term.op in BINDERS else bound
            return rebuild(term, [plain(arg, inside) for arg in term.args])
        if primed := _primed(term):
            call, order = primed
            return make("call", *(plain(arg, bound) for arg in call.args), name=f"{call.name}_d{order}")
        name = names.setdefault(identity(term), f"calculus_{len(names)}")
        given = sorted(term.variables & (bound | {OUTCOME}), key=lambda each: (each is OUTCOME, each.name))
        return make("call", *given, name=name) if given else variable(name)

    if _speaks_of_a_limit(sequent.goal):
        return None
    stated = (it for each in sequent.hypotheses for it in conjuncts(each) if not _speaks_of_a_limit(it))
    hypotheses = tuple(plain(each, frozenset()) for each in stated if not _is_regularity(each))
    goal = plain(sequent.goal, frozenset())
    return Sequent(variables_of(*hypotheses, goal), hypotheses, goal)


def is_arithmetic(sequent: Sequent) -> bool:
    """Whether no law of calculus seems to bear on the step, so that it fails if its stand-in does."""
    general = [each for each in sequent.hypotheses if each.op == "forall" and not _is_regularity(each)]
    defined = {it.name for each in general for part in subterms(each) if part.op == "==" for it in subterms(part)}
    sides = [set(map(identity, _quantities(side))) for side in sequent.goal.args]
    stated = [each for each in sequent.hypotheses if not _is_regularity(each)]
    for each in _quantities(sequent.goal, *stated):
        functions = {part.name for part in subterms(each) if part.op in ("call", "vector_call")}
        is_carried = _primed(each) or len({identity(each) in side for side in sides}) == 1
        if not is_carried or not functions or functions & defined:
            return False
    return True


def values_at_ends(goal: Term) -> Iterator[Term]:
    """Those that the fundamental theorem, or integration by parts, would bring in."""
    for whole in (each for each in subterms(goal) if each.op == "Integral"):
        primed = filter(None, map(_primed, subterms(whole.args[0])))
        yield from (make("call", end, name=call.name) for call, _ in primed for end in whole.args[2:])


def _primed(term: Term) -> tuple[Term, int] | None:
    return as_primed(term) if term.op == "Derivative" else None


def _quantities(*terms: Term) -> list[Term]:
    """The outermost."""
    return [it for term in terms for it in ([term] if term.op in ANALYSIS else _quantities(*term.args))]


def _speaks_of_a_limit(statement: Term) -> bool:
    return any(part.op in ANALYSIS and is_condition(part) for part in subterms(statement))


def _is_regularity(statement: Term) -> bool:
    """That something has a value, or is continuous."""
    if statement.op == "forall":
        body = statement.args[0]
        return _is_regularity(body) or (body.op == "==" and [it.op for it in body.args] == ["Limit", "call"])
    return statement.op == "==" and statement.args[0] is statement.args[1] and bool(_quantities(statement))
