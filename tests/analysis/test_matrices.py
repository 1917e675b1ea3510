"""Steps about matrices from start to verdict, and the kernel's rows and rules against NumPy."""

import json
import operator
import random

import numpy as np
import pytest
from analysis.examples import MATRIX_NAMES, as_meant, sections, sequent_of, with_slips

import checker
from checker.advice.argument import outline_of_facts
from checker.display.latex import to_latex
from checker.kernel.judge import judge
from checker.kernel.matrices.rules import RULES
from checker.kernel.matrices.table import LETTERS, ROWS, row
from checker.kernel.verdict import Rejected
from checker.proof.problem import problem_of
from checker.proof.problem import sequent_of as read_back
from checker.readers.python import read_python
from checker.report.proof_words import describe
from checker.search.matrices.equations import law
from checker.search.matrices.proving import start
from checker.search.outcome import Decided
from checker.search.theories import decide_structured
from checker.search.theories.leaves import Leaves
from checker.terms import TRUE, IllSorted, Sequent, negated, parse, subterms, variable
from checker.terms.matrices import IDENTITY
from checker.terms.shapes import Mismatch, shaped, with_shapes

STEPS = sections("matrices.txt")
TRUE_STEPS = [line for name, lines in STEPS.items() if name not in ("no value", "traps") for line in lines]
SIZE = 3


def read(line):
    return sequent_of(line, MATRIX_NAMES)


def verdict(sequent, seconds=60):
    outcome = decide_structured(sequent, seconds)
    return outcome.judgement.verdict if isinstance(outcome, Decided) else "unknown"


@pytest.mark.parametrize("line", as_meant(TRUE_STEPS))
def test_a_step_is_proved_stored_and_put_in_words(line):
    sequent = read(line)
    outcome = decide_structured(sequent, 60)
    assert isinstance(outcome, Decided), outcome
    assert judge(sequent, json.loads(json.dumps(outcome.evidence))).verdict == "proved"
    assert "the law '" not in " ".join(describe(outline_of_facts(sequent, outcome.evidence), sequent))
    assert problem_of(read_back(problem_of(sequent))) == problem_of(sequent)
    assert "%" not in to_latex(sequent.goal)


@pytest.mark.parametrize("line", with_slips(TRUE_STEPS))
def test_a_slip_is_refuted(line):
    assert verdict(read(line)) == "refuted"


@pytest.mark.parametrize("line", STEPS["no value"])
def test_a_singular_inverse_is_undefined(line):
    assert verdict(read(line)) == "undefined"


@pytest.mark.parametrize("line", STEPS["traps"])
def test_a_false_proof_is_not_found(line):
    assert verdict(read(line), 2) not in ("proved", "vacuous")  # the search for a model would take all it is given


class NoValue(Exception):
    pass


def symmetric_eigenvalues(matrix):
    if not np.allclose(matrix, matrix.T):
        raise NoValue
    return np.linalg.eigvalsh(matrix)


def power(matrix, exponent):
    if np.ndim(matrix) == 0:
        return matrix**exponent
    if exponent < 0 and abs(np.linalg.det(matrix)) < 1e-9:
        raise NoValue
    return np.linalg.matrix_power(matrix, int(exponent))


def root(matrix):
    if symmetric_eigenvalues(matrix)[0] < -1e-9:
        raise NoValue
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.sqrt(abs(values)) @ vectors.T


def at_most(left, right, margin=-1e-7):
    gap = right - left
    return np.allclose(gap, gap.T) and np.linalg.eigvalsh(gap)[0] > margin if np.ndim(gap) else gap > margin


FUNCTIONS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "neg": operator.neg},
    **{"**": power, "inverse": lambda a: power(a, -1), "sqrtm": root, "matmul": operator.matmul, "Abs": abs},
    **{
        "transpose": np.transpose,
        "trace": np.trace,
        "det": np.linalg.det,
        "rank": lambda a: np.linalg.matrix_rank(a, 1e-7),
        "Max": max,
    },
    **{"frobenius": np.linalg.norm, "opnorm": lambda a: np.linalg.norm(a, 2), "sqrt": np.sqrt, "exp": np.exp},
    **{
        "inner": lambda a, b: np.sum(a * b),
        "squares": lambda a: np.sum(a * a),
        "rows": len,
        "cols": lambda a: len(a.T),
    },
    **{"lambda_min": lambda a: symmetric_eigenvalues(a)[0], "lambda_max": lambda a: symmetric_eigenvalues(a)[-1]},
    **{"<=": at_most, "<": lambda a, b: at_most(a, b, 1e-7), ">=": lambda a, b: at_most(b, a)},
    **{"==": lambda a, b: np.allclose(a, b, atol=1e-6), "!=": lambda a, b: not np.allclose(a, b, atol=1e-6)},
    **dict.fromkeys(("and", "chain"), lambda *parts: all(parts)),
}


