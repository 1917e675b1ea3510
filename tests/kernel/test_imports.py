"""The kernel stands on `terms`, the standard library, Z3 and FLINT alone."""

import ast
import sys
from pathlib import Path

import pytest

import checker

PACKAGE = Path(checker.__file__).parent


def imported(folder):
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield "." * node.level + (node.module or "")


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [("kernel", {"checker.kernel", "checker.terms", "z3", "flint"}), ("terms", {"checker.terms"})],
)
def test_nothing_else_is_imported(folder, allowed):
    roots = {".".join(name.split(".")[: 2 if name.startswith("checker") else 1]) for name in imported(folder)}
    assert roots - (sys.stdlib_module_names - {"importlib", "random"}) == allowed
