"""Formulas to the terms of a proof, in one pass. Whatever no directive settles is noted as a premise."""
