"""Evidence that is one slip away from good evidence. Each slip would give a wrong verdict."""

import re

import pytest
from theories.textbook import NAMES, SOUND, sequent

from checker.kernel.judge import judge
from checker.kernel.theories.forms import normal, stand_in, statements
from checker.kernel.theories.rules import RULES, require_proof
from checker.kernel.theories.table import LETTERS, ROWS, row
from checker.kernel.verdict import Rejected
from checker.search.theories.proving import find_proof
from checker.terms import (
    OUTCOME,
    Captured,
    ParseError,
    Sequent,
    instantiate,
    make,
    parse,
    substitute,
    subterms,
    variable,
)
from checker.terms.prefix import from_prefix, to_prefix


def term(text):
    return parse(text.replace(", R)", ", (i, 1, n))"), NAMES)


def fact(rule, *terms, premises=({}, {})):
    written = [to_prefix(term(each) if isinstance(each, str) else each) for each in terms]
    return {"rule": rule, "terms": written, "premises": list(premises)}


def by(text, *facts):
    return judge(sequent(text), {"rules": {"facts": list(facts)}}).verdict


OF_ONE_POINT = "(congruence|single|one_index)$|one_element"


@pytest.mark.parametrize("name", ROWS)
def test_a_row_needs_each_of_its_premises(name):
    f = [part for part in subterms(*row(name)[0]) if part.name == "f" and re.search(OF_ONE_POINT, name)][:1]
    terms = [*f, *(1 / each for each in f)]  # so that it may lack a value
    premises, conclusion = RULES[name](terms)
    known = [each for premise in premises for each in statements(premise.goal)]
    evidence = {"facts": [fact(name, *terms, premises=[{}] * len(premises))]}
    require_proof(known, conclusion, evidence)
    for missing in known:
        with pytest.raises(Rejected):
            require_proof([each for each in known if each is not missing], conclusion, evidence)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Markov", "X >= 0;", ""),
        ("Markov", "X >= 0", "E[X] >= 0"),
        ("termwise", "n >= 0;", ""),
        ("termwise", "M, R)", "M, (i, 2, n))"),
        ("Hölder", "1/p + 1/q == 1", "1/p + 1/q <= 2"),
        ("Minkowski", "p >= 1", "p > 0"),
        ("Jensen for log", "X > 0", "X >= 0"),
        ("independent product", "independent(X, Y)", "independent(X, Z)"),
        ("generating function", "independent(X(i), R)", "independent(X(i), (i, 2, n))"),
        ("maximum", "n >= 1", "n >= 0"),
        ("Young", "c > 0", "c != 0"),
    ],
)
def test_a_proof_does_not_carry_over_to_weaker_hypotheses(name, old, new):
    proof = find_proof(sequent(SOUND[name]), 600)
    assert judge(sequent(SOUND[name]), {"rules": proof}).verdict == "proved"
    with pytest.raises(Rejected):
        judge(sequent(SOUND[name].replace(old, new)), {"rules": proof})


def test_a_coefficient_cannot_be_random():
    text = "{0}*Y + (-1)*Z <= 0 |- {0}*E[Y] + (-1)*E[Z] <= 0"
    assert by(text.format("c"), fact("linear <=", "c", "E[Y]", "-1", "E[Z]")) == "proved"
    with pytest.raises(Rejected, match="coefficient is random"):
        by(text.format("X"), fact("linear <=", "X", "E[Y]", "-1", "E[Z]"))


def test_a_coefficient_is_not_taken_for_the_index():
    text = "forall({0}*a(k) <= 0, (k, 1, n)) |- {0}*Sum(a(k), (k, 1, n)) <= 0"
    assert by(text.format("m"), fact("linear <=", "m", "Sum(a(k), (k, 1, n))")) == "proved"
    with pytest.raises(Rejected):
        by(text.format("k"), fact("linear <=", "k", "Sum(a(k), (k, 1, n))"))


def test_an_empty_sum_is_not_negative():
    text = "{}; forall(1*a(i) < 0, R) |- 1*Sum(a(i), R) < 0"
    assert by(text.format("ceiling(1) <= n"), fact("linear <", "1", "Sum(a(i), R)")) == "proved"
    with pytest.raises(Rejected):
        by(text.format("ceiling(0) <= n"), fact("linear <", "1", "Sum(a(i), R)"))


