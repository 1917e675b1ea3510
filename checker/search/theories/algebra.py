"""Terms multiplied out, to guess what a rule should be applied to. Every guess is proved before it is used."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul

from checker.kernel.theories.forms import combination, normal
from checker.terms import (
    BINDERS,
    ONE,
    OUTCOME,
    ZERO,
    Term,
    fresh,
    make,
    num,
    rebuild,
    sort_of,
    substitute,
    subterms,
    variable,
)
from checker.terms.prefix import to_prefix
from checker.terms.structures import CALLS, SCALAR_OPS

TOTALS = ("Sum", "Mean", "Mean_given")
Monomial = frozenset[tuple[Term, int]]  # factors and their powers
Polynomial = dict[Monomial, Fraction]
_UNIT: Monomial = frozenset()
_MOST_TERMS = 40  # of a product, beyond which it is left as one factor
order = lru_cache(maxsize=20_000)(to_prefix)  # a key to sort terms by, the same in every run


@dataclass(frozen=True)
class Frame:
    """What a sum or an expectation runs over."""

    index: Term
    limits: tuple[Term, ...] = ()
    given: Term | None = None  # of a conditional expectation

    def total(self, body: Term, op: str = "Sum") -> Term:
        if self.given:
            return make("Mean_given", body, self.given)
        return make(op, body, self.index, *self.limits) if self.limits else make("Mean", body)

    def body(self, total: Term) -> Term:
        return at(total, self.index) if self.limits else total.args[0]

    def holds(self, total: Term) -> bool:
        given = total.args[1] if total.op == "Mean_given" else None
        return total.op in TOTALS and total.args[2:] == self.limits and given is self.given

    def varies(self, coefficient: Term) -> bool:
        """Whether it plainly cannot stand outside a total. A random one may be known from what is given."""
        return self.index in coefficient.variables and not self.given

    @property
    def count(self) -> Term:
        return tidy(self.limits[1] - self.limits[0] + 1) if self.limits else ONE


OUTCOMES = Frame(OUTCOME)


def frame_of(total: Term, *others: Term) -> Frame:
    """With an index that is free in none of the terms."""
    if total.op == "Mean":
        return OUTCOMES
    if total.op == "Mean_given":
        return Frame(OUTCOME, given=total.args[1])
    return Frame(unused("i", total, *others, integer=True), total.args[2:])


def unused(name: str, *terms: Term, integer: bool = False) -> Term:
    return fresh(variable(name, integer=integer), [x for term in terms for x in term.variables])


def at(binder: Term, value: Term) -> Term:
    """The body of a normal sum or product at one index."""
    return normal(substitute(binder.args[0], {binder.args[1]: value}))


def shallow(term: Term) -> Iterator[Term]:
    """The parts that lie within no sum and no expectation."""
    yield term
    for arg in () if term.op in (*BINDERS, *TOTALS) else term.args:
        yield from shallow(arg)


def is_bound(term: Term) -> bool:
    """Whether it has a variable of some sum or quantifier: normal forms start their names with @."""
    return any(x.name.startswith("@") for x in term.variables)


def is_knowledge(statement: Term) -> bool:
    """Whether it is how `known` reads: E[x | z] == x, perhaps under quantifiers and guards."""
    if statement.op in ("forall", "or") and statement.args:
        return is_knowledge(statement.args[0 if statement.op == "forall" else -1])
    return statement.op == "==" and (statement.args[0].op, statement.args[0].args[:1]) == (
        "Mean_given",
        statement.args[1:],
    )


def calls_in(*terms: Term) -> list[Term]:
    return [part for part in subterms(*terms) if part.op in CALLS]


def names_in(*terms: Term) -> set[str]:
    return {part.name for part in subterms(*terms) if part.op in (*CALLS, "vector")}


def sides(relation: Term) -> tuple[str, Term, Term] | None:
    """Of a normal <, <= or == between numbers."""
    is_numeric = relation.op in ("<", "<=", "==") and all(sort_of(side) == "number" for side in relation.args)
    return (relation.op, relation.args[0], relation.args[1]) if is_numeric else None


@lru_cache(maxsize=20_000)
def expand(term: Term, deep: bool = False) -> Polynomial:
    """A normal term as a polynomial. If `deep`, sums and expectations are taken apart by linearity too."""
    match term.op, term.args:
        case "num", _:
            return _collected([(_UNIT, term.value)])
        case "+" | "-", [left, right]:
            return _collected([*expand(left, deep).items(), *expand(right if term.op == "+" else -right, deep).items()])
        case "neg", [x]:
            return {monomial: -value for monomial, value in expand(x, deep).items()}
        case "*", [left, right]:
            return _times(expand(left, deep), expand(right, deep))
        case "/", [left, right]:
            return _times(expand(left, deep), _power(expand(right, deep), -1))
        case "**", [base, exponent]:
            return _raised(expand(base, deep), tidy(exponent))
        case "Abs", [x] if len(inside := expand(x, deep)) == 1:
            ((monomial, value),) = inside.items()
            return {frozenset((make("Abs", factor), power) for factor, power in monomial): abs(value)}
        case "exp", [x]:
            factors = [make("exp", written({monomial: value})) for monomial, value in expand(x, deep).items()]
            return {frozenset((factor, 1) for factor in factors): Fraction(1)}
        case "Sum" | "Mean", _ if deep:
            frame = frame_of(term)
            pieces = split(frame.body(term), frame.index, deep)
            return expand(total(coefficient * normal(frame.total(part)) for part, coefficient in pieces.items()))
    plain = term.op in SCALAR_OPS
    return _factor(rebuild(term, [written(expand(arg, deep)) for arg in term.args]) if plain else term)


def _factor(term: Term, power: int = 1) -> Polynomial:
    return {frozenset({(term, power)}): Fraction(1)}


def _collected(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    found: Polynomial = {}
    for monomial, value in terms:
        found[monomial] = found.get(monomial, 0) + value
    return {monomial: value for monomial, value in found.items() if value}


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MOST_TERMS and min(len(left), len(right)) > 1:
        return _factor(written(left) * written(right))
    products = []
    for one, a in left.items():
        for other, b in right.items():
            powers = Counter(dict(one))
            powers.update(dict(other))
            products.append((frozenset(each for each in powers.items() if each[1]), a * b))
    return _collected(products)


def _power(base: Polynomial, power: int) -> Polynomial:
    if len(base) == 1:
        return {frozenset((x, k * power) for x, k in monomial): value**power for monomial, value in base.items()}
    return reduce(_times, [base] * power) if 0 < power <= 4 else _factor(written(base), power)


def _raised(base: Polynomial, exponent: Term) -> Polynomial:
    if exponent.op == "num" and exponent.value.denominator == 1 and 0 < abs(exponent.value) <= 24:
        return _power(base, int(exponent.value))
    match list(base.items()):
        case [(monomial, 1)] if [(x.op, k) for x, k in monomial] == [("**", 1)] and written(base).args[0].op in TOTALS:
            whole, root = written(base).args
            return expand(whole ** tidy(root * exponent))
        case [(monomial, value)] if monomial and value > 0 and all(x.op == "Abs" for x, _ in monomial):
            factors = [written(_factor(*each)) for each in monomial]
            if value != 1:
                factors.append(num(value))
            return {frozenset((factor**exponent, 1) for factor in factors): Fraction(1)}
    return _factor(written(base) ** exponent)


def written(polynomial: Polynomial) -> Term:
    terms = []
    for monomial, value in polynomial.items():
        factors = sorted(monomial, key=lambda each: order(each[0]))
        above = [] if value == 1 else [num(value)]
        above += [x if k == 1 else x**k for x, k in factors if k > 0]
        below = [x if k == -1 else x**-k for x, k in factors if k < 0]
        terms.append(product(above) / product(below) if below else product(above))
    return total(sorted(terms, key=order))


def total(terms: Iterable[Term]) -> Term:
    return reduce(add, parts) if (parts := list(terms)) else ZERO


def product(terms: Iterable[Term]) -> Term:
    return reduce(mul, parts) if (parts := list(terms)) else ONE


def tidy(term: Term) -> Term:
    """Multiplied out and sorted, so that `is` can compare two terms as polynomials."""
    return written(expand(normal(term)))


def constant_gap(left: Term, right: Term) -> Fraction | None:
    gap = tidy(left - right)
    return gap.value if gap.op == "num" else None


def separate(term: Term, chosen: Callable[[Term], bool], deep: bool = False) -> dict[Term, Term]:
    """The term as a sum of products of the chosen factors, each with its coefficient."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, value in expand(normal(term), deep).items():
        own = frozenset(each for each in monomial if chosen(each[0]))
        groups.setdefault(own, {})[monomial - own] = value
    parts = {written({own: Fraction(1)}): written(rest) for own, rest in groups.items()}
    return {part: parts[part] for part in sorted(parts, key=order)}


def split(term: Term, index: Term, deep: bool = False) -> dict[Term, Term]:
    """The term as a sum of parts that depend on the index, and of 1, each with a coefficient that does not."""
    return separate(term, lambda factor: index in factor.variables, deep)


def factors_of(term: Term) -> list[Term]:
    """Of a term that expands to one monomial, apart from its number."""
    return sorted((written(_factor(*each)) for monomial in expand(term) for each in monomial), key=order)


def bases_of(*vectors: Term) -> list[Term]:
    return list(dict.fromkeys(base for vector in vectors for _, base in combination(vector)))


def as_function(term: Term, part: Term, name: Term) -> Term:
    """The term with `name` for the part, but not within expectations, where the part is no one value."""
    if term is part:
        return name
    if term.op in TOTALS or term.op in BINDERS:
        return term
    return rebuild(term, [as_function(arg, part, name) for arg in term.args])
