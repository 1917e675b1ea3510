"""Each rule and each normal form, against evaluation in random finite models."""

import random
import re
from collections import Counter
from functools import cache

import pytest
from theories.finite import SETS, Model
from theories.textbook import NAMES

from checker.kernel.theories import conditioning, laws, sets
from checker.kernel.theories.forms import atoms, bilinear, closed, is_total, normal
from checker.kernel.theories.interpretations import Interpreted, with_sets
from checker.kernel.theories.models import Expansion, Shape
from checker.kernel.theories.rules import RULES
from checker.kernel.theories.table import ROWS, row
from checker.kernel.witness import outcome_at
from checker.proof.problem import declared_symbols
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
    variable,
    variables_of,
)
from checker.terms.prefix import from_prefix, to_prefix

# A free i tempts the rules to capture it, and 1/... to assume a value that is not there.
DECLARED = (
    NAMES | {name: variable(name, integer=True) for name in "iqs"} | declared_symbols([*SETS, "h"], [], ["y", "e"])
)
DECLARED["r"] = variable("r")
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
TOLD = ["Y", "-Y**2", "X(1)*Y", "E[X(1) | Y]", "1/Y", "Sum(X(q), (q, 1, n))", "Sum(X(q), (q, 1, Y))", "a(Y)", "X(Y)"]
FIELDS = ["Y", "Y", "X(1)", "joint(X(1), Y)", "joint(X(q), (q, 1, n))", "1/Y"]
# Premises that only an infinite set, an outcome of probability 0 or a third coin could show the need of.
OUT_OF_REACH = {f"max_of_finite_{sort}": {1} for sort in sets.ELEMENTS} | {"reindex": {1}, "hoelder_given": {1}}
OUT_OF_REACH |= {"same_mean": {2, 3}, "same_vector_mean": {2, 3}, "exchange_pair": {1, 3, 4}}
OUT_OF_REACH |= {"exchange_two": {1, 2, 3, 5, 6}, "replace_one": {1, 2, 3, 5, 6}}
TRIALS = 2000  # at most; a rule's trials end once they have shown enough
ENOUGH = 20
SURVEYED = [name for name in RULES if name not in laws.ROWS]  # no finite model has those: see test_named_laws.py
# The terms for the letters of the rows about sets and conditioning. q is the variable, or y among vectors.
OVER_SETS = {
    "A": [
        "Ind(q in A)",
        "Ind(q in A)",
        "Ind(q in A and q in B)",
        "Ind(q in A and 1/a(q) > 0)",
        "Ind(q in A and q == 1)",
    ],
    "B": ["Ind(q in B)", "Ind(q in A or q in B)", "Ind(q in A)", "Ind(q in B and 1/a(q) > 0)"],
    "f": ["a(q)", "a(q)", "Abs(a(q))", "1/a(q)", "1", "b(q) - i", "X(q) - E[X(q)]"],
    "g": ["q", "q", "2 - q", "-q", "1/q", "1"],
    "h": ["q", "q", "2 - q", "1"],
    "element": ["0", "1", "2", "n"],
}
CONDITIONING = {
    "random": ["X(1)", "X(1)", "X(2)", "Y", "Y**2", "Abs(X(1))", "X(1) + Y", "0*Y", "1/Y", "Z"],
    "family": ["X(q)", "X(q)", "X(q)**2", "0*X(q)", "1/X(q)"],
    "g": ["a(q)", "q", "f(q, s)", "q*s", "1/q", "1/s", "a(s)*a(r)", "f(q, r)", "1/r"],
    "h": ["0*q + 9", "Abs(q)*3", "a(q)"],
}


@cache
def term(text):
    return parse(text, DECLARED)


def instance_of_row(name, dice):
    if name in sets.ROWS or name in conditioning.ROWS:
        return (instance_over_sets if name in sets.ROWS else instance_of_conditioning)(name, dice)
    terms = []
    for letter in letters_of(name):
        given = [arg for arg in letter.args if arg is not OUTCOME]
        if letter.op.endswith("call"):
            is_vector = letter.op == "vector_call"
            kind = "vectors" if is_vector else "of a vector" if "vector" in map(sort_of, given) else "function"
            kind = ("random vector" if is_vector else "random") if OUTCOME in letter.args else kind
            names = "y" if kind == "of a vector" else "qs"[: len(given)]
            letter = make(letter.op, *map(term, names), *letter.args[len(given) :], name=letter.name)
        terms += [letter, term(dice.choice(CHOICES[kind if letter.args else letter.op]))]
    return terms


def letters_of(name):
    premises, conclusion = row(name)
    free = frozenset().union(*(each.variables for each in (*premises, conclusion))) - {OUTCOME}
    return {x.name: x for x in subterms(*premises, conclusion) if x in free or x.op.endswith("call")}.values()


