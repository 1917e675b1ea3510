"""The kinds of function in the core language, as the search tells them apart."""

TRIGONOMETRIC = ("sin", "cos", "asin", "atan")
TRANSCENDENTAL = ("exp", "log", *TRIGONOMETRIC)
PIECEWISE = ("Abs", "Min", "Max")
DISCRETE = ("floor", "factorial", "binomial")
