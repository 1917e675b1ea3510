"""The one table of operators: what each takes and gives, where it has a value, and how it is spelt.

docs/architecture.md has the recipe for adding a row. `domains` reads the formulas of a row.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

# A *statement* is a condition that may be assumed, but not negated or counted: independence, or an unlimited forall.
# An *infinity* ends a range, and a *place* is one side of a point, from which a limit is taken.
Sort = Literal["number", "vector", "condition", "statement", "outcome", "infinity", "place", "matrix", "row"]
_SORTS: Mapping[str, Sort] = {sort[0]: sort for sort in get_args(Sort)}
TOTAL = "wherever its arguments have values"
BY_RULE = "where a hypothesis or a rule of the kernel says so"
MAX_ARGUMENTS = 64


@dataclass(frozen=True)
class Range:
    """What a binder runs over. A binder's arguments are its body, its variable, and then the limits."""

    variables: tuple[str, ...]  # the operators that the variable may have
    limits: str  # their sorts


INTEGERS = Range(("int",), "nn")  # from `low` to `high`
EVERYTHING = Range(("real", "int", "vector", "outcome"), "")
SETS = Range(("real", "int", "vector"), "")  # the body is where(term, condition), and the condition gives the set


@dataclass(frozen=True)
class Operator:
    """A formula is claim text about the arguments x, y and z, or about a binder's body x, variable i, low and high.

    Of a binder over a set, x is the term and c the condition.
    A formula that names an absent argument, such as the base of log(x), does not apply.
    """

    sorts: str  # "takes -> gives; ...", by the sorts' initials. `takes` is a regular expression; a binder's is its body
    domain: str  # TOTAL, or the conditions "a; b" under which it has a value if its arguments have
    definition: str = ""  # by other operators, with the same domain
    ranges: tuple[Range, ...] = ()  # of a binder
    binds_outcome: bool = False  # it speaks of all outcomes at once, so it is not random itself
    is_conditional: bool = False  # unless it is this: then it is random through what it is given
    integer: Literal["no", "always", "of integers"] = "no"  # whether its form shows its value to be an integer
    text: str = ""  # its other names in claim text
    python: str = ""  # its other names in a Python derivation
    latex: str = ""  # the commands that LaTeX applies like \sin, without the backslash. The first is printed

    def __post_init__(self) -> None:
        if not self.domain.strip():
            raise ValueError("an operator must state its domain")

    @property
    def signatures(self) -> list[tuple[str, Sort]]:
        pairs = (each.split("->") for each in self.sorts.split(";") if each)
        return [(takes.strip(), _SORTS[gives.strip()]) for takes, gives in pairs]


