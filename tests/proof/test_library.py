"""The standard theorems: each is proved or cited, and a use must meet its hypotheses and keep its constants."""

from pathlib import Path

import pytest

import checker
from checker.readers.python import read_python
from checker.run.store import Store

LIBRARY = Path(checker.__file__).with_name("library.py")
LEMMAS = read_python([LIBRARY]).lemmas
USE = """
from checker.library import hoeffding_average

@lemma("An empirical mean")
def empirical_mean(X: Fn[Random], n: Int, ε: Pos):
    assume(n >= 1, independent(X(i) for i in ints(1, n)), all(0 <= X(i) <= 1 for i in ints(1, n)))
    error = sum(X(i) - E[X(i)] for i in ints(1, n))/n
    calc(P(Abs(error) >= ε) <= 2*exp(-2*n*ε**2) | by(hoeffding_average(X, 0, 1, n, ε)))
"""


@pytest.mark.parametrize("lemma", LEMMAS, ids=[lemma.name for lemma in LEMMAS])
def test_each_theorem_is_proved_or_cited(lemma, verdict):
    expected = "cited" if lemma.name in ("bernstein", "mcdiarmid", "efron_stein") else "proved"
    found = {verdict(step) for step in lemma.steps}
    assert found - {"proved"} == {expected} - {"proved"}


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        ("", "", True),
        ("-2*n*ε**2", "-4*n*ε**2", False),
        ("X(i) <= 1", "X(i) <= 2", False),
        ("independent(X(i) for i in ints(1, n)), ", "", False),
    ],
)
def test_a_use_is_held_to_the_theorem(read, verdict, old, new, holds):
    (lemma,) = [each for each in read(USE.replace(old, new)).lemmas if each.name == "empirical_mean"]
    assert all(verdict(step) == "proved" for step in lemma.steps) == holds


def test_its_certificates_do_not_depend_on_where_it_is_installed(tmp_path):
    path = Store(tmp_path / "proofs", tmp_path).path_of(LEMMAS[0])
    assert path.parent == tmp_path / "proofs" / "checker" / "library_py"