def value(term, point):
    """By NumPy, straight from the term as it is written or as it is shaped."""
    if term.op in ("matrix", "sized", "real", "int"):
        return point[(term.args[0] if term.args else term).name]
    if term.op == "Identity":
        return np.eye(int(value(term.args[0], point)) if term.args else len(point["A"]))
    return float(term.value) if term.op == "num" else FUNCTIONS[term.op](*(value(arg, point) for arg in term.args))


def holds(condition, point):
    try:
        return bool(value(condition, point))
    except NoValue:
        return False


def draw(chance):
    """Matrices of the kinds that the rows' premises ask for, and of none."""
    size = chance.choice([1, 2, SIZE])
    m, n, u, v = (chance.integers(-2, 3, (size, size)).astype(float) for _ in range(4))
    a, b = map(float, chance.integers(-2, 3, 2))
    kinds = [m, m + m.T, m @ m.T, m @ m.T + np.eye(size), np.eye(size), m @ np.linalg.pinv(m), np.outer(m[0], m[0])]
    first = kinds[chance.integers(len(kinds))]
    others = [
        n,
        n @ n.T,
        np.linalg.pinv(first),
        a * first,
        a * first + b * np.eye(size),
        first + u @ v,
        first + n @ n.T,
    ]
    return {"A": first, "B": others[chance.integers(len(others))], "U": u, "V": v, "a": a, "b": b}


QUANTIFIED = ("trace_of_sum", "trace_of_mean", "least_eigenvalue", "least_eigenvalue_strictly")  # steps test these


@pytest.mark.parametrize("name", [name for name in ROWS if name not in QUANTIFIED])
def test_a_row_holds_of_random_matrices_and_needs_each_premise(name):
    (conclusion, *premises), chance = row(name), np.random.default_rng(0)
    outcomes = set()
    for point in (draw(chance) for _ in range(600)):
        outcomes.add((tuple(holds(each, point) for each in premises), holds(conclusion, point)))
    every = (True,) * len(premises)
    assert (every, True) in outcomes
    assert (every, False) not in outcomes
    for lacking in range(len(premises)):
        assert any(not met[lacking] and not is_true for met, is_true in outcomes)


@pytest.mark.parametrize("name", [name for name in ROWS if row(name)[1:] and not name.startswith("trace_of_")])
def test_a_row_is_rejected_where_nothing_is_known(name):
    terms = with_shapes(read("|- trace(A + B + C + S) == c")).goal
    a, b, u, v = (part for part in subterms(terms) if part.op == "sized")
    size = a.args[1]
    state = start(Sequent((size,), (parse("1 <= n", {"n": size}),), TRUE), 600, Leaves())
    letters = {"A": a, "B": b, "U": u, "V": v, **{letter: variable(letter) for letter in "abc"}}
    assert law(state, "matrix_square", A=a)
    assert not law(state, name, **letters)


def expression(dice, depth):
    if not depth:
        return dice.choice(("A", "B", "(u@v.T)", "I", "A.T"))
    form = dice.choice(
        ("(%s + %s)", "(%s - %s)", "%s@%s", "%s@%s", "(%s).T", "(u.T@%s@v*%s)", "(%s/3)", "(trace(%s)*%s)")
    )
    return "(" + form % tuple(expression(dice, dice.randrange(depth)) for _ in range(form.count("%s"))) + ")"


