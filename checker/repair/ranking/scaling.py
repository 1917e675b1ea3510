"""Dimensional analysis: a dropped factor or a wrong power usually breaks a symmetry of scale that the step had."""

import math
from collections.abc import Sequence

import numpy as np

from checker.search.floats import Array, approximate
from checker.terms import CONNECTIVES, RELATIONS, ZERO, Term, subterms

_ALIKE = frozenset({"+", "-", "neg", "Abs", "Min", "Max", *RELATIONS})  # their arguments have one dimension


def symmetries(variables: Sequence[Term], *conditions: Term) -> int:
    """In how many independent ways the variables can be rescaled without changing the conditions."""
    if not variables:
        return 0
    degrees = dict(zip(variables, np.eye(len(variables)), strict=True))
    generic = {x: np.array([2.3 + 0.37 * index**0.5]) for index, x in enumerate(variables)}
    none = np.zeros(len(variables))
    vanishing: list[Array] = [none]
    for part in subterms(*conditions):
        if part in degrees or part.op in CONNECTIVES:
            continue
        args = [degrees.get(arg, none) for arg in part.args if arg is not ZERO or part.op not in _ALIKE] or [none]
        if part.op in _ALIKE:
            degrees[part] = args[0]
            vanishing += [each - args[0] for each in args[1:]]
        elif part.op in ("*", "/"):
            degrees[part] = args[0] + args[1] * (1 if part.op == "*" else -1)
        elif part.op == "sqrt":
            degrees[part] = args[0] / 2
        elif part.op == "**":
            with np.errstate(all="ignore"):
                power = approximate(part.args[1], generic, {}).item()
            degrees[part] = args[0] * (1.7 if math.isnan(power) else max(-50, min(power, 50)))
            vanishing.append(args[1])
        else:
            vanishing += args
    return len(variables) - int(np.linalg.matrix_rank(np.array(vanishing), tol=1e-9))
