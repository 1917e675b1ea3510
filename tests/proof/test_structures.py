"""Sums, random variables and vectors in the Python language: what is proved, and the near misses that are not."""

import pytest

import checker
from checker.proof.source import InputError
from checker.terms import is_structured


def lemma(parameters, *lines, name="test"):
    return f"\n@lemma('{name}')\ndef {name}({parameters}):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("parameters", "written", "meant"),
    [
        ("a: Fn, n: Int", "Sum(a[i], (i, 1, n)) >= 0", "Sum(a(i), (i, 1, n)) >= 0"),
        ("a: Fn, n: Int", "sum(a(i) for i in ints(1, n)) >= 0", "Sum(a(i), (i, 1, n)) >= 0"),
        ("n: Int", "Sum(j, (j, 1, i), (i, 1, n)) >= 0", "Sum(Sum(j, (j, 1, i)), (i, 1, n)) >= 0"),
        ("n: Int", "sum(j for i in ints(1, n) for j in ints(1, i)) >= 0", "Sum(Sum(j, (j, 1, i)), (i, 1, n)) >= 0"),
        (
            "n: Int",
            "Product(k, (k, 1, n)) >= max(k for k in ints(0, 1))",
            "Product(k, (k, 1, n)) >= Maximum(k, (k, 0, 1))",
        ),
        ("X: Random", "E(X) + E[X] + E >= P(X > 0) + P[X < 0]", "E[X] + E[X] + E >= P[X > 0] + P[X < 0]"),
        ("X: Fn[Random]", "P(any(X(i) > 0 for i in ints(1, 2))) <= 1", "P[exists(X(i) > 0, (i, 1, 2))] <= 1"),
        ("u: Vector, v: Vector", "inner(u, -v/2) <= norm(2*u - v)", "inner(u, -v/2) <= norm(2*u - v)"),
    ],
)
def test_each_form_is_read_as_written(read, parameters, written, meant):
    (step,) = read(lemma(parameters, f"have({written})")).lemmas[0].steps
    assert repr(step.sequent.goal) == meant


def test_a_step_of_arithmetic_stays_scalar_beside_facts_of_probability(read):
    text = "X = opaque('X', Random)" + lemma("δ: NonNeg", "assume(P(X(1) > 0) <= δ)", "calc(δ <= 2*δ)")
    assert not is_structured(read(text).lemmas[0].steps[0].sequent)


LINEAR = lemma("c: Real, X: Random", "calc(E[c*X] == c*E[X])", name="linear")
SURELY = lemma("c: Real, X: Random", "assume(X <= c)", "calc(P(X > 0) <= 1)", "calc(X <= c)", name="surely")
SQUARE = lemma("x: Real", "assume(x >= 1)", "calc(x <= x**2)", name="square")
AT = lemma("f: Fn, X: Random", "calc(E[f(0)*X] == f(0)*E[X])", name="at")
COMPOSED = lemma("f: Fn, X: Random", "calc(f(X) == f(X))", name="composed")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("linear(X, X)", "c is not random in linear"),
        ("surely(X, X)", "c is not random in surely"),
        ("at(lambda k: X, X)", "f is not random in at"),
        ("composed(lambda s: E[s*X], X)", "is not random, so"),
        ("h = have(all(E[c*X] == c*E[X] for c in reals()))\n    h(X)", "is not random, so"),
        ("have(all(P(X > c) == 1 for c in reals() if X > c))", "cannot select values"),
        ("with cases(P(X > 0) == 1 or P(X > 0) == 0):\n        if X > 0: pass\n        else: pass", "select a case"),
        ("with induction(n, n >= 0, start=X): pass", "cannot be random"),
        ("have(Lp(X, X) >= 0)", "cannot be random"),
        ("have(not independent(X, X))", "whole assumption"),
        ("have(E(n) > 0)", "write * for a product"),
        ("have(u*u >= 0)", "write inner(u, v)"),
        ("calc(u == 0 <= 1)", "does not take a vector"),
        ("have(u <= u)", "does not take a vector"),
        ("have(u + 1 == u)", "does not take a vector and a number"),
        ("have(norm(X) >= 0)", "expected a vector"),
        ("have(P(X) >= 0)", "expected a condition"),
        ("linear(u, X)", "expected a number"),
        ("have(n > 0 or all(1/i > 0 for i in ints(1)))", "may have no value"),
        ("have(not all(i > 0 for i in ints(1)))", "whole assumption"),
        ("have(P(all(X > i for i in ints(1))) >= 0)", "whole assumption"),
        ("have(all(i > 0 for i in ints(1)) or n > 0)", "whole assumption"),
        ("have(Sum(n) >= 0)", "write Sum(term, (i, 1, n))"),
        ("have(Product(u, (i, 1, n)) == u)", "does not take a vector"),
        ("have(Sum(O(i), (i, 1, n)) >= 0)", "name the constant"),
    ],
)
def test_a_misuse_is_refused(read, line, message):
    with pytest.raises(InputError) as caught:
        read(LINEAR + SURELY + AT + COMPOSED + lemma("X: Random, u: Vector, n: Int", line))
    assert message in caught.value.message


