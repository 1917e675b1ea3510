"""Changes that undo a slip other than a wrong number: of a sign, a relation, a factor, a power or a name."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations

from checker.repair.candidates.numbers import is_product, leads_with_number
from checker.repair.edits.sites import FIRST, NAME, OLD, SECOND, Change, Edit, Site, Sites, rational
from checker.repair.edits.writing import Writer
from checker.results.repair import Kind
from checker.terms import ONE, OUTCOME, RELATIONS, VARIABLE_OPS, E, Term, is_condition, make, num, subterms

NEAR = 48  # characters between two edits of one change

_RELATIONS = {
    "<": {"<=": 0.6, ">": 2.6, ">=": 3.0},
    "<=": {">=": 2.8},
    ">": {">=": 0.6, "<": 2.6, "<=": 3.0},
    ">=": {"<=": 2.8},
    "==": {"<=": 2.8, ">=": 2.8},
}
_OPERATORS = {"+": {"-": 1.6, "*": 4.0}, "-": {"+": 1.6, "*": 4.0}, "*": {"/": 3.4, "+": 4.8}, "/": {"*": 3.4}}
_PAIRS = (
    ("lambda_min", "lambda_max"),
    ("frobenius", "opnorm"),
    ("Min", "Max"),
    ("floor", "ceiling"),
    ("sin", "cos"),
    ("asin", "acos"),
    ("sinh", "cosh"),
)
_CONFUSED = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_MOST_VARIABLES = 10


def slips(
    sites: Sites, variables: Sequence[Term], context: Sequence[Term], measured: Sequence[Term], writer: Writer
) -> Iterator[Change]:
    """`variables` may be written into the step, `context` stands around it, and its sides differ by `measured`."""
    factors = cache(partial(_likely_factors, parts=subterms(*context), measured=measured))
    written = cache(writer.term)
    for site in sites:
        yield from operators(site)
        if not is_condition(site.term):
            names = site.nameable(variables)[:_MOST_VARIABLES]
            yield from _signs(site)
            yield from _matrices(site)
            yield from _powers(site)
            yield from _terms(site)
            yield from _names(site, names, writer)
            yield from _factors(site, factors(names), written)
    yield from _transpositions(sites, writer)


def _likely_factors(names: Sequence[Term], parts: Sequence[Term], measured: Sequence[Term]) -> list[tuple[Term, float]]:
    """With its cost: each name, measured factor, root or logarithm of a count, and short factor from elsewhere."""
    written = [each for part in parts if part.op in ("*", "/") for each in part.args]
    seen = written + [part for part in parts if part.op in ("log", "call")]
    seen = [it for it in dict.fromkeys(seen) if it.args and it.op not in ("*", "/") and it.size <= 6]
    known = frozenset({OUTCOME}).union(*(each.variables for each in names))
    constants = [it for it in dict.fromkeys(written) if not it.variables and rational(it) is None and it.size <= 3]
    seen = [it for it in seen if it.variables and it.variables <= known][:_MOST_VARIABLES]
    costs = {make("sqrt", x): 4.2 for x in names if x.op == "int"}
    has_logs = any(part.op == "log" for part in parts)
    costs |= {make("log", x): 3.6 for x in names if x.op == "int" or (has_logs and not x.args)}
    costs |= {each: 2.6 + 0.1 * each.size for each in seen}
    costs |= {each: 2.1 for each in constants[:_MOST_VARIABLES] if each.op not in ("*", "/") and ONE not in each.args}
    costs |= {each: 2.1 + 0.05 * each.size for each in measured if each.variables <= known}
    return list((costs | dict.fromkeys(names, 2.1)).items())


def operators(site: Site) -> Iterator[Change]:
    op, holes = site.term.op, (FIRST, SECOND)[: len(site.term.args)]
    for new, cost in {**_RELATIONS, **_OPERATORS}.get(op, {}).items():
        if rational(site.term) is None and not (new == "*" and ONE in site.term.args):
            kind: Kind = "relation" if op in RELATIONS else "sign" if {op, new} == {"+", "-"} else "factor"
            yield _one(kind, site, make(new, *holes), cost)
    if op in _CONFUSED and len(site.term.args) <= 2:
        yield _one("factor", site, make(_CONFUSED[op], *holes), 2.5)


def _one(kind: Kind, site: Site, template: Term, cost: float, advice: str = "") -> Change:
    kind = "exponent" if site.in_exponent and kind in ("factor", "constant") else kind
    return Change(kind, (Edit(site, template),), cost, advice)


def _signs(site: Site) -> Iterator[Change]:
    op, index = site.role
    if site.term.op == "neg":
        yield _one("sign", site, FIRST, 2.2)
    elif is_product(site) and op != "neg" and not (op in ("+", "-") and index) and site.term is not num(0):
        leftmost = site.term
        while leftmost.op in ("*", "/"):
            leftmost = leftmost.args[0]
        if leftmost.op != "neg":
            yield _one("sign", site, -OLD, 2.0 + (site.term.op in ("+", "-")))
    if site.term.op == "-":
        yield _one("sign", site, SECOND - FIRST, 3.0)
    if site.term.variables and is_product(site) and site.term.op != "Abs" and op != "Abs":
        yield _one("sign", site, make("Abs", OLD), 4.5, "take the absolute value of this")


def _matrices(site: Site) -> Iterator[Change]:
    if site.term.op == "matmul":
        yield _one("factor", site, make("matmul", SECOND, FIRST), 2.0, "swap these factors")
    if site.term.op == "transpose":
        yield _one("factor", site, FIRST, 1.8, "drop this transpose")
    if site.meaning.op == "matrix" and site.role[0] not in ("transpose", "**"):
        yield _one("factor", site, make("transpose", OLD), 1.8, "transpose this")
        yield _one("exponent", site, OLD ** num(-1), 2.0, "invert this")


def _powers(site: Site) -> Iterator[Change]:
    term, (op, index) = site.term, site.role
    if term.op == "sqrt":
        yield _one("exponent", site, FIRST, 2.6, "remove this square root")
    if term.op == "/" and ONE not in term.args:
        yield _one("factor", site, SECOND / FIRST, 3.5)
    if term.op == "**" and not term.args[1].variables and rational(term.args[1]) is None:
        yield _one("exponent", site, FIRST, 3.0)
    if (op, index) == ("**", 0) or term.op in ("neg", "sqrt") or term in (ONE, num(0)) or op == "sqrt":
        return
    if term.op == "**" and rational(term.args[1]) is not None:
        return
    is_partial = (term.op in ("*", "/") and op in ("*", "/") and not index) or (term.op in "+-" and op in ("+", "-"))
    extra = 1.2 * is_partial + 0.8 * (not term.variables)
    yield _one("exponent", site, make("sqrt", OLD), 1.9 + extra, "take the square root of this")
    yield _one("exponent", site, OLD**2, 1.8 + extra + 0.8 * (term.op in ("*", "/")), "square this")


def _terms(site: Site) -> Iterator[Change]:
    """A term that was lost, or that should not be there."""
    term, (op, index) = site.term, site.role
    if term.op in ("+", "-") and term.args[1].op != "num":
        yield _one("constant", site, FIRST, 5.0)
    if term.op == "+" and term.args[0].op != "num":
        yield _one("constant", site, SECOND, 5.0)
    if op in ("+", "-", "neg") or not term.variables or (term.op in ("+", "-") and num(1) in term.args):
        return
    if term.op in ("*", "/") and (op == "*" or (op, index) == ("/", 0)):
        return
    cost = 1.6 if (op, index) == ("**", 1) else 2.6 if term.op == "int" else 3.4 if op in RELATIONS else 4.0
    yield _one("constant", site, ONE - FIRST if term.op == "neg" and op in RELATIONS else OLD + 1, cost)
    yield _one("constant", site, OLD - 1, cost)
    if op != "**" or not index:
        yield _one("constant", site, 1 - OLD, max(cost, 3.4) + 1.0)


def _names(site: Site, variables: Sequence[Term], writer: Writer) -> Iterator[Change]:
    is_call = site.term is NAME and writer.typed(site.span).endswith(")")  # of a definition
    if site.term.variables and not site.term.args and not is_call:
        yield from (_one("factor", site, other, 3.6) for other in variables if other not in (site.term, site.meaning))
        if site.role[0] in ("+", "-"):
            yield _one("constant", site, ONE, 4.0)


def _factors(site: Site, factors: Sequence[tuple[Term, float]], written: Callable[[Term], str]) -> Iterator[Change]:
    term = site.term
    if term.op in ("*", "/"):
        if term.args[1].op != "num":
            yield _one("factor", site, FIRST, 3.2 + 0.1 * min(term.args[1].size, 12))
        if term.op == "*" and rational(term.args[0]) is None:
            yield _one("factor", site, SECOND, 3.2 + 0.1 * min(term.args[0].size, 12))
    if term is E:
        yield from (_one("constant", site, num(whole), 3.5) for whole in (2, 3))
    if not is_product(site) or term is num(0):
        return
    extra = 0.5 * (term.op in ("+", "-"))
    present = set(_factors_of(term))
    present |= set(site.above[-1].args) if site.role[0] in RELATIONS else set()
    for factor, cost in factors:
        if _base(factor) in present:  # that would change its power, remove it, or make the step circular
            continue
        if (spelled := site.spelled(factor)) is None:
            continue
        name = written(spelled)
        times = factor if term is ONE else OLD * factor if leads_with_number(term) or factor.args else factor * OLD
        if term is ONE:
            yield _one("factor", site, times, cost + extra + 1)
        else:
            yield _one("factor", site, times, cost + extra, f"multiply this by {name}")
        if not factor.args and site.role not in (("+", 1), ("-", 1)) and site.role[0] != "neg":
            yield _one("factor", site, -factor * OLD, cost + extra + 1.5, f"multiply this by -{name}")
        over = FIRST / (SECOND * factor) if term.op == "/" and site.parts else OLD / factor
        yield _one("factor", site, over, cost + extra + 0.1, f"divide this by {name}")


def _factors_of(term: Term) -> Iterator[Term]:
    if term.op in ("*", "/"):
        for arg in term.args:
            yield from _factors_of(arg)
    else:
        yield from (term, _base(term))


def _base(term: Term) -> Term:
    return term.args[0] if term.op == "**" and term.args[1].op == "num" else term


def _transpositions(sites: Sites, writer: Writer) -> Iterator[Change]:
    """Two names that have changed places."""
    names = [site for site in sites if site.own and site.term.op in VARIABLE_OPS and site.term is not NAME]
    for one, other in combinations(names[:60], 2):
        close = one.path[:1] == other.path[:1] and abs(one.span.start - other.span.start) <= NEAR // 2
        if close and one.term is not other.term:
            advice = f"swap {writer.term(one.term)} and {writer.term(other.term)} here"
            yield Change("factor", (Edit(one, other.term), Edit(other, one.term)), 4.0, advice)
