import subprocess
import sys

import pytest
import sympy
from sympy import And, E, Eq, Function, Implies, Max, Ne, Or, Rational, Symbol, exp, floor, log, pi, sqrt

import checker
from checker.display.sympy_objects import to_sympy
from checker.readers.claims import declare_symbols, read_claim
from checker.readers.live import read_live
from checker.results.result import StepResult

x, y = sympy.symbols("x y")
p, n = Symbol("p", positive=True), Symbol("n", integer=True)


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, checker; print(sorted({'sympy', 'numpy', 'z3', 'rich', 'flint'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
    assert all(hasattr(checker, name) for name in checker.__all__)


@pytest.mark.parametrize(
    ("relation", "assume", "verdict"),
    [
        (log(1 + x) <= x, [x > -1], "proved"),
        (log(1 + x) <= x, "x > -1", "proved"),
        ("x + y > 0", [x > 0, y > 0], "proved"),
        (p + 1 / p >= 2, [], "proved"),
        (n**2 >= n, [], "proved"),
        (x**2 >= x, [], "refuted"),
        (sqrt(x) >= -1, [], "undefined"),
        (Eq(2 * floor(n / 2), n), [], "refuted"),
        (Symbol("k", odd=True) ** 2 >= x, [x <= 1], "proved"),
        (Implies(x > 2, x**2 > 4), [], "proved"),
        (Symbol("E") <= E, [], "refuted"),
        (Symbol(r"\delta") ** 2 >= Symbol("delta"), ["delta <= 0"], "proved"),
        (Function("f")(x) <= 1, [], "unsupported"),
        (Function("f")(log(x)) ** 2 >= 0, [], "unsupported"),
        (Function("f")(log(p), n) ** 2 >= 0, [], "proved"),
        (Symbol("x'") > 0, ["x > 0"], "refuted"),
        ("E < 2", [Symbol("E'") < 1], "refuted"),
        (Symbol("a·a") >= 0, [], "refuted"),
        (Or(Eq(x * y * (x + y + 1), 0), Ne(1 / x, 0, evaluate=False)), [], "proved"),
        (x**2 > 0, [Or(Eq(x * (x**2 + y**2 + 1), 0), 1 / x > 1)], "refuted"),
        (x**2 < 1, [Or(1 / x > 1, 1 / x < -1)], "proved"),
        (x * y > 0, [And(1 / x > 0, log(y) > 0)], "proved"),
    ],
)
def test_check_takes_live_objects_and_text(relation, assume, verdict):
    result = checker.check(relation, assume=assume, repair=False)
    assert (result.verdict, bool(result)) == (verdict, verdict == "proved")


@pytest.mark.parametrize(
    ("relation", "said"),
    [
        (p > 0, "already reduced this to True"),
        (x == y, "already reduced this to False"),
        (x ** (1 / 3) <= x, "is a float"),
        (Symbol("x", positive=True) <= x, "two different symbols"),
        (Symbol("k", prime=True) <= x, "prime"),
        (Symbol("z", imaginary=True) ** 2 <= x, "imaginary"),
        (Function("f")(0.1) >= 0, "is a float"),
        (Or(log(x) > 0, log(-x) > 0), "does not keep their order"),
        (x < sympy.oo, "oo is not supported"),
        (sympy.gamma(x) >= 0, "gamma is not supported"),
        (Function("exp")(x) + x, "expected a relation"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused(relation, said):
    with pytest.raises(checker.InputError, match=said):
        checker.check(relation)


@pytest.mark.parametrize(
    "side", [x - y, -x / y, (x - 1) ** -2, Rational(-2, 3) ** n, 1 / sqrt(x), Max(x, pi) * exp(-y) / (2 * x), 2**-x - 3]
)
def test_a_live_object_keeps_its_value(side):
    read = to_sympy(read_live(side <= y, []).lemmas[0].steps[0].sequent.goal)
    values = {"x": Rational(7, 3), "y": Rational(5, 2), "n": 3}
    at = [each.subs({symbol: values[symbol.name] for symbol in each.free_symbols}) for each in (side, read.lhs)]
    assert abs(sympy.N(at[0] - at[1], 30)) < 1e-25


def test_integers_are_named_as_their_symbols_are():
    primed = Symbol("k'")
    assert checker.check(primed**2 >= primed, integers=[primed], repair=False)
    with pytest.raises(checker.InputError, match="'k' is declared an integer"):
        checker.check(primed**2 >= primed, integers=["k"])


@pytest.mark.parametrize(
    ("claim", "randoms", "said"),
    [
        ("E[X**2] <= E[X]**2", [], "nothing here is declared random"),
        ("Var(X) == 0", ["x"], "'x' is declared a function, vector or random variable, but"),
        ("E[X*Y] == E[X]*E[Y]", ["X"], "nothing here is declared random"),
        ("Cov(X, Y) == 0", ["X"], "nothing here is declared random"),
        ("P[X > 0]*P[X < 0] == 0", [], "nothing here is declared random"),
        ("Lp(X, 2) == Lp(X, 1)", [], "nothing here is declared random"),
        ("independent(X, Y)", ["X"], "nothing here is declared random"),
    ],
)
def test_a_forgotten_random_variable_is_not_taken_for_a_number(claim, randoms, said):
    with pytest.raises(checker.InputError, match=said):
        checker.check(claim, randoms=randoms)


@pytest.mark.parametrize(
    ("claim", "assume", "names"),
    [
        ("E[X*Y] == 0", ["E[X] == 0"], ("Y",)),
        ("E[X] <= 1", ["P[X > Y] == 0", "Y <= 1"], ("Y",)),
        ("Var(X + a(k)*c) >= 0", [], ("a", "k", "c")),
        ("E[a(X)] <= c*E[X]", [], ()),
        ("E[Sum(i*X(i), (i, 1, k))] + E[X(k)] <= Lp(X(1), p)", [], ()),
        ("Sum(a(i), (i, 1, k)) <= c", [], ()),
    ],
)
def test_what_is_constant_within_an_expectation_is_named(claim, assume, names):
    symbols = declare_symbols(["a"], ["X"], [])
    document = read_claim(claim, assume, ["k"], ["Y", "c", "p"], symbols=symbols, closed=True)
    assert StepResult(document.lemmas[0].steps[0], "unknown", "").not_random == names


def test_a_step_is_a_sympy_relation_as_written():
    relation = to_sympy(read_claim("x/x <= 1 + 1").lemmas[0].steps[0].sequent.goal)
    assert (type(relation), str(relation)) == (sympy.Le, "x/x <= 1 + 1")


def test_results_show_themselves():
    result = checker.check("n <= 2", ["0 <= n <= 3"], integers=["n"], repair=False)
    assert (result.witness, repr(result)) == ({"n": "3"}, "<refuted at n = 3: n <= 2>")
    assert "left = 3  >  right = 2" in str(result)
    assert "<math" in result._repr_html_()
    assert result.relation == sympy.Le(n, 2)


def test_verify_returns_the_report(chain, edit):
    edit(chain, "6*x*y", "7*x*y")
    report = checker.verify(chain, repair=False)
    assert ([step.verdict for step in report.steps], report.exit_code) == (["proved", "proved", "refuted"], 1)
    assert not report
    assert report.to_json()["summary"]["refuted"] == 1
    assert [step.to_json() for step in report.steps] == report.to_json()["steps"]
    assert report.steps[2].lemma == "derivations/chain.py::squares"
    assert "Lemma 2" in report._repr_html_()
    assert checker.verify([f"{chain}::root_of_sum"])
    with pytest.raises(checker.InputError, match="timeout must be"):
        checker.verify(chain, timeout=-1)
