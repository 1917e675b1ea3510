"""The formulas of the table of operators, put to use on a term, and what they show by a term's shape alone."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from checker.terms.operators import BINDERS, BY_RULE, OPERATORS, SET_BINDERS, TOTAL
from checker.terms.parsing import parse
from checker.terms.term import (
    OUTCOME,
    ZERO,
    Term,
    all_of,
    any_of,
    apart,
    equal,
    less,
    make,
    rebuild,
    subterms,
    variable,
)

Translation = Callable[[Term], Term]


def domain(term: Term, translate: Translation = lambda term: term) -> list[Term]:
    """The conditions under which the term has a value, if its arguments have.

    `translate` is applied to the table's formula and to each argument, before they are put together.
    """
    stated = OPERATORS[term.op].domain
    if stated == BY_RULE:
        return [equal(term, term)]
    conditions = () if stated == TOTAL else (_filled(text, term, translate) for text in stated.split(";"))
    return [each for each in conditions if each is not None]


def definition(term: Term, translate: Translation = lambda term: term) -> Term | None:
    """The term with its outermost operator written out by others, if the table defines it so."""
    text = OPERATORS[term.op].definition
    return _filled(text, term, translate) if text else None


@cache
def _formula(op: str, text: str) -> tuple[Term, Mapping[Term, int]]:
    """A formula of the operator's row, and the position of the argument that each of its letters stands for."""
    takes = OPERATORS[op].signatures[0][0].ljust(3)
    x, y, z, c = (
        {"c": less(ZERO, variable(name)), "v": make("vector", name=name)}.get(sort, variable(name))
        for name, sort in zip("xyzc", takes[:3] + "c", strict=True)
    )
    x = make("matrix", make("vector", name="x")) if takes[0] == "m" else x
    if op in SET_BINDERS:
        letters = {"x": x, "c": c, "i": variable("i")}
    elif op in BINDERS:
        letters = {"x": x, "i": variable("i", integer=True), "low": variable("low"), "high": variable("high")}
    else:
        letters = {"x": x, "y": y, "z": z}
    formula = parse(text, letters, closed=True)
    return formula, {letter: at for at, letter in enumerate(letters.values()) if letter in subterms(formula)}


def _filled(text: str, term: Term, translate: Translation) -> Term | None:
    """Unlike `substitute`, this lets the formula bind the outcome or the i of its arguments, as E[x - E[x]] must."""
    formula, letters = _formula(term.op, text)
    args = (*term.args[0].args, term.args[1]) if term.op in SET_BINDERS else term.args
    if any(at >= len(args) for at in letters.values()):
        return None

    def visit(part: Term) -> Term:
        if part in letters:
            return translate(args[letters[part]])
        if part.op in BINDERS and part.args[1] not in (OUTCOME, *letters):
            part = apart(part, term.variables)
        if part.op in ("and", "or"):
            return (all_of if part.op == "and" else any_of)(map(visit, part.args))
        return rebuild(part, map(visit, part.args))

    return visit(translate(formula))


@lru_cache(maxsize=50_000)
def partial_parts(term: Term) -> frozenset[Term]:
    """The operations in a term that may have no value though their arguments have."""
    is_total = (term.op == "**" and is_natural_literal(term.args[1])) or all(map(_is_plain, domain(term)))
    return frozenset(() if is_total else {term}).union(*map(partial_parts, term.args))


def _is_plain(condition: Term) -> bool:
    """Whether it asks no more than that a positive literal be positive."""
    match condition.op, condition.args:
        case "or", alternatives:
            return any(map(_is_plain, alternatives))
        case "forall", [body, _]:
            return _is_plain(body)
        case ("<" | "<=", [zero, x]) | ("!=", [x, zero]) if zero is ZERO:
            return x.op in ("pi", "E") or (x.op == "num" and x.value > 0)
    return False


def is_integer(term: Term, is_integer_call: Callable[[Term], bool] = lambda call: False) -> bool:
    """Whether the term's shape shows that any value it has is an integer."""
    match term.op:
        case "num":
            return term.value.denominator == 1
        case "**":
            return is_integer(term.args[0], is_integer_call) and is_natural_literal(term.args[1])
        case "call":
            return is_integer_call(term)
    if OPERATORS[term.op].integer == "of integers":
        return all(is_integer(arg, is_integer_call) for arg in (term.args[:1] if term.op in BINDERS else term.args))
    return OPERATORS[term.op].integer == "always"


def is_natural_literal(term: Term) -> bool:
    return term.op == "num" and term.value.denominator == 1 and term.value >= 0
