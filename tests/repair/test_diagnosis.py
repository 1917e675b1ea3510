from dataclasses import replace

import pytest

from checker.readers.claims import read_claim
from checker.repair import diagnose, proving, slack
from checker.results import repair
from checker.run import jobs
from checker.terms import parse

AMPLE = 300  # seconds, so that only the counts of steps limit a search
WEIGHTS = "γ >= 0; M >= 0; 0 <= δ <= 1"


def case_of(claim, assume="", integers=(), *, read=read_claim, step=0):
    document = read(claim, [each.strip() for each in assume.split(";") if each], integers)
    steps = document.lemmas[0].steps
    found = [next(jobs.search(each.sequent, AMPLE)).judgement for each in steps]
    failing = [each.verdict != "proved" for each in found]
    witness = found[step].point if failing[step] else None
    return repair.case_of(steps[step], zip(steps, failing, strict=True), document.sources, witness)


def diagnosed(case):
    return [*diagnose(case, AMPLE)][-1]


def texts(case):
    """The claim after each repair, or the assumption."""
    claim = case.sources["<claim>"].text
    repairs = diagnosed(case).repairs
    return [claim[: it.span.start] + it.new + claim[it.span.end :] if it.span else it.new for it in repairs]


@pytest.mark.parametrize(
    ("wrong", "assume", "right"),
    [
        ("sqrt(1 + x) >= 1 + x/2 - x**2/8", "x >= -1", "sqrt(1 + x) >= 1 + x/2 - x**2/2"),
        ("a + b <= 1.4*sqrt(a**2 + b**2)", "", "a + b <= sqrt(2)*sqrt(a**2 + b**2)"),
        ("exp(3.49/96) <= 1.027", "", "exp(3.49/96) <= 1.038"),
        ("(x - y)**2 == x**2 + 2*x*y + y**2", "", "(x + y)**2 == x**2 + 2*x*y + y**2"),
        ("(x + y)**2 == x**2 + 2*x + y**2", "", "(x + y)**2 == x**2 + 2*x*y + y**2"),
        ("1 + x < exp(x)", "", "1 + x <= exp(x)"),
        ("exp(3.49/96) <= 1.027", "x > 0", "exp(3.49/96) <= 1.038"),  # only the assumptions have variables
        ("x*log(x*y) == x*log(x) + x", "x > 0; y > 0", "x*log(x*y) == x*log(x) + x*log(y)"),
        ("Abs(log(3) + 713/649) <= 1/10**5", "", "Abs(log(3) - 713/649) <= 1/10**5"),
        ("(x + 1)*(x + 17) == x**2 + 81*x + 17", "", "(x + 1)*(x + 17) == x**2 + 18*x + 17"),
        ("(x + 1)*(x + 1)**4 == (x + 1)**9", "", "(x + 1)**5*(x + 1)**4 == (x + 1)**9"),
        (
            "log(a*b/d) == log(a) + log(b) - log(c) - log(d)",
            "a>0;b>0;c>0;d>0",
            "log(a*b/(d*c)) == log(a) + log(b) - log(c) - log(d)",
        ),
        ("exp(t)*exp(t*r) == 1", "", "exp(-r*t)*exp(t*r) == 1"),
        (
            "sqrt(d)**(1/(8*(p - 1))) == d**(1/(p - 1))",
            "d > 0; p > 1",
            "sqrt(d)**(1/(8*(p - 1))) == d**(1/(16*(p - 1)))",
        ),
        ("(3*x - 5)*x == 3*x**2 + 7*x", "", "(3*x + 7)*x == 3*x**2 + 7*x"),
    ],
)
def test_the_slip_is_undone(wrong, assume, right):
    assert right in texts(case_of(wrong, assume))


