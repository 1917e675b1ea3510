"""Live SymPy objects to steps.

An object is read as SymPy has already built it: by then `x/x` is 1. Only its structure is used, never SymPy's answers.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from checker.proof.document import Document
from checker.proof.facts import is_total
from checker.proof.problem import text_within
from checker.proof.source import InputError
from checker.readers.claims import read_claim
from checker.terms import FUNCTIONS, ONE, PI, RELATIONS, ZERO, E, Sequent, Term, make, num, variable
from checker.terms.domains import partial_parts
from checker.terms.parsing import MAX_DEPTH, MAX_SIZE

_CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}
_NAME = re.compile(r"[^\W\d]\w*")  # in claim text, which has fewer names than Python
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_SETTLED = (
    "SymPy or Python has already reduced this to {}, so there is nothing left to check; "
    "write it with Eq, Ne, or Le(a, b, evaluate=False) and the like, or as text"
)


def read_live(relation: object, assume: Sequence[object], integers: Sequence[str] = ()) -> Document:
    """One step. The relation and each assumption is a SymPy object or claim text; symbols' flags are assumptions."""
    try:
        objects = [each for each in (relation, *assume) if isinstance(each, sympy.Basic)]
        texts = [each for each in (relation, *assume, *integers) if isinstance(each, str)]
        symbols = {symbol.name for each in objects for symbol in each.atoms(sympy.Symbol)}
        words = {word for text in texts if text not in symbols for word in _NAME.findall(text)}
        reader = _Reader({*symbols, *words, *FUNCTIONS, "E", "P", "pi"})
        terms = [each if isinstance(each, str) else reader.condition(each, whole=True) for each in (relation, *assume)]
    except RecursionError:
        raise InputError(f"the expression is more than {MAX_DEPTH} operations deep") from None
    scope = Sequent(tuple(reader.variables.values()), (), ONE)
    claim, *given = (each if isinstance(each, str) else text_within(scope, each) for each in (*terms, *reader.flags))
    flags, given = given[len(assume) :], given[: len(assume)]
    names = {spelt: name for name, spelt in reader.notation.items()}
    whole = {names.get(each, each) for each in integers} | {each.name for each in scope.variables if each.op == "int"}
    real = [each.name for each in scope.variables if each.name not in whole]
    # A symbol that stands only in a function's arguments is not in the text.
    whole -= reader.notation.keys() - {word for text in (claim, *flags, *given) for word in _NAME.findall(text)}
    document = read_claim(claim, [*flags, *given], sorted(whole), real, closed=False, split=False)
    lemma = document.lemmas[0]
    step = replace(lemma.steps[0], notation=reader.notation, unstated=tuple(reader.opaque))
    return replace(document, lemmas=(replace(lemma, steps=(step,)),))


