"""The LaTeX reader. It never runs TeX, and refuses what it cannot read in exactly one way.

    text -> tokens -> expansion -> outline -> items -> chains -> tree -> meaning -> steps

`walk` follows environments and directives; `usage` and `context` say what each letter is; `opaque` is the one place
where a construct without a rule becomes a variable.
"""

from checker.readers.latex.claims import read_latex_claim
from checker.readers.latex.documents import read_latex

__all__ = ["read_latex", "read_latex_claim"]
