"""The names that a derivation imports.

A lemma's body is read from its syntax tree and never run, so these serve editors, linters and `help`.
"""

from collections.abc import Callable
from typing import Any, Generic, NoReturn, TypeVar

__all__ = [
    "KL",
    "Cov",
    "Entropy",
    "Fn",
    "Gradient",
    "Hessian",
    "Identity",
    "Ind",
    "Int",
    "Lp",
    "Matrix",
    "Nat",
    "NonNeg",
    "O",
    "Object",
    "Omega",
    "P",
    "Pos",
    "Random",
    "Real",
    "Set",
    "Theta",
    "Var",
    "Vector",
    "above",
    "argmax",
    "argmin",
    "assume",
    "asymptotically",
    "base",
    "below",
    "bernoulli",
    "binomial_law",
    "bounded",
    "by",
    "calc",
    "card",
    "cases",
    "cite",
    "constant",
    "continuous",
    "det",
    "differentiable",
    "dim",
    "erratum",
    "eventually",
    "exponential",
    "filtration",
    "finite",
    "frobenius",
    "gaussian",
    "geometric",
    "have",
    "iid",
    "independent",
    "induction",
    "inf",
    "inner",
    "ints",
    "joint",
    "known",
    "lambda_max",
    "lambda_min",
    "lemma",
    "nonempty",
    "norm",
    "o",
    "omega",
    "opaque",
    "opnorm",
    "poisson",
    "predicate",
    "rademacher",
    "rank",
    "reals",
    "same_law",
    "statement",
    "subgaussian",
    "sup",
    "trace",
    "uniform",
    "vectors",
]

_Values = TypeVar("_Values")
_Body = TypeVar("_Body", bound=Callable[..., Any])


class Real:
    """Any real number."""


class NonNeg:
    """A real number that is at least 0."""


class Pos:
    """A real number above 0."""


class Int:
    """Any integer."""


class Nat:
    """An integer that is at least 0."""


class Vector:
    """A vector of a real inner product space. All vectors share one dimension, which may be any."""


class Random(Generic[_Values]):
    """A random variable, such as `X: Random` or `X: Random[NonNeg]`. Its expectation is `E[X]`, with SymPy's E."""


class Object:
    """Something that is not a number, such as an algorithm. Only opaque functions and predicates can take one."""


class Fn(Generic[_Values]):
    """Any function or sequence with values of the given kind: `m: Fn[NonNeg]`, then `m(q)` or `m[q]`."""


class Set:
    """Any set: `A: Set`, then `x in A` or `for x in A`. Give one as a function that is positive just on it."""


def lemma(title: str) -> Callable[[_Body], _Body]:
    """Marks a function as a lemma. Its parameters are the quantified variables, and calling it applies it."""
    return lambda body: body


def opaque(name: str, values: type = Real) -> Any:
    """A function of which only the stated facts are known. `values` is a kind, such as NonNeg, Random or Object."""
    from sympy import Function

    return Function(name)


def predicate(name: str) -> Any:
    """A condition that is not arithmetic, such as "f has bounded differences"."""
    return opaque(name)


def assume(*conditions: Any) -> Any:
    """The lemma's premises. Whoever applies the lemma must prove them."""
    _not_run("assume")


def statement(*conditions: Any) -> Any:
    """What the lemma claims. It is checked against the proof's last line, and is all that callers get."""
    _not_run("statement")


def calc(chain: Any, *, large: Any = (), small: Any = (), fixed: Any = ()) -> Any:
    """Checks each link of a chain, and gives the relation between its ends.

    It need only hold once the variables in `large` are large enough and those in `small` are near enough to 0.
    Thresholds, and the constants of O and its relatives, may depend on the variables in `fixed` and no others.
    """
    _not_run("calc")


def have(*conditions: Any, large: Any = (), small: Any = (), fixed: Any = ()) -> Any:
    """Checks intermediate claims, which later steps may then use."""
    _not_run("have")


def cite(source: str, *conditions: Any) -> Any:
    """Takes conditions on trust, or after `|` one link. Every citation is listed with what depends on it."""
    _not_run("cite")


def by(*facts: Any) -> Any:
    """After `|`: gives a step named facts, instances of quantified ones, or applied lemmas."""
    _not_run("by")


def erratum(note: str) -> Any:
    """After `|`: declares that a step fails as printed. The run fails if it does not."""
    _not_run("erratum")