@pytest.mark.parametrize(
    ("wrong", "assume", "right"),
    [
        ("sqrt(d*b**2 + c**2) <= b + c", "d >= 1; b >= 0; c >= 0", "sqrt(d*b**2 + c**2) <= b*sqrt(d) + c"),
        ("sqrt(n*b**2) == b", "n >= 1; b >= 0", "sqrt(n*b**2) == b*sqrt(n)"),
        ("n*(n + 1)*x/2 <= x", "n >= 1; x >= 0", "n*(n + 1)*x/2 <= x*n**2"),
        ("n*log(n) + n <= 3", "n >= 2", "n*log(n) + n <= 3*n*log(n)"),
        ("(b + 1)*log(2/d) <= 4*b", "0 < d <= 1/2; b >= 1", "(b + 1)*log(2/d) <= 4*b*log(1/d)"),
    ],
)
def test_the_growth_of_the_ratio_names_a_lost_factor(wrong, assume, right):
    assert next(each for each in texts(case_of(wrong, assume)) if len(each) > len(wrong)) == right


@pytest.mark.parametrize(
    ("claim", "assume", "missing", "rank"),
    [
        ("x**2 <= x", "x >= 0", "x <= 1", 1),
        ("e**2*L <= e*L", "e > 0; L > 0", "e <= 1", 1),
        ("g + sqrt(d)*M <= g + d**(1/4)*M", "d >= 0; M >= 0", "d <= 1", 3),
        ("a/n + b/sqrt(n) <= (a + b)/sqrt(n)", "n > 0; a > 0; b > 0", "n >= 1", 3),
    ],
)
def test_an_edit_that_makes_the_sides_equal_does_not_hide_a_missing_bound(claim, assume, missing, rank):
    assert missing in texts(case_of(claim, assume))[:rank]


def test_a_miscopied_sign_is_the_first_answer_for_a_long_step():
    parts = [f"Abs(x*y**{power} - z)*(x + {power})**2" for power in range(2, 8)]
    right = f"{' + '.join(parts)} <= {' + '.join(reversed(parts))} + z**2"
    wrong = right.replace("**4 - z", "**4 + z", 1)
    first = next(each for each in diagnose(case_of(wrong), AMPLE) if each.repairs).repairs
    assert [(each.kind, wrong[each.span.start - 8 : each.span.end]) for each in first] in (
        [("sign", "(x*y**4 +")],
        [("sign", "(x*y**4 -")],
    )


def test_a_sharp_value_is_said_to_be_so():
    best = diagnosed(case_of("(a + b)**2 <= 1*(a**2 + b**2)")).repairs[0]
    assert (best.kind, best.new, best.sharp) == ("constant", "2", True)
    assert best.advice == "change this 1 to 2, which is sharp"


def test_a_rounded_value_is_not_sharp():
    best = diagnosed(case_of("exp(3.49/96) <= 1.027")).repairs[0]
    assert (best.new, best.sharp) == ("1.038", False)


def test_nothing_is_shown_without_a_proof(monkeypatch):
    case = case_of("3*x*y <= x**2 + y**2")
    monkeypatch.setattr(proving.ProofSearch, "run", lambda *_: None)
    assert diagnosed(case).repairs == ()


def test_a_proof_that_the_kernel_rejects_is_a_fault(monkeypatch):
    case = case_of("3*x*y <= x**2 + y**2")
    monkeypatch.setattr(proving.ProofSearch, "run", lambda *_: [])
    with pytest.raises(jobs.Rejected):
        diagnosed(case)


def test_a_middle_line_must_fit_both_neighbours():
    chain = "(a + a) + b <= 3*a + b <= 2*a + b <= 2*(a + b)"
    assert texts(case_of(chain, "a >= 0; b >= 0", step=1))[0] == chain.replace("3*a", "2*a")
    chain = "(a + a + a) + b <= 3*a + b <= 2*a + b <= 3*(a + b)"
    assert texts(case_of(chain, "a >= 0; b >= 0", step=1))[0] == chain.replace("2*a", "3*a")