def verdicts(found):
    return [verdict for verdict, _ in found]


@pytest.mark.parametrize(("bound", "expected"), [("1", []), ("0", ["refuted"])])
def test_a_lemma_about_numbers_holds_outcome_by_outcome(faults, bound, expected):
    text = SQUARE + lemma("X: Random", f"assume(X >= {bound})", "square(X)", "calc(E[X] <= E[X**2])")
    assert verdicts(faults(text)) == expected


def test_a_random_argument_owes_its_range_and_its_value(faults):
    mean = lemma("X: Random[NonNeg]", "calc(E[X] >= 0)", name="mean")
    assert faults(mean + lemma("Y: Random", "mean(Y**2)")) == []
    assert verdicts(faults(mean + lemma("Y: Random", "mean(Y)"))) == ["refuted"]
    assert verdicts(faults(mean + lemma("Y: Random", "mean(1/Y**2)")))[0] == "undefined"


CONSTANT = lemma("c: Real, n: Nat", "calc(Sum(c, (i, 1, n)) == n*c)", name="constant_sum")


def test_an_index_does_not_capture_an_argument(faults):
    applied = "calc(Sum({}, (j, 1, n)) == n*i | by(constant_sum(i, n)))"
    assert faults(CONSTANT + lemma("i: Int, n: Nat", applied.format("i"))) == []
    assert verdicts(faults(CONSTANT + lemma("i: Int, n: Nat", applied.format("j")))) == ["refuted"]


def test_an_index_of_a_definition_does_not_capture_one_of_its_caller(read):
    text = "def twice(x): return Sum(x, (i, 1, 2))" + lemma("", "have(Sum(twice(i), (i, 1, 3)) == 12)")
    assert repr(read(text).lemmas[0].steps[0].sequent.goal) == "Sum(Sum(i, (i_2, 1, 2)), (i, 1, 3)) == 12"


@pytest.mark.parametrize(("first", "expected"), [("1", []), ("2", ["refuted"])])
def test_a_quantified_fact_reaches_just_the_terms_in_its_range(faults, first, expected):
    text = lemma(
        "a: Fn, n: Nat", f"assume(all(a(k) <= 1 for k in ints({first}, n)))", "calc(Sum(a(i), (i, 1, n)) <= n)"
    )
    assert verdicts(faults(text)) == expected


def test_a_guard_with_no_value_does_not_narrow_a_step(faults):
    assumption = "assume(all(a(k) <= 1 for k in ints(1, 2) if 1/x > 0))"
    assert faults(lemma("a: Fn, x: Real", assumption, "have((x != 0 or Sum(a(i), (i, 1, 2)) == 7))"))


