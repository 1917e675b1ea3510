"""What a name or an expression in a derivation can stand for."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.proof.facts import Fact, Opaque
from checker.proof.source import InputError, Span
from checker.proof.texts import Meanings, Written
from checker.readers.python.modules import Builtin, Function, Module, Symbol
from checker.readers.python.syntax import Node
from checker.terms import Term, is_condition
from checker.terms.structures import plain_sort

NUMBER, VECTOR, CONDITION = "a number", "a vector", "a condition"
MATRIX, ROW = "a matrix", "a row"
_BLOCKS = ast.FunctionDef | ast.With | ast.If


@dataclass(frozen=True)
class Names:
    """The names in reach: those of a lemma or an abbreviation, then those of its file."""

    module: Module
    local: dict[str, Value] = field(default_factory=dict)
    assigned: frozenset[str] = frozenset()  # somewhere in this lemma or abbreviation; never the file's, as in Python
    hidden: frozenset[Term] = frozenset()  # variables whose names an index has taken
    _meanings: dict[int, Meanings] = field(default_factory=dict, init=False)  # by the count of names, which only grows

    def meanings(self) -> Meanings:
        """The terms that the local names stand for."""
        if (count := len(self.local)) not in self._meanings:
            terms = {name: each.term for name, each in self.local.items() if isinstance(each, Written | Parameter)}
            self._meanings[count] = terms
        return self._meanings[count]

    def nested(self) -> Names:
        return replace(self, local=dict(self.local))

    def within(self, node: ast.FunctionDef | ast.Lambda, arguments: Mapping[str, Value]) -> Names:
        return Names(self.module, {**self.local, **arguments}, self.assigned | _assigned(node))

    def span(self, node: Node) -> Span:
        return self.module.file.span(node)

    def error(self, where: Node | Span, message: str) -> InputError:
        return self.module.file.error(where, message)

    def define(self, name: str, node: Node, value: Value) -> None:
        if name in self.local:
            raise self.error(node, f"{name} already has a meaning here; give each definition its own name")
        self.local[name] = value


@dataclass(frozen=True)
class Abbreviation:
    """A `def` or a `lambda` that stands for its formula."""

    node: ast.FunctionDef | ast.Lambda
    names: Names


@dataclass(frozen=True)
class Named:
    """Facts that the author has given a name."""

    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Parameter:
    """A variable or an object. Unlike a definition, it is placed wherever it is used."""

    term: Term


Value = (
    Written
    | Parameter
    | Opaque
    | Abbreviation
    | Named
    | Builtin
    | Function
    | Module
    | Symbol
    | str
    | tuple["Value", ...]
)


def _assigned(node: ast.AST) -> frozenset[str]:
    """The names that a block's lines define, but not those within its own definitions."""
    found: set[str] = set()
    for line in (*node.body, *getattr(node, "orelse", ())) if isinstance(node, _BLOCKS) else ():
        if isinstance(line, ast.Assign):
            found |= {each.id for target in line.targets for each in ast.walk(target) if isinstance(each, ast.Name)}
        else:
            found |= {line.name} if isinstance(line, ast.FunctionDef) else _assigned(line)
    return frozenset(found)


def sort_of(term: Term) -> str:
    if term.op == "object":
        return "an object"
    return CONDITION if is_condition(term) else f"a {plain_sort(term)}"


def describe(value: Value) -> str:
    match value:
        case Written(term) | Parameter(term):
            return sort_of(term)
        case Named():
            return "a fact, which belongs in by(...)"
        case Function():
            return "a lemma, which is applied on a line of its own or in by(...)"
        case Builtin(name):
            return name
        case str():
            return "text"
        case tuple():
            return "a list"
        case Module():
            return "a file"
    return "a function"


def assign(target: ast.expr, value: Value, names: Names) -> None:
    if isinstance(target, ast.Name):
        names.define(target.id, target, value)
    elif isinstance(target, ast.Tuple) and isinstance(value, tuple) and len(value) == len(target.elts):
        for each, part in zip(target.elts, value, strict=True):
            assign(each, part, names)
    else:
        raise names.error(target, "expected a name here, or as many names as there are values")


def bind(call: ast.Call, parameters: Sequence[str], names: Names, optional: Sequence[str] = ()) -> dict[str, ast.expr]:
    """The argument for each parameter, as Python would pair them."""
    callee, expected = names.module.file.text(call.func), [*parameters, *optional]
    if len(call.args) > len(expected):
        raise names.error(call, f"too many arguments: {callee} takes ({', '.join(expected)})")
    found = dict(zip(expected, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg is None or keyword.arg not in expected:
            raise names.error(keyword, f"{callee} has no such parameter; it takes ({', '.join(expected)})")
        if keyword.arg in found:
            raise names.error(keyword, f"{keyword.arg} is given twice")
        found[keyword.arg] = keyword.value
    if missing := [name for name in parameters if name not in found]:
        raise names.error(call, f"{callee} needs a value for {', '.join(missing)}")
    return {name: found[name] for name in expected if name in found}


def plain_parameters(node: ast.FunctionDef | ast.Lambda, names: Names) -> list[ast.arg]:
    spec = node.args
    extra: list[Node] = [*spec.defaults, *spec.kwonlyargs, *spec.posonlyargs, *filter(None, (spec.vararg, spec.kwarg))]
    if extra:
        raise names.error(extra[0], "only plain parameters are supported: no defaults, * or /")
    for index, parameter in enumerate(spec.args):
        if any(parameter.arg == earlier.arg for earlier in spec.args[:index]):
            raise names.error(parameter, f"there are two parameters called {parameter.arg}")
    return spec.args
