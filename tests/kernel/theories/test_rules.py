"""The rules for sums and expectations reject terms of the wrong number or kind, and models have limits."""

import pytest

from checker.kernel.judge import judge
from checker.kernel.theories.forms import statements
from checker.kernel.theories.models import Expansion, Shape
from checker.kernel.theories.rules import RULES, require_proof
from checker.kernel.verdict import Rejected
from checker.terms import Sequent, parse, symbol, variable, variables_of
from checker.terms.prefix import to_prefix

NAMES = {
    **{name: variable(name, integer=True) for name in "kn"},
    **{name: symbol(name, vector=name in "uv", random=name.isupper()) for name in "afuvXY"},
}
POSITIVE = "forall(a(x) > 0, (x, real))"


def terms(text):
    return [parse(part, NAMES) for part in text.split(";") if part.strip()]


@pytest.mark.parametrize(
    ("rule", "given", "complaint"),
    [
        ("have", "", "needs conditions"),
        ("have", "x + 1", "needs conditions"),
        ("instance", POSITIVE, "a quantified statement and a value"),
        ("instance", "exists(a(i) > 0, (i, 1, n)); 1", "a quantified statement and a value"),
        ("instance", f"{POSITIVE}; u", "wrong sort"),
        ("general", f"{POSITIVE}; k", "must be arbitrary"),
        ("value", "a(1); a(2)", "needs a number"),
        ("value", "u", "needs a number"),
        ("value", "log(x)", "needs an atom"),
        ("linear <=", "", "needs pairs"),
        ("linear <=", "1; E[X]; 2", "needs pairs"),
        ("linear <=", "u; E[X]", "needs pairs"),
        ("factorise", "", "needs pairs"),
        ("factorise", "X < Y; x; x; y; y", "needs pairs"),
        ("factorise", "independent(X, Y); x; x", "needs pairs"),
        ("factorise", "independent(X, Y); k; k; y; y", "wrong sort"),
        ("factorise", "independent(X, Y); u; norm(u); y; y", "wrong sort"),
        ("factorise", "independent(X, Y); x; u; y; y", "a function must"),
        ("congruence", "f(x + 1); x", "only a letter"),
        ("congruence", "f(x); u", "wrong sort"),
    ],
)
def test_a_near_miss_is_rejected(rule, given, complaint):
    with pytest.raises(Rejected, match=complaint):
        RULES[rule](terms(given))


@pytest.mark.parametrize(
    ("goal", "evidence", "complaint"),
    [
        ("0 < 1", {"facts": {}}, "not a proof"),
        ("independent(X, Y)", {}, "not established"),
        (POSITIVE, {}, "not established"),
        ("0 < 1", {"facts": [{"rule": "have", "terms": [to_prefix(parse("1 < 0"))], "premises": []}]}, "each premise"),
    ],
)
def test_a_proof_leaves_nothing_out(goal, evidence, complaint):
    with pytest.raises(Rejected, match=complaint):
        require_proof(statements(parse("a(1) > 0", NAMES)), *terms(goal), evidence)


@pytest.mark.parametrize(
    ("hypothesis", "complaint"),
    [
        ("forall(a(x) > x, (x, real))", "no range"),
        ("Sum(a(i), (i, n, 3)) > 0", "not known"),
        ("Sum(a(i), (i, 1, n)) > 0", "not known"),
        ("Sum(Sum(Sum(i, (i, 1, 60)), (j, 1, 60)), (l, 1, 60)) > 0", "too large"),
        (f"a({'x' * 2000}) > 0", "too large"),
    ],
    ids=range(5),
)
def test_no_model_is_written_out(hypothesis, complaint):
    assumed, goal = terms(f"{hypothesis}; a(1) < 0")
    with pytest.raises(Rejected, match=complaint):
        Expansion(Sequent(variables_of(assumed), (assumed,), goal), Shape({}, 1, 1))


def test_a_sequent_is_made_of_conditions():
    with pytest.raises(ValueError, match="not made of conditions"):
        judge(Sequent((), (), *terms("E[X]")), {"rules": {}})
