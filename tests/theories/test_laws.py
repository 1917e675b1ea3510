"""Each rule and each normal form, against evaluation in random finite models."""

import random
from collections import Counter
from functools import cache

import pytest
from theories.finite import Model
from theories.textbook import NAMES

from checker.kernel.theories.forms import atoms, bilinear, closed, is_total, normal
from checker.kernel.theories.models import Expansion, Shape
from checker.kernel.theories.rules import RULES
from checker.kernel.theories.table import ROWS, row
from checker.kernel.witness import outcome_at
from checker.terms import (
    OUTCOME,
    Captured,
    Sequent,
    equal,
    make,
    num,
    parse,
    show,
    sort_of,
    substitute,
    subterms,
    symbol,
    variable,
    variables_of,
)
from checker.terms.prefix import from_prefix, to_prefix

# A free i tempts the rules to capture it, and 1/... to assume a value that is not there.
DECLARED = NAMES | {name: variable(name, integer=True) for name in "iqs"} | {"y": symbol("y", vector=True)}
CHOICES = {
    "int": ["1", "1", "2", "n", "m", "n", "0", "i", "n/2"],
    "real": ["1/2", "1", "2", "2", "c", "0", "-1", "3", "1/c"],
    "vector": ["u", "u", "v", "u - 2*v", "w/c"],
    "function": ["a(q)", "a(q)", "Abs(a(q))", "exp(a(q))", "1/a(q)", "1", "a(q)**2", "q - i", "a(q) - b(s)", "a(q)*s"],
    "of a vector": ["f(y)", "1/norm(y)", "inner(y, w)"],
    "vectors": ["x(q)", "x(q)/a(q)", "q*u"],
    "random": ["X(q)", "Y(q)", "Abs(X(q))", "Y(q)**2", "1/X(q)", "0*X(q)", "X(q) - i"],
    "random vector": ["U(q)", "U(q + 1)", "U(q)/X(q)", "X(q)*u"],
}
TRIALS = 2000  # at most; a rule's trials end once they have shown enough
ENOUGH = 20


@cache
def term(text):
    return parse(text, DECLARED)


def instance_of_row(name, dice):
    premises, conclusion = row(name)
    free = frozenset().union(*(each.variables for each in (*premises, conclusion))) - {OUTCOME}
    letters = {x.name: x for x in subterms(*premises, conclusion) if x in free or x.op.endswith("call")}
    terms = []
    for letter in letters.values():
        given = [arg for arg in letter.args if arg is not OUTCOME]
        if letter.op.endswith("call"):
            is_vector = letter.op == "vector_call"
            kind = "vectors" if is_vector else "of a vector" if "vector" in map(sort_of, given) else "function"
            kind = ("random vector" if is_vector else "random") if OUTCOME in letter.args else kind
            names = "y" if kind == "of a vector" else "qs"[: len(given)]
            letter = make(letter.op, *map(term, names), *letter.args[len(given) :], name=letter.name)
        terms += [letter, term(dice.choice(CHOICES[kind if letter.args else letter.op]))]
    return terms


def instance_of_rule(name, dice):
    def pick(*texts):
        return term(dice.choice(texts))

    if name in ROWS:
        return instance_of_row(name, dice)
    conditions = ["a(1) <= c", "1/c <= 2", "log(a(1)) > 0", "c > 0", "c != 0", "a(1)*c == 0"]
    bodies = ["a(q) >= 0", "a(q)**2 >= 0", "1/a(q) <= 1", "q <= n + i", "Sum(a(i), (i, 1, q)) <= q"]
    everywhere = term(f"forall({dice.choice(bodies)}, (q, 1, {dice.choice(['n', '1/c', 'i'])}))")
    match name.split()[0]:
        case "have":
            return [pick(*conditions) for _ in range(dice.choice([1, 2]))]
        case "instance":
            return [everywhere, pick(*CHOICES["int"], "1/c")]
        case "general":
            return [everywhere, term("s")]
        case "value":
            inside = dice.choice(["1/a(q)", "log(c)", "X(q)/Y"])
            shapes = ["f(_)", "Ind(_ > 0)", "E[_*X]", "inner(x(_), u)", "inner(u/(_), v)", "inner(E[U*(_)], v)"]
            shapes += [f"{op}(_, (q, 1, n))" for op in ("Sum", "Product", "Maximum")]
            return [term(dice.choice(shapes).replace("_", inside))]
        case "factorise":
            functions = ["z", "z**2", "1/z", "a(z)"]
            members = make("independent", pick("X(1)", "X(1)**2"), pick("X(2)", "Y", "X(1)"))
            return [members, term("z"), pick(*functions), term("z"), pick(*functions)]
    if dice.random() < 0.5:
        totals = [term(f"Sum({dice.choice(CHOICES['function'])}, (q, 1, n))") for _ in range(2)]
    else:
        totals = [make("Mean", pick(*CHOICES["random"], "1")) for _ in range(2)]
    return [pick("1", "-1", "0", "1/c"), totals[0], pick("-1", "0", "i", "E[X]"), totals[1]]


def is_met(model, premise):
    """What is arbitrary is tried at each value that a range here can hold."""
    for scope in [{premise.arbitrary: k} for k in range(5)] if premise.arbitrary else [{}]:
        if all(model.truth(each, scope) for each in premise.assuming) and not model.truth(premise.goal, scope):
            return False
    return True


