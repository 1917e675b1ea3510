"""What the words of a paper suggest, and what they cast doubt on. Nothing here is trusted.

A suggestion can at most make a step `conditional`, and a doubt can only weaken a verdict.
"""

from checker.prose.text import Text

__all__ = ["Text"]
