"""How readers build derivatives, limits and series. docs/calculus.md says what each term means."""

from checker.terms.matrices import is_about_matrices
from checker.terms.operators import ANALYSIS, BINDERS
from checker.terms.sequent import Sequent
from checker.terms.structures import IllSorted
from checker.terms.term import ZERO, Term, equal, fresh, less, make, substitute, subterms, variable

INFINITY, MINUS_INFINITY = INFINITIES = make("oo"), make("-oo")
MAX_ORDER = 8  # of a derivative


def has_analysis(*terms: Term) -> bool:
    return any(part.op in ANALYSIS for part in subterms(*terms))


def is_analytic(sequent: Sequent) -> bool:
    """Whether it is for the kernel and the search of calculus. Those of matrices come first."""
    return has_analysis(sequent.goal, *sequent.hypotheses) and not is_about_matrices(sequent)


def derivative_of(body: Term, x: Term, order: int = 1, at: Term | None = None) -> Term:
    """The derivative in x, of order 1 or more, at x itself unless another point is given."""
    if order > MAX_ORDER:
        raise IllSorted(f"a derivative's order is at most {MAX_ORDER}")
    for _ in range(order - 1):
        body = make("Derivative", body, x, x)
    return make("Derivative", body, x, at or x)


def primed(call: Term, order: int = 1) -> Term:
    """f'(u), given f(u). In a family, such as f(i, u), it is the last number that varies."""
    place = max(at for at, arg in enumerate(call.args) if arg.op != "outcome")
    x = fresh(variable("x"), [each for arg in call.args[:place] for each in arg.variables])
    general = make(call.op, *call.args[:place], x, *call.args[place + 1 :], name=call.name)
    return derivative_of(general, x, order, call.args[place])


def continuous(body: Term, x: Term, at: Term | None = None) -> Term:
    """The condition that the body is continuous in x, at x itself unless another point is given."""
    return equal(make("Limit", body, x, at or x), substitute(body, {x: at or x}))


def require_asserted(regularity: Term, whole: Term) -> None:
    """That a function is differentiable or a series converges is never false: the condition has no value instead.

    So it says what its author means only where the whole needs it to hold. Raises IllSorted if it is anywhere else.
    """
    if whole is regularity or regularity not in subterms(whole):
        return
    asserted = {"and": whole.args, "chain": whole.args, "or": whole.args[-1:]}.get(whole.op, ())
    if whole.op in ("forall", "eventually"):
        asserted = whole.args[:1]
    if regularity in subterms(*(arg for arg in whole.args if arg not in asserted)):
        raise IllSorted(
            "differentiability, continuity or convergence cannot be negated or stand in an event; "
            "in an `or`, write it last"
        )
    for arg in asserted:
        require_asserted(regularity, arg)


def against_infinity(op: str, term: Term, infinity: Term) -> Term:
    """What `Limit(...) == oo` and `Sum(...) < oo` say."""
    if op == "==" and term.op == "Limit":
        body, *scope = term.args
        sign = less(ZERO, body) if infinity is INFINITY else less(body, ZERO)
        return make("and", make("eventually", sign, *scope), equal(make("Limit", 1 / body, *scope), ZERO))
    if (op, infinity) in (("<", INFINITY), (">", MINUS_INFINITY)) and term.op in BINDERS:
        return equal(term, term)
    if term.op == "Mean":
        raise IllSorted("every expectation is taken to be finite, so this can be neither claimed nor denied")
    raise IllSorted("oo is not a number; it ends a range, or stands in `Limit(...) == oo` or `Sum(...) < oo`")
