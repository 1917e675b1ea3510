"""Steps between integrals, series or limits that are not evaluated: linearity, splitting, substitution and bounds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations

import sympy

from checker.kernel.analysis.derivatives import differential
from checker.kernel.analysis.rules import arbitrary, at
from checker.kernel.theories.forms import atoms, normal
from checker.kernel.verdict import Rejected
from checker.search.analysis import series
from checker.search.analysis.antiderivatives import unfolded
from checker.search.analysis.hypotheses import comparisons
from checker.search.analysis.integrals import combine, in_order, opened, over, show_integrable
from checker.search.analysis.limits import bounds_on, totals_known, towards
from checker.search.analysis.state import Calculation
from checker.search.analysis.symbolic import Algebra, NoGuess, guess, total
from checker.search.theories.algebra import shallow
from checker.search.theories.state import FULL, LINEAR, Value
from checker.terms import BINDERS, ONE, ZERO, Term, at_most, is_scalar, make, sort_of, substitute, subterms
from checker.terms.analysis import INFINITIES

_MOST_TOTALS = 8
_MOST_CHANGES = 12  # of variable, for one pair of integrals


def value_total(state: Calculation, whole: Term) -> bool:
    """That an integral or a series has a value: by those that have one, or by the size of its body."""
    if whole.op == "Integral" and state.apply("continuous", whole, level=LINEAR):
        return True
    others = [each for each in totals_known(state, whole.op) if each not in state.values][:_MOST_TOTALS]
    if others and not is_scalar(whole.args[0]):
        relate(state, [*others, whole], whole)
    if state.is_valued(whole) or (show_integrable if whole.op == "Integral" else series.show_convergent)(state, whole):
        return True
    x, body, _ = opened(state, whole)
    bounds = [*(normal(at(each, x)) for each in others if each.args[2:] == whole.args[2:]), *bounds_on(state, body, x)]
    return any(state.has(over(whole, each, x)) and _dominated(state, whole, each, x) for each in bounds[:4])


def _range(whole: Term) -> dict[str, Term]:
    return {"m": whole.args[2]} if whole.op == "Series" else {"A": whole.args[2], "B": whole.args[3]}


def _dominated(state: Calculation, whole: Term, bound: Term, x: Term) -> bool:
    return state.law(f"{whole.op.lower()}_dominated", f=(x, at(whole, x)), g=(x, bound), **_range(whole))


def relate_totals(state: Calculation) -> None:
    for op in ("Integral", "Series"):
        present = [each for each in state.atoms(op, derived=False) if each not in state.values]
        if present and state.first_time("relate", *present):
            relate(state, present[:_MOST_TOTALS])


def relate(state: Calculation, totals: list[Term], wanted: Term | None = None) -> None:
    """Adds equations between these integrals, or these series. With `wanted`, only as many as give it a value."""
    move = _between_integrals if totals[0].op == "Integral" else _between_series
    pool = list(totals)
    for one, other in combinations(totals, 2):
        if wanted in (None, one, other) and not (wanted and state.is_valued(wanted)):
            pool += move(state, one, other) + move(state, other, one)
    for limits in dict.fromkeys(each.args[2:] for each in pool):
        _linear_relations(state, [each for each in dict.fromkeys(pool) if each.args[2:] == limits])


def _linear_relations(state: Calculation, totals: list[Term]) -> None:
    """Each total in terms of earlier ones that have values, and of its part that is a plain formula."""
    x = arbitrary(totals[0].args[1].op, *totals)
    algebra = Algebra(x)
    basis: list[Term] = []
    for whole in sorted(totals, key=lambda each: (not state.is_valued(each), each.size)):
        pairs = guess(partial(_in_terms_of, algebra, whole, basis))
        if not (pairs and combine(state, whole, pairs)) and state.has(whole):
            basis.append(whole)


def _in_terms_of(algebra: Algebra, whole: Term, basis: Sequence[Term]) -> list[tuple[Term, Term]]:
    x = algebra.x
    target, *vectors = (algebra.coefficients(unfolded(at(each, x))) for each in (whole, *basis))
    weights = [sympy.Dummy() for _ in basis]
    products = list(dict.fromkeys(product for each in (target, *vectors) for product in each))
    rests = {
        p: target.get(p, 0) - sum(w * v.get(p, 0) for w, v in zip(weights, vectors, strict=True)) for p in products
    }
    opaque = [p for p in products if any(x in atom.variables for atom in atoms(algebra.term(p)))]
    for kept in (products, opaque) if basis else ():
        if kept and (solutions := sympy.linsolve([rests[p] for p in kept], weights)):
            free = dict.fromkeys(weights, 0)
            chosen = {w: sympy.simplify(each.subs(free)) for w, each in zip(weights, *solutions, strict=True)}
            pairs = [(algebra.term(chosen[w]), each) for w, each in zip(weights, basis, strict=True) if chosen[w] != 0]
            rest = sum(sympy.S(rests[p]).subs(chosen) * p for p in products if p not in kept)
            return pairs + ([(ONE, over(whole, algebra.term(rest), x))] if rest != 0 else [])
    for other in basis:
        if ratio := algebra.ratio(at(whole, x), at(other, x)):
            return [(ratio, other)]
    raise NoGuess


def _between_series(state: Calculation, one: Term, other: Term) -> list[Term]:
    """The first, shifted to look like the second, and split where that starts."""
    i = arbitrary("int", one, other)
    algebra, body, low, start = Algebra(i), at(one, i), one.args[2], other.args[2]
    shifts = [algebra.simplified(low - start), ZERO]
    shifts += [algebra.simplified(b - a) for a in _indices(body, i)[:1] for b in _indices(at(other, i), i)[:1]]
    made = []
    for k in dict.fromkeys(each for each in shifts if i not in each.variables):
        moved = normal(make("Series", substitute(body, {i: i + k}), i, algebra.simplified(low - k)))
        is_alike = _indices(at(moved, i), i)[:1] == _indices(at(other, i), i)[:1]
        if is_alike and (k is ZERO or state.either_way("series_shift", one, moved, f=(i, body), m=low, k=k)):
            is_there = moved.args[2] is start or series.split(state, moved, start)
            made += [normal(make("Series", at(moved, i), i, start))] if is_there else []
    return made


def _indices(body: Term, i: Term) -> list[Term]:
    return [arg for part in shallow(normal(body)) if part.op == "call" for arg in part.args if i in arg.variables]


def _between_integrals(state: Calculation, one: Term, other: Term) -> list[Term]:
    x = arbitrary("real", one, other)
    body, (low, high), (start, end) = at(one, x), one.args[2:], other.args[2:]
    if (low, high) == (end, start):
        turned = make("Integral", body, x, high, low)
        return [normal(turned)] if state.either_way("integral_reverse", one, turned, f=(x, body), A=low, B=high) else []
    made = []
    if (low, high) != (start, end) and Algebra(x).ratio(body, at(other, x)):
        for cut in dict.fromkeys(each for each in (start, end) if each not in (low, high)):
            made += _split(state, one, cut, x)
    own, theirs = ({it.args[-1] for it in atoms(normal(at(each, x))) if x in it.variables} for each in (one, other))
    if made or ("substituted", other, one) in state.tried:
        return made
    is_unchanged = (low, high) == (start, end) and own and own == theirs  # the functions have the same arguments
    return [] if is_unchanged else _substituted(state, one, other, x)


def _split(state: Calculation, whole: Term, cut: Term, x: Term) -> list[Term]:
    body, (low, high) = at(whole, x), whole.args[2:]
    pieces = [normal(make("Integral", body, x, *ends)) for ends in ((low, cut), (cut, high))]
    for piece in pieces if state.is_valued(whole) and in_order(state, low, cut) and in_order(state, cut, high) else ():
        state.law("integral_part", f=(x, body), A=low, B=high, C=piece.args[2], D=piece.args[3])
    if all(map(state.has, pieces)) and state.law("integral_split", f=(x, body), A=low, B=high, C=cut):
        return pieces
    return []


def _substituted(state: Calculation, one: Term, other: Term, x: Term) -> list[Term]:
    """The first integral over the second's range, where the second's variable is a function of the first's."""
    (low, high), (start, end) = one.args[2:], other.args[2:]
    inside = opened(state, one)[2]
    algebra = Algebra(x, lambda term: (inside if term is x else state).is_positive(term))
    body, function = normal(at(one, x)), normal(at(other, x))
    for change in list(dict.fromkeys(_changes(algebra, one, other)))[:_MOST_CHANGES]:
        try:
            pulled = unfolded(substitute(function, {x: change})) * differential(change, x)[0]
        except Rejected:
            continue
        if (factor := algebra.ratio(body, pulled)) is None:
            continue
        scaled = function if factor is ONE else factor * function
        for ends in ((start, end), (end, start)):
            moved, upright = normal(make("Integral", scaled, x, *ends)), over(other, scaled, x)
            letters = {"A": low, "B": high, "C": ends[0], "D": ends[1]}
            if not state.is_valued(one) and factor is not ONE:
                combine(state, upright, [(factor, other)])
            if moved is not upright and state.is_valued(upright):
                state.law("integral_reverse", f=(x, scaled), A=end, B=start)
            if state.either_way("substitution", one, moved, h=(x, body), f=(x, scaled), g=(x, change), **letters):
                if moved is not upright:
                    state.law("integral_reverse", f=(x, scaled), A=start, B=end)
                state.first_time("substituted", one, other)
                return [upright]
    return []


