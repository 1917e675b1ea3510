"""Formulas read as a reader would read them, guesses and all, so that they can be tried at sample points."""
