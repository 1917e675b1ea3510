"""Opaque quantities to the sums, expectations and vectors that they stand for, where that reading is certain.

A formula is first read with such quantities opaque. They are unfolded once for each step, since what a symbol is (a
sequence, a random variable) must be the same in the goal and in all that it assumes. What cannot be unfolded stays
opaque, as a function of every index and outcome that it could depend on.
"""

from checker.readers.latex.structures.choosing import Reading, reading_of

__all__ = ["Reading", "reading_of"]