def _changes(algebra: Algebra, one: Term, other: Term) -> Iterator[Term]:
    """From the ranges, from arguments of the same function, and from the parts of the first body."""
    x, (low, high), (start, end) = algebra.x, one.args[2:], other.args[2:]
    own, theirs = (
        [part for part in shallow(normal(at(each, x))) if x in part.variables and sort_of(part) == "number"]
        for each in (one, other)
    )
    found = []
    if not {low, high, start, end} & set(INFINITIES):
        found += [a + (b - a) * (x - low) / (high - low) for a, b in ((start, end), (end, start))]
    for a, b in ((a, b) for a in own for b in theirs if (a.op, a.name) == (b.op, b.name)):
        if a.op in ("call", "exp", "log", "sin", "cos", "Derivative") and len(a.args) == len(b.args):
            for u, v in ((u, v) for u, v in zip(a.args, b.args, strict=True) if x in u.variables & v.variables):
                found += guess(partial(_solutions, algebra, u, v)) or []
    found += [a + x - b for a in (start, end) for b in (low, high) if a not in INFINITIES and b not in INFINITIES]
    found += [*sorted(own[1:], key=lambda part: part.size), -x, 1 / x]
    return (each for each in map(algebra.simplified, found) if each is not x and x in each.variables)


def _solutions(algebra: Algebra, own: Term, theirs: Term) -> list[Term]:
    y = sympy.Dummy(real=True)
    roots = sympy.solve(algebra.of(theirs).subs(algebra.variable, y) - algebra.of(own), y)
    return [algebra.term(sympy.powdenest(each, force=True).replace(sympy.Abs, sympy.Id)) for each in roots]