def test_an_argument_with_no_value_is_not_dropped(read):
    (step,) = read(lemma("f: Fn, g: Fn, x: Real", "calc(Sum(f(1/x) + g(x), (i, 1, 2)) == 0)")).lemmas[0].steps
    assert repr(step.sequent.goal) == "Sum(f(1/x) + g_x, (i, 1, 2)) == 0"


@pytest.mark.parametrize(("first", "expected"), [("1", []), ("0", ["undefined"])])
def test_a_formula_for_a_sequence_owes_values_within_the_sum(faults, first, expected):
    same = lemma("a: Fn, m: Int", "calc(Sum(a(i), (i, m, 2)) <= Sum(a(i), (i, m, 2)))", name="same")
    assert verdicts(faults(same + lemma("", f"same(lambda k: 1/k, {first})"))) == expected


def test_random_variables_of_different_objects_are_different(faults):
    text = "X = opaque('X', Random)" + lemma("A: Object, B: Object", "assume(E[X(A)] == 0)", "calc(E[X({})] == 0)")
    assert faults(text.format("A")) == []
    assert verdicts(faults(text.format("B"))) == ["unsupported"]


def test_a_fact_about_all_numbers_holds_at_a_random_one_only_where_its_guard_does(read, faults):
    text = lemma("f: Fn, X: Random", "h = assume(all(f(s) <= 1 for s in reals(0)))", "calc(P(f(X) > 1) <= {} | by(h))")
    assert faults(text.format("P(X < 0)")) == []
    (step,) = read(text.format("0")).lemmas[0].steps
    assert set(map(repr, step.sequent.hypotheses)) == {"X < 0 or f(X) <= 1", "forall(s < 0 or f(s) <= 1, (s, real))"}


def test_a_call_keeps_its_random_argument_where_a_counterexample_would_refute(read):
    """Or a model could give f(X) two values where X has one."""
    (step,) = read(lemma("f: Fn, X: Random", "assume(X == 0)", "calc(Var(f(X)) == 0)")).lemmas[0].steps
    assert (repr(step.sequent.goal), step.unstated) == ("Var(f(X)) == 0", ())


def test_a_lemma_applies_to_vectors(faults):
    schwarz = lemma("u: Vector, v: Vector", "calc(inner(u, v) <= norm(u)*norm(v))", name="schwarz")
    step = "calc(inner(x(t), x(t) - w) <= norm(x(t))*norm(x(t) {} w) | by(schwarz(x(t), x(t) - w)))"
    assert faults(schwarz + lemma("x: Fn[Vector], w: Vector, t: Int", step.format("-"))) == []
    assert verdicts(faults(schwarz + lemma("x: Fn[Vector], w: Vector, t: Int", step.format("+")))) == ["refuted"]


def test_a_power_of_two_is_an_integer_only_for_a_natural_exponent(faults):
    whole = lemma("n: Int", "calc(n == floor(n))", name="whole")
    assert faults(whole + lemma("k: Nat", "whole(2**k)")) == []
    assert verdicts(faults(whole + lemma("k: Int", "whole(2**k)"))) == ["refuted"]


def test_a_constant_is_found_for_a_sum(faults):
    assert faults(lemma("n: Int", "assume(n >= 1)", "calc(Sum(1/sqrt(i), (i, 1, n)) <= O(sqrt(n)))")) == []


def test_that_expectations_exist_is_listed_for_a_lemma_that_only_applies_another(tmp_path):
    path = tmp_path / "main.py"
    path.write_text("from sympy import E\nfrom checker import *\n" + LINEAR + lemma("Y: Random", "linear(2, Y)"))
    report = checker.verify(path, proofs=tmp_path / "proofs", repair=False, jobs=1, timeout=60)
    assert [each["taken_for_granted"] for each in report.lemmas] == [["the expectations exist and are finite"]] * 2


