from checker.readers.claims import read_claim
from checker.repair.candidates import likely_edits
from checker.results.repair import Case
from checker.terms import parse


def test_edits_are_listed_without_a_witness_or_a_proof():
    document = read_claim("(a + b)**2 == a**2 + 3*a*b + b**2", [], [])
    (best, sequent), *_ = likely_edits(Case(document.lemmas[0].steps[0], document.sources), 300)
    assert best.advice == "change this 3 to 2"
    assert sequent.goal is parse("(a + b)**2 == a**2 + 2*a*b + b**2")
