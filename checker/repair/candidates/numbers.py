"""Changes to numbers: another value for one that is written, or a coefficient or an exponent that is not."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from checker.proof.source import Span
from checker.repair.candidates.values import Value, intricacy, places, values_for
from checker.repair.edits.sites import FIRST, OLD, SECOND, VALUE, Change, Edit, Site, Sites, rational
from checker.repair.sampling.samples import Samples
from checker.results.repair import Kind
from checker.search.refute.numbers import multiple, negated
from checker.terms import ONE, RELATIONS, ZERO, Term, is_condition, make, num

_LARGEST = 10**30
_LOST_NUMBER = 0.4  # the most digits that a lost whole coefficient is charged for


@dataclass(frozen=True)
class Parameter:
    """A number of the step that could take another value. An unwritten coefficient or exponent of 1 is one too."""

    kind: Kind
    site: Site
    template: Term  # in VALUE
    old: Fraction
    cost: float
    edits: Callable[[Term], tuple[tuple[Edit, ...], float] | None]  # for a value, with the cost of its awkwardness

    @property
    def is_written(self) -> bool:
        return self.template is VALUE

    @property
    def place(self) -> Span:
        """The two numbers of a fraction are one quantity."""
        return (self.site.holder if self.site.holder and self.site.in_fraction else self.site).span


def parameters_of(sites: Sites) -> Iterator[Parameter]:
    for site in sites:
        kind: Kind = "exponent" if site.in_exponent else "constant"
        old = rational(site.term)
        if old is not None:
            if 1 / _LARGEST < abs(old) < _LARGEST or not old:
                yield Parameter(kind, site, VALUE, old, _suspicion(site, old), partial(_written, site))
        elif is_product(site):
            kind = "exponent" if site.in_exponent else "factor"
            cost = 1.05 + 1.3 * _has_coefficient(site.term) + 0.5 * (site.term.op in ("+", "-"))
            cost += 0.7 * (site.role == ("**", 0))
            yield Parameter(kind, site, VALUE * OLD, Fraction(1), cost, partial(_scaled, site))
        elif site.role == ("/", 1) and site.above[-1].args[0].op == "num":
            yield Parameter(
                kind, site, VALUE * OLD, Fraction(1), 1.3 + 1.3 * _has_coefficient(site.term), partial(_below, site)
            )
        if old is None and _could_be_raised(site):
            yield Parameter("exponent", site, OLD**VALUE, Fraction(1), 1.9, partial(_raised, site))


def _could_be_raised(site: Site) -> bool:
    is_unit = site.bracketed if site.term.args else bool(site.term.variables)
    return is_unit and not is_condition(site.term) and site.term.op != "**" and site.role != ("**", 0)


def _below(site: Site, value: Term) -> tuple[tuple[Edit, ...], float] | None:
    """A whole number that a denominator has lost, as in 1/(p - 1) for 1/(8*(p - 1))."""
    is_whole = value.op == "num" and value.value.denominator == 1 and value.value > 1
    return _scaled(site, value) if is_whole else None


def _raised(site: Site, value: Term) -> tuple[tuple[Edit, ...], float] | None:
    """A square or a square root is a slip of its own."""
    if value.op != "num" or value.value in (0, 2, Fraction(1, 2)):
        return None
    return (Edit(site, OLD**value),), 1.0 * (value.value < 0) + 0.5 * (value.value.denominator > 1)


def is_product(site: Site) -> bool:
    """Whether it is a whole product, a denominator or a sum that is not part of another: where a factor could go."""
    op, index = site.role
    if is_condition(site.term) or site.term.op == "neg" or op == "*" or (op, index) == ("/", 0):
        return False
    goes_on = site.term.op in ("+", "-") and op in ("+", "-") and index == 0 and not site.bracketed
    return not goes_on and (op, index) != ("/", 1)


def tuned(parameter: Parameter, goal: Term, samples: Samples) -> list[tuple[Change, Value]]:
    """The changes to one number that pass on the samples, the likeliest first. The goal has VALUE for it."""
    values = values_for(goal, parameter.old, *samples.apart_from(VALUE, goal))
    if not samples.sequent.variables:  # exact arithmetic will judge these, where floats may be too coarse
        known = {each.term for each in values}
        values += [Value(num(it), float(it), False, 0.0) for it in near(parameter.old) if num(it) not in known]
    found = []
    for value in values:
        if value.term is not num(parameter.old) and (written := parameter.edits(value.term)):
            cost = parameter.cost + written[1] + _cost(parameter, value)
            found.append((Change(parameter.kind, written[0], cost), value))
    return sorted(found, key=lambda each: each[0].cost)


def near(old: Fraction) -> list[Fraction]:
    """What a slip of the pen or a lost factor of 2 would have come from."""
    return [each for each in dict.fromkeys((2 * old, old / 2, old + 1, old - 1)) if each > 0]


def _suspicion(site: Site, old: Fraction) -> float:
    """The cost of blaming this number."""
    op, index = site.role
    if old == 1 and (op == "*" or (op, index) in (("/", 1), ("**", 1))):  # nobody writes it so on purpose
        return -0.5
    if (op, index) == ("log", 1) or (old == 1 and (op, index) == ("/", 0)):
        return 2.0
    return 2.8 if not old else 1.5 if old == 1 else 1.1


def _cost(parameter: Parameter, value: Value) -> float:
    old, new = float(parameter.old), abs(value.size)
    slip = value.term.op == "num" and value.term.value in near(parameter.old)
    distance = abs(math.log(new / old)) if new and old else 1.0
    harder = intricacy(value.term) - intricacy(num(parameter.old))
    cost = (0 if slip else 0.2 + 0.3 * distance) + 0.7 * min(value.past_edge, 2) - 0.45 * value.at_edge
    if parameter.site.term.op == "num" and parameter.old.denominator > 1:  # a decimal is a computed value, nearly right
        as_long = value.term.op == "num" and (value.term.value * 10 ** places(parameter.old)).denominator == 1
        harder = 0 if as_long else max(harder, 0) + (0.2 if value.at_edge and value.term.op != "num" else 0.9)
        cost += min(3 * distance, 1.0) + min(20 * value.past_edge, 1.0) - 0.8
    if parameter.kind == "factor" and value.term.op == "num" and value.term.value.denominator == 1:
        harder = min(harder, _LOST_NUMBER)  # a coefficient is lost as a whole, however many digits it has
    return cost + 1.5 * max(harder, 0)


def _written(site: Site, value: Term) -> tuple[tuple[Edit, ...], float] | None:
    (op, index), holder = site.role, site.holder if site.holder and site.holder.parts else None
    if _is_negative(value):
        return _negative(site, _absolute(value))
    if value is ZERO:
        if holder and (op == "+" or (op, index) == ("-", 1)):
            return (Edit(holder, SECOND if index == 0 else FIRST),), 1.5
        return ((Edit(site, value),), 1.5) if op in RELATIONS else None
    if value is ONE and holder and (op == "*" or (op, index) in (("/", 1), ("**", 1))):
        return (Edit(holder, SECOND if index == 0 else FIRST),), 0.7
    whole = value.op == "num" and value.value.denominator == 1
    if value is ONE and (op, index) == ("**", 0):
        return None
    if site.in_fraction and not whole and site.term.value.denominator == 1:
        return None  # the fraction is a parameter of its own
    if site.term.op == "/" and value.op == "num" and not whole:
        top, bottom = (each.value for each in site.term.args)
        keeps_one = (top / value.value).denominator == 1 or (bottom * value.value).denominator == 1
        return (Edit(site, value),), 0.2 if keeps_one else 0.2 + 0.3 * intricacy(value)
    if value.op == "num" and not whole and site.term.op == "num" and site.term.value.denominator == 1:
        if holder and (op, index) == ("/", 0):
            return (Edit(holder, value.value.numerator / (value.value.denominator * SECOND)),), 1.0
        if holder and (op, index) == ("/", 1):
            return (Edit(holder, multiple(1 / value.value, FIRST)),), 0.8
        return (Edit(site, value),), 0.4 if op in ("*", *RELATIONS) or (op, index) == ("**", 1) else 1.2
    return (Edit(site, value),), 0.0


def _negative(site: Site, size: Term) -> tuple[tuple[Edit, ...], float] | None:
    """The sign goes to the sum that the number's product is part of."""
    if size is num(rational(site.term) or 0):  # a sign alone is an edit of its own
        return None
    product = site
    while product.holder and product.role[0] in ("*", "/"):
        product = product.holder
    holder, written = product.holder, _written(site, size)
    if holder and written and product.role in (("+", 1), ("-", 1)):
        flipped = make("+" if holder.term.op == "-" else "-", FIRST, SECOND)
        return (Edit(holder, flipped), *written[0]), written[1] + 1.6
    if written and len(written[0]) == 1 and (edit := written[0][0]).site is product:
        return (Edit(edit.site, negated(edit.template)),), min(written[1], 0.3) + 1.6
    return None