def instance_over_sets(name, dice):
    terms, of_vectors = [], name.endswith("vector")
    for letter in letters_of(name):
        if letter.op != "call":
            is_element = letter.name == sets.ELEMENTS.get(name.rpartition("_")[2])
            text = dice.choice(OVER_SETS["element"] if is_element else CHOICES[letter.op])
            terms += [letter, term(f"e({text.replace('n', '1')})" if letter.op == "vector" else text)]
        elif of_vectors and letter.name != "g":
            text = dice.choice(OVER_SETS[letter.name]).replace("q == 1", "y == e(1)")
            terms += [make("call", term("y"), name=letter.name), term(re.sub(r"\bq\b", "y", text))]
        else:
            terms += [make("call", term("q"), name=letter.name), term(dice.choice(OVER_SETS[letter.name]))]
    return terms


def instance_of_conditioning(name, dice):
    terms = []
    for letter in letters_of(name):
        given = [arg for arg in letter.args if arg is not OUTCOME]
        names = ["y"] if "vector" in map(sort_of, given) else list("qsr"[: len(given)])
        if letter.op == "vector_call":
            texts = ["U(q)", "X(q)*u", "U(q)/X(q)"] if given else ["U(1)", "U(2)", "X(1)*u", "Y*u", "u/Y"]
        elif OUTCOME in letter.args:
            texts = CONDITIONING["family" if given else "random"]
        elif letter.args:
            texts = CHOICES["of a vector"] if names == ["y"] else CONDITIONING[letter.name]
        else:
            texts = CHOICES[letter.op]
        own = make(letter.op, *map(term, names), *letter.args[len(given) :], name=letter.name)
        terms += [own if letter.args else letter, term(dice.choice(texts))]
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
            return [pick(*conditions) for _ in range(dice.choice([1, 2, 3]))]
        case "detach":
            return [make("or", *(pick(*conditions) for _ in range(dice.choice([2, 3]))))]
        case "told":
            return [pick(*TOLD), pick(*FIELDS)]
        case "irrelevant":
            members = [pick("X(1)", "U(1)"), pick("X(2)", "Y", "2*X(1)")]
            mean = make("Mean_given", pick("X(1)**2", "X(1)*Y", "norm(U(1))", "1/X(1)"), pick("X(2)", "Y**2", "X(1)"))
            return [make("independent", *members), mean, members[0]]
        case "instance":
            return [everywhere, pick(*CHOICES["int"], "1/c")]
        case "general":
            return [everywhere, term("s")]
        case "value" | "parts":
            inside = dice.choice(["1/a(q)", "log(c)", "X(q)/Y"])
            shapes = ["f(_)", "Ind(_ > 0)", "E[_*X]", "inner(x(_), u)", "inner(u/(_), v)", "inner(E[U*(_)], v)"]
            shapes += [f"{op}(_, (q, 1, n))" for op in ("Sum", "Product", "Maximum")]
            shapes += ["E[_ | Y]", "E[X | _]", "joint(_, Y)", "joint(_, (q, 1, 1/c))"]
            shapes += ["If(c > 0, _, 1/c)", "If(_ > 0, 1/a(1), log(c))"] if name == "value" else []
            return [term(dice.choice(shapes).replace("_", inside))]
        case "factorise":
            functions = ["z", "z**2", "1/z", "a(z)"]
            members = make("independent", pick("X(1)", "X(1)**2"), pick("X(2)", "Y", "X(1)"))
            return [members, term("z"), pick(*functions), term("z"), pick(*functions)]
    if dice.random() < 0.3:
        given = pick(*FIELDS)
        totals = [make("Mean_given", pick(*CONDITIONING["random"], "1"), given) for _ in range(2)]
        return [pick("1", "-1", *TOLD), totals[0], pick("-1", "0", *TOLD), totals[1]]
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
    return set(range(name in ROWS, count)) - OUT_OF_REACH.get(name, set())


@pytest.mark.parametrize("name", SURVEYED)
def test_a_rule_gives_only_true_facts(name):
    assert survey(name)[0] >= ENOUGH


@pytest.mark.parametrize("name", SURVEYED)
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
            lambda: f"If({event()}, {part()}, {part()}) + E[{part()} | Y]",
            lambda: f"{dice.choice(['Sum', 'Product', 'Sup', 'Minimum'])}({part('z')}, (z, A), a(z) > 0)",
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
        listed = {"A": [k for k in range(3) if model.truth(term(f"{k} in A"))]}
        goal = with_sets(Interpreted((), condition), listed).goal
        expansion = Expansion(Sequent(variables_of(condition), (), goal), Shape(sizes, 4, 2))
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
        if found == "undefined" and expansion.short_circuits:  # the kernel then draws no conclusion
            continue
        assert found in expected[model.truth(condition)], condition
        seen[found] += 1
    assert min(seen["holds"], seen["violated"], seen["undefined"]) > 3
