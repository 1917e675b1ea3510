"""The stored sample of evidence, which also seeds the generators."""

import json
from functools import cache
from pathlib import Path

from checker.proof.problem import sequent_of

FOLDER = Path(__file__).parents[1] / "data" / "format_1"


@cache
def decided(name="evidence.jsonl"):
    """Each sequent with its verdict and its evidence."""
    rows = map(json.loads, (FOLDER / name).read_text(encoding="utf-8").splitlines())
    return [(sequent_of(row["problem"]), row["verdict"], row["evidence"]) for row in rows]


def structured():
    return decided("structured.jsonl")


def proved():
    return [(sequent, evidence["proof"]) for sequent, verdict, evidence in decided() if verdict == "proved"]
