"""Each row of the table of calculus is true in an instance, by mpmath, and is rejected in a near miss."""

import re

import pytest
from analysis import numerical
from analysis.examples import sections
from mpmath import mp

from checker.kernel.analysis.table import ROWS, row
from checker.search.analysis.proving import start
from checker.search.theories.leaves import Leaves
from checker.terms import TRUE, parse, subterms, variable

ENTRIES = {line.partition(":")[0]: line.partition(":")[2] for line in sections("rows.txt")["rows"]}
INDEX = variable("i", integer=True)


def entry(name):
    return ENTRIES[re.sub("(_sequence)?(_back)?$", "", name)].partition("~~")


def letters(name, *texts):
    premises, conclusion = row(name)
    calls = {part.name: part for part in subterms(conclusion, *(claim for claim, _ in premises)) if part.op == "call"}
    found = {}
    for letter, text in (each.strip().split(" = ") for each in ";".join(texts).split(";") if each.strip()):
        term = parse(text, {"i": INDEX})
        found[letter] = (*(INDEX, variable("x"))[-len(calls[letter].args) :], term) if letter in calls else term
    return {letter: value for letter, value in found.items() if letter != "P" or "_sequence" not in name}


def applied(name, values):
    state = start((), TRUE, 600, Leaves())
    return state.law(name, **values), state.conclusion(name, **values)


@pytest.mark.parametrize("name", [name for name in ROWS if entry(name)[0].strip() or not entry(name)[1]])
def test_an_instance_is_accepted_and_true(name):
    is_accepted, conclusion = applied(name, letters(name, entry(name)[0]))
    assert is_accepted
    assert numerical.is_true(conclusion)


@pytest.mark.parametrize("name", [name for name in ROWS if row(name)[0]])
def test_a_near_miss_is_false_and_rejected(name):
    instance, _, changes = entry(name)
    is_accepted, conclusion = applied(name, letters(name, instance, changes))
    assert not is_accepted
    assert not numerical.is_true(conclusion)


def test_the_dirichlet_integral_which_plain_quadrature_cannot_follow():
    is_accepted, conclusion = applied("Dirichlet_integral", {"c": parse("3")})
    body, x = conclusion.args[0].args[:2]
    total = mp.quadosc(lambda at: numerical.value(body, {x: at}), [0, mp.inf], omega=3)
    assert is_accepted
    assert abs(total - numerical.value(conclusion.args[1], {})) < numerical.NEAR