def test_what_changed_since_the_last_proof_comes_first():
    case = case_of("3*x*y <= x**2 + y**2", "x >= 0; y >= 0")
    case = replace(case, before=replace(case.step.sequent, goal=parse("3*x*y <= x**2 + 9*y**2")))
    assert texts(case)[0] == "3*x*y <= x**2 + 9*y**2"
    assert "before an edit it was proved, with 9*y**2 for y**2" in diagnosed(case).notes


def test_a_deleted_assumption_is_offered_back():
    case = case_of("x**2 <= x", "x >= 0")
    case = replace(case, before=replace(case.step.sequent, hypotheses=(parse("0 <= x <= 1/3"), parse("x >= 0"))))
    assert texts(case)[0] == "x <= 1/3"


@pytest.mark.parametrize(("claim", "assume"), [("x <= y", ""), ("2*x <= x", "x >= 0"), ("x + 1 <= x", "")])
def test_an_assumption_neither_restates_the_claim_nor_empties_the_domain(claim, assume):
    assert all(each.kind != "assumption" for each in diagnosed(case_of(claim, assume)).repairs)


def test_the_last_line_of_the_b_prime_chain_needs_q_at_least_2():
    claim = "γ + δ**(1/4)*M + δ**(1/(4*(q-1)))*M <= γ + 2*δ**(1/(4*(q-1)))*M"
    assert "q >= 2" in texts(case_of(claim, f"{WEIGHTS}; q > 1"))


def test_raising_a_failure_probability_needs_an_order():
    assert "γ <= M" in texts(case_of("(1 - d)*γ + d*M <= (1 - δ)*γ + δ*M", f"{WEIGHTS}; 0 <= d <= δ"))


def test_theorem_3_7_drops_a_2_in_quoting_lemma_3_2():
    claim = "2*(1 - sqrt(δ))*γ + 2*sqrt(δ)*M <= 2*(1 - sqrt(δ))*γ + M*sqrt(δ)"
    assert texts(case_of(claim, WEIGHTS))[0] == claim.replace("+ M", "+ 2*M")


def test_lemma_3_2_lacks_a_division_by_n():
    case = case_of("Abs(Abs(gap) - Abs(G)) <= 2*x", "x >= 0; n >= 1; Abs(Abs(n*gap) - Abs(G)) <= 2*n*x", ["n"])
    assert texts(case)[0] == "Abs(Abs(gap) - Abs(G)/n) <= 2*x"


def test_theorem_3_5_needs_another_exponent():
    claim = "(1 - sqrt(δ))*γ + sqrt(δ)*M + 3*sqrt(δ)**(1/(8*(p-1)))*M <= γ + 3*δ**(1/(8*(p-1)))*M"
    diagnosis = diagnosed(case_of(claim, f"{WEIGHTS}; p >= 2"))
    assert (diagnosis.repairs[0].kind, diagnosis.repairs[0].new) == ("exponent", "4*δ**(1/(16*(p-1)))")
    assert diagnosis.notes[0].startswith("no constant factor can fix this: left/right grows like δ^(−1/16) as δ → 0")


def test_then_the_16_of_theorem_3_7_becomes_32():
    quoted = "z <= 12*(2*(1 - sqrt(δ))*γ + M*sqrt(δ) + 4*sqrt(δ)**(1/(16*(p-1)))*M)"
    claim = "z <= 24*(γ + 3*δ**(1/(16*(p-1)))*M)"
    assert texts(case_of(claim, f"{WEIGHTS}; p >= 2; {quoted}"))[0] == claim.replace("16", "32")


def test_the_3_of_theorem_3_7_can_be_five_halves():
    claim = "12*(2*γ + 2*M*sqrt(δ) + 3*δ**(1/(16*(p-1)))*M) <= 24*(γ + 3*δ**(1/(16*(p-1)))*M)"
    found = slack(case_of(claim, f"{WEIGHTS}; p >= 2"), AMPLE)
    assert [(each.old, each.new, each.sharp) for each in found] == [("3", "5/2", True)]


def test_a_tight_step_has_no_slack():
    assert not list(slack(case_of("(a + b)**2 <= 2*(a**2 + b**2)"), AMPLE))