def termwise(state: Calculation) -> None:
    """A goal that is linear in totals or limits over one range, from the same relation between their bodies."""
    for goal in state.goal.args:
        if goal.op not in ("==", "<=", "<") or sort_of(goal.args[0]) != "number":
            continue
        left, right = goal.args
        sizes = [part for part in shallow(left) if part.op == "Abs" and not is_scalar(part)][:1]
        for side in [substitute(left, {it: sign}) for it in sizes for sign in (it.args[0], -it.args[0])] or [left]:
            for scope in dict.fromkeys(_scope(each) for each in atoms(right - side)):
                if scope and state.first_time("termwise", side, right, scope):
                    _termwise(state, goal.op, right - side, scope)


def _scope(atom: Term) -> tuple[object, ...]:
    is_linear = atom.op in ("Integral", "Series", "Limit", "Derivative")
    return (atom.op, atom.args[1].op, *atom.args[2:]) if is_linear else ()


def _termwise(state: Calculation, relation: str, gap: Term, scope: tuple[object, ...]) -> None:
    totals = [each for each in atoms(gap) if _scope(each) == scope]
    x = arbitrary(totals[0].args[1].op, gap)
    algebra = Algebra(x)
    weights = guess(lambda: [algebra.term(algebra.of(gap).diff(algebra.of(each))) for each in totals])
    if weights is None or any(set(atoms(each)) & set(totals) for each in weights):
        return
    pairs = [(weight, each) for weight, each in zip(weights, totals, strict=True) if weight is not ZERO]
    rest = algebra.simplified(substitute(gap, dict.fromkeys(totals, ZERO)))
    body = total(weight * at(each, x) for weight, each in pairs)
    if not pairs or (relation == "==" and not pairs[1:] and totals[0].op != "Limit"):
        return
    if totals[0].op in ("Limit", "Derivative"):
        if not all(each in state.values for each in totals):
            _between_limits(state, relation, [each for _, each in pairs], body + rest, x)
        return
    whole = over(totals[0], body, x)
    if relation == "==":
        lacking = [pair for pair in pairs if not state.has(pair[1])]
        if combine(state, whole, [], FULL) or (pairs[1:] and state.evaluate(whole)):
            for weight, each in lacking[:1]:
                combine(state, each, [(1 / weight, whole), *((-w / weight, it) for w, it in pairs if it is not each)])
        combine(state, whole, pairs)
    elif combine(state, whole, pairs):
        _bound_below(state, whole, body, x, rest, relation)


def _bound_below(state: Calculation, whole: Term, body: Term, x: Term, rest: Term, relation: str) -> None:
    bounds, limits = [ZERO], whole.args[2:]
    if (
        whole.op == "Integral"
        and rest is not ZERO
        and not any(it.op in BINDERS for it in atoms(rest))
        and not set(limits) & set(INFINITIES)
    ):
        bounds.append(-rest / (limits[1] - limits[0]))
    for bound in [*bounds, *list(bounds_on(state, normal(body), x))[:4]]:
        name = f"{whole.op.lower()}_monotone"
        if state.evaluate(over(whole, bound, x)) or state.has(over(whole, bound, x)):
            state.worked_out(over(whole, bound, x))
            state.law(name, FULL, f=(x, bound), g=(x, body), **_range(whole))
    if relation == "<" and whole.op == "Integral":
        state.law("integral_positive", f=(x, body), **_range(whole))