_NUMBERS = {
    "num": Operator("-> n", TOTAL),
    "real": Operator("-> n", TOTAL),
    "int": Operator("-> n", TOTAL, integer="always"),
}
_ARITHMETIC = {
    "pi": Operator("-> n", TOTAL),
    "E": Operator("-> n", TOTAL, "exp(1)"),
    "+": Operator("nn -> n; vv -> v; mm -> m; rr -> r", TOTAL, integer="of integers"),
    "-": Operator("nn -> n; vv -> v; mm -> m; rr -> r", TOTAL, integer="of integers"),
    "neg": Operator("n -> n; v -> v; m -> m; r -> r", TOTAL, integer="of integers"),
    "*": Operator("nn -> n; nv|vn -> v; nm|mn -> m; nr|rn -> r", TOTAL, integer="of integers"),
    "/": Operator("nn -> n; vn -> v; mn -> m; rn -> r", "y != 0"),
    "**": Operator("nn -> n; mn -> m", "0 < x or 0 <= x and 0 <= y or floor(y) == y and (0 <= y or x != 0)"),
}
_FUNCTIONS = {  # each has SymPy's name
    "sqrt": Operator("n -> n", "0 <= x", "x**(1/2)"),
    "exp": Operator("n -> n", TOTAL, latex="exp"),
    "log": Operator(
        "nn? -> n", "0 < x; 0 < y; log(y) != 0", "log(x)/log(y)", text="ln", python="ln", latex="log ln lg"
    ),
    "Abs": Operator("n -> n", TOTAL, integer="of integers", text="abs"),
    "Min": Operator(f"n{{1,{MAX_ARGUMENTS}}} -> n", TOTAL, integer="of integers", text="min"),
    "Max": Operator(f"n{{1,{MAX_ARGUMENTS}}} -> n", TOTAL, integer="of integers", text="max"),
    "floor": Operator("n -> n", TOTAL, integer="always"),
    "ceiling": Operator("n -> n", TOTAL, "-floor(-x)", integer="always", text="ceil"),
    "factorial": Operator("n -> n", "0 <= x; floor(x) == x", integer="always"),
    "binomial": Operator("nn -> n", "0 <= x; floor(x) == x; 0 <= y; floor(y) == y", integer="always"),
    "sin": Operator("n -> n", TOTAL, latex="sin"),
    "cos": Operator("n -> n", TOTAL, latex="cos"),
    "tan": Operator("n -> n", "cos(x) != 0", "sin(x)/cos(x)", latex="tan"),
    "asin": Operator("n -> n", "-1 <= x; x <= 1", text="arcsin", latex="arcsin"),
    "acos": Operator("n -> n", "-1 <= x; x <= 1", "pi/2 - asin(x)", text="arccos", latex="arccos"),
    "atan": Operator("n -> n", TOTAL, text="arctan", latex="arctan"),
    "sinh": Operator("n -> n", TOTAL, "(exp(x) - exp(-x))/2", latex="sinh"),
    "cosh": Operator("n -> n", TOTAL, "(exp(x) + exp(-x))/2", latex="cosh"),
    "tanh": Operator("n -> n", TOTAL, "(exp(x) - exp(-x))/(exp(x) + exp(-x))", latex="tanh"),
}
_RELATIONS = {
    "<": Operator("nn|mm -> c", TOTAL, python="Lt"),
    "<=": Operator("nn|mm -> c", TOTAL, python="Le"),
    "==": Operator("nn|vv|mm|rr -> c", TOTAL, python="Eq"),
    "!=": Operator("nn|vv|mm|rr -> c", TOTAL, python="Ne"),
    ">=": Operator("nn|mm -> c", TOTAL, "y <= x", python="Ge"),
    ">": Operator("nn|mm -> c", TOTAL, "y < x", python="Gt"),
}
_CONNECTIVES = {
    "and": Operator("c* -> c; [cs]* -> s", TOTAL, python="And"),
    "or": Operator("c* -> c; c*s -> s", TOTAL, python="Or"),
    "not": Operator("c -> c", TOTAL, python="Not"),
    "chain": Operator("c+ -> c", TOTAL),  # such as 0 < d < 1, of its links. Unlike `and`, it never stops early
}
_SYMBOLS = {
    "vector": Operator("-> v", TOTAL),
    "outcome": Operator("-> o", TOTAL),
    "call": Operator("[nv]*o? -> n", TOTAL),
    "vector_call": Operator("[nv]*o? -> v", TOTAL),
    "predicate": Operator("", TOTAL),  # this and the next are the readers' own: the kernel takes neither
    "object": Operator("", TOTAL),
}
_STRUCTURES = {
    "Mean": Operator("n -> n; v -> v; m -> m; r -> r", TOTAL, binds_outcome=True, text="E"),
    "Prob": Operator("c -> n", TOTAL, "E[Ind(x)]", binds_outcome=True, text="P", python="P"),
    "Ind": Operator("c -> n", TOTAL, integer="always"),
    "Var": Operator("n -> n", TOTAL, "E[(x - E[x])**2]", binds_outcome=True),
    "Cov": Operator("nn -> n", TOTAL, "E[(x - E[x])*(y - E[y])]", binds_outcome=True),
    "Lp": Operator("nn -> n", "y != 0; surely(0 < y or x != 0)", "E[Abs(x)**y]**(1/y)", binds_outcome=True),
    "independent": Operator("[nv]{2,} -> s", TOTAL, binds_outcome=True),
    "inner": Operator("vv|mm -> n", TOTAL),
    "norm": Operator("v -> n", TOTAL, "sqrt(inner(x, x))"),
    "If": Operator("cnn -> n; cvv|cvn -> v", TOTAL),  # only the branch that is taken needs a value
    "finite": Operator("n -> s", TOTAL, "x == x"),
    "known": Operator("nn|vn -> s", TOTAL, "surely(E[x | y] == x)", binds_outcome=True),
    "joint": Operator("[nv]+ -> n", TOTAL),  # some number from which its arguments can be told
    "same_law": Operator("nn|vv -> s", TOTAL, binds_outcome=True),
}
_LAWS = {  # of the first argument. The others are parameters, and not random
    "bernoulli": Operator("nn -> s", TOTAL, "surely(x == 0 or x == 1) and E[x] == y", binds_outcome=True),
    "rademacher": Operator("n -> s", TOTAL, "surely(x == -1 or x == 1) and E[x] == 0", binds_outcome=True),
    "subgaussian": Operator(
        "nn -> s", TOTAL, "0 <= y and forall(E[exp(t*(x - E[x]))] <= exp(y*t**2/2), (t, real))", binds_outcome=True
    ),
    "binomial_law": Operator("nnn -> s", TOTAL, binds_outcome=True),  # trials, and the chance of each
    "poisson": Operator("nn -> s", TOTAL, binds_outcome=True),  # the mean
    "geometric": Operator("nn -> s", TOTAL, binds_outcome=True),  # the chance of each trial; it counts from 1
    "uniform": Operator("nnn -> s", TOTAL, binds_outcome=True),  # the ends of an interval
    "exponential": Operator("nn -> s", TOTAL, binds_outcome=True),  # the rate
    "gaussian": Operator("nnn -> s", TOTAL, binds_outcome=True),  # the mean and the variance
}
_UNNAMED = {  # these have a syntax of their own, and `constructions` builds them
    "in": Operator("n -> c", TOTAL, "0 < x"),
    "where": Operator("nc -> n; vc -> v", TOTAL),  # 0 where the condition fails
    "Mean_given": Operator("nn -> n; vn -> v", TOTAL, binds_outcome=True, is_conditional=True),
    "Prob_given": Operator("cn -> n", TOTAL, "E[Ind(x) | y]", binds_outcome=True, is_conditional=True),
    "Var_given": Operator("nn -> n", TOTAL, "E[(x - E[x | y])**2 | y]", binds_outcome=True, is_conditional=True),
    "Mean_on": Operator("nc -> n; vc -> v", "P[y] != 0", "E[Ind(y)*x]/P[y]", binds_outcome=True),
    "Prob_on": Operator("cc -> n", "P[y] != 0", "P[x and y]/P[y]", binds_outcome=True),
}
_BINDERS = {
    "Sum": Operator("n -> n; v -> v; m -> m; r -> r", TOTAL, ranges=(INTEGERS,), integer="of integers"),
    "Product": Operator("n -> n", TOTAL, ranges=(INTEGERS,), integer="of integers"),
    "Maximum": Operator("n -> n", "ceiling(low) <= high", ranges=(INTEGERS,), integer="of integers", python="Max"),
    "Minimum": Operator(
        "n -> n",
        "ceiling(low) <= high",
        "-Maximum(-x, (i, low, high))",
        (INTEGERS,),
        integer="of integers",
        python="Min",
    ),
    "forall": Operator(
        "c -> c; s -> s", TOTAL, "not exists(not x, (i, low, high))", (INTEGERS, EVERYTHING), python="all"
    ),
    "exists": Operator("c -> c", TOTAL, "1 <= Sum(Ind(x), (i, low, high))", (INTEGERS,), python="any"),
    "independent_family": Operator("[nv] -> s", TOTAL, ranges=(INTEGERS,), binds_outcome=True, python="independent"),
    "joint_family": Operator("[nv] -> n", TOTAL, ranges=(INTEGERS,), python="joint"),
    # Each of these needs its condition to have a value everywhere, and its term to have one on the set.
    "Sup": Operator("n -> n", BY_RULE, ranges=(SETS,), python="sup"),  # of a set that is not empty, if it is finite
    "Inf": Operator("n -> n", BY_RULE, "-Sup(-x, (i, real), c)", (SETS,), python="inf"),
    "MaxOver": Operator("n -> n", BY_RULE, ranges=(SETS,)),  # a supremum that is attained
    "MinOver": Operator("n -> n", BY_RULE, "-Maximum(-x, (i, real), c)", (SETS,)),
    "ArgMax": Operator("n -> n", BY_RULE, ranges=(SETS,), python="argmax"),  # some point where it is attained
    "ArgMin": Operator("n -> n", BY_RULE, "ArgMax(-x, (i, real), c)", (SETS,), python="argmin"),
    "SumOver": Operator("n -> n; v -> v", BY_RULE, ranges=(SETS,)),  # a finite set
    "ProductOver": Operator("n -> n", BY_RULE, ranges=(SETS,)),
    # The kernel's own, by which it makes those two run over a range of integers. The term of a Count is ignored.
    "Count": Operator("n -> n", BY_RULE, ranges=(SETS,), integer="always"),
    "Nth": Operator("n -> n", TOTAL, ranges=(SETS,)),  # the x-th element in some order; any point if there is none
}
_TOWARDS = (*(Range(("real",), sort) for sort in "nip"), Range(("int",), "i"))
_ANALYSIS = {  # docs/calculus.md says when each has a value
    "oo": Operator("-> i", TOTAL),
    "-oo": Operator("-> i", TOTAL),
    "above": Operator("n -> p", TOTAL),
    "below": Operator("n -> p", TOTAL),
    "Gamma": Operator("n -> n", "0 < x or floor(x) != x"),
    "digamma": Operator("n -> n", "0 < x or floor(x) != x"),
    "Beta": Operator(
        "nn -> n",
        "0 < x or floor(x) != x; 0 < y or floor(y) != y; 0 < x + y or floor(x + y) != x + y",
        "Gamma(x)*Gamma(y)/Gamma(x + y)",
    ),
    "erf": Operator("n -> n", TOTAL, "2/sqrt(pi)*Integral(exp(-t**2), (t, 0, x))"),
    "Derivative": Operator("n -> n", BY_RULE, ranges=(Range(("real",), "n"),)),  # its limit is the point
    "Integral": Operator("n -> n", BY_RULE, ranges=tuple(Range(("real",), each) for each in ("nn", "ni", "in", "ii"))),
    "Series": Operator("n -> n", BY_RULE, ranges=(Range(("int",), "n"),)),  # from its limit on
    "Limit": Operator("n -> n", BY_RULE, ranges=_TOWARDS),
    "eventually": Operator("c -> s", BY_RULE, ranges=_TOWARDS),
    "bounded": Operator("n -> s", BY_RULE, ranges=_TOWARDS),  # eventually
    "asymptotically": Operator("c -> s", BY_RULE, ranges=_TOWARDS),  # of an equation, in which these two may stand:
    "O": Operator("n -> n", BY_RULE),
    "o": Operator("n -> n", BY_RULE),
}
_MATRICES = {  # docs/matrices.md says what each means
    "matrix": Operator("v -> m", TOTAL),  # a symbol, read as a matrix
    "entries": Operator("[mr] -> v", TOTAL),  # the converse, by which a function takes a matrix
    "sized": Operator("vnn -> m", TOTAL),  # a symbol as a matrix of this shape
    "Identity": Operator("n? -> m", TOTAL),
    "matmul": Operator("mm|vr -> m; mv -> v; rm -> r; rv -> n", TOTAL),
    "transpose": Operator("m -> m; v -> r; r -> v", TOTAL),
    "inverse": Operator("m -> m", "det(x) != 0"),
    "sqrtm": Operator("m -> m", "0 <= lambda_min(x)"),
    "trace": Operator("m -> n", TOTAL),
    "det": Operator("m -> n", TOTAL),
    "rank": Operator("m -> n", TOTAL),
    "frobenius": Operator("m -> n", TOTAL),
    "opnorm": Operator("m -> n", TOTAL),
    "squares": Operator("m -> n", TOTAL),  # of the entries, summed. An equation of matrices says that this is 0
    "lambda_min": Operator("m -> n", "squares(x - x.T) == 0"),
    "lambda_max": Operator("m -> n", "squares(x - x.T) == 0", "-lambda_min(-x)"),
    "psd": Operator("m -> c", TOTAL),
    "pd": Operator("m -> c", TOTAL),
    "rows": Operator("m -> n", TOTAL),
    "cols": Operator("m -> n", TOTAL),
    "dim": Operator("v -> n", TOTAL),
    "Gradient": Operator("n -> v", BY_RULE, ranges=(Range(("vector",), "v"),)),  # its limit is the point
    "MatrixGradient": Operator("n -> m", BY_RULE, ranges=(Range(("vector",), "m"),)),
    "Hessian": Operator("n -> m", BY_RULE, ranges=(Range(("vector",), "v"), Range(("vector",), "m"))),
}
_SCALAR = _NUMBERS | _ARITHMETIC | _FUNCTIONS | _RELATIONS | _CONNECTIVES
OPERATORS: Mapping[str, Operator] = (
    _SCALAR | _SYMBOLS | _STRUCTURES | _LAWS | _UNNAMED | _BINDERS | _ANALYSIS | _MATRICES
)


