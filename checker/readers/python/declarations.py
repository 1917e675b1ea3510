"""The kinds of parameters, and the calls that declare symbols, opaque functions and predicates."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING, cast, get_args

from checker.proof.facts import Kind, Opaque
from checker.readers.python.modules import Builtin, Symbol
from checker.readers.python.values import Names, Value, bind
from checker.terms import FUNCTIONS

if TYPE_CHECKING:
    from checker.readers.python.expressions import Expressions

DECLARING = ("Symbol", "symbols", "Function", "IndexedBase", "opaque", "predicate")
_SYMPY_FLAGS: dict[frozenset[str], Kind] = {
    frozenset(): "Real",
    frozenset({"nonnegative"}): "NonNeg",
    frozenset({"positive"}): "Pos",
    frozenset({"integer"}): "Int",
    frozenset({"integer", "nonnegative"}): "Nat",
}


def kind_of(expressions: Expressions, node: ast.expr, names: Names) -> tuple[Kind, bool]:
    """The kind of values that an annotation names, and whether they are random."""
    if isinstance(node, ast.Subscript) and expressions.value(node.value, names) == Builtin("Random"):
        kind, random = kind_of(expressions, node.slice, names)
        if random or kind == "Object":
            raise names.error(node.slice, "a random variable's values are numbers or vectors")
        return kind, True
    value = expressions.value(node, names)
    if value == Builtin("Random"):
        return "Real", True
    if value == Builtin("Matrix"):
        raise names.error(node, 'a matrix is a parameter with a shape, as in `A: Matrix("m", "n")`')
    if not isinstance(value, Builtin) or value.name not in get_args(Kind):
        raise names.error(node, "expected Real, NonNeg, Pos, Int, Nat, Vector, Random or Object here")
    return cast(Kind, value.name), False


def read(expressions: Expressions, name: str, node: ast.Call, names: Names) -> Value:
    """A call of one of the DECLARING names."""
    if name == "opaque":
        given = bind(node, ["name"], names, ["values"])
        kind, random = kind_of(expressions, given["values"], names) if len(given) > 1 else ("Real", False)
        return _shared(expressions, given["name"], kind, names, random=random)
    if name == "predicate":
        return _shared(expressions, bind(node, ["name"], names)["name"], "Predicate", names)
    return _sympy_declaration(expressions, name, node, names)


def _sympy_declaration(expressions: Expressions, name: str, node: ast.Call, names: Names) -> Value:
    flags = {each.arg or "" for each in node.keywords if ast.unparse(each) != "real=True"}
    affirmed = all(ast.unparse(each.value) == "True" for each in node.keywords)
    kind = _SYMPY_FLAGS.get(frozenset(flags)) if affirmed else None
    if len(node.args) != 1:
        raise names.error(node, f"{name} takes one name in quotes")
    if name in ("Function", "IndexedBase"):
        if kind is None:
            raise names.error(node, "only real, positive, nonnegative and integer are supported, set to True")
        return _shared(expressions, node.args[0], kind, names)
    if kind != "Real":
        raise names.error(node, "state a symbol's range where a lemma takes it as a parameter, not in flags")
    symbols = tuple(Symbol(each) for each in re.findall(r"[^\s,]+", expressions.text(node.args[0], names)))
    return symbols[0] if len(symbols) == 1 else symbols


def _shared(expressions: Expressions, node: ast.expr, kind: Kind, names: Names, *, random: bool = False) -> Opaque:
    """As in SymPy, the same name in two files is the same function."""
    name = expressions.text(node, names)
    if not name.isidentifier() or name in FUNCTIONS:
        raise names.error(node, "an opaque name is one word, and not that of a built-in function")
    declared = Opaque(name, kind, random=random)
    opaque = expressions.vocabulary.opaques.setdefault(name, declared)
    if opaque != declared:
        there, here = (f"Random[{each.kind}]" if each.random else each.kind for each in (opaque, declared))
        raise names.error(node, f"{name} is declared as {there} elsewhere, and as {here} here")
    return opaque
