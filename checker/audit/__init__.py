"""Second opinions on what the kernel trusts: Coq on the axioms, cvc5 on Z3 and FLINT, mpmath on Arb."""
