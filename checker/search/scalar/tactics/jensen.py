"""Jensen's inequality on like summands. With roots and reciprocals, it is also Cauchy-Schwarz and Hölder.

The summands w*f(x) each lie on one side of the tangent at the weighted mean, and the tangents' slopes cancel.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import lcm

from checker.search.scalar.atoms import form_of
from checker.search.scalar.context import Context
from checker.search.scalar.engine import Move
from checker.search.scalar.lemmas import from_gap, gap_of, use
from checker.search.scalar.normal import root_index
from checker.search.scalar.polynomial import product, scaled, signed_total, summands, total
from checker.search.scalar.proof import DeadEnd, Proof, applied, assumed, rewritten
from checker.search.scalar.tactics.calculus import slope_of
from checker.terms import ONE, ZERO, Term, at_most, equal, less, make, num, substitute, variable, variables_of

_MOST_SUMMANDS = 12
_ARGUMENT = variable("argument'")


@dataclass(frozen=True)
class _Share:
    """A summand of the gap, as weight*f(argument)."""

    index: int
    weight: Term
    argument: Term


def jensen(context: Context, formula: Term) -> Iterator[Move]:
    parts = _spread(gap_of(formula))
    if not 2 < len(parts) <= _MOST_SUMMANDS or len(formula.variables) < 2:
        return
    for sign in (1, -1):
        terms = {index: term for index, (own, term) in enumerate(parts) if own == sign and term.variables}
        for cost, function, shares in (*_as_written(terms), *_as_roots(context, terms, sign)):
            if context.plausible(make(formula.op, ZERO, _merged(parts, sign, function, shares))):
                yield cost, partial(_by_tangents, context, formula, parts, sign, function, shares)


def _spread(term: Term) -> list[tuple[int, Term]]:
    """The summands, with a factor in front of a sum multiplied in."""
    parts = []
    for sign, part in summands(term):
        if part.op == "*" and part.args[1].op == "+" and part.args[0].op != "+":
            parts += [(sign * own, part.args[0] * each) for own, each in summands(part.args[1])]
        elif part.op == "/" and part.args[0].op == "+" and not part.args[1].variables:
            parts += [(sign * own, ONE / part.args[1] * each) for own, each in summands(part.args[0])]
        else:
            parts.append((sign, part))
    return parts


def _as_written(terms: dict[int, Term]) -> Iterator[tuple[float, Term, list[_Share]]]:
    groups: dict[Term, list[_Share]] = {}
    for index, term in terms.items():
        weight, last = term.args if term.op == "*" else (ONE, term)
        if last.op in ("exp", "log") or (last.op == "**" and last.args[1].op != "num"):
            function = make(last.op, _ARGUMENT, *last.args[1:])
            groups.setdefault(function, []).append(_Share(index, weight, last.args[0]))
    yield from ((0, function, shares) for function, shares in groups.items() if len(shares) > 1)


def _as_roots(context: Context, terms: dict[int, Term], sign: int) -> Iterator[tuple[float, Term, list[_Share]]]:
    """A summand with k-th roots is w*x**(1/k), or w*x**(-1/k), for whatever weight w one likes."""
    groups: dict[int, dict[int, tuple[Term, Term]]] = {}
    for index, term in terms.items():
        with suppress(DeadEnd):
            k, plain, raised = _root_parts(context, term)
            if k > 1 or (sign > 0 and term.op == "/" and term.args[1].args):
                groups.setdefault(k, {})[index] = plain, raised
    for k, members in groups.items():
        if len(members) < 2 or k > 6:
            continue
        leading = [variables_of(terms[index])[0] for index in members]
        plains = [plain for plain, _ in members.values()]
        choices = [plains] if k > 1 else []
        choices.append([ONE] * len(members))
        if len(set(leading)) == len(leading):
            choices += [leading, [x**2 for x in leading]]
        for rank, weights in enumerate(dict.fromkeys(map(tuple, choices))):
            shares = []
            for (index, (plain, raised)), weight in zip(members.items(), weights, strict=True):
                power = raised if weight is plain else (plain / weight) ** k * raised
                shares.append(_Share(index, weight, ONE / power if sign > 0 else power))
            yield 0.1 * rank + 0.8 * (k == 1), _ARGUMENT ** num(Fraction(-sign, k)), shares


def _root_parts(context: Context, term: Term) -> tuple[int, Term, Term]:
    """The term as plain*raised**(1/k), with no root of a variable left in either part."""
    form = form_of(context, term)
    roots = [(poly.term, power) for poly, power in form.factors if root_index(poly.term) and poly.term.variables]
    k = lcm(*(root_index(root) for root, _ in roots))
    plain = product((poly.term, power) for poly, power in form.factors if (poly.term, power) not in roots)
    raised = product((root.args[0], power * k // root_index(root)) for root, power in roots)
    return k, scaled(form.constant, plain), raised


def _mean(weights: Sequence[Term], arguments: Sequence[Term]) -> Term:
    return total([w * x for w, x in zip(weights, arguments, strict=True)]) / total(weights)


def _merged(parts: list[tuple[int, Term]], sign: int, function: Term, shares: list[_Share]) -> Term:
    weights = [share.weight for share in shares]
    at_mean = substitute(function, {_ARGUMENT: _mean(weights, [share.argument for share in shares])})
    taken = {share.index for share in shares}
    return signed_total([*(part for i, part in enumerate(parts) if i not in taken), (sign, total(weights) * at_mean)])


def _by_tangents(
    context: Context, formula: Term, parts: list[tuple[int, Term]], sign: int, function: Term, shares: list[_Share]
) -> Proof:
    weights, arguments = [share.weight for share in shares], [share.argument for share in shares]
    mean, u = _mean(weights, arguments), context.fresh()
    v = variable(f"{u.name}'")
    at_zero = function.op == "**" and not any(context.show(less(ZERO, x)) for x in arguments)
    needs = [] if function.op == "exp" else [make("<=" if at_zero else "<", ZERO, u), less(ZERO, v)]
    f_u, f_v = (substitute(function, {_ARGUMENT: x}) for x in (u, v))
    line = f_v + slope_of(f_v, v) * (u - v)
    unrelated = [x for x in context.variables if x not in function.variables]
    general = context.extended(map(assumed, needs), unrelated, fresh=[u, v])
    tangent = general.need(at_most(ZERO, f_u - line if sign > 0 else line - f_u))
    proof = context.need(make(formula.op, ZERO, _merged(parts, sign, function, shares)))
    for share in shares:
        values = {u: share.argument, v: mean}
        above = applied(tangent, values, *(context.need(substitute(need, values)) for need in needs))
        row = f"0 {formula.op} a; 0 <= b; 0 <= c |- 0 {formula.op} a + c*b"
        proof = use(row, proof, above, settle=context.need, c=share.weight)
    same = context.require(equal(proof.right, gap_of(formula)))
    return from_gap(formula, rewritten(make(formula.op, ZERO, gap_of(formula)), proof, same))
