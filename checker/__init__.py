"""stepcheck: a proof or a counterexample for each step of a derivation."""

__version__ = "0.1.0"
