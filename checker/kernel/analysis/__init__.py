"""Derivatives, integrals, limits and series: more rules for the proofs of `theories`."""
