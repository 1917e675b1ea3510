"""Terms as SymPy objects, for the Python API."""

from typing import Any

import sympy

from checker.proof.source import InputError
from checker.terms import FUNCTIONS, RELATIONS, Term

_CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}


def to_sympy(term: Term) -> Any:
    """The term as written, unevaluated. Any further operation on it lets SymPy simplify."""
    args = [to_sympy(arg) for arg in term.args]
    match term.op:
        case "num":
            return sympy.Rational(term.value.numerator, term.value.denominator)
        case "real" | "int":
            return sympy.Symbol(term.name, **{"integer" if term.op == "int" else "real": True})
        case "pi" | "E":
            return getattr(sympy, term.op)
        case "+" | "*" | "**":
            return {"+": sympy.Add, "*": sympy.Mul, "**": sympy.Pow}[term.op](*args, evaluate=False)
        case "neg":
            return sympy.Mul(-1, *args, evaluate=False)
        case "-":
            return sympy.Add(args[0], sympy.Mul(-1, args[1], evaluate=False), evaluate=False)
        case "/":
            return sympy.Mul(args[0], sympy.Pow(args[1], -1, evaluate=False), evaluate=False)
        case "chain":
            return sympy.And(*args, evaluate=False)
    if term.op in RELATIONS:
        return sympy.Rel(*args, term.op, evaluate=False)
    if term.op not in (*_CONNECTIVES, *FUNCTIONS):
        raise InputError("only a scalar step has a SymPy form; see the result's `statement`")
    return (_CONNECTIVES.get(term.op) or getattr(sympy, term.op))(*args, evaluate=False)
