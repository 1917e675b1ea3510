"""stepcheck: a proof or a counterexample for each step of a derivation."""
