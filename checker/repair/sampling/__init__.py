"""Admitted points in floating point, which rule out most edits before a proof is tried.

`Samples` takes a scalar sequent. `views.Views` gives scalar stand-ins for a step with sums, chance or vectors.
"""

from checker.repair.sampling.samples import Samples, margin

__all__ = ["Samples", "margin"]