def test_an_empty_range_says_nothing_of_a_coefficient():
    with pytest.raises(Rejected):
        by("forall(1/c*a(i) <= 0, R) |- 1/c*Sum(a(i), R) <= 0", fact("linear <=", "1/c", "Sum(a(i), R)"))


def test_sums_over_different_ranges_are_not_compared():
    with pytest.raises(Rejected, match="ranges differ"):
        by("Sum(a(i), R) <= 0", fact("linear <=", "1", "Sum(a(i), R)", "-1", "Sum(a(i), (i, 1, m))"))


def test_one_outcome_or_index_does_not_speak_for_all():
    everywhere = fact("general", "surely(X > 0)", OUTCOME)
    require_proof([normal(term("E[Y] > 0")), *statements(term("surely(X > 0)"))], term("surely(X > 0)"), {})
    with pytest.raises(Rejected):
        require_proof([normal(term("X > 0"))], term("surely(X > 0)"), {"facts": [everywhere]})
    with pytest.raises(Rejected):
        by("a(k) > 0 |- forall(a(i) > 0, R)", fact("general", "forall(a(i) > 0, R)", "k"))
    with pytest.raises(Rejected, match="arbitrary"):
        by("forall(a(i) == a(k), R)", fact("general", "forall(a(i) == a(k), R)", "k"))


def test_an_instance_is_an_integer_of_the_range():
    text = "forall(a(i) > 0, (i, 1, 3)) |- a({}) > 0"
    assert by(text.format(2), fact("instance", "forall(a(i) > 0, (i, 1, 3))", "2", premises=[{}])) == "proved"
    for value in ("4", "3/2"):
        with pytest.raises(Rejected):
            by(text.format(value), fact("instance", "forall(a(i) > 0, (i, 1, 3))", value, premises=[{}]))


def test_what_holds_of_each_constant_need_not_hold_of_a_random_variable():
    each = "forall(E[z*Y] == z*E[Y], (z, real))"
    with pytest.raises(Rejected, match="not random"):
        by(f"{each} |- E[X*Y] == X*E[Y]", fact("instance", each, "X", premises=[{}]))
    with pytest.raises(Rejected, match="not random"):
        by("E[X] == 0", fact("inner_of_mean", LETTERS["v"], "U"))
    with pytest.raises(Rejected, match="not be random"):
        by("independent(X, Y) |- E[X] == 0", fact("factorise", "independent(X, Y)", "z", "z*Y", "z", "z"))
    for replace in (substitute, instantiate):
        with pytest.raises(Captured):
            replace(term("E[z*Y]"), {term("z"): term("X")})


@pytest.mark.parametrize(
    "number", ["Sum(1/a(i), R)", "E[log(X)]", "f(1/c)", "Ind(1/c > 0)", "Maximum(a(i), R)", "inner(x(1/c), u)"]
)
def test_a_part_of_the_goal_needs_a_value(number):
    with pytest.raises(Rejected, match="have a value"):
        by(f"c == 0 or {number} >= 0 |- {number} == {number}")
    assert by(f"{number} >= 0 |- {number} == {number}") == "proved"


def test_a_variable_cannot_pose_as_an_atom():
    goal = make("forall", make("<", term("0"), term("z")), term("z"))
    impostor = variable(stand_in(term("a(1)")))
    with pytest.raises(Rejected, match="taken for"):
        judge(Sequent((), (term("a(1) > 0"),), goal), {"rules": {"facts": [fact("general", goal, impostor)]}})


def in_model(text, values, outcomes=1, **sizes):
    evidence = {"model": {"sizes": sizes, "outcomes": outcomes, "dimension": 1}, "witness": values}
    return judge(sequent(text), evidence).verdict


COIN = {"P(ω1)": "1/2", "P(ω2)": "1/2", "X(ω1)": "0", "X(ω2)": "1", "Y(ω1)": "0", "Y(ω2)": "1"}


