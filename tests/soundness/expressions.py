"""Random terms, conditions and points, drawn so that edges (0, 1, poles, negative bases) come up often."""

from fractions import Fraction

from checker.terms import FUNCTIONS, PI, RELATIONS, E, make, num, variable

X, Y, N = variable("x"), variable("y"), variable("n", integer=True)
WHOLE = [Fraction(n) for n in (-3, -2, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 7)]
VALUES = [*WHOLE, *map(Fraction, ("1/2", "1/2", "-1/2", "1/3", "1/4", "3/2", "-7/3", "9/4", "1/100", "99/100"))]
OPERATORS = [*["+", "-", "*", "/", "**"] * 3, "neg", *FUNCTIONS]


def random_term(chance, depth, leaves=(X, Y, N), operators=OPERATORS):
    if not depth or chance.random() < 0.15:
        roll = chance.random()
        return (
            chance.choice(leaves)
            if roll < 0.6
            else num(chance.choice(VALUES))
            if roll < 0.95
            else chance.choice([PI, E])
        )
    op = chance.choice(operators)
    least, most = FUNCTIONS.get(op, (1, 1) if op == "neg" else (2, 2))
    count = min(most, chance.choice([least, least, 2, 2, 3]) if op != "log" else chance.choice([1, 1, 2]))
    return make(op, *(random_term(chance, depth - 1, leaves, operators) for _ in range(max(least, count))))


def random_condition(chance, depth, size=2):
    def relation(left, right):
        return make(chance.choice(sorted(RELATIONS)), left, right)

    op = chance.choice(["relation", "relation", "chain", "and", "or", "not"]) if depth else "relation"
    if op in ("relation", "chain"):
        a, b, c = (random_term(chance, chance.randint(0, size)) for _ in range(3))
        return relation(a, b) if op == "relation" else make(op, relation(a, b), relation(b, c))
    return make(op, *(random_condition(chance, depth - 1, size) for _ in range(1 if op == "not" else 2)))


def random_point(chance, variables=(X, Y, N)):
    return {x: chance.choice(WHOLE if x.op == "int" else VALUES) for x in variables}
