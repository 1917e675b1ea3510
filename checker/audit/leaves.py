"""The steps of stored certificates that the kernel leaves to a library."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from checker.kernel.rules import derive
from checker.kernel.verdict import Rejected
from checker.terms import Term

Opinion = Literal["confirmed", "disputed", "undecided"]
_LIBRARY_RULES = ("arithmetic", "ring", "enclosure")


@dataclass(frozen=True)
class Leaf:
    """The premises imply the conclusion. Leaves that say the same are equal, wherever they stand."""

    rule: str
    premises: tuple[Term, ...]
    conclusion: Term
    detail: str
    place: str = field(default="", compare=False)


def stored_proofs(file: Path) -> Iterator[tuple[str, list[str]]]:
    """Each scalar proof in a file with its place, however deep it lies in other evidence."""

    def visit(place: str, value: object) -> Iterator[tuple[str, list[str]]]:
        parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        for key, part in parts:
            if key in ("proof", "contradiction") and isinstance(part, list):
                yield f"{place}/{key}", part
            else:
                yield from visit(f"{place}/{key}", part)

    return visit(f"{file.as_posix()}#", json.loads(file.read_bytes()))


def leaves_of(place: str, lines: list[str]) -> Iterator[Leaf | str]:
    """The leaves of a proof, or why the kernel rejects it."""
    try:
        steps = derive(lines)
    except Rejected as error:
        yield str(error)
        return
    for line, theorem in steps.values():
        if line.rule in _LIBRARY_RULES:
            premises = tuple(steps[label][1].conclusion for label in line.premises)
            yield Leaf(line.rule, premises, theorem.conclusion, line.detail, f"{place}, step {line.label}")
