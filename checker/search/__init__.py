"""Untrusted search for proofs and counterexamples. The kernel checks whatever it finds."""