@pytest.mark.parametrize(("bound", "failing"), [("2*M", 0), ("M", 1)])
def test_a_fact_about_every_moment_is_taken_at_the_exponent_of_a_step(faults, bound, failing):
    given = "assume(all(Lp(X, p) <= M*sqrt(p) for p in reals(1)))"
    assert len(faults(lemma("X: Random, M: Pos", given, f"calc(Lp(X, 4) <= {bound})"))) == failing


@pytest.mark.parametrize(
    ("parameters", "written", "meant"),
    [
        (
            "f: Fn, A: Set",
            "sup(f(x) for x in A) >= inf(f(x) for x in A if x > 0)",
            "Sup(f(x), (x, A)) >= Inf(f(x), (x, real), x in A and x > 0)",
        ),
        ("A: Set", "sum(x for x in A if x > 0) <= card(A)", "Sum(If(x > 0, x, 0), (x, A)) <= card(A)"),
        (
            "c: Real",
            "min(c*s for s in reals(0, 1)) <= argmax(k for k in ints(1, 2))",
            "Minimum(c*s, (s, real), s >= 0 and s <= 1) <= ArgMax(k, (k, int), 1 <= k and k <= 2)",
        ),
        ("A: Set[Vector], v: Vector", "sup(inner(u, v) for u in A) >= 0", "Sup(inner(u, v), (u, vector), u in A) >= 0"),
        ("X: Random, Y: Random, Z: Random", "E[X + Y | Z] == E(X, given=(Y, Z))", "E[X + Y | Z] == E[X | Y, Z]"),
        ("X: Random, Y: Random", "P(X > 0, given=Y > 0) <= Var(X, given=Y)", "P[X > 0 | Y > 0] <= Var(X | Y)"),
        ("X: Random, c: Real", "gaussian(X, 0, c if c > 0 else 1)", "gaussian(X, 0, If(c > 0, c, 1))"),
    ],
)
def test_sets_and_conditioning_are_read_as_written(read, parameters, written, meant):
    (step,) = read(lemma(parameters, f"have({written})")).lemmas[0].steps
    assert repr(step.sequent.goal) == meant


SHRINKING = lemma(
    "f: Fn, A: Set, B: Set",
    "assume(nonempty(B), all(x in A for x in B), all(f(x) >= 0 for x in A))",
    "calc(inf(f(x) for x in A) <= inf(f(x) for x in B))",
    name="shrinking",
)
UNBIASED = lemma(
    "X: Random, Y: Random, G: Random",
    "assume(known(X, G), E[Y | G] == 0)",
    "calc(E[X*Y] == E[X*E[Y | G]] == 0)",
    name="unbiased",
)


@pytest.mark.parametrize(
    ("parameters", "lines", "failing"),
    [
        ("", ["shrinking(lambda x: x**2, lambda x: Ind(x > 0), lambda x: Ind(x > 1))"], 0),
        ("", ["shrinking(lambda x: x**2, lambda x: Ind(x > 1), lambda x: Ind(x > 0))"], 1),
        ("Y: Random, Z: Random", ["assume(E[Y | Z] == 0)", "unbiased(exp(Z), Y, Z)"], 0),
        ("Y: Random, Z: Random", ["assume(E[Y | Z] == 0)", "unbiased(exp(Y), Y, Z)"], 1),
        ("X: Fn[Random], n: Int", ["assume(n >= 1, iid(X(i) for i in ints(1, n)))", "calc(E[X(n)] == E[X(1)])"], 0),
        (
            "p: Fn, n: Int",
            ["assume(all(0 <= p(i) <= 1 for i in ints(1, n)))", "calc(Entropy(p(i) for i in ints(1, n)) >= 0)"],
            0,
        ),
    ],
)
def test_lemmas_about_sets_and_conditioning_are_applied(faults, parameters, lines, failing):
    assert len(faults(SHRINKING + UNBIASED + lemma(parameters, *lines))) == failing