def _between_limits(state: Calculation, relation: str, limits: list[Term], gap: Term, x: Term) -> None:
    first, place = limits[0], limits[0].args[2]
    for one, other in permutations(limits, 2) if relation == "==" and len(limits) == 2 else ():
        bodies = {"f": (x, at(one, x)), "g": (x, at(other, x))}
        if state.has(other) and first.op == "Limit":
            towards(state, "limit_congruence", first, FULL, **bodies)
        elif state.has(other):
            state.law("derivative_congruence", FULL, a=place, **bodies)
    converge = first.op == "Limit" and all(map(state.has, limits))
    if converge and all(state.evaluate(make("Limit", each, x, place)) for each in (ZERO, gap)):
        for low, high in [(ZERO, gap), (gap, ZERO)] if relation == "==" else [(ZERO, gap)]:
            towards(state, "limit_monotone", first, FULL, f=(x, low), g=(x, high))


def cauchy_schwarz(state: Calculation) -> None:
    for op in ("Integral", "Series"):
        totals = state.atoms(op, derived=False)[:5]
        if op == "Integral" and len(totals) == 2 and not set(totals[0].args[2:]) & set(INFINITIES):
            totals = [*totals, over(totals[0], ONE, arbitrary("real", *totals))]  # against the constant 1
            state.worked_out(totals[-1])
        for (f, g), h in ((pair, h) for pair in combinations(totals, 2) for h in totals if h not in pair):
            x = arbitrary(f.args[1].op, f, g, h)
            algebra, bodies = Algebra(x), [at(each, x) for each in (f, g, h)]
            if (
                f.args[2:] == g.args[2:] == h.args[2:]
                and algebra.simplified(bodies[2] ** 2 - bodies[0] * bodies[1]) is ZERO
            ):
                letters = {letter: (x, body) for letter, body in zip("fgh", bodies, strict=True)}
                state.law(f"{op.lower()}_cauchy_schwarz", **letters, **_range(f))


def sums_and_integrals(state: Calculation) -> None:
    """The integral test, for each sum or series of a formula that falls."""
    if state.parent or all(goal.op == "==" for goal in state.goal.args):
        return
    for whole in (each for each in atoms(state.goal) if each.op in ("Series", "Sum")):
        x, low = arbitrary("real", whole), whole.args[2]
        body = at(whole, x)
        if any(part.op in ("factorial", "binomial") for part in subterms(body)) or is_scalar(state.worked_out(whole)):
            continue
        for m in (low, normal(low - 1)):
            if whole.op == "Sum":
                for n in (whole.args[3], whole.args[3] + 1):
                    if state.law("integral_test_finite", f=(x, body), m=m, n=n):
                        state.worked_out(make("Integral", body, x, m, n))
                        _first_term(state, whole)
            elif state.law("integral_test", f=(x, body), m=m):
                state.worked_out(make("Integral", body, x, m, INFINITIES[0]))
                if m is low:
                    series.split(state, whole, low + 1)


def _first_term(state: Calculation, whole: Term) -> None:
    """Sets it apart from the rest of a finite sum."""
    i, (low, high) = arbitrary("int", whole), whole.args[2:]
    if state.first_time("first term", whole) and state.row("split", f=(i, at(whole, i)), m=low, k=low, n=high):
        state.row("single", f=(i, at(whole, i)), m=low, n=low)


def mean_values(state: Calculation) -> None:
    """Two values of a function, from a hypothesis that bounds its derivative."""
    calls = [each for each in atoms(state.goal) if each.op == "call" and len(each.args) == 1]
    for one, other in ((a, b) for a, b in permutations(calls[:4], 2) if a.name == b.name):
        x = arbitrary("real", one, other)
        function = make("call", x, name=one.name)
        for op, bound in comparisons(state, normal(make("Derivative", function, x, x))):
            for sign in {"<=": [ONE], ">=": [-ONE]}.get(op, [ONE, -ONE]) if x not in bound.variables else ():
                _if_in_order(state, f=(x, sign * function), c=sign * bound, a=one.args[0], b=other.args[0])


def _if_in_order(state: Calculation, *, a: Term, b: Term, **letters: Value) -> None:
    lemma = state.conclusion("derivative_bound", a=a, b=b, **letters)
    state.supposed(lemma, at_most(a, b), lambda inner: inner.law("derivative_bound", a=a, b=b, **letters))