def induction(counter: Any, claim: Any, *, start: Any, base: Any = None) -> Any:
    """`with induction(q, claim, start=2) as ih:` proves the claim; the block is the step from q - 1 to q."""
    _not_run("induction")


def base() -> Any:
    """`with base():` at the top of an induction holds the lines that prove its base."""
    _not_run("base")


def cases(claim: Any) -> Any:
    """`with cases(claim):` proves the claim in each branch of the if statement that follows."""
    _not_run("cases")


def ints(first: Any = None, last: Any = None) -> Any:
    """For `all(... for k in ints(3))`: the integers from `first` to `last`, both included. None is no limit."""
    _not_run("ints")


def reals(low: Any = None, high: Any = None) -> Any:
    """For `all(... for x in reals(0, 1))`: the reals from `low` to `high`, both included. None is no limit."""
    _not_run("reals")


def vectors() -> Any:
    """For `all(... for u in vectors())`: every vector."""
    _not_run("vectors")


def P(event: Any, given: Any = None) -> Any:
    """The probability of a condition on random variables, perhaps given others or given an event."""
    _not_run("P")


def Ind(condition: Any) -> Any:
    """1 where the condition holds, and 0 elsewhere."""
    _not_run("Ind")


def Var(X: Any, given: Any = None) -> Any:
    """The variance."""
    _not_run("Var")


def Cov(X: Any, Y: Any) -> Any:
    """The covariance."""
    _not_run("Cov")


def Lp(X: Any, p: Any) -> Any:
    """The p-norm of a random variable: E[Abs(X)**p]**(1/p)."""
    _not_run("Lp")


def independent(*variables: Any) -> Any:
    """`independent(X, Y)` or `independent(X(i) for i in ints(1, n))`: they are mutually independent."""
    _not_run("independent")


def sup(terms: Any) -> Any:
    """`sup(f(x) for x in A)`, also over reals(), ints() or vectors() and with `if`: the least upper bound."""
    _not_run("sup")


def inf(terms: Any) -> Any:
    """The greatest lower bound, written like `sup`."""
    _not_run("inf")


def argmax(terms: Any) -> Any:
    """Some point at which the maximum is attained, written like `sup`."""
    _not_run("argmax")


def argmin(terms: Any) -> Any:
    """Some point at which the minimum is attained, written like `sup`."""
    _not_run("argmin")


def card(A: Any) -> Any:
    """The number of elements of a finite set."""
    _not_run("card")


def finite(what: Any) -> Any:
    """That a set is finite, or that a term such as a supremum has a value."""
    _not_run("finite")


def nonempty(A: Any) -> Any:
    """That a set has an element."""
    _not_run("nonempty")


def known(X: Any, *given: Any) -> Any:
    """That X is a function of what is given: it is measurable with respect to that."""
    _not_run("known")


def joint(*variables: Any) -> Any:
    """`joint(X, Y)` or `joint(X(i) for i in ints(1, n))`: one random variable that tells just what these do."""
    _not_run("joint")


def filtration(fields: Any) -> Any:
    """`filtration(F(t) for t in ints(0, n))`: each F(t) tells all that the earlier ones do."""
    _not_run("filtration")


def same_law(X: Any, Y: Any) -> Any:
    """That X and Y are identically distributed."""
    _not_run("same_law")


def iid(variables: Any) -> Any:
    """`iid(X(i) for i in ints(1, n))`: they are independent and identically distributed."""
    _not_run("iid")


def bernoulli(X: Any, p: Any) -> Any:
    """That X is 1 with probability p, and otherwise 0."""
    _not_run("bernoulli")


def rademacher(X: Any) -> Any:
    """That X is 1 or -1, with equal probabilities."""
    _not_run("rademacher")


def binomial_law(X: Any, n: Any, p: Any) -> Any:
    """That X counts the successes in n independent trials of probability p."""
    _not_run("binomial_law")


def poisson(X: Any, mean: Any) -> Any:
    """That X has the Poisson law."""
    _not_run("poisson")


def geometric(X: Any, p: Any) -> Any:
    """That X counts the trials of probability p up to the first success, which is included."""
    _not_run("geometric")


def uniform(X: Any, low: Any, high: Any) -> Any:
    """That X is uniform on an interval."""
    _not_run("uniform")


def exponential(X: Any, rate: Any) -> Any:
    """That X has the exponential law, with mean 1/rate."""
    _not_run("exponential")


def gaussian(X: Any, mean: Any, variance: Any) -> Any:
    """That X has the normal law."""
    _not_run("gaussian")