class _Reader:
    def __init__(self, reserved: set[str]) -> None:
        self._reserved = reserved  # a name made up for `\delta` must not mean anything else
        self.variables: dict[Any, Term] = {}
        self.notation: dict[str, str] = {}
        self.flags: list[Term] = []
        self.opaque: list[str] = []
        self._read: dict[Any, Term] = {}

    def condition(self, given: Any, *, whole: bool = False) -> Term:
        if isinstance(given, bool | sympy.logic.boolalg.BooleanAtom):
            raise InputError(_SETTLED.format(given))
        if isinstance(given, sympy.core.relational.Relational):
            return _bounded(make(given.rel_op, self.number(given.lhs), self.number(given.rhs)))
        if isinstance(given, sympy.Implies):
            return _bounded(make("or", make("not", self.condition(given.args[0])), self.condition(given.args[1])))
        for op, kind in _CONNECTIVES.items():
            if isinstance(given, kind):
                parts = sorted(map(self.condition, given.args), key=lambda part: not is_total(part))
                if not (whole and op == "and"):  # which holds, in any order, just where all its parts do
                    _check_order(kind.__name__, parts)
                return _bounded(make(op, *parts))
        raise InputError(f"expected a relation such as x <= y, found an object of type {type(given).__name__}")

    def number(self, given: Any) -> Term:
        if given not in self._read:
            self._read[given] = _bounded(self._number(given))
        return self._read[given]

    def _number(self, given: Any) -> Term:
        if isinstance(given, sympy.Float):
            raise InputError(f"{given} is a float, and so not exact; write sympy.Rational(1, 3) in place of 1/3")
        if isinstance(given, sympy.Rational):
            return num(Fraction(int(given.p), int(given.q)))
        if given is sympy.pi or given is sympy.E:
            return PI if given is sympy.pi else E
        if isinstance(given, sympy.Symbol):
            return self._variable(given)
        if isinstance(given, AppliedUndef):  # it has no value where an argument has none
            doubtful = [each for each in map(self.number, given.args) if not is_total(each)]
            return sum((ZERO * each for each in doubtful), self._variable(given))
        if isinstance(given, sympy.UnevaluatedExpr):
            return self.number(given.args[0])
        if isinstance(given, sympy.Add):
            return reduce(_plus, map(self.number, given.args))
        if isinstance(given, sympy.Mul):
            return reduce(_times, sorted(map(self.number, given.args), key=_is_reciprocal))
        if isinstance(given, sympy.Pow):
            return _power(*map(self.number, given.args))
        name = type(given).__name__
        if name in FUNCTIONS and type(given) is getattr(sympy, name):
            return make(name, *map(self.number, given.args))
        shown = given if not getattr(given, "args", None) else name
        raise InputError(f"{shown} is not supported; the functions are {', '.join(sorted(FUNCTIONS))}")

    def _variable(self, given: Any) -> Term:
        spelt = given.name if isinstance(given, sympy.Symbol) else str(given)
        if spelt in self.notation.values():
            raise InputError(f"two different symbols are named {spelt}; SymPy tells them apart by their assumptions")
        name = (
            spelt
            if spelt.isidentifier() and _NAME.fullmatch(spelt)
            else re.sub(r"\W+", "_", spelt, flags=re.ASCII).strip("_")
        )
        name = name if name.isidentifier() and name not in _CONNECTIVES else f"v_{name}"
        while name in self.notation or (name != spelt and name in self._reserved):
            name += "_"
        term = self.variables[given] = variable(name, integer=bool(given.is_integer))
        self.notation[name] = spelt
        self.flags += _flags(given, term)
        if isinstance(given, AppliedUndef):
            self.opaque.append(spelt)
        return term


def _check_order(name: str, parts: Sequence[Term]) -> None:
    """`and` and `or` stop early, so their order matters if parts lack values at different points. SymPy forgets it."""
    doubtful = [part for part in parts if not is_total(part)]
    alike = all(part.op in RELATIONS and partial_parts(part) == partial_parts(doubtful[0]) for part in doubtful)
    if len(doubtful) > 1 and not alike:
        reason = "several parts that may have no value, and SymPy does not keep their order"
        raise InputError(f"this {name} has {reason}; write it as text, with `{name.lower()}`")


def _flags(given: Any, term: Term) -> list[Term]:
    """To drop a flag would refute a true claim, so one that cannot be stated is an error."""
    stated = {flag: True for flag in ("integer", "even", "odd", *_SIGNS) if getattr(given, f"is_{flag}")}
    sign = next((relation for flag, relation in _SIGNS.items() if flag in stated), None)
    flags = [make(sign, term, num(0))] if sign else []
    if "even" in stated or "odd" in stated:
        flags.append(make("==", 2 * make("floor", term / 2), term if "even" in stated else term - 1))
    if isinstance(given, sympy.Symbol):
        implied = sympy.Symbol("x", real=True, **stated).assumptions0
        if lost := sorted(flag for flag, value in given.assumptions0.items() if implied.get(flag) != value):
            raise InputError(f"{given} has SymPy assumptions that cannot be used ({', '.join(lost)}); use `assume`")
    return flags


def _bounded(term: Term) -> Term:
    if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
        raise InputError(f"the expression is more than {MAX_DEPTH} operations deep or {MAX_SIZE:,} long")
    return term


def _is_reciprocal(term: Term) -> bool:
    return term.op == "/" and term.args[0] is ONE


def _plus(total: Term, term: Term) -> Term:
    if term.op == "num" and term.value < 0:
        return total - num(-term.value)
    return total - term.args[0] if term.op == "neg" else total + term


def _times(product: Term, factor: Term) -> Term:
    if _is_reciprocal(factor):
        return product / factor.args[1]
    return -factor if product is num(-1) else product * factor


def _power(base: Term, exponent: Term) -> Term:
    if exponent is num(-1):
        return ONE / base
    return make("sqrt", base) if exponent is num(Fraction(1, 2)) else base**exponent
