import pytest

from checker.kernel.constants import along_family, family_parameter, with_values
from checker.kernel.judge import judge
from checker.kernel.verdict import Rejected
from checker.proof.source import InputError
from checker.search.existential import decide_constants
from checker.terms import Existential, parse


def lemma(parameters, *lines):
    return f"@lemma('test')\ndef test({parameters}):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("3*n**2 + 5*n == O(n**2)", []),
        ("n**2 == O(n)", ["refuted"]),
        ("n**2 - 3*n == Omega(n**2), large=n", []),
        ("n**2 - 3*n == Omega(n**2)", ["refuted"]),
        ("2*n + 1 == Theta(n)", []),
        ("n == Theta(n**2)", ["refuted"]),
        ("n == o(n**2), large=n", []),
        ("n == o(n), large=n", ["refuted"]),
        ("n**2 == omega(n), large=n", []),
        ("a*n == O(n)", ["refuted"]),
        ("a*n == O(n), fixed=a", []),
        ("a**2 == O(a), small=a", []),
        ("a == O(a**2), small=a", ["refuted"]),
        ("n + 1 <= O(n) <= O(n**2)", []),
        ("O(1) <= n", ["refuted"]),
        ("O(n) <= O(n**2)", []),
        ("n <= o(n**2) <= o(n**2) + 1, large=n", []),
        ("n**2 >= 100*n, large=n", []),
    ],
)
def test_orders_of_growth(faults, claim, expected):
    found = faults(lemma("n: Int, a: Pos", "assume(n >= 1)", f"calc({claim})"))
    assert [verdict for verdict, _ in found] == expected


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["have(not (n == O(n)))"], "one relation or chain"),
        (["have(not (n <= o(n)), large=n)"], "one relation or chain"),
        (["have(n == O(n**2) and 1 == O(n))"], "one relation or chain"),
        (["have(Le(O(n), n))"], "one relation or chain"),
        (["have(1 <= Ind(not (n <= O(n))))"], "inside a condition"),
        (["tail = lambda t: P(X > t)", "have(tail(O(n)) <= 1/2)"], "inside a condition"),
        (["calc(1/n <= o(1) <= 1, large=n)"], "end the chain there"),
        (["c = constant()", "calc(O(n) <= c*n)"], "c cannot be chosen here"),
        (["c = constant()", "calc(O(n) <= O(n) <= c*n)"], "c cannot be chosen here"),
        (["c = constant()", "assume(n >= c)", "calc(O(1) <= n)"], "c cannot be chosen here"),
    ],
)
def test_an_order_with_two_readings_is_refused(read, lines, said):
    with pytest.raises(InputError, match=said):
        read(lemma("n: Int, X: Random", "assume(n >= 1)", *lines))


@pytest.mark.parametrize(
    "lines",
    [
        ["have(all(k**2 <= x for k in ints(0, sqrt(x))))"],
        ["have(all(k <= x**2 for k in reals(0) if k <= sqrt(x)**4))"],
        ["with cases(all(k >= 0 for k in ints(0, sqrt(x)))):", "    if x**2 >= 0: pass"],
        ["with induction(n, all(k + n >= 0 for k in ints(0, sqrt(x))), start=0): pass"],
    ],
)
def test_a_claim_s_range_must_have_a_value(faults, lines):
    assert faults(lemma("x: Real, n: Nat", *lines)) == [("undefined", "the range of the claim has a value")]
    assert faults(lemma("x: NonNeg, n: Nat", *lines)) == []


def test_a_constant_may_have_to_be_small(faults):
    assert faults(lemma("x: NonNeg", "c = constant()", "calc(x/7 >= c*x)")) == []


def test_a_constant_is_chosen_once(faults):
    text = lemma("x: Pos", "c = constant()", "have(2*x <= c*x)", "have(c*x <= x)")
    assert [verdict for verdict, _ in faults(text)] == ["unsupported"]


def test_a_claim_for_large_n_says_nothing_of_small_n(faults):
    text = lemma("n: Int", "h = have(n >= 5, large=n)", "calc(n >= 5 | by(h))")
    assert [verdict for verdict, _ in faults(text)] == ["refuted"]


def test_a_caller_can_name_a_lemma_s_constant(faults):
    text = lemma("x: Pos", "c = constant()", "calc(2*x <= c*x)")
    text += "@lemma('b')\ndef b(y: Pos):\n    calc(2*y**2 <= test.c*y**2 | by(test(y**2)))\n"
    assert faults(text) == []


@pytest.fixture
def question(read):
    text = lemma("x: Pos, a: Pos", "c = constant(a)", "calc(a*x <= c*x)")
    sequent = read(text).lemmas[0].steps[0].sequent
    assert isinstance(sequent, Existential)
    return sequent


@pytest.mark.parametrize("value", ["x", "a*x", "0", "-1", "a - 1", "1/(a - 1)**2", "log(a)", "a > 0"])
def test_a_value_is_positive_and_depends_only_on_what_it_may(question, value):
    with pytest.raises(ValueError, match=r"positive|depend"):
        with_values(question, {question.unknowns[0]: parse(value)})


def test_a_family_keeps_the_given_variables_still(question):
    size, (x, a) = family_parameter(question), (each for each in question.variables if each not in question.unknowns)
    with pytest.raises(ValueError, match="a depends"):
        along_family(question, {x: parse("1"), a: 2 * size})


def test_stored_evidence_replays_and_altered_evidence_does_not(question):
    evidence = decide_constants(question, 20).evidence
    assert judge(question, evidence).verdict == "proved"
    name = question.unknowns[0].name
    for altered in ({name: "a/2"}, {name: "a +"}, {name: 1}, {}, [], {"nobody": "1"}):
        with pytest.raises(Rejected):
            judge(question, {**evidence, "constants": altered})
    with pytest.raises(Rejected):
        judge(question, {"family": {"x": "1", "a": "1"}, "evidence": evidence["evidence"]})
