"""A sequent as plain data in claim syntax: the `problem` of JSON results and of stored certificates."""

from collections.abc import Mapping, Sequence
from typing import Any

from checker.terms import (
    ONE,
    PI,
    E,
    Existential,
    Sequent,
    Term,
    make,
    parse,
    show,
    substitute,
    symbol,
    symbols_of,
    variable,
)

SYMBOL_KINDS = ("function", "random", "vector", "matrix")


def problem_of(sequent: Sequent) -> dict[str, Any]:
    problem = {
        "real": [each.name for each in sequent.variables if each.op == "real"],
        "int": [each.name for each in sequent.variables if each.op == "int"],
        "assume": [text_within(sequent, hypothesis) for hypothesis in sequent.hypotheses],
        "claim": text_within(sequent, sequent.goal),
    }
    symbols = symbols_of(sequent.goal, *sequent.hypotheses)
    matrices = [name for name, head in symbols.items() if head.op == "matrix"]
    symbols |= {name: symbols[name].args[0] for name in matrices}
    kinds = {
        "function": [name for name, head in symbols.items() if head.op == "call" and not head.args],
        "random": [name for name, head in symbols.items() if head.args],
        "vector": [name for name, head in symbols.items() if head.op != "call" and name not in matrices],
        "matrix": matrices,
    }
    problem |= {kind: names for kind, names in kinds.items() if names}
    if isinstance(sequent, Existential):
        return problem | {"exist": [each.name for each in sequent.unknowns], "given": [v.name for v in sequent.given]}
    return problem


def sequent_of(problem: Mapping[str, Any]) -> Sequent:
    """A sequent with the problem's meaning. Raises ValueError, TypeError or KeyError if it is malformed."""
    declared = {name: variable(name, integer=kind == "int") for kind in ("real", "int") for name in problem[kind]}
    names = declared | declared_symbols(*(problem.get(kind, ()) for kind in SYMBOL_KINDS))
    hypotheses = tuple(parse(text, names, closed=True) for text in problem["assume"])
    return Sequent(tuple(declared.values()), hypotheses, parse(problem["claim"], names, closed=True))


def declared_symbols(
    functions: Sequence[str], randoms: Sequence[str], vectors: Sequence[str], matrices: Sequence[str] = ()
) -> dict[str, Term]:
    """For `parse`. A name may be of several kinds: a random vector, or a function whose values are vectors."""
    names = (*functions, *randoms, *vectors, *matrices)
    heads = {name: symbol(name, vector=name in (*vectors, *matrices), random=name in randoms) for name in names}
    return {name: make("matrix", head) if name in matrices else head for name, head in heads.items()}


def text_within(sequent: Sequent, term: Term) -> str:
    """Claim text that keeps its meaning where a variable of the sequent shadows `E` or `pi`."""
    spelt_out = {"E": (E, make("exp", ONE)), "pi": (PI, 4 * make("atan", ONE))}
    shadowed = dict(spelt_out[each.name] for each in sequent.variables if each.name in spelt_out)
    return show(substitute(term, shadowed) if shadowed else term)
