"""What one part of the audit comes to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Findings:
    subject: str  # what was checked and by whom, as in "axioms proved in Coq"
    confirmed: int
    total: int
    faults: tuple[str, ...] = ()  # any of these fails the audit
    undecided: tuple[str, ...] = ()  # these are listed


class Missing(Exception):
    """The audit cannot run. The message says what to install or to do."""
