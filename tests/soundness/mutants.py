"""Drops each side condition of the kernel in turn, and sees that some test then fails.

    cd tests && python -m soundness.mutants [--module NAME] [--tests PATH...]

The tests are collected once. Each mutant lives in a fork, and meets only the tests that reach its function.
"""

import argparse
import ast
import copy
import functools
import gc
import importlib
import os
import pickle
import signal
import sys
import time
import traceback
import types
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

import checker.kernel

KERNEL = Path(checker.kernel.__file__).parent
TESTS = Path(__file__).parents[1]
SUITES = [TESTS / "kernel", TESTS / "theories" / "test_near_misses.py"]
DEMANDS = ("_require", "require", "_need")
CPU_SECONDS = 10  # for each test: a mutant that has lost a limit on size may never end

# Conditions that no test can miss, each with the reason.
REDUNDANT = {
    "theories.rules._admitted: without `name.op in _VARIABLES`": "each caller has already checked it",
}


@dataclass(frozen=True)
class Mutant:
    path: Path
    function: ast.FunctionDef
    old: ast.AST
    new: ast.AST
    change: str

    def __str__(self):
        return f"{module_of(self.path).removeprefix('checker.kernel.')}.{self.function.name}: {self.change}"


def module_of(path):
    return ".".join(("checker", "kernel", *path.relative_to(KERNEL).with_suffix("").parts))


def weakened(test, value):
    """Ways to make a test come out as `value` more often: each part of it fixed in turn."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And if value else ast.Or):
        for part in test.values:
            yield from weakened(part, value)
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from weakened(test.operand, not value)
    elif not any(isinstance(part, ast.NamedExpr) for part in ast.walk(test)):
        yield test, ast.Constant(value), f"without `{ast.unparse(test)}`"
        strict = {ast.Lt: ast.LtE, ast.Gt: ast.GtE}.get(type(test.ops[0])) if isinstance(test, ast.Compare) else None
        if strict and value and ast.unparse(test.comparators[0]) in ("0", "_ZERO"):
            yield test, ast.Compare(test.left, [strict()], test.comparators), f"`{ast.unparse(test)}` is not strict"


def refuses(statement):
    if isinstance(statement, ast.Return):
        return statement.value is not None and ast.unparse(statement.value) in ("False", "None", "'outside'")
    return isinstance(statement, ast.Raise)


def changes(function):
    answers_yes_or_no = function.returns is not None and ast.unparse(function.returns) == "bool"
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Name(name), args=[test, *_]) if name in DEMANDS:
                yield from weakened(test, True)
            case ast.If(test, [statement]) if refuses(statement) and function.name not in DEMANDS:
                yield from weakened(test, False)
            case ast.Return(ast.BoolOp(ast.And()) as test) if answers_yes_or_no:
                yield from weakened(test, True)
            case ast.Call(func=ast.Name("_resting_on")):
                yield node, ast.parse("frozenset()").body[0].value, f"without `{ast.unparse(node)}`"
            case ast.BinOp(left, ast.BitOr(), right) if function.returns and ast.unparse(function.returns) == "Theorem":
                yield node, left, f"without `{ast.unparse(right)}`"
                yield node, right, f"without `{ast.unparse(left)}`"
            case ast.Call(func=ast.Name("less" | "at_most" | "unequal" | "is_whole")) if "needs" in function.name:
                yield node, ast.parse("all_of([])").body[0].value, f"without `{ast.unparse(node)}`"


def mutants():
    for path in sorted(KERNEL.rglob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        for function in (node for holder in (tree, *classes) for node in holder.body):
            if isinstance(function, ast.FunctionDef):
                yield from (Mutant(path, function, *change) for change in changes(function))


def install(mutant):
    """Swap the function's code, so that every module that has imported it gets the mutant."""
    function = copy.deepcopy(mutant.function, {id(mutant.old): mutant.new})
    module = ast.fix_missing_locations(ast.Module([function], []))
    constants = compile(module, str(mutant.path), "exec").co_consts
    code = next(each for each in constants if isinstance(each, types.CodeType) and each.co_name == function.name)
    (target,) = (
        each
        for each in gc.get_referrers(vars(importlib.import_module(module_of(mutant.path))))
        if isinstance(each, types.FunctionType)
        and (each.__name__, each.__code__.co_firstlineno) == (code.co_name, code.co_firstlineno)
    )
    target.__code__ = code


def in_a_fork(job):
    """What the job returns, or None if its process dies."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(job(), pipe)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        data = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(data) if data else None


@functools.cache
def cache_clearers():
    modules = [importlib.import_module(module_of(path)) for path in KERNEL.rglob("[!_]*.py")]
    return [value.cache_clear for each in modules for value in vars(each).values() if hasattr(value, "cache_clear")]


def passes(item):
    """With the kernel's caches empty, so that an earlier test hides no call."""
    for clear in cache_clearers():
        clear()
    return not any(report.failed for report in runtestprotocol(item, log=False))


def reach(items):
    """For each function of the kernel, the tests that call it, quickest first."""
    callers, seconds = defaultdict(set), {}
    for index, item in enumerate(items):
        codes, start = set(), time.process_time()
        sys.settrace(lambda frame, *_, codes=codes: codes.add(frame.f_code))
        passed = passes(item)
        sys.settrace(None)
        if not passed:
            return f"{item.nodeid} fails without any mutant"
        seconds[index] = time.process_time() - start
        for code in codes:
            callers[code.co_filename, code.co_name].add(index)
    return {key: sorted(indices, key=seconds.get) for key, indices in callers.items()}


def fate(mutant, items):
    try:
        install(mutant)
    except Exception as error:
        return f"could not be made ({error!r})"
    for item in items:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        if not passes(item):
            return None
    return "survives"


class Hunt:
    def __init__(self, chosen):
        self.chosen, self.faults = chosen, ["the tests did not run"]

    def pytest_runtestloop(self, session):
        callers = None if session.testsfailed else in_a_fork(lambda: reach(session.items))
        if not isinstance(callers, dict):
            self.faults = [callers] if callers else self.faults
            return True
        self.faults = []
        for mutant in self.chosen:
            items = [session.items[index] for index in callers.get((str(mutant.path), mutant.function.name), ())]
            if said := in_a_fork(lambda mutant=mutant, items=items: fate(mutant, items)):
                self.faults.append(f"{said}: {mutant} (line {mutant.old.lineno})")
        return True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--module", default="", help="only the mutants whose name begins like this")
    parser.add_argument("--tests", nargs="+", type=Path, default=SUITES)
    options = parser.parse_args()
    named = [mutant for mutant in mutants() if str(mutant).startswith(options.module)]
    hunt = Hunt([mutant for mutant in named if str(mutant) not in REDUNDANT])
    cache_clearers()  # imports the whole kernel, once for all forks
    pytest.main(
        [*map(str, options.tests), "-qq", "-s", "--disable-warnings", "--tb=native", "-p", "no:cacheprovider"], [hunt]
    )
    stale = [f"no longer exists: {name}" for name in REDUNDANT.keys() - set(map(str, mutants()))]
    print(*hunt.faults, *stale, sep="\n")
    print(f"mutants: {len(hunt.chosen)} tried, {len(hunt.faults)} faults, {len(named) - len(hunt.chosen)} redundant")
    return 1 if hunt.faults or stale or not hunt.chosen else 0


if __name__ == "__main__":
    sys.exit(main())
