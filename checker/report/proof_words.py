"""The outline of a proof, in words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from checker.results.argument import Move, Part
from checker.terms import Sequent, Term, is_condition, positions, show, substitute, variable

# The first pattern that matches an axiom's name says what to call it.
_LAWS = {
    "mean_value": "the sign of a derivative",
    "induction": "induction",
    "enclosure": "interval arithmetic",
    "instance|last_alternative": "an instance of what is known",
    "differentiate|derivative_(value|congruence)": "the rules of differentiation",
    "derivative_as_limit": "the definition of the derivative",
    "derivative_bound": "the mean value theorem",
    "expand": "an asymptotic expansion",
    "limit_squeeze.*": "squeezing",
    "limit_.*|eventually|bounded_by.*": "the laws of limits",
    "orders_.*": "the meaning of O and o",
    "combination|integral_of_sum": "linearity",
    "antiderivative.*|integral_slope": "the fundamental theorem of calculus",
    "substitution.*": "a change of variable",
    "improper_.*|series_as_limit.*": "the definition as a limit",
    "continuous|integrable|series_converges": "a test of convergence",
    "(integral|series)_(monotone|positive|dominated)": "a termwise bound",
    "(integral|series)_cauchy_schwarz": "the Cauchy–Schwarz inequality",
    "integral_test.*": "comparison with an integral",
    "series_telescope": "telescoping",
    "(integral|series)_.*": "rearranging the range",
    r"(Gamma|Beta|Gaussian|Dirichlet)\w*_integral": r"the \1 integral",
    r"(\w+)_series": r"the \1 series",
    "(di)?[Gg]amma_.*": "the laws of the Gamma function",
    "natural_power_.*": "the laws of powers",
    "matrix_ring|entries|trace|trace_of_(zero|sum|mean)|parts": "matrix algebra",
    "(right_)?inverse": "the definition of the inverse",
    "root": "the definition of the root",
    "gradient": "the rules of differentiation",
    "matrix_square": "the sign of a square",
    "(matrix|weighted)_cauchy_schwarz": "the Cauchy–Schwarz inequality",
    "(matrix|opnorm)_triangle": "the triangle inequality",
    "rayleigh|least_eigenvalue.*": "the Rayleigh quotient",
    "inverse_antitone|trace_of_product": "the laws of the semidefinite order",
    "eigenvalue_.*": "the laws of eigenvalues",
    "opnorm_.*": "the laws of the operator norm",
    "det_.*": "the laws of determinants",
    "rank_.*": "the laws of ranks",
    "quadrature": "interval arithmetic",
    "linear ==": "linearity",
    "linear <=?": "a termwise bound",
    "hoelder_.*": "Hölder's inequality",
    "minkowski_.*": "Minkowski's inequality",
    "cauchy_schwarz": "the Cauchy–Schwarz inequality",
    "triangle|norm_of_(sum|mean)": "the triangle inequality",
    "(mean|inner)_of_(sum|mean)": "linearity",
    "independent_.*|factorise|irrelevant|freeze": "independence",
    "sup_(above|inhabited)_.*": "a term against the supremum",
    "sup_(least|exists)_.*": "a bound on every term",
    "(max|argmax)_.*": "the definition of the maximum",
    "(element|size)(_.*)?": "counting the elements",
    "(subset_sum|subset_product|one_element)_.*|reindex|within_range|one_index": "rearranging the set",
    "tower(_nested)?": "the tower property",
    "told|known_.*|inner_of_given": "taking out what is known",
    "given_of_sum": "linearity",
    "same_.*": "equality of the laws",
    "exchange_(pair|two)|replace_one": "exchanging two points",
    "hoeffding_lemma": "Hoeffding's lemma",
    "subgaussian_variance": "the definition of sub-Gaussian",
    "binomial_law_.*": "the binomial law",
    "(geometric|uniform|exponential)_.*": r"the \1 law",
    "poisson_.*": "the Poisson law",
    "gaussian_.*": "the Gaussian law",
    "square": "the sign of a square",
    "telescope": "telescoping",
    "exchange.*": "exchanging the sums",
    "count": "counting the terms",
    "empty|single|split|shift|reverse": "rearranging the range",
    "product_.*": "the laws of products",
    "maximum_.*": "the definition of the maximum",
    "(vector_)?congruence": "replacing equals",
    "bernoulli.*": "Bernoulli's inequality",
    "power_convex": "convexity of x**p for p >= 1",
    "power_concave": "concavity of x**p for p <= 1",
    "power_subadditive": "subadditivity of x**p for p <= 1",
    "power_superadditive": "superadditivity of x**p for p >= 1",
    "exp_tangent": "1 + x <= exp(x)",
    "log_tangent": "log(x) <= x - 1",
    "power_(increasing|monotone|antitone)": "monotonicity in the base",
    "exponent_.*": "monotonicity in the exponent",
    r"(\w+?)_(increasing|monotone)": r"monotonicity of \1",
    "integer_.*|floor_of_integer|sign_alternates": "integrality",
    "(asin|atan)_range": r"the range of \1",
    "floor_bounds": "floor(x) <= x < floor(x) + 1",
    "binomial_(upper|lower|total)": "a standard bound on binomial coefficients",
    "(factorial|binomial)_(zero|step|inside|outside)": r"the definition of the \1",
    "(exp|log)_(of_.*|zero|one)|power_(as_exp|of_.*|negated|step)": "the laws of powers and logarithms",
    r"(sin|cos|asin|atan)_(of_.*|zero|one|odd|even|\w+_pi|period)|pythagoras": "trigonometric identities",
}
_THE_STEP, _MOST_NAMES = variable("the step holds"), 3
_SHAPES = {"*": "the signs of its factors", "/": "the signs of its factors", "+": "the signs of its terms"}


def describe(moves: Sequence[Move], sequent: Sequent) -> list[str]:
    """A line for each move. Those that are referred to are numbered."""
    cited = sorted({use for move in _each(moves) for use in move.uses})
    labels = {number: f"({index})" for index, number in enumerate(cited, 1)}
    moves = [*moves[:-1], replace(moves[-1], formula=_THE_STEP)]
    lines, taken = [], {each.name for each in sequent.variables}
    for name in [name for name in "ABCDFGHJKPQRTUVW" if name not in taken][:_MOST_NAMES]:
        if long := _worth_naming(moves, sequent):
            moves = [_rewritten(move, {long: variable(name)}) for move in moves]
            lines.append(f"Write {name} for {show(long)}.")
    return lines + list(_lines(moves, labels))


def _worth_naming(moves: Sequence[Move], sequent: Sequent) -> Term | None:
    """The part that a name would save the most writing for, if that is much."""
    terms = (term for move in _each(moves) for term in (move.formula, *move.terms))
    counts = Counter(part for term in terms for _, part in positions(term) if part.size >= 7)
    savings = {
        part: (part.size - 1) * (count - 1)
        for part, count in counts.items()
        if not is_condition(part) and part.variables <= set(sequent.variables)
    }
    best = max(savings, key=savings.__getitem__, default=None)
    return best if best and savings[best] >= 25 else None


def _rewritten(move: Move, names: Mapping[Term, Term]) -> Move:
    parts = [
        Part(part.assumption and substitute(part.assumption, names), tuple(_rewritten(it, names) for it in part.moves))
        for part in move.parts
    ]
    terms = tuple(substitute(term, names) for term in move.terms)
    return replace(move, formula=substitute(move.formula, names), terms=terms, parts=tuple(parts))


def _each(moves: Sequence[Move]) -> Iterator[Move]:
    for move in moves:
        for part in move.parts:
            yield from _each(part.moves)
        yield move


def _lines(moves: Sequence[Move], labels: dict[int, str]) -> Iterator[str]:
    for move in moves:
        yield from _opening(move)
        for part in move.parts:
            if len(part.moves) == 1 and not part.moves[0].parts and part.moves[0].number not in labels:
                yield f"{_heading(move, part)} {_sentence(part.moves[0], labels, stated=move.method != 'cases')}"
            else:
                yield _heading(move, part)
                yield from (f"  {line}" for line in _lines(part.moves, labels))
        yield f"{labels.get(move.number, '')} {_sentence(move, labels)}".lstrip()


def _opening(move: Move) -> Iterator[str]:
    if move.method == "derivative":
        yield f"Differentiate {show(move.terms[0])} in {show(move.terms[1])}."
    elif move.method == "induction":
        yield f"Use induction on {show(move.terms[0])}."


def _heading(move: Move, part: Part) -> str:
    if part.assumption is None:
        return f"At {show(move.terms[0])} = {show(move.terms[1])}:"
    word = {"cases": "Case", "derivative": "For"}.get(move.method, "Given")
    return f"{word} {_condition(part.assumption)}:"


def _condition(term: Term) -> str:
    """`x > 0` reads better than `0 < x`."""
    turned = {"<": ">", "<=": ">=", "==": "=="}.get(term.op)
    if turned and term.args[0].op == "num":
        return f"{show(term.args[1])} {turned} {show(term.args[0])}"
    return show(term)


def _sentence(move: Move, labels: dict[int, str], stated: bool = True) -> str:
    formula = _condition(move.formula) if stated else "it holds"
    if move.formula is _THE_STEP and move.method not in ("cases", "derivative", "induction"):
        formula = formula.capitalize()
    reasons = [*(labels[use] for use in move.uses), *dict.fromkeys(map(_law, move.laws))]
    match move.method:
        case "cases":
            return f"So {formula} in each case" + (f"; the cases come from {_listed(reasons)}." if reasons else ".")
        case "derivative":
            _, along, start, end = map(show, move.terms)
            return f"So it does not fall as {along} goes from {start} to {end}: {formula}."
        case "induction":
            return f"So {formula}."
        case "intervals":
            reasons.append("interval arithmetic")
        case "sign":
            shape = move.terms[0]
            signs = _SHAPES.get(shape.op, "its being a power")
            return f"{formula}: the difference is {show(shape)}; use {_listed([*reasons, signs])}."
        case _ if move.method == "algebra" or not reasons:
            reasons.append("algebra")
    return f"{formula}, by {_listed(reasons)}."


def _law(name: str) -> str:
    matches = (found.expand(words) for pattern, words in _LAWS.items() if (found := re.fullmatch(pattern, name)))
    return next(matches, f"the law '{name.replace('_', ' ')}'")


def _listed(items: Sequence[str]) -> str:
    last = ", and " if items[2:] or " and " in items[0] else " and "
    return f"{', '.join(items[:-1])}{last}{items[-1]}" if items[1:] else items[0]
