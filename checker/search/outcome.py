"""What a search comes back with."""

from dataclasses import dataclass

from checker.kernel.verdict import Evidence, Judgement


@dataclass(frozen=True)
class Decided:
    judgement: Judgement  # the kernel's, on this evidence
    evidence: Evidence


@dataclass(frozen=True)
class Undecided:
    reason: str