@pytest.mark.parametrize(
    ("hypothesis", "change"),
    [
        ("independent(X, Y)", {}),
        ("X > 0", {}),
        ("forall(X >= i, (i, 0, 1))", {}),
        ("0 < 1", {"P(ω1)": "2", "P(ω2)": "-1"}),
        ("0 < 1", {"P(ω1)": "1/3"}),
        ("f(X) == 1 and f(0) == 2", {"f(X(ω1))": "1", "f(X(ω2))": "1", "f(0)": "2"}),
        ("f(1/X) == 1", {"f(1/X(ω1))": "1", "f(1/X(ω2))": "1"}),
        ("forall(a(j + 1) > a(j), (j, int))", {"a(1)": "0", "a(2)": "1"}),
        ("forall(a(j) > 0, (j, int)) and a(5) < 0", {"a(1)": "1", "a(5)": "-1"}),
    ],
)
def test_a_model_meets_every_hypothesis(hypothesis, change):
    assert in_model("E[X*Y] == E[X]*E[Y]", COIN, 2) == "refuted"
    with pytest.raises(Rejected):
        in_model(f"{hypothesis} |- E[X*Y] == E[X]*E[Y]", COIN | change, 2)


def test_independence_in_pairs_is_not_mutual():
    values = {f"P(ω{k})": "1/4" for k in (1, 2, 3, 4)}
    for name, column in (("X", "0011"), ("Y", "0101"), ("Z", "0110")):
        values |= {f"{name}(ω{k})": value for k, value in enumerate(column, 1)}
    goal = "|- E[X*Y*Z] == E[X]*E[Y]*E[Z]"
    assert in_model(f"independent(X, Y); independent(Y, Z); independent(X, Z) {goal}", values, 4) == "refuted"
    with pytest.raises(Rejected):
        in_model(f"independent(X, Y, Z) {goal}", values, 4)


def test_a_guarded_event_is_not_called_undefined():
    with pytest.raises(Rejected):
        in_model("P[X > 0 and log(X) < 1] <= 1", COIN, 2)


@pytest.mark.parametrize(
    "evidence",
    [
        {"proof": []},
        {"rules": None},
        {"rules": {"facts": "x"}},
        {"rules": {"facts": [{"rule": "magic", "terms": [], "premises": []}]}},
        *({"rules": {"facts": [{"rule": rule, "terms": ["1", "2"], "premises": []}]}} for rule in RULES),
        {"rules": {"facts": [{"rule": "have", "terms": ["(< 1"], "premises": [{}]}]}},
        {"model": {"sizes": {"n": 10**9}, "outcomes": 1, "dimension": 1}, "witness": {}},
        {"model": {"sizes": {}, "outcomes": 0, "dimension": 1}, "witness": {}},
        {"model": [], "witness": {}},
        {"model": {"sizes": {"n": 1}, "outcomes": 1, "dimension": 1}, "witness": {"a(1)": "Sum(1, (i, 1, 2))"}},
        {"rules": {"facts": [fact("have", f"{'Lp(' * 50}X{', 2)' * 50} < 0", premises=[{}])]}},
    ],
)
def test_malformed_evidence_is_rejected(evidence):
    with pytest.raises(Rejected):
        judge(sequent("Sum(a(i), R) <= 0"), evidence)


@pytest.mark.parametrize(
    "text", ["(Sum 1)", "(+ 1)", "real", "(real:x 1)", "num", "(inner 1 2)", "1 2", "1/0", "(not 1)"]
)
def test_malformed_prefix_text_is_refused(text):
    with pytest.raises(ValueError, match=r"\w"):
        from_prefix(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u*v <= 1", "write inner"),
        ("E(c + 1) <= 1", "nothing here is declared random"),
        ("Sum(a(i)) <= 1", "write Sum"),
        ("Sum(a(i), (i, 1)) <= 1", "expected a set here"),
        ("P[X] <= 1", "P does not take a number"),
        ("Lp(X, Y) <= 1", "cannot be random"),
        ("not independent(X, Y)", "does not take"),
        ("forall(a(j) > 0, (j, int)) or c > 0", "does not take"),
    ],
)
def test_ill_formed_claims_are_refused(text, message):
    with pytest.raises(ParseError, match=message):
        term(text)