@lru_cache(maxsize=4096)
def result_sort(op: str, given: str) -> Sort | None:
    """What the operator gives for arguments whose sorts have these initials, or None if it does not take them."""
    signatures = OPERATORS[op].signatures if op in OPERATORS else []
    return next((gives for takes, gives in signatures if re.fullmatch(takes, given)), None)


def arity(op: str, sort: str = "n") -> tuple[int, int]:
    """The least and the greatest number of arguments that the operator takes of this sort."""
    counts = [count for count in range(MAX_ARGUMENTS + 1) if result_sort(op, sort * count)]
    return (counts[0], counts[-1]) if counts else (0, 0)


def spellings(language: Literal["text", "python", "latex"], *, binders: bool = False) -> dict[str, str]:
    """The operator that each of a language's own names stands for. A binder may share a name with a function."""
    rows = ((op, row) for op, row in OPERATORS.items() if bool(row.ranges) == binders)
    return {name: op for op, row in rows for name in getattr(row, language).split()}


VARIABLE_OPS = frozenset({"real", "int"})
CALLS = ("call", "vector_call")
ARITHMETIC = frozenset(_ARITHMETIC)
FUNCTIONS: Mapping[str, tuple[int, int]] = {op: arity(op) for op in _FUNCTIONS}
RELATIONS = frozenset(_RELATIONS)
CONNECTIVES = frozenset(_CONNECTIVES)
SCALAR_OPS = frozenset(_SCALAR)
ANALYSIS = frozenset(_ANALYSIS)
MATRICES = frozenset(_MATRICES)
BINDERS = frozenset(op for op, row in OPERATORS.items() if row.ranges)
LAWS = frozenset(_LAWS)
STRUCTURES = frozenset(_STRUCTURES) | LAWS
SET_BINDERS = frozenset(op for op, row in _BINDERS.items() if SETS in row.ranges)
CHOICES = frozenset({"ArgMax", "ArgMin", "Nth"})  # their value is one of their variable, and has its sort
CONDITIONALS = frozenset(op for op, row in OPERATORS.items() if row.is_conditional)
OUTCOME_BINDERS = frozenset(op for op, row in OPERATORS.items() if row.binds_outcome)
CONDITIONS = {"predicate"} | {
    op for op, row in OPERATORS.items() if any(gives in ("condition", "statement") for _, gives in row.signatures)
}
