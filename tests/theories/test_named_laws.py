"""Each row about a named law, against sums of its mass function or integrals of its density."""

import operator
from itertools import product

import mpmath
import pytest
from mpmath import mpf
from theories.topics import sequent

from checker.kernel.judge import judge
from checker.kernel.theories.laws import LAWS, ROWS
from checker.kernel.theories.rules import RULES
from checker.kernel.theories.table import LETTERS as ROW_LETTERS
from checker.kernel.theories.table import row
from checker.kernel.verdict import Rejected
from checker.search.theories import decide_structured
from checker.terms import Captured, applied, conjuncts, parse, subterms, variable

PARAMETERS = {
    "binomial_law": [(3, "1/4"), (0, "1/2"), (2, 1), (2, 0)],
    "poisson": [("3/2",), (0,)],
    "geometric": [("3/4",), (1,)],
    "uniform": [(-1, 2)],
    "exponential": [("3/2",)],
    "gaussian": [(1, "1/2"), (-2, 0)],
}
LETTERS = {"t": [-1, 0, "1/4", 1, 2, 3], "k": [-1, 0, 1, 3]}
FUNCTIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
FUNCTIONS |= {"neg": operator.neg, "Abs": abs, "pi": lambda: mpmath.pi, "chain": lambda *links: all(links)}
FUNCTIONS |= {
    "<": operator.lt,
    "<=": operator.le,
    "!=": operator.ne,
    "==": lambda x, y: mpmath.almosteq(x, y, 1e-7, 1e-9),
}
FUNCTIONS |= {"oo": lambda: mpmath.inf, "-oo": lambda: -mpmath.inf, "finite": mpmath.isfinite}
FUNCTIONS |= {name: getattr(mpmath, name) for name in ("exp", "sqrt", "floor", "factorial", "binomial")}


class Law:
    """A law with some parameters, as a list of points with their masses or as a density on an interval."""

    def __init__(self, name, a, b=None):
        self.masses = self.density = None
        match name:
            case "binomial_law":
                self.masses = {k: mpmath.binomial(a, k) * b**k * (1 - b) ** (a - k) for k in range(int(a) + 1)}
            case "poisson":
                self.masses = {k: mpmath.exp(-a) * a**k / mpmath.factorial(k) for k in range(120)}
            case "geometric":
                self.masses = {k: a * (1 - a) ** (k - 1) for k in range(1, 120)}
            case "gaussian" if not b:
                self.masses = {a: 1}
            case "gaussian":
                self.density, self.ends = lambda x: mpmath.npdf(x, a, mpmath.sqrt(b)), [-mpmath.inf, mpmath.inf]
            case "uniform":
                self.density, self.ends = lambda x: 1 / (b - a), [a, b]
            case "exponential":
                self.density, self.ends = lambda x: a * mpmath.exp(-a * x), [0, mpmath.inf]

    def value(self, term, letters):
        if term.op in ("Mean", "Prob"):
            return self.mean(lambda x: self.value(term.args[0], {**letters, "X": x}), letters)
        if term.op == "forall":
            points = self.masses or [
                x for x in map(mpf, ("-0.9", "0.1", "1.9", "7")) if self.ends[0] < x < self.ends[1]
            ]
            return all(self.value(term.args[0], {**letters, "X": mpf(x)}) for x in points)
        if term.op == "and":
            return all(self.value(part, letters) for part in term.args)
        if term.op in ("Sum", "Series", "Integral"):
            return self.total(term, letters)
        if term.name == "g":
            return mpmath.atan(self.value(term.args[0], letters) - 2)
        if term.name or term.op == "num":
            return letters[term.name] if term.name else mpf(term.value.numerator) / term.value.denominator
        return FUNCTIONS[term.op](*(self.value(arg, letters) for arg in term.args))

    def total(self, term, letters):
        body, x, *limits = term.args
        low, high = [*(self.value(each, letters) for each in limits), 120][:2]
        if term.op == "Integral":
            return mpmath.quad(lambda z: self.value(body, {**letters, x.name: z}), [low, high])
        return mpmath.fsum(self.value(body, {**letters, x.name: mpf(i)}) for i in range(int(low), int(high) + 1))

    def mean(self, function, letters):
        if self.masses:
            return mpmath.fsum(mass * function(mpf(x)) for x, mass in self.masses.items() if mass)
        corners = sorted({*self.ends, *(x for x in letters.values() if self.ends[0] < x < self.ends[1])})
        return mpmath.quad(lambda x: function(x) * self.density(x), corners)


