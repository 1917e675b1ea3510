"""The edits and assumptions that might mend a step. None of them is proved yet."""

from checker.repair.candidates.proposer import Candidate, Proposer, likely_edits

__all__ = ["Candidate", "Proposer", "likely_edits"]
