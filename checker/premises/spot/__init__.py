"""Spot checks: a step that nothing proves is tried in floating point, on a loose reading, to see if it is a slip."""
