"""The verdict on a step that says "there are constants", in words."""

from collections.abc import Mapping
from typing import Any

from checker.kernel.constants import choice, family_parameter
from checker.terms import Existential, show


def explain_constants(question: Existential, evidence: Mapping[str, Any], notation: Mapping[str, str]) -> str:
    chosen = choice(question, evidence)
    values = ", ".join(f"{show(name, notation)} = {show(value, notation)}" for name, value in chosen.items())
    if "constants" in evidence:
        return f"holds with {values}"
    size = family_parameter(question)
    where = f"at {values}" if values else "everywhere"
    return f"no constants will do: for every {size} >= 1, all between 1/{size} and {size} fail {where}"
