"""Sets, conditioning and laws: textbook steps, their misuses, and evidence that is one slip from good evidence."""

import json

import pytest
from theories.topics import MISUSES, NAMES, SOUND, sequent

from checker.display.latex import to_latex
from checker.kernel.judge import judge
from checker.kernel.verdict import Rejected
from checker.proof.problem import problem_of, sequent_of
from checker.report.html.mathml import formula
from checker.search.theories import decide_structured
from checker.search.theories.proving import find_proof
from checker.terms import Captured, ParseError, parse, substitute, variable
from checker.terms.prefix import to_prefix

SECONDS = 600  # the searches end by themselves


@pytest.mark.parametrize("name", SOUND)
def test_a_textbook_step_is_proved(name):
    step = sequent(SOUND[name])
    stored = json.loads(json.dumps({"problem": problem_of(step), "rules": find_proof(step, SECONDS)}))
    assert judge(sequent_of(stored["problem"]), {"rules": stored["rules"]}).verdict == "proved"


@pytest.mark.parametrize("name", MISUSES)
def test_a_classic_misuse_is_refuted(name):
    step = sequent(MISUSES[name])
    evidence = json.loads(json.dumps(decide_structured(step, SECONDS).evidence))
    assert judge(step, evidence).verdict == "refuted"


def test_every_form_is_printed():
    for step in map(sequent, SOUND.values()):
        for term in (*step.hypotheses, step.goal):
            assert not any(word in formula(to_latex(term)) for word in ("where", "Over", "_given", "_on", "<code"))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("a term is below the supremum", "c in A", "c in B"),
        ("a term is below the supremum", "finite(Sup(f(y), S))", "nonempty(A)"),
        ("a bound on each term", "nonempty(A)", "M > 0"),
        ("scaling", "c >= 0", "c >= -1"),
        ("parabola", "c > 0", "c > -1"),
        ("linear over a set", "finite(A)", "nonempty(A)"),
        ("subset", "subset(B, A)", "subset(A, B)"),
        ("all but one element", "c in A", "d in A"),
        ("taking out what is known", "known(X, G)", "known(G, X)"),
        ("nested tower", "known(F, G)", "known(G, F)"),
        ("independent of what is given", "independent(X, Z)", "independent(X, Y)"),
        ("independent of the past", "2 <= k <= n", "2 <= k"),
        ("exponential generating function", "t < c", "t <= c"),
        ("Gaussian sum", "independent(X, Y)", "same_law(X, Y)"),
        ("exchanging a pair", "independent(X, Y)", "independent(X, Z)"),
        ("replacing one point", "same_law(X(1), Y)", "same_law(X(1), Z)"),
    ],
)
def test_a_proof_does_not_carry_over_to_other_hypotheses(text, old, new):
    assert old in SOUND[text]
    proof = find_proof(sequent(SOUND[text]), SECONDS)
    with pytest.raises(Rejected):
        judge(sequent(SOUND[text].replace(old, new)), {"rules": proof})


@pytest.mark.parametrize(
    "number",
    ["Sup(f(y), S)", "Inf(y, (y, real))", "Maximum(y, (y, real), y < 1)", "card(A)", "Sum(0*y, S)", "ArgMin(y, S)"],
)
def test_nothing_over_a_set_is_taken_to_have_a_value(number):
    step = sequent(f"nonempty(A) |- {number} <= {number}")
    with pytest.raises(Rejected):
        judge(step, {"rules": {}})
    assert "is not shown to have a value; assume finite(...)" in decide_structured(step, SECONDS).reason


def test_a_supremum_over_an_empty_set_is_undefined():
    found = decide_structured(sequent("forall(f(y) <= 1, S) |- Sup(f(y), S) <= 1"), SECONDS).judgement
    assert (found.verdict, str(found.point[variable("A")])) == ("undefined", "{}")


def test_a_random_term_cannot_enter_a_conditional_expectation():
    with pytest.raises(Captured):
        substitute(parse("E[c*X | G]", NAMES), {variable("c"): NAMES["Y"]})


def in_model(text, witness=(), **model):
    terms = {
        key: [to_prefix(parse(each, NAMES)) for each in model[key]]
        for key in ("formulas", "conditions", "claim")
        if key in model
    }
    written = {"sizes": {}, "outcomes": 1, "dimension": 1, **model, **terms}
    return judge(sequent(text), {"model": written, "witness": dict(witness)}).verdict


MONOTONE = "forall(f(y) <= f(y + 1), (y, real))"


