"""Where a failing step is wrong, and what it should be. Samples propose and rank; the kernel proves what is shown."""

from checker.repair.diagnosis import diagnose
from checker.repair.tightening import slack

__all__ = ["diagnose", "slack"]