def _scaled(site: Site, value: Term) -> tuple[tuple[Edit, ...], float] | None:
    if value is ZERO or value is num(-1):
        return None
    if _is_negative(value):
        scaled = _scaled(site, _absolute(value)) if site.role not in (("+", 1), ("-", 1)) else None
        return ((Edit(site, negated(scaled[0][0].template)),), scaled[1] + 1.6) if scaled else None
    if value.op != "num":
        return (Edit(site, value * OLD),), 0.0
    is_over = site.term.op == "/" and site.term.args[0].op == "num"
    if is_over or (
        value.value.denominator == 1 and site.parts and leads_with_number(site.term)
    ):  # that number is a parameter of its own
        return None
    if site.term.op == "/" and site.parts and value.value.denominator > 1:
        top = multiple(Fraction(value.value.numerator), FIRST)
        return (Edit(site, top / (value.value.denominator * SECOND)),), 0.0
    return (Edit(site, multiple(value.value, OLD)),), 0.0


def leads_with_number(term: Term) -> bool:
    return leads_with_number(term.args[0]) if term.op in ("*", "/") else term.op == "num"


def _has_coefficient(term: Term) -> bool:
    if term.op in ("*", "/"):
        return any(_has_coefficient(arg) for arg in term.args)
    return term.op == "num" and term is not ONE


def _is_negative(value: Term) -> bool:
    return value.op == "neg" or value.value < 0


def _absolute(value: Term) -> Term:
    return value.args[0] if value.op == "neg" else negated(value)
