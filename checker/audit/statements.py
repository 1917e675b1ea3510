"""Rows of the kernel's two tables as propositions of Coq, in the words of proofs/coq/Meaning.v."""

from collections.abc import Sequence

from checker.kernel.meaning import is_integer_valued
from checker.terms import BINDERS, OUTCOME, RELATIONS, Term, is_random, make, sort_of, subterms, variables_of
from checker.terms.operators import CALLS, CHOICES, SET_BINDERS

_INFIX = {**{op: op for op in ("+", "-", "*", *RELATIONS)}, "==": "=", "!=": "<>", "and": "/\\", "or": "\\/"}
_PREFIX = {"/": "div", "**": "power", "neg": "-", "Abs": "Rabs", "Min": "Rmin", "Max": "Rmax"}
_OF_VECTORS = {"+": "vector_plus", "Sum": "vector_Sum", "Mean": "vector_Mean"}
_INDEPENDENCE = frozenset({"independent", "independent_family"})
_TOTAL = frozenset({"+", "-", "*", "neg", "Abs", "Min", "Max", "exp", "floor", "inner", "norm", "chain", *RELATIONS})


def scalar_row(conditions: Sequence[Term], conclusion: Term) -> str:
    """Core formulas, which have a value everywhere, whatever stands in for those that are lacking."""
    names = sorted(variables_of(*conditions, conclusion), key=lambda x: x.name)
    binders = "".join(f" ({x.name} : {_type(x)})" for x in names)
    return f"forall (J : Junk){binders},\n  {' -> '.join(map(_value, (*conditions, conclusion)))}"


def structured_row(premises: Sequence[Term], conclusion: Term) -> str:
    """If each premise has a value and holds, so does the conclusion."""
    parts = subterms(*premises, conclusion)
    ops = {part.op for part in parts}
    binders = ["(J : Junk)"]
    binders += ["(E : Expectation)"] if OUTCOME in parts else []
    binders += ["(S : Space)"] if any(sort_of(part) == "vector" for part in parts) else []
    binders += ["(V : VectorExpectation E S)"] if any((x.op, sort_of(x)) == ("Mean", "vector") for x in parts) else []
    binders += ["(C : DominatedConvergence E)"] if ops & {"Prob", *_INDEPENDENCE} else []
    binders += ["(B : Basis S)"] if ops & _INDEPENDENCE and "inner" in ops else []
    binders += ["(G : Conditioning E)"] if ops & {"Mean_given", "known"} else []
    binders += [f"(L : Elements {each})" for each in sorted({_type(x.args[1]) for x in parts if x.op in SET_BINDERS})]
    calls = {_letter(part): part for part in parts if part.op in CALLS}
    for name, call in sorted(calls.items()):  # Coq checks that the other uses of the letter have this type too
        takes = "".join(f"{_type(arg)} -> " for arg in call.args)
        binders += [f"({name} : {takes}{_type(call)})", f"({name}_has : {takes}Prop)"]
    free = frozenset().union(*(each.variables for each in (*premises, conclusion))) - {OUTCOME}
    binders += [f"({x.name} : {_type(x)})" for x in sorted(free, key=lambda x: x.name)]
    surely = [make("forall", each, OUTCOME) if is_random(each) else each for each in (*premises, conclusion)]
    return f"forall {' '.join(binders)},\n  {' -> '.join(map(_holds, surely))}"


def _letter(term: Term) -> str:
    return "o" if term is OUTCOME else term.name + "'" * term.name.isupper()  # Z is a type


def _type(term: Term) -> str:
    if term.op in CHOICES:
        return _type(term.args[1])
    return "Z" if is_integer_valued(term) else "R" if sort_of(term) == "number" else sort_of(term)


def _integer(term: Term) -> str:
    args = [_integer(arg) for arg in term.args]
    if term.op in ("num", "int"):
        return term.name or f"({term.value})%Z"
    return f"(- {args[0]})%Z" if term.op == "neg" else f"({args[0]} {_INFIX[term.op]} {args[1]})%Z"


def _argument(term: Term) -> str:
    return _integer(term) if is_integer_valued(term) else _value(term)


def _value(term: Term) -> str:
    """A term's value where it has one, or the truth of a formula on those values."""
    match term.op, term.args:
        case "num", _:
            return f"({term.value})" if term.value < 0 or term.value.denominator > 1 else str(term.value)
        case "real" | "vector" | "outcome", _:
            return _letter(term)
        case "int", _:
            return f"(IZR {term.name})"
        case "pi", _:
            return "PI"
        case "and" | "or", []:
            return "True" if term.op == "and" else "False"
        case "call" | "vector_call", args:
            return f"({' '.join([_letter(term), *map(_argument, args)])})"
        case "Lp" | "Prob" | "Var" | "Prob_given", _:
            return _value(_spelt_out(term))
        case "If", [condition, one, other]:
            return f"(If {_truth(condition)} {_value(one)} {_value(other)})"
        case "Mean_given", [x, given]:
            return f"(given (fun o => {_value(x)}) (fun o => {_value(given)}) {_value(given)})"
        case op, [where, x] if op in SET_BINDERS:
            first = {"Count": "", "Nth": _value(where.args[0])}.get(op, f"(fun {x.name} => {_value(where.args[0])})")
            return f"({op} {first} (fun {x.name} => {_truth(where.args[1])}))"
    name = _OF_VECTORS[term.op] if sort_of(term) == "vector" else _PREFIX.get(term.op, term.op)
    if term.op in (*BINDERS, "Mean"):
        body, index, *limits = (*term.args, OUTCOME) if term.op == "Mean" else term.args
        return f"({' '.join([name, f'(fun {_letter(index)} => {_value(body)})', *map(_integer, limits)])})"
    parts = [_value(arg) for arg in term.args]
    infix = _INFIX.get(term.op) if name == term.op else None
    return f"({f' {infix} '.join(parts)})" if infix else f"({name} {' '.join(parts)})"


