"""The top level of derivation files: what each name stands for, and imports, which are resolved by reading."""

from __future__ import annotations

import ast
import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from checker import authoring
from checker.files import read_source
from checker.proof.source import Source
from checker.readers.python.syntax import File, Node
from checker.terms import FUNCTIONS
from checker.terms.operators import spellings

SYMPY_NAMES = frozenset(
    {*FUNCTIONS, *spellings("python"), "Sum", "Product", "O"}
    | {"Derivative", "diff", "Integral", "integrate", "Limit", "oo", "gamma", "beta", "digamma", "erf"}
    | {"root", "pi", "E", "Rational", "Integer", "S", "Symbol", "symbols", "Function", "IndexedBase"}
)
_LIBRARIES = {"sympy": SYMPY_NAMES, "checker": frozenset(authoring.__all__)}
_PYTHON_NAMES = {"abs": "Abs", "min": "Min", "max": "Max", "sum": "Sum", "all": "all", "any": "any"}


@dataclass(frozen=True)
class Builtin:
    """A name from SymPy or from `checker`, or one of those two itself."""

    name: str


@dataclass(frozen=True)
class Definition:
    """`name = value` at the top level, or the `index`th of `count` names that are assigned at once."""

    value: ast.expr
    module: Module
    index: int | None = None
    count: int = 1


@dataclass(frozen=True)
class Function:
    """A `def` at the top level: a lemma if it has a decorator, and otherwise an abbreviation."""

    node: ast.FunctionDef
    module: Module


@dataclass(frozen=True)
class _Import:
    node: Node
    origin: str
    level: int
    name: str | None  # None for the module itself


class Module:
    def __init__(self, file: File, path: Path, loader: Loader) -> None:
        self.file, self.path, self.loader = file, path, loader
        self.lemmas: list[Function] = []
        self._names: dict[str, Definition | Function | _Import] = {}
        self._stars: list[_Import] = []
        self._imports: dict[_Import, Binding] = {}
        self._resolving: set[str] = set()
        for node in file.tree.body:
            self._declare(node)

    def find(self, name: str) -> Binding | None:
        if name in self._resolving:
            return None
        self._resolving.add(name)
        try:
            found = self._names.get(name)
            if found is not None:
                return self._imported(found) if isinstance(found, _Import) else found
            starred = (member(self._origin(star), name) for star in reversed(self._stars))
            return next(filter(None, starred), Builtin(_PYTHON_NAMES[name]) if name in _PYTHON_NAMES else None)
        finally:
            self._resolving.remove(name)

    def check_imports(self) -> None:
        for each in (*self._names.values(), *self._stars):
            if isinstance(each, _Import):
                self._imported(each)

    def advice(self, name: str, local: list[str]) -> str:
        """What to do about a name that is not declared."""
        for library in ("checker", "sympy"):
            if name in _LIBRARIES[library] and len(name) > 1:
                return f"import it from {library}"
        close = difflib.get_close_matches(name, [*local, *self._names], 1)
        return f"did you mean {close[0]}?" if close else "make it a parameter of the lemma, or define it"

    def _declare(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant(str())) | ast.ImportFrom("__future__") | ast.Assign([ast.Name("__all__")]):
                pass
            case ast.Import(aliases):
                for alias in aliases:
                    origin = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._bind(alias.asname or origin, alias, _Import(alias, origin, 0, None))
            case ast.ImportFrom(module, aliases, level):
                for alias in aliases:
                    if alias.name == "*":
                        self._stars.append(_Import(node, module or "", level, None))
                    else:
                        found = (module, level, alias.name) if module else (alias.name, level, None)
                        self._bind(alias.asname or alias.name, alias, _Import(alias, *found))
            case ast.Assign([ast.Name(name) as target], value) | ast.AnnAssign(ast.Name(name) as target, _, value) if (
                value
            ):
                self._bind(name, target, Definition(value, self))
            case ast.Assign([ast.Tuple(targets)], value) if all(isinstance(each, ast.Name) for each in targets):
                for index, each in enumerate(targets):
                    self._bind(ast.unparse(each), each, Definition(value, self, index, len(targets)))
            case ast.FunctionDef(name):
                self._bind(name, node, Function(node, self))
                if node.decorator_list:
                    self.lemmas.append(Function(node, self))
                elif not isinstance(node.body[-1], ast.Return):  # or a lemma would silently go unchecked
                    raise self.file.error(node.body[-1], "a definition ends with `return`; a lemma needs @lemma(...)")
            case _:
                message = "a derivation is read and not run, so it holds only imports, definitions and lemmas"
                raise self.file.error(node, message)

    def _bind(self, name: str, node: Node, value: Definition | Function | _Import) -> None:
        if name in self._names:
            raise self.file.error(node, f"{name} is defined twice; give each definition its own name")
        self._names[name] = value

    def _imported(self, wanted: _Import) -> Binding:
        if wanted in self._imports:
            return self._imports[wanted]
        origin = self._origin(wanted)
        found = origin if wanted.name is None else member(origin, wanted.name)
        if found is None:
            known = "is not supported in derivations" if origin == Builtin("sympy") else "does not exist"
            raise self.file.error(wanted.node, f"{wanted.origin}.{wanted.name} {known}")
        self._imports[wanted] = found
        return found

    def _origin(self, wanted: _Import) -> Builtin | Module:
        parts = wanted.origin.split(".")
        if not wanted.level and wanted.origin == "checker.library":
            return self.loader.load(Path(authoring.__file__).with_name("library.py"))
        if not wanted.level and parts[0] in _LIBRARIES:
            return Builtin("sympy.abc" if wanted.origin == "sympy.abc" else parts[0])
        here = self.path.parent
        if wanted.level:
            folders = [here.joinpath(*[".."] * (wanted.level - 1))]
        else:  # beside this file, or from the folder that holds the package it is in
            above = enumerate(reversed(here.resolve().parts), 1)
            folders = [here, *(here.joinpath(*[".."] * up) for up, folder in above if folder == parts[0])]
        for folder in folders:
            path = Path(os.path.normpath(folder.joinpath(*parts[:-1], parts[-1] + ".py")))
            if os.path.isfile(path):
                return self.loader.load(path)
        message = f"cannot find {parts[-1]}.py; a derivation imports only from sympy, checker and other derivations"
        raise self.file.error(wanted.node, message)


@dataclass(frozen=True)
class Symbol:
    """A SymPy symbol. In a lemma it stands for the parameter of the same name."""

    name: str


Binding = Builtin | Definition | Function | Module | Symbol


def member(origin: Builtin | Module, name: str) -> Binding | None:
    if isinstance(origin, Module):
        return origin.find(name)
    if origin.name == "sympy.abc":
        return Symbol(name)
    return Builtin(name) if name in _LIBRARIES.get(origin.name, ()) else None


class Loader:
    """Reads each file once, however it is spelled."""

    def __init__(self, overrides: Mapping[str, str]) -> None:
        self._overrides = {os.path.realpath(file): text for file, text in overrides.items()}
        self._modules: dict[str, Module] = {}

    def load(self, path: Path) -> Module:
        key = os.path.realpath(path) if "\0" not in str(path) else ""
        if key not in self._modules:
            source = Source(path.as_posix(), self._overrides[key]) if key in self._overrides else read_source(path)
            self._modules[key] = Module(File(source), path, self)
        return self._modules[key]

    def sources(self) -> dict[str, Source]:
        return {module.file.source.file: module.file.source for module in self._modules.values()}
