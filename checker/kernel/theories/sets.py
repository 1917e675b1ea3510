"""The rows about extremes, sums and products over sets, in the notation of `table`.

A and B are sets, and `z : A` is the scope of all z in A. Each row stands three times: for sets of real numbers, of
integers and of vectors, with y an element of that sort.

A sum over a finite set is the sum of its terms at the elements Nth(1) to Nth(Count), so all the rows about ranges
apply to it.
"""

import re
from collections.abc import Mapping

_SUP, _MAX, _ARGMAX = "Sup(f(z), z : A)", "Maximum(f(z), z : A)", "ArgMax(f(z), z : A)"
_SIZE, _SIZE_B = "Count(1, z : A)", "Count(1, z : B)"
_WITHIN_B = f"finite({_SIZE_B}); forall(z in B and f(z) == f(z), z : A)"
_OF_ANY_SORT = {
    "sup_above": f"finite({_SUP}); y in A |- f(y) <= {_SUP}",
    "sup_least": f"finite({_SUP}); forall(t*f(z) <= x, z : A) |- t*{_SUP} <= x",
    "sup_exists": f"y in A; forall(f(z) <= x, z : A) |- {_SUP} <= x",
    "sup_inhabited": f"finite({_SUP}) |- Nth(1, z : A) in A",
    "max_is_sup": f"finite({_MAX}) |- {_MAX} == {_SUP}",
    "max_attained": f"finite({_MAX}); forall(g(f(z)) <= x, z : A) |- g({_MAX}) <= x",
    "max_at": f"y in A; forall(f(z) <= f(y), z : A) |- {_MAX} == f(y)",
    "max_of_finite": f"finite({_SIZE}); y in A; forall(f(z) == f(z), z : A) |- finite({_MAX})",
    "argmax": f"{_ARGMAX} == {_ARGMAX} |- {_ARGMAX} in A and f({_ARGMAX}) == {_MAX}",
    "argmax_exists": f"finite({_MAX}) |- {_ARGMAX} == {_ARGMAX}",
    "element": f"1 <= k <= {_SIZE} |- Nth(k, z : A) == Nth(k, z : A) and Nth(k, z : A) in A",
    "size": f"finite({_SIZE}) |- 0 <= {_SIZE}",
    "size_of_single": "|- Count(1, (z, SORT), z == y) == 1",
    "size_of_union": f"finite({_SIZE}); finite({_SIZE_B})"
    f" |- Count(1, (z, SORT), z in A or z in B) <= {_SIZE} + {_SIZE_B}",
    "subset_sum": f"{_WITHIN_B} |- {_SIZE} <= {_SIZE_B} and Sum(f(z), z : A) == Sum(If(z in A, f(z), 0), z : B)",
    "subset_product": f"{_WITHIN_B} |- Product(f(z), z : A) == Product(If(z in A, f(z), 1), z : B)",
    "one_element": f"finite({_SIZE}); y in A; f(y) == f(y) |- Sum(If(z == y, f(z), 0), z : A) == f(y)",
}
_OF_NUMBERS = {
    "reindex": f"finite({_SIZE}); forall(g(z) == g(z) and g(z) in B and h(g(z)) == z, z : A);"
    " forall(h(z) == h(z) and h(z) in A and g(h(z)) == z and f(z) == f(z), z : B)"
    " |- Sum(f(z), z : B) == Sum(f(g(z)), z : A)",
}
_OF_INTEGERS = {
    "within_range": "forall(m <= z <= n and f(z) == f(z), z : A)"
    f" |- finite({_SIZE}) and Sum(f(z), z : A) == Sum(If(i in A, f(i), 0), R)",
    "one_index": "m <= k <= n; f(k) == f(k) |- Sum(If(i == k, f(i), 0), R) == f(k)",
}
ELEMENTS = {"real": "y", "int": "j", "vector": "v"}  # the letter that stands for y


def _of_sort(text: str, sort: str) -> str:
    text = re.sub(r"z : (\w)", r"(z, SORT), z in \1", text).replace("SORT", sort)
    return re.sub(r"\by\b", ELEMENTS[sort], text)


ROWS: Mapping[str, str] = {
    **{f"{name}_{sort}": _of_sort(text, sort) for sort in ELEMENTS for name, text in _OF_ANY_SORT.items()},
    **{name: _of_sort(text, "real") for name, text in _OF_NUMBERS.items()},
    **{name: _of_sort(text, "int") for name, text in _OF_INTEGERS.items()},
}
