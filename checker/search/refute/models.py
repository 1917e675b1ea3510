"""Z3's models of algebraic systems, as targets. They reach the thin sets that sampling misses."""

import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from checker.kernel.witness import value_of
from checker.search.limits import check_within
from checker.search.refute.placing import Target, Targets
from checker.terms import Term, make, num, subterms

_EFFORT = 150_000  # in Z3's own units
_MAX_DEGREE = 8  # Z3 ignores its limits on higher powers
_MAX_SIZE = 250
_DIRECT: Mapping[str, Any] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "neg": operator.neg},
    **{"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt},
}
_OTHERS = ("num", "real", "int", "/", "sqrt", "Abs", "Min", "Max", "floor", "ceiling", "and", "or", "not", "chain")


def model_of(variables: Sequence[Term], conditions: Sequence[Term], seconds: float) -> Targets | None:
    """A point at which the conditions hold, if they are algebraic and Z3 soon finds one."""
    parts = subterms(*conditions)
    if len(parts) > _MAX_SIZE or not all(part.op in _DIRECT or part.op in _OTHERS or _exponent(part) for part in parts):
        return None
    import z3

    context = z3.Context()
    whole = any(part.op in ("int", "floor", "ceiling") for part in parts)
    solver = z3.Solver(ctx=context) if whole else z3.Tactic("qfnra-nlsat", context).solver()
    solver.set("rlimit", _EFFORT)
    built: dict[Term, Any] = {}
    for part in dict.fromkeys([*parts, *variables]):
        built[part] = _translate(part, [built[arg] for arg in part.args], f"t{len(built)}", solver)
    solver.add(*(built[condition] for condition in conditions))
    if check_within(seconds)(solver) != z3.sat:
        return None
    return {x: _target(solver.model().eval(built[x], model_completion=True)) for x in variables}


def _exponent(power: Term) -> Fraction | None:
    value = value_of(power.args[1]) if power.op == "**" and not power.args[1].variables else None
    if value is None or value.op != "num":
        return None
    limit = _MAX_DEGREE if power.args[0].variables or value.value.denominator > 1 else 100
    return value.value if abs(value.value.numerator) <= limit and value.value.denominator <= 4 else None


def _translate(part: Term, args: list[Any], name: str, solver: Any) -> Any:
    """Z3's term for this part. What ties a new variable to its meaning is added to the solver."""
    import z3

    context = solver.ctx
    if part.op in _DIRECT:
        return _DIRECT[part.op](*args)
    fresh = z3.ToReal(z3.Int(name, context)) if part.op in ("int", "floor", "ceiling") else z3.Real(name, context)
    match part.op:
        case "num":
            if len(hex(max(part.value.as_integer_ratio(), key=abs))) < 999:  # a longer one is left unknown
                return z3.RealVal(part.value, context)
        case "and" | "chain" | "or":
            return (z3.Or if part.op == "or" else z3.And)(*args, context)
        case "not":
            return z3.Not(args[0])
        case "/":
            solver.add(args[1] != 0, fresh * args[1] == args[0])
        case "sqrt" | "**":
            exponent = _exponent(part) or Fraction(1, 2)
            raised = reduce(operator.mul, [args[0]] * abs(exponent.numerator))
            if exponent > 0 and exponent.denominator == 1:
                return raised
            root = reduce(operator.mul, [fresh] * exponent.denominator)
            solver.add(root == raised if exponent > 0 else root * raised == 1)
            solver.add(*([fresh >= 0, args[0] >= 0] if exponent.denominator > 1 else []))
        case "Abs" | "Min" | "Max":
            options = [args[0], -args[0]] if part.op == "Abs" else args
            solver.add(z3.Or([fresh == each for each in options]))
            solver.add(*(fresh <= each if part.op == "Min" else fresh >= each for each in options))
        case "floor":
            solver.add(fresh <= args[0], args[0] < fresh + 1)
        case "ceiling":
            solver.add(fresh >= args[0], args[0] > fresh - 1)
    return fresh


def _target(value: Any) -> Target:
    import z3

    if not z3.is_algebraic_value(value):
        text = value.as_string() if z3.is_rational_value(value) else "0"
        return Fraction(text if len(text) < 4000 else 0)
    near = Fraction(value.approx(40).as_fraction())
    coefficients = [Fraction(each.as_string()) for each in value.poly()]
    if len(coefficients) != 3:
        return near
    constant, linear, square = coefficients
    centre = -linear / (2 * square)
    return make("+" if near > centre else "-", num(centre), make("sqrt", num(centre**2 - constant / square)))