def test_a_formula_meets_a_hypothesis_about_all_values():
    proof = find_proof(sequent("forall(y <= y + 1, (y, real))"), SECONDS)
    assert in_model(f"{MONOTONE} |- f(2) <= f(1)", formulas=["f(z)", "z"], conditions=[], proof=proof) == "refuted"
    for text in ("-z", "1/z", "X", "If(c > 0, z, 1)"):
        with pytest.raises(Rejected):
            in_model(f"{MONOTONE} |- f(1) <= f(2) - 9", formulas=["f(z)", text], conditions=[], proof=proof)


@pytest.mark.parametrize(
    ("text", "model"),
    [
        (f"{MONOTONE} |- f(1) <= f(2)", {"formulas": ["f(z)", "-z"], "conditions": [], "proof": {}}),
        (f"{MONOTONE} |- f(1) <= f(2)", {"formulas": ["f(z)", "-z"], "conditions": []}),
        ("f(1/0) == 0 |- f(1) == 1", {"formulas": ["f(z)", "0"]}),  # an argument with no value
        ("E[X] >= 0 |- 2*n != 1", {"formulas": ["n", "1/2", "X", "0"]}),
        ("X >= 0 |- E[X] >= 0", {"conditions": ["0 < 1"], "claim": ["1 < 0"], "formulas": ["X", "1"], "proof": {}}),
        ("gaussian(X, 0, -1) |- 1 < 0", {}),
        ("gaussian(X, 0, 1); gaussian(X, 1, 1) |- 1 < 0", {}),
        ("gaussian(X**2, 0, 1) |- 1 < 0", {}),
        ("forall(gaussian(X(1), i, 1), (i, 1, 2)) |- 1 < 0", {}),
        ("gaussian(X, 0, 1); independent(X, X) |- 1 < 0", {}),
        ("gaussian(X, 0, 1); independent(X, (i, 1, 2)) |- 1 < 0", {}),
        ("gaussian(X, 0, 1) |- E[X**2] > 0", {"witness": {"X(ω1)": "0"}}),
        ("Sum(1, (y, real), y in A or y > 0) == 1 |- 1 < 0", {"sets": {"A": [1]}}),
        ("finite(Sup(y, (y, real), not y in A)) |- 1 < 0", {"sets": {"A": [1], "B": [2]}}),
        ("finite(Sum(1, (y, real), 1/y > 0 and y in A)) |- 1 < 0", {"sets": {"A": [1]}}),
        ("forall(y in A, (y, real)) |- 1 < 0", {"sets": {"A": [1]}}),
        ("A(2) > 0 |- 2 in A", {"sets": {"A": [1]}, "witness": {"A(2)": "1"}}),
        (
            "finite(A) |- card(A) <= 1 or exists(exists(y != z, (z, A)), S)",
            {"sets": {"A": [1, 2]}, "points": True, "witness": {"x'(1)": "0", "x'(2)": "0"}},
        ),
        ("finite(Sup(f(y) + y, (y, real))) |- 1 < 0", {"witness": {"f(1)": "0", "f(2)": "0"}}),
        ("finite(A) |- 1 < 0", {"sets": {"A": ["1"]}}),
        ("finite(A) |- 1 < 0", {"sets": ["A"]}),
        ("gaussian(X, log(c), 1) |- c > 0", {"witness": {"c": "0"}}),
        ("gaussian(X, E[X] + c, 1) |- c == 0", {"witness": {"c": "1"}}),
    ],
)
def test_what_is_no_model_is_rejected(text, model):
    with pytest.raises(Rejected):
        in_model(text, **model)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Sup(f(y), (y, Q))", "expected a set here"),
        ("Sup(f(y))", r"write Sup\(\.\.\., \(i, low, high\)\)"),
        ("Sum(a(i), (i, 1, n, 2))", "a range is"),
        ("Sup(u, (y, A))", "does not take a vector"),
        ("not finite(A)", "does not take"),
        ("X > 0 or gaussian(Y, 0, 1)", "a random condition cannot select"),
        ("gaussian(X, Y, 1)", "cannot be random"),
        ("E[X | Y > 0, Z]", "not on both"),
        ("independent(X(y), (y, A))", "needs a range"),
        ("Sum(f(y), (y, B(y)))", "depends on an outer y"),
    ],
)
def test_ill_formed_claims_are_refused(text, message):
    with pytest.raises(ParseError, match=message):
        parse(text, NAMES)
