"""Each rule proves what it should, and fails at the right step on a near miss."""

import pytest

ROOT = """
@lemma("root")
def root_bound(x: NonNeg):
    assume(x >= 1)
    calc(sqrt(x) <= x)
"""


def lemma(parameters, *lines):
    return f"\n@lemma('test')\ndef test({parameters}):\n" + "".join(f"    {line}\n" for line in lines)


def test_a_false_link_does_not_help_the_next(faults):
    text = lemma("x: Real", "calc(x <= 0 <= -x)")
    assert faults(text) == [("refuted", "step 1 of 2"), ("refuted", "step 2 of 2")]


@pytest.mark.parametrize(
    ("chain", "claim", "follows"),
    [("x <= x + 1 < x + 2", "x < x + 2", True), ("f(x) <= f(1) == f(2)", "f(x) < f(2)", False)],
)
def test_the_statement_is_checked_against_the_last_line(faults, chain, claim, follows):
    text = lemma("f: Fn, x: Real", "assume(f(x) <= f(1), f(1) == f(2))", f"statement({claim})", f"calc({chain})")
    assert faults(text) == ([] if follows else [("refuted", "the statement")])


def test_a_caller_gets_the_statement_and_not_the_last_line(faults):
    text = "f = Function('f')\n@lemma('a')\ndef a(x: Real):\n    statement(f(x) <= 2)\n    cite('book', f(x) <= 1)\n"
    assert faults(text + lemma("x: Real", "calc(f(x) <= 1 | by(a(x)))")) == [("unsupported", "step 1 of 1")]


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("y**2 + 1", []),
        ("y**2", [("refuted", "premise y**2 >= 1 of root")]),
        ("1 + 1/y**2", [("undefined", "the argument 1 + 1/y**2 has a value")]),
    ],
)
def test_the_caller_owes_the_premises(faults, argument, expected):
    found = faults("from other import root_bound" + lemma("y: Real", f"root_bound({argument})"), other=ROOT)
    assert found[:1] == expected


def test_a_conclusion_with_no_value_does_not_narrow_the_caller(faults):
    text = "@lemma('same')\ndef same(x: Real):\n    calc(x <= x)\n" + lemma("y: Real", "calc(y != 0 | by(same(1/y)))")
    assert faults(text) == [("undefined", "the argument 1/y has a value")]


def test_an_integer_parameter_needs_an_integer(faults):
    gap = "@lemma('gap')\ndef gap(n: Int):\n    assume(n > 0)\n    calc(n >= 1)\n"
    assert faults(gap + lemma("k: Int", "assume(k > 0)", "gap(2*k)")) == []
    assert faults(gap + lemma("k: Int", "assume(k > 0)", "gap(k/2)")) == [
        ("refuted", "the argument k/2 for n is an integer")
    ]


def test_arguments_are_put_in_all_at_once(read):
    order = "@lemma('order')\ndef order(x: Real, y: Real):\n    assume(x < y)\n    calc(x <= y)\n"
    step = read(order + lemma("x: Real, y: Real", "order(y, x)")).lemmas[-1].steps[0]
    assert repr(step.sequent.goal) == "y < x"


def test_a_bound_variable_does_not_capture_an_argument(faults):
    above = """
@lemma('above')
def above(f: Fn, c: Real):
    assume(all(f(k) <= c for k in ints()))
    calc(f(0) <= c)
"""
    text = above + lemma("g: Fn, k: Int", "assume(all(g(k) <= k for k in ints()))", "above(g, k)")
    assert [verdict for verdict, _ in faults(text)] == ["unsupported"]


def test_a_local_function_is_not_a_shared_one_of_the_same_name(faults):
    shared = "f = Function('f')\n@lemma('a')\ndef a():\n    cite('book', f(0) <= 1)\n"
    assert faults(shared + lemma("f: Fn", "calc(f(0) <= 1 | by(a()))")) == [("refuted", "step 1 of 1")]


def test_a_predicate_is_a_premise_like_any_other(faults):
    text = """
smooth, size = predicate("smooth"), Function("size")
@lemma("a")
def a(f: Object, M: Real):
    assume(smooth(f, M))
    cite("book", size(f) <= M)
"""
    assert faults(text + lemma("g: Object, M: Real", "assume(smooth(g, M + M))", "a(g, 2*M)")) == []
    for call in ("a(g, 0)", "a(h, M)"):
        found = faults(text + lemma("g: Object, h: Object, M: Real", "assume(smooth(g, M))", call))
        assert [verdict for verdict, _ in found] == ["unsupported"]


FUNCTION = """
@lemma("at zero")
def at_zero(b: Fn[NonNeg]):
    calc(b(0) >= 0)
"""


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("lambda k: k**2", []),
        ("lambda k: k - 1", [("refuted", "the function given for b is NonNeg")]),
        ("lambda k: 1/k**2", [("undefined", "each function given has a value")]),
    ],
)
def test_a_formula_for_a_function_owes_its_range_and_its_values(faults, function, expected):
    assert faults(FUNCTION + lemma("", f"at_zero({function})")) == expected