@cache
def survey(name):
    """How often all premises held, and which premises were seen to be the only one between a model and a false fact."""
    dice, sound, needed, count = random.Random(name), Counter(), set(), 0
    for _ in range(TRIALS):
        try:
            premises, fact = RULES[name](instance_of_rule(name, dice))
        except Captured:
            continue
        model, count = Model(dice), max(count, len(premises))
        unmet = [index for index, premise in enumerate(premises) if not is_met(model, premise)]
        if not unmet:
            assert model.truth(fact) is True, (premises, fact, model.table)
            sound[fact] += 1
        elif len(unmet) == 1 and not model.truth(fact):
            needed.update(unmet)
        if sound.total() >= ENOUGH and needed >= side_conditions(name, count):
            break
    return sound.total(), side_conditions(name, count) - needed


def side_conditions(name, count):
    """A row's first premise only admits its letters' terms, and some rows would hold without it."""
    return set(range(name in ROWS, count))


@pytest.mark.parametrize("name", RULES)
def test_a_rule_gives_only_true_facts(name):
    assert survey(name)[0] >= ENOUGH


@pytest.mark.parametrize("name", RULES)
def test_each_premise_keeps_out_a_false_fact(name):
    assert not survey(name)[1]


def random_number(dice, depth, indices=("1", "i")):
    def part(*more):
        return f"({random_number(dice, depth - 1, (*indices, *more))})"

    def event(*more):
        return f"{part(*more)} {dice.choice(['<', '<=', '==', '!=', '>', '>='])} {dice.choice(['0', '1', 'c'])}"

    index = dice.choice(indices)
    if not depth:
        return dice.choice(["c", index, f"a({index})", f"a(2*({index} + 1) - {index})", "X", f"X({index})"])
    j, high = dice.choice("ij"), dice.choice(["n", index, "n/2"])
    return dice.choice(
        [
            lambda: f"{part()} {dice.choice('+-*/')} {part()}",
            lambda: f"{dice.choice(['Sum', 'Sum', 'Product', 'Maximum', 'Minimum'])}({part(j)}, ({j}, 1, {high}))",
            lambda: dice.choice([f"E[{part()}]", f"Var({part()})", f"Cov({part()}, Y)", f"Lp({part()}, 2)**2"]),
            lambda: f"P[{event()}] + Ind(not {event()})",
            lambda: f"Ind({dice.choice(['forall', 'exists'])}({event(j)}, ({j}, 1, {high})))",
            lambda: f"inner({part()}*u - x({index}), v/{part()}) + norm(u + v)**2 + Ind(u == {part()}*v)",
        ]
    )()


def random_conditions(seed, count):
    dice = random.Random(seed)
    for _ in range(count):
        yield term(f"{random_number(dice, dice.choice([2, 2, 3]))} <= {random_number(dice, 1)}"), Model(dice)


def test_normal_forms_keep_values_and_where_there_are_none():
    seen = Counter()
    for condition, model in random_conditions(1, 120):
        for side in condition.args:
            form, defined = normal(side), model.truth(equal(side, side))
            assert model.truth(equal(side, bilinear(form))) is defined is model.truth(equal(form, form)), side
            assert normal(form) is form
            assert all(model.truth(equal(atom, atom)) for atom in atoms(form) if is_total(atom))
        seen[defined] += 1
        assert all(map(model.truth, closed(condition))) == bool(model.truth(condition))
    assert min(seen[True], seen[None]) > 3


def test_both_texts_read_back():
    for condition, model in random_conditions(2, 60):
        assert from_prefix(to_prefix(condition)) is condition
        moved = substitute(condition, {term("n"): variable("j", integer=True) + term("i")})
        read = parse(show(moved), DECLARED | {"j": variable("j", integer=True)})
        assert normal(read) is normal(moved) or model.truth(read) is model.truth(moved)


def test_substitution_captures_nothing():
    n, i = term("n"), term("i")
    for condition, model in random_conditions(3, 60):
        value = model.value(i, {})
        assert model.truth(substitute(condition, {n: i})) is model.truth(condition, {n: value})


def test_a_written_out_model_agrees_with_evaluation():
    seen = Counter()
    for condition, model in random_conditions(4, 70):
        sizes = {x: int(model.value(x, {})) for x in map(term, "ni")}
        expansion = Expansion(Sequent(variables_of(condition), (), condition), Shape(sizes, 4, 2))
        outcomes = list(model.weights)
        point = dict(zip(expansion.weights, map(num, model.weights.values()), strict=True))
        point[term("c")] = num(model.value(term("c"), {}))
        for (op, name, args), entry in expansion.entries.items():
            values, is_random = [arg[0].value for arg in args], name in "XY"
            values[-1:] = [outcomes[int(values[-1]) - 1]] if is_random else values[-1:]
            value = model.entry(make(op, *[OUTCOME] * is_random, name=name), values)
            point |= dict(zip(entry, map(num, value if isinstance(value, list) else [value]), strict=True))
        found = outcome_at(expansion.sequent, point)
        expected = {True: ("holds", None), False: ("violated", None), None: ("undefined", None)}
        assert found in expected[model.truth(condition)], condition
        seen[found] += 1
    assert min(seen["holds"], seen["violated"], seen["undefined"]) > 3
