"""The kernel's answers, and the evidence that it gives them for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from checker.terms import Term

# Plain JSON data, in one of three shapes. A point maps each variable's name to exact claim text.
#   {"proof": [line, ...], "admitted": point}      "admitted" is optional
#   {"contradiction": [line, ...]}
#   {"witness": point, "proof": [line, ...]}       "proof" only where evaluation cannot settle the point
# A step about sums, random variables or vectors has three of its own, with proofs as in `theories.rules`.
#   {"rules": proof, "admitted": model}            "admitted" is optional
#   {"contradiction": proof}
#   {"model": {"sizes": {name: integer}, "outcomes": count, "dimension": count}, "witness": point}
# A model may also have "formulas", "conditions", "claim", "proof", "sets" and "points": see `theories.interpretations`.
# A step that says "there are constants" has two, each with a proof of the sequent that `constants.instance` gives.
#   {"constants": point, "evidence": evidence}
#   {"family": point, "evidence": evidence}
Evidence = Mapping[str, Any]


class Rejected(Exception):
    """The evidence does not show what it claims to."""


class TooLarge(Rejected):
    """The evidence may be right, but checking it would pass a limit on size."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


@dataclass(frozen=True)
class Judgement:
    verdict: Literal["proved", "refuted", "undefined", "vacuous"]
    # For `refuted` and `undefined`, the witness. For `proved`, an admitted point if one is known.
    point: Mapping[Term, Term] | None = None
