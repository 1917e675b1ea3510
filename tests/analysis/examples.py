"""Reads steps.txt."""

import re
from pathlib import Path

from checker.proof.problem import declared_symbols
from checker.terms import Sequent, parse, symbol, variable, variables_of

NAMES = {name: variable(name, integer=True) for name in "ijkmn"} | {name: symbol(name) for name in "fghuv"}


def sections(file):
    found = {}
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = found[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


def sequent_of(line, names=NAMES):
    line = re.sub(r"C0\((\w)\)", r"forall(continuous(\1(x), x), (x, real))", line)
    line = re.sub(r"D(\d)\((\w)\)", r"forall(differentiable(\2(x), x, \1), (x, real))", line)
    assumed, claim = line.split("|-")
    *hypotheses, goal = (parse(text, names) for text in (*assumed.split(";"), claim) if text.strip())
    return Sequent(variables_of(goal, *hypotheses), tuple(hypotheses), goal)


def as_meant(lines):
    return [line.partition(" ~~ ")[0] for line in lines]


def with_slips(lines):
    found = []
    for step, slip in (line.split(" ~~ ") for line in lines if " ~~ " in line):
        (assumed, claim), (old, new) = step.split("|-"), slip.split(" -> ")
        before, present, after = claim.rpartition(old)
        assert present, step
        found.append(f"{assumed}|-{before}{new}{after}")
    return found


MATRIX_NAMES = {name: variable(name, integer=True) for name in "ikn"} | declared_symbols(
    ["f"], ["z"], [*"buvwxyz"], [*"ABCHPQSX"]
)
