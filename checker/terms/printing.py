"""Terms as claim text, which `parsing` reads back with the same meaning."""

from collections.abc import Mapping
from decimal import Decimal

from checker.terms.constructions import OVER_SETS
from checker.terms.operators import ANALYSIS, BINDERS, RELATIONS, SET_BINDERS, VARIABLE_OPS
from checker.terms.term import ONE, OUTCOME, TRUE, ZERO, Term, fresh, make, substitute, subterms

_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_WRITTEN_AS = {op: name for name, op in OVER_SETS.items()}
_CONDITIONAL = {"Mean": "E[%s | %s]", "Prob": "P[%s | %s]", "Var": "Var(%s | %s)"}
GREEK = frozenset(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi
    rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi
    Omega varGamma varDelta varTheta varLambda varPhi varPsi varOmega ell hbar imath jmath""".split()  # noqa: SIM905
)


def show(term: Term, names: Mapping[str, str] | None = None) -> str:
    """The term in claim syntax. `names` gives other spellings for variables, for display only."""
    names = names or {}
    shadowed = {part.name for part in subterms(term)}

    def within(part: Term, level: int) -> str:
        text, own = write(part)
        return text if own >= level else f"({text})"

    def write(part: Term) -> tuple[str, int]:
        op, args = part.op, part.args
        if op in VARIABLE_OPS:
            return names.get(part.name, spelling(part.name)), _ATOM
        if op == "Derivative":
            return derivative(part), _ATOM
        if op in ("Gradient", "MatrixGradient", "Hessian"):
            body, x, at = as_gradient(part)
            point = "" if at is x else f", at={within(at, _OR)}"
            return f"{op.removeprefix('Matrix')}({within(body, _OR)}, {write(x)[0]}{point})", _ATOM
        if op in BINDERS:
            return binder(part), _ATOM
        if op in RELATIONS:
            return f"{within(args[0], _SUM)} {op} {within(args[1], _SUM)}", _RELATION
        match op:
            case "num":
                text = _digits(part.value.numerator)
                if part.value.denominator > 1:
                    return f"{text}/{_digits(part.value.denominator)}", _PRODUCT
                return text, _ATOM if part.value >= 0 else _SIGN
            case "E":
                return "exp(1)" if op in shadowed else op, _ATOM
            case "pi":
                return "(4*atan(1))" if op in shadowed else op, _ATOM
            case "+" | "-":
                return f"{within(args[0], _SUM)} {op} {within(args[1], _PRODUCT)}", _SUM
            case "*" | "/":
                return f"{within(args[0], _PRODUCT)}{op}{within(args[1], _POWER)}", _PRODUCT
            case "matmul":
                return f"{within(args[0], _PRODUCT)}@{within(args[1], _POWER)}", _PRODUCT
            case "transpose":
                return f"{within(args[0], _ATOM)}.T", _ATOM
            case "matrix" | "entries" | "sized":
                return write(args[0])
            case "Identity" if not args:
                return "I", _ATOM
            case "neg":
                return f"-{within(args[0], _POWER)}", _SIGN
            case "**":
                return f"{within(args[0], _ATOM)}**{within(args[1], _ATOM)}", _POWER
            case "not":
                return f"not {within(args[0], _SUM)}", _NOT
            case "and" | "or" if not args:
                return "0 == 0" if op == "and" else "0 == 1", _RELATION
            case "and" | "or":
                level = _AND if op == "and" else _OR
                return f" {op} ".join(within(arg, level + 1) for arg in args), level
            case "chain":
                rest = "".join(f" {link.op} {within(link.args[1], _SUM)}" for link in args)
                return within(args[0].args[0], _SUM) + rest, _RELATION
            case "Mean" | "Prob":
                return f"{'E' if op == 'Mean' else 'P'}[{within(args[0], _OR)}]", _ATOM
            case "Mean_given" | "Prob_given" | "Var_given" | "Mean_on" | "Prob_on":
                given = ", ".join(within(each, _OR) for each in (args[1].args if args[1].op == "joint" else args[1:]))
                return _CONDITIONAL[op.partition("_")[0]] % (within(args[0], _OR), given), _ATOM
            case "in":
                if not (found := set_of(part)):
                    return write(make("<", ZERO, *args))
                return f"{within(found[0], _SUM)} in {write(found[1])[0]}", _RELATION
            case "finite" if args[0].op == "Sup" and args[0].args[0].args[0] is ZERO and (held := _held(args[0])):
                return f"nonempty({write(held)[0]})", _ATOM
        args = tuple(arg for arg in args if arg is not OUTCOME)
        head = names.get(part.name, spelling(part.name)) or op
        return f"{head}({', '.join(within(arg, _OR) for arg in args)})" if args else head, _ATOM

    def derivative(part: Term) -> str:
        if found := as_primed(part):
            head, bracket, rest = write(found[0])[0].partition("(")
            return head + "'" * found[1] + bracket + rest
        body, x, order, at = as_derivative(part)
        options = [write(x)[0], *([str(order)] if order > 1 else []), *([] if at is x else [f"at={write(at)[0]}"])]
        return f"Derivative({within(body, _OR)}, {', '.join(options)})"

    def binder(part: Term) -> str:
        body, bound, *limits = part.args
        if bound is OUTCOME:
            return f"surely({within(body, _OR)})"
        # The bound variable must not read as anything else in the body.
        others = [each for each in subterms(body) if each in part.variables or each.op.endswith("call")]
        taken = [make("real", name=spelling(each.name)) for each in others]
        preferred = [spelling(bound.name), *("ijkl" if bound.op == "int" else "xyz")]
        unused = [name for name in preferred if name.isidentifier() and make("real", name=name) not in taken]
        shown = fresh(make(bound.op, name=(*unused, "i")[0]), taken)
        scope, conditions = [within(limit, _OR) for limit in limits] or [bound.op], ""
        head, body = _WRITTEN_AS.get(part.op, part.op.removesuffix("_family")), substitute(body, {bound: shown})
        if part.op == "Series":
            head, scope = "Sum", [*scope, "oo"]
        elif part.op in ANALYSIS and bound.op == "int":
            scope.append("int")
        elif part.op in SET_BINDERS:
            body, condition = body.args
            if held := _held(part):
                scope = [write(held)[0]]
                if part.op in ("SumOver", "Count") and body is ONE:
                    return f"card({scope[0]})"
            elif condition is not TRUE:
                conditions = f", {within(condition, _OR)}"
        return f"{head}({within(body, _OR)}, ({write(shown)[0]}, {', '.join(scope)}){conditions})"

    return write(term)[0]


def as_derivative(term: Term) -> tuple[Term, Term, int, Term]:
    """The function, a variable fit to be shown, the order and the point of a derivative."""
    (body, bound, at), order = term.args, 1
    while body.op == "Derivative" and body.args[2] is bound and bound not in body.args[0].variables - {body.args[1]}:
        body, bound, order = body.args[0], body.args[1], order + 1
    others = body.variables - {bound}
    names = [make("real", name=spelling(each.name)) for each in subterms(body) if each in others or each.op == "call"]
    x = at if at.op == "real" and at not in others else fresh(make("real", name=spelling(bound.name) or "x"), names)
    return substitute(body, {bound: x}), x, order, at


def as_gradient(term: Term) -> tuple[Term, Term, Term]:
    """The function, a symbol fit to be shown, and the point of a gradient or a Hessian."""
    body, bound, at = term.args
    others, symbol = body.variables - {bound}, at.args[0] if at.op in ("matrix", "sized") else at
    if symbol.op == "vector" and symbol not in others:
        return substitute(body, {bound: symbol}), at, at
    x = fresh(make("vector", name=spelling(bound.name) or "x"), others)
    return substitute(body, {bound: x}), x, at


def as_primed(term: Term) -> tuple[Term, int] | None:
    """f(u) and the number of primes, for f''(u)."""
    body, x, order, at = as_derivative(term)
    is_plain = body.op == "call" and [arg for arg in body.args if arg is not OUTCOME] == [x]
    return (substitute(body, {x: at}), order) if is_plain else None


def set_of(membership: Term) -> tuple[Term, Term] | None:
    """The element and the set of `x in A`."""
    call = membership.args[0] if membership.op == "in" else ZERO
    args = [arg for arg in call.args if arg is not OUTCOME]
    return (args[-1], make("call", *args[:-1], name=call.name)) if call.op == "call" and args else None


def _held(binder: Term) -> Term | None:
    """The named set of numbers that a binder runs over, if its condition says no more."""
    x, found = binder.args[1], set_of(binder.args[0].args[1])
    return found[1] if found and found[0] is x and x.op == "real" and x not in found[1].variables else None


def spelling(name: str) -> str:
    """A name without the mark, from "@" on, that keeps bound variables and local functions apart from namesakes."""
    return name.partition("@")[0]


def _digits(number: int) -> str:
    return f"{Decimal(number):f}"  # str() refuses integers of more than 4,300 digits
