"""Steps that only a file can state: with unspecified constants, or with sums."""

import shutil
from pathlib import Path

import pytest

from checker.repair import diagnose
from checker.results.repair import case_of
from checker.run import jobs
from checker.run.reading import read_paths

RATE = """\
from sympy import log, sqrt

from checker import O, Real, assume, calc, lemma


@lemma("Section 4.1, the rate")
def rate(n: Real):
    assume(n >= 3)
    calc(2*sqrt(2)/sqrt(n/(2*log(n))) <= O(log(n)/n), large=n)
"""
SUMS = r"""
% stepcheck: real a_i, b_i
% stepcheck: integer n
% stepcheck: assume n \ge 1
\[ \sum_{i=1}^n (a_i + b_i)^2 \le 2\sum_{i=1}^n a_i^2 + \sum_{i=1}^n b_i^2 \]
"""


def last_diagnosis(path, text):
    path.write_text(text, encoding="utf-8")
    document = read_paths([str(path)]).document
    steps = document.lemmas[-1].steps
    diagnosis = [*diagnose(case_of(steps[-1], ((each, False) for each in steps), document.sources), 300)][-1]
    best = diagnosis.repairs[0]
    return text[: best.span.start] + best.new + text[best.span.end :], diagnosis.notes


def test_the_rate_of_section_4_1_lacks_a_square_root(tmp_path):
    repaired, notes = last_diagnosis(tmp_path / "rate.py", RATE)
    assert repaired == RATE.replace("O(log(n)/n)", "O(sqrt(log(n)/n))")
    assert notes == ("no constant factor can fix this: left/right grows like n^(1/2)·log(n)^(−1/2) as n → ∞",)


def test_a_constant_that_depends_on_parameters_does_not_hide_the_root(tmp_path):
    text = RATE.replace("n: Real", "n: Real, a: Real, b: Real").replace("n >= 3", "n >= 1, a > 0, b > 0")
    text = text[: text.index("calc(2")] + "calc(a**2/(b*sqrt(n)) <= O(1/n), fixed=(a, b))\n"
    repaired, _ = last_diagnosis(tmp_path / "rate.py", text)
    assert repaired in (text.replace("O(1/n)", "O(1/sqrt(n))"), text.replace("O(1/n)", "O(sqrt(1/n))"))


def test_a_factor_dropped_from_a_sum(tmp_path):
    repaired, _ = last_diagnosis(tmp_path / "sums.tex", SUMS)
    assert repaired in (SUMS.replace(r"+ \sum", r"+ 2\sum"), SUMS.replace("b_i^2", "2b_i^2"))


def test_a_scalar_step_beside_one_with_a_probability(tmp_path):
    text = "% stepcheck: random X\n% stepcheck: assume t > 0\n\\[ t \\Pr(X \\ge t) \\le 2t \\le t \\]\n"
    repaired, _ = last_diagnosis(tmp_path / "beside.tex", text)
    assert repaired in (text.replace("2t", "t"), text.replace("\\le t ", "\\le 2t "))


@pytest.mark.parametrize(
    ("erratum", "new"),
    [
        ("Lemma 3.4 is applied at", "4*δ**(1/(16*(p-1)))"),
        ("Lemma 3.2 gives 2L", "2*L*sqrt(δ1)"),
        ("the sum of the g_i must be divided", "Abs(G)/n"),
    ],
)
def test_the_errata_of_the_paper_get_their_corrections_first(erratum, new):
    document = read_paths([str(Path(__file__).parents[2] / "derivations" / "wu_nichani_3_arithmetic.py")]).document
    steps = [step for lemma in document.lemmas for step in lemma.steps]
    step = next(each for each in reversed(steps) if (each.erratum or "").startswith(erratum))
    witness = next(jobs.search(step.sequent, 300)).judgement.point
    case = case_of(step, ((each, each.erratum is not None) for each in steps), document.sources, witness)
    assert [*diagnose(case, 300)][-1].repairs[0].new == new


def test_an_assumption_that_is_dropped_from_the_paper_is_suggested_first(tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parents[2] / "derivations", tmp_path / "derivations"))
    path = folder / "wu_nichani_3_arithmetic.py"
    path.write_text(path.read_text(encoding="utf-8").replace("δ <= 1, γ <= M)", "δ <= 1)", 1), encoding="utf-8")
    document = read_paths([str(path)]).document
    (step,) = next(lemma.steps for lemma in document.lemmas if lemma.name == "mixture")
    witness = next(jobs.search(step.sequent, 300)).judgement.point
    case = case_of(step, [(step, True)], document.sources, witness)
    assert [*diagnose(case, 300)][-1].repairs[0].new == "γ <= M"
