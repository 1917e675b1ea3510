"""Claims that fail at a known point, as the reference evaluator confirms. Most are true but for that point."""

from fractions import Fraction

from checker.kernel.scalar.axioms import AXIOMS, statement
from checker.terms import (
    RELATIONS,
    Sequent,
    is_condition,
    make,
    num,
    parse,
    positions,
    replace_at,
    substitute,
    variables_of,
)

from . import reference, sample
from .expressions import VALUES, N, X, Y, random_condition, random_point, random_term

# Each is 0 wherever it has a value, or nearly, but for where the distance d is 0 or tiny.
HOLES = (
    "0/d",
    "d/d - 1",
    "0*log(d**2)",
    "d*d**-1 - 1",
    "0*sqrt(d**2 - 10**-40)",
    "log(d**2)**0 - 1",
    "0**(d**2 - 10**-50)",
)
SPIKES = (
    "0**Abs(d)",
    "Max(0, 1 - 10**20*Abs(d))",
    "floor(1/(1 + d**2))",
    "exp(-10**30*d**2)",
    "1/(1 + 10**40*d**2)",
    "1 - Min(1, ceiling(d**2))",
)
LOOKALIKES = (
    ("<=", "<", ">=", "==", "!=", ">"),
    ("+", "-", "*", "/", "**", "Min", "Max"),
    ("exp", "sqrt", "Abs", "neg", "floor", "ceiling", "sin", "cos", "atan", "tanh"),
)


def closed(hypotheses, goal):
    return Sequent(variables_of(*hypotheses, goal), tuple(hypotheses), goal)


def true_claim(chance):
    if chance.random() < 0.5:
        return chance.choice(sample.proved())[0]
    conditions, conclusion = statement(chance.choice(list(AXIOMS.values())))
    reals = [x for x in variables_of(conclusion) if x.op == "real" and chance.random() < 0.3]
    values = {x: random_term(chance, 1) for x in reals}
    return closed([substitute(each, values) for each in conditions], substitute(conclusion, values))


def failing_point(chance, sequent, tries=25):
    points = (random_point(chance, sequent.variables) for _ in range(tries if sequent.variables else 1))
    return next((point for point in points if reference.outcome(sequent, point) in ("violated", "undefined")), None)


def lookalike(chance, term):
    """The term with its outermost operator or its value a little different."""
    if term.op == "num":
        return num(term.value + chance.choice([1, -1, Fraction(1, 10**9), Fraction(-1, 10**9), -2 * term.value]))
    for family in LOOKALIKES:
        if term.op in family and len(term.args) == (1 if "exp" in family else 2):
            return make(chance.choice(family[:2] if chance.random() < 0.5 else family), *term.args)
    if term.op in ("and", "or", "chain", "not"):
        return make("or" if term.op != "or" else "and", *term.args)
    if is_condition(term):
        return make("not", term)
    return chance.choice([X, Y, N, -term, make("Abs", term), num(chance.choice(VALUES))])


def edited(chance, term):
    path, part = chance.choice(list(positions(term)))
    return replace_at(term, path, lookalike(chance, part))


def slipped(chance, sequent):
    """One slip: an assumption lost or changed, or the claim changed."""
    parts = [*sequent.hypotheses, sequent.goal]
    index = chance.randrange(len(parts))
    lost = index < len(sequent.hypotheses) and chance.random() < 0.3
    parts[index : index + 1] = [] if lost else [edited(chance, parts[index])]
    return closed(parts[:-1], parts[-1])


def near_miss(chance):
    sequent = slipped(chance, true_claim(chance))
    return sequent, failing_point(chance, sequent)


def pierced(chance):
    """A true claim with a hole or a spike at one point, which sampling would not find."""
    sequent = true_claim(chance)
    if not sequent.variables or sequent.goal.op not in RELATIONS:
        return sequent, None
    point, x = random_point(chance, sequent.variables), chance.choice(sequent.variables)
    point[x] += chance.choice([0, 37] if x.op == "int" else [0, Fraction(355, 11_300), Fraction(1, 10**12)])
    flaw = parse(chance.choice(HOLES + SPIKES), {"d": x - point[x]})
    left, right = sequent.goal.args
    sides = (left, right + 1000 * flaw) if ">" in sequent.goal.op else (left + 1000 * flaw, right)
    return closed(sequent.hypotheses, make(sequent.goal.op, *sides)), point


def grazing(chance):
    """A bound that misses a term's value at a corner or the inside of a box by very little."""
    term, point = random_term(chance, 3), random_point(chance)
    point = {x: point[x] for x in variables_of(term)}
    try:
        value = reference.value(term, point)
    except (reference.NoValue, reference.TooClose):
        value = Fraction(0)
    scale = 10 ** chance.choice([2, 9, 30])
    bound = value if reference.exact(value) else Fraction(int(reference.mp.floor(value * scale)), scale)
    box = []
    for x, at in point.items():
        below, above = (chance.choice([0, 0, Fraction(1, scale), Fraction(1, 10), 1]) for _ in range(2))
        box += [make("<=", num(at - below), x), make("<=", x, num(at + above))]
    return closed(box, make("<", term, num(bound))), point


def arbitrary(chance):
    sequent = closed([random_condition(chance, 1, 1) for _ in range(chance.randint(0, 2))], random_condition(chance, 1))
    return sequent, failing_point(chance, sequent, 5)


def planted(chance, *kinds):
    """A sequent, and a point at which it fails."""
    kind = chance.choice(kinds or (near_miss, near_miss, pierced, pierced, grazing, arbitrary))
    while True:
        sequent, point = kind(chance)
        if point is not None and reference.outcome(sequent, point) in ("violated", "undefined"):
            return sequent, point
