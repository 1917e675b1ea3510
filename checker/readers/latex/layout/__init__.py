"""A formula's tokens to the items that TeX would print."""
