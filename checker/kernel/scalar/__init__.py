"""Real arithmetic: the axioms of each function, derivatives, polynomials, intervals, and the bridge to Z3."""
