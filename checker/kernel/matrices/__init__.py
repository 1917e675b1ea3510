"""Matrices of any size: more rules for the proofs of `theories`, and small exact counterexamples."""