def test_a_formula_that_ignores_its_argument_still_needs_one(faults):
    text = "@lemma('a')\ndef a(f: Fn, x: Real):\n    assume(f(1/x) > 0)\n    calc(x != 0)\n"
    assert [verdict for verdict, _ in faults(text + lemma("", "a(lambda k: 1, 0)"))] == ["undefined"]


def test_a_formula_with_no_value_does_not_empty_a_guard(faults):
    text = """
@lemma('a')
def a(f: Fn):
    h = assume(all(k > 0 for k in ints() if f(k) == f(k)))
    calc(0 > 0 | by(h(0)))
"""
    assert ("undefined", "each function given has a value") in faults(text + lemma("", "a(lambda k: log(k))"))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["assume(x == y)", "calc(f(x) == f(y))"], []),
        (["calc(f(x + 1 - 1) == f(x))"], []),
        (["calc(f(x) == f(y))"], ["refuted"]),
        (["assume(f(x) > f(y))", "calc(x != y)"], []),
        (["assume(f(1/x) > 0)", "calc(x != 0)"], []),
        (["assume(x == 0 or f(1/x) > 0)", "calc(x != 0)"], ["refuted"]),
        (["calc(f(1/x) == f(1/x))"], ["undefined"]),
        (["calc(f(0*log(x)) == f(0))"], ["undefined"]),
        (["have(x == 0 or f(1/x) == f(1/x))"], []),
        (["have(x > 0 or f(1/x) == f(1/x))"], ["undefined"]),
    ],
)
def test_opaque_calls_keep_congruence_and_definedness(faults, lines, expected):
    assert [verdict for verdict, _ in faults(lemma("f: Fn, x: Real, y: Real", *lines))] == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("a[n + 3] <= 1", []),
        ("a[n] <= 1", [("unsupported", "step 1 of 1")]),
        ("a[n + 7/2] <= 1", [("unsupported", "step 1 of 1")]),
        ("a[n] <= 1 | by(h(n))", [("unsupported", "condition n >= 3 of an instance")]),
        ("a[7/2] <= 1 | by(h(7/2))", [("unsupported", "the argument 7/2 for k is an integer")]),
    ],
)
def test_instances_stay_within_the_range(faults, claim, expected):
    text = lemma("a: Fn, n: Nat", "h = assume(all(a[k] <= 1 for k in ints(3)))", f"calc({claim})")
    assert faults(text) == expected


def test_a_quantified_claim_is_not_about_a_parameter_of_the_same_name(faults):
    text = lemma("k: Int", "assume(k >= 5)", "have(all(k >= 5 for k in ints(1)))")
    assert faults(text) == [("refuted", "claim")]


def test_a_citation_must_have_a_value_and_may_not_contradict(faults):
    assert faults(lemma("x: Real", "cite('book', log(x) < x)", "calc(x > 0)")) == [
        ("undefined", "the cited fact has a value")
    ]
    text = "f = Function('f')" + lemma("x: Real", "cite('a', f(x) < 0)", "cite('b', f(x) > 0)", "calc(f(x) == 7)")
    assert faults(text) == [("vacuous", "step 1 of 1")]


def induct(first="a(0) == 0", start=0, kind="Nat", extra="n >= 0", bound="2*n", step=1):
    return lemma(
        f"a: Fn, n: {kind}",
        f"assume({first}, {extra})",
        f"step = assume(all(a(k) <= a(k - 1) + {step} for k in reals(1)))",
        f"with induction(n, a(n) <= {bound}, start={start}) as ih:",
        f"    calc(a(n) <= a(n - 1) + {step} | by(step(n)))",
    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"first": "a(0) == 1"}, ["base of the induction"]),
        ({"step": 3}, ["the induction step gives the claim"]),
        ({"first": "a(1) == 0", "start": 1}, ["the induction covers the range: n >= 1"]),
        ({"extra": "n != 5"}, ["assumption n - 1 != 5 of the induction hypothesis"]),
        ({"kind": "Real"}, ["base of the induction"]),
        ({"kind": "Real", "first": "all(a(x) <= 0 for x in reals(0, 1))"}, []),
    ],
)
def test_induction_owes_base_step_coverage_and_assumptions(faults, change, expected):
    assert [description for _, description in faults(induct(**change))] == expected


def test_cases_prove_each_branch_and_must_cover(faults):
    head = ["with cases(Abs(x) >= x):", "    if x < 0:", "        pass"]
    assert faults(lemma("x: Real", *head, "    else:", "        calc(Abs(x) == x)")) == []
    assert faults(lemma("x: Real", *head, "    elif x > 0:", "        pass")) == [
        ("refuted", "the cases cover everything: x < 0 or x > 0")
    ]


def test_a_case_condition_must_have_a_value(faults):
    text = lemma("x: Real", "with cases(x > 0):", "    if log(x) < 0:", "        pass", "    else:", "        pass")
    assert faults(text) == [("undefined", "the condition of a case has a value")]


def test_what_a_case_assumes_stays_inside_it(faults):
    text = lemma(
        "x: Real",
        "with cases(x**2 >= 0):",
        "    if x == 3:",
        "        have(x > 0)",
        "    else:",
        "        pass",
        "calc(x > 0)",
    )
    assert faults(text) == [("refuted", "step 1 of 1")]
