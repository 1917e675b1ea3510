"""Spot checks find the slip in each text of slips.txt, and nothing in its corrected form."""

import re
from pathlib import Path

import pytest

from checker.premises.spot.weighing import slip_on
from checker.run.papers import read_latex

_CHOICE = re.compile(r"<<(.*?)~~(.*?)>>", re.DOTALL)
_BLOCKS = [each.partition("\n") for each in Path(__file__).with_name("slips.txt").read_text().split("\n== ")[1:]]


@pytest.fixture
def notes(tmp_path):
    def run(text):
        (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
        lemmas = read_latex(tmp_path / "paper.tex").lemmas
        sheets = filter(None, (lemma.text.sheet(step) for lemma in lemmas for step in lemma.steps))
        return [slip.notes[0] for slip in map(slip_on, sheets) if slip]

    return run


@pytest.mark.parametrize(("title", "text"), [pytest.param(title, text, id=title) for title, _, text in _BLOCKS])
def test_only_the_slip_is_found(notes, title, text):
    assert notes(_CHOICE.sub(r"\1", text)) == []
    if advice := title.partition(": ")[2]:
        assert any(advice in each for each in notes(_CHOICE.sub(r"\2", text)))