def subgaussian(X: Any, v: Any) -> Any:
    """That E[exp(t*(X - E[X]))] <= exp(v*t**2/2) for all t."""
    _not_run("subgaussian")


def Entropy(weights: Any) -> Any:
    """`Entropy(p(i) for i in ints(1, n))`: minus the sum of p*log(p), where 0*log(0) is 0."""
    _not_run("Entropy")


def KL(pairs: Any) -> Any:
    """`KL((p(i), q(i)) for i in ints(1, n))`: the sum of p*log(p/q), where a term with p == 0 is 0."""
    _not_run("KL")


def inner(u: Any, v: Any) -> Any:
    """The inner product of two vectors."""
    _not_run("inner")


def norm(u: Any) -> Any:
    """The Euclidean norm of a vector."""
    _not_run("norm")


def differentiable(formula: Any, variable: Any, order: int = 1, at: Any = None) -> Any:
    """That the derivative of this order has a value, at the variable itself or `at` a point."""
    _not_run("differentiable")


def continuous(formula: Any, variable: Any, at: Any = None) -> Any:
    """That the formula is continuous in the variable, at the variable itself or `at` a point."""
    _not_run("continuous")


def above(point: Any) -> Any:
    """For `Limit(e, (x, above(0)))`: from the right."""
    _not_run("above")


def below(point: Any) -> Any:
    """For `Limit(e, (x, below(1)))`: from the left."""
    _not_run("below")


def eventually(condition: Any, towards: Any) -> Any:
    """`eventually(c, (x, oo))`: the condition holds once x is near enough to the point."""
    _not_run("eventually")


def bounded(formula: Any, towards: Any) -> Any:
    """`bounded(e, (x, 0))`: the formula is bounded once x is near enough to the point."""
    _not_run("bounded")


def asymptotically(equation: Any, towards: Any) -> Any:
    """`asymptotically(sin(x) == x + O(x**3), (x, 0))`: an equation with O or o, read from left to right."""
    _not_run("asymptotically")


def Matrix(rows: Any, cols: Any) -> type:
    """For a parameter: `A: Matrix("m", "n")`, after the integers m and n. Write `A @ B`, `A.T` and `A**-1`."""
    return object


def Identity(n: Any) -> Any:
    """The identity matrix of size n."""
    _not_run("Identity")


def trace(A: Any) -> Any:
    """The trace of a square matrix."""
    _not_run("trace")


def det(A: Any) -> Any:
    """The determinant of a square matrix."""
    _not_run("det")


def rank(A: Any) -> Any:
    """The rank of a matrix."""
    _not_run("rank")


def frobenius(A: Any) -> Any:
    """The Frobenius norm of a matrix."""
    _not_run("frobenius")


def opnorm(A: Any) -> Any:
    """The operator norm of a matrix: its greatest singular value."""
    _not_run("opnorm")


def lambda_min(A: Any) -> Any:
    """The least eigenvalue of a symmetric matrix."""
    _not_run("lambda_min")


def lambda_max(A: Any) -> Any:
    """The greatest eigenvalue of a symmetric matrix."""
    _not_run("lambda_max")


def dim(u: Any) -> Any:
    """The dimension of a vector, in a step about matrices."""
    _not_run("dim")


def Gradient(formula: Any, variable: Any, at: Any = None) -> Any:
    """The gradient in a parameter that is a vector or a matrix, there or `at` a point."""
    _not_run("Gradient")


def Hessian(formula: Any, variable: Any, at: Any = None) -> Any:
    """The Hessian in a parameter that is a vector, there or `at` a point."""
    _not_run("Hessian")


def constant(*variables: Any) -> Any:
    """`c = constant()`: there is a positive constant, which depends on these variables and no others."""
    _not_run("constant")


def O(bound: Any) -> Any:  # noqa: E743
    """C*|bound| for some constant C."""
    _not_run("O")


def Omega(bound: Any) -> Any:
    """|bound|/C for some constant C."""
    _not_run("Omega")


def Theta(bound: Any) -> Any:
    """`f == Theta(g)` is both `f == O(g)` and `f == Omega(g)`."""
    _not_run("Theta")


def o(bound: Any) -> Any:
    """ε*|bound| for every ε > 0, far enough into the regime."""
    _not_run("o")


def omega(bound: Any) -> Any:
    """|bound|/ε for every ε > 0, far enough into the regime."""
    _not_run("omega")


def _not_run(name: str) -> NoReturn:
    raise RuntimeError(f"{name}() belongs in a lemma, which is read and not run; use `stepcheck verify`")
