"""Slips that stand outside the failing line, and the text that a repair must leave alone."""

import re

import pytest

from checker.repair import diagnose
from checker.results.repair import case_of
from checker.run import jobs
from checker.run.reading import read_paths

AMPLE = 300  # seconds, so that only the counts of steps limit a search
HEADER = "from sympy import Sum, log, sqrt\n\nfrom checker import *\n"


def lemma(name, parameters, *lines):
    return f"\n@lemma('{name}')\ndef {name}({parameters}):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def repaired(tmp_path):
    """The text after each repair of the first failing step that is an edit."""

    def repaired(text):
        (path := tmp_path / "main.py").write_text(whole := HEADER + text, encoding="utf-8")
        document = read_paths([str(path)]).document
        steps = [step for each in document.lemmas for step in each.steps if not step.cited]
        found = [next(jobs.search(step.sequent, AMPLE)).judgement for step in steps]
        failing = [each.verdict != "proved" for each in found]
        at = failing.index(True)
        case = case_of(steps[at], zip(steps, failing, strict=True), document.sources, found[at].point)
        edits = [each for each in [*diagnose(case, AMPLE)][-1].repairs if each.span]
        return [(whole[: it.span.start] + it.new + whole[it.span.end :]).removeprefix(HEADER) for it in edits]

    return repaired


UPSTREAM = lemma("square", "a: Real, b: Real", "calc((a + b)**2 <= 2*(a**2 + b**2))") + lemma(
    "used", "x: Real, y: Real, s: Real", "assume(x**2 + y**2 <= s)", "calc((x + y)**2 <= 2*s | by(square(x, y)))"
)
OPAQUE = (
    "size = opaque('size', NonNeg)\n"
    + lemma("outside", "p: Real", "assume(p >= 1)", "cite('a book', size(p) <= 3*sqrt(p))")
    + lemma("used", "q: Real", "assume(q >= 2)", "calc(size(2*q) <= 3*sqrt(2*q) | by(outside(2*q)))")
)
QUOTED = (
    "size = opaque('size', NonNeg)\n"
    + lemma("first", "n: Pos", "cite('a book', size(n) <= log(1 + n))", "calc(size(n) <= log(1 + n) <= 3*n)")
    + lemma("second", "n: Pos", "calc(size(n) + 1 <= 3*n + 1 | by(first(n)))")
    + lemma("third", "n: Pos", "calc(2*size(n) <= 6*n | by(first(n)))")
)
DEFINED = lemma(
    "step",
    "L: Pos, g: Real",
    "η = 1/(2*L)",
    "calc(-η*g**2 + L*η**2*g**2/2 == -3*g**2/(8*L))",
    "calc(η*L == 1/2)",
)
SUMMED = lemma(
    "squares",
    "a: Fn, b: Fn, n: Nat",
    "calc(Sum(2*a(i)*b(i), (i, 1, n)) + Sum((a(i) - b(i))**2, (i, 1, n)) == Sum(a(i)**2 + b(i)**2, (i, 1, n)))",
)


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (OPAQUE, "outside(2*q)", "outside(3*q)"),
        (OPAQUE, "size(2*q)", "size(q)"),
        (QUOTED, "<= 3*n)", "<= 4*n)"),
        (DEFINED, "1/(2*L)", "1/2"),
        (SUMMED, "2*a(i)*b(i)", "2*a(i)"),
        (SUMMED, "a(i) - b(i)", "a(i) + b(i)"),
    ],
    ids=["argument", "opaque term", "earlier lemma", "definition", "factor in a sum", "sign in a sum"],
)
def test_the_slip_is_undone_where_it_stands(repaired, text, right, wrong):
    assert text.count(right) == 1
    assert text in repaired(text.replace(right, wrong))


@pytest.mark.parametrize("given", ["assume(x <= 3*y)", "cite('a book', x <= 3*y)"])
def test_what_is_assumed_or_cited_is_never_reworded(repaired, given):
    texts = repaired(lemma("bound", "x: Pos, y: Pos", given, "calc(x + y <= 3*y)"))
    assert texts
    assert all(given in each for each in texts)


def test_a_name_that_a_parameter_hides_is_not_written_there(repaired):
    text = lemma("hidden", "u: Pos, v: Pos", "def f(v): return u + 1", "calc(f(u + 1)*v == (u + v)*v)")
    texts = repaired(text)
    assert text.replace("(u + v)", "(u + 1)") in texts
    assert not any("return u + v" in each for each in texts)


def test_a_norm_can_be_tried_as_a_factor_in_a_definition_used_twice(repaired):
    text = lemma(
        "norms",
        "X: Random, Y: Random, c: Pos, p: Pos",
        "def twice(Z): return 2*Lp(Z, p)",
        "calc(twice(X)*Lp(X, p) + c*twice(Y) <= 2*Lp(X, p)**2 + c*Lp(Y, p))",
    )
    assert text.replace("c*Lp", "2*c*Lp") in repaired(text)


def test_a_range_is_not_emptied(repaired):
    texts = repaired(lemma("empty", "x: Pos", "calc(sum(x for i in ints(1, 3)) <= 0)"))
    assert texts
    assert not any(re.search(r"ints\((4|1, -?0|1, -)", each) for each in texts)


def test_an_earlier_lemma_is_not_made_to_claim_more_than_holds(repaired):
    text = (
        "size = opaque('size', NonNeg)\n"
        + lemma("first", "n: Pos", "cite('a book', size(n) <= 3*n)", "calc(size(n) + n <= 4*n)")
        + lemma("second", "n: Pos", "calc(size(n) + n + 1 <= 3*n + 1 | by(first(n)))")
    )
    texts = repaired(text)
    assert text.replace("3*n + 1", "4*n + 1") in texts
    assert all("<= 4*n)" in each for each in texts)