def test_traces_and_gradients_of_random_products():
    dice, chance = random.Random(0), np.random.default_rng(0)
    for _ in range(60):
        text = f"trace({expression(dice, 4)} + A + B + u@v.T + S)"
        trace, gradient, direction = shaped([parse(it, MATRIX_NAMES) for it in (text, f"Gradient({text}, A)", "S")])
        point = {name: chance.normal(size=(SIZE, SIZE if name.isupper() else 1)) for name in "ABSuv"}
        point |= dict.fromkeys((x.name for x in trace.variables | gradient.variables if x.op == "int"), SIZE)
        assert holds(RULES["trace"]([trace])[1], point), text
        ends = [value(trace, {**point, "A": point["A"] + step * point["S"]}) for step in (-1e-6, 1e-6)]
        slope = RULES["gradient"]([gradient, direction])[1].args[1].args[1]
        assert value(slope, point) == pytest.approx((ends[1] - ends[0]) / 2e-6, rel=1e-4, abs=1e-4), text


def test_an_identity_of_unclear_size_is_not_guessed():
    with pytest.raises(checker.InputError, match="what size an identity has"):
        checker.check("trace(X.T@X + I) == trace(X@X.T) + trace(I)", matrices=["X"])


def test_the_size_of_an_identity_is_not_taken_to_be_positive():
    assert verdict(read("|- trace(Identity(n)) >= 1")) == "unknown"
    assert verdict(read("n > 0 |- trace(Identity(n)) >= 1")) == "proved"


def test_a_rule_takes_no_terms_whose_shapes_do_not_fit():
    a = with_shapes(read("rows(A) == n; cols(A) == k |- A == 0")).goal.args[0].args[0]
    for rule, terms in (("det_transposed", [LETTERS["A"], a]), ("trace_of_zero", [a, a]), ("entries", [IDENTITY])):
        with pytest.raises((Rejected, IllSorted)):
            RULES[rule](terms)


def test_declared_shapes_that_do_not_fit():
    sequent = read("rows(A) == n; cols(A) == k |- A@A == A@A")
    with pytest.raises(Mismatch, match="k would have to be n"):
        with_shapes(sequent)
    assert verdict(sequent) == "unknown"


@pytest.mark.parametrize("line", ["|- rows(A**-1) == rows(A)", "rows(A**-1) == 2 |- det(A) != 0"])
def test_a_size_does_not_hide_a_part_without_a_value(line):
    with pytest.raises(IllSorted, match="may have no value"):
        with_shapes(read(line))


def test_two_quantifiers_may_range_over_different_dimensions():
    both = "forall(norm(A@x) >= 0, (x, vector)); forall(norm(A.T@x) >= 0, (x, vector))"
    assert verdict(read(f"{both} |- rows(A) == cols(A)")) != "proved"


def test_the_order_of_matrices_is_not_total():
    assert negated(parse("A <= B", MATRIX_NAMES)).op == "not"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("A**1000 == A", "exponent of a matrix"),
        ("A + 1 == A", "does not take a matrix and a number"),
        ("norm(A) >= 0", "frobenius"),
        ("exp(A) == A", "does not take a matrix"),
        ("Gradient(trace(A), t) == A", "not declared a vector or a matrix"),
    ],
)
def test_bad_text_gets_a_message(claim, message):
    with pytest.raises(checker.InputError, match=message):
        checker.check(claim, matrices=["A"])


@pytest.mark.parametrize(
    ("claim", "repair"),
    [("trace((A - B)@(A + B)) == trace(A**2) + trace(B**2)", "-"), ("trace(A.T@B) == trace(B@A)", "A.T")],
)
def test_a_slip_is_repaired(claim, repair):
    assert repair in [each["new"] for each in checker.check(claim, matrices=["A", "B"], timeout=60).repairs]


DERIVATION = """
from checker import *

@lemma("square")
def square(n: Nat, A: Matrix("n", "n")):
    assume(A.T @ A == Identity(n))
    statement(A @ A.T == Identity(n))

@lemma("use")
def use(m: Nat, n: Nat, B: Matrix("%s", "n")):
    assume(B.T @ B == Identity(n))
    square(n, B)
"""


@pytest.mark.parametrize(("rows", "is_proved"), [("n", True), ("m", False)])
def test_a_lemma_is_applied_only_to_matrices_of_its_shape(tmp_path, rows, is_proved):
    (path := tmp_path / "d.py").write_text(DERIVATION % rows)
    first, second = read_python([path]).lemmas
    assert {verdict(step.sequent) for step in first.steps} == {"proved"}
    assert ({verdict(step.sequent) for step in second.steps} == {"proved"}) == is_proved
