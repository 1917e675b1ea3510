"""The search for the fewest facts from which a step of a paper follows. The kernel checks what it finds."""

from checker.premises.choosing import choose

__all__ = ["choose"]