def instances(law, name):
    """Each choice of the letters, with whether the premises besides the law hold and whether the conclusion does."""
    (_, *premises), conclusion = row(name)
    used = [x for x in LETTERS if any(part.name == x for part in subterms(conclusion))]
    for parameters, values in product(PARAMETERS[law], product(*map(LETTERS.get, used))):
        parameters = [mpmath.mpmathify(each) for each in parameters]
        letters = dict(zip("ab", parameters, strict=False)) | dict(
            zip(used, map(mpmath.mpmathify, values), strict=True)
        )
        model = Law(law, *parameters)
        if all(model.value(each, {**letters, "X": mpf(1)}) for each in premises):
            yield model, letters, conclusion


NAMES = [(law, f"{law}_{fact}") for law in LAWS for fact in ("parameters", *LAWS[law].facts)]


@pytest.mark.parametrize(("law", "name"), NAMES)
def test_a_row_holds_of_its_law(law, name):
    found = [model.value(conclusion, letters) for model, letters, conclusion in instances(law, name)]
    assert found
    assert all(found)


@pytest.mark.parametrize(
    ("law", "name"), [each for each in NAMES if each[1].endswith(("moments", "mgf", "tail", "mean", "upper"))]
)
def test_a_row_that_is_a_little_off_does_not(law, name):
    for part in conjuncts(row(name)[1]):
        left, right = part.args
        gaps = (model.value(left - right * 101 / 100, letters) for model, letters, _ in instances(law, name))
        assert any(abs(gap) > 1e-5 for gap in gaps)


@pytest.mark.parametrize("t", [-3, "-1/2", "1/10", 1, 5])
@pytest.mark.parametrize("p", ["1/100", "1/3", "1/2", "9/10"])
def test_hoeffdings_lemma_on_two_points(p, t):
    """Among the laws on an interval with one mean, that on its ends has the largest generating function."""
    model = Law("binomial_law", mpf(1), mpmath.mpmathify(p))
    assert model.value(row("hoeffding_lemma")[1], {"a": mpf(0), "b": mpf(1), "t": mpmath.mpmathify(t)})


@pytest.mark.parametrize(("n", "x", "y"), [(0, 0, 0), (3, 0, 2), (4, -2, 0), (5, "1/2", -3)])
def test_the_binomial_theorem(n, x, y):
    letters = dict(zip("nxy", map(mpmath.mpmathify, (n, x, y)), strict=True))
    assert Law("poisson", mpf(1)).value(row("binomial_theorem")[1], letters)


def test_a_mean_is_the_integral_of_the_tail():
    """Of a law with atoms, at which the two tails differ. Both are constant between the integers."""
    model = Law("binomial_law", mpf(3), mpf(1) / 4)
    for mean, integral in (each.args for each in conjuncts(row("layer_cake")[1])):
        tail, z, low, high = integral.args
        assert (str(low), high.op) == ("0", "oo")
        area = mpmath.fsum(model.value(tail, {z.name: k + mpf(1) / 2}) for k in range(5))
        assert mpmath.almosteq(model.value(mean, {}), area)


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        ("exponential(X, c) |- E[f(X)] == Integral(f(y)*c*exp(-c*y), (y, 0, oo))", "exponential", "poisson"),
        ("X >= 0; finite(E[X]) |- E[X] == Integral(P[X > t], (t, 0, oo))", "X >= 0", "X >= -1"),
        ("n >= 0 |- Sum(binomial(n, j)*p**j*q**(n - j), (j, 0, n)) == (p + q)**n", "n >= 0", "n >= -1"),
    ],
)
def test_a_proof_by_weights_does_not_fit_a_near_miss(step, old, new):
    step = f"finite({step.partition('== ')[2]}); {step}" if "f(y)" in step else step
    evidence = decide_structured(sequent(step), 600).evidence
    assert judge(sequent(step), evidence).verdict == "proved"
    with pytest.raises(Rejected):
        judge(sequent(step.replace(old, new, 1)), {"rules": evidence["rules"]})


def test_the_function_in_a_mean_cannot_itself_be_random():
    z = variable("z")
    with pytest.raises(Captured):
        RULES["poisson_mean"]([applied(ROW_LETTERS["g"], z), z * parse("Y", ROW_LETTERS)])


def test_only_these_rows_are_about_no_one_law():
    others = {"gaussian_by_mgf", "subgaussian_variance", "hoeffding_lemma", "binomial_theorem", "layer_cake"}
    assert ROWS.keys() - {name for _, name in NAMES} == others
