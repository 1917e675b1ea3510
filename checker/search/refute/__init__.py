"""The search for counterexamples, and for a point that meets the assumptions."""

from checker.search.refute.finding import NearMiss, find_admitted, find_witness

__all__ = ["NearMiss", "find_admitted", "find_witness"]