def _truth(condition: Term) -> str:
    """Of the condition of a set or of an If, where it has a value."""
    match condition.op, condition.args:
        case "in", [x]:
            return f"(0 < {_value(x)})"
        case "or", [first, second]:
            return f"({_truth(first)} \\/ {_truth(second)})"
    return _integer(condition) if all(map(is_integer_valued, condition.args)) else _value(condition)


def _needs_of_set(binder: Term) -> list[str]:
    (term, condition), x = binder.args[0].args, binder.args[1]
    members, values = f"(fun {x.name} => {_truth(condition)})", f"(fun {x.name} => {_value(term)})"
    own = {"Sup": f"has_Sup {values}", "MaxOver": f"has_Max {values}", "ArgMax": f"has_Max {values}"}
    if binder.op == "Nth":
        return [_for_all(_all(_needs(condition)), x)]
    everywhere = _all([_all(_needs(condition)), f"({_truth(condition)} -> {_all(_needs(term))})"])
    return [_for_all(everywhere, x), f"({own.get(binder.op, 'is_finite')} {members})"]


def _spelt_out(term: Term) -> Term:
    match term.op, term.args:
        case "Prob", [event]:
            return make("Mean", make("Ind", event))
        case "Prob_given", [event, given]:
            return make("Mean_given", make("Ind", event), given)
        case "Var", [x]:
            return make("Mean", (x - make("Mean", x)) ** 2)
    x, p = term.args
    return make("Mean", make("Abs", x) ** p) ** (1 / p)


def _needs(term: Term) -> list[str]:
    """All that it takes for a term to have a value."""
    match term.op, term.args:
        case "Lp" | "Prob" | "Var" | "Prob_given", _:
            return _needs(_spelt_out(term))
        case "Ind" | "in", [event]:
            return _needs(event)
        case "or", [first, second]:
            return [*_needs(first), f"(~ {_truth(first)} -> {_all(_needs(second))})"]
        case "If", [condition, one, other] if not _needs(other):
            return [*_needs(condition), f"({_truth(condition)} -> {_all(_needs(one))})"]
        case op, _ if op in SET_BINDERS:
            return _needs_of_set(term)
        case "Mean_given", args:
            return [need for arg in args for need in _needs(make("Mean", arg))]
        case "Sum" | "Product" | "Maximum" | "Mean", [body, *scope]:
            inhabited = [_holds(make("<=", *scope[1:]))] if term.op == "Maximum" else []
            return inhabited + ([_for_all(_all(_needs(body)), *scope)] if _needs(body) else [])
        case "call" | "vector_call", args:
            own = [f"({' '.join([f'{_letter(term)}_has', *map(_argument, args)])})"]
        case "/", [_, divisor]:
            own = [f"({_value(divisor)} <> 0)"]
        case "**", [base, exponent]:
            own = [f"(power_has {_value(base)} {_value(exponent)})"]
        case op, args if op in _TOTAL or not args:
            own = []
        case op, _:
            raise ValueError(f"the audit does not know where {op} has a value")
    return list(dict.fromkeys([*(need for arg in term.args for need in _needs(arg)), *own]))


def _holds(condition: Term) -> str:
    match condition.op, condition.args:
        case "forall", [body, *scope]:
            return _for_all(_holds(body), *scope)
        case "and" | "chain", parts:
            return _all([_holds(part) for part in parts])
        case "or", [first, second] if first.op in RELATIONS:  # the second is read only if the first is false
            return _all([*_needs(first), f"({_value(first)} \\/ {_holds(second)})"])
        case "or", [first, second] if first.op == "not":
            return _all([*_needs(first.args[0]), f"({_truth(first.args[0])} -> {_holds(second)})"])
        case "in", _:
            return _all([*_needs(condition), _truth(condition)])
        case "finite", [x]:
            return _all(_needs(x))
        case "known", [x, given]:
            return _for_all(_holds(make("==", make("Mean_given", x, given), x)))
        case "same_law", [x, y]:
            stated = f"(same_law (fun o => {_value(x)}) (fun o => {_value(y)}))"
            return _all([*_needs(make("Mean", x)), *_needs(make("Mean", y)), stated])
        case "independent", [x, y]:  # it also says that its members have a value at every outcome
            stated = f"(independent (fun o => {_value(x)}) (fun o => {_value(y)}))"
            return _all([*_needs(make("Mean", x)), *_needs(make("Mean", y)), stated])
        case "independent_family", [x, index, low, high]:
            stated = f"(independent_family (fun {index.name} o => {_value(x)}) {_integer(low)} {_integer(high)})"
            return _all([*_needs(make("Sum", make("Mean", x), index, low, high)), stated])
        case op, sides if op in RELATIONS:
            integers = all(map(is_integer_valued, sides))
            return _integer(condition) if integers else _all([*_needs(condition), _value(condition)])
    raise ValueError(f"the audit cannot state {condition}")


def _all(parts: Sequence[str]) -> str:
    return "(" + " /\\ ".join(parts) + ")" if parts[1:] else parts[0] if parts else "True"


def _for_all(body: str, index: Term = OUTCOME, *limits: Term) -> str:
    within = f"({_integer(limits[0])} <= {index.name} <= {_integer(limits[1])})%Z -> " if limits else ""
    return f"(forall {_letter(index)} : {_type(index)}, {within}{body})"
